package destruct_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/csg"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/polygon"
	"github.com/scree3d/scree/shape"
)

func sheet(outline []geom.Vec3, holes ...[]geom.Vec3) *mesh.Mesh {
	m := &mesh.Mesh{Vertices: outline, Triangles: must(polygon.Triangulate3(outline, holes...))}
	for _, hole := range holes {
		m.Vertices = append(m.Vertices, hole...)
	}
	return m
}

// cottage is 8 by 6 m, of single faces: no floor, a door, a window, and a roof that overhangs.
func cottage() *mesh.Mesh {
	gable := sheet([]geom.Vec3{vec(4, 0, 3), vec(4, 0, -3), vec(4, 3, -3), vec(4, 5, 0), vec(4, 3, 3)})
	slope := sheet([]geom.Vec3{vec(-4.3, 2.8, 3.3), vec(4.3, 2.8, 3.3), vec(4.3, 5, 0), vec(-4.3, 5, 0)})
	about := geom.Affine{Linear: geom.DiagonalMat3(vec(-1, 1, -1))}
	return painted(mesh.Join(
		sheet([]geom.Vec3{vec(-4, 0, 3), vec(-2, 0, 3), vec(-2, 2, 3), vec(-1, 2, 3), vec(-1, 0, 3), vec(4, 0, 3), vec(4, 3, 3), vec(-4, 3, 3)},
			[]geom.Vec3{vec(1, 1, 3), vec(2.5, 1, 3), vec(2.5, 2, 3), vec(1, 2, 3)}),
		sheet([]geom.Vec3{vec(4, 0, -3), vec(-4, 0, -3), vec(-4, 3, -3), vec(4, 3, -3)}),
		gable, gable.Transformed(about), slope, slope.Transformed(about)))
}

func TestAnOpenHouseBreaksAsWalls(t *testing.T) {
	model := cottage()
	for name, s := range map[string]*shape.Shape{
		"mesh":  must(must(shape.Mesh(model, nil)).WithAppearance(model)),
		"solid": must(shape.Solid(t.Context(), model, nil)),
	} {
		t.Run(name, func(t *testing.T) {
			w := weightless()
			house := breakable(t, w, s, fixed, destruct.Options{Pieces: 30})
			const thickness = 0.02 * 8.6
			wantNear(t, "the volume", volumeOf(house), model.Area()*thickness, 0.04*model.Area()*thickness)
			whole := drawn(house)
			inside, _ := mesh.NewIndex(whole)
			if outer, _ := areas(whole); math.Abs(outer-model.Area()) > 1e-6 || inside.Contains(vec(0, 1.5, 0)) || !inside.Contains(vec(0, 1.5, -2.9)) {
				t.Errorf("it is drawn with %v m² of its %v, or is not hollow", outer, model.Area())
			}
			if e := must(destruct.Carve(house, ball(0.5), at(0, 1.5, 0), nil)); e.Cut.Body() != 0 {
				t.Error("the air in the room was cut")
			}
			if e := must(destruct.Carve(house, box(0.5, 0.5, 0.5), at(0, 1.5, -3), discard)); len(e.Fragments) > 0 {
				t.Errorf("%d pieces were not attached", len(e.Fragments))
			} else {
				wantNear(t, "the hole", e.Chips.Volume, thickness, 1e-6)
			}
			area := 1.0
			for _, f := range must(destruct.Shatter(house, vec(0, 3, 3))).Fragments {
				outer, _ := areas(drawn(f))
				area += outer
				checkPaint(t, f)
				wantNear(t, "a fragment's density", f.Mass()/volumeOf(f), 1000, 1e-6)
			}
			wantNear(t, "the area of the fragments", area, model.Area(), 0.01)
		})
	}
}

func TestWallsWithTwoSidesKeepTheirThickness(t *testing.T) {
	solid := func(s *shape.Shape, pose geom.Pose) *mesh.Mesh {
		return must(s.Tessellate(0)).Transformed(pose.Affine())
	}
	sealed := must(csg.Subtract(t.Context(), solid(box(4, 2, 3), geom.Pose{}), solid(box(3.7, 1.7, 2.7), geom.Pose{}), nil))
	bottomless := must(csg.Subtract(t.Context(), sealed, solid(box(3.7, 1, 2.7), at(0, -2, 0)), nil))
	var seen []int32
	for i, v := range bottomless.Triangles {
		if max(bottomless.Vertices[v[0]].Y, bottomless.Vertices[v[1]].Y, bottomless.Vertices[v[2]].Y) > -2 {
			seen = append(seen, int32(i))
		}
	}
	for volume, model := range map[float64]*mesh.Mesh{sealed.Volume(): sealed, bottomless.Volume(): bottomless.Subset(seen)} {
		house := breakable(t, weightless(), must(shape.Mesh(model, nil)), fixed, destruct.Options{})
		wantNear(t, "the volume", volumeOf(house), volume, 1e-6*volume)
		wantNear(t, "the volume drawn", drawn(house).Volume(), volume, 1e-6*volume)
	}
}

