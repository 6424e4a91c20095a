package plan

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/gjk"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/shape"
)

// noBody is the body of an obstacle's piece.
const noBody = -1

// A piece is a convex shape or a mesh, with ever looser and cheaper bounds round it.
type piece struct {
	// center and radius are a ball, and box a box, in the frame of its body. An obstacle's are in its own.
	center geom.Vec3
	radius float64
	box    geom.Box
	body   int
	// route leads from the base to its body.
	route int32
	owner int32
	// hull is exact itself if that is convex, and nil for an obstacle's mesh.
	exact, hull *form.Form
	// core, if not nil, is convex and within exact.
	core *form.Form
	// frame is in that of its body, or of the base.
	frame form.Frame
}

// addPieces adds the pieces of whatever was named last.
func (c *Checker) addPieces(f *form.Form, body int, frame form.Frame) {
	switch {
	case f.Kind == form.Compound:
		for _, child := range f.Parts.Children {
			c.addPieces(child.Form, body, frame.Mul(&child.Frame))
		}
	case f.Convex() || body == noBody:
		c.addPiece(f, nil, body, frame)
	default:
		var corners []geom.Vec3
		for triangle := range int32(len(f.Surface.Triangles)) {
			a, b, c := f.Surface.Corners(triangle)
			corners = append(corners, a, b, c)
		}
		hull, _ := shape.Hull(corners) // With none, the mesh itself is used.
		c.addPiece(f, formOf(hull), body, frame)
	}
}

func (c *Checker) addPiece(exact, hull *form.Form, body int, frame form.Frame) {
	if exact.Kind == form.Transformed && exact.Rigid && exact.Radius == 0 {
		exact, frame = exact.Terms[0], frame.Mul(&form.Frame{Rotation: exact.Map.Linear, Position: exact.Map.Offset})
	}
	if exact.Convex() {
		hull = exact
	}
	p := piece{box: exact.Box, body: body, owner: int32(len(c.names) - 1), exact: exact, hull: hull, core: coreOf(exact, hull), frame: frame}
	if body != noBody {
		outer := p.outer()
		p.center, p.radius, p.box = frame.Apply(outer.Mass.Center), outer.OuterRadius, outer.Bounds(&frame)
		if outer.Kind == form.Hull { // The middle of a long link's box is a better centre than that of its mass.
			middle, radius := outer.Box.Center(), 0.0
			for _, vertex := range outer.Polytope.Vertices {
				radius = max(radius, vertex.Dist(middle)+outer.Radius)
			}
			if radius < p.radius {
				p.center, p.radius = frame.Apply(middle), radius
			}
		}
	}
	c.pieces = append(c.pieces, p)
}

// coreOf returns a convex form itself, or a mesh's hull shrunk until it is behind all the mesh's triangles. Most
// collision meshes are all but convex, and so most overlaps need never look at those.
func coreOf(exact, hull *form.Form) *form.Form {
	if hull == exact || hull == nil {
		return hull
	}
	const leastScale, rounding = 0.5, 1e-6
	center, scale := hull.Mass.Center, 1.0
	for triangle := int32(0); int(triangle) < len(exact.Surface.Triangles) && scale > leastScale; triangle++ {
		a, b, c := exact.Surface.Corners(triangle)
		normal := b.Sub(a).Cross(c.Sub(a))
		if height := hull.Support(normal).Sub(center).Dot(normal); height > 0 {
			scale = min(scale, a.Sub(center).Dot(normal)/height)
		}
	}
	if scale -= rounding; !exact.Surface.Closed || exact.Mass.Volume == 0 || scale < leastScale {
		return nil
	}
	shrink := &geom.Affine{Linear: geom.IdentityMat3().Scale(scale), Offset: center.Scale(1 - scale)}
	return &form.Form{Kind: form.Transformed, Terms: []*form.Form{hull}, Map: shrink, Middle: center, Size: hull.Size, Box: hull.Box}
}

func (p *piece) isConvex() bool { return p.hull == p.exact }

func (p *piece) outer() *form.Form {
	if p.hull != nil {
		return p.hull
	}
	return p.exact
}

// A pair is two pieces that may meet. B is the robot's, and is seen from a.
type pair struct {
	a, b, route int32
	// normal is the last direction that was found to part them, in a's own frame, or zero.
	normal geom.Vec3
}

// A knot is the robot in one configuration.
type knot struct {
	// time is the share of a motion that has passed.
	time    float64
	bodies  []form.Frame
	centers []geom.Vec3
	// frames are those of the robot's pieces, where placed says so.
	frames []form.Frame
	placed []bool
}

