package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

const (
	glbMagic      = "glTF"
	glbJSONChunk  = "JSON"
	glbBinChunk   = "BIN\x00"
	glbHeaderSize = 12
	glbChunkSize  = 8
)

// IsGLB reports whether data starts as binary glTF does.
func IsGLB(data []byte) bool { return bytes.HasPrefix(data, []byte(glbMagic)) }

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

// An encoder returns a document's JSON, given the URI of its buffer.
type encoder func(bufferURI string) ([]byte, error)

// writeGLB writes a document and its buffer, whose length is a multiple of four.
func writeGLB(w io.Writer, encode encoder, data []byte) error {
	text, err := encode("")
	if err != nil {
		return err
	}
	text = padded(text, ' ')
	size := glbHeaderSize + glbChunkSize + int64(len(text))
	var binHeader []byte
	if len(data) > 0 {
		size += glbChunkSize + int64(len(data))
		binHeader = append(binary.LittleEndian.AppendUint32(nil, uint32(len(data))), glbBinChunk...)
	}
	if size > math.MaxUint32 {
		return errors.New("the model is over the 4 GiB that a GLB can hold")
	}
	header := []byte(glbMagic)
	for _, word := range []uint32{2, uint32(size), uint32(len(text))} {
		header = binary.LittleEndian.AppendUint32(header, word)
	}
	for _, piece := range [][]byte{append(header, glbJSONChunk...), text, binHeader, data} {
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

func dataURI(data []byte) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
}

func writeJSON(w io.Writer, encode encoder, data []byte) error {
	text, err := encode(dataURI(data))
	if err == nil {
		_, err = w.Write(append(text, '\n'))
	}
	return err
}
