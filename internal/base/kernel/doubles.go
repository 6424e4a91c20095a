package kernel

// DoubleLanes is the number of values that a kernel in float64 works on at once.
const DoubleLanes = 4

// Doubles holds a float64 for each lane.
type Doubles = [DoubleLanes]float64

// DoubleVec3s is [Vec3s] in float64.
type DoubleVec3s struct{ X, Y, Z Doubles }

// DoubleSym3s is [Sym3s] in float64.
type DoubleSym3s struct{ XX, XY, XZ, YY, YZ, ZZ Doubles }
