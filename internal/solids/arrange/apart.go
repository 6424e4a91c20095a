package arrange

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// The tests here are quick and one-sided: true is certain, and false leaves the
// pair to the exact test.

// productError bounds the rounding of a determinant of differences, as a share of
// the product of their 1-norms.
const productError = 0x1p-49

// planeFilter tells points that are clearly off a triangle's plane.
type planeFilter struct {
	origin, normal geom.Vec3
	slack, doubt   float64
}

func newPlaneFilter(t *[3]geom.Vec3, gap float64) planeFilter {
	u, v := t[1].Sub(t[0]), t[2].Sub(t[0])
	normal := u.Cross(v)
	return planeFilter{t[0], normal, float64(gap*norm1(normal)) + 0x1p-900, productError * norm1(u) * norm1(v)}
}

// side is 1 or -1 for a point more than the gap off the plane, and else 0.
func (f *planeFilter) side(p *geom.Vec3) int {
	w := p.Sub(f.origin)
	height := f.normal.Dot(w)
	if math.Abs(height) <= f.slack+float64(f.doubt*norm1(w)) {
		return 0
	}
	return 1 - 2*int(signBit(height))
}

// clears reports whether all of t is on one side.
func (f *planeFilter) clears(t *[3]geom.Vec3) bool {
	side := f.side(&t[0])
	return side != 0 && f.side(&t[1]) == side && f.side(&t[2]) == side
}

// clearOf reports whether all of q is on one side of p's plane.
func clearOf(p, q *[3]geom.Vec3, gap float64) bool {
	plane := newPlaneFilter(p, gap)
	return plane.clears(q)
}

// A sure turn has one of these bits.
const left, right = 1, 2

// turns tells the sign of u×v, and is 0 if rounding might hide it.
func turns(u, v geom.Vec2) uint64 {
	first, second := float64(u.X*v.Y), float64(u.Y*v.X)
	// The products are alike wherever their difference is in doubt.
	area, doubt := first-second, float64(productError*math.Abs(first+second))+0x1p-900
	return signBit(doubt-area)*left + signBit(doubt+area)*right
}

// apart reports whether two of the operand's triangles meet at most in the vertices
// and the edge that they share.
func (o *Operand) apart(t, u int32, gap float64) bool {
	a, b := &o.triangles[t], &o.triangles[u]
	// Which corners they share cannot be predicted, so they are counted with no branch.
	matches := func(vertex int32) (first, second, third int) {
		return 1 - differ(uint32(vertex), uint32(b[0])), 1 - differ(uint32(vertex), uint32(b[1])), 1 - differ(uint32(vertex), uint32(b[2]))
	}
	shared, inA, inB := 0, 0, 0 // the last two add up the shared corners' places
	for i, vertex := range a {
		first, second, third := matches(vertex)
		shared, inA, inB = shared+first+second+third, inA+i*(first+second+third), inB+second+2*third
	}
	v := o.vertices
	switch shared {
	case 0:
		p, q := o.corners(t), o.corners(u)
		return seenApart(&p, &q, o.facing[t].best()) || clearOf(&p, &q, gap) || clearOf(&q, &p, gap) ||
			seenApart(&q, &p, o.facing[u].best())
	case 1:
		p := [3]geom.Vec3{v[a[inA]], v[a[following[inA]]], v[a[following[inA+1]]]}
		q := [3]geom.Vec3{p[0], v[b[following[inB]]], v[b[following[inB+1]]]}
		return wedgesApart(&p, &q, o.facing[t].best()) || leansAway(&p, &q) || leansAway(&q, &p)
	case 2:
		if (o.facing[t]&o.facing[u]).seenBy() != 0 && o.twins[3*int(t)+following[3-inA]] != none {
			return true // one view sees both fronts, and they run the edge opposite ways
		}
		p := o.corners(t)
		plane := newPlaneFilter(&p, 0)
		return plane.side(&v[b[3-inB]]) != 0
	}
	return false
}

// seenApart reports whether, in a view that sees p's front, an edge of p has all of q outside it.
func seenApart(p, q *[3]geom.Vec3, v view) bool {
	q0, q1, q2 := v.project(&q[0]), v.project(&q[1]), v.project(&q[2])
	from := v.project(&p[2])
	for k := range p {
		to := v.project(&p[k])
		edge := to.Sub(from)
		if turns(edge, q0.Sub(from))&turns(edge, q1.Sub(from))&turns(edge, q2.Sub(from)) == right {
			return true
		}
		from = to
	}
	return false
}

// wedgesApart is seenApart for triangles with the same first corner. Two wedges
// overlap only if one holds a side of the other.
func wedgesApart(p, q *[3]geom.Vec3, v view) bool {
	origin := v.project(&p[0])
	a, b := v.project(&p[1]).Sub(origin), v.project(&p[2]).Sub(origin)
	c, d := v.project(&q[1]).Sub(origin), v.project(&q[2]).Sub(origin)
	// Which way they lie is a toss-up and the answer is not, so all the turns are found first.
	ac, ad, cb, db, cd := turns(a, c), turns(a, d), turns(c, b), turns(d, b), turns(c, d)
	outside := (ac | cb) & (ad | db)   // in its bit for right turns: p holds neither side of q
	beyond := ac&cd | ad&(cd>>1|cd<<1) // not zero if q does not hold the first side of p
	return (ac&ad|outside&(beyond|beyond<<1))&right != 0
}

// leansAway reports whether q, which has p's first corner, is otherwise on one side of p.
func leansAway(p, q *[3]geom.Vec3) bool {
	plane := newPlaneFilter(p, 0)
	return plane.side(&q[1])*plane.side(&q[2]) > 0
}
