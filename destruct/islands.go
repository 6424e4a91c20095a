package destruct

import (
	"maps"
	"slices"

	"github.com/scree3d/scree/internal/base/disjoint"
)

// search finds what a cut has parted from a body, without visiting the rest. It grows a
// group from each part beside the cut, joins groups that meet, and stops when only one
// is still growing. A group that ran out of neighbours is an island.
type search struct {
	*division
	anchors bool
	groups  disjoint.Sets
	pending []int       // for each root, how many nodes it has left to visit
	groupOf map[int]int // by node
	// queue has every node that was reached, in order.
	queue []int
	// growing counts the groups with nodes left to visit, apart from ground.
	growing int
	// grounded says that an anchor was met, or that the cut took something from one.
	grounded bool
}

// ground is the group of whatever is known to be connected to an anchor.
const ground = 0

func (s *search) root(g int) int { return int(s.groups.Root(int32(g))) }

func (s *search) rootOf(node int) int { return s.root(s.groupOf[node]) }

// pend changes how many nodes a root has left to visit.
func (s *search) pend(root, change int) {
	if pending := s.pending[root]; root != ground && (pending == 0) != (pending+change == 0) {
		s.growing += max(-1, min(change, 1))
	}
	s.pending[root] += change
}

func (s *search) join(a, b int) {
	a, b = min(a, b), max(a, b)
	if pending := s.pending[b]; a != b {
		s.pend(b, -pending)
		s.pend(a, pending)
		s.groups.Unite(int32(a), int32(b))
	}
}

func (s *search) reach(node, root int) {
	s.groupOf[node], s.queue = root, append(s.queue, node)
	s.pend(root, 1)
	if s.anchors && s.holds(s.pieceOf(node)) {
		s.join(root, ground)
		s.grounded = true
	}
}

func (s *search) seed(node int) {
	s.groups, s.pending = append(s.groups, int32(len(s.groups))), append(s.pending, 0)
	s.reach(node, len(s.groups)-1)
}

// settled reports whether the one group that may still be growing is sure to stay.
// The body was held somewhere, and if not by the others, then by that one.
func (s *search) settled() bool { return s.growing == 0 || s.growing == 1 && !s.grounded }

// link joins the group of a node to that of another, if the two are attached.
func (s *search) link(node, other int) {
	root := s.rootOf(node)
	g, reached := s.groupOf[other]
	if reached && s.root(g) == root || !s.family.attached(&s.clipper, s.pieceOf(node), s.pieceOf(other)) {
		return
	}
	if reached {
		s.join(root, s.root(g))
	} else {
		s.reach(other, root)
	}
}

func (s *search) plantSeeds() {
	for i := range s.added {
		if node := len(s.parts) + i; !s.gone[node] {
			s.seed(node)
		}
	}
	var near []int
	for _, lost := range s.lost {
		s.grounded = s.grounded || s.anchors && s.holds(lost)
		near = s.near(near[:0], lost.solid.Bounds())
		for _, node := range near {
			if _, reached := s.groupOf[node]; !reached && s.family.attached(&s.clipper, lost, s.parts[node]) {
				s.seed(node)
			}
		}
	}
}

func (s *search) run() {
	s.plantSeeds()
	// The parts round a hole mostly hold on to each other, which takes no look farther off.
	const fewSeeds = 64
	if seeds := s.queue; len(seeds) <= fewSeeds {
		for i := 1; i < len(seeds) && !s.settled(); i++ {
			for _, other := range seeds[:i] {
				s.link(seeds[i], other)
			}
		}
	}
	var near []int
	for next := 0; !s.settled(); next++ {
		node := s.queue[next]
		if s.rootOf(node) != ground {
			near = s.near(near[:0], s.pieceOf(node).solid.Bounds())
			for _, other := range near {
				s.link(node, other)
			}
			for i := range s.added {
				if other := len(s.parts) + i; !s.gone[other] {
					s.link(node, other)
				}
			}
		}
		s.pend(s.rootOf(node), -1)
	}
}

// islands returns the nodes of each group that stopped growing and met no anchor.
func (s *search) islands() [][]int {
	members := map[int][]int{}
	for _, node := range s.queue {
		if root := s.rootOf(node); root != ground && s.pending[root] == 0 {
			members[root] = append(members[root], node)
		}
	}
	var islands [][]int
	for _, root := range slices.Sorted(maps.Keys(members)) {
		islands = append(islands, members[root])
	}
	return islands
}

// holds reports whether a part touches an anchor, or with none, the ground.
func (d *division) holds(p *piece) bool {
	if !d.standing {
		return d.family.anchored(&d.clipper, p)
	}
	return d.ask(func() bool { return d.touches(p) })
}

func (d *division) standsElsewhere() bool {
	return d.ask(func() bool { return slices.ContainsFunc(d.parts, d.touches) })
}

// ask keeps the answer to a question about the ground in the cut, or takes it from there. So a replay does not depend on the ground.
func (d *division) ask(question func() bool) (yes bool) {
	if d.cut.decided {
		_, yes = slices.BinarySearch(d.cut.footings, d.asked)
	} else if yes = d.touches != nil && question(); yes {
		d.cut.footings = append(d.cut.footings, d.asked)
	}
	d.asked++
	return yes
}

// dropIslands makes fragments of what is no longer attached.
func (d *division) dropIslands() {
	s := search{division: d, anchors: d.standing || d.held && d.Born == 0 && len(d.family.anchors) > 0, groups: disjoint.New(1), pending: []int{0}, groupOf: map[int]int{}}
	s.run()
	islands := s.islands()
	if len(islands) > 0 && (!s.anchors || d.standing && !s.grounded && !d.standsElsewhere()) {
		d.spareLargest(islands)
	}
	for _, island := range islands {
		if len(island) == 0 {
			continue
		}
		parts := make([]*piece, len(island))
		for i, node := range island {
			parts[i], d.gone[node] = d.pieceOf(node), true
		}
		d.release(parts)
	}
}

// spareLargest swaps the largest island for the rest of the body, if that is smaller.
func (d *division) spareLargest(islands [][]int) {
	rest := d.compound.Mass.Volume
	for _, s := range d.added {
		rest += s.form.Mass.Volume
	}
	for _, node := range slices.Sorted(maps.Keys(d.gone)) {
		rest -= d.volumeOf(node)
	}
	largest, most := 0, 0.0
	taken := maps.Clone(d.gone)
	for i, island := range islands {
		var volume float64
		for _, node := range island {
			volume, taken[node] = volume+d.volumeOf(node), true
		}
		if rest -= volume; volume > most {
			largest, most = i, volume
		}
	}
	if most <= rest {
		return
	}
	islands[largest] = nil
	for node := range len(d.parts) + len(d.added) {
		if !taken[node] {
			islands[largest] = append(islands[largest], node)
		}
	}
}
