package threemf

import (
	"cmp"
	"fmt"

	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/mesh"
)

// A palette gathers the properties of one mesh. A triangle has just one kind: a texture, or else colours, or else a material.
type palette struct {
	*writer
	mesh   *mesh.Mesh
	lists  []*propertyList
	byOpen map[string]*propertyList
}

// A propertyList is a group that is being written, with each member once.
type propertyList struct {
	id        int
	tag, open string
	members   []byte
	places    map[string]int
}

func (w *writer) newPalette(m *mesh.Mesh) *palette {
	return &palette{writer: w, mesh: m, byOpen: map[string]*propertyList{}}
}

// place returns the group with a tag and some attributes, and the place of a member in it.
func (p *palette) place(tag, attributes, member string) (id, place int) {
	list := p.byOpen[tag+attributes]
	if list == nil {
		list = &propertyList{id: p.newID(), tag: tag, open: tag + attributes, places: map[string]int{}}
		p.lists, p.byOpen[list.open] = append(p.lists, list), list
	}
	place, ok := list.places[member]
	if !ok {
		place = len(list.places)
		list.places[member], list.members = place, fmt.Appendf(list.members, "<%s/>\n", member)
	}
	return list.id, place
}

// properties returns the attributes that give a triangle its look.
func (p *palette) properties(triangle int) string {
	m := p.mesh
	if m.TriangleMaterials == nil && m.Colors == nil {
		return ""
	}
	material := mesh.Material{Name: "plain", Color: white}
	if m.TriangleMaterials != nil && m.TriangleMaterials[triangle] >= 0 {
		material = m.Materials[m.TriangleMaterials[triangle]]
	}
	var id int
	var places [3]int
	for k := range places {
		switch corner := 3*triangle + k; {
		case m.TexCoords != nil && material.ColorMap != nil && HoldsImage(material.ColorMap):
			uv := m.TexCoords[corner]
			id, places[k] = p.place("m:texture2dgroup", fmt.Sprintf(` texid="%d"`, p.addTexture(material.ColorMap)), fmt.Sprintf(`m:tex2coord u="%v" v="%v"`, uv.X, uv.Y))
		case m.Colors != nil:
			color := m.Colors[corner]
			for c := range color {
				color[c] *= material.Color[c]
			}
			id, places[k] = p.place("m:colorgroup", "", `m:color color="`+hexColor(color)+`"`)
		default:
			id, places[k] = p.place("basematerials", "", `base name="`+escaped(cmp.Or(material.Name, "material"))+`" displaycolor="`+hexColor(material.Color)+`"`)
			return fmt.Sprintf(` pid="%d" p1="%d"`, id, places[k])
		}
	}
	return fmt.Sprintf(` pid="%d" p1="%d" p2="%d" p3="%d"`, id, places[0], places[1], places[2])
}

func (w *writer) addTexture(t *mesh.Texture) int {
	if w.textures[t] == 0 {
		kind, styles := companion.ImageKind(t.Data, ""), map[bool]string{false: "wrap", true: "clamp"}
		name := fmt.Sprintf("3D/Textures/texture%d.%s", len(w.images), kind)
		w.textures[t], w.images = w.newID(), append(w.images, entry{name, t.Data})
		fmt.Fprintf(&w.resources, "<m:texture2d id=\"%d\" path=\"/%s\" contenttype=\"image/%s\" tilestyleu=%q tilestylev=%q/>\n", w.lastID, name, kind, styles[t.ClampU], styles[t.ClampV])
	}
	return w.textures[t]
}

// finish writes the groups, and returns the attributes of the default that an object must have if its triangles have properties.
func (p *palette) finish() string {
	for _, list := range p.lists {
		fmt.Fprintf(&p.resources, "<%s id=\"%d\">\n%s</%s>\n", list.open, list.id, list.members, list.tag)
	}
	if p.lists == nil {
		return ""
	}
	return fmt.Sprintf(` pid="%d" pindex="0"`, p.lists[0].id)
}
