package wire

import (
	"encoding/binary"
	"slices"
	"strconv"
)

// tableNote says where a table lies in a Writer's data.
type tableNote struct {
	start, firstRow, rows, rowSize int
	columns                        []column
}

func (w *Writer) noteTable(start int, columns []column, rows int) {
	if w.Comparing {
		note := tableNote{start: start, firstRow: len(w.Data), rows: rows, columns: columns}
		for i := range columns {
			note.rowSize += columns[i].size
		}
		w.tables = append(w.tables, note)
	}
}

func (t *tableNote) values(data []byte, row int) (values []uint64) {
	data = data[t.firstRow+row*t.rowSize:]
	for i := range t.columns {
		var word [8]byte
		data = data[copy(word[:t.columns[i].size], data):]
		values = append(values, binary.LittleEndian.Uint64(word[:]))
	}
	return values
}

// Compare names the first thing in which two Writers that are Comparing differ: a column of a table, or else a
// byte. If the row has a column Body or ID, that is returned too.
func Compare(a, b *Writer) (m Mismatch, id uint64, differ bool) {
	at := commonPrefix(a.Data, b.Data)
	if at == len(a.Data) && at == len(b.Data) {
		return m, 0, false
	}
	for i := range min(len(a.tables), len(b.tables)) {
		x, y := &a.tables[i], &b.tables[i]
		sameKind := slices.Equal(x.columns, y.columns) && x.start == y.start
		if end := x.firstRow + x.rows*x.rowSize; sameKind && x.start <= at && at < end && end <= len(a.Data) && y.firstRow+y.rows*y.rowSize <= len(b.Data) {
			m, id = compareTables(x, y, a.Data, b.Data)
			return m, id, true
		}
	}
	byteOf := func(data []byte) string {
		if at == len(data) {
			return "the end"
		}
		return strconv.Itoa(int(data[at]))
	}
	return Mismatch{"byte " + strconv.Itoa(at), byteOf(a.Data), byteOf(b.Data)}, 0, true
}

func compareTables(x, y *tableNote, a, b []byte) (m Mismatch, id uint64) {
	owner := slices.IndexFunc(x.columns, func(c column) bool { return c.name == ".Body" || c.name == ".ID" })
	for row := range min(x.rows, y.rows) {
		one, other := x.values(a, row), y.values(b, row)
		for k := range x.columns {
			m, differ := x.columns[k].compare(one[k], other[k])
			switch {
			case differ && owner >= 0:
				return m, one[owner]
			case differ:
				m.Field = "row " + strconv.Itoa(row) + x.columns[k].name
				return m, 0
			}
		}
	}
	return Mismatch{"rows", strconv.Itoa(x.rows), strconv.Itoa(y.rows)}, 0
}

func commonPrefix(a, b []byte) (length int) {
	for length < len(a) && length < len(b) && a[length] == b[length] {
		length++
	}
	return length
}
