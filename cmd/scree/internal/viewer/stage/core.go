package stage

import (
	"slices"

	"github.com/scree3d/scree/geom"
)

// Core returns the bounds of some points, unless a few lie far beyond all the rest,
// as the corners of a level's ground do. It then returns those of the rest.
func Core(points []geom.Vec3) geom.Box {
	const fewPoints, mostSamples, outlyingShare, farRatio = 1000, 20_000, 0.02, 6
	all := geom.BoxOf(points...)
	if len(points) < fewPoints {
		return all
	}
	core := all
	for axis := range 3 {
		var values []float64
		for i := 0; i < len(points); i += 1 + len(points)/mostSamples {
			values = append(values, points[i].At(axis))
		}
		slices.Sort(values)
		skipped := int(outlyingShare * float64(len(values)))
		core.Min, core.Max = core.Min.With(axis, values[skipped]), core.Max.With(axis, values[len(values)-1-skipped])
	}
	if size := core.Size().Len(); size == 0 || all.Size().Len() < farRatio*size {
		return all
	}
	return core
}
