package posing

import (
	"math"
	"slices"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/shape"
)

// Simulate returns the stage on which a robot is let go from its pose, over a floor.
func Simulate(r *Robot, settings stage.Settings) (*live.Sim, error) {
	joints, servos, free := newJoints(r, settings), stage.Switch("Servos follow the sliders", false), stage.Switch("Free root", false)
	return live.New(func() (*live.Setup, error) {
		joints.update()
		world, view := physics.NewWorld(nil), r.viewAt(joints.q)
		size := view.Bounds.Size().Len()
		floor, err := shape.Box(geom.Vec3{X: 50, Y: 0.5, Z: 50}.Scale(size))
		if err != nil {
			return nil, err
		}
		if _, err := world.Add(floor, &physics.BodyOptions{Name: "floor", Motion: physics.Static, Position: geom.Vec3{Y: view.Ground - float64(size/2)}}); err != nil {
			return nil, err
		}
		instance, err := robot.Add(world, r.Model, &robot.AddOptions{Free: free.On(), Pose: slices.Clone(joints.q)})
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
