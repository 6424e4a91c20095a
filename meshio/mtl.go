package meshio

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/internal/files/srgb"
	"github.com/scree3d/scree/mesh"
)

// noMaterial is the name by which OBJ exporters go back to having none.
const noMaterial = "(null)"

// unknownColor is for a material whose library is missing.
var unknownColor = [4]float32{0.8, 0.8, 0.8, 1}

// shiniest is the exponent Ns of a mirror. Gloss goes with its square root.
const shiniest = 1000

// An mtlMaterial is a material on its way from one library to another: the Content of its mesh.Original.
type mtlMaterial struct {
	// asRead has the fields that were given to the material, to tell later which have been changed.
	asRead     mesh.Material
	statements []mtlStatement
	// inGLTF is what glTF can hold beyond the fields, and beyondGLTF names what it cannot.
	inGLTF     map[string]any
	beyondGLTF []string
	// These say that d and Pr have been given, which overrule Tr and Ns.
	hasOpacity, hasRoughness bool
}

// An mtlStatement is a line of a library. With an image, its text stops before that one's name.
type mtlStatement struct {
	// field is the usual keyword for the field of a material that it sets, if any.
	field string
	text  string
	image *mesh.Texture
}

// GLTFMembers makes it a gltf.Translator.
func (c *mtlMaterial) GLTFMembers() map[string]any { return c.inGLTF }

// A libraryReader fills in materials from MTL files. What it cannot make sense of it only carries, as the shape is good without it.
type libraryReader struct {
	folder    *companion.Folder
	materials map[string]*mesh.Material
	textures  map[mtlImageKey]*mesh.Texture
	seen      map[string]bool
}

type mtlImageKey struct {
	first     *byte
	isClamped bool
}

func readLibraries(libraries []string, materials []mesh.Material, folder *companion.Folder) {
	if folder == nil || len(materials) == 0 {
		return
	}
	r := libraryReader{folder, map[string]*mesh.Material{}, map[mtlImageKey]*mesh.Texture{}, map[string]bool{}}
	for i := range materials {
		r.materials[materials[i].Name] = &materials[i]
	}
	absent := &mesh.Original{}
	for _, line := range libraries {
		// The line is one name with spaces in it, or several names.
		found := r.readFile(strings.Trim(line, `"`))
		if !found {
			for name := range strings.FieldsSeq(line) {
				found = r.readFile(name) || found
			}
		}
		if !found {
			absent.Missing = append(absent.Missing, line)
		}
	}
	for i := range materials {
		if m := &materials[i]; m.Original != nil {
			m.Original.Content.(*mtlMaterial).finish(m)
		} else if absent.Missing != nil {
			m.Original = absent
		}
	}
}

func (r *libraryReader) readFile(name string) bool {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if found, tried := r.seen[name]; tried {
		return found
	}
	data, err := r.folder.Read(name)
	if err == nil {
		data, err = textfile.Decode(data)
	}
	if r.seen[name] = err == nil; err != nil {
		return name != path.Base(name) && r.readFile(path.Base(name)) // The path may be that on another machine.
	}
	var material *mesh.Material
	for s := (scanner{data: data}); s.nextStatement(); {
		keyword, rest := string(s.word()), s.name()
		if strings.EqualFold(keyword, "newmtl") {
			if material = r.materials[rest]; material != nil {
				*material = mesh.Material{Name: rest, Color: unknownColor, Original: &mesh.Original{Content: &mtlMaterial{inGLTF: map[string]any{}}}}
			}
			continue
		} else if material == nil {
			continue
		}
		content, statement := material.Original.Content.(*mtlMaterial), mtlStatement{text: keyword + " " + rest}
		if lower := strings.ToLower(keyword); strings.HasPrefix(lower, "map_") || slices.Contains([]string{"bump", "norm", "disp", "decal", "refl"}, lower) {
			r.readMap(material, &statement, keyword, rest, path.Dir(name))
		} else {
			statement.field = content.readValue(material, keyword, rest)
		}
		content.statements = append(content.statements, statement)
	}
	return true
}

// feature notes something that a material has no field for, and where glTF keeps it, if it does.
func (c *mtlMaterial) feature(m *mesh.Material, name, gltfPath string, value any) {
	if m.Original.Features = append(m.Original.Features, name); gltfPath == "" {
		c.beyondGLTF = append(c.beyondGLTF, name)
	} else {
		c.inGLTF[gltfPath] = value
	}
}

