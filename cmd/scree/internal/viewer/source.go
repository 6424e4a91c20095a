package viewer

import (
	"context"
	"fmt"
	"maps"
	"os"
	"sync"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/internal/base/inputs"
)

// A Source is the file that was named on the command line.
type Source struct {
	place

	lock sync.Mutex
	// modes are those of the last reading, or nil if it failed.
	modes  []mode
	stamps stamps
}

// Open reads a file, and checks that it can be shown.
func Open(ctx context.Context, path string, options Options) (*Source, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &Source{place: place{path: path, Options: options}}
	if _, _, err := s.open(ctx, ctx, nil, nil); err != nil {
		return nil, err
	}
	return s, nil
}

// open reads the file if it has changed, and returns a stage whose work ends with life.
// The stamps are those of all that was needed, even after an error.
func (s *Source) open(ctx, life context.Context, settings stage.Settings, progress func(float64)) (opened showing, needed stamps, err error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.modes == nil || s.stamps.outdated() {
		s.modes, s.stamps = nil, stamps{}
	}
	stop := inputs.Watch(s.stamps.note)
	err = stage.Guard(func() error {
		if s.modes == nil {
			modes, err := s.read(ctx, progress)
			if err != nil {
				return err
			}
			s.modes = modes
		}
		opened, err = openMode(life, s.modes, settings)
		return err
	})
	stop()
	return opened, maps.Clone(s.stamps), err
}

// stamps say how each of some files stood just before it was read, or looked for in vain.
type stamps map[string]string

func (s stamps) note(path string) {
	if _, known := s[path]; !known && !stage.IsScratch(path) {
		s[path] = stampOf(path)
	}
}

func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size())
}

func (s stamps) outdated() bool {
	for path, stamp := range s {
		if stampOf(path) != stamp {
			return true
		}
	}
	return false
}
