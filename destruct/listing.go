package destruct

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/statics"
	"github.com/scree3d/scree/internal/motion/table"
)

// listing is a structure's cells and bonds as they were before a change. Copying those of an untouched block from
// here gives the same as reading its cells and seams, which lie all over memory, and is several times quicker.
type listing struct {
	origin  geom.Vec3
	cells   []statics.Site
	blockOf []*block
	keys    []uint64
	bonds   []statics.Bond
	seams   []*seam
	// renumbered gives each cell that is still there its new number.
	renumbered []int32
	// blocks is memory for those of the new members.
	blocks []*block
}

// number lists the cells and the bonds of a structure's members.
func (old *listing) number(s *structure) {
	old.origin = s.Origin
	table.Copy(&old.cells, s.Cells)
	table.Copy(&old.blockOf, s.blockOf)
	table.Copy(&old.keys, s.keys)
	table.Copy(&old.bonds, s.Bonds)
	table.Copy(&old.seams, s.seams)
	table.Zero(&old.renumbered, len(s.Cells))

	s.Cells, s.blockOf, s.keys = append(s.Cells[:0], statics.Site{}), append(s.blockOf[:0], nil), append(s.keys[:0], 0)
	s.Bonds, s.seams = s.Bonds[:0], s.seams[:0]
	s.Origin, s.Free, s.stressed = s.members[0].blocks[0].cells[0].center, s.members[0].motion == body.Dynamic, false
	blocks := old.blocks[:0]
	for _, m := range s.members {
		m.outdate()
		m.structure, s.stressed, blocks = s, s.stressed || m.family.stressed(), append(blocks, m.blocks...)
	}
	const ahead = 12
	for i, b := range blocks {
		kernel.Prefetch(blocks[min(i+ahead, len(blocks)-1)])
		old.listCells(s, b)
	}
	for i, b := range blocks {
		kernel.Prefetch(blocks[min(i+ahead, len(blocks)-1)])
		old.listBonds(s, b)
	}
	for _, m := range s.members {
		first, last := m.blocks[0], m.blocks[len(m.blocks)-1]
		m.firstCell, m.endCell, m.firstBond, m.endBond = first.first, last.first+int32(len(last.cells)), first.firstBond, last.endBond
		s.recallWounds(m)
	}
	table.Resize(&s.Loads, len(s.Cells))
	table.Resize(&s.Moves, len(s.Cells))
	s.outdated, s.readAt = false, 0
	s.Changed()
	old.blocks = blocks
	// They would keep alive what has been cut away.
	clear(old.blocks)
	clear(old.blockOf)
	clear(old.bonds)
	clear(old.seams)
}

func (old *listing) listCells(s *structure, b *block) {
	was := int(b.first)
	listed := was < len(old.blockOf) && old.blockOf[was] == b
	if !listed || s.Origin != old.origin {
		b.listedIn = nil
	}
	b.first = int32(len(s.Cells))
	for i := range b.cells {
		number := int32(len(s.Cells))
		if listed {
			old.renumbered[was+i] = number
		}
		if b.listedIn == s {
			s.Cells, s.keys = append(s.Cells, old.cells[was+i]), append(s.keys, old.keys[was+i])
		} else {
			c := &b.cells[i]
			s.Cells, s.keys = append(s.Cells, statics.Site{At: c.center.Sub(s.Origin), Weight: c.volume, Gyration: c.gyration}), append(s.keys, c.key)
		}
		s.Cells[number].Cell, s.blockOf = number, append(s.blockOf, b)
	}
}

// listBonds adds those that a block keeps, with no wounds.
func (old *listing) listBonds(s *structure, b *block) {
	first := len(s.Bonds)
	if b.listedIn == s {
		s.Bonds, s.seams = append(s.Bonds, old.bonds[b.firstBond:b.endBond]...), append(s.seams, old.seams[b.firstBond:b.endBond]...)
		for i := first; i < len(s.Bonds); i++ {
			bond := &s.Bonds[i]
			bond.A, bond.B, bond.Wound, bond.Crushed = old.renumbered[bond.A], old.renumbered[bond.B], statics.Wound{}, false
		}
	} else {
		slices.SortFunc(b.links, func(x, y *link) int { return compareBlocks(x.blocks[1], y.blocks[1]) })
		s.addBonds(b.seams, b, b)
		for _, l := range b.links {
			if l.blocks[0] == b {
				s.addBonds(l.seams, b, l.blocks[1])
			}
		}
	}
	b.listedIn, b.firstBond, b.endBond = s, int32(first), int32(len(s.Bonds))
}

func (s *structure) addBonds(seams []seam, from, to *block) {
	for i := range seams {
		seam := &seams[i]
		bond := statics.Bond{B: to.first + seam.cells[1], Section: &seam.Section, Limits: seam.limits, Stiffness: seam.stiffness}
		if seam.cells[0] != groundCell {
			bond.A = from.first + seam.cells[0]
		}
		s.Bonds, s.seams = append(s.Bonds, bond), append(s.seams, seam)
	}
}

// recallWounds gives a member's bonds the wounds in its record.
func (s *structure) recallWounds(m *member) {
	wounds := m.record.wounds
	for i := m.firstBond; i < m.endBond && len(wounds) > 0; i++ {
		if at, ok := slices.BinarySearchFunc(wounds, s.seams[i].key, func(w wound, key uint64) int { return cmp.Compare(w.Key, key) }); ok {
			s.Bonds[i].Wound = wounds[at].Wound
		}
	}
}
