// Package companion finds the files that a model refers to: buffers, material libraries and images.
//
// What is found may be copied into an output, and a model may come from anyone. So outside its own folder a
// model reaches only files of those three kinds, by a relative path, and within an fs.FS nothing at all.
package companion

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scree3d/scree/internal/base/inputs"
	"github.com/scree3d/scree/internal/base/textfile"
)

// A Folder is where a model lies. A nil one, which a stream has, holds nothing. It reads each file once.
type Folder struct {
	read  func(name string) ([]byte, error)
	files map[string]file
	// Size is the bytes read so far.
	Size int64
}

type file struct {
	data []byte
	err  error
}

var errOutside = errors.New("it is outside the model's folder")

// OnDisk returns the folder of the model at a path.
func OnDisk(model string) *Folder {
	folder, _ := filepath.Split(model)
	return &Folder{files: map[string]file{}, read: func(name string) ([]byte, error) {
		inputs.Protect(folder + filepath.FromSlash(name))
		// Join would cancel ".." against the folder, which is wrong where that is a link.
		target, err := realPath(folder + filepath.FromSlash(name))
		if err != nil {
			return nil, err
		}
		home, _ := realPath(folder + ".")
		if inside, err := filepath.Rel(home, target); (err != nil || !filepath.IsLocal(inside)) && !mayLieOutside(target) {
			return nil, fmt.Errorf("%w, and is no .bin, .mtl or image", errOutside)
		}
		// Opening a named pipe would wait for ever.
		if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
			return nil, errors.New("it is not an ordinary file")
		}
		data, err := textfile.ReadRaw(target)
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return data, err
	}}
}

func realPath(name string) (string, error) {
	if !filepath.IsAbs(name) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		name = here + string(filepath.Separator) + name
	}
	return filepath.EvalSymlinks(name)
}

func mayLieOutside(name string) bool {
	return hasImageExtension(name) || slices.Contains([]string{".bin", ".glbin", ".glbuf", ".mtl"}, strings.ToLower(filepath.Ext(name)))
}

// InFS returns the folder of a model in fsys.
func InFS(fsys fs.FS, model string) *Folder {
	return &Folder{files: map[string]file{}, read: func(name string) ([]byte, error) {
		if !fs.ValidPath(name) {
			return nil, errOutside
		}
		return ReadFS(fsys, path.Join(path.Dir(model), name))
	}}
}

// InArchive returns the folder of a model in an archive, all of which belongs to it.
func InArchive(archive fs.FS, model string) *Folder {
	return &Folder{files: map[string]file{}, read: func(name string) ([]byte, error) { return ReadFS(archive, path.Join(path.Dir(model), name)) }}
}

// ReadFS returns the bytes of a file in fsys, within the limit of package textfile.
func ReadFS(fsys fs.FS, name string) ([]byte, error) {
	opened, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	data, err := textfile.ReadAll(opened)
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return data, nil
}

func withSlashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func isAbsolute(name string) bool { return path.IsAbs(name) || strings.Contains(name, ":") }

// Read returns the file that a model calls name. The caller must not change it.
func (f *Folder) Read(name string) ([]byte, error) {
	name = path.Clean(withSlashes(name))
	if isAbsolute(name) {
		return nil, fmt.Errorf("%q: %w: only relative paths are followed", name, errOutside)
	}
	if f == nil {
		return nil, fmt.Errorf("%q is a separate file, so the model must be read by its path", name)
	}
	found, ok := f.files[name]
	if !ok {
		if found.data, found.err = f.read(name); found.err != nil {
			if pathErr, ok := errors.AsType[*fs.PathError](found.err); ok {
				found.err = pathErr.Err
			}
			found.err = fmt.Errorf("%q: %w", name, found.err)
		}
		f.files[name], f.Size = found, f.Size+int64(len(found.data))
	}
	return found.data, found.err
}

// Image returns the image that a file in a subfolder calls name, or nil. An exporter may have written
// its path on another machine, so it is also sought beside that file.
func (f *Folder) Image(subfolder, name string) []byte {
	name = withSlashes(name)
	for _, candidate := range []string{name, path.Base(name)} {
		if isAbsolute(candidate) {
			continue
		}
		if data, err := f.Read(path.Join(subfolder, candidate)); err == nil && ImageKind(data, name) != "" {
			return data
		}
	}
	return nil
}
