package table

import (
	"iter"
	"math/bits"
	"slices"
	"sync/atomic"
)

// A page is the rows of the 64 slots of one word of a Set, and a group is 64 pages. Either is changed only while it has one holder.
type (
	page[R any] struct {
		holders atomic.Int32
		used    uint64
		rows    []R
		// digest is zero until it is asked for.
		digest [2]atomic.Uint64
	}
	group[R any] struct {
		holders atomic.Int32
		pages   [64]*page[R]
	}
)

// Pages is a table at one moment. It shares with other moments the pages that they have in common, so it must not be
// copied but by Share. The zero value is empty. Goroutines may read and share one at once.
type Pages[R any] struct{ groups []*group[R] }

// spares is pages and groups that nothing holds.
type spares[R any] struct {
	pages  []*page[R]
	groups []*group[R]
}

func take[T any](spare *[]*T) *T {
	last := len(*spare) - 1
	if last < 0 {
		return new(T)
	}
	taken := (*spare)[last]
	(*spare)[last], *spare = nil, (*spare)[:last]
	return taken
}

func (s *spares[R]) release(g *group[R]) {
	if g == nil || g.holders.Add(-1) > 0 {
		return
	}
	for _, p := range &g.pages {
		s.releasePage(p)
	}
	clear(g.pages[:])
	s.groups = append(s.groups, g)
}

func (s *spares[R]) releasePage(p *page[R]) {
	if p != nil && p.holders.Add(-1) == 0 {
		s.pages = append(s.pages, p)
	}
}

func (t *Pages[R]) group(number int) *group[R] {
	if uint(number) < uint(len(t.groups)) {
		return t.groups[number]
	}
	return nil
}

func (t *Pages[R]) page(number int) *page[R] {
	if g := t.group(number >> 6); g != nil {
		return g.pages[number&63]
	}
	return nil
}

func (p *page[R]) slots() uint64 {
	if p == nil {
		return 0
	}
	return p.used
}

// At returns the row in a slot, which must not be changed, or nil.
func (t *Pages[R]) At(slot int32) *R {
	if p := t.page(int(slot >> 6)); p.slots()>>(slot&63)&1 != 0 {
		return &p.rows[slot&63]
	}
	return nil
}

// End returns one more than the highest slot in use, and at least 1.
func (t *Pages[R]) End() int32 {
	for number := len(t.groups)<<6 - 1; number >= 0; number-- {
		if used := t.page(number).slots(); used != 0 {
			return int32(number<<6 + bits.Len64(used))
		}
	}
	return 1
}

// slotsOf yields the slots of one word.
func slotsOf(number int, word uint64) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for rest := word; rest != 0 && yield(int32(number<<6+bits.TrailingZeros64(rest))); {
			rest &= rest - 1
		}
	}
}

// All yields the rows in rising order.
func (t *Pages[R]) All() iter.Seq2[int32, *R] {
	return func(yield func(int32, *R) bool) {
		for number := range len(t.groups) << 6 {
			p := t.page(number)
			for slot := range slotsOf(number, p.slots()) {
				if !yield(slot, &p.rows[slot&63]) {
					return
				}
			}
		}
	}
}

// unshared yields the pages that two tables do not share, with the slots that either uses.
func (t *Pages[R]) unshared(other *Pages[R]) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		for g := range max(len(t.groups), len(other.groups)) {
			if t.group(g) == other.group(g) {
				continue
			}
			for number := g << 6; number < (g+1)<<6; number++ {
				if a, b := t.page(number), other.page(number); a != b && !yield(number, a.slots()|b.slots()) {
					return
				}
			}
		}
	}
}

// Unshared yields, in rising order, every slot in which two tables may differ.
func (t *Pages[R]) Unshared(other *Pages[R]) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for number, word := range t.unshared(other) {
			for slot := range slotsOf(number, word) {
				if !yield(slot) {
					return
				}
			}
		}
	}
}

// Share makes t the same as another table.
func (t *Pages[R]) Share(from *Pages[R]) { t.share(from, &spares[R]{}) }

