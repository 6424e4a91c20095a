package destruct_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/fracture"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

var discard = &destruct.CarveOptions{Discard: true}

func TestACarvedPlugComesLooseAndTheWallStaysOneBody(t *testing.T) {
	w := weightless()
	wall := breakable(t, w, box(4, 2, 0.25), physics.BodyOptions{Name: "wall", Motion: physics.Static, Position: vec(1, 2, 3), UserData: 7}, destruct.Options{})
	e := must(destruct.Carve(wall, box(0.5, 0.5, 1), at(2, 2, 3), nil))
	if e.Parent != wall || !wall.Valid() || len(e.Fragments) != 1 || e.Chips.Count != 0 {
		t.Fatalf("the event is %+v", e)
	}
	plug := e.Fragments[0]
	if plug.Name() != "wall/0" || plug.Motion() != physics.Dynamic || plug.UserData() != 7 || !destruct.Breakable(plug) {
		t.Errorf("the plug is %+v", plug.Options())
	}
	wantNear(t, "the plug's mass", plug.Mass(), 500, 1e-9)
	wantNear(t, "its moment about Z", plug.MassProperties().Inertia.Z.Z, 500.0/6, 1e-9)
	wantNear(t, "its origin from the hole", plug.Pose().Position.Dist(vec(2, 2, 3)), 0, 1e-12)
	wantNear(t, "the wall's volume", volumeOf(wall), 15.5, 1e-12)

	for _, pose := range []geom.Pose{at(2, 2, 3), at(20, 2, 3)} {
		if e := must(destruct.Carve(wall, box(0.5, 0.5, 1), pose, nil)); e.Cut.Body() != 0 || len(e.Fragments) != 0 {
			t.Errorf("a hole in the air at %v cut %+v", pose.Position, e)
		}
	}
	if e := must(destruct.Carve(wall, box(0.5, 0.5, 1), at(0, 2, 3), &destruct.CarveOptions{Pieces: 6})); len(e.Fragments) != 6 || e.Fragments[5].Name() != "wall/6" {
		t.Errorf("six pieces are %+v", e)
	}
}

func TestWhatIsCutOffFalls(t *testing.T) {
	foot := geom.Box{Min: vec(-1, -5, -1), Max: vec(1, -5, 1)}
	head := geom.Box{Min: vec(-1, 4.5, -1), Max: vec(1, 6, 1)}
	for _, test := range []struct {
		name    string
		anchors []geom.Box
		// A slice 1 m thick is taken from a post 10 m tall, at each of these heights.
		slices       []float64
		stays, falls float64
	}{
		{"the largest stays, above", nil, []float64{-3}, 7.5, 1.5},
		{"the largest stays, below", nil, []float64{3}, 7.5, 1.5},
		{"the foot stays", []geom.Box{foot}, []float64{-3}, 1.5, 7.5},
		{"both ends stay", []geom.Box{foot, head}, []float64{-3}, 9, 0},
		{"the middle falls", []geom.Box{foot, head}, []float64{-3, 3}, 3, 5},
		{"the anchor is cut away", []geom.Box{foot}, []float64{-4.5}, 0, 9},
	} {
		t.Run(test.name, func(t *testing.T) {
			post := breakable(t, weightless(), box(0.5, 5, 0.5), fixed, destruct.Options{Anchors: test.anchors})
			var fallen float64
			for _, y := range test.slices {
				fallen += volumeOf(must(destruct.Carve(post, box(1, 0.5, 1), at(0, y, 0), discard)).Fragments...)
			}
			wantNear(t, "what stays", volumeOf(post), test.stays, 1e-9)
			wantNear(t, "what falls", fallen, test.falls, 1e-9)
		})
	}
}

// A wall is carved cell by cell, and a flood fill of the cells says what should stay.
func TestIslandsMatchAFloodFill(t *testing.T) {
	const n = 9
	for seed := range rounds(40) {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		s, o := box(n/2.0, n/2.0, 0.5), destruct.Options{Anchors: []geom.Box{{Min: vec(-n, -n, -1), Max: vec(n, -n/2.0, 1)}}}
		place := func(cell int) geom.Pose { return at(float64(cell%n-n/2), float64(cell/n-n/2), 0) }
		if seed%2 == 1 {
			bricks := make([]shape.Child, n*n)
			for cell := range bricks {
				bricks[cell] = shape.Child{Shape: box(0.5, 0.5, 0.5), Pose: place(cell)}
			}
			s = shape.Must(shape.Compound(bricks))
		}
		wall := breakable(t, weightless(), s, fixed, o)
		solid := map[int]bool{}
		for cell := range n * n {
			solid[cell] = true
		}
		for _, cell := range r.Perm(n * n) {
			if !solid[cell] {
				continue
			}
			delete(solid, cell)
			held := map[int]bool{}
			var flood func(x, y int)
			flood = func(x, y int) {
				if cell := x + n*y; x >= 0 && x < n && solid[cell] && !held[cell] {
					held[cell] = true
					flood(x-1, y)
					flood(x+1, y)
					flood(x, y-1)
					flood(x, y+1)
				}
			}
			for x := range n {
				flood(x, 0)
			}
			e := must(destruct.Carve(wall, box(0.5, 0.5, 1), place(cell), discard))
			if stays, falls := volumeOf(wall), volumeOf(e.Fragments...); math.Abs(stays-float64(len(held))) > 1e-9 || math.Abs(falls-float64(len(solid)-len(held))) > 1e-9 {
				t.Fatalf("seed %d, cell %d: %g stays and %g falls, want %d and %d", seed, cell, stays, falls, len(held), len(solid)-len(held))
			}
			solid = held
		}
	}
}

