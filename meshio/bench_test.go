package meshio_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// torus has two triangles for each of n by n vertices, whose coordinates are 32-bit numbers.
func torus(n int32) *mesh.Mesh {
	m := &mesh.Mesh{}
	for i := range n {
		for j := range n {
			u, v := 2*math.Pi*float64(i)/float64(n), 2*math.Pi*float64(j)/float64(n)
			radius := 3 + math.Cos(v)
			m.Vertices = append(m.Vertices, xyz(float64(float32(radius*math.Cos(u))), float64(float32(math.Sin(v))), float64(float32(radius*math.Sin(u)))))
			a, b, c, d := i*n+j, i*n+(j+1)%n, (i+1)%n*n+(j+1)%n, (i+1)%n*n+j
			m.Triangles = append(m.Triangles, [3]int32{a, b, c}, [3]int32{a, c, d})
		}
	}
	return m
}

// exportedOBJ writes m as modelling programs do, to six decimals.
func exportedOBJ(m *mesh.Mesh, withAttributes bool) string {
	var text strings.Builder
	face := "f %d %d %d\n"
	for _, p := range m.Vertices {
		fmt.Fprintf(&text, "v %f %f %f\n", p.X, p.Y, p.Z)
		if withAttributes {
			fmt.Fprintf(&text, "vt %f %f\nvn %.4f %.4f %.4f\n", p.X, p.Z, p.Unit().X, p.Unit().Y, p.Unit().Z)
			face = "f %[1]d/%[1]d/%[1]d %[2]d/%[2]d/%[2]d %[3]d/%[3]d/%[3]d\n"
		}
	}
	for _, t := range m.Triangles {
		fmt.Fprintf(&text, face, t[0]+1, t[1]+1, t[2]+1)
	}
	return text.String()
}

// benchmarkFile times reading a file from the disk's cache and joining its vertices.
func benchmarkFile(b *testing.B, path string) {
	info, err := os.Stat(path)
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(info.Size())
	b.ReportAllocs()
	triangles := 0
	for b.Loop() {
		m, err := meshio.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		triangles += len(m.Triangles)
	}
	b.ReportMetric(float64(triangles)/1e6/b.Elapsed().Seconds(), "Mtriangles/s")
}

func BenchmarkRead(b *testing.B) {
	m := torus(500)
	for _, format := range allFormats {
		b.Run(string(format), func(b *testing.B) { benchmarkFile(b, writeFile(b, b.TempDir(), "torus", encoded(b, format, m))) })
	}
	b.Run("obj to six decimals", func(b *testing.B) { benchmarkFile(b, writeFile(b, b.TempDir(), "torus", exportedOBJ(m, false))) })
	b.Run("obj with attributes", func(b *testing.B) { benchmarkFile(b, writeFile(b, b.TempDir(), "torus", exportedOBJ(m, true))) })
}

func BenchmarkReadRealFile(b *testing.B) {
	for _, name := range []string{"stanford-bunny.obj", "spot.obj", "igea.ply", "xarm-link3.stl"} {
		b.Run(name, func(b *testing.B) { benchmarkFile(b, filepath.Join(testfiles.Path(b, "meshes"), name)) })
	}
}
