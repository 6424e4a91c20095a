package form

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// Support returns a point of a convex form that is farthest along dir, which
// may have any length.
func (f *Form) Support(dir geom.Vec3) geom.Vec3 {
	if f.Radius == 0 {
		return f.CoreSupport(dir)
	}
	return f.CoreSupport(dir).AddScaled(dir.Unit(), f.Radius)
}

// CoreSupport is Support without the form's Radius.
func (f *Form) CoreSupport(dir geom.Vec3) geom.Vec3 {
	half := &f.HalfExtents
	switch f.Kind {
	case Sphere:
		return f.Corners[0]
	case Capsule:
		return f.Corners[bit(f.Corners[1].Sub(f.Corners[0]).Dot(dir) > 0)]
	case Triangle:
		heights := [2]float64{f.Corners[0].Dot(dir), f.Corners[1].Dot(dir)}
		best := bit(heights[1] > heights[0])
		return f.Corners[best+(2-best)*bit(f.Corners[2].Dot(dir) > heights[best])]
	case Box:
		return geom.Vec3{X: signed(half.X, dir.X), Y: signed(half.Y, dir.Y), Z: signed(half.Z, dir.Z)}
	case Hull:
		return f.Polytope.Vertices[f.Polytope.Farthest(dir)]
	case Cylinder, Cone:
		across := math.Sqrt(float64(dir.X*dir.X) + float64(dir.Z*dir.Z))
		y := signed(half.Y, dir.Y)
		if f.Kind == Cone {
			if float64(half.X*across) <= (half.Y+half.Y)*dir.Y {
				return geom.Vec3{Y: half.Y}
			}
			y = -half.Y
		}
		if across < tinyLength {
			return geom.Vec3{Y: y}
		}
		scale := half.X / across
		return geom.Vec3{X: float64(dir.X * scale), Y: y, Z: float64(dir.Z * scale)}
	case Ellipsoid:
		stretched := dir.Mul(*half)
		length := stretched.Len()
		if length < tinyLength {
			return geom.Vec3{}
		}
		return stretched.Mul(*half).Scale(1 / length)
	}
	return f.derivedSupport(dir)
}

// tinyLength is where squares start to lose digits to underflow.
const tinyLength = 1e-150

func (f *Form) derivedSupport(dir geom.Vec3) geom.Vec3 {
	switch f.Kind {
	case Sum:
		var sum geom.Vec3
		for _, term := range f.Terms {
			sum = sum.Add(term.CoreSupport(dir))
		}
		return sum
	case Transformed:
		return f.Map.Apply(f.Terms[0].Support(f.Map.Linear.TransposeMulVec(dir)))
	case Custom:
		return f.userSupport(dir)
	}
	panic("form: a " + f.Kind.String() + " has no support function")
}

// userSupport gives the user a unit direction and keeps the answer inside the
// bounds found at the start, so that a faulty function cannot spread NaN.
func (f *Form) userSupport(dir geom.Vec3) geom.Vec3 {
	dir = dir.Unit()
	if !(dir.LenSq() > 0.5) {
		return f.Middle
	}
	point := f.User.Support(dir)
	if !point.IsFinite() {
		return f.Middle
	}
	return point.Max(f.Box.Min).Min(f.Box.Max)
}

// Outermost is Support for a form of any kind. It visits every piece.
func (f *Form) Outermost(dir geom.Vec3) geom.Vec3 {
	if f.Convex() {
		return f.Support(dir)
	}
	best, height := f.Middle, math.Inf(-1)
	try := func(point geom.Vec3) {
		if h := point.Dot(dir); h > height {
			best, height = point, h
		}
	}
	if f.Kind == Compound {
		for _, child := range f.Parts.Children {
			try(child.Frame.Apply(child.Form.Outermost(child.Frame.Unrotate(dir))))
		}
		return best
	}
	for _, triangle := range f.Surface.Triangles {
		for _, corner := range triangle {
			try(f.Surface.Vertex(corner))
		}
	}
	return best
}

type wrapping struct{ form *Form }

func (w wrapping) Support(dir geom.Vec3) geom.Vec3 { return w.form.Outermost(dir) }

