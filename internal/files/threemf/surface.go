package threemf

import (
	"cmp"
	"encoding/hex"
	"encoding/xml"
	"path"
	"slices"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/internal/files/srgb"
	"github.com/scree3d/scree/mesh"
)

// A group is a list of properties: materials, colours, or places on a texture.
type group struct {
	materials []*mesh.Material
	colors    [][4]float32
	texCoords []geom.Vec2
	texture   *mesh.Material
}

// startProperty reads a group of properties or one of its members, and passes over any other element.
func (p *part) startProperty(name string) {
	switch name {
	case "basematerials", "colorgroup", "texture2dgroup":
		p.declare()
		p.group = &group{texture: p.textures[p.text("texid")]}
		p.groups[p.text("id")] = p.group
	case "compositematerials", "multiproperties":
		p.omitted["mixed materials"] = true
	case "texture2d":
		p.declare()
		p.textures[p.text("id")] = p.readTexture()
	}
	if p.group == nil {
		return
	}
	switch name {
	case "base":
		p.declare()
		color := p.color("displaycolor")
		p.group.materials = append(p.group.materials, &mesh.Material{Name: p.text("name"), Color: color, Blend: color[3] < 1})
	case "color":
		p.store(1)
		p.group.colors = append(p.group.colors, p.color("color"))
	case "tex2coord":
		p.store(1)
		p.group.texCoords = append(p.group.texCoords, geom.Vec2{X: p.number("u", p.text("u")), Y: p.number("v", p.text("v"))})
	}
}

var white = [4]float32{1, 1, 1, 1}

// color reads #RRGGBB or #RRGGBBAA. Anything else is white, as the shape is good without it.
func (p *part) color(name string) [4]float32 {
	channels, err := hex.DecodeString(strings.TrimPrefix(p.text(name), "#") + "FF")
	if err != nil || len(channels) < 4 {
		return white
	}
	return srgb.Decode([4]float64{float64(channels[0]), float64(channels[1]), float64(channels[2]), float64(channels[3])}, 255)
}

func (p *part) readTexture() *mesh.Material {
	name := p.text("path")
	data, ok := p.images[partKey(name)]
	if !ok {
		data, _ = p.load(name) // One that is missing is noted below.
		p.images[partKey(name)] = data
	}
	m := &mesh.Material{Name: strings.TrimSuffix(path.Base(name), path.Ext(name)), Color: white}
	if companion.ImageKind(data, "") == "" {
		m.Original = &mesh.Original{Missing: []string{name}}
	} else {
		m.ColorMap = &mesh.Texture{Data: data, Name: path.Base(name), ClampU: p.text("tilestyleu") == "clamp", ClampV: p.text("tilestylev") == "clamp"}
	}
	return m
}

// A surface is the mesh of the object that is being read.
type surface struct {
	mesh.Mesh
	// group and index are the property of a triangle that has none of its own.
	group, index string
	places       map[*mesh.Material]int32
}

func (p *part) addVertex() {
	p.store(1)
	p.surface.Vertices = append(p.surface.Vertices, geom.Vec3{X: p.number("x", p.text("x")), Y: p.number("y", p.text("y")), Z: p.number("z", p.text("z"))})
}

func (p *part) addTriangle() {
	p.store(3)
	s := p.surface
	var t [3]int32
	for k, name := range [3]string{"v1", "v2", "v3"} {
		v, _ := p.index(name, p.text(name), len(s.Vertices))
		t[k] = int32(v)
	}
	if slices.ContainsFunc(p.tag.Attr, func(a xml.Attr) bool { return len(a.Name.Local) > len("pid") }) {
		p.omitted["a slicer's painting"] = true
	}
	s.Triangles = append(s.Triangles, t)
	g := p.groups[cmp.Or(p.text("pid"), s.group)]
	if g == nil {
		return
	}
	material, first := g.texture, cmp.Or(p.text("p1"), s.index)
	for k, name := range [3]string{"p1", "p2", "p3"} {
		i, ok := p.index(name, cmp.Or(p.text(name), first), max(len(g.materials), len(g.colors), len(g.texCoords)))
		corner := 3*(len(s.Triangles)-1) + k
		switch {
		case !ok:
		case i < len(g.colors):
			s.Colors = append(padded(s.Colors, corner, white), g.colors[i])
		case i < len(g.texCoords):
			s.TexCoords = append(padded(s.TexCoords, corner, geom.Vec2{}), g.texCoords[i])
		case k == 0:
			material = g.materials[i]
		}
	}
	if material == nil {
		return
	}
	place, ok := s.places[material]
	if !ok {
		place = int32(len(s.Materials))
		s.Materials, s.places[material] = append(s.Materials, *material), place
	}
	s.TriangleMaterials = append(padded(s.TriangleMaterials, len(s.Triangles)-1, -1), place)
}

func padded[T any](list []T, length int, filler T) []T {
	for len(list) < length {
		list = append(list, filler)
	}
	return list
}

// finish returns the mesh with only the vertices that it uses, or nil if it has no triangles.
func (s *surface) finish() *mesh.Mesh {
	if len(s.Triangles) == 0 {
		return nil
	}
	if s.Colors != nil {
		s.Colors = padded(s.Colors, 3*len(s.Triangles), white)
	}
	if s.TexCoords != nil {
		s.TexCoords = padded(s.TexCoords, 3*len(s.Triangles), geom.Vec2{})
	}
	if s.TriangleMaterials != nil {
		s.TriangleMaterials = padded(s.TriangleMaterials, len(s.Triangles), -1)
	}
	all := make([]int32, len(s.Triangles))
	for t := range all {
		all[t] = int32(t)
	}
	return s.Subset(all)
}
