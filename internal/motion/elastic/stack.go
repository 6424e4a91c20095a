package elastic

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/scree3d/scree/internal/base/kernel"
)

// A stack cuts the vertices into eight equal runs and lays them side by side, a
// run to a lane. In a grid or a rope each run is joined up like the others, so
// most springs form batches that join one whole row to another and need no gather.
//
// A spring from the end of one run to the start of the next uses a ghost: a copy
// of an early row, moved along by a lane. The ghosts come after the spare rows.
type stack struct {
	rows, ghosts int32
	at           []int32 // each vertex's place in the tables: eight times its row, plus its lane
	unused       []int32 // the places that hold none, those of the spare rows included
	// The batches within the runs come first, up to within. Then come the other stacked ones, and then the loose.
	pairs  []rowPair
	within int
}

// A kernel takes this many stacked batches at once, or this many loose ones.
const abreast, looseAbreast = 4, 2

// A gathered batch costs about looseCost stacked ones, so fewer lanes than leastStackedLanes are no gain.
const looseCost, leastStackedLanes = 3, 3

// colorSprings sorts the springs into batches, stacked where that pays. If the order of the vertices leaves many loose, it looks for a better one.
func (s *Structure) colorSprings() {
	places, order := make([]int32, len(s.Rest)), make([]int32, len(s.Springs))
	for v := range places {
		places[v] = int32(v)
	}
	for i := range order {
		order[i] = int32(i)
	}
	s.stackBy(places, order)
	if loose := s.springColors.batches() - len(s.stack.pairs); len(s.Cells) > 0 || len(s.Triangles) == 0 || looseCost*loose < len(s.stack.pairs)/4 {
		return
	}
	best, colors, least := s.stack, s.springColors, s.substepCost()
	try := func(places []int32, key func(a, b int32) uint64) bool {
		keys := make([]uint64, len(s.Springs))
		for i, spring := range s.Springs {
			if keys[i] = key(min(places[spring.A], places[spring.B]), max(places[spring.A], places[spring.B])); spring.Brace {
				keys[i] |= 1 << 63
			}
		}
		slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a, b)) })
		s.stackBy(places, order)
		return s.substepCost() < least
	}
	// Like springs together, row by row, take the fewest colors and read memory in order.
	if woven := s.weavePlaces(); woven != nil && try(woven, func(a, b int32) uint64 { return uint64(b-a)<<32 | uint64(a) }) {
		return
	}
	// An irregular sheet has no rows, but it has strips.
	if !try(s.stripPlaces(), func(a, b int32) uint64 { return uint64(min(b-a, stripWidth+1))<<32 | uint64(a%best.rows) }) {
		s.stack, s.springColors = best, colors
	}
}

// substepCost is in stacked batches.
func (s *Structure) substepCost() int {
	return len(s.stack.pairs) + looseCost*(s.springColors.batches()-len(s.stack.pairs)) + 2*int(s.stack.rows)
}

// A strand is a spring, with the places of its ends in rising order.
type strand struct{ spring, a, b int32 }

// stackBy puts each vertex at a place along the runs, and takes the springs in some order.
func (s *Structure) stackBy(places, order []int32) {
	rows := slices.Max(places)/kernel.Lanes + 1
	s.stack = stack{rows: rows, at: make([]int32, len(s.Rest))}
	used := make([]bool, (rows+spareRows)*kernel.Lanes)
	for v, place := range places {
		s.stack.at[v] = place%rows*kernel.Lanes + place/rows
		used[s.stack.at[v]] = true
	}
	for at := range used {
		if !used[at] {
			s.stack.unused = append(s.stack.unused, int32(at))
		}
	}
	strands := make([]strand, len(order))
	for i, spring := range order {
		a, b := places[s.Springs[spring].A], places[s.Springs[spring].B]
		strands[i] = strand{spring, min(a, b), max(a, b)}
	}
	s.springColors = coloring{slots: slices.Repeat([]int32{-1}, len(s.Springs))}
	s.stackSprings(strands, func(st strand) (rowPair, bool) { return rowPair{st.a % rows, st.b % rows}, st.a/rows == st.b/rows })
	s.stack.within = len(s.stack.pairs)
	s.stackSprings(strands, func(st strand) (rowPair, bool) {
		a, b := st.a%rows, st.b%rows
		return rowPair{a, rows + spareRows + b}, st.a/rows+1 == st.b/rows && b < rows/2 && a > rows/2
	})
	for _, pair := range s.stack.pairs[s.stack.within:] {
		s.stack.ghosts = max(s.stack.ghosts, pair.b-rows-spareRows+1)
	}

	loose := slices.DeleteFunc(slices.Clone(order), func(spring int32) bool { return s.springColors.slots[spring] >= 0 })
	colors := color(len(s.Rest), len(loose), looseAbreast*kernel.Lanes, func(i int) ([4]int32, int) {
		return [4]int32{s.Springs[loose[i]].A, s.Springs[loose[i]].B}, 2
	})
	for _, end := range colors.ends {
		s.springColors.ends = append(s.springColors.ends, len(s.stack.pairs)+end*looseAbreast)
	}
	for i, spring := range loose {
		s.springColors.slots[spring] = int32(len(s.stack.pairs)*kernel.Lanes) + colors.slots[i]
	}
}

