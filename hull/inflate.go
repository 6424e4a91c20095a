package hull

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/solids/quickhull"
)

// aroundVertices returns a hull of at most limit vertices around h.
func (h *Hull) aroundVertices(limit int, tolerance float64) *Hull {
	if limit == 0 {
		limit = len(h.Vertices)
	}
	if len(h.Vertices) <= limit && tolerance == 0 {
		return h
	}
	e := newEncloser(h)
	var outer *Hull
	// Moving out errs by about as much as the inner hull did, but may do worse at sharp edges.
	for inward := tolerance; ; inward *= 0.7 {
		inner := h.withVertices(limit, inward)
		if len(inner.Vertices) == len(h.Vertices) {
			return h
		}
		outer = e.inflate(inner)
		if outer.Error <= tolerance || inner.Error > inward || inner.Error == 0 || len(inner.Vertices) == limit {
			break
		}
	}
	// With few vertices, planes fit box-like solids better. F planes meet in at most 2F-4 vertices.
	const few = 32
	if limit <= few {
		other := e.withPlanes(limit/2+2, tolerance)
		if len(other.Vertices) <= limit && isBetter(other, outer, len(other.Vertices)-len(outer.Vertices), tolerance) {
			return other
		}
	}
	return outer
}

// spread returns the vertices of an inner hull, moved over the full one to enclose more. Greedy
// choice leaves them uneven. The volume grows fastest along the sum of a vertex's faces' areas,
// so each in turn goes as far that way as it can.
func (e *encloser) spread(vertices []geom.Vec3, rounds int) []geom.Vec3 {
	const sweeps = 3
	vertices = slices.Clone(vertices)
	var triangles []quickhull.Triangle
	rims := make([][][2]int32, len(vertices))
	for range rounds {
		if e.builder.Build(vertices) < 3 {
			break
		}
		for v := range rims {
			rims[v] = rims[v][:0]
		}
		triangles = e.builder.AppendTriangles(triangles[:0])
		for _, t := range triangles {
			for k, v := range t.Vertices {
				rims[v] = append(rims[v], [2]int32{t.Vertices[(k+1)%3], t.Vertices[(k+2)%3]})
			}
		}
		for range sweeps {
			for v, rim := range rims {
				var area geom.Vec3
				for _, edge := range rim {
					area = area.Add(vertices[edge[0]].Sub(vertices[v]).Cross(vertices[edge[1]].Sub(vertices[v])))
				}
				if farthest := e.full.Support(area.Unit()); farthest.Sub(vertices[v]).Dot(area) > 0 {
					vertices[v] = farthest
				}
			}
		}
	}
	return vertices
}

func mean(points []geom.Vec3) geom.Vec3 {
	var sum geom.Vec3
	for _, p := range points {
		sum = sum.Add(p.Sub(points[0]))
	}
	return points[0].AddScaled(sum, 1/float64(len(points)))
}

// inflate moves the vertices of an inner hull outwards until it holds the full one. Each vertex
// makes the least move that takes it beyond the touching planes of its own faces, so that flat
// parts, which already touch, stay where they are.
func (e *encloser) inflate(inner *Hull) *Hull {
	const sweeps, many = 8, 64
	// A hull of many vertices is close to begin with, and more rounds gain it little.
	spreading, rounds, relaxing := 4, 7, 4
	if len(inner.Vertices) >= many {
		spreading, rounds, relaxing = 1, 4, 2
	}
	vertices := e.spread(inner.Vertices, spreading)
	var triangles []quickhull.Triangle
	var planes []geom.Plane
	var best []geom.Vec3
	leastVolume := math.Inf(1)
	for round := range rounds {
		if e.builder.Build(vertices) < 3 {
			break
		}
		triangles, planes = e.builder.AppendTriangles(triangles[:0]), planes[:0]
		// Scaling about the centre makes up whatever is still short.
		middle := e.center
		if best == nil {
			middle = mean(vertices)
		}
		scale, volume := 1.0, 0.0
		for _, t := range triangles {
			a, b, c := vertices[t.Vertices[0]], vertices[t.Vertices[1]], vertices[t.Vertices[2]]
			plane := e.touching(quickhull.Normal(a, b, c))
			planes = append(planes, plane)
			if depth := a.Sub(middle).Dot(plane.Normal); depth > 0 {
				scale = max(scale, -plane.SignedDistance(middle)/depth)
			} else {
				scale = math.Inf(1)
			}
			volume += b.Sub(a).Cross(c.Sub(a)).Dot(a.Sub(middle))
		}
		if volume *= scale * scale * scale; volume < leastVolume {
			leastVolume, best = volume, best[:0]
			for _, v := range vertices {
				best = append(best, v.AddScaled(v.Sub(middle), scale-1))
			}
		}
		if round == rounds-1 {
			break
		}
		if round > 0 && round < relaxing {
			// Starting again from the surface undoes pushes that the new faces do not need.
			for i, v := range vertices {
				vertices[i] = v.Sub(e.offset(v))
			}
		}
		pushOut(vertices, triangles, planes, sweeps)
	}
	if e.builder.Build(best) < 3 {
		return e.fallback()
	}
	return e.measure(polyhedron(&e.builder, best, 0))
}

// pushOut moves each vertex by about the least that puts it on or above the planes of its
// triangles. It is Hildreth's method: a push that later ones make needless is taken back.
func pushOut(vertices []geom.Vec3, triangles []quickhull.Triangle, planes []geom.Plane, sweeps int) {
	pushes := make([][3]float64, len(triangles))
	for range sweeps {
		for i, t := range triangles {
			for k, v := range t.Vertices {
				change := -planes[i].SignedDistance(vertices[v])
				if change < -pushes[i][k] {
					change = -pushes[i][k]
				}
				pushes[i][k] += change
				vertices[v] = vertices[v].AddScaled(planes[i].Normal, change)
			}
		}
	}
}
