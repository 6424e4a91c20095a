package wasm

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
)

// The runtime's tables of functions are laid out as runtime/symtab.go says.
const (
	tablesMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	// Words of runtime.moduledata. Each slice takes three.
	namesWord, unitsWord, filesWord, valuesWord, recordsWord, indexWord = 1, 4, 7, 10, 13, 16
	textWord, blobsWord                                                 = 22, 40

	// Offsets in runtime._func, which its pcdata and funcdata follow.
	nameField, frameField, fileField, lineField, valueCountField, unitField, startLineField = 4, 16, 20, 24, 28, 32, 36
	recoveryField, flagField, blobCountField, recordBytes                                   = 12, 41, 43, 44

	assemblyFlag = 4

	stackMapValues = 1
	noBlob         = 1<<32 - 1
)

// keptBlobs are the kinds of funcdata that running needs: the three maps of pointers in a frame, and where its defers are.
var keptBlobs = []int{0, 1, 2, 4}

var order = binary.LittleEndian

// tables are the runtime's, in the module's memory.
type tables struct {
	memory, moduleData []byte
	// records holds each function's runtime._func, and all that follows it.
	records  [][]byte
	recordOf map[*function][]byte
	// values is where the values that vary along each function are encoded again, and placed where each encoding is.
	values []byte
	placed map[string]uint32
}

func (t *tables) word(i int) uint64  { return order.Uint64(t.moduleData[8*i:]) }
func (t *tables) slice(i int) []byte { return t.memory[t.word(i):][:t.word(i+1)] }

func (m *module) findTables() *tables {
	header := bytes.Index(m.memory, []byte(tablesMagic))
	if header < 0 {
		fail("it has no table of functions")
	}
	names := uint64(header) + order.Uint64(m.memory[header+32:])
	at := bytes.Index(m.memory, order.AppendUint64(order.AppendUint64(nil, uint64(header)), names))
	if at < 0 {
		fail("nothing points to its table of functions")
	}
	t := &tables{memory: m.memory, moduleData: m.memory[at:], recordOf: map[*function][]byte{}, values: []byte{0}, placed: map[string]uint32{"": 0}}
	for i := range t.word(indexWord+1) - 1 {
		record := t.slice(recordsWord)[order.Uint32(t.memory[t.word(indexWord)+8*i+4:]):]
		address := int64(t.word(textWord)) + int64(order.Uint32(record))
		t.records, t.recordOf[m.functions[m.table[address-m.tableStart]]] = append(t.records, record), record
	}
	return t
}

// valueFields returns where a record points to the two values that running needs: the size of its frame,
// and which map of pointers holds. A function may have no maps.
func valueFields(record []byte) (frame, pointers []byte) {
	if order.Uint32(record[valueCountField:]) <= stackMapValues {
		return record[frameField:], make([]byte, 4)
	}
	return record[frameField:], record[recordBytes+4*stackMapValues:]
}

// read returns the value at each place in a function. The encoding is pairs of a change and the length of its run.
func (t *tables) read(field []byte) (values []int64) {
	if order.Uint32(field) == 0 {
		return nil
	}
	r, value := reader(t.slice(valuesWord)[order.Uint32(field):]), int64(-1)
	for first := true; r[0] != 0 || first; first = false {
		change := int64(r.count())
		value += change>>1 ^ -(change & 1)
		values = append(values, slices.Repeat([]int64{value}, r.count())...)
	}
	return values
}

func (t *tables) write(field []byte, values []int64) {
	var w writer
	for last := int64(-1); len(values) > 0; {
		run := slices.IndexFunc(append(values[:len(values):len(values)], values[0]+1), func(v int64) bool { return v != values[0] })
		w = binary.AppendVarint(w, values[0]-last)
		w.count(run)
		last, values = values[0], values[run:]
	}
	if _, ok := t.placed[string(w)]; !ok {
		t.placed[string(w)], t.values = uint32(len(t.values)), append(append(t.values, w...), 0)
	}
	order.PutUint32(field, t.placed[string(w)])
}

// strip clears what only stack traces, profiles and preemption by signals read. Each function's values have been written again.
func (t *tables) strip() {
	for _, record := range t.records {
		for _, field := range []int{fileField, lineField, unitField, startLineField} {
			order.PutUint32(record[field:], 0)
		}
		for i := range int(order.Uint32(record[valueCountField:])) {
			if i != stackMapValues {
				order.PutUint32(record[recordBytes+4*i:], 0)
			}
		}
	}
	clear(t.slice(valuesWord))
	copy(t.slice(valuesWord), t.values)
	stripNames(t.records, t.slice(namesWord))
	stripBlobs(t.records, t.memory[t.word(blobsWord):])
	clear(t.memory[t.word(unitsWord):][:4*t.word(unitsWord+1)])
	clear(t.slice(filesWord))
}

func stripNames(records [][]byte, names []byte) {
	old := slices.Clone(names)
	clear(names)
	for _, record := range records {
		offset := order.Uint32(record[nameField:])
		// The runtime knows the frames of reflect's stubs by name.
		if name, _, _ := bytes.Cut(old[offset:], []byte{0}); strings.HasPrefix(string(name), "reflect.m") {
			copy(names[offset:], name)
		} else {
			order.PutUint32(record[nameField:], 0)
		}
	}
}

// stripBlobs closes up the funcdata that is kept. Each piece ends where the next begins, so the last stays as it is.
func stripBlobs(records [][]byte, blobs []byte) {
	needed := map[uint32]bool{}
	var fields [][]byte
	for _, record := range records {
		list := record[recordBytes+4*order.Uint32(record[valueCountField:]):]
		for kind := range int(record[blobCountField]) {
			field := list[4*kind:]
			switch offset := order.Uint32(field); {
			case offset == noBlob:
			case slices.Contains(keptBlobs, kind):
				needed[offset], fields = true, append(fields, field)
			default:
				if _, ok := needed[offset]; !ok {
					needed[offset] = false
				}
				order.PutUint32(field, noBlob)
			}
		}
	}
	starts := slices.Sorted(maps.Keys(needed))
	last := starts[len(starts)-1]
	var kept []byte
	moved := map[uint32]uint32{last: last}
	for i, start := range starts[:len(starts)-1] {
		if needed[start] {
			kept = append(kept, make([]byte, (int(start)-len(kept))%4)...)
			moved[start], kept = uint32(len(kept)), append(kept, blobs[start:starts[i+1]]...)
		}
	}
	clear(blobs[:last])
	copy(blobs, kept)
	for _, field := range fields {
		order.PutUint32(field, moved[order.Uint32(field)])
	}
}