// stackSprings adds colors of stacked batches, for the springs that rowsOf accepts.
func (s *Structure) stackSprings(strands []strand, rowsOf func(strand) (rowPair, bool)) {
	rows, first := s.stack.rows, len(s.stack.pairs)
	pairs, pairOf := s.findStacked(strands, rowsOf)
	colors := color(int(2*rows+spareRows), len(pairs), abreast, func(i int) ([4]int32, int) { return [4]int32{pairs[i].a, pairs[i].b}, 2 })
	// What fills out a color joins two spare rows.
	s.stack.pairs = append(s.stack.pairs, slices.Repeat([]rowPair{{rows, rows + 1}}, colors.batches()*abreast)...)
	for i, pair := range pairs {
		s.stack.pairs[first+int(colors.slots[i])] = pair
	}
	for _, end := range colors.ends {
		s.springColors.ends = append(s.springColors.ends, first+end*abreast)
	}
	for i, pair := range pairOf {
		if pair >= 0 {
			s.springColors.slots[strands[i].spring] = (int32(first)+colors.slots[pair])*kernel.Lanes + strands[i].a/rows
		}
	}
}

// ghostViews returns the numbers of the ghosts, and those of the early rows that they stand for. Moving all the
// numbers along by one leaves something else in a ghost's last lane, which no spring uses and which goes back as it came.
func ghostViews[T any](s *stack, rows []T) (ghosts, early []float32) {
	width := int(unsafe.Sizeof(rows[0])) / 4
	all, count := unsafe.Slice((*float32)(unsafe.Pointer(&rows[0])), len(rows)*width), int(s.ghosts)*width
	return all[int(s.rows+spareRows)*width:][:count], all[1:][:count]
}

func makeGhosts[T any](s *stack, rows []T) { copy(ghostViews(s, rows)) }

// findStacked returns the pairs of rows that enough springs join, and each strand's pair or -1.
func (s *Structure) findStacked(strands []strand, rowsOf func(strand) (rowPair, bool)) (pairs []rowPair, pairOf []int32) {
	type candidate struct {
		rowPair
		lanes, count uint8
		number       int32
	}
	var candidates []candidate
	known := map[rowPair]int32{}
	pairOf = make([]int32, len(s.Springs))
	for i, st := range strands {
		lane := st.a / s.stack.rows
		pair, ok := rowsOf(st)
		if pairOf[i] = -1; !ok {
			continue
		}
		at, ok := known[pair]
		if !ok {
			at = int32(len(candidates))
			known[pair], candidates = at, append(candidates, candidate{rowPair: pair})
		}
		if c := &candidates[at]; c.lanes>>lane&1 == 0 {
			c.lanes, c.count, pairOf[i] = c.lanes|1<<lane, c.count+1, at
		}
	}
	for i := range candidates {
		c := &candidates[i]
		if c.number = -1; c.count >= leastStackedLanes {
			c.number, pairs = int32(len(pairs)), append(pairs, c.rowPair)
		}
	}
	for i, at := range pairOf {
		if at >= 0 {
			pairOf[i] = candidates[at].number
		}
	}
	return pairs, pairOf
}
