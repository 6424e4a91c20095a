package surface

import (
	"math"
	"runtime"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
)

//go:generate go run ./kernels

// canFlood is false with no vector unit, where a flood is the slower, and in a browser, which is spared its code and tables.
func canFlood() bool { return runtime.GOARCH != "wasm" && kernel.Vector }

// What a flood comes to.
const (
	floodMissed = iota
	floodHit
	floodGaveUp
)

// nearCells is how far from the table's origin a probe may start. The boxes' padding covers its rounding from there.
const nearCells = 1 << 26

// A flood is a shortcut that finds the very hit that raycastInOrder does.
//
// A ray through a single object meets few boxes, and spends its time on branches that it mispredicts
// and on waiting for memory. So a flood does not stop at the first hit. Its kernel takes the tree a level at
// a time, and then sifts the triangles of every leaf that it met. Mostly one is left to be tested in float64.
type flood struct {
	probe floodRay
	ray   Ray
	// The probe starts at this T, in cells. Along the ray's z it is then at depth, and moves at speed.
	skipped, depth, speed float64
	limit                 float64
	outcome               int
	found                 [48]int32
}

// flood gives up on a ray that starts very far away, has an extreme length or meets too much. The limit must not be negative.
func (s *Index) flood(hit *Hit, origin, direction *geom.Vec3, limit float64) int {
	const (
		// Within these bounds float32 does not overflow, and float64 errs by less than a cell.
		mostCells             = 0x1p46
		leastSpeed, mostSpeed = 0x1p-20, 0x1p20
		// leastSlope bends the ray by far less than a cell, and lets one along an axis miss the boxes beside it.
		leastSlope = 0x1p-60
	)
	var f flood
	table, p, r := &s.table, &f.probe, &f.ray
	p.inverse.X, p.inverse.Y, p.inverse.Z = 1/float32(direction.X+leastSlope), 1/float32(direction.Y+leastSlope), 1/float32(direction.Z+leastSlope)
	from, square := origin.Sub(table.origin).Scale(table.perCell), direction.LenSq()
	if !(square > leastSpeed*leastSpeed && square < mostSpeed*mostSpeed) {
		return floodGaveUp
	}
	if distance := from.LenSq(); !(distance < nearCells*nearCells) {
		if !(distance < mostCells*mostCells) {
			return floodGaveUp
		}
		// The triangles lie within half of nearCells, so the probe can skip ahead to there.
		f.skipped = max(0, -from.Dot(*direction)/square-nearCells/2/math.Sqrt(square))
		if from = from.AddScaled(*direction, f.skipped); from.LenSq() >= nearCells*nearCells {
			return floodMissed
		}
	}
	p.origin.X, p.origin.Y, p.origin.Z = float32(from.X), float32(from.Y), float32(from.Z)
	r.aim(origin, direction)
	cells := from
	f.depth, f.speed, f.limit = along(&cells, r.z), along(direction, r.z), limit
	p.axes[0], p.axes[1], p.axes[2], p.cold, p.rounded = r.x, r.y, r.z, table.cold, int32(min(len(table.corners), 1))
	p.slope[0], p.intercept[0] = float32(r.shearX), float32(along(&cells, r.x)-float64(r.shearX*f.depth))
	p.slope[1], p.intercept[1] = float32(r.shearY), float32(along(&cells, r.y)-float64(r.shearY*f.depth))

	if table.districts == nil {
		f.cover(hit, s, 0)
		return f.outcome
	}
	table.districts.Ray(*origin, *direction, limit, func(district int32) float64 {
		f.cover(hit, s, district)
		return f.limit
	})
	return f.outcome
}

// reach returns the limit as the probe's T.
func (f *flood) reach(table *floodTable) float64 { return float64(f.limit*table.perCell) - f.skipped }

// cover floods a district.
func (f *flood) cover(hit *Hit, s *Index, district int32) {
	table, r := &s.table, &f.ray
	f.probe.limit = float32(f.reach(table))
	count := siftDistrict(&f.found, &table.tops[district], &f.probe, table.nodes, table.leaves, table.corners)
	switch count {
	case 0:
		return
	case kernel.Overflow:
		f.outcome, f.limit = floodGaveUp, -1
		return
	}

	// Depths are in whole cells, and grow along the ray.
	backward := int64(math.Float64bits(f.speed)) >> 63
	depth := func(cells float32) int64 { return int64(cells) ^ backward }

	// The one whose first corner is nearest goes first. Which that is cannot be predicted, so this takes no branch, as min would.
	found, z, first := f.found[:count], r.z, int64(1<<62)
	for i, place := range found {
		leaf, lane := table.at(place)
		lead := depth(leaf.corners[z][0][lane])<<32 + int64(int(place)<<8+i) - first
		first += lead & (lead >> 63)
	}
	found[uint8(first)] = found[0]
	f.test(hit, s, int32(uint32(first)>>8))

	const rounding = 8
	for _, place := range found[1:] {
		leaf, lane := table.at(place)
		corners, beyond := &leaf.corners[z], int64(1<<62)
		if f.outcome == floodHit {
			beyond = depth(float32(f.depth+float64(f.reach(table)*f.speed))) + rounding
		}
		if min(depth(corners[0][lane]), depth(corners[1][lane]), depth(corners[2][lane])) <= beyond {
			f.test(hit, s, place)
		}
	}
}

// test is Ray.Intersect for a triangle of the table, which becomes the hit if it is the nearest so far.
func (f *flood) test(hit *Hit, s *Index, place int32) {
	table, r := &s.table, &f.ray
	leaf, lane := table.at(place)
	triangle := leaf.triangle(lane)
	var a, b, c sheared
	if table.corners == nil {
		at := func(axis uint8, corner int) float64 {
			return float64(float64(leaf.corners[axis][corner][lane])*table.cell) + along(&table.origin, axis)
		}
		a, b, c = r.shear(at(r.x, 0), at(r.y, 0), at(r.z, 0)), r.shear(at(r.x, 1), at(r.y, 1), at(r.z, 1)), r.shear(at(r.x, 2), at(r.y, 2), at(r.z, 2))
	} else {
		t := &table.corners[uint32(place)/kernel.Lanes].points
		a, b, c = r.place(&s.vertices[t[0][lane]]), r.place(&s.vertices[t[1][lane]]), r.place(&s.vertices[t[2][lane]])
	}
	if x := r.cross(a, b, c); x.within(f.limit) && (f.outcome == floodMissed || x.t < f.limit || triangle < hit.Triangle) {
		x.fill(hit, r)
		hit.Triangle, f.limit, f.outcome = triangle, x.t, floodHit
	}
}
