package meshio

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scree3d/scree/model"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/internal/files/threemf"
	"github.com/scree3d/scree/mesh"
)

// A Format is a way to write a mesh.
type Format string

const (
	// OBJ keeps parts, normals, texture coordinates, one colour for each vertex, and materials.
	OBJ Format = "obj"
	// STL is binary, and keeps only triangles. A mesh that 32-bit numbers would visibly distort is refused.
	STL Format = "stl"
	// TextSTL keeps triangles and parts.
	TextSTL Format = "text stl"
	// PLY is binary, and keeps colours and texture coordinates.
	PLY Format = "ply"
	// TextPLY keeps the same as PLY.
	TextPLY Format = "text ply"
	// OFF keeps only vertices and triangles.
	OFF Format = "off"
	// GLB is binary glTF, and keeps everything.
	GLB Format = "glb"
	// GLTF is the same as GLB, as one file of JSON.
	GLTF Format = "gltf"
	// ThreeMF keeps parts, as the components of one object, and for each triangle a texture, colours or a material's colour.
	ThreeMF Format = "3mf"
)

// FormatOf returns the format that a path's extension stands for, in either case. STL and PLY are binary.
func FormatOf(path string) (Format, error) {
	format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if !slices.Contains([]Format{OBJ, STL, PLY, OFF, GLB, GLTF, ThreeMF}, format) {
		return "", fmt.Errorf("%s: the name must end in .obj, .stl, .ply, .off, .glb, .gltf or .3mf", path)
	}
	return format, nil
}

// WriteFile writes m to path, in the format that its extension stands for.
// An OBJ with materials gets a library beside it, of the same name but for ".mtl", and their images.
// Where that would replace someone else's file, they get a number too.
func WriteFile(path string, m *mesh.Mesh) error { return WriteParts(path, []Part{{Mesh: m}}) }

// WriteParts is [WriteFile] for several parts. A format that has no parts gets them as one mesh.
// A part with no name is called "part" and its number. In glTF, each part that has no materials
// or colours is given a colour that sets it apart from the others.
func WriteParts(path string, parts []Part) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	var files atomicfile.Set
	defer files.Discard()
	var sidecars []sidecar
	place := &sidecarPlace{filepath.Dir(path), oneLine(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))}
	err = files.Add(path, func(w io.Writer) (err error) {
		sidecars, err = encode(w, format, parts, place)
		return err
	})
	if err != nil {
		return err
	}
	for _, file := range sidecars {
		if file.exists {
			continue
		}
		err := files.Add(filepath.Join(filepath.Dir(path), file.name), func(w io.Writer) error {
			_, err := w.Write(file.data)
			return err
		})
		if err != nil {
			return err
		}
	}
	return files.Commit()
}

// Write writes m to a stream. An OBJ's materials keep only their names.
func Write(w io.Writer, format Format, m *mesh.Mesh) error {
	_, err := encode(w, format, []Part{{Mesh: m}}, nil)
	return err
}

func encode(w io.Writer, format Format, parts []Part, place *sidecarPlace) (sidecars []sidecar, err error) {
	for i, part := range parts {
		if err := checkPart(part, format); err != nil && len(parts) > 1 {
			return nil, fmt.Errorf("%s: %w", partName(parts, i), err)
		} else if err != nil {
			return nil, err
		}
	}
	out := &output{w: w}
	switch format {
	case OBJ:
		sidecars = writeOBJ(out, parts, place)
	case STL:
		all := joinParts(parts)
		if err := checkFits32(all); err != nil {
			return nil, fmt.Errorf("binary STL cannot hold this mesh: %w; move it nearer the origin, or write OBJ, PLY or GLB", err)
		}
		writeBinarySTL(out, all)
	case TextSTL:
		writeTextSTL(out, parts)
	case PLY, TextPLY:
		writePLY(out, joinParts(parts), format == TextPLY)
	case OFF:
		writeOFF(out, joinParts(parts))
	case GLB, GLTF:
		builder, err := buildGLTF(parts)
		if err != nil {
			return nil, err
		}
		if format == GLTF {
			return nil, builder.WriteJSON(w)
		}
		return nil, builder.WriteGLB(w)
	case ThreeMF:
		return nil, threemf.Write(w, assemblyOf(parts))
	default:
		return nil, fmt.Errorf("%q is not a format", string(format))
	}
	return sidecars, out.flush()
}

// assemblyOf puts several parts under one root, since a slicer moves separate items apart.
func assemblyOf(parts []Part) *model.Tree {
	t := &model.Tree{}
	for i, part := range parts {
		t.Roots, t.Nodes = append(t.Roots, i), append(t.Nodes, model.Node{Name: partName(parts, i), Rest: model.Identity(), Mesh: &model.Mesh{Surface: part.Mesh}})
	}
	if len(parts) > 1 {
		t.Roots, t.Nodes = []int{len(parts)}, append(t.Nodes, model.Node{Name: "model", Rest: model.Identity(), Children: t.Roots})
	}
	return t
}

func checkPart(part Part, format Format) error {
	if err := part.Mesh.Validate(); err != nil {
		return err
	}
	if !part.Pivot.IsFinite() {
		return errors.New("the pivot is not finite")
	}
	if (format == STL || format == TextSTL || format == ThreeMF) && len(part.Mesh.Triangles) == 0 && len(part.Mesh.Vertices) > 0 {
		return errors.New("STL and 3MF cannot hold points with no triangles")
	}
	return nil
}

func roundedTo32(p geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: float64(float32(p.X)), Y: float64(float32(p.Y)), Z: float64(float32(p.Z))}
}

// checkFits32 refuses a mesh that rounding to float32 would distort by over a thousandth of its size.
func checkFits32(m *mesh.Mesh) error {
	size := m.Bounds().Size().Len()
	for _, p := range m.Vertices {
		if !inRange(p) {
			return outOfRange(p)
		}
		if moved := roundedTo32(p).Dist(p); moved > size/1000 && size > 0 {
			return fmt.Errorf("32-bit numbers move the vertex at (%v, %v, %v) by %.3g, in a mesh only %.3g across", p.X, p.Y, p.Z, moved, size)
		}
	}
	return nil
}

func partName(parts []Part, i int) string {
	if parts[i].Name == "" {
		return fmt.Sprintf("part%d", i)
	}
	return parts[i].Name
}

// joinParts returns the parts as one mesh, which is the part's own if there is only one.
func joinParts(parts []Part) *mesh.Mesh {
	if len(parts) == 1 {
		return parts[0].Mesh
	}
	meshes := make([]*mesh.Mesh, len(parts))
	for i, part := range parts {
		meshes[i] = part.Mesh
	}
	return mesh.Join(meshes...)
}
