package multibody

// solveSymmetric replaces x with the solution of a x = x, by factoring the lower triangle of a in place as LDLᵀ.
// It reports false unless a is positive definite by more than rounding.
func solveSymmetric(a, x []float64) bool {
	n := len(x)
	for i := range n {
		row := a[i*n:][:i+1]
		for j := range i {
			row[j] -= dot(row[:j], a[j*n:])
		}
		diagonal := row[i]
		for j := range i {
			scaled := row[j] / a[j*n+j]
			row[i] -= float64(scaled * row[j])
			row[j] = scaled
		}
		if !(row[i] > singular*diagonal) {
			return false
		}
		x[i] -= dot(row[:i], x)
	}
	for i := n - 1; i >= 0; i-- {
		x[i] /= a[i*n+i]
		for j := i + 1; j < n; j++ {
			x[i] -= float64(a[j*n+i] * x[j])
		}
	}
	return true
}

// singular is the share of a pivot's first value below which nothing but rounding is left of it.
const singular = 1e-14

func dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}
