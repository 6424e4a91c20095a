package mesh

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/internal/figures/weld"
)

// RepairOptions adjust [Mesh.Repaired]. Nil or zero means the defaults.
type RepairOptions struct {
	_ [0]func()
	// Tolerance is the widest crack that is joined, in metres. The default is 1e-5 of the bounding diagonal.
	Tolerance float64
	// KeepOpen leaves holes and sheets as they are, for a mesh that is not meant to be a solid.
	KeepOpen bool
}

const defaultCrackWidth = 1e-5

// Repaired returns m as the surface of a solid, and the problems that were mended to make it one.
//
// It joins cracks, drops collapsed and repeated triangles, keeps the outer side of two-sided ones, winds
// neighbours alike, drops sheets that enclose nothing, fills holes, and turns shells that are inside out.
// Only vertices on cracks move. Attributes are kept, and a patch takes after the triangles round it.
//
// Every edge of the result is run equally often both ways, unless the whole mesh is flat, when it is left open.
// Pieces that cross or overlap still do: uniting them is the work of package csg.
func (m *Mesh) Repaired(options *RepairOptions) (*Mesh, []Problem) {
	var o RepairOptions
	if options != nil {
		o = *options
	}
	r := m.Welded(0)
	if len(r.Triangles) == 0 {
		return r, nil
	}
	if !(o.Tolerance > 0) {
		o.Tolerance = defaultCrackWidth * r.Bounds().Size().Len()
	}
	var fixed problemList
	r.joinSeams(newEdgeTable(r).rim(), o.Tolerance, &fixed)
	collapsed := r.collapsedTriangles()
	fixed.addTriangles(CollapsedTriangle, r, collapsed)
	r = r.without(collapsed).withoutCopies(&fixed)

	_, flipped := r.patches(newEdgeTable(r))
	fixed.addTriangles(FlippedFace, r, flipped)
	r.turnOver(flipped)
	if !o.KeepOpen {
		changes := slices.Clone(fixed)
		if solid := r.solidified(&changes); len(solid.Triangles) > 0 {
			r, fixed = solid, changes
		}
	}
	r.turnOutwards(&fixed)
	return r.Welded(0), fixed
}

// solidified returns m with its sheets dropped and its holes filled, which leaves nothing of a flat mesh.
func (m *Mesh) solidified(fixed *problemList) *Mesh {
	solid := m.withoutFlaps(fixed).withoutScraps(fixed).Clone()
	before := len(solid.Triangles)
	if solid.fillHoles(fixed); len(solid.Triangles) == before {
		return solid
	}
	// A loose triangle that hangs by a corner has been patched with its own back.
	_, pairs := solid.copies()
	var backed []int32
	for _, pair := range pairs {
		fixed.add(Sheet, 1, solid.centroid(pair[0]))
		backed = append(backed, pair[:]...)
	}
	return solid.without(backed).withoutScraps(fixed)
}

// joinSeams joins nearby vertices in place, and reports whether there were any.
// It takes only those on the rim, so thin walls and fine detail are safe.
func (m *Mesh) joinSeams(rim [][2]int32, tolerance float64, joined *problemList) bool {
	onRim := make([]bool, len(m.Vertices))
	for _, edge := range rim {
		onRim[edge[0]] = true
	}
	loose := indicesWhere(len(onRim), func(v int32) bool { return onRim[v] })
	if len(loose) == 0 {
		return false
	}
	target := disjoint.New(len(m.Vertices))
	var kept []int32
	for i, number := range weld.Clusters(gatherRuns(m.Vertices, loose, 1), tolerance) {
		if int(number) == len(kept) {
			kept = append(kept, loose[i])
		} else {
			target[loose[i]] = kept[number]
			joined.add(Seam, 1, m.Vertices[loose[i]])
		}
	}
	for i, t := range m.Triangles {
		m.Triangles[i] = [3]int32{target[t[0]], target[t[1]], target[t[2]]}
	}
	return len(kept) < len(loose)
}

