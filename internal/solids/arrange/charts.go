package arrange

import (
	"math"
	"slices"
	"unsafe"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/exact"
)

// A view looks along an axis: view 2k sees from the positive end of axis k, and
// view 2k+1 from the negative end.
type view uint8

// project returns p as the view sees it. Counter-clockwise stays so.
func (v view) project(p *geom.Vec3) geom.Vec2 {
	x, y := v.axes()
	return geom.Vec2{X: coordinate(p, x), Y: coordinate(p, y)}
}

// coordinate is [geom.Vec3.At] with no branch.
func coordinate(p *geom.Vec3, axis int) float64 {
	return *(*float64)(unsafe.Add(unsafe.Pointer(p), 8*axis))
}

// axes returns the axes that project makes X and Y.
func (v view) axes() (x, y int) {
	const xs, ys = 0b01_00_00_10_10_01, 0b00_01_10_00_01_10 // two bits for each view, from the lowest
	return xs >> (2 * v & 15) & 3, ys >> (2 * v & 15) & 3
}

// facing has six bits for the views that see a triangle's front well, six for those
// that surely see it at all, and above them the view that sees it best. That one always
// sees it with area, exactly.
type facing uint16

const (
	noArea   facing = 0
	viewBits        = 1<<6 - 1
)

// grazing is the least share of its best view's area that a view must see. Charts that
// stop well short of their outlines seldom overlap themselves, and have short rims.
const grazing = 0.65

func (f facing) best() view { return view(f >> 12) }

// seenBy returns a bit for each view that surely sees the front.
func (f facing) seenBy() facing { return f >> 6 & viewBits }

func facingOf(a, b, c *geom.Vec3) facing {
	u, v := b.Sub(*a), c.Sub(*a)
	n := u.Cross(v)
	// Floats that are not negative are in the order of their bits, and the low ones can carry the view.
	x, y, z := math.Float64bits(n.X), math.Float64bits(n.Y), math.Float64bits(n.Z)
	sx, sy, sz := x>>63, y>>63, z>>63
	x, y, z = x&^(1<<63), y&^(1<<63), z&^(1<<63)
	top := max(x&^7|sx, y&^7|(2+sy), z&^7|(4+sz))
	least := math.Float64bits(grazing * math.Float64frombits(top))
	// The product of the 1-norms is at most one and a half times the sum of the squares.
	doubt := math.Float64bits(float64(0x1.8p-48*(u.LenSq()+v.LenSq())) + 0x1p-900)
	if least <= doubt {
		return sliverFacing(a, b, c)
	}
	passes := func(component uint64) uint64 { return (least-component)>>63 | (doubt-component)>>63<<6 }
	both, fronts := (passes(x)|passes(y)<<2|passes(z)<<4)*3, 0b010101+sx+sy<<2+sz<<4
	return facing(top&7<<12 | both&(fronts|fronts<<6))
}

func signBit(x float64) uint64 { return math.Float64bits(x) >> 63 }

func norm1(v geom.Vec3) float64 { return math.Abs(v.X) + math.Abs(v.Y) + math.Abs(v.Z) }

func sliverFacing(a, b, c *geom.Vec3) facing {
	for v := range view(6) {
		if orient2(v.project(a), v.project(b), v.project(c)) > 0 {
			return facing(v)<<12 | (1|1<<6)<<v
		}
	}
	return noArea
}

func orient2(a, b, c geom.Vec2) int { return exact.Orient2D(a.X, a.Y, b.X, b.Y, c.X, c.Y) }

// block is a few neighbouring triangles of one chart: a run of the operand's order.
type block struct {
	start, end int32
	chart      int32
	// parent is a triangle of an earlier block of the chart that shares an edge with this one, or none.
	parent int32
	box    smallBox
}

const (
	blockSize = 16
	chartSize = 1 << 13
)

// charter grows charts: connected triangles that one view sees from the front and
// without overlap. Two triangles of a chart meet only in vertices and edges that
// they share, so such a pair never needs a test.
type charter struct {
	*Operand
	// states has the views of each free triangle, and above them the chart of each taken
	// one. They count from 1, so that a missing twin finds a triangle that is never free.
	states          []uint32
	border, waiting []int32

	rim     []rimEdge
	keys    []uint64
	leaving []int32 // for each vertex, one more than an unused rim edge that starts there
	depth   []int32 // for each vertex, one more than its place on the path
	path    []int32
}

