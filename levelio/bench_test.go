package levelio_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func load(b *testing.B, path string) {
	b.ReportAllocs()
	for b.Loop() {
		must(levelio.Load(context.Background(), physics.NewWorld(nil), path))
	}
}

// bake writes a level's baked form, and returns where and how large it is.
func bake(t testing.TB, path string) (string, float64) {
	baked := filepath.Join(t.TempDir(), "baked.level")
	must(levelio.WriteFile(baked, must(levelio.ReadFile(context.Background(), path, nil))))
	return baked, float64(must(os.Stat(baked)).Size())
}

// instances writes a file with two meshes, of about 4/tolerance triangles each, shown by nodes that each have a pose and a scale of their own.
func instances(t testing.TB, count int, tolerance float64, suffix string) string {
	var b gltf.Builder
	r := rand.New(rand.NewPCG(1, 1))
	meshes := [2]*int{
		b.AddMesh("boulder", must(must(shape.Ellipsoid(vec(1, 0.7, 0.8))).Tessellate(tolerance)), nil),
		b.AddMesh("bush", must(must(shape.Capsule(0.6, 0.5)).Tessellate(tolerance)), nil),
	}
	for i := range count {
		node := gltf.Node{Name: fmt.Sprint("prop", i, suffix), Mesh: meshes[i%2], Scale: []float64{0.5 + r.Float64(), 0.5 + r.Float64(), (0.5 + r.Float64()) * float64(1-i%5/4*2)}}
		node.SetPose(geom.Pose{Position: vec(float64(i%15*4), 0, float64(i/15*4)), Rotation: geom.QuatFromRotationVector(vec(r.Float64(), 6*r.Float64(), 0))})
		b.AddNode(node)
	}
	path := filepath.Join(t.TempDir(), "instances.glb")
	file := must(os.Create(path))
	must(0, b.WriteGLB(file))
	must(0, file.Close())
	return path
}

func BenchmarkInstances(b *testing.B) {
	for _, count := range []int{2, 200} {
		path := instances(b, count, 4e-4, "")
		baked, size := bake(b, path)
		b.Run(fmt.Sprint("glTF/", count), func(b *testing.B) {
			load(b, path)
			b.ReportMetric(float64(len(must(meshio.ReadNode(path, "prop0")).Triangles)+len(must(meshio.ReadNode(path, "prop1")).Triangles)), "triangles")
		})
		b.Run(fmt.Sprint("baked/", count), func(b *testing.B) {
			load(b, baked)
			b.ReportMetric(size, "bytes")
		})
	}
}

func BenchmarkTown(b *testing.B) {
	path := testfiles.Path(b, "levels/town/town_model.gltf")
	baked, size := bake(b, path)
	b.Run("glTF", func(b *testing.B) { load(b, path) })
	b.Run("baked", func(b *testing.B) {
		load(b, baked)
		b.ReportMetric(size, "bytes")
	})
}

func TestInstancesBakeToLittleMoreThanTheirMeshes(t *testing.T) {
	for _, suffix := range []string{"", "-convcol"} {
		_, two := bake(t, instances(t, 2, 0.01, suffix))
		if _, many := bake(t, instances(t, 200, 0.01, suffix)); many > two+200*400 {
			t.Errorf("2 instances%s bake to %v bytes, and 200 to %v", suffix, two, many)
		}
	}
}
