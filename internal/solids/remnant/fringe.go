package remnant

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/bvh"
	"github.com/scree3d/scree/internal/solids/convex"
)

// A fringe is the space outside an uncut part that is nearest to one of its faces, edges or corners.
type fringe struct {
	solid *convex.Solid
	// base holds that face, edge or corner. The nearest point of it to p is anchor + along·(p - anchor).
	base   geom.Box
	anchor geom.Vec3
	along  geom.Mat3
	// inwards leads from the anchor into the part, in no special direction.
	inwards geom.Vec3
}

// addFringes gives the sources of a skin enough fringe to hold all of it.
func (m *Model) addFringes(s *skin, sources []source) {
	for i, margins := range m.margins(s, sources) {
		if source := &sources[i]; slices.Max(margins) > 0 {
			source.fringes = m.fringesOf(source.solid, margins)
			for _, f := range source.fringes {
				bounds := f.solid.Bounds()
				source.reach = max(source.reach, f.base.Min.Sub(bounds.Min).Max(bounds.Max.Sub(f.base.Max)).MaxComponent())
			}
		}
	}
}

// margins returns how far each plane of each source must move out. The sources swell
// together, so that a stretch of skin goes to one that is near it.
func (m *Model) margins(s *skin, sources []source) [][]float64 {
	margins, planes := make([][]float64, len(sources)), make([][]geom.Plane, len(sources))
	boxes, swollen := make([]geom.Box, len(sources)), make([]cell, len(sources))
	for i := range sources {
		planes[i], boxes[i] = unitPlanes(sources[i].solid), sources[i].solid.Bounds()
		margins[i], swollen[i].planes = make([]float64, len(planes[i])), slices.Clone(planes[i])
	}
	if len(sources) == 1 {
		for i := range planes[0] {
			margins[0][i] = m.marginOver(s, &planes[0][i])
		}
		return margins
	}
	type stray struct {
		outline
		normal geom.Vec3
	}
	strays := make([]stray, 0, len(s.Triangles))
	for t := range int32(len(s.Triangles)) {
		if corners, normal := s.corners(t), s.areaVector(t); normal != (geom.Vec3{}) {
			strays = append(strays, stray{corners[:], normal})
		}
	}
	k, tree, size := knife{tolerance: m.tolerance}, bvh.Build(boxes), m.bounds.Size().Len()
	var near []int32
	var rest []outline
	for swell := 0.0; len(strays) > 0 && swell < 4*size; swell = max(2*swell, 0x1p-10*size) {
		for i := range swollen {
			swollen[i].bounds = boxes[i].Grown(swell + m.tolerance)
			for j := range planes[i] {
				swollen[i].planes[j].Offset = planes[i][j].Offset + swell
			}
		}
		var left []stray
		last := &swollen[0]
		for _, st := range strays {
			// Mostly the sources cover the skin, and the one that held the last triangle holds this.
			if swell == 0 && !slices.ContainsFunc(last.planes, func(p geom.Plane) bool { _, high := st.span(&p); return high >= -m.tolerance }) {
				continue
			}
			near, rest = tree.AppendOverlaps(near[:0], st.bounds().Grown(swell+m.tolerance)), append(rest[:0], st.outline)
			slices.Sort(near)
			for _, i := range near {
				for _, o := range rest {
					if swell > 0 && swollen[i].bounds.Overlaps(o.bounds()) {
						m.widen(margins[i], planes[i], k.clip(o, st.normal, swollen[i].planes, owned))
					}
				}
				if rest = k.subtract(rest, st.normal, &swollen[i], owned); len(rest) == 0 {
					last = &swollen[i]
					break
				}
			}
			for _, o := range rest {
				left = append(left, stray{o, st.normal})
			}
		}
		strays = left
	}
	return margins
}

// marginOver is [Model.widen] for all of a skin, at one plane.
func (m *Model) marginOver(s *skin, plane *geom.Plane) float64 {
	_, high := outline(s.Vertices).span(plane)
	facesIn := func(t [3]int32) bool {
		lies := func(v int32) bool { return plane.SignedDistance(s.Vertices[v]) >= -m.tolerance }
		return lies(t[0]) && lies(t[1]) && lies(t[2]) && outline{s.Vertices[t[0]], s.Vertices[t[1]], s.Vertices[t[2]]}.areaVector().Dot(plane.Normal) < 0
	}
	if high > m.tolerance || high >= -m.tolerance && slices.ContainsFunc(s.Triangles, facesIn) {
		return high + m.clearance()
	}
	return 0
}