func (c *Checker) newKnot() *knot {
	n := c.firstObstacle
	k := &knot{bodies: make([]form.Frame, len(c.tree.Bodies)), centers: make([]geom.Vec3, n), frames: make([]form.Frame, n), placed: make([]bool, n)}
	k.bodies[0] = form.IdentityFrame()
	return k
}

func (c *Checker) place(k *knot, q []float64) {
	c.tree.Place(k.bodies, q)
	for i := range k.centers {
		p := &c.pieces[i]
		body := &k.bodies[p.body]
		k.centers[i] = body.Rotate(p.center).Add(body.Position)
	}
	clear(k.placed)
}

// frameOf returns a piece's own frame.
func (c *Checker) frameOf(k *knot, i int32) *form.Frame {
	p := &c.pieces[i]
	if p.body == noBody {
		return &p.frame
	}
	if !k.placed[i] {
		k.frames[i], k.placed[i] = k.bodies[p.body].Mul(&p.frame), true
	}
	return &k.frames[i]
}

func (c *Checker) setRelative(bInA *form.Frame, k *knot, p *pair) {
	bInA.SetRelative(c.frameOf(k, p.b), c.frameOf(k, p.a))
}

// centerSeen returns the centre of b in the frame of a's box.
func (c *Checker) centerSeen(k *knot, p *pair) geom.Vec3 {
	a := &c.pieces[p.a]
	frame := &a.frame
	if a.body != noBody {
		frame = &k.bodies[a.body]
	}
	return frame.Unrotate(k.centers[p.b].Sub(frame.Position))
}

// outside returns the way from a box to a point.
func outside(box *geom.Box, point geom.Vec3) geom.Vec3 {
	above, below := point.Sub(box.Max), box.Min.Sub(point)
	return above.Add(above.Abs()).Sub(below.Add(below.Abs())).Scale(0.5)
}

// ballIsBeyond reports whether b's ball is over a gap from a's box.
func (c *Checker) ballIsBeyond(k *knot, p *pair, gap float64) bool {
	reach := c.pieces[p.b].radius + gap
	return outside(&c.pieces[p.a].box, c.centerSeen(k, p)).LenSq() > reach*reach
}

// within reports whether two pieces are no more than a gap apart.
func within(a, b *piece, bInA *form.Frame, gap float64) bool {
	isNear := func(a, b *form.Form) bool {
		var r query.Result
		return query.Overlap(a, b, bInA) || gap > 0 && query.Distance(a, b, bInA, gap, &r)
	}
	return isNear(a.outer(), b.outer()) &&
		(a.outer() == a.exact && b.outer() == b.exact || a.core != nil && b.core != nil && isNear(a.core, b.core) || isNear(a.exact, b.exact))
}

// distance is [query.Distance] for pieces.
func distance(a, b *piece, bInA *form.Frame, cutoff float64, out *query.Result) bool {
	if a.outer() == a.exact && b.outer() == b.exact {
		return query.Distance(a.exact, b.exact, bInA, cutoff, out)
	}
	return query.Distance(a.outer(), b.outer(), bInA, cutoff, out) && query.DistanceFrom(a.exact, b.exact, bInA, cutoff, out.Normal, out)
}

// gapAlong returns how far b's hull is beyond a height along a direction of a's frame.
func gapAlong(b *form.Form, bInA *form.Frame, normal geom.Vec3, height float64) float64 {
	own := bInA.Unrotate(normal)
	return b.CoreSupport(own.Neg()).Dot(own) + bInA.Position.Dot(normal) - b.Radius - height
}

// hullGap returns a lower bound on the distance between two hulls, and sets the pair's normal to a direction that shows it.
// Up to the cutoff, it is the distance itself.
func hullGap(a, b *form.Form, bInA *form.Frame, cutoff float64, p *pair) float64 {
	var r gjk.Result
	gjk.Distance(a, b, bInA, cutoff, p.normal, &r)
	p.normal = r.Normal
	return r.Distance
}

// displacement bounds how far any point of a piece is from where it was.
func displacement(p *piece, from, to *form.Frame) float64 {
	center, turn := p.frame.ApplyInverse(p.center), to.Rotation.Sub(from.Rotation)
	// The difference of two rotations has two equal singular values, and a zero.
	spread := math.Sqrt((turn.X.LenSq() + turn.Y.LenSq() + turn.Z.LenSq()) / 2)
	return to.Apply(center).Dist(from.Apply(center)) + float64(spread*p.radius)
}
