package live

import (
	"context"
	"errors"
	"os"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/replay"
)

func (s *Sim) outputs() (outputs stage.Outputs) {
	if s.Name != "" {
		outputs = append(outputs, stage.Output{Format: stage.Format{Name: "Replay (GLB)"}, Export: s.exportReplay})
	}
	if s.Scene != nil {
		outputs = append(outputs, stage.Output{Format: stage.Format{Name: "State, for --resume"}, Export: s.exportState})
	}
	return append(outputs, s.Outputs...)
}

// Export implements [stage.Exporter].
func (s *Sim) Export(format string) (stage.Export, error) {
	if err := s.Release(); err != nil {
		return stage.Export{}, err
	}
	return s.outputs().Export(format)
}

func (s *Sim) exportState() (stage.Export, error) {
	data, err := s.World.Save(nil).MarshalBinary()
	return stage.Export{Name: s.Name + ".state", Write: func(_ context.Context, path string) ([]string, error) {
		return nil, os.WriteFile(path, data, 0o600)
	}}, err
}

func (s *Sim) exportReplay() (stage.Export, error) {
	recorder, err := s.recordTimeline()
	return stage.Export{Name: s.Name + "-replay.glb", Write: func(_ context.Context, path string) ([]string, error) {
		return nil, recorder.WriteFile(path)
	}}, err
}

// recordTimeline goes through the snapshots, so that the replay has what the user did too.
func (s *Sim) recordTimeline() (recorder *replay.Recorder, err error) {
	s.timeline.keepPresent(s.World)
	present := s.World.Save(nil)
	defer func() { err = errors.Join(err, s.World.Restore(present)) }()
	for _, snapshot := range s.timeline.snapshots {
		if err = s.World.Restore(snapshot); err != nil {
			return nil, err
		}
		if recorder == nil {
			recorder = replay.NewRecorder(s.World, &replay.Options{Scene: s.Scene})
		} else if err = recorder.Capture(s.Time()); err != nil {
			return nil, err
		}
	}
	return recorder, nil
}
