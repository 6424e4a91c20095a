package stage

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/shape"
)

func cube(t testing.TB) *Geometry {
	t.Helper()
	g, err := OfShape(shape.Must(shape.Box(geom.Vec3{X: 1, Y: 1, Z: 1})))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// send encodes a picture, and returns its header and the words after its geometries.
func send(t *testing.T, e *Encoder, view *View, p *Picture) (h header, rest []uint32) {
	t.Helper()
	message, err := e.Encode(Frame{View: view, Picture: p})
	if err != nil {
		t.Fatal(err)
	}
	end := 4 + binary.LittleEndian.Uint32(message)
	if err := json.Unmarshal(message[4:end], &h); err != nil || end%4 != 0 {
		t.Fatalf("a header that ends at %d: %v", end, err)
	}
	for word := range slices.Chunk(message[end:], 4) {
		rest = append(rest, binary.LittleEndian.Uint32(word))
	}
	for _, g := range h.Geometries {
		rest = rest[9*g.Vertices+g.Triangles+g.Edges:]
	}
	for _, texture := range h.Textures {
		rest = rest[(texture.Size+3)/4:]
	}
	if want := 3*h.Batches + 8*h.Instances + 8*h.Strokes; len(rest) != want {
		t.Fatalf("%d words follow the geometries, and the header says %d", len(rest), want)
	}
	return h, rest
}

func TestACubeHasSharpFacesAndTwelveEdges(t *testing.T) {
	if g := cube(t); len(g.vertices) != 24 || len(g.triangles) != 36 || len(g.edges) != 24 || g.Colored() {
		t.Errorf("%d vertices, %d corners, %d ends of edges", len(g.vertices), len(g.triangles), len(g.edges))
	}
}

func TestACrowdGetsCoarserBallsThatStaySmooth(t *testing.T) {
	ball := shape.Must(shape.Sphere(1))
	fine, _ := OfShape(ball)
	coarse, _ := OfShapeInCrowd(ball)
	// A closed surface with no crease has half as many vertices as triangles, and two more.
	if triangles := len(coarse.triangles) / 3; 2*len(coarse.triangles) > len(fine.triangles) || len(coarse.vertices) > triangles {
		t.Errorf("%d triangles and %d vertices, from %d triangles", triangles, len(coarse.vertices), len(fine.triangles)/3)
	}
}

func TestGeometryIsSentOnceAndDrawnInBatches(t *testing.T) {
	var e Encoder
	var p Picture
	a, b := cube(t), cube(t)
	for i := range 1000 {
		p.Add([]*Geometry{a, b}[i%2], geom.Pose{}, Look{Color: Nth(i)})
	}
	p.Add(a, geom.Pose{}, Look{Style: Wire})
	p.Arrow(geom.Vec3{}, geom.Vec3{Y: 1}, Red)
	h, words := send(t, &e, nil, &p)
	if want := []uint32{1, 0, 500, 1, uint32(Wire), 1, 2, 0, 500}; len(h.Geometries) != 2 || !slices.Equal(words[:9], want) {
		t.Errorf("%d geometries, batches %v", len(h.Geometries), words[:9])
	}

	p.Clear()
	p.Add(a, geom.Pose{}, Look{})
	var dropped []uint32
	for range keptFrames + 1 {
		if h, _ = send(t, &e, nil, &p); len(h.Geometries) > 0 {
			t.Fatal("a geometry was sent again")
		}
		dropped = append(dropped, h.Dropped...)
	}
	if !slices.Equal(dropped, []uint32{2}) {
		t.Errorf("dropped %v", dropped)
	}
}

func TestASheetSendsOnlyItsVerticesAgain(t *testing.T) {
	var e Encoder
	var p Picture
	sheet := NewSheet([][3]int32{{0, 1, 2}}, nil)
	p.Add(&sheet.Geometry, geom.Pose{}, Look{})
	for _, want := range [][3]int{{3, 3, 6}, {3, 0, 0}} {
		sheet.Place([]geom.Vec3{{}, {Z: 1}, {X: 1}})
		if h, _ := send(t, &e, nil, &p); len(h.Geometries) != 1 || want != [3]int{h.Geometries[0].Vertices, h.Geometries[0].Triangles, h.Geometries[0].Edges} {
			t.Errorf("sent %v, want %v", h.Geometries, want)
		}
	}
	if normal := sheet.vertices[0].normal; normal != [3]float32{0, 1, 0} {
		t.Errorf("normal %v", normal)
	}
}

func TestATextureIsSentOnceForAllThatShareIt(t *testing.T) {
	image := &mesh.Texture{Data: []byte("image")}
	m := &mesh.Mesh{
		Vertices: []geom.Vec3{{}, {X: 1}, {Y: 1}, {X: 1, Y: 1}, {X: 2}}, Triangles: [][3]int32{{0, 1, 2}, {1, 3, 2}, {1, 4, 3}},
		TexCoords: make([]geom.Vec2, 9), TriangleMaterials: []int32{0, -1, 1},
		Materials: []mesh.Material{{Color: [4]float32{1, 0, 0, 1}, ColorMap: image}, {Color: [4]float32{0, 1, 0, 1}, ColorMap: image}},
	}
	var e Encoder
	var p Picture
	p.Add(OfMesh(m), geom.Pose{}, Look{Color: Own})
	p.Add(OfMesh(m), geom.Pose{}, Look{Color: Own})
	h, _ := send(t, &e, nil, &p)
	patches := h.Geometries[1].Patches
	if len(h.Textures) != 1 || len(patches) != 2 || patches[0].Corners != 6 || patches[0].Maps[0] != h.Textures[0].ID || patches[1].Maps[0] != 0 {
		t.Fatalf("textures %v, patches %+v", h.Textures, patches)
	}
	p.Clear()
	if next, _ := send(t, &e, &View{}, &p); !slices.Contains(next.Dropped, h.Textures[0].ID) {
		t.Errorf("dropped only %v", next.Dropped)
	}
}

func TestSettingsGoByTextAndOutliveTheirControls(t *testing.T) {
	unit, size, settings := Menu("Unit", "m", "m", "in"), Slider("Size", 1, 0, 9, 1, ""), Settings{"Other": "5"}
	unit.Choose("in")
	if controls := []*Control{unit, size}; !settings.Note(controls) || settings.Note(controls) || len(settings) != 2 {
		t.Errorf("noted %v", settings)
	}
	reordered := Menu("Unit", "m", "in", "ft", "m")
	if settings.Apply([]*Control{reordered}); reordered.Text() != "in" {
		t.Errorf("the unit is %s", reordered.Text())
	}
}

func TestCopiesShareAGeometryHoweverTheyAreTurned(t *testing.T) {
	m := &mesh.Mesh{Vertices: []geom.Vec3{{X: 1}, {Y: 2}, {Z: 3}}, Triangles: [][3]int32{{0, 1, 2}}}
	wardrobe := Wardrobe{}
	for i := range 40 {
		turn := geom.Pose{Position: geom.Vec3{X: 5}, Rotation: geom.QuatFromAxisAngle(geom.Vec3{X: 1, Y: 2, Z: 3}.Unit(), float64(i))}
		at := turn.Affine().Mul(geom.Affine{Linear: geom.DiagonalMat3(geom.Vec3{X: 2, Y: 1, Z: []float64{3, -3}[i%2]})})
		placed := wardrobe.Place(m, at)
		v := placed.Geometry.vertices[2].position
		got := placed.Pose.Apply(placed.Geometry.center.Add(geom.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}))
		if want := at.Apply(m.Vertices[2]); got.Dist(want) > 1e-5 {
			t.Errorf("copy %d has a corner at %v, not %v", i, got, want)
		}
	}
	if len(wardrobe) != 2 {
		t.Errorf("%d geometries for a mesh and its mirror image", len(wardrobe))
	}
}

