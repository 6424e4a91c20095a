package joint

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
)

// State is the tables of a Store. A snapshot holds their rows, and the rest follows from those.
type State struct {
	All []Joint
	// Rows is each joint in the batch solver's form.
	Rows  []solver.Joint
	Edges table.Edges
	Slots table.Slots
	IDs   table.IDs
	// Active is the joints that have a body awake.
	Active table.Set
	// Unbatchable is those that the batch solver does not know, and Breakable those that have a strength.
	Unbatchable, Breakable table.Set
	// Limp is those that a fallen figure has: limited turns between dynamic bodies, with no motor.
	Limp   table.Set
	colors solver.Palette
	// couplings counts, for each joint, those that tie it.
	couplings []int32
}

// Store is a world's joints, by slot.
type Store struct {
	State
	Bodies *body.Store
	// Relinked says that joints have come, gone or changed their needs since it was last cleared.
	Relinked bool
	mirror   table.Mirror[Saved]
}

// Reset empties the state.
func (s *State) Reset() { *s = State{All: make([]Joint, 1), Rows: make([]solver.Joint, 1)} }

// ByID returns a joint that exists.
func (s *State) ByID(id uint64) (*Joint, bool) {
	if slot := s.IDs.Slot(id); slot != 0 {
		return &s.All[slot], true
	}
	return nil, false
}

// Add makes a joint between two frames that are given in the world. Slot 0 is the world itself.
// A Coupling finds its own bodies.
func (s *Store) Add(settings Settings, bodies [2]int32, frames [2]geom.Pose, id, generation uint64) (*Joint, error) {
	err := settings.Check()
	if err == nil && settings.Kind == Coupling {
		bodies, err = s.bodiesToCouple(settings.Mechanism)
	}
	if err = cmp.Or(err, s.IDs.Check(id), checkEnds(bodies, s.isDynamic(bodies[0]) || s.isDynamic(bodies[1])), limits.CheckPoint("anchor", frames[0].Position), limits.CheckPoint("anchor", frames[1].Position)); err != nil {
		return nil, err
	}
	slot := s.Slots.Take()
	table.Extend(&s.All, slot)
	j := &s.All[slot]
	if id == 0 && s.holdsLocal(&settings, bodies) {
		id = table.Local
	}
	ref := table.Ref{ID: s.IDs.Grant(id, slot), Generation: generation}
	*j = Joint{Durable: Durable{Ref: ref, Settings: settings, Bodies: bodies, Basis: frames[0].Rotation}, slot: slot}
	s.tie(j)
	for side, at := range bodies {
		b := &s.Bodies.All[at]
		j.Anchors[side], j.Frames[side] = b.Frame.ApplyInverse(frames[side].Position), b.Rotation.Inverse().Mul(frames[side].Rotation)
	}
	if j.Rest = frames[0].Position.Dist(frames[1].Position); j.Kind == Pulley || j.Kind == Coupling {
		j.Rest = s.Position(j)
	}
	s.link(j)
	return j, nil
}

// holdsLocal reports whether a joint would hold something that other machines lack.
func (s *Store) holdsLocal(settings *Settings, bodies [2]int32) bool {
	ids := s.Bodies.All[bodies[0]].ID | s.Bodies.All[bodies[1]].ID
	if settings.Kind == Coupling {
		ids |= settings.Mechanism.Joints[0] | settings.Mechanism.Joints[1]
	}
	return ids&table.Local != 0
}

func (s *Store) isDynamic(at int32) bool { return s.Bodies.Nodes[at].Dynamic }

func checkEnds(bodies [2]int32, eitherDynamic bool) error {
	switch {
	case bodies[0] == bodies[1]:
		return errors.New("it joins a body to itself")
	case !eitherDynamic:
		return errors.New("neither of its bodies is dynamic")
	}
	return nil
}

// bodiesToCouple returns a dynamic body of each of a Coupling's joints, so that they are one island.
func (s *Store) bodiesToCouple(m *Mechanism) ([2]int32, error) {
	var tied [2]*Joint
	for side, id := range m.Joints {
		tied[side], _ = s.ByID(id)
	}
	return endsToCouple(tied, s.isDynamic)
}

