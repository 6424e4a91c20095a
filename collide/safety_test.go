package collide_test

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/shape"
)

func TestBadArgumentsAreNamed(t *testing.T) {
	ball, nan, ray := sphere(1), math.NaN(), geom.Ray{Direction: ft.Vec(1, 0, 0)}
	second := func(_ any, err error) error { return err }
	third := func(_ any, _ bool, err error) error { return err }
	for want, err := range map[string]error{
		"shape A is nil":                        second(collide.Overlap(nil, origin, ball, origin)),
		"the position of shape B is (0, NaN, 0": second(collide.Distance(ball, tilt, ball, geom.Pose{Position: ft.Vec(0, nan, 0), Rotation: tilt.Rotation})),
		"within 1e+15":                          third(collide.SeparatingPlane(ball, ft.At(1e200, 0, 0), ball, origin)),
		"the rotation of shape A is (+Inf":      second(collide.AppendContacts(nil, ball, geom.Pose{Rotation: geom.Quat{X: never}}, ball, origin, 0)),
		"limit is not a number":                 third(collide.DistanceWithin(ball, origin, ball, origin, nan)),
		"the margin is -1":                      second(collide.AppendContacts(nil, ball, origin, ball, origin, -1)),
		"the displacement of shape B":           third(collide.Sweep(ball, collide.Motion{}, ball, collide.Motion{Displacement: ft.Vec(nan, 0, 0)}, nil)),
		"shape A turns by 1000 radians":         third(collide.Sweep(ball, collide.Motion{Turn: ft.Vec(1000, 0, 0)}, ball, collide.Motion{}, nil)),
		"the tolerance NaN":                     third(collide.Sweep(ball, collide.Motion{}, ball, collide.Motion{}, &collide.SweepOptions{Tolerance: nan})),
		"the ray has no direction":              third(collide.Raycast(ball, origin, geom.Ray{}, 1)),
		"the origin of the ray":                 second(collide.AnyHit(ball, origin, geom.Ray{Origin: ft.Vec(never, 0, 0)}, 1)),
		"the limit is not a number":             second(collide.AppendRayHits(nil, ball, origin, ray, nan)),
		"this is a mesh":                        third(collide.Clip(meshOf(box(1, 1, 1)), origin, ray, 1)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
	for _, length := range []float64{1e-200, 0.99, 1e200} {
		q := tilt.Rotation
		long := geom.Pose{Rotation: geom.Quat{X: q.X * length, Y: q.Y * length, Z: q.Z * length, W: q.W * length}}
		checkNumber(t, "the distance with a rotation that is not of length one",
			distance(t, box(1, 2, 3), long, ball, ft.At(9, 0, 0)).Distance, distance(t, box(1, 2, 3), tilt, ball, ft.At(9, 0, 0)).Distance, 1e-12)
	}
}

// turncoat is a ball until its shape has been made.
type turncoat struct {
	later func(dir geom.Vec3) geom.Vec3
	calls int
}

func (c *turncoat) Support(dir geom.Vec3) geom.Vec3 {
	if c.calls++; c.later != nil {
		return c.later(dir)
	}
	return dir
}

func TestFaultySupportFunctionsGetBoundedAnswers(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for name, fault := range map[string]func(geom.Vec3) geom.Vec3{
		"NaN":        func(geom.Vec3) geom.Vec3 { return ft.Vec(math.NaN(), 0, 0) },
		"half NaN":   func(dir geom.Vec3) geom.Vec3 { return dir.Scale(math.Sqrt(dir.X)) },
		"huge":       func(dir geom.Vec3) geom.Vec3 { return dir.Scale(1e300) },
		"inside out": geom.Vec3.Neg,
		"starry":     func(dir geom.Vec3) geom.Vec3 { return dir.Scale(0.6 + 0.4*math.Sin(40*dir.X)) },
		"random":     func(geom.Vec3) geom.Vec3 { return ft.RandomVec(r) },
	} {
		if _, err := shape.Custom(&turncoat{later: fault}, ""); err == nil {
			t.Errorf("a support function that is %s is accepted", name)
		}
		user := &turncoat{}
		faulty := shape.Must(shape.Custom(user, ""))
		user.later = fault
		for _, other := range ft.All {
			for range ft.Trials(8) {
				pose := ft.RandomPose(r, 0.8)
				user.calls = 0
				s := ft.Must(collide.Distance(faulty, origin, shapeOf(other), pose))
				ft.Must(collide.Overlap(faulty, origin, shapeOf(other), pose))
				impact, _, _ := collide.Sweep(faulty, collide.Motion{Turn: ft.RandomVec(r)}, shapeOf(other), collide.MotionBetween(ft.At(4, 0, 0), pose), nil)
				hit, _, _ := collide.Raycast(faulty, pose, geom.Ray{Origin: ft.Vec(4, 0, 0), Direction: ft.Vec(-1, 0, 0)}, never)
				answers := fmt.Sprint(s, impact, hit, ft.Must(collide.AppendContacts(nil, faulty, origin, shapeOf(other), pose, 0.1)))
				if strings.Contains(answers, "NaN") || strings.Contains(answers, "Inf") || math.Abs(s.Distance) > 10 || user.calls > 1e6 {
					t.Fatalf("%s against a %s, after %d calls: %s", name, other.Name, user.calls, answers)
				}
			}
		}
		if m, err := faulty.Tessellate(0.01); err == nil && m.Validate() != nil {
			t.Errorf("%s: its mesh is not valid", name)
		}
	}
}

// digest runs every query on every pair of kinds.
func digest() uint64 {
	r, hash := rand.New(rand.NewPCG(7, 7)), fnv.New64a()
	var contacts []collide.Contact
	for _, a := range ft.All {
		for _, b := range ft.All {
			first, second, pose := shapeOf(a), shapeOf(b), ft.RandomPose(r, 0.6)
			impact, _, _ := collide.Sweep(first, collide.Motion{Pose: tilt}, second, collide.MotionBetween(ft.At(3, 0, 0), pose), nil)
			hit, _, _ := collide.Raycast(second, pose, geom.Ray{Origin: ft.Vec(3, 0, 0), Direction: pose.Position.Sub(ft.Vec(3, 0.1, 0))}, never)
			contacts, _ = collide.AppendContacts(contacts[:0], first, tilt, second, pose, 0.1)
			fmt.Fprint(hash, ft.Must(collide.Distance(first, tilt, second, pose)), ft.Must(collide.Overlap(first, tilt, second, pose)), impact, hit)
		}
	}
	return hash.Sum64()
}

func TestSameBitsFromManyGoroutines(t *testing.T) {
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			if got, want := digest(), uint64(0xd72a022edd7f215f); got != want {
				t.Errorf("the hash is %#x, want %#x", got, want)
			}
		})
	}
	group.Wait()
}

