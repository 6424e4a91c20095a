package puppets

import (
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/rig"
)

var flesh = mesh.Material{Name: "skin", Color: [4]float32{0.72, 0.45, 0.3, 1}, Gloss: 0.3}

// Person returns a figure 1.75 m tall with 17 bones, who stands on y = 0 with
// arms out and faces +Z. The model is shared, so it must not be changed.
func Person() *rig.Model { return person() }

var person = sync.OnceValue(func() *rig.Model {
	const bare, shirt, trousers, shoe = 0, 1, 2, 3
	var s sculpture
	at := func(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }
	hips := s.bone("hips", -1, at(0, 0.95, 0), trousers)
	spine := s.bone("spine", hips, at(0, 1.06, 0), shirt)
	chest := s.bone("chest", spine, at(0, 1.24, 0), shirt)
	neck := s.limb("neck", chest, at(0, 1.46, 0), at(0, 1.55, 0.005), 0.052, 0.048, bare)
	head := s.bone("head", neck, at(0, 1.55, 0.005), bare)
	s.lumps = append(s.lumps,
		lump{hips, at(-0.06, 0.97, 0), at(0.06, 0.97, 0), 0.105, 0.105},
		lump{chest, at(-0.12, 1.41, 0), at(0.12, 1.41, 0), 0.06, 0.06},
		lump{head, at(0, 1.6, 0.03), at(0, 1.66, 0.005), 0.07, 0.09},
	)
	for _, side := range []struct {
		name string
		x    float64
	}{{".L", 1}, {".R", -1}} {
		at := func(x, y, z float64) geom.Vec3 { return geom.Vec3{X: float64(x * side.x), Y: y, Z: z} }
		s.lumps = append(s.lumps,
			lump{spine, at(0.045, 1.1, 0), at(0.05, 1.2, 0), 0.095, 0.098},
			lump{chest, at(0.055, 1.28, 0), at(0.065, 1.35, 0), 0.102, 0.105},
		)
		arm := s.limb("upperArm"+side.name, chest, at(0.19, 1.41, 0), at(0.45, 1.31, 0), 0.052, 0.042, shirt)
		forearm := s.limb("forearm"+side.name, arm, at(0.45, 1.31, 0), at(0.68, 1.22, 0.01), 0.041, 0.03, bare)
		s.limb("hand"+side.name, forearm, at(0.68, 1.22, 0.01), at(0.78, 1.18, 0.015), 0.03, 0.038, bare)
		thigh := s.limb("thigh"+side.name, hips, at(0.09, 0.9, 0), at(0.12, 0.5, 0.01), 0.078, 0.057, trousers)
		shin := s.limb("shin"+side.name, thigh, at(0.12, 0.5, 0.01), at(0.13, 0.09, -0.01), 0.056, 0.04, trousers)
		foot := s.bone("foot"+side.name, shin, at(0.13, 0.09, -0.01), shoe)
		for _, x := range []float64{0.115, 0.145} {
			s.lumps = append(s.lumps, lump{foot, at(x, 0.042, -0.04), at(x, 0.03, 0.14), 0.042, 0.03})
		}
	}
	return s.cast(0.022, []mesh.Material{
		bare:     flesh,
		shirt:    {Name: "shirt", Color: [4]float32{0.75, 0.16, 0.08, 1}},
		trousers: {Name: "trousers", Color: [4]float32{0.06, 0.14, 0.35, 1}},
		shoe:     {Name: "shoes", Color: [4]float32{0.04, 0.04, 0.04, 1}, Gloss: 0.5},
	})
})
