package meshio_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// A gltfText is a document with one buffer and one mesh of one primitive. Its fields are pieces of JSON.
type gltfText struct {
	buffer                                  string
	views, accessors, primitive, nodes, top string
	uri                                     string
}

func (g gltfText) String() string {
	if g.uri == "" {
		g.uri = "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString([]byte(g.buffer))
	}
	return fmt.Sprintf(`{%s"asset":{"version":"2.0"},"buffers":[{"uri":%q,"byteLength":%d}],"bufferViews":[%s],"accessors":[%s],
		"meshes":[{"primitives":[%s]}],"nodes":[%s]}`, g.top, g.uri, len(g.buffer), g.views, g.accessors, g.primitive, g.nodes)
}

// add appends data to the buffer as a view of its own, with an accessor on it if fields are given.
func (g *gltfText) add(data, viewFields, accessorFields string) {
	view := strings.Count(g.views, "{")
	g.views = strings.TrimPrefix(g.views+fmt.Sprintf(`,{"buffer":0,"byteOffset":%d,"byteLength":%d%s}`, len(g.buffer), len(data), viewFields), ",")
	g.buffer += data
	if accessorFields != "" {
		g.accessors = strings.TrimPrefix(g.accessors+fmt.Sprintf(`,{"bufferView":%d,%s}`, view, accessorFields), ",")
	}
}

func numbersAs[T uint8 | uint16 | uint32 | float32](numbers ...int32) string {
	values := make([]T, len(numbers))
	for i, n := range numbers {
		values[i] = T(n)
	}
	return pack(binary.LittleEndian, values)
}

// cubeCorners returns the coordinates of those corners of the unit cube.
func cubeCorners(corners ...int32) (coordinates []int32) {
	for _, i := range corners {
		coordinates = append(coordinates, i&1, i>>1&1, i>>2)
	}
	return coordinates
}

const (
	floatPositions = `"componentType":5126,"type":"VEC3","count":8`
	mirroredNodes  = `{"name":"parent","translation":[10,0,0],"children":[1]},{"name":"cube","mesh":0,"scale":[-2,1,3]}`
)

// gltfCubes returns the unit cube, mirrored and moved by its nodes, in every way of storing it.
func gltfCubes() map[string]gltfText {
	var indices []int32
	for _, t := range sampleBox().Triangles {
		indices = append(indices, t[:]...)
	}
	corners := cubeCorners(0, 1, 2, 3, 4, 5, 6, 7)
	cubes := map[string]gltfText{}
	define := func(name, primitive string, steps ...func(*gltfText)) {
		g := gltfText{primitive: `{"attributes":{"POSITION":0}` + primitive + `}`, nodes: mirroredNodes}
		for _, step := range steps {
			step(&g)
		}
		cubes[name] = g
	}
	view := func(data, viewFields, accessorFields string) func(*gltfText) {
		return func(g *gltfText) { g.add(data, viewFields, accessorFields) }
	}
	scalars := func(data string, componentType, count int) func(*gltfText) {
		return view(data, "", fmt.Sprintf(`"componentType":%d,"type":"SCALAR","count":%d`, componentType, count))
	}
	const indexed = `,"indices":1`
	positions, byteIndices := view(numbersAs[float32](corners...), "", floatPositions), scalars(numbersAs[uint8](indices...), 5121, 36)
	define("8-bit", indexed, positions, byteIndices)
	define("16-bit", indexed, positions, scalars(numbersAs[uint16](indices...), 5123, 36))
	define("32-bit", indexed, positions, scalars(numbersAs[uint32](indices...), 5125, 36))
	define("no indices", "", view(numbersAs[float32](cubeCorners(indices...)...), "", `"componentType":5126,"type":"VEC3","count":36`))
	define("strip", indexed+`,"mode":5`, positions, scalars(numbersAs[uint8](6, 7, 2, 3, 1, 7, 5, 6, 4, 2, 0, 1, 4, 5), 5121, 14))
	define("fans", indexed+`,"mode":6},{"attributes":{"POSITION":0},"indices":2,"mode":6`, positions,
		scalars(numbersAs[uint8](0, 2, 3, 1, 5, 4, 6, 2), 5121, 8), scalars(numbersAs[uint8](7, 6, 4, 5, 1, 3, 2, 6), 5121, 8))
	var interleaved, quantized string
	for i := range int32(8) {
		interleaved += numbersAs[float32](9, 9, 9) + numbersAs[float32](cubeCorners(i)...)
		quantized += strings.ReplaceAll(numbersAs[uint8](cubeCorners(i)...), "\x01", "\xff") + "\x00"
	}
	define("stride", indexed, view(interleaved, `,"byteStride":24`, floatPositions+`,"byteOffset":12`), byteIndices)
	define("quantized", indexed, view(quantized, `,"byteStride":4`, `"componentType":5121,"normalized":true,"type":"VEC3","count":8`), byteIndices)
	define("sparse", indexed, view(numbersAs[float32](cubeCorners(0, 1, 2, 0, 4, 5, 6, 0)...), "",
		floatPositions+`,"sparse":{"count":2,"indices":{"bufferView":2,"componentType":5123},"values":{"bufferView":3}}`),
		byteIndices, view(numbersAs[uint16](3, 7), "", ""), view(numbersAs[float32](cubeCorners(3, 7)...), "", ""))
	return cubes
}