func TestAMillimetreSurvivesFarFromTheOrigin(t *testing.T) {
	var p Picture
	far := geom.Vec3{X: 1e7}
	p.Add(cube(t), geom.Pose{Position: far.Add(geom.Vec3{X: 0.001})}, Look{})
	h, words := send(t, &Encoder{}, &View{Bounds: geom.BoxOf(far).Grown(1)}, &p)
	if x := h.View.Origin[0] + float64(math.Float32frombits(words[3])); math.Abs(x-1e7-0.001) > 1e-7 {
		t.Errorf("drawn at %f", x)
	}
}

func TestAControlStaysInItsRange(t *testing.T) {
	c := Slider("n", 2, 1, 5, 1, "")
	for _, step := range []struct {
		set, want float64
		changed   bool
	}{{2, 2, false}, {9, 5, true}, {math.NaN(), 5, false}, {math.Inf(-1), 1, true}} {
		if c.Set(step.set); c.Value != step.want || Changed(c) != step.changed || Changed(c) {
			t.Errorf("%+v: got %v", step, c.Value)
		}
	}
}

func TestVectorsRoundToTheirSize(t *testing.T) {
	if got := Vector(geom.Vec3{X: -1e-17, Y: 1.23456, Z: 100000.0123}, 2, "m"); got != "0, 1.235, 100000.012 m" {
		t.Error(got)
	}
}

func await[T any](j *Job[T]) (value T, ready bool, err error) {
	for j.Busy() {
		value, ready, err = j.Poll()
		time.Sleep(time.Millisecond)
	}
	return value, ready, err
}

func TestOnlyTheLatestJobCounts(t *testing.T) {
	var j Job[int]
	endless := func(ctx context.Context, _ func(float64)) (int, error) {
		<-ctx.Done()
		return 1, ctx.Err()
	}
	j.Start(t.Context(), endless)
	j.Start(t.Context(), func(context.Context, func(float64)) (int, error) { return 2, errors.New("overtaken, yet run") })
	j.Start(t.Context(), func(context.Context, func(float64)) (int, error) { return 3, nil })
	if value, ready, err := await(&j); value != 3 || !ready || err != nil {
		t.Errorf("got %v, %v, %v", value, ready, err)
	}

	j.Start(t.Context(), endless)
	j.Cancel()
	if _, ready, err := await(&j); ready || err != nil {
		t.Errorf("a cancelled job gave %v, %v", ready, err)
	}

	j.Start(t.Context(), func(context.Context, func(float64)) (int, error) { panic("oops") })
	if _, _, err := await(&j); err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("a panic gave %v", err)
	}
}
