package destruct

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/statics"
	"github.com/scree3d/scree/internal/solids/convex"
)

// block is a part of a body as cells and the seams between them. The cells exist only here until the part fails.
type block struct {
	member *member
	piece  *piece
	// place is that of the piece among its body's.
	place int32
	// forks is the tree of planes that makes the cells, each before its inner side and then its outer.
	forks []fork
	cells []cell
	// seams are those within it, and to the ground.
	seams []seam
	links []*link
	// listedIn is the structure that last listed it, unless its links have changed since.
	listedIn *structure
	// first is the number of its first cell there, and its bonds are from firstBond to endBond.
	first, firstBond, endBond int32
}

type fork struct {
	box   geom.Box
	plane convex.Plane
	// outer is the place of the outer side, or zero if this is a cell.
	outer int32
	// Its cells are from first to end.
	first, end int32
}

type cell struct {
	facets
	center           geom.Vec3
	volume, gyration float64
	// key names it from one cut to the next.
	key uint64
	// buried says that it is inside the ground.
	buried bool
}

// seam is a bond between cells of one block or two. Its first cell may be groundCell.
type seam struct {
	statics.Section
	cells     [2]int32
	stiffness float64
	limits    *statics.Limits
	// key names its wound. It follows from where the seam is, so a cut elsewhere heals nothing.
	key uint64
}

const groundCell = -1

// link is the seams between two blocks, of which the first comes first in their structure.
type link struct {
	blocks [2]*block
	seams  []seam
}

func (b *block) box() geom.Box { return b.forks[0].box }

func compareBlocks(a, b *block) int {
	return cmp.Or(cmp.Compare(a.member.slot, b.member.slot), cmp.Compare(a.place, b.place))
}

func (t *tools) newBlock(m *member, piece *piece, place int) *block {
	b := &block{member: m, piece: piece, place: int32(place)}
	t.divide(b, piece.solid, m.family.latticeOf(piece))
	for i, f := range b.forks {
		if f.outer != 0 {
			b.seams = t.appendSeams(b.seams, b, b, int32(i+1), f.outer, m.inner)
		}
	}
	return b
}

// divide appends the forks and cells of a solid.
func (t *tools) divide(b *block, solid *convex.Solid, l *lattice) {
	at := len(b.forks)
	b.forks = append(b.forks, fork{first: int32(len(b.cells))})
	var inner, outer *convex.Solid
	plane, splits := l.split(solid, b.member.family.grid())
	if splits {
		inner, outer = t.halve(solid, plane)
	}
	if inner == nil || outer == nil {
		c := t.newCell(solid, b.member)
		b.cells, b.forks[at].box = append(b.cells, c), c.box
	} else {
		t.divide(b, inner, l)
		second := len(b.forks)
		t.divide(b, outer, l)
		f := &b.forks[at]
		f.plane, f.outer, f.box = plane, int32(second), b.forks[at+1].box.Union(b.forks[second].box)
	}
	b.forks[at].end = int32(len(b.cells))
}

// halve returns the two sides of a plane in a solid, either of which may be nil.
func (t *tools) halve(solid *convex.Solid, plane convex.Plane) (inner, outer *convex.Solid) {
	if t.clipper.Load(solid); t.clipper.Crop(plane) {
		inner = t.clipper.Solid()
	}
	if t.clipper.Load(solid); t.clipper.Crop(plane.Flipped()) {
		outer = t.clipper.Solid()
	}
	return inner, outer
}

func (t *tools) newCell(solid *convex.Solid, m *member) cell {
	c := cell{facets: t.facetsOf(solid, &m.frame)}
	center, volume := solid.Centroid()
	gap := m.family.gap()
	if least := float64(gap * gap * gap); !(volume > least) {
		center, volume = solid.Bounds().Center(), least
	}
	c.center, c.volume, c.gyration = m.frame.Apply(center), volume, solid.Bounds().Size().LenSq()/18
	var h wire.Hash
	h.Uint(m.id)
	h.Vec3(rounded(c.center, gap))
	c.key = h.Sum()
	return c
}

