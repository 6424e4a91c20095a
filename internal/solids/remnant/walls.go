package remnant

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/mesh"
)

// WallOptions say which faces of a mesh become walls, and how thick.
type WallOptions struct {
	// Thickness is that of a wall which has no other side within Thickest.
	Thickness, Thickest float64
	// A flat face of less than LeastArea is detail, and makes no wall.
	LeastArea float64
	// MostSlabs ends the search.
	MostSlabs int
}

// masonry puts slabs behind the flat faces of a mesh.
type masonry struct {
	*skin
	WallOptions
	knife  knife
	across []int32
	slabs  []cell
	near   []int32
}

// A panel is the triangles of one flat face.
type panel struct {
	triangles []int32
	plane     geom.Plane
	area      float64
}

// Walls returns convex slabs that lie behind the flat faces of a mesh, and the triangles of detail
// that no slab is near. Slabs that meet square do not overlap, and a wall that was modelled with
// two sides is filled once. It returns nothing if most of the mesh is detail, or needs too many slabs.
func Walls(m *mesh.Mesh, options WallOptions) (slabs []*convex.Solid, loose []int32) {
	w := masonry{skin: &skin{Mesh: m, index: surface.New(m.Vertices, m.Triangles)}, WallOptions: options, knife: knife{tolerance: toleranceFor(m.Bounds())}}
	w.across = w.findLeaders(w.knife.tolerance, func(_, _ int32) bool { return true })
	panels := w.panels()
	large, area := 0, 0.0
	for ; large < len(panels) && panels[large].area > w.LeastArea; large++ {
		area += panels[large].area
	}
	if area < m.Area()/2 {
		return nil, nil
	}
	for _, p := range panels[:large] {
		for _, o := range w.outlinesOf(&p) {
			if w.back(o, p.plane); len(w.slabs) > w.MostSlabs {
				return nil, nil
			}
		}
	}
	for _, p := range panels[large:] {
		for _, t := range p.triangles {
			if corners := w.corners(t); p.area > 0 && slices.ContainsFunc(corners[:], w.isFar) {
				loose = append(loose, t)
			}
		}
	}
	for i := range w.slabs {
		slabs = append(slabs, w.slabs[i].region)
	}
	return slabs, loose
}

func (w *masonry) isFar(p geom.Vec3) bool {
	for i := range w.slabs {
		if slab := &w.slabs[i]; slab.bounds.Grown(w.Thickness).Contains(p) && slab.region.Height(p) <= w.Thickness {
			return false
		}
	}
	return true
}

// panels returns the largest first, and of two that are back to back, the one that faces out.
func (w *masonry) panels() []panel {
	all, center := make([]panel, len(w.Triangles)), w.Bounds().Center()
	for t, leader := range w.leader {
		p := &all[leader]
		p.triangles, p.area = append(p.triangles, int32(t)), p.area+float64(w.areaVector(int32(t)).Len()/2)
		if leader == int32(t) {
			p.plane = geom.PlaneThrough(w.corners(leader)[0], w.areaVector(leader).Unit())
		}
	}
	all = slices.DeleteFunc(all, func(p panel) bool { return p.triangles == nil })
	slices.SortStableFunc(all, func(a, b panel) int {
		return cmp.Or(cmp.Compare(float32(b.area), float32(a.area)), cmp.Compare(a.plane.SignedDistance(center), b.plane.SignedDistance(center)))
	})
	return all
}

// outlinesOf divides a panel into convex polygons as a builder would: piers run from
// the floor to the top, and the sills and lintels of windows lie between them.
func (w *masonry) outlinesOf(p *panel) (outlines []outline) {
	normal, leader := p.plane.Normal, w.leader[p.triangles[0]]
	var rim []trace
	bounds := geom.EmptyBox()
	for _, t := range p.triangles {
		corners := w.corners(t)
		for k, from := range corners {
			from, to := p.plane.Project(from), p.plane.Project(corners[(k+1)%3])
			if next := w.across[3*int(t)+k] - 1; (next < 0 || w.leader[next] != leader) && from.Dist(to) > w.knife.tolerance {
				rim, bounds = append(rim, trace{[2]geom.Vec3{from, to}, fence(from, to, normal)}), bounds.Include(from)
			}
		}
	}
	if len(rim) < 3 {
		return nil
	}
	// The edges that have the whole panel behind them go first, since they cut nothing in two.
	points := make(outline, len(rim))
	for i := range rim {
		points[i] = rim[i].ends[0]
	}
	var outer, inner []trace
	for _, t := range rim {
		if _, high := points.span(&t.wall); high <= w.knife.tolerance {
			outer = append(outer, t)
		} else {
			inner = append(inner, t)
		}
	}
	slices.SortStableFunc(inner, func(a, b trace) int { return cmp.Compare(math.Abs(a.wall.Normal.Y), math.Abs(b.wall.Normal.Y)) })
	x, y := normal.Basis()
	x, y = x.Scale(bounds.Size().Len()), y.Scale(bounds.Size().Len())
	center := p.plane.Project(bounds.Center())
	square := outline{center.Sub(x).Sub(y), center.Add(x).Sub(y), center.Add(x).Add(y), center.Sub(x).Add(y)}
	w.knife.divide(square, append(outer, inner...), func(o outline) {
		if slices.ContainsFunc(w.touching(o.middle()), func(t int32) bool { return w.leader[t] == leader }) {
			outlines = append(outlines, o)
		}
	})
	return outlines
}

