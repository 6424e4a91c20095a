package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/spelling"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/plan"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/scene"
)

func init() { register(planCommand) }

// A planRun is the flags and the work of one plan.
type planRun struct {
	*app
	cmd                                   *cobra.Command
	lone                                  loneRobot
	name, from, to, link, rotation, group string
	holds, ignored                        []string
	position                              *geom.Vec3
	margin, speed, rate                   *float64
	seed                                  *uint64
	samples                               *int
	tablePath, replayPath                 string

	scene *scene.Scene
	world *physics.World
	robot *robot.Instance
	// held has the bodies of the checker's held things.
	held    []physics.Body
	options plan.Options
}

func planCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan SCENE (--to JOINTS | --link NAME --position X,Y,Z)",
		Short: "Find a robot a path that collides with nothing",
		Long: `Plan takes a scene's robot from where it stands to some joint positions, or until a
link has a pose. The path is proved clear of the scene's bodies and of the robot
itself, shortened, and timed within the velocity limits. A seed gives the same path
on every machine. A .urdf in place of the scene is that robot alone, in its own axes.

JOINTS is a list such as waist=1.2,elbow=0.5, which may begin with the name of one of
the SRDF's states. The CSV has time, each joint's position, NAME.velocity and
NAME.acceleration, so "scree query torques" reads it.`,
		Example: `  scree plan cell.json --to waist=2 -o path.csv --replay path.glb
  scree plan cell.json --link tool --position 0,0.35,-0.5 --margin 0.01 -o path.csv
  scree plan arm.urdf --srdf arm.srdf --to ready,grip=0`,
		Args: operands("SCENE"),
	}
	p, flags := &planRun{app: a, cmd: cmd, lone: loneRobot{robotFlags: addRobotFlags(cmd), cmd: cmd}}, cmd.Flags()
	flags.StringVar(&p.name, "robot", "", "move the robot called `NAME`, if the scene has several")
	flags.StringVar(&p.from, "from", "", "start from `JOINTS`, and not from the scene's pose")
	flags.StringVar(&p.to, "to", "", "end at `JOINTS`; the others end as they start")
	flags.StringVar(&p.link, "link", "", "end with the link called `NAME` at --position")
	p.position = vectorFlag(cmd, "position", "where --link is to be")
	flags.StringVar(&p.rotation, "rotation", "", "how --link is to be turned, as a quaternion `X,Y,Z,W` (default: any way)")
	flags.StringVar(&p.group, "group", "", "move only the joints of the SRDF's group called `NAME` (default: all but a gripper's)")
	flags.StringArrayVar(&p.holds, "hold", nil, "carry a body with a link, from where the scene has both: `BODY=LINK`")
	flags.StringArrayVar(&p.ignored, "ignore", nil, "let two links or bodies touch: `NAME=NAME`")
	p.margin = positiveFlag(cmd, "margin", 0, "keep `M` metres from the scene's bodies")
	p.speed = positiveFlag(cmd, "speed", 1, "use the share `S` of the joints' velocity limits")
	p.rate = positiveFlag(cmd, "rate", workshop.DefaultRate, "write `N` rows and frames a second, besides those at the corners")
	p.seed, p.samples = seedFlag(cmd, 0, "seed the search"), countFlag(cmd, "max-samples", 50_000, 1, "give up after `N` samples")
	flags.StringVarP(&p.tablePath, "output", "o", "", "write the path to `FILE`.csv")
	flags.StringVar(&p.replayPath, "replay", "", "write the path as an animated `FILE`.glb")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := cmp.Or(p.checkUsage(), p.checkOutputs(args...)); err != nil {
			return err
		}
		if p.scene, err = p.lone.readScene(cmd.Context(), a, args[0]); err != nil {
			return err
		}
		if p.world, err = p.scene.NewWorld(); err != nil {
			return err
		}
		r, err := p.plan(cmd.Context(), isURDF(args[0]))
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		return a.print(r)
	}
	return cmd
}

func (p *planRun) checkUsage() error {
	given := p.cmd.Flags().Changed
	switch {
	case given("to") == given("link"):
		return usagef("give the goal either by --to, or by --link and --position")
	case given("link") != given("position") || given("rotation") && !given("link"):
		return usagef("--link and --position go together, with --rotation if it matters")
	case *p.speed > 1:
		return usagef("--speed is a share of the limits, so it cannot be over 1")
	}
	for _, pair := range slices.Concat(p.holds, p.ignored) {
		if !strings.Contains(pair, "=") {
			return usagef("%q must be two names with = between them", pair)
		}
	}
	return nil
}

