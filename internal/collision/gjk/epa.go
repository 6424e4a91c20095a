package gjk

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// Go clears every array on the stack, so EPA starts in small ones and moves to
// large ones only if it must.
const (
	fewVertices  = 24
	manyVertices = 250
)

// polytope is a closed set of triangles inside the difference, round the origin.
// Its slices are fixed, and the counts say how much is in use.
type polytope struct {
	vertices []vertex
	faces    []face
	// heights are the faces' signed distances from the origin: infinite for a
	// slot that is free.
	heights                []float64
	vertexCount, faceCount int

	// depth is the least overlap along any direction so far, and normal that direction.
	depth  float64
	normal geom.Vec3
}

type face struct {
	normal  geom.Vec3
	corners [4]uint8
	// across is 4*face + edge on the other side of each edge.
	across [4]uint16
}

// penetration finds the depth of cores that meet, from GJK's last simplex.
func (p *pair) penetration(s *simplex, out *Result) {
	if p.inflate(s, out) {
		return
	}
	var vertices [fewVertices]vertex
	var faces [2 * fewVertices]face
	var heights [2 * fewVertices]float64
	hull := polytope{vertices: vertices[:], faces: faces[:], heights: heights[:], depth: math.Inf(1)}
	hull.start(s)
	if nearest, state := p.expand(&hull); state == full {
		p.expandFurther(&hull, out)
	} else {
		p.conclude(&hull, nearest, state, out)
	}
}

//go:noinline
func (p *pair) expandFurther(small *polytope, out *Result) {
	var vertices [manyVertices]vertex
	var faces [2 * manyVertices]face
	var heights [2 * manyVertices]float64
	copy(vertices[:], small.vertices)
	copy(faces[:], small.faces)
	copy(heights[:], small.heights)
	hull := polytope{vertices[:], faces[:], heights[:], small.vertexCount, small.faceCount, small.depth, small.normal}
	nearest, state := p.expand(&hull)
	p.conclude(&hull, nearest, state, out)
}

// inflate makes a tetrahedron of a simplex that passes through the origin. If
// the difference has no thickness some way, the cores only touch: it then sets
// out and reports true.
func (p *pair) inflate(s *simplex, out *Result) bool {
	if s.count == 4 {
		return false
	}
	onA := s.pointOnA()
	for ; s.count < 4; s.count++ {
		first := s.vertices[0].w
		toB := p.start(geom.Vec3{})
		dir := toB
		if s.count > 1 {
			edge := s.vertices[1].w.Sub(first)
			if dir = edge.Cross(toB.Cross(edge)); s.count == 3 {
				dir = normalOf(edge, s.vertices[2].w.Sub(first))
			}
			if dir == (geom.Vec3{}) {
				dir, _ = edge.Basis()
			}
		}
		if dir = dir.Unit(); dir.Dot(toB) < 0 {
			dir = dir.Neg()
		}
		p.support(dir, &s.vertices[s.count])
		if overlap := s.vertices[s.count].w.Dot(dir); overlap <= 2*p.tolerance {
			out.Distance, out.Normal, out.PointA = 0-overlap, dir, onA
			return true
		}
	}
	return false
}

func (h *polytope) start(s *simplex) {
	v := h.vertices[:4]
	copy(v, s.vertices[:])
	if normalOf(v[1].w.Sub(v[0].w), v[2].w.Sub(v[0].w)).Dot(v[3].w.Sub(v[0].w)) > 0 {
		v[0], v[1] = v[1], v[0]
	}
	h.vertexCount, h.faceCount = 4, 4
	h.setFace(0, 0, 1, 2)
	h.setFace(1, 1, 0, 3)
	h.setFace(2, 2, 1, 3)
	h.setFace(3, 0, 2, 3)
	h.faces[0].across = [4]uint16{4 * 1, 4 * 2, 4 * 3}
	h.faces[1].across = [4]uint16{0, 4*3 + 2, 4*2 + 1}
	h.faces[2].across = [4]uint16{1, 4*1 + 2, 4*3 + 1}
	h.faces[3].across = [4]uint16{2, 4*2 + 2, 4*1 + 1}
}

func (h *polytope) setFace(slot int, a, b, c uint8) {
	corner := h.vertices[a].w
	e, f := h.vertices[b].w.Sub(corner), h.vertices[c].w.Sub(corner)
	normal := e.Cross(f)
	square := normal.LenSq()
	if along := e.Dot(f); square <= sliverSine*along*along {
		normal = normalOf(e, f)
		square = normal.LenSq() + math.SmallestNonzeroFloat64
	}
	perLength, face := 1/math.Sqrt(square), &h.faces[slot]
	face.normal, h.heights[slot] = normal.Scale(perLength), float64(normal.Dot(corner)*perLength)
	face.corners[0], face.corners[1], face.corners[2], face.corners[3] = a, b, c, a
}

type progress uint8

const (
	converged progress = iota
	full               // the arrays have no room for another vertex
	tangled            // rounding left the polytope in no state to grow
)

// expand pushes out the face nearest to the origin until it is on the boundary
// of the difference, and returns that face.
func (p *pair) expand(h *polytope) (nearest int, state progress) {
	for {
		heights := h.heights[:h.faceCount]
		nearest = leastOf(heights)
		if h.vertexCount == len(h.vertices) {
			return nearest, full
		}
		height, normal := heights[nearest], h.faces[nearest].normal
		if !(normal.LenSq() > 0.5) {
			return nearest, tangled
		}
		added := &h.vertices[h.vertexCount]
		p.support(normal, added)
		overlap := added.w.Dot(normal)
		if overlap < h.depth {
			h.depth, h.normal = overlap, normal
		}
		if overlap-height <= p.tolerance {
			return nearest, converged
		}
		if h.depth <= p.tolerance || !h.insert(nearest, float64(1e-3*p.tolerance)) {
			return nearest, tangled
		}
	}
}

