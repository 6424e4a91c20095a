package body

import (
	"cmp"
	"errors"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/mesh"
)

// Water fills the inner side of a plane. It is stored in snapshots.
type Water struct {
	Surface geom.Plane `wire:"Surface"`
	// Density is zero where there is no water.
	Density     float64   `wire:"Density"`
	Drag        float64   `wire:"Drag"`
	AngularDrag float64   `wire:"AngularDrag"`
	Flow        geom.Vec3 `wire:"Flow"`
}

// Check says what is wrong with the water.
func (water *Water) Check() error {
	if *water == (Water{}) {
		return nil
	}
	if !(math.Abs(water.Surface.Normal.Len()-1) < 1e-6) {
		return errors.New("the water's surface needs a normal that is finite and not zero")
	}
	return cmp.Or(
		limits.CheckNumber("the water's level", water.Surface.Offset, -limits.MaxDistance, limits.MaxDistance),
		limits.CheckNumber("the water's density", water.Density, 0, 1e6),
		limits.CheckNumber("the water's drag", water.Drag, 0, 1e6),
		limits.CheckNumber("the water's angular drag", water.AngularDrag, 0, 1e6),
		limits.CheckVector("the water's flow", water.Flow, limits.MaxSpeed),
	)
}

// float adds buoyancy and drag, both in proportion to the water displaced.
func (s *Surroundings) float(b *Body, in *Influence) {
	water := &s.Water
	share, centre := b.wetShare(water.Surface.Normal, water.Surface.SignedDistance(b.Center))
	displaced := float64(water.Density * b.Mass.Volume * share)
	lift, ratio := s.Gravity.Scale(-displaced*b.GravityScale), float64(displaced*b.InverseMass)
	drag := float64(water.Drag * ratio)
	in.Acceleration = in.Acceleration.AddScaled(lift, b.InverseMass).AddScaled(water.Flow, drag)
	in.Torque = in.Torque.Add(b.Frame.Rotate(centre.Sub(b.Mass.Center)).Cross(lift))
	in.LinearDrag += drag
	in.AngularDrag += float64(water.AngularDrag * ratio)
	in.Carried = share > 0 && water.Drag > 0 && water.Flow != geom.Vec3{}
}

// wetShare is submerged for a centre of mass at a height over the surface.
func (b *Body) wetShare(up geom.Vec3, height float64) (share float64, centre geom.Vec3) {
	switch {
	case height >= b.OuterRadius:
		return 0, b.Mass.Center
	case height <= -b.OuterRadius:
		return 1, b.Form.Mass.Center
	}
	normal := b.Frame.Unrotate(up)
	return b.submerged(geom.Plane{Normal: normal, Offset: normal.Dot(b.Mass.Center) - height})
}

// BobbingRate bounds the angular frequency at which a body would bob, or is zero if it
// cannot come to the surface within a distance.
func (s *Surroundings) BobbingRate(b *Body, reach float64) float64 {
	if s.Water.Density == 0 || b.Sensor || math.Abs(s.Water.Surface.SignedDistance(b.Center)) > b.OuterRadius+reach {
		return 0
	}
	// No section of a convex body has more than three times the mean area; rocking is as much faster than heaving.
	thickness := 2 * max(b.Form.InnerRadius, 1e-4*b.OuterRadius)
	return math.Sqrt(s.Gravity.Len() * math.Abs(b.GravityScale) * s.Water.Density * b.Mass.Volume * b.InverseMass * 3 / thickness)
}

// SlowBobbing is for a floater that would bob through a phase in a substep. If that is too much to follow,
// it is given the inertia to bob slower, which leaves its draught as it is.
func (in *Influence) SlowBobbing(phase float64) {
	if phase > 1 {
		share := 1 / (phase * phase)
		in.Acceleration, in.Torque = in.Acceleration.Scale(share), in.Torque.Scale(share)
		in.LinearDrag, in.AngularDrag = in.LinearDrag*share, in.AngularDrag*share
	}
}

// submerged returns the share of the volume on the inner side of a plane, and its
// centroid, all in the form's frame.
func (t *Traits) submerged(surface geom.Plane) (share float64, centre geom.Vec3) {
	if f := t.Form; f.Kind == form.Sphere {
		depth := fmath.Clamp(1-surface.SignedDistance(f.Corners[0])/f.Radius, 0, 2) // in radii
		below := f.Radius * 0.75 * (2 - depth) * (2 - depth) / (3 - depth)
		return float64(depth * depth * (3 - depth) / 4), f.Corners[0].AddScaled(surface.Normal, -below)
	}
	skin := t.closedSkin()
	// With their apex on the surface, the tetrahedra need no lid.
	apex := surface.Project(t.Mass.Center)
	var whole, volume float64
	var moment geom.Vec3
	for _, triangle := range skin.Triangles {
		var corners [3]geom.Vec3
		for k, vertex := range triangle {
			corners[k] = skin.Vertices[vertex].Sub(apex)
		}
		whole += corners[0].Dot(corners[1].Cross(corners[2]))
		var wet [4]geom.Vec3
		count := 0
		for k, from := range corners {
			to := corners[(k+1)%3]
			fromHeight, toHeight := from.Dot(surface.Normal), to.Dot(surface.Normal)
			if fromHeight < 0 {
				wet[count], count = from, count+1
			}
			if fromHeight < 0 != (toHeight < 0) {
				wet[count], count = from.Lerp(to, fromHeight/(fromHeight-toHeight)), count+1
			}
		}
		for k := 2; k < count; k++ {
			size := wet[0].Dot(wet[k-1].Cross(wet[k]))
			volume, moment = volume+size, moment.AddScaled(wet[0].Add(wet[k-1]).Add(wet[k]), size)
		}
	}
	if !(volume > 0 && whole > 0) {
		return 0, apex
	}
	return fmath.Clamp(volume/whole, 0, 1), apex.AddScaled(moment, 0.25/volume)
}

// closedSkin returns a coarse mesh of the form, which is made when first needed.
func (t *Traits) closedSkin() *mesh.Mesh {
	t.skinOnce.Do(func() {
		var err error
		if t.skin, err = t.Form.Tessellate(t.Form.Size / 50); err != nil {
			t.skin = &mesh.Mesh{} // a user's shape that cannot be meshed does not float
		}
	})
	return t.skin
}
