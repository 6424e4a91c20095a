// Package srgb converts colours between a mesh, where they are linear, and OBJ, PLY, OFF and 3MF, where they are sRGB.
package srgb

import (
	"math"
	"sync"

	"github.com/scree3d/scree/internal/base/fmath"
)

// Clamp holds x to the range from 0 to 1, and NaN to 0.
func Clamp(x float64) float64 {
	if !(x > 0) {
		return 0
	}
	return min(x, 1)
}

func linearOf(srgb float64) float32 {
	if srgb <= 0.04045 {
		return float32(srgb / 12.92)
	}
	return float32(fmath.Pow((srgb+0.055)/1.055, 2.4))
}

// FromLinear converts one channel.
func FromLinear(linear float32) float64 {
	x := Clamp(float64(linear))
	if x <= 0.0031308 {
		return 12.92 * x
	}
	return float64(1.055*fmath.Pow(x, 1/2.4)) - 0.055
}

var linearOfByte = sync.OnceValue(func() *[256]float32 {
	var table [256]float32
	for i := range table {
		table[i] = linearOf(float64(i) / 255)
	}
	return &table
})

// Decode converts red, green, blue and alpha that run from 0 to full.
func Decode(channels [4]float64, full float64) [4]float32 {
	color := [4]float32{3: float32(Clamp(channels[3] / full))}
	for k, x := range channels[:3] {
		if full == 255 && x >= 0 && x <= 255 && x == math.Floor(x) {
			color[k] = linearOfByte()[int(x)]
		} else {
			color[k] = linearOf(Clamp(x / full))
		}
	}
	return color
}

// Guess converts three or four channels from a text file, which run to 255 if any is over 1.
func Guess(channels []float64) [4]float32 {
	full := 1.0
	for _, x := range channels {
		if x > 1.01 {
			full = 255
		}
	}
	all := [4]float64{3: full}
	copy(all[:], channels)
	return Decode(all, full)
}

// Bytes converts a linear colour to eight bits a channel.
func Bytes(c [4]float32) (encoded [4]byte) {
	for k, x := range [4]float64{FromLinear(c[0]), FromLinear(c[1]), FromLinear(c[2]), Clamp(float64(c[3]))} {
		encoded[k] = byte(math.Round(255 * x))
	}
	return encoded
}
