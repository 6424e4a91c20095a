package wire

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

type packedRow struct {
	ID     uint64
	Small  int8
	On     bool
	Place  [6]float64
	Single [4]float32
}

func anyRows(r *rand.Rand, count int) []packedRow {
	floats := func() float64 {
		return []float64{0, math.Copysign(0, -1), math.Inf(-1), 1, 5e-324, r.NormFloat64(), float64(float32(r.NormFloat64())), 1 + r.Float64()/1e9}[r.IntN(8)]
	}
	rows := make([]packedRow, count)
	for i := range rows {
		row := &rows[i]
		row.ID, row.Small, row.On = r.Uint64()>>r.IntN(65), int8(r.IntN(256)), r.IntN(2) == 0
		for k := range row.Place {
			row.Place[k], row.Single[k%4] = floats(), float32(floats())
		}
	}
	return rows
}

func TestPackedRowsComeBackBitForBit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	hint := func(_ int, row, guess *packedRow) { guess.Place[1] = float64(row.Small) }
	for _, count := range []int{0, 1, 2, 3000} {
		rows, read := anyRows(r, count), anyRows(r, count)
		var w Writer
		Pack(&w, rows, read, hint)
		cut := Reader{Data: w.Data[:max(len(w.Data)-1, 0)]}
		if Unpack(&cut, slices.Clone(read), hint); count > 0 && cut.Err() == nil {
			t.Errorf("%d rows that are cut short are read", count)
		}
		whole := Reader{Data: w.Data}
		Unpack(&whole, read, hint)
		if !slices.EqualFunc(rows, read, func(a, b packedRow) bool { return ColumnsOf[packedRow]().Equal(&a, &b) }) || whole.Err() != nil || len(whole.Data) > 0 {
			t.Errorf("%d rows differ: %v", count, whole.Err())
		}
	}
}

func TestPackingCostsWhatIsUnknown(t *testing.T) {
	r, rows := rand.New(rand.NewPCG(2, 2)), make([]packedRow, 1000)
	for i := range rows {
		rows[i].ID, rows[i].Place[0], rows[i].Place[1], rows[i].Place[2] = uint64(i), 1+r.Float64(), 3, 7
		rows[i].Place[3] = rows[i].Place[0]
	}
	var w Writer
	// A row has 52 random bits.
	if Pack(&w, rows, make([]packedRow, len(rows)), nil); 8*len(w.Data) > 60*len(rows) {
		t.Errorf("a row takes %d bits", 8*len(w.Data)/len(rows))
	}
}

func TestAPatchCostsWhatChanged(t *testing.T) {
	r, base := rand.New(rand.NewPCG(3, 3)), make([]byte, 50000)
	for i := range base {
		base[i] = byte(r.IntN(256))
	}
	edited := slices.Concat(base[30000:], []byte("news"), make([]byte, 9000), base[:20000])
	edited[100]++
	for _, c := range []struct {
		base, data []byte
		most       int
	}{{base, edited, 60}, {base, base, 20}, {nil, base, 52000}, {base, nil, 1}, {nil, []byte{7}, 9}} {
		var w Writer
		w.Patch(c.base, c.data)
		reader := Reader{Data: w.Data}
		if got := reader.Patch(c.base, func(uint64) bool { return true }); !bytes.Equal(got, c.data) || len(w.Data) > c.most {
			t.Errorf("%d bytes take %d, and come back as %d: %v", len(c.data), len(w.Data), len(got), reader.Err())
		}
	}
}

func TestADigestOutlastsNewColumns(t *testing.T) {
	type before struct{ A, B float64 }
	type after struct{ A, New, B float64 }
	want := ColumnsOf[before]().Digest(&before{1, 2})
	if ColumnsOf[after]().Digest(&after{1, math.Copysign(0, -1), 2}) != want || ColumnsOf[after]().Digest(&after{1, 3, 2}) == want || ColumnsOf[before]().Digest(&before{2, 1}) == want {
		t.Error("the digest must follow the values under each name, and nothing else")
	}
}
