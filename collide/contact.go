package collide

import (
	"fmt"
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/narrow"
	"github.com/scree3d/scree/shape"
)

// Contact is one corner of a patch in which two shapes touch.
type Contact struct {
	_ [0]func()
	// Patch counts from 0 in each call. The corners of a patch are consecutive,
	// and share their Normal and their parts.
	Patch int
	// Distance is the gap at this corner, negative in overlap.
	Distance float64
	Normal   geom.Vec3
	// PointA is on A, and PointB is PointA + Distance*Normal.
	PointA, PointB geom.Vec3
	PartA, PartB   int
}

type contactScratch struct {
	narrow.Workspace
	pair pair
}

var contactPool = sync.Pool{New: func() any { return new(contactScratch) }}

// AppendContacts appends the corners of the patches in which two shapes come
// within margin of each other. One corner is a point of contact and two are a
// segment. More are a convex polygon, counter-clockwise about the normal, in
// which a polygon also stands for a round rim.
//
// Convex shapes have at most one patch. Others may have several: level triangles
// share one, and the seams between them, or between abutting children, give none.
// Only a mesh's surface makes contact, so what is wholly inside has no patch.
//
// To get the whole patch of shapes that rest on each other, give a margin above
// the error in their poses.
func AppendContacts(dst []Contact, a *shape.Shape, poseA geom.Pose, b *shape.Shape, poseB geom.Pose, margin float64) ([]Contact, error) {
	if !(margin >= 0 && margin <= form.MaxCoordinate) {
		return dst, fmt.Errorf("the margin is %v: it must be from 0 to %g", margin, form.MaxCoordinate)
	}
	scratch := contactPool.Get().(*contactScratch)
	defer contactPool.Put(scratch)
	p := &scratch.pair
	if err := p.set(a, &poseA, b, &poseB); err != nil {
		return dst, err
	}
	// Rounding must not drop the corners of shapes that just touch.
	slack := float64(1e-9*min(p.a.Size, p.b.Size)) + float64(1e-14*(p.a.Size+p.b.Size+poseA.Position.Len()))
	patches, outlines := scratch.Outlines(p.a, p.b, &p.bInA, margin+slack)
	for i := range patches {
		patch := &patches[i]
		normal := p.frameA.Rotate(patch.Normal)
		for _, corner := range outlines[i] {
			onA := p.frameA.Apply(corner.Position)
			dst = append(dst, Contact{
				Patch: i, Distance: corner.Separation, Normal: normal, PointA: onA, PointB: onA.AddScaled(normal, corner.Separation),
				PartA: int(patch.PartA), PartB: int(patch.PartB),
			})
		}
	}
	return dst, nil
}
