package table

import "iter"

// changes is the slots of a table that may differ from its Mirror. Those past the end of words all may,
// so a table that was never saved tracks nothing.
type changes struct {
	words []uint64
	// listed has the number of each word that is not zero.
	listed []int32
}

// Touch notes that a slot's row has changed, or is about to begin changing.
func (s *Slots) Touch(slot int32) { s.touch(int(slot>>6), 1<<(slot&63)) }

// Tracked reports whether Touch does anything.
func (s *Slots) Tracked() bool { return len(s.changed.words) > 0 }

func (s *Slots) touch(number int, slots uint64) {
	if c := &s.changed; number < len(c.words) && slots != 0 {
		if c.words[number] == 0 {
			c.listed = append(c.listed, int32(number))
		}
		c.words[number] |= slots
	}
}

// track extends the changes over a number of words, and all that are in use.
func (s *Slots) track(words int) {
	for c := &s.changed; len(c.words) < max(words, len(s.Used)); {
		c.words = append(c.words, 0)
		s.touch(len(c.words)-1, s.Used.word(len(c.words)-1))
	}
	Reserve(&s.changed.listed, len(s.changed.words))
}

// Touched yields the slots that were touched, in no fixed order. It follows Mirror.Compare.
func (s *Slots) Touched() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for _, number := range s.changed.listed {
			for slot := range slotsOf(int(number), s.changed.words[number]) {
				if !yield(slot) {
					return
				}
			}
		}
	}
}

// forget leaves touched only the slots that go on changing.
func (s *Slots) forget(changing func(slot int32) bool) {
	c := &s.changed
	listed := c.listed[:0]
	for _, number := range c.listed {
		var word uint64
		for slot := range slotsOf(int(number), c.words[number]&s.Used.word(int(number))) {
			if changing(slot) {
				word |= 1 << (slot & 63)
			}
		}
		if c.words[number] = word; word != 0 {
			listed = append(listed, number)
		}
	}
	c.listed = listed
}

// A Mirror is a table as it was when it was last saved or restored. With the slots that were touched since, it lets
// either cost what has changed. A row that a step writes without a Touch must count as changing.
type Mirror[R any] struct {
	pages Pages[R]
	spare spares[R]
}

// Save makes into the table as it is now, and reuses the memory that into alone held.
func (m *Mirror[R]) Save(into *Pages[R], s *Slots, read func(slot int32, row *R), changing func(slot int32) bool) {
	s.track(0)
	for _, number := range s.changed.listed {
		if g := into.group(int(number >> 6)); g != nil {
			into.groups[number>>6] = nil
			m.spare.release(g)
		}
		word, used := s.changed.words[number], s.Used.word(int(number))
		p := m.pages.own(int(number), word, &m.spare)
		for slot := range slotsOf(int(number), word&^used) {
			p.free(slot)
		}
		for slot := range slotsOf(int(number), word&used) {
			read(slot, p.claim(slot))
		}
	}
	into.share(&m.pages, &m.spare)
	m.trim(s)
	s.forget(changing)
}

// trim keeps no more spare pages than the table has itself, and a few.
func (m *Mirror[R]) trim(s *Slots) {
	if most := len(s.Used) + 8; len(m.spare.pages) > most {
		clear(m.spare.pages[most:])
		m.spare.pages = m.spare.pages[:most]
	}
}

// Compare begins a restore: it touches every slot in which the table may differ from some pages.
func (m *Mirror[R]) Compare(from *Pages[R], s *Slots) {
	s.track(0)
	for number, word := range m.pages.unshared(from) {
		s.track(number + 1)
		s.touch(number, word)
	}
}

// Adopt ends a restore, once the touched slots have the rows of the pages.
func (m *Mirror[R]) Adopt(from *Pages[R], s *Slots, changing func(slot int32) bool) {
	m.pages.share(from, &m.spare)
	m.trim(s)
	s.forget(changing)
}

// Unshared visits every slot in which the table may differ from some pages, perhaps twice. It changes nothing.
func (m *Mirror[R]) Unshared(from *Pages[R], s *Slots, visit func(slot int32)) {
	each := func(number int, word uint64) {
		for slot := range slotsOf(number, word) {
			visit(slot)
		}
	}
	for number, word := range m.pages.unshared(from) {
		if number < len(s.changed.words) {
			word &^= s.changed.words[number]
		}
		each(number, word)
	}
	for _, number := range s.changed.listed {
		each(int(number), s.changed.words[number])
	}
	for number := len(s.changed.words); number < len(s.Used); number++ {
		each(number, s.Used[number])
	}
}

// Digest is Pages.Digest for the table as it is now. It changes nothing.
func (m *Mirror[R]) Digest(s *Slots, read func(slot int32, row *R), hash func(slot int32, row *R) Digest) (sum Digest) {
	var row *R
	for number, used := range s.Used {
		if number < len(s.changed.words) && s.changed.words[number] == 0 {
			sum.Add(m.pages.pageDigest(number, hash))
			continue
		}
		for slot := range slotsOf(number, used) {
			if row == nil {
				row = new(R)
			}
			read(slot, row)
			sum.Add(hash(slot, row))
		}
	}
	return sum
}

// Labels gives this world's generations to the things in a snapshot from elsewhere, so that a handle stays good
// where its id still exists. Nil leaves the generations as they are.
type Labels struct {
	Next  func() uint64
	known map[uint64]uint64
}

// Note remembers a thing that the restore overwrites.
func (l *Labels) Note(ref Ref) {
	if l != nil {
		if l.known == nil {
			l.known = map[uint64]uint64{}
		}
		l.known[ref.ID] = ref.Generation
	}
}

// Apply gives a thing the generation that was noted for its id, or a new one.
func (l *Labels) Apply(ref *Ref) {
	if l != nil {
		if ref.Generation = l.known[ref.ID]; ref.Generation == 0 {
			ref.Generation = l.Next()
		}
	}
}
