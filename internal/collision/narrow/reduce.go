package narrow

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// Tolerances, relative to the size of the smaller form.
const (
	// levelTolerance is the difference of separation that counts as none.
	levelTolerance = 5e-4
	// mergeTolerance is the distance under which two points are one.
	mergeTolerance = 2e-3
	// bumpTolerance is how far a point may stand out from the plane of others, and still be in it.
	bumpTolerance = 1e-5
)

// skew breaks ties. It lies along no axis or diagonal of a regular shape, so
// that rounding does not pick a different point at each step.
var skew = geom.Vec3{X: 0.7986, Y: 0.3217, Z: 0.5087}

// reduce picks up to four points that keep the deepest and span the most, and
// returns how many.
func reduce(dst *[4]Point, points []Point, normal geom.Vec3, size float64) int {
	near := mergeTolerance * size
	if len(points) <= len(dst) {
		return distinct(dst, points, near)
	}

	deepest := points[0].Separation
	for i := range points {
		deepest = lesser(deepest, points[i].Separation)
	}
	level := deepest + float64(levelTolerance*size)
	pick, best := 0, math.Inf(-1)
	for i := range points {
		if score := points[i].Position.Dot(skew); points[i].Separation <= level && score > best {
			pick, best = i, score
		}
	}
	dst[0] = points[pick]
	first := dst[0].Position
	bias := skew.Scale(near)

	pick, best = -1, float64(near*near)
	for i := range points {
		offset := points[i].Position.Sub(first)
		if score := offset.Dot(offset.Add(bias)); score > best {
			pick, best = i, score
		}
	}
	if pick < 0 {
		return 1
	}
	dst[1] = points[pick]

	// The third is farthest from the segment, not its line: the deepest may lie
	// in the middle of a row.
	along := dst[1].Position.Sub(first)
	perLength := 1 / along.LenSq()
	pick, best = -1, float64(near*near)
	for i := range points {
		offset := points[i].Position.Sub(first)
		offset = offset.AddScaled(along, -greater(offset.Dot(along)*perLength, 0))
		if score := offset.Dot(offset.Add(bias)); score > best {
			pick, best = i, score
		}
	}
	if pick < 0 {
		return 2
	}
	dst[2] = points[pick]

	across := dst[2].Position.Sub(first)
	if along.Cross(across).Dot(normal) < 0 {
		normal = normal.Neg()
	}
	// A point's dot product with one of these is twice the area it adds beyond that side.
	out0, out1, out2 := along.Cross(normal), across.Sub(along).Cross(normal), normal.Cross(across)
	offset1 := out1.Dot(along)
	pick, best = -1, near*along.Len()
	for i := range points {
		offset := points[i].Position.Sub(first)
		score := greater(greater(offset.Dot(out0), offset.Dot(out2)), offset.Dot(out1)-offset1) + float64(0.5*offset.Dot(bias))
		if score > best {
			pick, best = i, score
		}
	}
	if pick < 0 {
		return 3
	}
	dst[3] = points[pick]
	return 4
}

// emitBumps follows emit for w.points. Four points stand for the rest only if all lie in a plane. Where
// they do not, the nearest of those that were left out may be the ones that bear the load, and are reported too.
func (w *Workspace) emitBumps(normal geom.Vec3, size float64) {
	const mostBumps = 8
	var kept [4]Point
	count, near := reduce(&kept, w.points, normal, size), mergeTolerance*size
	if count < 2 {
		return
	}
	// The slope of the separation over the plane of the first three, or along the line of two.
	first, along := kept[0], kept[1].Position.Sub(kept[0].Position)
	along = along.AddScaled(normal, -along.Dot(normal))
	slope := along.Scale((kept[1].Separation - first.Separation) / along.LenSq())
	if across := normal.Cross(along); count > 2 {
		if third := kept[2].Position.Sub(first.Position); math.Abs(third.Dot(across)) > near*across.Len() {
			slope = slope.AddScaled(across, (kept[2].Separation-first.Separation-third.Dot(slope))/third.Dot(across))
		}
	}
	bumps := slices.DeleteFunc(w.points, func(p Point) bool {
		return !(p.Separation < first.Separation+p.Position.Sub(first.Position).Dot(slope)-float64(bumpTolerance*size))
	})
	var chosen [mostBumps]Point
	taken := 0
	for done := kept[:count]; taken < len(chosen); done = chosen[taken-1 : taken] {
		bumps = slices.DeleteFunc(bumps, func(p Point) bool {
			return slices.ContainsFunc(done, func(q Point) bool {
				return q.Position.DistSq(p.Position) <= near*near && q.Separation <= p.Separation+float64(bumpTolerance*size)
			})
		})
		if len(bumps) == 0 {
			break
		}
		chosen[taken] = slices.MinFunc(bumps, func(a, b Point) int { return cmp.Compare(a.Separation, b.Separation) })
		taken++
	}
	for from := 0; from < taken; from += len(kept) {
		w.points = append(w.points[:0], chosen[from:min(from+len(kept), taken)]...)
		w.emit(normal, w.points, size)
	}
}

// distinct copies the points, keeping only the deeper of two that are near.
func distinct(dst *[4]Point, points []Point, near float64) int {
	count := 0
next:
	for i := range points {
		p := &points[i]
		for k := range count {
			if kept := &dst[k]; kept.Position.DistSq(p.Position) <= near*near {
				if p.Separation < kept.Separation {
					*kept = *p
				}
				continue next
			}
		}
		dst[count] = *p
		count++
	}
	return count
}

// keepOutline records the convex outline of the points, which it reorders.
func (w *Workspace) keepOutline(normal geom.Vec3, points []Point, size float64) {
	at := len(w.outlines)
	w.outlines = slices.Grow(w.outlines, 1)[:at+1] // keeps the buffers of earlier calls
	outline := w.outlines[at][:0]
	if w.view.swapped {
		normal = normal.Neg()
	}
	// Andrew's monotone chain. Sorting along a skew line keeps the points of a
	// straight side in their order.
	across, _ := normal.Basis()
	across = across.Scale(0.8763).AddScaled(normal.Cross(across), 0.4818)
	slices.SortStableFunc(points, func(a, b Point) int { return cmp.Compare(a.Position.Dot(across), b.Position.Dot(across)) })
	noise := 1e-9 * size
	for range 2 {
		floor := len(outline)
		for _, p := range points {
			for len(outline) >= floor+2 {
				before, last := outline[len(outline)-2].Position, outline[len(outline)-1].Position
				if chord := p.Position.Sub(before); last.Sub(before).Cross(chord).Dot(normal) > noise*chord.Len() {
					break
				}
				outline = outline[:len(outline)-1]
			}
			outline = append(outline, p)
		}
		outline = outline[:max(len(outline)-1, 1)] // the other chain starts there
		slices.Reverse(points)
	}
	if len(outline) == 2 && outline[0].Position.Dist(outline[1].Position) <= noise {
		outline = outline[:1]
	}
	if w.view.swapped {
		normal = normal.Neg()
	}
	if w.view.moved {
		w.view.restore(normal, outline)
	}
	w.outlines[at] = outline
}
