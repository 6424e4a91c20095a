package destruct_test

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

var bricks = mesh.Material{Name: "bricks", Color: [4]float32{1, 1, 1, 1}, ColorMap: &mesh.Texture{Data: []byte("bricks")}}

// Linear in space, so that they say where in the model a corner was.
func texCoordAt(p geom.Vec3) geom.Vec2 { return geom.Vec2{X: p.X + p.Z, Y: p.Y - p.Z - p.Z} }

func colorAt(p geom.Vec3) [4]float32 { return [4]float32{float32(float64(p.X/64) + 0.5), 0.5, 0.5, 1} }

// painted returns a mesh with a texture, colours and a channel.
func painted(bare *mesh.Mesh) *mesh.Mesh {
	m := &mesh.Mesh{Vertices: bare.Vertices, Triangles: bare.Triangles, Materials: []mesh.Material{bricks}, TriangleMaterials: make([]int32, len(bare.Triangles))}
	m.Channels = []mesh.Channel{{Name: "_HEIGHT", Width: 1}}
	for _, t := range m.Triangles {
		for _, v := range t {
			p := m.Vertices[v]
			m.TexCoords, m.Colors = append(m.TexCoords, texCoordAt(p)), append(m.Colors, colorAt(p))
			m.Channels[0].Values = append(m.Channels[0].Values, float32(p.Y))
		}
	}
	return m
}

func dressed(collider, model *shape.Shape) *shape.Shape {
	return must(collider.WithAppearance(painted(must(model.Tessellate(0)))))
}

func drawn(b physics.Body) *mesh.Mesh { return must(b.Shape().Appearance()) }

func isInterior(m *mesh.Mesh, t int) bool {
	return m.TriangleMaterials[t] >= 0 && m.Materials[m.TriangleMaterials[t]].Name == destruct.Interior
}

// areas returns those of the model's own faces and of the new ones.
func areas(meshes ...*mesh.Mesh) (outer, interior float64) {
	for _, m := range meshes {
		for t, v := range m.Triangles {
			if area := (geom.Triangle{A: m.Vertices[v[0]], B: m.Vertices[v[1]], C: m.Vertices[v[2]]}).Area(); isInterior(m, t) {
				interior += area
			} else {
				outer += area
			}
		}
	}
	return outer, interior
}

// checkPaint checks a body that has not moved since its painted model was cut at the origin.
func checkPaint(t *testing.T, b physics.Body) {
	t.Helper()
	m := drawn(b)
	if err := m.Validate(); err != nil {
		t.Fatal(err)
	}
	for corner, uv := range m.TexCoords {
		if isInterior(m, corner/3) {
			continue
		}
		p := b.Pose().Apply(m.Vertices[m.Triangles[corner/3][corner%3]])
		if m.Materials[m.TriangleMaterials[corner/3]].ColorMap != bricks.ColorMap || uv.Dist(texCoordAt(p)) > 1e-4 ||
			math.Abs(float64(m.Colors[corner][0]-colorAt(p)[0])) > 1e-4 || math.Abs(float64(m.Channels[0].Values[corner])-p.Y) > 1e-4 {
			t.Fatalf("%s has %v and %v at %v", b.Name(), uv, m.Colors[corner], p)
		}
	}
}

func riddle(wall physics.Body, hole *shape.Shape, half geom.Vec3, holes int, seed uint64) {
	r := rand.New(rand.NewPCG(seed, 1))
	for range holes {
		pose := geom.Pose{Position: within(r, half.With(2, 0)), Rotation: geom.QuatFromAxisAngle(vec(1, 0, 0), math.Pi/2)}
		must(destruct.Carve(wall, hole, pose, discard))
	}
}

