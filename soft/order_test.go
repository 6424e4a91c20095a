package soft_test

import (
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/polygon"
	"github.com/scree3d/scree/soft"
)

var linen = &soft.Material{Mass: 1, Stretch: 5000, Shear: 500, Bend: 5}

// sheets returns meshes of about count² vertices, each in a random order.
func sheets(count int) map[string]*mesh.Mesh {
	r, grid := rand.New(rand.NewPCG(1, 2)), drapery(count)
	made := map[string]*mesh.Mesh{}
	for _, name := range []string{"square", "zigzag", "disc", "skirt", "irregular"} {
		m := (&mesh.Mesh{Vertices: grid.Points, Triangles: grid.Triangles}).Clone()
		switch name {
		case "zigzag":
			for i := 0; i < len(m.Triangles); i += 2 {
				if a, b := m.Triangles[i], m.Triangles[i+1]; (i/2+i/2/(count-1))%2 == 0 {
					m.Triangles[i], m.Triangles[i+1] = [3]int32{a[0], a[1], b[2]}, [3]int32{a[1], a[2], b[2]}
				}
			}
		case "disc":
			var inside []int32
			for i, t := range m.Triangles {
				if m.Vertices[t[0]].Len() < 1 {
					inside = append(inside, int32(i))
				}
			}
			m = m.Subset(inside)
		case "skirt":
			for i, p := range m.Vertices {
				sin, cos := fmath.SinCos(6.283185307179586 * float64(i%count%(count-1)) / float64(count-1))
				m.Vertices[i] = v(sin, 0, cos).Scale(0.4+float64(0.1*p.Z)).With(1, -p.Z)
			}
		case "irregular":
			points := []geom.Vec2{{X: -1.1, Y: -1.1}, {X: 1.1, Y: -1.1}, {X: 1.1, Y: 1.1}, {X: -1.1, Y: 1.1}}
			for _, p := range m.Vertices {
				points = append(points, geom.Vec2{X: p.X, Y: p.Z}.AddScaled(geom.Vec2{X: r.NormFloat64(), Y: r.NormFloat64()}, 1/float64(count)).Scale(0.9))
			}
			m = &mesh.Mesh{Triangles: must(polygon.TriangulateRegion(points, [][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 0}}))}
			for _, p := range points {
				m.Vertices = append(m.Vertices, v(p.X, 0, p.Y))
			}
		}
		numbers, shuffled := r.Perm(len(m.Vertices)), &mesh.Mesh{Vertices: make([]geom.Vec3, len(m.Vertices))}
		for i, p := range m.Vertices {
			shuffled.Vertices[numbers[i]] = p
		}
		for _, i := range r.Perm(len(m.Triangles)) {
			t := m.Triangles[i]
			shuffled.Triangles = append(shuffled.Triangles, [3]int32{int32(numbers[t[0]]), int32(numbers[t[1]]), int32(numbers[t[2]])})
		}
		made[name] = shuffled
	}
	return made
}

// With its triangles taken away a model keeps its order, and so is solved by other kernels.
func TestClothMovesAlikeHoweverItsPointsAreLaidOut(t *testing.T) {
	for name, m := range sheets(34) {
		var ends [2][]geom.Vec3
		for i := range ends {
			w, model := wakefulWorld(v(0, -g, 0)), must(soft.ClothFromMesh(m, &soft.Material{Mass: 1, Stretch: 200, Bend: 5}))
			if i == 1 {
				model.Triangles = nil
			}
			cloth := must(soft.Add(w, model, &soft.Options{Solver: soft.Explicit, Substeps: 60, Pins: []int32{0, 1, 2}}))
			run(t, w, 0.15, frame)
			ends[i] = cloth.AppendPositions(nil)
		}
		for i, p := range ends[0] {
			if p.Dist(ends[1][i]) > 1e-4 {
				t.Fatalf("%s: point %d is at %v, and in the given order at %v", name, i, p, ends[1][i])
			}
		}
	}
}

// BenchmarkClothFromMesh hangs meshes whose vertices are in no order, and a grid to compare them with.
func BenchmarkClothFromMesh(b *testing.B) {
	const count, substeps = 64, 24
	meshes := sheets(count)
	for _, name := range []string{"grid", "square", "zigzag", "disc", "skirt", "irregular"} {
		b.Run(name, func(b *testing.B) {
			w, model := wakefulWorld(v(0, -g, 0)), drapery(count)
			if name != "grid" {
				model = must(soft.ClothFromMesh(meshes[name], linen))
			}
			must(soft.Add(w, model, &soft.Options{Substeps: substeps, Pins: []int32{0, count - 1}}))
			run(b, w, 0.1, frame)
			timeSteps(b, w, 30)
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*substeps*len(model.Points)), "ns/point/substep")
		})
	}
}
