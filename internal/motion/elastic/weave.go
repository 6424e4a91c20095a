package elastic

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// A stitch is a point of the lattice that a sheet is unfolded onto.
type stitch struct{ x, y int }

func (a stitch) plus(b stitch, times int) stitch { return stitch{a.x + times*b.x, a.y + times*b.y} }

// A swatch is the vertices of a connected sheet. If it is a tube, going once round it moves a stitch by the period.
type swatch struct {
	vertices []int32
	period   stitch
}

// weavePlaces finds the rows of a sheet that was modelled as a grid, however its vertices are numbered, bent or trimmed,
// and returns a place for each vertex, row after row. Neighbours are then a few fixed strides apart, as a stack needs.
// The places have gaps where a row is short. It returns nil if the sheet is no grid.
func (s *Structure) weavePlaces() []int32 {
	stitches, swatches := s.unfold()
	places, end := slices.Repeat([]int32{-1}, len(s.Rest)), 0
	for _, sw := range swatches {
		var best []int
		for _, along := range [...]stitch{{1, 0}, {0, 1}, {1, -1}, {1, 1}} {
			if order := sw.inRows(stitches, along); best == nil || slices.Max(order) < slices.Max(best) {
				best = order
			}
		}
		if end+slices.Max(best) > 2*len(s.Rest) {
			return nil
		}
		for i, v := range sw.vertices {
			places[v] = int32(end + best[i])
		}
		end += slices.Max(best) + 1
	}
	// What is off the grid goes into the gaps.
	taken := make([]bool, end+len(s.Rest))
	for v, place := range places {
		if place >= 0 && taken[place] {
			places[v] = -1
		} else if place >= 0 {
			taken[place] = true
		}
	}
	gap := int32(0)
	for v := range places {
		for ; places[v] < 0; gap++ {
			if !taken[gap] {
				places[v] = gap
			}
		}
	}
	return places
}

// inRows numbers the vertices from zero, with the same stride from each row to the next.
func (sw *swatch) inRows(stitches []stitch, along stitch) []int {
	turned := func(p stitch) stitch {
		if along.x == 0 {
			return stitch{p.y, p.x}
		}
		return stitch{p.x, p.y - along.y*p.x}
	}
	points, period := make([]stitch, len(sw.vertices)), turned(sw.period)
	if period.x < 0 {
		period = stitch{}.plus(period, -1)
	}
	low, high := math.MaxInt, math.MinInt
	for i, v := range sw.vertices {
		if points[i] = turned(stitches[v]); period.y == 0 && period.x > 0 {
			points[i].x = (points[i].x%period.x + period.x) % period.x
		}
		low, high = min(low, points[i].y), max(high, points[i].y)
	}
	order := make([]int, len(points))
	if high-low > len(points) {
		order[0] = math.MaxInt32
		return order
	}
	type row struct{ first, last int }
	rows := slices.Repeat([]row{{math.MaxInt32, math.MinInt32}}, high-low+1)
	for _, p := range points {
		r := &rows[p.y-low]
		r.first, r.last = min(r.first, p.x), max(r.last, p.x)
	}
	stride := math.MinInt32
	for y := 1; y < len(rows); y++ {
		stride = max(stride, rows[y-1].last-rows[y].first+1)
	}
	for i, p := range points {
		order[i] = p.x + stride*(p.y-low)
	}
	least := slices.Min(order)
	for i := range order {
		order[i] -= least
	}
	return order
}

// unfold lays each triangle on the lattice beside a neighbour. All have the same area there, so only how far the new
// corner lies along the shared edge is open, and the shapes at rest say that. So it does not matter how quads were split.
func (s *Structure) unfold() (stitches []stitch, swatches []swatch) {
	type side struct{ first, second int32 } // one more than each triangle
	edgeOf := func(t *[3]int32, k int) [2]int32 { return [2]int32{min(t[k], t[(k+1)%3]), max(t[k], t[(k+1)%3])} }
	sides := make(map[[2]int32]side, 3*len(s.Triangles)/2)
	for i := range s.Triangles {
		for k := range 3 {
			edge := edgeOf(&s.Triangles[i], k)
			sides[edge] = side{int32(i + 1), sides[edge].first}
		}
	}
	// Each triangle has its own stitches, which differ from a vertex's where the two ways round a tube meet.
	corners, laid := make([][3]stitch, len(s.Triangles)), make([]bool, len(s.Triangles))
	stitches, placed := make([]stitch, len(s.Rest)), make([]bool, len(s.Rest))
	for seed := range s.Triangles {
		if laid[seed] {
			continue
		}
		var sw swatch
		corners[seed], laid[seed] = [3]stitch{{0, 0}, {1, 0}, {0, 1}}, true
		for queue := []int32{int32(seed)}; len(queue) > 0; queue = queue[1:] {
			t, at := &s.Triangles[queue[0]], &corners[queue[0]]
			for k, v := range t {
				if !placed[v] {
					stitches[v], placed[v], sw.vertices = at[k], true, append(sw.vertices, v)
				} else if sw.period == (stitch{}) {
					sw.period = at[k].plus(stitches[v], -1)
				}
				both := sides[edgeOf(t, k)]
				next := both.first - 1
				if next == queue[0] {
					next = both.second - 1
				}
				if next < 0 || laid[next] {
					continue
				}
				a, b, c := k, (k+1)%3, (k+2)%3
				for i, w := range s.Triangles[next] {
					switch w {
					case t[a]:
						corners[next][i] = at[a]
					case t[b]:
						corners[next][i] = at[b]
					default:
						steps := stepsAlong(s.Rest[t[a]], s.Rest[t[b]], s.Rest[t[c]], s.Rest[w])
						corners[next][i] = at[a].plus(at[b].plus(at[a], -1), steps).plus(at[c].plus(at[a], -1), -1)
					}
				}
				if laid[next] = true; !slices.ContainsFunc(corners[next][:], func(p stitch) bool { return max(p.x, -p.x, p.y, -p.y) > len(s.Rest) }) {
					queue = append(queue, next)
				}
			}
		}
		if sw.vertices != nil {
			swatches = append(swatches, sw)
		}
	}
	return stitches, swatches
}

// stepsAlong returns the n for which d, across the edge ab from c, is most nearly a + n(b-a) - (c-a).
func stepsAlong(a, b, c, d geom.Vec3) int {
	edge := b.Sub(a)
	switch along, length := c.Sub(a).Add(d.Sub(a)).Dot(edge), edge.LenSq(); {
	case along < 0.5*length:
		return 0
	case along > 1.5*length:
		return 2
	}
	return 1
}
