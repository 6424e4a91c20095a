// Package contact holds the pairs of bodies that are near each other, and the manifolds of
// those that touch or may soon.
//
// A manifold lasts from step to step. A solver carries its gaps along as the bodies move, and
// it is found again once they have moved far enough to make it stale.
package contact

import (
	"iter"

	"github.com/scree3d/scree/internal/collision/narrow"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
)

// State is the tables of a Store. A snapshot holds their rows, and the rest follows from those.
type State struct {
	Heads []Head
	Pairs []Pair
	Edges table.Edges
	Slots table.Slots
	// Active is the pairs that a step looks at, and Sensors those whose A is a sensor.
	Active, Sensors table.Set
	// Touches is the pairs that touch, and engaged those that do or have manifolds. Asking these reads far less memory than a Pair.
	Touches, engaged table.Set
	// staticPairs counts, for each body, its pairs with static bodies.
	staticPairs []int32

	Manifolds       []solver.Manifold
	Links           []Link
	ManifoldSlots   table.Slots
	ActiveManifolds table.Set
	colors          solver.Palette
}

// Store is a world's pairs and manifolds, by slot.
type Store struct {
	State
	Bodies *body.Store
	Log    *event.Log
	// Relinked says that manifolds have come, gone or changed their needs since it was last cleared.
	Relinked bool
	// Retouched says likewise that dynamic bodies have begun or ceased to touch.
	Retouched bool

	pairMirror     table.Mirror[savedPair]
	manifoldMirror table.Mirror[savedManifold]
	scratch        scratch
}

// Head is all that a step reads of a pair that has hardly moved. B is dynamic, unless A is a sensor.
type Head struct {
	A, B int32
	// Due is the sum of the bodies' reaches up to which the manifolds hold.
	Due float64
}

// Pair is two bodies whose boxes overlap.
type Pair struct {
	// First starts a list of manifolds in rising order of slot.
	First int32 `wire:"-"`
	// Load is the mean of all its normal forces through the last step of the direct solver.
	Load     float32
	Touching bool
	// Crushed says that a kinematic A presses B against something that cannot give way.
	Crushed bool
	Look
}

// Link is what the store knows of a manifold.
type Link struct {
	Pair         int32
	next         int32 `wire:"-"`
	A, B         int32 `wire:"-"`
	PartA, PartB int32
	Color        uint8
	Needs        solver.Needs
}

// IsLast reports whether the manifold ends its pair's list.
func (l *Link) IsLast() bool { return l.next == 0 }

// Reset empties the state. Manifold 0 is blank, for the batch solver to pad with.
func (s *State) Reset() {
	*s = State{Heads: make([]Head, 1), Pairs: make([]Pair, 1), Manifolds: []solver.Manifold{solver.BlankManifold()}, Links: make([]Link, 1)}
}

// Reserve makes room for a burst of new pairs.
func (s *Store) Reserve(pairs int) {
	rows := 1 + s.Slots.Count + pairs
	table.Reserve(&s.Pairs, rows)
	table.Reserve(&s.Heads, rows)
	s.Edges.Reserve(rows)
}

// Add makes a pair of two bodies that have none.
func (s *Store) Add(a, b int32) (slot int32) {
	if one, other := &s.Bodies.Nodes[a], &s.Bodies.Nodes[b]; other.Sensor || !one.Sensor && !other.Dynamic {
		a, b = b, a
	}
	slot = s.Slots.Take()
	s.link(slot, a, b)
	s.Outdate(slot)
	return slot
}

func (s *Store) link(slot, a, b int32) {
	table.Extend(&s.Pairs, slot)
	table.Extend(&s.Heads, slot)
	table.Extend(&s.staticPairs, b)
	s.Heads[slot] = Head{A: a, B: b}
	s.Edges.Link(slot, a, b)
	if s.Bodies.Nodes[a].Sensor {
		s.Sensors.Add(slot)
	} else if s.isStatic(a) {
		s.staticPairs[b]++
	}
}

// Outdate makes the next step look at a pair, even if its bodies sleep.
func (s *Store) Outdate(slot int32) {
	s.Heads[slot].Due, s.Pairs[slot].Margin = -1, 0
	s.touch(slot)
	if !s.Sensors.Has(slot) {
		s.Active.Add(slot)
	}
}

// Forget is Outdate for a pair whose shapes may have changed, or whose body was teleported.
func (s *Store) Forget(slot int32) {
	s.Pairs[slot].cache, s.Pairs[slot].seen = narrow.Cache{}, false
	s.Outdate(slot)
}

