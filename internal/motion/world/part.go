package world

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// A Part steps some bodies of a world again, in a small world of their own. What they come near is copied
// there from the record as it is needed: static, or kinematic and steered along its recorded path. What they
// touch is simulated with them.
type Part struct {
	Whole, Small *World
	// Enlisted is told of bodies that have come to be simulated, and of static obstacles, which need their extensions too.
	// Reach says how far outside itself a simulated body feels.
	Enlisted func(ids []uint64)
	Reach    func(id uint64) float64

	// record is the whole world at the small one's tick, or at the last that there is, which was gliding seconds ago.
	record   *Snapshot
	recorded uint64
	gliding  float64
	past     body.Past

	members []member
	// byID gives the place in members of each that the record has not dropped.
	byID map[uint64]int
	// awaited is the chosen bodies that the record does not have yet.
	awaited []member
	joints  []copiedJoint
	// ignored and wasIgnored are the pairs that were copied at this tick and the last, by id.
	ignored, wasIgnored [][2]uint64
	touched             int
	trail               trail

	// jointsAt lists the record's joints round each body, once a body has needed it.
	jointsAt       table.Edges
	linked         []int32
	kinematic      map[*body.Traits]*body.Traits
	near, others   []int32
	ids, obstacles []uint64
	empty          Snapshot
}

// A role is what a body of the small world is there for.
type role uint8

const (
	follower role = iota
	touched
	chosen
	added // to the small world, by the caller
)

type member struct {
	// Ref is the body's in the small world, and source its slot in the record.
	table.Ref
	source int32
	role   role
	// traits are those that the record last gave it.
	traits *body.Traits
	// dropped says that the record has ceased to have it.
	dropped bool
}

type copiedJoint struct {
	id       uint64
	source   int32
	settings joint.Settings
	dropped  bool
}

// mostTouchedInTurn is the number of touched bodies up to which those that they touch are simulated too. A stack of
// crates is then whole, and a large pile is cut off near the chosen bodies.
const mostTouchedInTurn = 8

// Begin empties the small world, and fills it for some bodies of the whole one, as a record has them.
func (p *Part) Begin(record *Snapshot, slots []int32) {
	small := p.Small
	p.empty.header, p.empty.cached, p.empty.origin = record.header, record.cached, small.identity
	small.restore(&p.empty)
	small.Islands.KeepBatched = true
	p.members, p.awaited, p.joints, p.ignored, p.touched = p.members[:0], p.awaited[:0], p.joints[:0], p.ignored[:0], 0
	p.obstacles = p.obstacles[:0]
	p.trail.clear()
	if clear(p.byID); p.byID == nil {
		p.byID = map[uint64]int{}
	}
	const mostKinds = 4096
	if p.kinematic == nil || len(p.kinematic) > mostKinds {
		p.kinematic = map[*body.Traits]*body.Traits{}
	}
	for _, slot := range slots {
		p.awaited = append(p.awaited, member{Ref: p.Whole.Body(slot).Ref, source: slot})
	}
	p.setRecord(record, 0)
	p.enlistAwaited()
	p.gather(small.dt)
	small.findTouches()
}

func (p *Part) setRecord(record *Snapshot, gliding float64) {
	p.record, p.recorded, p.gliding = record, record.Steps(), gliding
	p.Outdate()
}

// Outdate says that the record may have changed.
func (p *Part) Outdate() {
	for _, slot := range p.linked {
		p.jointsAt.Unlink(slot)
	}
	p.linked = p.linked[:0]
	p.past.Outdate()
}

// Recorded returns the tick of the record that is being followed.
func (p *Part) Recorded() uint64 { return p.recorded }

// row returns a member as a record has it, or nil.
func (m *member) row(record *Snapshot) *body.Saved {
	if row := record.bodies.At(m.source); row != nil && row.ID == m.ID {
		return row
	}
	return nil
}

// body returns a member in the small world, or nil if it has been removed.
func (p *Part) body(m *member) *body.Body {
	if b, ok := p.Small.Bodies.ByID(m.ID); ok && b.Ref == m.Ref {
		return b
	}
	return nil
}

// Simulates reports whether the small world steps a body for itself.
func (p *Part) Simulates(id uint64) bool {
	at, known := p.byID[id]
	return known && p.members[at].role != follower
}

func (p *Part) enlistAwaited() {
	p.awaited = slices.DeleteFunc(p.awaited, func(m member) bool {
		if m.row(p.record) == nil {
			return false
		}
		if at := p.copyBody(m.source); p.members[at].role != added {
			p.enlist(at, chosen)
		}
		return true
	})
}

// noteAdded makes members of the bodies that the caller has put in the small world.
func (p *Part) noteAdded() {
	for slot := range p.Small.Bodies.Slots.Used.All() {
		b := p.Small.Body(slot)
		if at, known := p.byID[b.ID]; !known || p.members[at].Ref != b.Ref {
			if known {
				p.members[at].dropped = true
			}
			p.byID[b.ID], p.members = len(p.members), append(p.members, member{Ref: b.Ref, role: added})
		}
	}
}

