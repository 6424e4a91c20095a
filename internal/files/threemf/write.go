package threemf

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/internal/files/srgb"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// A writer gathers the resources of a model part. Each has an id, and must come before whatever uses it.
type writer struct {
	resources bytes.Buffer
	lastID    int
	objects   map[*model.Mesh]int
	textures  map[*mesh.Texture]int
	images    []entry
}

type entry struct {
	name string
	data []byte
}

// HoldsImage reports whether 3MF can hold a texture's kind of image.
func HoldsImage(t *mesh.Texture) bool {
	kind := companion.ImageKind(t.Data, "")
	return kind == "png" || kind == "jpeg"
}

// Write writes the scene of a tree that has no skins, copies or clips. Each root is an item, and
// each node with children an object of components. It keeps the tree's unit if 3MF has a name for it.
func Write(out io.Writer, t *model.Tree) error {
	w := &writer{objects: map[*model.Mesh]int{}, textures: map[*mesh.Texture]int{}}
	unit, frame := "meter", t.Frame()
	for name, metres := range metresIn {
		if metres == t.Unit {
			unit, frame = name, (&model.Tree{Up: t.Up}).Frame()
		}
	}
	ids := make([]int, len(t.Nodes)) // 0 for a node with nothing to show
	for _, i := range slices.Backward(t.Descendants(t.Roots...)) {
		n := &t.Nodes[i]
		var components []byte
		for _, child := range n.Children {
			components = appendUse(components, "component", ids[child], t.Nodes[child].Local())
		}
		if ids[i] = w.addMesh(n.Mesh, n.Label()); components != nil {
			components = append(appendUse(nil, "component", ids[i], geom.IdentityAffine()), components...)
			ids[i] = w.newID()
			fmt.Fprintf(&w.resources, "<object id=\"%d\" name=\"%s\" type=\"model\">\n<components>\n%s</components>\n</object>\n", ids[i], escaped(n.Name), components)
		}
	}
	var items []byte
	for _, root := range t.Roots {
		items = appendUse(items, "item", ids[root], frame.Mul(t.Nodes[root].Local()))
	}
	text := fmt.Appendf(nil, "%s<model unit=%q xmlns=%q xmlns:m=%q>\n<resources>\n%s</resources>\n<build>\n%s</build>\n</model>\n",
		xml.Header, unit, coreSpace, materialSpace, w.resources.Bytes(), items)
	return writePackage(out, text, w.images)
}

func (w *writer) newID() int {
	w.lastID++
	return w.lastID
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // A builder never fails.
	return out.String()
}

func appendUse(text []byte, tag string, object int, a geom.Affine) []byte {
	if object == 0 {
		return text
	}
	if text = fmt.Appendf(text, `<%s objectid="%d"`, tag, object); a != geom.IdentityAffine() {
		var words []string
		for _, v := range []geom.Vec3{a.Linear.Column(0), a.Linear.Column(1), a.Linear.Column(2), a.Offset} {
			words = append(words, fmt.Sprint(v.X, v.Y, v.Z))
		}
		text = fmt.Appendf(text, " transform=%q", strings.Join(words, " "))
	}
	return append(text, "/>\n"...)
}

func hexColor(c [4]float32) string { return fmt.Sprintf("#%X", srgb.Bytes(c)) }

// addMesh returns the id of a mesh's object, or 0 if it has no triangles.
func (w *writer) addMesh(source *model.Mesh, name string) int {
	if id, ok := w.objects[source]; ok || source == nil {
		return id
	}
	// 3MF joins triangles by their vertices' numbers alone, and allows none that has collapsed.
	m := source.Surface.Welded(0)
	paint := w.newPalette(m)
	var triangles []byte
	for i, t := range m.Triangles {
		if t[0] != t[1] && t[1] != t[2] && t[2] != t[0] {
			triangles = fmt.Appendf(triangles, "<triangle v1=\"%d\" v2=\"%d\" v3=\"%d\"%s/>\n", t[0], t[1], t[2], paint.properties(i))
		}
	}
	if w.objects[source] = 0; triangles == nil {
		return 0
	}
	fallback := paint.finish()
	w.objects[source] = w.newID()
	fmt.Fprintf(&w.resources, "<object id=\"%d\" name=\"%s\" type=\"model\"%s>\n<mesh>\n<vertices>\n", w.lastID, escaped(name), fallback)
	for _, p := range m.Vertices {
		fmt.Fprintf(&w.resources, "<vertex x=\"%v\" y=\"%v\" z=\"%v\"/>\n", p.X, p.Y, p.Z)
	}
	fmt.Fprintf(&w.resources, "</vertices>\n<triangles>\n%s</triangles>\n</mesh>\n</object>\n", triangles)
	return w.lastID
}

func writePackage(out io.Writer, text []byte, images []entry) error {
	const opc = "http://schemas.openxmlformats.org/package/2006/"
	relations := func(kind string, targets ...entry) []byte {
		text := fmt.Appendf(nil, "%s<Relationships xmlns=%q>\n", xml.Header, opc+"relationships")
		for i, target := range targets {
			text = fmt.Appendf(text, "<Relationship Id=\"rel%d\" Target=\"/%s\" Type=%q/>\n", i, target.name, kind)
		}
		return append(text, "</Relationships>\n"...)
	}
	root := entry{usualModelPart, text}
	entries := []entry{{"[Content_Types].xml", []byte(xml.Header + `<Types xmlns="` + opc + `content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
<Default Extension="png" ContentType="image/png"/>
<Default Extension="jpeg" ContentType="image/jpeg"/>
</Types>
`)}, {"_rels/.rels", relations(modelRelation, root)}, root}
	if images != nil {
		entries = append(append(entries, entry{"3D/_rels/3dmodel.model.rels", relations(textureRelation, images...)}), images...)
	}
	archive := zip.NewWriter(out)
	for _, e := range entries {
		file, err := archive.Create(e.name)
		if err != nil {
			return err
		}
		if _, err := file.Write(e.data); err != nil {
			return err
		}
	}
	return archive.Close()
}