// clearance keeps the far side of a fringe off the skin.
func (m *Model) clearance() float64 { return float64(16 * m.tolerance) }

// widen makes room for a polygon that is beyond some of the planes, or lies in one and faces the wrong way.
func (m *Model) widen(margins []float64, planes []geom.Plane, o outline) {
	if o == nil {
		return
	}
	for i := range planes {
		if low, high := o.span(&planes[i]); high > m.tolerance || low >= -m.tolerance && o.areaVector().Dot(planes[i].Normal) < 0 {
			margins[i] = max(margins[i], high+m.clearance())
		}
	}
}

func (m *Model) fringesOf(solid *convex.Solid, margins []float64) (fringes []fringe) {
	var b convex.Boundary
	b.Set(solid)
	var inner geom.Vec3
	total := 0.0
	for i, v := range b.Vertices {
		weight := 1 + 1/(float64(i)+1.2345)
		total += weight
		inner = inner.Lerp(v, weight/total)
	}
	add := func(base outline, along geom.Mat3, planes ...geom.Plane) {
		if region, ok := solidOf(planes, m.bounds); ok && thicker(region, m.tolerance) {
			anchor := base.middle()
			fringes = append(fringes, fringe{region, base.bounds().Grown(m.tolerance), anchor, along, inner.Sub(anchor)})
		}
	}
	type side struct{ fence, ceiling geom.Plane }
	sides, round := map[[2]int32]side{}, make([][]geom.Plane, len(b.Vertices))
	for _, face := range b.Faces {
		plane := face.Plane.Normalized()
		ceiling := geom.Plane{Normal: plane.Normal, Offset: plane.Offset + margins[slices.Index(solid.Planes(), face.Plane)]}
		planes, base := []geom.Plane{plane.Flipped(), ceiling}, outline(nil)
		for i, v := range face.Vertices {
			next := face.Vertices[(i+1)%len(face.Vertices)]
			from, to := b.Vertices[v], b.Vertices[next]
			along, own := to.Sub(from).Unit(), side{fence(from, to, plane.Normal), ceiling}
			planes, base, sides[[2]int32{v, next}] = append(planes, own.fence), append(base, from), own
			round[v] = append(round[v], geom.PlaneThrough(from, along), ceiling)
			if other, ok := sides[[2]int32{next, v}]; ok {
				add(outline{from, to}, along.Outer(along), own.fence.Flipped(), other.fence.Flipped(), own.ceiling, other.ceiling,
					geom.PlaneThrough(from, along.Neg()), geom.PlaneThrough(to, along))
			}
		}
		add(base, geom.IdentityMat3().Sub(plane.Normal.Outer(plane.Normal)), planes...)
	}
	for v, planes := range round {
		add(outline{b.Vertices[v]}, geom.Mat3{}, planes...)
	}
	return fringes
}

// thicker reports whether a solid reaches more than a length behind each of its faces.
func thicker(solid *convex.Solid, length float64) bool {
	for _, p := range solid.Planes() {
		if low, high := solid.Extent(p.Normal.Unit()); high-low <= length {
			return false
		}
	}
	return true
}

// share returns what of the fringe is nearest to a part.
func (f *fringe) share(c *convex.Clipper, part *convex.Solid) (*convex.Solid, bool) {
	if !f.base.Overlaps(part.Bounds()) {
		return nil, false
	}
	// A cut that runs along an edge, or through a corner, must leave it to one side alone.
	const nudge = 1e-9
	anchor := f.anchor.AddScaled(f.inwards, nudge)
	var buffer [24]convex.Plane
	planes := buffer[:0]
	for _, p := range part.Planes() {
		if p.Unit == 0 {
			continue
		}
		cut := p.Normalized()
		height, normal := cut.SignedDistance(anchor), f.along.MulVec(cut.Normal)
		if normal.Len() > nudge/1000 {
			planes = append(planes, convex.NewPlane(geom.Plane{Normal: normal, Offset: normal.Dot(anchor) - height}))
		} else if height > 0 {
			return nil, false
		}
	}
	return c.Intersect(f.solid, planes)
}
