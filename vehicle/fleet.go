package vehicle

import (
	"cmp"
	"errors"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/stored"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

// state and wheel are what a snapshot stores, by these names.
type state struct {
	Body     uint64
	TopSpeed float64
	controls
}

type wheel struct {
	fitting
	// Length is how far it hangs below Position.
	Length             float64
	Steer, Spin, Angle float64
	// Ground is the id of what it touches, or zero.
	Ground        uint64
	Point, Normal geom.Vec3
	// The forces of the last step, from which the next one starts: out of the
	// ground, along the wheel's heading, and to its left.
	Load, Traction, Side float64
	Skid                 float64
}

type record struct {
	state
	wheels []wheel
}

// fleet is the vehicles of one world.
type fleet struct {
	world   *world.World
	records []record // in rising order of Body
	driver  driver
}

var kind = physics.RegisterExtension(&physics.ExtensionKind{
	Name: "vehicle", Rank: 20, Decode: decode,
	New: func(w *physics.World) physics.Extension { return &fleet{world: world.Of(w)} },
})

func (f *fleet) search(body uint64) (int, bool) {
	return slices.BinarySearchFunc(f.records, body, func(r record, body uint64) int { return cmp.Compare(r.Body, body) })
}

func (f *fleet) put(r record) {
	if at, found := f.search(r.Body); found {
		f.records[at] = r
	} else {
		f.records = slices.Insert(f.records, at, r)
	}
}

// findGround puts a vehicle's wheels on what is under them.
func (f *fleet) findGround(r *record) {
	if body, ok := f.world.Bodies.ByID(r.Body); ok {
		f.driver.take(f.world, r, body, 0)
		f.driver.castAll(0)
	}
}

// BeforeStep turns the springs and the tyres into forces.
func (f *fleet) BeforeStep(dt float64) error {
	f.records = slices.DeleteFunc(f.records, func(r record) bool {
		_, exists := f.world.Bodies.ByID(r.Body)
		return !exists
	})
	var failure error
	for i := range f.records {
		if body, _ := f.world.Bodies.ByID(f.records[i].Body); body.IsDynamic() {
			f.driver.take(f.world, &f.records[i], body, dt)
			failure = cmp.Or(failure, f.driver.step())
		}
	}
	return failure
}

// AfterStep puts the wheels back on the ground, so that they are drawn there.
func (f *fleet) AfterStep(float64) error {
	for i := range f.records {
		if body, ok := f.world.Bodies.ByID(f.records[i].Body); ok && f.world.Awake(body.Slot()) {
			f.findGround(&f.records[i])
		}
	}
	return nil
}

type savedFleet []record

// copyRecords reuses the memory of dst, and shares none with from.
func copyRecords(dst, from []record) []record {
	dst = slices.Grow(dst[:0], len(from))[:len(from)]
	for i := range from {
		dst[i] = record{from[i].state, append(dst[i].wheels[:0], from[i].wheels...)}
	}
	return dst
}

func (f *fleet) Save() physics.ExtensionState {
	if len(f.records) == 0 {
		return nil
	}
	return savedFleet(copyRecords(nil, f.records))
}

func (f *fleet) Restore(saved physics.ExtensionState) {
	records, _ := saved.(savedFleet)
	f.records = copyRecords(f.records, records)
}

// Take replaces the records of some bodies with those in a saved fleet.
func (f *fleet) Take(from physics.ExtensionState, of func(physics.BodyID) bool) {
	f.records = slices.DeleteFunc(f.records, func(r record) bool { return of(physics.BodyID(r.Body)) })
	saved, _ := from.(savedFleet)
	for _, r := range saved {
		if of(physics.BodyID(r.Body)) {
			f.put(record{r.state, slices.Clone(r.wheels)})
		}
	}
}

// Forget drops a body's wheels.
func (f *fleet) Forget(id physics.BodyID) {
	if at, found := f.search(uint64(id)); found {
		f.records = slices.Delete(f.records, at, at+1)
	}
}

// Reach returns how far outside its body's shape a vehicle's wheels can touch.
func (f *fleet) Reach(id physics.BodyID) (reach float64) {
	at, found := f.search(uint64(id))
	if body, exists := f.world.Bodies.ByID(uint64(id)); found && exists {
		for i := range f.records[at].wheels {
			w := &f.records[at].wheels[i]
			reach = max(reach, body.Form.Box.ClosestPoint(w.Position).Dist(w.Position)+w.Travel+w.Radius)
		}
	}
	return reach
}

func (f *fleet) Hash(into *physics.Hash) {
	h := (*wire.Hash)(into)
	for i := range f.records {
		wire.HashRow(h, &f.records[i].state)
		wire.HashRows(h, f.records[i].wheels)
	}
}

func (s savedFleet) Encode(to *physics.Encoder) {
	e := stored.Writing(to)
	states, counts, wheels := make([]state, len(s)), make([]uint8, len(s)), []wheel{}
	for i := range s {
		states[i], counts[i], wheels = s[i].state, uint8(len(s[i].wheels)), append(wheels, s[i].wheels...)
	}
	wire.WriteTable(&e.Writer, states)
	e.Bytes(counts)
	wire.WriteTable(&e.Writer, wheels)
}

func decode(from *physics.Decoder) physics.ExtensionState {
	d := stored.Reading(from)
	states, counts, wheels := wire.ReadTable[state](&d.Reader), d.Bytes(), wire.ReadTable[wheel](&d.Reader)
	var saved savedFleet
	for i, s := range states {
		if i >= len(counts) || int(counts[i]) > len(wheels) {
			d.Fail("vehicle %d: its wheels are missing", s.Body)
			return nil
		}
		r := record{s, wheels[:counts[i]]}
		wheels = wheels[counts[i]:]
		err := r.check()
		if s.Body == 0 || i > 0 && s.Body <= saved[i-1].Body {
			err = errors.New("its id is out of order")
		}
		for k := range r.wheels {
			w := &r.wheels[k]
			err = cmp.Or(err, new(w.state()).check())
			for _, value := range [...]float64{w.Length, w.Steer, w.Point.Len(), w.Normal.Len()} {
				err = cmp.Or(err, limits.CheckNumber("a wheel's motion", value, -1e30, 1e30))
			}
		}
		if err != nil {
			d.Fail("vehicle %d: %w", s.Body, err)
			return nil
		}
		saved = append(saved, r)
	}
	return saved
}
