package meshio

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/threemf"
	"github.com/scree3d/scree/mesh"
)

// Dropped names, in order, what a format cannot hold of how some meshes look, and the images that they name and were not found.
func Dropped(format Format, meshes ...*mesh.Mesh) []string {
	names := map[string]bool{}
	note := func(holds bool, more ...string) {
		for _, name := range more {
			names[name] = names[name] || holds
		}
	}
	isGLTF, isPLY := format == GLB || format == GLTF, format == PLY || format == TextPLY
	for _, m := range meshes {
		holdsMaterials := isGLTF || format == OBJ || format == ThreeMF
		note(m.Colors != nil && !holdsMaterials && !isPLY, "colours")
		note(m.Colors != nil && format == ThreeMF && slices.ContainsFunc(m.Materials, hasColorMap), "colours under a texture")
		note(m.TexCoords != nil && !isGLTF && format != OBJ && !isPLY && (format != ThreeMF || !slices.ContainsFunc(m.Materials, hasColorMap)), "texture coordinates")
		for i := range m.Channels {
			note(!isGLTF || !gltf.HoldsChannel(&m.Channels[i]), m.Channels[i].Name)
		}
		for _, material := range m.Materials {
			if note(!holdsMaterials, "materials"); holdsMaterials {
				note(true, droppedOf(material, format)...)
			}
		}
	}
	maps.DeleteFunc(names, func(_ string, holds bool) bool { return !holds })
	return slices.Sorted(maps.Keys(names))
}

func hasColorMap(m mesh.Material) bool { return m.ColorMap != nil }

func notFound(files []string) (names []string) {
	for _, file := range files {
		names = append(names, strconv.Quote(file)+" (not found)")
	}
	return names
}

func droppedOf(m mesh.Material, format Format) (names []string) {
	original := optional.Or(m.Original, mesh.Original{})
	names = notFound(original.Missing)
	mtl, isMTL := original.Content.(*mtlMaterial)
	isGLTF := format == GLB || format == GLTF
	switch {
	case isGLTF && gltf.IsOriginOf(m), format == OBJ && isMTL:
	case isGLTF && isMTL:
		names = append(names, mtl.beyondGLTF...)
	default:
		names = append(names, original.Features...)
	}
	note := func(holds bool, name string) {
		if holds {
			names = append(names, name)
		}
	}
	for _, texture := range []*mesh.Texture{m.ColorMap, m.NormalMap, m.MetallicRoughnessMap, m.OcclusionMap, m.EmissiveMap} {
		if texture != nil && (isGLTF && !gltf.HoldsImage(texture) || format == ThreeMF && !threemf.HoldsImage(texture)) {
			names = append(names, strings.ToUpper(cmp.Or(companion.ImageKind(texture.Data, texture.Name), "unknown"))+" images")
		}
	}
	if !isGLTF {
		note(m.MetallicRoughnessMap != nil, "metallic-roughness maps")
		note(m.OcclusionMap != nil, "occlusion maps")
		note(m.Cutoff > 0, "alpha cutoffs")
		note(m.DoubleSided, "double-sidedness")
	}
	if format == ThreeMF {
		note(m.NormalMap != nil, "normal maps")
		note(m.EmissiveMap != nil || m.Emissive != [3]float32{}, "emission")
		note(m.Gloss > 0 || m.Metallic > 0, "gloss and metal")
	}
	return names
}
