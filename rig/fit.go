package rig

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// These are not delicate: on a hand seen from its palm, halving or doubling one changes the error by about a tenth at most.
const (
	// turnsPerRound is how many steps the solver takes for each matching of the points.
	turnsPerRound = 3
	// coupling and damping are shares of the points' mean stiffness. The first ties
	// a pull to its body, and the second holds still what the points say nothing of.
	coupling, damping = 0.15, 0.02
	// medians is how many median distances away a point pulls hardest.
	medians = 4
)

// coasting is the share of a frame's motion that is expected of the next.
const coasting = 0.85

// FitterOptions adjust a fitter. Nil or zero means the default. Its size is the diagonal of the box round its dynamic bodies.
type FitterOptions struct {
	_ [0]func()
	// Rounds is how often in a frame the points are matched to surfaces and pull: 3 if zero.
	// FirstRounds is the most for the first frame, which may have far to go: 100 if zero.
	Rounds, FirstRounds int
	// Reach is the distance beyond which a point does not pull at all, and the size if zero.
	Reach float64
	// Tolerance is the distance within which a point is never taken for an
	// outlier, and belongs to scenery if it lies on some. It is 1% of the size if zero.
	Tolerance float64
}

// A FitResult says how well a frame was fitted.
type FitResult struct {
	_ [0]func()
	// RMS is the root mean square distance of the points from the model, outliers and all. Points on
	// scenery are left out, unless there are no others. InlierRMS is that of the inliers alone.
	RMS, InlierRMS float64
	// Inliers counts the points that are within the tolerance, or within four times the median distance
	// and in reach. It is zero if the model is lost. Scenery counts the points that lie on scenery.
	Inliers, Scenery int
}

// A Fitter poses jointed bodies to match frame after frame of points. It works on a
// private copy of them, and changes the originals only in [Fitter.Place] and [Fitter.Steer].
// Use it from one goroutine, between steps of their world.
type Fitter struct {
	twin    *twin
	options FitterOptions
	pieces  []piece
	// spheres has the bounds of each piece, side by side for scanning.
	spheres []geom.Sphere
	pulls   []pull
	// tracking says that a frame has been fitted, and strides how each limb moved in the last.
	tracking bool
	strides  []screw
	// originals and poses are those of the limbs.
	originals []physics.Body
	poses     []geom.Pose

	matches   []match
	distances []float64
	dot       *form.Form
}

// A match is a point and its foot on the nearest piece.
type match struct {
	point geom.Vec3
	foot
	// piece is -1 if no surface faces the camera.
	piece int32
	// toScenery is the distance to scenery, if it is within the tolerance, and otherwise infinite.
	toScenery float64
}

func (m *match) onScenery() bool { return m.toScenery < math.Abs(m.offset) }

// NewFitter returns a fitter for the dynamic bodies in a list, as they stand and are joined now.
//
// Other bodies in the list are scenery: they are not moved, the model does not pass through them, and
// points that lie on them pull nothing. A joint to a body that is not listed holds to where that body is.
func NewFitter(bodies []physics.Body, options *FitterOptions) (*Fitter, error) {
	t, err := newTwin(bodies)
	if err != nil {
		return nil, err
	}
	const mostRounds = 10_000
	o := *cmp.Or(options, &FitterOptions{})
	o.Rounds, o.FirstRounds = cmp.Or(o.Rounds, 3), cmp.Or(o.FirstRounds, 100)
	o.Reach, o.Tolerance = cmp.Or(o.Reach, t.size), cmp.Or(o.Tolerance, t.size/100)
	err = cmp.Or(
		limits.CheckNumber("the number of rounds", float64(o.Rounds), 1, mostRounds),
		limits.CheckNumber("the number of first rounds", float64(o.FirstRounds), 1, mostRounds),
		limits.CheckNumber("the reach", o.Reach, 1e-9, limits.MaxDistance),
		limits.CheckNumber("the tolerance", o.Tolerance, 1e-9, limits.MaxDistance),
	)
	if err != nil {
		return nil, err
	}
	f := &Fitter{
		twin: t, options: o, pulls: make([]pull, len(t.limbs)), strides: make([]screw, len(t.limbs)),
		dot: form.Open((*form.Sealed)(shape.Point())),
	}
	for i, limb := range t.limbs {
		body := t.core.Body(limb.slot)
		f.originals, f.poses = append(f.originals, limb.original), append(f.poses, body.Pose())
		if body.Sensor {
			continue
		}
		if f.pieces, err = appendPieces(f.pieces, body.Form, form.IdentityFrame(), i); err != nil {
			return nil, within(body.Label(), err)
		}
	}
	if len(f.pieces) == 0 {
		return nil, errors.New("there is nothing to fit: every dynamic body is a sensor")
	}
	f.spheres = make([]geom.Sphere, len(f.pieces))
	return f, nil
}

