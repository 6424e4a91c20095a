package arrange

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
)

// patch is a connected surface that no cut runs through, so the winding numbers
// beside it are the same all over.
type patch struct {
	sample      face
	front, back [2]int32
	// hidden is set where an earlier triangle lies in the same place, and stands for both.
	hidden bool
}

// verdict returns 1 if the patch bounds the result as it faces, -1 if it does
// turned over, and 0 if it does not.
func (p *patch) verdict(op Operation) int8 {
	switch front, back := op.holds(p.front), op.holds(p.back); {
	case p.hidden || front == back:
		return 0
	case back:
		return 1
	}
	return -1
}

// noPatch marks a triangle that is touched or has no area. The others count from 1.
const noPatch = 0

func (r *arrangement) findPatches() {
	slices.Sort(r.touched)
	r.patchOf = make([]int32, len(r.firstContact), len(r.firstContact)+6*len(r.touched))
	seeds, groups := r.groupUntouched()
	groups = r.splitTouched(groups)
	if r.ctx.Err() != nil {
		return
	}

	r.patches = make([]patch, 1)
	number := make([]int32, len(groups))
	for g := 1; g < len(groups); g++ {
		if root := groups.Root(int32(g)); int(root) != g {
			number[g] = number[root]
			continue
		}
		number[g] = int32(len(r.patches))
		if g < len(seeds) {
			r.patches = append(r.patches, patch{sample: face{corners: r.cornersOf(seeds[g]), source: seeds[g]}})
		} else {
			r.patches = append(r.patches, patch{sample: r.faces[g-len(seeds)]})
		}
	}
	for t, g := range r.patchOf {
		r.patchOf[t] = number[g]
	}
	r.patchOf = append(r.patchOf, number[len(seeds):]...)

	r.castRays(nil)
	if inverted := r.invertedTriangles(); inverted != nil {
		r.castRays(inverted)
	}
}

// groupUntouched numbers connected groups of untouched triangles in patchOf, and returns a triangle of
// each, and which of them are known to meet. A block that no cut reaches goes whole into the group of
// its parent. Groups that meet and are not joined cost only a ray.
func (r *arrangement) groupUntouched() (seeds []int32, groups disjoint.Sets) {
	seeds, groups = []int32{noPatch: none}, disjoint.New(1)
	for side, o := range r.operands {
		_, first := r.offsets(side)
		groupOf, contacts := r.patchOf[first:], r.firstContact[first:]
		// groupBeside returns that of a neighbour, or else a new one.
		groupBeside := func(t, neighbour int32) int32 {
			if neighbour != none && groupOf[neighbour] != noPatch {
				return groupOf[neighbour]
			}
			seeds, groups = append(seeds, first+t), append(groups, int32(len(groups)))
			return int32(len(seeds) - 1)
		}
		join := func(t, twin int32) {
			if mine, theirs := groupOf[t], groupOf[twin/3]; twin != none && mine != theirs && mine != noPatch && theirs != noPatch {
				groups.Unite(mine, theirs)
			}
		}
		var scattered []int32
		for i := range o.blocks {
			b := &o.blocks[i]
			members, touched := o.order[b.start:b.end], int32(0)
			for _, t := range members {
				touched |= contacts[t]
			}
			if touched != 0 {
				scattered = append(scattered, members...)
				continue
			}
			group := groupBeside(members[0], b.parent)
			for _, t := range members {
				groupOf[t] = group
			}
		}
		for _, t := range scattered {
			if contacts[t] != 0 {
				continue
			}
			twins, beside := (*[3]int32)(o.twins[3*t:]), int32(none)
			for _, twin := range twins {
				if twin != none && groupOf[twin/3] != noPatch {
					beside = twin / 3
				}
			}
			groupOf[t] = groupBeside(t, beside)
			for _, twin := range twins {
				join(t, twin)
			}
		}
		for _, half := range o.bridges {
			join(half/3, o.twins[half])
		}
	}
	return seeds, groups
}

