package elastic

import (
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
	// The batches within the runs come first, up to within. Then come the other stacked ones, and then the loose.
	pairs  []rowPair
	within int
}

// abreast is how many stacked batches a kernel takes at once.
const abreast = 2

// A gathered batch costs about four stacked ones, so fewer lanes than this are no gain.
const leastStackedLanes = 3

// colorSprings sorts the springs into batches, stacked where that pays.
func (s *Structure) colorSprings() {
	rows := int32(len(s.Rest)+kernel.Lanes-1) / kernel.Lanes
	s.stack = stack{rows: rows, at: make([]int32, len(s.Rest))}
	for v := range int32(len(s.Rest)) {
		s.stack.at[v] = v%rows*kernel.Lanes + v/rows
	}
	s.springColors = coloring{slots: slices.Repeat([]int32{-1}, len(s.Springs))}
	s.stackSprings(func(spring *Spring) (rowPair, bool) {
		return rowPair{spring.A % rows, spring.B % rows}, spring.A/rows == spring.B/rows
	})
	s.stack.within = len(s.stack.pairs)
	s.stackSprings(func(spring *Spring) (rowPair, bool) {
		a, b := spring.A%rows, spring.B%rows
		return rowPair{a, rows + spareRows + b}, spring.A/rows+1 == spring.B/rows && b < rows/2 && a > rows/2
	})
	for _, pair := range s.stack.pairs[s.stack.within:] {
		s.stack.ghosts = max(s.stack.ghosts, pair.b-rows-spareRows+1)
	}

	var loose []int32
	for i, slot := range s.springColors.slots {
		if slot < 0 {
			loose = append(loose, int32(i))
		}
	}
	colors := color(len(s.Rest), len(loose), kernel.Lanes, func(i int) ([4]int32, int) {
		return [4]int32{s.Springs[loose[i]].A, s.Springs[loose[i]].B}, 2
	})
	for _, end := range colors.ends {
		s.springColors.ends = append(s.springColors.ends, len(s.stack.pairs)+end)
	}
	for i, spring := range loose {
		s.springColors.slots[spring] = int32(len(s.stack.pairs)*kernel.Lanes) + colors.slots[i]
	}
}

// stackSprings adds colors of stacked batches, for the springs that rowsOf accepts.
func (s *Structure) stackSprings(rowsOf func(*Spring) (rowPair, bool)) {
	rows, first := s.stack.rows, len(s.stack.pairs)
	pairs, pairOf := s.findStacked(rowsOf)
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
			s.springColors.slots[i] = (int32(first)+colors.slots[pair])*kernel.Lanes + s.Springs[i].A/rows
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

// findStacked returns the pairs of rows that enough springs join, and each spring's pair or -1.
func (s *Structure) findStacked(rowsOf func(*Spring) (rowPair, bool)) (pairs []rowPair, pairOf []int32) {
	type candidate struct {
		rowPair
		lanes, count uint8
		number       int32
	}
	var candidates []candidate
	known := map[rowPair]int32{}
	pairOf = make([]int32, len(s.Springs))
	for i := range s.Springs {
		lane := s.Springs[i].A / s.stack.rows
		pair, ok := rowsOf(&s.Springs[i])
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
