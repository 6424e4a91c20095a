package gen

// Vec3 is a vector in each lane. As a field it declares a kernel.Vec3s in a
// batch, and a kernel.Vec3 in a row or among scalars.
type Vec3 struct{ X, Y, Z Value }

// ConstVec3 returns (x, y, z) in every lane.
func ConstVec3(x, y, z float32) Vec3 { return Vec3{Const(x), Const(y), Const(z)} }

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X.Add(b.X), a.Y.Add(b.Y), a.Z.Add(b.Z)} }

// Sub returns a - b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X.Sub(b.X), a.Y.Sub(b.Y), a.Z.Sub(b.Z)} }

// Mul returns the products of the components.
func (a Vec3) Mul(b Vec3) Vec3 { return Vec3{a.X.Mul(b.X), a.Y.Mul(b.Y), a.Z.Mul(b.Z)} }

// Min returns [Value.Min] of the components.
func (a Vec3) Min(b Vec3) Vec3 { return Vec3{a.X.Min(b.X), a.Y.Min(b.Y), a.Z.Min(b.Z)} }

// Max returns [Value.Max] of the components.
func (a Vec3) Max(b Vec3) Vec3 { return Vec3{a.X.Max(b.X), a.Y.Max(b.Y), a.Z.Max(b.Z)} }

// Neg returns -a.
func (a Vec3) Neg() Vec3 { return Vec3{a.X.Neg(), a.Y.Neg(), a.Z.Neg()} }

// Abs returns the components without their signs.
func (a Vec3) Abs() Vec3 { return Vec3{a.X.Abs(), a.Y.Abs(), a.Z.Abs()} }

// Scale returns a * s.
func (a Vec3) Scale(s Value) Vec3 { return Vec3{a.X.Mul(s), a.Y.Mul(s), a.Z.Mul(s)} }

// AddScaled returns a + b*s. It needs fewer registers than Scale and then Add.
func (a Vec3) AddScaled(b Vec3, s Value) Vec3 {
	return Vec3{a.X.Add(b.X.Mul(s)), a.Y.Add(b.Y.Mul(s)), a.Z.Add(b.Z.Mul(s))}
}

// SubScaled returns a - b*s.
func (a Vec3) SubScaled(b Vec3, s Value) Vec3 {
	return Vec3{a.X.Sub(b.X.Mul(s)), a.Y.Sub(b.Y.Mul(s)), a.Z.Sub(b.Z.Mul(s))}
}

// Dot returns the dot product.
func (a Vec3) Dot(b Vec3) Value { return a.X.Mul(b.X).Add(a.Y.Mul(b.Y)).Add(a.Z.Mul(b.Z)) }

// Cross returns the cross product.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{
		a.Y.Mul(b.Z).Sub(a.Z.Mul(b.Y)),
		a.Z.Mul(b.X).Sub(a.X.Mul(b.Z)),
		a.X.Mul(b.Y).Sub(a.Y.Mul(b.X)),
	}
}

// Length returns the length of a.
func (a Vec3) Length() Value { return a.Dot(a).Sqrt() }

// Flush returns [Value.Flush] of the components.
func (a Vec3) Flush(tiny float32) Vec3 {
	return Vec3{a.X.Flush(tiny), a.Y.Flush(tiny), a.Z.Flush(tiny)}
}

// Where returns a where m is true, and zero elsewhere.
func (a Vec3) Where(m Mask) Vec3 { return Vec3{a.X.Where(m), a.Y.Where(m), a.Z.Where(m)} }

// Quat is a quaternion in each lane. As a field it declares a kernel.Quats or a kernel.Quat.
type Quat struct{ X, Y, Z, W Value }

// Vector returns the imaginary part.
func (q Quat) Vector() Vec3 { return Vec3{q.X, q.Y, q.Z} }

// Conjugate returns the conjugate, which is the inverse of a unit quaternion.
func (q Quat) Conjugate() Quat { return Quat{q.X.Neg(), q.Y.Neg(), q.Z.Neg(), q.W} }

// Add returns q + r.
func (q Quat) Add(r Quat) Quat { return Quat{q.X.Add(r.X), q.Y.Add(r.Y), q.Z.Add(r.Z), q.W.Add(r.W)} }

// Scale returns q * s.
func (q Quat) Scale(s Value) Quat { return Quat{q.X.Mul(s), q.Y.Mul(s), q.Z.Mul(s), q.W.Mul(s)} }

