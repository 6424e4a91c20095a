package narrow

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// axis is the direction of greatest separation of two cores.
type axis struct {
	normal geom.Vec3
	gap    float64   // between the cores, without their radii
	onA    geom.Vec3 // the witness on A's core
	// topA and topB are the cores' farthest vertices along the normal.
	topA, topB knownVertex
}

// knownVertex is one more than the number of a vertex, or 0 if that is not known.
type knownVertex int32

// outcome is how a search for an axis ended.
type outcome uint8

const (
	apart outcome = iota
	near
	undecided
)

// corner is a vertex of the Minkowski difference A - B.
type corner struct {
	at   geom.Vec3
	a, b int32
}

// walk finds the axis of two polytopal cores, resuming from a cached simplex.
//
// It is GJK towards a target that is held outside the difference: the origin
// if the cores are known to be apart, and otherwise a point lifted along the
// best normal so far. So one loop serves gaps and shallow overlaps, and a
// resting pair is confirmed by a single pair of support points. For an overlap
// it finds the nearest way out among neighbouring directions, which is what a
// contact that develops over time wants.
type walk struct {
	a, b                 *form.Form
	bInA                 *form.Frame
	verticesA, verticesB []geom.Vec3
	corners              [4]corner
	weights              [3]float64
	count                int
}

func polytopal(f *form.Form) bool { return f.Kind <= form.Hull }

func coreVertices(f *form.Form) []geom.Vec3 {
	if f.Kind >= form.Box {
		return f.Polytope.Vertices
	}
	return f.Corners[:f.Kind+1]
}

// farthest returns the number of the core's farthest vertex along dir.
func farthest(f *form.Form, dir geom.Vec3) int32 {
	switch f.Kind {
	case form.Hull:
		return f.Polytope.Farthest(dir)
	case form.Box:
		return int32(bit(dir.X > 0) | bit(dir.Y > 0)<<1 | bit(dir.Z > 0)<<2)
	case form.Capsule:
		return int32(bit(f.Corners[1].Sub(f.Corners[0]).Dot(dir) > 0))
	case form.Triangle:
		h0, h1, h2 := f.Corners[0].Dot(dir), f.Corners[1].Dot(dir), f.Corners[2].Dot(dir)
		second := bit(h1 > h0)
		return int32(second + (2-second)*(bit(h2 > h0)&bit(h2 > h1)))
	}
	return 0
}

func (k *walk) place(c *corner, a, b int32) {
	c.at, c.a, c.b = k.verticesA[a].Sub(k.bInA.Rotate(k.verticesB[b])).Sub(k.bInA.Position), a, b
}

// support sets c to the corner farthest along dir.
func (k *walk) support(c *corner, dir geom.Vec3) {
	k.place(c, farthest(k.a, dir), farthest(k.b, k.bInA.Unrotate(dir).Neg()))
}

const (
	maxWalkSteps = 32
	// A high target keeps the directions tried close to the last normal, and a
	// low one pins the answer down. Both are relative to the smaller size.
	highLift = 0.05
	lowLift  = 1e-6
	// shallow is the overlap, as a share of thickness, that a local answer is trusted for.
	shallow = 0.1
)

// run starts from the cache's simplex and the guess, a unit vector, and updates
// the cache. The pair is apart if the gap exceeds reach, and the result then has only a lower bound on it.
func (k *walk) run(result *axis, guess geom.Vec3, reach float64, cache *Cache) outcome {
	a, b := k.a, k.b
	for i := range min(cache.Count, 3) {
		if ia, ib := int(cache.A[i]), int(cache.B[i]); ia < len(k.verticesA) && ib < len(k.verticesB) {
			k.place(&k.corners[k.count], int32(ia), int32(ib))
			k.count++
		}
	}
	best, bestHeight, warm := guess, math.Inf(1), k.count > 0
	if !warm {
		k.support(&k.corners[0], guess)
		if k.count, bestHeight = 1, k.corners[0].at.Dot(guess); -bestHeight > reach {
			cache.setNormal(guess)
			result.gap = -bestHeight
			return apart
		}
	}

	size := pairSize(a, b)
	low := float64(lowLift*size) + float64(1e-10*(a.Size+b.Size))
	lift, tolerance := float64(highLift*size)+low, float64(1e-3*low)
	if warm && k.count < 3 {
		lift = low
	}
	height := k.corners[0].at.Dot(guess)
	for i := 1; i < k.count; i++ {
		height = greater(height, k.corners[i].at.Dot(guess))
	}
	rise := greater(height+lift, 0)

	for range maxWalkSteps {
		normal, ok := k.approach(best.Scale(rise))
		if !ok {
			break
		}
		next := &k.corners[k.count]
		k.support(next, normal)
		height = next.at.Dot(normal)
		if -height > reach {
			cache.setNormal(normal)
			cache.Count, result.gap = 0, -height
			return apart
		}
		if height-k.corners[0].at.Dot(normal) > tolerance {
			k.count++
		} else {
			stalled := lift == low && height > bestHeight-tolerance
			if rise == 0 && height < 0 || k.count == 3 && k.underOrigin() || stalled && height < 2*low {
				return k.finish(result, normal, height, size, cache)
			}
			if stalled {
				break
			}
			lift = low
		}
		if height < bestHeight {
			best, bestHeight = normal, height
		}
		rise = greater(bestHeight+lift, 0)
	}
	cache.Count = 0
	return undecided
}

