package gltf

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/files/meshopt"
)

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

// loaded returns the bytes of the file and of those beside it that have been read.
func (f *File) loaded() int64 {
	if f.folder == nil {
		return f.size
	}
	return f.size + f.folder.Size
}

// resource returns the bytes of a data URI, or of a file that the model names.
func (f *File) resource(uri string) ([]byte, error) {
	rest, ok := strings.CutPrefix(uri, "data:")
	if !ok {
		return f.folder.Read(fileName(uri))
	}
	kind, encoded, _ := strings.Cut(rest, ",")
	if !strings.HasSuffix(kind, ";base64") {
		return nil, errors.New("its data URI is not base64")
	}
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
}

func fileName(uri string) string {
	if name, err := url.PathUnescape(uri); err == nil {
		return name
	}
	return uri // Some writers leave a percent sign unescaped.
}

func (v *BufferView) compression() *Compression { return cmp.Or(v.Extensions.KHR, v.Extensions.EXT) }

// stored returns a view's bytes as the file has them, which may be compressed.
func (f *File) stored(index int) ([]byte, error) {
	view := &f.BufferViews[index]
	buffer, offset, length := view.Buffer, view.ByteOffset, view.ByteLength
	if c := view.compression(); c != nil {
		buffer, offset, length = c.Buffer, c.ByteOffset, c.ByteLength
	}
	data, err := f.buffer(buffer)
	if err != nil {
		return nil, err
	}
	if offset < 0 || length < 0 || length > int64(len(data))-offset {
		return nil, fmt.Errorf("bufferViews[%d] takes %d bytes from byte %d of a buffer of %d", index, length, offset, len(data))
	}
	return data[offset:][:length], nil
}

func (f *File) view(index int) (data []byte, stride int64, err error) {
	view, err := item(f.BufferViews, "bufferViews", index)
	if err != nil {
		return nil, 0, err
	}
	if data, ok := f.expanded[index]; ok {
		return data, view.ByteStride, nil
	}
	data, err = f.stored(index)
	c := view.compression()
	if err != nil || c == nil {
		return data, view.ByteStride, err
	}
	// Views may share their compressed bytes.
	if f.inflated > min(meshopt.MaxRatio*f.loaded(), textfile.MaxSize) {
		return nil, 0, fmt.Errorf("bufferViews[%d]: the views unpack to over 2 GiB or %d times the file's size, which is the limit", index, meshopt.MaxRatio)
	}
	if data, err = meshopt.Decode(data, c.Count, c.ByteStride, c.Mode, c.Filter); err != nil {
		return nil, 0, fmt.Errorf("bufferViews[%d]: %w", index, err)
	}
	f.expanded[index], f.inflated = data, f.inflated+int64(len(data))
	return data, view.ByteStride, nil
}
