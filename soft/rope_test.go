package soft_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/soft"
)

func ropeLength(b *soft.Body) (length float64) {
	for i := 1; i < b.PointCount(); i++ {
		length += b.Position(i).Dist(b.Position(i - 1))
	}
	return length
}

func TestALoadedRopeHasItsTrueLength(t *testing.T) {
	for _, c := range []struct {
		count              int
		point, load, k, hz float64
	}{
		{20, 0.01, 10, 1e6, 60}, {20, 0.01, 10, 1e6, 30}, {20, 0.01, 10, 1e6, 240}, {2, 0.001, 5, 1e5, 60}, {5, 0.1, 1, 3e4, 60},
		{100, 0.001, 100, 1e8, 60}, {30, 1e-4, 1000, 1e9, 60}, {10, 2, 5000, 1e7, 60}, {20, 0.01, 10, 1e15, 60},
	} {
		for _, rigid := range []bool{false, true} {
			w, last := wakefulWorld(v(0, -g, 0)), c.count-1
			model := must(soft.Rope(v(0, 0, 0), v(0, -2, 0), c.count, &soft.Material{Mass: c.point * float64(c.count), Stretch: c.k}))
			if !rigid {
				model.Masses[last] += c.load
			}
			b := must(soft.Add(w, model, &soft.Options{Pins: []int32{0}, Damping: 3}))
			if rigid {
				check(t, b.Attach(last, must(w.Add(must(shape.Box(v(0.1, 0.1, 0.1))), &physics.BodyOptions{Position: v(0, -2.1, 0), Mass: c.load, LinearDamping: 3}))))
			}
			run(t, w, 6, 1/c.hz)
			what, want := fmt.Sprintf("%+v, rigid %v: ", c, rigid), float64(last)*g*(c.load+c.point*float64(c.count)/2)/c.k
			near(t, what+"the stretch", -b.Position(last).Y-2, want, 0.01*want+1e-7)
			weight := g * (c.load + c.point*float64(c.count))
			near(t, what+"the pin's load", -pinForce(b, 0).Y, weight, 0.01*weight)
		}
	}
}

func TestALoadedRopeSwingsAsAPendulum(t *testing.T) {
	for _, load := range []float64{1, 100, 10000} {
		for _, rigid := range []bool{false, true} {
			const count, angle = 20, 0.1
			w, end := wakefulWorld(v(0, -g, 0)), v(2*math.Sin(angle), -2*math.Cos(angle), 0)
			model := must(soft.Rope(v(0, 0, 0), end, count, &soft.Material{Mass: 0.02, Stretch: 1e6 * load}))
			if !rigid {
				model.Masses[count-1] += load
			}
			b := must(soft.Add(w, model, &soft.Options{Pins: []int32{0}}))
			if rigid {
				check(t, b.Attach(count-1, addBall(w, 0.02, load, end)))
			}
			run(t, w, 2*2*math.Pi*math.Sqrt(2/g), frame)
			what := fmt.Sprintf("%g kg, rigid %v: ", load, rigid)
			near(t, what+"the swing after two periods", b.Position(count-1).X, end.X, 0.02*end.X)
			near(t, what+"the length", ropeLength(b), 2, 3e-4)
		}
	}
}

func TestALoadedTreeAndNetMatchStatics(t *testing.T) {
	// Two ropes meet at 45 degrees, and a third hangs from there with the load.
	const links, k, load = 8, 1e7, 200.0
	points, pairs := []geom.Vec3{{}}, [][2]int32{}
	for _, end := range []geom.Vec3{v(-1, 1, 0), v(1, 1, 0), v(0, -1, 0)} {
		for i := range links {
			from := int32(len(points) - 1)
			if i == 0 {
				from = 0
			}
			pairs, points = append(pairs, [2]int32{from, int32(len(points))}), append(points, end.Scale(float64(i+1)/links))
		}
	}
	for _, doubled := range []bool{false, true} {
		springs, want := pairs, 2*links*load*g/k
		if doubled { // a second strand beside the third closes a loop, and halves its stretch
			springs, want = append(springs, [2]int32{0, 3 * links}), 1.5*links*load*g/k
		}
		model := must(soft.Network(points, springs, &soft.Material{Mass: 0.05, Stretch: k}))
		if model.Masses[3*links] += load; doubled {
			model.Springs[len(springs)-1].Stiffness = k / links
		}
		w := wakefulWorld(v(0, -g, 0))
		b := must(soft.Add(w, model, &soft.Options{Pins: []int32{links, 2 * links}, Damping: 3}))
		run(t, w, 4, frame)
		near(t, "the sag", -b.Position(3*links).Y-1, want, 0.01*want)
	}
}