// readValue reads a statement of numbers, and returns the field that it sets.
func (c *mtlMaterial) readValue(m *mesh.Material, keyword, rest string) (field string) {
	s := scanner{data: []byte(rest)}
	x := s.number("")
	rgb := [3]float32{float32(srgb.Clamp(x)), float32(srgb.Clamp(x)), float32(srgb.Clamp(x))}
	for k := 1; k < 3 && s.more(); k++ {
		rgb[k] = float32(srgb.Clamp(s.number("")))
	}
	lower := strings.ToLower(keyword)
	if s.err != nil {
		lower = ""
	}
	switch lower {
	case "kd":
		copy(m.Color[:], rgb[:])
		return "Kd"
	case "ke":
		m.Emissive = rgb
		return "Ke"
	case "d":
		m.Color[3], c.hasOpacity = rgb[0], true
		return "d"
	case "tr": // Exporters disagree on its sense, so d overrules it, and "Tr 1" does not hide a model.
		if rgb[0] < 1 && !c.hasOpacity {
			m.Color[3] = 1 - rgb[0]
		}
		return "d"
	case "ns":
		if !c.hasRoughness {
			m.Gloss = float32(math.Sqrt(srgb.Clamp(x / shiniest)))
		}
		return "Ns"
	case "pr":
		m.Gloss, c.hasRoughness = 1-rgb[0], true
		return "Pr"
	case "pm":
		m.Metallic = rgb[0]
		return "Pm"
	case "ni":
		if x > 1 && x < 100 {
			c.feature(m, keyword, "extensions.KHR_materials_ior.ior", x)
		}
	case "pc", "pcr":
		if rgb[0] > 0 {
			c.feature(m, keyword, "extensions.KHR_materials_clearcoat.clearcoat"+map[string]string{"pc": "Factor", "pcr": "RoughnessFactor"}[lower], rgb[0])
		}
	case "illum", "ka": // They are for the lighting of older renderers, and say nothing of the surface.
	default:
		if isNeutral := rgb == [3]float32{} || lower == "tf" && rgb == [3]float32{1, 1, 1}; !isNeutral || s.err != nil {
			c.feature(m, strings.Trim(quote([]byte(keyword)), `"`), "", nil)
		}
	}
	return ""
}

// mapOptions has the most values that each option of a map takes. Past the first they must be numbers.
var mapOptions = map[string]int{
	"-blendu": 1, "-blendv": 1, "-bm": 1, "-boost": 1, "-cc": 1, "-clamp": 1, "-colorspace": 1, "-imfchan": 1, "-texres": 1, "-type": 1, "-mm": 2, "-o": 3, "-s": 3, "-t": 3,
}

// splitMap returns the options of a map, and the place where the name of its image starts.
func splitMap(rest string) (options map[string][]string, name int) {
	options = map[string][]string{}
	for s := (scanner{data: []byte(rest)}); ; name = s.at {
		option := strings.ToLower(string(s.word()))
		if mapOptions[option] == 0 {
			return options, name
		}
		options[option] = []string{string(s.word())}
		for ahead := s; len(options[option]) < mapOptions[option]; s = ahead {
			word := string(ahead.word())
			if _, err := strconv.ParseFloat(word, 64); err != nil {
				break
			}
			options[option] = append(options[option], word)
		}
	}
}

func (r *libraryReader) readMap(m *mesh.Material, statement *mtlStatement, keyword, rest, subfolder string) {
	options, start := splitMap(rest)
	name := strings.Trim(rest[start:], "\" \t")
	data := r.folder.Image(subfolder, name)
	if last := strings.LastIndexAny(rest, " \t"); data == nil && last > start { // There may be an option that is not known.
		if data = r.folder.Image(subfolder, rest[last+1:]); data != nil {
			start, name = last, rest[last+1:]
		}
	}
	if data == nil {
		if name != "" {
			m.Original.Missing = append(m.Original.Missing, name)
		}
		return
	}
	key := mtlImageKey{&data[0], slices.Equal(options["-clamp"], []string{"on"})}
	if r.textures[key] == nil {
		r.textures[key] = &mesh.Texture{Data: data, Name: name, ClampU: key.isClamped, ClampV: key.isClamped}
	}
	statement.text, statement.image = strings.TrimSpace(keyword+" "+rest[:start]), r.textures[key]

	content := m.Original.Content.(*mtlMaterial)
	var slot string
	switch lower := strings.ToLower(keyword); {
	case lower == "map_kd":
		m.ColorMap, statement.field, slot = statement.image, "map_Kd", "pbrMetallicRoughness.baseColorTexture"
	case lower == "map_ke":
		m.EmissiveMap, statement.field, slot = statement.image, "map_Ke", "emissiveTexture"
	case lower == "norm", (lower == "map_bump" || lower == "bump") && m.NormalMap == nil: // Blender writes a normal map as map_Bump.
		m.NormalMap, statement.field, slot = statement.image, "norm", "normalTexture"
	case lower == "map_d" && statement.image == m.ColorMap:
		m.Blend = true
		return
	default:
		content.feature(m, keyword, "", nil)
		return
	}
	number := func(option string, k int, fallback float64) float64 {
		if k < len(options[option]) {
			if x, err := strconv.ParseFloat(options[option][k], 64); err == nil && math.Abs(x) < maxCoordinate {
				return x
			}
		}
		return fallback
	}
	if strength := number("-bm", 0, 1); strength != 1 && statement.field == "norm" {
		content.feature(m, keyword+" -bm", slot+".scale", strength)
	}
	// glTF counts from the top of the image.
	scale := [2]float64{number("-s", 0, 1), number("-s", 1, 1)}
	if offset := [2]float64{number("-o", 0, 0), 1 - scale[1] - number("-o", 1, 0)}; scale != [2]float64{1, 1} || offset != [2]float64{} {
		content.feature(m, keyword+" -s and -o", slot+".extensions.KHR_texture_transform", map[string]any{"offset": offset, "scale": scale})
	}
}

// finish settles what depends on several statements.
func (c *mtlMaterial) finish(m *mesh.Material) {
	if m.ColorMap != nil && [3]float32(m.Color[:]) == [3]float32(unknownColor[:]) {
		copy(m.Color[:3], white[:])
	}
	m.Blend = m.Blend || m.Color[3] < 1
	c.asRead = *m
	c.asRead.Original = nil
}
