package destruct

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// Blast is an explosion.
type Blast struct {
	_ [0]func()
	// Impulse is the newton-seconds on each square metre that faces it from close by. That fades to nothing at Radius.
	Radius, Impulse float64
	// Filter picks the bodies that it acts on. The others shield nothing.
	Filter *physics.Filter
}

// Explode cuts the breakable bodies that catch more of a blast than their threshold, nearest first, and then pushes dynamic bodies and
// characters. It reaches only what can be seen from its centre once the cuts are made. A body with no Impulse or Strength has no threshold.
func Explode(w *physics.World, center geom.Vec3, blast *Blast) ([]Event, error) {
	o := cmp.Or(blast, &Blast{})
	if err := errors.Join(
		limits.CheckPoint("the explosion's centre", center),
		limits.CheckNumber("the explosion's radius", o.Radius, 1e-9, limits.MaxDistance),
		limits.CheckNumber("the explosion's impulse", o.Impulse, 0, limits.MaxForce),
	); err != nil {
		return nil, err
	}
	p := partOf(w)
	defer p.announce()
	p.survey()
	e := explosion{part: p, Wave: body.Wave{Center: center, Radius: o.Radius, ImpulsePerArea: o.Impulse}, clear: map[physics.BodyID]bool{}, filter: o.Filter}
	e.place()
	err := cmp.Or(e.cut(), e.push())
	return e.events, err
}

type explosion struct {
	*part
	body.Wave
	filter *physics.Filter
	// clear has the bodies that shield nothing: what holds the charge, and what the blast has knocked out.
	clear  map[physics.BodyID]bool
	events []Event
	// left is by event.
	left []float64
}

// place moves a centre that is on a wall, or just in it, out to the nearer side.
func (e *explosion) place() {
	standoff := e.Radius / 200
	for _, near := range e.face.AppendInBox(nil, geom.BoxOf(e.Center).Grown(standoff), e.filter) {
		b, _ := e.world.Bodies.ByID(uint64(near.ID()))
		r, touches := b.DistanceTo(e.Center, standoff)
		switch {
		case !touches:
		case b.Holds(&r):
			e.clear[near.ID()] = true
		case r.Normal != geom.Vec3{}:
			if front, ok := frontAt(b.Form, r.PointA, standoff); ok && math.Abs(r.Distance) < standoff/10 {
				r.Normal, r.Distance = front, 0
			}
			e.Center = e.Center.AddScaled(b.Frame.Rotate(r.Normal), standoff-r.Distance)
		}
	}
}

// frontAt returns the normal of the triangle that a point of a form lies in, whose side would otherwise be left to rounding.
func frontAt(f *form.Form, point geom.Vec3, reach float64) (front geom.Vec3, ok bool) {
	for axis := range 3 {
		along := geom.Vec3{}.With(axis, reach)
		if hit, found := query.Ray(f, point.Sub(along), along, 2); found && hit.Triangle >= 0 {
			if hit.Back {
				return hit.Normal.Neg(), true
			}
			return hit.Normal, true
		}
	}
	return front, false
}

// waveAt returns the wave as one body gets it.
func (e *explosion) waveAt(b *body.Body) *body.Wave {
	sight := *cmp.Or(e.filter, &physics.Filter{})
	accept := sight.Accept
	sight.Sensors, sight.Accept = false, func(other physics.Body) bool {
		return !e.clear[other.ID()] && uint64(other.ID()) != b.ID && (accept == nil || accept(other))
	}
	wave := e.Wave
	wave.Reaches = func(point geom.Vec3) bool {
		_, shielded := e.face.Raycast(geom.Ray{Origin: e.Center, Direction: point.Sub(e.Center)}, body.Nearly, &sight)
		return !shielded
	}
	return &wave
}

func (e *explosion) inReach() []physics.Body {
	return e.face.AppendInBox(nil, geom.BoxOf(e.Center).Grown(e.Radius), e.filter)
}

func (e *explosion) cut() (err error) {
	type target struct {
		id       uint64
		distance float64
		point    geom.Vec3
	}
	var targets []target
	for _, near := range e.inReach() {
		if b, _ := e.world.Bodies.ByID(uint64(near.ID())); e.at(b.Slot()) != nil {
			if r, ok := b.DistanceTo(e.Center, e.Radius); ok {
				targets = append(targets, target{b.ID, max(r.Distance, 0), b.Frame.Apply(r.PointA)})
			}
		}
	}
	slices.SortStableFunc(targets, func(a, b target) int { return cmp.Compare(a.distance, b.distance) })
	for _, t := range targets {
		if r := e.find(t.id); r != nil {
			err = cmp.Or(err, e.strike(r, t.point, t.distance))
		}
	}
	return err
}