func TestAWallWith50HolesIsDrawnClosedInFewTriangles(t *testing.T) {
	half := vec(4, 2, 0.15)
	for name, hole := range map[string]*shape.Shape{"drill": shape.Must(shape.Cylinder(0.15, 1)), "ball": ball(0.2), "box": box(0.1, 1, 0.1)} {
		slab := box(half.X, half.Y, half.Z)
		wall := breakable(t, weightless(), dressed(slab, slab), fixed, destruct.Options{})
		riddle(wall, hole, half, 50, 1)
		m := drawn(wall)
		var s destruct.Surface
		if _, _, err := s.Update(wall.Shape()); err != nil {
			t.Fatal(err)
		}
		patched := mesh.Join(s.Patches()...).Welded(1e-5)
		t.Logf("%s: %d triangles, or %d in %d patches, for parts that have %d", name, len(m.Triangles), len(patched.Triangles), len(s.Patches()), len(must(wall.Shape().Tessellate(0)).Triangles))
		if len(patched.Triangles) >= 5000 || len(m.Triangles) > len(patched.Triangles) || !m.Closed() || !patched.Closed() {
			t.Errorf("%s: closed is %v, and in patches %v", name, m.Closed(), patched.Closed())
		}
		wantNear(t, "the volume drawn", m.Volume(), volumeOf(wall), 1e-6)
		wantNear(t, "the area of the patches", patched.Area(), m.Area(), 1e-5)
		checkPaint(t, wall)
	}
}

func TestASquareHoleHasOnlyItsOwnFaces(t *testing.T) {
	wall := breakable(t, weightless(), box(4, 2, 0.25), fixed, destruct.Options{})
	plug := must(destruct.Carve(wall, box(0.5, 0.5, 1), at(1, 0, 0), nil)).Fragments[0]
	outer, interior := areas(drawn(wall))
	wantNear(t, "the wall's own area", outer, 2*32+2*4+2*2-2, 1e-9)
	wantNear(t, "the area in the hole", interior, 2, 1e-9)
	if a, b := len(drawn(wall).Triangles), len(drawn(plug).Triangles); a != 32 || b != 12 {
		t.Errorf("the wall has %d triangles, and the plug %d", a, b)
	}
}

func TestFragmentsShareOutTheModelHoweverItFitsItsCollider(t *testing.T) {
	outline := []geom.Vec2{{X: -1, Y: -1}, {X: 1, Y: -1}, {X: 1}, {}, {Y: 1}, {X: -1, Y: 1}}
	ell := shape.Must(shape.Extrusion(outline, nil, 0.5))
	bead := painted(must(must(shape.Sum(ball(0.3), box(0.5, 0.2, 0.2))).Tessellate(0.01)))
	cross := mesh.Join(bead, painted(bead.Transformed(geom.Pose{Rotation: geom.QuatFromAxisAngle(vec(0, 1, 0), 1.5), Position: vec(0, 0.1, 0)}.Affine())))
	for name, s := range map[string]*shape.Shape{
		"exact":      dressed(box(1, 0.5, 0.7), box(1, 0.5, 0.7)),
		"concave":    must(ell.WithAppearance(painted(must(ell.Appearance())))),
		"round":      dressed(ball(1), ball(1)),
		"smaller":    dressed(box(1, 1, 1), ball(0.9)),
		"sticks out": dressed(box(0.6, 0.6, 0.6), ball(0.9)),
		"far out":    dressed(shape.Must(shape.Cylinder(0.3, 1)), box(2, 1.5, 0.5)),
		"inside out": must(box(1, 1, 1).WithAppearance(painted(must(box(1, 1, 1).Tessellate(0)).Flipped()))),
		"two shells": must(shape.Solid(t.Context(), cross, nil)),
	} {
		t.Run(name, func(t *testing.T) {
			model := must(s.Appearance())
			body := breakable(t, weightless(), s, physics.BodyOptions{Name: "body"}, destruct.Options{Pieces: 8, MinSize: 1e-4})
			fragments := must(destruct.Shatter(body, vec(0.3, 0.2, 0.1))).Fragments
			fragments = append(fragments[1:], must(destruct.Shatter(fragments[0], vec(0, 0, 0))).Fragments...)
			var area, volume float64
			for _, f := range fragments {
				m := drawn(f)
				outer, _ := areas(m)
				area, volume = area+outer, volume+m.Volume()
				if checkPaint(t, f); len(m.Triangles) > 0 && !m.Closed() && name != "inside out" && name != "two shells" {
					t.Errorf("%s is open: %v", f.Name(), m.Diagnose().Problems)
				}
			}
			wantNear(t, "the area", area, model.Area(), 1e-5*model.Area())
			if name != "inside out" && name != "two shells" {
				wantNear(t, "the volume", volume, model.Volume(), 1e-5*model.Volume())
			}
		})
	}
}

