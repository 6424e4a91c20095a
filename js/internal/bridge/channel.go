//go:build wasip1

// Package bridge is the Go end of calls from JavaScript; src/channel.js is the other.
//
// Arguments and results cross in one array of 8-byte words, which is used as a stack so that a
// callback can call back in. The code that package bind generates reads and writes it in order.
package bridge

import (
	"math"
	"slices"
	"unsafe"
)

var (
	words []uint64
	at    int
)

// take returns the next n words.
func take(n int) []uint64 {
	at += n
	if at > len(words) {
		grow(at)
	}
	return words[at-n : at]
}

func grow(n int) {
	words = slices.Grow(words, max(n, 2*len(words))-len(words))
	words = words[:cap(words)]
	moved(unsafe.Pointer(&words[0]), int32(len(words)))
}

// ReadBits reads a whole number of 64 bits.
//
//go:noinline
func ReadBits() uint64 { return take(1)[0] }

// WriteBits writes a whole number of 64 bits.
//
//go:noinline
func WriteBits(bits uint64) { take(1)[0] = bits }

// ReadNumber reads a number, whose range JavaScript has checked.
//
//go:noinline
func ReadNumber() float64 { return math.Float64frombits(take(1)[0]) }

// WriteNumber writes a number.
//
//go:noinline
func WriteNumber(x float64) { take(1)[0] = math.Float64bits(x) }

// ReadCount reads a length.
//
//go:noinline
func ReadCount() int { return int(ReadNumber()) }

// ReadFlag reads a bool, which may say whether a value follows.
//
//go:noinline
func ReadFlag() bool { return take(1)[0] != 0 }

// WriteFlag writes a bool, and returns it.
//
//go:noinline
func WriteFlag(flag bool) bool {
	if flag {
		WriteNumber(1)
	} else {
		WriteNumber(0)
	}
	return flag
}

// block returns the next bytes, and moves on to a whole word.
func block(size int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(take((size+7)/8)))), size)
}

func bytesOf[T any](list []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), len(list)*int(unsafe.Sizeof(*new(T))))
}

// ReadPacked reads a typed array. T holds numbers of one type and nothing else.
func ReadPacked[T any]() []T {
	count := ReadCount()
	if count == 0 {
		return nil
	}
	list := make([]T, count)
	copy(bytesOf(list), block(len(bytesOf(list))))
	return list
}

// WritePacked writes a typed array.
func WritePacked[T any](list []T) {
	WriteNumber(float64(len(list)))
	copy(block(len(bytesOf(list))), bytesOf(list))
}

// ReadText reads a string.
func ReadText() string { return string(block(ReadCount())) }

// WriteText writes a string.
func WriteText(text string) {
	WriteNumber(float64(len(text)))
	copy(block(len(text)), text)
}
