package statics

import "github.com/scree3d/scree/internal/motion/table"

// coarsener makes the next level of a network. It is memory for that.
type coarsener struct {
	// lower has the lower node of each edge that is to be sorted.
	lower                 []int32
	crossing, order       []int32
	places, members, seen []int32
	firmest               []float64
	sizes                 []int32
}

// sort sets a level's starts to suit lower, and returns where each edge goes.
func (c *coarsener) sort(l *level, nodes int) []int32 {
	table.Zero(&l.starts, nodes+2)
	for _, node := range c.lower {
		l.starts[node+2]++
	}
	for i := 2; i < len(l.starts); i++ {
		l.starts[i] += l.starts[i-1]
	}
	table.Resize(&c.places, len(c.lower))
	for i, node := range c.lower {
		c.places[i] = l.starts[node+1]
		l.starts[node+1]++
	}
	l.starts = l.starts[:nodes+1]
	return c.places
}

// clusterSize is the number of nodes at which a cluster stops growing. Larger ones make a plate converge slowly.
const clusterSize = 4

// coarsen makes the level after fine.
func (c *coarsener) coarsen(fine, coarse *level) {
	nodes := c.gather(fine, true)
	if 4*nodes > 3*fine.nodes() { // it is nearly all cracks
		nodes = c.gather(fine, false)
	}
	if 4*nodes > 3*fine.nodes() { // it is nearly all held by the ground alone
		for i := range fine.cluster {
			fine.cluster[i] = (fine.cluster[i] + 1) / 2
		}
		nodes = nodes/2 + 1
	}
	c.lower, c.crossing = c.lower[:0], c.crossing[:0]
	for i := range fine.edges {
		e := &fine.edges[i]
		if a, b := fine.cluster[e.a], fine.cluster[e.b]; a != b {
			c.lower, c.crossing = append(c.lower, min(a, b)), append(c.crossing, int32(i))
		}
	}
	table.Resize(&c.order, len(c.crossing))
	for i, at := range c.sort(coarse, nodes) {
		c.order[at] = c.crossing[i]
	}
	c.mergeParallel(fine, coarse)
}

// mergeParallel gives a coarse level one edge for all the fine ones, taken in order, between the same two clusters.
func (c *coarsener) mergeParallel(fine, l *level) {
	table.Zero(&c.seen, l.nodes())
	l.edges, l.grips = l.edges[:0], l.grips[:0]
	for node := range int32(l.nodes()) {
		first := int32(len(l.edges))
		for _, k := range c.order[l.starts[node]:l.starts[node+1]] {
			e := &fine.edges[k]
			other := max(fine.cluster[e.a], fine.cluster[e.b])
			// seen is one more than the place of the last edge to a node.
			if at := c.seen[other] - 1; at >= first {
				l.edges[at].add(&e.spring)
				l.grips[at] += fine.grips[k]
				continue
			}
			l.edges, l.grips = append(l.edges, edge{node, other, e.spring}), append(l.grips, fine.grips[k])
			c.seen[other] = int32(len(l.edges))
		}
		l.starts[node] = first
	}
	l.starts[l.nodes()] = int32(len(l.edges))
}

// gather gives each node a cluster, and returns their number with the ground. A cluster is a node with the
// free neighbours that it holds firmly, so that a soft joint, about which things swing, stays in the next level.
func (c *coarsener) gather(l *level, choosy bool) int {
	inner := l.edges[l.starts[1]:]
	grips := l.grips[l.starts[1]:]
	table.Zero(&c.firmest, l.nodes())
	for i := range inner {
		e := &inner[i]
		c.firmest[e.a], c.firmest[e.b] = max(c.firmest[e.a], grips[i]), max(c.firmest[e.b], grips[i])
	}
	const weak = 0.2
	firm := func(k, of int32) bool { return !choosy || l.grips[k] > weak*c.firmest[of] }

	table.Zero(&l.cluster, l.nodes())
	c.sizes = append(c.sizes[:0], 0)
	for node := int32(1); int(node) < l.nodes(); node++ {
		if l.cluster[node] != 0 {
			continue
		}
		c.members = append(c.members[:0], node)
		l.cluster[node] = int32(len(c.sizes))
		for next := 0; next < len(c.members) && len(c.members) < clusterSize; next++ {
			from := c.members[next]
			for k := l.starts[from]; k < l.starts[from+1]; k++ {
				if b := l.edges[k].b; l.cluster[b] == 0 && firm(k, b) && firm(k, from) {
					l.cluster[b], c.members = l.cluster[node], append(c.members, b)
				}
			}
		}
		c.sizes = append(c.sizes, int32(len(c.members)))
	}
	// One that was left alone joins the neighbour that holds it best.
	for i := range inner {
		for _, ends := range [2][2]int32{{inner[i].a, inner[i].b}, {inner[i].b, inner[i].a}} {
			own, other := l.cluster[ends[0]], l.cluster[ends[1]]
			if c.sizes[own] == 1 && own != other && (!choosy || grips[i] > 0 && grips[i] == c.firmest[ends[0]]) {
				l.cluster[ends[0]], c.sizes[own], c.sizes[other] = other, 0, c.sizes[other]+1
			}
		}
	}
	count := int32(1)
	for i, size := range c.sizes {
		if size > 0 {
			c.sizes[i], count = count, count+1
		}
	}
	for i, cluster := range l.cluster {
		l.cluster[i] = c.sizes[cluster]
	}
	return int(count)
}
