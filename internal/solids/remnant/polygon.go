package remnant

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// outline is the corners of a flat convex polygon, counter-clockwise seen from the front. Nil is no polygon.
type outline []geom.Vec3

func (o outline) bounds() geom.Box { return geom.BoxOf(o...) }

func (o outline) middle() (sum geom.Vec3) {
	for _, p := range o[1:] {
		sum = sum.Add(p.Sub(o[0]))
	}
	return o[0].AddScaled(sum, 1/float64(len(o)))
}

// areaVector is the normal, at the length of twice the area.
func (o outline) areaVector() (sum geom.Vec3) {
	for i := 2; i < len(o); i++ {
		sum = sum.Add(o[i-1].Sub(o[0]).Cross(o[i].Sub(o[0])))
	}
	return sum
}

func (o outline) thinnerThan(width float64) bool {
	return o.areaVector().Len() <= width*o.bounds().Size().MaxComponent()
}

// span returns the least and the greatest height of a corner over a plane.
func (o outline) span(plane *geom.Plane) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for i := range o {
		p, n := &o[i], &plane.Normal
		height := float64(p.X*n.X) + float64(p.Y*n.Y) + float64(p.Z*n.Z) - plane.Offset
		if height < low {
			low = height
		}
		if height > high {
			high = height
		}
	}
	return low, high
}

// fence returns the plane that stands on an edge of a polygon, and faces away from it.
func fence(from, to, normal geom.Vec3) geom.Plane {
	return geom.PlaneThrough(from, to.Sub(from).Cross(normal).Unit())
}

// appendFences appends the fence of each edge that is long enough to have a direction.
func (k *knife) appendFences(dst []geom.Plane, o outline, normal geom.Vec3) []geom.Plane {
	for i, from := range o {
		if to := o[(i+1)%len(o)]; from.Dist(to) > k.tolerance {
			dst = append(dst, fence(from, to, normal))
		}
	}
	return dst
}

// A tie says whether a polygon that lies in a face of a convex region counts as inside it.
type tie struct{ facingOut, facingIn bool }

var (
	// owned gives a polygon to the region that is behind it, so that no two have it.
	owned = tie{facingOut: true}
	// faced gives it to the one in front.
	faced = tie{facingIn: true}
	// touched gives it to both.
	touched = tie{true, true}
)

// knife cuts outlines. A corner that is within its tolerance of a plane is on it.
type knife struct {
	tolerance float64
	// spare is where new outlines are put, many to an allocation.
	spare []geom.Vec3
}

// behind returns the part of o that is behind a plane, which must cross it.
func (k *knife) behind(o outline, plane geom.Plane) outline {
	if cap(k.spare) < len(o)+1 {
		k.spare = make([]geom.Vec3, 0, max(256, 2*len(o)))
	}
	part := k.spare
	from := o[len(o)-1]
	before := plane.SignedDistance(from)
	for _, to := range o {
		after := plane.SignedDistance(to)
		if min(before, after) < -k.tolerance && max(before, after) > k.tolerance {
			part = append(part, from.Lerp(to, before/(before-after)))
		}
		if after <= k.tolerance {
			part = append(part, to)
		}
		from, before = to, after
	}
	k.spare = part[len(part):]
	return part[:len(part):len(part)]
}

// clip returns the part of a polygon that is behind all the planes.
func (k *knife) clip(o outline, normal geom.Vec3, planes []geom.Plane, t tie) outline {
	for i := range planes {
		plane := &planes[i]
		switch low, high := o.span(plane); {
		case low < -k.tolerance:
			if high > k.tolerance {
				o = k.behind(o, *plane)
			}
		case high > k.tolerance:
			return nil
		case normal.Dot(plane.Normal) > 0:
			if !t.facingOut {
				return nil
			}
		case !t.facingIn:
			return nil
		}
	}
	return o
}

// subtract replaces polygons of one plane by their parts outside a cell.
func (k *knife) subtract(all []outline, normal geom.Vec3, c *cell, t tie) []outline {
	// The pieces go on the end, and the polygon that they came from is replaced by the last of them.
	for i := len(all) - 1; i >= 0; i-- {
		o := all[i]
		if !c.bounds.Overlaps(o.bounds()) {
			continue
		}
		inside := k.clip(o, normal, c.planes, t)
		if inside == nil {
			continue
		}
		for j := range c.planes {
			plane := &c.planes[j]
			if _, nearest := inside.span(plane); nearest < -k.tolerance {
				continue // It does not bound what is inside, and would only make more pieces.
			}
			if low, high := o.span(plane); low < -k.tolerance && high > k.tolerance {
				all, o = append(all, k.behind(o, plane.Flipped())), k.behind(o, *plane)
			}
		}
		all[i], all = all[len(all)-1], all[:len(all)-1]
	}
	return all
}
