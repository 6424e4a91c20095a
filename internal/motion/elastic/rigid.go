package elastic

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/figures/surface"
)

// maxTouches is the most planes that hold one vertex.
const maxTouches = 4

// A touch is a contact between one vertex and a piece.
type touch struct {
	vertex   int32
	rank     int32 // among the vertex's touches, nearest first
	link     *Link
	piece    *piece
	normal   geom.Vec3
	point    geom.Vec3
	gap      float64
	distance float64 // to the piece itself, which the plane may be nearer than
	friction float64
}

// A finder finds a body's contacts with rigid bodies, leaf by leaf.
type finder struct {
	body     *Body
	dt       float64
	implicit bool
	leaves   []leafContacts // by cluster
	near     []int32        // the leaves that a rigid body may reach
	touchAt  [][]touch      // by vertex
	bounds   []geom.Box     // of each link's path
	scratch  []scratch

	findTouches, findFaces func(worker, block int)
}

type leafContacts struct {
	pieces   []piece
	touches  []touch
	contacts []contact // of edges and triangles
}

func (f *finder) init(b *Body) {
	f.body, f.leaves, f.touchAt = b, make([]leafContacts, len(b.clusters)), make([][]touch, len(b.Rest))
	f.findTouches = func(worker, block int) { f.touchLeaf(&f.scratch[worker], f.near[block]) }
	f.findFaces = func(worker, block int) { f.faceLeaf(&f.scratch[worker], f.near[block]) }
}

func (f *finder) find(team *jobs.Team, dt float64, implicit bool) {
	b := f.body
	f.implicit = implicit
	for _, leaf := range f.near {
		for _, t := range f.leaves[leaf].touches {
			f.touchAt[t.vertex] = nil
		}
	}
	f.dt, f.near, f.bounds = dt, f.near[:0], f.bounds[:0]
	for i := range b.Links {
		box := geom.EmptyBox()
		if p := b.Links[i].Proxy; b.Links[i].Collides {
			box = p.Form.Bounds(&p.frame).Grown(p.travel)
		}
		f.bounds = append(f.bounds, box)
	}
	b.eachLeaf(0, func(node int32) bool {
		reach := f.leafReach(node)
		for i := range f.bounds {
			if inReach(&f.bounds[i], &b.extents[node].box, reach) {
				return true
			}
		}
		return false
	}, func(leaf int32) { f.near = append(f.near, leaf) })

	for len(f.scratch) < team.Size() {
		f.scratch = append(f.scratch, scratch{})
	}
	team.Do(len(f.near), f.findTouches)
	team.Do(len(f.near), f.findFaces)
}

// leafReach returns how far a cluster may go: by itself, after a pin, or before a rigid body that hits it.
func (f *finder) leafReach(node int32) float64 {
	b := f.body
	e := &b.extents[node]
	reach := b.travel(e.speed, f.dt)
	shove := b.pinTravel
	for i := range b.Links {
		if p := b.Links[i].Proxy; p.travel > shove && inReach(&f.bounds[i], &e.box, reach) {
			shove = p.travel
		}
	}
	return reach + shove
}

// inReach reports whether a overlaps b grown by reach.
func inReach(a, b *geom.Box, reach float64) bool {
	return a.Min.X <= b.Max.X+reach && b.Min.X-reach <= a.Max.X && a.Min.Y <= b.Max.Y+reach && b.Min.Y-reach <= a.Max.Y &&
		a.Min.Z <= b.Max.Z+reach && b.Min.Z-reach <= a.Max.Z
}

// holds reports whether a vertex is attached to the link's rigid body.
func (b *Body) holds(vertex int32, link *Link) bool {
	at := b.pinAt[vertex]
	return at != 0 && b.Pins[at-1].Attached && b.Pins[at-1].Rigid == link.Proxy.ID
}

