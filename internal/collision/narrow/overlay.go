package narrow

import (
	"math"
	"math/bits"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/collision/form"
)

// Seen from above, the gap between a sharp polytope and the ground is linear between the places where their outlines meet. So it is
// least at one of three kinds: a vertex over a triangle, an edge across a ridge, or a face over the end of a ridge. That takes no search.
// Kernels pick the places, and they are then measured in float64.
//
// A contact's normal is that of the two features, unless a triangle there rises above it. It is then that triangle's, so nothing catches.

// tile is a triangle beneath the form, in the ground's axes.
type tile struct {
	corners  [3]geom.Vec3
	normal   geom.Vec3 // upwards, or zero if it has no area
	triangle int32
	// way is 1 if the corners run counter-clockwise seen from above, and otherwise -1.
	way    float64
	ridges uint8
}

// overlayScratch is memory for one overlay.
type overlayScratch struct {
	surface   *form.Surface
	triangles []int32
	// placed takes the surface to the ground's axes.
	placed form.Frame
	// tiles goes with triangles, and is made as it is asked for.
	tiles []tile
	laid  []uint8

	picks []pick
	// rising is the ridges into whose first triangle the gap rises.
	rising []pick
	// peakOf gives the place in peaks of each pick.
	peaks  []peak
	peakOf []int
}

// pick is a triangle's place in the sieve, with one of its edges or corners.
type pick struct{ place, k int32 }

// peak is a corner of the ground under a face.
type peak struct {
	at            kernel.Vec3
	ridged, steep bool
}

// leadOf returns how far beyond a hollow edge a vertex still meets a triangle's plane. Without that, one in a crease would dip into each side in turn.
func leadOf(a *form.Form, margin float64) float64 { return clamp(margin/4, 0, a.Size/64) }

// turn is the cross product, seen from above.
func turn(a, b geom.Vec3) float64 { return float64(a.X*b.Y) - float64(a.Y*b.X) }

// overlay makes the facets of a sharp polytope on ground that has been surveyed, or returns false if it is deep in a ridge.
func (w *Workspace) overlay(a *form.Form, s *form.Surface, triangles []int32, bInA *form.Frame) bool {
	m, g, o := &w.mesh, &w.mesh.ground, &w.mesh.overlay
	o.surface, o.triangles = s, triangles
	o.placed.SetProduct(&g.axes, bInA)
	o.tiles, o.laid = slices.Grow(o.tiles[:0], len(triangles))[:len(triangles)], append(o.laid[:0], make([]uint8, len(m.sieve.batches))...)
	for i := range g.low {
		w.overVertex(a, g.low[i].at)
	}
	ridged := m.sieve.ridges != 0
	for i := 0; i < len(g.edges) && ridged; i++ {
		w.acrossRidges(a, g.edges[i][0], g.edges[i][1])
	}
	for i := 0; i < len(g.faces) && ridged; i++ {
		w.underFace(a, g.faces[i])
	}
	o.surface = nil // or a level that was removed would stay in memory
	return !ridged || !slices.ContainsFunc(m.points, func(p Point) bool { return p.Separation < -shallow*a.InnerRadius })
}

func (o *overlayScratch) tile(place int32) *tile {
	t, mask := &o.tiles[place], uint8(1)<<(place%kernel.Lanes)
	if o.laid[place/kernel.Lanes]&mask != 0 {
		return t
	}
	o.laid[place/kernel.Lanes] |= mask
	s, f, triangle := o.surface, &o.placed, o.triangles[place]
	corners := &s.Triangles[triangle]
	p, q, r := f.Rotate(s.Vertex(corners[0])).Add(f.Position), f.Rotate(s.Vertex(corners[1])).Add(f.Position), f.Rotate(s.Vertex(corners[2])).Add(f.Position)
	normal := q.Sub(p).Cross(r.Sub(p))
	t.corners[0], t.corners[1], t.corners[2], t.triangle, t.way = p, q, r, triangle, math.Copysign(1, normal.Z)
	t.ridges = s.Ridges[triangle] >> (3 * bit(normal.Z < 0)) & 7
	if area := normal.LenSq(); area > 1e-24*q.DistSq(p)*r.DistSq(p) {
		t.normal = normal.Scale(t.way / math.Sqrt(area))
	} else {
		t.normal, t.ridges = geom.Vec3{}, 0
	}
	return t
}

