package testworlds

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func box(x, y, z float64) *shape.Shape { return must(shape.Box(geom.Vec3{X: x, Y: y, Z: z})) }

func aboutZ(angle float64) geom.Quat { return geom.QuatFromAxisAngle(geom.Vec3{Z: 1}, angle) }

func childAt(s *shape.Shape, x, y, z float64) shape.Child {
	return shape.Child{Shape: s, Pose: geom.Pose{Position: geom.Vec3{X: x, Y: y, Z: z}}}
}

func ground(w *physics.World, width float64, cells int, height func(x, z float64) float64) {
	must(w.Add(must(shape.Mesh(Grid(width, cells, height), nil)), &physics.BodyOptions{Motion: physics.Static}))
}

// rock returns the hull of some points on a sphere.
func (d dice) rock(radius float64, corners int) *shape.Shape {
	points := make([]geom.Vec3, corners)
	for i := range points { // a spiral, shaken
		height := centred(i, corners, 2/float64(corners))
		sin, cos := fmath.SinCos(float64(2.4 * float64(i)))
		ring := math.Sqrt(1 - float64(height*height))
		points[i] = geom.Vec3{X: float64(ring * cos), Y: height, Z: float64(ring * sin)}.Add(d.vector(-0.2, 0.2)).Unit().Scale(radius)
	}
	return must(shape.Hull(points))
}

// turningDrum adds a closed kinematic one, 12 m across and 8 m long, with four paddles.
func turningDrum(w *physics.World) {
	children := []shape.Child{childAt(box(7, 7, 0.5), 0, 0, -4.5), childAt(box(7, 7, 0.5), 0, 0, 4.5)}
	ring := func(s *shape.Shape, count int, radius float64) {
		for i := range count {
			turn := aboutZ(2 * math.Pi * float64(i) / float64(count))
			children = append(children, shape.Child{Shape: s, Pose: geom.Pose{Position: turn.Rotate(geom.Vec3{X: radius}), Rotation: turn}})
		}
	}
	ring(box(0.5, 0.9, 4.5), 24, 6.5)
	ring(box(0.6, 0.15, 4), 4, 5.4)
	must(w.Add(must(shape.Compound(children)), &physics.BodyOptions{Motion: physics.Kinematic, AngularVelocity: geom.Vec3{Z: 0.6}}))
}

// Drum adds a turning drum with side³ cubes in it. Fourteen make 2,744.
func Drum(w *physics.World, side int, seed uint64) {
	turningDrum(w)
	d, cube := newDice(seed), box(0.16, 0.16, 0.16)
	for i := range side * side * side {
		at := geom.Vec3{X: centred(i%side, side, 0.48), Y: centred(i/side%side, side, 0.48), Z: centred(i/side/side, side, 0.48)}
		must(w.Add(cube, &physics.BodyOptions{Position: at.Add(d.vector(-0.02, 0.02))}))
	}
}

// Handful adds a turning drum with 30 bouncy props in it.
func Handful(w *physics.World, seed uint64) {
	turningDrum(w)
	d := newDice(seed)
	props := []*shape.Shape{must(shape.Sphere(0.4)), box(0.35, 0.35, 0.35), must(shape.Capsule(0.3, 0.4)), d.rock(0.5, 14)}
	for i := range 30 {
		at := geom.Vec3{X: centred(i%6, 6, 1.5), Z: centred(i/6, 5, 1.5)}
		must(w.Add(props[i%len(props)], &physics.BodyOptions{Position: at, Rotation: d.rotation(), Restitution: 0.5}))
	}
}

// Timber adds rolling ground of 115,200 triangles, and 40 leaning poles, each 32 m long and made of 16 hulls.
func Timber(w *physics.World, seed uint64) {
	ground(w, 120, 240, func(x, z float64) float64 { return 0.4 * fmath.Sin(float64(0.6*x)) * fmath.Sin(float64(0.35*z)) })
	var logs []shape.Child
	for radius := 0.5; len(logs) < 16; radius *= 0.93 {
		var points []geom.Vec3
		for corner := range 7 {
			sin, cos := fmath.SinCos(2 * math.Pi * float64(corner) / 7)
			points = append(points, geom.Vec3{X: radius * cos, Y: -0.2, Z: radius * sin}, geom.Vec3{X: radius * cos, Y: 2.2, Z: radius * sin})
		}
		logs = append(logs, childAt(must(shape.Hull(points)), 0, float64(2*len(logs)), 0))
	}
	d, pole := newDice(seed), must(shape.Compound(logs))
	for i := range 40 {
		at, lean := geom.Vec3{X: d.between(-5, 5), Y: 1, Z: centred(i, 40, 2.5)}, d.between(0.2, 0.4)*float64(1-i%2*2)
		must(w.Add(pole, &physics.BodyOptions{Position: at, Rotation: aboutZ(lean), Density: 600, Friction: new(0.9)}))
	}
}

