package decompose

import (
	"math"
	"math/bits"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/base/jobs"
)

const (
	// A grid has more nodes where there may be more parts, and so smaller errors to tell apart.
	nodesPerPart, fewestNodes, mostNodes = 4000, 40_000, 350_000
	// finestSpacing, as a share of the diagonal, keeps a flat model's grid within bounds.
	finestSpacing = 0.004
)

// A field holds the signed distance from a mesh at the nodes of a grid. It is good to about a
// quarter of the spacing, and some thirty times quicker to ask than the mesh.
type field struct {
	surface *model
	bounds  geom.Box
	origin  geom.Vec3
	spacing float64
	inverse float64
	size    [3]int
	stride  [3]int
	values  []float32 // in spacings, negative inside
	nearby  []int32   // for each node, a triangle that is nearly the nearest, or -1 beside a lid
	// hollow says that only what the surface seals off is inside, and not what it mostly surrounds.
	hollow bool
	// hasLids says that the inside meets the outside somewhere that has no surface.
	hasLids bool
	// thin is the share of the surface that is in walls which pass between the nodes.
	thin float64
}

// A site is a small disc of the surface, in grid units.
type site struct {
	x, y, z, nx, ny, nz float32
	triangle            int32
}

// fieldBuilder holds what is needed only while a field is made.
type fieldBuilder struct {
	*field
	vertices []geom.Vec3 // in grid units
	sites    []site
	nearest  []int32 // each node's nearest site; values holds the squared distance to it
	blocked  []uint8 // bit k: the surface crosses the edge that comes to this node along axis k
	votes    []uint8 // how many of six rays say that the node is inside
}

// insideVotes is the least majority of six.
const insideVotes = 4

// startField does the part of making a field that one thread must: it finds the surface and the inside.
func startField(index *model, bounds geom.Box, parts int, hollow bool) *fieldBuilder {
	extent := bounds.Size()
	nodes := float64(min(max(nodesPerPart*parts, fewestNodes), mostNodes))
	spacing := max(fmath.Cbrt(extent.X*extent.Y*extent.Z/nodes), finestSpacing*extent.Len())
	// The odd offsets keep grid lines off the faces and edges of regular models.
	f := &field{
		surface: index, bounds: bounds, spacing: spacing, inverse: 1 / spacing, hollow: hollow,
		origin: bounds.Min.AddScaled(geom.Vec3{X: 1.4142135, Y: 1.3183098, Z: 1.5772156}, -spacing),
	}
	count := 1
	for axis := range 3 {
		f.size[axis], f.stride[axis] = int(extent.At(axis)/spacing)+5, count
		count *= f.size[axis]
	}
	f.values = slices.Repeat([]float32{math.MaxFloat32}, count)
	b := &fieldBuilder{
		field:    f,
		vertices: make([]geom.Vec3, len(index.Vertices())),
		sites:    append(make([]site, 0, count/6), site{x: 1e9}), // what a node has until it is given a real one
		nearest:  make([]int32, count),
		blocked:  make([]uint8, count),
		votes:    make([]uint8, count),
	}
	for i, v := range index.Vertices() {
		b.vertices[i] = f.toGrid(v)
	}
	steps := make([]int8, count)
	for axis := range 3 {
		clear(steps)
		b.crossLines(axis, steps)
		if !hollow {
			b.vote(axis, steps)
		}
	}
	b.addSmallFeatures()
	b.fillSealed()
	b.addLids()
	b.findThinWalls()
	return b
}

// finish gives every node its distance.
func (b *fieldBuilder) finish(threads int) *field {
	for axis := range 3 {
		b.spread(axis, threads)
	}
	jobs.For(threads, b.size[2], func(_, z int) { b.finishLayer(z) })
	b.nearby = b.nearest
	return b.field
}

func (f *field) toGrid(p geom.Vec3) geom.Vec3 { return p.Sub(f.origin).Scale(f.inverse) }

