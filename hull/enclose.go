package hull

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/internal/solids/quickhull"
)

// An encloser builds small hulls around a full one.
type encloser struct {
	full    *Hull
	center  geom.Vec3
	surface *surface.Index
	builder quickhull.Builder
}

func newEncloser(full *Hull) *encloser {
	m := full.Mesh()
	// The mean of the vertices is inside even a foil, whose centre of mass is lost in rounding.
	return &encloser{full: full, center: mean(m.Vertices), surface: surface.New(m.Vertices, m.Triangles)}
}

// touching returns the plane with the given unit normal that touches the full hull. It tries every
// vertex, as a climb along edges can stall where vertices all but coincide.
func (e *encloser) touching(normal geom.Vec3) geom.Plane {
	return geom.Plane{Normal: normal, Offset: e.full.Support(normal).Dot(normal)}
}

// offset returns the way from the full hull's surface to a point.
func (e *encloser) offset(point geom.Vec3) geom.Vec3 {
	nearest, _ := e.surface.Nearest(point, math.Inf(1))
	return point.Sub(nearest.Position)
}

// measure sets the error of an enclosing hull, which is greatest at a vertex.
func (e *encloser) measure(outer *Hull) *Hull {
	outer.Error = 0
	for _, v := range outer.Vertices {
		outer.Error = max(outer.Error, e.offset(v).Len())
	}
	return outer
}

// withPlanes returns a hull of at most limit faces around h.
func (h *Hull) withPlanes(limit int, tolerance float64) *Hull {
	if len(h.Faces) <= limit && tolerance == 0 {
		return h
	}
	return newEncloser(h).withPlanes(limit, tolerance)
}

// withPlanes whittles down tetrahedra and a box, and returns the best result.
func (e *encloser) withPlanes(limit int, tolerance float64) *Hull {
	box := e.full.orientedBox()
	// A tetrahedron has no natural way round, so a budget too small for the box tries several.
	turns := []geom.Vec3{{}}
	if limit < 6 {
		turns = append(turns, geom.Vec3{X: math.Pi / 2}, geom.Vec3{X: math.Pi / 4}, geom.Vec3{Y: math.Pi / 4}, geom.Vec3{Z: math.Pi / 4}, geom.Vec3{X: 0.6, Y: 0.6, Z: 0.6})
	}
	var starts [][]geom.Plane
	for _, turn := range turns {
		var planes []geom.Plane
		for _, corner := range tetrahedron {
			n := geom.QuatFromRotationVector(turn).Rotate(corner)
			stretched := geom.Vec3{X: n.X / box.HalfExtents.X, Y: n.Y / box.HalfExtents.Y, Z: n.Z / box.HalfExtents.Z}
			planes = append(planes, e.touching(box.Rotation.Rotate(stretched).Unit()))
		}
		starts = append(starts, planes)
	}
	var sides []geom.Plane
	for axis := range 3 {
		normal := box.Rotation.Mat3().Column(axis)
		sides = append(sides, e.touching(normal), e.touching(normal.Neg()))
	}
	starts = append(starts, sides)
	var best *Hull
	if len(e.full.Faces) <= limit {
		best = e.full
	}
	for _, planes := range starts {
		if len(planes) > limit {
			continue
		}
		outer := e.whittle(planes, limit, tolerance)
		if outer == nil {
			continue
		}
		if outer.Error > tolerance {
			outer = e.measure(e.settle(outer))
		}
		if best == nil || isBetter(outer, best, len(outer.Faces)-len(best.Faces), tolerance) {
			best = outer
		}
	}
	if best == nil {
		return e.fallback()
	}
	return best
}

// fallback returns a tetrahedron around the bounding sphere, for a hull so thin that no tighter
// one can be told from flat.
func (e *encloser) fallback() *Hull {
	reach := 2 * e.full.Bounds().Size().Len()
	var corners [4]geom.Vec3
	for i, corner := range tetrahedron {
		corners[i] = e.center.AddScaled(corner, reach)
	}
	e.builder.Build(corners[:])
	return e.measure(polyhedron(&e.builder, corners[:], 0))
}

