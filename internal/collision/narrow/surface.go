package narrow

import (
	"math"
	"math/bits"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/figures/surface"
)

// touch is a triangle that may be within the margin of a convex form, in the
// form's frame. The form is A and the triangle B.
type touch struct {
	corners [3]geom.Vec3 // counter-clockwise seen from the form's side
	inward  [3]geom.Vec3 // from each edge, once it has been located
	up      geom.Vec3    // the unit normal on that side
	height  float64      // of the form's lowest point above the triangle's plane
	lowest  geom.Vec3    // the point of the core that has that height
	vertex  knownVertex  // which that is
	// ridges has a bit for each edge that sticks out on the form's side, and rims for each that does on both.
	ridges, rims uint8
	progress     progress

	facet
	// sure says that the points are the pair's true contact. Otherwise they only
	// say how far the form is above the triangle's face.
	sure bool
	// rim is the true contact if it is on an edge or a corner, which then counts
	// only if no other triangle covers it.
	rim   axis
	onRim bool
	// covered holds once it has been judged.
	judged, covered bool
}

type meshScratch struct {
	sieve    sieve
	ground   ground
	overlay  overlayScratch
	facets   []facet
	touches  []touch
	points   []Point
	order    []int32
	leaders  []int32
	edges    []int32
	triangle form.Form
	piece    form.Form // a triangle that plays the convex form

	// ahead is the form's move, if it expects ground.
	ahead geom.Vec3

	facing    feature // of the form, along facingDir
	facingDir geom.Vec3

	// side is a point on the side of the surface where the form belongs, and passed says that its middle is not.
	side   geom.Vec3
	passed bool
	// On uneven ground a long form may lie over a triangle whose plane passes above its middle. Then that triangle is
	// turned to face the form, unless some other has pierced it: what is underneath must then come back up.
	turned, pierced bool
}

var identity = form.IdentityFrame()

// againstSurface handles a convex form and a mesh or height field.
func (w *Workspace) againstSurface(a *form.Form, s *form.Surface, bInA *form.Frame) {
	var aInB form.Frame
	aInB.SetInverse(bInA)
	m := &w.mesh
	base, margin := len(w.items), w.margin
	if m.ahead = (geom.Vec3{}); w.onlyGround {
		m.ahead = bInA.Rotate(w.ahead)
	}
	if w.appendTriangles(a, s, &aInB); len(w.items) > base {
		w.metSurface = true
		m.facets, m.points = m.facets[:0], m.points[:0]
		w.findFacets(a, s, w.items[base:], bInA)
		w.items, w.margin = w.items[:base], margin
		w.emitGroups(a, s)
	}
}

// appendTriangles adds to w.items those that may be near a form.
func (w *Workspace) appendTriangles(a *form.Form, s *form.Surface, aInB *form.Frame) {
	m, margin := &w.mesh, greater(w.margin, 0)
	box := a.QuickBounds(aInB).Grown(margin)
	if m.side, m.passed = w.sideOf(a, s, aInB); m.passed {
		back := aInB.Rotate(m.side.Sub(a.Middle))
		box = box.Include(box.Min.Add(back)).Include(box.Max.Add(back))
	}
	if m.passed || a.Kind == form.Triangle {
		w.items = s.Tree.AppendOverlaps(w.items, box)
		return
	}
	center := aInB.Apply(a.Mass.Center)
	core := geom.Box{Min: center, Max: center}
	if w.onlyGround {
		back, forth := w.ahead.Min(geom.Vec3{}), w.ahead.Max(geom.Vec3{})
		box.Min, box.Max, core.Min, core.Max = box.Min.Add(back), box.Max.Add(forth), center.Add(back), center.Add(forth)
	}
	w.items = s.Tree.AppendNear(w.items, box, core, a.OuterRadius+margin)
}

