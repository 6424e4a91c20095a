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
	blobsWord                                                           = 40

	// Offsets in runtime._func, which its pcdata and funcdata follow.
	nameField, frameField, fileField, lineField, valueCountField, unitField, startLineField = 4, 16, 20, 24, 28, 32, 36
	blobCountField, recordBytes                                                             = 43, 44

	stackMapValues = 1
	noBlob         = 1<<32 - 1
)

// keptBlobs are the kinds of funcdata that running needs: the three maps of pointers in a frame, and where its defers are.
var keptBlobs = []int{0, 1, 2, 4}

var order = binary.LittleEndian

// stripTables clears what only stack traces, profiles and preemption by signals read.
func stripTables(memory []byte) {
	header := bytes.Index(memory, []byte(tablesMagic))
	if header < 0 {
		fail("it has no table of functions")
	}
	names := uint64(header) + order.Uint64(memory[header+32:])
	at := bytes.Index(memory, order.AppendUint64(order.AppendUint64(nil, uint64(header)), names))
	if at < 0 {
		fail("nothing points to its table of functions")
	}
	word := func(i int) uint64 { return order.Uint64(memory[at+8*i:]) }
	slice := func(i int) []byte { return memory[word(i):][:word(i+1)] }

	var records [][]byte
	for i := range word(indexWord+1) - 1 {
		records = append(records, slice(recordsWord)[order.Uint32(memory[word(indexWord)+8*i+4:]):])
	}
	stripNames(records, slice(namesWord))
	stripValues(records, slice(valuesWord))
	stripBlobs(records, memory[word(blobsWord):])
	clear(memory[word(unitsWord):][:4*word(unitsWord+1)])
	clear(slice(filesWord))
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

// stripValues keeps, of the values that vary along a function, the size of its frame and which map of pointers holds.
func stripValues(records [][]byte, values []byte) {
	kept, moved := []byte{0}, map[uint32]uint32{0: 0}
	keep := func(field []byte) {
		offset := order.Uint32(field)
		if _, ok := moved[offset]; !ok {
			// Pairs of numbers, until a zero in place of any but the first.
			r := reader(values[offset:])
			for first := true; r.count() != 0 || first; first = false {
				r.count()
			}
			moved[offset], kept = uint32(len(kept)), append(kept, values[offset:len(values)-len(r)]...)
		}
		order.PutUint32(field, moved[offset])
	}
	for _, record := range records {
		keep(record[frameField:])
		for _, field := range []int{fileField, lineField, unitField, startLineField} {
			order.PutUint32(record[field:], 0)
		}
		for i := range int(order.Uint32(record[valueCountField:])) {
			if field := record[recordBytes+4*i:]; i == stackMapValues {
				keep(field)
			} else {
				order.PutUint32(field, 0)
			}
		}
	}
	clear(values)
	copy(values, kept)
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
