package survey

import (
	"errors"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
)

// An outliner gathers points, and now and then throws out those inside their hull.
type outliner struct {
	points []geom.Vec3
	kept   int
}

// add takes in the images of some points, and returns their bounds.
func (o *outliner) add(points []geom.Vec3, a geom.Affine) geom.Box {
	first := len(o.points)
	for _, p := range points {
		o.points = append(o.points, a.Apply(p))
	}
	return geom.BoxOf(o.points[first:]...)
}

func (o *outliner) prune() {
	const batch = 1 << 20
	if len(o.points) > 2*o.kept+batch {
		o.points = append(o.points[:0], extremes(o.points)...)
		o.kept = len(o.points)
	}
}

// extremes returns the corners of the points' hull, which may be flat.
func extremes(points []geom.Vec3) []geom.Vec3 {
	h, err := hull.New(points, nil)
	if flat, ok := errors.AsType[*hull.FlatError](err); ok {
		return flat.Outline
	} else if err != nil {
		return points
	}
	return h.Vertices
}
