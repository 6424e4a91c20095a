// Package form holds the data of a shape, for the packages that compute with it.
//
// A [Form] is immutable once built, and may be shared between goroutines and
// worlds. Users hold one as an opaque shape.Shape; see [Sealed].
//
// Every convex form is a core grown by a ball of radius [Form.Radius]. A sphere's
// core is a point and a capsule's a segment, so distances to them are exact and
// cheap. [Form.CoreSupport] leaves the ball out and [Form.Support] includes it.
//
// Constructors reduce what they are given to the simplest kind that describes
// it: a scaled box is a [Box], a turned one a [Hull], and a sum with a sphere
// only raises the radius. Those that return no error trust their arguments.
package form
