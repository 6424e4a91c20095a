package destruct_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

const (
	gravity = 9.81
	density = 2400.0
)

var sizes = []float64{0.1, 1, 10}

func earth() *physics.World { return physics.NewWorld(&physics.WorldOptions{Threads: 1}) }

// between returns a box between two corners, and where it is.
func between(low, high geom.Vec3) (*shape.Shape, physics.BodyOptions) {
	half := high.Sub(low).Scale(0.5)
	return box(half.X, half.Y, half.Z), physics.BodyOptions{Motion: physics.Static, Position: low.Add(half), Density: density}
}

func ground(w *physics.World, low, high geom.Vec3) physics.Body {
	s, o := between(low, high)
	return must(w.Add(s, &o))
}

func built(t testing.TB, w *physics.World, low, high geom.Vec3, o destruct.Options) physics.Body {
	s, body := between(low, high)
	return breakable(t, w, s, body, o)
}

func tension(stress float64) destruct.Options {
	return destruct.Options{Strength: &destruct.Strength{Tension: &stress}}
}

// wantLimit checks that a structure stands if its strength is a tenth over a stress, and fails if it is a tenth under. It returns the weak one.
func wantLimit(t *testing.T, stress float64, build func(w *physics.World, strength float64)) *physics.World {
	t.Helper()
	strong, weak := earth(), earth()
	build(strong, 1.1*stress)
	if events := run(t, strong, 20); len(events) > 0 {
		t.Errorf("it fails at %v with a tenth to spare", events[0].Point)
	}
	build(weak, 0.9*stress)
	if len(run(t, weak, 20)) == 0 {
		t.Fatal("it stands with a tenth too little")
	}
	return weak
}

func atEverySize(t *testing.T, test func(t *testing.T, size float64)) {
	for _, size := range sizes {
		t.Run(fmt.Sprint(size), func(t *testing.T) { test(t, size) })
	}
}

func mostUsed(bodies ...physics.Body) (worst destruct.Load) {
	for _, b := range bodies {
		for _, load := range destruct.AppendLoads(nil, b) {
			if load.Usage > worst.Usage {
				worst = load
			}
		}
	}
	return worst
}

// fallenMass is that of the dynamic bodies whose centres are under a height.
func fallenMass(w *physics.World, height float64) (mass float64) {
	for b := range w.Bodies() {
		if b.CenterOfMass().Y < height {
			mass += b.Mass()
		}
	}
	return mass
}

func TestACantileverFailsAtItsRoot(t *testing.T) {
	holds := map[string]func(w *physics.World, s float64, o *destruct.Options) (back float64){
		"against a wall": func(w *physics.World, s float64, _ *destruct.Options) float64 {
			ground(w, vec(-s, -s, -s), vec(0, s, s))
			return 0
		},
		"in a wall": func(w *physics.World, s float64, _ *destruct.Options) float64 {
			ground(w, vec(-2*s, -s, -s), vec(0, s, s))
			return 0.77 * s
		},
		"in a mesh": func(w *physics.World, s float64, _ *destruct.Options) float64 {
			wall, o := between(vec(-2*s, -s, -s), vec(0, s, s))
			must(w.Add(shape.Must(shape.Mesh(must(wall.Tessellate(0)), nil)), &o))
			return 0.1 * s
		},
		"in an anchor": func(_ *physics.World, s float64, o *destruct.Options) float64 {
			o.Anchors = []geom.Box{{Min: vec(-9*s, -s, -s), Max: vec(-1.5*s, s, s)}}
			return s
		},
		"at a flat anchor": func(_ *physics.World, s float64, o *destruct.Options) float64 {
			o.Anchors = []geom.Box{{Min: vec(-2*s, -s, -s), Max: vec(-2*s, s, s)}}
			return 0
		},
	}
	for name, hold := range holds {
		t.Run(name, func(t *testing.T) {
			atEverySize(t, func(t *testing.T, s float64) {
				length, depth := 4*s, 0.3*s
				stress := 3 * density * gravity * length * length / depth
				w := wantLimit(t, stress, func(w *physics.World, strength float64) {
					o := tension(strength)
					back := hold(w, s, &o)
					worst := mostUsed(built(t, w, vec(-back, 0, 0), vec(length, depth, 0.4*s), o))
					wantNear(t, "the greatest tension, by the closed form", worst.Tension/stress, 1, 0.02)
					wantNear(t, "where it is", worst.Point.X/length, 0, 0.02)
				})
				run(t, w, int(60*math.Sqrt(s)))
				wantNear(t, "the share that fell", fallenMass(w, -s)/(density*length*depth*0.4*s), 1, 0.1)
			})
		})
	}
}

