package convex

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
)

var cube = geom.Box{Min: geom.Vec3{X: -1, Y: -1, Z: -1}, Max: geom.Vec3{X: 1, Y: 1, Z: 1}}

func randomPoint(r *rand.Rand) geom.Vec3 {
	return geom.Vec3{X: r.Float64(), Y: r.Float64(), Z: r.Float64()}.Scale(2).Add(cube.Min)
}

func gridPoint(r *rand.Rand) geom.Vec3 {
	return geom.Vec3{X: float64(r.IntN(5) - 2), Y: float64(r.IntN(5) - 2), Z: float64(r.IntN(5) - 2)}.Scale(0.5)
}

// checkSolid fails unless the boundary is closed, convex, and wound outwards.
func checkSolid(t *testing.T, s *Solid) {
	t.Helper()
	var b Boundary
	b.Set(s)
	edges := map[[2]int32]int{}
	for _, face := range b.Faces {
		plane := face.Plane.Normalized()
		var area geom.Vec3
		for i, v := range face.Vertices {
			w := face.Vertices[(i+1)%len(face.Vertices)]
			edges[[2]int32{v, w}]++
			area = area.Add(b.Vertices[v].Cross(b.Vertices[w]))
			if d := plane.SignedDistance(b.Vertices[v]); math.Abs(d) > 1e-11 {
				t.Fatalf("a vertex is %g off its face", d)
			}
		}
		if area.Dot(plane.Normal) < -1e-12 {
			t.Fatal("a face is wound inwards")
		}
		if _, high := s.Extent(plane.Normal); high > plane.Offset+1e-11 {
			t.Fatalf("a corner is %g outside a face", high-plane.Offset)
		}
	}
	for edge, count := range edges {
		if count != 1 || edges[[2]int32{edge[1], edge[0]}] != 1 {
			t.Fatalf("edge %v is open or repeated", edge)
		}
	}
}

func TestCropsThroughCornersEdgesAndFaces(t *testing.T) {
	for _, test := range []struct {
		name            string
		plane           geom.Plane
		volume          float64
		vertices, faces int
	}{
		{"along a face", geom.Plane{Normal: geom.Vec3{X: 1}, Offset: 1}, 8, 8, 6},
		{"through two edges", geom.Plane{Normal: geom.Vec3{X: 1, Y: 1}}, 4, 6, 5},
		{"through three corners", geom.Plane{Normal: geom.Vec3{X: 1, Y: 1, Z: 1}, Offset: -1}, 8.0 / 6, 4, 4},
		{"the other side of them", geom.Plane{Normal: geom.Vec3{X: -1, Y: -1, Z: -1}, Offset: 1}, 40.0 / 6, 7, 7},
	} {
		var c Clipper
		s, _ := c.Intersect(NewBox(cube, 0), []Plane{NewPlane(test.plane)})
		checkSolid(t, s)
		var b Boundary
		b.Set(s)
		if math.Abs(s.Volume()-test.volume) > 1e-14 || len(b.Vertices) != test.vertices || len(b.Faces) != test.faces {
			t.Errorf("%s: volume %g, %d vertices, %d faces", test.name, s.Volume(), len(b.Vertices), len(b.Faces))
		}
	}
	var c Clipper
	c.Load(NewBox(cube, 0))
	if c.Crop(NewPlane(geom.Plane{Normal: geom.Vec3{X: 1}, Offset: -1})) {
		t.Error("a face alone counts as a solid")
	}
}

func TestHalvesSumToTheWhole(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	grid := NewGrid(cube)
	var c Clipper
	for round := range 600 {
		point := [](func(*rand.Rand) geom.Vec3){randomPoint, gridPoint}[round%2]
		s := NewBox(cube, 0)
		for range 20 {
			normal := point(r)
			if normal == (geom.Vec3{}) {
				continue
			}
			p := grid.Snap(point(r), normal)
			if round%3 == 0 {
				p = NewPlane(geom.PlaneThrough(point(r), normal))
			}
			inner, ok := c.Intersect(s, []Plane{p})
			outer, also := c.Intersect(s, []Plane{p.Flipped()})
			if !ok || !also {
				if ok == also {
					t.Fatal("the solid is on neither side")
				}
				continue
			}
			if sum := inner.Volume() + outer.Volume(); math.Abs(sum-s.Volume()) > 1e-12 {
				t.Fatalf("halves sum to %g of %g", sum, s.Volume())
			}
			if s = inner; outer.Volume() > inner.Volume() {
				s = outer
			}
			checkSolid(t, s)
		}
	}
}

