package collide_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/shape"
)

func TestAPatchIsAPointASegmentOrAPolygon(t *testing.T) {
	cube, up := box(1, 1, 1), ft.Vec(0, 1, 0)
	for _, c := range []struct {
		name    string
		shape   *shape.Shape
		pose    geom.Pose
		corners int
		area    float64
	}{
		{"a ball", sphere(0.5), ft.At(0.2, 1.5, 0), 1, 0},
		{"a lying capsule", shape.Must(shape.Capsule(0.25, 3)), turned(ft.Vec(0, 1.25, 0), ft.Vec(0, 0, 1), 90), 2, 0},
		{"a cube on its edge", box(1, 1, 0.8), turned(ft.Vec(0, 1+math.Sqrt2, 0), ft.Vec(0, 0, 1), 45), 2, 0},
		{"a cube off to one side", cube, ft.At(0.5, 2, 1), 4, 1.5},
		{"a cube with an eighth of a turn", cube, turned(ft.Vec(0, 2, 0), up, 45), 8, 8 * (math.Sqrt2 - 1)},
	} {
		for _, below := range []*shape.Shape{cube, meshOf(cube)} {
			contacts := ft.Must(collide.AppendContacts(nil, below, tilt, c.shape, tilt.Mul(c.pose), 0))
			area := 0.0
			for i, contact := range contacts {
				checkVector(t, "the normal of "+c.name, contact.Normal, tilt.Rotation.Rotate(up), 1e-9)
				checkNumber(t, "the height of a corner of "+c.name, tilt.ApplyInverse(contact.PointB).Y, 1, 1e-9)
				area += contact.PointA.Cross(contacts[(i+1)%len(contacts)].PointA).Dot(contact.Normal) / 2
			}
			if len(contacts) != c.corners || math.Abs(area-c.area) > 1e-9 || contacts[len(contacts)-1].Patch != 0 {
				t.Errorf("%s on a %s: %d corners round an area of %v, want %d and %v in one patch", c.name, below, len(contacts), area, c.corners, c.area)
			}
		}
	}
}

func TestContactsAgreeWithTheDistance(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for _, a := range ft.All {
		for _, b := range ft.All {
			for range ft.Trials(8) {
				poseA, poseB := ft.RandomPose(r, 0), ft.RandomPose(r, 0)
				poseB.Position = ft.RandomVec(r).Unit().Scale(4)
				far, gap := distance(t, shapeOf(a), poseA, shapeOf(b), poseB), 0.002+0.02*r.Float64()
				poseB.Position = poseB.Position.AddScaled(far.Normal, gap-far.Distance)
				if contacts := ft.Must(collide.AppendContacts(nil, shapeOf(a), poseA, shapeOf(b), poseB, gap-0.001)); len(contacts) > 0 {
					t.Errorf("a %s and a %s, %v apart, touch within less: %+v", a.Name, b.Name, gap, contacts[0])
				}
				least := never
				for _, contact := range ft.Must(collide.AppendContacts(nil, shapeOf(a), poseA, shapeOf(b), poseB, gap+0.001)) {
					least = min(least, contact.Distance)
				}
				checkNumber(t, "the nearest contact of a "+a.Name+" and a "+b.Name, least, gap, 5e-4)
			}
		}
	}
}