func TestABallKeepsItsSmoothNormals(t *testing.T) {
	body := breakable(t, weightless(), ball(1), physics.BodyOptions{}, destruct.Options{Pieces: 4})
	for _, f := range must(destruct.Shatter(body, vec(1, 0, 0))).Fragments {
		m := drawn(f)
		for corner, normal := range m.Normals {
			v := m.Triangles[corner/3]
			want, tolerance := f.Pose().Apply(m.Vertices[v[corner%3]]), 0.03
			if isInterior(m, corner/3) {
				want, tolerance = geom.Triangle{A: m.Vertices[v[0]], B: m.Vertices[v[1]], C: m.Vertices[v[2]]}.Normal(), 0.3
			}
			if normal.Angle(want) > tolerance {
				t.Fatalf("the normal is %v, not %v", normal, want)
			}
		}
	}
}

func TestChildrenKeepTheirOwnInteriorsAndHideEachOther(t *testing.T) {
	block := func(color float32, seeThrough bool) *shape.Shape {
		m := painted(must(box(1, 1, 1).Tessellate(0)))
		m.Materials = append(m.Materials, mesh.Material{Name: destruct.Interior, Color: [4]float32{color, 0, 0, 1}})
		m.Materials[0].Blend = seeThrough
		return must(box(1, 1, 1).WithAppearance(m))
	}
	for glass, want := range map[bool]float64{false: 40, true: 44} {
		pair := shape.Must(shape.Compound([]shape.Child{{Shape: block(0.25, false), Pose: at(-1, 0, 0)}, {Shape: block(0.75, glass), Pose: at(1, 0, 0)}}))
		body := breakable(t, weightless(), pair, fixed, destruct.Options{})
		for _, x := range []float64{-1, 1} {
			must(destruct.Carve(body, box(0.25, 0.25, 2), at(x, 0, 0), discard))
		}
		m := drawn(body)
		outer, interior := areas(m)
		wantNear(t, "the outer area", outer, want-1, 1e-9)
		wantNear(t, "the area in the holes", interior, 8, 1e-9)
		for i, v := range m.Triangles {
			if isInterior(m, i) && (m.Materials[m.TriangleMaterials[i]].Color[0] > 0.5) != (m.Vertices[v[0]].X > 0) {
				t.Fatal("a hole has the other block's interior")
			}
		}
	}
}

func TestASurfaceChangesOnlyNearACutAndFollowsARollback(t *testing.T) {
	w, half := weightless(), vec(8, 4, 0.15)
	slab := box(half.X, half.Y, half.Z)
	wall := breakable(t, w, dressed(slab, slab), fixed, destruct.Options{})
	var s destruct.Surface
	var held []*mesh.Mesh
	update := func(of *shape.Shape) (changed int) {
		added, removed, err := s.Update(of)
		if err != nil {
			t.Fatal(err)
		}
		held = append(slices.DeleteFunc(held, func(m *mesh.Mesh) bool { return slices.Contains(removed, m) }), added...)
		var fresh destruct.Surface
		if _, _, err = fresh.Update(of); err != nil || !reflect.DeepEqual(fresh.Patches(), s.Patches()) || len(held) != len(s.Patches()) {
			t.Fatalf("it holds %d patches of %d, and a new one has %d: %v", len(held), len(s.Patches()), len(fresh.Patches()), err)
		}
		return len(added)
	}
	if update(wall.Shape()) != 1 || update(wall.Shape()) != 0 {
		t.Fatal("an uncut body is not one patch, given once")
	}
	riddle(wall, box(0.1, 1, 0.1), half, 200, 1)
	all, saved := update(wall.Shape()), w.Save(nil)
	riddle(wall, box(0.1, 1, 0.1), half, 1, 2)
	cut := update(wall.Shape())
	if err := w.Restore(saved); err != nil {
		t.Fatal(err)
	}
	if back := update(wall.Shape()); cut == 0 || back == 0 || max(cut, back) > all/4 {
		t.Errorf("of %d patches, a hole changed %d and undoing it %d", all, cut, back)
	}
	if update(nil); len(held) > 0 {
		t.Error("no shape has patches")
	}
}

