package destruct

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/statics"
	"github.com/scree3d/scree/internal/motion/table"
)

// structure is the static bodies that are bonded together, or else one body that moves.
type structure struct {
	statics.Frame
	// members are in order of slot.
	members []*member
	// blockOf is by cell, and seams by bond.
	blockOf []*block
	seams   []*seam
	// stressed says that some member has a strength.
	stressed bool
	// outdated says that a member has changed.
	outdated bool
	// readAt is one more than the count of restores when the Readings were made, or zero if they are of other bonds.
	readAt uint64
}

// wound is what a body remembers of one bond. It is stored in snapshots.
type wound struct {
	Key uint64
	statics.Wound
}

func (s *structure) cell(number int32) *cell {
	b := s.blockOf[number]
	return &b.cells[number-b.first]
}

// structureOf returns the one that a breakable body is in.
func (p *part) structureOf(slot int32) *structure {
	p.mend()
	start := p.memberAt(slot)
	s := start.structure
	if s != nil && !s.outdated {
		return s
	}
	if s == nil {
		s = new(structure)
	}
	// Its memory is used again, so those that are no longer in it must not find it.
	for _, m := range s.members {
		if m.structure == s {
			m.structure = nil
		}
	}
	p.gatherMembers(s, start)
	s.number()
	return s
}

func (p *part) gatherMembers(s *structure, start *member) {
	found := &p.scratch.found
	found.Add(start.slot)
	s.members = append(s.members[:0], start)
	for next := 0; next < len(s.members); next++ {
		m := s.members[next]
		if !m.explored && m.motion == body.Static {
			breakable, _ := p.neighbours(m.record, p.world.Body(m.slot))
			for _, slot := range breakable {
				p.memberAt(slot)
			}
		}
		m.explored = true
		for _, b := range m.blocks {
			for _, l := range b.links {
				for _, end := range l.blocks {
					if other := end.member; !found.Has(other.slot) {
						found.Add(other.slot)
						s.members = append(s.members, other)
					}
				}
			}
		}
	}
	if len(s.members) == 1 {
		found.Remove(start.slot)
		return
	}
	s.members = s.members[:0]
	for slot := range found.All() {
		s.members = append(s.members, p.members[slot])
	}
	clear(*found)
}

// number lists the cells and the bonds of the members.
func (s *structure) number() {
	s.Cells, s.blockOf, s.Bonds, s.seams = append(s.Cells[:0], statics.Site{}), append(s.blockOf[:0], nil), s.Bonds[:0], s.seams[:0]
	s.Origin, s.Free, s.stressed = s.members[0].blocks[0].cells[0].center, s.members[0].motion == body.Dynamic, false
	for _, m := range s.members {
		m.outdate()
		m.structure, m.firstCell, s.stressed = s, int32(len(s.Cells)), s.stressed || m.family.stressed()
		for _, b := range m.blocks {
			b.first = int32(len(s.Cells))
			for i := range b.cells {
				c := &b.cells[i]
				s.Cells = append(s.Cells, statics.Site{Cell: int32(len(s.Cells)), At: c.center.Sub(s.Origin), Weight: c.volume, Gyration: c.gyration})
				s.blockOf = append(s.blockOf, b)
			}
		}
		m.endCell = int32(len(s.Cells))
	}
	for _, m := range s.members {
		m.firstBond = int32(len(s.Bonds))
		for _, b := range m.blocks {
			if b.unsorted {
				slices.SortFunc(b.links, func(x, y *link) int { return compareBlocks(x.blocks[1], y.blocks[1]) })
				b.unsorted = false
			}
			s.addBonds(b.seams, b, b)
			for _, l := range b.links {
				if l.blocks[0] == b {
					s.addBonds(l.seams, b, l.blocks[1])
				}
			}
		}
		m.endBond = int32(len(s.Bonds))
	}
	table.Resize(&s.Loads, len(s.Cells))
	table.Resize(&s.Moves, len(s.Cells))
	s.outdated, s.readAt = false, 0
	s.Changed()
}

func (s *structure) addBonds(seams []seam, from, to *block) {
	wounds := from.member.record.wounds
	for i := range seams {
		seam := &seams[i]
		bond := statics.Bond{B: to.first + seam.cells[1], Section: &seam.Section, Limits: seam.limits, Stiffness: seam.stiffness}
		if seam.cells[0] != groundCell {
			bond.A = from.first + seam.cells[0]
		}
		if len(wounds) > 0 {
			if at, ok := slices.BinarySearchFunc(wounds, seam.key, func(w wound, key uint64) int { return cmp.Compare(w.Key, key) }); ok {
				bond.Wound = wounds[at].Wound
			}
		}
		s.Bonds, s.seams = append(s.Bonds, bond), append(s.seams, seam)
	}
}

// keepWounds puts the wounds of a structure's bonds into its members' records.
func (p *part) keepWounds(s *structure) {
	for _, m := range s.members {
		wounds := p.scratch.wounds[:0]
		for i := m.firstBond; i < m.endBond; i++ {
			if own := s.Bonds[i].Wound; own != (statics.Wound{}) {
				wounds = append(wounds, wound{s.seams[i].key, own})
			}
		}
		slices.SortStableFunc(wounds, func(a, b wound) int { return cmp.Compare(a.Key, b.Key) })
		if p.scratch.wounds = wounds; !slices.Equal(wounds, m.record.wounds) {
			changed := *m.record
			changed.wounds = slices.Clone(wounds)
			m.record = &changed
			p.put(&changed)
		}
	}
}

// keepWarm lets the structure that has been idle longest give up its solver's memory.
func (p *part) keepWarm(s *structure) {
	const most = 32
	if s.Free {
		return
	}
	p.warm = append(slices.DeleteFunc(p.warm, func(other *structure) bool { return other == s || other.outdated }), s)
	if len(p.warm) > most {
		p.warm[0].Shed()
		p.warm = slices.Delete(p.warm, 0, 1)
	}
}
