package hull

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
	"github.com/scree3d/scree/internal/solids/quickhull"
)

const (
	// A region that does not come out convex is tried again with its tolerance cut by retryShrink,
	// up to maxRetries times. That sheds the first ring of a rounded rim from a flat base.
	retryShrink = 1.0 / 16
	maxRetries  = 3
	// thinShare limits the tolerance to a share of the solid's thickness, or a thin slab's top
	// would swallow its sides.
	thinShare = 0.02
	// In a solid that is thinner than this many roundoffs, every face is nearly coplanar with the next.
	leastJoined = 1024
	// Vertices within this many roundoffs of each other are one.
	twinRoundoffs = 16
)

// A joiner turns the triangles of a hull into polygons. It works in two stages. Triangles that are
// exactly coplanar make a facet, which is always convex. Then facets that are nearly coplanar make
// a region, but only if its outline proves convex. A facet or region is named by one of its
// triangles, whose plane it takes.
type joiner struct {
	points    []geom.Vec3
	triangles []quickhull.Triangle
	roundoff  float64
	tolerance float64 // of the regions

	facet       []int32 // for each triangle
	nextInFacet []int32 // a list from the naming triangle through the others, ending in -1
	region      []int32 // for each triangle
	// seeds are the triangles that have a neighbour within the tolerance of their plane.
	seeds []int32

	members []int32
	loop    []int32
}

// polyhedron returns the hull in builder, with its coplanar triangles joined.
func polyhedron(builder *quickhull.Builder, points []geom.Vec3, flatness float64) *Hull {
	j := joiner{points: points, triangles: builder.AppendTriangles(nil), roundoff: quickhull.Roundoff(builder.Bounds())}
	tolerance := max(j.roundoff, flatness*builder.Bounds().Size().Len())
	j.findFacets(tolerance)
	if len(j.seeds) > 0 && builder.Thickness() > leastJoined*j.roundoff {
		var again quickhull.Builder
		if corners := j.withoutTwins(); corners != nil && again.Build(corners) == 3 {
			return polyhedron(&again, corners, flatness)
		}
		tolerance = min(tolerance, thinShare*max(0, j.thickness()))
		for range maxRetries {
			j.findRegions(tolerance)
			if h := j.assemble(); h != nil {
				return h
			}
			tolerance *= retryShrink
		}
	}
	j.region = j.facet
	return j.assemble()
}

// withoutTwins returns the hull's vertices less those that only rounding parts from an earlier one, or nil if
// there are none. The needle between two twins lies in every plane through it, and would join faces across an edge.
func (j *joiner) withoutTwins() (corners []geom.Vec3) {
	var twins disjoint.Sets
	near := func(a, b int32) bool {
		return j.points[a].DistSq(j.points[b]) <= twinRoundoffs*twinRoundoffs*j.roundoff*j.roundoff
	}
	for _, t := range j.triangles {
		for k, v := range t.Vertices {
			next := t.Vertices[(k+1)%3]
			if !near(v, next) {
				continue
			}
			if twins == nil {
				twins = disjoint.New(len(j.points))
			}
			if near(twins.Root(v), twins.Root(next)) { // or a chain of them would shrink to a point
				twins.Unite(v, next)
			}
		}
	}
	if twins == nil {
		return nil
	}
	var kept []int32
	for _, t := range j.triangles {
		kept = append(kept, twins.Root(t.Vertices[0]), twins.Root(t.Vertices[1]), twins.Root(t.Vertices[2]))
	}
	slices.Sort(kept)
	for _, v := range slices.Compact(kept) {
		corners = append(corners, j.points[v])
	}
	return corners
}

func (j *joiner) corners(t int32) (a, b, c geom.Vec3) {
	v := &j.triangles[t].Vertices
	return j.points[v[0]], j.points[v[1]], j.points[v[2]]
}

// normal is worked out afresh each time, which costs less than the memory to keep them all.
func (j *joiner) normal(t int32) geom.Vec3 { return quickhull.Normal(j.corners(t)) }

// across returns the corner of t's neighbour that is not on their shared edge.
func (j *joiner) across(t int32, edge int) geom.Vec3 {
	mine := &j.triangles[t]
	theirs := &j.triangles[mine.Neighbors[edge]].Vertices
	return j.points[theirs[0]^theirs[1]^theirs[2]^mine.Vertices[edge]^mine.Vertices[(edge+1)%3]]
}

// thickness returns three times the volume over the area: a sphere's radius, or about a slab's depth.
func (j *joiner) thickness() float64 {
	origin, _, _ := j.corners(0)
	var volume, area float64
	for t := range j.triangles {
		a, b, c := j.corners(int32(t))
		cross := b.Sub(a).Cross(c.Sub(a))
		volume += cross.Dot(a.Sub(origin))
		area += cross.Len()
	}
	return volume / area
}

