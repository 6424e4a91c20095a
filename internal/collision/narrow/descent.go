package narrow

import (
	"math"
	"math/bits"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// On ground that bends gently, few triangles need a search for their true contact.
//
// Where the form's lowest point lies beyond an edge of a triangle, the gap falls towards the neighbour there. A true
// contact on an edge or a corner is one from which it falls nowhere. So each triangle round it leads to another of them,
// and following the falls comes full circle. Only one triangle of each circle is searched, and only faces are met elsewhere.

// gentleCosine is for the angle, 30 degrees, within which all the triangles must face one way.
const gentleCosine = 0.866

// fewTouches are quicker to search than to index.
const fewTouches = 6

// progress is how far a touch has got.
type progress uint8

const (
	unvisited progress = iota
	onPath
	overItsFace
	settled
	outOfReach
)

// touchGently makes the touches of triangles, or returns false if they are not gentle, or the form is deep in them.
func (w *Workspace) touchGently(a *form.Form, s *form.Surface, near []int32, bInA *form.Frame) bool {
	m := &w.mesh
	for _, triangle := range near {
		if t := w.layTriangle(a, s, triangle, bInA, false); t != nil && t.up.Dot(m.touches[0].up) < gentleCosine {
			return false
		}
	}
	if len(m.touches) > fewTouches {
		m.indexEdges()
	}
	for i := range m.touches {
		if t := &m.touches[i]; t.progress == unvisited && !w.descend(t, a) {
			return false
		}
	}
	m.shareRims(levelTolerance * a.Size)
	kept := 0
	for i := range m.touches {
		t := &m.touches[i]
		if t.progress == overItsFace {
			if w.overFace(t, a, t.lowest, t.height+a.Radius); t.separation < -shallow*a.InnerRadius && t.ridges != 0 {
				return false
			}
		}
		if t.progress != outOfReach {
			if kept != i {
				m.touches[kept] = *t
			}
			kept++
		}
	}
	m.touches = m.touches[:kept]
	return true
}

// descend settles a touch after those that it leads to, and returns false if the form is deep in one or under it.
func (w *Workspace) descend(t *touch, a *form.Form) bool {
	m, height := &w.mesh, t.height+a.Radius
	beyond, holds := t.locate(a)
	if holds {
		t.sure, t.progress = true, settled
		w.overFace(t, a, t.lowest, height)
		return true
	}
	// A form that reaches under the plane may pierce the triangle, unless a neighbour shows that the ground falls away.
	search, doubtful := beyond == 0, height < -shallow*a.InnerRadius
	t.progress = onPath
	for ; beyond != 0 && !search; beyond &= beyond - 1 {
		edge := bits.TrailingZeros8(beyond)
		switch next, folded := m.across(t, edge); {
		case t.rims>>edge&1 != 0, folded:
			search = true
		case next == nil:
		case next.progress == onPath:
			search = true
		case next.progress == unvisited && !w.descend(next, a):
			return false
		default:
			doubtful = false
		}
	}
	switch {
	case !search && !doubtful:
		t.progress = overItsFace
	case !w.touchExactly(t, a, t.lowest, height):
		t.progress = outOfReach
	default:
		t.progress = settled
		return t.rim.gap >= -shallow*a.InnerRadius && !t.liesUnder()
	}
	return true
}

// shareRims gives each true contact on an edge or a corner to the other triangles that meet there.
func (m *meshScratch) shareRims(near float64) {
	for i := range m.touches {
		found := &m.touches[i]
		if !found.onRim || found.judged {
			continue
		}
		if found.judged, found.covered = true, m.covered(i, near); found.covered {
			continue
		}
		at := found.rim.onA.AddScaled(found.rim.normal, found.rim.gap)
		for j := range m.touches {
			if t := &m.touches[j]; t.progress == overItsFace && t.contains(at, float64(1e-3*near)) {
				t.rim, t.onRim, t.judged, t.progress = found.rim, true, true, settled
			}
		}
	}
}

// contains reports whether a point is all but in the triangle.
func (t *touch) contains(at geom.Vec3, near float64) bool {
	if math.Abs(at.Sub(t.corners[0]).Dot(t.up)) > near {
		return false
	}
	for k, inward := range &t.inward {
		if inset := at.Sub(t.corners[k]).Dot(inward); inset < 0 && inset*inset > near*near*inward.LenSq() {
			return false
		}
	}
	return true
}

// indexEdges fills a hash table with the touches' edges, each as four times its touch's place, plus one more than its number.
// They go by position, as the triangles of a mesh need not share their vertices.
func (m *meshScratch) indexEdges() {
	size := 16 << bits.Len(uint(len(m.touches)))
	m.edges = slices.Grow(m.edges[:0], size)[:size]
	clear(m.edges)
	for i := range m.touches {
		for k := range 3 {
			at := m.hash(&m.touches[i], k)
			for m.edges[at] != 0 {
				at = (at + 1) & (size - 1)
			}
			m.edges[at] = int32(4*i + k + 1)
		}
	}
}

func (m *meshScratch) hash(t *touch, edge int) int {
	middle := t.corners[edge].Add(t.corners[(edge+1)%3])
	return int(math.Float64bits(middle.Dot(skew)) * 0x9e3779b97f4a7c15 >> bits.LeadingZeros64(uint64(len(m.edges)-1)))
}

// across returns the other touch at an edge, or nil if its triangle is out of reach. Folded says that the two lie on one side of it.
func (m *meshScratch) across(t *touch, edge int) (next *touch, folded bool) {
	from, to := t.corners[edge], t.corners[(edge+1)%3]
	if len(m.touches) <= fewTouches {
		return m.seekAcross(t, from, to)
	}
	for at := m.hash(t, edge); m.edges[at] != 0; at = (at + 1) & (len(m.edges) - 1) {
		if next = &m.touches[m.edges[at]/4]; next == t {
			continue
		}
		k := m.edges[at]%4 - 1
		if start, end := next.corners[k], next.corners[(k+1)%3]; start == to && end == from || start == from && end == to {
			return next, start == from
		}
	}
	return nil, false
}

func (m *meshScratch) seekAcross(t *touch, from, to geom.Vec3) (next *touch, folded bool) {
	for i := range m.touches {
		next = &m.touches[i]
		for k := range next.corners {
			if next.corners[k] == from && next != t {
				if folded = next.corners[(k+1)%3] == to; folded || next.corners[(k+2)%3] == to {
					return next, folded
				}
			}
		}
	}
	return nil, false
}