type rimEdge struct {
	from, to  int32
	sibling   int32 // as leaving, for the next with the same start
	right     uint32
	low, high float64
	a, b      geom.Vec2
}

func (o *Operand) growCharts(spare *scratch) {
	defer spare.release()
	count := len(o.triangles)
	c := charter{
		Operand: o,
		states:  viewAs[uint32](spare.any(count + 1)),
		leaving: spare.zeros(len(o.vertices)),
		depth:   spare.zeros(len(o.vertices)),
		border:  make([]int32, 3*min(count, chartSize+blockSize)+1),
	}
	c.waiting = make([]int32, len(c.border))
	c.states[0] = 0
	for t, f := range o.facing {
		c.states[t+1] = uint32(f & viewBits)
	}
	o.order = make([]int32, 0, count+1)
	o.blocks = make([]block, 0, count/8+8)
	limit, chart := chartSize, int32(0)
	for seed := range int32(count) {
		for c.states[seed+1]&viewBits != 0 {
			start, blocks := len(o.order), len(o.blocks)
			chart++
			v := o.facing[seed].best()
			border := c.grow(seed, chart, v, limit)
			members := o.order[start:]
			if len(members) <= 2 || c.oneToOne(border, v) {
				limit = min(chartSize, limit+2*len(members))
				for i := 0; i < len(border); i += 1 + len(border)/8 {
					o.bridges = append(o.bridges, border[i])
				}
				break
			}
			for _, t := range members {
				c.states[t+1] = uint32(o.facing[t] & viewBits)
			}
			limit = max(1, len(members)/3)
			o.order, o.blocks = o.order[:start], o.blocks[:blocks]
		}
	}
}

// grow takes about limit triangles, a compact block at a time, and returns the half-edges
// round them. Which neighbours are free is unpredictable, so every one is written to
// each list, and the count moves on only where it belongs.
func (c *charter) grow(seed, chart int32, v view, limit int) []int32 {
	order, states, twins, border, waiting := c.order[:cap(c.order)], c.states, c.twins, c.border, c.waiting
	taken, borders, waiters, next := len(c.order), 0, 0, 0
	stop, mine := taken+limit, uint32(chart)<<8
	for parent := int32(none); seed != none; {
		start := taken
		full := min(start+blockSize, stop)
		states[seed+1], order[taken] = mine, seed
		taken++
		for i := start; i < taken; i++ {
			first := 3 * order[i]
			if taken < full {
				for k, twin := range (*[3]int32)(twins[first:]) {
					at := uint32(twin+3) / 3
					state := states[at]
					free := state >> v & 1
					state ^= (state ^ mine) & -free
					states[at], order[taken], border[borders] = state, int32(at-1), first+int32(k)
					taken, borders = taken+int(free), borders+differ(state, mine)
				}
				continue
			}
			for k, twin := range (*[3]int32)(twins[first:]) {
				state := states[uint32(twin+3)/3]
				free := int(state >> v & 1)
				waiting[waiters], border[borders] = first+int32(k), first+int32(k)
				waiters, borders = waiters+free, borders+differ(state, mine)-free
			}
		}
		c.blocks = append(c.blocks, block{start: int32(start), end: int32(taken), chart: chart, parent: parent})
		for seed = none; seed == none && next < waiters && taken < stop; next++ {
			if t := twins[waiting[next]] / 3; states[t+1] != mine {
				seed, parent = t, waiting[next]/3
			}
		}
	}
	for _, half := range waiting[next:waiters] {
		border[borders] = half
		borders += differ(states[twins[half]/3+1], mine)
	}
	c.order = order[:taken]
	return border[:borders]
}

// differ is one if a and b differ, and else zero.
func differ(a, b uint32) int { return int((uint64(a^b) + math.MaxUint32) >> 32) }

