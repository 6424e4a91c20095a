package physics

import "fmt"

// Combine is how a pair gets its friction or its restitution from those of its bodies. Where their
// rules differ, the later in this list holds.
type Combine int8

const (
	// CombineYielding is the mean between two bodies that both have it. It is what a glTF material has that names no rule.
	CombineYielding Combine = iota - 1
	// CombineDefault is the geometric mean of frictions, and the larger restitution.
	CombineDefault
	// CombineMultiply is the product.
	CombineMultiply
	// CombineMaximum is the larger.
	CombineMaximum
	// CombineMinimum is the smaller, as for ice or for sand that nothing bounces on.
	CombineMinimum
	// CombineAverage is the mean.
	CombineAverage
)

// String returns the rule's name, as in a scene file.
func (c Combine) String() string {
	if c < CombineYielding || c > CombineAverage {
		return fmt.Sprintf("Combine(%d)", int8(c))
	}
	return [...]string{"yielding", "default", "multiply", "maximum", "minimum", "average"}[c+1]
}
