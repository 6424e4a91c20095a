package quickhull

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// Roundoff returns the distance below which a difference between points in the box may be due to
// the rounding of their coordinates alone.
func Roundoff(bounds geom.Box) float64 {
	return float64(0x1p-48 * bounds.Min.Abs().Max(bounds.Max.Abs()).MaxComponent())
}

// Bounds returns the bounds of the points last given to the builder.
func (b *Builder) Bounds() geom.Box { return b.bounds }

// Slack returns the slack that the last hull was built with, which is less than was asked for if
// the hull is thin.
func (b *Builder) Slack() float64 { return b.slack }

// Thickness returns the height of the simplex that an exact hull started from, which is of the order of the hull's least width.
func (b *Builder) Thickness() float64 { return b.thickness }

// Span returns the indices of points that span the input last given to the builder. One more than
// its dimension are meaningful.
func (b *Builder) Span() [4]int32 { return b.simplex }

// findSimplex finds the dimension of the points, and far-flung ones that span them.
func (b *Builder) findSimplex(points []geom.Vec3) (dimension int) {
	b.points, b.slack = points, 0
	if len(points) == 0 {
		return -1
	}
	var lowest, highest [3]int32
	b.bounds, lowest, highest = extremes(points)
	size, roundoff := b.bounds.Size(), Roundoff(b.bounds)
	b.center = b.bounds.Center()
	// A height is a sum of products of one length along each axis, so this bound suits slabs and
	// needles too. The constant term covers underflow.
	b.doubt = float64(0x1p-45*size.X*size.Y*size.Z) + 1e-250

	axis := size.MaxAxis()
	b.simplex = [4]int32{lowest[axis], highest[axis]}
	if size.At(axis) <= roundoff {
		return 0
	}
	origin := points[b.simplex[0]]
	along := points[b.simplex[1]].Sub(origin).Unit()
	widest := 0.0
	for i, p := range points {
		if d := p.Sub(origin).Cross(along).LenSq(); d > widest {
			widest, b.simplex[2] = d, int32(i)
		}
	}
	if math.Sqrt(widest) <= roundoff {
		return 1
	}
	normal := exactNormal(origin, points[b.simplex[1]], points[b.simplex[2]]) // any error would pass for thickness
	if b.simplex[3], b.thickness = farthestFromPlane(points, origin, normal); b.thickness <= roundoff {
		return 2
	}
	return 3
}

// extremes returns the bounds of the points, and the first point on each side of them.
func extremes(points []geom.Vec3) (bounds geom.Box, lowest, highest [3]int32) {
	low, high := points[0], points[0]
	for i, p := range points {
		if p.X < low.X {
			low.X, lowest[0] = p.X, int32(i)
		} else if p.X > high.X {
			high.X, highest[0] = p.X, int32(i)
		}
		if p.Y < low.Y {
			low.Y, lowest[1] = p.Y, int32(i)
		} else if p.Y > high.Y {
			high.Y, highest[1] = p.Y, int32(i)
		}
		if p.Z < low.Z {
			low.Z, lowest[2] = p.Z, int32(i)
		} else if p.Z > high.Z {
			high.Z, highest[2] = p.Z, int32(i)
		}
	}
	return geom.Box{Min: low, Max: high}, lowest, highest
}

func farthestFromPlane(points []geom.Vec3, origin, normal geom.Vec3) (index int32, distance float64) {
	for i, p := range points {
		if d := math.Abs(p.Sub(origin).Dot(normal)); d > distance {
			index, distance = int32(i), d
		}
	}
	return index, distance
}

// enlargeSimplex swaps each corner of the simplex for the point farthest from the opposite face,
// until that gains nothing.
func (b *Builder) enlargeSimplex() {
	const maxSwaps, leastGain = 32, 1 + 1e-9
	s := &b.simplex
	for turn, settled := 0, 0; settled < 4 && turn < maxSwaps; turn++ {
		origin := b.points[s[(turn+1)%4]]
		normal := Normal(origin, b.points[s[(turn+2)%4]], b.points[s[(turn+3)%4]])
		best, height := farthestFromPlane(b.points, origin, normal)
		settled++
		if height > leastGain*math.Abs(b.points[s[turn%4]].Sub(origin).Dot(normal)) {
			s[turn%4], settled = best, 1
		}
	}
}

// makeTetrahedron starts the hull from the simplex. Its faces are the cone.
func (b *Builder) makeTetrahedron() {
	var corners [4]geom.Vec3
	for i, point := range b.simplex {
		corners[i] = b.points[point].Sub(b.center)
	}
	s := b.simplex
	b.startTetrahedron(corners, Side(b.points[s[0]], b.points[s[1]], b.points[s[2]], b.points[s[3]]) > 0)
}

// startTetrahedron is given where the simplex's corners are, and whether the last is above the others.
func (b *Builder) startTetrahedron(corners [4]geom.Vec3, above bool) {
	b.nodes, b.faces, b.free, b.cone, b.epoch = b.nodes[:0], b.faces[:0], b.free[:0], b.cone[:0], 0
	if cap(b.faces) == 0 {
		b.faces = make([]face, 0, 64)
	}
	for i, point := range b.simplex {
		b.nodes = append(b.nodes, node{position: corners[i], point: point})
	}
	if above {
		b.nodes[1], b.nodes[2] = b.nodes[2], b.nodes[1]
	}
	for _, f := range [4]Triangle{
		{[3]int32{0, 1, 2}, [3]int32{1, 2, 3}},
		{[3]int32{1, 0, 3}, [3]int32{0, 3, 2}},
		{[3]int32{2, 1, 3}, [3]int32{0, 1, 3}},
		{[3]int32{0, 2, 3}, [3]int32{0, 2, 1}},
	} {
		created := b.addFace(f.Vertices[0], f.Vertices[1], f.Vertices[2], none)
		b.faces[created].neighbors = f.Neighbors
	}
}
