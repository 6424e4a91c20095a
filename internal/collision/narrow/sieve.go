package narrow

import (
	"math/bits"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/collision/form"
)

//go:generate go run ./kernels

// mostFencePlanes is for hulls with so many faces that testing them all is slower than a walk.
const mostFencePlanes = 256

// sieve throws out, eight at a time, nearly all the triangles that only a
// form's bounding box comes near. It measures from the form's middle in units of
// its size, in float32, and errs on the side of keeping.
type sieve struct {
	batches []triangleBatch
	fence   []planeBatch
	corners [][3]int32
	normals normalSum
	middle  geom.Vec3
	scale   float64
	// These are not zero if any triangle has one.
	ridges, rims uint8
	fetched      uint64
}

func single(v geom.Vec3) kernel.Vec3 {
	return kernel.Vec3{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}

// fill puts triangles in the sieve. The last batch is filled out with the first of them.
func (sv *sieve) fill(triangles []int32, a *form.Form, s *form.Surface, bInA *form.Frame) {
	sv.middle, sv.scale = a.Box.Center(), 1/a.Size
	origin := bInA.ApplyInverse(sv.middle)
	sv.batches = kernel.Grow(sv.batches, (len(triangles)+kernel.Lanes-1)/kernel.Lanes)
	// A pass for each level of indices, so that the reads from memory overlap.
	sv.corners = slices.Grow(sv.corners[:0], len(sv.batches)*kernel.Lanes)[:len(sv.batches)*kernel.Lanes]
	var ridges, rims uint8
	for i, triangle := range triangles {
		own := s.Ridges[triangle]
		sv.corners[i], ridges, rims = s.Triangles[triangle], ridges|own, rims|own&(own>>3)
	}
	sv.ridges, sv.rims, sv.fetched = ridges, rims, s.Fetch(sv.corners[:len(triangles)])
	for i := len(triangles); i < len(sv.corners); i++ {
		sv.corners[i] = sv.corners[0]
	}
	for i := range sv.batches {
		to, from := &sv.batches[i].corners, (*[kernel.Lanes][3]int32)(sv.corners[i*kernel.Lanes:])
		for lane := range from {
			to[0].Set(lane, single(s.Vertex(from[lane][0]).Sub(origin)))
			to[1].Set(lane, single(s.Vertex(from[lane][1]).Sub(origin)))
			to[2].Set(lane, single(s.Vertex(from[lane][2]).Sub(origin)))
		}
	}
	var to placing
	m := &bInA.Rotation
	to.rotation[0], to.rotation[1], to.rotation[2] = single(m.X.Scale(sv.scale)), single(m.Y.Scale(sv.scale)), single(m.Z.Scale(sv.scale))
	to.side, sv.normals = single(a.Middle.Sub(sv.middle).Scale(sv.scale)), normalSum{}
	placeTriangles(sv.batches, &to, &sv.normals)
}

// meanNormal returns the way that the triangles face, at the length of their number if they agree.
func (sv *sieve) meanNormal() geom.Vec3 {
	total := func(v *kernel.Floats) float64 {
		return float64((v[0] + v[1]) + (v[2] + v[3]) + ((v[4] + v[5]) + (v[6] + v[7])) + 0)
	}
	return geom.Vec3{X: total(&sv.normals.sum.X), Y: total(&sv.normals.sum.Y), Z: total(&sv.normals.sum.Z)}
}

// usedLanes returns a bit for each lane of a batch that has one of a number of triangles.
func usedLanes(batch, count int) uint8 {
	return uint8(uint(1)<<min(count-batch*kernel.Lanes, kernel.Lanes) - 1)
}

// hasRimWithin reports whether a border of the surface comes within a distance of the form's middle.
func (sv *sieve) hasRimWithin(s *form.Surface, triangles []int32, distance float64) bool {
	for i := 0; i < len(triangles) && sv.rims != 0; i++ {
		batch, lane, ridges := &sv.batches[i/kernel.Lanes], i%kernel.Lanes, s.Ridges[triangles[i]]
		for rims := ridges & (ridges >> 3); rims != 0; rims &= rims - 1 {
			k := bits.TrailingZeros8(rims) % 3
			from := double(batch.corners[k].Lane(lane))
			edge := double(batch.corners[(k+1)%3].Lane(lane)).Sub(from)
			share, _ := closestParameters(from.Neg(), edge, geom.Vec3{})
			if !(from.AddScaled(edge, share).Len() > float64(distance*sv.scale)+float64(batch.rounding[lane])) {
				return true
			}
		}
	}
	return false
}

func double(v kernel.Vec3) geom.Vec3 {
	return geom.Vec3{X: float64(v.X), Y: float64(v.Y), Z: float64(v.Z)}
}

// keepNear filters the triangles in place.
func (sv *sieve) keepNear(triangles []int32, a *form.Form, margin float64) []int32 {
	middle, scale := sv.middle, sv.scale
	var settings sieveSettings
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
			query.slack = settings.reach + batch.rounding[lane]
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
