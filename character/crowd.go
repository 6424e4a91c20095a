package character

import (
	"cmp"
	"errors"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/stored"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

// state is all that a snapshot stores of a character, by these names.
type state struct {
	Body uint64
	settings

	Walk                   geom.Vec3
	WantsCrouch, Crouching bool
	// Stride is as much of Walk as it has taken up. To that it adds Carry, the
	// velocity that the ground gives it, or else Drift, its free flight.
	Stride, Carry, Drift geom.Vec3
	// Skid is how fast a push has left it sliding over the ground. Knocked says that
	// its flight comes from one, and so ends in a skid.
	Skid    geom.Vec3
	Knocked bool
	// Blocked is the part of Stride that walls stopped in the last step.
	Blocked geom.Vec3
	// Borne is how much more of its weight, in newtons, the ground has shown that it can bear than its mass vouches for.
	Borne float64
	// Fresh says that it has yet to take a step.
	Fresh bool
	// Ground is the id of what it stands on, or zero. GroundOffset leads there from its feet.
	Ground                     uint64
	GroundOffset, GroundNormal geom.Vec3
}

func (s *state) leaveGround() {
	if s.Ground != 0 {
		s.Drift, s.Knocked, s.Skid = s.Carry.Add(s.Skid), s.Skid != geom.Vec3{}, geom.Vec3{}
		s.Ground, s.Carry, s.GroundOffset, s.GroundNormal = 0, geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
	}
}

func (s *state) velocity() geom.Vec3 { return s.Stride.Add(s.Carry).Add(s.Skid).Add(s.Drift) }

// The stances, as indices.
const (
	standing = iota
	crouching
)

func (s *state) stance() int {
	if s.Crouching {
		return crouching
	}
	return standing
}

// record is a character's state, with what follows from it.
type record struct {
	state
	// capsules are what moves, and bodyForms what the world sees.
	capsules, bodyForms [2]*form.Form
	// probe is a small ball that feels for the tops of steps.
	probe *form.Form
	// leastRise is the least upward part of the normal of ground, and steepest its greatest gradient.
	leastRise, steepest float64
	// spare is the body's traits in the other stance, kept so that a change need not allocate.
	spare *body.Traits

	// Within a step, feet is where it has got to, and anchor that point in the ground's frame.
	feet, anchor geom.Vec3
	// lag is how far it falls short of its velocity, having got that part of the way through
	// the step. pushedBy is the level normal of a body that is driving it along.
	lag, pushedBy geom.Vec3
	// traction is the change of velocity that its feet can still resist.
	traction float64
	// reachable bounds the velocities that the bodies round it could give it.
	reachable geom.Box
}

func (r *record) makeForms() {
	for stance, height := range [2]float64{r.Height, r.CrouchHeight} {
		low, high := geom.Vec3{Y: r.Radius}, geom.Vec3{Y: height - r.Radius}
		r.capsules[stance], r.bodyForms[stance] = form.NewCapsule(low, high, r.Radius), form.NewCapsule(low, high, r.Radius-r.skin())
	}
	r.probe = form.NewSphere(geom.Vec3{}, r.Radius/8)
	const rounding = 1e-6 // so that a slope of just the limit can be walked
	r.leastRise, r.steepest = fmath.Cos(r.SlopeLimit)-rounding, fmath.Tan(r.SlopeLimit)
}

// crowd is the characters of one world.
type crowd struct {
	public  *physics.World
	world   *world.World
	records []record // in rising order of Body
	mover   mover

	// These last for one step.
	hits     []hit
	reported []reportedHit
	meetings []meeting
	presses  []press
}

var kind = physics.RegisterExtension(&physics.ExtensionKind{
	Name: "character", Rank: 10, Decode: decode,
	New: func(w *physics.World) physics.Extension {
		return &crowd{public: w, world: world.Of(w), mover: mover{island: island{seen: map[int32]bool{}}}}
	},
})

func (c *crowd) search(body uint64) (int, bool) {
	low, high := 0, len(c.records)
	for low < high { // slices.BinarySearchFunc would copy each record that it looks at
		if middle := (low + high) / 2; c.records[middle].Body < body {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(c.records) && c.records[low].Body == body
}

func (c *crowd) find(body uint64) *record {
	if at, found := c.search(body); found {
		return &c.records[at]
	}
	return nil
}

func (c *crowd) insert(r record) {
	at, _ := c.search(r.Body)
	c.records = slices.Insert(c.records, at, r)
}

// BeforeStep moves each character through the world as it stands, and gives its
// body the velocity to get there.
func (c *crowd) BeforeStep(dt float64) error {
	c.records = slices.DeleteFunc(c.records, func(r record) bool {
		_, exists := c.world.Bodies.ByID(r.Body)
		return !exists
	})
	for i := range c.records {
		body, _ := c.world.Bodies.ByID(c.records[i].Body)
		c.records[i].feet = body.Frame.Position
	}
	c.mover.strayed, c.meetings = 0, c.meetings[:0]
	err := cmp.Or(c.each(dt, (*mover).collide), c.each(dt, (*mover).advance))
	c.reportHits()
	return cmp.Or(err, c.each(dt, (*mover).limitPush))
}

// AfterStep lets the characters follow what the step did to the bodies round them.
func (c *crowd) AfterStep(dt float64) error {
	c.listPresses(dt)
	return c.each(dt, (*mover).follow)
}

func (c *crowd) each(dt float64, phase func(*mover) error) error {
	var failure error
	for i := range c.records {
		r := &c.records[i]
		if body, ok := c.world.Bodies.ByID(r.Body); ok && body.IsKinematic() {
			c.mover.take(c, r, body, dt)
			failure = cmp.Or(failure, named(body.Name, phase(&c.mover)))
		} else {
			r.leaveGround()
			r.Stride, r.Drift, r.Knocked = geom.Vec3{}, geom.Vec3{}, false
		}
	}
	return failure
}

type savedCrowd []record

func (c *crowd) Save() physics.ExtensionState {
	if len(c.records) == 0 {
		return nil
	}
	return savedCrowd(slices.Clone(c.records))
}

func (c *crowd) Restore(saved physics.ExtensionState) {
	records, _ := saved.(savedCrowd)
	c.records = append(c.records[:0], records...)
}

// Take replaces the records of some bodies with those in a saved crowd.
func (c *crowd) Take(from physics.ExtensionState, of func(physics.BodyID) bool) {
	c.records = slices.DeleteFunc(c.records, func(r record) bool { return of(physics.BodyID(r.Body)) })
	saved, _ := from.(savedCrowd)
	for i := range saved {
		if of(physics.BodyID(saved[i].Body)) {
			c.insert(saved[i])
		}
	}
}

// Forget drops the character of a removed body, whose id has come back.
func (c *crowd) Forget(id physics.BodyID) {
	if at, found := c.search(uint64(id)); found {
		c.records = slices.Delete(c.records, at, at+1)
	}
}

// Reach returns how far outside its body a character feels for steps and walls. Its body's velocity
// does not yet show a jump or a new walk, so that is allowed for too.
func (c *crowd) Reach(id physics.BodyID) float64 {
	r := c.find(uint64(id))
	if r == nil {
		return 0
	}
	return r.StepHeight + r.Radius + r.Height - r.CrouchHeight + float64((r.Walk.Len()+r.velocity().Len())*c.world.LastTimestep())
}

func (c *crowd) Hash(into *physics.Hash) {
	h := (*wire.Hash)(into)
	for i := range c.records {
		wire.HashRow(h, &c.records[i].state)
	}
}

func (s savedCrowd) Encode(to *physics.Encoder) {
	e := stored.Writing(to)
	states := make([]state, len(s))
	for i := range s {
		states[i] = s[i].state
	}
	wire.WriteTable(&e.Writer, states)
}

func decode(from *physics.Decoder) physics.ExtensionState {
	d := stored.Reading(from)
	var saved savedCrowd
	for i, s := range wire.ReadTable[state](&d.Reader) {
		err := cmp.Or(s.check(), s.checkMotion())
		if s.Body == 0 || i > 0 && s.Body <= saved[i-1].Body {
			err = errors.New("its id is out of order")
		}
		if err != nil {
			d.Fail("character %d: %w", s.Body, err)
			return nil
		}
		saved = append(saved, record{state: s})
		saved[i].makeForms()
	}
	return saved
}
