// Package formtest has forms of every kind, and random poses, for tests.
package formtest

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/figures/surface"
)

// Vec is short for a vector.
func Vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// Must panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// RandomVec has normally distributed coordinates.
func RandomVec(r *rand.Rand) geom.Vec3 { return Vec(r.NormFloat64(), r.NormFloat64(), r.NormFloat64()) }

// RandomPose has any rotation, and a position within about spread of the origin.
func RandomPose(r *rand.Rand, spread float64) geom.Pose {
	return geom.Pose{Position: RandomVec(r).Scale(spread), Rotation: geom.QuatFromRotationVector(RandomVec(r).Scale(2))}
}

// At is a pose with no rotation.
func At(x, y, z float64) geom.Pose { return geom.Pose{Position: Vec(x, y, z)} }

// FrameOf is form.FrameOf as a pointer.
func FrameOf(pose geom.Pose) *form.Frame { return new(form.FrameOf(pose)) }

// Trials thins a property test under -short.
func Trials(count int) int {
	if testing.Short() {
		return max(count/8, 1)
	}
	return count
}

// MeshOf returns a form's tessellation as a mesh form.
func MeshOf(f *form.Form, tolerance float64) *form.Form {
	m := Must(f.Tessellate(tolerance))
	return form.NewMesh(&form.Surface{Index: surface.New(m.Vertices, m.Triangles)})
}

// FlatGround returns a level height field at y = 0.
func FlatGround(cells int, width float64) *form.Form {
	grid := &form.Grid{Width: width, Depth: width, Columns: cells + 1, Rows: cells + 1, Heights: make([]float64, (cells+1)*(cells+1))}
	return form.NewHeightField(&form.Surface{Grid: grid})
}

// lens is the meeting of two unit balls, given by its support function alone.
type lens struct{}

func (lens) Support(dir geom.Vec3) geom.Vec3 {
	if math.Abs(dir.Y) > 0.6 {
		return dir.Sub(Vec(0, math.Copysign(0.6, dir.Y), 0))
	}
	return dir.With(1, 0).Unit().Scale(0.8)
}

// Specimen is a form with a name for messages.
type Specimen struct {
	Name string
	*form.Form
}

// Convex has a form of every convex kind, each about a metre across.
var Convex = func() []Specimen {
	r := rand.New(rand.NewPCG(1, 1))
	cloud := make([]geom.Vec3, 40)
	for i := range cloud {
		cloud[i] = RandomVec(r).Unit().Mul(Vec(0.7, 0.5, 0.4))
	}
	cylinder, cone := form.NewCurved(form.Cylinder, Vec(0.4, 0.6, 0.4)), form.NewCurved(form.Cone, Vec(0.5, 0.6, 0.5))
	return []Specimen{
		{"point", form.NewSphere(geom.Vec3{}, 0)},
		{"segment", form.NewCapsule(Vec(-0.5, 0.1, 0), Vec(0.4, 0.3, 0.2), 0)},
		{"polygon", Must(form.HullOf([]geom.Vec3{Vec(-0.5, 0, -0.5), Vec(0.5, 0, -0.4), Vec(0.6, 0, 0.5), Vec(-0.3, 0, 0.4)}, 0))},
		{"sphere", form.NewSphere(geom.Vec3{}, 0.5)},
		{"capsule", form.NewCapsule(Vec(0, -0.5, 0), Vec(0, 0.5, 0), 0.25)},
		{"box", form.NewBox(Vec(0.3, 0.5, 0.7), 0)},
		{"rounded box", form.NewBox(Vec(0.3, 0.4, 0.2), 0.15)},
		{"hull", Must(form.HullOf(cloud, 0))},
		{"cylinder", cylinder},
		{"cone", cone},
		{"ellipsoid", form.NewCurved(form.Ellipsoid, Vec(0.3, 0.7, 0.5))},
		{"sum", Must(form.NewSum([]*form.Form{cone, form.NewBox(Vec(0.1, 0.1, 0.2), 0)}))},
		{"squashed cylinder", Must(cylinder.Mapped(geom.Affine{Linear: geom.DiagonalMat3(Vec(1.5, 0.7, 0.6)), Offset: Vec(0.1, 0, 0.2)}))},
		{"custom", Must(form.NewCustom(lens{}, "lens"))},
	}
}()

// All adds forms that are not convex.
var All = func() []Specimen {
	heights := make([]float64, 25)
	for i := range heights {
		heights[i] = float64(i*i%7) / 20
	}
	ball := MeshOf(form.NewCurved(form.Ellipsoid, Vec(0.5, 0.7, 0.6)), 0.08)
	dumbbell := Must(form.NewCompound([]form.Child{
		{Form: form.NewSphere(geom.Vec3{}, 0.3), Pose: At(0, 0.6, 0)},
		{Form: form.NewCapsule(Vec(0, -0.6, 0), Vec(0, 0.6, 0), 0.1)},
		{Form: form.NewBox(Vec(0.3, 0.2, 0.3), 0), Pose: geom.Pose{Position: Vec(0, -0.6, 0), Rotation: geom.QuatFromRotationVector(Vec(0.3, 0.2, 0))}},
	}, 0))
	nested := Must(form.NewCompound([]form.Child{
		{Form: dumbbell, Pose: At(0.4, 0, 0)},
		{Form: MeshOf(form.NewBox(Vec(0.2, 0.3, 0.4), 0), 0), Pose: At(-0.4, 0, 0)},
	}, 0))
	terrain := form.NewHeightField(&form.Surface{Grid: &form.Grid{Width: 2, Depth: 2, Columns: 5, Rows: 5, Heights: heights}})
	return append([]Specimen{{"mesh", ball}, {"compound", dumbbell}, {"nested", nested}, {"terrain", terrain}}, Convex...)
}()
