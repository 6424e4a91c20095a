package narrow

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// boxPair is a box, the incident one, seen from another, the reference.
type boxPair struct {
	half, otherHalf [3]float64
	center          [3]float64
	turn            [3][3]float64 // turn[i][j] is along axis i of the incident box's axis j
}

func components(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

// betweenBoxes handles boxes that one of their six face directions parts, or
// that lie face to face. It leaves the rest, where edges matter, to the walk.
func (w *Workspace) betweenBoxes(a, b *form.Form, bInA *form.Frame, cache *Cache) bool {
	m, halfA, halfB := &bInA.Rotation, a.HalfExtents, b.HalfExtents
	spanX, spanY, spanZ := m.X.Abs(), m.Y.Abs(), m.Z.Abs()
	radii := a.Radius + b.Radius
	reach := w.margin + radii
	gapsA := bInA.Position.Abs().Sub(halfA).Sub(geom.Vec3{X: spanX.Dot(halfB), Y: spanY.Dot(halfB), Z: spanZ.Dot(halfB)})
	face := gapsA.MaxAxis()
	gap := gapsA.At(face)
	if gap > reach {
		w.Clearance = gap - radii
		return true
	}
	centerA := bInA.Unrotate(bInA.Position).Neg()
	gapsB := centerA.Abs().Sub(halfB).Sub(spanX.Scale(halfA.X).AddScaled(spanY, halfA.Y).AddScaled(spanZ, halfA.Z))
	faceB := gapsB.MaxAxis()
	if gapsB.At(faceB) > reach {
		w.Clearance = gapsB.At(faceB) - radii
		return true
	}

	size := pairSize(a, b)
	level := float64(levelTolerance * size)
	var pair boxPair
	fromB := gapsB.At(faceB) > gap+float64(0.1*level)
	if fromB {
		face, gap = faceB, gapsB.At(faceB)
		pair.half, pair.otherHalf, pair.center = components(halfB), components(halfA), components(centerA)
		pair.turn = [3][3]float64{{m.X.X, m.Y.X, m.Z.X}, {m.X.Y, m.Y.Y, m.Z.Y}, {m.X.Z, m.Y.Z, m.Z.Z}}
	} else {
		pair.half, pair.otherHalf, pair.center = components(halfA), components(halfB), components(bInA.Position)
		pair.turn = [3][3]float64{{m.X.X, m.X.Y, m.X.Z}, {m.Y.X, m.Y.Y, m.Y.Z}, {m.Z.X, m.Z.Y, m.Z.Z}}
	}
	if gap < -shallow*size {
		return false
	}
	var buffers [2][8]geom.Vec3
	up := math.Copysign(1, pair.center[face])
	normal := geom.Vec3{}.With(face, up)
	points, deepest := w.points[:0], math.Inf(1)
	for _, p := range pair.clipFaces(&buffers, face, up) {
		deepest = lesser(deepest, p.Z)
		if p.Z-radii > w.margin {
			continue
		}
		height := pair.half[face] + a.Radius
		if fromB {
			height = pair.half[face] + p.Z - a.Radius
		}
		height *= up
		position := geom.Vec3{X: height, Y: p.X, Z: p.Y}
		switch face {
		case 1:
			position = geom.Vec3{X: p.Y, Y: height, Z: p.X}
		case 2:
			position = geom.Vec3{X: p.X, Y: p.Y, Z: height}
		}
		if fromB {
			position = bInA.Rotate(position).Add(bInA.Position)
		}
		points = append(points, Point{position, p.Z - radii})
	}
	w.points = points
	if fromB {
		normal = bInA.Rotate(normal).Neg()
	}
	if deepest > gap+level { // the deepest part overhangs the face
		if cache.Normal == [3]float32{} {
			cache.setNormal(normal)
		}
		return false
	}
	*cache = Cache{}
	w.emit(normal, points, size)
	return true
}

// clipFaces returns the part of the incident face that is over a reference
// face, if they are nearly parallel. X and Y are the next two axes after the
// face's own, and Z is the height above it.
func (p *boxPair) clipFaces(buffers *[2][8]geom.Vec3, face int, up float64) []geom.Vec3 {
	rowX, rowY, rowZ := &p.turn[(face+1)%3], &p.turn[(face+2)%3], &p.turn[face]
	incident := geom.Vec3{X: rowZ[0], Y: rowZ[1], Z: rowZ[2]}.Abs().MaxAxis()
	if math.Abs(rowZ[incident]) < faceCosine {
		return nil
	}
	halfEdge := func(j int) geom.Vec3 {
		return geom.Vec3{X: rowX[j], Y: rowY[j], Z: up * rowZ[j]}.Scale(p.otherHalf[j])
	}
	center := geom.Vec3{X: p.center[(face+1)%3], Y: p.center[(face+2)%3], Z: math.Abs(p.center[face]) - p.half[face]}
	down, u, v := halfEdge(incident), halfEdge((incident+1)%3), halfEdge((incident+2)%3)
	center = center.AddScaled(down, -math.Copysign(1, down.Z))
	in, out := &buffers[0], &buffers[1]
	in[0], in[1], in[2], in[3] = center.Add(u).Add(v), center.Sub(u).Add(v), center.Sub(u).Sub(v), center.Add(u).Sub(v)

	count, spread := 4, u.Abs().Add(v.Abs())
	limitX, limitY := p.half[(face+1)%3], p.half[(face+2)%3]
	cut := func(x, y, limit float64) {
		count = clipRing(out, in[:count], x, y, limit)
		in, out = out, in
	}
	if center.X+spread.X > limitX {
		cut(1, 0, limitX)
	}
	if spread.X-center.X > limitX {
		cut(-1, 0, limitX)
	}
	if center.Y+spread.Y > limitY {
		cut(0, 1, limitY)
	}
	if spread.Y-center.Y > limitY {
		cut(0, -1, limitY)
	}
	return in[:count]
}

// clipRing keeps the part of a polygon where x*X + y*Y is at most limit.
func clipRing(dst *[8]geom.Vec3, ring []geom.Vec3, x, y, limit float64) int {
	if len(ring) == 0 {
		return 0
	}
	count, last := 0, ring[len(ring)-1]
	lastOut := float64(x*last.X) + float64(y*last.Y) - limit
	for _, p := range ring {
		out := float64(x*p.X) + float64(y*p.Y) - limit
		if out < 0 && lastOut > 0 || out > 0 && lastOut < 0 {
			dst[count&7] = last.Lerp(p, lastOut/(lastOut-out))
			count++
		}
		if out <= 0 {
			dst[count&7] = p
			count++
		}
		last, lastOut = p, out
	}
	return min(count, len(dst))
}