func TestASpanFailsInItsMiddle(t *testing.T) {
	for _, motion := range []physics.Motion{physics.Static, physics.Dynamic} {
		t.Run(motion.String(), func(t *testing.T) {
			atEverySize(t, func(t *testing.T, s float64) {
				length, depth, seat := 6*s, 0.25*s, 0.1*s
				w := wantLimit(t, 0.75*density*gravity*length*length/depth, func(w *physics.World, strength float64) {
					ground(w, vec(-length/2-s, -s, -s), vec(-length/2, 0, s))
					ground(w, vec(length/2, -s, -s), vec(length/2+s, 0, s))
					beam, body := between(vec(-length/2-seat, 0, 0), vec(length/2+seat, depth, 0.4*s))
					body.Motion, body.Friction = motion, new(0.1)
					breakable(t, w, beam, body, tension(strength))
				})
				var halves int
				for b := range w.Bodies() {
					if math.Abs(b.Mass()/(density*length*depth*0.4*s)-0.5) < 0.05 {
						halves++
					}
				}
				if run(t, w, int(90*math.Sqrt(s))); halves != 2 || fallenMass(w, -s) < 0.9*density*length*depth*0.4*s {
					t.Errorf("there are %d halves, and %g kg fell", halves, fallenMass(w, -s))
				}
			})
		})
	}
}

func TestABeamClampedAtBothEndsFallsAndDoesNotJam(t *testing.T) {
	const length, depth = 6, 0.4
	w := wantLimit(t, 0.5*density*gravity*length*length/depth, func(w *physics.World, strength float64) {
		ground(w, vec(-4, -9, -1), vec(-3, 1, 1))
		ground(w, vec(3, -9, -1), vec(4, 1, 1))
		built(t, w, vec(-3, 0, 0), vec(3, depth, 0.4), tension(strength))
	})
	run(t, w, 90)
	wantNear(t, "the share that fell", fallenMass(w, -2)/(density*length*depth*0.4), 1, 0.02)
}

func TestAColumnFailsAtLoadOverArea(t *testing.T) {
	atEverySize(t, func(t *testing.T, s float64) {
		side, height, load := 0.3*s, 3*s, 20000*s*s*s
		var weight physics.Body
		w := wantLimit(t, (load/(side*side)+density*height)*gravity, func(w *physics.World, strength float64) {
			ground(w, vec(-9*s, -s, -9*s), vec(9*s, 0, 9*s))
			built(t, w, vec(-side/2, 0, -side/2), vec(side/2, height, side/2), destruct.Options{Strength: &destruct.Strength{Compression: &strength}})
			weight = must(w.Add(box(s/2, s/2, s/2), &physics.BodyOptions{Mass: load, Position: vec(0, height+s/2, 0)}))
		})
		if run(t, w, int(40*math.Sqrt(s))); weight.CenterOfMass().Y > height+s/2-0.9*side {
			t.Errorf("the weight is still at %v", weight.CenterOfMass())
		}
	})
}

