package destruct

import (
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/solids/convex"
)

// lattice is the planes at which the stress is found in one convex part of the first shape, and along which it can
// fail. All that is cut from the part keeps them, so that a crack stays where it is. It never changes once shared.
type lattice struct {
	latticeFrame
	// lines has the offsets of the planes from Middle along each axis, in rising order.
	lines [3][]float64
}

// latticeFrame is stored in snapshots.
type latticeFrame struct {
	Axes   [3]geom.Vec3
	Middle geom.Vec3
	// Spacing is that of the planes along each axis, before any was moved.
	Spacing [3]float64
}

const (
	// cellsAlong and cellsAcross are about how many cells a beam and a plate get.
	cellsAlong, cellsAcross = 16, 36
	mostLines, mostCells    = 255, 4096
)

// newLattice returns nil for a part that is one cell. Size is zero for the default.
func (t *tools) newLattice(solid *convex.Solid, size float64) (*lattice, error) {
	l := &lattice{}
	l.Axes = axesOf(t.facetsOf(solid, new(form.IdentityFrame())), solid)
	var extents [3]float64
	for i, axis := range l.Axes {
		low, high := solid.Extent(axis)
		extents[i], l.Middle = high-low, l.Middle.AddScaled(axis, (low+high)/2)
	}
	if size == 0 {
		size = cellSizeFor(extents)
	}
	cells := 1.0
	for i, extent := range extents {
		count := max(math.Round(extent/size), 1)
		if count > 2 { // an even number puts a plane at the middle of a span
			count = 2 * math.Round(extent/size/2)
		}
		if cells *= count; count > mostLines || cells > mostCells {
			return nil, fmt.Errorf("the cell size %g makes over %d cells of one part, or over %d in a row", size, mostCells, mostLines)
		}
		l.Spacing[i] = extent / count
		for k := 1.0; k < count; k++ {
			l.lines[i] = append(l.lines[i], extent*(k/count-0.5))
		}
	}
	if cells == 1 {
		return nil, nil
	}
	return l, nil
}

// cellSizeFor leaves a brick whole, and cuts no beam finer than it is wide, or plate than thrice its thickness, unless it is a large block.
func cellSizeFor(extents [3]float64) float64 {
	slices.Sort(extents[:])
	const stubby, block = 3.5, 1.0 // a ratio, and metres
	size := max(min(3*extents[0], extents[1]), extents[2]/cellsAlong, math.Sqrt(extents[1]*extents[2]/cellsAcross))
	if extents[2] <= stubby*extents[0] {
		size = extents[2]
	}
	return min(size, max(extents[2]/4, block))
}

// axesOf returns the normal of a solid's largest face, and two more along which its box is least.
func axesOf(f facets, solid *convex.Solid) (axes [3]geom.Vec3) {
	axes[0] = geom.Vec3{X: 1}
	most := 0.0
	for _, face := range f.faces {
		if area := areaOf(face.points); area > most {
			axes[0], most = face.Normal, area
		}
	}
	axes[1], axes[2] = axes[0].Basis()
	least := math.Inf(1)
	for _, face := range f.faces {
		if along := axes[0].Cross(face.Normal); along.Len() > 0.1 {
			along = along.Unit()
			across := axes[0].Cross(along)
			low, high := solid.Extent(along)
			near, far := solid.Extent(across)
			if area := float64((high - low) * (far - near)); area < least*(1-1e-6) {
				axes[1], axes[2], least = along, across, area
			}
		}
	}
	return axes
}

// split returns the plane that best halves a solid, or false if it is one cell.
func (l *lattice) split(solid *convex.Solid, grid convex.Grid) (plane convex.Plane, ok bool) {
	if l == nil {
		return plane, false
	}
	most := 0
	for i, axis := range l.Axes {
		if len(l.lines[i]) == 0 {
			continue
		}
		low, high := solid.Extent(axis)
		if high-low < 0.9*l.Spacing[i] {
			continue
		}
		middle, margin := axis.Dot(l.Middle), float64(0.1*l.Spacing[i])
		first, _ := slices.BinarySearch(l.lines[i], low-middle+margin)
		end, _ := slices.BinarySearch(l.lines[i], high-middle-margin)
		if end-first > most {
			most, plane = end-first, grid.Snap(l.Middle.AddScaled(axis, l.lines[i][(first+end)/2]), axis)
		}
	}
	return plane, most > 0
}

// alignedTo returns a lattice whose planes have each moved to the nearest of some points within half a cell, if there is one.
func (l *lattice) alignedTo(marks []geom.Vec3) *lattice {
	aligned := &lattice{latticeFrame: l.latticeFrame}
	for i, axis := range l.Axes {
		lines := slices.Clone(l.lines[i])
		for k, line := range l.lines[i] {
			reach := l.Spacing[i] / 2
			for _, mark := range marks {
				offset := mark.Sub(l.Middle).Dot(axis)
				if distance := math.Abs(offset - line); distance < reach && (k == 0 || offset-lines[k-1] > l.Spacing[i]/4) {
					lines[k], reach = offset, distance
				}
			}
		}
		aligned.lines[i] = lines
	}
	return aligned
}

// layLattices gives a new family's parts theirs.
func (t *tools) layLattices(f *family, parts []*piece) (err error) {
	if !f.Strength.Given {
		return nil
	}
	f.lattices = make([]*lattice, len(parts))
	for i, piece := range parts {
		if f.lattices[i], err = t.newLattice(piece.solid, f.CellSize); err != nil {
			return err
		}
	}
	return nil
}

func (f *family) latticeOf(p *piece) *lattice {
	if uint(p.source) < uint(len(f.lattices)) {
		return f.lattices[p.source]
	}
	return nil
}

// aligned returns the family of an uncut static body, with planes at the edges of what its parts lie against. That is where a beam breaks.
func (p *part) aligned(r *record) *family {
	if r.Cuts > 0 || !slices.ContainsFunc(r.family.lattices, func(l *lattice) bool { return l != nil }) {
		return r.family
	}
	f, slot := *r.family, p.slotOf(r)
	own := p.world.Body(slot)
	frame, gap := familyFrame(r, own), f.seamGap()
	f.lattices = slices.Clone(f.lattices)
	for _, piece := range r.parts {
		l := f.latticeOf(piece)
		if l == nil {
			continue
		}
		solid := p.tools.facetsOf(piece.solid, &frame)
		box := solid.box.Grown(gap)
		var marks []geom.Vec3
		for _, other := range p.footingOf(append(p.fixedIn(box, own), slot), box).solids {
			if _, touches, _ := p.tools.abut(&solid, &other.facets, gap, 2*gap); touches {
				for _, point := range p.tools.patch.Points {
					marks = append(marks, frame.ApplyInverse(point))
				}
			}
		}
		f.lattices[piece.source] = l.alignedTo(marks)
	}
	f.seal()
	return &f
}
