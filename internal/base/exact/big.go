package exact

import "math/big"

// This file repeats the predicates in rationals, for coordinates that expansions cannot multiply.

// offsets returns the coordinates of points relative to origin, or nil if any is not finite.
func offsets(origin []float64, points ...float64) []*big.Rat {
	result := make([]*big.Rat, len(points))
	for i, v := range points {
		p, o := new(big.Rat).SetFloat64(v), new(big.Rat).SetFloat64(origin[i%len(origin)])
		if p == nil || o == nil {
			return nil
		}
		result[i] = p.Sub(p, o)
	}
	return result
}

func product(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }

func det2(a, b, c, d *big.Rat) *big.Rat {
	ad := product(a, d)
	return ad.Sub(ad, product(b, c))
}

// det3 returns the determinant of the matrix whose rows are m[0:3], m[3:6] and m[6:9].
func det3(m []*big.Rat) *big.Rat {
	sum := product(m[0], det2(m[4], m[5], m[7], m[8]))
	sum.Sub(sum, product(m[1], det2(m[3], m[5], m[6], m[8])))
	return sum.Add(sum, product(m[2], det2(m[3], m[4], m[6], m[7])))
}

func orient2DBig(ax, ay, bx, by, cx, cy float64) int {
	m := offsets([]float64{ax, ay}, bx, by, cx, cy)
	if m == nil {
		return 0
	}
	return det2(m[0], m[1], m[2], m[3]).Sign()
}

func orient3DBig(ax, ay, az, bx, by, bz, cx, cy, cz, dx, dy, dz float64) int {
	m := offsets([]float64{ax, ay, az}, bx, by, bz, cx, cy, cz, dx, dy, dz)
	if m == nil {
		return 0
	}
	return det3(m).Sign()
}

func inCircleBig(ax, ay, bx, by, cx, cy, dx, dy float64) int {
	m := offsets([]float64{dx, dy}, ax, ay, bx, by, cx, cy)
	if m == nil {
		return 0
	}
	lifted := make([]*big.Rat, 0, 9)
	for i := 0; i < len(m); i += 2 {
		lift := product(m[i], m[i])
		lifted = append(lifted, m[i], m[i+1], lift.Add(lift, product(m[i+1], m[i+1])))
	}
	return det3(lifted).Sign()
}