func (p *planRun) plan(ctx context.Context, isAlone bool) (r report, err error) {
	if err := cmp.Or(p.pickRobot(), p.checkOutputs()); err != nil {
		return r, err
	}
	if err := p.surround(isAlone); err != nil {
		return r, err
	}
	model := p.robot.Model()
	checker, err := plan.NewChecker(model, &p.options)
	if err != nil {
		return r, err
	}
	began := time.Now()
	path, err := p.search(ctx, checker)
	if errors.Is(err, plan.ErrNoPath) {
		return r, fmt.Errorf("%w: there may be none, or --max-samples may be too few", err)
	} else if err != nil {
		return r, err
	}
	trajectory, err := plan.NewTrajectory(model, path, &plan.TimingOptions{Speed: *p.speed})
	if err != nil {
		return r, err
	}
	seconds := time.Since(began).Seconds()
	if err := p.writeFiles(ctx, trajectory); err != nil {
		return r, err
	}
	r.addJSON("joints", columnsOf(model, ""))
	r.addJSON("waypoints", [][]float64(path))
	for i, q := range path {
		r.addText(fmt.Sprint("waypoint ", i), "%s", readable(q))
	}
	r.addUnit("duration", trajectory.Duration(), "s")
	r.add("seconds", seconds)
	return r, nil
}

func (p *planRun) pickRobot() error {
	robots := p.scene.Robots(p.world)
	var names []string
	for _, r := range robots {
		if names = append(names, r.Name()); r.Name() == p.name || p.name == "" && len(robots) == 1 {
			p.robot = r
			return nil
		}
	}
	switch {
	case len(robots) == 0:
		return errors.New("the scene has no robot")
	case p.name == "":
		return fmt.Errorf("the scene has the robots %q: pick one by --robot", names)
	}
	return fmt.Errorf("--robot: %w", spelling.Unknown("robot", p.name, names))
}

// surround sorts the world's bodies into what is held and what is in the way.
func (p *planRun) surround(isAlone bool) error {
	o := &p.options
	if o.Margin = *p.margin; !isAlone {
		o.Base = p.robot.Base()
	}
	for _, pair := range p.holds {
		bodyName, linkName, _ := strings.Cut(pair, "=")
		body, found := p.world.FindBody(bodyName)
		if !found || slices.Contains(p.robot.Bodies(), body) {
			return fmt.Errorf("--hold: the scene has no body %q besides the robot", bodyName)
		}
		place, err := p.robot.Model().Link(linkName)
		if err != nil {
			return fmt.Errorf("--hold: %w", err)
		}
		link, _ := p.robot.Link(linkName)
		p.held, o.Held = append(p.held, body), append(o.Held, plan.Held{Name: bodyName, Shape: body.Shape(), Link: place, Pose: body.Pose().RelativeTo(link.Pose())})
	}
	o.Obstacles = plan.ObstaclesIn(p.robot, p.held...)
	for _, pair := range p.ignored {
		a, b, _ := strings.Cut(pair, "=")
		o.Ignore = append(o.Ignore, [2]string{a, b})
	}
	return nil
}

func (p *planRun) search(ctx context.Context, checker *plan.Checker) (plan.Path, error) {
	model, options := p.robot.Model(), &plan.SearchOptions{Seed: *p.seed, MaxSamples: *p.samples, PositionOnly: p.rotation == ""}
	start, err := parseConfiguration(model, p.scene.RobotPose(p.robot.Name()), p.from)
	if err != nil {
		return nil, fmt.Errorf("--from: %w", err)
	}
	if p.group != "" {
		if options.Moving, err = model.Group(p.group); err != nil {
			return nil, fmt.Errorf("--group: %w", err)
		}
	}
	if p.link == "" {
		goal, err := parseConfiguration(model, start, p.to)
		if err != nil {
			return nil, fmt.Errorf("--to: %w", err)
		}
		return checker.Plan(ctx, start, goal, options)
	}
	link, err := model.Link(p.link)
	if err != nil {
		return nil, fmt.Errorf("--link: %w", err)
	}
	rotation, err := parseQuat(cmp.Or(p.rotation, "0,0,0,1"))
	if err != nil {
		return nil, err
	}
	return checker.PlanTo(ctx, start, link, geom.Pose{Position: *p.position, Rotation: rotation}, options)
}

// parseConfiguration returns a configuration, changed by a list of the SRDF's states and of joints' positions.
func parseConfiguration(model *robot.Model, q []float64, list string) (_ []float64, err error) {
	q = slices.Clone(q)
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		name, text, isJoint := strings.Cut(item, "=")
		if name = strings.TrimSpace(name); !isJoint {
			if q, err = model.State(name); err != nil {
				return nil, fmt.Errorf("%w; write a joint's position as NAME=NUMBER", err)
			}
			continue
		}
		coordinate, err := model.Coordinate(name)
		if err != nil {
			return nil, err
		}
		var isNumber bool
		if q[coordinate], isNumber = parseFinite(text); !isNumber {
			return nil, fmt.Errorf("the position of %q is %q, which is not a number", name, text)
		}
	}
	return q, nil
}

func parseQuat(text string) (geom.Quat, error) {
	var parts []float64
	fields := strings.Split(text, ",")
	for _, field := range fields {
		if x, ok := parseFinite(field); ok {
			parts = append(parts, x)
		}
	}
	if len(fields) != 4 || len(parts) != 4 || [4]float64(parts) == [4]float64{} {
		return geom.Quat{}, usagef("--rotation must be a quaternion: four numbers that are not all 0, such as 0,0,0,1")
	}
	return geom.Quat{X: parts[0], Y: parts[1], Z: parts[2], W: parts[3]}, nil
}
