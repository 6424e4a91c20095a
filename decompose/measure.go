package decompose

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/figures/surface"
)

const (
	// precision is the share of itself to which the error is found.
	precision = 0.01
	// crack is the width, as a share of the diagonal, of gaps between parts that are not outer
	// surface, and the size of errors that are not looked for.
	crack = 1e-4
)

// A meter finds how far the outer surface of some hulls strays from the mesh. It asks the mesh
// itself, not the rough distances that the search went by.
type meter struct {
	mesh   *model
	last   int32  // a triangle of the mesh that was lately found
	field  *field // may be nil; all that is deep inside it is covered, unless it has lids
	gap    float64
	others []cover // the hulls that may hide the one being measured
	// The face being measured has this normal, and this long edge.
	normal, span geom.Vec3
	worst        miss
	// enough is an error that is not worth finding to any precision.
	enough float64
}

// A miss is how far a hull stands off the mesh at its worst.
type miss struct {
	distance float64
	// across passes through that place, between the vertices whose hull spans it.
	across geom.Plane
}

func worstMiss(misses []miss) (distance float64) {
	for _, m := range misses {
		distance = max(distance, m.distance)
	}
	return distance
}

type cover struct {
	*hull.Hull
	bounds geom.Box
	// excluder is the face that last had a point above it, as it is likely to have the next.
	excluder int
}

func (c *cover) holds(p geom.Vec3, margin float64) bool {
	if c.Faces[c.excluder].Plane.SignedDistance(p) > margin {
		return false
	}
	for i := range c.Faces {
		if c.Faces[i].Plane.SignedDistance(p) > margin {
			c.excluder = i
			return false
		}
	}
	return true
}

// measure returns, for each hull, the farthest that its exposed surface is from the mesh. An error
// is found precisely if it is over concern or is the worst of all. Hulls marked in skip hide others,
// but are not measured.
func (j *job) measure(hulls []*hull.Hull, skip []bool, concern float64) []miss {
	gap := float64(crack * j.diagonal)
	covers := make([]cover, len(hulls))
	for i, h := range hulls {
		covers[i] = cover{Hull: h, bounds: h.Bounds().Grown(gap)}
	}
	meters := make([]meter, len(hulls))
	for i := range meters {
		m := &meters[i]
		m.mesh, m.field, m.gap = j.surface, j.field, gap
		for k, other := range covers {
			if k != i && other.bounds.Overlaps(covers[i].bounds) {
				m.others = append(m.others, other)
			}
		}
	}
	misses := make([]miss, len(hulls))
	// A glance at a few points of each hull lets the search pass over most of their area.
	enough := gap
	for _, look := range [2]func(*meter, *hull.Hull){(*meter).glance, (*meter).scan} {
		j.each(len(hulls), func(_ *worker, i int) {
			if skip == nil || !skip[i] {
				meters[i].enough = enough
				look(&meters[i], hulls[i])
				misses[i] = meters[i].worst
			}
		})
		enough = max(enough, min(worstMiss(misses), concern))
	}
	return misses
}

// eachTriangle visits the triangles of a hull, each with its longest edge first.
func (m *meter) eachTriangle(h *hull.Hull, visit func(a, b, c geom.Vec3)) {
	for i := range h.Faces {
		corners := h.Faces[i].Vertices
		for k := 2; k < len(corners); k++ {
			a, b, c, _ := longestFirst(h.Vertices[corners[0]], h.Vertices[corners[k-1]], h.Vertices[corners[k]])
			m.normal, m.span = h.Faces[i].Plane.Normal, b.Sub(a)
			visit(a, b, c)
		}
	}
}

// glance measures the points that the field says are worst, or with no field a few of any.
func (m *meter) glance(h *hull.Hull) {
	count, roughWorst := 0, 0.0
	m.eachTriangle(h, func(a, b, c geom.Vec3) {
		p := a.Lerp(b, 0.5).Lerp(c, 0.1)
		if count++; m.field == nil || !m.field.bounds.Contains(p) {
			if count%(len(h.Faces)/12+1) != 0 {
				return
			}
		} else if rough := m.field.at(p); rough > roughWorst && !m.hidden(p) {
			roughWorst = rough
		} else {
			return
		}
		if !m.hidden(p) {
			nearest, _ := m.mesh.Nearest(p, math.Inf(1))
			m.note(p, nearest.Distance)
		}
	})
}

