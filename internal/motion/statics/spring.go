package statics

import "github.com/scree3d/scree/geom"

// Screw is a small move and a turn, or a force and a moment. Unless said otherwise it is about the frame's origin, so
// that cells which move as one have the same.
type Screw struct{ Linear, Angular geom.Vec3 }

// Add adds other to s.
func (s *Screw) Add(other *Screw) {
	s.Linear, s.Angular = s.Linear.Add(other.Linear), s.Angular.Add(other.Angular)
}

func (s *Screw) addScaled(other *Screw, scale float64) {
	s.Linear, s.Angular = s.Linear.AddScaled(other.Linear, scale), s.Angular.AddScaled(other.Angular, scale)
}

// ForceAt returns a force that acts at a point.
func ForceAt(force, point geom.Vec3) Screw { return Screw{force, point.Cross(force)} }

// moveAt returns how far a point goes.
func (s *Screw) moveAt(point geom.Vec3) geom.Vec3 { return s.Linear.Add(s.Angular.Cross(point)) }

// setDifference sets s to a less b. A screw is too large for registers, so returning one would stall on its copy.
func (s *Screw) setDifference(a, b *Screw) {
	s.Linear, s.Angular = a.Linear.Sub(b.Linear), a.Angular.Sub(b.Angular)
}

func (s *Screw) dot(other *Screw) float64 {
	return s.Linear.Dot(other.Linear) + s.Angular.Dot(other.Angular)
}

func dot(a, b []Screw) (sum float64) {
	for i := range a {
		sum += a[i].Linear.Dot(b[i].Linear) + a[i].Angular.Dot(b[i].Angular)
	}
	return sum
}

// tensor is a symmetric matrix.
type tensor struct{ xx, yy, zz, xy, xz, yz float64 }

func (t *tensor) apply(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{
		X: float64(t.xx*v.X) + float64(t.xy*v.Y) + float64(t.xz*v.Z),
		Y: float64(t.xy*v.X) + float64(t.yy*v.Y) + float64(t.yz*v.Z),
		Z: float64(t.xz*v.X) + float64(t.yz*v.Y) + float64(t.zz*v.Z),
	}
}

func (t *tensor) addScaled(o *tensor, s float64) {
	t.xx, t.yy, t.zz = t.xx+float64(o.xx*s), t.yy+float64(o.yy*s), t.zz+float64(o.zz*s)
	t.xy, t.xz, t.yz = t.xy+float64(o.xy*s), t.xz+float64(o.xz*s), t.yz+float64(o.yz*s)
}

// addSquare adds weight times the outer product of v with itself.
func (t *tensor) addSquare(v geom.Vec3, weight float64) {
	t.xx, t.yy, t.zz = t.xx+float64(v.X*v.X*weight), t.yy+float64(v.Y*v.Y*weight), t.zz+float64(v.Z*v.Z*weight)
	t.xy, t.xz, t.yz = t.xy+float64(v.X*v.Y*weight), t.xz+float64(v.X*v.Z*weight), t.yz+float64(v.Y*v.Z*weight)
}

func (t *tensor) matrix() geom.Mat3 {
	return geom.Mat3{X: geom.Vec3{X: t.xx, Y: t.xy, Z: t.xz}, Y: geom.Vec3{X: t.xy, Y: t.yy, Z: t.yz}, Z: geom.Vec3{X: t.xz, Y: t.yz, Z: t.zz}}
}

// inverse is that of a positive definite tensor, which is first stiffened by more than its rounding.
func (t *tensor) inverse() tensor {
	scale := 1 / (t.xx + t.yy + t.zz)
	var u tensor
	u.addScaled(t, scale)
	const rounding = 1e-7
	u.xx, u.yy, u.zz = u.xx+rounding, u.yy+rounding, u.zz+rounding
	minors := tensor{
		float64(u.yy*u.zz) - float64(u.yz*u.yz), float64(u.xx*u.zz) - float64(u.xz*u.xz), float64(u.xx*u.yy) - float64(u.xy*u.xy),
		float64(u.xz*u.yz) - float64(u.xy*u.zz), float64(u.xy*u.yz) - float64(u.xz*u.yy), float64(u.xy*u.xz) - float64(u.xx*u.yz),
	}
	var inverse tensor
	inverse.addScaled(&minors, scale/(float64(u.xx*minors.xx)+float64(u.xy*minors.xy)+float64(u.xz*minors.xz)))
	return inverse
}

