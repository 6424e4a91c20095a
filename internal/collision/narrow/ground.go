package narrow

import (
	"math"
	"math/bits"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/collision/form"
)

// Most contact with a mesh is with ground: triangles that all face much the same way, and have no border nearby. Every true
// contact there has a normal within their tilt. So only the level parts of the form's underside can touch, and only the few
// triangles beneath those matter.

// mostTilt is the sine of the angle, 20 degrees, within which ground faces its mean direction.
const mostTilt = 0.35

// ground is how the triangles near a form lie, and what the form turns to them. Places are along its axes, from the form's origin.
type ground struct {
	// axes has up for its last row.
	axes form.Frame
	// tilt is the sine of the greatest, and spare what the form may add to it by turning.
	tilt, spare float64
	// No part of the form's core is within reach if it is over rise above the ground, or above the ceiling.
	rise, ceiling float64
	// origin is where the kernels measure from.
	origin geom.Vec3

	// low is the vertices that level edges lead to from the lowest, and beside the ends of the steeper edges that leave those.
	low, beside []lowVertex
	edges       [][2]geom.Vec3
	faces       []int32
	footprint   geom.Box
}

type lowVertex struct {
	at     geom.Vec3
	number int32
}

// mostSpare is the sine of the most that a form is taken to turn. What it meets beyond that, its vertices stand for.
const mostSpare = 0.06

// survey reports whether the triangles in the sieve are ground, and if so finds the form's underside. It widens the margin by what the form's move could close.
func (w *Workspace) survey(a *form.Form, s *form.Surface, near []int32) bool {
	g, sv, margin := &w.mesh.ground, &w.mesh.sieve, greater(w.margin, 0)
	ahead := w.mesh.ahead.Len()
	if sv.rims != 0 && sv.hasRimWithin(s, near, float64(a.Box.Size().Len()/2)+margin+ahead) || !g.orient(a, sv.meanNormal()) {
		return false
	}
	var along basis
	axes := &g.axes.Rotation
	along.axes[0], along.axes[1], along.axes[2] = single(axes.X), single(axes.Y), single(axes.Z)
	total := slopes{top: kernel.Splat(-math.MaxFloat32)}
	surveyTriangles(sv.batches, &along, &total)
	const rounding = 1e-4
	if g.tilt = math.Sqrt(greatest(&total.tilt)) + rounding; !(g.tilt <= mostTilt) {
		return false
	}
	closing := greater(-w.mesh.ahead.Dot(axes.Z), 0) + float64(g.tilt*ahead)
	w.margin, margin = w.margin+closing, margin+closing
	g.origin, g.rise = g.axes.Rotate(sv.middle), (margin+a.Radius)/math.Sqrt(1-float64(g.tilt*g.tilt))
	g.ceiling, g.spare = g.origin.Z+float64(greatest(&total.top)*a.Size)+g.rise, lesser(2*margin/a.Size, mostSpare)
	return g.findUnderside(a)
}

// measured returns a place as the kernels know it.
func (m *meshScratch) measured(at geom.Vec3) kernel.Vec3 {
	return single(at.Sub(m.ground.origin).Scale(m.sieve.scale))
}

// keepBeneath filters in place the triangles that a round form was surveyed on.
func (m *meshScratch) keepBeneath(triangles []int32) []int32 {
	g := &m.ground
	aside := float64(g.rise * g.tilt)
	high := m.measured(g.footprint.Max.Add(geom.Vec3{X: aside, Y: aside}))
	var under footprint
	under.low, under.high[0], under.high[1] = m.measured(g.footprint.Min.Sub(geom.Vec3{X: aside, Y: aside, Z: g.rise})), high.X, high.Y
	sieveByFootprint(m.sieve.batches, &under)
	kept := 0
	for i := range m.sieve.batches {
		for left := usedLanes(i, len(triangles)) &^ uint8(m.sieve.batches[i].beyond); left != 0; left &= left - 1 {
			triangles[kept] = triangles[i*kernel.Lanes+bits.TrailingZeros8(left)]
			kept++
		}
	}
	return triangles[:kept]
}

func greatest(lanes *kernel.Floats) float64 {
	return float64(-min(-lanes[0], -lanes[1], -lanes[2], -lanes[3], -lanes[4], -lanes[5], -lanes[6], -lanes[7]) + 0)
}

