package gltf

import (
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/model"
)

// linkNodes checks that the nodes form trees, and fills in Parents.
func (f *File) linkNodes() error {
	f.Parents = slices.Repeat([]int{-1}, len(f.Nodes))
	for i, node := range f.Nodes {
		if err := node.check(); err != nil {
			return fmt.Errorf("nodes[%d]: %w", i, err)
		}
		for _, child := range node.Children {
			if _, err := item(f.Nodes, "nodes", child); err != nil {
				return fmt.Errorf("nodes[%d].children: %w", i, err)
			}
			if f.Parents[child] >= 0 {
				return fmt.Errorf("nodes[%d] is a child of both nodes[%d] and nodes[%d]", child, f.Parents[child], i)
			}
			f.Parents[child] = i
		}
	}
	reached := make([]bool, len(f.Nodes))
	for pending := f.orphans(); len(pending) > 0; {
		last := len(pending) - 1
		reached[pending[last]] = true
		pending = append(pending[:last], f.Nodes[pending[last]].Children...)
	}
	if i := slices.Index(reached, false); i >= 0 {
		return fmt.Errorf("nodes[%d] has ancestors that form a loop", i)
	}
	return nil
}

func (n *Node) check() error {
	for _, field := range []struct {
		name    string
		numbers []float64
		want    int
	}{{"matrix", n.Matrix, 16}, {"translation", n.Translation, 3}, {"rotation", n.Rotation, 4}, {"scale", n.Scale, 3}} {
		if field.numbers != nil && len(field.numbers) != field.want {
			return fmt.Errorf("%s has %d numbers, not %d", field.name, len(field.numbers), field.want)
		}
	}
	return nil
}

func (f *File) orphans() []int {
	var orphans []int
	for i, parent := range f.Parents {
		if parent < 0 {
			orphans = append(orphans, i)
		}
	}
	return orphans
}

// scene returns the default scene, or one of every tree if the file has none that holds a node.
func (f *File) scene() (Scene, error) {
	if !slices.ContainsFunc(f.Scenes, func(s Scene) bool { return len(s.Nodes) > 0 }) {
		return Scene{Nodes: f.orphans()}, nil
	}
	index := optional.Or(f.Scene, 0)
	scene, err := item(f.Scenes, "scenes", index)
	if err != nil {
		return Scene{}, fmt.Errorf("scene: %w", err)
	}
	for _, root := range scene.Nodes {
		if _, err := item(f.Nodes, "nodes", root); err != nil {
			return Scene{}, fmt.Errorf("scenes[%d].nodes: %w", index, err)
		}
	}
	return *scene, nil
}

// transformOf fills in whichever of a translation, a rotation and a scale are nil.
func transformOf(translation, rotation, scale []float64) model.Transform {
	t := model.Identity()
	if translation != nil {
		t.Translation = vec3(translation)
	}
	if q := rotation; q != nil {
		t.Rotation = geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}
	}
	if scale != nil {
		t.Scale = vec3(scale)
	}
	return t
}

// SetPose places the node in its parent. What is the default is left out of the file.
func (n *Node) SetPose(pose geom.Pose) {
	n.Translation, n.Rotation = nil, nil
	if p := pose.Position; p != (geom.Vec3{}) {
		n.Translation = []float64{p.X, p.Y, p.Z}
	}
	if q := pose.Rotation.Unit(); q != (geom.Quat{W: 1}) {
		n.Rotation = []float64{q.X, q.Y, q.Z, q.W}
	}
}

func (n *Node) setTransform(t model.Transform) {
	n.SetPose(geom.Pose{Position: t.Translation, Rotation: t.Rotation})
	if s := t.Scale; s != model.Identity().Scale {
		n.Scale = []float64{s.X, s.Y, s.Z}
	}
}

func affineOfColumns(m []float64) geom.Affine {
	return geom.Affine{Linear: geom.Mat3{X: vec3(m), Y: vec3(m[4:]), Z: vec3(m[8:])}.Transpose(), Offset: vec3(m[12:])}
}

// factored returns a transform that equals a once it follows a turn. That turn is zero unless a shears.
func factored(a geom.Affine) (t model.Transform, first geom.Quat) {
	const rounding = 1e-12
	linear, products := a.Linear, a.Linear.Transpose().Mul(a.Linear)
	if math.Abs(products.X.Y)+math.Abs(products.X.Z)+math.Abs(products.Y.Z) > rounding*products.Trace() {
		// The axes of the singular value decomposition stay square to each other.
		_, axes := products.SymmetricEigen()
		turn := geom.QuatFromMat3(axes)
		linear, first = linear.Mul(turn.Mat3()), turn.Inverse()
	}
	var axes [3]geom.Vec3
	for k := range axes {
		axes[k], t.Scale = linear.Column(k).Unit(), t.Scale.With(k, linear.Column(k).Len())
	}
	// The longest axis is the surest, and the others may have no length at all.
	i := t.Scale.MaxAxis()
	j, k := (i+1)%3, (i+2)%3
	switch {
	case t.Scale.At(i) == 0:
		return model.Transform{Translation: a.Offset}, first
	case t.Scale.At(j) < t.Scale.At(k):
		axes[j] = axes[k].Cross(axes[i])
	case t.Scale.At(j) == 0:
		axes[j], _ = axes[i].Basis()
	}
	axes[k] = axes[i].Cross(axes[j])
	for k, axis := range axes {
		t.Scale = t.Scale.With(k, axis.Dot(linear.Column(k)))
	}
	t.Translation, t.Rotation = a.Offset, geom.QuatFromMat3(geom.Mat3{X: axes[0], Y: axes[1], Z: axes[2]}.Transpose())
	return t, first
}
