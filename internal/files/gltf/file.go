package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/internal/files/foreign"
)

// A File is a document whose node tree has been checked, with the means to load its data.
// It loads buffers as they are needed, so one goroutine at a time may use it.
type File struct {
	Document
	// Parents has each node's parent, or -1.
	Parents []int
	// Bare, if set, leaves out the normals and the appearance of meshes.
	Bare bool

	text, chunk []byte // the JSON, and a GLB's buffer
	folder      *companion.Folder
	buffers     map[int][]byte
	expanded    map[int][]byte // views that were compressed
	arrays      map[int]array
	looks       *looks
	// size is the bytes of the file itself, inflated those of expanded, and decoded the numbers in arrays.
	size, inflated, decoded int64
	places                  []int32
}

// Parse reads a .gltf or .glb file. With no folder, the file must hold all its own buffers.
func Parse(data []byte, folder *companion.Folder) (*File, error) {
	f := &File{folder: folder, size: int64(len(data)), buffers: map[int][]byte{}, expanded: map[int][]byte{}, arrays: map[int]array{}}
	var err error
	if IsGLB(data) {
		if data, f.chunk, err = splitGLB(data); err != nil {
			return nil, err
		}
	}
	if f.text, err = textfile.Decode(data); err != nil {
		return nil, err
	}
	if err := decodeJSON(f.text, &f.Document); err != nil {
		return nil, err
	}
	if err := f.checkExtensions(); err != nil {
		return nil, err
	}
	if err := f.linkNodes(); err != nil {
		return nil, err
	}
	return f, nil
}

func decodeJSON(text []byte, doc *Document) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte{'\n'}) }
	err := json.Unmarshal(text, doc)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && strings.HasPrefix(mismatch.Value, "number") {
		text, *doc = withPlainIntegers(text), Document{}
		err = json.Unmarshal(text, doc)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: the JSON is malformed: %w", line(syntax.Offset), err)
	}
	// Version 1 has objects where version 2 has lists, and decoding carries on past those.
	if version := doc.Asset.Version; version != "" && !strings.HasPrefix(version, "2.") && version != "2" {
		return fmt.Errorf("asset.version: glTF %q is not supported: export it as glTF 2.0", version)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot be a JSON %s", line(mismatch.Offset), mismatch.Field, mismatch.Value)
	}
	if err == nil && doc.Asset.Version == "" {
		return errors.New("this is JSON, but not glTF: it has no asset.version")
	}
	return err
}

// withPlainIntegers respells whole numbers such as 8.0 and 1e3, which glTF allows as integers and encoding/json does not.
func withPlainIntegers(text []byte) (plain []byte) {
	decoder, done := json.NewDecoder(bytes.NewReader(text)), 0
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		number, _ := token.(json.Number)
		if x, err := number.Float64(); err == nil && x == math.Trunc(x) && math.Abs(x) < 1<<53 {
			end := int(decoder.InputOffset())
			plain = strconv.AppendInt(append(plain, text[done:end-len(number)]...), int64(x), 10)
			done = end
		}
	}
	return append(plain, text[done:]...)
}

// These extensions, or families of them, are read into a tree, and those leave its geometry as it is.
var (
	readExtensions = []string{"KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "KHR_meshopt_compression",
		"KHR_node_visibility", "KHR_materials_", "EXT_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_"}
	harmlessExtensions = []string{"KHR_lights_", "EXT_lights_", "KHR_animation_pointer", "KHR_audio", "KHR_xmp", "KHR_interactivity", "KHR_node_",
		"KHR_physics_", "KHR_implicit_shapes", "KHR_techniques_webgl", "OMI_", "GODOT_"}
)

func isAmong(extension string, families []string) bool {
	return slices.ContainsFunc(families, func(prefix string) bool { return strings.HasPrefix(extension, prefix) })
}

// checkExtensions refuses a file that needs an extension which might change its geometry.
func (f *File) checkExtensions() error {
	for _, name := range f.ExtensionsRequired {
		if name == "KHR_draco_mesh_compression" {
			return &foreign.Error{Kind: "glTF with Draco compression (" + name + ")", Advice: "unpack it with `npx @gltf-transform/cli copy FILE out.glb`, or export it again without"}
		}
		if !isAmong(name, readExtensions) && !isAmong(name, harmlessExtensions) {
			return fmt.Errorf("extensionsRequired: %q is not supported", name)
		}
	}
	return nil
}

// item returns list[index], or an error in the terms of the file.
func item[T any](list []T, name string, index int) (*T, error) {
	if index < 0 || index >= len(list) {
		return nil, fmt.Errorf("there is no %s[%d]: the file has %d", name, index, len(list))
	}
	return &list[index], nil
}