func TestGLTFObeysTransformsAndAccessors(t *testing.T) {
	for name, cube := range gltfCubes() {
		t.Run(name, func(t *testing.T) {
			m := mustRead(t, "cube.gltf", cube.String())
			if expectSolid(t, m, 8, 6); m.Bounds() != (geom.Box{Min: xyz(8, 0, 0), Max: xyz(10, 1, 3)}) {
				t.Errorf("the bounds are %v", m.Bounds())
			}
		})
	}
}

func TestGLTFMeshAppearsOnceForEachNode(t *testing.T) {
	cube := gltfCubes()["8-bit"]
	cube.nodes += `,{"name":"copy","mesh":0}`
	expectSolid(t, mustRead(t, "cubes.gltf", cube.String()), 16, 7)

	path := writeFile(t, t.TempDir(), "cubes.gltf", cube.String())
	for name, volume := range map[string]float64{"parent": 6, "cube": 6, "copy": 1} {
		m, err := meshio.ReadNode(path, name)
		if err != nil {
			t.Fatal(err)
		}
		expectSolid(t, m, 8, volume)
	}
	_, err := meshio.ReadNode(path, "barrel")
	expectError(t, err, `"parent", "cube", "copy"`)
}

// skinnedCube has its far face tied to a joint that stands 4 along z.
func skinnedCube() gltfText {
	cube := gltfCubes()["8-bit"]
	cube.add(strings.Repeat(numbersAs[uint8](0, 0, 0, 0), 4)+strings.Repeat(numbersAs[uint8](1, 0, 0, 0), 4), "", `"componentType":5121,"type":"VEC4","count":8`)
	cube.add(strings.Repeat(numbersAs[float32](1, 0, 0, 0), 8), "", `"componentType":5126,"type":"VEC4","count":8`)
	cube.primitive = `{"attributes":{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3},"indices":1}`
	cube.nodes = `{"mesh":0,"skin":0,"translation":[50,0,0]},{"children":[2]},{"translation":[0,0,4]}`
	cube.top = `"skins":[{"joints":[1,2]}],`
	return cube
}

func TestGLTFSkinPosesTheMeshInPlaceOfItsNode(t *testing.T) {
	m := mustRead(t, "cube.gltf", skinnedCube().String())
	if expectSolid(t, m, 8, 5); m.Bounds().Max != xyz(1, 1, 5) {
		t.Errorf("the bounds are %v", m.Bounds())
	}
}

