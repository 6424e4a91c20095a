package levelio

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/rigid"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// WriteFile writes a level to a file that appears whole or not at all. A name that ends in .glb or .gltf gets glTF with
// KHR_physics_rigid_bodies, and any other the baked form. It returns the names of what glTF cannot hold of the level's physics.
func WriteFile(name string, l *level.Level) (dropped []string, err error) {
	var b gltf.Builder
	write := b.WriteGLB
	switch strings.ToLower(filepath.Ext(name)) {
	case ".gltf":
		write = b.WriteJSON
	case ".glb":
	default:
		data, err := l.MarshalBinary()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return nil, atomicfile.WriteBytes(name, data)
	}
	if dropped, err = build(&b, l); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return dropped, atomicfile.Write(name, write)
}

func build(b *gltf.Builder, l *level.Level) (dropped []string, err error) {
	if _, err := l.AddTo(physics.NewWorld(nil), nil); err != nil {
		return nil, err
	}
	looks, nodes := rigid.Looks{Builder: b}, make([]int, len(l.Bodies))
	var appearances map[*shape.Shape]*mesh.Mesh
	for i := range l.Bodies {
		body := &l.Bodies[i]
		shown := body.Looks
		if shown == nil && !body.Invisible && !body.Options.Sensor {
			original, scale := body.Shape, geom.Vec3{X: 1, Y: 1, Z: 1}
			if f := formOf(original); f.Display == nil && f.Surface != nil {
				f, scale = f.Original()
				original = shapeOf(f)
			}
			m, err := remember(&appearances, original, original.Appearance)
			if err != nil {
				return nil, fmt.Errorf("body %q cannot be drawn: %w", body.Options.Name, err)
			}
			shown = []level.Look{{Mesh: m, Transform: geom.Affine{Linear: geom.DiagonalMat3(scale)}}}
		}
		node := gltf.Node{Name: body.Options.Name, Children: looks.Add(body.Options.Name+" mesh", shown)}
		node.SetPose(geom.Pose{Position: body.Options.Position, Rotation: body.Options.Rotation})
		nodes[i] = b.AddNode(node)
	}
	looks.Add("scenery", l.Scenery)
	return rigid.Write(b, l, nodes)
}
