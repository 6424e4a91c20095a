package exact

// An Expansion is a real number held exactly, as a sum of nonzero floats that rise in magnitude
// and share no bit position. The empty expansion is zero.
//
// Its methods work in place and return the result, as append does. Start from a buffer on the
// stack, and nothing is allocated:
//
//	var buffer [8]float64
//	sign := exact.Expansion(buffer[:0]).AddProduct(a, d).AddProduct(-b, c).Sign()
//
// Adding a float lengthens an expansion by one at most, and results are usually far shorter than
// that bound. They are exact unless a product overflows or underflows: see [InRange].
type Expansion []float64

// TwoSum returns a+b rounded, and what the rounding lost.
func TwoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	bPart := sum - a
	return sum, (a - (sum - bPart)) + (b - bPart)
}

// TwoProduct returns a*b rounded, and what the rounding lost.
func TwoProduct(a, b float64) (product, lost float64) {
	product = float64(a * b)
	aHigh, aLow := split(a)
	bHigh, bLow := split(b)
	rest := product - float64(aHigh*bHigh) - float64(aLow*bHigh) - float64(aHigh*bLow)
	return product, float64(aLow*bLow) - rest
}

// split cuts a into two halves of 26 bits, whose products are exact.
func split(a float64) (high, low float64) {
	scaled := float64((1<<27 + 1) * a)
	high = scaled - (scaled - a)
	return high, a - high
}

// InRange reports whether every value is zero or between 2^-200 and 2^200 in magnitude. Sums of
// products of up to four such values, or of their differences, are exact as expansions.
func InRange(values ...float64) bool {
	for _, v := range values {
		if v < 0 {
			v = -v
		}
		if inside := v >= 0x1p-200 && v <= 0x1p200; !inside && v != 0 {
			return false
		}
	}
	return true
}

// Difference returns a-b, stored in buffer.
func Difference(buffer *[2]float64, a, b float64) Expansion {
	sum, lost := TwoSum(a, -b)
	switch {
	case lost != 0:
		buffer[0], buffer[1] = lost, sum
		return buffer[:2]
	case sum != 0:
		buffer[0] = sum
		return buffer[:1]
	}
	return buffer[:0]
}

// Add returns e+x.
func (e Expansion) Add(x float64) Expansion {
	if x == 0 {
		return e
	}
	n := 0
	for _, term := range e {
		var lost float64
		x, lost = TwoSum(x, term)
		if lost != 0 {
			e[n] = lost
			n++
		}
	}
	if x == 0 {
		return e[:n]
	}
	return append(e[:n], x)
}

// AddProduct returns e+a*b.
func (e Expansion) AddProduct(a, b float64) Expansion {
	product, lost := TwoProduct(a, b)
	return e.Add(lost).Add(product)
}

// AddScaled returns e+f*scale. The storage of f must not be that of e.
func (e Expansion) AddScaled(f Expansion, scale float64) Expansion {
	for _, term := range f {
		e = e.AddProduct(term, scale)
	}
	return e
}

// AddMul returns e+f*g. Neither factor may share the storage of e.
func (e Expansion) AddMul(f, g Expansion) Expansion {
	for _, term := range g {
		e = e.AddScaled(f, term)
	}
	return e
}

// SubMul returns e-f*g. Neither factor may share the storage of e.
func (e Expansion) SubMul(f, g Expansion) Expansion {
	for _, term := range g {
		e = e.AddScaled(f, -term)
	}
	return e
}

// Sign returns -1, 0 or 1.
func (e Expansion) Sign() int {
	switch {
	case len(e) == 0:
		return 0
	case e[len(e)-1] < 0:
		return -1
	}
	return 1
}

// Float returns e to within a few units in the last place.
func (e Expansion) Float() float64 {
	sum := 0.0
	for _, term := range e {
		sum += term
	}
	return sum
}
