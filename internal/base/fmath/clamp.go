package fmath

// Clamp brings x between two bounds. It is quicker than min and max, which must mind NaN and the sign of zero.
func Clamp(x, low, high float64) float64 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}
