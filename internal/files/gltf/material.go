package gltf

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/mesh"
)

// A carried is a material on its way from one file to another: the Content of its mesh.Original.
type carried struct {
	// asRead has the fields that were given to the material, to tell later which have been changed.
	asRead mesh.Material
	layout texLayout
	// content is the JSON, with a *carriedTexture in place of the index of each texture.
	content  object
	variants []carriedVariant
}

type carriedVariant struct {
	content object
	names   []string
}

// A carriedTexture is the JSON of a texture, with its sampler and each *mesh.Texture in place of their indices.
type carriedTexture struct {
	content object
	// shown is the likeliest of its images to be understood.
	shown   *mesh.Texture
	missing []string
}

func carriedBy(m mesh.Material) *carried {
	if m.Original == nil {
		return nil
	}
	c, _ := m.Original.Content.(*carried)
	return c
}

// IsOriginOf reports whether a material was read from glTF, which therefore holds all of it.
func IsOriginOf(m mesh.Material) bool { return carriedBy(m) != nil }

func layoutOf(m mesh.Material) texLayout {
	if c := carriedBy(m); c != nil {
		return c.layout
	}
	return texLayout{}
}

// looks is the untyped part of a file that materials are made from, and what has been made.
type looks struct {
	Materials, Textures, Samplers, Extensions any

	materials map[string]mesh.Material
	contents  map[int]*mesh.Original // with the JSON as Content
	textures  map[int]*carriedTexture
	images    map[int]*mesh.Texture
}

// material returns that of a primitive, with its variants.
func (f *File) material(p *Primitive) (mesh.Material, error) {
	source, err := item(f.Materials, "materials", *p.Material)
	if err != nil {
		return mesh.Material{}, err
	}
	if f.looks == nil {
		f.looks = &looks{}
		if err := decodeUntyped(f.text, f.looks); err != nil {
			return mesh.Material{}, err
		}
	}
	mappings := p.Extensions.Variants.Mappings
	return remember(&f.looks.materials, fmt.Sprint(*p.Material, mappings), func() mesh.Material {
		original := &mesh.Original{}
		c := &carried{content: f.carry(*p.Material, original)}
		for _, mapping := range mappings {
			variant := carriedVariant{content: f.carry(mapping.Material, original)}
			for _, i := range mapping.Variants {
				name, _ := objectAt(member(f.looks.Extensions, variantsExtension, "variants"), i)["name"].(string)
				variant.names = append(variant.names, name)
			}
			c.variants, original.Features = append(c.variants, variant), append(original.Features, variantsExtension)
		}
		f.readFields(source, c, original)
		m := c.asRead
		original.Content, m.Original = c, original
		return m
	}), nil
}

const variantsExtension = "KHR_materials_variants"

// isTextureUse reports whether a member of a material lays on a texture. By glTF's custom, so extensions too, its name says so.
func isTextureUse(parent object, name string) bool {
	return strings.HasSuffix(name, "Texture") && member(parent[name], "index") != nil
}

// carry returns a material's JSON with its textures in it, and notes what is special about it or could not be had.
func (f *File) carry(index int, notes *mesh.Original) object {
	known := remember(&f.looks.contents, index, func() *mesh.Original { return f.readContent(index) })
	notes.Features, notes.Missing = append(notes.Features, known.Features...), append(notes.Missing, known.Missing...)
	return known.Content.(object)
}

func (f *File) readContent(index int) *mesh.Original {
	content := cloned(objectAt(f.looks.Materials, index))
	notes := &mesh.Original{Content: content}
	extensions, _ := content["extensions"].(object)
	for _, name := range slices.Sorted(maps.Keys(extensions)) {
		// One that also has data at the top of the file points into that. The tree names it as omitted.
		if member(f.looks.Extensions, name) != nil {
			delete(extensions, name)
		} else {
			notes.Features = append(notes.Features, name)
		}
	}
	if content["extras"] != nil {
		notes.Features = append(notes.Features, "the extras of materials")
	}
	eachMember(content, func(parent object, name string) {
		if !isTextureUse(parent, name) {
			return
		}
		index := indexOf(member(parent[name], "index"))
		texture := remember(&f.looks.textures, index, func() *carriedTexture { return f.readTexture(index) })
		if notes.Missing = append(notes.Missing, texture.missing...); texture.shown == nil {
			delete(parent, name)
			return
		}
		setMember(parent, texture, name, "index")
		sampler := texture.content["sampler"]
		const nearest, mirrored = 9728, 33648
		if indexOf(member(sampler, "magFilter")) == nearest || indexOf(member(sampler, "wrapS")) == mirrored || indexOf(member(sampler, "wrapT")) == mirrored {
			notes.Features = append(notes.Features, "samplers")
		}
	})
	return notes
}