func TestAPlankOnTwoRopesHangsLevel(t *testing.T) {
	const count, k, mass = 10, 1e6, 80.0
	w := newWorld()
	plank := must(w.Add(must(shape.Box(v(1, 0.02, 0.2))), &physics.BodyOptions{Mass: mass, LinearDamping: 3}))
	for _, x := range []float64{-0.9, 0.9} {
		model := must(soft.Rope(v(x, 2, 0), v(x, 0.02, 0), count, &soft.Material{Mass: 0.05, Stretch: k}))
		check(t, must(soft.Add(w, model, &soft.Options{Pins: []int32{0}, Damping: 3})).Attach(count-1, plank))
	}
	run(t, w, 4, frame)
	want := (count - 1) * mass * g / 2 / k
	near(t, "the sag", -plank.Pose().Position.Y, want, 0.02*want)
	atMost(t, "the tilt", plank.Pose().Rotation.Angle(), 1e-4)
	if plank.Awake() {
		t.Error("it is awake")
	}
}

func TestAFallingLoadGainsNoEnergyAndKeepsTheRopeShort(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 3))
		between := func(low, high float64) float64 { return low * math.Pow(high/low, random.Float64()) }
		count, length, load := 3+random.IntN(30), between(0.3, 10), between(0.1, 1000)
		material := soft.Material{Mass: load / between(1, 1e4), Stretch: load * float64(count) / length * between(1e4, 1e8)}
		if seed%3 == 0 {
			material.Bend = material.Stretch / between(1e3, 1e6)
		}
		way := v(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).Unit()
		w, dt := wakefulWorld(v(0, -g, 0)), []float64{1.0 / 30, frame, 1.0 / 240}[random.IntN(3)]
		model := must(soft.Rope(v(0, 0, 0), way.Scale(length), count, &material))
		var weight physics.Body
		if seed%2 == 0 {
			model.Masses[count-1] += load
		} else {
			weight = must(w.Add(must(shape.Box(v(1, 1, 1).Scale(length/20))), &physics.BodyOptions{Position: way.Scale(1.05 * length), Mass: load, Mask: new(uint32(0))}))
		}
		b := must(soft.Add(w, model, &soft.Options{Pins: []int32{0}}))
		energy := func() float64 {
			total := b.KineticEnergy() + b.Mass()*g*b.CenterOfMass().Y
			if weight.Valid() {
				total += weight.KineticEnergy() + load*g*weight.CenterOfMass().Y
			}
			return total / (load * g * length)
		}
		if weight.Valid() {
			check(t, b.Attach(count-1, weight))
		}
		start, gain, longest := energy(), 0.0, 0.0
		for range int(3 / dt) {
			check(t, w.Step(dt))
			gain, longest = max(gain, energy()-start), max(longest, ropeLength(b))
		}
		what := fmt.Sprintf("seed %d: ", seed)
		atMost(t, what+"the energy gained", gain, 0.01)
		atMost(t, what+"the strain", longest/length-1, 0.1)
		atMost(t, what+"the failures", float64(b.Report().Failures), 0)
	}
}