// rounded is a point in whole units. The offset keeps round numbers away from where it jumps.
func rounded(v geom.Vec3, unit float64) geom.Vec3 {
	whole := func(x float64) float64 { return math.Floor(float64(x/unit) + 0.318) }
	return geom.Vec3{X: whole(v.X), Y: whole(v.Y), Z: whole(v.Z)}
}

// gapBetween returns how far apart two blocks may be and still be bonded.
func gapBetween(a, b *block) float64 {
	switch f := a.member.family; {
	case a.member != b.member:
		return min(f.seamGap(), b.member.family.seamGap())
	case a.piece.source != b.piece.source:
		return f.gap()
	default:
		return f.gap() / 1000
	}
}

// appendSeams appends those between the cells under a fork of a and under one of b.
func (t *tools) appendSeams(dst []seam, a, b *block, forkA, forkB int32, limits *statics.Limits) []seam {
	one, other, gap := &a.forks[forkA], &b.forks[forkB], gapBetween(a, b)
	switch {
	case !one.box.Grown(gap).Overlaps(other.box):
		return dst
	case one.outer != 0 && one.end-one.first >= other.end-other.first:
		return t.appendSeams(t.appendSeams(dst, a, b, forkA+1, forkB, limits), a, b, one.outer, forkB, limits)
	case other.outer != 0:
		return t.appendSeams(t.appendSeams(dst, a, b, forkA, forkB+1, limits), a, b, forkA, other.outer, limits)
	}
	from, to := &a.cells[one.first], &b.cells[other.first]
	// A snapped plane is a little askew, which leaves slivers where it was meant to meet an edge.
	least := max(2*gap, a.member.family.gap())
	s := seam{cells: [2]int32{one.first, other.first}, limits: limits}
	var touches bool
	if a.member == b.member && a.piece.source == b.piece.source {
		s.Section, touches, _ = t.abut(&from.facets, &to.facets, gap, least)
	} else {
		s.Section, touches = t.meet(&from.facets, &to.facets, gap, least)
	}
	if !touches {
		return dst
	}
	s.stiffness = s.Area / (s.reach(from)/a.member.family.stiffness() + s.reach(to)/b.member.family.stiffness())
	s.name(a, b.member.id, uint64(b.piece.source))
	return append(dst, s)
}

// reach returns the length of a cell that gives under a seam's load. A sliver counts as thicker, or it would draw all of it.
func (s *seam) reach(c *cell) float64 {
	return max(math.Abs(s.Center.Sub(c.center).Dot(s.Normal)), s.Width()/8)
}

func (s *seam) name(owner *block, body, part uint64) {
	var h wire.Hash
	h.Vec3(rounded(s.Center, owner.member.family.gap()))
	h.Vec3(rounded(s.Normal, 0.25))
	h.Uint(uint64(owner.piece.source))
	h.Uint(body)
	h.Uint(part)
	s.key = h.Sum()
}

// connect links two blocks if they touch.
func (t *tools) connect(a, b *block) {
	if compareBlocks(a, b) > 0 {
		a, b = b, a
	}
	limits := a.member.inner
	if a.member != b.member {
		if limits = a.member.outer; *limits != *b.member.outer {
			limits = t.shareLimits(between(limits, b.member.outer))
		}
	}
	if seams := t.appendSeams(nil, a, b, 0, 0, limits); len(seams) > 0 {
		l := &link{[2]*block{a, b}, seams}
		for _, end := range l.blocks {
			end.links, end.listedIn = append(end.links, l), nil
			end.member.outdate()
		}
		if a.member != b.member {
			a.member.beside, b.member.beside = append(a.member.beside, b.member.slot), append(b.member.beside, a.member.slot)
		}
	}
}

