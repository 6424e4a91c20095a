package workshop

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/plan"
	"github.com/scree3d/scree/replay"
	"github.com/scree3d/scree/robot"
)

// DefaultRate is how many times a second a path is sampled.
const DefaultRate = 100

// A Path is a robot's trajectory, and the times at which its files give it.
type Path struct {
	model      *robot.Model
	trajectory *plan.Trajectory
	times      []float64
}

// Sample takes a trajectory at a rate, and at each corner, so that a straight line between any two samples is on it.
func Sample(model *robot.Model, trajectory *plan.Trajectory, rate float64) (*Path, error) {
	const mostRows = 10_000_000
	if trajectory.Duration()*rate > mostRows {
		return nil, fmt.Errorf("the path takes %.6g s, and so over %d rows", trajectory.Duration(), mostRows)
	}
	times := slices.Clone(trajectory.Times())
	for i := 1.0; i/rate < trajectory.Duration(); i++ {
		times = append(times, i/rate)
	}
	slices.Sort(times)
	return &Path{model, trajectory, slices.Compact(times)}, nil
}

// WriteCSV writes the time, and each joint's position, velocity and acceleration.
func (p *Path) WriteCSV(w io.Writer) error {
	row := []string{"time"}
	for _, suffix := range []string{"", ".velocity", ".acceleration"} {
		for _, c := range p.model.Coordinates() {
			row = append(row, c.Name+suffix)
		}
	}
	table, numbers, n := csv.NewWriter(w), make([]float64, len(row)), len(p.model.Coordinates())
	err := table.Write(row)
	for i := 0; i < len(p.times) && err == nil; i++ {
		numbers[0] = p.times[i]
		p.trajectory.At(p.times[i], numbers[1:1+n], numbers[1+n:1+2*n])
		p.trajectory.Accelerations(p.times[i], numbers[1+2*n:])
		for k, x := range numbers {
			row[k] = strconv.FormatFloat(x+0, 'g', -1, 64) // The sum is never -0.
		}
		err = table.Write(row)
	}
	table.Flush()
	return cmp.Or(err, table.Error())
}

// Record poses a robot of a world at each time, and then calls carry, if that is not nil. Nothing is simulated.
func (p *Path) Record(ctx context.Context, w *physics.World, r *robot.Instance, options *replay.Options, carry func(q []float64) error) (recorder *replay.Recorder, err error) {
	q, base := p.model.Neutral(), r.Base()
	for _, time := range slices.CompactFunc(slices.Clone(p.times), func(a, b float64) bool { return float32(a) == float32(b) }) {
		p.trajectory.At(time, q, nil)
		err := r.Reset(base, q, nil)
		if err == nil && carry != nil {
			err = carry(q)
		}
		if recorder == nil {
			recorder = replay.NewRecorder(w, options)
		} else if err == nil {
			err = recorder.Capture(time)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	return recorder, nil
}