func (f *finder) touchLeaf(s *scratch, leaf int32) {
	b, out := f.body, &f.leaves[leaf]
	out.pieces, out.touches = out.pieces[:0], out.touches[:0]
	reach := f.leafReach(leaf)
	for i := range b.Links {
		link := &b.Links[i]
		if box := &b.extents[leaf].box; inReach(&f.bounds[i], box, reach) {
			template := piece{link: link, friction: b.Friction, reach: reach + link.Proxy.travel}
			out.pieces = s.collect(out.pieces, &template, link.Proxy.Form, &link.Proxy.frame, nil, box.Grown(reach).Grown(link.Proxy.travel))
		}
	}
	if len(out.pieces) == 0 {
		return
	}
	for _, v := range b.clusters[leaf].vertices {
		first := len(out.touches)
		for i := range out.pieces {
			p := &out.pieces[i]
			if p.box.Contains(b.Positions[v]) && (b.inverseMass[v] > 0 || p.link.Proxy.Dynamic) && !b.holds(v, p.link) {
				f.touchPiece(out, v, p)
			}
		}
		if len(out.touches) > first+1 {
			out.touches = f.keepNearest(out.touches[:first], out.touches[first:])
		}
	}
	for i := range out.touches {
		t := &out.touches[i]
		f.touchAt[t.vertex] = out.touches[i-int(t.rank) : i+1]
	}
}

func (f *finder) touchPiece(out *leafContacts, vertex int32, p *piece) {
	b, proxy := f.body, p.link.Proxy
	position := b.Positions[vertex]
	var apart separation
	if !p.fromPoint(&apart, position, p.reach) || apart.distance > p.reach {
		return
	}
	distance, flat := apart.distance, false
	if p.convex == nil {
		var plane separation
		if plane, flat = p.asPlane(position); flat {
			if plane.distance < min(distance, b.Thickness)/2 {
				return // seen edge on
			}
			apart = plane
		}
	}
	if !flat {
		motion := b.expected(vertex, f.dt).Sub(proxy.path(apart.point.Sub(proxy.center)))
		approach(b.Thickness, func(when float64) (gap, closing float64) {
			if when > 0 {
				p.fromPoint(&apart, position.AddScaled(motion, when), math.Inf(1))
			}
			return apart.distance - b.Thickness, -motion.Dot(apart.normal)
		})
		apart.distance = position.Sub(apart.point).Dot(apart.normal)
		if passesBy(apart.distance, distance, b.Thickness) {
			return
		}
	}
	out.touches = append(out.touches, touch{})
	t := &out.touches[len(out.touches)-1]
	t.vertex, t.link, t.piece, t.normal, t.point = vertex, p.link, p, apart.normal, apart.point
	t.gap, t.distance, t.friction = shellGap(apart.distance, distance, b.Thickness), distance, p.friction
}

// passesBy reports whether a plane found later in the step has the feature behind it at the start.
func passesBy(fromPlane, distance, thickness float64) bool {
	return fromPlane < min(distance, thickness)-float64(thickness/2)
}

// shellGap returns the gap to a plane. Only a real overlap counts as one.
func shellGap(fromPlane, distance, thickness float64) float64 {
	return max(fromPlane-thickness, min(distance-thickness, 0))
}

// hides reports whether the touch's plane keeps its vertex off a piece as well.
func (t *touch) hides(p *piece, thickness float64) bool {
	together := t.link == p.link || t.link.Proxy.stationary() && p.link.Proxy.stationary()
	return t.piece == p || together && p.beyond(t.point, t.normal) <= thickness/8
}

// keepNearest appends one vertex's candidates, less those that a nearer one hides. They may lie just past the end of dst.
func (f *finder) keepNearest(dst, candidates []touch) []touch {
	slices.SortStableFunc(candidates, func(a, b touch) int { return cmp.Compare(a.distance, b.distance) })
	first := len(dst)
	for i := 0; i < len(candidates) && len(dst)-first < maxTouches; i++ {
		hidden := false
		for k := first; k < len(dst) && !hidden; k++ {
			hidden = dst[k].hides(candidates[i].piece, f.body.Thickness)
		}
		if !hidden {
			candidates[i].rank = int32(len(dst) - first)
			dst = append(dst, candidates[i])
		}
	}
	return dst
}

