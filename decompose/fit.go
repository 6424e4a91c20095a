package decompose

import (
	"context"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/mesh"
)

// A Kind is a kind of primitive.
type Kind string

// The primitives that [Fit] can make.
const (
	Box      Kind = "box"
	Sphere   Kind = "sphere"
	Capsule  Kind = "capsule"
	Cylinder Kind = "cylinder"
)

// A Primitive is a simple solid, centred on the origin of its pose.
type Primitive struct {
	_ [0]func()

	Kind Kind
	Pose geom.Pose
	// HalfExtents are those of a box.
	HalfExtents geom.Vec3
	// Radius is that of a sphere, capsule or cylinder.
	Radius float64
	// HalfHeight is measured along Y, and leaves out a capsule's caps.
	HalfHeight float64
	// Error is the farthest that a point of its surface is from the mesh. For a round one it is
	// measured on [Primitive.Hull], so it may be over by 1% of the radius.
	Error float64
}

// Fit returns a primitive of nearly the least volume that holds all of m. The sphere is the least.
// A flat mesh gets a thickness of 0.1% of its size.
func Fit(ctx context.Context, m *mesh.Mesh, kind Kind) (*Primitive, error) {
	j, err := jobOn(ctx, m, 1)
	if err != nil {
		return nil, err
	}
	j.tolerance = math.Inf(1)
	h, err := j.enclose(j.mesh.Vertices)
	if err != nil {
		return nil, err
	}
	box, err := hull.OrientedBox(h.Vertices)
	if err != nil {
		return nil, err
	}
	var p Primitive
	switch kind {
	case Box:
		p = Primitive{Kind: Box, Pose: geom.Pose{Position: box.Center, Rotation: box.Rotation}, HalfExtents: box.HalfExtents}.squared()
	case Sphere:
		sphere := geom.EnclosingSphere(j.mesh.Vertices)
		p = Primitive{Kind: Sphere, Pose: geom.Pose{Position: sphere.Center, Rotation: geom.Quat{W: 1}}, Radius: sphere.Radius}
	case Capsule, Cylinder:
		p = fitRound(kind, h, box)
	default:
		return nil, fmt.Errorf("there is no primitive called %q: use box, sphere, capsule or cylinder", kind)
	}
	outer, err := p.Hull()
	if err != nil {
		return nil, err
	}
	p.Error = j.measure([]*hull.Hull{outer}, nil, math.Inf(1))[0].distance
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return &p, nil
}

// squared returns the same box with its axes renamed so that it turns least.
func (p Primitive) squared() Primitive {
	turn := p.Pose.Rotation.Mat3()
	size, closest := p.HalfExtents, math.Inf(-1)
	for _, order := range [6][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		x, y := turn.Column(order[0]), turn.Column(order[1])
		x, y = x.Scale(math.Copysign(1, x.X)), y.Scale(math.Copysign(1, y.Y))
		if axes := (geom.Mat3{X: x, Y: y, Z: x.Cross(y)}); axes.Trace() > closest {
			closest = axes.Trace()
			p.Pose.Rotation = geom.QuatFromMat3(axes.Transpose())
			p.HalfExtents = geom.Vec3{X: size.At(order[0]), Y: size.At(order[1]), Z: size.At(order[2])}
		}
	}
	return p
}

// Volume returns the primitive's volume.
func (p *Primitive) Volume() float64 {
	if p.Kind == Box {
		return 8 * p.HalfExtents.X * p.HalfExtents.Y * p.HalfExtents.Z
	}
	length := 2 * p.HalfHeight
	if p.Kind != Cylinder {
		length = float64(length) + float64(4.0/3*p.Radius)
	}
	return math.Pi * p.Radius * p.Radius * length
}

