package destruct

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// Cut records how a body was cut, in the body's own frame. The zero Cut cuts nothing.
type Cut struct {
	// body is the id of what was cut, number counts its earlier cuts, and check digests them and its first shape.
	body, number uint64
	check        uint32
	cause        Cause
	seed         uint64
	point        geom.Vec3
	// A carve has a hole. A hit has a radius, or none if it shatters the whole.
	hole   []convex.Plane
	radius float64
	// cells is zero to discard what is knocked out.
	cells  int
	radial bool
	// push is added to the velocity of what is knocked out. If path is not zero, it
	// fades beyond that distance from the point.
	push geom.Vec3
	path float64
	// A failure has partings, unless the body comes loose whole. A freezing has a pose.
	partings []parting
	pose     geom.Pose

	// The rest depends on the world round the body, and is filled in as the cut is first made.
	decided bool
	// footings numbers, in rising order, the questions whether a part touches the ground that were answered yes.
	footings []int
	// The budget took culled of the new fragments, and the older ones in removed.
	culled  int
	removed []uint64
}

// Body returns the id of the body that was cut, or zero.
func (c Cut) Body() physics.BodyID { return physics.BodyID(c.body) }

// whole reports whether the cut divides nothing.
func (c *Cut) whole() bool { return c.cause >= ByLoad && c.partings == nil }

// ErrWrongBody is the error for a cut whose body is missing, or is not as it was where the cut was made.
var ErrWrongBody = errors.New("the cut is for another body")

// Replay makes a cut that was made in another world. The body must have been given to [Add] with the same
// id, shape, Anchors, MinSize and MaxParts, and have had the same cuts before; if not, the error is [ErrWrongBody]
// and nothing changes. Its fragments then have the same ids, shapes, masses and names, to the bit, and move as the body does here.
func Replay(w *physics.World, cut Cut) (Event, error) {
	if cut.body == 0 {
		return Event{}, nil
	}
	body, ok := w.Body(cut.Body())
	if !ok {
		return Event{}, fmt.Errorf("%w: body %d is not in the world", ErrWrongBody, cut.body)
	}
	p, r, err := recordOf(body)
	if err == nil {
		r, err = p.current(r)
	}
	if err != nil {
		return Event{}, err
	}
	switch label := p.world.Body(p.slotOf(r)).Label(); {
	case r.Cuts != cut.number:
		return Event{}, fmt.Errorf("%w: it comes after %d others of %s, which has had %d", ErrWrongBody, cut.number, label, r.Cuts)
	case uint32(r.Chain) != cut.check || !cut.planesFit(r.family.grid().Snap(geom.Vec3{}, geom.Vec3{X: 1}).Unit):
		return Event{}, fmt.Errorf("%w: %s has another shape or other options here, or has had other cuts", ErrWrongBody, label)
	}
	if _, r, err = cuttable(body); err != nil {
		return Event{}, err
	}
	defer p.announce()
	return p.apply(r, cut, nil)
}

// cuttable returns a body's record, once all that a cut needs to know of its surroundings is known.
func cuttable(body physics.Body) (*part, *record, error) {
	p, r, err := recordOf(body)
	if err == nil {
		p.survey()
		r, err = p.current(p.find(r.ID))
	}
	return p, r, err
}

// Shatter breaks a body as a hit at a point of the world would. With no
// [Options.Radius] all of it shatters, even if it is static.
func Shatter(body physics.Body, point geom.Vec3) (Event, error) {
	if err := limits.CheckPoint("the point", point); err != nil {
		return Event{}, err
	}
	p, r, err := cuttable(body)
	if err != nil {
		return Event{}, err
	}
	defer p.announce()
	return p.apply(r, p.hitCut(r, ByCall, point, r.family.Radius), nil)
}

// CarveOptions say what becomes of the matter in a hole. By default it is one loose plug.
type CarveOptions struct {
	_ [0]func()
	// Pieces is the number of cells to break it into.
	Pieces int
	// Discard makes no bodies of it, and counts it as chips.
	Discard bool
	// Velocity, in the world, is added to that of its pieces, which otherwise stay wedged in the hole.
	Velocity geom.Vec3
}