// Edges and triangles keep only this share of the thickness. Where they need no contact they may sink
// nearly that far, so one that comes and goes from step to step does not shake the body.
const faceShell = 0.5

// faceLeaf finds where pieces would get between the vertices: a corner against a triangle, or an edge against an edge.
func (f *finder) faceLeaf(s *scratch, leaf int32) {
	b, out := f.body, &f.leaves[leaf]
	out.contacts = out.contacts[:0]
	if len(out.pieces) == 0 {
		return
	}
	c, longest := &b.clusters[leaf], b.longestEdge(leaf)
	// A chord of length L dips L²/8R into a ball. Blunt pieces stay clear of the faces' shell.
	sharp := func(p *piece) bool { return p.convex == nil || longest*longest > 3*p.convex.Radius*b.Thickness }
	needed := false
	for i := range out.pieces {
		needed = needed || sharp(&out.pieces[i])
	}
	for k := 0; needed && k < len(c.faces); k++ {
		face := &b.faces[c.faces[k]]
		if b.damage.face(int(c.faces[k])) {
			continue
		}
		first, second, third := &b.Positions[face.corners[0]], &b.Positions[face.corners[1]], &b.Positions[face.corners[2]]
		for i := range out.pieces {
			p := &out.pieces[i]
			if beside(&p.box, first, second, third) || !sharp(p) || f.shielded(face, p, longest) {
				continue
			}
			if p.isBall() && !f.implicit {
				f.touchBall(s, out, face.corners, p)
				continue
			}
			if !f.touchFeature(s, out, face.corners, p) || face.isSegment() {
				continue
			}
			for edge := range 3 {
				if face.ownsEdge(edge) {
					f.touchFeature(s, out, face.edge(edge), p)
				}
			}
		}
	}
}

// beside reports whether a triangle lies wholly to one side of a box.
func beside(box *geom.Box, a, b, c *geom.Vec3) bool {
	outside := func(low, high, a, b, c float64) bool {
		return a < low && b < low && c < low || a > high && b > high && c > high
	}
	return outside(box.Min.X, box.Max.X, a.X, b.X, c.X) || outside(box.Min.Y, box.Max.Y, a.Y, b.Y, c.Y) || outside(box.Min.Z, box.Max.Z, a.Z, b.Z, c.Z)
}

func (b *Body) longestEdge(leaf int32) float64 {
	var most uint64 // as in Refit
	edges, positions := b.clusters[leaf].edges, b.Positions
	for i := range edges {
		most = max(most, math.Float64bits(positions[edges[i][0]].DistSq(positions[edges[i][1]])))
	}
	return sqrt(math.Float64frombits(most))
}

// shielded reports whether a face needs no contact of its own with a piece: its
// corners have nearly the same plane, and the piece is behind it.
func (f *finder) shielded(face *face, p *piece, longest float64) bool {
	b := f.body
	for _, v := range face.corners {
		if b.holds(v, p.link) {
			return true
		}
	}
	// Planes that differ by an angle a let the middle of an edge of length L sink by La/4.
	tilt := 1.5 * b.Thickness / longest
	touches := f.touchAt[face.corners[0]]
	for i := range touches {
		t := &touches[i]
		shared := func(v int32) bool {
			for k := range f.touchAt[v] {
				if other := &f.touchAt[v][k]; other.normal.DistSq(t.normal) <= tilt*tilt && other.point.Sub(t.point).Dot(t.normal) > -b.Thickness {
					return true
				}
			}
			return false
		}
		if shared(face.corners[1]) && shared(face.corners[2]) && t.hides(p, b.Thickness) {
			return true
		}
	}
	return false
}

