package arrange

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/exact"
	"github.com/scree3d/scree/internal/figures/weld"
)

// points numbers the vertices of both operands, and after them the points made
// from those. A made point's position is its exact value, correctly rounded, so
// equal points have equal positions and can be found by them.
type points struct {
	positions []geom.Vec3
	inputs    int32
	recipes   []recipe
	// doubt bounds the error of any coordinate, a sample's included.
	doubt float64

	// spots numbers the positions of registered points, and firstAt has the first point at each.
	spots     *weld.Set
	firstAt   []int32
	sameSpot  map[int32]int32 // the next point that rounds to the same position
	rationals map[int32]*rational
	arithmetic
}

// recipe says how a point is made from earlier ones.
type recipe struct {
	kind recipeKind
	view view
	from [5]int32
}

type recipeKind uint8

const (
	// piercing is where the line through two input vertices meets the plane through three.
	piercing recipeKind = iota
	// crossing is where the lines through two pairs of coplanar points meet, as the view sees them.
	crossing
	// sample is inside the triangle of three points. It is not correctly rounded.
	sample
)

// sampleWeights are uneven, so that a sample seldom lines up with anything on a grid.
var sampleWeights = [3]float64{1237.0 / 4096, 1361.0 / 4096, 1498.0 / 4096}

// register returns the first registered point that equals this one, which may be itself.
func (p *points) register(id int32) int32 {
	spot := p.spots.Add(p.positions[id])
	if int(spot) == len(p.firstAt) {
		p.firstAt = append(p.firstAt, id)
		return id
	}
	other := p.firstAt[spot]
	for !p.equal(id, other) {
		next, more := p.sameSpot[other]
		if !more {
			p.sameSpot[other] = id
			return id
		}
		other = next
	}
	return other
}

// equal is for points with the same position.
func (p *points) equal(a, b int32) bool {
	switch {
	case a < p.inputs && b < p.inputs:
		return true
	case a >= p.inputs && b >= p.inputs && p.recipes[a-p.inputs] == p.recipes[b-p.inputs]:
		return true
	}
	return p.sameRational(p.rational(a), p.rational(b))
}

func (p *points) push(r recipe, position geom.Vec3) int32 {
	p.recipes = append(p.recipes, r)
	p.positions = append(p.positions, position)
	return int32(len(p.positions) - 1)
}

// pop forgets the last point.
func (p *points) pop() {
	p.recipes = p.recipes[:len(p.recipes)-1]
	p.positions = p.positions[:len(p.positions)-1]
	delete(p.rationals, int32(len(p.positions)))
}

// construct returns the number of the point that r makes.
func (p *points) construct(r recipe) int32 {
	var position geom.Vec3
	rounded := false
	if r.kind == piercing {
		position, rounded = pierce(p.positions, &r.from)
	}
	id := p.push(r, position)
	if !rounded {
		p.positions[id] = p.rational(id).rounded
	}
	first := p.register(id)
	if first != id {
		p.pop()
	}
	return first
}

// pushSample adds a point strictly inside a triangle, for the caller to pop.
func (p *points) pushSample(corners [3]int32) int32 {
	var position geom.Vec3
	for k, corner := range corners {
		position = position.AddScaled(p.positions[corner], sampleWeights[k])
	}
	return p.push(recipe{kind: sample, from: [5]int32{corners[0], corners[1], corners[2]}}, position)
}

// roughTurn is the sign of the turn through three points, or 0 if their rounding might hide it.
func (p *points) roughTurn(a, b, c geom.Vec2) int {
	u, v := b.Sub(a), c.Sub(a)
	area := u.Cross(v)
	// Each difference errs by twice the doubt, and rounding the products by less.
	if math.Abs(area) <= 4*p.doubt*(math.Abs(u.X)+math.Abs(u.Y)+math.Abs(v.X)+math.Abs(v.Y)+float64(4*p.doubt)) {
		return 0
	}
	return 1 - 2*int(signBit(area))
}

// exactTurn is 1 if the view sees three points counter-clockwise, -1 if clockwise, and 0 if in line.
func (p *points) exactTurn(a, b, c int32, v view) int {
	if turn := p.wideTurn([3]int32{a, b, c}, v); turn != 0 {
		return turn
	}
	if p.isFloat(a) && p.isFloat(b) && p.isFloat(c) {
		return orient2(v.project(&p.positions[a]), v.project(&p.positions[b]), v.project(&p.positions[c]))
	}
	return p.area(p.rational(a), p.rational(b), p.rational(c), v).Sign()
}

// onOneCut reports whether three points of a host triangle were all made from one other plane, and so are in line.
// That is how a flat face of many triangles crosses it, and is far quicker to prove than by their coordinates.
func (p *points) onOneCut(ids, host [3]int32) bool {
	var buffer [9]int32
	from := buffer[:0]
	for _, id := range ids {
		if id < p.inputs {
			from = append(from, id)
		} else if r := &p.recipes[id-p.inputs]; r.kind != piercing {
			return false
		} else if [3]int32(r.from[2:]) == host {
			from = append(from, r.from[:2]...)
		} else {
			from = append(from, r.from[2:]...)
		}
	}
	slices.Sort(from)
	from = slices.Compact(from)
	for third := 2; third < len(from); third++ {
		a, b, c := &p.positions[from[0]], &p.positions[from[1]], &p.positions[from[third]]
		isOff := func(id int32) bool { return orient3(a, b, c, &p.positions[id]) != 0 }
		if slices.ContainsFunc(host[:], isOff) {
			return !slices.ContainsFunc(from[2:third], isOff) && !slices.ContainsFunc(from[third+1:], isOff)
		}
	}
	return false
}