// splitTouched makes the faces, adds a group for each, and joins the groups that
// meet along an edge that is not a cut.
func (r *arrangement) splitTouched(groups disjoint.Sets) disjoint.Sets {
	s := splitter{points: &r.points}
	r.faces = make([]face, 0, 4*len(r.touched))
	groups = slices.Grow(groups, cap(r.faces))
	// rims lists the groups along each edge of each touched triangle in turn, or none
	// along a cut; starts says where each edge's begin.
	rims := make([]int32, 0, cap(r.faces)*2)
	starts := make([]int32, 0, 3*len(r.touched)+1)
	for _, t := range r.touched {
		if r.ctx.Err() != nil {
			return nil
		}
		r.triangulate(&s, t)
		for e := range int32(len(s.links)) {
			if s.links[e].face == unnumbered {
				f := face{source: t}
				for k, at := 0, e; k < 3; k, at = k+1, s.next(at) {
					f.corners[k], s.links[at].face = s.nodes[s.links[at].from].id, int32(len(groups))
				}
				r.faces, groups = append(r.faces, f), append(groups, int32(len(groups)))
			}
			if link, twin := &s.links[e], &s.links[e^1]; e&1 == 1 && link.segment == 0 && link.face != outside {
				groups.Unite(link.face, twin.face)
			}
		}
		rims, starts = s.appendRims(rims, starts)
	}
	r.joinAlongRims(groups, rims, append(starts, int32(len(rims))))

	r.roles = make([]role, len(r.positions))
	for _, t := range r.touched {
		for _, v := range r.cornersOf(t) {
			r.roles[v] = beside
		}
	}
	for _, c := range r.contacts {
		r.roles[c.ends[0]], r.roles[c.ends[1]] = onSeam, onSeam
	}
	for v := int(r.inputs); v < len(r.roles); v++ {
		r.roles[v] = onSeam
	}
	return groups
}

func (r *arrangement) triangulate(s *splitter, t int32) {
	s.begin(r.cornersOf(t), r.facingOf(t).best())
	for i := r.firstContact[t]; i != 0; i = r.contacts[i-1].next {
		c := &r.contacts[i-1]
		s.insert(c.ends[0], c.edges[0])
		s.insert(c.ends[1], c.edges[1])
	}
	for i := r.firstContact[t]; i != 0; i = r.contacts[i-1].next {
		s.connect(r.contacts[i-1].ends)
	}
}

// appendRims appends the faces along each of the three edges, from its end back to its start.
func (s *splitter) appendRims(rims, starts []int32) (_, _ []int32) {
	for k := range int32(3) {
		starts = append(starts, int32(len(rims)))
		e := s.nodes[following[k]].out
		for s.links[e].face != outside {
			e = s.next(e ^ 1)
		}
		for ; s.links[e].from != k; e = s.next(e) {
			if s.links[e].segment != 0 {
				rims = append(rims, none)
			} else {
				rims = append(rims, s.links[e^1].face)
			}
		}
	}
	return rims, starts
}

func (r *arrangement) joinAlongRims(groups disjoint.Sets, rims, starts []int32) {
	for i, t := range r.touched {
		side, own := r.locate(t)
		_, first := r.offsets(side)
		for k, twin := range (*[3]int32)(r.operands[side].twins[3*own:]) {
			u := first + twin/3
			if twin == none || r.firstContact[u] != 0 && u > t {
				continue
			}
			mine, theirs := rims[starts[3*i+k]:starts[3*i+k+1]], r.patchOf[u:u+1]
			if r.firstContact[u] != 0 {
				j, _ := slices.BinarySearch(r.touched[:i], u)
				edge := 3*j + int(twin%3)
				theirs = rims[starts[edge]:starts[edge+1]]
			}
			// Both triangles have found the same points on their edge.
			for n, group := range mine {
				if other := theirs[len(theirs)-1-n]; group != none && other != none {
					groups.Unite(group, other)
				}
			}
		}
	}
}

