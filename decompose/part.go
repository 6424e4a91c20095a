package decompose

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/internal/solids/quickhull"
)

// A part is some fragments that one hull is to cover.
type part struct {
	fragments []*fragment
	outline   []geom.Vec3 // the vertices of a rough hull
	edges     [][2]int32  // of that hull
	bounds    geom.Box
	score
	// overlooked, if set, cuts through a hollow that is too narrow for the score to have seen.
	overlooked *geom.Plane

	// The true hull and its error are found only at the end.
	hull *hull.Hull
	miss miss
}

// A score says how far a hull stands off the mesh.
type score struct {
	worst float64 // the greatest distance found
	// cost is the integral over the hull of the fourth power of the distance. It follows the worst
	// distance, but unlike that it rewards progress on one of several bad places.
	cost float64
	// tooRound says that the worst is due to the limit on vertices, and not to any hollow.
	tooRound bool
}

// A gauge says how closely to look at hulls, which depends on the errors that are at stake.
type gauge struct {
	level float64 // about the worst error of the parts being compared
	exact bool    // whether the grid is too coarse for it
}

// A worker is the scratch memory of one thread.
type worker struct {
	*job
	builder   quickhull.Builder
	triangles []quickhull.Triangle // the hull last scored, over points
	points    []geom.Vec3
	sides     [2][]geom.Vec3
	heights   []float64
	numbers   []int32
	chords    chords
	clipper   convex.Clipper
	boundary  convex.Boundary
}

// negligible returns a distance that neither sways a comparison now, nor decides the tolerance later.
func (j *job) negligible(g gauge) float64 { return min(0.25*g.level, max(0.5*j.goal(), 0.1*g.level)) }

// distance returns the signed distance from the mesh, as closely as the gauge asks.
func (j *job) distance(p geom.Vec3, g gauge) float64 {
	if g.exact {
		return j.field.exactlyAt(p, j.negligible(g))
	}
	return j.field.at(p)
}

// appendPoints appends the points whose hull is that of the fragments.
func appendPoints(points []geom.Vec3, fragments []*fragment) []geom.Vec3 {
	for _, f := range fragments {
		points = append(append(points, f.vertices...), f.corners...)
	}
	return points
}

// newPart makes a part of fragments whose hull is that of points.
func (w *worker) newPart(fragments []*fragment, points []geom.Vec3, g gauge) *part {
	p := &part{fragments: fragments}
	w.wrap(points, g.level/2)
	p.score = w.scoreHull(g, math.Inf(1))
	// The points that the hull uses are numbered from 1.
	w.numbers = append(w.numbers[:0], make([]int32, len(w.points))...)
	p.outline, p.edges = make([]geom.Vec3, 0, len(w.triangles)/2+2), make([][2]int32, 0, len(w.triangles)*3/2)
	for _, t := range w.triangles {
		for _, v := range t.Vertices {
			if w.numbers[v] == 0 {
				p.outline = append(p.outline, w.points[v])
				w.numbers[v] = int32(len(p.outline))
			}
		}
		for k, from := range t.Vertices {
			if to := t.Vertices[(k+1)%3]; from < to {
				p.edges = append(p.edges, [2]int32{w.numbers[from] - 1, w.numbers[to] - 1})
			}
		}
	}
	p.bounds = geom.BoxOf(p.outline...)
	return p
}

// wrap sets w.points and w.triangles to a hull that is good enough to tell errors of about level.
func (w *worker) wrap(points []geom.Vec3, level float64) {
	const roughness = 0.25
	w.points = points
	for range 3 {
		dimension := w.builder.BuildRough(w.points, roughness*level)
		if dimension == 3 {
			w.triangles = w.builder.AppendTriangles(w.triangles[:0])
			return
		}
		w.points = thickened(w.points, dimension, w.builder.Span(), 1e-3*w.field.spacing)
	}
	w.triangles = w.triangles[:0]
}

// thickened returns points that have no volume, moved both ways in each direction that they lack.
func thickened(points []geom.Vec3, dimension int, span [4]int32, reach float64) []geom.Vec3 {
	ways := []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}
	switch dimension {
	case 2:
		ways = []geom.Vec3{quickhull.Normal(points[span[0]], points[span[1]], points[span[2]])}
	case 1:
		u, v := points[span[1]].Sub(points[span[0]]).Unit().Basis()
		ways = []geom.Vec3{u, v}
	}
	thick := make([]geom.Vec3, 0, 2*len(ways)*len(points))
	for _, p := range points {
		for _, way := range ways {
			thick = append(thick, p.AddScaled(way, reach), p.AddScaled(way, -reach))
		}
	}
	return thick
}

func fourthPower(x float64) float64 { return float64((x * x) * (x * x)) }

// scoreHull samples the hull last wrapped. It gives up once the cost is over limit.
func (w *worker) scoreHull(g gauge, limit float64) (s score) {
	if len(w.triangles) == 0 {
		return s
	}
	f := w.field
	size := w.builder.Bounds().Size().Len()
	// From here on, lengths are in grid units.
	const fewestAcross, mostAcross = 6, 20
	pitch := min(max(1.5*g.level, size/mostAcross), size/fewestAcross) * f.inverse
	perLength, small := 1/pitch, 0.8*min(pitch, g.level*f.inverse)
	// The error of a round hull falls in proportion as its vertices grow in number.
	rounding := 0.0
	if vertices := len(w.triangles)/2 + 2; vertices > w.maxVertices {
		rounding = 0.6 * w.builder.Slack() * float64(vertices) / float64(w.maxVertices) * f.inverse
	}
	roundCost := float64(0.2 * fourthPower(rounding))
	for i := range w.triangles {
		// Rows of samples run along the longest edge, ab, so that slivers are covered too.
		v := &w.triangles[i].Vertices
		a, b, c, length := longestFirst(f.toGrid(w.points[v[0]]), f.toGrid(w.points[v[1]]), f.toGrid(w.points[v[2]]))
		area := math.Sqrt(b.Sub(a).Cross(c.Sub(a)).LenSq())
		if s.cost += float64(area * roundCost); length < small {
			continue // its corners are on the mesh, so none of it is far off
		}
		rows := int(area/length*perLength) + 1
		perRow := 1 / float64(rows)
		for row := range rows {
			up := float64((float64(row) + 0.4) * perRow)
			count := int(length*(1-up)*perLength) + 1
			share := (1 - up) / float64(count)
			step := b.Sub(a).Scale(share)
			start := a.Lerp(c, up).AddScaled(step, 0.5)
			var worst, sum float64
			if g.exact {
				worst, sum = f.exactlyAlong(start, step, count, w.negligible(g))
			} else {
				worst, sum = f.along(start, step, count)
			}
			if s.cost += float64(sum * area * share * perRow); worst > s.worst {
				s.worst = worst
			}
		}
		if s.cost > limit {
			break
		}
	}
	// Without this, a small part could stand far off the mesh for next to nothing.
	across := w.diagonal * f.inverse
	s.cost += 0.04 * fourthPower(s.worst) * across * across / float64(w.maxParts)
	s.worst, s.tooRound = max(s.worst, rounding)*f.spacing, rounding > s.worst
	return s
}