func TestOnlyAThicknessHollowsWhatIsClosedOrSmall(t *testing.T) {
	crate := must(box(0.5, 0.5, 0.5).Tessellate(0))
	lidless := must(shape.Solid(t.Context(), crate.Subset([]int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}), nil))
	block := must(shape.Solid(t.Context(), crate.Transformed(geom.ScalingAffine(5)), nil))
	for _, s := range []*shape.Shape{lidless, block, box(3, 3, 3)} {
		if breakable(t, weightless(), s, fixed, destruct.Options{}).Shape() != s {
			t.Errorf("%v was given another shape", s)
		}
	}
	hollow := breakable(t, weightless(), box(0.5, 0.5, 0.5), physics.BodyOptions{}, destruct.Options{Thickness: 0.05})
	wantNear(t, "the crate's mass", hollow.Mass(), 1000*(1-0.9*0.9*0.9), 1e-6)
	walls := hollow.Shape()
	if err := destruct.Add(hollow, &destruct.Options{Thickness: 0.05, Pieces: 3}); err != nil || hollow.Shape() != walls {
		t.Errorf("adding it again changed its shape: %v", err)
	}
	if err := destruct.Add(hollow, &destruct.Options{Thickness: -1}); err == nil || !strings.Contains(err.Error(), "thickness") {
		t.Errorf("the error is %v", err)
	}
	pot := breakable(t, weightless(), shape.Must(shape.Cylinder(0.3, 0.5)), physics.BodyOptions{}, destruct.Options{Thickness: 0.02})
	want := math.Pi * (0.3*0.3 - 0.28*0.28*0.96)
	wantNear(t, "the pot's volume", volumeOf(pot), want, 0.06*want)
}

// Its windows lie just in front of the walls, and some of their frames face the wrong way.
func TestTheWallsOfARealHouseDoNotHideIt(t *testing.T) {
	parts := must(must(meshio.Open(testfiles.Path(t, "levels/town/town_model.gltf"))).Parts())
	model := parts[slices.IndexFunc(parts, func(p meshio.Part) bool { return p.Name == "House05Mesh" })].Mesh
	house := breakable(t, weightless(), must(must(shape.Mesh(model, nil)).WithAppearance(model)), fixed, destruct.Options{})
	walls, bounds := drawn(house), model.Bounds()
	index, r, hidden := must(mesh.NewIndex(walls)), rand.New(rand.NewPCG(1, 1)), 0
	for range 2000 {
		away := within(r, vec(1, 0, 1)).Unit().Scale(20)
		hit, ok := index.Raycast(geom.Ray{Origin: bounds.Center().Add(within(r, bounds.Size().Scale(0.4))).Add(away), Direction: away.Neg()}, 2)
		if ok && isInterior(walls, hit.Triangle) {
			hidden++
		}
	}
	if hidden > 10 || volumeOf(house) > bounds.Volume()/8 {
		t.Errorf("%d rays of 2000 meet the interior first, and the walls fill %v of %v m³", hidden, volumeOf(house), bounds.Volume())
	}
}

func TestTerrainThatItsPartsWouldMissIsRefused(t *testing.T) {
	const side = 50
	heights := make([]float64, side*side)
	for i := range heights {
		heights[i] = 8 * math.Sin(float64(i%side)/3) * math.Cos(float64(i/side)/3)
	}
	hills := must(shape.Mesh(must(must(shape.HeightField(geom.Vec2{X: 200, Y: 200}, side, side, heights, nil)).Tessellate(0)), nil))
	terrain := must(earth().Add(hills, &physics.BodyOptions{Motion: physics.Static}))
	err := destruct.Add(terrain, nil)
	if err == nil || !strings.Contains(err.Error(), "out of true") || terrain.Shape() != hills {
		t.Errorf("the error is %v, and the shape a %v", err, terrain.Shape())
	}
}
