package shape_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/shape"
)

func TestBadShapesAreRefusedWithTheCause(t *testing.T) {
	ball, nan := sphere(1), math.NaN()
	pair := shape.Must(shape.Compound([]shape.Child{{Shape: ball}, {Shape: ball}}))
	failure := func(_ any, err error) error { return err }
	deep, wide, deepErr, wideErr := ball, ball, error(nil), error(nil)
	for deepErr == nil {
		deep, deepErr = shape.Compound([]shape.Child{{Shape: deep}})
	}
	for wideErr == nil {
		wide, wideErr = shape.Compound(slices.Repeat([]shape.Child{{Shape: wide}}, 200))
	}
	for want, err := range map[string]error{
		"the radius is -1":                     failure(shape.Sphere(-1)),
		"the half height is NaN":               failure(shape.Capsule(1, nan)),
		"the half extent in y is 0":            failure(shape.Box(ft.Vec(1, 0, 1))),
		"the radius in z is +Inf":              failure(shape.Ellipsoid(ft.Vec(1, 1, math.Inf(1)))),
		"end b is (0, NaN, 0)":                 failure(shape.Segment(geom.Vec3{}, ft.Vec(0, nan, 0))),
		"at least one point":                   failure(shape.Hull(nil)),
		"point 1 is (1e+20":                    failure(shape.Hull([]geom.Vec3{{}, {X: 1e20}})),
		"shape 1 of the sum is a compound":     failure(shape.Sum(ball, pair)),
		"the support function is nil":          failure(shape.Custom(nil, "")),
		"at least one child":                   failure(pair.Edited([]int{0, 1}, nil)),
		"no child with id 2":                   failure(pair.Edited([]int{2}, nil)),
		"child 0 has no shape":                 failure(shape.Compound(make([]shape.Child, 1))),
		"child 0: the restitution is 2":        failure(shape.Compound([]shape.Child{{Shape: ball, Material: &shape.Material{Restitution: 2}}})),
		"the mesh has no triangles":            failure(shape.Mesh(&mesh.Mesh{}, nil)),
		"there are 3 heights":                  failure(shape.HeightField(geom.Vec2{X: 1, Y: 1}, 2, 2, make([]float64, 3), nil)),
		"triangle 1 has material 0":            failure(shape.HeightField(geom.Vec2{X: 1, Y: 1}, 2, 2, make([]float64, 4), &shape.SurfaceOptions{TriangleMaterials: []int32{-1, 0}})),
		"each factor must be finite and not 0": failure(ball.Scaled(ft.Vec(1, 0, 1))),
		"reaches beyond":                       failure(sphere(1e10).Scaled(ft.Vec(1, 1e10, 1))),
		"the tolerance is -1":                  failure(ball.Tessellate(-1)),
		"too fine":                             failure(ball.Tessellate(1e-9)),
		"three principal moments":              failure(ball.WithMassProperties(geom.MassProperties{Volume: 1, Mass: 1})),
		"nested over 32 deep":                  deepErr,
		"over 4194304 pieces":                  wideErr,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}

// The support of a sum is the sum of the supports, and that of an image the image of the support.
func TestDerivedShapesHaveTheRightSupport(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for i, s := range ft.All {
		scale, pose := ft.RandomVec(r).Add(ft.Vec(0, 3, 0)), ft.RandomPose(r, 1)
		if i%3 == 0 {
			scale = ft.Vec(2, -2, 2)
		}
		plain, other := shapeOf(s), shapeOf(ft.Convex[(5*i+3)%len(ft.Convex)])
		changed := shape.Must(shape.Must(plain.Scaled(scale)).Moved(pose))
		sum, err := shape.Sum(plain, other)
		for range 50 {
			dir := ft.RandomVec(r).Unit()
			want := pose.Apply(plain.Support(pose.Rotation.Inverse().Rotate(dir).Mul(scale)).Mul(scale))
			if got := changed.Support(dir); math.Abs(got.Sub(want).Dot(dir)) > 1e-12 {
				t.Fatalf("a scaled and moved %s reaches %v, want %v", s.Name, got, want)
			}
			if want := plain.Support(dir).Add(other.Support(dir)); s.Convex() && (err != nil || math.Abs(sum.Support(dir).Sub(want).Dot(dir)) > 1e-12) {
				t.Fatalf("the sum of a %s and a %s does not reach %v (%v)", s.Name, other, want, err)
			}
		}
	}
}

func TestAnEditedCompoundEqualsAFreshOne(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	random := func(count int) (children []shape.Child) {
		for range count {
			children = append(children, shape.Child{Shape: shapeOf(ft.Convex[3+r.IntN(6)]), Pose: ft.RandomPose(r, 5)})
		}
		return children
	}
	compound, nextID := shape.Must(shape.Compound(random(150))), 150
	for range ft.Trials(160) {
		before, added := compound.Children(), r.IntN(3)
		gone := before[r.IntN(len(before))].ID
		compound, nextID = shape.Must(compound.Edited([]int{gone}, random(added))), nextID+added
		after := compound.Children()
		if len(after) != len(before)-1+added || added > 0 && after[len(after)-1].ID != nextID-1 {
			t.Fatalf("%d children after %d, or the wrong ids", len(after), len(before))
		}
		fresh := shape.Must(shape.Compound(after))
		checkMass(t, "an edited compound", compound.MassProperties(1), fresh.MassProperties(1), 1e-9)
		if got, want := compound.Bounds(geom.Pose{}), fresh.Bounds(geom.Pose{}); got.Min.Dist(want.Min)+got.Max.Dist(want.Max) > 1e-12 {
			t.Fatalf("its bounds are %v, want %v", got, want)
		}
	}
}

func TestShapesCopyWhatTheyAreGiven(t *testing.T) {
	m := ft.Must(box(1, 1, 1).Tessellate(0))
	shapes := []*shape.Shape{shape.Must(shape.Hull(m.Vertices)), shape.Must(shape.Mesh(m, nil)), shape.Must(sphere(1).WithAppearance(m))}
	clear(m.Vertices)
	for _, s := range shapes {
		clear(ft.Must(s.Appearance()).Vertices)
		if volume := ft.Must(s.Appearance()).Volume(); math.Abs(volume-8) > 1e-12 {
			t.Errorf("a %s is drawn with volume %v after its input and output were wiped", s, volume)
		}
	}
}
