package rig_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/files/puppets"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
	"github.com/scree3d/scree/shape"
)

// A take is frames of points from a hand that opens and closes, and where its fingertips were.
type take struct {
	camera geom.Vec3
	points [][]geom.Vec3
	tips   [][]geom.Vec3
}

// noise is nearly normal, with a deviation of one, and the same on every machine.
func noise(dice *rand.Rand) float64 {
	sum := -6.0
	for range 12 {
		sum += float64(dice.Float64())
	}
	return sum
}

// film closes and opens the hand twice in 100 frames, each finger a little after the last, while the wrist sways.
// The camera sees the bent skin, not the hulls. Of 1,000 points, 950 have 2 mm of noise on each axis, and 50 are anywhere near.
func film(camera geom.Vec3, frames int, seed uint64) take {
	dice := rand.New(rand.NewPCG(seed, 0))
	actor := must(handDoll().Add(physics.NewWorld(nil), nil))
	lens := rig.Camera{Pose: rig.LookAt(camera, geom.Vec3{X: 0.02, Y: 0.09}), FocalX: 150, Unit: 1e-4}
	t := take{camera: camera}
	for frame := range frames {
		phase := float64(float64(frame) * (4 * math.Pi / 100))
		var closed [5]float64
		for i := range closed {
			closed[i] = (1 - fmath.Cos(max(phase-float64(0.15*float64(i)), 0))) / 2
		}
		sway := fmath.Sin(phase / 2)
		pose := puppets.HandPose(geom.Pose{Position: geom.Vec3{X: 0.02, Z: 0.01}.Scale(sway), Rotation: geom.QuatFromAxisAngle(geom.Vec3{X: 0.3, Y: 1, Z: 0.4}, 0.25*sway)}, closed[:]...)
		check(actor.Place(pose))
		stage, skin := physics.NewWorld(nil), actor.Skin().Mesh()
		must(stage.Add(must(shape.Mesh(skin, nil)), &physics.BodyOptions{Motion: physics.Static}))
		seen := must(lens.AppendPoints(nil, must(lens.Render(stage, 88, 88, nil))))
		near, points := skin.Bounds().Grown(0.03), make([]geom.Vec3, 1000)
		for i := range points {
			if i%20 == 19 {
				points[i] = near.Min.Add(near.Size().Mul(geom.Vec3{X: dice.Float64(), Y: dice.Float64(), Z: dice.Float64()}))
			} else {
				points[i] = seen[i*len(seen)/len(points)].AddScaled(geom.Vec3{X: noise(dice), Y: noise(dice), Z: noise(dice)}, 0.002)
			}
		}
		t.points, t.tips = append(t.points, points), append(t.tips, puppets.Fingertips(pose))
	}
	return t
}

// track returns the mean and the greatest distance of a fitted fingertip from the true one, and the widest that a joint opened.
func (t *take) track() (mean, worst, gap float64) {
	hand := must(handDoll().Add(physics.NewWorld(nil), nil))
	fitter := must(rig.NewFitter(hand.Bodies(), nil))
	for frame, points := range t.points {
		must(fitter.Fit(points, &t.camera))
		check(fitter.Place())
		for i, tip := range puppets.Fingertips(hand.Skin().AppendMatrices(nil)) {
			miss := tip.Dist(t.tips[frame][i])
			mean, worst = mean+miss/float64(5*len(t.points)), max(worst, miss)
		}
		gap = max(gap, widestJoint(hand))
	}
	return mean, worst, gap
}

var palmSide = geom.Vec3{X: 0.08, Y: 0.14, Z: 0.42}

func TestAHandIsTrackedAsItOpensAndCloses(t *testing.T) {
	frames := 100
	if testing.Short() {
		frames = 12
	}
	mean, worst, gap := new(film(palmSide, frames, 1)).track()
	t.Logf("fingertips are off by %.2f mm on average and %.1f mm at worst, and joints open by %.2f mm", mean*1e3, worst*1e3, gap*1e3)
	if len(handDoll().Parts) < 16 || mean > 0.005 || gap > 0.001 {
		t.Errorf("fingertips are off by %v on average, and joints open by %v", mean, gap)
	}
}

// An arm is two links of a shape, each 1 m long, that stand on a hinge at the origin and bend about Z by up to 1 rad.
type arm struct {
	world  *physics.World
	links  []physics.Body
	joints []physics.Joint
}

func newArm(link *shape.Shape) (a arm) {
	a.world = physics.NewWorld(nil)
	var parent physics.Body
	for i := range 2 {
		body := must(a.world.Add(link, &physics.BodyOptions{Position: geom.Vec3{Y: float64(i) + 0.5}}))
		joint := must(a.world.Join(physics.Hinge, parent, body, &physics.JointOptions{
			Anchor: geom.Vec3{Y: float64(i)}, Axis: geom.Vec3{Z: 1}, Limits: &physics.Range{Low: -1, High: 1}, Motor: &physics.Motor{},
		}))
		a.links, a.joints, parent = append(a.links, body), append(a.joints, joint), body
	}
	return a
}

