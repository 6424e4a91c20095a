package meshio

import (
	"bytes"
	"fmt"
	"math"
	"path"
	"strings"

	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/mesh"
)

// noMaterial is the name by which OBJ exporters go back to having none.
const noMaterial = "(null)"

// unknownColor is for a material whose library is missing.
var unknownColor = [4]float32{0.8, 0.8, 0.8, 1}

// shiniest is the exponent Ns of a mirror. Gloss goes with its square root.
const shiniest = 1000

// A libraryReader fills in materials from MTL files. It passes over whatever it cannot read, as the shape is good without it.
type libraryReader struct {
	open      gltf.Opener
	materials map[string]*mesh.Material
	textures  map[string]*mesh.Texture
	seen      map[string]bool
}

func readLibraries(libraries []string, materials []mesh.Material, open gltf.Opener) {
	if open == nil || len(materials) == 0 {
		return
	}
	r := libraryReader{open, map[string]*mesh.Material{}, map[string]*mesh.Texture{}, map[string]bool{}}
	for i := range materials {
		r.materials[materials[i].Name] = &materials[i]
	}
	for _, line := range libraries {
		// The line is one name with spaces in it, or several names.
		if !r.readFile(strings.Trim(line, `"`)) {
			for name := range strings.FieldsSeq(line) {
				r.readFile(name)
			}
		}
	}
}

func (r *libraryReader) readFile(name string) bool {
	name, ok := gltf.LocalName(name)
	if !ok || r.seen[name] {
		return ok
	}
	r.seen[name] = true
	data, err := r.open(name)
	if err == nil {
		data, err = textfile.Decode(data)
	}
	if err != nil {
		return false
	}
	var material *mesh.Material
	for s := (scanner{data: data}); s.nextStatement(); {
		if keyword, rest := s.word(), s.name(); is(keyword, "newmtl") {
			material = r.materials[rest]
		} else if material != nil {
			r.readProperty(material, string(bytes.ToLower(keyword)), rest, path.Dir(name))
		}
	}
	return true
}

func (r *libraryReader) readProperty(m *mesh.Material, keyword, rest, folder string) {
	s := scanner{data: []byte(rest)}
	x := s.number("")
	rgb := [3]float32{float32(unit(x)), float32(unit(x)), float32(unit(x))}
	for k := 1; k < 3 && s.more(); k++ {
		rgb[k] = float32(unit(s.number("")))
	}
	if s.err != nil && !strings.HasPrefix(keyword, "map_") && keyword != "norm" {
		return
	}
	switch keyword {
	case "kd":
		copy(m.Color[:], rgb[:])
	case "ke":
		m.Emissive = rgb
	case "d":
		m.Color[3], m.Blend = rgb[0], rgb[0] < 1
	case "ns":
		m.Gloss = float32(math.Sqrt(unit(x / shiniest)))
	case "pr":
		m.Gloss = 1 - rgb[0]
	case "pm":
		m.Metallic = rgb[0]
	case "map_kd":
		if m.ColorMap = r.texture(rest, folder); m.ColorMap != nil && m.Color == unknownColor {
			m.Color = white
		}
	case "map_ke":
		m.EmissiveMap = r.texture(rest, folder)
	case "norm":
		m.NormalMap = r.texture(rest, folder)
	}
}

// texture loads the image that a map statement names, after any options. An
// exporter may have written its path on another machine, so it is also sought beside the library.
func (r *libraryReader) texture(statement, folder string) *mesh.Texture {
	statement = strings.ReplaceAll(strings.Trim(statement, `"`), `\`, "/")
	lastWord := statement[strings.LastIndexAny(statement, " \t")+1:]
	for _, name := range []string{statement, lastWord, path.Base(statement)} {
		name, ok := gltf.LocalName(path.Join(folder, name))
		if !ok {
			continue
		}
		texture, tried := r.textures[name]
		if !tried {
			if data, err := r.open(name); err == nil && gltf.ImageType(data) != "" {
				texture = &mesh.Texture{Data: data}
			}
			r.textures[name] = texture
		}
		if texture != nil {
			return texture
		}
	}
	return nil
}

// A sidecar is a file that goes beside an OBJ.
type sidecar struct {
	name string
	data []byte
}

// library returns the MTL file of the materials, and then their images. All are named after stem.
func library(stem string, materials []mesh.Material, names []string) []sidecar {
	files := []sidecar{{name: stem + ".mtl"}}
	var text []byte
	images := map[*mesh.Texture]string{}
	for i, m := range materials {
		text = fmt.Appendf(text, "newmtl %s\nKd %g %g %g\nd %g\nNs %g\nPr %g\nPm %g\nKe %g %g %g\n", names[i],
			m.Color[0], m.Color[1], m.Color[2], m.Color[3], shiniest*m.Gloss*m.Gloss, 1-m.Gloss, m.Metallic,
			m.Emissive[0], m.Emissive[1], m.Emissive[2])
		for k, texture := range []*mesh.Texture{m.ColorMap, m.EmissiveMap, m.NormalMap} {
			if texture == nil || gltf.ImageType(texture.Data) == "" {
				continue
			}
			if images[texture] == "" {
				images[texture] = fmt.Sprintf("%s-texture%d.%s", stem, len(images), gltf.ImageType(texture.Data))
				files = append(files, sidecar{images[texture], texture.Data})
			}
			text = fmt.Appendf(text, "%s %s\n", [...]string{"map_Kd", "map_Ke", "norm"}[k], images[texture])
		}
		text = append(text, '\n')
	}
	files[0].data = text
	return files
}