func (j *joiner) findFacets(tolerance float64) {
	j.facet = slices.Repeat([]int32{-1}, len(j.triangles))
	j.nextInFacet = slices.Clone(j.facet)
	for i := range j.triangles {
		first := int32(i)
		if j.facet[first] >= 0 {
			continue
		}
		a, b, c := j.corners(first)
		normal := quickhull.Normal(a, b, c)
		j.facet[first] = first
		seed := false
		for t, last := first, first; t >= 0; t = j.nextInFacet[t] {
			for edge, neighbor := range j.triangles[t].Neighbors {
				if j.facet[neighbor] == first {
					continue
				}
				p := j.across(t, edge)
				depth := a.Sub(p).Dot(normal)
				// The margin on roundoff covers the error of the normal.
				if depth <= 256*j.roundoff && j.facet[neighbor] < 0 && quickhull.Side(a, b, c, p) == 0 {
					j.facet[neighbor], j.nextInFacet[last], last = first, neighbor, neighbor
				} else if depth <= tolerance {
					seed = true
				}
			}
		}
		if seed {
			j.seeds = append(j.seeds, first)
		}
	}
}

// findRegions grows a region from each seed that is still free, the largest first.
func (j *joiner) findRegions(tolerance float64) {
	j.tolerance = tolerance
	areas := make([]float64, len(j.triangles))
	for _, seed := range j.seeds {
		for t := seed; t >= 0; t = j.nextInFacet[t] {
			a, b, c := j.corners(t)
			areas[seed] += b.Sub(a).Cross(c.Sub(a)).Len()
		}
	}
	slices.SortFunc(j.seeds, func(s, t int32) int { return cmp.Or(cmp.Compare(areas[t], areas[s]), cmp.Compare(s, t)) })

	j.region = slices.Repeat([]int32{-1}, len(j.triangles))
	// failures keeps the seeds within a failed region from each trying the same region again.
	failures := make([]uint8, len(j.triangles))
	for _, seed := range j.seeds {
		depth := tolerance
		for attempt := uint8(0); attempt < maxRetries && j.region[seed] < 0; attempt++ {
			if attempt >= failures[seed] && !j.growRegion(seed, depth) {
				for _, t := range j.members {
					j.region[t] = -1
					if len(j.members) > 32 {
						failures[t] = max(failures[t], attempt+1)
					}
				}
			}
			depth *= retryShrink
		}
	}
	for t, region := range j.region {
		if region < 0 {
			j.region[t] = j.facet[t]
		}
	}
}

// growRegion gives seed the free facets around it that lie within depth of its plane, and reports
// whether they make a convex polygon.
func (j *joiner) growRegion(seed int32, depth float64) bool {
	origin, _, _ := j.corners(seed)
	normal := j.normal(seed)
	fits := func(facet int32) bool {
		for t := facet; t >= 0; t = j.nextInFacet[t] {
			for _, v := range j.triangles[t].Vertices {
				if origin.Sub(j.points[v]).Dot(normal) > depth {
					return false
				}
			}
		}
		return j.normal(facet).Dot(normal) > 0
	}
	take := func(facet int32) {
		for t := facet; t >= 0; t = j.nextInFacet[t] {
			j.region[t] = seed
			j.members = append(j.members, t)
		}
	}
	j.members = j.members[:0]
	take(seed)
	rimEdges, rimTriangle, rimEdge := 0, seed, 0
	for i := 0; i < len(j.members); i++ { //nolint:intrange // The list grows on the way.
		t := j.members[i]
		for edge, neighbor := range j.triangles[t].Neighbors {
			switch {
			case j.region[neighbor] == seed:
			case j.region[neighbor] < 0 && fits(j.facet[neighbor]):
				take(j.facet[neighbor])
			default:
				rimEdges, rimTriangle, rimEdge = rimEdges+1, t, edge
			}
		}
	}
	if rimEdges == 0 {
		return false
	}
	j.loop = j.appendRim(j.loop[:0], rimTriangle, rimEdge)
	return len(j.loop) == rimEdges && j.isConvex(j.loop, normal, 2*depth)
}

// appendRim walks once round the region of triangle t, from an edge on its rim, and appends the
// vertices that it passes.
func (j *joiner) appendRim(loop []int32, t int32, edge int) []int32 {
	region, startTriangle, startEdge := j.region[t], t, edge
	for {
		loop = append(loop, j.triangles[t].Vertices[edge])
		edge = (edge + 1) % 3
		pivot := j.triangles[t].Vertices[edge]
		for j.region[j.triangles[t].Neighbors[edge]] == region {
			t = j.triangles[t].Neighbors[edge]
			edge = slices.Index(j.triangles[t].Vertices[:], pivot)
		}
		if t == startTriangle && edge == startEdge {
			return loop
		}
	}
}