// withoutCopies drops repeated triangles, and one or both of each pair that is back to back.
func (m *Mesh) withoutCopies(fixed *problemList) *Mesh {
	repeated, _ := m.copies()
	fixed.addTriangles(RepeatedTriangle, m, repeated)
	m = m.without(repeated)
	_, pairs := m.copies()
	if len(pairs) == 0 {
		return m
	}
	fixed.add(TwoSidedTriangle, len(pairs), m.centroid(pairs[0][0]))

	// Each two-sided patch keeps the side that is more in the open. One that is hidden on both is a wall between solids.
	fronts := make([]int32, len(pairs))
	for i, pair := range pairs {
		fronts[i] = pair[0]
	}
	sheets := m.shapeOf(fronts)
	patches, flipped := sheets.patches(newEdgeTable(sheets))
	for _, i := range flipped {
		sheets.rewind(int(i))
		pairs[i] = [2]int32{pairs[i][1], pairs[i][0]}
	}
	index := surface.New(m.Vertices, m.Triangles)
	gap := 16 * roundingWidth(m.Bounds())
	var dropped []int32
	for _, patch := range patches {
		front, back := sheets.exposure(patch, index, gap)
		for _, i := range patch {
			if front < back || front == 0 {
				dropped = append(dropped, pairs[i][0])
			}
			if front >= back {
				dropped = append(dropped, pairs[i][1])
			}
		}
	}
	return m.without(dropped)
}

// exposure counts the rays that escape from the fronts and from the backs of some triangles.
func (m *Mesh) exposure(triangles []int32, obstacles *surface.Index, gap float64) (front, back int) {
	const probes = 64
	for _, t := range spread(triangles, probes) {
		point, normal := m.probePoint(t)
		escapes := func(direction geom.Vec3) int {
			if _, hit := obstacles.AnyHit(point.AddScaled(direction, gap), direction, math.MaxFloat64); hit {
				return 0
			}
			return 1
		}
		for _, slant := range probeDirections {
			for _, direction := range [2]geom.Vec3{normal.AddScaled(slant, 0.9), normal.AddScaled(slant, -0.9)} {
				front += escapes(direction.Unit())
				back += escapes(direction.Unit().Neg())
			}
		}
	}
	return front, back
}

// withoutFlaps drops each flat or tiny patch that hangs from edges which are sound without it.
func (m *Mesh) withoutFlaps(fixed *problemList) *Mesh {
	const tiny = 0.01
	edges := newEdgeTable(m)
	patches, _ := m.patches(edges)
	patchOf := make([]int32, len(m.Triangles))
	areas := make([]float64, len(patches))
	for i, patch := range patches {
		areas[i] = m.areaOf(patch)
		for _, t := range patch {
			patchOf[t] = int32(i)
		}
	}
	// A hinge is a patch's hold on an edge with more than two triangles.
	type hinge struct{ edge, balance int }
	hinges := make([][]hinge, len(patches))
	var balances []int
	for uses := range edges.all() {
		if len(uses) > 2 {
			for i, s := range uses {
				hinges[patchOf[s.triangle()]] = append(hinges[patchOf[s.triangle()]], hinge{len(balances), edges.balance(uses[i : i+1])})
			}
			balances = append(balances, edges.balance(uses))
		}
	}
	hinged := indicesWhere(len(patches), func(i int32) bool { return hinges[i] != nil })
	slices.SortStableFunc(hinged, func(a, b int32) int { return cmp.Compare(areas[a], areas[b]) })
	var dropped []int32
	total := m.Area()
	for _, i := range hinged {
		if slices.ContainsFunc(hinges[i], func(h hinge) bool { return balances[h.edge] != h.balance }) ||
			areas[i] > tiny*total && m.shapeOf(patches[i]).MassProperties(1).Volume > 0 {
			continue
		}
		for _, h := range hinges[i] {
			balances[h.edge] = 0
		}
		fixed.add(Sheet, 1, m.centroid(patches[i][0]))
		dropped = append(dropped, patches[i]...)
	}
	return m.without(dropped)
}

// withoutScraps drops the pieces that would enclose nothing even with their holes filled.
func (m *Mesh) withoutScraps(fixed *problemList) *Mesh {
	var dropped []int32
	for _, s := range m.shells() {
		if s.volume == 0 {
			fixed.add(Sheet, 1, m.centroid(s.triangles[0]))
			dropped = append(dropped, s.triangles...)
		}
	}
	return m.without(dropped)
}