// findFacets takes the quickest way that the form and the triangles allow.
func (w *Workspace) findFacets(a *form.Form, s *form.Surface, near []int32, bInA *form.Frame) {
	m := &w.mesh
	plain, isGround := !m.passed && a.Kind != form.Triangle, false
	if plain && a.Size > 0 {
		m.sieve.fill(near, a, s, bInA)
		switch isGround = polytopal(a) && !w.keepOutlines && (a.Kind != form.Hull || !a.Polytope.Flat()) && w.survey(a, s, near); {
		case !isGround && w.onlyGround:
			w.rough++
			return
		case !isGround:
			near = m.sieve.keepNear(near, a, w.margin)
		case len(m.ground.low) == 0:
			return
		case a.Kind <= form.Capsule || a.Radius > 0:
			near = m.keepBeneath(near)
		case w.overlay(a, s, near, bInA):
			return
		default:
			m.facets, m.points, near = m.facets[:0], m.points[:0], m.sieve.keepNear(near, a, w.margin)
		}
	}
	m.touches, m.facingDir = m.touches[:0], geom.Vec3{}
	if !plain || !w.touchGently(a, s, near, bInA) {
		m.turned, m.pierced = false, false
		if w.touchEach(a, s, near, bInA); m.turned && m.pierced {
			w.touchEach(a, s, near, bInA)
		}
	}
	if len(m.touches) > 0 {
		w.settleRims(a)
		m.chooseTouches(a.Size)
		m.dropBuried(a.Size)
		for _, i := range m.order {
			m.facets = append(m.facets, m.touches[i].facet)
		}
	}
	w.rough += bit(!isGround)
}

// touchEach makes the touches of triangles, each by itself.
func (w *Workspace) touchEach(a *form.Form, s *form.Surface, near []int32, bInA *form.Frame) {
	w.mesh.touches, w.mesh.points = w.mesh.touches[:0], w.mesh.points[:0]
	for _, triangle := range near {
		w.tryTriangle(a, s, triangle, bInA, false)
	}
}

// layTriangle adds a touch with no points, unless the triangle's plane is beyond the margin. Turned says to take its other side.
func (w *Workspace) layTriangle(a *form.Form, s *form.Surface, triangle int32, bInA *form.Frame, turned bool) *touch {
	p, q, r := s.Corners(triangle)
	p, q, r = bInA.Rotate(p).Add(bInA.Position), bInA.Rotate(q).Add(bInA.Position), bInA.Rotate(r).Add(bInA.Position)
	pq, pr := q.Sub(p), r.Sub(p)
	up := pq.Cross(pr)
	area := up.LenSq()
	if !(area > 1e-24*pq.LenSq()*pr.LenSq()) {
		return nil
	}
	up = up.Scale(1 / math.Sqrt(area))
	ridges := s.Ridges[triangle]
	if up.Dot(w.mesh.side.Sub(p)) < 0 != turned {
		// Turning the triangle over swaps its sides, and its first and last edges.
		q, r, up, ridges = r, q, up.Neg(), bits.Reverse8(ridges)>>2
	}
	lowest, vertex := lowestOf(a, up)
	height, reach := lowest.Sub(p).Dot(up), w.margin+a.Radius
	if height > reach {
		return nil
	}

	m := &w.mesh
	m.touches = append(m.touches, touch{})
	t := &m.touches[len(m.touches)-1]
	t.corners[0], t.corners[1], t.corners[2], t.up, t.triangle = p, q, r, up, triangle
	t.first, t.height, t.lowest, t.vertex = len(m.points), height-a.Radius, lowest, vertex
	t.ridges, t.rims = ridges&7, ridges&(ridges>>3)
	return t
}

func lowestOf(a *form.Form, up geom.Vec3) (geom.Vec3, knownVertex) {
	if a.Kind != form.Hull {
		return a.CoreSupport(up.Neg()), 0
	}
	vertex := a.Polytope.Farthest(up.Neg())
	return a.Polytope.Vertices[vertex], knownVertex(vertex + 1)
}

