package gltf

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/mesh"
)

// A wardrobe is the materials of a file that is being built, with each thing in it once.
type wardrobe struct {
	materials, textures, samplers, variants objectList
	images                                  map[imageKey]int
}

type imageKey struct {
	first  *byte
	length int
}

type objectList struct {
	items []object
	known map[string]int // by their JSON
}

func (l *objectList) add(o object) int {
	key, _ := json.Marshal(o) // It was read as JSON, or its numbers have been clamped.
	return remember(&l.known, string(key), func() int {
		l.items = append(l.items, o)
		return len(l.items) - 1
	})
}

// extensions returns those for the top of the file.
func (w *wardrobe) extensions() object {
	if len(w.variants.items) == 0 {
		return nil
	}
	return object{variantsExtension: object{"variants": w.variants.items}}
}

// imageExtensions has the kinds of image that glTF can hold, and the extension that each needs.
var imageExtensions = map[string]string{
	"png": "", "jpeg": "", "webp": "EXT_texture_webp", "ktx2": "KHR_texture_basisu", "avif": "EXT_texture_avif", "dds": "MSFT_texture_dds",
}

// HoldsImage reports whether glTF can hold a texture's kind of image.
func HoldsImage(t *mesh.Texture) bool {
	_, ok := imageExtensions[companion.ImageKind(t.Data, "")]
	return ok
}

// A Translator is the original of a material from another format, of which glTF can hold more than the fields.
type Translator interface {
	// GLTFMembers returns values by their paths in a material's JSON, such as "normalTexture.scale".
	GLTFMembers() map[string]any
}

// dress gives p a material, and any variants of it.
func (b *Builder) dress(p *Primitive, m mesh.Material) {
	content, stale := object{}, map[string]any{}
	c := carriedBy(m)
	if c != nil {
		content, stale = cloned(c.content), fieldsOf(c.asRead)
	}
	for path, value := range fieldsOf(m) {
		if old, ok := stale[path]; ok && old == value {
			continue
		}
		if texture, ok := value.(*mesh.Texture); ok {
			value = textureUse(texture, layoutOf(m))
		}
		setMember(content, value, strings.Split(path, ".")...)
	}
	if t, ok := optional.Or(m.Original, mesh.Original{}).Content.(Translator); ok {
		for path, value := range t.GLTFMembers() {
			texture, _, isOfTexture := strings.Cut(path, "Texture.")
			if !isOfTexture || member(content, strings.Split(texture+"Texture", ".")...) != nil {
				setMember(content, value, strings.Split(path, ".")...)
			}
		}
	}
	p.Material, p.Extensions = new(b.addMaterial(content, p)), PrimitiveExtensions{}
	if c == nil {
		return
	}
	for _, variant := range c.variants {
		mapping := VariantMapping{Material: b.addMaterial(cloned(variant.content), p)}
		for _, name := range variant.names {
			mapping.Variants = append(mapping.Variants, b.wardrobe.variants.add(object{"name": name}))
		}
		p.Extensions.Variants.Mappings = append(p.Extensions.Variants.Mappings, mapping)
		addName(&b.ExtensionsUsed, variantsExtension)
	}
}

// fieldsOf returns a material's fields by their paths in the JSON, with nil for one that is left out. They can be compared.
func fieldsOf(m mesh.Material) map[string]any {
	fields := map[string]any{
		"pbrMetallicRoughness.baseColorFactor": saturateColor(m.Color),
		"pbrMetallicRoughness.metallicFactor":  saturate(m.Metallic),
		"pbrMetallicRoughness.roughnessFactor": saturate(1 - m.Gloss),
	}
	set := func(path string, value any, isPresent bool) {
		if fields[path] = nil; isPresent {
			fields[path] = value
		}
	}
	set("name", m.Name, m.Name != "")
	set("doubleSided", true, m.DoubleSided)
	set("emissiveFactor", [3]float32{saturate(m.Emissive[0]), saturate(m.Emissive[1]), saturate(m.Emissive[2])}, m.Emissive != [3]float32{})
	set("alphaCutoff", saturate(m.Cutoff), !m.Blend && m.Cutoff > 0)
	if set("alphaMode", "MASK", m.Cutoff > 0); m.Blend {
		fields["alphaMode"] = "BLEND"
	}
	for path, texture := range map[string]*mesh.Texture{
		colorMapPath: m.ColorMap, metallicRoughnessMapPath: m.MetallicRoughnessMap,
		"normalTexture": m.NormalMap, "occlusionTexture": m.OcclusionMap, "emissiveTexture": m.EmissiveMap,
	} {
		set(path, texture, texture != nil && HoldsImage(texture))
	}
	return fields
}