func TestABracketFailsInShear(t *testing.T) {
	wantLimit(t, density*gravity*0.5, func(w *physics.World, strength float64) {
		ground(w, vec(-1, -1, -1), vec(0, 2, 2))
		built(t, w, vec(0, 0, 0), vec(0.5, 0.5, 0.5), destruct.Options{Strength: &destruct.Strength{Shear: &strength}})
	})
}

func TestWhatHangsOrStandsOnABeamCounts(t *testing.T) {
	const mass, arm, depth, width = 80, 2.5, 0.05, 0.6
	for name, put := range map[string]func(w *physics.World, beam physics.Body){
		"a rope": func(w *physics.World, beam physics.Body) {
			weight := must(w.Add(ball(0.1), &physics.BodyOptions{Mass: mass, Position: vec(arm, -1, 0)}))
			must(w.Join(physics.Ball, beam, weight, &physics.JointOptions{Anchor: vec(arm, 0, 0)}))
		},
		"a crate": func(w *physics.World, _ physics.Body) {
			must(w.Add(box(0.25, 0.25, 0.25), &physics.BodyOptions{Mass: mass, Position: vec(arm, depth+0.25, 0)}))
		},
		"a character": func(w *physics.World, _ physics.Body) {
			must(character.Add(w, &character.Options{Mass: new(float64(mass)), Position: vec(arm, depth, 0)}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			wantLimit(t, 6*mass*gravity*arm/(width*depth*depth), func(w *physics.World, strength float64) {
				ground(w, vec(-1, -1, -1), vec(0, 1, 1))
				s, o := between(vec(0, 0, -width/2), vec(3, depth, width/2))
				o.Density = 1
				put(w, breakable(t, w, s, o, tension(strength)))
			})
		})
	}
}

func TestASlabThatLiesOnTheGroundDoesNotBend(t *testing.T) {
	w := earth()
	ground(w, vec(-9, -1, -9), vec(9, 0, 9))
	slab := breakable(t, w, box(4, 0.05, 3), physics.BodyOptions{Density: density, Position: vec(0, 0.05, 0)}, destruct.Options{Strength: destruct.Brick()})
	if events := run(t, w, 20); len(events) > 0 || mostUsed(slab).Usage > 0.1 {
		t.Errorf("%d cuts, and a usage of %g", len(events), mostUsed(slab).Usage)
	}
}

// arch returns the stones of a half circle, whose thickness is a share of its radius.
func arch(radius, thickness float64, count int) (stones []*shape.Shape) {
	for i := range count {
		var points []geom.Vec3
		for k := range 8 {
			turn := geom.QuatFromAxisAngle(vec(0, 0, 1), math.Pi*float64(i+k&1)/float64(count))
			points = append(points, turn.Rotate(vec(1+float64(thickness*(float64(k>>1&1)-0.5)), 0, float64(k>>2)/4).Scale(radius)))
		}
		stones = append(stones, shape.Must(shape.Hull(points)))
	}
	return stones
}

func TestAnArchWithNoTensileStrengthStandsUntilItLosesItsKeystone(t *testing.T) {
	const count = 15
	build := func(t *testing.T, radius, thickness float64, oneBody bool) (w *physics.World, stones []physics.Body) {
		w = earth()
		ground(w, vec(-9*radius, -1, -9*radius), vec(9*radius, 0, 9*radius))
		shapes := arch(radius, thickness, count)
		if oneBody {
			children := make([]shape.Child, count)
			for i, s := range shapes {
				children[i].Shape = s
			}
			shapes = []*shape.Shape{shape.Must(shape.Compound(children))}
		}
		for _, s := range shapes {
			stones = append(stones, breakable(t, w, s, physics.BodyOptions{Motion: physics.Static, Density: density}, tension(0)))
		}
		return w, stones
	}
	atEverySize(t, func(t *testing.T, radius float64) {
		for _, oneBody := range []bool{false, true} {
			// Heyman: it stands if it is over 0.1075 of its radius thick. Under about 0.3 its joints must open to do so.
			w, stones := build(t, radius, 0.12, oneBody)
			if events := run(t, w, 30); len(events) > 0 {
				t.Fatalf("it fails at %v", events[0].Point)
			}
			if oneBody {
				must(destruct.Carve(stones[0], box(0.11*radius, radius/4, radius), at(0, radius, 0), discard))
			} else if err := w.Remove(stones[count/2]); err != nil {
				t.Fatal(err)
			}
			run(t, w, int(10+80*math.Sqrt(radius)))
			for b := range w.Bodies() {
				if b.Bounds().Max.Y > 0.8*radius {
					t.Fatalf("one body %v: something is still at %v", oneBody, b.CenterOfMass())
				}
			}
			if w, _ = build(t, radius, 0.095, oneBody); len(run(t, w, 30)) == 0 {
				t.Error("one that is too thin stands")
			}
		}
	})
}

func TestDamageAddsUpUnderALoad(t *testing.T) {
	const endurance, usage, life = 0.5, 0.75, 0.8
	w := earth()
	ground(w, vec(-1, -1, -1), vec(0, 1, 1))
	o := tension(3 * density * gravity * 16 / 0.3 / usage)
	o.Endurance, o.FatigueTime = endurance, life
	beam := built(t, w, vec(0, 0, 0), vec(4, 0.3, 0.3), o)
	run(t, w, 24)
	wantNear(t, "the damage half way", mostUsed(beam).Damage, 0.25, 0.02)
	for w.Steps() < 200 && beam.Motion() == physics.Static {
		run(t, w, 1)
	}
	wantNear(t, "the time to failure", float64(w.Steps())*dt, life*(1-usage)/(usage-endurance), 2*dt)
}

func TestHitsAddUpWhereTheyLand(t *testing.T) {
	for spacing, want := range map[float64]int{0: 3, 1: 0} {
		w := weightless()
		breakable(t, w, box(9, 9, 0.01), fixed, destruct.Options{Impulse: 100, Endurance: 0.5})
		broke := 0
		for i := 1; i <= 5 && broke == 0; i++ {
			rock := throw(w, vec(spacing*float64(i), 0, -0.2), vec(0, 0, 3.5)) // each does 0.4 of the damage
			if len(run(t, w, 5)) > 0 {
				broke = i
			}
			if err := w.Remove(rock); err != nil {
				t.Fatal(err)
			}
		}
		if broke != want {
			t.Errorf("%g m apart, hit %d broke it, want %d", spacing, broke, want)
		}
	}
}

func TestLoadsBalanceAndNameBothSides(t *testing.T) {
	w, o := earth(), destruct.Options{Strength: destruct.Concrete()}
	ground(w, vec(-9, -1, -9), vec(9, 0, 9))
	left, right := built(t, w, vec(0, 0, 0), vec(0.3, 3, 0.3), o), built(t, w, vec(3.7, 0, 0), vec(4, 3, 0.3), o)
	lintel := built(t, w, vec(0, 3, 0), vec(4, 3.3, 0.3), destruct.Options{})
	run(t, w, 1)
	hash := w.Hash()
	for _, b := range []physics.Body{left, right, lintel} {
		var sum geom.Vec3
		loads := slices.DeleteFunc(destruct.AppendLoads(nil, b), func(l destruct.Load) bool { return l.Other == b })
		for _, l := range loads {
			if sum = sum.Add(l.Force); l.Body != b || l.Normal.Dot(l.Point.Sub(b.CenterOfMass())) <= 0 {
				t.Errorf("the load %+v faces the wrong way", l)
			}
		}
		wantNear(t, "the error in what holds it up", sum.Dist(vec(0, volumeOf(b)*density*gravity, 0)), 0, 1e-3)
		if len(loads) != 2 {
			t.Errorf("it has %d bonds", len(loads))
		}
	}
	if w.Hash() != hash {
		t.Error("reading the loads changed the world")
	}
}

func TestAStaticBodyIsHeldWhereItTouchesTheGround(t *testing.T) {
	w := earth()
	ground(w, vec(-9, -1, -9), vec(9, 0, 9))
	wall := built(t, w, vec(-2, 0, -0.1), vec(2, 3, 0.1), destruct.Options{})
	if e := must(destruct.Carve(wall, box(3, 0.1, 1), at(0, 0.6, 0), discard)); len(e.Fragments) != 1 || wall.Bounds().Max.Y > 0.6 {
		t.Fatalf("%d fragments, and the wall reaches %v", len(e.Fragments), wall.Bounds().Max)
	}
	if must(destruct.Carve(wall, box(3, 0.1, 1), at(0, 0, 0), discard)); wall.Valid() {
		t.Error("its base floats")
	}
}

func TestBondedBodiesFallWithoutTheirSupport(t *testing.T) {
	for _, strength := range []*destruct.Strength{nil, destruct.Steel()} {
		w, o := earth(), destruct.Options{Strength: strength}
		post := ground(w, vec(0, 0, 0), vec(1, 1, 1))
		slab, tank := built(t, w, vec(-1, 1, 0), vec(2, 1.2, 1), o), built(t, w, vec(0, 1.2, 0), vec(1, 2, 1), o)
		sign := built(t, w, vec(5, 5, 0), vec(6, 6, 0.1), destruct.Options{})
		if err := w.Remove(post); err != nil {
			t.Fatal(err)
		}
		events := run(t, w, 30)
		if len(events) != 2 || events[0].Cause != destruct.ByLoad || slab.CenterOfMass().Y > 0.5 || tank.CenterOfMass().Y > 1 || sign.Motion() != physics.Static {
			t.Errorf("after %d events they are at %v and %v", len(events), slab.CenterOfMass(), tank.CenterOfMass())
		}
		if welded := len(slices.Collect(w.Joints())) == 1; welded != (strength != nil) {
			t.Errorf("with the strength %v, welded is %v", strength, welded)
		}
	}
}

func TestARockGoesThroughGlassThatHasOnlyAStrength(t *testing.T) {
	for speed, through := range map[float64]bool{1.2: false, 15: true} {
		w := weightless()
		ground(w, vec(-1, -2, -1), vec(1, -0.5, 1))
		ground(w, vec(-1, 0.5, -1), vec(1, 2, 1))
		built(t, w, vec(-0.5, -0.5, 0), vec(0.5, 0.5, 0.006), destruct.Options{Strength: destruct.Glass()})
		rock := must(w.Add(ball(0.08), &physics.BodyOptions{Mass: 5, Position: vec(0, 0, -0.3), Velocity: vec(0, 0, speed)}))
		if events := run(t, w, 30); len(events) > 0 != through || rock.Velocity().Z > 3 != through {
			t.Errorf("at %g m/s there are %d cuts, and it ends at %v", speed, len(events), rock.Velocity())
		}
	}
}

func TestACollapseGivesTheSameBits(t *testing.T) {
	w, o := earth(), destruct.Options{Strength: destruct.Brick()}
	ground(w, vec(-9, -1, -9), vec(9, 0, 9))
	built(t, w, vec(0, 0, 0), vec(0.25, 2, 3), o)
	built(t, w, vec(4.75, 0, 0), vec(5, 2, 1), o)
	built(t, w, vec(0, 2, 0), vec(5, 2.25, 3), o)
	// This one has enough cells for multigrid.
	o.CellSize = 0.125
	built(t, w, vec(-6, 0, -4), vec(-3, 3, -3.875), o)
	must(destruct.Explode(w, vec(-4, 1, -3.5), &destruct.Blast{Radius: 1, Impulse: 500}))
	if cuts := len(run(t, w, 20)); cuts < 2 {
		t.Errorf("there are only %d cuts", cuts)
	}
	if got, want := w.Hash(), uint64(0xc635ac1ef814149b); got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}