// Furniture adds a bowl of 20,000 triangles, and a column of chairs and tables above it.
func Furniture(w *physics.World, count int, seed uint64) {
	ground(w, 24, 100, func(x, z float64) float64 {
		beyond := max(geom.Vec2{X: x, Y: z}.Len()-4, 0)
		return float64(beyond*beyond/6) + float64(0.05*fmath.Sin(x+x)*fmath.Cos(float64(3*z)))
	})
	onLegs := func(leg *shape.Shape, x, y, z float64, rest ...shape.Child) *shape.Shape {
		return must(shape.Compound(append(rest, childAt(leg, x, y, z), childAt(leg, -x, y, z), childAt(leg, x, y, -z), childAt(leg, -x, y, -z))))
	}
	chair := onLegs(box(0.025, 0.22, 0.025), 0.195, -0.24, 0.195, childAt(box(0.22, 0.02, 0.22), 0, 0, 0), childAt(box(0.22, 0.22, 0.02), 0, 0.24, -0.2))
	table := onLegs(box(0.03, 0.35, 0.03), 0.45, 0, 0.3, childAt(box(0.5, 0.02, 0.35), 0, 0.37, 0))
	d, pieces := newDice(seed), []*shape.Shape{table, chair, chair, chair}
	for i := range count {
		at := geom.Vec3{X: centred(i%5, 5, 1.5), Y: 1.5 * float64(1+i/25), Z: centred(i/5%5, 5, 1.5)}
		must(w.Add(pieces[i%len(pieces)], &physics.BodyOptions{Position: at, Rotation: d.rotation(), Density: 600}))
	}
}

// Slide adds a rough bowl of 180,000 triangles, with rings of 125 rocks, balls and capsules high on its sides.
func Slide(w *physics.World, rings int, seed uint64) {
	height := func(x, z float64) float64 {
		return float64(geom.Vec2{X: x, Y: z}.LenSq()/70) + float64(0.08*fmath.Sin(float64(2.1*x))*fmath.Cos(float64(1.7*z)))
	}
	ground(w, 90, 300, height)
	d, ball, pill := newDice(seed), must(shape.Sphere(0.3)), must(shape.Capsule(0.2, 0.2))
	var stones []*shape.Shape
	for range 12 {
		stones = append(stones, ball, pill, d.rock(d.between(0.3, 0.45), 12+d.IntN(9)), d.rock(d.between(0.3, 0.45), 12+d.IntN(9)))
	}
	for i := range 125 * rings {
		sin, cos := fmath.SinCos(2 * math.Pi * float64(i) / 125)
		at := geom.Vec3{X: cos, Z: sin}.Scale(26 + float64(1.2*float64(i/125)))
		at.Y = height(at.X, at.Z) + 1
		must(w.Add(stones[d.IntN(len(stones))], &physics.BodyOptions{Position: at, Rotation: d.rotation()}))
	}
}

// Net adds a square of balls, half a metre apart and joined to their neighbours, that hangs by its top row.
func Net(w *physics.World, side int) {
	knot, knots := must(shape.Sphere(0.2)), make([]physics.Body, side*side)
	for i := range knots {
		options := physics.BodyOptions{Position: geom.Vec3{X: float64(i % side), Y: float64(-(i / side))}.Scale(0.5)}
		if i < side {
			options.Motion = physics.Static
		}
		knots[i] = must(w.Add(knot, &options))
		tie := func(other physics.Body) {
			must(w.Join(physics.Ball, other, knots[i], &physics.JointOptions{Anchor: options.Position.Lerp(other.CenterOfMass(), 0.5)}))
		}
		if i >= side {
			tie(knots[i-side])
		}
		if i >= side && i%side > 0 {
			tie(knots[i-1])
		}
	}
}
