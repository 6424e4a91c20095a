package gltf

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// Accessors may share bytes, or have none. To keep a small file from asking for a great deal of
// memory, they may hold this many numbers for each byte that has been loaded, plus an allowance.
const (
	numbersPerByte   = 16
	numbersAllowance = 1 << 20
)

// An array is a decoded accessor: entries of width numbers each.
type array struct {
	numbers []float64
	width   int
}

func (a array) count() int { return len(a.numbers) / max(a.width, 1) }

func (a array) at(i int32) []float64 { return a.numbers[int(i)*a.width:][:a.width] }

func (a array) vector(i int32) geom.Vec3 { return vec3(a.at(i)) }

func vec3(v []float64) geom.Vec3 { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }

// Numbers returns the numbers of an accessor that has one of the given types, such as "VEC3". The caller must not change them.
func (f *File) Numbers(accessor int, types ...string) ([]float64, error) {
	a, err := f.array(accessor, types...)
	return a.numbers, err
}

func (f *File) array(index int, types ...string) (array, error) {
	accessor, err := item(f.Accessors, "accessors", index)
	if err != nil {
		return array{}, err
	}
	if !slices.Contains(types, accessor.Type) {
		return array{}, fmt.Errorf("accessors[%d] has type %q, where %s is needed", index, accessor.Type, types[0])
	}
	if a, ok := f.arrays[index]; ok {
		return a, nil
	}
	a, err := f.decode(accessor)
	if err != nil {
		return array{}, fmt.Errorf("accessors[%d]: %w", index, err)
	}
	f.arrays[index] = a
	return a, nil
}

func (f *File) decode(accessor *Accessor) (array, error) {
	a := array{width: typeWidths[accessor.Type]}
	var err error
	if accessor.BufferView != nil {
		a.numbers, err = f.readView(SparseArray{*accessor.BufferView, accessor.ByteOffset, accessor.ComponentType}, accessor.Count, a.width)
	} else {
		a.numbers, err = f.allocate(accessor.Count, a.width)
	}
	if err != nil {
		return array{}, err
	}
	if accessor.Sparse != nil {
		if err := f.applySparse(a, accessor); err != nil {
			return array{}, fmt.Errorf("sparse: %w", err)
		}
	}
	full := map[int]float64{typeInt8: math.MaxInt8, typeUint8: math.MaxUint8, typeInt16: math.MaxInt16, typeUint16: math.MaxUint16}[accessor.ComponentType]
	if accessor.Normalized && full != 0 {
		for i, x := range a.numbers {
			a.numbers[i] = max(x/full, -1)
		}
	}
	return a, nil
}

func (f *File) applySparse(a array, accessor *Accessor) error {
	sparse := *accessor.Sparse
	rows, err := f.readView(sparse.Indices, sparse.Count, 1)
	if err != nil {
		return err
	}
	sparse.Values.ComponentType = accessor.ComponentType
	values, err := f.readView(sparse.Values, sparse.Count, a.width)
	if err != nil {
		return err
	}
	for i, row := range rows {
		if !isIndex(row, a.count()) {
			return fmt.Errorf("it replaces entry %v of %d", row, a.count())
		}
		copy(a.at(int32(row)), values[i*a.width:])
	}
	return nil
}

func isIndex(x float64, count int) bool { return x >= 0 && x < float64(count) && x == math.Floor(x) }

func (f *File) allocate(count int64, width int) ([]float64, error) {
	room := min(numbersPerByte*f.loaded()+2*f.inflated+numbersAllowance-f.decoded, math.MaxInt32/8)
	if count < 0 || count > room/int64(width) {
		return nil, fmt.Errorf("its count of %d is more than a file of %d bytes can hold", count, f.loaded())
	}
	f.decoded += count * int64(width)
	return make([]float64, count*int64(width)), nil
}

// readView decodes count entries of width numbers each.
func (f *File) readView(source SparseArray, count int64, width int) ([]float64, error) {
	size, ok := componentSizes[source.ComponentType]
	if !ok {
		return nil, fmt.Errorf("componentType %d is unknown", source.ComponentType)
	}
	data, stride, err := f.view(source.BufferView)
	if err != nil {
		return nil, err
	}
	entry := size * int64(width)
	if stride == 0 {
		stride = entry
	} else if stride < entry {
		return nil, fmt.Errorf("bufferViews[%d] has a byteStride of %d, for entries of %d bytes", source.BufferView, stride, entry)
	}
	room := int64(len(data)) - source.ByteOffset
	if source.ByteOffset < 0 || count > 0 && (room < entry || count-1 > (room-entry)/stride) {
		return nil, fmt.Errorf("its %d entries of %d bytes from byte %d do not fit in bufferViews[%d], of %d bytes",
			count, stride, source.ByteOffset, source.BufferView, len(data))
	}
	numbers, err := f.allocate(count, width)
	if err != nil {
		return nil, err
	}
	for i := range count {
		for k := range int64(width) {
			numbers[i*int64(width)+k] = component(data[source.ByteOffset+i*stride+k*size:], source.ComponentType)
		}
	}
	return numbers, nil
}

func component(data []byte, componentType int) float64 {
	switch componentType {
	case typeInt8:
		return float64(int8(data[0]))
	case typeUint8:
		return float64(data[0])
	case typeInt16:
		return float64(int16(binary.LittleEndian.Uint16(data)))
	case typeUint16:
		return float64(binary.LittleEndian.Uint16(data))
	case typeUint32:
		return float64(binary.LittleEndian.Uint32(data))
	}
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
}