// copyBody makes a follower of a body of the record, unless it is a member already, and returns its place.
func (p *Part) copyBody(source int32) int {
	row := p.record.bodies.At(source)
	if at, known := p.byID[row.ID]; known {
		return at
	}
	small := p.Small
	b := small.Bodies.Add(p.followerTraits(row.Traits), row.Pose(), row.ID, small.nextGeneration())
	if b.Name, b.UserData = row.Name, row.UserData; b.IsStatic() && !b.Sensor {
		p.obstacles = append(p.obstacles, b.ID)
	}
	p.place(b, row)
	b.SetVelocities(geom.Vec3{}, geom.Vec3{})
	b.Force, b.Torque = geom.Vec3{}, geom.Vec3{}
	small.Bodies.BoxAfresh(b.Slot(), small.Gravity, small.dt)
	p.byID[row.ID], p.members = len(p.members), append(p.members, member{Ref: b.Ref, source: source, traits: row.Traits})
	return len(p.members) - 1
}

func (p *Part) place(b *body.Body, row *body.Saved) {
	if b.MoveAs(&row.Body); p.gliding > 0 && row.Moves() {
		b.CenterAt(row.GlidedFor(p.gliding))
	}
}

func (p *Part) followerTraits(own *body.Traits) *body.Traits {
	if !own.IsDynamic() {
		return own
	}
	if p.kinematic[own] == nil {
		settings := own.Settings
		settings.Motion = body.Kinematic
		p.kinematic[own], _ = body.NewTraits(own.Form, settings) // these have passed stricter checks
	}
	return p.kinematic[own]
}

// enlist has a follower simulated from its recorded state, with all that joints hold to it.
func (p *Part) enlist(first int, as role) {
	p.ids, p.others = p.ids[:0], p.others[:0]
	if m := &p.members[first]; m.role != follower {
		m.role = max(m.role, as)
		return
	}
	p.simulate(first, as)
	for next := 0; next < len(p.ids); next++ { //nolint:intrange // The list grows on the way.
		for _, slot := range p.jointsOf(p.members[p.byID[p.ids[next]]].source) {
			p.others = append(p.others, slot)
			for _, end := range p.record.joints.At(slot).Bodies {
				if end == 0 {
					continue
				}
				if at := p.copyBody(end); p.members[at].role == follower && p.members[at].traits.IsDynamic() {
					p.simulate(at, touched)
				}
			}
		}
	}
	slices.Sort(p.others)
	p.others = slices.Compact(p.others)
	for _, couplings := range [2]bool{false, true} { // a coupling comes after the joints that it ties
		for _, slot := range p.others {
			if j := p.record.joints.At(slot); j.Kind == joint.Coupling == couplings && p.Small.copyJoint(&j.Joint, p.record.ends(j)) {
				p.joints = append(p.joints, copiedJoint{id: j.ID, source: slot, settings: j.Settings})
			}
		}
	}
	p.Enlisted(p.ids)
}

func (p *Part) simulate(at int, as role) {
	m, small := &p.members[at], p.Small
	b, row := p.body(m), m.row(p.record)
	if b == nil || row == nil {
		return
	}
	slot, events := b.Slot(), len(small.Log.Pending)
	_ = small.SetTraits(slot, row.Traits)          // it gains no speed, and loses no dynamic body of a joint
	small.Log.Pending = small.Log.Pending[:events] // to the caller it has not woken
	p.place(b, row)
	small.Bodies.Displace(slot, small.Gravity, small.dt)
	b.History, small.Bodies.Nodes[slot] = row.History, row.Node()
	small.Islands.SetAwake(slot, row.Awake)
	small.Bodies.Stirred.Put(slot, row.Awake)
	if m.role, p.ids = as, append(p.ids, m.ID); as == touched {
		p.touched++
	}
}

func (p *Part) jointsOf(source int32) (slots []int32) {
	if len(p.linked) == 0 {
		for slot, j := range p.record.joints.All() {
			p.jointsAt.Link(slot, j.Bodies[0], j.Bodies[1])
			p.linked = append(p.linked, slot)
		}
	}
	for e := range p.jointsAt.Of(source) {
		slots = append(slots, e.Slot())
	}
	slices.Sort(slots)
	return slots
}

// copyJoint makes a joint like another between the bodies that have two ids, and reports whether it could.
func (w *World) copyJoint(from *joint.Joint, ids [2]uint64) bool {
	ends := [2]int32{w.Bodies.SlotOf(ids[0]), w.Bodies.SlotOf(ids[1])}
	if ends[0] == 0 && ids[0] != 0 || ends[1] == 0 && ids[1] != 0 {
		return false
	}
	unturned := geom.Pose{Rotation: geom.Quat{W: 1}}
	j, err := w.Joints.Add(from.Settings, ends, [2]geom.Pose{unturned, unturned}, from.ID, w.nextGeneration())
	if err != nil {
		return false
	}
	j.Name = from.Name
	j.StandAs(from)
	if w.Awake(j.Bodies[0]) || w.Awake(j.Bodies[1]) {
		w.wakeJoined(j)
	}
	w.refilter(j.Bodies[0], j.Bodies[1])
	return true
}

