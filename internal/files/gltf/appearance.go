package gltf

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/mesh"
)

// readAppearance gives p its material, colours and texture coordinates.
func (f *File) readAppearance(p *primitive, materialIndex *int) error {
	var use TextureUse
	if materialIndex != nil {
		source, err := item(f.Materials, "materials", *materialIndex)
		if err != nil {
			return err
		}
		// A mesh has one set of coordinates, so the most visible texture chooses it.
		use = *cmp.Or(source.PBR.BaseColorTexture, source.EmissiveTexture, source.NormalTexture,
			source.PBR.MetallicRoughnessTexture, source.OcclusionTexture, &TextureUse{})
		p.mesh.Materials = []mesh.Material{f.material(source, use.set())}
		p.mesh.TriangleMaterials = make([]int32, len(p.mesh.Triangles))
	}

	texCoords, err := f.attribute(p.attributes, "TEXCOORD_"+strconv.Itoa(use.set()), p.count, "VEC2")
	if err != nil {
		return err
	}
	if texCoords.width > 0 {
		transform := optional.Or(use.Extensions.Transform, TextureTransform{})
		scale := optional.Or(transform.Scale, [2]float64{1, 1})
		sin, cos := fmath.SinCos(transform.Rotation)
		p.mesh.TexCoords = perCorner(p.mesh, func(v int32) geom.Vec2 {
			stored := texCoords.at(p.entries[v])
			uv := geom.Vec2{X: stored[0] * scale[0], Y: stored[1] * scale[1]}
			uv = geom.Vec2{X: transform.Offset[0], Y: transform.Offset[1]}.AddScaled(uv, cos).AddScaled(uv.Perp(), -sin)
			if !uv.IsFinite() {
				return geom.Vec2{}
			}
			return geom.Vec2{X: uv.X, Y: 1 - uv.Y}
		})
	}

	colors, err := f.attribute(p.attributes, "COLOR_0", p.count, "VEC4", "VEC3")
	if colors.width > 0 {
		p.mesh.Colors = perCorner(p.mesh, func(v int32) [4]float32 {
			color := [4]float32{3: 1}
			for k, x := range colors.at(p.entries[v]) {
				color[k] = saturate(float32(x))
			}
			return color
		})
	}
	return err
}

// saturate clamps x to the range from 0 to 1, and NaN to 0.
func saturate(x float32) float32 {
	if !(x > 0) {
		return 0
	}
	return min(x, 1)
}

// set returns which TEXCOORD attribute a texture uses.
func (u *TextureUse) set() int {
	if t := u.Extensions.Transform; t != nil {
		return optional.Or(t.TexCoord, u.TexCoord)
	}
	return u.TexCoord
}

// material keeps only those textures that use the given set of coordinates.
func (f *File) material(source *Material, set int) mesh.Material {
	texture := func(use *TextureUse) *mesh.Texture {
		if use == nil || use.set() != set {
			return nil
		}
		texture, ok := f.textures[use.Index]
		if !ok {
			texture = f.loadTexture(use.Index)
			f.textures[use.Index] = texture
		}
		return texture
	}
	material := mesh.Material{
		Name:                 source.Name,
		Color:                optional.Or(source.PBR.BaseColorFactor, [4]float32{1, 1, 1, 1}),
		Metallic:             saturate(optional.Or(source.PBR.MetallicFactor, 1)),
		Gloss:                1 - saturate(optional.Or(source.PBR.RoughnessFactor, 1)),
		Emissive:             source.EmissiveFactor,
		Blend:                source.AlphaMode == "BLEND",
		DoubleSided:          source.DoubleSided,
		ColorMap:             texture(source.PBR.BaseColorTexture),
		MetallicRoughnessMap: texture(source.PBR.MetallicRoughnessTexture),
		NormalMap:            texture(source.NormalTexture),
		OcclusionMap:         texture(source.OcclusionTexture),
		EmissiveMap:          texture(source.EmissiveTexture),
	}
	if source.AlphaMode == "MASK" {
		material.Cutoff = optional.Or(source.AlphaCutoff, 0.5)
	}
	return material
}

// loadTexture returns nil for an image that is missing or is not PNG or JPEG: the geometry is good without it.
func (f *File) loadTexture(index int) *mesh.Texture {
	source, err := item(f.Textures, "textures", index)
	if err != nil {
		return nil
	}
	image, err := item(f.Images, "images", optional.Or(source.Source, -1))
	if err != nil {
		return nil
	}
	texture := &mesh.Texture{}
	if image.BufferView != nil {
		texture.Data, _, err = f.view(*image.BufferView)
	} else {
		texture.Data, err = f.resource(image.URI)
	}
	if err != nil || ImageType(texture.Data) == "" {
		return nil
	}
	if sampler, err := item(f.Samplers, "samplers", optional.Or(source.Sampler, -1)); err == nil {
		texture.ClampU, texture.ClampV = sampler.WrapS == wrapClamp, sampler.WrapT == wrapClamp
	}
	return texture
}

// ImageType returns "png" or "jpeg" by how data starts, or else "".
func ImageType(data []byte) string {
	switch {
	case bytes.HasPrefix(data, []byte("\x89PNG\r\n\x1a\n")):
		return "png"
	case bytes.HasPrefix(data, []byte("\xff\xd8\xff")):
		return "jpeg"
	}
	return ""
}