// picked lists what the last kernel picked in its first masks.
func (m *meshScratch) picked(masks int32) []pick {
	o := &m.overlay
	o.picks = o.picks[:0]
	for i := range m.sieve.batches {
		batch := &m.sieve.batches[i]
		all := uint32(batch.picked[0] | batch.picked[1]<<8 | batch.picked[2]<<16)
		for all &= (uint32(usedLanes(i, len(o.triangles))) * 0x010101) & (1<<(8*masks) - 1); all != 0; all &= all - 1 {
			at := int32(bits.TrailingZeros32(all))
			o.picks = append(o.picks, pick{int32(i)*kernel.Lanes + at%kernel.Lanes, at / kernel.Lanes})
		}
	}
	return o.picks
}

// addFacet notes a point of the form, in the ground's axes, that is a gap above the ground along a normal, unless that is beyond the margin.
func (w *Workspace) addFacet(at, normal geom.Vec3, gap float64, triangle int32) {
	if !(gap <= w.margin) {
		return
	}
	m, axes := &w.mesh, &w.mesh.ground.axes
	m.facets = slices.Grow(m.facets, 1)[:len(m.facets)+1]
	f := &m.facets[len(m.facets)-1]
	f.normal, f.separation, f.triangle, f.first, f.count = axes.Unrotate(normal).Neg(), gap, triangle, len(m.points), 1
	m.points = append(m.points, Point{axes.Unrotate(at), gap})
}

// beyond returns a bit for each edge that a point is outside of, seen from above.
func (t *tile) beyond(at geom.Vec3, noise float64) uint8 {
	outside := func(from, to geom.Vec3) int {
		edge := to.Sub(from)
		return bit(t.way*turn(edge, at.Sub(from)) < -noise*(math.Abs(edge.X)+math.Abs(edge.Y)))
	}
	return uint8(outside(t.corners[0], t.corners[1]) | outside(t.corners[1], t.corners[2])<<1 | outside(t.corners[2], t.corners[0])<<2)
}

func (w *Workspace) overVertex(a *form.Form, at geom.Vec3) {
	m, o := &w.mesh, &w.mesh.overlay
	var vertex groundFeature
	vertex.from, vertex.leeway = m.measured(at), float32(leadOf(a, w.margin)*m.sieve.scale)
	pickUnderVertex(m.sieve.batches, &vertex)
	picks, noise := m.picked(1), float64(1e-9*a.Size)
	var own *tile
	least := math.Inf(1)
	for _, p := range picks {
		t := o.tile(p.place)
		if gap := at.Sub(t.corners[0]).Dot(t.normal); t.normal.Z > 0 && gap < least && t.beyond(at, noise) == 0 {
			own, least = t, gap
		}
	}
	if own == nil {
		return
	}
	w.addFacet(at, own.normal, least, own.triangle)
	for i := 0; i < len(picks) && len(picks) > 1; i++ {
		// A plane that passes above the ground there would be that of a triangle further off.
		t := o.tile(picks[i].place)
		if gap := at.Sub(t.corners[0]).Dot(t.normal); t.normal.Z > 0 && t.normal.Dot(own.normal) < sameCosine && gap >= least-noise && t.beyond(at, noise)&t.ridges == 0 {
			w.addFacet(at, t.normal, gap, t.triangle)
		}
	}
}

// acrossRidges meets each ridge twice, once from either triangle. The contact is a true one if the gap rises into both.
func (w *Workspace) acrossRidges(a *form.Form, start, end geom.Vec3) {
	m, g, o := &w.mesh, &w.mesh.ground, &w.mesh.overlay
	var query groundFeature
	query.from, query.to, query.reach = m.measured(start), m.measured(end), float32(g.rise*m.sieve.scale)
	pickAcrossEdge(m.sieve.batches, &query)
	edge, noise := end.Sub(start), float64(1e-9*a.Size)
	o.rising = o.rising[:0]
	for _, p := range m.picked(3) {
		if o.surface.Ridges[o.triangles[p.place]]&(0b1001<<p.k) == 0 {
			continue
		}
		t := o.tile(p.place)
		from, to := t.edge(p.k)
		ridge := to.Sub(from)
		before, area := turn(ridge, start.Sub(from)), turn(edge, ridge)
		share, along := before/area, turn(edge, start.Sub(from))/area
		if t.ridges>>p.k&1 == 0 || !(share > 0 && share < 1 && along >= -1e-9 && along <= 1+1e-9) {
			continue
		}
		at := start.AddScaled(edge, share)
		// The edge leads into the triangle if its area with the ridge has the opposite sign to way.
		if rise := edge.Dot(t.normal) * math.Copysign(1, -area*t.way); rise <= noise {
			if rise*rise <= g.spare*g.spare*edge.LenSq() || rise > 0 {
				w.addFacet(at, t.normal, at.Sub(from).Dot(t.normal), t.triangle)
			}
			continue
		}
		if !slices.ContainsFunc(o.rising, func(twin pick) bool {
			one, other := o.tiles[twin.place].edge(twin.k)
			return one == to && other == from || one == from && other == to
		}) {
			o.rising = append(o.rising, p)
			continue
		}
		normal := edge.Cross(ridge)
		normal = normal.Scale(math.Copysign(1/normal.Len(), normal.Z))
		w.addFacet(at, normal, at.Sub(from).Dot(normal), t.triangle)
	}
}

func (t *tile) edge(k int32) (from, to geom.Vec3) { return t.corners[k], t.corners[(k+1)%3] }

func (w *Workspace) underFace(a *form.Form, face int32) {
	m, g, o, p := &w.mesh, &w.mesh.ground, &w.mesh.overlay, a.Polytope
	plane := &p.Faces[face].Plane
	normal := g.axes.Rotate(plane.Normal).Neg()
	var query groundFeature
	query.from, query.to, query.normal = m.measured(g.footprint.Min), m.measured(g.footprint.Max), single(normal)
	query.offset, query.reach, query.leeway = float32((-plane.Offset-normal.Dot(g.origin))*m.sieve.scale), float32(w.margin*m.sieve.scale), float32(g.spare)
	pickUnderFace(m.sieve.batches, &query)
	picks := m.picked(3)
	o.peaks, o.peakOf = o.peaks[:0], o.peakOf[:0]
	for _, p := range picks {
		batch, lane := &m.sieve.batches[p.place/kernel.Lanes], int(p.place%kernel.Lanes)
		at, number := batch.seen[p.k].Lane(lane), len(o.peaks)-1
		for number >= 0 && o.peaks[number].at != at {
			number--
		}
		if number < 0 {
			number, o.peaks = len(o.peaks), append(o.peaks, peak{at: at})
		}
		own := &o.peaks[number]
		own.steep, own.ridged = own.steep || batch.steep[p.k]>>lane&1 != 0, own.ridged || o.surface.Ridges[o.triangles[p.place]]&(0b1001<<p.k) != 0
		o.peakOf = append(o.peakOf, number)
	}
	for number := range o.peaks {
		if own := &o.peaks[number]; own.ridged && !own.steep {
			w.overPeak(p, face, normal, number)
		}
	}
}

// overPeak adds the point of a face, whose inward normal is given, that is over a peak.
func (w *Workspace) overPeak(p *form.Polytope, face int32, normal geom.Vec3, number int) {
	o := &w.mesh.overlay
	var corner geom.Vec3
	var nearest *tile
	rises, ridged := false, false
	for i, own := range o.picks {
		if o.peakOf[i] != number {
			continue
		}
		t := o.tile(own.place)
		corner, ridged = t.corners[own.k], ridged || t.ridges>>own.k&1 != 0
		rises = rises || greater(t.corners[(own.k+1)%3].Dot(normal), t.corners[(own.k+2)%3].Dot(normal)) > corner.Dot(normal)
		if nearest == nil || t.normal.Dot(normal) > nearest.normal.Dot(normal) {
			nearest = t
		}
	}
	height := (-p.Faces[face].Plane.Offset - corner.Dot(normal)) / normal.Z
	if rises {
		normal = nearest.normal
	}
	if at := (geom.Vec3{X: corner.X, Y: corner.Y, Z: corner.Z + height}); ridged && faceHolds(p, face, w.mesh.ground.axes.Unrotate(at)) {
		w.addFacet(at, normal, float64(height*normal.Z), nearest.triangle)
	}
}

// faceHolds reports whether a point in a face's plane is in the face.
func faceHolds(p *form.Polytope, face int32, at geom.Vec3) bool {
	loop, normal := p.Loop(face), p.Faces[face].Plane.Normal
	from := p.Vertices[loop[len(loop)-1]]
	for _, vertex := range loop {
		to := p.Vertices[vertex]
		if to.Sub(from).Cross(at.Sub(from)).Dot(normal) < 0 {
			return false
		}
		from = to
	}
	return true
}
