package viewer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/demos"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
)

const (
	// fileID stands where a demo's id would, and so does a dropped file's name after droppedID.
	fileID    = "file"
	droppedID = "dropped/"
	ownGroup  = "Your files"
	// sourceFolder is where the page finds the demos' source.
	sourceFolder = "source/"
)

// An entry describes something that the page can show.
type entry struct {
	ID     string `json:"id"`
	Group  string `json:"group"`
	Title  string `json:"title"`
	Note   string `json:"note"`
	Source string `json:"source,omitempty"`
	// Key is what the page keeps its settings under. It tells the file of one run of the program from that of another.
	Key string `json:"key"`
}

func demoEntry(d demos.Demo) entry {
	return entry{d.ID, d.Group, d.Title, d.Note, sourceFolder + d.Source(), d.ID}
}

// gallery lists the user's own files first.
func (t *tab) gallery() (entries []entry) {
	if t.file != nil {
		entries = append(entries, entry{
			ID: fileID, Group: ownGroup, Title: filepath.Base(t.file.path), Note: "It is read again whenever it changes.",
			Key: fmt.Sprint(fileID, t.file.path, t.file.Options),
		})
	}
	names := t.drop.openable()
	for i, name := range names {
		e := entry{ID: droppedID + name, Group: ownGroup, Title: path.Base(name), Key: droppedID + name}
		if len(names) > 1 {
			e.Note = fmt.Sprintf("File %d of the %d that were opened. The others are in the list.", i+1, len(names))
		}
		entries = append(entries, e)
	}
	for _, demo := range demos.All() {
		entries = append(entries, demoEntry(demo))
	}
	return entries
}

// A showing is an open stage.
type showing struct {
	entry entry
	stage stage.Stage
	// mode is nil for a demo.
	mode *stage.Control
	// notice says why it is not in its usual mode.
	notice string
}

func (s *showing) controls() []*stage.Control {
	switch {
	case s.stage == nil:
		return nil
	case s.mode == nil:
		return s.stage.Controls()
	}
	return append([]*stage.Control{s.mode}, s.stage.Controls()...)
}

// A request is for something to be opened.
type request struct {
	entry  entry
	memory memory
	// again says that it is what the page shows already, so the camera should stay.
	again bool
}

// A memory is how the user has set a stage up. The page keeps it, and gives it back after a reload or a restart.
type memory struct {
	Settings stage.Settings `json:"settings"`
	Paused   bool           `json:"paused"`
	// Speed is zero for the stage's own.
	Speed float64 `json:"speed"`
}

// An opening is what came of a request.
type opening struct {
	request
	showing showing
	err     error
	// stamps are those of what was read from the disk, and missing names what a drop lacks.
	stamps  stamps
	missing []string
}

func (t *tab) openID(id string, m memory) error {
	gallery := t.gallery()
	if i := slices.IndexFunc(gallery, func(e entry) bool { return e.ID == id }); i >= 0 {
		t.open(request{entry: gallery[i], memory: m})
		return nil
	}
	if id == fileID {
		return errors.New("no file was named: start with scree view FILE, or drop one on this page")
	}
	return fmt.Errorf("there is no demo or file named %q", id)
}

// reopen reads what was last asked for again. If that is what is shown, it will look and run as it does now.
func (t *tab) reopen() {
	r := t.last.request
	if r.again = r.entry.ID == t.showing.entry.ID; r.again {
		t.remember()
		r.memory = t.memory
	}
	t.open(r)
}

func (t *tab) open(r request) {
	r.memory.Settings = maps.Clone(r.memory.Settings)
	life, file, files := t.ctx, t.file, &search{drop: t.drop}
	t.opening.Start(life, func(ctx context.Context, progress func(float64)) (o opening, _ error) {
		o.request = r
		if name, isDropped := strings.CutPrefix(r.entry.ID, droppedID); isDropped {
			var modes []mode
			if modes, o.err = (place{files: files, path: name}).read(ctx, progress); o.err == nil {
				o.showing, o.err = openMode(life, modes, r.memory.Settings)
			}
			o.missing = files.lacking()
		} else if r.entry.ID == fileID {
			o.showing, o.stamps, o.err = file.open(ctx, life, r.memory.Settings, progress)
		} else {
			all := demos.All()
			o.showing.stage, o.err = all[slices.IndexFunc(all, func(d demos.Demo) bool { return d.ID == r.entry.ID })].Open(life)
		}
		o.showing.entry = r.entry
		return o, nil
	})
}

// trouble returns what is to be said of an opening for as long as it is the last.
func (o *opening) trouble() (fault, notice string) {
	switch {
	case o.err != nil && slices.ContainsFunc(o.missing, func(name string) bool { return strings.Contains(o.err.Error(), name) }):
		return fmt.Sprintf("%s needs %s: drop that here too.", o.entry.Title, inWords(o.missing)), ""
	case o.err != nil:
		return o.err.Error(), ""
	case len(o.missing) > 0:
		return "", fmt.Sprintf("%s is shown without %s: drop that here too.", o.entry.Title, inWords(o.missing))
	}
	return "", ""
}
