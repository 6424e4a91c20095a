package kernel

// Lanes is the number of values that a kernel works on at once.
const Lanes = 8

// Floats holds a number for each lane.
type Floats = [Lanes]float32

// Indices holds a row number for each lane.
type Indices = [Lanes]int32

// Offsets holds a row number for each lane, times OffsetScale.
type Offsets [Lanes]int32

// OffsetScale is the size of the smallest row, in bytes.
const OffsetScale = 16

// Splat returns x in every lane.
func Splat(x float32) Floats { return Floats{x, x, x, x, x, x, x, x} }

// Vec3 is a vector.
type Vec3 struct{ X, Y, Z float32 }

// Vec3s holds a vector for each lane.
type Vec3s struct{ X, Y, Z Floats }

// Lane returns the vector in lane i.
func (v *Vec3s) Lane(i int) Vec3 { return Vec3{v.X[i], v.Y[i], v.Z[i]} }

// Set puts a in lane i.
func (v *Vec3s) Set(i int, a Vec3) { v.X[i], v.Y[i], v.Z[i] = a.X, a.Y, a.Z }

// Quat is a quaternion. Its zero value is not the identity.
type Quat struct{ X, Y, Z, W float32 }

// Quats holds a quaternion for each lane.
type Quats struct{ X, Y, Z, W Floats }

// Lane returns the quaternion in lane i.
func (q *Quats) Lane(i int) Quat { return Quat{q.X[i], q.Y[i], q.Z[i], q.W[i]} }

// Set puts a in lane i.
func (q *Quats) Set(i int, a Quat) { q.X[i], q.Y[i], q.Z[i], q.W[i] = a.X, a.Y, a.Z, a.W }

// Sym3 is a symmetric 3x3 matrix.
type Sym3 struct{ XX, XY, XZ, YY, YZ, ZZ float32 }

// Sym3s holds a symmetric matrix for each lane.
type Sym3s struct{ XX, XY, XZ, YY, YZ, ZZ Floats }

// Lane returns the matrix in lane i.
func (m *Sym3s) Lane(i int) Sym3 { return Sym3{m.XX[i], m.XY[i], m.XZ[i], m.YY[i], m.YZ[i], m.ZZ[i]} }

// Set puts a in lane i.
func (m *Sym3s) Set(i int, a Sym3) {
	m.XX[i], m.XY[i], m.XZ[i], m.YY[i], m.YZ[i], m.ZZ[i] = a.XX, a.XY, a.XZ, a.YY, a.YZ, a.ZZ
}

// DumpBytes is the size of the largest row of which a kernel may scatter only some lanes, and of all its own lists.
const DumpBytes = 1024
