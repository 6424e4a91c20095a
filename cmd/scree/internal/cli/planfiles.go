package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/scree3d/scree/cmd/scree/internal/workshop"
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
	if p.tablePath+p.replayPath == "" {
		return nil
	}
	path, err := workshop.Sample(p.robot.Model(), trajectory, *p.rate)
	if err != nil {
		return fmt.Errorf("%w: lower --rate", err)
	}
	var files atomicfile.Set
	defer files.Discard()
	if p.tablePath != "" {
		if err := files.Add(p.tablePath, path.WriteCSV); err != nil {
			return err
		}
	}
	if p.replayPath != "" {
		recorder, err := path.Record(ctx, p.world, p.robot, &replay.Options{Scene: p.scene}, p.carry)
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

// carry puts what the robot holds where a configuration has it.
func (p *planRun) carry(q []float64) (err error) {
	for i, body := range p.held {
		link, errLink := p.robot.Model().Pose(p.options.Held[i].Link, q)
		err = errors.Join(err, errLink, body.SetPose(p.robot.Base().Mul(link).Mul(p.options.Held[i].Pose)))
	}
	return err
}
