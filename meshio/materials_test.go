package meshio_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/csg"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

func imageURI(data string) string {
	return `{"uri":"data:image/any;base64,` + base64.StdEncoding.EncodeToString([]byte(data)) + `"}`
}

const (
	webpImage = "RIFF....WEBPnever decoded"
	ktxImage  = "\xabKTX 20\xbbnever decoded"

	glassMaterial = `{"name":"glass","extras":{"price":3},"pbrMetallicRoughness":{"roughnessFactor":0.1,
"baseColorTexture":{"index":0,"texCoord":1,"extensions":{"KHR_texture_transform":{"offset":[0.5,0],"scale":[2,4]}}}},"normalTexture":{"index":1,"scale":0.2},
"extensions":{"KHR_materials_transmission":{"transmissionFactor":1,"transmissionTexture":{"index":1}}}}`
	glassTextures = `[{"sampler":0,"extensions":{"EXT_texture_webp":{"source":0}}},{"source":1,"extensions":{"KHR_texture_basisu":{"source":2}}}]`
	glassSamplers = `[{"magFilter":9728,"wrapS":33648}]`
)

// glassCube is the unit cube. Its two sets of texture coordinates are (x, y) and (y, z).
func glassCube() gltfText {
	cube := gltfCubes()["8-bit"]
	cube.accessors += `,{"bufferView":2,"componentType":5126,"type":"VEC2","count":8},{"bufferView":2,"byteOffset":4,"componentType":5126,"type":"VEC2","count":8}`
	cube.add(numbersAs[float32](cubeCorners(0, 1, 2, 3, 4, 5, 6, 7)...), `,"byteStride":12`, "")
	cube.primitive = `{"attributes":{"POSITION":0,"TEXCOORD_0":2,"TEXCOORD_1":3},"indices":1,"material":0,"extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[0]}]}}}`
	cube.nodes = `{"mesh":0}`
	cube.top = `"materials":[` + glassMaterial + `,{"name":"soot"}],"textures":` + glassTextures + `,"samplers":` + glassSamplers +
		`,"images":[` + imageURI(webpImage) + "," + imageURI(pngImage) + "," + imageURI(ktxImage) + `],"extensions":{"KHR_materials_variants":{"variants":[{"name":"burnt"}]}},`
	return cube
}

func untyped(text string) (value any) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}

// at follows names and places in untyped JSON.
func at(value any, path ...any) any {
	for _, step := range path {
		if name, ok := step.(string); ok {
			value = value.(map[string]any)[name]
		} else {
			value = value.([]any)[step.(int)]
		}
	}
	return value
}

// inlined returns a material with its textures, their samplers and the bytes of their images in place of their indices.
func inlined(doc any, name string) any {
	bytesOf := func(uri any) []byte {
		_, encoded, _ := strings.Cut(uri.(string), ",")
		return must(base64.StdEncoding.DecodeString(encoded))
	}
	var inline func(value any) any
	inline = func(value any) any {
		members, ok := value.(map[string]any)
		if !ok {
			return value
		} else if uri, ok := members["uri"]; ok {
			return bytesOf(uri)
		} else if view, ok := members["bufferView"].(float64); ok {
			offset, _ := at(doc, "bufferViews", int(view), "byteOffset").(float64)
			return bytesOf(at(doc, "buffers", 0, "uri"))[int(offset):][:int(at(doc, "bufferViews", int(view), "byteLength").(float64))]
		}
		copied := map[string]any{}
		for key, member := range members {
			if list := map[string]string{"index": "textures", "sampler": "samplers", "source": "images"}[key]; list != "" {
				member = at(doc, list, int(member.(float64)))
			}
			copied[key] = inline(member)
		}
		return copied
	}
	materials := at(doc, "materials").([]any)
	return inline(materials[slices.IndexFunc(materials, func(m any) bool { return at(m, "name") == name })])
}

func TestAGLTFMaterialPassesWholeThroughACut(t *testing.T) {
	cube := mustRead(t, "cube.gltf", glassCube().String())
	notched := must(csg.Subtract(t.Context(), cube, boxMesh(xyz(0.25, 0.5, 0.75), xyz(2, 2, 2)), nil))
	text := encoded(t, meshio.GLTF, notched)
	doc := untyped(text)
	if got, want := inlined(doc, "glass"), inlined(untyped(glassCube().String()), "glass"); !reflect.DeepEqual(got, want) {
		t.Errorf("the material is %v, and was %v", got, want)
	}
	if at(doc, "extensions", "KHR_materials_variants", "variants", 0, "name") != "burnt" || !strings.Contains(text, `"soot"`) || fmt.Sprint(at(doc, "extensionsRequired")) != "[EXT_texture_webp]" {
		t.Errorf("the variant or the required extension is lost: %s", text)
	}
	again := mustRead(t, "notched.gltf", text)
	for corner, uv := range again.TexCoords {
		material := again.Materials[again.TriangleMaterials[corner/3]]
		if material.Name != "glass" {
			continue
		}
		p, first := again.Vertices[again.Triangles[corner/3][corner%3]], again.Channels[slices.IndexFunc(again.Channels, func(c mesh.Channel) bool { return c.Name == "TEXCOORD_0" })]
		if uv != (geom.Vec2{X: 0.5 + 2*p.Y, Y: 1 - 4*p.Z}) || !slices.Equal(first.At(corner), []float32{float32(p.X), float32(p.Y)}) || string(material.ColorMap.Data) != webpImage {
			t.Fatalf("at %v the coordinates are %v and %v", p, first.At(corner), uv)
		}
	}
	if dropped := meshio.Dropped(meshio.GLB, notched); len(dropped) > 0 {
		t.Errorf("glTF is said to drop %v", dropped)
	}
	if dropped := meshio.Dropped(meshio.OBJ, notched); !slices.Equal(dropped, []string{"KHR_materials_transmission", "KHR_materials_variants", "TEXCOORD_0", "normalTexture", "samplers", "the extras of materials"}) {
		t.Errorf("OBJ is said to drop %v", dropped)
	}
}

