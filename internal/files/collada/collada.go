// Package collada reads the geometry, nodes and materials of COLLADA 1.4 and 1.5.
//
// A skinned mesh comes in its bind pose. Errors name the line.
package collada

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/blueprint"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/internal/files/xmltree"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

const (
	maxElements = 5_000_000
	// maxTriangles counts a geometry once for each set of materials that it is given.
	maxTriangles = 20_000_000
)

type element = xmltree.Element

// A reader keeps its first error, and from then on gives empty results.
type reader struct {
	*xmltree.Document
	folder *companion.Folder
	tree   *model.Tree
	err    error

	// byID goes by the element's name too, since exporters give one id to things of different kinds.
	byID      map[[2]string]*element
	nodes     map[*element]*blueprint.Node // nil while its children are being read
	meshes    map[meshKey]*model.Mesh
	sources   map[*element]source
	arrays    map[*element][]float64
	materials map[*element]*material
	effects   map[*element]material
	images    map[*element]*mesh.Texture
	// work is the triangles made so far, and what was parsed for them.
	work int
}

// Read reads a document from text in UTF-8, or in the encoding that it declares.
func Read(text []byte, folder *companion.Folder) (*model.Tree, error) {
	text, err := xmltree.Transcode(text)
	if err != nil {
		return nil, err
	}
	d, err := xmltree.Parse(text, maxElements, blueprint.MaxDepth)
	if err != nil {
		return nil, err
	}
	if d.Root.Name != "COLLADA" {
		return nil, d.Errorf(d.Root.Start, "this is XML that starts with <%s>, and not <COLLADA>", d.Root.Name)
	}
	r := &reader{
		Document: d, folder: folder, tree: &model.Tree{}, byID: map[[2]string]*element{}, nodes: map[*element]*blueprint.Node{},
		meshes: map[meshKey]*model.Mesh{}, sources: map[*element]source{}, arrays: map[*element][]float64{},
		materials: map[*element]*material{}, effects: map[*element]material{}, images: map[*element]*mesh.Texture{},
	}
	omitted := map[string]string{
		"animation": "animations", "instance_camera": "cameras", "instance_light": "lights", "skin": "skins", "morph": "morph targets",
		"lines": "lines", "linestrips": "lines", "spline": "curves", "brep": "B-rep solids", "rigid_body": "physics", "kinematics_model": "kinematics",
	}
	for _, e := range slices.Backward(d.Elements) {
		if id := e.Value("id"); id != "" {
			r.byID[[2]string{e.Name, id}] = e
		}
		if name := omitted[e.Name]; name != "" && !slices.Contains(r.tree.Omitted, name) {
			r.tree.Omitted = append(r.tree.Omitted, name)
		}
	}
	slices.Sort(r.tree.Omitted)
	r.readAsset(d.Root.Child("asset"))
	top := r.scene()
	if r.err != nil {
		return nil, r.err
	}
	return r.tree, top.Build(r.tree)
}

func (r *reader) fail(at *element, format string, args ...any) {
	if r.err == nil {
		r.err = r.Errorf(at.Start, format, args...)
	}
}

func (r *reader) readAsset(asset *element) {
	if unit := asset.Child("unit"); unit.Value("meter") != "" {
		meter, ok := parseNumber([]byte(strings.TrimSpace(unit.Value("meter"))))
		if r.tree.Unit = meter; !ok || !(meter > 1e-30 && meter < 1e30) {
			r.fail(unit, "the unit is %q metres, which is no length", unit.Value("meter"))
		}
	}
	switch up := asset.Child("up_axis"); strings.ToUpper(up.Word()) {
	case "X_UP":
		r.tree.Up = model.XUp
	case "Z_UP":
		r.tree.Up = model.ZUp
	case "Y_UP", "":
	default:
		r.fail(up, "the up axis %.40q is not X_UP, Y_UP or Z_UP", up.Word())
	}
}

// lookUp returns the element of one of some kinds that a URL names, or nil.
func (r *reader) lookUp(link string, kinds ...string) *element {
	id := strings.TrimPrefix(strings.TrimSpace(link), "#")
	unescaped, _ := url.PathUnescape(id)
	for _, kind := range kinds {
		if found := cmp.Or(r.byID[[2]string{kind, id}], r.byID[[2]string{kind, unescaped}]); found != nil {
			return found
		}
	}
	return nil
}

// follow is lookUp for an attribute that must lead somewhere.
func (r *reader) follow(from *element, attribute string, kinds ...string) *element {
	link := from.Value(attribute)
	found := r.lookUp(link, kinds...)
	if found == nil && strings.Index(link, "#") > 0 {
		r.fail(from, "<%s> refers to %q in another document: export the model as one file", from.Name, link)
	} else if found == nil {
		r.fail(from, "<%s> refers to %q, and no <%s> has that id", from.Name, link, kinds[0])
	}
	return found
}

// parseNumber also takes a decimal comma, and what C libraries write for NaN.
func parseNumber(word []byte) (float64, bool) {
	x, err := strconv.ParseFloat(string(word), 64)
	if err != nil {
		if bytes.Contains(word, []byte(".#")) || bytes.Contains(bytes.ToLower(word), []byte("nan")) {
			return math.NaN(), true
		}
		x, err = strconv.ParseFloat(strings.Replace(string(word), ",", ".", 1), 64)
	}
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

// numbers returns the content of an element, which may be nil.
func (r *reader) numbers(e *element) (numbers []float64) {
	if e == nil {
		return nil
	}
	for word := range bytes.FieldsSeq(e.Content) {
		x, ok := parseNumber(word)
		if !ok {
			r.fail(e, "<%s> has %.40q, which is not a number", e.Name, word)
			return nil
		}
		numbers = append(numbers, x)
	}
	return numbers
}

// exactly returns the content of an element that needs so many finite numbers.
func (r *reader) exactly(count int, e *element) []float64 {
	numbers := r.numbers(e)
	if len(numbers) != count || slices.ContainsFunc(numbers, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat32) }) {
		r.fail(e, "<%s> needs %d finite numbers, and has %.60q", e.Name, count, e.Word())
		return make([]float64, count)
	}
	return numbers
}

// integer returns an attribute that is a count or a place.
func (r *reader) integer(e *element, name string, fallback int) int {
	text := strings.TrimSpace(e.Value(name))
	if text == "" {
		return fallback
	}
	n, err := strconv.ParseUint(text, 10, 30)
	if err != nil {
		r.fail(e, "the %s of <%s> is %.40q, which is not a whole number from 0 to a billion", name, e.Name, text)
		return fallback
	}
	return int(n)
}

func vec3(v []float64) geom.Vec3 { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }
