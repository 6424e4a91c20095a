package form

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/scree3d/scree/geom"
)

// codec moves little-endian values to or from data, so that one function
// describes a layout for both ways. After the first error it reads nothing more.
type codec struct {
	data    []byte
	reading bool
	err     error
}

func (c *codec) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// check fails unless ok, and reports whether all is well so far.
func (c *codec) check(ok bool, problem string) bool {
	if !ok && c.err == nil {
		c.err = errors.New(problem)
	}
	return c.err == nil
}

// word transfers the low size bytes of a value, and reports whether it read them.
func (c *codec) word(value *uint64, size int) bool {
	var bytes [8]byte
	if !c.reading {
		binary.LittleEndian.PutUint64(bytes[:], *value)
		c.data = append(c.data, bytes[:size]...)
		return false
	}
	if !c.check(len(c.data) >= size, "it ends too soon") {
		return false
	}
	c.data = c.data[copy(bytes[:size], c.data):]
	*value = binary.LittleEndian.Uint64(bytes[:])
	return true
}

// bytes transfers a run whose length both sides know.
func (c *codec) bytes(run []byte) {
	if !c.reading {
		c.data = append(c.data, run...)
	} else if c.check(len(c.data) >= len(run), "it ends too soon") {
		c.data = c.data[copy(run, c.data):]
	}
}

func (c *codec) bool(v *bool) {
	if word := uint64(bit(*v)); c.word(&word, 1) {
		*v = word != 0
	}
}

func (c *codec) int(v *int32) {
	if word := uint64(uint32(*v)); c.word(&word, 4) {
		*v = int32(uint32(word))
	}
}

func (c *codec) float(v *float64) {
	if word := math.Float64bits(*v); c.word(&word, 8) {
		*v = math.Float64frombits(word)
		c.check(math.Abs(*v) < 1e150, "a number is not finite")
	}
}

func (c *codec) floats(values ...*float64) {
	for _, v := range values {
		c.float(v)
	}
}

func (c *codec) vector(v *geom.Vec3) { c.floats(&v.X, &v.Y, &v.Z) }

func (c *codec) point(v *geom.Vec3) {
	c.vector(v)
	c.check(InRange(*v), "a coordinate is out of range")
}

func (c *codec) matrix(m *geom.Mat3) {
	c.vector(&m.X)
	c.vector(&m.Y)
	c.vector(&m.Z)
}

func (c *codec) mass(m *geom.MassProperties) {
	c.floats(&m.Volume, &m.Mass)
	c.point(&m.Center)
	c.matrix(&m.Inertia)
	c.check(m.Mass >= 0, "a mass is negative")
}

func (c *codec) color(color *[4]float32) {
	for i := range color {
		if word := uint64(math.Float32bits(color[i])); c.word(&word, 4) {
			color[i] = math.Float32frombits(uint32(word))
		}
	}
}

func (c *codec) string(s *string) {
	bytes := []byte(*s)
	each(c, &bytes, 1, func(b *byte) {
		if word := uint64(*b); c.word(&word, 1) {
			*b = byte(word)
		}
	})
	if c.reading {
		*s = string(bytes)
	}
}

// each transfers a list whose items take at least size bytes, which keeps a
// false count from allocating more than the data could fill.
func each[T any](c *codec, list *[]T, size int, item func(*T)) {
	count := int32(len(*list))
	if c.int(&count); c.reading {
		if !c.check(count >= 0 && int(count) <= len(c.data)/size, "it ends too soon") || count == 0 {
			return
		}
		*list = make([]T, count)
	}
	for i := 0; i < len(*list) && c.err == nil; i++ {
		item(&(*list)[i])
	}
}

// optional transfers whether a pointer is set, and reports whether its value follows.
func optional[T any](c *codec, pointer **T) bool {
	set := *pointer != nil
	if c.bool(&set); set && c.reading {
		*pointer = new(T)
	}
	return set
}
