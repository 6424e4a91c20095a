package convex

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// Clipper holds one solid while it is cut down. The zero value is ready for
// [Clipper.Load], and allocates nothing once warm, except for what it returns.
type Clipper struct {
	planes  []Plane // including some that no longer make a face
	corners []corner
	reach   float64 // no coordinate is larger

	sides    []int8
	removed  []int32
	perPlane []int32
	other    *Clipper
}

// Load starts on s.
func (c *Clipper) Load(s *Solid) {
	c.planes = append(c.planes[:0], s.planes...)
	c.corners = append(c.corners[:0], s.corners...)
	c.reach = reachOf(s.bounds)
}

// Crop keeps what is inside p. If that has no volume, it changes nothing and
// returns false.
func (c *Clipper) Crop(p Plane) bool {
	inside, outside := c.classify(&p)
	if inside && outside {
		c.cut(&p)
	}
	return inside
}

// CropAll keeps what is inside all the planes. If that has no volume it returns
// false, and leaves some of the cuts made.
func (c *Clipper) CropAll(planes []Plane) bool {
	for i := range planes {
		if !c.Crop(planes[i]) {
			return false
		}
	}
	return true
}

// classify finds each corner's side of p, and whether any is strictly on each.
func (c *Clipper) classify(p *Plane) (inside, outside bool) {
	c.sides = resize(c.sides, len(c.corners))
	sides := c.sides
	doubt := sideError * norm1(p.Normal) * c.reach
	normal, offset := p.Normal, p.Offset
	var in, out int8
	for i := range c.corners {
		v := &c.corners[i]
		height := normal.Dot(v.position) - offset
		side := 1 - 2*int8(math.Float64bits(height)>>63)
		if math.Abs(height) <= doubt {
			side = exactSide(&c.planes[v.planes[0]], &c.planes[v.planes[1]], &c.planes[v.planes[2]], p)
		}
		sides[i] = side
		in |= side
		out |= -side
	}
	return in < 0, out < 0
}

// cut replaces the corners that are not strictly inside p by one on each edge that
// leads to them. Such an edge crosses p, so its two planes and p meet in a point,
// and a face that p only touches goes altogether.
func (c *Clipper) cut(p *Plane) {
	plane := int32(len(c.planes))
	c.planes = append(c.planes, *p)
	c.perPlane = resize(c.perPlane, len(c.planes))
	c.removed = c.removed[:0]
	old := len(c.corners)
	for i, side := range c.sides {
		if side < 0 {
			continue
		}
		c.removed = append(c.removed, int32(i))
		for k := range 3 {
			gone := &c.corners[i]
			kept := gone.next[k]
			if c.sides[kept] >= 0 {
				continue
			}
			a, b := gone.planes[following[k]], gone.planes[following[k+1]]
			position := gone.position
			if side > 0 {
				position = meet(p, &c.planes[a], &c.planes[b])
			}
			added := int32(len(c.corners))
			c.corners[kept].relink(int32(i), added)
			c.perPlane[a] = added
			c.corners = append(c.corners, corner{position: position, planes: [3]int32{plane, a, b}, next: [3]int32{kept}})
		}
	}
	for i := old; i < len(c.corners); i++ {
		next := c.perPlane[c.corners[i].planes[2]]
		c.corners[i].next[1] = next
		c.corners[next].next[2] = int32(i)
	}
	c.fillGaps()
}

func (c *corner) relink(from, to int32) {
	switch from {
	case c.next[0]:
		c.next[0] = to
	case c.next[1]:
		c.next[1] = to
	default:
		c.next[2] = to
	}
}

// fillGaps moves the last corners into the places of the removed ones.
func (c *Clipper) fillGaps() {
	for _, gap := range slices.Backward(c.removed) {
		last := int32(len(c.corners) - 1)
		if gap != last {
			c.corners[gap] = c.corners[last]
			for _, next := range c.corners[gap].next {
				c.corners[next].relink(last, gap)
			}
		}
		c.corners = c.corners[:last]
	}
}

// Solid returns a copy of what is left. Its planes are in the order they came.
func (c *Clipper) Solid() *Solid {
	c.perPlane = resize(c.perPlane, len(c.planes))
	clear(c.perPlane)
	for i := range c.corners {
		for _, plane := range c.corners[i].planes {
			c.perPlane[plane] = 1
		}
	}
	s := &Solid{
		planes:  make([]Plane, 0, len(c.corners)/2+2), // by Euler's formula
		corners: slices.Clone(c.corners),
		bounds:  geom.EmptyBox(),
	}
	for plane, used := range c.perPlane {
		if used != 0 {
			c.perPlane[plane] = int32(len(s.planes))
			s.planes = append(s.planes, c.planes[plane])
		}
	}
	for i := range s.corners {
		v := &s.corners[i]
		v.planes = [3]int32{c.perPlane[v.planes[0]], c.perPlane[v.planes[1]], c.perPlane[v.planes[2]]}
		s.bounds = s.bounds.Include(v.position)
	}
	return s
}

// Intersect returns the part of s inside all the planes, and false if it has no volume.
func (c *Clipper) Intersect(s *Solid, planes []Plane) (*Solid, bool) {
	c.Load(s)
	if !c.CropAll(planes) {
		return nil, false
	}
	if len(c.planes) == len(s.planes) {
		return s, true
	}
	return c.Solid(), true
}
