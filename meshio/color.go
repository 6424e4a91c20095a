package meshio

import (
	"math"
	"sync"

	"github.com/scree3d/scree/internal/base/fmath"
)

// Colours on vertices and faces are sRGB in OBJ, PLY and OFF, and linear in a mesh.

var white = [4]float32{1, 1, 1, 1}

// unit clamps x to the range from 0 to 1, and NaN to 0.
func unit(x float64) float64 {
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

func srgbOf(linear float32) float64 {
	x := unit(float64(linear))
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

// decodeColor converts red, green, blue and alpha that run from 0 to full.
func decodeColor(channels [4]float64, full float64) [4]float32 {
	color := [4]float32{3: float32(unit(channels[3] / full))}
	for k, x := range channels[:3] {
		if full == 255 && x >= 0 && x <= 255 && x == math.Floor(x) {
			color[k] = linearOfByte()[int(x)]
		} else {
			color[k] = linearOf(unit(x / full))
		}
	}
	return color
}

// guessColor converts three or four channels from a text file, which run to 255 if any is over 1.
func guessColor(channels []float64) [4]float32 {
	full := 1.0
	for _, x := range channels {
		if x > 1.01 {
			full = 255
		}
	}
	all := [4]float64{3: full}
	copy(all[:], channels)
	return decodeColor(all, full)
}

func colorBytes(c [4]float32) (encoded [4]byte) {
	for k, x := range [4]float64{srgbOf(c[0]), srgbOf(c[1]), srgbOf(c[2]), unit(float64(c[3]))} {
		encoded[k] = byte(math.Round(255 * x))
	}
	return encoded
}

// padded extends a list that only some items of a file have to the given length.
func padded[T any](list []T, length int, filler T) []T {
	for len(list) < length {
		push(&list, filler)
	}
	return list
}