func endsToCouple(tied [2]*Joint, isDynamic func(at int32) bool) (bodies [2]int32, err error) {
	for side, j := range tied {
		if j == nil || j.Kind != Hinge && j.Kind != Slider || tied[0] == tied[1] {
			return bodies, errors.New("it needs two different joints, each a hinge or a slider")
		}
		if bodies[side] = j.Bodies[1]; !isDynamic(bodies[side]) {
			bodies[side] = j.Bodies[0]
		}
	}
	if bodies[0] == bodies[1] { // they are one island already
		bodies = tied[1].Bodies
	}
	return bodies, nil
}

// tie makes a Coupling and its joints know each other.
func (s *Store) tie(j *Joint) {
	if j.Kind == Coupling {
		j.tied = [2]int32{s.IDs.Slot(j.Mechanism.Joints[0]), s.IDs.Slot(j.Mechanism.Joints[1])}
	}
	s.countTies(j, 1)
}

func (s *Store) countTies(j *Joint, change int32) {
	if j.Kind == Coupling {
		s.couplings[j.Tied(0)] += change
		s.couplings[j.Tied(1)] += change
	}
}

func (s *Store) link(j *Joint) {
	j.color = s.colors.Free(j.Bodies[0], j.Bodies[1], false)
	s.linkColored(j)
	s.ClearForces(j)
}

func (s *Store) linkColored(j *Joint) {
	table.Extend(&s.Rows, j.Slot())
	table.Extend(&s.couplings, j.Slot())
	s.Edges.Link(j.Slot(), j.Bodies[0], j.Bodies[1])
	s.toggleColor(j)
	s.classify(j)
	s.activate(j)
}

// classify puts a joint in the sets that follow from its settings, and reports whether it has ceased to be limp or become so.
func (s *Store) classify(j *Joint) (changed bool) {
	slot, nodes := j.Slot(), s.Bodies.Nodes
	s.Unbatchable.Put(slot, j.Kind > Grab || j.Armature > 0 || j.hasBearing())
	s.Breakable.Put(slot, j.BreakForce > 0 || j.BreakTorque > 0)
	limp := (j.Kind == SwingTwist || j.Kind == Hinge && j.Limited) && !j.Motor.On && !s.Unbatchable.Has(slot) && nodes[j.Bodies[0]].Dynamic && nodes[j.Bodies[1]].Dynamic
	changed = limp != s.Limp.Has(slot)
	s.Limp.Put(slot, limp)
	return changed
}

func (s *Store) unlink(j *Joint) {
	s.Edges.Unlink(j.Slot())
	s.toggleColor(j)
	s.Active.Remove(j.Slot())
	s.Breakable.Remove(j.Slot())
	s.Unbatchable.Remove(j.Slot())
	s.Relinked = true
}

func (s *Store) toggleColor(j *Joint) {
	for _, at := range j.Bodies {
		if s.Bodies.Nodes[at].Dynamic {
			s.colors.Toggle(at, j.color)
		}
	}
}

// ClearForces makes the solvers start a joint afresh.
func (s *Store) ClearForces(j *Joint) {
	j.Holding, j.Driving, s.Rows[j.Slot()].Forces = [MostCoordinates]float32{}, [MostCoordinates]float32{}, solver.JointForces{}
	s.Slots.Touch(j.Slot())
}

// Recover clears what a step left in a joint whose bodies' numbers overflowed.
func (s *Store) Recover(j *Joint) {
	if j.Load, s.Rows[j.Slot()] = (Load{}), (solver.Joint{}); !(math.Abs(j.Angle) < 1e15) {
		j.Angle = 0
	}
}

// Remove deletes a joint that no Coupling ties.
func (s *Store) Remove(slot int32) {
	j := &s.All[slot]
	s.unlink(j)
	s.countTies(j, -1)
	s.IDs.Remove(j.ID, slot)
	*j = Joint{}
	s.Slots.Release(slot)
}

