package destruct

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/statics"
	"github.com/scree3d/scree/internal/solids/convex"
)

// collapse works out what a structure's failed bonds make of each of its members.
type collapse struct {
	*part
	*structure
	// lumps groups the cells of one member that stay together. Those that stay where they are have the root 0.
	lumps disjoint.Sets
	// spalls has, by cell, the planes beyond which it is ground to rubble.
	spalls map[int32][]convex.Plane
}

// collapse cuts off what nothing holds any longer, or has been crushed, and reports whether there was any.
func (p *part) collapse(s *structure) (fell bool, err error) {
	islands, main := s.Islands(), int32(0)
	if s.Free {
		main = 1
	}
	for cell := int32(1); int(cell) < len(s.Cells) && !fell; cell++ {
		fell = islands.Root(cell) != main
	}
	if !fell && !slices.ContainsFunc(s.Bonds, func(b statics.Bond) bool { return b.Crushed }) {
		return false, nil
	}
	c := collapse{p, s, nil, map[int32][]convex.Plane{}}
	c.findLumps()
	c.findSpalls()
	welds := c.findWelds()
	// The cuts are all planned first, since making one outdates the structure.
	var cuts []Cut
	for _, m := range s.members {
		if cut, ok := c.plan(m); ok {
			cuts = append(cuts, cut)
		}
	}
	for i := range s.Bonds {
		s.Bonds[i].Crushed = false
	}
	heirs := map[uint64][]uint64{}
	for _, cut := range cuts {
		event, fault := p.apply(p.find(cut.body), cut, nil)
		err = cmp.Or(err, fault)
		for _, fragment := range event.Fragments {
			heirs[cut.body] = append(heirs[cut.body], uint64(fragment.ID()))
		}
	}
	for _, m := range s.members {
		if r := p.find(m.id); r != nil && !p.world.Body(m.slot).IsDynamic() {
			p.book(m.slot, 1, true).Due = p.world.Steps + 1
		}
	}
	return true, cmp.Or(err, p.weld(welds, heirs))
}

func (c *collapse) memberOf(cell int32) *member { return c.blockOf[cell].member }

func (c *collapse) loose(cell int32) bool { return c.Islands().Root(cell) != 0 }

// findLumps parts what is loose at its cracks, which hold nothing together once it moves.
func (c *collapse) findLumps() {
	if c.Free {
		c.lumps = slices.Clone(c.Islands())
		volumes, largest := make([]float64, len(c.Cells)), int32(0)
		for cell := int32(1); int(cell) < len(c.Cells); cell++ {
			root := c.lumps.Root(cell)
			if volumes[root] += c.Cells[cell].Weight; volumes[root] > volumes[largest] {
				largest = root
			}
		}
		c.lumps.Unite(0, largest)
		return
	}
	c.lumps = disjoint.New(len(c.Cells))
	for cell := range int32(len(c.Cells)) {
		if !c.loose(cell) {
			c.lumps.Unite(0, cell)
		}
	}
	for i := range c.Bonds {
		if b := &c.Bonds[i]; b.A != 0 && !b.Cracked() && c.memberOf(b.A) == c.memberOf(b.B) {
			c.lumps.Unite(b.A, b.B)
		}
	}
}

// whole reports whether all of a member is one lump.
func (c *collapse) whole(m *member) bool {
	for cell := m.firstCell + 1; cell < m.endCell; cell++ {
		if c.lumps.Root(cell) != c.lumps.Root(m.firstCell) {
			return false
		}
	}
	return true
}

// findSpalls grinds up what was crushed, or it would go on bearing. It does the same to a little of each upright
// fracture, since pieces that fit exactly would wedge each other as they turn.
func (c *collapse) findSpalls() {
	down := c.world.Gravity.Unit()
	for i := range c.Bonds {
		b := &c.Bonds[i]
		switch {
		case b.Crushed:
			c.spall(c.crushedSide(i), b, b.Width()*max(c.Readings[i].Usage, 1))
		case c.Free || b.Limits.Tension == 0 || c.lumps.Root(b.A) == c.lumps.Root(b.B) || math.Abs(b.Normal.Dot(down)) > 0.5:
		case b.A != 0 && c.memberOf(b.A) != c.memberOf(b.B):
		case c.lumps.Root(b.B) == 0:
			c.spall(b.A, b, b.Width()/4)
		case b.A != 0 || !c.whole(c.memberOf(b.B)):
			c.spall(b.B, b, b.Width()/4)
		}
	}
}

