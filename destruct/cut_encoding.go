package destruct

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/solids/convex"
)

const (
	cutVersion = 2
	// MaxCutSize is the most bytes of a [Cut] that are read.
	MaxCutSize = 1 << 24
	// deepestSplit is more than the planes of a lattice and of its spalls can come to.
	deepestSplit = 64
)

// What a cut has, apart from what all do.
const (
	hasRadial = 1 << iota
	hasRadius
	hasPush
	hasPath
	allParts = 1<<iota - 1
)

func flag(has bool, bit uint64) uint64 {
	if has {
		return bit
	}
	return 0
}

// MarshalBinary returns under 90 bytes for a hit, a dozen more for each face of a hole or plane of a
// failure, and eight for each fragment that it removes.
func (c Cut) MarshalBinary() ([]byte, error) {
	var w wire.Writer
	parts := flag(c.radial, hasRadial) | flag(c.radius != 0, hasRadius) | flag(c.push != geom.Vec3{}, hasPush) | flag(c.path != 0, hasPath)
	for _, n := range []uint64{cutVersion, c.body, c.number, uint64(c.check), uint64(c.cause)*(allParts+1) + parts} {
		w.Uint(n)
	}
	c.writeGeometry(&w)
	if parts&hasPush != 0 {
		writeFloats(&w, c.push.X, c.push.Y, c.push.Z)
	}
	if parts&hasPath != 0 {
		w.Float(c.path)
	}
	if c.cause == Frozen {
		position, turn := c.pose.Position, c.pose.Rotation
		writeFloats(&w, position.X, position.Y, position.Z, turn.X, turn.Y, turn.Z, turn.W)
	}
	w.Uint(uint64(len(c.removed)))
	for _, id := range c.removed {
		w.Uint(id)
	}
	return w.Data, nil
}

func writeFloats(w *wire.Writer, values ...float64) {
	for _, x := range values {
		w.Float(x)
	}
}

// writeGeometry writes all that decides what shapes come of a cut, apart from its flags.
func (c *Cut) writeGeometry(w *wire.Writer) {
	w.Uint(c.seed)
	w.Uint(uint64(c.cells))
	w.Uint(uint64(c.culled))
	if writeFloats(w, c.point.X, c.point.Y, c.point.Z); c.radius != 0 {
		w.Float(c.radius)
	}
	w.Uint(uint64(len(c.hole)))
	for i := range c.hole {
		c.hole[i].Encode(w)
	}
	w.Uint(uint64(len(c.footings)))
	last := -1
	for _, question := range c.footings {
		w.Uint(uint64(question - last - 1))
		last = question
	}
	w.Uint(uint64(len(c.partings)))
	last = -1
	for _, p := range c.partings {
		w.Uint(uint64(p.place - last - 1))
		last = p.place
		for i := range p.splits {
			if w.Uint(uint64(p.splits[i].group - forked)); p.splits[i].group == forked {
				p.splits[i].plane.Encode(w)
			}
		}
	}
}

// digest tells a cut from another of the same body.
func (c *Cut) digest() uint64 {
	var w wire.Writer
	var h wire.Hash
	c.writeGeometry(&w)
	h.Uint(flag(c.radial, hasRadial))
	for _, b := range w.Data {
		h.Uint(uint64(b))
	}
	return h.Sum()
}

// UnmarshalBinary reads what [Cut.MarshalBinary] wrote, and refuses anything else. On an error c is unchanged.
func (c *Cut) UnmarshalBinary(data []byte) error {
	if len(data) > MaxCutSize {
		return fmt.Errorf("the cut cannot be read: it has %d bytes, and the limit is %d", len(data), MaxCutSize)
	}
	r := cutReader{wire.Reader{Data: data}}
	read := r.cut()
	err := r.Err()
	if err == nil {
		err = read.validate()
	}
	if err == nil {
		if again, _ := read.MarshalBinary(); len(r.Data) > 0 {
			err = fmt.Errorf("%d bytes follow its end", len(r.Data))
		} else if !bytes.Equal(again, data) {
			err = errors.New("it is not written as a cut is")
		}
	}
	if err != nil {
		return fmt.Errorf("the cut cannot be read: %w", err)
	}
	*c = read
	return nil
}

