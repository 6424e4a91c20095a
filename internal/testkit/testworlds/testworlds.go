// Package testworlds fills worlds with the large scenes that tests and benchmarks
// share. The same call gives the same bits on every machine.
package testworlds

import (
	"math"
	"math/rand/v2"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) between(low, high float64) float64 { return low + float64(d.Float64()*(high-low)) }

func (d dice) vector(low, high float64) geom.Vec3 {
	return geom.Vec3{X: d.between(low, high), Y: d.between(low, high), Z: d.between(low, high)}
}

func (d dice) direction() geom.Vec3 {
	for {
		if v := d.vector(-1, 1); v.LenSq() <= 1 && v.LenSq() > 0.01 {
			return v.Unit()
		}
	}
}

func (d dice) rotation() geom.Quat {
	return geom.QuatFromAxisAngle(d.direction(), d.between(0, 2*math.Pi))
}

// centred returns the place of item i of n in a row about zero.
func centred(i, n int, spacing float64) float64 { return float64(float64(2*i-n+1) * (spacing / 2)) }

// Floor adds a static box, 100 m across, whose top is y = 0.
func Floor(w *physics.World) physics.Body {
	return must(w.Add(must(shape.Box(geom.Vec3{X: 50, Y: 1, Z: 50})), &physics.BodyOptions{Motion: physics.Static, Position: geom.Vec3{Y: -1}}))
}

// Pyramid adds a floor and square layers of 1 m cubes. Fifteen make 1,240.
func Pyramid(w *physics.World, layers int) {
	Floor(w)
	cube := must(shape.Box(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5}))
	for layer := range layers {
		side := layers - layer
		for i := range side * side {
			position := geom.Vec3{X: centred(i%side, side, 1.1), Y: 0.501 + float64(1.001*float64(layer)), Z: centred(i/side, side, 1.1)}
			must(w.Add(cube, &physics.BodyOptions{Position: position}))
		}
	}
}

// Grid returns a square of triangles, centred in XZ, at the heights that a function gives.
func Grid(width float64, cells int, height func(x, z float64) float64) *mesh.Mesh {
	m, side := &mesh.Mesh{}, cells+1
	for i := range side * side {
		x, z := centred(i%side, side, width/float64(cells)), centred(i/side, side, width/float64(cells))
		m.Vertices = append(m.Vertices, geom.Vec3{X: x, Y: height(x, z), Z: z})
		if near, far := int32(i), int32(i+side); i%side < cells && i/side < cells {
			m.Triangles = append(m.Triangles, [3]int32{near, far, far + 1}, [3]int32{near, far + 1, near + 1})
		}
	}
	return m
}

// Rubble adds a bumpy bowl of ten triangles a body, and above it count hulls,
// spheres, capsules and boxes.
func Rubble(w *physics.World, count int, seed uint64) {
	d, side := newDice(seed), int(math.Sqrt(float64(count)/10))+1
	flat := max(float64(0.6*float64(side))-4, 0)
	rim := func(x, z, inset float64) float64 {
		beyond := max(geom.Vec2{X: x, Y: z}.Len()-flat+inset, 0)
		return float64(beyond * beyond / 12)
	}
	bowl := Grid(2*(flat+12), int(math.Sqrt(float64(5*count))), func(x, z float64) float64 {
		return rim(x, z, 0) + float64(fmath.Sin(1.1*x)*fmath.Cos(0.9*z)/4)
	})
	must(w.Add(must(shape.Mesh(bowl, nil)), &physics.BodyOptions{Motion: physics.Static}))

	shapes := make([]*shape.Shape, 240)
	for i := range shapes {
		shapes[i] = d.stone(i % 6)
	}
	for i := range count {
		at := geom.Vec3{X: centred(i%side, side, 1.2), Z: centred(i/side%side, side, 1.2)}
		at.Y = 1 + float64(1.2*float64(i/(side*side))) + rim(at.X, at.Z, 0.6)
		must(w.Add(shapes[d.IntN(len(shapes))], &physics.BodyOptions{Position: at, Rotation: d.rotation()}))
	}
}

func (d dice) stone(kind int) *shape.Shape {
	switch kind {
	case 0:
		return must(shape.Sphere(d.between(0.25, 0.45)))
	case 1:
		return must(shape.Capsule(d.between(0.18, 0.27), d.between(0.15, 0.3)))
	case 2:
		return must(shape.Box(d.vector(0.2, 0.33)))
	}
	radii, points := d.vector(0.3, 0.55), make([]geom.Vec3, 16+d.IntN(17))
	for i := range points {
		points[i] = d.direction().Mul(radii)
	}
	return must(shape.Hull(points))
}

// Ragdolls adds a floor and a column of ragdolls above it.
func Ragdolls(w *physics.World, count int, seed uint64) {
	Floor(w)
	d := newDice(seed)
	for i := range count {
		at := geom.Vec3{X: centred(i%3, 3, 2.05), Y: 1.1 + float64(2.05*float64(i/9)), Z: centred(i/3%3, 3, 2.05)}
		Ragdoll(w, geom.Pose{Position: at, Rotation: d.rotation()})
	}
}

// Ragdoll adds a figure of eleven capsules and ten limited joints, arms out, with
// its pelvis at a pose.
func Ragdoll(w *physics.World, pose geom.Pose) {
	up := geom.Vec3{Y: 1}
	limb := func(from, to geom.Vec3, radius float64) physics.Body {
		return must(w.Add(must(shape.Capsule(radius, from.Dist(to)/2)), &physics.BodyOptions{
			Position: pose.Apply(from.Lerp(to, 0.5)), Rotation: pose.Rotation.Mul(geom.QuatBetween(up, to.Sub(from))),
		}))
	}
	socket := func(a, b physics.Body, at, axis geom.Vec3, swing, twist float64) physics.Body {
		must(w.Join(physics.SwingTwist, a, b, &physics.JointOptions{
			Anchor: pose.Apply(at), Axis: pose.Rotation.Rotate(axis), Swing: swing, Limits: &physics.Range{Low: -twist, High: twist},
		}))
		return b
	}
	hinge := func(a, b physics.Body, at, axis geom.Vec3) {
		must(w.Join(physics.Hinge, a, b, &physics.JointOptions{Anchor: pose.Apply(at), Axis: pose.Rotation.Rotate(axis), Limits: &physics.Range{High: 2.2}}))
	}

	pelvis := limb(geom.Vec3{X: -0.07}, geom.Vec3{X: 0.07}, 0.11)
	chest := socket(pelvis, limb(up.Scale(0.22), up.Scale(0.4), 0.14), up.Scale(0.1), up, 0.6, 0.4)
	socket(chest, limb(up.Scale(0.66), up.Scale(0.72), 0.1), up.Scale(0.55), up, 0.7, 0.8)
	for _, side := range []float64{1, -1} {
		arm := func(x float64) geom.Vec3 { return geom.Vec3{X: float64(x * side), Y: 0.44} }
		leg := func(y float64) geom.Vec3 { return geom.Vec3{X: float64(0.1 * side), Y: -y} }
		upper := socket(chest, limb(arm(0.23), arm(0.42), 0.055), arm(0.17), geom.Vec3{X: side}, 1.4, 0.7)
		hinge(upper, limb(arm(0.52), arm(0.76), 0.05), arm(0.47), geom.Vec3{Y: -side})
		thigh := socket(pelvis, limb(leg(0.17), leg(0.45), 0.075), leg(0.09), up.Neg(), 1, 0.4)
		hinge(thigh, limb(leg(0.58), leg(0.9), 0.06), leg(0.52), geom.Vec3{X: 1})
	}
}