// leastOf returns the index of the least value, but for its last few bits, which
// make room for the index so that the loop needs no branch.
func leastOf(values []float64) int {
	const indexBits = 1<<9 - 1
	least := int64(math.MaxInt64)
	for i, value := range values {
		key := int64(math.Float64bits(value))
		key ^= int64(uint64(key>>63) >> 1)
		least = min(least, key&^indexBits|int64(i))
	}
	return int(least & indexBits)
}

// maxHorizon caps the faces that one new vertex may replace or make.
const maxHorizon = 64

// insert adds the vertex after the last, which is above the face seen. It
// reports false, having changed nothing, if the faces that it is above are not
// one patch with a simple border.
func (h *polytope) insert(seen int, slack float64) bool {
	apex := h.vertices[h.vertexCount].w
	var slots, horizon [maxHorizon + 2]uint16
	var isSeen [2*manyVertices/64 + 1]uint64
	var onHorizon [256 / 64]uint64
	slots[0], isSeen[seen/64&7] = uint16(seen), 1<<(seen%64)
	slotCount, edgeCount, repeated := 1, 0, uint64(0)
	for i := 0; i < slotCount; i++ {
		f := &h.faces[slots[i]]
		for edge := range 3 {
			other := f.across[edge] / 4
			switch {
			case slotCount >= maxHorizon || edgeCount >= maxHorizon:
				return false
			case isSeen[other/64&7]>>(other%64)&1 != 0:
			case h.faces[other].normal.Dot(apex)-h.heights[other] > slack:
				isSeen[other/64&7] |= 1 << (other % 64)
				slots[slotCount] = other
				slotCount++
			default:
				from := f.corners[edge]
				repeated |= onHorizon[from/64] >> (from % 64) & 1
				onHorizon[from/64] |= 1 << (from % 64)
				horizon[edgeCount] = f.across[edge]
				edgeCount++
			}
		}
	}
	if repeated != 0 || edgeCount < 3 || edgeCount > slotCount+2 {
		return false
	}

	for ; slotCount < edgeCount; slotCount++ {
		slots[slotCount] = uint16(h.faceCount)
		h.faceCount++
	}
	for _, slot := range slots[edgeCount:slotCount] {
		h.heights[slot] = math.Inf(1)
	}
	var leaving [256]uint8 // for each vertex of the horizon, the new face whose outer edge starts there
	for i, outer := range horizon[:edgeCount] {
		kept := &h.faces[outer/4]
		from, to := kept.corners[(outer+1)&3], kept.corners[outer&3]
		h.setFace(int(slots[i]), from, to, uint8(h.vertexCount))
		h.faces[slots[i]].across[0], kept.across[outer&3], leaving[from] = outer, 4*slots[i], uint8(i)
	}
	for _, slot := range slots[:edgeCount] {
		f := &h.faces[slot]
		next := slots[leaving[f.corners[1]]]
		f.across[1], h.faces[next].across[2] = 4*next+2, 4*slot+1
	}
	h.vertexCount++
	return true
}

// conclude turns what expand found into a result.
func (p *pair) conclude(h *polytope, nearest int, state progress, out *Result) {
	if state == converged {
		f := &h.faces[nearest]
		a, b, c := &h.vertices[f.corners[0]], &h.vertices[f.corners[1]], &h.vertices[f.corners[2]]
		_, u, w, ok := project(a.w, b.w.Sub(a.w), c.w.Sub(a.w))
		if ok && u >= 0 && w >= 0 && u+w <= 1 {
			out.Distance, out.Normal, out.PointA = 0-h.heights[nearest], f.normal, blend(a, b, c, u, w)
			return
		}
		// The foot is on another triangle of the same flat face.
		h.depth, h.normal = h.heights[nearest], f.normal
	}
	if math.IsInf(h.depth, 1) {
		var top vertex
		h.normal = p.start(geom.Vec3{}).Unit()
		p.support(h.normal, &top)
		h.depth = top.w.Dot(h.normal)
	}
	var miss float64
	out.Distance, out.Normal = 0-h.depth, h.normal
	out.PointA, miss = h.nearestTo(h.normal.Scale(h.depth), p.tolerance)
	if h.depth > p.tolerance && (state != converged || miss > 4*p.tolerance) {
		p.descendFromBest(h, out)
	}
}

func blend(a, b, c *vertex, u, w float64) geom.Vec3 {
	return a.a.AddScaled(b.a.Sub(a.a), u).AddScaled(c.a.Sub(a.a), w)
}

// nearestTo finds the point of the surface nearest to target, and returns A's
// part of it and how far from target it is.
func (h *polytope) nearestTo(target geom.Vec3, enough float64) (onA geom.Vec3, miss float64) {
	miss = math.Inf(1)
	for _, reach := range [2]float64{4 * enough, math.MaxFloat64} {
		for i := range h.faces[:h.faceCount] {
			f := &h.faces[i]
			if !(math.Abs(h.heights[i]-f.normal.Dot(target)) <= min(reach, miss)) {
				continue
			}
			for turn := range 2 { // from two corners, so that all three edges are tried
				a, b, c := &h.vertices[f.corners[turn]], &h.vertices[f.corners[turn+1]], &h.vertices[f.corners[turn+2]]
				point, u, w := nearestOnTriangle(a.w.Sub(target), b.w.Sub(target), c.w.Sub(target))
				if distance := point.Len(); distance < miss {
					miss, onA = distance, blend(a, b, c, u, w)
				}
				if miss <= enough {
					return onA, miss
				}
			}
		}
	}
	return onA, miss
}