// Carve cuts a hole, a convex shape at a pose in the world, out of a body. A curved
// hole is cut as a polyhedron round it. If it misses, the event has no cut.
func Carve(body physics.Body, hole *shape.Shape, pose geom.Pose, options *CarveOptions) (Event, error) {
	o, f := cmp.Or(options, &CarveOptions{}), form.Open((*form.Sealed)(hole))
	if f == nil || !f.Convex() || !(f.Mass.Volume > 0) {
		return Event{}, errors.New("a hole must be a convex shape with volume")
	}
	if err := cmp.Or((&world.Placement{Pose: pose, Velocity: o.Velocity}).Check(), checkCount("the number of pieces", o.Pieces, 0, maxPieces)); err != nil {
		return Event{}, fmt.Errorf("the hole: %w", err)
	}
	p, r, err := cuttable(body)
	if err != nil {
		return Event{}, err
	}
	pose.Rotation = pose.Rotation.Unit()
	outer, own := form.FrameOf(pose), &p.world.Body(p.slotOf(r)).Frame
	frame := outer.RelativeTo(own)
	frame.Position = frame.Position.Add(r.Origin)

	cut := r.nextCut(ByCall, frame.Apply(f.Mass.Center))
	if cut.cells, cut.push = max(o.Pieces, 1), own.Unrotate(o.Velocity); o.Discard {
		cut.cells = 0
	}
	// A plane turns as it snaps, so it is held where it matters most.
	overlap := f.Bounds(&frame).Intersection(r.family.Bounds)
	if overlap.IsEmpty() {
		return Event{Parent: body, Point: pose.Apply(f.Mass.Center)}, nil
	}
	grid := r.family.grid()
	for _, face := range facesOf(f) {
		face = placed(face, &frame)
		cut.hole = append(cut.hole, grid.Snap(face.Project(overlap.Center()), face.Normal))
	}
	defer p.announce()
	return p.apply(r, cut, nil)
}

// nextCut starts the record of a cut at a point in the family's frame.
func (r *record) nextCut(cause Cause, point geom.Vec3) Cut {
	return Cut{body: r.ID, number: r.Cuts, check: uint32(r.Chain), cause: cause, seed: wire.Mix(r.family.Seed, r.ID, r.Cuts) >> 36, point: point}
}

// freeID returns the id of a child of a body that nothing in a table has yet.
func freeID(parent, cut, piece uint64, slotOf func(id uint64) int32) uint64 {
	id := physics.BodyID(parent).Child(cut, piece)
	for slotOf(uint64(id)) != 0 {
		id = id.Child(0, 0)
	}
	return uint64(id)
}

// mostHoleFaces is the most faces that a hole is cut with. Each makes parts.
const mostHoleFaces = 64

// facesOf returns planes that enclose a convex form.
func facesOf(f *form.Form) (faces []geom.Plane) {
	if f.Polytope != nil && f.Radius == 0 && len(f.Polytope.Exact.Faces) <= mostHoleFaces {
		faces = make([]geom.Plane, len(f.Polytope.Exact.Faces))
		for i, face := range f.Polytope.Exact.Faces {
			faces[i] = face.Plane
		}
		return faces
	}
	half := f.Box.Size().Scale(0.5)
	normals := []geom.Vec3{{Y: 1}, {Y: -1}}
	switch f.Kind {
	case form.Cylinder:
		normals = appendRing(normals, 12, 0)
	case form.Cone:
		normals = appendRing(normals[1:], 12, half.X/(2*half.Y))
	case form.Capsule:
		normals = appendRing(appendRing(appendRing(normals, 12, 0), 6, 1), 6, -1)
	default:
		normals = appendRing(appendRing(appendRing(normals, 8, 0), 6, 1), 6, -1)
		for i, n := range normals {
			normals[i] = geom.Vec3{X: n.X / half.X, Y: n.Y / half.Y, Z: n.Z / half.Z}
		}
	}
	for _, n := range normals {
		n = n.Unit()
		faces = append(faces, geom.PlaneThrough(f.Support(n), n))
	}
	return slices.Clip(faces)
}

// appendRing appends directions spaced evenly round Y, with a slope.
func appendRing(directions []geom.Vec3, count int, slope float64) []geom.Vec3 {
	for i := range count {
		directions = append(directions, around(geom.Vec3{X: 1}, geom.Vec3{Z: 1}, float64(i)/float64(count)).With(1, slope))
	}
	return directions
}
