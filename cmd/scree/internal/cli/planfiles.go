package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/plan"
	"github.com/scree3d/scree/replay"
	"github.com/scree3d/scree/robot"
)

func (p *planRun) checkOutputs(operands ...string) error {
	switch {
	case p.replayPath != "" && extensionOf(p.replayPath) != ".glb":
		return usagef("%s: a replay is binary glTF, so its name must end in .glb", p.replayPath)
	case extensionOf(p.tablePath) == ".glb":
		return usagef("-o is for the CSV: write --replay %s", p.tablePath)
	}
	return cmp.Or(checkOutput(p.tablePath, operands...), checkOutput(p.replayPath))
}

func (p *planRun) writeFiles(ctx context.Context, trajectory *plan.Trajectory) error {
	const mostRows = 10_000_000
	if p.tablePath+p.replayPath == "" {
		return nil
	} else if trajectory.Duration()**p.rate > mostRows {
		return fmt.Errorf("the path takes %.6g s, and so over %d rows: lower --rate", trajectory.Duration(), mostRows)
	}
	// With a row at each corner, a straight line between any two rows is on the path.
	times := slices.Clone(trajectory.Times())
	for i := 1.0; i / *p.rate < trajectory.Duration(); i++ {
		times = append(times, i / *p.rate)
	}
	slices.Sort(times)
	times = slices.Compact(times)

	var files atomicfile.Set
	defer files.Discard()
	if p.tablePath != "" {
		if err := files.Add(p.tablePath, func(w io.Writer) error { return p.writeTable(w, trajectory, times) }); err != nil {
			return err
		}
	}
	if p.replayPath != "" {
		recorder, err := p.record(ctx, trajectory, times)
		if err == nil {
			err = files.Add(p.replayPath, recorder.Write)
		}
		if err != nil {
			return err
		}
		p.warnUnseen([]*robot.Instance{p.robot})
	}
	return files.Commit()
}

func (p *planRun) writeTable(w io.Writer, trajectory *plan.Trajectory, times []float64) error {
	columns := columnsOf(p.robot.Model(), "", ".velocity")
	_, err := io.WriteString(w, "time,"+headerOf(columns)+"\n")
	numbers, n := make([]float64, 1+len(columns)), len(columns)/2
	var row []byte
	for i := 0; i < len(times) && err == nil; i++ {
		numbers[0] = times[i]
		trajectory.At(times[i], numbers[1:1+n], numbers[1+n:])
		row = append(appendNumbers(row[:0], numbers...), '\n')
		_, err = w.Write(row)
	}
	return err
}

// record poses the robot and what it holds at each time. Nothing is simulated.
func (p *planRun) record(ctx context.Context, trajectory *plan.Trajectory, times []float64) (recorder *replay.Recorder, err error) {
	model, base := p.robot.Model(), p.robot.Base()
	q := model.Neutral()
	for _, time := range slices.CompactFunc(slices.Clone(times), func(a, b float64) bool { return float32(a) == float32(b) }) {
		trajectory.At(time, q, nil)
		err := p.robot.Reset(base, q, nil)
		for i, body := range p.held {
			link, errLink := model.Pose(p.options.Held[i].Link, q)
			err = errors.Join(err, errLink, body.SetPose(base.Mul(link).Mul(p.options.Held[i].Pose)))
		}
		if recorder == nil {
			recorder = replay.NewRecorder(p.world, &replay.Options{Scene: p.scene})
		} else if err == nil {
			err = recorder.Capture(time)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	return recorder, nil
}