func (m *meter) scan(h *hull.Hull) {
	m.eachTriangle(h, func(a, b, c geom.Vec3) { m.search(a, b, c, m.last) })
}

func (m *meter) note(p geom.Vec3, distance float64) {
	if distance > m.worst.distance {
		m.worst = miss{distance, geom.PlaneThrough(p, m.span)}
	}
}

func centroid(a, b, c geom.Vec3) geom.Vec3 { return a.Lerp(b.Lerp(c, 0.5), 2.0/3) }

// longestFirst turns a triangle so that its longest edge is the first, and returns that length.
func longestFirst(a, b, c geom.Vec3) (p, q, r geom.Vec3, length float64) {
	ab, bc, ca := a.DistSq(b), b.DistSq(c), c.DistSq(a)
	switch {
	case bc > ab && bc >= ca:
		return b, c, a, math.Sqrt(bc)
	case ca > ab:
		return c, a, b, math.Sqrt(ca)
	}
	return a, b, c, math.Sqrt(ab)
}

// hidden reports whether one other hull holds the space just above all the points.
func (m *meter) hidden(points ...geom.Vec3) bool {
others:
	for i := range m.others {
		other := &m.others[i]
		for _, p := range points {
			if !other.bounds.Contains(p) {
				continue others
			}
		}
		for _, p := range points {
			if !other.holds(p.AddScaled(m.normal, 2*m.gap), m.gap) {
				continue others
			}
		}
		m.others[0], m.others[i] = *other, m.others[0] // the next point is likely to be near
		return true
	}
	return false
}

func (m *meter) limit() float64 { return max(m.worst.distance*(1+precision), m.enough) }

// near reports whether the points are all within the limit of one triangle of the mesh. Distance
// from a triangle is convex, so then everything between them is too.
func (m *meter) near(triangle int32, points ...geom.Vec3) bool {
	a, b, c := m.mesh.Corners(triangle)
	limit := m.limit()
	for _, p := range points {
		if closest, _, _ := surface.NearestOnTriangle(p, a, b, c); closest.DistSq(p) > limit*limit {
			return false
		}
	}
	return true
}

// search halves a triangle until no point of it can be worse than the worst known. The hint is a
// triangle of the mesh that was found nearby.
func (m *meter) search(a, b, c geom.Vec3, hint int32) {
	a, b, c, length := longestFirst(a, b, c)
	center, smallest := centroid(a, b, c), m.gap
	depth := 0.0
	if m.field != nil && m.field.bounds.Contains(center) {
		depth = -m.field.at(center)
	}
	buried := m.field != nil && depth > 0.5*m.field.spacing && (!m.field.hasLids || m.hidden(center))
	if buried && depth+float64(m.limit()/2) > float64(0.67*length)+float64(0.25*m.field.spacing) {
		return
	}
	// Any triangle of the mesh bounds the distance. Only a possible worst needs the nearest.
	hint = m.mesh.walk(hint, center)
	distance := m.mesh.distanceTo(hint, center)
	if m.last = hint; distance < m.limit() && m.near(hint, a, b, c) {
		return
	}
	suspect := distance > m.worst.distance && distance > 0.9*m.enough || distance > 0.7*m.limit() && length > m.limit()
	if buried || suspect && m.hidden(center) {
		if m.hidden(a, b, c) {
			return
		}
		// Along the seams between other hulls, no one of them hides a whole triangle.
		smallest = max(m.limit()/2, 20*m.gap)
	} else if suspect {
		if nearest, found := m.mesh.Nearest(center, distance); found {
			hint, distance = nearest.Triangle, nearest.Distance
		}
		if m.note(center, distance); m.near(hint, a, b, c) {
			return
		}
	}
	// Where a hull lies on the mesh, there is no end to the edges that its triangles straddle.
	if distance < m.gap && m.limit() < 10*m.gap {
		smallest = 20 * m.gap
	}
	if length > smallest {
		middle := a.Lerp(b, 0.5)
		m.search(a, middle, c, hint)
		m.search(middle, b, c, hint)
	}
}
