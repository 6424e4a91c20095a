package geom

import "math"

// Box is an axis-aligned box that includes its boundary. It is empty when Min
// exceeds Max along some axis; the zero value is the single point at the origin.
type Box struct{ Min, Max Vec3 }

// EmptyBox returns the box that holds nothing, from which others can be grown.
func EmptyBox() Box {
	far := Vec3{math.Inf(1), math.Inf(1), math.Inf(1)}
	return Box{far, far.Neg()}
}

// BoxOf returns the smallest box that holds the points.
func BoxOf(points ...Vec3) Box {
	box := EmptyBox()
	for _, p := range points {
		box.Min, box.Max = box.Min.Min(p), box.Max.Max(p)
	}
	return box
}

// IsEmpty reports whether b holds no point.
func (b Box) IsEmpty() bool { return b.Min.X > b.Max.X || b.Min.Y > b.Max.Y || b.Min.Z > b.Max.Z }

// Include returns the smallest box that holds b and point.
func (b Box) Include(point Vec3) Box { return Box{b.Min.Min(point), b.Max.Max(point)} }

// Union returns the smallest box that holds b and c.
func (b Box) Union(c Box) Box { return Box{b.Min.Min(c.Min), b.Max.Max(c.Max)} }

// Intersection returns what b and c share, which may be empty.
func (b Box) Intersection(c Box) Box {
	if !b.Overlaps(c) {
		return EmptyBox()
	}
	return Box{b.Min.Max(c.Min), b.Max.Min(c.Max)}
}

// Grown returns b with every face moved outwards by margin.
func (b Box) Grown(margin float64) Box {
	m := Vec3{margin, margin, margin}
	return Box{b.Min.Sub(m), b.Max.Add(m)}
}

// Overlaps reports whether b and c share a point. Touching counts.
func (b Box) Overlaps(c Box) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z
}

// Contains reports whether point lies in b or on its boundary.
func (b Box) Contains(point Vec3) bool {
	return b.Min.X <= point.X && point.X <= b.Max.X &&
		b.Min.Y <= point.Y && point.Y <= b.Max.Y &&
		b.Min.Z <= point.Z && point.Z <= b.Max.Z
}

// ContainsBox reports whether all of c lies in b.
func (b Box) ContainsBox(c Box) bool {
	return b.Min.X <= c.Min.X && c.Max.X <= b.Max.X &&
		b.Min.Y <= c.Min.Y && c.Max.Y <= b.Max.Y &&
		b.Min.Z <= c.Min.Z && c.Max.Z <= b.Max.Z
}

// Center returns the middle of b, and zero if b is empty.
func (b Box) Center() Vec3 {
	if b.IsEmpty() {
		return Vec3{}
	}
	return b.Min.Add(b.Max).Scale(0.5)
}

// Size returns the lengths of the sides, and zero if b is empty.
func (b Box) Size() Vec3 {
	if b.IsEmpty() {
		return Vec3{}
	}
	return b.Max.Sub(b.Min)
}

// Corners returns the eight corners. Bits 0, 1 and 2 of an index choose Max
// over Min along X, Y and Z.
func (b Box) Corners() [8]Vec3 {
	var corners [8]Vec3
	ends := [2]Vec3{b.Min, b.Max}
	for i := range corners {
		corners[i] = Vec3{ends[i&1].X, ends[i>>1&1].Y, ends[i>>2].Z}
	}
	return corners
}

// Transformed returns the bounds of the image of b, without visiting its
// corners. An empty box stays empty.
func (b Box) Transformed(a Affine) Box {
	if b.IsEmpty() {
		return EmptyBox()
	}
	low, high := a.Offset, a.Offset
	for axis := range 3 {
		column := a.Linear.Column(axis)
		fromMin, fromMax := column.Scale(b.Min.At(axis)), column.Scale(b.Max.At(axis))
		low, high = low.Add(fromMin.Min(fromMax)), high.Add(fromMin.Max(fromMax))
	}
	return Box{low, high}
}

// Volume returns the volume, and 0 if b is empty.
func (b Box) Volume() float64 {
	size := b.Size()
	return float64(size.X * size.Y * size.Z)
}

// Area returns the area of the surface, and 0 if b is empty.
func (b Box) Area() float64 {
	size := b.Size()
	return float64(2 * size.Dot(Vec3{size.Y, size.Z, size.X}))
}

// ClosestPoint returns the point of b nearest to point: point itself, if it is inside or b is empty.
func (b Box) ClosestPoint(point Vec3) Vec3 {
	if b.IsEmpty() {
		return point
	}
	return point.Max(b.Min).Min(b.Max)
}