// Reset makes the next frame a first one, which starts from where the bodies now are. Use it when the model is lost.
func (f *Fitter) Reset() error {
	f.tracking = false
	clear(f.pulls)
	clear(f.strides)
	if err := follow(f.twin.limbs); err != nil {
		return err
	}
	for i, limb := range f.twin.limbs {
		f.poses[i] = limb.body.Pose()
	}
	return nil
}

// Pose returns where the last frame put a body, and false if it is not one of those fitted.
func (f *Fitter) Pose(body physics.Body) (geom.Pose, bool) {
	if i := slices.Index(f.originals, body); i >= 0 {
		return f.poses[i], true
	}
	return geom.Pose{}, false
}

// Place teleports the bodies to where the last frame put them. Their velocities stay.
func (f *Fitter) Place() error { return place(f.originals, f.poses) }

// Steer gives the bodies the velocities that bring them there in dt seconds, so that they push what is in their way.
func (f *Fitter) Steer(dt float64) error { return steer(f.originals, f.poses, dt) }

// Fit moves the model from the last frame's pose towards the points. Given the camera's position,
// a point pulls only on surfaces that face it. A warm frame allocates nothing.
//
// No points, or one that is not finite, is an error. Then, and if no point is in reach, the pose stays as it was.
func (f *Fitter) Fit(points []geom.Vec3, camera *geom.Vec3) (FitResult, error) {
	if err := f.take(points, camera); err != nil {
		return FitResult{}, err
	}
	rounds := f.options.FirstRounds
	if f.tracking {
		rounds = f.options.Rounds
		if err := f.coast(); err != nil {
			return FitResult{}, f.retreat(err)
		}
	}
	for round := range rounds {
		f.match(camera)
		weight := f.gather(!f.tracking && 2*round < rounds)
		if weight == 0 && round == 0 {
			return f.lost(camera)
		}
		if weight == 0 {
			break
		}
		if err := f.settle(weight); err != nil {
			return FitResult{}, f.retreat(err)
		}
	}
	for i, limb := range f.twin.limbs {
		body, last := f.twin.core.Body(limb.slot), f.poses[i]
		if f.poses[i] = body.Pose(); f.tracking {
			f.strides[i] = screwOf(body.Center.Sub(last.Apply(body.Mass.Center)), smallTurn(body.Rotation.Mul(last.Rotation.Inverse())))
		}
	}
	f.tracking = true
	return f.result()
}

// take checks a frame, and makes a match for each point.
func (f *Fitter) take(points []geom.Vec3, camera *geom.Vec3) error {
	if len(points) == 0 {
		return errors.New("there are no points to fit")
	}
	if camera != nil {
		if err := limits.CheckPoint("the camera's position", *camera); err != nil {
			return err
		}
	}
	f.matches = slices.Grow(f.matches[:0], len(points))
	for i, p := range points {
		if !(math.Abs(p.X) <= limits.MaxDistance && math.Abs(p.Y) <= limits.MaxDistance && math.Abs(p.Z) <= limits.MaxDistance) {
			return fmt.Errorf("point %d is at (%v, %v, %v), which is not finite or over %v m away", i, p.X, p.Y, p.Z, limits.MaxDistance)
		}
		f.matches = append(f.matches, match{point: p, piece: -1, toScenery: math.Inf(1)})
	}
	if err := follow(f.twin.fixtures); err != nil {
		return err
	}
	for _, fixture := range f.twin.fixtures[:f.twin.scenery] {
		body := f.twin.core.Body(fixture.slot)
		near := fixture.body.Bounds().Grown(f.options.Tolerance)
		for i := range f.matches {
			m := &f.matches[i]
			if !near.Contains(m.point) {
				continue
			}
			at := form.Frame{Rotation: geom.IdentityMat3(), Position: body.Frame.ApplyInverse(m.point)}
			var r query.Result
			if query.Distance(body.Form, f.dot, &at, f.options.Tolerance, &r) {
				m.toScenery = min(m.toScenery, math.Abs(r.Distance))
			}
		}
	}
	return nil
}

// retreat goes back to the last frame's pose, and returns its cause.
func (f *Fitter) retreat(cause error) error {
	clear(f.pulls)
	clear(f.strides)
	for i, limb := range f.twin.limbs {
		cause = cmp.Or(cause, limb.body.SetPose(f.poses[i]))
	}
	return cause
}

// lost ends a frame in which nothing pulled.
func (f *Fitter) lost(camera *geom.Vec3) (FitResult, error) {
	if err := f.retreat(nil); err != nil {
		return FitResult{}, err
	}
	f.match(camera)
	return f.result()
}

// coast carries on the last frame's motion, which is the best guess at this one's.
func (f *Fitter) coast() error {
	t := f.twin
	dt := t.timestep()
	for i, limb := range t.limbs {
		if err := t.core.SetVelocities(limb.slot, f.strides[i].linear().Scale(coasting/dt), f.strides[i].angular().Scale(coasting/dt)); err != nil {
			return err
		}
	}
	return t.core.Step(dt)
}

