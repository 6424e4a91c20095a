package pile_test

import (
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"github.com/scree3d/scree/cmd/scree/internal/pile"
	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func worldOf(t *testing.T, m *mesh.Mesh, maxParts, count int) *physics.World {
	t.Helper()
	solid, err := pile.Solid(t.Context(), m, &decompose.Options{MaxParts: maxParts, Tolerance: new(0.02)})
	must(t, err)
	world := physics.NewWorld(nil)
	must(t, pile.Add(world, []*shape.Shape{solid}, count, 1))
	return world
}

// checkLanding steps a pile, and requires that it ends on the floor and not in it.
func checkLanding(t *testing.T, world *physics.World, steps int) {
	t.Helper()
	for range steps {
		must(t, world.Step(1.0/60))
	}
	lowest := math.Inf(1)
	for body := range world.Bodies() {
		if body.Motion() == physics.Dynamic {
			lowest = min(lowest, body.Bounds().Min.Y)
		}
	}
	if t.Logf("the lowest point is at y = %.2g", lowest); math.Abs(lowest) > 0.005 {
		t.Error("that is over 5 mm from the floor")
	}
}

func TestTheBuiltInModelIsConcaveAndLands(t *testing.T) {
	m, err := pile.Tetrapod(t.Context())
	must(t, err)
	if hull := shape.Must(shape.Hull(m.Vertices)); !m.Closed() || m.Volume() > 0.7*hull.MassProperties(1).Volume {
		t.Errorf("closed: %v, with a volume of %v in a hull of %v", m.Closed(), m.Volume(), hull.MassProperties(1).Volume)
	}
	checkLanding(t, worldOf(t, m, 4, 6), 240)
}

func TestAnyBoxIsSizedWeighedAndStartsClear(t *testing.T) {
	box, err := shape.Must(shape.Box(geom.Vec3{X: 1, Y: 2, Z: 4})).Tessellate(0)
	must(t, err)
	for _, scale := range []float64{1e-9, 1, 1e20} {
		moved := box.Transformed(geom.Affine{Linear: geom.IdentityMat3().Scale(scale), Offset: geom.Vec3{X: 1024 * scale}})
		world := worldOf(t, moved, 32, 100)
		must(t, world.Step(1.0/60))
		if contacts := world.AppendContacts(nil); len(contacts) > 0 && contacts[0].Distance < 0 || world.BodyCount() != 101 {
			t.Errorf("scale %v: %d bodies start with %d contacts", scale, world.BodyCount(), len(contacts))
		}
		i := 0
		for body := range world.Bodies() {
			if body.Motion() != physics.Dynamic {
				continue
			}
			if want := fmt.Sprint("drop", i); body.Name() != want || math.Abs(body.Mass()-125) > 1e-6 {
				t.Fatalf("scale %v: %s weighs %v, want %s at 125 kg", scale, body.Name(), body.Mass(), want)
			}
			i++
		}
	}
}

func TestThreadsDoNotChangeAPile(t *testing.T) {
	if testing.Short() {
		t.Skip("steps three piles")
	}
	m, err := pile.Tetrapod(t.Context())
	must(t, err)
	hashes := map[uint64][]int{}
	for _, threads := range []int{1, 2, 7} {
		solid, err := pile.Solid(t.Context(), m, &decompose.Options{MaxParts: 4, MaxVertices: 12, Threads: threads})
		must(t, err)
		world := physics.NewWorld(&physics.WorldOptions{Threads: threads})
		must(t, pile.Add(world, []*shape.Shape{solid}, 80, 1))
		for range 90 {
			must(t, world.Step(1.0/60))
		}
		hashes[world.Hash()] = append(hashes[world.Hash()], threads)
	}
	if len(hashes) != 1 {
		t.Errorf("threads by hash: %v", hashes)
	}
}

func TestASheetLands(t *testing.T) {
	sheet := &mesh.Mesh{Vertices: []geom.Vec3{{}, {X: 3}, {Z: 2}}, Triangles: [][3]int32{{0, 1, 2}}}
	checkLanding(t, worldOf(t, sheet, 32, 3), 300)
}

func TestAMeshWithNoSizeIsRefused(t *testing.T) {
	point := &mesh.Mesh{Vertices: []geom.Vec3{{X: 1}}, Triangles: [][3]int32{{0, 0, 0}}}
	if _, err := pile.Solid(t.Context(), point, nil); err == nil {
		t.Error("a point was accepted")
	}
}

func TestRealModelsEndOnTheFloor(t *testing.T) {
	if testing.Short() {
		t.Skip("decomposes every model")
	}
	paths, err := filepath.Glob(testfiles.Path(t, "meshes/*"))
	if err != nil || len(paths) == 0 {
		t.Fatal("no models:", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			m, err := meshio.ReadFile(path)
			must(t, err)
			if len(m.Triangles) > 20000 {
				t.Skip("too slow to weigh here")
			}
			checkLanding(t, worldOf(t, m, 2, 4), 240)
		})
	}
}
