package narrow

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

const (
	// fewPatches is how many patches a convex form should have against a surface.
	// Wider and wider angles are merged to get there.
	fewPatches = 4
	// mostPatches is how many it may have if even that fails; the deepest stay.
	mostPatches = 8
	// In detail it has up to mostDetailed normals, which differ by more than sameCosine, a fifth of a degree.
	mostDetailed, sameCosine = 12, 1 - 6e-6
)

// groupCosines are for 5, 10, 20 and 35 degrees.
var groupCosines = [...]float64{0.9962, 0.9848, 0.94, 0.82}

// facet is points on one triangle that share a normal.
type facet struct {
	normal       geom.Vec3
	separation   float64 // the least among its points
	first, count int     // its run of meshScratch.points
	triangle     int32
	group        int32
}

// emitGroups merges the facets that have nearly the same normal and the same
// material. Each group takes the normal of its deepest.
func (w *Workspace) emitGroups(a *form.Form, s *form.Surface) {
	m := &w.mesh
	if len(m.facets) == 0 {
		return
	}
	if w.Detailed {
		m.group(s, sameCosine, mostDetailed)
	}
	for i := 0; i < len(groupCosines) && !w.Detailed; i++ {
		if m.group(s, groupCosines[i], mostPatches); len(m.leaders) <= fewPatches {
			break
		}
	}
	named, parts, materials := w.view.named, w.view.parts, w.view.materials
	for group, leader := range m.leaders {
		w.points = w.points[:0]
		for i := range m.facets {
			for f, k := &m.facets[i], 0; int(f.group) == group && k < f.count; k++ {
				w.points = append(w.points, m.points[f.first+k])
			}
		}
		t := &m.facets[leader]
		w.view.enter(sideB, t.triangle, s.Material(t.triangle))
		if w.emit(t.normal, w.points, a.Size); w.Detailed && len(w.points) > len(Patch{}.Points) {
			w.emitBumps(t.normal, a.Size)
		}
		w.view.named, w.view.parts, w.view.materials = named, parts, materials
	}
}

// chooseTouches lists the touches that count. One that is not sure is left out
// if it is much deeper than any that is, and than its own true contact: the form is then
// beside its triangle, as against the riser of a step, and not sunk into it.
func (m *meshScratch) chooseTouches(size float64) {
	deepest := math.Inf(1)
	for i := range m.touches {
		if t := &m.touches[i]; t.sure && t.count > 0 {
			deepest = lesser(deepest, t.separation)
		}
	}
	floor := math.Inf(-1)
	if deepest <= math.MaxFloat64 {
		floor = float64(2*lesser(deepest, 0)) - float64(4*levelTolerance*size)
	}
	m.order = m.order[:0]
	for i := range m.touches {
		t := &m.touches[i]
		if t.count > 0 && (t.sure || t.separation >= floor || t.onRim && t.separation >= t.rim.gap+float64(2*lesser(t.rim.gap, 0))) {
			m.order = append(m.order, int32(i))
		}
	}
}

// group lets the deepest facet that is left gather those like it, until none is left or there are most groups.
func (m *meshScratch) group(s *form.Surface, cosine float64, most int) {
	const ungrouped = -1
	m.leaders = m.leaders[:0]
	next := 0
	for i := range m.facets {
		if m.facets[i].group = ungrouped; m.facets[i].separation < m.facets[next].separation {
			next = i
		}
	}
	for next >= 0 && len(m.leaders) < most {
		leader, group := &m.facets[next], int32(len(m.leaders))
		material := s.Material(leader.triangle)
		m.leaders, leader.group, next = append(m.leaders, int32(next)), group, -1
		for i := range m.facets {
			switch f := &m.facets[i]; {
			case f.group != ungrouped:
			case f.normal.Dot(leader.normal) >= cosine && sameMaterial(s.Material(f.triangle), material):
				f.group = group
			case next < 0 || f.separation < m.facets[next].separation:
				next = i
			}
		}
	}
}

func sameMaterial(a, b *form.Material) bool { return a == b || a != nil && b != nil && *a == *b }
