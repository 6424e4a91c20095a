package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/scree3d/scree/internal/base/inputs"
)

// MaxSize is the size in bytes of the largest file that is read: one byte under 2 GiB.
const MaxSize = 1<<31 - 1

var errTooLarge = errors.New("the file is over the limit of 2 GiB")

// Read returns the text of the file at path as UTF-8.
func Read(path string) ([]byte, error) {
	data, err := ReadRaw(path)
	if err != nil {
		return nil, err
	}
	if data, err = Decode(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// ReadRaw returns the bytes of the file at path, for formats that may be text or binary.
func ReadRaw(path string) ([]byte, error) {
	data, err := readRaw(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

func readRaw(path string) ([]byte, error) {
	file, err := inputs.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(file)
}

// ReadAll reads r to its end, and refuses more than MaxSize bytes. A file's size is checked before any of it is read.
func ReadAll(r io.Reader) ([]byte, error) {
	var buffer bytes.Buffer
	size := int64(0)
	switch r := r.(type) {
	case interface{ Stat() (fs.FileInfo, error) }:
		if info, err := r.Stat(); err == nil && info.IsDir() {
			return nil, errors.New("is a folder, not a file")
		} else if err == nil {
			size = info.Size()
		}
	case interface{ Len() int }:
		size = int64(r.Len())
	}
	if size > MaxSize {
		return nil, errTooLarge
	}
	buffer.Grow(int(min(size+bytes.MinRead, MaxSize)))
	n, err := buffer.ReadFrom(io.LimitReader(r, MaxSize+1))
	if n > MaxSize {
		return nil, errTooLarge
	}
	return buffer.Bytes(), err
}

// Decode returns data as UTF-8 with no byte-order mark.
// Zero bytes are an error, except for padding at the end, which is dropped with any DOS end-of-file mark.
func Decode(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimRight(data, "\x00\x1a")
	if at := bytes.IndexByte(data, 0); at >= 0 {
		line := 1 + bytes.Count(data[:at], []byte{'\n'})
		return nil, fmt.Errorf("line %d: a zero byte: this is binary, or text in another encoding (save it as UTF-8)", line)
	}
	return data, nil
}
