package polygon

import (
	"math"
	"math/big"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/exact"
)

// SignedArea returns the area of an outline, negated if it runs clockwise.
// Where one crosses itself, each part counts as often as it is wound round.
func SignedArea(outline []geom.Vec2) float64 {
	var sum float64
	for i := 2; i < len(outline); i++ {
		sum += outline[i-1].Sub(outline[0]).Cross(outline[i].Sub(outline[0]))
	}
	return float64(sum / 2)
}

// Area returns the area of an outline less that of its holes, however each is wound.
func Area(outline []geom.Vec2, holes ...[]geom.Vec2) float64 {
	area := math.Abs(SignedArea(outline))
	for _, hole := range holes {
		area -= math.Abs(SignedArea(hole))
	}
	return area
}

// Area3 is [Area] in space. An outline that is not flat has the area that is seen along its normal.
func Area3(outline []geom.Vec3, holes ...[]geom.Vec3) float64 {
	area := vectorArea(outline).Len()
	for _, hole := range holes {
		area -= vectorArea(hole).Len()
	}
	return area
}

// SignedArea3 returns the area of an outline as seen from the side that normal
// points to, negated if it runs clockwise from there. A zero normal gives 0.
func SignedArea3(outline []geom.Vec3, normal geom.Vec3) float64 {
	return vectorArea(outline).Dot(normal.Unit())
}

func vectorArea(outline []geom.Vec3) geom.Vec3 {
	var sum geom.Vec3
	for i := 2; i < len(outline); i++ {
		sum = sum.Add(outline[i-1].Sub(outline[0]).Cross(outline[i].Sub(outline[0])))
	}
	return sum.Scale(0.5)
}

// Normal returns the unit normal on the side from which an outline runs counter-clockwise, and zero if it encloses no area.
func Normal(outline []geom.Vec3) geom.Vec3 {
	plane, _ := geom.PlaneOfOutline(outline)
	return plane.Normal
}

// Centroid returns the centre of area of an outline less its holes, and false if they leave no area.
func Centroid(outline []geom.Vec2, holes ...[]geom.Vec2) (geom.Vec2, bool) {
	lift := func(p geom.Vec2) geom.Vec3 { return geom.Vec3{X: p.X, Y: p.Y} }
	center, ok := centroid(outline, holes, lift, geom.Vec3{Z: float64(Winding(outline))})
	return alongZ.project(center), ok
}

// Centroid3 is [Centroid] in space.
func Centroid3(outline []geom.Vec3, holes ...[]geom.Vec3) (geom.Vec3, bool) {
	return centroid(outline, holes, func(p geom.Vec3) geom.Vec3 { return p }, Normal(outline))
}

func centroid[P any](outline []P, holes [][]P, lift func(P) geom.Vec3, normal geom.Vec3) (geom.Vec3, bool) {
	if len(outline) < 3 {
		return geom.Vec3{}, false
	}
	origin := lift(outline[0])
	// measure returns twice the area of a ring, and six times its moment about origin.
	measure := func(ring []P) (area float64, moment geom.Vec3) {
		for i := 2; i < len(ring); i++ {
			a, b, c := lift(ring[0]).Sub(origin), lift(ring[i-1]).Sub(origin), lift(ring[i]).Sub(origin)
			part := b.Sub(a).Cross(c.Sub(a)).Dot(normal)
			area, moment = area+part, moment.AddScaled(a.Add(b).Add(c), part)
		}
		return math.Abs(area), moment.Scale(math.Copysign(1, area))
	}
	area, moment := measure(outline)
	for _, hole := range holes {
		holeArea, holeMoment := measure(hole)
		area, moment = area-holeArea, moment.Sub(holeMoment)
	}
	center := origin.AddScaled(moment, 1/(3*area))
	if area <= 0 || !center.IsFinite() {
		return geom.Vec3{}, false
	}
	return center, true
}

// Winding returns the exact sign of [SignedArea]: 1 for counter-clockwise, -1 for
// clockwise, and 0 if the outline encloses no area or is not finite.
func Winding(outline []geom.Vec2) int {
	var sum, size float64
	for i := 2; i < len(outline); i++ {
		cross, _, crossSize, _ := angleTerms(outline[i-1].Sub(outline[0]), outline[i].Sub(outline[0]))
		sum, size = sum+cross, size+crossSize
	}
	// Each term is rounded four times, and then once for each later one.
	if size > 0x1p-900 && math.Abs(sum) > size*(float64(len(outline))+4)*0x1p-52 {
		return int(math.Copysign(1, sum))
	}
	var buffer [32]float64
	area := exact.Expansion(buffer[:0])
	for i, p := range outline {
		q := outline[(i+1)%len(outline)]
		if !exact.InRange(p.X, p.Y) {
			return extremeWinding(outline)
		}
		area = area.AddProduct(p.X, q.Y).AddProduct(-p.Y, q.X)
	}
	return area.Sign()
}

// extremeWinding is Winding for coordinates whose products would overflow or underflow.
func extremeWinding(outline []geom.Vec2) int {
	const precision = 4400 // spans every product of two floats, with room for carries
	area, term := new(big.Float).SetPrec(precision), new(big.Float).SetPrec(2*53)
	for i, p := range outline {
		q := outline[(i+1)%len(outline)]
		if !p.IsFinite() || !q.IsFinite() {
			return 0
		}
		area.Add(area, term.Mul(big.NewFloat(p.X), big.NewFloat(q.Y)))
		area.Sub(area, term.Mul(big.NewFloat(p.Y), big.NewFloat(q.X)))
	}
	return area.Sign()
}