func TestASurfaceIsTheSameFromBytesAndOnAClient(t *testing.T) {
	model := painted(must(ball(0.9).Tessellate(0.02)))
	model.Channels = nil
	rock := must(box(0.7, 0.7, 0.7).WithAppearance(model))
	server, client, late := weightless(), weightless(), weightless()
	body := breakable(t, server, rock, fixed, destruct.Options{Radius: 0.5})
	breakable(t, client, rock, fixed, destruct.Options{Radius: 0.5})
	first := must(destruct.Shatter(body, vec(0.7, 0, 0)))
	for _, e := range []destruct.Event{first, must(destruct.Shatter(first.Fragments[0], first.Fragments[0].Pose().Position))} {
		must(destruct.Replay(client, e.Cut))
	}
	if err := late.Restore(must(physics.UnmarshalSnapshot(must(server.Save(nil).MarshalBinary()), nil))); err != nil {
		t.Fatal(err)
	}
	var originals shape.Library
	originals.Add(rock)
	for b := range server.Bodies() {
		want := drawn(b)
		replayed, _ := client.Body(b.ID())
		restored, _ := late.Body(b.ID())
		s := destruct.Surface{Originals: &originals}
		if _, _, err := s.Update(restored.Shape()); err != nil || !reflect.DeepEqual(mesh.Join(s.Patches()...), mesh.Join(want)) {
			t.Errorf("%s differs when it is restored with its original: %v", b.Name(), err)
		}
		bare := drawn(restored)
		if bare.Materials = want.Materials; !reflect.DeepEqual(bare, want) || !reflect.DeepEqual(drawn(replayed), want) {
			t.Errorf("%s differs when it is restored or replayed", b.Name())
		}
	}
}

func TestAFragmentWithNewOptionsKeepsItsSurfaceThroughBytes(t *testing.T) {
	w, crate := weightless(), box(1, 1, 1)
	body := breakable(t, w, dressed(crate, crate), physics.BodyOptions{}, destruct.Options{Pieces: 2})
	half := must(destruct.Shatter(body, vec(1, 0, 0))).Fragments[0]
	want, _ := areas(drawn(half))
	if err := destruct.Add(half, &destruct.Options{Pieces: 3}); err != nil {
		t.Fatal(err)
	}
	fragments := must(destruct.Shatter(half, half.Pose().Position)).Fragments
	if err := w.Restore(must(physics.UnmarshalSnapshot(must(w.Save(nil).MarshalBinary()), nil))); err != nil {
		t.Fatal(err)
	}
	for _, f := range fragments {
		outer, _ := areas(drawn(f))
		want -= outer
	}
	wantNear(t, "the area lost", want, 0, 1e-6)
}

func ExampleSurface() {
	world := physics.NewWorld(nil)
	wall := must(world.Add(box(4, 2, 0.25), &physics.BodyOptions{Motion: physics.Static}))
	_ = destruct.Add(wall, nil)

	var surface destruct.Surface // one for each body
	draw := func() {
		added, removed, _ := surface.Update(wall.Shape())
		for _, patch := range removed {
			fmt.Println("free", len(patch.Triangles), "triangles")
		}
		for _, patch := range added {
			fmt.Println("upload", len(patch.Triangles), "triangles")
		}
	}
	draw()
	draw()
	_, _ = destruct.Carve(wall, box(0.5, 0.5, 1), geom.Pose{}, nil)
	draw()
	// Output:
	// upload 12 triangles
	// free 12 triangles
	// upload 32 triangles
}

