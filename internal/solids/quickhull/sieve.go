package quickhull

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
)

// leastSieved is the fewest points for which a sieve repays its making.
const leastSieved = 1500

// A sieve tells, in constant time, that a point is strictly inside the hull of some others.
//
// A solid's gauge is the factor by which it must be scaled about a centre to reach a point. It is
// convex, so interpolating its values on the faces of a cube can only overstate it.
type sieve struct {
	center geom.Vec3
	scale  geom.Vec3 // takes the solid's bounds to about the cube
	cells  int       // along a face
	gauges []float32 // at the corners of the cells, face by face
}

// sift returns the numbers of the points that may be corners of their hull, or nil if that is most
// of them.
func (b *Builder) sift(points []geom.Vec3) []int32 {
	if len(points) < leastSieved {
		return nil
	}
	s, ok := b.newSieve(spreadSample(points, min(len(points)/12+100, 4096)))
	if !ok {
		return nil
	}
	const probes = 64
	passed := 0
	for i := range probes {
		if at := i * (len(points) / probes); len(s.appendOuter(b.queue[:0], points[at:at+1])) > 0 {
			passed++
		}
	}
	if passed > probes*3/4 {
		return nil
	}
	return s.appendOuter(make([]int32, 0, len(points)*(passed+8)/probes), points)
}

// spreadSample steps by the golden ratio, which no regular order of the points can fall in with.
func spreadSample(points []geom.Vec3, count int) []geom.Vec3 {
	sample := make([]geom.Vec3, count)
	for i := range sample {
		sample[i] = points[uint64(uint32(i)*0x9e3779b9)*uint64(len(points))>>32]
	}
	return sample
}

func (b *Builder) newSieve(sample []geom.Vec3) (s sieve, ok bool) {
	s.cells = int(math.Sqrt(float64(len(sample))))/4 + 3
	perLength := b.loadLattice(sample)
	size := b.bounds.Size()
	if !b.growRough(perLength, size.MaxComponent()/float64(2*s.cells*s.cells)) {
		return s, false
	}
	var middle geom.Vec3
	for _, n := range b.nodes {
		middle = middle.AddScaled(n.position, 1/float64(len(b.nodes)))
	}
	s.center, s.scale = b.center.AddScaled(middle, 1/perLength), geom.Vec3{X: 1 / size.X, Y: 1 / size.Y, Z: 1 / size.Z}

	// The gauge along a direction is the height, that way, of the highest of the faces' poles.
	// Setting each face back by two steps covers the lattice's rounding and all that follows.
	b.blocks = kernel.Grow(b.blocks, (len(b.faces)+blockPoints-1)/blockPoints)
	clear(b.blocks)
	longest := 0.0
	for i := range b.faces {
		if f := &b.faces[i]; f.mark != none {
			depth := -f.height(middle) - float64(2*math.Sqrt(f.normal.LenSq()))
			if depth <= 0 {
				return s, false
			}
			pole := f.normal.Mul(size).Scale(perLength / depth)
			b.blocks[i/blockPoints].positions[i>>3&3].Set(i&7, kernel.Vec3{X: float32(pole.X), Y: float32(pole.Y), Z: float32(pole.Z)})
			longest = max(longest, pole.LenSq())
		}
	}
	rounding, width := float32(1e-5*math.Sqrt(longest)), s.cells+2
	s.gauges = make([]float32, 6*width*width)
	for side := range 6 {
		for row := range s.cells + 1 {
			for column := range s.cells + 1 {
				var way [3]float32
				way[side/2] = float32(1 - side%2*2)
				way[following[side/2]] = float32(2*row-s.cells) / float32(s.cells)
				way[following[following[side/2]]] = float32(2*column-s.cells) / float32(s.cells)
				gauge, _ := b.top(slope{normal: kernel.Vec3{X: way[0], Y: way[1], Z: way[2]}})
				s.gauges[(side*width+row)*width+column] = gauge + rounding
			}
		}
	}
	return s, true
}

// appendOuter appends the numbers of the points that are not surely inside.
func (s *sieve) appendOuter(outer []int32, points []geom.Vec3) []int32 {
	center, scale, gauges := s.center, s.scale, s.gauges
	half, width := float64(float64(s.cells)/2), s.cells+2
	for i := range points {
		p := points[i].Sub(center).Mul(scale)
		q := [5]float64{p.X, p.Y, p.Z, p.X, p.Y}
		// Neither the face nor the answer can be predicted, so both are found by arithmetic.
		x, y, z := math.Float64bits(p.X)&^(1<<63), math.Float64bits(p.Y)&^(1<<63), math.Float64bits(p.Z)&^(1<<63)
		second := (x - y) >> 63
		third := ((x ^ (x^y)&-second) - z) >> 63
		axis := int(second&^third | third<<1)
		reach := math.Abs(q[axis]) + 1e-100
		perReach := half / reach
		u, v := float64(q[axis+1]*perReach)+half, float64(q[axis+2]*perReach)+half
		row, column := int(u), int(v)
		corners := gauges[((2*axis+int(math.Float64bits(q[axis])>>63))*width+row)*width+column:]
		down, across := float32(u-float64(row)), float32(v-float64(column))
		near := corners[0] + float32((corners[1]-corners[0])*across)
		far := corners[width] + float32((corners[width+1]-corners[width])*across)
		inside := math.Float64bits(float64(float64(near+float32((far-near)*down))*reach)-1) >> 63
		outer = append(outer, int32(i))
		outer = outer[:len(outer)-int(inside)]
	}
	return outer
}
