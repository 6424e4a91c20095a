package destruct_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func TestABlastPushesByTheAreaThatFacesIt(t *testing.T) {
	w := weightless()
	crate := must(w.Add(box(0.1, 0.1, 0.1), &physics.BodyOptions{Mass: 2, Position: vec(5.1, 0, 0)}))
	must(destruct.Explode(w, geom.Vec3{}, &destruct.Blast{Radius: 10, Impulse: 1000}))
	wantNear(t, "its speed", crate.Velocity().X, 1000*0.04*0.5/2, 0.02)
}

func TestAWallShieldsWhatIsBehindItUnlessItIsBreached(t *testing.T) {
	// The charge is stuck to the wall, and even a little into it.
	for _, x := range []float64{0, 1, 1.02} {
		for name, test := range map[string]struct {
			o        *destruct.Options
			breached bool
		}{
			"unbreakable": {}, "steel": {o: &destruct.Options{Strength: destruct.Steel()}}, "tough": {o: &destruct.Options{Impulse: 1e6}},
			"brick": {&destruct.Options{Strength: destruct.Brick()}, true}, "weak": {&destruct.Options{Impulse: 100}, true},
		} {
			w := earth()
			ground(w, vec(-9, -1, -9), vec(9, 0, 9))
			if wall := ground(w, vec(1, 0, -4), vec(1.2, 4, 4)); test.o != nil {
				if err := destruct.Add(wall, test.o); err != nil {
					t.Fatal(err)
				}
			}
			var crates []physics.Body
			var people []character.Character
			for _, side := range []float64{2.5, -1.5} {
				crates = append(crates, must(w.Add(box(0.2, 0.2, 0.2), &physics.BodyOptions{Mass: 20, Position: vec(side, 1, 0.5)})))
				people = append(people, must(character.Add(w, &character.Options{Position: vec(side, 0, -0.5)})))
			}
			run(t, w, 1)
			events := must(destruct.Explode(w, vec(x, 1, 0), &destruct.Blast{Radius: 5, Impulse: 1000}))
			behind, before := crates[0].Velocity().X, crates[1].Velocity().X
			run(t, w, 1)
			if len(events) > 0 != test.breached || behind > 1 != test.breached || people[0].Velocity().X > 1 != test.breached {
				t.Errorf("%s at %g: %d cuts, and behind it %g and %v", name, x, len(events), behind, people[0].Velocity())
			}
			if before > -1 || people[1].Velocity().X > -1 {
				t.Errorf("%s at %g: in the open %g and %v", name, x, before, people[1].Velocity())
			}
		}
	}
}