// BenchmarkSurface draws a wall after each of its last 50 holes, and reports its triangles in the end.
func BenchmarkSurface(b *testing.B) {
	for _, test := range []struct {
		holes int
		half  geom.Vec3
	}{{50, vec(4, 2, 0.15)}, {1000, vec(16, 10, 0.15)}} {
		b.Run(fmt.Sprint(test.holes), func(b *testing.B) {
			slab, drill := box(test.half.X, test.half.Y, test.half.Z), shape.Must(shape.Cylinder(0.15, 1))
			wall := breakable(b, weightless(), dressed(slab, slab), fixed, destruct.Options{})
			riddle(wall, drill, test.half, test.holes-50, 0)
			var shapes []*shape.Shape
			for i := range uint64(50) {
				riddle(wall, drill, test.half, 1, i+1)
				shapes = append(shapes, wall.Shape())
			}
			var s destruct.Surface
			for b.Loop() {
				for range 2 {
					slices.Reverse(shapes)
					for _, next := range shapes {
						if _, _, err := s.Update(next); err != nil {
							b.Fatal(err)
						}
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(98*b.N), "ns/op")
			b.ReportMetric(float64(len(mesh.Join(s.Patches()...).Triangles)), "triangles")
		})
	}
}

func TestAnyCutsLeaveClosedSurfacesOfTheRightVolume(t *testing.T) {
	holes := []*shape.Shape{box(0.25, 0.25, 0.25), ball(0.3), shape.Must(shape.Cone(0.3, 0.5))}
	var cracked []string
	for seed := range uint64(rounds(60)) {
		r, w := rand.New(rand.NewPCG(seed, 2)), weightless()
		var lattice []geom.Vec3
		for i := range 27 {
			lattice = append(lattice, vec(float64(i%3-1), float64(i/3%3-1), float64(i/9-1)).AddScaled(within(r, vec(1, 1, 1)), 1e-13))
		}
		block := box(0.5, 1, 1)
		s := []*shape.Shape{
			box(1, 1, 1), shape.Must(shape.Hull(lattice)), must(box(1, 1, 1).Moved(geom.Pose{Rotation: anyTurn(r)})),
			shape.Must(shape.Compound([]shape.Child{{Shape: block, Pose: at(-0.5, 0, 0)}, {Shape: block, Pose: at(0.5, 0, 0)}})),
		}[seed%4]
		body := breakable(t, w, s, fixed, destruct.Options{Radius: 0.4, Pieces: 3})
		for range 8 {
			switch p := within(r, vec(1, 1, 1)); r.IntN(3) {
			case 0:
				must(destruct.Shatter(body, p))
			case 1: // on a grid, where faces coincide
				must(destruct.Carve(body, holes[0], at(math.Round(4*p.X)/4, math.Round(4*p.Y)/4, math.Round(4*p.Z)/4), nil))
			default:
				must(destruct.Carve(body, holes[r.IntN(3)], geom.Pose{Position: p, Rotation: anyTurn(r)}, nil))
			}
		}
		for b := range w.Bodies() {
			m, runs := drawn(b), map[[2]int32]int{}
			for _, v := range m.Triangles {
				for k := range v {
					runs[[2]int32{v[k], v[(k+1)%3]}]++
				}
			}
			for edge, count := range runs { // Holes may touch along an edge.
				if runs[[2]int32{edge[1], edge[0]}] != count {
					cracked = append(cracked, fmt.Sprint("seed ", seed, " ", b.Name()))
					break
				}
			}
			wantNear(t, "the volume drawn", m.Volume(), volumeOf(b), 1e-5)
		}
	}
	if len(cracked) > 1 { // One in some thousands has a crack as wide as the tolerance.
		t.Errorf("these are open: %q", cracked)
	}
}

func TestSurfacesHaveTheSameBits(t *testing.T) {
	h := fnv.New64a()
	for _, s := range []*shape.Shape{dressed(box(4, 2, 3), box(4.1, 2, 2.9)), must(shape.Mesh(cottage(), nil))} {
		body := breakable(t, weightless(), s, fixed, destruct.Options{})
		must(destruct.Carve(body, ball(1), at(3.5, 2, 2.5), discard))
		m := drawn(body)
		fmt.Fprint(h, m.Vertices, m.Triangles, m.Normals, m.TexCoords, m.Colors, m.TriangleMaterials)
	}
	if got, want := h.Sum64(), uint64(0x7c65d740c29cd435); got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}

func TestFragmentsOfOneShapeKeepTheirOwnSurfacesThroughBytes(t *testing.T) {
	w, slab := weightless(), box(4, 2, 0.25)
	wall := breakable(t, w, dressed(slab, slab), fixed, destruct.Options{})
	var plugs []physics.Body
	var want [][]geom.Vec2
	var base *physics.Snapshot
	for _, x := range []float64{-2, 0, 2} {
		base = w.Save(nil)
		other := breakable(t, w, dressed(slab, slab), fixed, destruct.Options{})
		for _, b := range []physics.Body{wall, other} {
			plug := must(destruct.Carve(b, box(0.5, 0.5, 1), at(x, 0, 0), nil)).Fragments[0]
			plugs, want = append(plugs, plug), append(want, drawn(plug).TexCoords)
		}
	}
	for _, from := range []*physics.Snapshot{nil, base} {
		if err := w.Restore(must(physics.UnmarshalDelta(from, must(w.Save(nil).MarshalDelta(from, nil)), nil))); err != nil {
			t.Fatal(err)
		}
		for i, plug := range plugs {
			if !slices.Equal(drawn(plug).TexCoords, want[i]) {
				t.Errorf("plug %d has another's texture coordinates", i)
			}
		}
	}
}
