// Package island groups the dynamic bodies that manifolds and joints connect. An island's bodies
// are all awake or all asleep, and one solver steps them.
//
// The islands of the awake bodies last until a manifold or a joint comes or goes, or a body wakes or
// sleeps. They follow from the other stores alone, so a snapshot need not hold them.
package island

import (
	"github.com/scree3d/scree/internal/base/disjoint"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// Solver says what steps an island.
type Solver uint8

const (
	// Direct solves all rows together.
	Direct Solver = iota
	// Swept is the direct solver's stepper, iterating. It takes a large island with joints that Batch does not know.
	Swept
	// Batch iterates, eight constraints at a time.
	Batch
)

// Island is one group of awake bodies.
type Island struct {
	Solver Solver
	// Hard says that its masses differ too much for a few iterations.
	Hard bool
	// Constraints counts its Manifolds and joints.
	Constraints, Manifolds int32

	first, end int32
	// These count the pairs with manifolds, those of them that touch, and the joints, between two of its bodies.
	contacts, touches, joints int32
	// anchors counts its joints to immovable bodies, and firm those that are not limp.
	anchors, firm, batched, costly, debris int32
	lightest, heaviest                     float32
	doublings                              uint8
	// needy says that it has a delicate body, or a joint that is not limp.
	unbatchable, needy bool
}

// Store is the islands of a world.
type Store struct {
	Bodies   *body.Store
	Contacts *contact.Store
	Joints   *joint.Store
	Log      *event.Log

	All []Island
	// Awake lists the awake bodies in rising order, and Kinematic those of them that are not dynamic.
	Awake, Kinematic []int32
	// NewlyBatched lists the bodies that the batch solver has taken on since it was last emptied.
	NewlyBatched []int32
	// Regrouped says that the batch solver's bodies, or their substeps, have changed since it was last cleared.
	Regrouped bool
	// AwakeChanged says likewise that Awake may have.
	AwakeChanged bool

	// KeepBatched leaves with the batch solver any island that it has a body of: a few bodies may stand for a whole pile.
	KeepBatched bool

	stale bool
	// joints counts those of all the islands.
	joints  int32
	members []int32
	// of gives the island of each awake dynamic body, by slot.
	of      []int32
	parents disjoint.Sets
	// ties is the pairs that count as touching for this step.
	ties            []int32
	stack, settling []int32
	seen            table.Set
}

// Members returns an island's bodies in rising order.
func (s *Store) Members(island *Island) []int32 { return s.members[island.first:island.end] }

// Together reports whether two dynamic bodies are awake in one island.
func (s *Store) Together(a, b int32) bool {
	return s.Bodies.Awake.Has(a) && s.Bodies.Awake.Has(b) && s.of[a] == s.of[b]
}

// Outdate says that the islands may have changed.
func (s *Store) Outdate() { s.stale, s.Regrouped, s.AwakeChanged = true, true, true }

// Tie makes one island of a pair's bodies until Untie, as they will meet before they next have manifolds.
func (s *Store) Tie(pair int32) {
	head := &s.Contacts.Heads[pair]
	s.Wake(head.A)
	s.Wake(head.B)
	s.ties, s.stale = append(s.ties, pair), true
}

// Untie ends every Tie.
func (s *Store) Untie() {
	s.stale, s.ties = s.stale || len(s.ties) > 0, s.ties[:0]
}

// Refresh brings the islands up to date. Relinked says that manifolds, touches or joints have come or gone.
func (s *Store) Refresh(relinked bool) {
	if !s.stale && !relinked {
		return
	}
	s.stale = false
	s.unite()
	s.gather()
	s.count()
	for i := range s.All {
		s.assign(&s.All[i])
	}
}

func (s *Store) unite() {
	nodes, links := s.Bodies.Nodes, s.Contacts.Links
	s.Awake = s.Bodies.Awake.AppendTo(s.Awake[:0])
	table.Resize(&s.parents, len(nodes))
	for _, slot := range s.Awake {
		s.parents[slot] = slot
	}
	for slot := range s.Contacts.ActiveManifolds.All() {
		if link := &links[slot]; nodes[link.A].Dynamic {
			s.parents.Unite(link.A, link.B)
		}
	}
	for slot := range s.Joints.Active.All() {
		if a, b := s.Joints.Edges.Bodies(slot); nodes[a].Dynamic && nodes[b].Dynamic {
			s.parents.Unite(a, b)
		}
	}
	for _, pair := range s.ties {
		s.parents.Unite(s.Contacts.Heads[pair].A, s.Contacts.Heads[pair].B)
	}
}

// gather lists the members. A root is the lowest slot of its island, so it is met first.
func (s *Store) gather() {
	nodes := s.Bodies.Nodes
	s.All, s.Kinematic = s.All[:0], s.Kinematic[:0]
	table.Resize(&s.of, len(nodes))
	for _, slot := range s.Awake {
		node := &nodes[slot]
		if !node.Dynamic {
			s.Kinematic = append(s.Kinematic, slot)
			continue
		}
		if root := s.parents.Root(slot); root == slot {
			s.of[slot], s.All = int32(len(s.All)), append(s.All, Island{lightest: node.Mass})
		} else {
			s.of[slot] = s.of[root]
		}
		island := &s.All[s.of[slot]]
		island.end, island.needy = island.end+1, island.needy || node.Delicate
		island.lightest, island.heaviest = min(island.lightest, node.Mass), max(island.heaviest, node.Mass)
		if node.Debris {
			island.debris++
		}
		if node.Costly() {
			island.costly++
		}
		if node.Batched {
			island.batched, island.doublings = island.batched+1, max(island.doublings, node.Doublings)
		}
	}
	next := int32(0)
	for i := range s.All {
		island := &s.All[i]
		island.first, island.end, next = next, next, next+island.end
	}
	table.Resize(&s.members, int(next))
	for _, slot := range s.Awake {
		if nodes[slot].Dynamic {
			island := &s.All[s.of[slot]]
			s.members[island.end] = slot
			island.end++
		}
	}
}

func (s *Store) count() {
	nodes, links := s.Bodies.Nodes, s.Contacts.Links
	for slot := range s.Contacts.ActiveManifolds.All() {
		link := &links[slot]
		island := &s.All[s.of[link.B]]
		island.Manifolds++
		if island.Constraints++; nodes[link.A].Dynamic && link.IsLast() {
			if island.contacts++; s.Contacts.Touches.Has(link.Pair) {
				island.touches++
			}
		}
	}
	s.joints = 0
	for slot := range s.Joints.Active.All() {
		a, b := s.Joints.Edges.Bodies(slot)
		if !nodes[b].Dynamic {
			a, b = b, a
		}
		island := &s.All[s.of[b]]
		if island.Constraints++; nodes[a].Dynamic {
			island.joints++
		} else {
			island.anchors++
		}
		island.unbatchable, island.needy = island.unbatchable || s.Joints.Unbatchable.Has(slot), island.needy || !s.Joints.Limp.Has(slot)
		if s.joints++; !s.Joints.Limp.Has(slot) {
			island.firm++
		}
	}
}

// assign picks an island's solver. Doing it again changes nothing, so it does not matter how often the islands are refreshed.
func (s *Store) assign(island *Island) {
	bodies := island.end - island.first
	island.Hard = island.heaviest >= tuning.HardRatio*island.lightest
	small, budget, mostLoops, crowd := int32(tuning.SmallIsland), int32(tuning.DirectBudget), int32(tuning.MostLoops), int32(tuning.Crowd)
	if island.Hard || island.unbatchable || island.isMechanism() {
		budget = tuning.HardBudget
	} else if island.needy {
		budget *= 2
	}
	if 2*island.batched > bodies { // one near the line must not go back and forth
		small, budget, mostLoops, crowd = small*3/4, budget*3/4, mostLoops*3/4, crowd*3/4
	}
	loops := max(island.touches+island.joints-bodies+1, 0)
	if island.contacts > tuning.MostContacts {
		loops = island.contacts
	}
	switch {
	case s.KeepBatched && island.batched > 0 && !island.unbatchable:
		island.Solver = Batch
	case 2*island.debris > bodies && bodies > tuning.DebrisIsland && !island.unbatchable:
		island.Solver = Batch
	case int32(len(s.Awake))+s.joints > crowd && bodies > tuning.CrowdIsland && !island.Hard && !island.needy:
		island.Solver = Batch
	case bodies > small && 2*island.costly > bodies && island.isPile():
		island.Solver = Batch
	case bodies <= small || bodies+tuning.LoopCost*loops <= budget && loops <= mostLoops:
		island.Solver = Direct
	case island.unbatchable:
		island.Solver = Swept
	default:
		island.Solver = Batch
	}
	s.SetDoublings(island, island.doublings)
}

// isPile reports whether it is of a kind that the batch solver takes if it proves costly.
func (island *Island) isPile() bool {
	return !island.unbatchable && 4*island.firm < island.end-island.first
}

// MayYield reports whether it would pass to the batch solver if it proved costly.
func (island *Island) MayYield() bool {
	return island.end-island.first > tuning.SmallIsland && island.isPile()
}

// MarkCostly says that the direct solver has given up on an island's bodies.
func (s *Store) MarkCostly(members []int32) {
	for _, slot := range members {
		s.Bodies.Nodes[slot].Effort = 2 * tuning.MostEffort
	}
	s.Outdate()
}

// Hanging returns how many bodies each of a mechanism's anchors must bear, and 0 for any other island.
func (island *Island) Hanging() float64 {
	if island.anchors == 0 || !island.isMechanism() {
		return 0
	}
	return float64(island.end-island.first) / float64(island.anchors)
}

// isMechanism reports whether joints hold it together, more than contacts do.
func (island *Island) isMechanism() bool { return island.joints > 4*island.contacts }

// Doublings returns how often an island of the batch solver doubles its substeps.
func (island *Island) Doublings() uint8 { return island.doublings }

// SetDoublings gives them to all its bodies.
func (s *Store) SetDoublings(island *Island, doublings uint8) {
	batched := island.Solver == Batch
	if !batched {
		doublings = 0
	}
	island.doublings = doublings
	for _, slot := range s.Members(island) {
		node := &s.Bodies.Nodes[slot]
		if node.Batched == batched && node.Doublings == doublings {
			continue
		}
		b := &s.Bodies.All[slot]
		if node.Batched != batched {
			if b.Load, b.LastingLoad, b.Softening = 0, 0, 0; batched {
				s.NewlyBatched = append(s.NewlyBatched, slot)
			}
		} else if b.Load > 0 {
			// Its constraints stay as stiff as they were, and catch up later. Stiffened at once while stretched, they would throw it.
			b.Stiffen(float32(int(1)<<(2*node.Doublings)) / float32(int(1)<<(2*doublings)))
		}
		node.Batched, node.Doublings, s.Regrouped = batched, doublings, true
	}
}