func TestBreakingKeepsMassAndMomenta(t *testing.T) {
	overlapping := shape.Must(shape.Compound([]shape.Child{
		{Shape: box(1, 0.3, 0.3)}, {Shape: box(0.3, 1, 0.3), Pose: at(0.5, 0.2, 0)}, {Shape: ball(0.4), Pose: at(-1, 0, 0)},
	}))
	frame := shape.Must(shape.Extrusion(
		[]geom.Vec2{{X: -1, Y: -1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}},
		[][]geom.Vec2{{{X: -0.5, Y: -0.5}, {X: 0.5, Y: -0.5}, {X: 0.5, Y: 0.5}, {X: -0.5, Y: 0.5}}}, 0.25))
	for name, test := range map[string]struct {
		shape *shape.Shape
		body  physics.BodyOptions
		// exact says that the parts fill the shape once.
		exact bool
	}{
		"box": {shape: box(1, 0.5, 0.75), exact: true}, "pane": {shape: box(1, 1, 0.01), exact: true}, "frame": {shape: frame, exact: true},
		"overlapping": {shape: overlapping}, "cylinder": {shape: shape.Must(shape.Cylinder(0.5, 1))},
		"given mass": {shape: box(1, 1, 1), body: physics.BodyOptions{Mass: 5, CenterOfMass: new(vec(0.1, 0, 0.2)), Inertia: new(geom.DiagonalMat3(vec(2, 3, 4)))}},
	} {
		t.Run(name, func(t *testing.T) {
			chips := 0
			for seed := range rounds(20) {
				r, w, o := rand.New(rand.NewPCG(uint64(seed), 2)), weightless(), test.body
				o.Position, o.Rotation, o.Velocity, o.AngularVelocity = within(r, vec(9, 9, 9)), anyTurn(r), within(r, vec(9, 9, 9)), within(r, vec(5, 5, 5))
				body := breakable(t, w, test.shape, o, destruct.Options{Pieces: 20, Seed: uint64(seed), Radius: float64(seed%2) * 0.7, MinSize: 0.02 + float64(0.1*float64(seed%4))})
				before, volume, twin := totalsOf(w), volumeOf(body), must(weightless().Add(test.shape, &o))
				var events []destruct.Event
				for round := 0; round < 4 && body.Valid(); round++ {
					point := body.Pose().Apply(within(r, body.Shape().Bounds(geom.Pose{}).Size().Scale(0.5)))
					e := must(destruct.Carve(body, ball(0.3), geom.Pose{Position: point, Rotation: anyTurn(r)}, &destruct.CarveOptions{Pieces: 3, Discard: round == 2}))
					if events = append(events, e); body.Valid() {
						e = must(destruct.Shatter(body, point))
						events = append(events, e)
					}
					if len(e.Fragments) > 0 && (!body.Valid() || round == 2) {
						body = e.Fragments[0]
					}
				}
				after := totalsOf(w, events...)
				wantNear(t, "the mass", after.mass, before.mass, 1e-9*before.mass)
				wantNear(t, "the change in momentum", after.momentum.Dist(before.momentum), 0, 1e-9*before.momentum.Len())
				wantNear(t, "the change in angular momentum", after.moment.Dist(before.moment), 0, 1e-9*before.moment.Len())
				var sum float64
				for _, e := range events {
					sum, chips = sum+e.Chips.Volume, chips+e.Chips.Count
				}
				if !test.exact {
					continue
				}
				for b := range w.Bodies() {
					sum += volumeOf(b)
					wantNear(t, "a fragment's speed relative to the parent", b.Velocity().Dist(twin.VelocityAt(b.CenterOfMass())), 0, 1e-7)
				}
				wantNear(t, "the volume", sum, volume, 1e-9*volume)
			}
			if chips == 0 {
				t.Error("no chips were counted")
			}
		})
	}
}