// Clear is Forget for a pair whose numbers overflowed.
func (s *Store) Clear(slot int32) {
	s.removeManifolds(slot)
	s.Pairs[slot].Look = Look{}
	s.Outdate(slot)
}

// Remove ends a pair.
func (s *Store) Remove(slot int32) {
	s.removeManifolds(slot)
	s.SetTouching(slot, false)
	s.unlink(slot)
}

func (s *Store) unlink(slot int32) {
	s.Pairs[slot] = Pair{}
	s.engage(slot)
	s.release(slot)
}

// release frees the slot of a pair that is blank.
func (s *Store) release(slot int32) {
	head := s.Heads[slot]
	s.Edges.Unlink(slot)
	if !s.Sensors.Has(slot) && s.isStatic(head.A) {
		s.staticPairs[head.B]--
	}
	s.Heads[slot] = Head{}
	s.Active.Remove(slot)
	s.Sensors.Remove(slot)
	s.Slots.Release(slot)
}

// isStatic reads no dynamic body, which is seldom in the cache.
func (s *Store) isStatic(of int32) bool {
	return !s.Bodies.Nodes[of].Dynamic && s.Bodies.All[of].IsStatic()
}

// Activate brings a body's pairs and manifolds into the step or out of it, after it has woken or slept.
func (s *Store) Activate(of int32) {
	awake := s.Bodies.Awake
	for e := range s.Edges.Of(of) {
		slot := e.Slot()
		if head := &s.Heads[slot]; !s.Sensors.Has(slot) {
			s.Active.Put(slot, awake.Has(head.A) || awake.Has(head.B) || head.Due < 0)
			s.touch(slot)
			for at := range s.ManifoldsOf(slot) {
				s.ActiveManifolds.Put(at, awake.Has(head.B))
			}
		}
	}
}

// setManifolds gives a pair another number of manifolds.
func (s *Store) setManifolds(slot int32, found []Found) {
	s.removeManifolds(slot)
	head, previous := s.Heads[slot], int32(0)
	for i := range found {
		at := s.ManifoldSlots.Take()
		color := s.colors.Free(head.A, head.B, !s.Bodies.Nodes[head.A].Dynamic)
		s.linkManifold(at, Link{Pair: slot, A: head.A, B: head.B, PartA: found[i].PartA, PartB: found[i].PartB, Color: color, Needs: found[i].Needs})
		s.Manifolds[at] = found[i].Manifold
		if previous == 0 {
			s.Pairs[slot].First = at
		} else {
			s.Links[previous].next = at
		}
		previous = at
	}
	s.engage(slot)
}

func (s *Store) linkManifold(slot int32, link Link) {
	table.Extend(&s.Manifolds, slot)
	table.Extend(&s.Links, slot)
	s.Links[slot], s.Relinked = link, true
	s.ActiveManifolds.Put(slot, s.Bodies.Awake.Has(link.B))
	s.toggleColor(&link)
}

func (s *Store) toggleColor(link *Link) {
	if s.colors.Toggle(link.B, link.Color); s.Bodies.Nodes[link.A].Dynamic {
		s.colors.Toggle(link.A, link.Color)
	}
}

// removeManifolds leaves a pair with none.
func (s *Store) removeManifolds(slot int32) {
	for at := s.Pairs[slot].First; at != 0; {
		next := s.Links[at].next
		s.unlinkManifold(at)
		at = next
	}
	s.Pairs[slot].First = 0
	s.engage(slot)
}

func (s *Store) engage(slot int32) {
	p := &s.Pairs[slot]
	s.Touches.Put(slot, p.Touching)
	s.engaged.Put(slot, p.First != 0 || p.Touching)
}

func (s *Store) unlinkManifold(slot int32) {
	s.toggleColor(&s.Links[slot])
	s.Links[slot], s.Relinked = Link{}, true
	s.ActiveManifolds.Remove(slot)
	s.ManifoldSlots.Release(slot)
}

// ManifoldsOf yields the slots of a pair's manifolds.
func (s *State) ManifoldsOf(pair int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for at := s.Pairs[pair].First; at != 0 && yield(at); {
			at = s.Links[at].next
		}
	}
}

// AppendFound appends copies of a pair's manifolds.
func (s *State) AppendFound(dst []Found, pair int32) []Found {
	for at := range s.ManifoldsOf(pair) {
		link := &s.Links[at]
		dst = append(dst, Found{s.Manifolds[at], link.PartA, link.PartB, link.Needs})
	}
	return dst
}
