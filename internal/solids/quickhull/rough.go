package quickhull

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
)

//go:generate go run ./kernels

const (
	blockPoints = 4 * kernel.Lanes
	// latticeWidth keeps every height on the lattice a whole number below 2^53, and so exact.
	latticeWidth = 1 << 16
	// mostRough is the most points whose numbers a float32 holds.
	mostRough = 1 << 24
)

// BuildRough is Build, but passes over points that are less than slack above the faces. The hull
// has far fewer vertices, and falls short of the full one by about slack, or more at sharp edges.
// It is convex only to within 1/65536 of its size.
//
// The points are rounded to a lattice, where no question needs more than a float64 to settle. Each
// face then scans them all for its highest, which for a small hull is quicker than keeping lists.
func (b *Builder) BuildRough(points []geom.Vec3, slack float64) (dimension int) {
	if len(points) < 4 || len(points) > mostRough || !b.growRough(b.loadLattice(points), slack) {
		return b.Build(points)
	}
	return 3
}

// growRough makes the hull of the points on the lattice, unless they are too flat for it.
func (b *Builder) growRough(scale, slack float64) bool {
	thickness := b.latticeSimplex()
	if thickness < 16 {
		return false
	}
	// Every edge of a thin solid starts out sharp.
	const thinShare = 0.04
	reach := max(1, min(slack*scale, thinShare*thickness))
	b.slack = reach / scale
	// Heights are whole numbers, so this counts a face that the apex ties with as seen, and leaves no doubt.
	b.doubt = -0.5
	var corners [4]geom.Vec3
	for i, point := range b.simplex {
		corners[i] = b.onLattice(point)
	}
	b.startTetrahedron(corners, corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Dot(corners[3].Sub(corners[0])) > 0)

	// A face that is waiting its turn has a list in name only.
	const waiting = 0
	b.queue = b.queue[:0]
	for head := 0; ; head++ {
		for i := range b.cone {
			b.faces[b.cone[i].face].outside = waiting
			b.queue = append(b.queue, b.cone[i].face)
		}
		if b.cone = b.cone[:0]; head == len(b.queue) {
			return true
		}
		f := &b.faces[b.queue[head]]
		if f.outside == none {
			continue
		}
		f.outside = none
		point, found := b.highest(f.normal, f.offset+float64(reach*math.Sqrt(f.normal.LenSq())))
		if !found {
			continue
		}
		b.nodes = append(b.nodes, node{position: b.onLattice(point), point: point})
		b.raiseCone(int32(len(b.nodes)-1), b.queue[head])
		b.releaseVisible()
	}
}

// loadLattice rounds the points into blocks, and returns the lattice's steps to a unit of length.
func (b *Builder) loadLattice(points []geom.Vec3) (scale float64) {
	b.points = points
	b.bounds, _, _ = extremes(points)
	b.center = b.bounds.Center()
	if size := b.bounds.Size().MaxComponent(); size > latticeWidth*Roundoff(b.bounds) {
		scale = latticeWidth / size
	}
	b.blocks = kernel.Grow(b.blocks, (len(points)+blockPoints-1)/blockPoints)
	center := b.center
	round := func(x float64) float32 {
		const noFractions = 3 << 22
		return float32(float32(x)+noFractions) - noFractions
	}
	for i := range b.blocks {
		block := &b.blocks[i]
		for lane := range kernel.Lanes {
			block.first[lane] = float32(i*blockPoints + lane)
		}
		for k := range blockPoints {
			p := points[min(i*blockPoints+k, len(points)-1)].Sub(center).Scale(scale)
			to := &block.positions[k>>3&3]
			to.X[k&7], to.Y[k&7], to.Z[k&7] = round(p.X), round(p.Y), round(p.Z)
		}
	}
	return scale
}

func (b *Builder) onLattice(point int32) geom.Vec3 {
	from := &b.blocks[point/blockPoints].positions[point>>3&3]
	return geom.Vec3{X: float64(from.X[point&7]), Y: float64(from.Y[point&7]), Z: float64(from.Z[point&7])}
}

// highest returns the point that is highest above a plane, to within a fiftieth of a lattice step.
func (b *Builder) highest(normal geom.Vec3, offset float64) (point int32, found bool) {
	height, point := b.top(slope{kernel.Vec3{X: float32(normal.X), Y: float32(normal.Y), Z: float32(normal.Z)}, float32(offset)})
	return min(point, int32(len(b.points)-1)), height > 0
}

// top returns the greatest height in the blocks, or 0 if none is above the plane.
func (b *Builder) top(from slope) (height float32, number int32) {
	var best summit
	climb(b.blocks, &from, &best)
	// Floats that are not negative are in the order of their bits.
	var top uint64
	for lane := range kernel.Lanes {
		top = max(top, uint64(math.Float32bits(best.height[lane]))<<32|uint64(math.Float32bits(best.number[lane])))
	}
	return math.Float32frombits(uint32(top >> 32)), int32(math.Float32frombits(uint32(top)))
}

// latticeSimplex finds far-flung points, and returns the height of their tetrahedron.
func (b *Builder) latticeSimplex() (thickness float64) {
	// farthest returns the point that is farthest from origin along any of some ways, or against it.
	farthest := func(origin geom.Vec3, ways ...geom.Vec3) (best int32, distance float64) {
		for _, way := range ways {
			for _, way := range [2]geom.Vec3{way, way.Neg()} {
				point, _ := b.highest(way, way.Dot(origin))
				if d := b.onLattice(point).Sub(origin).Dot(way); d > distance {
					best, distance = point, d
				}
			}
		}
		return best, distance
	}
	s, axis := &b.simplex, geom.Vec3{}.With(b.bounds.Size().MaxAxis(), 1)
	s[0], _ = farthest(geom.Vec3{}, axis)
	origin := b.onLattice(s[0])
	if s[1], thickness = farthest(origin, axis); thickness == 0 {
		return 0
	}
	along := b.onLattice(s[1]).Sub(origin)
	u, v := along.Unit().Basis()
	if s[2], thickness = farthest(origin, u, v); thickness < 1 {
		return 0
	}
	s[3], thickness = farthest(origin, along.Cross(b.onLattice(s[2]).Sub(origin)).Unit())
	return thickness
}