// isBetter prefers a hull that is within the tolerance, then of two such the one that costs less,
// and otherwise the smaller.
func isBetter(a, b *Hull, extraCost int, tolerance float64) bool {
	aFits, bFits := a.Error <= tolerance, b.Error <= tolerance
	switch {
	case aFits != bFits:
		return aFits
	case aFits && extraCost != 0:
		return extraCost < 0
	}
	return a.Volume() < b.Volume()
}

// whittle cuts off the vertices that stand highest above the full hull, by planes of the full hull.
// In the dual, that is growing a hull by its farthest points.
func (e *encloser) whittle(planes []geom.Plane, limit int, tolerance float64) *Hull {
	type cut struct {
		vertex, face int
		height       float64
	}
	roundoff := 64 * quickhull.Roundoff(e.full.Bounds())
	used := make([]bool, len(e.full.Faces))
	for {
		outer := intersect(&e.builder, planes, e.center)
		if outer == nil || e.measure(outer).Error <= tolerance || len(outer.Faces) >= limit {
			return outer
		}
		var cuts []cut
		for i, v := range outer.Vertices {
			best := cut{vertex: i, face: -1, height: roundoff}
			for f := range e.full.Faces {
				if height := e.full.Faces[f].Plane.SignedDistance(v); height > best.height && !used[f] {
					best.face, best.height = f, height
				}
			}
			if best.face >= 0 {
				cuts = append(cuts, best)
			}
		}
		if cuts == nil {
			return outer
		}
		slices.SortStableFunc(cuts, func(a, b cut) int { return cmp.Compare(b.height, a.height) })

		// A large hull takes several cuts a round, so that the rounds stay few.
		planes = outer.planes()
		kept, room := len(planes), min(limit-len(planes), 1+len(planes)/12)
		for _, c := range cuts {
			gone := slices.ContainsFunc(planes[kept:], func(p geom.Plane) bool { return p.SignedDistance(outer.Vertices[c.vertex]) > 0 })
			if !gone {
				planes, used[c.face] = append(planes, e.full.Faces[c.face].Plane), true
			}
			if len(planes) == kept+room {
				break
			}
		}
	}
}

func (h *Hull) planes() []geom.Plane {
	planes := make([]geom.Plane, len(h.Faces))
	for i := range h.Faces {
		planes[i] = h.Faces[i].Plane
	}
	return planes
}

// settle rolls the planes of an enclosing hull over the full one to lessen its volume. At the least
// volume every face touches at its own centroid, so each is turned towards that, by ever less.
func (e *encloser) settle(outer *Hull) *Hull {
	rounds := min(60, 4+30000/len(outer.Faces))
	radius := e.full.Bounds().Size().Len() / 2
	best, least := outer, outer.Volume()
	for round := range rounds {
		pace := 1 - float64(round)/float64(rounds)
		planes := outer.planes()
		for i, plane := range planes {
			offset := e.offset(outer.centroid(i))
			way := offset.Unit()
			turn := way.AddScaled(plane.Normal, -way.Dot(plane.Normal))
			if most := math.Sqrt(offset.Len() / radius); most > 1e-6 {
				step := pace * pace * min(1, most/turn.Len())
				planes[i] = e.touching(plane.Normal.AddScaled(turn, step).Unit())
			}
		}
		next := intersect(&e.builder, planes, e.center)
		if next == nil || len(next.Faces) < len(best.Faces) {
			outer = best
			continue
		}
		outer = next
		if volume := outer.Volume(); volume < least {
			best, least = outer, volume
		}
	}
	return best
}

// centroid returns the centre of a face's area.
func (h *Hull) centroid(face int) geom.Vec3 {
	corners := h.Faces[face].Vertices
	origin := h.Vertices[corners[0]]
	var moment geom.Vec3
	area := math.SmallestNonzeroFloat64
	for k := 2; k < len(corners); k++ {
		u, v := h.Vertices[corners[k-1]].Sub(origin), h.Vertices[corners[k]].Sub(origin)
		weight := u.Cross(v).Len()
		moment, area = moment.AddScaled(u.Add(v), weight), area+weight
	}
	return origin.Add(geom.Vec3{X: moment.X / area, Y: moment.Y / area, Z: moment.Z / area}.Scale(1.0 / 3))
}
