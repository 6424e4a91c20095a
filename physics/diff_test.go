package physics_test

import (
	"strings"
	"testing"

	"github.com/scree3d/scree/physics"
)

func TestTheHashAndTheDiffSeeEveryChange(t *testing.T) {
	type yard struct {
		*stage
		floor, crate, lid physics.Body
	}
	build := func(breakForce float64) yard {
		y := yard{stage: newStage(t, nil)}
		y.floor = y.fix(box(9, 1, 9), options{Position: vec(0, -1, 0), Name: "floor"})
		y.crate = y.add(cube(1), options{Position: vec(0, 0.5, 0), Name: "crate"})
		y.lid = y.add(cube(1), options{Position: vec(0, 1.5, 0)})
		y.join(physics.Hinge, y.crate, y.lid, jointOptions{Name: "hinge", Axis: xAxis, BreakForce: breakForce})
		y.SetGameState([]byte("0:0"))
		y.run(0.1)
		return y
	}
	update := func(b physics.Body, change func(*options)) error {
		o := b.Options()
		change(&o)
		return b.Update(&o)
	}
	reference := build(1e9)
	if twin := build(1e9); twin.Hash() != reference.Hash() {
		t.Fatal("equal worlds have different hashes")
	} else {
		same(t, "equal worlds", reference.Save(nil), throughBytes(twin.stage, twin.Save(nil)))
	}
	for want, change := range map[string]func(y *yard){
		`body 2 "crate": Friction is 0.6 and 0.5`: func(y *yard) { y.ok(update(y.crate, func(o *options) { o.Friction = new(0.5) })) },
		`body 3: Mask is 4294967295 and 7`:        func(y *yard) { y.ok(update(y.lid, func(o *options) { o.Mask = new(uint32(7)) })) },
		`body 1 "floor": Shape is box`:            func(y *yard) { y.ok(y.floor.SetShape(box(9, 1, 9.5))) },
		`body 3: AngularVelocity.X is`:            func(y *yard) { y.ok(y.lid.SetAngularVelocity(xAxis)) },
		`body 3: Exists is true and false`:        func(y *yard) { y.ok(y.Remove(y.lid)) },
		`body 9: Exists is false and true`:        func(y *yard) { y.ok(second(y.Add(cube(1), &options{ID: 9}))) },
		`world: BodyIDs.Shared is 3 and 4`:        func(y *yard) { y.ok(y.Remove(y.add(cube(1), options{}))) },
		`pair 1 with 3: Ignored is false and tr`:  func(y *yard) { y.ok(y.Ignore(y.lid, y.floor, true)) },
		`world: Gravity.Y is -9.81 and 1`:         func(y *yard) { y.ok(y.SetGravity(yAxis)) },
		`body 2 "crate": `:                        func(y *yard) { y.ok(y.crate.Wake()) },
		`joint 1 "hinge": BreakForce is 1e+09 an`: func(y *yard) { *y = build(2e9) },
		`game: byte 2 is 48 and 49`:               func(y *yard) { y.SetGameState([]byte("0:1")) },
		`game: Exists is true and false`:          func(y *yard) { y.SetGameState(nil) },
	} {
		y := build(1e9)
		change(&y)
		if d, _ := physics.Diff(reference.Save(nil), y.Save(nil)); !strings.HasPrefix(d.String(), want) || y.Hash() == reference.Hash() {
			t.Errorf("got %q, want %q; the hashes differ: %v", d, want, y.Hash() != reference.Hash())
		}
	}
}