// oneToOne reports whether no point of the view is covered twice. As every member
// is seen from the front, the cover at a point is the winding number of the rim.
// That is at most one if the rim falls into simple loops, all clockwise but one.
func (c *charter) oneToOne(border []int32, v view) bool {
	c.rim = slices.Grow(c.rim[:0], len(border))
	for _, half := range border {
		t, k := &c.triangles[uint32(half)/3], uint32(half)%3
		from, to := t[k], t[following[k]]
		c.rim = append(c.rim, rimEdge{from: from, to: to, a: v.project(&c.vertices[from]), b: v.project(&c.vertices[to])})
	}
	return c.rimIsSimple() && c.outerLoops(v) == 1
}

// outerLoops counts the loops of the rim that are not certainly clockwise.
func (c *charter) outerLoops(v view) int {
	for i := range c.rim {
		e := &c.rim[i]
		e.sibling, c.leaving[e.from] = c.leaving[e.from], int32(i+1)
	}
	count := 0
	for i := range c.rim {
		c.path = c.path[:0]
		for at := c.rim[i].from; c.leaving[at] != 0; {
			c.path = append(c.path, at)
			c.depth[at] = int32(len(c.path))
			e := &c.rim[c.leaving[at]-1]
			c.leaving[at], at = e.sibling, e.to
			if depth := c.depth[at]; depth != 0 {
				if !c.closeLoop(c.path[depth-1:], v) {
					count++
				}
				c.path = c.path[:depth-1]
			}
		}
	}
	return count
}

// closeLoop takes a loop off the path, and reports whether it is certainly clockwise.
func (c *charter) closeLoop(loop []int32, v view) bool {
	origin := v.project(&c.vertices[loop[0]])
	var last geom.Vec2
	var area, magnitude float64
	for _, vertex := range loop {
		c.depth[vertex] = 0
		p := v.project(&c.vertices[vertex]).Sub(origin)
		left, right := float64(last.X*p.Y), float64(last.Y*p.X)
		area += left - right
		magnitude += math.Abs(left) + math.Abs(right)
		last = p
	}
	return area < -0x1p-36*magnitude
}

// rimIsSimple reports whether rim edges meet only at vertices that they share.
func (c *charter) rimIsSimple() bool {
	left, right := c.rim[0].a.X, c.rim[0].a.X
	for i := range c.rim {
		if x := c.rim[i].a.X; x < left {
			left = x
		} else if x > right {
			right = x
		}
	}
	if right-left < 0x1p-900 {
		return false
	}
	scale := (1 << 30) / (right - left)
	c.keys = c.keys[:0]
	for i := range c.rim {
		e := &c.rim[i]
		a, b := uint32(int32((e.a.X-left)*scale)), uint32(int32((e.b.X-left)*scale))
		e.right = max(a, b)
		if e.low, e.high = e.a.Y, e.b.Y; e.low > e.high {
			e.low, e.high = e.high, e.low
		}
		c.keys = append(c.keys, uint64(min(a, b))<<32|uint64(i))
	}
	slices.Sort(c.keys)
	for i, key := range c.keys {
		e := &c.rim[uint32(key)]
		for _, other := range c.keys[i+1:] {
			if uint32(other>>32) > e.right {
				break
			}
			if f := &c.rim[uint32(other)]; f.low <= e.high && e.low <= f.high && e.mayTouch(f) {
				return false
			}
		}
	}
	return true
}

// mayTouch is for edges whose boxes overlap.
func (e *rimEdge) mayTouch(f *rimEdge) bool {
	switch {
	case e.to == f.from:
		return alongside(e.b, e.a, f.b)
	case e.from == f.to:
		return alongside(e.a, e.b, f.a)
	case e.from == f.from:
		return alongside(e.a, e.b, f.b)
	case e.to == f.to:
		return alongside(e.b, e.a, f.a)
	}
	return orient2(e.a, e.b, f.a)*orient2(e.a, e.b, f.b) <= 0 && orient2(f.a, f.b, e.a)*orient2(f.a, f.b, e.b) <= 0
}

// alongside reports whether p and q lie in the same direction from origin.
func alongside(origin, p, q geom.Vec2) bool {
	return p.Sub(origin).Dot(q.Sub(origin)) >= 0 && orient2(origin, p, q) == 0
}