// disconnect removes a block's links.
func (b *block) disconnect() {
	for _, l := range b.links {
		other := l.blocks[0]
		if other == b {
			other = l.blocks[1]
		}
		other.links = slices.DeleteFunc(other.links, func(own *link) bool { return own == l })
		other.listedIn = nil
		other.member.outdate()
		if other.member != b.member {
			other.member.unlink(b.member)
			b.member.unlink(other.member)
		}
	}
	b.links = nil
}

// shareLimits returns one copy for limits that recur, so that a pass over many bonds finds them in the cache.
func (t *tools) shareLimits(limits statics.Limits) *statics.Limits {
	for _, known := range t.limits {
		if known != nil && *known == limits {
			return known
		}
	}
	copy(t.limits[1:], t.limits[:])
	t.limits[0] = new(limits)
	return t.limits[0]
}

// rooted are the limits of the ground's hold on what is buried in it.
var rooted = statics.Limits{Stress: unlimited, Endurance: 1}

// ground bonds a block's cells to a footing.
func (t *tools) ground(b *block, f *footing) {
	m, gap := b.member, b.member.family.seamGap()
	for i := range b.cells {
		c, count := &b.cells[i], uint64(0)
		add := func(section statics.Section, limits *statics.Limits, firmness float64) {
			s := seam{Section: section, cells: [2]int32{groundCell, int32(i)}, limits: limits}
			s.stiffness = firmness * s.Area * m.family.stiffness() / s.reach(c)
			s.name(b, 0, count)
			b.seams, count = append(b.seams, s), count+1
		}
		if c.buried = slices.ContainsFunc(f.solids, func(h foothold) bool { return c.within(&h.facets, gap) }); c.buried {
			const firmly = 100
			if s, ok := t.nearestFace(c, c.center); ok {
				add(s, &rooted, firmly)
			}
			continue
		}
		t.eachHold(f, &c.facets, gap, func(s statics.Section, friction float64) bool {
			limits := *m.outer
			limits.Friction = math.Sqrt(limits.Friction * friction)
			add(s, t.shareLimits(limits), 1)
			return true
		})
		if count == 0 && len(m.family.anchors) > 0 {
			if s, ok := t.pin(c, f); ok {
				add(s, m.outer, 1)
			}
		}
	}
	// Where the ground holds a cell, its seam with a buried one would be the same section counted twice.
	held := slices.DeleteFunc(slices.Clone(b.seams), func(s seam) bool { return s.cells[0] != groundCell || s.limits == &rooted })
	b.seams = slices.DeleteFunc(b.seams, func(s seam) bool {
		return s.cells[0] != groundCell && (b.cells[s.cells[0]].buried || b.cells[s.cells[1]].buried) && slices.ContainsFunc(held, func(h seam) bool {
			return slices.Contains(s.cells[:], h.cells[1]) && math.Abs(h.Normal.Dot(s.Normal)) > 0.9
		})
	})
}

// pin returns the face by which an anchor that is a line or a point holds a cell.
func (t *tools) pin(c *cell, anchors *footing) (statics.Section, bool) {
	for i := range anchors.solids {
		anchor := &anchors.solids[i]
		if !anchor.line {
			continue
		}
		for k := range anchor.faces {
			if polygon := t.clip(&anchor.faces[k], &c.facets, 0); len(polygon) > 0 {
				return t.nearestFace(c, geom.BoxOf(polygon...).Center())
			}
		}
	}
	return statics.Section{}, false
}

// nearestFace returns the face of a cell whose middle is nearest to a point, with its normal into the cell.
func (t *tools) nearestFace(c *cell, point geom.Vec3) (nearest statics.Section, found bool) {
	for _, face := range c.faces {
		if s, ok := t.section(face.points, face.Normal.Neg(), 0); ok && (!found || s.Center.DistSq(point) < nearest.Center.DistSq(point)) {
			nearest, found = s, true
		}
	}
	return nearest, found
}