func (a arm) bend(shoulder, elbow float64) arm {
	upper := geom.Pose{Rotation: about(0, 0, 1, shoulder)}
	lower := upper.Mul(geom.Pose{Position: geom.Vec3{Y: 1}, Rotation: about(0, 0, 1, elbow)})
	for i, pose := range []geom.Pose{upper, lower} {
		check(a.links[i].SetPose(pose.Mul(geom.Pose{Position: geom.Vec3{Y: 0.5}})))
	}
	return a
}

// fit returns the angles to which the points bring the arm, with all else in its world as scenery.
func (a arm) fit(points []geom.Vec3, camera *geom.Vec3) (shoulder, elbow float64, result rig.FitResult) {
	fitter := must(rig.NewFitter(slices.Collect(a.world.Bodies()), nil))
	result = must(fitter.Fit(points, camera))
	check(fitter.Place())
	return a.joints[0].Position(), a.joints[1].Position(), result
}

var (
	armCamera = geom.Vec3{X: 0.5, Y: 1.5, Z: 4}
	bar       = shape.Must(shape.Box(geom.Vec3{X: 0.1, Y: 0.5, Z: 0.08}))
)

func scan(w *physics.World, from geom.Vec3) []geom.Vec3 {
	lens := rig.Camera{Pose: rig.LookAt(from, geom.Vec3{Y: 1}), FocalX: 100, Unit: 1e-4}
	return must(lens.AppendPoints(nil, must(lens.Render(w, 100, 80, nil))))
}

func TestAFirstFrameFindsAPoseFromAfar(t *testing.T) {
	knob := shape.Must(shape.Sphere(0.15))
	for _, link := range []*shape.Shape{
		bar, shape.Must(shape.Capsule(0.1, 0.4)), shape.Must(shape.Cylinder(0.1, 0.5)),
		shape.Must(shape.Compound([]shape.Child{{Shape: bar}, {Shape: knob, Pose: geom.Pose{Position: geom.Vec3{X: 0.1, Y: 0.2}}}})),
	} {
		for _, want := range [][2]float64{{0.5, -0.8}, {-0.7, -0.6}, {0, 0.9}} {
			points := scan(newArm(link).bend(want[0], want[1]).world, armCamera)
			for _, camera := range []*geom.Vec3{&armCamera, nil} {
				shoulder, elbow, result := newArm(link).fit(points, camera)
				if !near(shoulder, want[0], 0.005) || !near(elbow, want[1], 0.005) || result.RMS > 0.002 || result.Inliers != len(points) {
					t.Errorf("%v, camera %v: angles %.4f and %.4f, not %v; %+v", link, camera, shoulder, elbow, want, result)
				}
			}
		}
	}
}

func TestLimitsHoldAndCountFromWhereTheJointWasMade(t *testing.T) {
	points := scan(newArm(bar).bend(0, 1.25).world, armCamera)
	a := newArm(bar).bend(0, 0.9)
	_, elbow, result := a.fit(points, &armCamera)
	if from, to := a.joints[1].Anchors(); !near(elbow, 1, 0.01) || result.RMS < 0.005 || from.Dist(to) > 0.002 {
		t.Errorf("the elbow is at %v and open by %v; %+v", elbow, from.Dist(to), result)
	}
}

func TestBodiesAreNotPulledThroughEachOther(t *testing.T) {
	ball := shape.Must(shape.Sphere(0.5))
	pair := func(apart float64) (*physics.World, []physics.Body) {
		w := weightless()
		return w, []physics.Body{
			must(w.Add(ball, &physics.BodyOptions{Position: geom.Vec3{X: -apart / 2, Y: 1}})),
			must(w.Add(ball, &physics.BodyOptions{Position: geom.Vec3{X: apart / 2, Y: 1}})),
		}
	}
	overlapping, _ := pair(0.8)
	points := scan(overlapping, armCamera)
	for _, want := range []float64{1, 0.8} {
		w, balls := pair(1.2)
		check(w.Ignore(balls[0], balls[1], want < 1))
		fitter := must(rig.NewFitter(balls, nil))
		must(fitter.Fit(points, &armCamera))
		check(fitter.Place())
		if got := balls[0].CenterOfMass().Dist(balls[1].CenterOfMass()); !near(got, want, 0.01) {
			t.Errorf("the balls are %v apart, not %v", got, want)
		}
	}
}

