package narrow

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/collision/form"
)

//go:generate go run ./kernels

const (
	// fewTriangles are not worth sieving.
	fewTriangles = 2
	// mostFencePlanes is for hulls with so many faces that testing them all is slower than a walk.
	mostFencePlanes = 256
)

// sieve throws out, eight at a time, nearly all the triangles that only a
// form's bounding box comes near. It measures from the form's middle in units of
// its size, in float32, and errs on the side of keeping.
type sieve struct {
	batches []triangleBatch
	fence   []planeBatch
}

func single(v geom.Vec3) kernel.Vec3 {
	return kernel.Vec3{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}

// keepNear filters the triangles in place.
func (sv *sieve) keepNear(triangles []int32, a *form.Form, s *form.Surface, bInA *form.Frame, margin float64) []int32 {
	if len(triangles) <= fewTriangles || a.Kind == form.Triangle || a.Size == 0 {
		return triangles
	}
	middle, scale := a.Box.Center(), 1/a.Size
	origin := bInA.ApplyInverse(middle)
	count := (len(triangles) + kernel.Lanes - 1) / kernel.Lanes
	sv.batches = slices.Grow(sv.batches[:0], count)[:count]
	for i, triangle := range triangles {
		batch, lane := &sv.batches[uint(i)/kernel.Lanes], int(uint(i)%kernel.Lanes)
		corners := &s.Triangles[triangle]
		batch.corners[0].Set(lane, single(s.Vertex(corners[0]).Sub(origin).Scale(scale)))
		batch.corners[1].Set(lane, single(s.Vertex(corners[1]).Sub(origin).Scale(scale)))
		batch.corners[2].Set(lane, single(s.Vertex(corners[2]).Sub(origin).Scale(scale)))
	}

	var settings sieveSettings
	m := &bInA.Rotation
	settings.rotation[0], settings.rotation[1], settings.rotation[2] = single(m.X), single(m.Y), single(m.Z)
	settings.reach = float32(greater(margin+a.Radius, 0) * scale)
	if a.Kind <= form.Capsule {
		settings.half = single(a.Corners[1].Sub(middle).Scale(scale))
		sieveBySegment(sv.batches, &settings)
	} else {
		settings.half = single(a.Box.Grown(-a.Radius).Max.Sub(middle).Abs().Scale(scale))
		sieveByBox(sv.batches, &settings)
	}

	fenced := a.Kind == form.Hull && len(a.Polytope.Faces) <= mostFencePlanes
	if fenced {
		sv.setFence(a.Polytope.Faces, middle, scale)
	}
	kept := 0
	for i, triangle := range triangles {
		batch, lane := &sv.batches[uint(i)/kernel.Lanes], int(uint(i)%kernel.Lanes)
		beyond := batch.beyond >> lane & 1
		if fenced && beyond == 0 {
			var query fenceQuery
			var result fenceResult
			query.corners[0], query.corners[1], query.corners[2] = batch.corners[0].Lane(lane), batch.corners[1].Lane(lane), batch.corners[2].Lane(lane)
			query.slack = batch.slack[lane]
			testFence(sv.fence, &query, &result)
			beyond = result.beyond
		}
		triangles[kept] = triangle
		kept += bit(beyond == 0)
	}
	return triangles[:kept]
}

func (sv *sieve) setFence(faces []form.Face, middle geom.Vec3, scale float64) {
	count := (len(faces) + kernel.Lanes - 1) / kernel.Lanes
	sv.fence = slices.Grow(sv.fence[:0], count)[:count]
	sv.fence[count-1] = planeBatch{} // a zero plane has nothing beyond it
	for i := range faces {
		batch, lane, plane := &sv.fence[uint(i)/kernel.Lanes], int(uint(i)%kernel.Lanes), &faces[i].Plane
		batch.normal.Set(lane, single(plane.Normal))
		batch.offset[lane] = float32((plane.Offset - plane.Normal.Dot(middle)) * scale)
	}
}
