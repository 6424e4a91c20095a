package collide_test

import (
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/shape"
)

// robotLinks returns three links of real robots, each centred on the origin.
func robotLinks(t testing.TB) (meshes []*mesh.Mesh, shapes []*shape.Shape) {
	for _, name := range []string{"iiwa-link1.stl", "xarm-link3.stl", "panda-hand.obj"} {
		m := ft.Must(meshio.ReadFile(testfiles.Path(t, "meshes/"+name)))
		m = m.Transformed(geom.Pose{Position: m.Bounds().Center().Neg()}.Affine())
		meshes, shapes = append(meshes, m), append(shapes, shape.Must(shape.Mesh(m, nil)))
	}
	return meshes, shapes
}

// standOff returns a pose in which b is a few centimetres from a.
func standOff(a, b *shape.Shape, r *rand.Rand) geom.Pose {
	pose := geom.Pose{Position: ft.RandomVec(r).Unit().Scale(3), Rotation: ft.RandomPose(r, 0).Rotation}
	s := ft.Must(collide.Distance(a, origin, b, pose))
	pose.Position = pose.Position.AddScaled(s.Normal, 0.01+0.04*r.Float64()-s.Distance)
	return pose
}

// everyPair is the least distance between triangles that do not cross, from their
// corners and edges alone. It skips a pair only if their balls are farther apart.
func everyPair(a, b *mesh.Mesh) float64 {
	type ball struct {
		geom.Triangle
		center geom.Vec3
		radius float64
	}
	ballsOf := func(m *mesh.Mesh) (balls []ball) {
		for _, t := range m.Triangles {
			p, q, r := m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]]
			center := p.Add(q).Add(r).Scale(1.0 / 3)
			balls = append(balls, ball{geom.Triangle{A: p, B: q, C: r}, center, max(center.Dist(p), center.Dist(q), center.Dist(r))})
		}
		return balls
	}
	least, second := never, ballsOf(b)
	for _, s := range ballsOf(a) {
		for i := range second {
			t := &second[i]
			if reach := least + s.radius + t.radius; s.center.DistSq(t.center) > reach*reach {
				continue
			}
			for _, edge := range [3]geom.Segment{{A: s.A, B: s.B}, {A: s.B, B: s.C}, {A: s.C, B: s.A}} {
				for _, other := range [3]geom.Segment{{A: t.A, B: t.B}, {A: t.B, B: t.C}, {A: t.C, B: t.A}} {
					p, q := edge.ClosestPoints(other)
					least = min(least, p.Dist(q), edge.A.Dist(t.ClosestPoint(edge.A)), other.A.Dist(s.ClosestPoint(other.A)))
				}
			}
		}
	}
	return least
}

func checkAgainstEveryPair(t *testing.T, a, b *mesh.Mesh, r *rand.Rand) {
	t.Helper()
	first, second := shape.Must(shape.Mesh(a, nil)), shape.Must(shape.Mesh(b, nil))
	pose := standOff(first, second, r)
	checkNumber(t, "the distance between meshes", distance(t, first, origin, second, pose).Distance, everyPair(a, b.Transformed(pose.Affine())), 1e-10)
}

func TestMeshDistanceIsThatOfEveryPairOfTriangles(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	heap := func() *mesh.Mesh {
		m := &mesh.Mesh{}
		for i := range int32(60) {
			at := ft.RandomVec(r).Scale(0.2)
			m.Vertices = append(m.Vertices, at, at.AddScaled(ft.RandomVec(r), 0.1), at.AddScaled(ft.RandomVec(r), 0.1*float64(i%5)))
			m.Triangles = append(m.Triangles, [3]int32{3 * i, 3*i + 1, 3*i + 2})
		}
		return m
	}
	for range ft.Trials(80) {
		checkAgainstEveryPair(t, heap(), heap(), r)
	}
}

func TestDistanceBetweenRobotLinks(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 9))
	meshes, _ := robotLinks(t)
	for i := range ft.Trials(3) {
		checkAgainstEveryPair(t, meshes[i], meshes[(i+1)%3], r)
	}
}

// Sweeping two meshes is sweeping each triangle of one, as a mesh by itself, past the other.
func TestMeshSweepIsThatOfEveryTriangle(t *testing.T) {
	r, hits := rand.New(rand.NewPCG(11, 11)), 0
	blob := ft.Must(shape.Must(shape.Ellipsoid(ft.Vec(0.3, 0.1, 0.2))).Tessellate(0.02))
	whole, trials := shape.Must(shape.Mesh(blob, nil)), ft.Trials(24)
	for i := range trials {
		pose := standOff(whole, whole, r)
		first := collide.Motion{Turn: ft.RandomVec(r).Scale(float64(i % 2))}
		second := collide.Motion{Pose: pose, Displacement: ft.RandomVec(r).Scale(0.3).Sub(pose.Position), Turn: ft.RandomVec(r).Scale(float64(i % 3))}
		options, want := &collide.SweepOptions{Margin: 0.002 * float64(i%4)}, never
		for _, corners := range blob.Triangles {
			triangle := shape.Must(shape.Hull([]geom.Vec3{blob.Vertices[corners[0]], blob.Vertices[corners[1]], blob.Vertices[corners[2]]}))
			if impact, hit, _ := collide.Sweep(whole, first, triangle, second, options); hit {
				want = min(want, impact.T)
			}
		}
		impact, hit, err := collide.Sweep(whole, first, whole, second, options)
		if err != nil || hit != (want <= 1) {
			t.Fatalf("whether they hit is %v, with the error %v, and a triangle hits at %v", hit, err, want)
		}
		if hit {
			hits++
			checkNumber(t, "the time", impact.T, want, 1e-6)
		}
	}
	if hits < trials/2 {
		t.Errorf("only %d of %d hit", hits, trials)
	}
}

