package wire

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"
)

// A Hint improves the guess at a row, which starts as its prior. Of the row itself it may read only whole numbers and bools.
type Hint[T any] func(index int, row, guess *T)

// Pack writes rows in few bytes, given a prior for each that the reader has too. Every bit of them comes back, but
// for the sign of a zero that is the same in all the priors and rows. The hint may be nil.
//
// It lists the columns in which any row differs from its prior, by the low half of their keys. Then each number is
// coded as equal or near to one that the reader knows, or else in full.
func Pack[T any](w *Writer, rows, priors []T, hint Hint[T]) {
	if len(rows) == 0 {
		return
	}
	var listed []column
	for _, c := range columnsOf[T]() {
		for i := range rows {
			if c.load(unsafe.Pointer(&rows[i])) != c.load(unsafe.Pointer(&priors[i])) {
				listed = append(listed, c)
				break
			}
		}
	}
	w.Uint(uint64(len(listed)))
	for i := range listed {
		w.Data = binary.LittleEndian.AppendUint32(w.Data, uint32(listed[i].key))
	}
	c := newEncoder()
	codeRows(c, listed, rows, priors, hint)
	c.finish(w)
}

// Unpack reads what Pack wrote into rows, which hold their priors. An unknown column or a NaN is a failure.
func Unpack[T any](r *Reader, rows []T, hint Hint[T]) {
	if len(rows) == 0 {
		return
	}
	var listed []column
	known := columnsOf[T]()
	for range r.Count(4) {
		key := binary.LittleEndian.Uint32(r.take(4))
		isIt := func(c column) bool { return uint32(c.key) == key }
		at := slices.IndexFunc(known, isIt)
		if at < 0 || slices.ContainsFunc(listed, isIt) {
			r.Fail("it has a field that this version does not know")
			return
		}
		listed = append(listed, known[at])
	}
	if c := newDecoder(r); r.err == nil && !codeRows(c, listed, rows, rows, hint) {
		r.Fail("a packed table ends too early, or holds an impossible number")
	}
}

// The numbers that one may equal or be near.
const (
	fromPrior = iota
	fromGuess
	fromAbove // the row before
	fromLeft  // three columns before, as a vector is often like the last
	fromZero
	sources
)

// A number's mode is one of the sources, which it equals; near plus a source; or one of the rest.
const (
	near      = sources
	minusZero = 2 * sources
	inFull    = minusZero + 1
	// single is a float64 that has no more digits than a float32.
	single = inFull + 1
)

// columnModel is what has been learnt of one column.
type columnModel struct {
	// unchanged and modes are by whether the column before was unchanged, equal to some other source, or neither.
	unchanged [3]odds
	modes     [3][16]odds
	distances [sources]magnitudes
	exponents []odds
}

func codeRows[T any](c *coder, columns []column, rows, priors []T, hint Hint[T]) (sound bool) {
	models := make([]columnModel, len(columns))
	var above, guess, prior T
	for i := range rows {
		row := unsafe.Pointer(&rows[i])
		prior, guess = priors[i], priors[i]
		context := 0
		for _, floats := range [2]bool{false, true} {
			if floats && hint != nil {
				hint(i, &rows[i], &guess)
			}
			for k := range columns {
				own := &columns[k]
				if own.code == 'f' != floats {
					continue
				}
				known := [sources]uint64{
					own.plain(own.load(unsafe.Pointer(&prior))), own.plain(own.load(unsafe.Pointer(&guess))), own.plain(own.load(unsafe.Pointer(&above))),
				}
				if k >= 3 && columns[k-3].code == own.code && columns[k-3].size == own.size {
					known[fromLeft] = own.plain(columns[k-3].load(row))
				}
				value := models[k].code(c, own, &known, own.load(row), &context)
				if c.reading {
					if c.short || !own.allows(value) {
						return false
					}
					own.store(row, value)
				}
			}
		}
		above = rows[i]
	}
	return true
}

func (m *columnModel) code(c *coder, own *column, known *[sources]uint64, value uint64, context *int) uint64 {
	if c.bit(&m.unchanged[*context], oneIf(value == known[fromPrior])) != 0 {
		*context = 0
		return known[fromPrior]
	}
	var mode uint64
	if !c.reading {
		mode = own.modeFor(value, known)
	}
	mode, *context = c.symbol(m.modes[*context][:], mode), 2
	switch {
	case mode < near:
		*context = 1
		return known[mode]
	case mode < minusZero:
		source := known[mode-near]
		return source + uint64(unzigzag(c.positive(&m.distances[mode-near], own.distance(value, source))))
	case mode == minusZero || own.code != 'f':
		*context = 1
		return own.minusZero
	}
	digits, dropped := own.digits(), 0
	if mode == single && own.size == 8 {
		dropped = doubleDigits - singleDigits
	}
	if m.exponents == nil {
		m.exponents = make([]odds, 1<<(8*own.size-digits))
	}
	return c.symbol(m.exponents, value>>digits)<<digits | c.plain(digits-dropped, value>>dropped)<<dropped
}

const singleDigits, doubleDigits = 23, 52

func (c *column) digits() int {
	if c.size == 4 {
		return singleDigits
	}
	return doubleDigits
}

func (c *column) distance(value, source uint64) uint64 {
	spare := 64 - 8*c.size
	return zigzag(int64(value-source) << spare >> spare)
}

// modeFor picks the mode that leaves the fewest bits to chance.
func (c *column) modeFor(value uint64, known *[sources]uint64) (mode uint64) {
	if value == 0 {
		return fromZero
	}
	if at := slices.Index(known[:], value); at >= 0 {
		return uint64(at)
	}
	mode, least := near+fromZero, bits.Len64(c.distance(value, 0))
	switch {
	case c.code != 'f':
	case value == c.minusZero:
		return minusZero
	case c.size == 8 && bits.TrailingZeros64(value) >= doubleDigits-singleDigits:
		mode, least = single, singleDigits
	default:
		mode, least = inFull, c.digits()
	}
	for source, from := range known[:fromZero] {
		const worthNaming = 2 // bits
		if length := bits.Len64(c.distance(value, from)) + worthNaming; length < least {
			mode, least = uint64(near+source), length-worthNaming
		}
	}
	return mode
}