func (t *Pages[R]) share(from *Pages[R], spare *spares[R]) {
	if len(from.groups) > len(t.groups) {
		Extend(&t.groups, int32(len(from.groups)-1))
	}
	for number, old := range t.groups {
		if g := from.group(number); g != old {
			if t.groups[number] = g; g != nil {
				g.holders.Add(1)
			}
			spare.release(old)
		}
	}
	t.groups = t.groups[:len(from.groups)]
}

// Edit returns the row in a slot for writing. A free slot is given a zero row.
func (t *Pages[R]) Edit(slot int32) *R {
	return t.own(int(slot>>6), 0, &spares[R]{}).claim(slot)
}

// Delete frees a slot.
func (t *Pages[R]) Delete(slot int32) {
	if t.At(slot) != nil {
		t.own(int(slot>>6), 0, &spares[R]{}).free(slot)
	}
}

func (p *page[R]) claim(slot int32) *R {
	at := int(slot & 63)
	if length := len(p.rows); at >= length {
		p.rows = slices.Grow(p.rows, at+1-length)[:at+1]
		clear(p.rows[length:])
	}
	p.used |= 1 << at
	return &p.rows[at]
}

func (p *page[R]) free(slot int32) {
	if at := int(slot & 63); at < len(p.rows) {
		clear(p.rows[at : at+1])
		p.used &^= 1 << at
	}
}

// own returns a page that t alone holds. The caller will write or free the rows in doomed, so they need no copying.
func (t *Pages[R]) own(number int, doomed uint64, spare *spares[R]) *page[R] {
	Extend(&t.groups, int32(number>>6))
	g := t.groups[number>>6]
	if shared := g; g == nil || g.holders.Load() > 1 {
		g = take(&spare.groups)
		if g.holders.Store(1); shared != nil {
			g.pages = shared.pages
		}
		for _, p := range &g.pages {
			if p != nil {
				p.holders.Add(1)
			}
		}
		t.groups[number>>6] = g
		spare.release(shared)
	}
	p := g.pages[number&63]
	if shared := p; p == nil || p.holders.Load() > 1 {
		p = take(&spare.pages)
		p.holders.Store(1)
		p.used, p.rows = 0, p.rows[:0]
		if length := bits.Len64(shared.slots() | doomed); number > 0 && cap(p.rows) < 64 { // only a small table is worth a short page
			p.rows = make([]R, length, 64)
		} else {
			Resize(&p.rows, length)
		}
		for at := range p.rows {
			if doomed>>at&1 != 0 {
				continue
			}
			if shared.slots()>>at&1 != 0 {
				p.rows[at], p.used = shared.rows[at], p.used|1<<at
			} else {
				clear(p.rows[at : at+1])
			}
		}
		g.pages[number&63] = p
		spare.releasePage(shared)
	}
	if p.digest[0].Load() != 0 {
		p.digest[0].Store(0)
	}
	return p
}

// A Digest is the sum of the hashes of some rows: of what every version stores, and of the caches.
type Digest struct{ Durable, Cached uint64 }

// Sum returns one number for both parts.
func (d Digest) Sum() uint64 { return d.Durable ^ bits.RotateLeft64(d.Cached, 32) }

// Add adds another.
func (d *Digest) Add(other Digest) {
	d.Durable, d.Cached = d.Durable+other.Durable, d.Cached+other.Cached
}

// Digest sums the hashes of the rows. Pages remember theirs, so hash must be the same at every call.
func (t *Pages[R]) Digest(hash func(slot int32, row *R) Digest) (sum Digest) {
	for number := range len(t.groups) << 6 {
		sum.Add(t.pageDigest(number, hash))
	}
	return sum
}

func (t *Pages[R]) pageDigest(number int, hash func(int32, *R) Digest) (sum Digest) {
	p := t.page(number)
	if p == nil {
		return sum
	}
	// The first word is written last, and is one more so that zero can mean unknown.
	if durable := p.digest[0].Load(); durable != 0 {
		return Digest{durable - 1, p.digest[1].Load()}
	}
	for slot := range slotsOf(number, p.used) {
		sum.Add(hash(slot, &p.rows[slot&63]))
	}
	p.digest[1].Store(sum.Cached)
	p.digest[0].Store(sum.Durable + 1)
	return sum
}
