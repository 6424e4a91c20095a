package collada

import (
	"cmp"
	"encoding/hex"
	"math"
	"net/url"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/internal/files/srgb"
	"github.com/scree3d/scree/mesh"
)

type material struct {
	mesh.Material
	// texCoords is the effect's own name for the coordinates of its colour map.
	texCoords string
}

// material returns the one that a binding names, or with no binding the one whose id is the primitive's symbol, or nil.
func (r *reader) material(binding *element, symbol string) *material {
	e := r.lookUp(cmp.Or(binding.Value("target"), symbol), "material")
	if known, ok := r.materials[e]; ok || e == nil {
		return known
	}
	effect := r.lookUp(e.Child("instance_effect").Value("url"), "effect")
	m, ok := r.effects[effect]
	if !ok {
		m = r.readEffect(effect)
		r.effects[effect] = m
	}
	m.Name, r.materials[e] = nameOf(e), &m
	return &m
}

// readEffect reads the common profile. It passes over whatever it cannot read, as the shape is good without it.
func (r *reader) readEffect(effect *element) material {
	technique := effect.Child("profile_COMMON", "technique")
	shading := cmp.Or(technique.Child("phong"), technique.Child("blinn"), technique.Child("lambert"), technique.Child("constant"))
	original, params := &mesh.Original{}, map[string]*element{}
	for _, holder := range []*element{effect, effect.Child("profile_COMMON"), technique} {
		for _, param := range holder.All("newparam") {
			params[param.Value("sid")] = param
		}
	}
	// value returns the numbers of a colour or a factor, which may stand in a parameter.
	value := func(name string, fallback ...float64) []float64 {
		e := shading.Child(name)
		if param := params[e.Child("param").Value("ref")]; param != nil {
			e = param
		}
		for i, word := range strings.Fields(cmp.Or(e.Child("color"), e.Child("float"), e.Child("float4"), e.Child("float3")).Word()) {
			if x, ok := parseNumber([]byte(word)); ok && i < len(fallback) && !math.IsNaN(x) {
				fallback[i] = x
			}
		}
		return fallback
	}
	color := func(name string, grey float64) (c [4]float32) {
		for k, x := range value(name, grey, grey, grey, 1) {
			c[k] = float32(srgb.Clamp(x))
		}
		return c
	}
	texture := func(slot *element) *mesh.Texture { return r.texture(slot.Child("texture"), params, original) }

	const shiniest = 1000 // as in MTL
	m := material{texCoords: shading.Child("diffuse", "texture").Value("texcoord")}
	m.Color, m.Gloss = color("diffuse", 0.8), float32(math.Sqrt(srgb.Clamp(value("shininess", 0)[0]/shiniest)))
	if m.ColorMap = texture(shading.Child("diffuse")); m.ColorMap != nil {
		m.Color = [4]float32{1, 1, 1, 1}
	}
	emission := color("emission", 0)
	if m.Emissive, m.EmissiveMap = [3]float32(emission[:]), texture(shading.Child("emission")); m.EmissiveMap != nil {
		m.Emissive = [3]float32{1, 1, 1}
	}
	m.NormalMap, m.DoubleSided = texture(effect.Find("bump")), effect.Find("double_sided").Word() == "1"

	transparent := shading.Child("transparent")
	m.Color[3] = opacity(transparent.Value("opaque"), color("transparent", 1), value("transparency", 1)[0])
	m.Blend = m.Color[3] < 1 || transparent.Child("texture") != nil
	if name := transparent.Child("texture").Value("texture"); name != "" && name != shading.Child("diffuse", "texture").Value("texture") {
		original.Features = append(original.Features, "transparent maps")
	}
	for _, name := range []string{"specular", "reflective", "ambient"} {
		if c := color(name, 0); shading.Child(name, "texture") != nil {
			original.Features = append(original.Features, name+" maps")
		} else if c[0]+c[1]+c[2] > 0 {
			original.Features = append(original.Features, name+" colours")
		}
	}
	if original.Features != nil || original.Missing != nil {
		m.Original = original
	}
	return m
}

func opacity(mode string, c [4]float32, factor float64) float32 {
	share := float64(c[3])
	if strings.HasPrefix(mode, "RGB") {
		share = geom.Vec3{X: 0.212671, Y: 0.715160, Z: 0.072169}.Dot(geom.Vec3{X: float64(c[0]), Y: float64(c[1]), Z: float64(c[2])})
	}
	if share = srgb.Clamp(share * factor); strings.HasSuffix(mode, "ZERO") {
		share = 1 - share
	}
	// No one models what cannot be seen: it is an exporter that has the scale the wrong way round.
	if share < 1e-6 {
		return 1
	}
	return float32(share)
}

// texture follows a sampler to its image, which 1.4 reaches through a surface and 1.5 directly. Some exporters name the image itself.
func (r *reader) texture(use *element, params map[string]*element, notes *mesh.Original) *mesh.Texture {
	if use == nil {
		return nil
	}
	sampler := params[use.Value("texture")].Child("sampler2D")
	id := cmp.Or(params[sampler.Child("source").Word()].Child("surface", "init_from").Word(), sampler.Child("instance_image").Value("url"), use.Value("texture"))
	image := r.lookUp(id, "image")
	t, ok := r.images[image]
	if !ok {
		t = r.readImage(image)
		r.images[image] = t
	}
	if t.Data == nil {
		notes.Missing = append(notes.Missing, cmp.Or(t.Name, id))
		return nil
	}
	isClamped := func(name string) bool { return sampler.Child(name).Word() == "CLAMP" }
	return &mesh.Texture{Data: t.Data, Name: t.Name, ClampU: isClamped("wrap_s"), ClampV: isClamped("wrap_t")}
}

func (r *reader) readImage(image *element) *mesh.Texture {
	if digits := cmp.Or(image.Child("init_from", "hex"), image.Child("data")); digits != nil {
		if data, err := hex.DecodeString(strings.Join(strings.Fields(digits.Word()), "")); err == nil && companion.ImageKind(data, "") != "" {
			return &mesh.Texture{Data: data}
		}
	}
	name := strings.TrimPrefix(cmp.Or(image.Child("init_from", "ref"), image.Child("init_from")).Word(), "file://")
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return &mesh.Texture{Name: name, Data: r.folder.Image("", name)}
}
