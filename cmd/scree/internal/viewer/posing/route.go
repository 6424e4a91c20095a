package posing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/plan"
)

// A route is a path from where a robot was when planning began, to wherever it has been put since.
type route struct {
	ctx             context.Context
	planning, share *stage.Control
	// start is nil unless planning is on.
	start []float64
	job   stage.Job[*found]
	found *found
	// failure says why there is no path.
	failure error
}

type found struct {
	path       plan.Path
	trajectory *plan.Trajectory
	sampled    *workshop.Path
}

func newRoute(ctx context.Context) route {
	return route{ctx: ctx, planning: stage.Switch("Plan a path from here", false), share: stage.Slider("Along the path", 100, 0, 100, 1, "%")}
}

func (r *route) controls() []*stage.Control {
	r.share.Hidden = r.start == nil
	return []*stage.Control{r.planning, r.share}
}

// forget drops a path that no longer leads to the goal.
func (r *route) forget() {
	r.found, r.failure = nil, nil
	r.share.Show(r.share.Max)
}

// update plans again if something has changed, and reports whether there is anything new to draw.
func (r *route) update(robot *Robot, around *surroundings, goal []float64, changed bool) bool {
	if stage.Changed(r.planning) {
		if r.start, changed = nil, true; r.planning.On() {
			r.start = slices.Clone(goal)
		}
	}
	if changed {
		r.forget()
		r.job.Cancel()
		if start, goal, checker := r.start, slices.Clone(goal), around.whole; checker == nil && start != nil {
			r.failure = around.failure
		} else if start != nil && !slices.Equal(start, goal) {
			r.job.Start(r.ctx, func(ctx context.Context, _ func(float64)) (*found, error) {
				path, err := checker.Plan(ctx, start, goal, nil)
				if err != nil {
					return nil, err
				}
				trajectory, err := plan.NewTrajectory(robot.Model, path, nil)
				if err != nil {
					return nil, err
				}
				sampled, err := workshop.Sample(robot.Model, trajectory, workshop.DefaultRate)
				return &found{path, trajectory, sampled}, err
			})
		}
	}
	changed = changed || r.job.Busy()
	if result, ready, err := r.job.Poll(); err != nil {
		r.failure = err
	} else if ready {
		r.found = result
	}
	return changed
}

func (r *route) at(share float64) []float64 {
	q := make([]float64, len(r.start))
	r.found.trajectory.At(share*r.found.trajectory.Duration(), q, nil)
	return q
}

// along returns where the slider has the robot on the path, or nil at its end.
func (r *route) along() []float64 {
	if r.found == nil || r.share.Value == r.share.Max {
		return nil
	}
	return r.at(r.share.Value / r.share.Max)
}

func (r *route) draw(p *stage.Picture, s *Pose) {
	const group, samples = "Path", 120
	if r.start == nil {
		return
	}
	for i, pose := range s.robot.posesAt(r.start) {
		if art := s.arts[i]; art.surface != nil && !slices.Equal(r.start, s.shown()) {
			p.Add(art.surface, pose, stage.Look{Color: stage.Slate, Style: stage.Ghost})
		}
	}
	_, collides := errors.AsType[*plan.CollisionError](r.failure)
	switch {
	case r.job.Busy():
		p.Busy = "Planning"
	case collides || errors.Is(r.failure, plan.ErrNoPath):
		p.Report(group, "Path", "none: "+r.failure.Error())
	case r.failure != nil:
		p.Fault = r.failure.Error()
	case r.found == nil:
		p.Report(group, "Path", "move the robot to its goal")
	default:
		var trace []geom.Vec3
		for i := range samples + 1 {
			trace = append(trace, s.robot.posesAt(r.at(float64(i) / samples))[s.hand.Int()].Position)
		}
		p.Path(trace, 2.5, stage.Violet)
		for _, q := range r.found.path {
			p.Dot(s.robot.posesAt(q)[s.hand.Int()].Position, 7, stage.Violet)
		}
		p.Report(group, "Path", fmt.Sprintf("clear, in %.2f s", r.found.trajectory.Duration()))
		p.Report(group, "Waypoints", strconv.Itoa(len(r.found.path)))
	}
	p.Headline(group, "Path")
}

// outputs are the files that scree plan writes of a path.
func (r *route) outputs(robot *Robot, around *surroundings) stage.Outputs {
	if r.found == nil {
		return nil
	}
	found, obstacles := r.found, around.obstacles()
	table := stage.Export{Name: robot.stem() + "-path.csv", Write: func(_ context.Context, path string) ([]string, error) {
		return nil, atomicfile.Write(path, found.sampled.WriteCSV)
	}}
	animation := stage.Export{Name: robot.stem() + "-path.glb", Write: func(ctx context.Context, path string) ([]string, error) {
		world, instance, err := robot.among(obstacles, found.path[0], false)
		if err != nil {
			return nil, err
		}
		recorder, err := found.sampled.Record(ctx, world, instance, nil, nil)
		if err != nil {
			return nil, err
		}
		return nil, recorder.WriteFile(path)
	}}
	return stage.Outputs{table.Fixed("Path (CSV)", nil), animation.Fixed("Path (GLB)", nil)}
}
