package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// filterFor returns what undoes a filter in place.
func filterFor(name string, stride int, isIndices bool) (func([]byte), error) {
	eachQuad := func(undo func(quad)) func([]byte) {
		return func(data []byte) {
			for element := range slices.Chunk(data, stride) {
				undo(element)
			}
		}
	}
	switch {
	case name == "" || name == "NONE":
		return func([]byte) {}, nil
	case isIndices:
		return nil, fmt.Errorf("indices cannot have the filter %q", name)
	case name == "EXPONENTIAL":
		return undoExponential, nil
	case name == "OCTAHEDRAL" && stride <= 8:
		return eachQuad(undoOctahedral), nil
	case name == "QUATERNION" && stride == 8:
		return eachQuad(undoQuaternion), nil
	case name == "COLOR" && stride <= 8:
		return eachQuad(undoColor), nil
	}
	return nil, fmt.Errorf("there is no filter %q for a byteStride of %d", name, stride)
}

// A quad is four integers, of one byte each or of two.
type quad []byte

func (q quad) bits() int { return 2 * len(q) }

func (q quad) unsigned(k int) int {
	if len(q) == 4 {
		return int(q[k])
	}
	return int(binary.LittleEndian.Uint16(q[2*k:]))
}

func (q quad) signed(k int) float64 {
	shift := 32 - q.bits()
	return float64(int32(uint32(q.unsigned(k))<<shift) >> shift)
}

// set rounds x. What an invalid stream gives is held in range, where conversion is the same on every machine.
func (q quad) set(k int, x float64) {
	if !(math.Abs(x) < 1<<20) {
		x = 0
	}
	if n := int32(math.Round(x)); len(q) == 4 {
		q[k] = byte(n)
	} else {
		binary.LittleEndian.PutUint16(q[2*k:], uint16(n))
	}
}

func undoOctahedral(q quad) {
	x, y := q.signed(0), q.signed(1)
	z := q.signed(2) - math.Abs(x) - math.Abs(y)
	if z < 0 { // The lower half is folded over the corners of the square.
		x, y = x-math.Copysign(z, x), y-math.Copysign(z, y)
	}
	scale := float64(int(1)<<(q.bits()-1)-1) / math.Sqrt(float64(x*x)+float64(y*y)+float64(z*z))
	for k, component := range [3]float64{x, y, z} {
		q.set(k, float64(component*scale))
	}
}

func undoQuaternion(q quad) {
	largest, scale := q.unsigned(3)&3, 1/(math.Sqrt2*float64(q.unsigned(3)|3))
	var components [4]float64
	rest := 1.0
	for k := range 3 {
		components[1+k] = q.signed(k) * scale
		rest -= float64(components[1+k] * components[1+k])
	}
	components[0] = math.Sqrt(max(rest, 0))
	for k, component := range components {
		q.set((largest+k)%4, float64(component*math.MaxInt16))
	}
}

func undoExponential(data []byte) {
	for word := range slices.Chunk(data, 4) {
		packed := int32(binary.LittleEndian.Uint32(word))
		binary.LittleEndian.PutUint32(word, math.Float32bits(float32(math.Ldexp(float64(packed<<8>>8), int(packed>>24)))))
	}
}

// undoColor converts from YCoCg. The top bit of alpha marks how many bits the channels have.
func undoColor(q quad) {
	full := 1<<bits.Len(uint(q.unsigned(3))) - 1
	alpha := q.unsigned(3) & (full >> 1)
	luma, orange, green := float64(q.unsigned(0)), q.signed(1), q.signed(2)
	scale := float64(int(1)<<q.bits()-1) / float64(full)
	for k, channel := range [4]float64{luma + orange - green, luma + green, luma - orange - green, float64(alpha<<1 | alpha&1)} {
		q.set(k, float64(channel*scale))
	}
}