// tryTriangle adds a touch unless the triangle is beyond the margin.
func (w *Workspace) tryTriangle(a *form.Form, s *form.Surface, triangle int32, bInA *form.Frame, turned bool) {
	m, t := &w.mesh, w.layTriangle(a, s, triangle, bInA, turned)
	if t == nil {
		return
	}
	lowest, height := t.lowest, t.height+a.Radius
	switch _, holds := t.locate(a); {
	case holds:
		t.sure = true
		w.overFace(t, a, lowest, height)
	case t.ridges == 0 && height > -shallow*a.InnerRadius, m.passed:
		w.overFace(t, a, lowest, height)
	case !w.touchExactly(t, a, lowest, height):
		m.touches = m.touches[:len(m.touches)-1]
	case t.rim.gap < -shallow*a.InnerRadius:
		m.pierced = true
	case !turned && !m.pierced && t.liesUnder():
		m.touches, m.points, m.turned = m.touches[:len(m.touches)-1], m.points[:t.first], true
		w.tryTriangle(a, s, triangle, bInA, true)
	}
}

// liesUnder reports whether the true contact, which is not deep, has the form on the far side of the triangle.
func (t *touch) liesUnder() bool {
	const level, slight = 0.9, 1e-3 // cosines
	under := t.rim.normal.Dot(t.up)
	return under > level || t.rim.gap > 0 && under > slight
}

// locate returns a bit for each edge that the form's lowest point is beyond. It reports whether that
// point is over the triangle, with no ridge so near that it would be a shorter way out than upwards.
func (t *touch) locate(a *form.Form) (beyond uint8, holds bool) {
	from, height := t.corners[0], t.height+a.Radius
	holds = height >= -shallow*a.InnerRadius
	for k := range t.corners {
		to := t.corners[(k+1)%3]
		inward := t.up.Cross(to.Sub(from))
		inset := t.lowest.Sub(from).Dot(inward)
		t.inward[k] = inward
		if beyond |= uint8(bit(inset < 0)) << k; height < 0 && t.ridges>>k&1 != 0 && inset*inset < height*height*inward.LenSq() {
			holds = false
		}
		from = to
	}
	return beyond, holds && beyond == 0
}

// overFace gives a touch the points of the form that are over the triangle's face.
func (w *Workspace) overFace(t *touch, a *form.Form, lowest geom.Vec3, height float64) {
	m, down := &w.mesh, t.up.Neg()
	reach, level := w.margin+a.Radius, float64(levelTolerance*a.Size)
	// On flat ground the form presents the same feature to every triangle.
	if down.DistSq(m.facingDir) > 1e-24 {
		m.facing.findAt(a, t.vertex, down, reach-height+level)
		m.facingDir = down
	}
	t.normal, t.first, t.separation = down, len(m.points), math.Inf(1)
	add := func(p geom.Vec3, separation float64) {
		m.points = append(m.points, Point{p.AddScaled(down, a.Radius), separation})
		t.separation = lesser(t.separation, separation)
	}
	if !t.sure || len(m.facing.points) > 1 {
		for _, p := range w.clipToTriangle(m.facing.points, t) {
			if separation := p.Sub(t.corners[0]).Dot(t.up) - a.Radius; separation <= w.margin {
				add(p, separation)
			}
		}
	}
	if t.sure && t.separation > height-a.Radius+level {
		add(lowest, lesser(height-a.Radius, w.margin))
	}
	t.count = len(m.points) - t.first
}

// clipToTriangle is clip for a located touch. Most features lie wholly over its triangle, or beyond one edge.
func (w *Workspace) clipToTriangle(subject []geom.Vec3, t *touch) []geom.Vec3 {
	all, some := 0b111, 0
	for _, p := range subject {
		beyond := bit(p.Sub(t.corners[0]).Dot(t.inward[0]) < 0) | bit(p.Sub(t.corners[1]).Dot(t.inward[1]) < 0)<<1 | bit(p.Sub(t.corners[2]).Dot(t.inward[2]) < 0)<<2
		all, some = all&beyond, some|beyond
	}
	switch {
	case all != 0:
		return nil
	case some == 0:
		return subject
	}
	return w.clip(subject, t.corners[:], t.up)
}

