package gltf

import (
	"cmp"
	"math"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/files/srgb"
	"github.com/scree3d/scree/mesh"
)

// readAppearance gives p its material, colours, texture coordinates and channels.
func (f *File) readAppearance(p *primitive) error {
	var layout texLayout
	if p.Material != nil {
		material, err := f.material(p.Primitive)
		if err != nil {
			return err
		}
		layout = layoutOf(material)
		p.mesh.Materials, p.mesh.TriangleMaterials = []mesh.Material{material}, make([]int32, len(p.mesh.Triangles))
	}
	texCoords, errTexCoords := f.attribute(p.Attributes, texCoordName(layout.set), p.count, "VEC2")
	colors, errColors := f.attribute(p.Attributes, "COLOR_0", p.count, "VEC4", "VEC3")
	if err := cmp.Or(errTexCoords, errColors); err != nil {
		return err
	}
	if texCoords.width > 0 {
		p.mesh.TexCoords = perCorner(p.mesh, func(v int32) geom.Vec2 { return layout.shown(texCoords.at(p.entries[v])) })
	}
	if colors.width > 0 {
		p.mesh.Colors = perCorner(p.mesh, func(v int32) [4]float32 {
			color := [4]float32{3: 1}
			for k, x := range colors.at(p.entries[v]) {
				color[k] = saturate(float32(x))
			}
			return color
		})
	}
	return f.readChannels(p, texCoordName(layout.set), "COLOR_0")
}

// saturate clamps x to the range from 0 to 1, and NaN to 0.
func saturate(x float32) float32 { return float32(srgb.Clamp(float64(x))) }

func texCoordName(set int) string { return "TEXCOORD_" + strconv.Itoa(set) }

// A texLayout relates a mesh's TexCoords to a file's. They are the set that a material's
// most visible texture uses, after that texture's transform, so that they suit any format.
type texLayout struct {
	set int
	// With a transform, stored coordinates (u, v) are shown at offset + u*right + v*down.
	transform           *TextureTransform
	offset, right, down geom.Vec2
}

func (u *TextureUse) layout() texLayout {
	t := u.Extensions.Transform
	if t == nil {
		return texLayout{set: u.TexCoord}
	}
	scale := optional.Or(t.Scale, [2]float64{1, 1})
	sin, cos := fmath.SinCos(t.Rotation)
	layout := texLayout{
		set: optional.Or(t.TexCoord, u.TexCoord), transform: t, offset: geom.Vec2{X: t.Offset[0], Y: t.Offset[1]},
		right: geom.Vec2{X: cos, Y: -sin}.Scale(scale[0]), down: geom.Vec2{X: sin, Y: cos}.Scale(scale[1]),
	}
	if area := math.Abs(layout.right.Cross(layout.down)); !(area > 1e-30 && area < 1e30) {
		return texLayout{set: layout.set} // It could not be undone.
	}
	return layout
}

func (l texLayout) equals(other texLayout) bool {
	l.transform, other.transform = nil, nil
	return l == other
}

func (l texLayout) shown(stored []float64) geom.Vec2 {
	uv := geom.Vec2{X: stored[0], Y: stored[1]}
	if l.transform != nil {
		uv = l.offset.AddScaled(l.right, uv.X).AddScaled(l.down, uv.Y)
	}
	if !uv.IsFinite() {
		return geom.Vec2{}
	}
	return geom.Vec2{X: uv.X, Y: 1 - uv.Y}
}

func (l texLayout) stored(shown geom.Vec2) [2]float32 {
	uv := geom.Vec2{X: shown.X, Y: 1 - shown.Y}
	if l.transform != nil {
		arm, area := uv.Sub(l.offset), l.right.Cross(l.down)
		uv = geom.Vec2{X: arm.Cross(l.down) / area, Y: l.right.Cross(arm) / area}
	}
	return [2]float32{float32(uv.X), float32(uv.Y)}
}