// isFloat reports whether a point is exactly at its position.
func (p *points) isFloat(id int32) bool { return id < p.inputs || p.rational(id).isFloat }

// orient3 is 1 if d is in front of the triangle a, b, c, -1 if behind and 0 if in its plane.
func orient3(a, b, c, d *geom.Vec3) int {
	return exact.Orient3D(a.X, a.Y, a.Z, b.X, b.Y, b.Z, c.X, c.Y, c.Z, d.X, d.Y, d.Z)
}

// wide is a number of about 106 bits, as the sum of two floats.
type wide struct{ high, low float64 }

func wideDifference(a, b float64) wide {
	high, low := exact.TwoSum(a, -b)
	return wide{high, low}
}

func (a wide) add(b wide) wide {
	high, low := exact.TwoSum(a.high, b.high)
	high, low = exact.TwoSum(high, low+(a.low+b.low))
	return wide{high, low}
}

func (a wide) neg() wide { return wide{-a.high, -a.low} }

func (a wide) mul(b wide) wide {
	high, low := exact.TwoProduct(a.high, b.high)
	return wide{high, low + (float64(a.high*b.low) + float64(a.low*b.high))}
}

func (a wide) div(b wide) wide {
	first := a.high / b.high
	return wide{first, a.add(b.mul(wide{high: -first})).high / b.high}
}

type wideVec [3]wide

func wideOffset(to, from geom.Vec3) wideVec {
	return wideVec{wideDifference(to.X, from.X), wideDifference(to.Y, from.Y), wideDifference(to.Z, from.Z)}
}

func (u *wideVec) dot(v *wideVec) wide { return u[0].mul(v[0]).add(u[1].mul(v[1])).add(u[2].mul(v[2])) }

// wideError bounds the error of a determinant of wide numbers, as a share of the
// product of its rows' 1-norms. Each of its few steps errs by under 2^-102.
const wideError = 0x1p-96

// pierce is widePierce in float64, and reports whether that is certainly the correctly rounded value.
func pierce(positions []geom.Vec3, from *[5]int32) (geom.Vec3, bool) {
	at, margins := widePierce(positions, from)
	certain := true
	for k, x := range at {
		certain = certain && x.high+(x.low+margins[k]) == x.high && x.high+(x.low-margins[k]) == x.high
	}
	return geom.Vec3{X: at[0].high, Y: at[1].high, Z: at[2].high}, certain
}

// widePierce returns where the line through the first two points meets the plane through
// the rest, and a bound on the error of each coordinate.
func widePierce(positions []geom.Vec3, from *[5]int32) (at wideVec, margins [3]float64) {
	p, q, a, b, c := positions[from[0]], positions[from[1]], positions[from[2]], positions[from[3]], positions[from[4]]
	u, v, toPlane, along := wideOffset(b, a), wideOffset(c, a), wideOffset(a, p), wideOffset(q, p)
	var normal wideVec
	for k := range normal {
		i, j := following[k], following[k+1]
		normal[k] = u[i].mul(v[j]).add(u[j].mul(v[i]).neg())
	}
	height, rise := normal.dot(&toPlane), normal.dot(&along)
	share := height.div(rise)
	// The share is between 0 and 1, and errs by no more than this.
	doubt := (float64(wideError*norm1(b.Sub(a))*norm1(c.Sub(a))*(norm1(a.Sub(p))+norm1(q.Sub(p)))) + 0x1p-900) / math.Abs(rise.high)
	for k := range at {
		start := p.At(k)
		switch level := a.At(k); {
		case along[k].high == 0:
			at[k].high = start
		case level == b.At(k) && level == c.At(k):
			at[k].high = level
		default:
			at[k] = along[k].mul(share).add(wide{high: start})
			margins[k] = float64(2*doubt*math.Abs(along[k].high)) + float64(wideError*math.Abs(start)) + 0x1p-900
		}
	}
	if !(doubt < 0x1p-50) {
		margins[0] = math.Inf(1)
	}
	return at, margins
}

// wideTurn is roughTurn with twice the digits. That settles points cut from faces that are in one plane but for rounding.
func (p *points) wideTurn(ids [3]int32, v view) int {
	var at [3]wideVec
	doubt := float64(0x1p-48 * p.doubt)
	for i, id := range ids {
		if id < p.inputs {
			at[i] = wideOffset(p.positions[id], geom.Vec3{})
			continue
		}
		r := &p.recipes[id-p.inputs]
		if r.kind != piercing {
			return 0
		}
		var margins [3]float64
		at[i], margins = widePierce(p.positions, &r.from)
		doubt += margins[0] + margins[1] + margins[2]
	}
	x, y := v.axes()
	ux, uy, vx, vy := at[1][x].add(at[0][x].neg()), at[1][y].add(at[0][y].neg()), at[2][x].add(at[0][x].neg()), at[2][y].add(at[0][y].neg())
	area := ux.mul(vy).add(uy.mul(vx).neg()).high
	if math.Abs(area) > float64(8*doubt*(norm1(geom.Vec3{X: ux.high, Y: uy.high})+norm1(geom.Vec3{X: vx.high, Y: vy.high})+float64(4*doubt)))+0x1p-900 {
		return 1 - 2*int(signBit(area))
	}
	return 0
}
