package elastic

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
)

// A Hit is where a ray meets a body.
type Hit struct {
	T      float64
	Normal geom.Vec3
	// Triangle is -1 for a spring that collides by itself, as a rope's do.
	Triangle int32
	Vertex   int32 // the nearest corner
}

// Ray returns the first hit up to limit. A segment is as wide as twice the thickness.
func (b *Body) Ray(ray geom.Ray, limit float64) (hit Hit, found bool) {
	prepared := surface.NewRay(ray.Origin, ray.Direction)
	b.eachLeaf(0, func(node int32) bool {
		return b.stale || crosses(b.extents[node].box.Grown(b.Thickness), ray, limit)
	}, func(leaf int32) {
		for _, i := range b.clusters[leaf].faces {
			if b.damage.face(int(i)) {
				continue
			}
			f := &b.faces[i]
			c := b.corners(f.corners)
			if f.isSegment() {
				if t, normal, ok := hitRod(ray, c[0], c[1], b.Thickness); ok && t <= limit {
					hit, limit, found = Hit{T: t, Normal: normal, Triangle: -1, Vertex: nearestCorner(f, &c, ray.At(t))}, t, true
				}
			} else if h, ok := prepared.Intersect(c[0], c[1], c[2], limit); ok {
				normal := geom.Triangle{A: c[0], B: c[1], C: c[2]}.Normal()
				if h.Back {
					normal = normal.Neg()
				}
				hit, limit, found = Hit{T: h.T, Normal: normal, Triangle: i, Vertex: nearestCorner(f, &c, ray.At(h.T))}, h.T, true
			}
		}
	})
	return hit, found
}

func nearestCorner(f *face, corners *[3]geom.Vec3, point geom.Vec3) int32 {
	best := 0
	for k := 1; k < 3; k++ {
		if corners[k].DistSq(point) < corners[best].DistSq(point) {
			best = k
		}
	}
	return f.corners[best]
}

func crosses(box geom.Box, ray geom.Ray, limit float64) bool {
	enter := 0.0
	for axis := range 3 {
		low, high, speed := box.Min.At(axis)-ray.Origin.At(axis), box.Max.At(axis)-ray.Origin.At(axis), ray.Direction.At(axis)
		if speed == 0 {
			if low > 0 || high < 0 {
				return false
			}
			continue
		}
		enter, limit = max(enter, min(low/speed, high/speed)), min(limit, max(low/speed, high/speed))
	}
	return enter <= limit
}

// hitRod returns where a ray from outside meets the capsule about a and b.
func hitRod(ray geom.Ray, a, b geom.Vec3, radius float64) (t float64, normal geom.Vec3, found bool) {
	// try meets the ball about a point, or with an axis the cylinder through it.
	try := func(center, axis geom.Vec3) {
		from, along := ray.Origin.Sub(center), ray.Direction
		from, along = from.AddScaled(axis, -from.Dot(axis)), along.AddScaled(axis, -along.Dot(axis))
		square := along.LenSq()
		if square == 0 {
			return
		}
		nearest := -from.Dot(along) / square
		depth := float64(radius*radius) - from.AddScaled(along, nearest).LenSq()
		if depth < 0 {
			return
		}
		when := nearest - sqrt(depth/square)
		if height := ray.At(when).Sub(a).Dot(axis); when >= 0 && height >= 0 && height <= a.Dist(b) && (!found || when < t) {
			t, normal, found = when, from.AddScaled(along, when).Unit(), true
		}
	}
	try(a, b.Sub(a).Unit())
	try(a, geom.Vec3{})
	try(b, geom.Vec3{})
	return t, normal, found
}
