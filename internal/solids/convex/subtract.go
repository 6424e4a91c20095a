package convex

import (
	"slices"

	"github.com/scree3d/scree/geom"
)

// AppendOutside appends convex pieces that fill s less the inside of the planes,
// and returns that inside. If there is none, it appends nothing and returns nil.
func (c *Clipper) AppendOutside(pieces []*Solid, s *Solid, planes []Plane) ([]*Solid, *Solid) {
	inside, ok := c.Intersect(s, planes)
	if !ok {
		return pieces, nil
	}
	c.Load(s)
	return c.peelAll(pieces, s, inside), inside
}

// AppendOutsideCompactly is [Clipper.AppendOutside] for a solid that will get many holes
// of about the given width. A hole's planes, run on through a large solid, leave long
// wedges, and later holes cross more and more of them. So it first halves the solid
// along the axes until it is little larger than the hole.
func (c *Clipper) AppendOutsideCompactly(pieces []*Solid, s *Solid, planes []Plane, grid Grid, width float64) ([]*Solid, *Solid) {
	inside, ok := c.Intersect(s, planes)
	if !ok {
		return pieces, nil
	}
	c.Load(s)
	spared := inside.bounds.Grown(float64(width / 4))
	for bounds := s.bounds; ; {
		below, above := spared.Min.Sub(bounds.Min), bounds.Max.Sub(spared.Max)
		axis := below.Max(above).MaxAxis()
		if max(below.At(axis), above.At(axis)) <= 1.5*width {
			return c.peelAll(pieces, s, inside), inside
		}
		at, outwards := max(bounds.Center().At(axis), spared.Max.At(axis)), 1.0
		if below.At(axis) > above.At(axis) {
			at, outwards = min(bounds.Center().At(axis), spared.Min.At(axis)), -1
			bounds.Min = bounds.Min.With(axis, at)
		} else {
			bounds.Max = bounds.Max.With(axis, at)
		}
		pieces = c.peel(pieces, grid.Snap(geom.Vec3{}.With(axis, at), geom.Vec3{}.With(axis, outwards)))
	}
}

// peel appends what is outside p, if anything, and keeps the rest.
func (c *Clipper) peel(pieces []*Solid, p Plane) []*Solid {
	if inside, outside := c.classify(&p); !inside || !outside {
		return pieces
	}
	if c.other == nil {
		c.other = new(Clipper)
	}
	other := c.other
	other.planes = append(other.planes[:0], c.planes...)
	other.corners = append(other.corners[:0], c.corners...)
	other.sides = resize(other.sides, len(c.sides))
	for i, side := range c.sides {
		other.sides[i] = -side
	}
	other.cut(new(p.Flipped()))
	c.cut(&p)
	return append(pieces, other.Solid())
}

// peelAll peels by the planes that bound inside, a part of s. Taking first the one that
// cuts deepest leaves a few large pieces, and keeps the small ones near the hole.
func (c *Clipper) peelAll(pieces []*Solid, s, inside *Solid) []*Solid {
	var buffer [32]Plane
	cutting := buffer[:0]
	for _, p := range inside.planes {
		if !slices.Contains(s.planes, p) {
			cutting = append(cutting, p)
		}
	}
	for len(cutting) > 0 {
		best := c.deepest(cutting)
		pieces = c.peel(pieces, cutting[best])
		cutting = slices.Delete(cutting, best, best+1)
	}
	return pieces
}

// deepest returns the plane beyond which the corners stand farthest in all.
func (c *Clipper) deepest(planes []Plane) int {
	best, greatest := 0, 0.0
	for i := range planes {
		var sum float64
		for k := range c.corners {
			if height := planes[i].Normal.Dot(c.corners[k].position) - planes[i].Offset; height > 0 {
				sum += height
			}
		}
		if sum /= planes[i].Normal.Len(); sum > greatest {
			best, greatest = i, sum
		}
	}
	return best
}
