package arrange

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
	"github.com/scree3d/scree/internal/base/pages"
	"github.com/scree3d/scree/internal/figures/bvh"
	"github.com/scree3d/scree/mesh"
)

// Tolerances, as shares of the largest coordinate.
const (
	// coplanarShare is the gap under which two faces were meant to be in one plane.
	coplanarShare = 0x1p-46
	// weldShare is the size under which a feature of the result is taken for rounding.
	weldShare = 0x1p-44
	// nudgeShare is how far nearly coplanar faces are moved for the time being.
	nudgeShare = 0x1p-40
)

// seamShare is the widest gap that is joined, as a share of an operand's size.
const seamShare = 1e-9

// The error bounds of the filters hold while products of four lengths neither
// overflow nor underflow.
const (
	leastReach    = 1e-30
	greatestReach = 1e30
)

// none stands for no vertex, edge or triangle.
const none = -1

// following[k] is (k+1)%3, for k up to 3.
var following = [4]int{1, 2, 0, 1}

// Operand is a closed surface made ready for any number of booleans, which may run at once.
type Operand struct {
	source    *mesh.Mesh
	vertices  []geom.Vec3
	triangles [][3]int32
	bounds    geom.Box
	reach     float64 // the largest coordinate

	// twins gives half-edge 3t+k, from corner k of triangle t to the next, the one
	// that runs it the other way; none unless exactly two faces meet there.
	twins  []int32
	facing []facing

	grid   grid
	order  []int32    // the triangles that have area, block by block
	boxes  []smallBox // of each in order
	blocks []block
	// bridges are a few half-edges from each chart's rim.
	bridges []int32
	tree    *bvh.Tree // over the blocks, in the grid's coordinates

	suspects [][2]int32 // pairs of its own triangles that may meet
}

// OpenError reports a surface that encloses no definite solid.
type OpenError struct {
	// Edges is how many are not run equally often both ways.
	Edges int
	// At is the middle of one of them.
	At geom.Vec3
}

func (e *OpenError) Error() string {
	return fmt.Sprintf("%d open edges, one at (%g, %g, %g)", e.Edges, e.At.X, e.At.Y, e.At.Z)
}

// Prepare checks m, which must not change while the operand is in use.
func Prepare(ctx context.Context, m *mesh.Mesh) (*Operand, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	spare := borrowScratch(m)
	defer scratches.Put(spare)
	twins, open := pairEdges(m, spare)
	if open != nil {
		m = m.Welded(0)
		twins, open = pairEdges(m, spare)
	}
	if open != nil {
		m = m.Welded(seamShare * m.Bounds().Size().Len())
		twins, open = pairEdges(m, spare)
	}
	if open != nil {
		return nil, open
	}
	o := &Operand{source: m, vertices: m.Vertices, triangles: m.Triangles, twins: twins}
	o.measure()
	if o.reach > greatestReach || o.reach != 0 && o.reach < leastReach {
		return nil, fmt.Errorf("its largest coordinate, %g, is outside the range %g to %g", o.reach, leastReach, greatestReach)
	}
	if o.index(ctx, spare); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return o, nil
}

// Empty returns the operand that holds nothing.
func Empty() *Operand {
	o := &Operand{source: &mesh.Mesh{}}
	o.measure()
	o.index(context.Background(), new(scratch))
	return o
}

// Bounds returns the box round the surface.
func (o *Operand) Bounds() geom.Box { return o.bounds }

func (o *Operand) measure() {
	used := make([]bool, len(o.vertices))
	for i := range o.triangles {
		t := &o.triangles[i]
		used[t[0]], used[t[1]], used[t[2]] = true, true, true
	}
	o.bounds, o.reach = geom.EmptyBox(), 0
	for i, v := range o.vertices {
		if used[i] && !o.bounds.Contains(v) {
			o.bounds = o.bounds.Include(v)
		}
	}
	if len(o.triangles) > 0 {
		o.reach = o.bounds.Min.Abs().Max(o.bounds.Max.Abs()).MaxComponent()
	}
}

// index builds all that depends on where the vertices are.
func (o *Operand) index(ctx context.Context, spare *scratch) {
	o.facing = make([]facing, len(o.triangles))
	for t := range o.triangles {
		corners := &o.triangles[t]
		o.facing[t] = facingOf(&o.vertices[corners[0]], &o.vertices[corners[1]], &o.vertices[corners[2]])
		if o.facing[t] != noArea {
			continue
		}
		// Its neighbours meet along it, and are joined when that is found.
		for _, twin := range o.twins[3*t : 3*t+3] {
			if twin != none {
				o.twins[twin] = none
			}
		}
	}
	o.growCharts(spare)
	o.buildTree(spare)
	o.suspects = o.searchSelf(ctx)
}

// moved returns the operand with other positions for its vertices.
func (o *Operand) moved(ctx context.Context, vertices []geom.Vec3) *Operand {
	m := &Operand{source: o.source, vertices: vertices, triangles: o.triangles}
	spare := borrowScratch(o.source)
	defer scratches.Put(spare)
	m.twins, _ = pairEdges(o.source, spare)
	m.measure()
	m.index(ctx, spare)
	return m
}

func (o *Operand) corners(t int32) [3]geom.Vec3 {
	c := &o.triangles[t]
	return [3]geom.Vec3{o.vertices[c[0]], o.vertices[c[1]], o.vertices[c[2]]}
}

// shells names each vertex's connected surface by its lowest vertex.
func (o *Operand) shells() []int32 {
	sets := disjoint.New(len(o.vertices))
	for _, t := range o.triangles {
		sets.Unite(t[0], t[1])
		sets.Unite(t[0], t[2])
	}
	for v := range sets {
		sets[v] = sets.Root(int32(v))
	}
	return sets
}