// touchExactly finds the true axis of the form and the triangle, and reports
// whether they are within the margin.
func (w *Workspace) touchExactly(t *touch, a *form.Form, lowest geom.Vec3, height float64) bool {
	m, down := &w.mesh, t.up.Neg()
	if a.Kind == form.Sphere {
		onTriangle, _, _ := surface.NearestOnTriangle(lowest, t.corners[0], t.corners[1], t.corners[2])
		toward := onTriangle.Sub(lowest)
		t.rim = axis{normal: down, gap: toward.Len(), onA: lowest}
		if t.rim.gap-a.Radius > w.margin {
			return false
		}
		if t.rim.gap > 1e-12*a.Size {
			t.rim.normal = toward.Scale(1 / t.rim.gap)
		}
	} else {
		m.triangle.SetTriangle(t.corners[0], t.corners[1], t.corners[2])
		var cache Cache
		cache.setNormal(down)
		if !w.findAxis(&t.rim, a, &m.triangle, &identity, &cache) {
			return false
		}
	}
	switch facing := t.rim.normal.Dot(down); {
	case facing > 1-1e-12:
		t.sure = true
		w.overFace(t, a, t.rim.onA, t.rim.gap)
	case facing < -1+1e-12: // the shortest way out is through, which the face forbids
		w.overFace(t, a, lowest, height)
		t.sure = true
	default:
		t.onRim = true
	}
	return true
}

// settleRims gives points to the touches on edges and corners.
func (w *Workspace) settleRims(a *form.Form) {
	m := &w.mesh
	for i := range m.touches {
		t := &m.touches[i]
		if !t.onRim {
			continue
		}
		if t.covered || !t.judged && m.covered(i, levelTolerance*a.Size) {
			w.overFace(t, a, t.lowest, t.height+a.Radius)
			// A rod that has gone in at a slant has its lowest point under another triangle, which it may not touch.
			if overlap := t.rim.gap - a.Radius; t.count == 0 && overlap < -shallow*a.InnerRadius {
				m.points = append(m.points, Point{t.rim.onA, overlap})
				t.separation, t.count = overlap, 1
			}
			continue
		}
		m.triangle.SetTriangle(t.corners[0], t.corners[1], t.corners[2])
		t.first = len(m.points)
		m.points = w.appendContact(m.points, a, &m.triangle, &identity, &t.rim)
		t.normal, t.separation, t.count, t.sure = t.rim.normal, t.rim.gap-a.Radius, len(m.points)-t.first, true
	}
}

// covered reports whether another triangle passes within near of the rim
// contact of a touch, and rises from there towards the form.
func (m *meshScratch) covered(index int, near float64) bool {
	rim := &m.touches[index].rim
	at, toForm := rim.onA.AddScaled(rim.normal, rim.gap), rim.normal.Neg()
	covers := func(other *touch) bool {
		return math.Abs(at.Sub(other.corners[0]).Dot(other.up)) <= near && triangleHides(&other.corners, at, toForm, near)
	}
	// The tree reports neighbours close together, so search outwards.
	for step := 1; step <= index || index+step < len(m.touches); step++ {
		if step <= index && covers(&m.touches[index-step]) || index+step < len(m.touches) && covers(&m.touches[index+step]) {
			return true
		}
	}
	return false
}

// betweenSurfaces lets each triangle of one surface play a convex form.
func (w *Workspace) betweenSurfaces(a *form.Surface, b *form.Form, bInA *form.Frame) {
	base, outer := len(w.items), w.view
	w.items = a.Tree.AppendOverlaps(w.items, b.Bounds(bInA).Grown(greater(w.margin, 0)))
	for i, end := base, len(w.items); i < end; i++ {
		triangle := w.items[i]
		w.mesh.piece.SetTriangle(a.Corners(triangle))
		w.view.enter(sideA, triangle, a.Material(triangle))
		w.againstSurface(&w.mesh.piece, b.Surface, bInA)
		w.view = outer
	}
	w.items = w.items[:base]
}
