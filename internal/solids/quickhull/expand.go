package quickhull

import (
	"math"
	"math/bits"

	"github.com/scree3d/scree/geom"
)

// A chunk is part of a list of nodes. Linking chunks instead of nodes lets the processor fetch
// several nodes at once.
type chunk struct {
	nodes [6]int32
	count int32
	next  int32
}

// A loose node has lost the face that it was above.
type loose struct {
	position geom.Vec3
	node     int32
	faces    uint32 // a bit for each face of the cone that it may be above; the last stands for all that are left
}

const batchSize = 128

// Build makes the hull of points, and returns their dimension. Unless that is 3 there is no hull;
// for no points it is -1. The builder refers to points until it is next used.
func (b *Builder) Build(points []geom.Vec3) (dimension int) {
	outer := b.sift(points)
	if outer == nil {
		return b.build(points)
	}
	kept := make([]geom.Vec3, len(outer))
	for i, point := range outer {
		kept[i] = points[point]
	}
	dimension = b.build(kept)
	for i, point := range b.simplex {
		b.simplex[i] = outer[point]
	}
	for i := 0; i < len(b.nodes) && dimension == 3; i++ {
		b.nodes[i].point = outer[b.nodes[i].point]
	}
	b.points = points
	return dimension
}

// reserve empties a slice and gives it room. Unlike slices.Grow, it leaves fresh memory untouched,
// so that what is never used costs nothing.
func reserve[T any](list []T, room int) []T {
	if cap(list) < room {
		return make([]T, 0, max(room, 2*cap(list)))
	}
	return list[:0]
}

func (b *Builder) build(points []geom.Vec3) (dimension int) {
	if dimension = b.findSimplex(points); dimension < 3 {
		return dimension
	}
	const mostReserved = 1 << 16
	b.nodes, b.faces = reserve(b.nodes, len(points)+4), reserve(b.faces, min(2*len(points)+32, mostReserved))
	b.makeTetrahedron()
	b.queue, b.batch, b.freeChunk = reserve(b.queue, min(2*len(points), mostReserved)), reserve(b.batch, batchSize+8), none
	b.chunks = reserve(b.chunks, len(points)/2)
	for i, p := range points {
		b.batch = append(b.batch, loose{node: int32(len(b.nodes))})
		b.nodes = append(b.nodes, node{position: p.Sub(b.center), point: int32(i)})
		if len(b.batch) >= batchSize {
			b.assignBatch()
		}
	}
	b.closeLists()

	// Taking faces oldest first grows the hull evenly, so that few vertices are later swallowed.
	// Once there are many, newest first keeps the work within the cache.
	head := 0
	for evenSteps := max(1024, len(points)/64); head < min(len(b.queue), evenSteps); head++ {
		b.addHighest(b.queue[head])
	}
	for last := len(b.queue) - 1; last >= head; last = len(b.queue) - 1 {
		f := b.queue[last]
		b.queue = b.queue[:last]
		b.addHighest(f)
	}
	return 3
}

// addHighest makes a vertex of the highest node above a face, if there is one.
func (b *Builder) addHighest(f int32) {
	if b.faces[f].outside == none {
		return
	}
	first := &b.chunks[b.faces[f].outside]
	first.count--
	b.raiseCone(first.nodes[first.count], f)
	for _, old := range b.visible {
		for index := b.faces[old].outside; index != none; {
			c := &b.chunks[index]
			// Copying all costs less than a count that cannot be predicted.
			room := b.batch[len(b.batch):][:len(c.nodes)]
			for i := range room {
				room[i].node = c.nodes[i]
			}
			b.batch = b.batch[:len(b.batch)+int(c.count)]
			index, c.next, b.freeChunk = c.next, b.freeChunk, index
			if len(b.batch) >= batchSize {
				b.assignBatch()
			}
		}
	}
	b.closeLists()
	b.releaseVisible()
}

// assignBatch gives each loose node to the first face of the cone that it is above. The rest are
// inside the hull.
func (b *Builder) assignBatch() {
	// In a loop of their own, many misses of the cache wait at once.
	batch, cone, doubt := b.batch, b.cone, b.doubt
	for i := range batch {
		batch[i].position = b.nodes[batch[i].node].position
	}
	// Neither the face nor whether there is one can be predicted, so they are found with no branch.
	const mostMarked = 31
	marked, kept := cone[:min(len(cone), mostMarked)], 0
	for i := range batch {
		p, faces := batch[i].position, uint32(min(len(cone)-len(marked), 1))
		for k := len(marked) - 1; k >= 0; k-- {
			faces += faces + uint32(math.Float64bits(-doubt-marked[k].height(p))>>63)
		}
		batch[kept].position, batch[kept].node, batch[kept].faces = p, batch[i].node, faces
		kept += int((faces | -faces) >> 31)
	}
	for i := range batch[:kept] {
		p, n, faces := batch[i].position, batch[i].node, batch[i].faces
		for k := bits.TrailingZeros32(faces); k < len(cone); k++ {
			c := &cone[k]
			height := c.height(p)
			if height < -doubt || height <= doubt && !b.exactlyAbove(&b.faces[c.face], n) {
				continue
			}
			// The higher of the two is kept back. Adding the doubt puts heights in the order of their bits.
			rank := int64(math.Float64bits(height + doubt))
			swap := (c.highest ^ n) & int32((c.top-rank)>>63)
			if n, c.highest, c.top = n^swap, c.highest^swap, max(c.top, rank); n != none {
				b.push(c, n)
			}
			break
		}
	}
	b.batch = batch[:0]
}

// push adds a node to the list of a face of the cone.
func (b *Builder) push(c *coneFace, n int32) {
	if c.outside == none || int(b.chunks[c.outside].count) == len(chunk{}.nodes) {
		index := b.freeChunk
		if index == none {
			index, b.chunks = int32(len(b.chunks)), append(b.chunks, chunk{})
		} else {
			b.freeChunk = b.chunks[index].next
		}
		b.chunks[index].count, b.chunks[index].next, c.outside = 0, c.outside, index
	}
	first := &b.chunks[c.outside]
	first.nodes[first.count] = n
	first.count++
}

// closeLists hands the cone's faces their lists, and queues those that have any node.
func (b *Builder) closeLists() {
	b.assignBatch()
	for i := range b.cone {
		if c := &b.cone[i]; c.highest != none {
			b.push(c, c.highest)
			b.faces[c.face].outside = c.outside
			b.queue = append(b.queue, c.face)
		}
	}
}