func TestGLTFFaultsAreNamed(t *testing.T) {
	cube := gltfCubes()["8-bit"].String()
	for _, fault := range [][3]string{
		{`{"asset"`, `{"extensionsRequired":["KHR_draco_mesh_compression"],"asset"`, "KHR_draco_mesh_compression"},
		{`{"asset"`, `{"extensionsRequired":["EXT_unheard_of"],"asset"`, "EXT_unheard_of"},
		{`"2.0"`, `"1.0"`, "asset.version"},
		{`"count":8`, `"count":4000000000`, "accessors[0]"},
		{`"count":8`, `"count":7`, "is 7, but there are 7 vertices"},
		{`"count":36`, `"count":900000000`, "limit"},
		{`"byteLength":132`, `"byteLength":4000000000`, "buffers[0] is cut short"},
		{`"children":[1]`, `"children":[0,1]`, "loop"},
		{`"mesh":0`, `"mesh":3`, "nodes[1].mesh"},
		{`"scale":[-2,1,3]`, `"scale":[-2,1]`, "nodes[1]: scale"},
		{`"nodes"`, `nodes`, "line 2"},
	} {
		_, err := readAs("cube.gltf", strings.Replace(cube, fault[0], fault[1], 1))
		expectError(t, err, "cube.gltf", fault[2])
	}
}

func TestOnlyAModelsOwnKindsOfFileAreReadOutsideItsFolder(t *testing.T) {
	cube, outside := gltfCubes()["8-bit"], t.TempDir()
	folder := filepath.Join(outside, "model")
	if err := os.Mkdir(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	other, private := writeFile(t, outside, "cube.bin", cube.buffer), writeFile(t, outside, "notes.txt", cube.buffer)
	writeFile(t, folder, "my cube.bin", cube.buffer)
	errorFor := map[string]string{"my%20cube.bin": "", "my cube.bin": "", "absent.bin": "absent.bin",
		"../cube.bin": "", "%2e%2e/cube.bin": "", `..\cube.bin`: "", "../notes.txt": "outside", other: "outside", "file://" + other: "outside"}
	if os.Symlink(private, filepath.Join(folder, "link.bin")) == nil {
		errorFor["link.bin"] = "outside"
	}
	for uri, want := range errorFor {
		cube.uri = uri
		if _, err := meshio.ReadFile(writeFile(t, folder, "cube.gltf", cube.String())); want != "" {
			expectError(t, err, "buffers[0]", want)
		} else if err != nil {
			t.Error(err)
		}
	}
	cube.uri = "../cube.bin"
	writeFile(t, folder, "cube.gltf", cube.String())
	_, err := meshio.ReadFS(os.DirFS(outside), "model/cube.gltf")
	expectError(t, err, "buffers[0]", "outside")
}

// elaborateCube uses every feature that moves or colours a vertex.
func elaborateCube() gltfText {
	cube := skinnedCube()
	cube.add(strings.Repeat(numbersAs[float32](1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1), 2), "", `"componentType":5126,"type":"MAT4","count":2`)
	cube.primitive = `{"attributes":{"POSITION":0,"NORMAL":0,"COLOR_0":3,"JOINTS_0":2,"WEIGHTS_0":3},"indices":1,"mode":4,"targets":[{"POSITION":0}]}`
	cube.nodes += `,{"mesh":0,"weights":[1],"rotation":[0,0,0,1],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}}`
	cube.top = `"scene":0,"scenes":[{"nodes":[0,3]}],"skins":[{"joints":[1,2],"inverseBindMatrices":4}],`
	return cube
}

func TestGLTFInstancesAndMorphWeights(t *testing.T) {
	// The skinned cube of volume 5, and eight copies of one that its morph target doubles in size.
	if m := mustRead(t, "cube.gltf", elaborateCube().String()); len(m.Triangles) != 9*12 || !near(m.Volume(), 5+8*8) {
		t.Errorf("%d triangles, volume %v", len(m.Triangles), m.Volume())
	}
}

// Random bytes seldom leave JSON whole, so this spoils each number and each key in turn.
func TestGLTFWithAnyFieldSpoiledIsValidOrRefused(t *testing.T) {
	number, key := regexp.MustCompile(`[:\[,](-?[\d.]+)`), regexp.MustCompile(`"(\w+)":`)
	cubes := gltfCubes()
	for _, text := range []string{elaborateCube().String(), cubes["sparse"].String(), cubes["stride"].String(), encoded(t, meshio.GLTF, texturedBox(t))} {
		spoil := func(pattern *regexp.Regexp, values ...string) {
			for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
				for _, value := range values {
					m, err := readAs("cube.gltf", text[:at[2]]+value+text[at[3]:])
					if err == nil && m.Validate() != nil {
						t.Errorf("%s at byte %d: %v", value, at[2], m.Validate())
					}
				}
			}
		}
		spoil(number, "-1", "0", "1", "2", "5", "5121", "5126", "4294967296", "9223372036854775807", "1e308", "null")
		spoil(key, "unknown")
	}
}

