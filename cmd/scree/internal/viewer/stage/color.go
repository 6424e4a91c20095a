package stage

import (
	"math"

	"github.com/scree3d/scree/internal/base/fmath"
)

// A Color is sRGB, written 0xRRGGBB.
type Color uint32

// Colours that read well on both the light page and the dark.
const (
	// Ink stands for the colour of the page's text.
	Ink Color = 0
	// Own stands for the colours that a geometry has from its mesh, or white if it has none.
	Own    Color = 0xFFFFFF
	Clay   Color = 0xE2703F
	Ochre  Color = 0xEDB348
	Teal   Color = 0x2E9E98
	Blue   Color = 0x4A7FCB
	Sage   Color = 0x86B06A
	Plum   Color = 0xA065A8
	Rose   Color = 0xDB5F6E
	Sky    Color = 0x7FC4E0
	Sand   Color = 0xDCCBB0
	Slate  Color = 0x7D8896
	Chalk  Color = 0xECE8E0
	Coal   Color = 0x3A3F47
	Red    Color = 0xE5383B
	Green  Color = 0x2FA84F
	Violet Color = 0x7B61FF
)

var palette = [...]Color{Clay, Teal, Ochre, Blue, Sand, Rose, Sage, Plum, Sky}

// Nth returns a colour that differs from those of the numbers near n, which is not negative.
func Nth(n int) Color {
	return palette[n%len(palette)].Mix(Chalk, float64(n/len(palette)%3)*0.14)
}

// Mix returns c moved a share of the way to d.
func (c Color) Mix(d Color, share float64) (mixed Color) {
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(c>>shift&0xFF), float64(d>>shift&0xFF)
		mixed |= Color(math.Round(from+float64((to-from)*share))) << shift
	}
	return mixed
}

// FromLinear returns the colour of linear red, green and blue, from 0 to 1. It is never [Ink].
func FromLinear(red, green, blue float64) (c Color) {
	for _, channel := range [...]float64{red, green, blue} {
		level := Color(1)
		if channel > 1e-5 {
			level = Color(math.Round(255 * fmath.Pow(min(channel, 1), 1/2.2)))
		}
		c = c<<8 | level
	}
	return c
}

// Linear returns the colour as a material has it.
func (c Color) Linear() [4]float32 {
	channel := func(shift int) float32 { return float32(fmath.Pow(float64(c>>shift&0xFF)/255, 2.2)) }
	return [4]float32{channel(16), channel(8), channel(0), 1}
}

// packed is red, green, blue and alpha, in the order of little-endian bytes.
func (c Color) packed() uint32 {
	return uint32(c>>16&0xFF | c&0xFF00 | c&0xFF<<16 | 0xFF<<24)
}