func pairEdges(m *mesh.Mesh, spare *scratch) ([]int32, *OpenError) {
	twins := pages.Make[int32](3*len(m.Triangles), 3*len(m.Triangles))
	if pairManifoldEdges(twins, m, spare) {
		return twins, nil
	}
	var open *OpenError
	for i := range twins {
		twins[i] = none
	}
	forEachEdge(m.Triangles, func(uses []edgeUse) {
		balance := 0
		for _, use := range uses {
			balance += use.direction()
		}
		switch {
		case balance != 0 && open == nil:
			open = &OpenError{Edges: 1, At: m.Vertices[uses[0].from].Lerp(m.Vertices[uses[0].to], 0.5)}
		case balance != 0:
			open.Edges++
		case len(uses) == 2:
			twins[uses[0].half], twins[uses[1].half] = uses[1].half, uses[0].half
		}
	})
	return twins, open
}

// pairManifoldEdges is the quick way for the usual surface. It gives up unless
// every edge has two faces and no vertex has hundreds.
//
// Each rising half-edge is filed under its start, and each falling one looks there. Which a
// half-edge is, and where in the file its twin lies, cannot be predicted, so neither takes a branch.
func pairManifoldEdges(twins []int32, m *mesh.Mesh, spare *scratch) bool {
	const mostEdges = 512
	defer spare.release()
	rises := func(from, to int32) int32 { return int32(uint32(from-to) >> 31) }
	starts := spare.zeros(len(m.Vertices) + 1)
	for i := range m.Triangles {
		t := &m.Triangles[i]
		starts[t[0]] += rises(t[0], t[1])
		starts[t[1]] += rises(t[1], t[2])
		starts[t[2]] += rises(t[2], t[0])
	}
	var total int32
	for v, count := range starts {
		if count > mostEdges {
			return false
		}
		total += count
		starts[v] = total
	}
	if 2*int(total) != len(twins) {
		return false
	}
	// An entry is an end and a half-edge, and its tag is the low byte of that end. The last one takes what does not rise.
	type entry struct{ to, half int32 }
	entries, tags := viewAs[entry](spare.any(2*int(total)+2)), viewAs[byte](spare.any(int(total)/4+3))
	file := func(from, to, half int32) {
		rising := rises(from, to)
		starts[from] -= rising
		at := total ^ (starts[from]^total)&-rising
		entries[at], tags[at] = entry{to, half}, byte(to)
	}
	for i := range m.Triangles {
		t, half := &m.Triangles[i], int32(3*i)
		file(t[0], t[1], half)
		file(t[1], t[2], half+1)
		file(t[2], t[0], half+2)
	}
	const batch, ones = 128, 0x0101010101010101
	var falling [4 * batch]edgeUse
	var places, ends [4 * batch]int32
	for first := 0; first < len(m.Triangles); first += batch {
		count := int32(0)
		note := func(from, to, half int32) {
			falling[count&(4*batch-1)] = edgeUse{from, to, half}
			count += 1 - rises(from, to)
		}
		for i := first; i < min(first+batch, len(m.Triangles)); i++ {
			t, half := &m.Triangles[i], int32(3*i)
			note(t[0], t[1], half)
			note(t[1], t[2], half+1)
			note(t[2], t[0], half+2)
		}
		// Each look needs the last and may miss the cache. In short loops many wait at once.
		for i := range falling[:count] {
			places[i] = starts[falling[i].to]
		}
		for i, at := range places[:count] {
			differences := binary.LittleEndian.Uint64(tags[at:]) ^ ones*uint64(byte(falling[i].from))
			places[i] = min(at+int32(bits.TrailingZeros64((differences-ones)&^differences&(ones<<7))/8), total)
		}
		for i, at := range places[:count] {
			ends[i] = entries[at].to
		}
		for i, at := range places[:count] {
			use := &falling[i]
			end := starts[use.to+1]
			for to := ends[i]; at < end && to != use.from; to = entries[at].to {
				at++
			}
			if at >= end || entries[at].half == none {
				return false
			}
			twin := entries[at].half
			twins[use.half], twins[twin], entries[at].half = twin, use.half, none
		}
	}
	return true
}

// edgeUse is a half-edge with its ends.
type edgeUse struct{ from, to, half int32 }

func (u edgeUse) direction() int { return cmp.Compare(u.to, u.from) }

func (u edgeUse) key() uint64 { return uint64(min(u.from, u.to))<<32 | uint64(max(u.from, u.to)) }

// forEachEdge calls visit with the half-edges along each edge. It skips triangles
// that repeat a vertex.
func forEachEdge(triangles [][3]int32, visit func([]edgeUse)) {
	uses := make([]edgeUse, 0, 3*len(triangles))
	for i, t := range triangles {
		if t[0] != t[1] && t[1] != t[2] && t[2] != t[0] {
			half := int32(3 * i)
			uses = append(uses, edgeUse{t[0], t[1], half}, edgeUse{t[1], t[2], half + 1}, edgeUse{t[2], t[0], half + 2})
		}
	}
	slices.SortFunc(uses, func(a, b edgeUse) int {
		if order := cmp.Compare(a.key(), b.key()); order != 0 {
			return order
		}
		return cmp.Compare(a.half, b.half)
	})
	for len(uses) > 0 {
		n := 1
		for n < len(uses) && uses[n].key() == uses[0].key() {
			n++
		}
		visit(uses[:n])
		uses = uses[n:]
	}
}
