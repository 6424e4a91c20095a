package decompose

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/solids/convex"
)

// A fragment is what a solid has within a convex cell. Its hull is that of the surface within the
// cell and of the cell's corners within the solid, so no cut face is ever built. That is why an
// open or tangled mesh cuts as easily as a clean one.
type fragment struct {
	vertices  []geom.Vec3
	triangles [][3]int32
	cell      *convex.Solid
	edges     [][2]geom.Vec3 // of the cell
	corners   []geom.Vec3    // those of the cell that are within the solid
	solid     func(geom.Vec3) bool
}

func (w *worker) newFragment(cell *convex.Solid, solid func(geom.Vec3) bool) *fragment {
	f := &fragment{cell: cell, solid: solid}
	w.boundary.Set(cell)
	corners := w.boundary.Vertices
	for _, face := range w.boundary.Faces {
		for k, from := range face.Vertices {
			if to := face.Vertices[(k+1)%len(face.Vertices)]; from < to {
				f.edges = append(f.edges, [2]geom.Vec3{corners[from], corners[to]})
			}
		}
	}
	for _, corner := range corners {
		if solid(corner) {
			f.corners = append(f.corners, corner)
		}
	}
	return f
}

// sideOf returns 0 for a height under or on a plane, and 1 for one above it.
func sideOf(height float64) int {
	if height > 0 {
		return 1
	}
	return 0
}

// crossing returns where an edge passes through a plane, given the heights of its ends. It gives
// the same point whichever way the edge is run.
func crossing(a, b geom.Vec3, heightA, heightB float64) geom.Vec3 {
	if heightA > heightB {
		a, b, heightA, heightB = b, a, heightB, heightA
	}
	return a.Lerp(b, heightA/(heightA-heightB))
}

// measureHeights sets w.heights, and counts the vertices on each side.
func (w *worker) measureHeights(f *fragment, plane geom.Plane) (counts [2]int) {
	w.heights = w.heights[:0]
	for _, v := range f.vertices {
		height := plane.SignedDistance(v)
		w.heights = append(w.heights, height)
		counts[1] += sideOf(height)
	}
	counts[0] = len(f.vertices) - counts[1]
	return counts
}

// cutFragment returns what f has under and above a plane, or nil where it has nothing.
func (w *worker) cutFragment(f *fragment, plane geom.Plane) (sides [2]*fragment) {
	counts := w.measureHeights(f, plane)
	for _, corner := range f.corners {
		counts[sideOf(plane.SignedDistance(corner))]++
	}
	for side := range sides {
		if counts[1-side] == 0 {
			sides[side] = f
			return sides
		}
	}
	for side, bound := range [2]geom.Plane{plane, plane.Flipped()} {
		w.clipper.Load(f.cell)
		if w.clipper.Crop(convex.NewPlane(bound)) {
			sides[side] = w.newFragment(w.clipper.Solid(), f.solid)
		} else {
			sides[side] = &fragment{cell: f.cell, solid: func(geom.Vec3) bool { return false }}
		}
		sides[side].vertices = make([]geom.Vec3, 0, counts[side]+counts[side]/4+16)
		sides[side].triangles = make([][3]int32, 0, len(f.triangles)*counts[side]/(counts[0]+counts[1])*5/4+16)
	}
	add := func(side int, v geom.Vec3) int32 {
		sides[side].vertices = append(sides[side].vertices, v)
		return int32(len(sides[side].vertices) - 1)
	}
	heights, renumbered := w.heights, make([]int32, len(f.vertices))
	for i, v := range f.vertices {
		renumbered[i] = add(sideOf(heights[i]), v)
	}
	crossings := map[[2]int32][2]int32{}
	cross := func(a, b int32) [2]int32 {
		key := [2]int32{min(a, b), max(a, b)}
		numbers, ok := crossings[key]
		if !ok {
			p := crossing(f.vertices[a], f.vertices[b], heights[a], heights[b])
			numbers = [2]int32{add(0, p), add(1, p)}
			crossings[key] = numbers
		}
		return numbers
	}
	for _, t := range f.triangles {
		a, b, c := t[0], t[1], t[2]
		above := sideOf(heights[a]) + sideOf(heights[b]) + sideOf(heights[c])
		if above == 0 || above == 3 {
			whole := sides[above/3]
			whole.triangles = append(whole.triangles, [3]int32{renumbered[a], renumbered[b], renumbered[c]})
			continue
		}
		// Turn the triangle until a is alone on its side.
		alone, pair := above%2, 1-above%2
		for sideOf(heights[a]) != alone {
			a, b, c = b, c, a
		}
		ab, ac := cross(a, b), cross(a, c)
		sides[alone].triangles = append(sides[alone].triangles, [3]int32{renumbered[a], ab[alone], ac[alone]})
		sides[pair].triangles = append(sides[pair].triangles,
			[3]int32{ab[pair], renumbered[b], renumbered[c]}, [3]int32{ab[pair], renumbered[c], ac[pair]})
	}
	return sides
}

// appendCutPoints adds to w.sides points whose hulls are those that cutFragment would give, or
// nearly so if it is asked to take only every stride'th vertex.
func (w *worker) appendCutPoints(f *fragment, plane geom.Plane, stride int) {
	counts := w.measureHeights(f, plane)
	heights, sides := w.heights, &w.sides
	for i := 0; i < len(heights); i += stride {
		side := sideOf(heights[i])
		sides[side] = append(sides[side], f.vertices[i])
	}
	for _, corner := range f.corners {
		side := sideOf(plane.SignedDistance(corner))
		sides[side] = append(sides[side], corner)
		counts[side]++
	}
	if counts[0] == 0 || counts[1] == 0 {
		return
	}
	addToBoth := func(p geom.Vec3) { sides[0], sides[1] = append(sides[0], p), append(sides[1], p) }
	for _, t := range f.triangles {
		if above := sideOf(heights[t[0]]) + sideOf(heights[t[1]]) + sideOf(heights[t[2]]); above == 0 || above == 3 {
			continue
		}
		for k, a := range t {
			if b := t[(k+1)%3]; sideOf(heights[a]) != sideOf(heights[b]) {
				addToBoth(crossing(f.vertices[a], f.vertices[b], heights[a], heights[b]))
			}
		}
	}
	for _, edge := range f.edges {
		if from, to := plane.SignedDistance(edge[0]), plane.SignedDistance(edge[1]); sideOf(from) != sideOf(to) {
			if p := crossing(edge[0], edge[1], from, to); f.solid(p) {
				addToBoth(p)
			}
		}
	}
}
