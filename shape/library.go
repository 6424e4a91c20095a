package shape

import "github.com/scree3d/scree/internal/collision/form"

// Digest names a shape by its content, its appearance included. Shapes that were made in the
// same way have the same digest on every machine, and it lasts through saving and baking.
type Digest [16]byte

// String returns the digest as 32 hexadecimal digits.
func (d Digest) String() string { return form.Digest(d).String() }

// Digest returns the shape's name. Only the first call reads the whole shape.
// A [Custom] shape is known by its key and its measurements.
func (s *Shape) Digest() Digest { return Digest(s.open().Digest()) }

// A Library finds shapes by their digests, so that whoever has the same shapes need only be sent
// their names. The zero value is empty and ready. Goroutines may share one.
type Library opaqueLibrary

type opaqueLibrary = form.Library

// Add makes shapes findable, and the shapes that they are made of.
func (l *Library) Add(shapes ...*Shape) {
	for _, s := range shapes {
		if s != nil {
			(*form.Library)(l).Add(s.open())
		}
	}
}

// Find returns the shape with a digest, or nil.
func (l *Library) Find(digest Digest) *Shape {
	return seal((*form.Library)(l).Find(form.Digest(digest)))
}
