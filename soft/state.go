package soft

import (
	"cmp"
	"errors"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/elastic"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/stored"
	"github.com/scree3d/scree/physics"
)

// A state is a part in a snapshot.
type state struct {
	owner  *part // nil if it was read from bytes
	lastID BodyID
	bodies []savedBody
}

type savedBody struct {
	handle *Body
	identity
	memory
	structure *elastic.Structure
	status
	positions, velocities []geom.Vec3
	pins                  []elastic.Pin
	torn                  []bool
}

// status is a body's state of fixed size. Its names are part of the stored format.
type status struct {
	Settings  elastic.Settings
	Report    elastic.Report
	Failures  int64
	Asleep    bool
	StillTime float64
	Gravity   geom.Vec3
	Pace      float64
}

func (b *Body) status() status {
	in := b.inner
	return status{in.Settings, in.Report, in.Failures, in.Asleep, in.StillTime, b.gravity, in.Pace}
}

// copyInto returns a copy that reuses the lists of another.
func (m *memory) copyInto(old memory) memory {
	return memory{append(old.loads[:0], m.loads...), append(old.neighbors[:0], m.neighbors...), m.gravity}
}

// Save copies what changes, and shares each body's structure.
func (p *part) Save() physics.ExtensionState {
	if p.lastID == 0 {
		return nil
	}
	s := &state{owner: p, lastID: p.lastID, bodies: make([]savedBody, len(p.bodies))}
	for i, b := range p.bodies {
		in := b.inner
		s.bodies[i] = savedBody{
			handle: b, identity: b.identity, memory: b.copyInto(memory{}), structure: in.Structure,
			status:    b.status(),
			positions: slices.Clone(in.Positions), velocities: slices.Clone(in.Velocities), pins: slices.Clone(in.Pins), torn: slices.Clone(in.Torn()),
		}
	}
	return s
}

// Restore brings back the handles that this world had. With a snapshot from elsewhere, it keeps those whose id is there.
func (p *part) Restore(saved physics.ExtensionState) {
	s, _ := saved.(*state)
	if s == nil {
		s = &state{}
	}
	old := p.bodies
	for _, b := range old {
		b.part = nil
	}
	p.bodies, p.lastID = make([]*Body, len(s.bodies)), s.lastID
	for i := range s.bodies {
		from := &s.bodies[i]
		var b *Body
		if s.owner == p {
			b = from.handle
		} else if at, ok := slices.BinarySearchFunc(old, from.id, compareID); ok {
			b = old[at]
		} else {
			b = &Body{}
		}
		if b.inner == nil || b.inner.Structure != from.structure {
			b.inner = elastic.NewBody(from.structure, from.Settings)
		}
		b.part, b.identity, b.memory = p, from.identity, from.copyInto(b.memory)
		in := b.inner
		in.Settings, in.Report, in.Failures, in.Asleep, in.StillTime = from.Settings, from.Report, from.Failures, from.Asleep, from.StillTime
		in.Pace = from.Pace
		copy(in.Positions, from.positions)
		copy(in.Velocities, from.velocities)
		in.Pins = append(in.Pins[:0], from.pins...)
		in.SetTorn(from.torn)
		in.Refit()
		p.bodies[i] = b
	}
}

// Hash adds everything that later steps depend on.
func (p *part) Hash(into *physics.Hash) {
	h := (*wire.Hash)(into)
	if p.lastID != 0 {
		h.Uint(uint64(p.lastID))
	}
	for _, b := range p.bodies {
		in := b.inner
		h.Uint(uint64(b.id))
		h.Uint(in.Digest())
		wire.HashRow(h, new(b.status()))
		wire.HashRows(h, in.Positions)
		wire.HashRows(h, in.Velocities)
		wire.HashRows(h, in.Pins)
		wire.HashRows(h, in.Torn())
		wire.HashRows(h, b.loads)
		wire.HashRows(h, b.neighbors)
	}
}

// buildOf digests a rigid body's shape and settings, in a way that lasts through a snapshot on disk.
func buildOf(rigid *body.Body) uint64 {
	var h wire.Hash
	for _, v := range [...]geom.Vec3{rigid.Form.Box.Min, rigid.Form.Box.Max, rigid.Form.Mass.Center, rigid.SurfaceVelocity} {
		h.Vec3(v)
	}
	for _, x := range [...]float64{rigid.Form.Mass.Volume, rigid.Mass.Mass, rigid.Friction, rigid.GravityScale} {
		h.Float(x)
	}
	h.Uint(uint64(rigid.Motion)<<8 | uint64(rigid.Locked))
	return h.Sum()
}

