package robot

import (
	"encoding/xml"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A node is an element as encoding/xml reads it, which checks the files apart from this package's reader.
type node struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []node     `xml:",any"`
}

func readXML(t *testing.T, path string) (root node) {
	t.Helper()
	if err := xml.Unmarshal(must(os.ReadFile(path)), &root); err != nil {
		t.Fatal(err)
	}
	return root
}

// find returns the elements with a name, at any depth.
func (n node) find(name string) (found []node) {
	for _, child := range n.Children {
		if child.XMLName.Local == name {
			found = append(found, child)
		}
		found = append(found, child.find(name)...)
	}
	return found
}

func (n node) get(name string) string {
	for _, a := range n.Attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (n node) numbers(names ...string) (values []float64) {
	for _, name := range names {
		for word := range strings.FieldsSeq(n.get(name)) {
			values = append(values, must(strconv.ParseFloat(word, 64)))
		}
	}
	return values
}

func (n node) tensor() []float64 { return n.numbers("ixx", "iyy", "izz", "ixy", "ixz", "iyz") }

func checkNumbers(t *testing.T, what string, tolerance float64, got []float64, want ...float64) {
	t.Helper()
	size := 0.0
	for _, x := range want {
		size = max(size, math.Abs(x))
	}
	for i := range want {
		if len(got) != len(want) || math.Abs(got[i]-want[i]) > tolerance*size {
			t.Fatalf("%s: got %v, want %v", what, got, want)
		}
	}
}

func ell(scale float64) *mesh.Mesh {
	m := must(mesh.Extrude([]geom.Vec2{{}, {X: 3}, {X: 3, Y: 1}, {X: 1, Y: 1}, {X: 1, Y: 3}, {Y: 3}}, nil, 0.5))
	return m.Transformed(geom.Affine{Linear: geom.IdentityMat3().Scale(scale)})
}

func bodyOf(t *testing.T, m *mesh.Mesh) *Body {
	b := &Body{Name: "ell", Visual: m}
	b.Parts = must(decompose.Mesh(t.Context(), m, nil)).Meshes()
	var err error
	if b.MassProperties, _, err = decompose.MassProperties(t.Context(), m, 1000); err != nil {
		t.Fatal(err)
	}
	return b
}

func primitiveBody(p decompose.Primitive) *Body {
	return &Body{Primitives: []decompose.Primitive{p}, MassProperties: must(shapeOf(p)).MassProperties(1000)}
}

// export writes both formats, and returns their folder and their contents.
func export(t *testing.T, b *Body) (folder string, urdf, mjcf node) {
	t.Helper()
	folder = t.TempDir()
	if err := b.WriteURDF(filepath.Join(folder, "a&b.urdf"), nil); err != nil {
		t.Fatal(err)
	}
	if err := b.WriteMJCF(filepath.Join(folder, "a&b.xml"), nil); err != nil {
		t.Fatal(err)
	}
	return folder, readXML(t, filepath.Join(folder, "a&b.urdf")), readXML(t, filepath.Join(folder, "a&b.xml"))
}

func TestEachPartHasItsOwnFileAndTheMassIsTheModels(t *testing.T) {
	for _, scale := range []float64{1, 1e-3} {
		folder, urdf, mjcf := export(t, bodyOf(t, ell(scale)))
		var files []string
		for _, collision := range urdf.find("collision") {
			files = append(files, collision.find("mesh")[0].get("filename"))
		}
		for _, asset := range mjcf.find("mesh") {
			files = append(files, asset.get("file"))
		}
		if len(files) != 4 || len(mjcf.find("geom")) != 2 {
			t.Fatalf("the parts are %v", files)
		}
		cube, volume := scale*scale*scale, 0.0
		for _, file := range files {
			parts := must(meshio.ReadParts(filepath.Join(folder, file)))
			if m := parts[0].Mesh; len(parts) != 1 || !filepath.IsLocal(file) || len(m.Vertices) < 4 || !m.Convex(1e-9*scale) {
				t.Errorf("%s is not one convex solid, named by a relative path", file)
			}
			volume += parts[0].Mesh.Volume()
		}
		checkNumbers(t, "volume", 1e-6, []float64{volume}, 10*cube)

		// By parallel axes from a 3x1 and a 1x2 bar, x and z each spread 217/60 and share -9/5.
		k := 1000 * cube * scale * scale
		spread, shared, thick := k*217/60, k*9/5, k*5/12
		checkNumbers(t, "mass", 1e-11, urdf.find("mass")[0].numbers("value"), 5000*cube)
		checkNumbers(t, "centre", 1e-11, urdf.find("origin")[0].numbers("xyz"), 1.1*scale, 0, 1.1*scale)
		checkNumbers(t, "inertia", 1e-11, urdf.find("inertia")[0].tensor(), spread+thick, 2*spread, spread+thick, 0, shared, 0)

		inertial := mjcf.find("inertial")[0]
		q, moments := inertial.numbers("quat"), vec3(inertial.numbers("diaginertia"))
		turn := geom.Pose{Rotation: geom.Quat{W: q[0], X: q[1], Y: q[2], Z: q[3]}}
		i := geom.MassProperties{Inertia: geom.DiagonalMat3(moments)}.Moved(turn).Inertia
		checkNumbers(t, "mass", 1e-11, inertial.numbers("mass"), 5000*cube)
		checkNumbers(t, "inertia", 1e-10, []float64{i.X.X, i.Y.Y, i.Z.Z, i.X.Y, i.X.Z, i.Y.Z}, spread+thick, 2*spread, spread+thick, 0, shared, 0)
	}
}

func TestThinPlateKeepsItsMomentsPossible(t *testing.T) {
	for size := 1.0; size < 2; size += 0.07 {
		_, urdf, mjcf := export(t, primitiveBody(decompose.Primitive{Kind: decompose.Box, HalfExtents: geom.Vec3{X: size / 7, Y: 1.0 / 3, Z: 1e-9}}))
		for _, m := range [][]float64{urdf.find("inertia")[0].tensor(), mjcf.find("inertial")[0].numbers("diaginertia")} {
			if m[0] <= 0 || m[0]+m[1] < m[2] {
				t.Fatalf("the moments are %v", m)
			}
		}
	}
}

func TestEachFormatGetsItsOwnConventions(t *testing.T) {
	box := primitiveBody(decompose.Primitive{Kind: decompose.Box, HalfExtents: geom.Vec3{X: 0.1, Y: 0.2, Z: 0.3}})
	box.Name, box.Primitives[0].Pose.Rotation = "a&b<c \"é\"", geom.Quat{Y: 0.6, W: 0.8}
	_, urdf, mjcf := export(t, box)
	rod := decompose.Primitive{Kind: decompose.Cylinder, Radius: 0.5, HalfHeight: 2}
	_, lyingURDF, lyingMJCF := export(t, primitiveBody(rod))
	_, uprightURDF, uprightMJCF := export(t, primitiveBody(rod).ZUp())
	rod.Kind = decompose.Capsule
	_, capsuleURDF, capsuleMJCF := export(t, primitiveBody(rod).ZUp())
	for _, c := range [][2]string{
		{urdf.get("name"), box.Name},
		{urdf.find("box")[0].get("size"), "0.2 0.4 0.6"},
		{urdf.find("mass")[0].get("value"), "48"},
		{urdf.find("inertia")[0].get("ixx"), "2.08"},
		{urdf.find("inertia")[0].get("iyy"), "1.6"},
		{urdf.find("inertia")[0].get("izz"), "0.8"},
		{urdf.find("origin")[1].get("rpy"), "0 1.28700221759 0"},
		{mjcf.find("body")[0].get("name"), box.Name},
		{mjcf.find("compiler")[0].get("angle"), "radian"},
		{mjcf.find("geom")[0].get("size"), "0.1 0.2 0.3"},
		{mjcf.find("geom")[0].get("quat"), "0.8 0 0.6 0"},
		{mjcf.find("inertial")[0].get("diaginertia"), "2.08 1.6 0.8"},
		{lyingURDF.find("cylinder")[0].get("length"), "4"},
		{lyingURDF.find("origin")[1].get("rpy"), "-1.57079632679 0 0"},
		{lyingMJCF.find("geom")[0].get("size"), "0.5 2"},
		{lyingMJCF.find("geom")[0].get("quat"), "0.707106781187 -0.707106781187 0 0"},
		{uprightURDF.find("origin")[1].get("rpy"), "0 0 0"},
		{uprightURDF.find("inertia")[0].get("izz"), strconv.FormatFloat(125*math.Pi, 'g', 12, 64)},
		{uprightMJCF.find("geom")[0].get("quat"), "1 0 0 0"},
		{capsuleURDF.find("origin")[3].get("xyz"), "0 0 2"},
		{capsuleURDF.find("sphere")[1].get("radius"), "0.5"},
		{capsuleMJCF.find("geom")[0].get("type"), "capsule"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestZUpTurnsPartsAndMassAlike(t *testing.T) {
	b := bodyOf(t, ell(1).Transformed(geom.Pose{Position: geom.Vec3{Y: 5}, Rotation: geom.QuatFromAxisAngle(geom.Vec3{X: 1, Y: 2, Z: 3}, 0.7)}.Affine()))
	turned := b.ZUp()
	got := mesh.Join(turned.Parts...).MassProperties(1000)
	off := got.Inertia.Sub(turned.MassProperties.Inertia)
	if got.Center.Dist(turned.MassProperties.Center) > 1e-6 || math.Abs(got.Center.Z-b.MassProperties.Center.Y) > 1e-6 || off.X.Len()+off.Y.Len()+off.Z.Len() > 1e-2 {
		t.Errorf("the parts have %+v, and the body %+v", got, turned.MassProperties)
	}
}

func TestRollPitchYawKeepsEveryRotation(t *testing.T) {
	if got := fromRollPitchYaw(geom.Vec3{X: math.Pi / 2, Z: math.Pi / 2}).Rotate(geom.Vec3{Z: 1}); got.Dist(geom.Vec3{X: 1}) > 1e-15 {
		t.Errorf("a roll and then a yaw take Z to %v", got)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 1000 {
		angles := geom.Vec3{X: 7 * random.Float64(), Y: 7 * random.Float64(), Z: 7 * random.Float64()}
		if i%2 == 0 {
			angles.Y = math.Pi/2*float64(i%4-1) + math.Pow(10, -20*random.Float64())
		}
		q := fromRollPitchYaw(angles)
		if off := fromRollPitchYaw(rollPitchYaw(q)).Mul(q.Inverse()).Angle(); off > 1e-13 {
			t.Fatalf("%v comes back %v off", angles, off)
		}
	}
}

func TestWhatASimulatorWouldRefuseIsNotWritten(t *testing.T) {
	for want, spoil := range map[string]func(*Body){
		"no parts":           func(b *Body) { b.Parts = nil },
		"encloses no volume": func(b *Body) { b.Parts[1] = b.Parts[1].Subset([]int32{0}) },
		"mass is 0":          func(b *Body) { b.MassProperties.Mass = 0 },
		"not finite":         func(b *Body) { b.MassProperties.Center.X = math.NaN() },
		"no solid has":       func(b *Body) { b.MassProperties.Inertia = geom.DiagonalMat3(geom.Vec3{X: 1, Y: 1, Z: 3}) },
		`called "cone"`:      func(b *Body) { b.Primitives = []decompose.Primitive{{Kind: "cone"}} },
		"out.urdf.parts":     func(b *Body) { b.Visual = &mesh.Mesh{Triangles: [][3]int32{{0, 1, 2}}} },
	} {
		b, folder := bodyOf(t, ell(1)), t.TempDir()
		spoil(b)
		if err := b.WriteURDF(filepath.Join(folder, "out.urdf"), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
		if left := must(os.ReadDir(folder)); len(left) > 0 {
			t.Errorf("%s: %v is left behind", want, left)
		}
	}
}