// BenchmarkRobotLinks times whole meshes that are 1 to 5 cm apart. Each pair creeps along, as between two steps of a plan.
func BenchmarkRobotLinks(b *testing.B) {
	r := rand.New(rand.NewPCG(10, 10))
	_, links := robotLinks(b)
	var poses [90]geom.Pose
	var caches [len(poses)]collide.Cache
	for i := range poses {
		poses[i] = standOff(links[i%3], links[(i+1)%3], r)
	}
	run := func(name string, query func(first, second *shape.Shape, pose geom.Pose, cache *collide.Cache)) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				pose := poses[i%len(poses)]
				pose.Position.X += 2e-4 * float64(i/len(poses)%8)
				query(links[i%3], links[(i+1)%3], pose, &caches[i%len(poses)])
			}
		})
	}
	run("distance", func(a, b *shape.Shape, pose geom.Pose, _ *collide.Cache) { _, _ = collide.Distance(a, origin, b, pose) })
	run("cached", func(a, b *shape.Shape, pose geom.Pose, c *collide.Cache) { _, _ = c.Distance(a, origin, b, pose) })
	run("within5mm", func(a, b *shape.Shape, pose geom.Pose, _ *collide.Cache) {
		_, _, _ = collide.DistanceWithin(a, origin, b, pose, 0.005)
	})
	run("overlap", func(a, b *shape.Shape, pose geom.Pose, _ *collide.Cache) { _, _ = collide.Overlap(a, origin, b, pose) })
	run("sweep", func(a, b *shape.Shape, pose geom.Pose, _ *collide.Cache) {
		_, _, _ = collide.Sweep(a, collide.Motion{}, b, collide.Motion{Pose: pose, Displacement: pose.Position.Scale(-0.3)}, nil)
	})
	swing := func(a, b *shape.Shape, pose geom.Pose, _ *collide.Cache) {
		_, _, _ = collide.Sweep(a, collide.Motion{}, b, collide.Motion{Pose: pose, Turn: geom.Vec3{X: 0.6, Z: 0.8}, Center: geom.Vec3{Y: 0.2}}, nil)
	}
	run("swing", swing)
	meshes, _ := robotLinks(b)
	hulls := map[*shape.Shape]*shape.Shape{}
	for i, link := range links {
		hulls[link] = shape.Must(shape.Hull(meshes[i].Vertices))
	}
	run("swingHull", func(a, b *shape.Shape, pose geom.Pose, _ *collide.Cache) { swing(a, hulls[b], pose, nil) })
	run("distanceHull", func(a, b *shape.Shape, pose geom.Pose, _ *collide.Cache) {
		_, _ = collide.Distance(a, origin, hulls[b], pose)
	})
}

func TestThinShapesDoNotSlipBetweenTriangles(t *testing.T) {
	cube, down := meshOf(box(1, 1, 1)), ft.Vec(0, -6, 0)
	card := shape.Must(shape.Hull([]geom.Vec3{{}, ft.Vec(0.2, 0, 0.2), ft.Vec(0.2, 0.5, 0.2), ft.Vec(0, 0.5, 0)}))
	for _, thin := range []*shape.Shape{shape.Point(), shape.Must(shape.Segment(geom.Vec3{}, ft.Vec(0, 0.2, 0))), card} {
		for _, start := range []geom.Pose{ft.At(0, 3, 0), ft.At(0.5, 3, 0.5), ft.At(0.5, 3, -0.5), ft.At(0.3, 3, 0.1)} {
			impact, hit, err := collide.Sweep(cube, collide.Motion{}, thin, collide.Motion{Pose: start, Displacement: down}, nil)
			if !hit || err != nil {
				t.Fatalf("from %v: no hit, and the error %v", start.Position, err)
			}
			checkNumber(t, "the time", impact.T, 1.0/3, 1e-9)
			checkVector(t, "the normal", impact.Normal, ft.Vec(0, 1, 0), 1e-9)
		}
		for rise, want := range map[float64]bool{-0.5: true, 0.5: false} {
			if _, hit, _ := collide.Sweep(cube, collide.Motion{}, thin, collide.Motion{Pose: ft.At(0.5, 1, 0.1), Displacement: ft.Vec(0, rise, 0)}, nil); hit != want {
				t.Errorf("resting on the top and rising by %g, whether it hits is %v", rise, hit)
			}
		}
		if impact, hit, _ := collide.Sweep(cube, collide.Motion{}, thin, collide.Motion{Pose: ft.At(-0.7, 1, 0.1), Displacement: ft.Vec(1.2, 0, 0)}, nil); hit {
			t.Errorf("sliding over the top, it hits at %+v", impact)
		}
	}
}
