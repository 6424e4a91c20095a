package viewer

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
)

const (
	tickInterval  = time.Second / 60
	watchInterval = time.Second / 4
)

// A status is what a frame says besides its picture.
type status struct {
	// These are said once.
	Gallery   []entry `json:"gallery,omitempty"`
	MaxUpload int     `json:"maxUpload,omitempty"`
	// Uploaded answers a drop with the id of its first file.
	Uploaded string `json:"uploaded,omitempty"`
	Opened   *entry `json:"opened,omitempty"`
	// Reloaded asks the page to leave the camera where it is.
	Reloaded bool    `json:"reloaded,omitempty"`
	Memory   *memory `json:"memory,omitempty"`
	// Held answers a press of the pointer.
	Held *bool `json:"held,omitempty"`

	// These stand in every frame for as long as they are true, so none outlives its cause.
	Error  string `json:"error,omitempty"`
	Notice string `json:"notice,omitempty"`
	// Missing names the files that a drop lacks.
	Missing []string `json:"missing,omitempty"`
	// Obeyed counts the commands that have been acted on, so the page knows when a frame has caught up with the user.
	Obeyed int `json:"obeyed"`
}

// A tab runs the stage of one page.
type tab struct {
	ctx    context.Context
	file   *Source
	drop   drop
	frames chan<- []byte

	showing showing
	memory  memory
	opening stage.Job[opening]
	// last is the latest to have ended. If it failed, what is shown is from an earlier one.
	last    opening
	packing stage.Job[download]

	// failure and notice came of something that the user did, and stand until the next thing.
	failure, notice string
	obeyed          int

	// What the next frame will carry.
	status   status
	download stage.File
	stale    bool

	undrawn int // frames sent and not yet drawn
	view    *stage.View
	encoder stage.Encoder
	picture stage.Picture
}

func newTab(ctx context.Context, file *Source, frames chan<- []byte) *tab {
	t := &tab{ctx: ctx, file: file, frames: frames, stale: true}
	t.status = status{Gallery: t.gallery(), MaxUpload: maxUploadSize}
	return t
}

func (t *tab) run(commands <-chan command) {
	ticks, watch := time.NewTicker(tickInterval), time.NewTicker(watchInterval)
	defer ticks.Stop()
	defer watch.Stop()
	for last := time.Now(); t.ctx.Err() == nil; {
		select {
		case <-t.ctx.Done():
		case c := <-commands:
			t.try(func() error { return t.obey(&c) })
		case <-watch.C:
			if !t.opening.Busy() && t.last.stamps.outdated() {
				t.reopen()
			}
		case <-ticks.C:
			// A slow step must not leave the commands that came meanwhile to be taken one at a time.
			t.obeyWaiting(commands)
			elapsed := time.Since(last)
			last = last.Add(elapsed)
			t.try(func() error { return t.advance(elapsed.Seconds()) })
			if err := t.send(); err != nil {
				return
			}
		}
	}
}

// try shows the error of work on the page.
func (t *tab) try(work func() error) {
	if err := stage.Guard(work); err != nil {
		t.failure, t.stale = err.Error(), true
	}
}

func (t *tab) obeyWaiting(commands <-chan command) {
	for range waitingCommands {
		select {
		case c := <-commands:
			t.try(func() error { return t.obey(&c) })
		default:
			return
		}
	}
}

func (t *tab) advance(seconds float64) error {
	t.stale = t.stale || t.opening.Busy() || t.packing.Busy()
	if packed, ready, err := t.packing.Poll(); err != nil {
		return err
	} else if ready {
		t.download, t.notice = packed.File, packed.notice
	}
	if opened, ready, err := t.opening.Poll(); err != nil {
		return err
	} else if ready {
		t.show(opened)
		seconds = 0
	}
	if t.showing.stage == nil {
		return nil
	}
	if mode := t.showing.mode; mode != nil && stage.Changed(mode) {
		t.remember()
		t.open(request{entry: t.showing.entry, memory: t.memory})
	}
	changed, err := t.showing.stage.Advance(seconds)
	t.stale = t.stale || changed
	return err
}

func (t *tab) show(o opening) {
	next := o.showing
	o.showing = showing{}
	if t.last, t.failure, t.notice = o, "", ""; o.err != nil {
		return
	}
	if closer, ok := t.showing.stage.(interface{ Close() }); ok {
		closer.Close()
	}
	if o.again {
		t.remember() // The user may have gone on while it was being read.
		o.memory = t.memory
	}
	t.showing, t.memory, t.view = next, o.memory, nil
	t.memory.Settings.Apply(next.stage.Controls())
	if moving, ok := next.stage.(interface{ SetPaused(bool) }); ok && t.memory.Paused {
		moving.SetPaused(true)
	}
	if timed, ok := next.stage.(stage.Timed); ok && t.memory.Speed > 0 {
		timed.SetSpeed(t.memory.Speed)
	}
	t.status.Opened, t.status.Reloaded, t.status.Memory = &next.entry, o.again, &t.memory
}

// remember takes in how the stage stands, and tells the page if that is news.
func (t *tab) remember() {
	if t.memory.Settings == nil {
		t.memory.Settings = stage.Settings{}
	}
	changed := t.memory.Settings.Note(t.showing.controls())
	if timed, ok := t.showing.stage.(stage.Timed); ok {
		clock := timed.Clock()
		changed = changed || clock.Paused != t.memory.Paused || clock.Speed != t.memory.Speed
		t.memory.Paused, t.memory.Speed = clock.Paused, clock.Speed
	}
	if changed {
		t.status.Memory = &t.memory
	}
}

// send gives the page a frame, unless it has nothing new or the page is behind.
func (t *tab) send() error {
	if !t.stale || t.undrawn >= framesInFlight || len(t.frames) == cap(t.frames) {
		return nil
	}
	frame := stage.Frame{Picture: &t.picture, Download: t.download, Controls: t.showing.controls()}
	t.picture.Clear()
	if s := t.showing.stage; s != nil {
		t.try(func() error { return s.Draw(&t.picture) })
		if view := new(s.View()); !reflect.DeepEqual(view, t.view) {
			t.view, frame.View = view, view
		}
		t.remember()
	}
	if t.opening.Busy() {
		t.picture.Busy, t.picture.Progress = "Opening", t.opening.Progress()
	} else if t.packing.Busy() {
		t.picture.Busy, t.picture.Progress = "Writing", 0
	}
	fault, notice := t.last.trouble()
	t.status.Error, t.status.Notice = cmp.Or(t.failure, fault, t.picture.Fault), cmp.Or(t.notice, notice, t.showing.notice, t.picture.Notice)
	t.status.Missing, t.status.Obeyed = t.last.missing, t.obeyed
	frame.Status = t.status
	message, err := t.encoder.Encode(frame)
	if err != nil {
		return err
	}
	t.frames <- message
	t.undrawn++
	t.status, t.download, t.stale = status{}, stage.File{}, false
	return nil
}