func TestAGrenadeDoesNotShieldItsOwnBlast(t *testing.T) {
	w := weightless()
	must(w.Add(ball(0.05), nil))
	crate := must(w.Add(box(0.2, 0.2, 0.2), &physics.BodyOptions{Position: vec(2, 0, 0)}))
	if must(destruct.Explode(w, geom.Vec3{}, &destruct.Blast{Radius: 5, Impulse: 1000})); crate.Velocity().X < 1 {
		t.Errorf("the crate moves at %v", crate.Velocity())
	}
	for want, blast := range map[string]*destruct.Blast{"radius is 0": nil, "impulse is NaN": {Radius: 1, Impulse: math.NaN()}} {
		if _, err := destruct.Explode(w, geom.Vec3{}, blast); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func TestOneStreamHasEveryCutInOrder(t *testing.T) {
	w := earth()
	ground(w, vec(-1, -1, -1), vec(0, 1, 1))
	built(t, w, vec(0, 0, 0), vec(4, 0.3, 0.3), tension(1e5))
	crate := func(x float64) physics.Body {
		return breakable(t, w, box(0.5, 0.5, 0.5), physics.BodyOptions{Position: vec(x, 0, 0)}, destruct.Options{Impulse: 10})
	}
	first, second := crate(10), crate(20)
	crate(30)
	crate(40)
	throw(w, vec(40, 0, -0.7), vec(0, 0, 20))
	var causes []destruct.Cause
	stop := destruct.Listen(w, func(e destruct.Event) {
		if causes = append(causes, e.Cause); e.Parent == first {
			must(destruct.Shatter(second, geom.Vec3{}))
		}
	})
	must(destruct.Shatter(first, geom.Vec3{}))
	must(destruct.Explode(w, vec(29, 0, 0), &destruct.Blast{Radius: 2, Impulse: 100}))
	own := run(t, w, 1)
	want := []destruct.Cause{destruct.ByCall, destruct.ByCall, destruct.ByBlast, destruct.ByHit, destruct.ByLoad}
	if !slices.Equal(causes, want) || len(own) != 2 {
		t.Errorf("the causes are %v, of which the step made %d", causes, len(own))
	}
	stop()
	if must(destruct.Shatter(crate(50), geom.Vec3{})); len(causes) > len(want) {
		t.Error("it is heard after stop")
	}
}

func TestABlastOnASurfaceDoesNoLessThanOneBesideIt(t *testing.T) {
	slab := must(shape.Mesh(must(box(1, 2, 2).Tessellate(0)), nil))
	pose := geom.Pose{Position: vec(1.3, 0.7, -2), Rotation: geom.QuatFromAxisAngle(vec(0, 1, 0), 0.3)}
	for name, s := range map[string]*shape.Shape{"ball": ball(1), "column": must(shape.Cylinder(1, 2)), "block": box(1, 1, 1), "mesh": slab} {
		for i := range 4 {
			blast := func(gap float64, motion physics.Motion) (cut, speed float64) {
				w := weightless()
				b := must(w.Add(s, &physics.BodyOptions{Motion: motion, Position: pose.Position, Rotation: pose.Rotation}))
				hit, _ := w.Raycast(geom.Ray{Origin: pose.Apply(vec(5, 0.1*float64(i), 0.07*float64(i))), Direction: pose.Rotation.Rotate(vec(-1, 0, 0))}, 9, nil)
				center := hit.Point.AddScaled(hit.Normal, gap)
				if motion == physics.Dynamic {
					if err := w.Explode(center, 2, 3000, nil); err != nil {
						t.Fatal(err)
					}
					return 0, -b.Velocity().Dot(hit.Normal)
				}
				if err := destruct.Add(b, &destruct.Options{Impulse: 500}); err != nil {
					t.Fatal(err)
				}
				for _, event := range must(destruct.Explode(w, center, &destruct.Blast{Radius: 2, Impulse: 3000})) {
					for _, fragment := range event.Fragments {
						cut += fragment.Mass()
					}
				}
				return cut, 0
			}
			on, _ := blast(0, physics.Static)
			if beside, _ := blast(0.3, physics.Static); on < beside/2 || beside == 0 {
				t.Errorf("%s: a blast on it cuts %g kg, and one beside it %g", name, on, beside)
			}
			if s != slab {
				_, on := blast(0, physics.Dynamic)
				if _, beside := blast(0.5, physics.Dynamic); on < 0.99*beside || beside <= 0 {
					t.Errorf("%s: a blast on it gives %g m/s, and one beside it %g", name, on, beside)
				}
			}
		}
	}
}

func TestABlastOnOpenGroundIsAboveIt(t *testing.T) {
	slope := must(shape.HeightField(geom.Vec2{X: 20, Y: 20}, 2, 2, []float64{0, 1, 2, 3}, nil))
	for i := range 12 {
		w := weightless()
		must(w.Add(slope, &physics.BodyOptions{Motion: physics.Static}))
		hit, _ := w.Raycast(geom.Ray{Origin: vec(0.37*float64(i), 9, -0.29*float64(i)), Direction: vec(0, -1, 0)}, 20, nil)
		crate := must(w.Add(box(0.2, 0.2, 0.2), &physics.BodyOptions{Position: hit.Point.Add(vec(0, 2, 0))}))
		if must(destruct.Explode(w, hit.Point, &destruct.Blast{Radius: 5, Impulse: 1000})); crate.Velocity().Y < 1 {
			t.Errorf("over a blast at %v the crate moves at %v", hit.Point, crate.Velocity())
		}
	}
}