// A slab's far side is nearest to these points, but the camera cannot have seen that.
func TestPointsPullOnlyOnWhatFacesTheCamera(t *testing.T) {
	var points []geom.Vec3
	for i := range 25 {
		points = append(points, geom.Vec3{X: float64(i%5-2) / 10, Y: float64(i/5-2) / 10, Z: -0.15})
	}
	for camera, want := range map[*geom.Vec3]float64{nil: -0.05, {Z: 5}: -0.25} {
		slab := must(weightless().Add(shape.Must(shape.Box(geom.Vec3{X: 1, Y: 1, Z: 0.1})), nil))
		fitter := must(rig.NewFitter([]physics.Body{slab}, nil))
		must(fitter.Fit(points, camera))
		if pose, _ := fitter.Pose(slab); pose.Position.Dist(geom.Vec3{Z: want}) > 1e-4 || slab.Pose().Position != (geom.Vec3{}) {
			t.Errorf("camera %v: the fit is at %v, and the body at %v", camera, pose.Position, slab.Pose().Position)
		}
	}
}

func TestOutliersAndSceneryDoNotDragTheModel(t *testing.T) {
	withWall := func(a arm) arm {
		must(a.world.Add(shape.Must(shape.Box(geom.Vec3{X: 3, Y: 3, Z: 0.1})), &physics.BodyOptions{Motion: physics.Static, Position: geom.Vec3{Z: -0.4}}))
		return a
	}
	points := scan(newArm(bar).bend(0.2, 0.3).world, armCamera)
	own := len(points)
	for i := range own / 5 {
		points = append(points, geom.Vec3{X: 0.6, Y: 1 + float64(i)/float64(own)})
	}
	shoulder, elbow, result := newArm(bar).fit(points, &armCamera)
	if !near(shoulder, 0.2, 0.02) || !near(elbow, 0.3, 0.03) || result.Inliers != own || result.RMS < 0.2 || result.InlierRMS > 0.005 {
		t.Errorf("with outliers: angles %v and %v; %+v", shoulder, elbow, result)
	}
	points = scan(withWall(newArm(bar).bend(0.2, 0.3)).world, armCamera)
	shoulder, elbow, result = withWall(newArm(bar)).fit(points, &armCamera)
	if !near(shoulder, 0.2, 0.005) || !near(elbow, 0.3, 0.005) || result.Scenery != len(points)-own || result.RMS > 0.002 {
		t.Errorf("before a wall: angles %v and %v; %+v", shoulder, elbow, result)
	}
}

func TestUselessPointsLeaveThePoseAsItWas(t *testing.T) {
	a, good := newArm(bar), scan(newArm(bar).bend(0.1, 0.1).world, armCamera)
	fitter := must(rig.NewFitter(a.links, nil))
	for _, state := range []string{"at first", "while tracking"} {
		before, _ := fitter.Pose(a.links[1])
		for want, points := range map[string][]geom.Vec3{
			"no points": nil, "point 1": {{}, {Y: math.NaN()}}, "not finite": {{X: math.Inf(-1)}}, "over 1e+09 m": {{Z: 1e300}},
		} {
			_, err := fitter.Fit(points, nil)
			checkRefusal(t, err, want)
		}
		_, err := fitter.Fit(good, &geom.Vec3{X: math.NaN()})
		checkRefusal(t, err, "camera")
		result := must(fitter.Fit([]geom.Vec3{{X: 100, Y: 1}, {X: -1e8}}, &armCamera))
		if after, _ := fitter.Pose(a.links[1]); after != before || result.Inliers > 0 || !near(result.RMS, 1e8/math.Sqrt2, 10) {
			t.Errorf("%s: the pose went from %v to %v; %+v", state, before, after, result)
		}
		must(fitter.Fit(good, &armCamera))
		must(fitter.Fit(good[:len(good)/2], &armCamera))
	}
	// Points that say too little, or say it many times over, still give a pose.
	for _, points := range [][]geom.Vec3{{{Y: 0.5}}, slices.Repeat([]geom.Vec3{{X: 0.5, Y: 1}}, 500), {{}, {Y: 1}, {Y: 2}}} {
		check(fitter.Reset())
		result := must(fitter.Fit(points, &armCamera))
		if pose, _ := fitter.Pose(a.links[1]); !pose.IsFinite() || !(result.RMS < 1) || pose.Position.Len() > 1.51 {
			t.Errorf("%d points give %v; %+v", len(points), pose, result)
		}
	}
}

func TestBadFittersAreRefused(t *testing.T) {
	a := newArm(bar)
	for want, bodies := range map[string][]physics.Body{
		"nothing to fit": nil, "no body is dynamic": {testworlds.Floor(a.world)}, "stale": {{}}, "another world": {a.links[0], newArm(bar).links[0]},
	} {
		_, err := rig.NewFitter(bodies, nil)
		checkRefusal(t, err, want)
	}
	for want, options := range map[string]*rig.FitterOptions{"rounds": {Rounds: -1}, "reach": {Reach: math.NaN()}, "tolerance": {Tolerance: -1}} {
		_, err := rig.NewFitter(a.links, options)
		checkRefusal(t, err, want)
	}
	_, err := must(rig.NewFitter(a.links[:1], nil)).Fit([]geom.Vec3{{}}, &geom.Vec3{Y: 0.5})
	checkRefusal(t, err, "inside")
}

