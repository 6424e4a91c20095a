package arrange

import (
	"context"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
	"github.com/scree3d/scree/internal/figures/weld"
	"github.com/scree3d/scree/mesh"
)

// Operation says which points the result holds.
type Operation uint8

// The operations. A point is in an operand if its winding number is positive.
const (
	Union Operation = iota
	Intersection
	Difference
)

func (op Operation) holds(winding [2]int32) bool {
	a, b := winding[0] > 0, winding[1] > 0
	switch op {
	case Union:
		return a || b
	case Intersection:
		return a && b
	}
	return a && !b
}

// arrangement is two surfaces cut wherever they meet. The vertices and triangles of
// the second are numbered on from those of the first.
type arrangement struct {
	// Each long loop ends early once ctx is done, and nothing then uses what it left.
	ctx context.Context
	points
	operands [2]*Operand
	reach    float64

	// alias gives each input vertex the first one found at its position.
	alias []int32
	roles []role // of each point

	contacts     []contact
	firstContact []int32 // for each triangle, one more than a contact, or zero
	touched      []int32 // the triangles that have contacts

	faces   []face  // what the touched triangles were split into
	patchOf []int32 // for each untouched triangle, then for each face
	patches []patch
}

// face is a part of an input triangle.
type face struct {
	corners [3]int32
	source  int32
	flipped bool
}

// role says how near to a cut a point is.
type role uint8

const (
	far role = iota
	// beside is a corner of a touched triangle.
	beside
	// onSeam is a point that triangles have in common.
	onSeam
)

// Combine returns the boundary of the operation's result.
func Combine(ctx context.Context, a, b *Operand, op Operation, style Style) (*mesh.Mesh, error) {
	r, pairs := begin(ctx, a, b)
	pushes, within := r.planNudge(pairs, op)
	if within != [2]bool{} {
		// A face cannot be moved one way for its own operand and another for the other.
		if within[0] {
			a = a.resolved(ctx)
		}
		if within[1] {
			b = b.resolved(ctx)
		}
		r, pairs = begin(ctx, a, b)
		pushes, _ = r.planNudge(pairs, op)
	}
	if pushes != nil {
		r, pairs = begin(ctx, r.applyPushes(0, pushes), r.applyPushes(1, pushes))
	}
	r.gather(pairs)
	for _, pair := range pairs {
		if ctx.Err() != nil {
			break
		}
		r.intersect(pair[0], pair[1])
	}
	if r.findPatches(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if pushes != nil {
		r.restore(a, b)
	}
	return r.extract(op, style), nil
}

// resolved returns the same solid with a surface that does not cross itself.
func (o *Operand) resolved(ctx context.Context) *Operand {
	if len(o.suspects) == 0 {
		return o
	}
	m, err := Combine(ctx, o, Empty(), Union, AsGiven)
	if err != nil {
		return o
	}
	return (&Operand{source: m, triangles: m.Triangles}).moved(ctx, m.Vertices)
}

// begin returns an arrangement with nothing cut, and the pairs of triangles that may meet.
func begin(ctx context.Context, a, b *Operand) (*arrangement, [][2]int32) {
	r := &arrangement{ctx: ctx, operands: [2]*Operand{a, b}, reach: max(a.reach, b.reach)}
	pairs := slices.Clone(a.suspects)
	for _, pair := range b.suspects {
		offset := int32(len(a.triangles))
		pairs = append(pairs, [2]int32{pair[0] + offset, pair[1] + offset})
	}
	return r, appendAcross(ctx, pairs, a, b, coplanarShare*r.reach)
}

// gather numbers the vertices, and gives one number to those of the pairs that coincide.
func (r *arrangement) gather(pairs [][2]int32) {
	a, b := r.operands[0], r.operands[1]
	inputs := len(a.vertices) + len(b.vertices)
	r.points = points{
		positions: append(append(make([]geom.Vec3, 0, inputs+len(pairs)+8), a.vertices...), b.vertices...),
		inputs:    int32(inputs),
		recipes:   make([]recipe, 0, len(pairs)),
		doubt:     0x1p-51 * r.reach,
		spots:     weld.NewSet(2 * len(pairs)),
		firstAt:   make([]int32, 0, 2*len(pairs)),
		sameSpot:  map[int32]int32{},
		rationals: map[int32]*rational{},
	}
	r.reset()
	r.firstContact = make([]int32, len(a.triangles)+len(b.triangles))
	r.contacts = make([]contact, 0, 2*len(pairs))
	r.alias = disjoint.New(inputs)
	registered := make([]bool, inputs)
	for _, pair := range pairs {
		for _, t := range pair {
			for _, v := range r.cornersOf(t) {
				if !registered[v] {
					registered[v] = true
					r.alias[v] = r.register(v)
				}
			}
		}
	}
}

// locate returns which operand a triangle belongs to, and its number there.
func (r *arrangement) locate(t int32) (side int, own int32) {
	if count := int32(len(r.operands[0].triangles)); t >= count {
		return 1, t - count
	}
	return 0, t
}

// offsets returns the numbers of an operand's first vertex and first triangle.
func (r *arrangement) offsets(side int) (vertex, triangle int32) {
	return int32(side * len(r.operands[0].vertices)), int32(side * len(r.operands[0].triangles))
}

func (r *arrangement) cornersOf(t int32) [3]int32 {
	side, own := r.locate(t)
	first, _ := r.offsets(side)
	c := &r.operands[side].triangles[own]
	return [3]int32{r.alias[first+c[0]], r.alias[first+c[1]], r.alias[first+c[2]]}
}

func (r *arrangement) positionsOf(t int32) [3]geom.Vec3 {
	side, own := r.locate(t)
	return r.operands[side].corners(own)
}

func (r *arrangement) facingOf(t int32) facing {
	side, own := r.locate(t)
	return r.operands[side].facing[own]
}

// normalOf returns a triangle's normal, as long as twice its area.
func normalOf(p *[3]geom.Vec3) geom.Vec3 { return p[1].Sub(p[0]).Cross(p[2].Sub(p[0])) }

func (r *arrangement) at(corners [3]int32) [3]geom.Vec3 {
	return [3]geom.Vec3{r.positions[corners[0]], r.positions[corners[1]], r.positions[corners[2]]}
}
