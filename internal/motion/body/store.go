package body

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/boxpair"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/broad"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// Store is a world's bodies, by slot. Body 0 is the static, shapeless world, to which joints can hold.
type Store struct {
	All   []Body
	Nodes []Node
	Slots table.Slots
	IDs   table.IDs
	Awake table.Set
	// Stirred is the bodies that changed between steps, whose motion must be predicted again.
	Stirred table.Set

	// Boxes hold the bodies and their expected motion.
	Boxes []broad.Box
	// Reaches is each body's Travel, plus what is expected of the next step.
	Reaches []float64
	// Reboxed is the bodies that may have new neighbours.
	Reboxed table.Set
	trees   [2]broad.Tree
	// treeEdits counts the changes to the trees.
	treeEdits uint64
	mirror    table.Mirror[Saved]

	// lastTraits has entries only for shapes in use; see share.
	lastTraits map[*form.Form]*Traits
}

// Node is what the serial parts of a step need of a body, kept compact.
type Node struct {
	Dynamic bool
	// Batched says that the batch solver has its island, which then doubles its substeps Doublings times.
	Batched   bool
	Doublings uint8
	// Delicate says that it is too thin, small or bouncy for the batch solver to do it justice.
	Delicate bool
	// Debris says that it is to be quick rather than exact.
	Debris bool
	// Boxes says that it is a box, or a few.
	Boxes  bool
	Sensor bool
	Mass   float32
	// Effort is a fading mean of the direct solver's work on its island, in a step. It stands still in the batch solver.
	Effort float32
}

// Costly reports whether its island has lately been too much work to solve directly.
func (n *Node) Costly() bool { return n.Effort > tuning.MostEffort }

// Reset empties the store.
func (s *Store) Reset() {
	ground := Body{Traits: &Traits{Settings: Settings{Motion: Static}, Size: unbounded}}
	ground.Place(geom.Pose{Rotation: geom.Quat{W: 1}})
	*s = Store{All: []Body{ground}}
	s.grow(0)
}

func (s *Store) grow(slot int32) {
	table.Extend(&s.All, slot)
	table.Extend(&s.Nodes, slot)
	table.Extend(&s.Boxes, slot)
	table.Extend(&s.Reaches, slot)
}

// Add makes a body at rest and asleep. The caller has checked the request for an id, and then gives it a box.
func (s *Store) Add(traits *Traits, pose geom.Pose, id, generation uint64) *Body {
	slot := s.Slots.Take()
	s.grow(slot)
	b := &s.All[slot]
	*b = Body{Traits: s.share(traits), slot: slot, Ref: table.Ref{ID: s.IDs.Grant(id, slot), Generation: generation}}
	s.Nodes[slot], s.Reaches[slot] = nodeOf(traits), 0
	b.Place(geom.Pose{Position: pose.Position, Rotation: pose.Rotation.Unit()})
	return b
}

func nodeOf(t *Traits) Node {
	return Node{
		Dynamic: t.IsDynamic(), Debris: t.Debris, Sensor: t.Sensor, Boxes: boxpair.Takes(t.Form), Mass: float32(t.Mass.Mass),
		Delicate: t.Form.InnerRadius < tuning.DelicateSize || t.Restitution > 0,
	}
}

// recast returns the node of other traits, with what the solvers remember in this one.
func (n *Node) recast(t *Traits) Node {
	fresh := nodeOf(t)
	fresh.Batched, fresh.Doublings, fresh.Effort = n.Batched, n.Doublings, n.Effort
	return fresh
}

// SetTraits gives a body another shape or other settings. The form stays where it is. If
// the kind of motion changes, the body must have been withdrawn.
func (s *Store) SetTraits(slot int32, traits *Traits) {
	b, node := &s.All[slot], &s.Nodes[slot]
	delete(s.lastTraits, b.Form)
	s.Slots.Touch(slot)
	fresh := nodeOf(traits)
	if traits.Motion == b.Motion {
		fresh = node.recast(traits)
	}
	moved := traits.Mass.Center != b.Mass.Center
	if b.Traits, *node = traits, fresh; moved {
		b.Place(b.Pose())
	}
}

// Withdraw takes a body out of the trees.
func (s *Store) Withdraw(slot int32) {
	s.Stirred.Remove(slot)
	s.Reboxed.Remove(slot)
	s.treeOf(slot).Remove(slot)
	s.treeEdits++
}

// Remove frees the slot of a body that is asleep.
func (s *Store) Remove(slot int32) {
	s.Withdraw(slot)
	delete(s.lastTraits, s.All[slot].Form)
	s.IDs.Remove(s.All[slot].ID, slot)
	s.All[slot], s.Nodes[slot] = Body{}, Node{}
	s.Boxes[slot], s.Reaches[slot] = broad.Box{}, 0
	s.Slots.Release(slot)
}

// Exists reports whether a slot holds a body other than the world itself.
func (s *Store) Exists(slot int32) bool { return s.Slots.Used.Has(slot) }

// SlotOf returns the slot of the body that has an id, or 0.
func (s *Store) SlotOf(id uint64) int32 { return s.IDs.Slot(id) }

// ByID returns a body that exists.
func (s *Store) ByID(id uint64) (*Body, bool) {
	if slot := s.IDs.Slot(id); slot != 0 {
		return &s.All[slot], true
	}
	return nil, false
}

// AppendAwake appends the bodies that are awake just after a save or a restore, in rising order.
func (s *Store) AppendAwake(dst []int32) []int32 {
	first := len(dst)
	for slot := range s.Slots.Touched() {
		if s.Awake.Has(slot) {
			dst = append(dst, slot)
		}
	}
	slices.Sort(dst[first:])
	return dst
}