// crossLines finds where the grid lines along an axis cross the surface. It adds to steps, at the
// node after each crossing, the change in the winding number.
func (b *fieldBuilder) crossLines(axis int, steps []int8) {
	u, v := (axis+1)%3, (axis+2)%3
	for triangle, t := range b.surface.Triangles {
		p, q, r := b.vertices[t[0]], b.vertices[t[1]], b.vertices[t[2]]
		low, high := p.Min(q).Min(r), p.Max(q).Max(r)
		firstU, lastU, firstV, lastV := int(low.At(u))+1, int(high.At(u)), int(low.At(v))+1, int(high.At(v))
		if firstU > lastU || firstV > lastV {
			continue
		}
		normal := q.Sub(p).Cross(r.Sub(p)).Unit()
		p2, q2, r2 := geom.Vec2{X: p.At(u), Y: p.At(v)}, geom.Vec2{X: q.At(u), Y: q.At(v)}, geom.Vec2{X: r.At(u), Y: r.At(v)}
		for j := firstV; j <= lastV; j++ {
			for i := firstU; i <= lastU; i++ {
				line := geom.Vec2{X: float64(i), Y: float64(j)}
				dp, dq, dr := p2.Sub(line), q2.Sub(line), r2.Sub(line)
				weights := geom.Vec3{X: dq.Cross(dr), Y: dr.Cross(dp), Z: dp.Cross(dq)}
				step := int8(1)
				switch {
				case weights.X > 0 && weights.Y > 0 && weights.Z > 0:
					step = -1
				case weights.X >= 0 || weights.Y >= 0 || weights.Z >= 0:
					continue
				}
				along := weights.Dot(geom.Vec3{X: p.At(axis), Y: q.At(axis), Z: r.At(axis)}) / (weights.X + weights.Y + weights.Z)
				k := int(along)
				before := i*b.stride[u] + j*b.stride[v] + k*b.stride[axis]
				after := before + b.stride[axis]
				steps[after] += step
				b.blocked[after] |= 1 << axis
				id := b.addSite(geom.Vec3{}.With(u, line.X).With(v, line.Y).With(axis, along), normal, triangle)
				gap := along - float64(k)
				b.offer(before, id, gap*gap)
				b.offer(after, id, (1-gap)*(1-gap))
			}
		}
	}
}

func (b *fieldBuilder) addSite(p, normal geom.Vec3, triangle int) int32 {
	b.sites = append(b.sites, site{float32(p.X), float32(p.Y), float32(p.Z), float32(normal.X), float32(normal.Y), float32(normal.Z), int32(triangle)})
	return int32(len(b.sites) - 1)
}

func (b *fieldBuilder) offer(node int, id int32, square float64) {
	if float32(square) < b.values[node] {
		b.nearest[node], b.values[node] = id, float32(square)
	}
}

// vote casts a ray each way along an axis from every node. For a closed mesh all six agree.
func (b *fieldBuilder) vote(axis int, steps []int8) {
	stride := b.stride[axis]
	span := stride * b.size[axis]
	for start := 0; start < len(steps); start += span {
		windings, votes := steps[start:start+span], b.votes[start:start+span]
		for i := stride; i < span; i++ {
			windings[i] += windings[i-stride]
		}
		totals := windings[span-stride:]
		for i, lane := 0, 0; i < span; i++ {
			if windings[i] != 0 {
				votes[i]++
			}
			if windings[i] != totals[lane] {
				votes[i]++
			}
			if lane++; lane == stride {
				lane = 0
			}
		}
	}
}

// addSmallFeatures gives sites to wires and specks that pass between the grid lines.
func (b *fieldBuilder) addSmallFeatures() {
	for triangle, t := range b.surface.Triangles {
		for k := range 3 {
			from, to := b.vertices[t[k]], b.vertices[t[(k+1)%3]]
			steps := int(from.Dist(to)) + 1
			for i := range steps {
				p := from.Lerp(to, float64(i)/float64(steps))
				x, y, z := int(p.X+0.5), int(p.Y+0.5), int(p.Z+0.5)
				if node := x + y*b.stride[1] + z*b.stride[2]; b.nearest[node] == 0 {
					normal := to.Sub(from).Cross(b.vertices[t[(k+2)%3]].Sub(from)).Unit()
					b.offer(node, b.addSite(p, normal, triangle), p.DistSq(geom.Vec3{X: float64(x), Y: float64(y), Z: float64(z)}))
				}
			}
		}
	}
}