// touchFeature adds the contact of a triangle or an edge with a piece, unless it
// falls on the feature's rim, which has its own. It reports whether they are within reach.
func (f *finder) touchFeature(s *scratch, out *leafContacts, vertices [3]int32, p *piece) bool {
	b, proxy := f.body, p.link.Proxy
	start := b.corners(vertices)
	apart, ok := p.fromTriangle(s, &start, p.reach)
	if !ok || apart.distance > p.reach {
		return false
	}
	var motions [3]geom.Vec3
	path := proxy.path(apart.point.Sub(proxy.center))
	for k, v := range vertices {
		motions[k] = b.expected(v, f.dt).Sub(path)
	}
	var u, v float64
	distance, shell := apart.distance, float64(faceShell*b.Thickness)
	approach(shell, func(when float64) (gap, closing float64) {
		corners := start
		if when > 0 {
			for k := range corners {
				corners[k] = corners[k].AddScaled(motions[k], when)
			}
			later, ok := p.fromTriangle(s, &corners, math.Inf(1))
			if !ok || later.distance <= 0 {
				return 0, 0
			}
			apart = later
		}
		_, u, v = surface.NearestOnTriangle(apart.point.AddScaled(apart.normal, apart.distance), corners[0], corners[1], corners[2])
		// The corner that closes fastest bounds how soon any part can arrive.
		return apart.distance - shell, -min(motions[0].Dot(apart.normal), motions[1].Dot(apart.normal), motions[2].Dot(apart.normal))
	})

	at, inside := blendSite(b, vertices, u, v), int32(3)
	if vertices[1] == vertices[2] {
		inside = 2
	}
	fromPlane := at.blend(b.Positions).Sub(apart.point).Dot(apart.normal)
	needed := at.count == inside && (proxy.Dynamic || at.movable()) && !passesBy(fromPlane, distance, shell)
	var kept watch
	if proxy.Dynamic && p.convex != nil && !f.implicit && !b.solvedWhole && (needed || inside == 3) {
		kept.spare, kept.planeless = spareFor(distance, b.Thickness), !needed
	}
	if needed || kept.planeless {
		// A face may rest a little way into its shell. Pushing it out in every step would keep it moving.
		gap := shellGap(fromPlane, distance+float64(shell/2), shell)
		out.contacts = append(out.contacts, contact{
			a: at, link: p.link, arm: apart.point.Sub(proxy.center), normal: apart.normal,
			gap: gap, friction: p.friction, source: source{piece: p, corners: vertices, distance: min(shell+gap, distance), watch: kept},
		})
	}
	return true
}

// appendContacts appends what was found, less the touches that the plane kernel solves.
func (f *finder) appendContacts(dst []contact) []contact {
	first := len(dst)
	for _, leaf := range f.near {
		dst = append(dst, f.leaves[leaf].contacts...)
		for i := range f.leaves[leaf].touches {
			if t := &f.leaves[leaf].touches[i]; t.link.Proxy.Dynamic || f.implicit || f.body.solvedWhole {
				dst = append(dst, contact{
					a: vertexSite(f.body, t.vertex), link: t.link, arm: t.point.Sub(t.link.Proxy.center),
					normal: t.normal, gap: t.gap, friction: t.friction,
					source: source{piece: t.piece, corners: [3]int32{t.vertex, t.vertex, t.vertex}, distance: f.body.Thickness + t.gap},
				})
			}
		}
	}
	for i := first; i < len(dst); i++ {
		if dst[i].link.Proxy.Dynamic {
			dst[i].backing = f.backingOf(&dst[i])
		}
	}
	return dst
}

// backingOf finds the fixed plane, if any, that a contact pushes every vertex of its site towards.
func (f *finder) backingOf(c *contact) (found backing) {
	const alike, beside = 0.999, 0.1 // A contact from the side may yet turn to press on the plane.
	for k, v := range c.a.vertices[:c.a.count] {
		at := slices.IndexFunc(f.touchAt[v], func(t touch) bool { return !t.link.Proxy.Dynamic && t.normal.Dot(c.normal) < beside })
		if at < 0 || k > 0 && f.touchAt[v][at].normal.Dot(found.touch.normal) < alike {
			return backing{}
		}
		found.touch = &f.touchAt[v][at]
		found.gap += float64(found.touch.gap * c.a.weights[k])
	}
	return found
}
