package query

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/internal/testkit/allocs"
)

// Each sweep is checked against distances at many times along it.
func TestSweepsStopAtTheFirstTouch(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	hits := 0
	for _, a := range ft.All {
		for _, b := range ft.All {
			for trial := range max(ft.Trials(6), 2) {
				motionA := Motion{Pose: ft.RandomPose(r, 0.1), Center: ft.RandomVec(r).Scale(0.2)}
				motionB := Motion{Pose: ft.RandomPose(r, 0), Center: ft.RandomVec(r).Scale(0.2)}
				motionB.Pose.Position = ft.RandomVec(r).Unit().Scale(3.5)
				motionB.Displacement = ft.RandomVec(r).Scale(0.5).AddScaled(motionB.Pose.Position, -1.5)
				if trial%2 == 1 {
					motionA.Displacement, motionA.Rotation, motionB.Rotation = ft.RandomVec(r).Scale(0.2), ft.RandomVec(r), ft.RandomVec(r).Scale(3)
				}
				options := SweepOptions{Target: 0.01 * float64(r.IntN(2))}
				var impact Impact
				end := 1.0
				if Sweep(a.Form, b.Form, &motionA, &motionB, &options, &impact) {
					hits, end = hits+1, impact.Time
					gap := distanceAt(a.Form, b.Form, motionA.At(end), motionB.At(end)).Distance
					if math.Abs(gap-options.Target) > 1e-6 || impact.PointA.AddScaled(impact.Normal, gap).Dist(impact.PointB) > 1e-5 {
						t.Errorf("%s and %s, trial %d: the gap is %g at %+v, want %g", a.Name, b.Name, trial, gap, impact, options.Target)
					}
				}
				for step := range 24 {
					time := end * float64(step) / 24
					var near Result
					if Distance(a.Form, b.Form, ft.FrameOf(motionB.At(time).RelativeTo(motionA.At(time))), options.Target-1e-5, &near) {
						t.Errorf("%s and %s, trial %d: the gap is %g at %g, before the end at %g", a.Name, b.Name, trial, near.Distance, time, end)
						break
					}
				}
			}
		}
	}
	if hits < len(ft.All)*len(ft.All)/2 {
		t.Errorf("only %d sweeps hit", hits)
	}
}

// A point and a triangle have no depth to show that they met, so the least overshoot would let it through.
func TestAPointOnACurvedPathNeverPassesThroughAMesh(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 13))
	room := ft.MeshOf(form.NewBox(ft.Vec(1, 1, 1), 0), 0)
	for range ft.Trials(2000) {
		walls := Motion{Rotation: ft.RandomVec(r).Scale(float64(r.IntN(2)))}
		shot := Motion{Center: ft.RandomVec(r).Unit(), Rotation: ft.RandomVec(r).Scale(3), Displacement: ft.RandomVec(r).Unit().Scale(5)}
		var impact Impact
		hit := Sweep(room, pointForm, &walls, &shot, nil, &impact)
		for _, share := range []float64{0.25, 0.5, 0.75, 1} {
			time := share * impact.Time
			if out := walls.At(time).ApplyInverse(shot.At(time).Position).Abs().MaxComponent() - 1; !hit || out > 1e-4 || share == 1 && math.Abs(out) > 1e-9 {
				t.Fatalf("the point is %g outside at time %v, and hits at %v (%v)", out, time, impact.Time, hit)
			}
		}
	}
}

func TestTouchingFormsSlideAndLeaveButDoNotSink(t *testing.T) {
	tiles := make([]form.Child, 10)
	for i := range tiles {
		tiles[i] = form.Child{Form: form.NewBox(ft.Vec(0.5, 0.5, 5), 0), Pose: ft.At(float64(i)-4.5, -0.5, 0)}
	}
	floors := []ft.Specimen{
		{Name: "box", Form: ft.Must(form.NewBox(ft.Vec(50, 1, 50), 0).Mapped(ft.At(0, -1, 0).Affine()))},
		{Name: "grid", Form: ft.FlatGround(20, 10)},
		{Name: "tiles", Form: ft.Must(form.NewCompound(tiles, 0))},
	}
	for _, floor := range floors {
		for _, s := range ft.Convex[3:] {
			for _, target := range []float64{0, 0.02} {
				options, rest := SweepOptions{Target: target}, ft.At(-2.1, target-s.Box.Min.Y, 0.3)
				var impact Impact
				sweep := func(move, turn geom.Vec3) bool {
					return Sweep(floor.Form, s.Form, &Motion{}, &Motion{Pose: rest, Displacement: move, Rotation: turn}, &options, &impact)
				}
				if sweep(ft.Vec(4, 0, 1), geom.Vec3{}) || sweep(ft.Vec(1, 1, 0), geom.Vec3{}) || sweep(ft.Vec(2, 0, 0), ft.Vec(0, 3, 0)) {
					t.Errorf("a %s on the %s, %g clear, is not free: %+v", s.Name, floor.Name, target, impact)
				}
				if !sweep(ft.Vec(1, -0.1, 0), geom.Vec3{}) || impact.Time != 0 || impact.Normal.Y < 0.999 || math.Abs(impact.Distance-target) > 1e-6 {
					t.Errorf("a %s going into the %s, %g clear: %+v", s.Name, floor.Name, target, impact)
				}
			}
		}
	}
}