// textureUse returns the JSON that lays a texture on by a mesh's TexCoords.
func textureUse(texture *mesh.Texture, layout texLayout) object {
	content := object{"source": texture}
	for name, isClamped := range map[string]bool{"wrapS": texture.ClampU, "wrapT": texture.ClampV} {
		if isClamped {
			setMember(content, wrapClamp, "sampler", name)
		}
	}
	use := object{"index": &carriedTexture{content: content}}
	if layout.set != 0 {
		use["texCoord"] = layout.set
	}
	if t := layout.transform; t != nil {
		setMember(use, object{"offset": t.Offset, "rotation": t.Rotation, "scale": optional.Or(t.Scale, [2]float64{1, 1})}, "extensions", "KHR_texture_transform")
	}
	return use
}

// addMaterial leaves out the textures whose coordinates p lacks, as there would be no way to lay them on.
func (b *Builder) addMaterial(content object, p *Primitive) int {
	eachMember(content, func(parent object, name string) {
		texture, ok := member(parent[name], "index").(*carriedTexture)
		if !ok {
			return
		}
		set := cmp.Or(member(parent[name], "extensions", "KHR_texture_transform", "texCoord"), member(parent[name], "texCoord"), any(0))
		index := -1
		if _, ok := p.Attributes[texCoordName(indexOf(set))]; ok {
			index = b.addTexture(cloned(texture.content))
		}
		if setMember(parent, index, name, "index"); index < 0 {
			delete(parent, name)
		}
	})
	for _, name := range extensionsIn(content) {
		addName(&b.ExtensionsUsed, name)
	}
	return b.wardrobe.materials.add(content)
}

// addTexture returns -1 for a texture that has no image of a kind that glTF can hold.
func (b *Builder) addTexture(content object) int {
	if image, ok := content["source"].(*mesh.Texture); ok {
		if extension := imageExtensions[companion.ImageKind(image.Data, "")]; extension != "" {
			delete(content, "source")
			setMember(content, image, "extensions", extension, "source")
		}
	}
	images := 0
	eachMember(content, func(parent object, name string) {
		if image, ok := parent[name].(*mesh.Texture); ok && HoldsImage(image) {
			parent[name] = b.addImage(image)
			images++
		} else if ok {
			delete(parent, name)
		}
	})
	if images == 0 {
		return -1
	}
	if sampler, ok := content["sampler"].(object); ok {
		content["sampler"] = b.wardrobe.samplers.add(sampler)
	}
	for _, name := range extensionsIn(content) {
		if addName(&b.ExtensionsUsed, name); content["source"] == nil && member(content, "extensions", name, "source") != nil {
			addName(&b.ExtensionsRequired, name)
		}
	}
	return b.wardrobe.textures.add(content)
}

func (b *Builder) addImage(image *mesh.Texture) int {
	return remember(&b.wardrobe.images, imageKey{&image.Data[0], len(image.Data)}, func() int {
		start := len(b.data)
		b.data = append(b.data, image.Data...)
		// The folders in its name may be those of the author's machine.
		name := image.Name[strings.LastIndexAny(image.Name, `/\`)+1:]
		b.Images = append(b.Images, Image{Name: name, BufferView: new(b.addView(start, 0)), MimeType: mimeType(image)})
		return len(b.Images) - 1
	})
}

func mimeType(image *mesh.Texture) string {
	kind := companion.ImageKind(image.Data, image.Name)
	if kind == "dds" {
		return "image/vnd-ms.dds"
	}
	return "image/" + kind
}

func addName(names *[]string, name string) {
	if !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
}
