package narrow

import (
	"math"

	"github.com/scree3d/scree/internal/collision/form"
)

// isGentle reports whether a form may curve so little, for the size of another, that a face or an edge of that one lies almost flat on it.
func isGentle(f, other *form.Form) bool {
	const times = 6
	return f.Size > times*other.Size && (f.Curved || f.Radius > other.Size) && other.Kind != form.Sphere && other.Kind != form.Ellipsoid
}

// flatten gives a gentle curve a flat spot under the other form, as deep as counts as level. On a true curve the
// point of contact would run across the face at the slightest tilt, and rock it faster than any step could follow.
func (w *Workspace) flatten(a, b *form.Form, bInA *form.Frame, along *axis, gentleA bool) {
	curved, flat, flatInCurved, down, witness := a, b, *bInA, along.normal.Neg(), along.onA.AddScaled(along.normal, along.gap)
	if !gentleA {
		curved, flat, flatInCurved = b, a, bInA.Inverse()
		down, witness = flatInCurved.Rotate(along.normal), flatInCurved.Apply(along.onA)
	}
	depth := lesser(float64(levelTolerance*flat.Size), float64(shallow*flat.InnerRadius))
	ft, gap := &w.featureA, along.gap-(a.Radius+b.Radius)
	ft.find(flat, flatInCurved.Unrotate(down), w.margin-gap+depth)
	if len(w.points) > 2 || len(ft.points) < 2 { // it has a flat part of its own there, or meets a corner
		return
	}
	for i := range w.points {
		w.points[i].Separation += depth
	}
	ft.place(&flatInCurved)
	for _, corner := range ft.points {
		// From the witness to the corner, the gap grows by tilt times the share of the way, and sag times its square.
		way := corner.Sub(witness)
		tilt := -way.Dot(down)
		lifted := witness.AddScaled(down, gap+flat.Radius-flat.Size).Add(way) // so that it is surely outside
		sag := w.nearestIn(curved, lifted).Dist(lifted) - flat.Size - tilt
		share := math.Sqrt(depth / greater(sag, depth))
		separation := gap + float64(tilt*share) + float64(sag*share*share)
		if separation > w.margin {
			continue
		}
		at := witness.AddScaled(way, share).AddScaled(down, flat.Radius)
		if gentleA {
			at = at.AddScaled(down, separation)
		} else {
			at = bInA.Apply(at)
		}
		w.points = append(w.points, Point{at, separation})
	}
}