func TestCurvedHolesAreEnclosedClosely(t *testing.T) {
	for _, hole := range []*shape.Shape{
		ball(1), shape.Must(shape.Cylinder(0.5, 2)), shape.Must(shape.Capsule(0.5, 1)), shape.Must(shape.Cone(1, 1)), shape.Must(shape.Ellipsoid(vec(2, 0.2, 1))),
	} {
		block := breakable(t, weightless(), box(4, 4, 4), fixed, destruct.Options{})
		e := must(destruct.Carve(block, hole, geom.Pose{Rotation: geom.QuatFromRotationVector(vec(1, 2, 3))}, discard))
		if ratio := e.Chips.Volume / hole.MassProperties(1).Volume; ratio < 1 || ratio > 1.25 {
			t.Errorf("the hole for a %v has %.3f times its volume", hole, ratio)
		}
	}
}

func TestAClosedMeshCanBeCarved(t *testing.T) {
	surface := shape.Must(shape.Mesh(must(box(2, 1, 1).Tessellate(0)), nil))
	block := breakable(t, weightless(), surface, fixed, destruct.Options{})
	e := must(destruct.Carve(block, box(0.5, 0.5, 2), at(0, 0, 0), nil))
	wantNear(t, "the plug's mass", e.Fragments[0].Mass(), 2000, 1e-3)
}

func TestBudgetsDropTheSmallest(t *testing.T) {
	w, r := weightless(), rand.New(rand.NewPCG(3, 3))
	wall := breakable(t, w, box(8, 4, 0.2), fixed, destruct.Options{MaxFragments: 12, MaxParts: 100})
	removed := 0
	for range 60 {
		volumes := map[physics.Body]float64{}
		for b := range w.Bodies() {
			volumes[b] = volumeOf(b)
		}
		e := must(destruct.Carve(wall, box(0.2, 0.2, 1), geom.Pose{Position: within(r, vec(7, 3, 0)), Rotation: anyTurn(r)}, &destruct.CarveOptions{Pieces: 5}))
		if removed += len(e.Removed); w.BodyCount() > 13 || len(wall.Shape().Children()) > 100 {
			t.Fatalf("%d bodies, and %d parts in the wall", w.BodyCount(), len(wall.Shape().Children()))
		}
		var mass float64
		for _, gone := range e.Removed {
			mass += 1000 * volumes[gone]
			for b := range w.Bodies() {
				if volumeOf(b) < volumes[gone] {
					t.Errorf("%s has outlived a larger one", b.Name())
				}
			}
		}
		wantNear(t, "the mass removed", e.RemovedMass, mass, 1e-6)
	}
	if removed == 0 {
		t.Error("the budget was never reached")
	}
}

func TestNoBudgetDropsALargeFragment(t *testing.T) {
	w := weightless()
	tower := breakable(t, w, box(2, 10, 2), fixed, destruct.Options{Pieces: 2, MaxFragments: 2, Anchors: []geom.Box{geom.BoxOf(vec(0, -10, 0))}})
	for i := range 5 {
		must(destruct.Carve(tower, box(3, 0.01, 3), at(0, float64(7-3*i), 0), discard))
	}
	wantNear(t, "the mass of the storeys", totalsOf(w).mass, 1000*16*(15-0.09), 1)
}

func TestJointsAndIgnoredPairsPassToFragments(t *testing.T) {
	w := physics.NewWorld(nil)
	sign := breakable(t, w, box(1, 0.5, 0.1), physics.BodyOptions{Position: vec(0, 5, 0)}, destruct.Options{})
	ghost := must(w.Add(box(9, 0.5, 9), &physics.BodyOptions{Motion: physics.Static, Position: vec(0, 2, 0)}))
	hook := vec(0.9, 5.4, 0)
	joint := must(w.Join(physics.Ball, physics.Body{}, sign, &physics.JointOptions{Anchor: hook}))
	if err := w.Ignore(sign, ghost, true); err != nil {
		t.Fatal(err)
	}
	e := must(destruct.Shatter(sign, vec(0, 5, 0)))
	run(t, w, 120)
	if !joint.Valid() {
		t.Fatal("the joint is gone")
	}
	_, hanging := joint.Bodies()
	for _, b := range e.Fragments {
		if hangs := b.CenterOfMass().Dist(hook) < 1; hangs != (b == hanging) || !hangs && b.CenterOfMass().Y > 0 {
			t.Errorf("a fragment ends at %v", b.CenterOfMass())
		}
	}
}