func TestALoadedRopeOverABarHasItsTrueLength(t *testing.T) {
	const k, radius = 1e6, 0.21
	points := []geom.Vec3{v(-radius, -1, 0), v(-radius, -0.5, 0)}
	for i := range 13 {
		angle := float64(i) * math.Pi / 12
		points = append(points, v(-radius*math.Cos(angle), radius*math.Sin(angle), 0))
	}
	points = append(points, v(radius, -0.5, 0), v(radius, -1, 0))
	var pairs [][2]int32
	for i := range int32(len(points) - 1) {
		pairs = append(pairs, [2]int32{i, i + 1})
	}
	for _, friction := range []float64{0, 0.2} {
		for _, load := range []float64{1, 100} {
			w := wakefulWorld(v(0, -g, 0))
			must(w.Add(must(shape.Cylinder(radius-0.005, 1)), &physics.BodyOptions{Motion: physics.Static, Rotation: geom.QuatFromAxisAngle(v(1, 0, 0), math.Pi/2), Friction: &friction}))
			model := must(soft.Network(points, pairs, &soft.Material{Mass: 0.017, Stretch: k}))
			model.Masses[len(pairs)] += load
			b := must(soft.Add(w, model, &soft.Options{Pins: []int32{0}, Damping: 6, Friction: &friction}))
			run(t, w, 4, frame)
			what, most := fmt.Sprintf("%g kg, friction %g: ", load, friction), float64(len(pairs))*load*g/k
			atMost(t, what+"the drop", -b.Position(len(pairs)).Y-1, 1.05*most+3e-4)
			// The capstan equation bounds what friction can take.
			near(t, what+"the log of the pin's share", math.Log(pinForce(b, 0).Y/(load*g)), 0, friction*math.Pi+0.02)
			atMost(t, what+"the speed of the load", b.Velocity(len(pairs)).Len(), 1e-3)
		}
	}
}

func TestATightropeBearsAHeavyBody(t *testing.T) {
	const count, k, mass = 21, 1e7, 80.0
	for name, s := range map[string]*shape.Shape{"ball": must(shape.Sphere(0.1)), "box": must(shape.Box(v(0.02, 0.1, 0.1)))} {
		w := newWorld()
		must(soft.Add(w, must(soft.Rope(v(-2, 0, 0), v(2, 0, 0), count, &soft.Material{Mass: 0.05, Stretch: k})), &soft.Options{Pins: []int32{0, count - 1}, Damping: 4}))
		body := must(w.Add(s, &physics.BodyOptions{Position: v(0, 0.105, 0), Mass: mass, LinearDamping: 4, Locked: physics.MoveZ | physics.TurnX | physics.TurnY | physics.TurnZ}))
		run(t, w, 5, frame)
		want := 2 * math.Cbrt(mass*g/(k*0.2)) // for a shallow V
		near(t, name+": the sag", 0.105-body.Pose().Position.Y, want, 0.02*want)
	}
}

func TestRopesThrownAtThingsStayOutAndComeToRest(t *testing.T) {
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 9))
		signed := func() geom.Vec3 { return v(2*random.Float64()-1, 2*random.Float64()-1, 2*random.Float64()-1) }
		w := newWorld()
		addFloor(w)
		for _, s := range []*shape.Shape{must(shape.Sphere(0.3)), must(shape.Box(v(0.2, 0.3, 0.25))), must(shape.Cylinder(0.2, 0.2))} {
			options := &physics.BodyOptions{Position: signed().With(1, 0.3), Motion: []physics.Motion{physics.Static, physics.Dynamic}[seed%2], RollingResistance: 0.1}
			options.Position.X = 0.9 * float64(w.BodyCount()-2)
			must(w.Add(s, options))
		}
		count := 5 + random.IntN(25)
		model := must(soft.Rope(signed().Scale(0.4).Add(v(-1, 1.5, 0)), signed().Scale(0.4).Add(v(1, 1.5, 0)), count, &soft.Material{Mass: 0.3, Stretch: math.Pow(10, 4+4*random.Float64())}))
		model.Masses[0] += 5 * random.Float64()
		b := must(soft.Add(w, model, &soft.Options{Velocity: signed(), Damping: 0.5}))
		energy := func() float64 { return b.KineticEnergy()/(b.Mass()*g) + b.CenterOfMass().Y }
		start, gain, lowest := energy(), 0.0, 0.0
		for range 300 {
			check(t, w.Step(frame))
			gain, lowest = max(gain, energy()-start), min(lowest, b.Bounds().Min.Y)
		}
		what := fmt.Sprintf("seed %d: ", seed)
		atMost(t, what+"the height gained", gain, 0.01)
		atMost(t, what+"the depth in the floor", -lowest, 0.005)
		atMost(t, what+"the speed at the end", math.Sqrt(2*b.KineticEnergy()/b.Mass()), 0.3)
	}
}
