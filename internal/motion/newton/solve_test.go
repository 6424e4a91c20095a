package newton

import (
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
)

const (
	world     = -1
	tolerance = 1e-6
	rigid     = 1e8
)

var alongX, alongY, alongZ = Vec6{1}, Vec6{1: 1}, Vec6{2: 1}

func particle(mass float64, free Vec6) Body {
	unit := geom.IdentityMat3()
	return Body{Mass: mass, InverseMass: 1 / mass, Inertia: unit.Scale(mass), InverseInertia: unit.Scale(1 / mass), Free: free, Velocity: free}
}

// relate adds a rigid row on how fast b moves along a direction, relative to a.
func relate(p *Problem, a, b int32, along Vec6) *Row {
	if p.AddTerm(b, &along); a != world {
		var back Vec6
		back.AddScaled(&along, -1)
		p.AddTerm(a, &back)
	}
	r := p.Add(rigid, 1)
	r.Rigid = true
	return r
}

func solve(t *testing.T, p *Problem) {
	t.Helper()
	if !p.Solve(tolerance, 0) {
		t.Error("it did not converge")
	}
}

func near(t *testing.T, what string, got, want, slack float64) {
	t.Helper()
	if !(math.Abs(got-want) <= slack) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, slack)
	}
}

func TestLightBodiesBearOneAThousandTimesHeavier(t *testing.T) {
	const light, fall = 10, 0.1
	var p Problem
	for range light {
		p.Bodies = append(p.Bodies, particle(1, Vec6{1: -fall}))
	}
	p.Bodies = append(p.Bodies, particle(1000, Vec6{1: -fall}))
	for i := range int32(light + 1) {
		relate(&p, i-1, i, alongY).Low = 0
	}
	solve(t, &p)
	for i := range p.Rows {
		near(t, "an impulse", p.Rows[i].Impulse, fall*float64(1000+light-i), 0.1)
		near(t, "a speed", p.Bodies[i].Velocity[1], 0, 1e-4)
	}
}

func TestRedundantRowsShareAnImpactAndKeepMomentum(t *testing.T) {
	p := Problem{Bodies: []Body{particle(1000, Vec6{1}), particle(1, Vec6{-5})}}
	for range 4 {
		relate(&p, 0, 1, alongX)
	}
	solve(t, &p)
	const shared = 995.0 / 1001
	near(t, "the light body's speed", p.Bodies[1].Velocity[0], shared, 1e-5)
	near(t, "the momentum", 1000*p.Bodies[0].Velocity[0]+p.Bodies[1].Velocity[0], 995, 1e-6)
	near(t, "one row's impulse", p.Rows[2].Impulse, (shared+5)/4, 1e-4)
}

func TestBoundsAndSoftRows(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(*Row)
		want float64
	}{
		"a contact that opens": {func(r *Row) { r.Low = 0 }, 1},
		"a weak motor":         {func(r *Row) { r.Target, r.Low, r.High = 10, -3, 3 }, 1 + 3.0/2},
		"a strong motor":       {func(r *Row) { r.Target, r.Low, r.High = 10, -30, 30 }, 10},
		"a damper":             {func(r *Row) { r.Rigid, r.Stiffness, r.Target = false, 6, 5 }, (2*1 + 6*5) / 8.0},
	} {
		for method, run := range map[string]func(*Problem){"Solve": func(p *Problem) { solve(t, p) }, "Sweep": func(p *Problem) { p.Sweep(4) }} {
			p := Problem{Bodies: []Body{particle(2, Vec6{1})}}
			c.edit(relate(&p, world, 0, alongX))
			run(&p)
			near(t, "by "+method+", the speed with "+name, p.Bodies[0].Velocity[0], c.want, 1e-4)
		}
	}
}

func TestFrictionIsCoulombsUnderAHeavyLoad(t *testing.T) {
	// A light plate lies on the ground, under a load that presses on it with no friction.
	const friction, fall = 0.5, 0.001
	for _, speed := range []float64{0.3, 2} {
		p := Problem{Bodies: []Body{particle(1, Vec6{0.6 * speed, -fall, 0.8 * speed}), particle(1000, Vec6{1: -fall})}}
		relate(&p, world, 0, alongY).Low = 0
		relate(&p, 0, 1, alongY).Low = 0
		relate(&p, world, 0, alongX)
		relate(&p, world, 0, alongZ)
		p.Bundle(2, 0).Ratio = friction
		solve(t, &p)
		want := max(speed-friction*1001*fall, 0)
		near(t, "the speed along X", p.Bodies[0].Velocity[0], 0.6*want, 0.005)
		near(t, "the speed along Z", p.Bodies[0].Velocity[2], 0.8*want, 0.005)
	}
}

func TestAPinAtAnArmTurnsABody(t *testing.T) {
	const arm = 3
	p := Problem{Bodies: []Body{particle(2, Vec6{1: -1})}}
	relate(&p, world, 0, alongX).Target = 9
	p.Truncate(0)
	relate(&p, world, 0, Vec6{1: 1, 5: arm})
	solve(t, &p)
	near(t, "the row's mass", p.Rows[0].Mass, 2.0/(1+arm*arm), 1e-12)
	near(t, "the spin", p.Bodies[0].Velocity[5], arm/(1.0+arm*arm), 1e-5)
	near(t, "the speed along the dropped row", p.Bodies[0].Velocity[0], 0, 0)
}