// spring resists a move of one point equally in all directions, and a turn. It has the form of a rigid
// body's inertia, so any sum of springs is one spring.
type spring struct {
	stiffness float64
	at        geom.Vec3
	turning   tensor
}

func (s *spring) add(other *spring) {
	if s.stiffness == 0 {
		*s = *other
		return
	}
	apart, share := other.at.Sub(s.at), other.stiffness/(s.stiffness+other.stiffness)
	// Each is at the end of an arm from where they act together, which resists turning too.
	t, o, lever := &s.turning, &other.turning, s.stiffness*share
	x, y, z := float64(apart.X*apart.X), float64(apart.Y*apart.Y), float64(apart.Z*apart.Z)
	t.xx = t.xx + o.xx + float64((y+z)*lever)
	t.yy = t.yy + o.yy + float64((x+z)*lever)
	t.zz = t.zz + o.zz + float64((x+y)*lever)
	t.xy = t.xy + o.xy - float64(apart.X*apart.Y*lever)
	t.xz = t.xz + o.xz - float64(apart.X*apart.Z*lever)
	t.yz = t.yz + o.yz - float64(apart.Y*apart.Z*lever)
	s.stiffness, s.at = s.stiffness+other.stiffness, s.at.AddScaled(apart, share)
}

// push adds to load what it takes to give the spring a move. It is written out, as nearly all the time is spent here.
func (s *spring) push(load, move *Screw) {
	x, y, z, t := s.at.X, s.at.Y, s.at.Z, &s.turning
	a, b, c := move.Angular.X, move.Angular.Y, move.Angular.Z
	fx := float64(s.stiffness * (move.Linear.X + (float64(b*z) - float64(c*y))))
	fy := float64(s.stiffness * (move.Linear.Y + (float64(c*x) - float64(a*z))))
	fz := float64(s.stiffness * (move.Linear.Z + (float64(a*y) - float64(b*x))))
	load.Linear.X += fx
	load.Linear.Y += fy
	load.Linear.Z += fz
	load.Angular.X += float64(t.xx*a) + float64(t.xy*b) + float64(t.xz*c) + (float64(y*fz) - float64(z*fy))
	load.Angular.Y += float64(t.xy*a) + float64(t.yy*b) + float64(t.yz*c) + (float64(z*fx) - float64(x*fz))
	load.Angular.Z += float64(t.xz*a) + float64(t.yz*b) + float64(t.zz*c) + (float64(x*fy) - float64(y*fx))
}

// invert makes the spring one for give.
func (s *spring) invert() { s.stiffness, s.turning = 1/s.stiffness, s.turning.inverse() }

// give sets move to how a spring that was inverted answers a load.
func (s *spring) give(move, load *Screw) {
	turn := s.turning.apply(load.Angular.Sub(s.at.Cross(load.Linear)))
	move.Linear, move.Angular = s.at.Cross(turn).AddScaled(load.Linear, s.stiffness), turn
}

// edge is a spring between two nodes, of which a is the lower. Node 0 is the ground.
type edge struct {
	a, b int32
	spring
}

// slip says that an edge has only a share of its stiffness across a normal.
type slip struct {
	edge   int32
	normal geom.Vec3
	share  float64
}

// lost returns the force that the edge would have for a move, and has not.
func (s *slip) lost(e *edge, move *Screw) geom.Vec3 {
	gone := move.moveAt(e.at)
	return gone.AddScaled(s.normal, -gone.Dot(s.normal)).Scale(e.stiffness * (1 - s.share))
}
