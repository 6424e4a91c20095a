package meshopt

import "encoding/binary"

type indexWriter struct {
	out    []byte
	stride int
}

func (w indexWriter) count() int { return len(w.out) / w.stride }

func (w indexWriter) put(i int, index uint32) {
	if w.stride == 2 {
		binary.LittleEndian.PutUint16(w.out[2*i:], uint16(index))
	} else {
		binary.LittleEndian.PutUint32(w.out[4*i:], index)
	}
}

func decodeIndices(w indexWriter, data []byte) error {
	const padding = 4
	if len(data) < w.count()+padding {
		return errShort
	}
	s := stream{data: data[:len(data)-padding]}
	var baselines [2]uint32
	for i := range w.count() {
		code := s.varint()
		baselines[code&1] += unzigzag(code >> 1)
		w.put(i, baselines[code&1])
	}
	return s.finish()
}

// A fifo remembers the last 16 things.
type fifo[T any] struct {
	items  [16]T
	pushed uint
}

func (f *fifo[T]) push(item T) {
	f.items[f.pushed%16] = item
	f.pushed++
}

// recent returns the thing that came age pushes before the latest.
func (f *fifo[T]) recent(age byte) T { return f.items[(f.pushed-1-uint(age))%16] }

type triangleDecoder struct {
	stream
	table    []byte
	edges    fifo[[2]uint32]
	vertices fifo[uint32]
	// next is the first vertex not yet used, and last the one most lately spelled out.
	next, last uint32
}

func decodeTriangles(w indexWriter, data []byte) error {
	const tableSize = 16
	count := w.count() / 3
	if len(data) < count+tableSize {
		return errShort
	}
	d := triangleDecoder{stream: stream{data: data[count : len(data)-tableSize]}, table: data[len(data)-tableSize:]}
	for i, code := range data[:count] {
		var t [3]uint32
		if code < 0xf0 {
			edge := d.edges.recent(code >> 4)
			t = [3]uint32{edge[0], edge[1], d.apex(code & 15)}
		} else {
			t = d.loneTriangle(code)
			d.edges.push([2]uint32{t[1], t[0]})
		}
		d.edges.push([2]uint32{t[2], t[1]})
		d.edges.push([2]uint32{t[0], t[2]})
		for k, v := range t {
			w.put(3*i+k, v)
		}
	}
	return d.finish()
}

func (d *triangleDecoder) unused() uint32 {
	d.next++
	return d.next - 1
}

func (d *triangleDecoder) spelled() uint32 {
	d.last += unzigzag(d.varint())
	return d.last
}

// apex returns the third corner of a triangle on a known edge.
func (d *triangleDecoder) apex(code byte) (v uint32) {
	switch code {
	case 0:
		v = d.unused()
	case 13:
		d.last--
		v = d.last
	case 14:
		d.last++
		v = d.last
	case 15:
		v = d.spelled()
	default:
		return d.vertices.recent(code)
	}
	d.vertices.push(v)
	return v
}

// loneTriangle returns a triangle that shares no recent edge.
func (d *triangleDecoder) loneTriangle(code byte) (t [3]uint32) {
	const isUnused, isSpelled = 0, 15
	pair := d.table[code&15]
	if code >= 0xfe {
		if pair = d.byte(); pair == 0 {
			d.next = 0
		}
	}
	sources := [3]byte{isUnused, pair >> 4, pair & 15}
	if code == 0xff {
		sources[0] = isSpelled
	}
	for k, source := range sources {
		switch source {
		case isUnused:
			t[k] = d.unused()
		case isSpelled:
			t[k] = d.spelled()
		default:
			t[k] = d.vertices.recent(source - 1)
		}
	}
	for k, source := range sources {
		if source == isUnused || source == isSpelled {
			d.vertices.push(t[k])
		}
	}
	return t
}
