package demos

import (
	"go/parser"
	"go/token"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

// A run is an open demo under test.
type run struct {
	*testing.T
	stage stage.Stage
}

func start(t *testing.T, id string) run {
	t.Helper()
	all := All()
	s, err := all[slices.IndexFunc(all, func(d Demo) bool { return d.ID == id })].Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return run{t, s}
}

func (r run) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// until steps a world up to a time.
func (r run) until(seconds float64) run {
	r.Helper()
	for sim := r.stage.(*live.Sim); sim.Time() < seconds-1e-9; {
		r.check(sim.StepOnce())
	}
	return r
}

// picture waits for any work in the background.
func (r run) picture() *stage.Picture {
	r.Helper()
	for {
		var p stage.Picture
		_, err := r.stage.Advance(0)
		r.check(err)
		r.check(r.stage.Draw(&p))
		if p.Busy == "" {
			return &p
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func (r run) number(group, name string) float64 {
	r.Helper()
	text, _, _ := strings.Cut(r.picture().Figure(group, name), " ")
	value, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	r.check(err)
	return value
}

func (r run) set(label string, value float64) {
	controls := r.stage.Controls()
	controls[slices.IndexFunc(controls, func(c *stage.Control) bool { return c.Label == label })].Set(value)
}

func (r run) body(name string) physics.Body {
	r.Helper()
	body, ok := r.stage.(*live.Sim).World.FindBody(name)
	if !ok {
		r.Fatalf("there is no body %q", name)
	}
	return body
}

func (r run) within(what string, got, low, high float64) {
	r.Helper()
	if !(got >= low && got <= high) {
		r.Errorf("%s is %g, not from %g to %g", what, got, low, high)
	}
}

// claims check what the note of each demo says.
var claims = map[string]func(r run){
	"rockslide": func(r run) {
		r.until(1.5).within("the first rock's height", r.body("rock 0").Pose().Position.Y, 0, 4.5)
	},
	"tunnelling": func(r run) {
		for speed := 30.0; speed <= 300; speed++ {
			r.set("Speed", speed)
			_, err := r.stage.Advance(0)
			r.check(err)
			r.until(0.2).within("x with continuous collision", r.body("Continuous").Pose().Position.X, -10, 0)
			r.within("x without", r.body("Step by step").Pose().Position.X, speed/5-5, speed/5)
		}
	},
	"catapult": func(r run) {
		r.until(2.5).within("the stone's x", r.body("stone").Pose().Position.X, 8, 15)
		r.within("the wrong arm's angle", r.body("wrong arm").Pose().Rotation.Angle(), 0.53, 0.57)
	},
	"phone": func(r run) {
		energy, least := r.body("Scree").KineticEnergy(), 1.0
		for step := range 600 {
			least = min(least, r.until(float64(step)/60).body("Scree").Pose().Rotation.Rotate(xAxis).X)
		}
		r.within("the furthest that it turned over", least, -1, -0.99)
		r.within("the energy kept", r.body("Scree").KineticEnergy()/energy, 0.999, 1.001)
		r.within("Euler's spin", r.body("Forward Euler").AngularVelocity().Len(), 5.5, 40)
	},
	"momentum": func(r run) {
		for i := range 4 {
			r.within("the momentum's error", r.until(5).body("box "+strconv.Itoa(i+1)).AngularMomentum().Dist(vec(0, 2.2, 0)), 0, 1e-9)
		}
	},
	"character": func(r run) {
		r.until(2).within("its height at the top of the steps", r.body("walker").Pose().Position.Y, 0.98, 1.02)
		r.until(10.5).within("how far it pushed a crate", r.body("crate 3").Pose().Position.Dist(vec(0, 0.25, -2.5)), 0.3, 10)
	},
	"car": func(r run) {
		r.until(9).within("z on the far straight", r.body("car").Pose().Position.Z, -13, -7)
		r.within("its uprightness", r.body("car").Pose().Rotation.Rotate(yAxis).Y, 0.9, 1)
	},
	"arm": func(r run) { r.within("the waypoints of a path round the block", r.number("Path", "Waypoints"), 3, 10) },
	"glass": func(r run) {
		r.until(0.8).within("the rock's z", r.body("rock").Pose().Position.Z, 1, 5)
		r.within("the share of the pane left", r.body("pane").Shape().MassProperties(1).Volume/(3.6*2.36*0.01), 0.8, 0.95)
	},
	"house": func(r run) {
		r.until(2.9).within("the tonnes loose without one column", r.number("Structure", "Loose"), 0.1, 1.2)
		r.until(4).within("the tonnes loose without three", r.number("Structure", "Loose"), 50, 80)
	},
	"tower": func(r run) {
		r.until(0.5).within("the strength used", r.number("Structure", "Strength used"), 1, 20)
		r.until(2.5).within("the tonnes loose", r.number("Structure", "Loose"), 80, 110)
	},
	"lorry": func(r run) {
		r.until(5.5).within("the heavy lorry's height", r.body("lorry").CenterOfMass().Y, 0, 6)
		r.set("Lorry", 5)
		r.picture()
		r.until(6.5).within("how far the light one got", r.body("lorry").CenterOfMass().X, 10, 40)
	},
	"carving": func(r run) {
		lowest := math.Inf(1)
		for body := range r.until(3.2).stage.(*live.Sim).World.Bodies() {
			if body.Motion() == physics.Dynamic {
				lowest = min(lowest, body.CenterOfMass().Y)
			}
		}
		r.within("the height of the crown", lowest, 0, 1)
	},
	"cloth": func(r run) {
		const weight = 0.6 * 9.81
		for _, name := range []string{"Position-based", "Implicit"} {
			r.until(3).within(name+" weight", r.number("Weight on the pins", name), 0.9*weight, 1.1*weight)
		}
	},
	"slingshot": func(r run) {
		stored, most := r.until(2.1).number("Energy", "Stored in the bands"), 0.0
		for step := range 30 {
			most = max(most, r.until(along(2.2, 1.0/60, step)).body("ball").KineticEnergy())
		}
		r.within("the energy stored", stored, 20, 500)
		r.within("the share that the ball got", most/stored, 0.5, 1)
	},
	"jelly": func(r run) {
		for _, name := range []string{"Cube", "Ring", "Cone"} {
			r.until(1).within(name+" volume", r.number("Volume kept", name), 93, 103)
		}
	},
	"pond": func(r run) {
		r.until(2).within("the ring's height", r.body("ring").CenterOfMass().Y, 0.5, 0.75)
	},
	"support": func(r run) {
		const group = "Reach along the direction"
		r.within("A + B less A and B", r.number(group, "A + B")-r.number(group, "A")-r.number(group, "B"), -0.002, 0.002)
	},
	"distance": func(r run) {
		r.within("the distance apart", r.number("Query", "Signed distance"), 0.1, 2)
		r.drag(vec(1.15, 1, 0), vec(-0.6, 1, 0))
		r.within("the distance in overlap", r.number("Query", "Signed distance"), -2, -0.3)
	},
	"hull": func(r run) {
		coarse := r.number("Hull", "Error")
		r.set("At most", 128)
		r.within("the error with more vertices", r.number("Hull", "Error"), 0, coarse/2)
	},
	"parts": func(r run) { r.within("the error, against a cavity of 36 mm", r.number("Collider", "Error"), 0, 0.004) },
	"faults": func(r run) {
		r.within("the holes", r.number("Faults", "Hole"), 1, 1)
		r.set("Show", 3)
		r.within("the volume repaired", r.number("Repair", "Volume")/knot().Volume(), 0.99, 1)
	},
	"triangulation": func(r run) {
		const corners, holes = 23, 2
		r.within("the triangles", r.number("Polygon", "Pieces"), corners+2*holes-2, corners+2*holes-2)
		r.set("Cut into", 1)
		r.within("the convex pieces", r.number("Polygon", "Pieces"), 4, 15)
	},
	"metaballs": func(r run) { r.within("the volume", r.number("Surface", "Volume"), 0.5, 5) },
	"booleans": func(r run) {
		volume := func(operation float64) float64 {
			r.set("Operation", operation)
			return r.number("Result", "Volume")
		}
		cube := roundedBox(0.6, 0.6, 0.6, 0.06).MassProperties(1).Volume
		r.within("A ∩ B + A − B, over A", (volume(1)+volume(2))/cube, 0.995, 1.001)
	},
	"ragdoll": func(r run) {
		first := r.until(3).stage.(*live.Sim).Skins[0]
		r.within("the top of the first doll", first.Mesh().Bounds().Max.Y, 0.1, 2.5)
	},
	"hand": func(r run) {
		block := r.body("block 1").Pose().Position
		r.until(2.5).within("the fingertips' error in mm", r.number("Tracking", "Fingertips are off by"), 0, 8)
		r.within("how far it pushed a block", r.body("block 1").Pose().Position.Dist(block), 0.01, 0.3)
	},
}

// drag presses on a point from the front, and moves to another.
func (r run) drag(from, to geom.Vec3) {
	r.Helper()
	touchable := r.stage.(stage.Touchable)
	if held, err := touchable.Press(stage.Drag, geom.Ray{Origin: from.Add(vec(0, 0, 9)), Direction: zAxis.Neg()}); !held {
		r.Fatalf("nothing is held: %v", err)
	}
	r.check(touchable.Move(geom.Ray{Origin: to.Add(vec(0, 0, 9)), Direction: zAxis.Neg()}))
	r.check(touchable.Release())
}

func TestEachDemoShowsWhatItSays(t *testing.T) {
	for _, demo := range All() {
		t.Run(demo.ID, func(t *testing.T) {
			claim, ok := claims[demo.ID]
			if !ok {
				t.Fatal("nothing checks this demo")
			}
			if r := start(t, demo.ID); testing.Short() {
				r.check(r.stage.Draw(&stage.Picture{}))
			} else {
				claim(r)
			}
		})
	}
}

func TestKeysTakeOver(t *testing.T) {
	// Both start towards +X, so with the camera behind them right is +Z.
	for id, name := range map[string]string{"character": "walker", "car": "car"} {
		r := start(t, id)
		from := r.body(name).Pose().Position
		r.stage.(stage.Steerable).Steer(stage.Steering{Forward: -1, Right: 1, Heading: xAxis})
		moved := r.until(1.5).body(name).Pose().Position.Sub(from)
		r.within(name+" backwards", -moved.X, 1, 10)
		r.within(name+" to the right", moved.Z, 0.3, 10)
	}
}

func TestTheFenceKeepsTheCarOnTheFloor(t *testing.T) {
	r := start(t, "car")
	r.stage.(stage.Steerable).Steer(stage.Steering{Forward: 1})
	at := r.until(20).body("car").Pose().Position
	r.within("how far it got", max(math.Abs(at.X), math.Abs(at.Z)), 150, floorReach)
	r.within("its height", at.Y, 0, 3)
}

func TestEveryPullOfTheSlingshotFires(t *testing.T) {
	front := func(at geom.Vec3) geom.Ray { return geom.Ray{Origin: at.Add(vec(0, 0, 0.5)), Direction: zAxis.Neg()} }
	for i, when := range []float64{0, 1, 3.5, 3.5, 5, 5} {
		r := start(t, "slingshot").until(when)
		hand, pull := r.stage.(stage.Touchable), along(0.5, 0.2, i)
		at := r.body("pouch").Pose().Position
		if held, err := hand.Press(stage.Drag, front(at.Add(vec(along(-0.08, -0.08, i%2), -0.08, 0)))); !held {
			t.Fatalf("pull %d holds nothing: %v", i, err)
		}
		r.check(hand.Move(front(vec(-pull-0.08, along(1.2, -0.1, i), 0))))
		r.until(when+along(0.2, 0.1, i)).within("how far it is drawn", -r.body("pouch").Pose().Position.X, 0.6*pull, 1.5)
		stored, most := r.number("Energy", "Stored in the bands"), 0.0
		r.check(hand.Release())
		for range 60 {
			r.check(r.stage.(*live.Sim).StepOnce())
			most = max(most, r.body("ball").KineticEnergy())
		}
		r.within("the share that the ball got", most/stored, 0.4, 5)
		r.within("how far it flew", r.body("ball").Pose().Position.X, 0.5, 20)
	}
}

func TestControlsWorkAtBothEnds(t *testing.T) {
	if testing.Short() {
		t.Skip("opens every demo many times")
	}
	for _, demo := range All() {
		r := start(t, demo.ID)
		if closer, hasJobs := r.stage.(interface{ Close() }); hasJobs {
			closer.Close() // Package model tests these.
			continue
		}
		for _, end := range []float64{math.Inf(-1), math.Inf(1)} {
			for _, control := range r.stage.Controls() {
				control.Set(end)
			}
			r.picture()
			if _, isWorld := r.stage.(*live.Sim); isWorld {
				r.until(0.05).picture()
			}
		}
	}
}

func TestUsesOnlyPublicPackages(t *testing.T) {
	names, err := fs.Glob(Sources(), "*.go")
	if err != nil || len(names) < len(All()) {
		t.Fatal(names, err)
	}
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			// The puppets are generated models.
			if path := spec.Path.Value; strings.Contains(path, "/internal/") && !strings.Contains(path, "/viewer/") && !strings.Contains(path, "/puppets") {
				t.Errorf("%s imports %s", name, path)
			}
		}
	}
}
