package polygon

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
)

// Fan returns the triangles that join the first of n points to each edge that it
// is not on. They cover a convex outline, and only that; points in line with the
// first give triangles of no area. With fewer than three points there are none.
func Fan(n int) [][3]int32 {
	triangles := make([][3]int32, max(0, n-2))
	for i := range triangles {
		triangles[i] = [3]int32{0, int32(i + 1), int32(i + 2)}
	}
	return triangles
}

// ConvexPieces cuts a polygon with holes into few convex pieces, each a list of
// point numbers wound like the outline. It adds no points, and no two pieces
// could be merged; by Hertel and Mehlhorn's bound that is at most four times the
// fewest possible. It takes what [Triangulate] takes, and gives the same errors.
func ConvexPieces(outline []geom.Vec2, holes ...[]geom.Vec2) ([][]int32, error) {
	return loopsOf(outline, holes, (*Triangulator).convexPieces)
}

// ConvexPieces3 is [ConvexPieces] in space, with the allowance for rounding of [IsConvex3].
func ConvexPieces3(outline []geom.Vec3, holes ...[]geom.Vec3) ([][]int32, error) {
	return loopsOf3(outline, holes, (*Triangulator).convexPieces)
}

// JoinHoles joins the holes to the outline by the shortest seams that its
// triangulation offers, for formats and tools that take no holes. The result is a
// list of point numbers, wound like the outline, that runs down each seam and
// back. There is one such list, unless holes that touch cut the polygon into
// several parts. It takes what [Triangulate] takes, and gives the same errors.
func JoinHoles(outline []geom.Vec2, holes ...[]geom.Vec2) ([][]int32, error) {
	return loopsOf(outline, holes, (*Triangulator).seamedOutlines)
}

// JoinHoles3 is [JoinHoles] in space.
func JoinHoles3(outline []geom.Vec3, holes ...[]geom.Vec3) ([][]int32, error) {
	return loopsOf3(outline, holes, (*Triangulator).seamedOutlines)
}

func loopsOf(outline []geom.Vec2, holes [][]geom.Vec2, cut func(*Triangulator) [][]int32) ([][]int32, error) {
	t := borrow()
	defer t.release()
	if err := t.load(outline, holes); err != nil {
		return nil, err
	}
	if err := t.buildRings(); err != nil {
		return nil, err
	}
	return cut(t), nil
}

func loopsOf3(outline []geom.Vec3, holes [][]geom.Vec3, cut func(*Triangulator) [][]int32) ([][]int32, error) {
	t := borrow()
	defer t.release()
	if err := t.view(outline, holes, t.buildRings); err != nil {
		return nil, err
	}
	return cut(t), nil
}

// diagonals returns a half-edge of each edge that has the polygon on both sides, shortest first.
func (t *Triangulator) diagonals() []int32 {
	points := t.points
	if len(t.metric) > 0 {
		points = t.metric
	}
	var diagonals []int32
	for e := int32(0); int(e) < len(t.halves); e += 2 {
		if t.inside(e) && t.inside(e^1) {
			diagonals = append(diagonals, e)
		}
	}
	square := func(e int32) float64 { return points[t.origin(e)].DistSq(points[t.target(e)]) }
	slices.SortFunc(diagonals, func(e, f int32) int { return cmp.Or(cmp.Compare(square(e), square(f)), cmp.Compare(e, f)) })
	return diagonals
}

// faces is a triangulation from which diagonals are being removed.
type faces struct {
	next, previous []int32 // round each face; next is -1 for a half-edge that is outside or removed
}

func (t *Triangulator) faces() faces {
	f := faces{make([]int32, len(t.halves)), make([]int32, len(t.halves))}
	for e := range int32(len(t.halves)) {
		f.next[e], f.previous[e] = t.next(e), t.previous(e)
		if !t.inside(e) {
			f.next[e] = -1
		}
	}
	return f
}

func (f faces) remove(diagonal int32) {
	for _, e := range [...]int32{diagonal, diagonal ^ 1} {
		before, after := f.previous[e], f.next[e^1]
		f.next[before], f.previous[after] = after, before
	}
	f.next[diagonal], f.next[diagonal^1] = -1, -1
}

// loops lists the points round each face, from its lowest-numbered one. It uses up f.
func (t *Triangulator) loops(f faces) [][]int32 {
	var loops [][]int32
	for first := range int32(len(f.next)) {
		var loop []int32
		for e := first; f.next[e] >= 0; {
			loop = append(loop, t.label[t.origin(e)])
			e, f.next[e] = f.next[e], -1
		}
		if loop == nil {
			continue
		}
		if t.clockwise {
			slices.Reverse(loop)
		}
		start := slices.Index(loop, slices.Min(loop))
		loops = append(loops, slices.Concat(loop[start:], loop[:start]))
	}
	slices.SortFunc(loops, slices.Compare)
	return loops
}

func (t *Triangulator) convexPieces() [][]int32 {
	slack := roundingOf(t.space)
	diagonals := t.diagonals()

	// Removing every diagonal leaves the boundary, and shows which corners need one.
	boundary := t.faces()
	for _, e := range diagonals {
		boundary.remove(e)
	}
	reflex := make([]int, len(t.points))
	for e, after := range boundary.next {
		if after >= 0 && isReflex(t.points[t.origin(int32(e))], t.points[t.origin(after)], t.points[t.target(after)], slack) {
			reflex[t.origin(after)] = 1
		}
	}
	// A diagonal between two reflex corners may serve both, so those are the last to go. Of equals, the longest goes first.
	slices.Reverse(diagonals)
	serves := func(e int32) int { return reflex[t.origin(e)] + reflex[t.target(e)] }
	slices.SortStableFunc(diagonals, func(e, f int32) int { return serves(e) - serves(f) })

	pieces := t.faces()
	needed := func(e int32) bool {
		return isReflex(t.points[t.origin(pieces.previous[e])], t.points[t.origin(e)], t.points[t.target(pieces.next[e^1])], slack)
	}
	for _, e := range diagonals {
		if !needed(e) && !needed(e^1) {
			pieces.remove(e)
		}
	}
	return t.loops(pieces)
}

// seamedOutlines merges triangles across diagonals, longest first. A diagonal
// that then has the same face on both sides cannot go without cutting a hole loose: it is a seam.
func (t *Triangulator) seamedOutlines() [][]int32 {
	// The half-edges of a face form a set, named by one of them.
	faces := make(disjoint.Sets, len(t.halves))
	for e := range int32(len(faces)) {
		faces[e] = min(e, t.next(e), t.previous(e))
	}
	merged := t.faces()
	for _, e := range slices.Backward(t.diagonals()) {
		if faces.Root(e) != faces.Root(e^1) {
			faces.Unite(e, e^1)
			merged.remove(e)
		}
	}
	return t.loops(merged)
}
