package gjk

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// Caps on the descent: its starts, the rays of each, and the steps of each ray.
const (
	maxStarts      = 4
	maxRays        = 24
	maxPortalSteps = 64
)

// descendFromBest finishes what EPA could not. It descends from the best
// direction, then from the lowest faces that point well away from those tried,
// and keeps the shallowest way out.
func (p *pair) descendFromBest(h *polytope, out *Result) {
	var tried [maxStarts]geom.Vec3
	start, least := h.normal, math.Inf(1)
	for attempt := range tried {
		var found Result
		if p.descend(h, start, &found) && -found.Distance < least-p.tolerance {
			least, *out = -found.Distance, found
		}
		tried[attempt] = start
		lowest := min(least, h.depth) - p.tolerance
		start = geom.Vec3{}
	faces:
		for i := range h.faces[:h.faceCount] {
			normal := h.faces[i].normal
			if h.heights[i] >= lowest || normal.LenSq() < 0.5 {
				continue
			}
			for _, earlier := range tried[:attempt+1] {
				if normal.Dot(earlier) > 0.7 {
					continue faces
				}
			}
			lowest, start = h.heights[i], normal
		}
		if start == (geom.Vec3{}) {
			break
		}
	}
	if least > h.depth+float64(4*p.tolerance) && !math.IsInf(least, 1) {
		out.Distance, out.Normal = -h.depth, h.normal
		out.PointA, _ = h.nearestTo(h.normal.Scale(h.depth), p.tolerance)
	}
}

// descend follows a ray from the origin to the boundary, turns it to the normal
// there, and repeats until the two agree (Gao, arXiv:2304.07357). No turn can
// raise the overlap, and the ray's exit gives witnesses that are exactly in line.
func (p *pair) descend(h *polytope, dir geom.Vec3, out *Result) (found bool) {
	overlap := p.overlapAlong(dir)
	for range maxRays {
		portal, ok := h.crossedBy(dir)
		if !ok {
			break
		}
		exit, onA, normal, normalOverlap := p.leave(&portal, dir)
		out.Distance, out.Normal, out.PointA, found = -overlap, dir, onA, true
		if overlap-exit <= 0.1*p.tolerance || normalOverlap >= overlap {
			break
		}
		// The turns shrink slowly where the overlap is deep, so try longer ones.
		from, turn := dir, normal.Sub(dir)
		dir, overlap = normal, normalOverlap
		for stretch := 2.0; stretch < 1e4; stretch += stretch {
			further := from.AddScaled(turn, stretch).Unit()
			furtherOverlap := p.overlapAlong(further)
			if furtherOverlap >= overlap {
				break
			}
			dir, overlap = further, furtherOverlap
		}
	}
	return found
}

func (p *pair) overlapAlong(dir geom.Vec3) float64 {
	var top vertex
	p.support(dir, &top)
	return top.w.Dot(dir)
}

// crossedBy returns the face through which a ray from the origin leaves.
func (h *polytope) crossedBy(dir geom.Vec3) (portal [3]vertex, ok bool) {
	best := math.Inf(-1)
	for i := range h.faces[:h.faceCount] {
		f := &h.faces[i]
		if math.IsInf(h.heights[i], 1) || f.normal.Dot(dir) <= 0 {
			continue
		}
		corners := [3]vertex{h.vertices[f.corners[0]], h.vertices[f.corners[1]], h.vertices[f.corners[2]]}
		if u, w, ok := crossing(&corners, dir); ok && min(u, w, 1-u-w) > best {
			best, portal = min(u, w, 1-u-w), corners
		}
	}
	return portal, best > -1e-6
}

// crossing returns the weights of the second and third corners where a line
// through the origin, along a unit direction, meets a triangle's plane.
func crossing(t *[3]vertex, dir geom.Vec3) (u, w float64, ok bool) {
	flatten := func(v geom.Vec3) geom.Vec3 { return v.AddScaled(dir, -v.Dot(dir)) }
	_, u, w, ok = project(flatten(t[0].w), flatten(t[1].w.Sub(t[0].w)), flatten(t[2].w.Sub(t[0].w)))
	return u, w, ok
}

// leave moves a triangle that a ray crosses out to the boundary, a corner at a
// time. It returns how far along the ray that is, A's part of the point, and the
// direction of least overlap that it met.
func (p *pair) leave(portal *[3]vertex, dir geom.Vec3) (exit float64, onA, best geom.Vec3, least float64) {
	exit, least = math.Inf(-1), math.Inf(1)
	for range maxPortalSteps {
		e, f := portal[1].w.Sub(portal[0].w), portal[2].w.Sub(portal[0].w)
		u, w, ok := crossing(portal, dir)
		if reached := portal[0].w.AddScaled(e, u).AddScaled(f, w).Dot(dir); math.IsInf(exit, -1) || ok && min(u, w, 1-u-w) > -1e-9 && reached > exit {
			exit, onA = reached, blend(&portal[0], &portal[1], &portal[2], u, w)
		}
		normal := normalOf(e, f).Unit()
		if normal.Dot(dir) <= 0 {
			break
		}
		var top vertex
		p.support(normal, &top)
		if overlap := top.w.Dot(normal); overlap < least {
			least, best = overlap, normal
		}
		if top.w.Sub(portal[0].w).Dot(normal) <= 0.02*p.tolerance {
			break
		}
		// Seen along the ray, the two corners that stay are those between which
		// the point opposite to the new one falls.
		side := dir.Cross(top.w)
		for corner := range 3 {
			if corner == 2 || portal[corner].w.Dot(side) >= 0 && portal[corner+1].w.Dot(side) < 0 {
				portal[(corner+2)%3] = top
				break
			}
		}
	}
	return exit, onA, best, least
}