func TestASteeredModelPushesWhatIsInItsWay(t *testing.T) {
	a := newArm(bar)
	check(a.world.SetGravity(geom.Vec3{}))
	block := must(a.world.Add(shape.Must(shape.Sphere(0.1)), &physics.BodyOptions{Position: geom.Vec3{X: -0.3, Y: 1.5}}))
	fitter := must(rig.NewFitter(a.links, nil))
	check(errors.Join(a.world.RemoveJoint(a.joints[0]), a.world.RemoveJoint(a.joints[1])))
	for _, link := range a.links {
		o := link.Options()
		o.Motion = physics.Kinematic
		check(link.Update(&o))
	}
	var points []geom.Vec3
	for frame := range 20 {
		points = scan(newArm(bar).bend(float64(frame)/50, 0).world, armCamera)
		must(fitter.Fit(points, &armCamera))
		check(fitter.Steer(1.0 / 60))
		run(a.world, 1)
	}
	if angle := a.links[1].Pose().Rotation.Angle(); !near(angle, 0.38, 0.01) || block.Velocity().X > -1 {
		t.Errorf("the arm is at %v, and the block moves at %v", angle, block.Velocity())
	}
	if n := allocs.Warm(func() { must(fitter.Fit(points, &armCamera)) }); n > 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}

func TestSameBitsForARagdollAndItsFit(t *testing.T) {
	m := column(0, 1, 2.5, 3, 4.5).Transformed(geom.Pose{Rotation: tilt}.Affine())
	for v := range m.Mesh.Vertices {
		m.Mesh.Vertices[v].X += float64(fmath.Sin(float64(v)) / 8)
	}
	pose := must(m.Pose(map[string]geom.Quat{"b1": about(1, 0, 0, 0.3), "b3": about(0, 0, 1, -0.3)}))
	for _, threads := range []int{1, 3} {
		r, w := must(rig.NewRagdoll(t.Context(), m, &rig.RagdollOptions{MaxVertices: 8, Threads: threads})), weightless()
		check(must(r.Add(w, nil)).Drive(pose, 0.5))
		run(w, 30)
		other := must(r.Add(weightless(), nil))
		fitter := must(rig.NewFitter(other.Bodies(), &rig.FitterOptions{FirstRounds: 8}))
		var hash wire.Hash
		for range 2 {
			hash.Float(must(fitter.Fit(scan(w, armCamera), &armCamera)).RMS)
		}
		check(fitter.Place())
		for _, vertex := range other.Skin().AppendVertices(nil) {
			hash.Vec3(vertex)
		}
		if got := hash.Sum(); got != 0xca47d00ad67b0c91 {
			t.Errorf("with %d threads the hash is %#x", threads, got)
		}
	}
}

// BenchmarkFrame times a frame of the hand beside a step of 100 ragdolls, both on one thread.
func BenchmarkFrame(b *testing.B) {
	b.Run("fit", func(b *testing.B) {
		t := film(palmSide, 100, 1)
		fitter := must(rig.NewFitter(must(handDoll().Add(physics.NewWorld(nil), nil)).Bodies(), nil))
		must(fitter.Fit(t.points[0], &t.camera))
		b.ReportAllocs()
		for frame := 0; b.Loop(); frame++ {
			at := frame % 200
			must(fitter.Fit(t.points[min(at, 199-at)], &t.camera))
		}
	})
	b.Run("ragdolls", func(b *testing.B) {
		w := physics.NewWorld(&physics.WorldOptions{NoSleep: true, Threads: 1})
		testworlds.Ragdolls(w, 100, 1)
		start := w.Save(nil)
		for step := 1; b.Loop(); step++ {
			check(w.Step(1.0 / 60))
			if step%300 == 0 {
				b.StopTimer()
				check(w.Restore(start))
				b.StartTimer()
			}
		}
	})
}

// BenchmarkTracking reports the error from each side. From behind, the closing fingers hide their own tips.
func BenchmarkTracking(b *testing.B) {
	for i, camera := range []geom.Vec3{palmSide, {X: -0.25, Y: 0.2, Z: 0.3}, {X: 0.05, Y: 0.3, Z: -0.38}} {
		b.Run([]string{"palm", "side", "back"}[i], func(b *testing.B) {
			t := film(camera, 100, uint64(i+1))
			for b.Loop() {
				mean, worst, _ := t.track()
				b.ReportMetric(mean*1e3, "mm-mean")
				b.ReportMetric(worst*1e3, "mm-worst")
			}
		})
	}
}