// touching returns the triangles at a point. It is valid until the next call.
func (w *masonry) touching(p geom.Vec3) []int32 {
	reach := 2 * w.knife.tolerance
	w.near = slices.DeleteFunc(w.index.Tree.AppendOverlaps(w.near[:0], geom.BoxOf(p).Grown(reach)), func(t int32) bool {
		corners := w.corners(t)
		nearest, _, _ := surface.NearestOnTriangle(p, corners[0], corners[1], corners[2])
		return nearest.Dist(p) > reach
	})
	slices.Sort(w.near)
	return w.near
}

// back adds slabs behind what of a polygon is not yet the face of one.
func (w *masonry) back(o outline, plane geom.Plane) {
	rest, bounds := []outline{o}, o.bounds()
	for i := range w.slabs {
		// One that the polygon runs into at a slant must overlap the new slab, or the two would meet only along an edge.
		slab := &w.slabs[i]
		if lean := math.Abs(slab.planes[0].Normal.Dot(plane.Normal)); slab.bounds.Overlaps(bounds) && (lean < 1e-6 || lean > 1-1e-9) {
			rest = w.knife.subtract(rest, plane.Normal, slab, touched)
		}
	}
	for _, o := range rest {
		if o.thinnerThan(64 * w.knife.tolerance) {
			continue
		}
		depth, middle := w.Thickness, o.middle()
		start := float64(4 * w.knife.tolerance)
		if hit, ok := w.index.Raycast(middle.AddScaled(plane.Normal, -start), plane.Normal.Neg(), w.Thickest); ok && hit.Back {
			depth = start + hit.T
		}
		planes := []geom.Plane{plane, {Normal: plane.Normal.Neg(), Offset: depth - plane.Offset}}
		for i, from := range o {
			if to := o[(i+1)%len(o)]; from.Dist(to) > w.knife.tolerance {
				planes = append(planes, w.sideAt(from, to, plane.Normal))
			}
		}
		around := o.bounds().Grown(float64(2 * depth))
		planes = w.appendExits(planes, o, around)
		if solid, ok := solidOf(planes, around); ok && thicker(solid, 64*w.knife.tolerance) {
			w.slabs = append(w.slabs, cell{region: solid, planes: planes, bounds: solid.Bounds().Grown(w.knife.tolerance)})
		}
	}
}

// appendExits adds to the planes of a slab those of faces through which it would come out into the open, and hide them.
func (w *masonry) appendExits(planes []geom.Plane, face outline, around geom.Box) []geom.Plane {
	w.near = w.index.Tree.AppendOverlaps(w.near[:0], around)
	slices.Sort(w.near)
	for _, t := range w.near {
		corners := w.corners(t)
		exit := geom.PlaneThrough(w.corners(w.leader[t])[0], w.areaVector(w.leader[t]).Unit())
		if low, high := face.span(&exit); low >= -w.knife.tolerance || high > w.Thickness/16 {
			continue
		}
		crossing := w.knife.clip(corners[:], exit.Normal, planes, tie{})
		// A house with no floor still winds over a quarter of the way round its rooms.
		if crossing != nil && w.index.WindingNumber(crossing.middle().AddScaled(exit.Normal, float64(4*w.knife.tolerance))) < 0.25 {
			planes = append(planes, exit)
		}
	}
	return planes
}

// sideAt returns the side of a slab at an edge of its face. It is square to the face, unless
// that would come out through the next face, or leave a gap behind an inside corner.
func (w *masonry) sideAt(from, to, normal geom.Vec3) geom.Plane {
	square := fence(from, to, normal)
	for _, t := range w.touching(from.Lerp(to, 0.5)) {
		next := w.areaVector(t).Unit()
		turn, along := next.Dot(square.Normal), next.Dot(normal)
		switch {
		case math.Abs(next.Dot(to.Sub(from).Unit())) > 1e-4:
		case turn > 1e-3 && along < -1e-6:
			return geom.PlaneThrough(from, next)
		case turn < -1e-3 && along > -0.5:
			return geom.PlaneThrough(from, normal.Sub(next).Unit())
		}
	}
	return square
}
