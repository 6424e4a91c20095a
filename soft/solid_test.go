package soft_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/soft"
)

func TestCubeWithSplitSeamsStaysClosed(t *testing.T) {
	material := &soft.Material{Mass: 1, Stretch: 2000, Bend: 500, SpringDamping: 1, BulkModulus: 1e4}
	for name, model := range map[string]*soft.Model{
		"cloth": must(soft.ClothFromMesh(splitCube(1), material)), "lattice": must(soft.Lattice(splitCube(1), 0.5, material)),
	} {
		eachSolver(t, func(t *testing.T, solver soft.Solver) {
			w := newWorld()
			addFloor(w)
			b := must(soft.Add(w, model, &soft.Options{Solver: solver, Position: v(0, 1, 0)}))
			run(t, w, 2, frame)
			m := b.Mesh()
			if len(m.Vertices) != 8 || !m.Closed() {
				t.Errorf("the %s has %d vertices, and closed is %v", name, len(m.Vertices), m.Closed())
			}
			near(t, name+": the volume", m.Volume(), 1, 0.05)
			near(t, name+": the base", m.Bounds().Min.Y, 0.005, 0.02)
		})
	}
}

func TestTetrahedronInAnyOrderRestsAndRecovers(t *testing.T) {
	points := []geom.Vec3{v(0, 0, 0), v(2, 0, 0), v(0, 3, 0), v(0, 0, 1)}
	material := &soft.Material{Mass: 4, Stretch: 50, BulkModulus: 1000}
	eachSolver(t, func(t *testing.T, solver soft.Solver) {
		for code := range int32(256) {
			order := [4]int32{code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6}
			if 1<<order[0]|1<<order[1]|1<<order[2]|1<<order[3] != 15 {
				continue
			}
			w := wakefulWorld(geom.Vec3{})
			b := must(soft.Add(w, must(soft.Solid(points, [][4]int32{order}, material)), &soft.Options{Solver: solver, Damping: 3}))
			run(t, w, 0.2, frame)
			if volume := b.Mesh().Volume(); math.Abs(volume-1) > 1e-12 || furthestFrom(b, points) > 1e-12 {
				t.Errorf("in the order %v it has the volume %g and moved %g", order, volume, furthestFrom(b, points))
			}
			check(t, b.SetPosition(3, v(0, 0, -0.5)))
			run(t, w, 4, frame)
			if volume := b.Mesh().Volume(); math.Abs(volume-1) > 0.01 {
				t.Errorf("in the order %v it recovers a volume of %g", order, volume)
			}
		}
	})
}

func TestBulkModulusMeansPascals(t *testing.T) {
	// With its base pinned, a tetrahedron's apex feels the pressure on a third of the base's area.
	const modulus, area, mass = 3000.0, 3.0, 1.0
	for _, solver := range []soft.Solver{soft.XPBD, soft.Implicit, soft.Explicit} {
		w := wakefulWorld(v(0, 0, -g))
		model := must(soft.Solid([]geom.Vec3{v(0, 0, 0), v(2, 0, 0), v(0, 3, 0), v(0, 0, 1)}, [][4]int32{{0, 1, 2, 3}}, &soft.Material{Mass: 4 * mass, BulkModulus: modulus}))
		b := must(soft.Add(w, model, &soft.Options{Solver: solver, Pins: []int32{0, 1, 2}, Damping: 10}))
		run(t, w, 3, 1.0/240)
		want := mass * g / (area / 3) / modulus
		near(t, solver.String()+": the strain", 1-b.Position(3).Z, want, 0.02*want)
		near(t, solver.String()+": the pins' load", pinTotal(b).Z, -4*mass*g, 0.05)
	}
}

func TestFlattenedJellySpringsBack(t *testing.T) {
	w := wakefulWorld(geom.Vec3{})
	b := must(soft.Add(w, jelly(0.3, 0.1), &soft.Options{Damping: 5}))
	for i := range b.PointCount() {
		check(t, b.SetPosition(i, b.Position(i).Mul(v(1, -0.1, 1))))
	}
	run(t, w, 3, frame)
	near(t, "the volume", b.Mesh().Volume(), 0.027, 0.05*0.027)
}

func checkLattice(t *testing.T, m *mesh.Mesh, spacing float64) {
	t.Helper()
	size, volume := m.Bounds().Size().Len(), math.Abs(m.Volume())
	model := must(soft.Lattice(m, spacing, &soft.Material{Mass: 1000 * volume, Stretch: 4e4 * spacing * size, BulkModulus: 1e5 * size, SpringDamping: 100 * spacing * size}))
	var filled float64
	for _, tet := range model.Tetrahedra {
		p, c := model.Points, tet.Corners
		filled += geom.Tetrahedron{A: p[c[0]], B: p[c[1]], C: p[c[2]], D: p[c[3]]}.SignedVolume()
	}
	near(t, "the share of the volume that the lattice has", filled/volume, 1, 0.2)

	w := newWorld()
	addFloor(w)
	lift := v(0, size/4-m.Bounds().Min.Y, 0)
	b := must(soft.Add(w, model, &soft.Options{Position: lift}))
	for i, p := range b.AppendVertices(nil) {
		if want := m.Welded(0).Vertices; i == 0 && p.Dist(want[0].Add(lift)) > 1e-9*size {
			t.Errorf("the surface starts at %v, want %v", p, want[0].Add(lift))
		}
	}
	run(t, w, 1, frame)
	near(t, "the share of its volume that the surface keeps", math.Abs(b.Mesh().Volume())/volume, 1, 0.1)
	near(t, "the surface's base", b.Mesh().Bounds().Min.Y, 0, spacing/2)
}