// castRays finds the winding numbers of every patch, taking the inverted triangles as turned over.
func (r *arrangement) castRays(inverted []bool) {
	var near []int32
	for i := 1; i < len(r.patches) && r.ctx.Err() == nil; i++ {
		p := &r.patches[i]
		*p = patch{sample: p.sample}
		host := p.sample.source
		v := r.facingOf(host).best()
		origin := r.pushSample(p.sample.corners)
		// The ray leaves the patch's front, towards the viewer.
		start := r.positions[origin]
		end := start.With(int(v/2), 2*r.reach*float64(1-2*int(v&1)))
		ray := geom.BoxOf(start, end).Grown(r.doubt)
		for side, o := range r.operands {
			_, first := r.offsets(side)
			box := o.grid.enclose(ray)
			near = o.tree.AppendOverlaps(near[:0], box.coordinates())
			for _, b := range near {
				for found := o.within(&o.blocks[b], box); found != 0; found &= found - 1 {
					t := first + o.order[o.blocks[b].lowest(found)]
					facing, ahead := r.hit(origin, v, host, t)
					if inverted != nil && inverted[t] {
						facing = -facing
					}
					if ahead >= 0 {
						p.back[side] += facing
					}
					if ahead > 0 {
						p.front[side] += facing
					}
					p.hidden = p.hidden || ahead == 0 && t < host
				}
			}
		}
		r.pop()
	}
}

// hit says whether the view sees triangle t over a sample of the host, from the front
// (1) or from behind (-1); and whether t is nearer the viewer (1), at the sample (0), or
// neither (-1). The sample counts as moved by (ε, ε²), so it is on no edge.
func (r *arrangement) hit(origin int32, v view, host, t int32) (facing int32, ahead int) {
	if t == host {
		return 1, 0
	}
	corners := r.cornersOf(t)
	p, start := r.at(corners), r.positions[origin]
	sign := 0
	for k := range corners {
		next := following[k]
		a, b := v.project(&p[k]), v.project(&p[next])
		if a == b {
			return 0, -1
		}
		turn := r.roughTurn(a, b, v.project(&start))
		if turn == 0 {
			turn = cmp.Or(r.exactTurn(corners[k], corners[next], origin, v), cmp.Compare(a.Y, b.Y), cmp.Compare(b.X, a.X))
		}
		if turn == -sign {
			return 0, -1
		}
		sign = turn
	}
	plane := newPlaneFilter(&p, 2*r.doubt)
	side := plane.side(&start)
	if side == 0 && !coplanar(&p, r.at(r.cornersOf(host))) {
		exact := r.planeThrough(r.rational(corners[0]), r.rational(corners[1]), r.rational(corners[2]))
		side = r.height(exact, r.rational(origin)).Sign()
	}
	return int32(sign), -side * sign
}

func coplanar(p *[3]geom.Vec3, q [3]geom.Vec3) bool {
	for k := range q {
		if q[k] != p[0] && q[k] != p[1] && q[k] != p[2] && orient3(&p[0], &p[1], &p[2], &q[k]) != 0 {
			return false
		}
	}
	return true
}

// invertedTriangles marks the shells that are inside out: those with a negative winding
// number in front of most of their area, which a cavity never has. It is nil if none is.
func (r *arrangement) invertedTriangles() (inverted []bool) {
	for side, o := range r.operands {
		if !slices.ContainsFunc(r.patches, func(p patch) bool { return p.front[side] < 0 }) {
			continue
		}
		shells := o.shells()
		votes := make([]float64, len(shells))
		for i, number := range r.patchOf {
			f := face{source: int32(i)}
			if i >= len(r.firstContact) {
				f = r.faces[i-len(r.firstContact)]
			} else {
				f.corners = r.cornersOf(f.source)
			}
			if owner, own := r.locate(f.source); owner == side && number != noPatch {
				p := r.at(f.corners)
				votes[shells[o.triangles[own][0]]] += math.Copysign(normalOf(&p).Len(), float64(r.patches[number].front[side]))
			}
		}
		_, first := r.offsets(side)
		for t, corners := range o.triangles {
			if votes[shells[corners[0]]] < 0 {
				if inverted == nil {
					inverted = make([]bool, len(r.firstContact))
				}
				inverted[int(first)+t] = true
			}
		}
	}
	return inverted
}