func TestTurningSweeps(t *testing.T) {
	floor, onFloor := form.NewBox(ft.Vec(50, 1, 50), 0), &Motion{Pose: ft.At(0, -1, 0)}
	var impact Impact

	// A rod that spins through ten turns meets a post in the first.
	rod, post := form.NewCapsule(ft.Vec(-1, 0, 0), ft.Vec(1, 0, 0), 0.01), form.NewCapsule(ft.Vec(0, -1, 0), ft.Vec(0, 1, 0), 0.01)
	hit := Sweep(rod, post, &Motion{Rotation: ft.Vec(0, 60, 0)}, &Motion{Pose: ft.At(0, 0, 0.9)}, nil, &impact)
	if want := math.Acos(0.02/0.9) / 60; !hit || math.Abs(impact.Time-want) > 1e-9 {
		t.Errorf("the rod hits at %v (%v), want %v", impact.Time, hit, want)
	}

	// A rod that stands on one end and pivots there lands when it is level.
	leaning := Motion{Pose: geom.Pose{Position: ft.Vec(0, 1.01, 0), Rotation: geom.QuatFromRotationVector(ft.Vec(0, 0, math.Pi/2))}, Center: ft.Vec(-1, 0, 0), Rotation: ft.Vec(0, 0, 2)}
	if hit := Sweep(floor, rod, onFloor, &leaning, nil, &impact); !hit || math.Abs(impact.Time-math.Pi/4) > 1e-8 || math.Abs(impact.PointA.X+2) > 1e-6 {
		t.Errorf("the rod lands as %+v (%v), want at time π/4 and x = -2", impact, hit)
	}

	wheel := Motion{Pose: geom.Pose{Position: ft.Vec(0, 0.4, 0), Rotation: geom.QuatFromRotationVector(ft.Vec(math.Pi/2, 0, 0))}, Displacement: ft.Vec(4, 0, 0), Rotation: ft.Vec(0, 0, -10)}
	if Sweep(floor, form.NewCurved(form.Cylinder, ft.Vec(0.4, 0.1, 0.4)), onFloor, &wheel, nil, &impact) {
		t.Errorf("a rolling wheel hits: %+v", impact)
	}
	if hit := Sweep(floor, form.NewBox(ft.Vec(1, 1, 1), 0), onFloor, &Motion{Pose: ft.At(0, 1, 0), Rotation: ft.Vec(0, 0, 1)}, nil, &impact); !hit || impact.Time != 0 {
		t.Errorf("a box that tips into the floor: %+v (%v), want a hit at 0", impact, hit)
	}
}

func TestNoQueryAllocates(t *testing.T) {
	pose := geom.Pose{Position: ft.Vec(0.3, 0.4, 0.1), Rotation: geom.QuatFromRotationVector(ft.Vec(1, 2, 3))}
	for _, a := range ft.All {
		for _, b := range ft.All {
			allocations := allocs.Warm(func() {
				var r Result
				var impact Impact
				frame := form.FrameOf(pose)
				Distance(a.Form, b.Form, &frame, 10, &r)
				Overlap(a.Form, b.Form, &frame)
				Ray(a.Form, ft.Vec(3, 0.1, 0), ft.Vec(-1, 0, 0), 10)
				Sweep(a.Form, b.Form, &Motion{}, &Motion{Pose: ft.At(3, 0, 0), Displacement: ft.Vec(-3, 0, 0), Rotation: ft.Vec(0, 0.1, 0)}, nil, &impact)
			})
			if allocations != 0 {
				t.Fatalf("%s and %s: %v allocations", a.Name, b.Name, allocations)
			}
		}
	}
}
