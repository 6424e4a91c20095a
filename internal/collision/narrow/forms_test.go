package narrow

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/gjk"
	"github.com/scree3d/scree/internal/figures/surface"
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func between(rng *rand.Rand, low, high float64) float64 {
	return low + float64((high-low)*rng.Float64())
}

func randomVec(rng *rand.Rand, low, high float64) geom.Vec3 {
	return vec(between(rng, low, high), between(rng, low, high), between(rng, low, high))
}

func randomDirection(rng *rand.Rand) geom.Vec3 { return randomVec(rng, -1, 1).Unit() }

func randomTurn(rng *rand.Rand) geom.Quat {
	return geom.QuatFromAxisAngle(randomDirection(rng), between(rng, 0, 2*math.Pi))
}

func frameAt(position geom.Vec3, rotation geom.Quat) *form.Frame {
	return new(form.FrameOf(geom.Pose{Position: position, Rotation: rotation}))
}

func hullOf(points []geom.Vec3) *form.Form {
	h, err := hull.New(points, nil)
	if err != nil {
		panic(err)
	}
	var faces form.Topology
	for _, face := range h.Faces {
		faces.AddFace(face.Plane, face.Vertices)
	}
	polytope, err := form.NewPolytope(h.Vertices, faces)
	if err != nil {
		panic(err)
	}
	return form.NewHull(polytope, 0)
}

func boxAsHull(half geom.Vec3) *form.Form { return hullOf(form.NewBox(half, 0).Polytope.Vertices) }

func capsule(radius, halfHeight float64) *form.Form {
	return form.NewCapsule(vec(0, -halfHeight, 0), vec(0, halfHeight, 0), radius)
}

func rock(rng *rand.Rand) *form.Form {
	radii := randomVec(rng, 0.3, 0.55)
	var points []geom.Vec3
	for len(points) < 24 {
		d := randomDirection(rng)
		if !slices.ContainsFunc(points, func(p geom.Vec3) bool { return p.Dist(d) < 0.35 }) {
			points = append(points, d)
		}
	}
	for i := range points {
		points[i] = points[i].Mul(radii)
	}
	return hullOf(points)
}

type kind struct {
	name string
	make func(*rand.Rand) *form.Form
}

// kinds begins with the four that most scenes are made of.
var kinds = []kind{
	{"sphere", func(rng *rand.Rand) *form.Form { return form.NewSphere(geom.Vec3{}, between(rng, 0.25, 0.45)) }},
	{"capsule", func(rng *rand.Rand) *form.Form { return capsule(between(rng, 0.18, 0.27), between(rng, 0.15, 0.3)) }},
	{"box", func(rng *rand.Rand) *form.Form { return form.NewBox(randomVec(rng, 0.2, 0.33), 0) }},
	{"hull", rock},
	{"rounded", func(rng *rand.Rand) *form.Form { return form.NewBox(randomVec(rng, 0.1, 0.4), 0.05) }},
	{"shard", func(rng *rand.Rand) *form.Form {
		points := make([]geom.Vec3, 5)
		for i := range points {
			points[i] = randomVec(rng, -0.5, 0.5).Mul(vec(1, 0.3, 0.6))
		}
		return hullOf(points)
	}},
	{"cylinder", func(rng *rand.Rand) *form.Form {
		return form.NewCurved(form.Cylinder, vec(0.3, between(rng, 0.05, 0.5), 0.3))
	}},
	{"cone", func(rng *rand.Rand) *form.Form {
		return form.NewCurved(form.Cone, vec(0.3, between(rng, 0.1, 0.5), 0.3))
	}},
	{"ellipsoid", func(rng *rand.Rand) *form.Form { return form.NewCurved(form.Ellipsoid, randomVec(rng, 0.2, 0.5)) }},
}

// distance returns the signed distance of two convex forms by the gjk package.
func distance(a, b *form.Form, bInA *form.Frame) gjk.Result {
	var result gjk.Result
	gjk.Distance(a, b, bInA, math.Inf(1), geom.Vec3{}, &result)
	return result
}

// placed returns a random frame that puts b at a signed distance from a.
func placed(rng *rand.Rand, a, b *form.Form, gap float64) *form.Frame {
	frame := frameAt(randomDirection(rng).Scale(0.7), randomTurn(rng))
	result := distance(a, b, frame)
	frame.Position = frame.Position.AddScaled(result.Normal, gap-result.Distance)
	return frame
}

// terrain returns a square mesh with the given heights, centred in XZ.
func terrain(cells int, cell float64, height func(x, z float64) float64) *form.Form {
	var vertices []geom.Vec3
	var triangles [][3]int32
	side := int32(cells + 1)
	for k := range side {
		for i := range side {
			x, z := cell*float64(2*int(i)-cells)/2, cell*float64(2*int(k)-cells)/2
			vertices = append(vertices, vec(x, height(x, z), z))
			if v := i + side*k; i+1 < side && k+1 < side {
				triangles = append(triangles, [3]int32{v, v + side, v + side + 1}, [3]int32{v, v + side + 1, v + 1})
			}
		}
	}
	return meshOf(vertices, triangles)
}

func meshOf(vertices []geom.Vec3, triangles [][3]int32) *form.Form {
	return form.NewMesh(&form.Surface{Index: surface.New(vertices, triangles)})
}

func level(_, _ float64) float64 { return 0 }

func bumpy(x, z float64) float64 { return 0.25 * fmath.Sin(1.1*x) * fmath.Cos(0.9*z) }

// meshDistance returns the least distance from a convex form to any triangle.
func meshDistance(ground, b *form.Form, bInGround *form.Frame) float64 {
	least := math.Inf(1)
	for _, i := range ground.Surface.Tree.AppendOverlaps(nil, b.Bounds(bInGround).Grown(0.3)) {
		var triangle form.Form
		triangle.SetTriangle(ground.Surface.Corners(i))
		least = min(least, distance(&triangle, b, bInGround).Distance)
	}
	return least
}

// lowered returns a random frame that puts b about gap above the ground.
func lowered(rng *rand.Rand, ground, b *form.Form, gap float64) *form.Frame {
	frame := frameAt(randomVec(rng, -3, 3).With(1, 1.2), randomTurn(rng))
	for range 12 {
		frame.Position.Y -= min(meshDistance(ground, b, frame)-gap, 0.2)
	}
	return frame
}

func deepestOf(patches []Patch) float64 {
	deepest := math.Inf(1)
	for _, patch := range patches {
		for _, p := range patch.Points[:patch.Count] {
			deepest = min(deepest, p.Separation)
		}
	}
	return deepest
}

func patchesOf(a, b *form.Form, bInA *form.Frame, margin float64) []Patch {
	return new(Workspace).AppendPatches(nil, a, b, bInA, margin, nil)
}
