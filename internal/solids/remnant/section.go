package remnant

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
)

// A trace is where a triangle of a skin meets the plane of a cap.
type trace struct {
	ends [2]geom.Vec3
	// wall stands on it, and is kept so that a short piece has the direction of the whole.
	wall geom.Plane
}

// eachInside visits convex pieces of a polygon that fill what of it is inside a skin. It divides
// the polygon until no triangle crosses a piece, and asks the winding number about each. So the
// traces need not join up, as they do not where the skin is open, and they may cross.
func (d *drawing) eachInside(c *cell, o outline, plane geom.Plane, visit func(outline)) {
	traces := d.tracesOn(c.skin, o.bounds(), plane)
	if len(traces) > 0 {
		for _, side := range d.knife.appendFences(nil, o, plane.Normal) {
			traces = d.knife.appendBehind(traces[:0], traces, side)
		}
	}
	// Neighbours in turn would leave long thin pieces.
	for i := range traces {
		k := int(uint64(i) * 0x9E3779B97F4A7C15 >> 32 % uint64(i+1))
		traces[i], traces[k] = traces[k], traces[i]
	}
	d.knife.divide(o, traces, func(piece outline) {
		if p := piece.middle(); (c.filling == full || c.skin.contains(p)) && !c.skin.covers(p, plane.Normal, d.tolerance) {
			visit(piece)
		}
	})
}

// divide cuts a polygon along each trace in turn, from side to side of the pieces that the trace is in. It overwrites the traces.
func (k *knife) divide(o outline, traces []trace, visit func(outline)) {
	for len(traces) > 0 {
		wall := traces[0].wall
		traces = traces[1:]
		if low, high := o.span(&wall); low < -k.tolerance && high > k.tolerance {
			k.divide(k.behind(o, wall.Flipped()), k.appendBehind(nil, traces, wall.Flipped()), visit)
			o, traces = k.behind(o, wall), k.appendBehind(traces[:0], traces, wall)
		}
	}
	visit(o)
}

// contains reports whether the skin winds round a point, either way.
func (s *skin) contains(p geom.Vec3) bool {
	if !s.index.Tree.Bounds().Contains(p) {
		return false
	}
	if !s.closed {
		// Stray faces that are the wrong way round pull it below zero outside, but less than a whole shell does inside.
		winding := s.index.WindingNumber(p)
		if s.inverted {
			winding = -winding
		}
		return winding > 0.5 || winding < -0.9
	}
	winding := 0 // One ray counts it, in a tenth of the time.
	s.index.EachHit(p, geom.Vec3{X: 0.5377, Y: 0.6191, Z: 0.5723}, math.Inf(1), func(hit surface.Hit) {
		if hit.Back {
			winding++
		} else {
			winding--
		}
	})
	return winding != 0
}

// covers reports whether the skin lies along a cap at a point, and so is drawn in its place.
func (s *skin) covers(p, normal geom.Vec3, tolerance float64) bool {
	nearest, ok := s.index.Nearest(p, tolerance)
	return ok && math.Abs(s.areaVector(nearest.Triangle).Unit().Dot(normal)) > 0.999
}

func (d *drawing) tracesOn(s *skin, bounds geom.Box, plane geom.Plane) (traces []trace) {
	add := func(from, to geom.Vec3) {
		if from, to = plane.Project(from), plane.Project(to); from.Dist(to) > d.tolerance {
			traces = append(traces, trace{[2]geom.Vec3{from, to}, fence(from, to, plane.Normal)})
		}
	}
	d.triangles = s.index.Tree.AppendOverlaps(d.triangles[:0], bounds.Grown(d.tolerance))
	d.triangles = slices.DeleteFunc(d.triangles, func(t int32) bool {
		corners := s.corners(t)
		low, high := outline(corners[:]).span(&plane)
		return low > d.tolerance || high < -d.tolerance
	})
	slices.Sort(d.triangles)
	for _, t := range d.triangles {
		corners := s.corners(t)
		met := make([]geom.Vec3, 0, 3)
		for k, from := range corners {
			to := corners[(k+1)%3]
			if before, after := plane.SignedDistance(from), plane.SignedDistance(to); math.Abs(before) <= d.tolerance {
				met = append(met, from)
			} else if math.Abs(after) > d.tolerance && (before < 0) != (after < 0) {
				met = append(met, from.Lerp(to, before/(before-after)))
			}
		}
		if len(met) == 3 {
			add(met[1], met[2])
			add(met[2], met[0])
		}
		if len(met) >= 2 {
			add(met[0], met[1])
		}
	}
	return traces
}

// appendBehind appends the parts of traces that are behind a plane. It may write over them.
func (k *knife) appendBehind(dst, traces []trace, plane geom.Plane) []trace {
	for _, t := range traces {
		low, high := plane.SignedDistance(t.ends[0]), plane.SignedDistance(t.ends[1])
		if low > high {
			low, high, t.ends[0], t.ends[1] = high, low, t.ends[1], t.ends[0]
		}
		if low >= -k.tolerance {
			continue
		}
		if high > 0 {
			t.ends[1] = t.ends[0].Lerp(t.ends[1], low/(low-high))
		}
		dst = append(dst, t)
	}
	return dst
}
