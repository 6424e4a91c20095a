package viewer

import (
	"context"
	"errors"
	"slices"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
)

func (t *tab) obey(c *command) error {
	if c.Do == "drawn" {
		t.undrawn = max(t.undrawn-1, 0)
		return nil
	}
	t.stale = true
	t.obeyed++
	// These only end a gesture, whose error the user has yet to see.
	if !slices.Contains([]string{"move", "release", "steer"}, c.Do) {
		t.failure, t.notice = "", ""
	}
	switch c.Do {
	case "open":
		return t.openID(c.Name, c.Memory)
	case "upload":
		return t.take(c.files)
	case "set":
		for _, control := range t.showing.controls() {
			if control.Label == c.Name {
				control.Set(c.Value)
			}
		}
	case "press":
		t.status.Held = new(false)
	}
	return t.obeyOnStage(c)
}

// take lists dropped files in place of the last that were. The page then says which to open.
func (t *tab) take(files []stage.File) error {
	d, err := newDrop(files)
	if err != nil {
		return err
	}
	if len(d) == 0 {
		return errors.New("there is no file in what was dropped")
	}
	t.drop = d
	t.status.Gallery, t.status.Uploaded = t.gallery(), droppedID+d.openable()[0]
	return nil
}

// obeyOnStage ignores what the stage cannot do: the page may have meant it for the one before.
func (t *tab) obeyOnStage(c *command) (err error) {
	s := t.showing.stage
	touchable, isTouchable := s.(stage.Touchable)
	timed, isTimed := s.(stage.Timed)
	steerable, isSteerable := s.(stage.Steerable)
	exporter, isExporter := s.(stage.Exporter)
	switch {
	case c.Do == "press" && isTouchable:
		*t.status.Held, err = touchable.Press(stage.Tool(c.Name), c.ray())
	case c.Do == "move" && isTouchable:
		err = touchable.Move(c.ray())
	case c.Do == "release" && isTouchable:
		err = touchable.Release()
	case c.Do == "toggle" && isTimed:
		timed.SetPaused(!timed.Clock().Paused)
	case c.Do == "speed" && isTimed:
		timed.SetSpeed(c.Value)
	case c.Do == "step" && isTimed:
		err = timed.StepOnce()
	case c.Do == "seek" && isTimed:
		err = timed.Seek(c.Value)
	case c.Do == "reset" && isTimed:
		err = timed.Reset()
	case c.Do == "steer" && isSteerable:
		steerable.Steer(stage.Steering{
			Right: max(-1, min(c.Keys[0], 1)), Forward: max(-1, min(c.Keys[1], 1)),
			Action: c.Value != 0, Heading: vector(c.Direction).With(1, 0).Unit(),
		})
	case c.Do == "download" && isExporter:
		var export stage.Export
		if export, err = exporter.Export(c.Name); err == nil {
			t.packing.Start(t.ctx, func(ctx context.Context, _ func(float64)) (download, error) { return pack(ctx, export) })
		}
	}
	return err
}
