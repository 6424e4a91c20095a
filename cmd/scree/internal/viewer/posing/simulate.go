package posing

import (
	"math"
	"slices"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/plan"
	"github.com/scree3d/scree/robot"
)

// Simulate returns the stage on which a robot is let go from its pose, over a floor.
func Simulate(r *Robot, settings stage.Settings) (*live.Sim, error) {
	joints, servos, free := newJoints(r, settings), stage.Switch("Servos follow the sliders", false), stage.Switch("Free root", false)
	return live.New(func() (*live.Setup, error) {
		joints.update()
		view := r.viewAt(joints.q)
		world, instance, err := r.among([]plan.Obstacle{floorOf(view)}, joints.q, free.On())
		if err != nil {
			return nil, err
		}
		view.Tools = []stage.Tool{stage.Drag, stage.Throw}
		return &live.Setup{
			World: world, Name: r.stem(), View: view, Controls: append([]*stage.Control{servos}, joints.controls()...),
			BeforeStep: func(*stage.Steering) error {
				joints.update()
				return drive(instance, joints.q, servos.On())
			},
			Decorate: func(p *stage.Picture, _ live.Poser) {
				p.Notice = r.notice
				for i, position := range instance.AppendPositions(nil) {
					slider := joints.sliders[i]
					p.Report("Where the joints are", slider.Label, stage.Number(math.Round(10*position*joints.shown(i))/10, slider.Unit))
				}
			},
		}, nil
	}, free)
}

// among returns a world with the robot and some obstacles.
func (r *Robot) among(obstacles []plan.Obstacle, q []float64, free bool) (*physics.World, *robot.Instance, error) {
	world := physics.NewWorld(nil)
	for _, o := range obstacles {
		if _, err := world.Add(o.Shape, &physics.BodyOptions{Name: o.Name, Motion: physics.Static, Position: o.Pose.Position}); err != nil {
			return nil, nil, err
		}
	}
	instance, err := robot.Add(world, r.Model, &robot.AddOptions{Free: free, Pose: slices.Clone(q)})
	return world, instance, err
}

// drive gives each joint a servo that reaches its effort limit a little way from its target, or lets it go limp.
func drive(instance *robot.Instance, targets []float64, on bool) error {
	const (
		// The errors at which all the effort is used, in radians and in metres, and the effort of a joint with no limit.
		fullAngle, fullLength, usualEffort = 0.02, 0.005, 100
		// Damping is the stiffness times this many seconds.
		lag = 0.05
	)
	model := instance.Model()
	for i, c := range model.Coordinates() {
		joint, err := instance.Joint(c.Name)
		if err != nil {
			return err
		}
		if !joint.Physics().Valid() { // A floating joint has no drive.
			continue
		}
		var command robot.Command
		if on {
			effort, full := c.Effort, fullLength
			if !(effort > 0) || math.IsInf(effort, 0) {
				effort = usualEffort
			}
			if c.Angular {
				full = fullAngle
			}
			command = robot.Command{Position: targets[i], Stiffness: effort / full, Damping: lag * effort / full}
		}
		if err := joint.Drive(command); err != nil {
			return err
		}
	}
	return nil
}
