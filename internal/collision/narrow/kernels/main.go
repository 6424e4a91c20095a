// Command kernels generates the vector kernels of package narrow.
package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

type triangleBatch struct {
	corners       [3]gen.Vec3 `doc:"in the mesh's axes until they are placed, and in the form's after"`
	rounding      gen.Value
	normal        gen.Vec3
	seen          [3]gen.Vec3 `doc:"the corners along the ground's axes"`
	beyond        gen.Int     `doc:"a bit for each triangle that is out of reach"`
	picked, steep [3]gen.Int
	_             int32
}

type sieveSettings struct {
	half  gen.Vec3 `doc:"the half extents of a box, or half of a segment"`
	reach gen.Value
}

type planeBatch struct {
	normal gen.Vec3
	offset gen.Value
}

type fenceQuery struct {
	corners [3]gen.Vec3
	slack   gen.Value
}

type fenceResult struct {
	gap    gen.Value `doc:"the greatest so far"`
	beyond gen.Int   `doc:"not zero if some gap exceeds the slack"`
	_      [7]int32
}

// sieve holds eight triangles, measured from the middle of a form.
type sieve struct {
	batch    *triangleBatch
	settings *sieveSettings
	corners  [3]gen.Vec3
	slack    gen.Value
}

func newSieve(k *gen.Kernel) *sieve {
	s := &sieve{batch: gen.Batches[triangleBatch](k, "triangles"), settings: gen.Scalars[sieveSettings](k, "settings")}
	s.corners, s.slack = s.batch.corners, s.settings.reach.Add(s.batch.rounding)
	return s
}

func (s *sieve) edge(i int) gen.Vec3 { return s.corners[(i+1)%3].Sub(s.corners[i]) }

// parts reports whether the shadows of a triangle and of the form, which is
// given by its radius, are out of reach. However rounded the axis, that is proof.
func (s *sieve) parts(shadows [3]gen.Value, radius, axisSquared gen.Value) gen.Mask {
	low, high := shadows[0].Min(shadows[1]).Min(shadows[2]), shadows[0].Max(shadows[1]).Max(shadows[2])
	length := axisSquared.Add(gen.Const(1e-30)).Sqrt()
	return low.Max(high.Neg()).Sub(radius).Greater(s.slack.Mul(length))
}

func (s *sieve) shadows(axis gen.Vec3) [3]gen.Value {
	return [3]gen.Value{s.corners[0].Dot(axis), s.corners[1].Dot(axis), s.corners[2].Dot(axis)}
}

func sieveByBox(k *gen.Kernel) {
	s := newSieve(k)
	half, normal := s.settings.half, s.edge(0).Cross(s.edge(1))
	beyond := s.parts(s.shadows(normal), normal.Abs().Dot(half), normal.Dot(normal))
	at := func(v gen.Vec3, axis int) gen.Value { return [3]gen.Value{v.X, v.Y, v.Z}[axis%3] }
	for axis := range 3 {
		a, b, c := at(s.corners[0], axis), at(s.corners[1], axis), at(s.corners[2], axis)
		gap := a.Min(b).Min(c).Max(a.Max(b).Max(c).Neg()).Sub(at(half, axis))
		beyond = beyond.Or(gap.Greater(s.slack))
		for i := range 3 { // across this axis and an edge
			u, v := at(s.edge(i), axis+2), at(s.edge(i), axis+1)
			var shadows [3]gen.Value
			for j, p := range s.corners {
				shadows[j] = at(p, axis+1).Mul(u).Sub(at(p, axis+2).Mul(v))
			}
			radius := at(half, axis+1).Mul(u.Abs()).Add(at(half, axis+2).Mul(v.Abs()))
			beyond = beyond.Or(s.parts(shadows, radius, u.Mul(u).Add(v.Mul(v))))
		}
	}
	k.StoreBits(s.batch.beyond, beyond)
}

func sieveBySegment(k *gen.Kernel) {
	s := newSieve(k)
	half, zero, one := s.settings.half, gen.Const(0), gen.Const(1)
	along := func(axis gen.Vec3) gen.Mask { return s.parts(s.shadows(axis), axis.Dot(half).Abs(), axis.Dot(axis)) }
	beyond := along(s.edge(0).Cross(s.edge(1)))
	hh := half.Dot(half)
	perHalf := one.Div(hh.Add(gen.Const(1e-12)))
	for i, from := range s.corners { // between the nearest points of the segment and an edge
		edge := s.edge(i)
		ee, he, onHalf, onEdge := edge.Dot(edge), half.Dot(edge), from.Dot(half), from.Dot(edge)
		u := onHalf.Mul(ee).Sub(onEdge.Mul(he)).Div(hh.Mul(ee).Sub(he.Mul(he))).Clamp(one.Neg(), one)
		v := u.Mul(he).Sub(onEdge).Div(ee).Clamp(zero, one)
		u = v.Mul(he).Add(onHalf).Mul(perHalf).Clamp(one.Neg(), one)
		beyond = beyond.Or(along(from.AddScaled(edge, v).SubScaled(half, u)))
	}
	k.StoreBits(s.batch.beyond, beyond)
}

func testFence(k *gen.Kernel) {
	plane, query, result := gen.Batches[planeBatch](k, "planes"), gen.Scalars[fenceQuery](k, "query"), gen.One[fenceResult](k, "result")
	n, c := plane.normal, query.corners
	gap := n.Dot(c[0]).Min(n.Dot(c[1])).Min(n.Dot(c[2])).Sub(plane.offset).Max(result.gap)
	gen.Store(&result.gap, gap)
	k.StoreBits(result.beyond, gap.Greater(query.slack))
}

func main() {
	p := gen.NewPackage("narrow")
	p.Kernel("placeTriangles", "brings triangles into a form's frame, and adds up their normals.", placeTriangles)
	p.Kernel("surveyTriangles", "puts triangles along the ground's axes, and finds how steep and how high they are.", surveyTriangles)
	p.Kernel("sieveByFootprint", "marks the triangles that are not beneath a footprint.", sieveByFootprint)
	p.Kernel("pickUnderVertex", "picks the triangles that a vertex is over, or nearly.", pickUnderVertex)
	p.Kernel("pickAcrossEdge", "picks the edges that an edge crosses within reach.", pickAcrossEdge)
	p.Kernel("pickUnderFace", "picks the corners that are within reach of a face's plane.", pickUnderFace)
	p.Kernel("sieveByBox", "marks the triangles that are out of reach of a box.", sieveByBox)
	p.Kernel("sieveBySegment", "marks the triangles that are out of reach of a segment.", sieveBySegment)
	p.Kernel("testFence", "finds whether a triangle lies wholly beyond one of a hull's planes.", testFence)
	p.Write("kernels")
}
