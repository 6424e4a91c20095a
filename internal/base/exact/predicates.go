package exact

import "math"

// The floating-point value of each determinant is off by at most its factor here times the sum of
// the magnitudes of its terms.
const (
	roundoff      = 0x1p-53
	orient2DError = (3 + 16*roundoff) * roundoff
	orient3DError = (7 + 56*roundoff) * roundoff
	inCircleError = (10 + 96*roundoff) * roundoff
	// doubledError is the same for Orient3D worked in doubled numbers, with room to spare: the low
	// parts stay within 12 roundoffs of the magnitude, and under 40 operations round or drop one.
	doubledError = 1024 * roundoff * roundoff

	// underflowError exceeds what a few products can lose by underflowing, which no relative bound
	// covers. It is a normal number, since arithmetic on smaller ones is slow.
	underflowError = 0x1p-1020
)

// Orient2D returns 1 if a, b, c turn counter-clockwise, -1 if clockwise, and 0 if they are in line.
func Orient2D(ax, ay, bx, by, cx, cy float64) int {
	left := float64((bx - ax) * (cy - ay))
	right := float64((by - ay) * (cx - ax))
	det := left - right
	bound := float64(orient2DError*(math.Abs(left)+math.Abs(right))) + underflowError
	switch {
	case det > bound:
		return 1
	case det < -bound:
		return -1
	}
	return orient2DExact(ax, ay, bx, by, cx, cy)
}

func orient2DExact(ax, ay, bx, by, cx, cy float64) int {
	if !InRange(ax, ay, bx, by, cx, cy) {
		return orient2DBig(ax, ay, bx, by, cx, cy)
	}
	var d [4][2]float64
	var buffer [16]float64
	return Expansion(buffer[:0]).
		AddMul(Difference(&d[0], bx, ax), Difference(&d[1], cy, ay)).
		SubMul(Difference(&d[2], by, ay), Difference(&d[3], cx, ax)).Sign()
}

// Orient3D returns the sign of (b-a)×(c-a)·(d-a): 1 if d is on the side from which a, b, c are seen
// to run counter-clockwise, -1 if it is on the other, and 0 if all four are in one plane.
func Orient3D(ax, ay, az, bx, by, bz, cx, cy, cz, dx, dy, dz float64) int {
	ux, uy, uz := bx-ax, by-ay, bz-az
	vx, vy, vz := cx-ax, cy-ay, cz-az
	wx, wy, wz := dx-ax, dy-ay, dz-az
	uyvz, uzvy := float64(uy*vz), float64(uz*vy)
	uzvx, uxvz := float64(uz*vx), float64(ux*vz)
	uxvy, uyvx := float64(ux*vy), float64(uy*vx)
	det := float64(wx*(uyvz-uzvy)) + float64(wy*(uzvx-uxvz)) + float64(wz*(uxvy-uyvx))

	wx, wy, wz = math.Abs(wx), math.Abs(wy), math.Abs(wz)
	magnitude := float64(wx*(math.Abs(uyvz)+math.Abs(uzvy))) +
		float64(wy*(math.Abs(uzvx)+math.Abs(uxvz))) +
		float64(wz*(math.Abs(uxvy)+math.Abs(uyvx)))
	bound := float64(orient3DError*magnitude) + float64(underflowError*(wx+wy+wz+1))
	switch {
	case det > bound:
		return 1
	case det < -bound:
		return -1
	}
	return orient3DExact(ax, ay, az, bx, by, bz, cx, cy, cz, dx, dy, dz, magnitude)
}