// Dot returns the dot product.
func (q Quat) Dot(r Quat) Value { return q.Vector().Dot(r.Vector()).Add(q.W.Mul(r.W)) }

// Normalized returns q with unit length.
func (q Quat) Normalized() Quat { return q.Scale(Const(1).Div(q.Dot(q).Sqrt())) }

// Mul returns the rotation r followed by q.
func (q Quat) Mul(r Quat) Quat {
	v := q.Vector().Cross(r.Vector()).AddScaled(r.Vector(), q.W).AddScaled(q.Vector(), r.W)
	return Quat{v.X, v.Y, v.Z, q.W.Mul(r.W).Sub(q.Vector().Dot(r.Vector()))}
}

// Rotate returns v turned by the unit quaternion q.
func (q Quat) Rotate(v Vec3) Vec3 {
	half := q.Vector().Cross(q.Vector().Cross(v).AddScaled(v, q.W))
	return v.AddScaled(half, Const(2))
}

// Unrotate returns v turned by the inverse of the unit quaternion q.
func (q Quat) Unrotate(v Vec3) Vec3 {
	half := q.Vector().Cross(q.Vector().Cross(v).SubScaled(v, q.W))
	return v.AddScaled(half, Const(2))
}

// Sym3 is a symmetric 3x3 matrix in each lane. As a field it declares a kernel.Sym3s or a kernel.Sym3.
type Sym3 struct{ XX, XY, XZ, YY, YZ, ZZ Value }

func (m Sym3) rows() (x, y, z Vec3) {
	return Vec3{m.XX, m.XY, m.XZ}, Vec3{m.XY, m.YY, m.YZ}, Vec3{m.XZ, m.YZ, m.ZZ}
}

// Apply returns m * v.
func (m Sym3) Apply(v Vec3) Vec3 {
	x, y, z := m.rows()
	return Vec3{x.Dot(v), y.Dot(v), z.Dot(v)}
}

// Add returns m + o.
func (m Sym3) Add(o Sym3) Sym3 {
	return Sym3{m.XX.Add(o.XX), m.XY.Add(o.XY), m.XZ.Add(o.XZ), m.YY.Add(o.YY), m.YZ.Add(o.YZ), m.ZZ.Add(o.ZZ)}
}

// Scale returns m * s.
func (m Sym3) Scale(s Value) Sym3 {
	return Sym3{m.XX.Mul(s), m.XY.Mul(s), m.XZ.Mul(s), m.YY.Mul(s), m.YZ.Mul(s), m.ZZ.Mul(s)}
}

// Inverse returns the inverse of m where its determinant is positive, and zero elsewhere.
func (m Sym3) Inverse() Sym3 {
	x, y, z := m.rows()
	first, second, third := y.Cross(z), z.Cross(x), x.Cross(y)
	determinant := x.Dot(first)
	scale := Const(1).Div(determinant).Where(determinant.Greater(Const(0)))
	return Sym3{first.X, first.Y, first.Z, second.Y, second.Z, third.Z}.Scale(scale)
}

// Rotated returns R m R', where R is the matrix of the unit quaternion q.
func (m Sym3) Rotated(q Quat) Sym3 {
	one, twice := Const(1), q.Vector().Add(q.Vector())
	xx, yy, zz := q.X.Mul(twice.X), q.Y.Mul(twice.Y), q.Z.Mul(twice.Z)
	xy, xz, yz := q.X.Mul(twice.Y), q.X.Mul(twice.Z), q.Y.Mul(twice.Z)
	w := twice.Scale(q.W)
	x := Vec3{one.Sub(yy.Add(zz)), xy.Sub(w.Z), xz.Add(w.Y)}
	y := Vec3{xy.Add(w.Z), one.Sub(xx.Add(zz)), yz.Sub(w.X)}
	z := Vec3{xz.Sub(w.Y), yz.Add(w.X), one.Sub(xx.Add(yy))}
	var r Sym3
	mx := m.Apply(x)
	r.XX, r.XY, r.XZ = mx.Dot(x), mx.Dot(y), mx.Dot(z)
	my := m.Apply(y)
	r.YY, r.YZ = my.Dot(y), my.Dot(z)
	r.ZZ = m.Apply(z).Dot(z)
	return r
}