// Wrapped returns the form's convex hull, for distance queries alone. It takes
// no time to make, and each use of it is as slow as Outermost.
func (f *Form) Wrapped() *Form {
	if f.Convex() {
		return f
	}
	return &Form{Kind: Custom, User: wrapping{f}, Curved: f.Kind == Compound, Middle: f.Middle, Size: f.Size, Box: f.Box}
}

// signed gives a magnitude, which is not negative, the sign of x.
func signed(magnitude, x float64) float64 {
	return math.Float64frombits(math.Float64bits(magnitude) | math.Float64bits(x)&(1<<63))
}

// bit turns a comparison into an index without a branch, which would be
// mispredicted half the time.
func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// Bounds returns the box round the form when placed by frame. It is tight,
// except for meshes and large compounds, whose own boxes are turned.
func (f *Form) Bounds(frame *Frame) geom.Box {
	m, half := &frame.Rotation, f.HalfExtents
	var reach geom.Vec3
	center := frame.Position
	switch f.Kind {
	case Sphere:
		center = frame.Apply(f.Corners[0])
	case Capsule:
		center, reach = frame.Apply(f.Middle), frame.Rotate(f.Corners[1].Sub(f.Middle)).Abs()
	case Box:
		reach = geom.Vec3{X: m.X.Abs().Dot(half), Y: m.Y.Abs().Dot(half), Z: m.Z.Abs().Dot(half)}
	case Cylinder:
		reach = geom.Vec3{X: cylinderReach(m.X, half), Y: cylinderReach(m.Y, half), Z: cylinderReach(m.Z, half)}
	case Ellipsoid:
		reach = geom.Vec3{X: m.X.Mul(half).Len(), Y: m.Y.Mul(half).Len(), Z: m.Z.Mul(half).Len()}
	case Compound:
		if len(f.Parts.Children) <= tightChildren {
			return f.Parts.bounds(frame, true)
		}
		fallthrough
	case Mesh, HeightField:
		return f.Box.Transformed(geom.Affine{Linear: *m, Offset: center})
	default:
		low := geom.Vec3{X: -f.coreReach(m.X.Neg()), Y: -f.coreReach(m.Y.Neg()), Z: -f.coreReach(m.Z.Neg())}
		high := geom.Vec3{X: f.coreReach(m.X), Y: f.coreReach(m.Y), Z: f.coreReach(m.Z)}
		grow := geom.Vec3{X: f.Radius, Y: f.Radius, Z: f.Radius}
		return geom.Box{Min: low.Sub(grow).Add(center), Max: high.Add(grow).Add(center)}
	}
	reach = reach.Add(geom.Vec3{X: f.Radius, Y: f.Radius, Z: f.Radius})
	return geom.Box{Min: center.Sub(reach), Max: center.Add(reach)}
}

// QuickBounds is Bounds for culling. It does not visit a compound's children, or
// search a hull for its extremes, so it may be up to twice as wide.
func (f *Form) QuickBounds(frame *Frame) geom.Box {
	if f.Kind != Compound && f.Kind != Hull {
		return f.Bounds(frame)
	}
	m, half := &frame.Rotation, f.Box.Size().Scale(0.5*(1+1e-12))
	reach := geom.Vec3{X: m.X.Abs().Dot(half), Y: m.Y.Abs().Dot(half), Z: m.Z.Abs().Dot(half)}
	middle, center := frame.Rotate(f.Box.Center()).Add(frame.Position), frame.Rotate(f.Mass.Center).Add(frame.Position)
	radius := geom.Vec3{X: 1, Y: 1, Z: 1}.Scale(f.OuterRadius * (1 + 1e-9))
	return geom.Box{Min: middle.Sub(reach).Max(center.Sub(radius)), Max: middle.Add(reach).Min(center.Add(radius))}
}

// CloseBounds is Bounds, but takes the QuickBounds of a compound's children, which is nearly as tight.
func (f *Form) CloseBounds(frame *Frame) geom.Box {
	if f.Kind != Compound || len(f.Parts.Children) > tightChildren {
		return f.Bounds(frame)
	}
	return f.Parts.bounds(frame, false)
}

func (f *Form) coreReach(dir geom.Vec3) float64 { return f.CoreSupport(dir).Dot(dir) }

func cylinderReach(dir, half geom.Vec3) float64 {
	return float64(half.X*math.Sqrt(float64(dir.X*dir.X)+float64(dir.Z*dir.Z))) + float64(half.Y*math.Abs(dir.Y))
}
