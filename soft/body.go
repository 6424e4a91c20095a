package soft

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/elastic"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// BodyID names a soft body in its world, and in any world restored from it.
type BodyID uint64

// A Body is a soft body in a world. Its points are numbered as in its model, and
// a method that returns no error panics on a number out of range.
//
// Once it is removed, or a restore takes it away, methods that change it return
// physics.ErrStale and the rest describe it as it last was. Restoring a
// snapshot from before then makes it good again.
type Body struct {
	part *part // nil once it is gone
	identity
	inner *elastic.Body
	memory
}

// identity is what a body is, apart from its physics.
type identity struct {
	id       BodyID
	name     string
	userData uint64
	skin     *skin
}

// Add puts a model in a world.
func Add(w *physics.World, model *Model, options *Options) (*Body, error) {
	if options == nil {
		options = &Options{}
	}
	b, err := newBody(model, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label(options.Name, 0), err)
	}
	b.part = w.Extend(kind).(*part)
	b.part.lastID++
	b.id = b.part.lastID
	b.part.bodies = append(b.part.bodies, b)
	return b, nil
}

func label(name string, id BodyID) string {
	switch {
	case name != "":
		return fmt.Sprintf("soft body %q", name)
	case id != 0:
		return fmt.Sprintf("soft body %d", id)
	}
	return "soft body"
}

func newBody(model *Model, o *Options) (*Body, error) {
	if model == nil {
		return nil, errors.New("it has no model")
	}
	pose := geom.Pose{Position: o.Position, Rotation: o.Rotation}
	structure := model.structure()
	if err := cmp.Or(limits.CheckPose(pose), checkVelocity("velocity", o.Velocity), checkVelocity("angular velocity", o.AngularVelocity), structure.Finish()); err != nil {
		return nil, err
	}
	settings, err := o.settings(structure)
	if err != nil {
		return nil, err
	}
	b := &Body{identity: identity{name: o.Name, userData: o.UserData, skin: model.skin}, inner: elastic.NewBody(structure, settings)}
	if err := b.checkSkin(&settings); err != nil {
		return nil, err
	}
	if pose.Rotation != (geom.Quat{}) {
		pose.Rotation = pose.Rotation.Unit()
	}
	for i, p := range structure.Rest {
		b.inner.Positions[i] = pose.Apply(p)
	}
	center := b.CenterOfMass()
	for i, p := range b.inner.Positions {
		b.inner.Velocities[i] = o.Velocity.Add(o.AngularVelocity.Cross(p.Sub(center)))
	}
	for _, point := range o.Pins {
		if err := b.checkPoint("pin", int(point)); err != nil {
			return nil, err
		}
		b.inner.Velocities[point] = geom.Vec3{}
		b.setPin(elastic.Pin{Vertex: point, Point: b.inner.Positions[point]})
	}
	b.inner.Refit()
	return b, nil
}

func (b *Body) checkSkin(settings *elastic.Settings) error {
	switch {
	case b.skin == nil:
		return nil
	case settings.TearStrain > 0:
		return errors.New("a lattice cannot tear, as the surface that it carries would not")
	}
	return b.skin.check(b.PointCount())
}

func (b *Body) checkPoint(role string, point int) error {
	if point < 0 || point >= b.PointCount() {
		return fmt.Errorf("%s %d is out of range: the points run from 0 to %d", role, point, b.PointCount()-1)
	}
	return nil
}

// change returns the first fault, under the body's name, or else wakes the body for a change.
func (b *Body) change(faults ...error) error {
	if b.part == nil {
		return physics.ErrStale
	}
	if err := cmp.Or(faults...); err != nil {
		return fmt.Errorf("%s: %w", label(b.name, b.id), err)
	}
	b.inner.Wake()
	return nil
}

func bodiesOf(w *physics.World) []*Body {
	if p, ok := w.FindExtension(kind).(*part); ok {
		return p.bodies
	}
	return nil
}

// All yields a world's soft bodies in the order in which they were added. They may be removed meanwhile.
func All(w *physics.World) iter.Seq[*Body] {
	return func(yield func(*Body) bool) {
		for _, b := range bodiesOf(w) {
			if b.Valid() && !yield(b) {
				return
			}
		}
	}
}

// ByID returns the soft body with an id.
func ByID(w *physics.World, id BodyID) (*Body, bool) {
	bodies := bodiesOf(w)
	if at, ok := slices.BinarySearchFunc(bodies, id, compareID); ok {
		return bodies[at], true
	}
	return nil, false
}

// Remove takes the body out of its world, and wakes what it held up.
func (b *Body) Remove() error {
	if err := b.change(); err != nil {
		return err
	}
	p := b.part
	p.wakeLoads(b)
	// A copy, so that a loop over All is not disturbed.
	p.bodies = slices.DeleteFunc(slices.Clone(p.bodies), func(other *Body) bool { return other == b })
	p.wakeNeighbors(b)
	b.part = nil
	return nil
}

// Valid reports whether the body is still in its world.
func (b *Body) Valid() bool { return b.part != nil }

// ID returns the body's id.
func (b *Body) ID() BodyID { return b.id }

// Name returns the name that it was given.
func (b *Body) Name() string { return b.name }

// UserData returns the number that it was given.
func (b *Body) UserData() uint64 { return b.userData }

// Awake reports whether the next step moves the body. It sleeps after half a
// second of stillness, and wakes when it or anything near it is changed.
func (b *Body) Awake() bool { return !b.inner.Asleep }

// Wake wakes the body.
func (b *Body) Wake() error { return b.change() }

// Options returns the body's settings with the defaults filled in. The fields
// that only place a new body, from Position to Pins, are zero.
func (b *Body) Options() Options {
	s := b.inner.Settings
	return Options{
		Name: b.name, UserData: b.userData, Solver: Solver(s.Method), Substeps: int(s.Substeps), Tolerance: s.Tolerance, MaxIterations: int(s.MaxIterations),
		Damping: s.Damping, GravityScale: &s.GravityScale, Wind: s.Wind, AirDrag: &s.AirDrag, TearStrain: s.TearStrain,
		Friction: &s.Friction, Thickness: s.Thickness, SelfCollision: s.SelfCollision, SoftCollision: s.SoftCollision,
		Layers: s.Layers, Mask: &s.Mask, NoSleep: s.NoSleep,
	}
}

// Update changes the body's settings, its solver included. Start from [Body.Options].
// The fields that only place a new body are ignored.
func (b *Body) Update(options *Options) error {
	if options == nil {
		options = &Options{}
	}
	settings, err := options.settings(b.inner.Structure)
	if err := b.change(err, b.checkSkin(&settings)); err != nil {
		return err
	}
	b.part.wakeNeighbors(b)
	b.inner.Settings, b.name, b.userData = settings, options.Name, options.UserData
	return nil
}

// SetWind sets the velocity of the air. A body with no air drag gets the default for a wind.
func (b *Body) SetWind(wind geom.Vec3) error {
	if b.Valid() && wind == b.inner.Wind {
		return nil
	}
	if err := b.change(checkVelocity("wind", wind)); err != nil {
		return err
	}
	if b.inner.Wind = wind; b.inner.AirDrag == 0 {
		b.inner.AirDrag = defaultAirDrag
	}
	return nil
}

// PointCount returns the number of points.
func (b *Body) PointCount() int { return len(b.inner.Positions) }

// Position returns where a point is.
func (b *Body) Position(point int) geom.Vec3 { return b.inner.Positions[point] }

// Velocity returns how a point moves.
func (b *Body) Velocity(point int) geom.Vec3 { return b.inner.Velocities[point] }

// AppendPositions appends where each point is.
func (b *Body) AppendPositions(dst []geom.Vec3) []geom.Vec3 { return append(dst, b.inner.Positions...) }

// SetPosition teleports a point. If it is pinned, the next step takes it back to its pin.
func (b *Body) SetPosition(point int, position geom.Vec3) error {
	if err := b.change(b.checkPoint("point", point), limits.CheckPoint("position", position)); err != nil {
		return err
	}
	b.part.wakeNeighbors(b)
	b.inner.Positions[point] = position
	b.inner.Include(int32(point))
	return nil
}

// SetVelocity sets how a point moves.
func (b *Body) SetVelocity(point int, velocity geom.Vec3) error {
	if err := b.change(b.checkPoint("point", point), checkVelocity("velocity", velocity)); err != nil {
		return err
	}
	b.inner.Velocities[point] = velocity
	b.inner.Include(int32(point))
	return nil
}

// ApplyImpulse changes a point's momentum.
func (b *Body) ApplyImpulse(point int, impulse geom.Vec3) error {
	if err := b.checkPoint("point", point); err != nil {
		return b.change(err)
	}
	return b.SetVelocity(point, b.Velocity(point).AddScaled(impulse, 1/b.inner.Masses[point]))
}

// Bounds returns a box that holds every point.
func (b *Body) Bounds() geom.Box { return b.inner.TightBounds() }

// Mass returns the total mass.
func (b *Body) Mass() (total float64) {
	for _, mass := range b.inner.Masses {
		total += mass
	}
	return total
}

// CenterOfMass returns the mean of the points, weighted by mass.
func (b *Body) CenterOfMass() geom.Vec3 {
	var sum geom.Vec3
	first := b.Position(0)
	for i, p := range b.inner.Positions {
		sum = sum.AddScaled(p.Sub(first), b.inner.Masses[i])
	}
	return first.AddScaled(sum, 1/b.Mass())
}

// KineticEnergy returns the energy of the points' motion, in joules.
func (b *Body) KineticEnergy() float64 {
	var twice float64
	for i, v := range b.inner.Velocities {
		twice += float64(b.inner.Masses[i] * v.LenSq())
	}
	return twice / 2
}

// ElasticEnergy returns the energy stored in the springs and tetrahedra, in joules.
func (b *Body) ElasticEnergy() float64 { return b.inner.ElasticEnergy() }

// AppendTorn appends the numbers of the springs that have torn, as in the model.
func (b *Body) AppendTorn(dst []int32) []int32 {
	for i, torn := range b.inner.Torn() {
		if torn {
			dst = append(dst, int32(i))
		}
	}
	return dst
}

// A Report says how the solve of a body's last step went.
type Report struct {
	_ [0]func()
	// Converged is false if Implicit ran out of iterations, and kept the state of
	// least energy that it had found; or if any solver overflowed, and stopped the body where it was.
	Converged bool
	// Iterations counts Implicit's conjugate gradient iterations, or the others' substeps.
	Iterations int
	// Residual is the force that Implicit left unbalanced, for each kilogram, as a root mean square.
	Residual float64
	// Failures counts the steps so far that did not converge.
	Failures int
}

// Report says how the last step went.
func (b *Body) Report() Report {
	r := &b.inner.Report
	return Report{Converged: !r.Failed, Iterations: int(r.Iterations), Residual: r.Residual, Failures: int(b.inner.Failures)}
}