func TestIntegerSideAgreesWithExpansionsAtTheLimits(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	extreme := func(limit float64) float64 { return float64(r.IntN(3)-1) * (limit - float64(r.IntN(2))) }
	for range 20000 {
		var p [4]Plane
		for i := range p {
			normal := geom.Vec3{X: extreme(maxNormal), Y: extreme(maxNormal), Z: extreme(maxNormal)}
			p[i] = Grid{unit: 0.25}.plane(normal, extreme(maxOffset))
		}
		if got, want := integerSide(&p[0], &p[1], &p[2], &p[3]), expansionSide(&p[0], &p[1], &p[2], &p[3]); got != want {
			t.Fatalf("side %d, want %d for %v", got, want, p)
		}
	}
}

func TestVoronoiCellsFillTheSolid(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var c Clipper
	for round := range 40 {
		sites := make([]geom.Vec3, 1+r.IntN(150))
		for i := range sites {
			if sites[i] = randomPoint(r); round%2 == 0 {
				sites[i] = gridPoint(r)
			}
		}
		v := Voronoi{Lattice: NewGrid(cube).Lattice(sites)}
		var sum float64
		for site := range v.Sites {
			if c.Load(NewBox(cube, 0)); v.Crop(&c, site) {
				sum += c.Volume()
				checkSolid(t, c.Solid())
			}
		}
		if math.Abs(sum-8) > 1e-11 {
			t.Fatalf("%d cells sum to %.15g", len(v.Sites), sum)
		}
	}
}

func TestOutsidePiecesAndInsideSumToTheWhole(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	grid := NewGrid(cube)
	var c Clipper
	for range 300 {
		center := randomPoint(r)
		var hole []Plane
		for range 10 {
			normal := randomPoint(r).Unit()
			hole = append(hole, grid.Snap(center.AddScaled(normal, 0.4), normal))
		}
		pieces, inside := c.AppendOutside(nil, NewBox(cube, 0), hole)
		sum := inside.Volume()
		for _, piece := range pieces {
			checkSolid(t, piece)
			sum += piece.Volume()
			if _, overlaps := c.Intersect(piece, hole); overlaps {
				t.Fatal("a piece reaches into the hole")
			}
		}
		if math.Abs(sum-8) > 1e-12 {
			t.Fatalf("pieces sum to %.15g", sum)
		}
	}
}

func BenchmarkVoronoi50(b *testing.B) {
	r := rand.New(rand.NewPCG(5, 5))
	sites := make([]geom.Vec3, 50)
	for i := range sites {
		sites[i] = randomPoint(r)
	}
	box := NewBox(cube, 0)
	var c Clipper
	for b.Loop() {
		v := Voronoi{Lattice: NewGrid(cube).Lattice(sites)}
		for site := range v.Sites {
			c.Load(box)
			v.Crop(&c, site)
			c.Solid()
		}
	}
}

func TestSolidsReadBackAndDamageIsCaught(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	var c Clipper
	c.Load(NewBox(cube, 3))
	for range 6 {
		normal := randomPoint(r).Unit()
		c.Crop(NewGrid(cube).Snap(normal.Scale(0.8), normal))
	}
	s := c.Solid()
	var w wire.Writer
	s.Encode(&w)
	if read := DecodeSolid(&wire.Reader{Data: w.Data}); !reflect.DeepEqual(read, s) {
		t.Fatalf("read %v, want %v", read, s)
	}
	for range 5000 {
		damaged := slices.Clone(w.Data)
		damaged[r.IntN(len(damaged))] = byte(r.Uint32())
		if read := DecodeSolid(&wire.Reader{Data: damaged}); read != nil && math.Abs(read.Volume()-s.Volume()) > 1e-7 {
			t.Fatalf("a damaged solid was read, with a volume of %g", read.Volume())
		}
	}
}