func TestANewShapeIsCutAfresh(t *testing.T) {
	body := breakable(t, weightless(), box(1, 1, 1), physics.BodyOptions{}, destruct.Options{})
	if err := body.SetShape(box(3, 1, 1)); err != nil {
		t.Fatal(err)
	}
	wantNear(t, "the volume", volumeOf(must(destruct.Shatter(body, vec(3, 0, 0))).Fragments...), 24, 1e-9)
}

func TestBadInputIsRefused(t *testing.T) {
	w := weightless()
	wall := breakable(t, w, box(1, 1, 1), fixed, destruct.Options{})
	plain := must(w.Add(box(1, 1, 1), &fixed))
	flat := must(w.Add(shape.Must(shape.HeightField(geom.Vec2{X: 1, Y: 1}, 2, 2, make([]float64, 4), nil)), &fixed))
	carve := func(hole *shape.Shape, pose geom.Pose, pieces int) error {
		_, err := destruct.Carve(wall, hole, pose, &destruct.CarveOptions{Pieces: pieces})
		return err
	}
	point := must(weightless().Add(shape.Point(), &fixed))
	hash := w.Hash()
	for want, err := range map[string]error{
		"the impulse is NaN":         destruct.Add(plain, &destruct.Options{Impulse: math.NaN()}),
		"the radius is -1":           destruct.Add(plain, &destruct.Options{Radius: -1}),
		"pieces is 10001":            destruct.Add(plain, &destruct.Options{Pieces: 10001}),
		"the most fragments is 5":    destruct.Add(plain, &destruct.Options{MaxFragments: 5}),
		"no pattern 9":               destruct.Add(plain, &destruct.Options{Pattern: new(fracture.Pattern(9))}),
		"anchor 0":                   destruct.Add(plain, &destruct.Options{Anchors: []geom.Box{geom.EmptyBox()}}),
		"touches none":               destruct.Add(plain, &destruct.Options{Anchors: []geom.Box{geom.BoxOf(vec(5, 0, 0))}}),
		"heightfield is not closed":  destruct.Add(flat, nil),
		"has no volume":              destruct.Add(point, nil),
		"stale":                      destruct.Add(physics.Body{}, nil),
		"convex shape with volume":   carve(nil, geom.Pose{}, 0),
		"is not finite":              carve(ball(1), at(math.Inf(1), 0, 0), 0),
		"the number of pieces is -2": carve(ball(1), geom.Pose{}, -2),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
	if w.Hash() != hash {
		t.Error("a refused call changed the world")
	}
	if err := destruct.Remove(wall); err != nil {
		t.Error(err)
	}
	for _, b := range []physics.Body{plain, wall} {
		if _, err := destruct.Shatter(b, geom.Vec3{}); !errors.Is(err, destruct.ErrNotBreakable) {
			t.Errorf("shattering a plain body gives %v", err)
		}
	}
}

func TestAKinematicBodyKeepsItsMotionAndLendsItToFragments(t *testing.T) {
	w, o := weightless(), physics.BodyOptions{Motion: physics.Kinematic, Velocity: vec(1, 0, 0), AngularVelocity: vec(0, 2, 0)}
	blade, twin := breakable(t, w, box(4, 0.5, 0.5), o, destruct.Options{}), must(weightless().Add(box(4, 0.5, 0.5), &o))
	tip := must(destruct.Carve(blade, box(1, 1, 1), at(4, 0, 0), &destruct.CarveOptions{Velocity: vec(0, 5, 0)})).Fragments[0]
	wantNear(t, "the error in the tip's velocity", tip.Velocity().Dist(vec(1, 5, -7)), 0, 1e-12)
	run(t, w, 30)
	run(t, twin.World(), 30)
	wantNear(t, "how far the blade has strayed", blade.Pose().Position.Dist(twin.Pose().Position), 0, 1e-12)
}

func TestPartsKeepTheirMaterialsThroughCutsAndSnapshots(t *testing.T) {
	w := weightless()
	wall := breakable(t, w, shape.Must(shape.Compound([]shape.Child{
		{Shape: box(1, 1, 1), Pose: at(-1, 0, 0)}, {Shape: box(1, 1, 1), Pose: at(1, 0, 0), Material: &shape.Material{Friction: 0.125}},
	})), fixed, destruct.Options{})
	if err := w.Restore(must(physics.UnmarshalSnapshot(must(w.Save(nil).MarshalBinary()), nil))); err != nil {
		t.Fatal(err)
	}
	plug := must(destruct.Carve(wall, box(0.5, 0.5, 2), at(0, 0, 0), nil)).Fragments[0]
	for _, child := range append(wall.Shape().Children(), plug.Shape().Children()...) {
		if icy := child.Material != nil && child.Material.Friction == 0.125; icy != (child.Shape.MassProperties(1).Center.X > 0) {
			t.Errorf("the part at %v has the material %v", child.Shape.MassProperties(1).Center, child.Material)
		}
	}
}
