package joint

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/newton"
)

func anyVec(r *rand.Rand) geom.Vec3 {
	return geom.Vec3{X: 2*r.Float64() - 1, Y: 2*r.Float64() - 1, Z: 2*r.Float64() - 1}
}

func anyPose(r *rand.Rand) geom.Pose {
	return geom.Pose{Position: anyVec(r), Rotation: geom.QuatFromRotationVector(anyVec(r).Scale(2))}
}

// storeOf returns a store with no joints, and dynamic bodies whose centres of mass are off their origins.
func storeOf(t *testing.T, r *rand.Rand, bodies int) *Store {
	s := &Store{Bodies: &body.Store{}}
	s.Reset()
	s.Bodies.Reset()
	for range bodies {
		traits, err := body.NewTraits(form.NewSphere(anyVec(r), 1), body.Settings{Density: 1})
		if err != nil {
			t.Fatal(err)
		}
		s.Bodies.Add(traits, anyPose(r), 0, 0)
	}
	return s
}

func add(t *testing.T, s *Store, r *rand.Rand, settings Settings, a, b int32) *Joint {
	t.Helper()
	frames := [2]geom.Pose{anyPose(r), anyPose(r)}
	if settings.Kind != Distance && settings.Kind != Pulley {
		frames[1] = frames[0]
	}
	j, err := s.Add(settings, [2]int32{a, b}, frames, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func move(b *body.Body, by *newton.Vec6, scale float64) {
	b.CenterAt(b.Center.AddScaled(newton.Linear(by), scale), geom.QuatFromRotationVector(newton.Angular(by).Scale(scale)).Mul(b.Rotation).Unit())
}

func sixAxesTwisting(axis int) Settings {
	m := &Mechanism{}
	for i := range 3 {
		m.Axes[3+i] = Freedom{Limited: i != axis, Low: -1, High: 1}
	}
	return Settings{Kind: SixAxis, Mechanism: m}
}

// A kind is off its first pose by a reach. A locked turn's Jacobian is exact only where the lock holds, so those have none.
var kinds = []struct {
	name  string
	reach float64
	Settings
}{
	{"ball", 0.8, Settings{Kind: Ball}},
	{"ball with a servo", 0, Settings{Kind: Ball, Freedom: Freedom{Motor: Motor{On: true, Stiffness: 1}}}},
	{"hinge", 0.8, Settings{Kind: Hinge}},
	{"closed hinge", 0, Settings{Kind: Hinge, Armature: 1}},
	{"slider", 0, Settings{Kind: Slider}},
	{"weld", 0, Settings{Kind: Fixed}},
	{"cone", 0.8, Settings{Kind: SwingTwist, Swing: 1}},
	{"cone of no width", 0.8, Settings{Kind: SwingTwist}},
	{"rod", 0.8, Settings{Kind: Distance}},
	{"pulley", 0.8, Settings{Kind: Pulley, Mechanism: &Mechanism{Wheels: [2]geom.Vec3{{Y: 5}, {X: 3, Y: 4}}, Ratio: 2.5}}},
	{"six axes about X", 0.8, sixAxesTwisting(0)},
	{"six axes about Y", 0.8, sixAxesTwisting(1)},
	{"six axes about Z", 0.8, sixAxesTwisting(2)},
}

func TestJacobiansAreTheSlopesOfTheirCoordinates(t *testing.T) {
	const nudge = 1e-6
	r := rand.New(rand.NewPCG(1, 1))
	for _, kind := range kinds {
		for range 20 {
			s := storeOf(t, r, 2)
			j, bodies := add(t, s, r, kind.Settings, 1, 2), s.Bodies.All[1:]
			move(&bodies[1], new(newton.Join(anyVec(r), geom.Vec3{})), 1)
			move(&bodies[1], new(newton.Join(geom.Vec3{}, anyVec(r))), kind.reach)
			var here, ahead, behind Measurement
			j.Measure(&here, &bodies[0], &bodies[1], 0)
			if rules := j.AppendRules(nil, &bodies[1]); len(rules) != here.count {
				t.Fatalf("a %s has %d rules for %d coordinates", kind.name, len(rules), here.count)
			}
			for way := range 12 {
				var along newton.Vec6
				side := way / 6
				along[way%6] = 1
				for m, scale := range map[*Measurement]float64{&ahead: nudge, &behind: -nudge} {
					moved := slices.Clone(bodies)
					move(&moved[side], &along, scale)
					j.Measure(m, &moved[0], &moved[1], 0)
				}
				for k := range here.count {
					got, want := here.Coordinates[k].Jacobians[side][way%6], (ahead.Coordinates[k].Value-behind.Coordinates[k].Value)/(2*nudge)
					if !(math.Abs(got-want) < 1e-6) {
						t.Fatalf("%s: coordinate %d has the slope %v for body %d, way %d, want %v", kind.name, k, got, side, way%6, want)
					}
				}
			}
		}
	}
}
