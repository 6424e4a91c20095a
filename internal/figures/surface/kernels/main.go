// This program generates the kernels of a flood, which errs only by keeping too much.
package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

// Nodes are tested this many at a time, and that many make up the top of a district.
const abreast = 4

type floodNode struct {
	center, half gen.Vec3
	leafy        gen.Value `doc:"1 in the slots that hold a leaf, and 0 in those that hold a node"`
	// Either kind is numbered in the order of its slots.
	nodes, leaves gen.Int `doc:"the number of a slot's content, less that of the slot"`
	_             [6]int32
}

type floodLeaf struct {
	corners      [3][3]gen.Value `doc:"by axis, and then by corner"`
	first        gen.Int         `doc:"eight times its own number"`
	triangleLow  [8]uint16       //nolint:unused // the package reads it
	triangleHigh [8]uint8        //nolint:unused // likewise
	_            int32
}

type floodRay struct {
	origin, inverse gen.Vec3
	limit           gen.Value
	slope           [2]gen.Value  `doc:"of x and y against z, on the axes of a Ray"`
	intercept       [2]gen.Value  `doc:"where z is 0"`
	axes            [3]gen.Choice `doc:"x, y and z"`
	cold            gen.Int       `doc:"1 if the table is too large to stay in the cache"`
	rounded         gen.Int       `doc:"1 if the caller is to look up the corners"`
}

func main() {
	p := gen.NewPackage("surface")
	p.Kernel("siftDistrict", "lists the triangles that a ray may meet, each as eight times its leaf plus its lane.", siftDistrict)
	p.Kernel("fillLeaves", "gives leaves the corners of their triangles.", fillLeaves)
	p.Write("kernels")
}

type leafCorners struct{ points [3]gen.Index }

type leafPoint struct {
	position gen.Vec3
	_        gen.Value
}

func fillLeaves(k *gen.Kernel) {
	leaf, corners, points := gen.Batches[floodLeaf](k, "leaves"), gen.Batches[leafCorners](k, "corners"), gen.Table[leafPoint](k, "points")
	for i, index := range corners.points {
		p := points.Gather(index).position
		gen.Store(&leaf.corners[0][i], p.X)
		gen.Store(&leaf.corners[1][i], p.Y)
		gen.Store(&leaf.corners[2][i], p.Z)
	}
}

func siftDistrict(k *gen.Kernel) {
	found, top, ray := gen.Found(k, "found", 48), gen.One[[abreast]floodNode](k, "top"), gen.Scalars[floodRay](k, "ray")
	nodes, leaves := gen.Picked[floodNode](k, "nodes"), gen.Picked[floodLeaf](k, "leaves")
	corners := gen.Picked[leafCorners](k, "corners")
	nodesMet, leavesMet := k.NewList("nodesMet", 112), k.NewList("leavesMet", 112)
	enter := func(n *floodNode) {
		met, leafy := ray.meetsBoxes(n), n.leafy.Greater(gen.Const(0))
		nodesMet.Append(met.AndNot(leafy), n.nodes)
		leavesMet.Append(met.And(leafy), n.leaves)
	}
	for i := range top {
		enter(&top[i])
	}
	nodesMet.Each(abreast, func(numbers []gen.Int) {
		k.IfAbove(ray.cold, 0, func() {
			for _, number := range numbers {
				nodes.Prefetch(number)
			}
		})
		var picked []*floodNode
		for _, number := range numbers {
			picked = append(picked, nodes.At(number))
		}
		for _, n := range picked {
			enter(n)
		}
	})
	k.IfAbove(ray.cold, 0, func() {
		leavesMet.Each(8, func(numbers []gen.Int) {
			for _, number := range numbers {
				leaves.Prefetch(number)
			}
		})
	})
	leavesMet.Each(2, func(numbers []gen.Int) {
		for _, number := range numbers {
			k.IfAbove(ray.rounded, 0, func() { corners.Prefetch(number) })
			leaf := leaves.At(number)
			along := func(axis int) *[3]gen.Value { return gen.Choose(k, leaf.corners[:], ray.axes[axis]) }
			found.Append(ray.meetsTriangles(along(0), along(1), along(2)), leaf.first)
		}
	})
}

func (r *floodRay) meetsBoxes(n *floodNode) gen.Mask {
	middle, reach := n.center.Sub(r.origin).Mul(r.inverse), n.half.Mul(r.inverse.Abs())
	near, far := middle.Sub(reach), middle.Add(reach)
	// In this order, the NaN of an infinite inverse is passed over.
	enter := near.Z.Max(near.Y.Max(near.X.Max(gen.Const(0))))
	return enter.LessEq(far.Z.Min(far.Y.Min(far.X.Min(r.limit))))
}

// meetsTriangles is the test of Ray.Intersect's weights in float32, with a bound on their error.
//
// No corner is over 2^24 cells from the origin and no slope is over 1, so each x and y is within e = 8 cells.
// If the largest of them is m, a weight is out by at most 4em + 2e² from that, and by 8m from its own rounding.
func (r *floodRay) meetsTriangles(xs, ys, zs *[3]gen.Value) gen.Mask {
	var x, y, size, weights [3]gen.Value
	for i, z := range zs {
		x[i] = xs[i].Sub(r.intercept[0]).Sub(z.Mul(r.slope[0]))
		y[i] = ys[i].Sub(r.intercept[1]).Sub(z.Mul(r.slope[1]))
		size[i] = x[i].Abs().Max(y[i].Abs())
	}
	for i := range weights {
		weights[i] = x[i].Mul(y[(i+1)%3]).Sub(y[i].Mul(x[(i+1)%3]))
	}
	doubt := size[0].Max(size[1]).Max(size[2].Max(gen.Const(16))).Mul(gen.Const(48))
	least, most := weights[0].Min(weights[1]).Min(weights[2]), weights[0].Max(weights[1]).Max(weights[2])
	return least.Neg().Min(most).LessEq(doubt)
}
