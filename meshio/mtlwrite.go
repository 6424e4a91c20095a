package meshio

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/scree3d/scree/internal/base/inputs"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/mesh"
)

const writtenByScree = "# Written by scree"

// A sidecar is a file that goes beside an OBJ.
type sidecar struct {
	name string
	data []byte
	// exists says that it is there already, byte for byte.
	exists bool
}

// A sidecarPlace is the folder of an OBJ, and its name less the extension.
type sidecarPlace struct{ folder, stem string }

// name finds a name for a file. The user chose only the OBJ's, so no other file is replaced but a library of scree's own that was not read.
func (p *sidecarPlace) name(data []byte, suffix, extension string) sidecar {
	for n := 1; ; n++ {
		name := p.stem + suffix + "." + extension
		if n > 1 {
			name = fmt.Sprintf("%s%s-%d.%s", p.stem, suffix, n, extension)
		}
		path := filepath.Join(p.folder, name)
		info, err := os.Stat(path)
		if err != nil {
			return sidecar{name: name, data: data}
		} else if !info.Mode().IsRegular() || extension != "mtl" && info.Size() != int64(len(data)) {
			continue
		}
		old, _ := os.ReadFile(path) // One that cannot be read is not ours.
		if exists := bytes.Equal(old, data); exists || bytes.HasPrefix(old, []byte(writtenByScree)) && inputs.Check(path) == nil {
			return sidecar{name, data, exists}
		}
	}
}

// library returns the MTL file of the materials, and then their images.
func (p *sidecarPlace) library(materials []mesh.Material, names []string) []sidecar {
	var images []sidecar
	imageNames := map[*byte]string{}
	text := []byte(writtenByScree + "\n")
	for i, m := range materials {
		text = fmt.Appendf(text, "\nnewmtl %s\n", names[i])
		for _, s := range statementsOf(m) {
			if text = append(text, s.text...); s.image != nil {
				first := &s.image.Data[0]
				if imageNames[first] == "" {
					image := p.name(s.image.Data, fmt.Sprintf("-texture%d", len(images)), companion.ImageKind(s.image.Data, s.image.Name))
					images, imageNames[first] = append(images, image), image.name
				}
				text = append(text, " "+imageNames[first]...)
			}
			text = append(text, '\n')
		}
	}
	return append([]sidecar{p.name(text, "", "mtl")}, images...)
}

// statementsOf returns those that a material was read from, but for any that its fields no longer agree with.
func statementsOf(m mesh.Material) []mtlStatement {
	fresh := fieldStatements(m)
	var statements []mtlStatement
	original, isMTL := optional.Or(m.Original, mesh.Original{}).Content.(*mtlMaterial)
	if isMTL {
		stale := fieldStatements(original.asRead)
		fresh = slices.DeleteFunc(fresh, func(s mtlStatement) bool { return slices.Contains(stale, s) })
		statements = slices.DeleteFunc(slices.Clone(original.statements), func(old mtlStatement) bool {
			return slices.ContainsFunc(fresh, func(s mtlStatement) bool { return s.field == old.field })
		})
	}
	return append(statements, slices.DeleteFunc(fresh, func(s mtlStatement) bool { return s.text == "" })...)
}

// fieldStatements returns one for each field of a material, with no text for a map that it lacks.
func fieldStatements(m mesh.Material) (statements []mtlStatement) {
	add := func(field string, values ...any) {
		statements = append(statements, mtlStatement{field: field, text: field + " " + fmt.Sprint(values...)})
	}
	add("Kd", m.Color[0], m.Color[1], m.Color[2])
	add("d", m.Color[3])
	add("Ns", shiniest*m.Gloss*m.Gloss)
	add("Pr", 1-m.Gloss)
	add("Pm", m.Metallic)
	add("Ke", m.Emissive[0], m.Emissive[1], m.Emissive[2])
	for k, texture := range []*mesh.Texture{m.ColorMap, m.EmissiveMap, m.NormalMap} {
		s := mtlStatement{field: [...]string{"map_Kd", "map_Ke", "norm"}[k]}
		if texture != nil && companion.ImageKind(texture.Data, texture.Name) != "" {
			if s.text, s.image = s.field, texture; texture.ClampU && texture.ClampV {
				s.text += " -clamp on"
			}
		}
		statements = append(statements, s)
	}
	return statements
}