// Of returns the slots of a body's joints, in rising order.
func (s *State) Of(at int32) (slots []int32) {
	for e := range s.Edges.Of(at) {
		slots = append(slots, e.Slot())
	}
	slices.Sort(slots)
	return slots
}

// CouplingsOf returns the slots of the couplings that tie a joint, in rising order.
func (s *Store) CouplingsOf(j *Joint) (slots []int32) {
	if s.couplings[j.Slot()] == 0 {
		return nil
	}
	for slot := range s.Slots.All() {
		if c := &s.All[slot]; c.Kind == Coupling && slices.Contains(c.Mechanism.Joints[:], j.ID) {
			slots = append(slots, slot)
		}
	}
	return slots
}

// Relink takes some joints out of the graph while change alters their bodies, and returns them with the couplings that had to follow.
func (s *Store) Relink(slots []int32, change func()) []int32 {
	for _, slot := range slots {
		slots = append(slots, s.CouplingsOf(&s.All[slot])...)
	}
	slices.Sort(slots)
	slots = slices.Compact(slots)
	for _, slot := range slots {
		s.unlink(&s.All[slot])
	}
	change()
	for _, slot := range slots {
		j := &s.All[slot]
		if j.Kind == Coupling {
			j.Bodies, _ = s.bodiesToCouple(j.Mechanism)
		}
		s.link(j)
	}
	return slots
}

// Set changes a joint's settings, which must be sound and of the same kind.
func (s *Store) Set(j *Joint, settings Settings) {
	before := Joint{Durable: j.Durable}
	s.Slots.Touch(j.Slot())
	if j.Settings = settings; s.classify(j) || j.Needs() != before.Needs() {
		s.ClearForces(j)
		s.Relinked = true
	}
	if j.Kind == SixAxis && j.twistAxis() != before.twistAxis() { // its coordinates have changed places
		s.ClearForces(j)
		j.Angle = 0
	}
}

// Activate brings a body's joints into the step or out of it, after it has woken or slept.
func (s *Store) Activate(of int32) {
	for e := range s.Edges.Of(of) {
		s.activate(&s.All[e.Slot()])
	}
}

func (s *Store) activate(j *Joint) {
	moves := func(at int32) bool { return s.Bodies.Nodes[at].Dynamic && s.Bodies.Awake.Has(at) }
	s.Active.Put(j.Slot(), moves(j.Bodies[0]) || moves(j.Bodies[1]))
	s.Slots.Touch(j.Slot())
	s.Relinked = true
}

// Separates reports whether a joint keeps two bodies from colliding.
func (s *State) Separates(a, b int32) bool {
	for slot := range s.Edges.Between(a, b) {
		if !s.All[slot].Collide {
			return true
		}
	}
	return false
}

// Frame returns one side's anchor and frame in the world.
func (s *Store) Frame(j *Joint, side int) geom.Pose {
	return s.Bodies.All[j.Bodies[side]].Pose().Mul(geom.Pose{Position: j.Anchors[side], Rotation: j.Frames[side]})
}

// Coordinate returns one of a joint's coordinates as its bodies now stand.
func (s *Store) Coordinate(j *Joint, number int) float64 {
	var m Measurement
	j.Measure(&m, &s.Bodies.All[j.Bodies[0]], &s.Bodies.All[j.Bodies[1]], j.Angle)
	return m.Coordinates[number].Value
}

// Position returns a joint's offset, length or twist.
func (s *Store) Position(j *Joint) float64 {
	switch j.Kind {
	case Coupling:
		return s.Position(&s.All[j.Tied(1)]) - float64(j.Mechanism.Ratio*s.Position(&s.All[j.Tied(0)]))
	case Distance, Grab:
		return s.Frame(j, 1).Position.Dist(s.Frame(j, 0).Position)
	case Slider, Pulley:
		return s.Coordinate(j, 0)
	case SixAxis:
		return s.Coordinate(j, j.CoordinateOf(3))
	}
	f := frames{a: s.Frame(j, 0).Rotation, b: s.Frame(j, 1).Rotation}
	m := Measurement{Angle: j.Angle}
	m.addTwist(&f)
	return m.Angle
}