func orient3DExact(ax, ay, az, bx, by, bz, cx, cy, cz, dx, dy, dz, magnitude float64) int {
	if !InRange(ax, ay, az, bx, by, bz, cx, cy, cz, dx, dy, dz) {
		return orient3DBig(ax, ay, az, bx, by, bz, cx, cy, cz, dx, dy, dz)
	}
	if magnitude == 0 {
		return 0
	}
	// Points that were meant to lie in a plane miss it by their rounding, which twice the digits can tell.
	u0, u1, u2 := minus(bx, ax), minus(by, ay), minus(bz, az)
	v0, v1, v2 := minus(cx, ax), minus(cy, ay), minus(cz, az)
	det := u1.times(v2).less(u2.times(v1)).times(minus(dx, ax)).
		less(u0.times(v2).less(u2.times(v0)).times(minus(dy, ay))).
		less(u1.times(v0).less(u0.times(v1)).times(minus(dz, az)))
	switch value, bound := det.high+det.low, doubledError*magnitude; {
	case value > bound:
		return 1
	case value < -bound:
		return -1
	}
	var d [9][2]float64
	ux, uy, uz := Difference(&d[0], bx, ax), Difference(&d[1], by, ay), Difference(&d[2], bz, az)
	vx, vy, vz := Difference(&d[3], cx, ax), Difference(&d[4], cy, ay), Difference(&d[5], cz, az)
	wx, wy, wz := Difference(&d[6], dx, ax), Difference(&d[7], dy, ay), Difference(&d[8], dz, az)
	var minorBuffer [16]float64
	var sumBuffer [64]float64
	minor, sum := Expansion(minorBuffer[:0]), Expansion(sumBuffer[:0])
	sum = sum.AddMul(minor.AddMul(uy, vz).SubMul(uz, vy), wx)
	sum = sum.AddMul(minor.AddMul(uz, vx).SubMul(ux, vz), wy)
	sum = sum.AddMul(minor.AddMul(ux, vy).SubMul(uy, vx), wz)
	return sum.Sign()
}

// A doubled number is the sum of two floats, of which the low one is a correction to the high.
type doubled struct{ high, low float64 }

func minus(a, b float64) doubled {
	high, low := TwoSum(a, -b)
	return doubled{high, low}
}

func (a doubled) less(b doubled) doubled {
	high, lost := TwoSum(a.high, -b.high)
	return doubled{high, lost + (a.low - b.low)}
}

func (a doubled) times(b doubled) doubled {
	high, lost := TwoProduct(a.high, b.high)
	return doubled{high, lost + (float64(a.high*b.low) + float64(a.low*b.high))}
}

// InCircle returns 1 if d is inside the circle through a, b, c, -1 if it is outside, and 0 if it is
// on it. The sign is reversed if a, b, c run clockwise.
func InCircle(ax, ay, bx, by, cx, cy, dx, dy float64) int {
	ux, uy := ax-dx, ay-dy
	vx, vy := bx-dx, by-dy
	wx, wy := cx-dx, cy-dy
	vxwy, vywx := float64(vx*wy), float64(vy*wx)
	wxuy, wyux := float64(wx*uy), float64(wy*ux)
	uxvy, uyvx := float64(ux*vy), float64(uy*vx)
	uu := float64(ux*ux) + float64(uy*uy)
	vv := float64(vx*vx) + float64(vy*vy)
	ww := float64(wx*wx) + float64(wy*wy)
	det := float64(uu*(vxwy-vywx)) + float64(vv*(wxuy-wyux)) + float64(ww*(uxvy-uyvx))

	magnitude := float64(uu*(math.Abs(vxwy)+math.Abs(vywx))) +
		float64(vv*(math.Abs(wxuy)+math.Abs(wyux))) +
		float64(ww*(math.Abs(uxvy)+math.Abs(uyvx)))
	bound := float64(inCircleError*magnitude) + float64(underflowError*(uu+vv+ww+1))
	switch {
	case det > bound:
		return 1
	case det < -bound:
		return -1
	}
	return inCircleExact(ax, ay, bx, by, cx, cy, dx, dy)
}

func inCircleExact(ax, ay, bx, by, cx, cy, dx, dy float64) int {
	if !InRange(ax, ay, bx, by, cx, cy, dx, dy) {
		return inCircleBig(ax, ay, bx, by, cx, cy, dx, dy)
	}
	var d [6][2]float64
	ux, uy := Difference(&d[0], ax, dx), Difference(&d[1], ay, dy)
	vx, vy := Difference(&d[2], bx, dx), Difference(&d[3], by, dy)
	wx, wy := Difference(&d[4], cx, dx), Difference(&d[5], cy, dy)
	var liftBuffer, minorBuffer [16]float64
	var sumBuffer [96]float64
	lift, minor, sum := Expansion(liftBuffer[:0]), Expansion(minorBuffer[:0]), Expansion(sumBuffer[:0])
	sum = sum.AddMul(lift.AddMul(ux, ux).AddMul(uy, uy), minor.AddMul(vx, wy).SubMul(vy, wx))
	sum = sum.AddMul(lift.AddMul(vx, vx).AddMul(vy, vy), minor.AddMul(wx, uy).SubMul(wy, ux))
	sum = sum.AddMul(lift.AddMul(wx, wx).AddMul(wy, wy), minor.AddMul(ux, vy).SubMul(uy, vx))
	return sum.Sign()
}