// Encode writes the bodies by value, so that a world that never had them can take them.
func (s *state) Encode(to *physics.Encoder) {
	e := stored.Writing(to)
	w := &e.Writer
	w.Uint(uint64(s.lastID))
	w.Uint(uint64(len(s.bodies)))
	for i := range s.bodies {
		b := &s.bodies[i]
		w.Uint(uint64(b.id))
		w.Text(b.name)
		w.Uint(b.userData)
		wire.WriteTable(w, b.structure.Rest)
		wire.WriteTable(w, b.structure.Masses)
		wire.WriteTable(w, b.structure.Springs)
		wire.WriteTable(w, b.structure.Cells)
		wire.WriteTable(w, b.structure.Triangles)
		carried := optional.Or(b.skin, skin{})
		wire.WriteTable(w, carried.vertices)
		wire.WriteTable(w, carried.triangles)
		wire.WriteTable(w, []status{b.status})
		wire.WriteTable(w, b.positions)
		wire.WriteTable(w, b.velocities)
		wire.WriteTable(w, b.pins)
		wire.WriteTable(w, b.torn)
		wire.WriteTable(w, b.loads)
		wire.WriteTable(w, b.neighbors)
	}
}

func decodeState(from *physics.Decoder) physics.ExtensionState {
	d := stored.Reading(from)
	r := &d.Reader
	s := &state{lastID: BodyID(r.Uint())}
	const leastBytes = 16
	var previous BodyID
	for range r.Count(leastBytes) {
		b := decodeBody(r)
		if r.Err() != nil {
			break
		}
		if b.id <= previous || b.id > s.lastID {
			r.Fail("the soft bodies are out of order")
			break
		}
		if err := b.check(); err != nil {
			r.Fail("%s: %v", label(b.name, b.id), err)
			break
		}
		s.bodies, previous = append(s.bodies, b), b.id
	}
	return s
}

func decodeBody(r *wire.Reader) (b savedBody) {
	b.id, b.name, b.userData = BodyID(r.Uint()), r.Text(), r.Uint()
	b.structure = &elastic.Structure{
		Rest: wire.ReadTable[geom.Vec3](r), Masses: wire.ReadTable[float64](r),
		Springs: wire.ReadTable[elastic.Spring](r), Cells: wire.ReadTable[elastic.Cell](r), Triangles: wire.ReadTable[[3]int32](r),
	}
	if carried := (skin{wire.ReadTable[embedding](r), wire.ReadTable[[3]int32](r)}); len(carried.vertices) > 0 {
		b.skin = &carried
	}
	if rows := wire.ReadTable[status](r); len(rows) == 1 {
		b.status, b.gravity = rows[0], rows[0].Gravity
	}
	b.positions, b.velocities = wire.ReadTable[geom.Vec3](r), wire.ReadTable[geom.Vec3](r)
	b.pins, b.torn = wire.ReadTable[elastic.Pin](r), wire.ReadTable[bool](r)
	b.loads, b.neighbors = wire.ReadTable[load](r), wire.ReadTable[neighbor](r)
	return b
}

func (b *savedBody) check() error {
	if err := cmp.Or(b.structure.Finish(), checkSettings(&b.Settings)); err != nil {
		return err
	}
	if !(b.Pace >= 0 && b.Pace <= limits.MaxStep) {
		return errors.New("its pace is out of range")
	}
	points := len(b.structure.Rest)
	if len(b.positions) != points || len(b.velocities) != points || len(b.torn) != 0 && len(b.torn) != len(b.structure.Springs) {
		return errors.New("its lists differ in length")
	}
	for i, position := range b.positions {
		if !elastic.Placed(position) || !elastic.Placed(b.velocities[i]) {
			return errors.New("a position or a velocity is out of range")
		}
	}
	for i, pin := range b.pins {
		if pin.Vertex < 0 || int(pin.Vertex) >= points || i > 0 && pin.Vertex <= b.pins[i-1].Vertex || !elastic.Placed(pin.Point) {
			return errors.New("a pin is out of range or out of order")
		}
	}
	for _, l := range b.loads {
		if !l.Force.IsFinite() || !l.Torque.IsFinite() {
			return errors.New("a load is not finite")
		}
	}
	if b.skin != nil {
		return b.skin.check(points)
	}
	return nil
}
