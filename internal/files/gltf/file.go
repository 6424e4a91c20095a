package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/mesh"
)

// A File is a document whose node tree has been checked, with the means to load its data.
// It loads buffers as they are needed, so one goroutine at a time may use it.
type File struct {
	Document
	// Parents has each node's parent, or -1.
	Parents []int
	// World has each node's transform to world space.
	World []geom.Affine

	chunk     []byte // of a GLB
	open      Opener
	resources map[string][]byte
	buffers   map[int][]byte
	arrays    map[int]array
	textures  map[int]*mesh.Texture
	skins     map[int][]geom.Affine
	size      int64 // bytes loaded so far
	decoded   int64 // numbers decoded so far
	places    []int32
}

// IsGLB reports whether data starts as binary glTF does.
func IsGLB(data []byte) bool { return bytes.HasPrefix(data, []byte(glbMagic)) }

// Parse reads a .gltf or .glb file. With no opener, the file must hold all its own buffers.
func Parse(data []byte, open Opener) (*File, error) {
	f := &File{
		open: open, size: int64(len(data)),
		resources: map[string][]byte{}, buffers: map[int][]byte{}, arrays: map[int]array{},
		textures: map[int]*mesh.Texture{}, skins: map[int][]geom.Affine{},
	}
	var err error
	if IsGLB(data) {
		if data, f.chunk, err = splitGLB(data); err != nil {
			return nil, err
		}
	}
	if data, err = textfile.Decode(data); err != nil {
		return nil, err
	}
	if err := decodeJSON(data, &f.Document); err != nil {
		return nil, err
	}
	if err := f.checkExtensions(); err != nil {
		return nil, err
	}
	if err := f.placeNodes(); err != nil {
		return nil, err
	}
	return f, nil
}

func splitGLB(data []byte) (text, chunk []byte, err error) {
	if len(data) < glbHeaderSize {
		return nil, nil, fmt.Errorf("the file is cut short: it ends at byte %d, inside the GLB header", len(data))
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return nil, nil, fmt.Errorf("byte 4: GLB version %d is not supported: export it as glTF 2.0", version)
	}
	length := binary.LittleEndian.Uint32(data[8:])
	if int64(length) > int64(len(data)) {
		return nil, nil, fmt.Errorf("the file is cut short: its header declares %d bytes, and it has %d", length, len(data))
	}
	for at := glbHeaderSize; at+glbChunkSize <= int(length); {
		size, kind, rest := binary.LittleEndian.Uint32(data[at:]), string(data[at+4:at+8]), data[at+glbChunkSize:length]
		if int64(size) > int64(len(rest)) {
			return nil, nil, fmt.Errorf("byte %d: a chunk declares %d bytes, and %d are left", at, size, len(rest))
		}
		if kind == glbJSONChunk && text == nil {
			text = rest[:size]
		} else if kind == glbBinChunk && chunk == nil {
			chunk = rest[:size]
		}
		at += glbChunkSize + int(size)
	}
	if text == nil {
		return nil, nil, errors.New("the GLB has no JSON chunk")
	}
	return text, chunk, nil
}

func decodeJSON(text []byte, doc *Document) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte{'\n'}) }
	err := json.Unmarshal(text, doc)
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

// checkExtensions refuses a file that needs an extension which might change its geometry.
func (f *File) checkExtensions() error {
	harmless := []string{"KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "EXT_lights_"}
required:
	for _, name := range f.ExtensionsRequired {
		for _, prefix := range harmless {
			if strings.HasPrefix(name, prefix) {
				continue required
			}
		}
		if strings.Contains(name, "compression") {
			return fmt.Errorf("extensionsRequired: %q is not supported: export the model without compression", name)
		}
		return fmt.Errorf("extensionsRequired: %q is not supported", name)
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

func (f *File) buffer(index int) ([]byte, error) {
	if data, ok := f.buffers[index]; ok {
		return data, nil
	}
	buffer, err := item(f.Buffers, "buffers", index)
	if err != nil {
		return nil, err
	}
	data := f.chunk
	if buffer.URI != "" {
		if data, err = f.resource(buffer.URI); err != nil {
			return nil, fmt.Errorf("buffers[%d]: %w", index, err)
		}
	}
	if buffer.ByteLength < 0 || buffer.ByteLength > int64(len(data)) {
		return nil, fmt.Errorf("buffers[%d] is cut short: it declares %d bytes, and has %d", index, buffer.ByteLength, len(data))
	}
	f.buffers[index] = data[:buffer.ByteLength]
	return f.buffers[index], nil
}

// resource returns the bytes of a data URI, or of a file in the model's folder.
func (f *File) resource(uri string) ([]byte, error) {
	if rest, ok := strings.CutPrefix(uri, "data:"); ok {
		kind, encoded, _ := strings.Cut(rest, ",")
		if !strings.HasSuffix(kind, ";base64") {
			return nil, errors.New("its data URI is not base64")
		}
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	}
	name, err := url.PathUnescape(uri)
	if err != nil {
		name = uri // Some writers leave a percent sign unescaped.
	}
	name, ok := LocalName(name)
	if !ok {
		return nil, fmt.Errorf("the uri %q leads outside the model's folder", uri)
	}
	if data, ok := f.resources[name]; ok {
		return data, nil
	}
	if f.open == nil {
		return nil, fmt.Errorf("%q is a separate file, so the model must be read by its path", name)
	}
	data, err := f.open(name)
	if err != nil {
		return nil, err
	}
	f.resources[name] = data
	f.size += int64(len(data))
	return data, nil
}