func (f *File) readTexture(index int) *carriedTexture {
	t := &carriedTexture{content: cloned(objectAt(f.looks.Textures, index))}
	sampler := objectAt(f.looks.Samplers, indexOf(t.content["sampler"]))
	if delete(t.content, "sampler"); sampler != nil {
		t.content["sampler"] = sampler
	}
	resolve := func(holder object) bool {
		source := indexOf(holder["source"])
		image := remember(&f.looks.images, source, func() *mesh.Texture { return f.readImage(source) })
		if image.Data == nil {
			t.missing = append(t.missing, cmp.Or(image.Name, fmt.Sprintf("images[%d]", source)))
			return false
		}
		if holder["source"] = image; t.shown == nil {
			t.shown = &mesh.Texture{Data: image.Data, Name: image.Name, ClampU: indexOf(sampler["wrapS"]) == wrapClamp, ClampV: indexOf(sampler["wrapT"]) == wrapClamp}
		}
		return true
	}
	if t.content["source"] != nil && !resolve(t.content) {
		delete(t.content, "source")
	}
	extensions, _ := t.content["extensions"].(object)
	for _, name := range slices.Sorted(maps.Keys(extensions)) {
		if member(extensions[name], "source") != nil && !resolve(extensions[name].(object)) {
			delete(extensions, name)
		}
	}
	return t
}

// readImage gives an image no data if it is missing, since the geometry is good without it.
func (f *File) readImage(index int) *mesh.Texture {
	source, err := item(f.Images, "images", index)
	if err != nil {
		return &mesh.Texture{}
	}
	image := &mesh.Texture{Name: source.Name}
	switch {
	case source.BufferView != nil:
		image.Data, _, err = f.view(*source.BufferView)
	case strings.HasPrefix(source.URI, "data:"):
		image.Data, err = f.resource(source.URI)
	default:
		image.Name = fileName(source.URI)
		image.Data = f.folder.Image("", image.Name)
	}
	if err != nil || companion.ImageKind(image.Data, image.Name) == "" {
		image.Data = nil
	}
	return image
}

// readFields fills in what a mesh.Material can say. It has only those textures that are laid on as the most visible one is.
func (f *File) readFields(source *Material, c *carried, notes *mesh.Original) {
	c.asRead = mesh.Material{
		Name:        source.Name,
		Color:       optional.Or(source.PBR.BaseColorFactor, [4]float32{1, 1, 1, 1}),
		Metallic:    saturate(optional.Or(source.PBR.MetallicFactor, 1)),
		Gloss:       1 - saturate(optional.Or(source.PBR.RoughnessFactor, 1)),
		Emissive:    source.EmissiveFactor,
		Blend:       source.AlphaMode == "BLEND",
		DoubleSided: source.DoubleSided,
	}
	m, color, colorPath := &c.asRead, source.PBR.BaseColorTexture, colorMapPath
	if source.AlphaMode == "MASK" {
		m.Cutoff = optional.Or(source.AlphaCutoff, 0.5)
	}
	if older := source.Extensions.SpecularGlossiness; older != nil {
		m.Color, m.Metallic, m.Gloss = optional.Or(older.DiffuseFactor, [4]float32{1, 1, 1, 1}), 0, saturate(optional.Or(older.GlossinessFactor, 1))
		color, colorPath = older.DiffuseTexture, "extensions.KHR_materials_pbrSpecularGlossiness.diffuseTexture"
	}
	chosen := false
	for _, slot := range []struct {
		use  *TextureUse
		path string
		into **mesh.Texture
	}{
		{color, colorPath, &m.ColorMap}, {source.EmissiveTexture, "emissiveTexture", &m.EmissiveMap}, {source.NormalTexture, "normalTexture", &m.NormalMap},
		{source.PBR.MetallicRoughnessTexture, metallicRoughnessMapPath, &m.MetallicRoughnessMap}, {source.OcclusionTexture, "occlusionTexture", &m.OcclusionMap},
	} {
		if slot.use == nil || slot.use.layout().set < 0 || slot.use.layout().set >= maxSets {
			continue
		}
		if !chosen {
			c.layout, chosen = slot.use.layout(), true
		}
		texture, found := member(c.content, strings.Split(slot.path+".index", ".")...).(*carriedTexture)
		if found && slot.use.layout().equals(c.layout) {
			*slot.into = texture.shown
		} else if found {
			notes.Features = append(notes.Features, slot.path)
		}
	}
}

const (
	colorMapPath             = "pbrMetallicRoughness.baseColorTexture"
	metallicRoughnessMapPath = "pbrMetallicRoughness.metallicRoughnessTexture"
)