// Hull returns a polyhedron that holds the primitive: the box itself, or one with 32 sides around.
func (p *Primitive) Hull() (*hull.Hull, error) {
	const sides = 32
	var points []geom.Vec3
	// Sides of this many touch a circle when their corners are this much farther out.
	outward := 1 / fmath.Cos(math.Pi/sides)
	ring := func(radius, height float64) {
		for i := range sides {
			sin, cos := fmath.SinCos(2 * math.Pi / sides * (float64(i) + 0.5))
			across := geom.Vec3{X: cos, Z: sin}.Scale(radius * outward)
			points = append(points, across.With(1, height), across.With(1, -height))
		}
	}
	switch p.Kind {
	case Box:
		corners := geom.Box{Min: p.HalfExtents.Neg(), Max: p.HalfExtents}.Corners()
		points = corners[:]
	case Cylinder:
		ring(p.Radius, p.HalfHeight)
	default:
		for i := range sides / 4 {
			sin, cos := fmath.SinCos(2 * math.Pi / sides * (float64(i) + 0.5))
			ring(p.Radius*outward*cos, p.HalfHeight+float64(p.Radius*outward*sin))
		}
	}
	for i, point := range points {
		points[i] = p.Pose.Apply(point)
	}
	return hull.New(points, nil)
}

// fitRound tries the likely axes on a small hull, tips the best while that gains, and fits the
// full hull about it.
func fitRound(kind Kind, full *hull.Hull, box geom.OrientedBox) Primitive {
	const proxyVertices = 256
	points := full.Vertices
	if proxy, err := hull.New(points, &hull.Options{MaxVertices: proxyVertices}); err == nil {
		points = proxy.Vertices
	}
	_, principal := full.MassProperties(1).Inertia.SymmetricEigen()
	var axes []geom.Vec3
	for _, frame := range []geom.Mat3{geom.IdentityMat3(), box.Rotation.Mat3(), principal} {
		axes = append(axes, frame.Column(1), frame.Column(0), frame.Column(2))
	}
	var best Primitive
	var bestAxis geom.Vec3
	try := func(points []geom.Vec3, axis geom.Vec3) bool {
		p := fitAbout(kind, points, axis)
		if best.Kind != "" && p.Volume() >= best.Volume()*(1-1e-9) {
			return false
		}
		best, bestAxis = p, axis
		return true
	}
	for _, axis := range append(axes, halfSphere[:]...) {
		try(points, axis)
	}
	for step, angle := 0, 0.15; step < 60 && angle > 1e-5; step++ {
		u, v := bestAxis.Basis()
		gained := false
		for _, way := range []geom.Vec3{u, v, u.Neg(), v.Neg(), u.Add(v), u.Sub(v), v.Sub(u), u.Add(v).Neg()} {
			gained = try(points, bestAxis.AddScaled(way, angle).Unit()) || gained
		}
		if !gained {
			angle *= 0.4
		}
	}
	axes, best = append(axes, bestAxis), Primitive{}
	for _, axis := range axes {
		try(full.Vertices, axis)
	}
	return best
}

// fitAbout returns the least cylinder that has the given unit axis, or a capsule on the same line.
func fitAbout(kind Kind, points []geom.Vec3, axis geom.Vec3) Primitive {
	if axis.At(axis.Abs().MaxAxis()) < 0 {
		axis = axis.Neg()
	}
	u, v := axis.Basis()
	shadows, heights := make([]geom.Vec2, len(points)), make([]float64, len(points))
	for i, p := range points {
		p = p.Sub(points[0])
		shadows[i], heights[i] = geom.Vec2{X: p.Dot(u), Y: p.Dot(v)}, p.Dot(axis)
	}
	circle := geom.EnclosingCircle(shadows)
	withRadius := func(radius float64) Primitive {
		low, high := math.Inf(1), math.Inf(-1)
		for i, height := range heights {
			inCap := 0.0 // how far beyond the end of the axis the point may lie
			if kind == Capsule {
				inCap = math.Sqrt(max(0, float64(radius*radius)-shadows[i].DistSq(circle.Center)))
			}
			low, high = min(low, height+inCap), max(high, height-inCap)
		}
		center := points[0].AddScaled(u, circle.Center.X).AddScaled(v, circle.Center.Y).AddScaled(axis, (low+high)/2)
		pose := geom.Pose{Position: center, Rotation: geom.QuatBetween(geom.Vec3{Y: 1}, axis)}
		return Primitive{Kind: kind, Pose: pose, Radius: radius, HalfHeight: max(0, high-low) / 2}
	}
	best := withRadius(circle.Radius)
	if kind == Capsule {
		// A wider capsule may be so much shorter that it is smaller.
		for _, wider := range []float64{1.002, 1.01, 1.025, 1.05, 1.08, 1.12, 1.18, 1.25} {
			if p := withRadius(wider * circle.Radius); p.Volume() < best.Volume() {
				best = p
			}
		}
	}
	return best
}
