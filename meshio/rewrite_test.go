package meshio_test

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// animatedCube is skinnedCube with a triangle missing, a morph target that doubles it, and a clip that takes its far joint from 4 to 6 in a second.
func animatedCube() gltfText {
	cube := skinnedCube()
	cube.accessors = strings.Replace(cube.accessors, `"count":36`, `"count":33`, 1)
	cube.add(numbersAs[float32](0, 1), "", `"componentType":5126,"type":"SCALAR","count":2`)
	cube.add(numbersAs[float32](0, 0, 4, 0, 0, 6), "", `"componentType":5126,"type":"VEC3","count":2`)
	cube.primitive = strings.TrimSuffix(cube.primitive, "}") + `,"targets":[{"POSITION":0}],"extras":{"id":7}}`
	cube.nodes += `,{"name":"lamp","extras":{"watts":60},"extensions":{"EXT_unheard_of":{"accessor":5}}}`
	cube.top += `"animations":[{"name":"stretch","samplers":[{"input":4,"output":5},{"input":4,"output":4}],
"channels":[{"sampler":0,"target":{"node":2,"path":"translation"}},{"sampler":1,"target":{"node":0,"path":"weights"}}]}],`
	return cube
}

var mending = &meshio.RewriteOptions{Edit: func(m *mesh.Mesh, _ geom.Affine, _ bool) (*mesh.Mesh, error) {
	mended, _ := m.Repaired(nil)
	return mended, nil
}}

func TestAMendedMeshStillBendsAndTheRestOfTheFileStays(t *testing.T) {
	text := animatedCube().String()
	path := rewritten(t, writeFile(t, t.TempDir(), "cube.gltf", text), "mended.gltf", mending)
	before, after := untyped(text), untyped(string(must(os.ReadFile(path))))
	for _, key := range []string{"nodes", "skins", "animations", "asset"} {
		if !reflect.DeepEqual(at(before, key), at(after, key)) {
			t.Errorf("the %s are %v", key, at(after, key))
		}
	}
	if got := at(after, "meshes", 0, "primitives", 0, "extras", "id"); got != 7.0 {
		t.Errorf("the primitive's id is %v", got)
	}
	tree := must(must(meshio.Open(path)).Tree())
	pose := tree.Rest()
	expectSolid(t, must(tree.Flatten(pose)), 8, 5)
	// Halfway, the target makes it 1.5 each way, and the joint adds 5 to its length.
	tree.Clips[0].Sample(pose, 0.5)
	expectSolid(t, must(tree.Flatten(pose)), 8, 1.5*1.5*6.5)
	if got := string(tree.Nodes[tree.Find("lamp")[0]].Extras); got != `{"watts":60}` {
		t.Errorf("the extras are %s", got)
	}
}

func TestRewritingAgainAndAgainLeavesNoWaste(t *testing.T) {
	path := rewritten(t, writeFile(t, t.TempDir(), "cube.gltf", animatedCube().String()), "cube.glb", mending)
	size := len(must(os.ReadFile(path)))
	for range 3 {
		must(must(meshio.Open(path)).Rewrite(path, mending))
	}
	if got := len(must(os.ReadFile(path))); got != size {
		t.Errorf("%d bytes became %d", size, got)
	}
}

func TestRewritingScalesSkinsAndBakesThemFor3MF(t *testing.T) {
	path := writeFile(t, t.TempDir(), "cube.gltf", elaborateCube().String())
	for _, name := range []string{"large.glb", "large.3mf"} {
		if m := must(meshio.ReadFile(rewritten(t, path, name, &meshio.RewriteOptions{Scale: 2}))); !near(m.Volume(), 8*(5+8*8)) {
			t.Errorf("%s has a volume of %v", name, m.Volume())
		}
	}
}

func TestAFileIsNotReplacedByLessThanItHolds(t *testing.T) {
	content := zipped(t, "3D/3dmodel.model", tetrahedronPart, "Metadata/slicer.config", "layers")
	path := writeFile(t, t.TempDir(), "peg.3mf", content)
	_, err := must(meshio.Open(path)).Rewrite(path, mending)
	if expectError(t, err, "settings"); string(must(os.ReadFile(path))) != content {
		t.Error("the file was changed")
	}
}

func TestRealModelsKeepTheirTreesThroughMending(t *testing.T) {
	for _, name := range []string{"gltf/CesiumMan.glb", "gltf/Fox/Fox.gltf", "gltf/RiggedFigure.glb", "gltf/SpotMeshopt.glb"} {
		path := testfiles.Path(t, name)
		var areas [2]float64
		var trees [2]string
		for i, path := range []string{path, rewritten(t, path, "out.glb", mending)} {
			tree := must(must(meshio.Open(path)).Tree())
			pose := tree.Rest()
			for _, clip := range tree.Clips {
				clip.Sample(pose, clip.Duration()/3)
			}
			m := must(tree.Flatten(pose))
			areas[i], trees[i] = m.Area(), fmt.Sprint(pose, len(tree.Clips), len(m.Materials), len(m.Triangles))
		}
		if trees[0] != trees[1] || math.Abs(areas[1]/areas[0]-1) > 1e-6 {
			t.Errorf("%s: in motion its area was %v, and is %v", name, areas[0], areas[1])
		}
	}
}
