package remnant

import (
	"slices"

	"github.com/scree3d/scree/geom"
)

// A claim is the part of a triangle of its skin that is in a cell.
type claim struct {
	triangle int32
	// outline is nil for all of it.
	outline outline
}

type skinTriangle struct {
	skin     *skin
	triangle int32
}

// findClaims takes the triangles a few at a time. Those that follow each other mostly lie together, and few of a hull's planes pass between them.
func (d *drawing) findClaims(c *cell) {
	const batch = 24
	s := c.skin
	d.triangles = slices.DeleteFunc(s.index.Tree.AppendOverlaps(d.triangles[:0], c.bounds.Intersection(d.box)), func(t int32) bool {
		return d.whole[skinTriangle{s, t}]
	})
	slices.Sort(d.triangles)
	corners := new([3]geom.Vec3)
	var planes []geom.Plane
	for triangles := range slices.Chunk(d.triangles, batch) {
		box := geom.EmptyBox()
		for _, t := range triangles {
			*corners = s.corners(t)
			box = box.Include(corners[0]).Include(corners[1]).Include(corners[2])
		}
		planes = appendNotAround(planes[:0], c.planes, box.Grown(float64(2*d.tolerance)))
		for _, t := range triangles {
			*corners = s.corners(t)
			switch o := d.within(corners[:], s.areaVector(s.leader[t]), planes); {
			case o == nil:
			case &o[0] == &corners[0]:
				c.claims, d.whole[skinTriangle{s, t}] = append(c.claims, claim{triangle: t}), true
			case !o.thinnerThan(d.tolerance):
				c.claims = append(c.claims, claim{t, o})
			}
		}
	}
}

// appendNotAround appends the planes that do not have all of a box behind them.
func appendNotAround(dst, planes []geom.Plane, box geom.Box) []geom.Plane {
	center, half := box.Center(), box.Size().Scale(0.5)
	for _, plane := range planes {
		if height, reach := plane.SignedDistance(center), plane.Normal.Abs().Dot(half); height > reach {
			return append(dst[:0], plane)
		} else if height > -reach {
			dst = append(dst, plane)
		}
	}
	return dst
}

// within returns no less of a triangle than is behind all the planes. Where a plane grazes it, a
// little height is a wide strip. So the tolerance only spares the whole, and any cut is exact.
func (d *drawing) within(triangle outline, normal geom.Vec3, planes []geom.Plane) outline {
	o := triangle
	for i := range planes {
		plane := &planes[i]
		low, high := triangle.span(plane)
		if high <= d.tolerance {
			if low >= -d.tolerance && normal.Dot(plane.Normal) <= 0 {
				return nil
			}
			continue
		}
		if low, high = o.span(plane); low >= -d.scalpel.tolerance {
			return nil
		}
		if high > d.scalpel.tolerance {
			o = d.scalpel.behind(o, *plane)
		}
	}
	return o
}

// addSkin adds what a cell claims, and no earlier one does.
func (d *drawing) addSkin(place int, near []int32) {
	c := &d.cells[place]
	s := c.skin
	var taken cell
	for _, own := range c.claims {
		o, leader := own.outline, s.leader[own.triangle]
		normal := s.areaVector(leader).Unit()
		if o == nil {
			corners := s.corners(own.triangle)
			o = corners[:]
		} else if d.whole[skinTriangle{s, own.triangle}] {
			continue
		}
		pieces := d.exposed(o, normal)
		for _, i := range near {
			if int(i) >= place || own.outline == nil {
				break
			}
			other := &d.cells[i]
			at, shared := slices.BinarySearchFunc(other.claims, own.triangle, func(c claim, t int32) int { return int(c.triangle - t) })
			if shared && other.skin == s {
				theirs := other.claims[at].outline
				taken.bounds, taken.planes = theirs.bounds().Grown(d.tolerance), d.knife.appendFences(taken.planes[:0], theirs, normal)
				pieces = d.knife.subtract(pieces, normal, &taken, touched)
			}
		}
		for _, piece := range pieces {
			if normal != (geom.Vec3{}) {
				d.add(faceKey{skin: s, leader: leader}, normal, piece)
			}
		}
	}
}