// wakeJoined restarts no wait for sleep of a body that is awake already.
func (w *World) wakeJoined(j *joint.Joint) {
	w.Islands.Wake(j.Bodies[0])
	w.Islands.Wake(j.Bodies[1])
}

// gather copies what the simulated bodies may meet in a step, and enlists what they touch.
func (p *Part) gather(dt float64) {
	small := p.Small
	if p.noteAdded(); !p.past.Fresh() {
		p.past.Index(&p.Whole.Bodies, &p.record.bodies, p.gliding, dt)
	}
	// A blow may give any of them twice the speed of the fastest.
	speed := float64(small.Gravity.Len() * dt)
	for i := range p.members {
		if b := p.body(&p.members[i]); b != nil && p.members[i].role != follower {
			speed = max(speed, b.Velocity.Len()+float64(b.Force.Len()*b.InverseMass*dt))
		}
	}
	// A follower that is enlisted may lie before the one in hand, so it takes another pass.
	for done := map[int]bool{}; ; {
		count := len(done)
		for i := 0; i < len(p.members); i++ { //nolint:intrange // The list grows on the way.
			if p.members[i].role != follower && !done[i] {
				done[i] = true
				p.surround(i, float64(2*speed*dt), dt)
			}
		}
		if len(done) == count {
			break
		}
	}
	if p.copyIgnored(); len(p.obstacles) > 0 {
		p.Enlisted(p.obstacles)
		p.obstacles = p.obstacles[:0]
	}
}

func (p *Part) surround(at int, travel, dt float64) {
	m, small := p.members[at], p.Small
	b := p.body(&m)
	if b == nil || b.IsStatic() {
		return
	}
	slot, margin, reach := b.Slot(), float64(2*tuning.ContactMargin(b.Form.InnerRadius)), p.Reach(m.ID)
	if b.IsDynamic() { // what it feels, it pushes, as a car does with its wheels
		margin, reach = margin+reach, 0
	} else { // a character pushes what its body is just short of
		margin += float64(reach / 8)
	}
	p.near = p.past.AppendNear(p.near[:0], b.Form.Bounds(&b.Frame).Grown(travel+b.SwingIn(dt)+margin+reach))
	for _, source := range p.near {
		other := p.copyBody(source)
		if own := &p.members[other]; own.role != follower || !own.traits.IsDynamic() || m.role == touched && p.touched >= mostTouchedInTurn {
			continue
		}
		if p.touches(small.Body(slot), &p.members[other], margin, dt) {
			p.enlist(other, touched)
		}
	}
}

// touches reports whether a body touches a follower, or may within a step.
func (p *Part) touches(b *body.Body, m *member, margin, dt float64) bool {
	other, row := p.body(m), m.row(p.record)
	if other == nil || row == nil || b.Sensor || other.Sensor || b.Layers&other.Mask == 0 || other.Layers&b.Mask == 0 {
		return false
	}
	reach := margin + float64(b.Velocity.Dist(row.Velocity)*dt) + b.SwingIn(dt) + row.SwingIn(dt)
	if b.Center.Dist(other.Center) > b.OuterRadius+other.OuterRadius+reach {
		return false
	}
	relative := other.Frame.RelativeTo(&b.Frame)
	var result query.Result
	return query.Distance(b.Form, other.Form, &relative, reach, &result)
}

// copyIgnored has the members pass through each other as the record says.
func (p *Part) copyIgnored() {
	small := p.Small
	p.ignored, p.wasIgnored = p.wasIgnored[:0], p.ignored
	for _, key := range p.record.ignored.All() {
		a, b := table.Bodies(*key)
		if ids := [2]uint64{p.record.idAt(a), p.record.idAt(b)}; small.Bodies.SlotOf(ids[0]) != 0 && small.Bodies.SlotOf(ids[1]) != 0 {
			p.ignored = append(p.ignored, ids)
		}
	}
	change := func(pairs, others [][2]uint64, ignore bool) {
		for _, ids := range pairs {
			if a, b := small.Bodies.SlotOf(ids[0]), small.Bodies.SlotOf(ids[1]); a != 0 && b != 0 && !slices.Contains(others, ids) {
				small.Ignore(a, b, ignore)
			}
		}
	}
	change(p.wasIgnored, p.ignored, false)
	change(p.ignored, p.wasIgnored, true)
}

// findTouches notes what touches what, and is in which sensor, with no events. A step then reports only what is new.
func (w *World) findTouches() {
	w.beginTeam()
	defer w.endStep()
	w.broadPhase(true)
	w.Contacts.Sense()
	for pair := range w.Contacts.Active.All() {
		a, b := w.Body(w.Contacts.Heads[pair].A), w.Body(w.Contacts.Heads[pair].B)
		relative := b.Frame.RelativeTo(&a.Frame)
		var result query.Result
		w.Contacts.SetTouching(pair, query.Distance(a.Form, b.Form, &relative, tuning.ContactMargin(min(a.Size, b.Size))/8, &result))
	}
	w.Log.Pending = w.Log.Pending[:0]
}
