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
	// body is the id of what was cut, and number counts its earlier cuts.
	body, number uint64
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
}

// Body returns the id of the body that was cut, or zero.
func (c Cut) Body() physics.BodyID { return physics.BodyID(c.body) }

const cutVersion = 1

// MarshalBinary returns under 90 bytes for a hit, and a dozen more for each face of a hole.
func (c Cut) MarshalBinary() ([]byte, error) {
	var w wire.Writer
	radial := uint64(0)
	if c.radial {
		radial = 1
	}
	for _, n := range []uint64{cutVersion, c.body, c.number, c.seed, uint64(c.cells)<<1 | radial, uint64(len(c.hole))} {
		w.Uint(n)
	}
	for i := range c.hole {
		c.hole[i].Encode(&w)
	}
	for _, x := range []float64{c.point.X, c.point.Y, c.point.Z, c.radius, c.push.X, c.push.Y, c.push.Z, c.path} {
		w.Float(x)
	}
	return w.Data, nil
}

// UnmarshalBinary reads what [Cut.MarshalBinary] wrote. On an error c is unchanged.
func (c *Cut) UnmarshalBinary(data []byte) error {
	r := wire.Reader{Data: data}
	if version := r.Uint(); version != cutVersion {
		r.Fail("it has version %d, and this program reads %d", version, cutVersion)
	}
	read := Cut{body: r.Uint(), number: r.Uint(), seed: r.Uint()}
	cells, faces := r.Uint(), r.Count(6)
	if cells>>1 > maxPieces || faces > mostHoleFaces {
		r.Fail("it has %d cells and %d faces, and the limits are %d and %d", cells>>1, faces, maxPieces, mostHoleFaces)
		faces = 0
	}
	read.cells, read.radial = int(cells>>1), cells&1 != 0
	for range faces {
		read.hole = append(read.hole, convex.DecodePlane(&r))
	}
	read.point, read.radius = geom.Vec3{X: r.Float(), Y: r.Float(), Z: r.Float()}, r.Float()
	read.push, read.path = geom.Vec3{X: r.Float(), Y: r.Float(), Z: r.Float()}, r.Float()
	if !form.InRange(read.point) || !form.InRange(read.push) || min(read.radius, read.path) < 0 || max(read.radius, read.path) > form.MaxCoordinate {
		r.Fail("a length or a speed is out of range")
	}
	if len(r.Data) > 0 {
		r.Fail("%d bytes follow its end", len(r.Data))
	}
	if err := r.Err(); err != nil {
		return fmt.Errorf("the cut cannot be read: %w", err)
	}
	*c = read
	return nil
}

// Replay makes a cut that was made in another world. The body must have been given to
// [Add] with the same shape and options, apart from Impulse, and have had the same
// cuts before. Its fragments then have the same shapes, masses and names, to the bit,
// and move as the body does here.
func Replay(w *physics.World, cut Cut) (Event, error) {
	if cut.body == 0 {
		return Event{}, nil
	}
	body, ok := w.Body(cut.Body())
	if !ok {
		return Event{}, fmt.Errorf("the cut is of body %d, which is not in the world", cut.body)
	}
	p, r, err := cuttable(body)
	if err != nil {
		return Event{}, err
	}
	if r.Cuts != cut.number {
		return Event{}, fmt.Errorf("the cut comes after %d others of %s, which has had %d", cut.number, p.world.Body(p.slotOf(r)).Label(), r.Cuts)
	}
	return p.apply(r, cut, nil)
}

func cuttable(body physics.Body) (*part, *record, error) {
	p, r, err := recordOf(body)
	if err == nil {
		r, err = p.current(r)
	}
	return p, r, err
}

// Shatter breaks a body as a hit at a point of the world would. With no
// [Options.Radius] all of it shatters, even if it is static.
func Shatter(body physics.Body, point geom.Vec3) (Event, error) {
	p, r, err := cuttable(body)
	if err = cmp.Or(err, limits.CheckPoint("the point", point)); err != nil {
		return Event{}, err
	}
	return p.apply(r, p.hitCut(r, point, r.family.Radius, r.cells()), nil)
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
	p, r, err := cuttable(body)
	if err != nil {
		return Event{}, err
	}
	o, f := cmp.Or(options, &CarveOptions{}), form.Open((*form.Sealed)(hole))
	if f == nil || !f.Convex() || !(f.Mass.Volume > 0) {
		return Event{}, errors.New("a hole must be a convex shape with volume")
	}
	if err := cmp.Or((&world.Placement{Pose: pose, Velocity: o.Velocity}).Check(), checkCount("the number of pieces", o.Pieces, 0, maxPieces)); err != nil {
		return Event{}, fmt.Errorf("the hole: %w", err)
	}
	pose.Rotation = pose.Rotation.Unit()
	outer, own := form.FrameOf(pose), &p.world.Body(p.slotOf(r)).Frame
	frame := outer.RelativeTo(own)
	frame.Position = frame.Position.Add(r.Origin)

	cut := r.nextCut(frame.Apply(f.Mass.Center))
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
	return p.apply(r, cut, nil)
}

// nextCut starts the record of a cut at a point in the family's frame.
func (r *record) nextCut(point geom.Vec3) Cut {
	var h wire.Hash
	h.Uint(r.family.Seed)
	h.Uint(r.ID)
	h.Uint(r.Cuts)
	return Cut{body: r.ID, number: r.Cuts, seed: h.Sum() >> 36, point: point}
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
