package elastic

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/gjk"
	"github.com/scree3d/scree/internal/figures/surface"
)

// A piece is a convex part of a rigid body, or one triangle of it, where it was at the start of the step.
type piece struct {
	link     *Link
	convex   *form.Form // nil for a triangle
	frame    form.Frame
	corners  [3]geom.Vec3
	ridges   uint8 // as in form.Surface
	friction float64
	box      geom.Box // grown by reach
	reach    float64  // how near a vertex must be now to touch it in the step
}

// A separation is how a point, an edge or a triangle stands to a piece.
type separation struct {
	distance float64
	normal   geom.Vec3 // away from the piece
	point    geom.Vec3 // on the piece
}

// scratch is one worker's memory.
type scratch struct {
	triangles []int32
	children  []*form.Child
	ours      form.Form
	theirs    form.Form
}

// collect appends the pieces of f that overlap box.
func (s *scratch) collect(dst []piece, template *piece, f *form.Form, frame *form.Frame, material *form.Material, box geom.Box) []piece {
	add := func(material *form.Material, bounds geom.Box) *piece {
		dst = append(dst, *template)
		p := &dst[len(dst)-1]
		friction := p.link.Proxy.Friction
		if material != nil {
			friction = material.Friction
		}
		p.friction, p.box = sqrt(p.friction*friction), bounds.Grown(p.reach)
		return p
	}
	if f.Convex() {
		if bounds := f.Bounds(frame); bounds.Overlaps(box) && (f.Kind != form.Sphere || ballOverlaps(bounds.Center(), f.Radius, box)) {
			p := add(material, bounds)
			p.convex, p.frame = f, *frame
		}
		return dst
	}

	inverse := frame.Inverse()
	local := box.Transformed(geom.Affine{Linear: inverse.Rotation, Offset: inverse.Position})
	if f.Kind == form.Compound {
		first := len(s.children)
		s.children = f.Parts.AppendOverlaps(s.children, local)
		for i, end := first, len(s.children); i < end; i++ {
			child, own := s.children[i], material
			if child.Material != nil {
				own = child.Material
			}
			placed := frame.Mul(&child.Frame)
			dst = s.collect(dst, template, child.Form, &placed, own, box)
		}
		s.children = s.children[:first]
		return dst
	}
	s.triangles = f.Surface.Tree.AppendOverlaps(s.triangles[:0], local)
	for _, triangle := range s.triangles {
		own := f.Surface.Material(triangle)
		if own == nil {
			own = material
		}
		a, b, c := f.Surface.Corners(triangle)
		corners := [3]geom.Vec3{frame.Apply(a), frame.Apply(b), frame.Apply(c)}
		p := add(own, geom.BoxOf(corners[:]...))
		p.corners, p.ridges = corners, f.Surface.Ridges[triangle]
	}
	return dst
}

func ballOverlaps(center geom.Vec3, radius float64, box geom.Box) bool {
	return center.Max(box.Min).Min(box.Max).DistSq(center) <= radius*radius
}

// beyond returns how far the piece sticks out of the plane through point.
func (p *piece) beyond(point, normal geom.Vec3) float64 {
	if p.convex == nil {
		return max(p.corners[0].Sub(point).Dot(normal), p.corners[1].Sub(point).Dot(normal), p.corners[2].Sub(point).Dot(normal))
	}
	return p.frame.Apply(p.convex.Support(p.frame.Unrotate(normal))).Sub(point).Dot(normal)
}

var (
	identity = form.IdentityFrame()
	dot      = form.NewSphere(geom.Vec3{}, 0)
)

// fromPoint measures from the piece to a point, unless that is plainly further than cutoff.
func (p *piece) fromPoint(apart *separation, point geom.Vec3, cutoff float64) bool {
	switch {
	case p.convex == nil:
		nearest, _, _ := surface.NearestOnTriangle(point, p.corners[0], p.corners[1], p.corners[2])
		return apart.fromBall(nearest, 0, point, cutoff)
	case p.convex.Kind == form.Sphere:
		return apart.fromBall(p.frame.Apply(p.convex.Corners[0]), p.convex.Radius, point, cutoff)
	}
	at := form.Frame{Rotation: identity.Rotation, Position: p.frame.ApplyInverse(point)}
	var r gjk.Result
	if !gjk.Distance(p.convex, dot, &at, cutoff, geom.Vec3{}, &r) {
		return false
	}
	apart.distance, apart.normal, apart.point = r.Distance, p.frame.Rotate(r.Normal), p.frame.Apply(r.PointA)
	return true
}

func (s *separation) fromBall(center geom.Vec3, radius float64, point geom.Vec3, cutoff float64) bool {
	away := point.Sub(center)
	square := away.LenSq()
	if square > (cutoff+radius)*(cutoff+radius) {
		return false
	}
	length, normal := sqrt(square), geom.Vec3{Y: 1}
	if length > 0 {
		normal = away.Scale(1 / length)
	}
	s.distance, s.normal, s.point = length-radius, normal, center.AddScaled(normal, radius)
	return true
}

// asPlane returns the separation from a triangle's plane, if the point is nearest
// to its inside or to an edge that does not stick out. Such an edge is a seam, and must not catch.
func (p *piece) asPlane(point geom.Vec3) (separation, bool) {
	a, b, c := p.corners[0], p.corners[1], p.corners[2]
	nearest, u, v := surface.NearestOnTriangle(point, a, b, c)
	normal, ridges := geom.Triangle{A: a, B: b, C: c}.Normal(), p.ridges
	height := point.Sub(a).Dot(normal)
	if height < 0 {
		normal, height, ridges = normal.Neg(), -height, ridges>>3
	}
	const onEdge = 1e-9
	for k, opposite := range [3]float64{v, 1 - u - v, u} {
		if opposite < onEdge && ridges>>k&1 != 0 {
			return separation{}, false
		}
	}
	return separation{height, normal, nearest}, normal != geom.Vec3{}
}

// fromTriangle measures from the piece to a triangle, which may be a segment.
func (p *piece) fromTriangle(s *scratch, corners *[3]geom.Vec3, cutoff float64) (separation, bool) {
	convex, frame := p.convex, p.frame
	if convex == nil {
		convex, frame = &s.theirs, form.Frame{Rotation: identity.Rotation, Position: p.corners[0]}
		convex.SetTriangle(geom.Vec3{}, p.corners[1].Sub(p.corners[0]), p.corners[2].Sub(p.corners[0]))
	}
	s.ours.SetTriangle(frame.ApplyInverse(corners[0]), frame.ApplyInverse(corners[1]), frame.ApplyInverse(corners[2]))
	var r gjk.Result
	// Triangles that cross have no inside to tell the way out by.
	if !gjk.Distance(convex, &s.ours, &identity, cutoff, geom.Vec3{}, &r) || p.convex == nil && r.Distance <= 0 {
		return separation{}, false
	}
	return separation{r.Distance, frame.Rotate(r.Normal), frame.Apply(r.PointA)}, true
}
