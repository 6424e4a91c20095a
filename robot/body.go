package robot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

// A Body is a collider with its mass, all in one frame.
type Body struct {
	_ [0]func()

	// Name may be any text. The default is "model".
	Name string
	// Parts are convex, as from [decompose.Result.Meshes].
	Parts      []*mesh.Mesh
	Primitives []decompose.Primitive
	// MassProperties are those of the model, as from [decompose.MassProperties].
	MassProperties geom.MassProperties
	// Visual, if set, is the shape that a URDF shows.
	Visual *mesh.Mesh
}

// WriteOptions adjust how a file is written. Nil or zero means the defaults.
type WriteOptions struct {
	_ [0]func()

	// MeshPrefix stands before the path of each mesh that is written, which is otherwise relative
	// to the output. ROS needs the output's folder there, as in "package://arm/urdf".
	MeshPrefix string
	// Folder, if not empty, is where a robot's file is going to be moved, with its new meshes. Relative names lead from there.
	Folder string
}

// yToZ is the quarter turn about X that takes Y to Z.
var yToZ = geom.Quat{X: math.Sqrt2 / 2, W: math.Sqrt2 / 2}

// standUp is the same as a matrix, which is exact.
var standUp = geom.Affine{Linear: geom.Mat3{X: geom.Vec3{X: 1}, Y: geom.Vec3{Z: -1}, Z: geom.Vec3{Y: 1}}}

// ZUp returns a copy of a body that has Y up, turned a quarter about X so that it has Z up.
func (b *Body) ZUp() *Body {
	turn, turned := standUp, *b
	turned.Parts, turned.Primitives = slices.Clone(b.Parts), slices.Clone(b.Primitives)
	for i, part := range b.Parts {
		turned.Parts[i] = part.Transformed(turn)
	}
	for i, p := range b.Primitives {
		turned.Primitives[i].Pose = geom.Pose{Position: turn.Apply(p.Pose.Position), Rotation: yToZ.Mul(p.Pose.Rotation)}
	}
	if b.Visual != nil {
		turned.Visual = b.Visual.Transformed(turn)
	}
	turned.MassProperties.Center = turn.Apply(b.MassProperties.Center)
	turned.MassProperties.Inertia = turn.Linear.Mul(b.MassProperties.Inertia).Mul(turn.Linear.Transpose())
	return &turned
}

// label is the body's name in a file, where "world" is taken.
func (b *Body) label() string {
	if b.Name == worldName {
		return worldName + "_model"
	}
	return cmp.Or(b.Name, "model")
}

const worldName = "world"

// check refuses what a simulator would.
func (b *Body) check() error {
	if len(b.Parts)+len(b.Primitives) == 0 {
		return errors.New("the body has no parts")
	}
	for i, part := range b.Parts {
		if err := part.Validate(); err != nil {
			return fmt.Errorf("part %d: %w", i, err)
		}
		if part.Volume() <= 0 {
			return fmt.Errorf("part %d encloses no volume", i)
		}
	}
	for i, p := range b.Primitives {
		if _, err := shapeOf(p); err != nil {
			return fmt.Errorf("primitive %d: %w", i, err)
		}
		if p.Volume() <= 0 {
			return fmt.Errorf("primitive %d has no volume", i)
		}
	}
	return checkMass(b.MassProperties)
}

func checkMass(m geom.MassProperties) error {
	if !(m.Mass > 0) || math.IsInf(m.Mass, 0) {
		return fmt.Errorf("the mass is %v: it must be finite and above 0", m.Mass)
	}
	if !m.Center.IsFinite() || !m.Inertia.IsFinite() {
		return errors.New("the centre of mass or the inertia is not finite")
	}
	if moments, _ := m.Principal(); !(moments.Z > 0 && moments.X+moments.Y >= moments.Z*(1-inertiaMargin)) {
		return fmt.Errorf("no solid has the principal moments %.6g, %.6g and %.6g", moments.X, moments.Y, moments.Z)
	}
	return nil
}

// inertiaMargin is the share by which the two lesser moments are kept above the greatest.
// Simulators refuse a body where they are not, and in a thin plate rounding could decide.
const inertiaMargin = 1e-10

// withMargin returns the same properties, or for a very thin body those of one a little thicker.
func withMargin(m geom.MassProperties) geom.MassProperties {
	if moments, _ := m.Principal(); moments.X+moments.Y < moments.Z*(1+inertiaMargin) {
		m.Inertia = m.Inertia.Add(geom.IdentityMat3().Scale(2 * inertiaMargin * moments.Z))
	}
	return m
}

// gyration is a length of about the body's size.
func gyration(m geom.MassProperties) float64 { return math.Sqrt(m.Inertia.Trace() / m.Mass) }

// alongZ returns the pose of a primitive for formats whose cylinders run along Z.
func alongZ(p decompose.Primitive) geom.Pose {
	if p.Kind == decompose.Cylinder || p.Kind == decompose.Capsule {
		p.Pose.Rotation = p.Pose.Rotation.Mul(yToZ.Inverse())
	}
	return p.Pose
}

// reach is a length of about the primitive's size.
func reach(p decompose.Primitive) float64 { return p.HalfExtents.Len() + p.Radius + p.HalfHeight }