// match finds each point's foot.
func (f *Fitter) match(camera *geom.Vec3) {
	for i := range f.pieces {
		p := &f.pieces[i]
		p.face(&f.twin.core.Body(f.twin.limbs[p.limb].slot).Frame, camera)
		f.spheres[i] = geom.Sphere{Center: p.frame.Position, Radius: p.box.Len()}
	}
	// A good first guess rules out most pieces by their bounds: the point's last piece, or its neighbour's.
	guess := int32(0)
	for i := range f.matches {
		m := &f.matches[i]
		if m.piece >= 0 {
			guess = m.piece
		}
		m.piece, m.offset = -1, math.Inf(1)
		if f.pieces[guess].nearest(m.point, &m.foot) {
			m.piece = guess
		}
		for k := range f.spheres {
			s := &f.spheres[k]
			if bound := s.Radius + math.Abs(m.offset); m.point.DistSq(s.Center) < bound*bound && int32(k) != guess && f.pieces[k].nearest(m.point, &m.foot) {
				m.piece = int32(k)
			}
		}
		guess = max(m.piece, 0)
	}
}

// spread returns the distance at which a point pulls hardest, and beyond which it is an outlier.
func (f *Fitter) spread() float64 {
	// The median of a sample is near enough, and much quicker.
	const sample = 128
	f.distances = f.distances[:0]
	for stride := 1 + len(f.matches)/sample; ; stride = 1 {
		for i := 0; i < len(f.matches); i += stride {
			if m := &f.matches[i]; math.Abs(m.offset) < f.options.Reach && !m.onScenery() {
				f.distances = append(f.distances, math.Abs(m.offset))
			}
		}
		if len(f.distances) >= sample/4 || stride == 1 {
			break
		}
	}
	if len(f.distances) == 0 {
		return f.options.Tolerance
	}
	slices.Sort(f.distances)
	return max(medians*f.distances[len(f.distances)/2], f.options.Tolerance)
}

// gather sums the points' springs body by body, and returns their total weight. Beyond the spread a point's
// pull fades. While searching it stays level instead, since a whole limb may be that far from its place.
func (f *Fitter) gather(searching bool) (total float64) {
	for i, limb := range f.twin.limbs {
		f.pulls[i].begin(f.twin.core.Body(limb.slot))
	}
	perSpread := 1 / f.spread()
	for i := range f.matches {
		m := &f.matches[i]
		if !(math.Abs(m.offset) < f.options.Reach) || m.onScenery() {
			continue
		}
		far := m.offset * perSpread
		weight := 1 / (1 + float64(far*far))
		if searching {
			weight = math.Sqrt(weight)
		}
		f.pulls[f.pieces[m.piece].limb].add(&m.foot, weight)
		total += weight
	}
	return total
}

// settle lets the solver and the pulls take turns.
func (f *Fitter) settle(weight float64) error {
	t, mass := f.twin, 0.0
	for i := range f.pulls {
		mass += f.pulls[i].mass
	}
	tie, dt := float64(coupling*weight/mass), t.timestep()
	for i := range f.pulls {
		f.pulls[i].factor(tie + float64(damping*weight/mass))
	}
	// From rest, the substeps take a body a little farther than half its acceleration times the time squared.
	perStride := 2 * twinSubsteps / ((twinSubsteps + 1) * dt * dt)
	for range turnsPerRound {
		for i, limb := range t.limbs {
			force, torque := f.pulls[i].ask(tie, t.size/4)
			if err := t.core.SetVelocities(limb.slot, geom.Vec3{}, geom.Vec3{}); err != nil {
				return err
			}
			t.core.AddForce(limb.slot, force.Scale(perStride), torque.Scale(perStride))
		}
		if err := t.core.Step(dt); err != nil {
			return err
		}
		for i, limb := range t.limbs {
			f.pulls[i].note(t.core.Body(limb.slot))
		}
	}
	return nil
}

// result measures each point from the surface that it last pulled on, where that now is.
func (f *Fitter) result() (FitResult, error) {
	var r FitResult
	for i := range f.matches {
		if m := &f.matches[i]; m.piece >= 0 {
			m.offset = f.pulls[f.pieces[m.piece].limb].left(&m.foot)
		} else {
			return r, errors.New("no surface faces the camera, as it is inside the model")
		}
	}
	spread := min(f.spread(), f.options.Reach)
	var ofModel, ofScenery, ofInliers float64
	for i := range f.matches {
		m := &f.matches[i]
		square := float64(m.offset * m.offset)
		if m.onScenery() {
			r.Scenery, ofScenery = r.Scenery+1, ofScenery+square
			continue
		}
		if ofModel += square; math.Abs(m.offset) < spread {
			r.Inliers, ofInliers = r.Inliers+1, ofInliers+square
		}
	}
	r.RMS, r.InlierRMS = math.Sqrt(ofScenery/float64(len(f.matches))), math.Sqrt(ofInliers/float64(max(r.Inliers, 1)))
	if others := len(f.matches) - r.Scenery; others > 0 {
		r.RMS = math.Sqrt(ofModel / float64(others))
	}
	return r, nil
}