// orient lays the first axis along the form's length, so that a box round its footprint is tight.
func (g *ground) orient(a *form.Form, normal geom.Vec3) bool {
	length := normal.Len()
	if !(length > 0.5) {
		return false
	}
	up, size := normal.Scale(1/length), a.Box.Size()
	axis := size.Mul(size).Mul(geom.Vec3{X: 1, Y: 1, Z: 1}.Sub(up.Mul(up))).MaxAxis()
	across := up.Cross(geom.Vec3{}.With(axis, 1))
	if length = across.Len(); length > 1e-3 {
		across = across.Scale(1 / length)
	} else {
		across, _ = up.Basis()
	}
	m := &g.axes.Rotation
	m.X, m.Y, m.Z = across.Cross(up), across, up
	return true
}

// findUnderside fills in what the form has under the ceiling, and returns false if that is too much.
func (g *ground) findUnderside(a *form.Form) bool {
	g.low, g.beside, g.edges, g.faces = g.low[:0], g.beside[:0], g.edges[:0], g.faces[:0]
	vertices, up := coreVertices(a), g.axes.Rotation.Z
	lowest := farthest(a, up.Neg())
	at := g.axes.Rotate(vertices[lowest])
	if at.Z > g.ceiling {
		return true
	}
	g.low, g.footprint.Min, g.footprint.Max = append(g.low, lowVertex{at: at, number: lowest}), at, at
	if a.Kind <= form.Capsule {
		g.include(g.underCeiling(at, g.axes.Rotate(a.Corners[1-lowest])))
		return true
	}
	const (
		// steepest is the sine, of 30 degrees, up to which an edge's far end counts.
		steepest = 0.5
		// Past enough vertices, as on a round hull, only the edges that may touch now are followed.
		enough, most = 12, 64
	)
	p, direction := a.Polytope, single(up)
	for i := 0; i < len(g.low); i++ {
		if i == most {
			return false
		}
		from, level := g.low[i].at, g.tilt
		if i < enough {
			level += g.spare
		}
		spokes := p.Spokes(g.low[i].number)
		for j := range spokes {
			s := &spokes[j]
			sine := math.Abs(float64(float32(s.X*direction.X) + float32(s.Y*direction.Y) + float32(s.Z*direction.Z)))
			if sine > steepest && sine > level {
				continue
			}
			to, known := g.axes.Rotate(vertices[s.Far]), indexOf(g.low, s.Far)
			if sine <= level && (known < 0 || known > i) {
				g.addEdge(p, s, from, g.underCeiling(from, to))
			}
			switch {
			case known >= 0 || to.Z > g.ceiling:
			case sine <= level:
				g.low = append(g.low, lowVertex{at: to, number: s.Far})
			case i < enough:
				g.beside = append(g.beside, lowVertex{at: to, number: s.Far})
			}
		}
	}
	for _, v := range g.beside {
		if indexOf(g.low, v.number) < 0 {
			if g.low = append(g.low, v); a.Radius > 0 {
				g.include(v.at)
			}
		}
	}
	return true
}

func indexOf(vertices []lowVertex, number int32) int {
	for i := range vertices {
		if vertices[i].number == number {
			return i
		}
	}
	return -1
}

// underCeiling returns where an edge that starts under the ceiling ends, or passes through it.
func (g *ground) underCeiling(from, to geom.Vec3) geom.Vec3 {
	if to.Z <= g.ceiling {
		return to
	}
	return from.Lerp(to, (g.ceiling-from.Z)/(to.Z-from.Z))
}

func (g *ground) include(at geom.Vec3) {
	box := &g.footprint
	box.Min.X, box.Min.Y, box.Max.X, box.Max.Y = min(box.Min.X, at.X), min(box.Min.Y, at.Y), max(box.Max.X, at.X), max(box.Max.Y, at.Y)
}

// addEdge notes a level edge, and any level face beside it.
func (g *ground) addEdge(p *form.Polytope, s *form.Spoke, from, to geom.Vec3) {
	if g.include(to); s.Faces[0] != s.Faces[1] {
		g.edges = append(g.edges, [2]geom.Vec3{from, to})
	}
	level := g.tilt + g.spare
next:
	for _, face := range s.Faces {
		if down := -p.Faces[face].Plane.Normal.Dot(g.axes.Rotation.Z); down <= 0 || down*down < 1-float64(level*level) {
			continue
		}
		for _, known := range g.faces {
			if known == face {
				continue next
			}
		}
		g.faces = append(g.faces, face)
	}
}