type cutReader struct{ wire.Reader }

func (r *cutReader) upTo(most uint64, what string) uint64 {
	n := r.Uint()
	if n > most {
		r.Fail("%s is %d, and the limit is %d", what, n, most)
		return 0
	}
	return n
}

func (r *cutReader) vector() geom.Vec3 { return geom.Vec3{X: r.Float(), Y: r.Float(), Z: r.Float()} }

func (r *cutReader) plane() convex.Plane {
	p := convex.DecodePlane(&r.Reader)
	if p.Unit == 0 || p.Tag != 0 {
		r.Fail("a plane is not on a grid")
	}
	return p
}

func (r *cutReader) cut() Cut {
	if version := r.Uint(); version != cutVersion {
		r.Fail("it has version %d, and this program reads %d", version, cutVersion)
	}
	c := Cut{decided: true, body: r.upTo(table.MaxID, "the id"), number: r.Uint(), check: uint32(r.upTo(math.MaxUint32, "the check"))}
	parts := r.upTo(uint64(Thawed)*(allParts+1)+allParts, "the kind")
	c.cause, c.radial = Cause(parts/(allParts+1)), parts&hasRadial != 0
	c.seed, c.cells, c.culled = r.Uint(), int(r.upTo(maxPieces, "the number of cells")), int(r.upTo(1<<30, "the number culled"))
	if c.point = r.vector(); parts&hasRadius != 0 {
		c.radius = r.Float()
	}
	for range r.upTo(mostHoleFaces, "the number of faces") {
		c.hole = append(c.hole, r.plane())
	}
	for question, count := -1, r.Count(1); count > 0 && r.Err() == nil; count-- {
		question += 1 + int(r.upTo(uint64(max(4*maxBudget-question, 0)), "a footing"))
		c.footings = append(c.footings, question)
	}
	groups := int32(firstLoose)
	for place, count := -1, r.Count(2); count > 0 && r.Err() == nil; count-- {
		place += 1 + int(r.upTo(uint64(max(maxBudget-place, 0)), "a part"))
		c.partings = append(c.partings, parting{place, r.appendSplits(nil, &groups, 0)})
	}
	if parts&hasPush != 0 {
		c.push = r.vector()
	}
	if parts&hasPath != 0 {
		c.path = r.Float()
	}
	if c.cause == Frozen {
		c.pose = geom.Pose{Position: r.vector(), Rotation: geom.Quat{X: r.Float(), Y: r.Float(), Z: r.Float(), W: r.Float()}}
	}
	for range r.Count(1) {
		c.removed = append(c.removed, r.upTo(table.MaxID, "an id"))
	}
	return c
}

// appendSplits reads a tree. Groups counts those so far, as each new one has the next number.
func (r *cutReader) appendSplits(dst []split, groups *int32, depth int) []split {
	group := int32(r.upTo(uint64(*groups-forked), "a group")) + forked
	if depth > deepestSplit {
		r.Fail("a part is divided over %d times", deepestSplit)
	}
	if r.Err() != nil {
		return dst
	}
	if *groups = max(*groups, group+1); group != forked {
		return append(dst, split{group: group})
	}
	dst = append(dst, split{r.plane(), forked})
	return r.appendSplits(r.appendSplits(dst, groups, depth+1), groups, depth+1)
}

// validate says what is wrong with a cut that was read.
func (c *Cut) validate() error {
	knocks := c.cells != 0 || c.radial || c.radius != 0 || c.hole != nil || c.footings != nil || c.push != geom.Vec3{} || c.path != 0
	switch {
	case !form.InRange(c.point) || !form.InRange(c.push) || min(c.radius, c.path) < 0 || max(c.radius, c.path) > form.MaxCoordinate:
		return errors.New("a length or a speed is out of range")
	case c.cause >= ByLoad && knocks, c.cause != ByLoad && c.partings != nil, c.hole != nil && c.radius != 0, c.whole() && (c.culled != 0 || c.removed != nil):
		return fmt.Errorf("it has fields that no cut by %v has", c.cause)
	case c.cause == Frozen:
		return limits.CheckPose(c.pose)
	}
	return nil
}
