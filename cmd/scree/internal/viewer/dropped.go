package viewer

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
)

// A drop is the files that the page has been given, which are all that any of them may refer to.
type drop fstest.MapFS

// newDrop unpacks any zip files among them, which is how downloads with side files come.
func newDrop(files []stage.File) (drop, error) {
	d, room := drop{}, int64(maxUploadSize)
	for _, file := range files {
		err := d.add(file.Name, file.Data)
		if err == nil && strings.EqualFold(path.Ext(file.Name), ".zip") {
			delete(d, file.Name)
			if err = d.unpack(file.Data, &room); err != nil {
				err = fmt.Errorf("%s: %w", file.Name, err)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d drop) add(name string, data []byte) error {
	if !fs.ValidPath(name) || name == "." {
		return fmt.Errorf("%q is not the name of a file", name)
	}
	if len(d) >= maxDroppedFiles {
		return fmt.Errorf("there are over %d files, which is the limit for a drop", maxDroppedFiles)
	}
	d[name] = &fstest.MapFile{Data: data}
	return nil
}

func (d drop) unpack(data []byte, room *int64) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	for _, member := range archive.File {
		if member.FileInfo().IsDir() {
			continue
		}
		if member.UncompressedSize64 > uint64(*room) {
			return fmt.Errorf("it unpacks to over the limit of %d MiB for dropped files", maxUploadSize>>20)
		}
		*room -= int64(member.UncompressedSize64)
		reader, err := member.Open()
		if err != nil {
			return err
		}
		content, err := io.ReadAll(reader) // It refuses more than was declared.
		if err := cmp.Or(err, d.add(strings.ReplaceAll(member.Name, `\`, "/"), content)); err != nil {
			return err
		}
	}
	return nil
}

// openable returns the files that can be shown, with scenes before the models that they may name. If none seems to be, it returns all.
func (d drop) openable() []string {
	all := slices.Sorted(maps.Keys(d))
	// A name that starts with a dot is the system's own note on a file.
	known := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return rankOf(name) < 0 || strings.HasPrefix(path.Base(name), ".") })
	if len(known) == 0 {
		return all
	}
	slices.SortStableFunc(known, func(a, b string) int { return cmp.Compare(rankOf(a), rankOf(b)) })
	return known
}

// A search looks for files in a drop for one reading, and remembers what it lacks.
type search struct {
	drop drop

	lock    sync.Mutex
	missing []string
}

// Open takes a file that is not where it is said to be from the folder whose name is most alike, since a file chooser gives no folders.
func (s *search) Open(name string) (fs.File, error) {
	file, err := fstest.MapFS(s.drop).Open(name)
	if err == nil || path.Base(name) == "package.xml" { // That names the folder which it is in.
		return file, err
	}
	best, most := "", 0
	for _, other := range slices.Sorted(maps.Keys(s.drop)) {
		if shared := sharedEnding(name, other); shared > most {
			best, most = other, shared
		}
	}
	if best != "" {
		return fstest.MapFS(s.drop).Open(best)
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if path.Ext(name) != ".srdf" && !slices.Contains(s.missing, path.Base(name)) {
		s.missing = append(s.missing, path.Base(name))
	}
	return nil, err
}

// sharedEnding counts the elements that two paths end in alike.
func sharedEnding(a, b string) (count int) {
	first, second := strings.Split(a, "/"), strings.Split(b, "/")
	for count < min(len(first), len(second)) && strings.EqualFold(first[len(first)-1-count], second[len(second)-1-count]) {
		count++
	}
	return count
}

func (s *search) lacking() []string {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.Sorted(slices.Values(s.missing))
}

// inWords lists some names for a message.
func inWords(names []string) string {
	const most = 4
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return strings.Join(names, ", ")
}