// crushedSide returns the cell of a bond that is weaker, or else narrower.
func (c *collapse) crushedSide(bond int) int32 {
	b := &c.Bonds[bond]
	if b.A == 0 {
		return b.B
	}
	girth := func(number int32) float64 { return c.cell(number).volume / c.seams[bond].reach(c.cell(number)) }
	if cmp.Or(cmp.Compare(c.memberOf(b.A).inner.Compression, c.memberOf(b.B).inner.Compression), cmp.Compare(girth(b.A), girth(b.B))) < 0 {
		return b.A
	}
	return b.B
}

// spall marks a cell to lose what is within a depth of a bond, which may be all of it.
func (c *collapse) spall(number int32, b *statics.Bond, depth float64) {
	m, outwards := c.memberOf(number), b.Normal
	if number == b.B {
		outwards = outwards.Neg()
	}
	depth = min(depth, 2*math.Abs(b.Center.Sub(c.cell(number).center).Dot(outwards)))
	plane := m.family.grid().Snap(m.frame.ApplyInverse(b.Center.AddScaled(outwards, -depth)), m.frame.Unrotate(outwards))
	const most = 8
	if planes := c.spalls[number]; len(planes) < most && !slices.ContainsFunc(planes, func(p convex.Plane) bool { return p.Normal == plane.Normal }) {
		c.spalls[number] = append(planes, plane)
	}
}

// plan returns the cut of a member, unless it stays as it is.
func (c *collapse) plan(m *member) (cut Cut, ok bool) {
	var numbers map[int32]int32
	groups, spalled := make([]int32, m.endCell-m.firstCell), false
	var middle geom.Vec3
	count := 0.0
	for i := range groups {
		cell := m.firstCell + int32(i)
		root := c.lumps.Root(cell)
		if root != 0 {
			if numbers == nil {
				numbers = map[int32]int32{}
			}
			numbers[root] = cmp.Or(numbers[root], firstLoose+int32(len(numbers)))
			groups[i] = numbers[root]
		}
		if spalled = spalled || c.spalls[cell] != nil; root != 0 || c.spalls[cell] != nil {
			count++
			middle = middle.Lerp(c.cell(cell).center, 1/count)
		}
	}
	if count == 0 {
		return cut, false
	}
	cut = m.record.nextCut(ByLoad, m.frame.ApplyInverse(middle))
	if b := c.world.Body(m.slot); !spalled && c.whole(m) && m.motion == body.Static {
		if _, err := loosened(b, false); err == nil {
			return cut, true
		}
	}
	for _, b := range m.blocks {
		splits := c.appendSplits(nil, b, 0, groups[b.first-m.firstCell:])
		if len(splits) > 1 || splits[0].group != stays {
			cut.partings = append(cut.partings, parting{int(b.place), splits})
		}
	}
	return cut, true
}

// appendSplits appends as little of a block's tree, from a fork down, as sorts its cells into their groups.
func (c *collapse) appendSplits(dst []split, b *block, at int32, groups []int32) []split {
	f, plain := &b.forks[at], true
	for i := f.first; i < f.end && plain; i++ {
		plain = groups[i] == groups[f.first] && c.spalls[b.first+i] == nil
	}
	switch {
	case plain:
		return append(dst, split{group: groups[f.first]})
	case f.outer != 0:
		dst = c.appendSplits(append(dst, split{f.plane, forked}), b, at+1, groups)
		return c.appendSplits(dst, b, f.outer, groups)
	}
	for _, plane := range c.spalls[b.first+f.first] {
		dst = append(dst, split{plane.Flipped(), forked}, split{group: rubble})
	}
	return append(dst, split{group: groups[f.first]})
}
