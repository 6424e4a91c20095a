package remnant

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/bvh"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/mesh"
)

// A cell is a convex region in which a skin is drawn.
type cell struct {
	*source
	region *convex.Solid
	planes []geom.Plane
	// bounds are grown by the tolerance.
	bounds  geom.Box
	filling filling
	// claims are in order of triangle.
	claims []claim
}

// A face is a flat stretch of surface that is dressed alike all over.
type face struct {
	faceKey
	normal   geom.Vec3
	outlines []outline
}

type faceKey struct {
	skin *skin
	// leader is a triangle of the skin, or isCap. Only a cap has a plane, which is rounded.
	leader int32
	plane  [4]int64
}

const isCap = -1

// drawing finds the faces of some parts, within a box.
type drawing struct {
	*Model
	// The scalpel has no tolerance but for rounding.
	knife, scalpel knife
	box            geom.Box
	// sides are those of the box, if it crops anything.
	sides []geom.Plane
	cells []cell
	// whole marks the triangles that one cell has claimed all of.
	whole map[skinTriangle]bool

	faces  []face
	places map[faceKey]int

	boundary  convex.Boundary
	triangles []int32
	rivals    []rival
	pieces    []outline
}

// A rival is a cell that takes from another the polygons that are inside it.
type rival struct {
	*cell
	tie tie
}

// Draw returns the surface of some parts as one mesh, with a point of the model as its origin.
func (m *Model) Draw(parts []Part, origin geom.Vec3) *mesh.Mesh {
	return m.draw(parts, &region{box: m.everywhere()}, origin)
}

func (m *Model) draw(parts []Part, r *region, origin geom.Vec3) *mesh.Mesh {
	d := drawing{
		Model: m, knife: knife{tolerance: m.tolerance}, scalpel: knife{tolerance: 0x1p-20 * m.tolerance}, box: r.box.Grown(m.tolerance),
		whole: map[skinTriangle]bool{}, places: map[faceKey]int{},
	}
	if r.box != m.everywhere() {
		d.sides = unitPlanes(convex.NewBox(r.box, 0))
	}
	d.findCells(parts)
	boxes := make([]geom.Box, len(d.cells))
	for i := range d.cells {
		boxes[i] = d.cells[i].bounds
		d.findClaims(&d.cells[i])
	}
	tree := bvh.Build(boxes)
	var near []int32
	for i := range d.cells {
		near = tree.AppendOverlaps(near[:0], boxes[i].Intersection(d.box))
		slices.Sort(near)
		d.findRivals(i, near, false)
		d.addSkin(i, near)
		if d.cells[i].filling != empty {
			d.findRivals(i, near, true)
			d.addCaps(&d.cells[i])
		}
	}
	return d.stitched(r).dress(d.faces, origin)
}

// stitched closes the cracks that features as small as the tolerance can leave, by trying coarser ones that swallow them.
func (d *drawing) stitched(r *region) *stitching {
	first := stitch(d.faces, r.seams, d.tolerance)
	if slices.ContainsFunc(d.cells, func(c cell) bool { return !c.skin.closed }) || first.closedWithin(r.box) {
		return first
	}
	for _, factor := range [...]float64{4, 16, 64} {
		if s := stitch(d.faces, r.seams, float64(factor*d.tolerance)); s.closedWithin(r.box) {
			return s
		}
	}
	return first
}

func (d *drawing) findCells(parts []Part) {
	add := func(s *source, solid *convex.Solid, matter filling) {
		if bounds := solid.Bounds().Grown(d.tolerance); bounds.Overlaps(d.box) {
			d.cells = append(d.cells, cell{source: s, region: solid, planes: unitPlanes(solid), bounds: bounds, filling: matter})
		}
	}
	var clipper convex.Clipper
	for _, p := range parts {
		s := d.sourceOf(p)
		add(s, p.Solid, s.filling)
		beyond := s.filling
		if beyond == full {
			beyond = empty
		}
		for i := range s.fringes {
			if share, ok := s.fringes[i].share(&clipper, p.Solid); ok && thicker(share, d.tolerance) {
				add(s, share, beyond)
			}
		}
	}
}

// findRivals lists the cells that hide a cell's skin or caps, or that draw them in its place.
func (d *drawing) findRivals(place int, near []int32, caps bool) {
	c := &d.cells[place]
	d.rivals = d.rivals[:0]
	for _, i := range near {
		other, earlier := &d.cells[i], int(i) < place
		switch alike := other.skin == c.skin; {
		case other == c, alike && (!caps || other.filling == empty):
		case earlier && (alike || other.skin.hides && c.skin.hides):
			d.rivals = append(d.rivals, rival{other, touched})
		case alike || other.skin.hides:
			d.rivals = append(d.rivals, rival{other, faced})
		}
	}
}

// exposed returns what the box and the rivals leave of a polygon. It is valid until the next call.
func (d *drawing) exposed(o outline, normal geom.Vec3) []outline {
	if o = d.knife.clip(o, normal, d.sides, owned); o == nil {
		return nil
	}
	bounds := o.bounds()
	d.pieces = append(d.pieces[:0], o)
	for _, r := range d.rivals {
		if r.bounds.Overlaps(bounds) {
			d.pieces = d.knife.subtract(d.pieces, normal, r.cell, r.tie)
		}
	}
	return d.pieces
}

func (d *drawing) add(key faceKey, normal geom.Vec3, o outline) {
	place, ok := d.places[key]
	if !ok {
		place, d.places[key] = len(d.faces), len(d.faces)
		d.faces = append(d.faces, face{faceKey: key, normal: normal})
	}
	d.faces[place].outlines = append(d.faces[place].outlines, slices.Clone(o))
}

// liesOn reports whether a polygon is part of a face of a solid, as that of a cut which only shaved it is.
func (d *drawing) liesOn(solid *convex.Solid, o outline, normal geom.Vec3) bool {
	return slices.ContainsFunc(solid.Planes(), func(p convex.Plane) bool {
		if along := p.Normal.Dot(normal); along <= 0 || along*along < 0.99*p.Normal.LenSq() {
			return false
		}
		low, _ := o.span(new(p.Normalized()))
		return low >= -d.tolerance
	})
}

func (d *drawing) addCaps(c *cell) {
	d.boundary.Set(c.region)
	var o outline
	for _, side := range d.boundary.Faces {
		o = o[:0]
		for _, v := range side.Vertices {
			o = append(o, d.boundary.Vertices[v])
		}
		plane := side.Plane.Normalized()
		if c.skin.flush && (side.Plane.Unit == 0 || d.liesOn(c.solid, o, plane.Normal)) {
			continue
		}
		n, round := plane.Normal.Scale(1<<24), func(x float64) int64 { return int64(math.Round(x)) }
		key := faceKey{c.skin, isCap, [4]int64{round(n.X), round(n.Y), round(n.Z), round(4 * plane.Offset / d.tolerance)}}
		for _, piece := range d.exposed(o, plane.Normal) {
			if c.skin.flush {
				d.add(key, plane.Normal, piece)
			} else {
				d.eachInside(c, piece, plane, func(inside outline) { d.add(key, plane.Normal, inside) })
			}
		}
	}
}
