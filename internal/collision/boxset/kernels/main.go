// Command kernels generates the vector kernels of package boxset.
package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

type boxBatch struct {
	center gen.Vec3
	axes   [3]gen.Vec3
	half   gen.Vec3
}

type verdict struct {
	apart gen.Int `doc:"a bit for each box"`
	_     [7]int32
}

type placement struct {
	center gen.Vec3
	axes   [3]gen.Vec3
}

type probe struct {
	at    [2]placement `doc:"where it starts and ends"`
	half  [3]gen.Value
	reach gen.Value `doc:"with room for rounding"`
}

// A local is a vector in the axes of a box of the batch.
type local [3]gen.Value

// A direction is a local whose nil parts are zero. It is no longer than one.
type direction [3]*gen.Value

func (d direction) dot(v local) gen.Value {
	var sum *gen.Value
	for i, part := range d {
		if part == nil {
			continue
		}
		term := part.Mul(v[i])
		if sum != nil {
			term = sum.Add(term)
		}
		sum = &term
	}
	return *sum
}

func (d direction) abs() (size direction) {
	for i, part := range d {
		if part != nil {
			size[i] = new(part.Abs())
		}
	}
	return size
}

// seen is a placement in the frames of the batch's boxes.
type seen struct {
	center local
	axes   [3]local
}

func see(b *boxBatch, p *placement) (s seen) {
	offset := p.center.Sub(b.center)
	for i, axis := range b.axes {
		s.center[i] = axis.Dot(offset)
		for j := range p.axes {
			s.axes[j][i] = axis.Dot(p.axes[j])
		}
	}
	return s
}

// sift tries the fifteen separating axes of where the probe starts. One counts if the probe is on the same side in all its places.
func sift(k *gen.Kernel, places int) {
	b, out, p := gen.Batches[boxBatch](k, "boxes"), gen.Batches[verdict](k, "verdicts"), gen.Scalars[probe](k, "probe")
	half := local{b.half.X, b.half.Y, b.half.Z}
	var at []seen
	for i := range places {
		at = append(at, see(b, &p.at[i]))
	}
	gap := gen.Const(-1)
	try := func(own gen.Value, shadow func(local) gen.Value) {
		var above, below gen.Value
		for i, s := range at {
			middle := shadow(s.center)
			radius := shadow(s.axes[0]).Abs().Mul(p.half[0]).Add(shadow(s.axes[1]).Abs().Mul(p.half[1])).Add(shadow(s.axes[2]).Abs().Mul(p.half[2]))
			low, high := middle.Sub(radius), middle.Add(radius)
			if i > 0 {
				low, high = low.Min(above), high.Max(below)
			}
			above, below = low, high
		}
		gap = above.Max(below.Neg()).Sub(own).Max(gap)
	}
	along := func(d direction) { try(d.abs().dot(half), d.dot) }

	for i := range half {
		try(half[i], func(v local) gen.Value { return v[i] })
	}
	k.If(gap.LessEq(p.reach), func() {
		for _, axis := range at[0].axes {
			along(direction{&axis[0], &axis[1], &axis[2]})
		}
	}, &gap)
	k.If(gap.LessEq(p.reach), func() {
		for _, axis := range at[0].axes {
			for i := range half {
				var across direction
				across[(i+1)%3], across[(i+2)%3] = new(axis[(i+2)%3].Neg()), &axis[(i+1)%3]
				along(across)
			}
		}
	}, &gap)
	k.StoreBits(out.apart, gap.Greater(p.reach))
}

func main() {
	p := gen.NewPackage("boxset")
	p.Kernel("siftStill", "marks the boxes that are out of reach of a probe where it starts.", func(k *gen.Kernel) { sift(k, 1) })
	p.Kernel("siftMoving", "marks the boxes that are out of reach of a probe all the way to its end.", func(k *gen.Kernel) { sift(k, 2) })
	p.Write("kernels")
}