func TestAChangedFieldOverrulesTheOriginal(t *testing.T) {
	m := mustRead(t, "cube.gltf", glassCube().String())
	m.Materials[0].Metallic, m.Materials[0].ColorMap = 0.5, nil
	material := at(untyped(encoded(t, meshio.GLTF, m)), "materials", 0)
	if fmt.Sprint(at(material, "pbrMetallicRoughness")) != "map[metallicFactor:0.5 roughnessFactor:0.1]" || at(material, "normalTexture", "scale") != 0.2 {
		t.Errorf("the material is %v", material)
	}
}

func TestTangentsTurnWithAMirror(t *testing.T) {
	m := &mesh.Mesh{Vertices: []geom.Vec3{{}, {X: 1}, {Y: 1}}, Triangles: [][3]int32{{0, 1, 2}}, Normals: slices.Repeat([]geom.Vec3{{Z: 1}}, 3)}
	m.Channels = []mesh.Channel{{Name: "TANGENT", Width: 6, Directions: true, Values: slices.Repeat([]float32{1, 0, 0, 0, 1, 0}, 3)}}
	got := mustRead(t, "a.glb", encoded(t, meshio.GLB, m.Transformed(geom.Affine{Linear: geom.DiagonalMat3(xyz(-2, 1, 1))})))
	if !slices.Equal(got.Channels[0].At(2), []float32{-1, 0, 0, 0, 1, 0}) {
		t.Errorf("the tangent and the bitangent are %v", got.Channels[0].At(2))
	}
}

func TestAnMTLKeepsItsOtherMaps(t *testing.T) {
	const library = "newmtl wood\nKd 0.5 0.5 0.5\nKs 0.3 0.3 0.3\nNi 1.25\nTr 0.25\nmap_Kd -s 2 4 ../textures/old wood.tga\nmap_Bump -bm 0.5 grain.png\nmap_Ns grain.png\ndisp gone.png\n"
	top := t.TempDir()
	for _, name := range []string{"models", "textures", "out"} {
		if err := os.Mkdir(filepath.Join(top, name), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	writeFile(t, top, "models/box.mtl", library)
	writeFile(t, top, "models/grain.png", pngImage)
	writeFile(t, top, "textures/old wood.tga", "never decoded")
	m := must(meshio.ReadFile(writeFile(t, top, "models/box.obj", "mtllib box.mtl\nusemtl wood\n"+objTriangle+"vt 0 0\nf 1/1 2/1 3/1\n")))
	m.Materials[0].Color[0] = 1

	theirs := writeFile(t, top, "out/box.mtl", "newmtl theirs\n")
	for range 2 {
		if err := meshio.WriteFile(filepath.Join(top, "out/box.obj"), m); err != nil {
			t.Fatal(err)
		}
	}
	want := strings.NewReplacer("Kd 0.5 0.5 0.5\n", "", "../textures/old wood", "box-texture0", "grain", "box-texture1").Replace(library) + "Kd 1 0.5 0.5\n"
	if got := string(must(os.ReadFile(filepath.Join(top, "out/box-2.mtl")))); !strings.HasSuffix(got, want) ||
		string(must(os.ReadFile(theirs))) != "newmtl theirs\n" || len(must(os.ReadDir(filepath.Dir(theirs)))) != 5 {
		t.Errorf("the library is\n%s", got)
	}
	material := at(untyped(encoded(t, meshio.GLTF, m)), "materials", 0)
	if at(material, "normalTexture", "scale") != 0.5 || at(material, "extensions", "KHR_materials_ior", "ior") != 1.25 || at(material, "pbrMetallicRoughness", "baseColorFactor", 3) != 0.75 {
		t.Errorf("in glTF it is %v", material)
	}
	if dropped := meshio.Dropped(meshio.GLB, m); !slices.Equal(dropped, []string{`"gone.png" (not found)`, "Ks", "TGA images", "map_Ns"}) {
		t.Errorf("glTF is said to drop %v", dropped)
	}
	if confined := must(meshio.ReadFS(os.DirFS(top), "models/box.obj")).Materials[0]; confined.ColorMap != nil || confined.NormalMap == nil {
		t.Errorf("in an FS the material is %+v", confined)
	}
}
