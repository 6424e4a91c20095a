package narrow

import (
	"math"
	"math/bits"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// Seen from above, the gap between a sharp polytope and the ground is linear between the places where their outlines meet. So it is
// least at one of three kinds: a vertex over a triangle, an edge across a ridge, or a face over the end of a ridge. That takes no search.
//
// A contact's normal is that of the two features, unless a triangle there rises above it. It is then that triangle's, so nothing catches.

// tile is a triangle beneath the form, in the ground's axes.
type tile struct {
	corners  [3]geom.Vec3 // counter-clockwise seen from above
	normal   geom.Vec3    // zero until it is asked for
	triangle int32
	ridges   uint8
}

// nearbyPlane is a vertex that is just beyond a hollow edge of a tile.
type nearbyPlane struct{ vertex, tile int32 }

// leadOf returns how far beyond a hollow edge a vertex still meets a triangle's plane. Without that, one in a crease would dip into each side in turn.
func leadOf(a *form.Form, margin float64) float64 { return clamp(margin/2, 0, a.Size/16) }

func (t *tile) up() geom.Vec3 {
	if t.normal.Z == 0 {
		normal := t.corners[1].Sub(t.corners[0]).Cross(t.corners[2].Sub(t.corners[0]))
		t.normal = normal.Scale(1 / normal.Len())
	}
	return t.normal
}

// turn is the cross product, seen from above.
func turn(a, b geom.Vec3) float64 { return float64(a.X*b.Y) - float64(a.Y*b.X) }

// overlay makes the facets of a sharp polytope on the triangles beneath it, or returns false if it is deep in a ridge.
func (w *Workspace) overlay(a *form.Form, s *form.Surface, beneath []int32, bInA *form.Frame) bool {
	m, g := &w.mesh, &w.mesh.ground
	ridged := g.layTiles(s, beneath, bInA)
	w.overVertices(a)
	if ridged && len(g.edges) > 0 {
		w.acrossRidges()
		w.underFaces(a)
	}
	return !ridged || !slices.ContainsFunc(m.points, func(p Point) bool { return p.Separation < -shallow*a.InnerRadius })
}

// layTiles reports whether any has a ridge.
func (g *ground) layTiles(s *form.Surface, triangles []int32, bInA *form.Frame) bool {
	var placed form.Frame
	placed.SetProduct(&g.axes, bInA)
	g.tiles = slices.Grow(g.tiles[:0], len(triangles))[:len(triangles)]
	count, all := 0, uint8(0)
	for _, triangle := range triangles {
		t, corners, ridges := &g.tiles[count], &s.Triangles[triangle], s.Ridges[triangle]
		p, q, r := placed.Rotate(s.Vertex(corners[0])).Add(placed.Position), placed.Rotate(s.Vertex(corners[1])).Add(placed.Position), placed.Rotate(s.Vertex(corners[2])).Add(placed.Position)
		area := turn(q.Sub(p), r.Sub(p))
		if area < 0 {
			q, r, ridges = r, q, bits.Reverse8(ridges)>>2
		}
		t.corners[0], t.corners[1], t.corners[2], t.normal.Z, t.triangle, t.ridges = p, q, r, 0, triangle, ridges&7
		count, all = count+bit(area*area > 1e-24*q.DistSq(p)*r.DistSq(p)), all|t.ridges
	}
	g.tiles = g.tiles[:count]
	return all != 0
}

// addFacet notes a point of the form, in the ground's axes, that is a gap above the ground along a normal.
func (w *Workspace) addFacet(at, normal geom.Vec3, gap float64, triangle int32) {
	m, axes := &w.mesh, &w.mesh.ground.axes
	m.facets = slices.Grow(m.facets, 1)[:len(m.facets)+1]
	f := &m.facets[len(m.facets)-1]
	f.normal, f.separation, f.triangle, f.first, f.count = axes.Unrotate(normal).Neg(), gap, triangle, len(m.points), 1
	m.points = append(m.points, Point{axes.Unrotate(at), gap})
}

func (w *Workspace) overVertices(a *form.Form) {
	m, g := &w.mesh, &w.mesh.ground
	lead, noise := leadOf(a, w.margin), float64(1e-9*a.Size)
	g.nearby = g.nearby[:0]
	for i := range g.tiles {
		t := &g.tiles[i]
		p, q, r := t.corners[0], t.corners[1], t.corners[2]
		pq, qr, rp := q.Sub(p), r.Sub(q), p.Sub(r)
		// An inset is a distance times the length of its edge, for which these stand.
		span0, span1, span2 := math.Abs(pq.X)+math.Abs(pq.Y), math.Abs(qr.X)+math.Abs(qr.Y), math.Abs(rp.X)+math.Abs(rp.Y)
		leads := [2]float64{lead + noise, noise}
		out0, out1, out2 := float64(span0*leads[t.ridges&1]), float64(span1*leads[t.ridges>>1&1]), float64(span2*leads[t.ridges>>2&1])
		for j := range g.low {
			v := &g.low[j]
			inset0, inset1, inset2 := turn(pq, v.at.Sub(p)), turn(qr, v.at.Sub(q)), turn(rp, v.at.Sub(r))
			if min(inset0+out0, inset1+out1, inset2+out2) < 0 {
				continue
			}
			if v.over != 0 || min(inset0+float64(span0*noise), inset1+float64(span1*noise), inset2+float64(span2*noise)) < 0 {
				g.nearby = append(g.nearby, nearbyPlane{int32(j), int32(i)})
			} else if gap := v.at.Sub(p).Dot(t.up()); gap <= w.margin {
				w.addFacet(v.at, t.normal, gap, t.triangle)
				v.over = int32(len(m.facets))
			}
		}
	}
	for _, near := range g.nearby {
		v, t := &g.low[near.vertex], &g.tiles[near.tile]
		if v.over == 0 {
			continue
		}
		own, gap := &m.facets[v.over-1], v.at.Sub(t.corners[0]).Dot(t.up())
		// A plane that passes above the ground there is that of a triangle further off, or of another sheet that the vertex is over too.
		if gap <= w.margin && (t.isUnder(v.at, noise) || gap >= own.separation) &&
			(gap < own.separation-noise || -g.axes.Rotate(own.normal).Dot(t.normal) < sameCosine) {
			w.addFacet(v.at, t.normal, gap, t.triangle)
		}
	}
}

func (t *tile) isUnder(at geom.Vec3, noise float64) bool {
	for k, from := range &t.corners {
		if edge := t.corners[(k+1)%3].Sub(from); turn(edge, at.Sub(from)) < -noise*(math.Abs(edge.X)+math.Abs(edge.Y)) {
			return false
		}
	}
	return true
}

func (w *Workspace) acrossRidges() {
	g := &w.mesh.ground
	for i := range g.tiles {
		t := &g.tiles[i]
		for ridges := t.ridges; ridges != 0; ridges &= ridges - 1 {
			k := bits.TrailingZeros8(ridges) % 3
			// Two tiles run it in opposite directions.
			if from, to := t.corners[k], t.corners[(k+1)%3]; from.X < to.X || from.X == to.X && from.Y < to.Y {
				w.acrossRidge(t, from, to)
			}
		}
	}
}

func (w *Workspace) acrossRidge(t *tile, from, to geom.Vec3) {
	const noise = 1e-9
	g, ridge := &w.mesh.ground, to.Sub(from)
	for i := range g.edges {
		start, end := g.edges[i][0], g.edges[i][1]
		before, after := turn(ridge, start.Sub(from)), turn(ridge, end.Sub(from))
		if before*after >= 0 {
			continue
		}
		edge := end.Sub(start)
		along := turn(edge, start.Sub(from)) / (before - after)
		if along < -noise || along > 1+noise {
			continue
		}
		at := start.AddScaled(edge, before/(before-after))
		height := at.Z - (from.Z + float64(along*ridge.Z))
		if height*(1-float64(g.tilt*g.tilt)) > w.margin {
			continue
		}
		normal := edge.Cross(ridge)
		w.addSupported(t, at, normal.Scale(math.Copysign(1/normal.Len(), normal.Z)), height, from, to)
	}
}

func (w *Workspace) underFaces(a *form.Form) {
	g, p := &w.mesh.ground, a.Polytope
	for _, face := range g.faces {
		plane := &p.Faces[face].Plane
		normal := g.axes.Rotate(plane.Normal).Neg()
		perUp := 1 / normal.Z
		g.visited = g.visited[:0]
		for i := range g.tiles {
			t := &g.tiles[i]
			for ridges := t.ridges; ridges != 0; ridges &= ridges - 1 {
				peak := t.corners[bits.TrailingZeros8(ridges)%3]
				gap := -peak.Dot(normal) - plane.Offset
				if gap > w.margin || slices.Contains(g.visited, peak) {
					continue
				}
				g.visited = append(g.visited, peak)
				height := float64(gap * perUp)
				if at := (geom.Vec3{X: peak.X, Y: peak.Y, Z: peak.Z + height}); faceHolds(p, face, g.axes.Unrotate(at)) {
					w.addSupported(t, at, normal, height, peak, peak)
				}
			}
		}
	}
}

// faceHolds reports whether a point in a face's plane is in the face.
func faceHolds(p *form.Polytope, face int32, at geom.Vec3) bool {
	loop, normal := p.Loop(face), p.Faces[face].Plane.Normal
	from := p.Vertices[loop[len(loop)-1]]
	for _, vertex := range loop {
		to := p.Vertices[vertex]
		if to.Sub(from).Cross(at.Sub(from)).Dot(normal) < 0 {
			return false
		}
		from = to
	}
	return true
}

// addSupported adds a point that is a height above the ridge between two corners, or above a corner that is given twice.
// It leaves out one that the form could not turn onto.
func (w *Workspace) addSupported(own *tile, at, normal geom.Vec3, height float64, from, to geom.Vec3) {
	g, rises, facing := &w.mesh.ground, false, -1.0
	for i := range g.tiles {
		t := &g.tiles[i]
		if !t.has(from) || !t.has(to) {
			continue
		}
		for _, corner := range &t.corners {
			rises = rises || corner != to && corner.Sub(from).Dot(normal) > 0
		}
		if cosine := t.up().Dot(normal); cosine > facing {
			own, facing = t, cosine
		}
	}
	if rises {
		// A corner's normals fill a cone, and one that is just outside may still be far from those of its triangles.
		if leeway := g.spare + float64(g.tilt*float64(bit(from == to))); facing < 1-float64(leeway*leeway/2)-1e-9 {
			return
		}
		normal = own.normal
	}
	if gap := float64(height * normal.Z); gap <= w.margin {
		w.addFacet(at, normal, gap, own.triangle)
	}
}

func (t *tile) has(corner geom.Vec3) bool {
	return t.corners[0] == corner || t.corners[1] == corner || t.corners[2] == corner
}
