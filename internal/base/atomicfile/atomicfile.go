package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/scree3d/scree/internal/base/inputs"
)

// Write creates or replaces the file at path with what write produces. The writer is buffered.
func Write(path string, write func(io.Writer) error) error {
	var set Set
	defer set.Discard()
	if err := set.Add(path, write); err != nil {
		return err
	}
	return set.Commit()
}

// WriteBytes creates or replaces the file at path with data.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Check reports whether a file could be written at path, so that a long job can fail before it starts.
func Check(path string) error {
	if info, err := os.Stat(path); err == nil && isStream(info) {
		return nil
	}
	var set Set
	defer set.Discard()
	return set.Add(path, func(io.Writer) error { return nil })
}

// A Set is several files that belong together: none appears until all are written.
// The zero value is empty. Defer Discard, Add each file, then Commit.
type Set struct {
	files   []staged
	folders []string // that were made for them
}

type staged struct{ path, target, temporary string }

// Add writes one file of the set, out of sight. It refuses to replace a file that package inputs protects.
func (s *Set) Add(path string, write func(io.Writer) error) error {
	if err := inputs.Check(path); err != nil {
		return err
	}
	return describe(path, s.add(path, write))
}

func (s *Set) add(path string, write func(io.Writer) error) error {
	if path == "" {
		return errors.New("the output file has no name")
	}
	old, err := os.Stat(path)
	exists := err == nil
	target := path
	if exists {
		if old.IsDir() {
			return errors.New("is a folder, not a file")
		}
		if isStream(old) {
			return writeStream(path, write)
		}
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	file, err := pending.create(filepath.Dir(target))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder %s does not exist", filepath.Dir(target))
	} else if err != nil {
		return err
	}
	if exists {
		_ = file.Chmod(old.Mode().Perm()) // Some file systems have no modes to keep.
	}
	if err = fill(file, write); err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		pending.remove(file.Name())
		return err
	}
	s.files = append(s.files, staged{path, target, file.Name()})
	return nil
}

// AddFolder makes a folder for files of the set, unless it is there. A new one stays only if they are committed.
func (s *Set) AddFolder(path string) error {
	pending.Lock()
	defer pending.Unlock()
	if pending.abandoned {
		return errAbandoned
	}
	err := os.Mkdir(path, 0o777)
	if err == nil {
		s.folders, pending.folders[path] = append(s.folders, path), true
	} else if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return describe(path, err)
}

// Commit moves every file into place, in the order they were added.
func (s *Set) Commit() error {
	pending.Lock()
	defer pending.Unlock()
	if pending.abandoned {
		return errAbandoned
	}
	for len(s.files) > 0 {
		file := s.files[0]
		if err := os.Rename(file.temporary, file.target); err != nil {
			return describe(file.path, err)
		}
		delete(pending.names, file.temporary)
		s.files = s.files[1:]
	}
	for _, folder := range s.folders {
		delete(pending.folders, folder)
	}
	s.folders = nil
	return nil
}

// Discard drops the files that have not been committed.
func (s *Set) Discard() {
	for _, file := range s.files {
		pending.remove(file.temporary)
	}
	for _, folder := range s.folders {
		pending.remove(folder)
	}
	s.files, s.folders = nil, nil
}

// Abandon removes every unfinished file of the process and makes later writes fail.
// A program calls it just before it exits on a signal.
func Abandon() {
	pending.Lock()
	defer pending.Unlock()
	pending.abandoned = true
	for name, file := range pending.names {
		_ = file.Close() // Windows cannot remove an open file.
		_ = os.Remove(name)
	}
	for folder := range pending.folders {
		_ = os.Remove(folder)
	}
	clear(pending.names)
	clear(pending.folders)
}

var errAbandoned = errors.New("interrupted")

// registry knows the hidden files that exist, so that Abandon can find them.
type registry struct {
	sync.Mutex
	names     map[string]*os.File
	folders   map[string]bool
	abandoned bool
}

var pending = registry{names: map[string]*os.File{}, folders: map[string]bool{}}

func (r *registry) create(folder string) (*os.File, error) {
	r.Lock()
	defer r.Unlock()
	if r.abandoned {
		return nil, errAbandoned
	}
	// os.CreateTemp would give mode 0600 instead of following the umask.
	name := filepath.Join(folder, ".scree-"+rand.Text()[:12]+".tmp")
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		r.names[name] = file
	}
	return file, err
}

func (r *registry) remove(name string) {
	r.Lock()
	defer r.Unlock()
	_ = os.Remove(name)
	delete(r.names, name)
	delete(r.folders, name)
}

// isStream reports whether info is a device or a pipe, which must be written to and never replaced.
func isStream(info fs.FileInfo) bool { return !info.Mode().IsRegular() && !info.IsDir() }

func writeStream(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := fill(file, write); err != nil {
		_ = file.Close()
		return err
	}
	return file.Close()
}

func fill(file *os.File, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(file, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// describe names the target in place of the hidden file.
func describe(path string, err error) error {
	switch e := err.(type) { //nolint:errorlint // Only an error straight from the os package names the hidden file.
	case nil:
		return nil
	case *fs.PathError:
		err = e.Err
	case *os.LinkError:
		err = e.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
