package rig

import (
	"cmp"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/collision/form"
)

// A piece is one convex part of a body, made ready for finding the nearest
// point of the side that faces a camera. It is a polytope or a capsule.
type piece struct {
	// limb is the place of its body among those that are fitted.
	limb int
	// local puts it in its body, and frame in the world. Its own axes are those of box.
	local, frame form.Frame
	// box is the half extents of its bounds, which are centred on its origin.
	box geom.Vec3

	faces []facet
	// front lists the faces that the eye sees, with their planes side by side for scanning.
	front  []int32
	planes []geom.Plane
	// outline has the edges between those and the rest.
	outline []*rimEdge

	ends   [2]geom.Vec3
	radius float64

	eye    geom.Vec3
	hasEye bool
}

type facet struct {
	plane geom.Plane
	rim   []rimEdge
	front bool
}

// A rimEdge is an edge of a face, with the plane through it that faces out of that face.
type rimEdge struct {
	wall        geom.Plane
	from, along geom.Vec3
	perLengthSq float64
	beyond      int32 // the face on its other side
}

// A foot is the nearest point of a surface to some point, which is offset from it along a unit direction.
type foot struct {
	point, direction geom.Vec3
	offset           float64
}

// curvedTolerance is how far, as a share of its size, the facets of a curved shape are from it.
const curvedTolerance = 0.004

// appendPieces takes apart a form that stands at a frame in its body.
func appendPieces(pieces []piece, f *form.Form, at form.Frame, limb int) ([]piece, error) {
	var err error
	switch {
	case f.Kind == form.Compound:
		for _, child := range f.Parts.Children {
			if pieces, err = appendPieces(pieces, child.Form, at.Mul(&child.Frame), limb); err != nil {
				return nil, err
			}
		}
		return pieces, nil
	case !(f.Mass.Volume > 0):
		return pieces, nil // A camera does not see it.
	case f.Kind == form.Sphere:
		return append(pieces, newCapsule(f.Corners[0], f.Corners[0], f.Radius, at, limb)), nil
	case f.Kind == form.Capsule:
		return append(pieces, newCapsule(f.Corners[0], f.Corners[1], f.Radius, at, limb)), nil
	}
	surface, err := f.Tessellate(curvedTolerance * f.Size)
	if err != nil {
		return nil, err
	}
	p, err := newPolytope(surface.Vertices, at, limb)
	return append(pieces, p), err
}

func newCapsule(a, b geom.Vec3, radius float64, at form.Frame, limb int) piece {
	half := geom.Vec3{Y: float64(a.Dist(b) / 2)}
	own := form.FrameOf(geom.Pose{Position: a.Lerp(b, 0.5), Rotation: geom.QuatBetween(up, b.Sub(a))})
	return piece{limb: limb, local: at.Mul(&own), box: half.Add(geom.Vec3{X: radius, Y: radius, Z: radius}), ends: [2]geom.Vec3{half.Neg(), half}, radius: radius}
}

func newPolytope(points []geom.Vec3, at form.Frame, limb int) (piece, error) {
	box, err := hull.OrientedBox(points)
	if err != nil {
		return piece{}, err
	}
	solid, err := hull.New(points, nil)
	if err != nil {
		return piece{}, err
	}
	own := form.FrameOf(geom.Pose{Position: box.Center, Rotation: box.Rotation})
	p := piece{limb: limb, local: at.Mul(&own), box: box.HalfExtents, faces: make([]facet, len(solid.Faces))}
	faceOf := map[[2]int32]int32{}
	for i, face := range solid.Faces {
		for k, from := range face.Vertices {
			faceOf[[2]int32{from, face.Vertices[(k+1)%len(face.Vertices)]}] = int32(i)
		}
	}
	for i, face := range solid.Faces {
		normal := own.Unrotate(face.Plane.Normal)
		p.faces[i].plane = geom.Plane{Normal: normal, Offset: -face.Plane.SignedDistance(box.Center)}
		for k, from := range face.Vertices {
			to := face.Vertices[(k+1)%len(face.Vertices)]
			start, along := own.ApplyInverse(solid.Vertices[from]), own.Unrotate(solid.Vertices[to].Sub(solid.Vertices[from]))
			p.faces[i].rim = append(p.faces[i].rim, rimEdge{geom.PlaneThrough(start, along.Cross(normal)), start, along, 1 / along.LenSq(), faceOf[[2]int32{to, from}]})
		}
	}
	// With room for any view, a frame never allocates.
	p.front, p.planes, p.outline = make([]int32, 0, len(p.faces)), make([]geom.Plane, 0, len(p.faces)), make([]*rimEdge, 0, len(solid.Vertices))
	return p, nil
}

// face places the piece by its body's frame, and finds the side that a camera sees. With none, every side counts.
func (p *piece) face(body *form.Frame, camera *geom.Vec3) {
	p.frame = body.Mul(&p.local)
	if p.hasEye = camera != nil; p.hasEye {
		p.eye = p.frame.ApplyInverse(*camera)
	}
	p.front, p.planes = p.front[:0], p.planes[:0]
	for i := range p.faces {
		f := &p.faces[i]
		if f.front = !p.hasEye || f.plane.SignedDistance(p.eye) > 0; f.front {
			p.front, p.planes = append(p.front, int32(i)), append(p.planes, f.plane)
		}
	}
	p.outline = p.outline[:0]
	for _, i := range p.front {
		for k := range p.faces[i].rim {
			if e := &p.faces[i].rim[k]; !p.faces[e.beyond].front {
				p.outline = append(p.outline, e)
			}
		}
	}
}