// fillSealed puts inside every node that cannot be reached from outside, which takes care of
// cavities and of two-sided or badly wound surfaces.
func (b *fieldBuilder) fillSealed() {
	const reached = 1 << 3
	// One sweep reaches all that can be reached by steps forwards, which is nearly all. Only the
	// nodes that it passed over need a search. The grid's first layer is outside, and a step off one
	// side of it lands on another, which is outside too.
	flags, row, layer := b.blocked, b.stride[1], b.stride[2]
	for node := range layer {
		flags[node] |= reached
	}
	for node := layer; node < len(flags); node++ {
		open := ^flags[node]
		flags[node] |= reached & (flags[node-1]&(open<<3) | flags[node-row]&(open<<2) | flags[node-layer]&(open<<1))
	}
	var queue []int
	reach := func(node int) {
		flags[node] |= reached
		queue = append(queue, node)
	}
	for node := layer; node < len(flags)-layer; node++ {
		if flags[node]&reached == 0 && (flags[node+1]&(reached|1) == reached ||
			flags[node+row]&(reached|2) == reached || flags[node+layer]&(reached|4) == reached) {
			reach(node)
		}
	}
	for len(queue) > 0 {
		node := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		for axis, stride := range b.stride {
			if next := node + stride; next < len(flags) && flags[next]&(reached|1<<axis) == 0 {
				reach(next)
			}
			if next := node - stride; next >= 0 && flags[next]&reached == 0 && flags[node]&(1<<axis) == 0 {
				reach(next)
			}
		}
	}
	for node, flags := range b.blocked {
		if flags&reached == 0 {
			b.votes[node] = 6
		}
	}
}

// addLids closes the holes of an open mesh with sites, so that distances run on smoothly over them.
func (b *fieldBuilder) addLids() {
	for axis, stride := range b.stride {
		for node := stride; node < len(b.votes); node++ {
			if (b.votes[node] >= insideVotes) == (b.votes[node-stride] >= insideVotes) || b.blocked[node]&(1<<axis) != 0 {
				continue
			}
			b.hasLids = true
			normal := geom.Vec3{}.With(axis, 1)
			at := geom.Vec3{X: float64(node % b.size[0]), Y: float64(node / b.stride[1] % b.size[1]), Z: float64(node / b.stride[2])}
			id := b.addSite(at.AddScaled(normal, -0.5), normal, -1)
			b.offer(node, id, 0.25)
			b.offer(node-stride, id, 0.25)
		}
	}
}

func (b *fieldBuilder) findThinWalls() {
	crossed, missed := 1, 0
	for node, flags := range b.blocked {
		for axes := flags & 7; axes != 0; axes &= axes - 1 {
			if crossed++; max(b.votes[node], b.votes[node-b.stride[bits.TrailingZeros8(axes)]]) < insideVotes {
				missed++
			}
		}
	}
	b.thin = float64(missed) / float64(crossed)
}

// finest is the least error that the grid can tell. Over a thin wall it reads up to half a
// spacing high, and where much of the surface is so, that hides errors several times larger.
func (f *field) finest() float64 {
	return (0.25 + float64(8*f.thin)) * f.spacing
}

// spread offers each node the site of its neighbour along an axis, in a sweep each way. After all
// three axes every node has a site that is nearest or very nearly so.
func (b *fieldBuilder) spread(axis, threads int) {
	// A job takes a layer that holds whole lines along the axis.
	across := 2
	if axis == 2 {
		across = 1
	}
	other := 3 - axis - across
	jobs.For(threads, b.size[across], func(_, layer int) {
		var at [3]int
		at[across] = layer
		for _, way := range [2]int{1, -1} {
			for step := 1; step < b.size[axis]; step++ {
				if at[axis] = step; way < 0 {
					at[axis] = b.size[axis] - 1 - step
				}
				b.offerRow(at, other, way*b.stride[axis])
			}
		}
	})
}

// offerRow offers each node of the row from at along an axis the site of the node back places before.
func (b *fieldBuilder) offerRow(at [3]int, axis, back int) {
	node, stride := at[0]+at[1]*b.stride[1]+at[2]*b.stride[2], b.stride[axis]
	x, y, z := float32(at[0]), float32(at[1]), float32(at[2])
	stepX, stepY := float32(1-axis), float32(axis)
	nearest, squares, sites := b.nearest, b.values, b.sites
	for range b.size[axis] {
		if id := nearest[node-back]; id != nearest[node] {
			s := &sites[id]
			dx, dy, dz := x-s.x, y-s.y, z-s.z
			if square := float32(dx*dx) + float32(dy*dy) + float32(dz*dz); square < squares[node] {
				nearest[node], squares[node] = id, square
			}
		}
		node, x, y = node+stride, x+stepX, y+stepY
	}
}