func TestGLTFShowsWhatAViewerWould(t *testing.T) {
	cube := gltfCubes()["8-bit"]
	const first, second = `{"name":"box","mesh":0},`, `"mesh":0,"translation":[5,0,0]`
	for nodes, volume := range map[string]float64{
		first + `{"children":[2],"extensions":{"KHR_node_visibility":{"visible":false}}},{` + second + `}`: 1,
		first + `{` + second + `,"extensions":{"KHR_node_visibility":{}}}`:                                 2,
		first + `{` + second + `,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"_ID":0}}}}`:       9,
		first + `{"name":"box_00-convcolonly",` + second + `},{"name":"UCX_box_00",` + second + `}`:        1,
		first + `{"name":"wall_00-convcolonly",` + second + `}`:                                            2,
		`{"children":[1.0]},{"mesh":0e0}`:                                                                  1,
		``:                                                                                                 1,
	} {
		cube.nodes = nodes
		if m := mustRead(t, "a.gltf", strings.Replace(cube.String(), `"count":8`, `"count":8.0`, 1)); !near(m.Volume(), volume) {
			t.Errorf("%s: the volume is %v", nodes, m.Volume())
		}
	}
}

func TestAPiecesColliderMovesWithItInGodot(t *testing.T) {
	parts := meshio.ColliderParts(meshio.Godot, "piece", sampleBox(), []*mesh.Mesh{sampleBox()})
	parts[0].Pivot = xyz(1, 1, 1)
	path := filepath.Join(t.TempDir(), "piece.glb")
	if err := meshio.WriteParts(path, parts); err != nil {
		t.Fatal(err)
	}
	expectSolid(t, must(meshio.ReadFile(path)), 8, 24)
	tree := must(must(meshio.Open(path)).Tree())
	pose := tree.Rest()
	pose[tree.Find("piece")[0]].Translation.X += 10
	if got := must(tree.Flatten(pose, tree.Find("piece_00-convcolonly")...)).Bounds(); got != (geom.Box{Min: xyz(10, 0, 0), Max: xyz(12, 3, 4)}) {
		t.Errorf("the collider is in %v", got)
	}
}

func TestMeshoptGivesTheModelThatWasPacked(t *testing.T) {
	got, want := must(meshio.ReadFile(testfiles.Path(t, "gltf/SpotMeshopt.glb"))), must(meshio.ReadFile(testfiles.Path(t, "gltf/SpotQuantized.glb")))
	if len(got.Triangles) != len(want.Triangles) || !got.Closed() || math.Abs(got.Volume()/want.Volume()-1) > 1e-3 {
		t.Errorf("%d triangles of volume %v, and unpacked %d of %v", len(got.Triangles), got.Volume(), len(want.Triangles), want.Volume())
	}
}
