package destruct

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/statics"
)

// structure is the static bodies that are bonded together, or else one body that moves.
type structure struct {
	statics.Frame
	// members are in order of slot.
	members []*member
	// blockOf and keys are by cell, and seams by bond.
	blockOf []*block
	keys    []uint64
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
	p.scratch.listing.number(s)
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
		for _, slot := range m.beside {
			if !found.Has(slot) {
				found.Add(slot)
				s.members = append(s.members, p.members[slot])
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