// finishLayer turns squared distances from the sites' centres into signed ones from their discs,
// and the sites into their triangles.
func (b *fieldBuilder) finishLayer(z int) {
	const discRadius = 0.5
	node := z * b.stride[2]
	for y := range b.size[1] {
		for x := range b.size[0] {
			square := float64(b.values[node])
			if square < 16 {
				s := &b.sites[b.nearest[node]]
				height := float64(float32((float32(x)-s.x)*s.nx) + float32((float32(y)-s.y)*s.ny) + float32((float32(z)-s.z)*s.nz))
				square = float64(height * height)
				if aside := float64(b.values[node]) - square; aside > discRadius*discRadius {
					beyond := math.Sqrt(aside) - discRadius
					square += float64(beyond * beyond)
				}
			}
			if b.values[node] = float32(math.Sqrt(square)) + 1e-9; b.votes[node] >= insideVotes {
				b.values[node] = -b.values[node]
			}
			b.nearest[node] = b.sites[b.nearest[node]].triangle
			node++
		}
	}
}

// at returns the signed distance at a point, which must be within a spacing of the mesh's bounds.
func (f *field) at(p geom.Vec3) float64 {
	g := f.toGrid(p)
	return float64(float64(f.atGrid(float32(g.X), float32(g.Y), float32(g.Z))) * f.spacing)
}

// atGrid is at, in grid units.
func (f *field) atGrid(x, y, z float32) float32 {
	i, j, k := int(x), int(y), int(z)
	u, v, w := x-float32(i), y-float32(j), z-float32(k)
	row, layer := f.stride[1], f.stride[2]
	node, values := i+j*row+k*layer, f.values
	a, b := (*[2]float32)(values[node:node+2]), (*[2]float32)(values[node+row:node+row+2])
	c, d := (*[2]float32)(values[node+layer:node+layer+2]), (*[2]float32)(values[node+layer+row:node+layer+row+2])
	return mix(mix(mix(a[0], a[1], u), mix(b[0], b[1], u), v), mix(mix(c[0], c[1], u), mix(d[0], d[1], u), v), w)
}

// along samples count points, a step apart, in grid units. It returns the greatest distance outside
// the mesh, and the sum of the fourth powers of those.
func (f *field) along(p, step geom.Vec3, count int) (worst, sum float64) {
	var highest uint32 // floats that are not negative are in the order of their bits
	var total float32
	for range count {
		outside := uint32(max(0, int32(math.Float32bits(f.atGrid(float32(p.X), float32(p.Y), float32(p.Z))))))
		d := math.Float32frombits(outside)
		highest, total, p = max(highest, outside), total+float32((d*d)*(d*d)), p.Add(step)
	}
	return float64(math.Float32frombits(highest)), float64(total)
}

// exactlyAlong is along, with distances taken as exactlyAt takes them.
func (f *field) exactlyAlong(p, step geom.Vec3, count int, negligible float64) (worst, sum float64) {
	for range count {
		d := max(0, f.exactlyAt(f.origin.AddScaled(p, f.spacing), negligible)*f.inverse)
		worst, sum, p = max(worst, d), sum+fourthPower(d), p.Add(step)
	}
	return worst, sum
}

func mix(a, b, t float32) float32 { return a + float32((b-a)*t) }

// contains reports whether a point is inside, however near the surface: it is on the same side as
// any node that it can see.
func (f *field) contains(p geom.Vec3) bool {
	if !f.bounds.Contains(p) {
		return false
	}
	if rough := f.at(p); math.Abs(rough) > f.spacing {
		return rough < 0
	}
	g := f.toGrid(p)
	for corner := range 8 {
		x, y, z := int(g.X)+corner&1, int(g.Y)+corner>>1&1, int(g.Z)+corner>>2
		node := f.origin.AddScaled(geom.Vec3{X: float64(x), Y: float64(y), Z: float64(z)}, f.spacing)
		if _, hidden := f.surface.AnyHit(p, node.Sub(p), 1); !hidden {
			return f.values[x+y*f.stride[1]+z*f.stride[2]] < 0
		}
	}
	return !f.hollow && f.surface.Contains(p)
}

// exactlyAt is at, with distances outside that are finer than the grid taken from the mesh. Those
// under negligible come out as 0.
func (f *field) exactlyAt(p geom.Vec3, negligible float64) float64 {
	rough := f.at(p)
	if rough < -0.5*f.spacing || rough > 2*f.spacing {
		return rough
	}
	g, reach := f.toGrid(p), math.Abs(rough)+f.spacing
	if triangle := f.nearby[int(g.X+0.5)+int(g.Y+0.5)*f.stride[1]+int(g.Z+0.5)*f.stride[2]]; triangle >= 0 {
		reach = min(reach, f.surface.distanceTo(f.surface.walk(triangle, p), p)*(1+1e-9))
	}
	if reach < negligible {
		return 0
	}
	if f.contains(p) {
		return min(rough, 0)
	}
	nearest, _ := f.surface.Nearest(p, reach) // beside a lid there is none
	return nearest.Distance
}
