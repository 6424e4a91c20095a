package destruct

import (
	"fmt"
	"slices"

	"github.com/scree3d/scree/internal/solids/convex"
)

// parting is how a failure divides one part of a body. It has the planes themselves, so a replica needs to know nothing of stress.
type parting struct {
	place int
	// splits is a tree: each fork comes before its inner side, and then its outer.
	splits []split
}

type split struct {
	plane convex.Plane
	group int32
}

// What becomes of a leaf. Each group from firstLoose on is one fragment.
const (
	forked = iota - 1
	stays
	rubble
	firstLoose
)

// part makes the cut's partings.
func (d *division) part() error {
	trees, groups := make(map[*piece][]split, len(d.cut.partings)), int32(firstLoose)
	for _, p := range d.cut.partings {
		if p.place >= len(d.parts) {
			return fmt.Errorf("the cut divides part %d, and it has %d", p.place, len(d.parts))
		}
		trees[d.parts[p.place]] = p.splits
		for _, s := range p.splits {
			groups = max(groups, s.group+1)
		}
	}
	if err := d.mirror(); err != nil {
		return err
	}
	sorted := make([][]*piece, groups)
	for place, p := range d.parts {
		if splits := trees[p]; splits != nil {
			d.gone[place] = true
			d.sortOut(sorted, p, p.solid, splits)
		}
	}
	for _, group := range sorted[rubble:] {
		d.lost = append(d.lost, group...)
	}
	for _, p := range sorted[stays] {
		d.keep(p)
	}
	for _, group := range sorted[firstLoose:] {
		if len(group) > 0 {
			d.release(group)
		}
	}
	for _, p := range sorted[rubble] {
		d.grind(p)
	}
	d.crumble()
	return d.rebuild()
}

// sortOut sorts a solid, which may be nil, by the tree at the start of splits, and returns what follows that.
func (d *division) sortOut(sorted [][]*piece, from *piece, solid *convex.Solid, splits []split) []split {
	s := splits[0]
	if s.group != forked {
		if solid != nil {
			sorted[s.group] = append(sorted[s.group], from.cutTo(solid))
		}
		return splits[1:]
	}
	var inner, outer *convex.Solid
	if solid != nil {
		inner, outer = d.halve(solid, s.plane)
	}
	return d.sortOut(sorted, from, outer, d.sortOut(sorted, from, inner, splits[1:]))
}

// grind makes a few bits of rubble of a part.
func (d *division) grind(p *piece) {
	bits, length := 2, p.solid.Bounds().Size().MaxComponent()
	if p.solid.Volume() > length*length*length/4 {
		bits = 4
	}
	region, first := convex.RegionOf([]*convex.Solid{p.solid}), len(d.fragments)
	voronoi := convex.Voronoi{Lattice: d.family.grid().Lattice(region.Scatter(d.random, bits, nil))}
	for site := range voronoi.Sites {
		if d.clipper.Load(p.solid); voronoi.Crop(&d.clipper, site) {
			d.release([]*piece{p.cutTo(d.clipper.Solid())})
		}
	}
	for i := range d.fragments[first:] {
		d.fragments[first+i].rubble = true
	}
}

// planesFit reports whether all of a cut's planes are on a grid, as exact cutting needs.
func (c *Cut) planesFit(unit float64) bool {
	return !slices.ContainsFunc(c.hole, func(p convex.Plane) bool { return p.Unit != unit }) &&
		!slices.ContainsFunc(c.partings, func(p parting) bool {
			return slices.ContainsFunc(p.splits, func(s split) bool { return s.group == forked && s.plane.Unit != unit })
		})
}
