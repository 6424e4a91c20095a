package mesh

import (
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// A Channel is a further attribute of corners, such as a second set of texture coordinates.
// Cuts interpolate it, and a corner that has no value gets zeros.
type Channel struct {
	_ [0]func()
	// Name is as in glTF: "TEXCOORD_1", "COLOR_1", "TANGENT", or an underscore and a name of your own.
	Name string
	// Values has Width numbers for each corner.
	Width  int
	Values []float32
	// Directions says that each three numbers are a direction along the surface, and so turn with the mesh.
	Directions bool
}

// At returns the values of one corner.
func (c *Channel) At(corner int) []float32 { return c.Values[corner*c.Width:][:c.Width] }

func (c *Channel) validate(corners int) error {
	if c.Width < 1 || c.Directions && c.Width%3 != 0 || len(c.Values) != corners*c.Width {
		return fmt.Errorf("channel %q has %d values of width %d, for %d corners", c.Name, len(c.Values), c.Width, corners)
	}
	return validateList("channel "+c.Name, c.Values, len(c.Values), func(x float32) bool { return math.Abs(float64(x)) <= math.MaxFloat32 })
}

// Like reports whether two channels hold the same attribute, so that meshes which are combined share one.
func (c *Channel) Like(other Channel) bool {
	return c.Name == other.Name && c.Width == other.Width && c.Directions == other.Directions
}

// mapChannels returns channels like the given ones, with other values.
func mapChannels(channels []Channel, values func(*Channel) []float32) []Channel {
	mapped := slices.Clone(channels)
	for i := range mapped {
		mapped[i].Values = values(&channels[i])
	}
	return mapped
}

// appendChannels adds the values of a mesh that is being joined on at a corner.
func (m *Mesh) appendChannels(channels []Channel, corner int) {
	for _, c := range channels {
		i := slices.IndexFunc(m.Channels, c.Like)
		if i < 0 {
			i, m.Channels = len(m.Channels), append(m.Channels, Channel{Name: c.Name, Width: c.Width, Directions: c.Directions})
			m.Channels[i].Values = make([]float32, corner*c.Width)
		}
		m.Channels[i].Values = append(m.Channels[i].Values[:corner*c.Width], c.Values...)
	}
}

// Turn applies a linear map to one corner of a channel of directions, in place, and leaves them at length one.
func (c *Channel) Turn(corner int, linear geom.Mat3) {
	for v := c.At(corner); c.Directions && len(v) > 0; v = v[3:] {
		d := linear.MulVec(geom.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}).Unit()
		v[0], v[1], v[2] = float32(d.X), float32(d.Y), float32(d.Z)
	}
}