// strike cuts one body, whose nearest point is at a distance.
func (e *explosion) strike(r *record, point geom.Vec3, distance float64) (err error) {
	if r, err = e.current(r); err != nil {
		return err
	}
	b := e.world.Body(e.slotOf(r))
	_, _, caught := b.Catch(e.waveAt(b))
	if caught > 0 && r.Frozen {
		if err := e.cutBy(r, r.nextCut(Thawed, b.Mass.Center.Add(r.Origin)), 0); err != nil {
			return err
		}
		r = e.find(r.ID)
	}
	threshold, depth := r.family.Impulse, 0.0
	if threshold == 0 && r.family.Strength.Given && caught > 0 {
		depth = max(thicknessOf(r.wallAt(b.Frame.ApplyInverse(point).Add(r.Origin))), r.family.Thinnest)
		threshold = r.family.Strength.punching(depth)
	}
	if !(caught > threshold) || !e.mayBreak(r) {
		return nil
	}
	// The crater is a ball about the centre, which reaches up to half way from the body to where the blast ends, and through a wall that it is too strong for.
	reach := distance + max(float64((e.Radius-distance)*(1-threshold/caught)/2), float64(1.2*depth))
	local := b.Frame.ApplyInverse(e.Center)
	radius := max(math.Sqrt(max(float64(reach*reach)-b.Form.Box.ClosestPoint(local).DistSq(local), 0)), r.narrowestHole())
	if r.family.Radius > 0 {
		return e.cutBy(r, e.hitCut(r, ByBlast, point, r.family.Radius), caught-threshold)
	}
	return e.cutBy(r, e.hitCut(r, ByBlast, e.Center, radius), caught-threshold)
}

// thicknessOf returns the least side of the box that has the same inertia.
func thicknessOf(m geom.MassProperties) float64 {
	moments, _ := m.Principal()
	return math.Sqrt(max(6*(moments.X+moments.Y+moments.Z-float64(2*moments.MaxComponent()))/m.Mass, 0))
}

// cutBy makes a cut, after which some of the impulse is left for its fragments.
func (e *explosion) cutBy(r *record, cut Cut, left float64) error {
	event, err := e.apply(r, cut, nil)
	if event.Cut.body != 0 {
		e.events, e.left = append(e.events, event), append(e.left, left)
	}
	for _, fragment := range event.Fragments {
		e.clear[fragment.ID()] = true
	}
	return err
}

// A knocker is an extension whose bodies take impulses although they are kinematic.
type knocker interface {
	Knock(id uint64, impulse geom.Vec3)
}

// shares returns how much of the wave each new fragment gets. They do not shield each other, so together they would get more than their parent had left.
func (e *explosion) shares() map[physics.BodyID]float64 {
	shares := map[physics.BodyID]float64{}
	for i, event := range e.events {
		var sum float64
		for _, fragment := range event.Fragments {
			if b, ok := e.world.Bodies.ByID(uint64(fragment.ID())); ok {
				_, _, caught := b.Catch(e.waveAt(b))
				sum += caught
			}
		}
		for _, fragment := range event.Fragments {
			shares[fragment.ID()] = min(e.left[i]/sum, 1)
		}
	}
	return shares
}

func (e *explosion) push() (err error) {
	shares := e.shares()
	for _, near := range e.inReach() {
		switch b, _ := e.world.Bodies.ByID(uint64(near.ID())); {
		case b.IsDynamic():
			wave := e.waveAt(b)
			if share, fresh := shares[near.ID()]; fresh {
				wave.ImpulsePerArea *= share
			}
			if velocity, spin, struck := b.Blasted(wave); struck {
				err = cmp.Or(err, e.world.SetVelocities(b.Slot(), velocity, spin))
			}
		case b.IsKinematic():
			impulse, _, _ := b.Catch(e.waveAt(b))
			for extension := range e.face.Extensions() {
				if k, ok := extension.(knocker); ok && impulse != (geom.Vec3{}) {
					k.Knock(b.ID, impulse)
				}
			}
		}
	}
	return err
}
