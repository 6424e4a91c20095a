package mesh

import "math"

// Material says how a surface looks, in the terms of glTF's metallic-roughness model.
// With only a Color, it is matte and opaque.
type Material struct {
	_    [0]func()
	Name string
	// Color is linear red, green, blue and alpha, from 0 to 1.
	Color [4]float32
	// Metallic is 1 for bare metal. Gloss is one minus the roughness, so 1 for a mirror.
	Metallic, Gloss float32
	// Emissive is the light that the surface gives off: linear red, green and blue.
	Emissive [3]float32

	// Blend mixes the surface with what lies behind it, by its alpha. Otherwise
	// it is opaque, but for holes where its alpha is below Cutoff.
	Blend  bool
	Cutoff float32
	// DoubleSided shows the surface from behind as well.
	DoubleSided bool

	// Each map is nil, or a texture laid on by the mesh's TexCoords.
	ColorMap, NormalMap, MetallicRoughnessMap, OcclusionMap, EmissiveMap *Texture

	// Original, if not nil, is all that the material's file said of it. A file of the same format gets that
	// back whole, but for any of the fields above that have been changed.
	Original *Original
}

// Original is a material as it was read. Materials share it, so it must not be changed.
type Original struct {
	_ [0]func()
	// Features names what it has beyond the fields of a Material, which other formats therefore lose.
	Features []string
	// Missing names the images and libraries that it refers to and that were not found.
	Missing []string
	// Content is private to the format's reader and writer.
	Content any
}

// Texture is an image that materials share, so it must not be changed.
type Texture struct {
	_ [0]func()
	// Data is a whole image file, never decoded: PNG, JPEG, WebP, KTX2 or whatever else a model names.
	Data []byte
	// Name is that of the file, if it had one.
	Name string
	// ClampU and ClampV stretch the edge of the image along that axis instead of repeating it.
	ClampU, ClampV bool
}

// materialKey is a Material in a form that can be compared. Textures are the same if they are shared.
type materialKey struct {
	name               string
	color              [4]float32
	emissive           [3]float32
	factors            [3]float32
	blend, doubleSided bool
	maps               [5]*Texture
	original           *Original
}

func (m Material) key() materialKey {
	return materialKey{m.Name, m.Color, m.Emissive, [3]float32{m.Metallic, m.Gloss, m.Cutoff}, m.Blend, m.DoubleSided,
		[5]*Texture{m.ColorMap, m.NormalMap, m.MetallicRoughnessMap, m.OcclusionMap, m.EmissiveMap}, m.Original}
}

func (m Material) finite() bool {
	return finiteColor(m.Color) && finiteColor([4]float32{m.Metallic, m.Gloss, m.Cutoff}) &&
		finiteColor([4]float32{m.Emissive[0], m.Emissive[1], m.Emissive[2]})
}

func finiteColor(c [4]float32) bool {
	for _, x := range c {
		if !(x >= -math.MaxFloat32 && x <= math.MaxFloat32) {
			return false
		}
	}
	return true
}