func TestQueriesDoNotAllocate(t *testing.T) {
	contacts, hits := make([]collide.Contact, 0, 4096), make([]collide.RayHit, 0, 64)
	pose, ray := turned(ft.Vec(0.3, 0.5, 0.1), ft.Vec(1, 1, 0), 40), geom.Ray{Origin: ft.Vec(3, 0.1, 0), Direction: ft.Vec(-1, 0, 0)}
	for _, a := range ft.All {
		for _, b := range ft.Convex {
			first, second := shapeOf(a), shapeOf(b)
			queries := func() {
				_, _ = collide.Overlap(first, tilt, second, pose)
				_, _ = collide.Distance(first, tilt, second, pose)
				_, _, _ = collide.DistanceWithin(first, tilt, second, pose, 1)
				_, _, _ = collide.Sweep(first, collide.Motion{}, second, collide.Motion{Pose: ft.At(3, 0, 0), Displacement: ft.Vec(-3, 0, 0)}, &collide.SweepOptions{Margin: 0.01})
				_, _, _ = collide.Raycast(first, tilt, ray, never)
				_, _, _ = collide.Clip(second, tilt, ray, never)
				hits, _ = collide.AppendRayHits(hits[:0], first, tilt, ray, never)
				if first.Convex() {
					_, _, _ = collide.SeparatingPlane(first, tilt, second, pose)
				}
			}
			patches := func() { contacts, _ = collide.AppendContacts(contacts[:0], first, tilt, second, pose, 0.01) }
			if forContacts, others := allocs.Warm(patches), allocs.Warm(queries); forContacts+others != 0 {
				t.Fatalf("a %s and a %s: %v allocations for contacts and %v for the rest", a.Name, b.Name, forContacts, others)
			}
		}
	}
}