func TestLatticeFillsAndCarriesAMesh(t *testing.T) {
	ball := must(must(shape.Ellipsoid(v(0.3, 0.2, 0.25))).Tessellate(0.003))
	checkLattice(t, ball, 0.08)
	checkLattice(t, ball.Flipped(), 0.12)
	u := []geom.Vec2{{X: 0, Y: 0}, {X: 0.5, Y: 0}, {X: 0.5, Y: 0.4}, {X: 0.4, Y: 0.4}, {X: 0.4, Y: 0.1}, {X: 0.1, Y: 0.1}, {X: 0.1, Y: 0.4}, {X: 0, Y: 0.4}}
	checkLattice(t, must(mesh.Extrude(u, nil, 0.05)), 0.07)
}

func TestLatticeOfRealModels(t *testing.T) {
	slow(t)
	for _, name := range []string{"meshes/spot.obj", "meshes/blub.obj"} {
		m := must(meshio.ReadFile(testfiles.Path(t, name)))
		checkLattice(t, m, m.Bounds().Size().Len()/14)
	}
}

func TestBuildersMakeTheStatedSprings(t *testing.T) {
	material := &soft.Material{Mass: 6, Stretch: 1, Shear: 2, Bend: 3}
	for name, c := range map[string]struct {
		model *soft.Model
		want  [4]int // points, and then springs of each constant
	}{
		"grid": {must(soft.Cloth(geom.Vec2{X: 3, Y: 2}, 4, 3, material)), [4]int{12, 17, 12, 10}},
		"mesh": {must(soft.ClothFromMesh(&mesh.Mesh{
			Vertices: []geom.Vec3{{}, v(1, 0, 0), v(0, 1, 0), v(1, 0, 0), v(1, 1, 0), v(0, 1, 0)}, Triangles: [][3]int32{{0, 1, 2}, {3, 4, 5}},
		}, material)), [4]int{4, 5, 0, 1}},
		"rope":    {must(soft.Rope(v(0, 0, 0), v(1, 0, 0), 5, material)), [4]int{5, 4, 0, 3}},
		"lattice": {must(soft.Lattice(splitCube(1), 1, material)), [4]int{8, 18, 6, 0}},
	} {
		got := [4]int{len(c.model.Points)}
		for _, spring := range c.model.Springs {
			got[int(spring.Stiffness)]++
		}
		if got != c.want || c.model.Masses[0] != 6/float64(got[0]) {
			t.Errorf("%s: got %v and a mass of %g, want %v", name, got, c.model.Masses[0], c.want)
		}
	}
	if p := must(soft.Cloth(geom.Vec2{X: 3, Y: 2}, 4, 3, material)).Points[1+4*2]; p.Dist(v(-0.5, 0, 1)) > 1e-15 {
		t.Errorf("column 1 of row 2 is at %v", p)
	}
}

func TestRaysAndNormals(t *testing.T) {
	w, tilt := newWorld(), geom.QuatFromAxisAngle(v(0, 0, 1), 0.3)
	cloth := must(soft.Add(w, sheet(2, 9), &soft.Options{Rotation: tilt}))
	rope := must(soft.Add(w, must(soft.Rope(v(-1, 2, 0), v(1, 2, 0), 5, &soft.Material{Mass: 1, Stretch: 1})), &soft.Options{Thickness: 0.1}))
	up := tilt.Rotate(v(0, 1, 0))
	for i, normal := range cloth.AppendNormals(nil) {
		// Every ray through a vertex must hit, from either side.
		for _, side := range []float64{1, -1} {
			at := cloth.Position(i).Scale(0.999)
			hit, ok := cloth.Raycast(geom.Ray{Origin: at.AddScaled(up, side), Direction: up.Scale(-2 * side)}, 1)
			if !ok || math.Abs(hit.T-0.5) > 1e-12 || hit.Nearest != i || hit.Normal.Dist(up.Scale(side)) > 1e-12 || normal.Dist(up) > 1e-12 {
				t.Fatalf("point %d has the normal %v and the hit %+v", i, normal, hit)
			}
		}
	}
	if hit, _ := soft.Raycast(w, down(v(0.4, 5, 0.06)), 10); hit.Body != rope || math.Abs(hit.T-2.92) > 1e-12 || hit.Triangle != -1 || hit.Nearest != 3 {
		t.Errorf("the rope's hit is %+v", hit)
	}
	if hit, _ := soft.Raycast(w, down(v(0, 5, 0.5)), 10); hit.Body != cloth {
		t.Errorf("past the rope the hit is %+v", hit)
	}
	for _, miss := range []geom.Ray{down(v(3, 5, 0)), down(v(0, 20, 0)), {}, down(v(math.NaN(), 1, 0))} {
		if hit, ok := soft.Raycast(w, miss, 10); ok {
			t.Errorf("%v hits %+v", miss, hit)
		}
	}
	block := must(soft.Add(w, jelly(1, 0.5), nil))
	for i, p := range block.AppendVertices(nil) {
		if normal := block.AppendNormals(nil)[i]; normal.Dot(p.Sub(v(0.5, 0.5, 0.5)).Unit()) < 0.9 {
			t.Errorf("the normal at %v is %v", p, normal)
		}
	}
	if m := rope.Mesh(); !m.Closed() || math.Abs(m.Volume()-2*0.02) > 1e-12 {
		t.Errorf("the rope's rods have a volume of %g, and closed is %v", m.Volume(), m.Closed())
	}
}