// isConvex reports whether no vertex of a loop, seen along normal, lies more than slack inside the
// loop's own hull.
func (j *joiner) isConvex(loop []int32, normal geom.Vec3, slack float64) bool {
	u, v := normal.Basis()
	shadows := make([]geom.Vec2, len(loop))
	for i, index := range loop {
		p := j.points[index].Sub(j.points[loop[0]])
		shadows[i] = geom.Vec2{X: p.Dot(u), Y: p.Dot(v)}
	}
	// In the order of the loop, each run between two corners of the hull must hug their chord.
	corners := Outline(shadows)
	slices.Sort(corners)
	for k, from := range corners {
		to := corners[(k+1)%len(corners)]
		chord := shadows[to].Sub(shadows[from]).Unit()
		for i := (int(from) + 1) % len(loop); i != int(to); i = (i + 1) % len(loop) {
			if math.Abs(chord.Cross(shadows[i].Sub(shadows[from]))) > slack {
				return false
			}
		}
	}
	return len(corners) >= 3
}

// assemble makes a face of each region, or returns nil if they do not make a polyhedron. Facets
// always do.
func (j *joiner) assemble() *Hull {
	faces := make([]Face, 0, len(j.triangles))
	corners := make([]int32, 0, 3*len(j.triangles))
	traced := make([]bool, len(j.triangles))
	uses := make([]int32, len(j.points))
	for t := range j.triangles {
		triangle, region := &j.triangles[t], j.region[t]
		edge := slices.IndexFunc(triangle.Neighbors[:], func(n int32) bool { return j.region[n] != region })
		if edge < 0 || traced[region] {
			continue
		}
		traced[region] = true
		start := len(corners)
		if n := &triangle.Neighbors; edge == 0 && j.region[n[1]] != region && j.region[n[2]] != region {
			corners = append(corners, triangle.Vertices[0], triangle.Vertices[1], triangle.Vertices[2])
		} else {
			corners = j.appendRim(corners, int32(t), edge)
		}
		for _, v := range corners[start:] {
			uses[v]++
		}
		normal, origin := j.normal(region), j.points[j.triangles[region].Vertices[0]]
		faces = append(faces, Face{Plane: geom.Plane{Normal: normal, Offset: normal.Dot(origin)}, Vertices: slices.Clip(corners[start:])})
	}
	if j.losesTip(faces, uses) {
		return nil
	}
	faces = dropFalseCorners(faces, uses)

	h := &Hull{Faces: faces, Vertices: make([]geom.Vec3, 0, len(j.triangles)/2+2)}
	for i, count := range uses {
		if count > 0 {
			uses[i] = int32(len(h.Vertices))
			h.Vertices = append(h.Vertices, j.points[i])
		}
	}
	halfEdges := 0
	for i := range faces {
		face := &faces[i]
		for k, v := range face.Vertices {
			face.Vertices[k] = uses[v]
		}
		halfEdges += len(face.Vertices)
	}
	if len(faces) < 4 || 2*(len(h.Vertices)+len(faces)-2) != halfEdges {
		return nil
	}
	return h
}

// losesTip reports whether a vertex that only two faces use is a sharp corner, as the end of a needle can be.
func (j *joiner) losesTip(faces []Face, uses []int32) bool {
	for i := range faces {
		loop := faces[i].Vertices
		for k, v := range loop {
			if uses[v] >= 3 {
				continue
			}
			before, after := j.points[loop[(k+len(loop)-1)%len(loop)]].Sub(j.points[v]), j.points[loop[(k+1)%len(loop)]].Sub(j.points[v])
			if before.Dot(after) > 0 && min(before.Len(), after.Len()) > 4*j.tolerance {
				return true
			}
		}
	}
	return false
}

// dropFalseCorners removes the vertices that only two faces use, which lie along an edge, and the
// slivers that this leaves with no area. It keeps uses, the count of faces at each vertex, true.
func dropFalseCorners(faces []Face, uses []int32) []Face {
	if !slices.ContainsFunc(uses, func(count int32) bool { return count == 1 || count == 2 }) {
		return faces
	}
	for {
		var dropped []int32
		for i := range faces {
			face := &faces[i]
			face.Vertices = slices.Clip(slices.DeleteFunc(face.Vertices, func(v int32) bool {
				if uses[v] < 3 {
					dropped = append(dropped, v)
				}
				return uses[v] < 3
			}))
		}
		if dropped == nil {
			return faces
		}
		faces = slices.DeleteFunc(faces, func(face Face) bool {
			if len(face.Vertices) < 3 {
				dropped = append(dropped, face.Vertices...)
			}
			return len(face.Vertices) < 3
		})
		for _, v := range dropped {
			uses[v]--
		}
	}
}
