package gltf

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/scree3d/scree/internal/base/inputs"
	"github.com/scree3d/scree/internal/base/textfile"
)

// An Opener reads a file that a model refers to. The name is one that LocalName has accepted.
type Opener func(name string) ([]byte, error)

// LocalName tidies the name by which a model refers to another file, and reports whether it stays in the
// model's folder. A URL, an absolute path or one that climbs out with ".." does not.
func LocalName(name string) (string, bool) {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	return name, fs.ValidPath(name) && name != "." && !strings.Contains(name, ":")
}

// InFolder returns an opener for the ordinary files in a folder and below it. Not even a link leads it outside.
func InFolder(folder string) Opener {
	return func(name string) ([]byte, error) {
		data, err := readInFolder(folder, filepath.FromSlash(name))
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		if err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
		return data, nil
	}
}

func readInFolder(folder, name string) ([]byte, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// Opening a named pipe would wait for ever.
	if info, err := root.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("is not an ordinary file")
	}
	inputs.Protect(filepath.Join(folder, name))
	file, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return textfile.ReadAll(file)
}

// ReadFile parses the file at path, and finds the files that it refers to in the same folder.
func ReadFile(path string) (*File, error) {
	data, err := textfile.ReadRaw(path)
	if err != nil {
		return nil, err
	}
	f, err := Parse(data, InFolder(filepath.Dir(path)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}
