package destruct

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/statics"
	"github.com/scree3d/scree/internal/solids/convex"
)

// facets is a convex solid as polygons.
type facets struct {
	faces []facet
	box   geom.Box
}

type facet struct {
	geom.Plane
	points []geom.Vec3
}

// facetsOf places a solid by a frame.
func (t *tools) facetsOf(solid *convex.Solid, frame *form.Frame) facets {
	b := &t.boundary
	b.Set(solid)
	f := facets{make([]facet, len(b.Faces)), geom.EmptyBox()}
	for i, v := range b.Vertices {
		b.Vertices[i] = frame.Apply(v)
		f.box = f.box.Include(b.Vertices[i])
	}
	points := make([]geom.Vec3, 0, 2*(len(b.Vertices)+len(b.Faces)))
	for i, face := range b.Faces {
		first := len(points)
		for _, v := range face.Vertices {
			points = append(points, b.Vertices[v])
		}
		f.faces[i] = facet{placed(face.Plane.Normalized(), frame), points[first:]}
	}
	return f
}

// polytopeFacets places a polytope by a frame.
func polytopeFacets(f *form.Form, frame *form.Frame) facets {
	exact := &f.Polytope.Exact
	out, points := facets{make([]facet, len(exact.Faces)), f.Bounds(frame)}, make([]geom.Vec3, 0, len(exact.Loops))
	for i, face := range exact.Faces {
		first := len(points)
		for _, v := range exact.Loop(int32(i)) {
			points = append(points, frame.Apply(f.Polytope.Vertices[v]))
		}
		out.faces[i] = facet{placed(face.Plane, frame), points[first:]}
	}
	return out
}

// height returns how far a point is outside the face that it is farthest outside of.
func (f *facets) height(point geom.Vec3) float64 {
	height := math.Inf(-1)
	for i := range f.faces {
		height = max(height, f.faces[i].SignedDistance(point))
	}
	return height
}

// within reports whether f is inside other, or at most gap out of it.
func (f *facets) within(other *facets, gap float64) bool {
	return other.box.Grown(gap).ContainsBox(f.box) && !slices.ContainsFunc(f.faces, func(face facet) bool {
		return slices.ContainsFunc(face.points, func(point geom.Vec3) bool { return other.height(point) > gap })
	})
}

func areaOf(polygon []geom.Vec3) float64 {
	var sum geom.Vec3
	for i := 2; i < len(polygon); i++ {
		sum = sum.Add(polygon[i-1].Sub(polygon[0]).Cross(polygon[i].Sub(polygon[0])))
	}
	return float64(sum.Len() / 2)
}

// toucher finds the areas in which solids meet. It is memory for that.
type toucher struct {
	polygons [2][]geom.Vec3
	patch    statics.Patch
}

// alike is the cosine from which two faces count as parallel.
const alike = 0.9999

// clip returns what of a face is in a solid, or within gap of a face of that which lies against it. It lasts until the next call.
func (t *toucher) clip(face *facet, by *facets, gap float64) []geom.Vec3 {
	polygon, spare := face.points, 0
	for i := range by.faces {
		plane := by.faces[i].Plane
		// A side that is flush with one of the solid is no place where the two meet.
		if cosine := plane.Normal.Dot(face.Normal); math.Abs(cosine) > alike {
			plane.Offset -= math.Copysign(gap, cosine)
		}
		out, last := t.polygons[spare][:0], polygon[len(polygon)-1]
		before := plane.SignedDistance(last)
		for _, point := range polygon {
			height := plane.SignedDistance(point)
			if height > 0 && before < 0 || height < 0 && before > 0 {
				out = append(out, last.Lerp(point, before/(before-height)))
			}
			if height <= 0 {
				out = append(out, point)
			}
			last, before = point, height
		}
		if t.polygons[spare], polygon, spare = out, out, 1-spare; len(polygon) < 3 {
			return nil
		}
	}
	return polygon
}

func (t *toucher) section(polygon []geom.Vec3, normal geom.Vec3, least float64) (statics.Section, bool) {
	t.patch.Clear()
	t.patch.Add(polygon)
	return t.patch.Section(normal, least)
}

// abut returns where a face of a lies against one of b, with its normal out of a. If there are such faces, the two can meet nowhere else.
func (t *toucher) abut(a, b *facets, gap, least float64) (s statics.Section, touches, facing bool) {
	for i := range a.faces {
		for k := range b.faces {
			own, other := &a.faces[i], &b.faces[k]
			if own.Normal.Dot(other.Normal) < -alike && math.Abs(other.SignedDistance(own.points[0])) <= gap {
				s, touches = t.section(t.clip(own, b, gap), own.Normal, least)
				return s, touches, true
			}
		}
	}
	return s, false, false
}

// meet returns where two solids abut or overlap, with its normal from a to b. In an overlap that is the largest
// face of one inside the other, which is where a beam comes out of its wall.
func (t *toucher) meet(a, b *facets, gap, least float64) (statics.Section, bool) {
	s, touches, facing := t.abut(a, b, gap, least)
	if facing {
		return s, touches
	}
	for _, sides := range [2][2]*facets{{a, b}, {b, a}} {
		var largest *facet
		most := 0.0
		for i := range sides[0].faces {
			if area := areaOf(t.clip(&sides[0].faces[i], sides[1], gap)); area > most {
				largest, most = &sides[0].faces[i], area
			}
		}
		if largest != nil {
			normal := largest.Normal
			if sides[0] == b {
				normal = normal.Neg()
			}
			return t.section(t.clip(largest, sides[1], gap), normal, least)
		}
	}
	return s, false
}