// nearest finds the foot of a point in the world, if it is nearer than best's, and reports whether it was.
func (p *piece) nearest(point geom.Vec3, best *foot) bool {
	limit := math.Abs(best.offset)
	at := p.frame.ApplyInverse(point)
	x, y, z := positive(math.Abs(at.X)-p.box.X), positive(math.Abs(at.Y)-p.box.Y), positive(math.Abs(at.Z)-p.box.Z)
	if float64(x*x)+float64(y*y)+float64(z*z) >= limit*limit {
		return false
	}
	var found foot
	if p.faces == nil {
		found = p.onCapsule(at)
	} else if !p.onPolytope(at, limit, &found) {
		return false
	}
	if !(math.Abs(found.offset) < limit) {
		return false
	}
	*best = foot{p.frame.Apply(found.point), p.frame.Rotate(found.direction), found.offset}
	return true
}

// positive is max(x, 0) without its care for NaN, which is slow.
func positive(x float64) float64 { return float64((x + math.Abs(x)) / 2) }

// onPolytope starts at the front face that the point is farthest above, and walks over front faces while that comes nearer.
func (p *piece) onPolytope(at geom.Vec3, limit float64, found *foot) bool {
	start, height := -1, math.Inf(-1)
	for i := range p.planes {
		plane := &p.planes[i]
		if h := float64(plane.Normal.X*at.X) + float64(plane.Normal.Y*at.Y) + float64(plane.Normal.Z*at.Z) - plane.Offset; h > height {
			start, height = i, h
		}
	}
	// Above a plane or under them all, the point is at least this far from every front face.
	if start < 0 || math.Abs(height) >= limit {
		return false
	}
	nearestSq := math.Inf(1)
	for f := &p.faces[p.front[start]]; ; {
		var crossed *rimEdge
		within := true
		for i := range f.rim {
			e := &f.rim[i]
			if e.wall.SignedDistance(at) <= 0 {
				continue
			}
			within = false
			onEdge := e.nearest(at)
			// The margin keeps the same edge, seen from its other face, from counting as nearer.
			if distanceSq := onEdge.DistSq(at); distanceSq < nearestSq*(1-1e-9) {
				nearestSq, found.point, crossed = distanceSq, onEdge, e
			}
		}
		if within {
			height = f.plane.SignedDistance(at)
			*found = foot{at.AddScaled(f.plane.Normal, -height), f.plane.Normal, height}
			return true
		}
		if crossed == nil || !p.faces[crossed.beyond].front {
			break
		}
		f = &p.faces[crossed.beyond]
	}
	// Seen from behind the front is hollow, and the walk may have stopped short.
	for _, e := range p.outline {
		if onEdge := e.nearest(at); onEdge.DistSq(at) < nearestSq {
			nearestSq, found.point = onEdge.DistSq(at), onEdge
		}
	}
	found.aim(at, p.planes[start].Normal)
	return true
}

func (e *rimEdge) nearest(at geom.Vec3) geom.Vec3 {
	t := float64(at.Sub(e.from).Dot(e.along) * e.perLengthSq)
	return e.from.AddScaled(e.along, 1-positive(1-positive(t)))
}

// aim sets the offset and direction that lead from the foot's point to another.
func (f *foot) aim(at, ifThere geom.Vec3) {
	way := at.Sub(f.point)
	if f.offset, f.direction = math.Sqrt(way.LenSq()), ifThere; f.offset > 0 {
		f.direction = way.Scale(1 / f.offset)
	}
}

// onCapsule takes the nearest point, or if that is round the back, the nearest of the outline.
func (p *piece) onCapsule(at geom.Vec3) foot {
	core := geom.Vec3{Y: min(max(at.Y, p.ends[0].Y), p.ends[1].Y)}
	out := at.Sub(core)
	normal := cmp.Or(out.Unit(), geom.Vec3{X: 1})
	if !p.hasEye || normal.Dot(p.eye.Sub(core)) >= p.radius {
		return foot{core.AddScaled(normal, p.radius), normal, out.Dot(normal) - p.radius}
	}
	// The outline is two lines along the side, and an arc over each end.
	best := foot{offset: math.Inf(1)}
	for i, center := range [3]geom.Vec3{p.ends[0], p.ends[1], core} {
		toEye, toPoint := p.eye.Sub(center), at.Sub(center)
		if i == 2 {
			toEye.Y, toPoint.Y = 0, 0
		}
		normal, ok := grazing(toEye, toPoint, p.radius)
		if !ok || i == 0 && normal.Y > 0 || i == 1 && normal.Y < 0 {
			continue
		}
		found := foot{point: center.AddScaled(normal, p.radius)}
		if found.aim(at, normal); found.offset < best.offset {
			best = found
		}
	}
	return best
}

// grazing returns the normal on a sphere's outline that is nearest to a point, and false if the eye is inside.
func grazing(toEye, toPoint geom.Vec3, radius float64) (geom.Vec3, bool) {
	distance := toEye.Len()
	if distance <= radius {
		return geom.Vec3{}, false
	}
	toEye = toEye.Scale(1 / distance)
	sideways := toEye.Cross(toPoint).Cross(toEye).Unit()
	if sideways == (geom.Vec3{}) {
		sideways = cmp.Or(toEye.Cross(up).Unit(), geom.Vec3{X: 1})
	}
	lean := radius / distance
	return toEye.Scale(lean).AddScaled(sideways, math.Sqrt(1-float64(lean*lean))), true
}