func (k *walk) finish(result *axis, normal geom.Vec3, height, size float64, cache *Cache) outcome {
	thickness := k.a.InnerRadius - k.a.Radius + k.b.InnerRadius - k.b.Radius
	if height > float64(shallow*lesser(size, thickness))+float64(2*lowLift*size) {
		cache.Count = 0
		return undecided
	}
	var onA geom.Vec3
	for i := range k.count {
		c := &k.corners[i]
		onA = onA.AddScaled(k.verticesA[c.a], k.weights[i])
		cache.A[i], cache.B[i] = uint16(c.a), uint16(c.b)
	}
	cache.setNormal(normal)
	cache.Count = uint32(k.count)
	result.normal, result.gap, result.onA = normal, -height, onA
	result.topA, result.topB = knownVertex(k.corners[0].a+1), knownVertex(k.corners[0].b+1)
	return near
}

// underOrigin reports whether the origin projects into the triangle, and if so
// sets the weights of that point.
func (k *walk) underOrigin() bool {
	p := k.corners[0].at
	e1, e2 := k.corners[1].at.Sub(p), k.corners[2].at.Sub(p)
	normal := e1.Cross(e2)
	area, side := normal.LenSq(), p.Cross(normal)
	u, v := side.Dot(e2), -side.Dot(e1)
	if !(u >= 0 && v >= 0 && u+v <= area) {
		return false
	}
	u, v = u/area, v/area
	k.weights[0], k.weights[1], k.weights[2] = 1-u-v, u, v
	return true
}

// nearest is the part of a simplex that is nearest to a target.
type nearest struct {
	toward  geom.Vec3 // the direction from there to the target
	squared float64
	count   int
	corners [3]uint8
	u, v    float64 // the weights of the second and third
}

// approach cuts the simplex down to the part nearest to the target, and returns
// the unit direction from there to the target.
func (k *walk) approach(target geom.Vec3) (geom.Vec3, bool) {
	var p [4]geom.Vec3
	for i := range k.count {
		p[i] = k.corners[i].at.Sub(target)
	}
	n := nearest{squared: math.Inf(1)}
	switch k.count {
	case 1:
		n.toward, n.count = p[0].Neg(), 1
	case 2:
		n.trySegment(&p, 0, 1)
	case 3:
		n.tryTriangle(&p, 0, 1, 2)
	default:
		// The target is outside, and the newest corner is part of the answer.
		e0, e1, e2 := p[0].Sub(p[3]), p[1].Sub(p[3]), p[2].Sub(p[3])
		n01 := e0.Cross(e1)
		volume := n01.Dot(e2)
		if n01.Dot(p[3])*volume >= 0 {
			n.tryTriangle(&p, 3, 0, 1)
		}
		if e1.Cross(e2).Dot(p[3])*volume >= 0 {
			n.tryTriangle(&p, 3, 1, 2)
		}
		if e2.Cross(e0).Dot(p[3])*volume >= 0 {
			n.tryTriangle(&p, 3, 2, 0)
		}
		if n.count == 0 {
			n.tryTriangle(&p, 0, 1, 2)
		}
	}
	c := &k.corners
	c[0], c[1], c[2] = c[n.corners[0]&3], c[n.corners[1]&3], c[n.corners[2]&3]
	k.count = n.count
	k.weights[0], k.weights[1], k.weights[2] = 1-n.u-n.v, n.u, n.v
	length := n.toward.Len()
	return n.toward.Scale(1 / length), length > 1e-150 && length < 1e150
}

func (n *nearest) trySegment(p *[4]geom.Vec3, i, j uint8) {
	from := p[i&3]
	edge := p[j&3].Sub(from)
	along, length := -from.Dot(edge), edge.LenSq()
	count, u := 1, 0.0
	switch {
	case along <= 0:
	case along >= length:
		from, i = p[j&3], j
	default:
		count, u = 2, along/length
		// Unlike from + u*edge, this stays square to the edge however near the target is.
		from = edge.Cross(from).Cross(edge).Scale(1 / length)
	}
	if squared := from.LenSq(); squared < n.squared {
		n.toward, n.squared, n.count, n.u, n.v = from.Neg(), squared, count, u, 0
		n.corners[0], n.corners[1] = i, j
	}
}

func (n *nearest) tryTriangle(p *[4]geom.Vec3, i, j, l uint8) {
	from := p[i&3]
	e1, e2 := p[j&3].Sub(from), p[l&3].Sub(from)
	normal := e1.Cross(e2)
	area, side := normal.LenSq(), from.Cross(normal)
	u, v := side.Dot(e2), -side.Dot(e1)
	sliver := !(area > 1e-20*e1.LenSq()*e2.LenSq())
	if !sliver && u >= 0 && v >= 0 && u+v <= area {
		perArea, height := 1/area, -from.Dot(normal)
		if squared := height * height * perArea; squared < n.squared {
			n.toward, n.squared, n.count, n.u, n.v = normal.Scale(height*perArea), squared, 3, u*perArea, v*perArea
			n.corners[0], n.corners[1], n.corners[2] = i, j, l
		}
		return
	}
	if sliver || v < 0 {
		n.trySegment(p, i, j)
	}
	if sliver || u < 0 {
		n.trySegment(p, i, l)
	}
	if sliver || u+v > area {
		n.trySegment(p, j, l)
	}
}

// pairSize returns the size that a pair's tolerances are relative to: that of
// the smaller form, unless it is a mere point.
func pairSize(a, b *form.Form) float64 {
	return greater(lesser(a.Size, b.Size), 1e-6*greater(a.Size, b.Size))
}
