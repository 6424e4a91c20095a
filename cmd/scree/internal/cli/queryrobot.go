package cli

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/table"
	"github.com/scree3d/scree/plan"
	"github.com/scree3d/scree/robot"
)

const statesHelp = `

STATES.csv has a column for each joint's position, under the joint's name. A mimic
joint has none. The URDF keeps its own axes, with its root fixed and gravity along -Z.`

// A robotQuery is what the queries of a robot share.
type robotQuery struct {
	*batch
	ctx   context.Context
	model *robot.Model
	file  string
	// count is the number of states, and width that of the coordinates.
	count, width int
	// states has a list for each kind of column that was asked for, with one state after another.
	states [][]float64
}

// robotQueryCommand completes a command that reads, for each joint, a column with each of some suffixes.
func robotQueryCommand(a *app, cmd *cobra.Command, suffixes []string, answer func(*robotQuery) error) *cobra.Command {
	cmd.Long, cmd.Args = cmd.Long+statesHelp, operands("ROBOT", "STATES.csv")
	input, work := addRobotFlags(cmd), addBatchFlags(a, cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := work.checkOutput(args); err != nil {
			return err
		}
		q := &robotQuery{batch: work, ctx: cmd.Context(), file: args[1]}
		if q.model, err = input.read(args[0]); err != nil {
			return err
		}
		if q.width = len(q.model.Coordinates()); q.width == 0 {
			return fmt.Errorf("%s: the robot has no joint that moves", args[0])
		}
		if q.states, err = readStates(args[1], q.model, suffixes); err != nil {
			return err
		}
		q.count = len(q.states[0]) / q.width
		return answer(q)
	}
	return cmd
}

func columnsOf(model *robot.Model, suffixes ...string) (columns []string) {
	for _, suffix := range suffixes {
		for _, c := range model.Coordinates() {
			columns = append(columns, c.Name+suffix)
		}
	}
	return columns
}

// headerOf quotes the names that need it.
func headerOf(columns []string) string {
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll([][]string{columns}) // A buffer takes everything.
	return strings.TrimSuffix(text.String(), "\n")
}

func readStates(path string, model *robot.Model, suffixes []string) ([][]float64, error) {
	const largest = 1e9
	columns, width, states := columnsOf(model, suffixes...), len(model.Coordinates()), make([][]float64, len(suffixes))
	return states, table.ReadFile(path, columns, func(row *table.Row) error {
		for i, name := range columns {
			var x float64
			if err := row.Numbers(i, &x); err != nil {
				return err
			} else if math.Abs(x) > largest {
				return fmt.Errorf("column %s is %g, and the limit is %g", name, x, largest)
			}
			states[i/width] = append(states[i/width], x)
		}
		return nil
	})
}

// of returns some of the states in a list.
func (q *robotQuery) of(list []float64, from, to int) []float64 {
	return list[from*q.width : to*q.width]
}

func appendNumbers(row []byte, numbers ...float64) []byte {
	for i, x := range numbers {
		if i > 0 {
			row = append(row, ',')
		}
		row = appendNumber(row, x)
	}
	return row
}

func posesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "poses ROBOT STATES.csv --link NAME -o OUT.csv",
		Short:   "Find where a robot's link is in each state",
		Long:    "Poses writes the position and quaternion of one link: x,y,z,qx,qy,qz,qw.",
		Example: "  scree query poses arm.urdf states.csv --link hand -o poses.csv",
	}
	name := cmd.Flags().String("link", "", "give the pose of the link called `NAME`")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *name == "" {
			return usagef("--link is missing: scree inspect --json lists a robot's links")
		}
		return nil
	}
	return robotQueryCommand(a, cmd, []string{""}, func(q *robotQuery) error {
		link, err := q.model.Link(*name)
		if err != nil {
			return fmt.Errorf("--link: %w", err)
		}
		poses := make([]geom.Pose, q.count)
		clear(poses) // so that fresh memory's page faults are not timed
		seconds, err := q.run(q.ctx, q.count, func(from, to int) {
			_ = q.model.LinkPoses(poses[from:to], link, q.of(q.states[0], from, to)) // readStates has refused all that this could
		})
		if err != nil {
			return err
		}
		return q.finish(report{}, seconds, "x,y,z,qx,qy,qz,qw", q.count, func(row []byte, i int) []byte {
			at, turn := poses[i].Position, poses[i].Rotation
			return appendNumbers(row, at.X, at.Y, at.Z, turn.X, turn.Y, turn.Z, turn.W)
		})
	})
}

func torquesCommand(a *app) *cobra.Command {
	return robotQueryCommand(a, &cobra.Command{
		Use:   "torques ROBOT STATES.csv -o OUT.csv",
		Short: "Find the joint forces that give a robot's accelerations",
		Long: `Torques is inverse dynamics, with no damping or friction. For each joint it also reads
NAME.velocity and NAME.acceleration, and it writes NAME.force.`,
		Example: "  scree query torques arm.urdf motion.csv -o torques.csv",
	}, []string{"", ".velocity", ".acceleration"}, func(q *robotQuery) error { return q.answerDynamics(q.model.InverseDynamics, ".force") })
}

func accelerationsCommand(a *app) *cobra.Command {
	return robotQueryCommand(a, &cobra.Command{
		Use:   "accelerations ROBOT STATES.csv -o OUT.csv",
		Short: "Find the accelerations that a robot's joint forces give",
		Long: `Accelerations is forward dynamics, with no damping, friction or limits. For each joint
it also reads NAME.velocity and NAME.force, and it writes NAME.acceleration.`,
		Example: "  scree query accelerations arm.urdf efforts.csv -o accelerations.csv",
	}, []string{"", ".velocity", ".force"}, func(q *robotQuery) error { return q.answerDynamics(q.model.ForwardDynamics, ".acceleration") })
}

func (q *robotQuery) answerDynamics(solve func(out, positions, velocities, given []float64) error, suffix string) error {
	answers, failures := make([]float64, q.count*q.width), make([]error, q.count)
	clear(answers)
	seconds, err := q.run(q.ctx, q.count, func(from, to int) {
		if err := solve(q.of(answers, from, to), q.of(q.states[0], from, to), q.of(q.states[1], from, to), q.of(q.states[2], from, to)); err != nil {
			failures[from] = err
		}
	})
	if err != nil {
		return err
	}
	for from, err := range failures {
		if singular, ok := errors.AsType[*robot.SingularError](err); ok {
			return fmt.Errorf("%s: row %d has no answer, since a joint moves no mass or two axes are in line; scree inspect names such joints", q.file, from+singular.State+1)
		} else if err != nil {
			return fmt.Errorf("%s: %w", q.file, err)
		}
	}
	return q.finish(report{}, seconds, headerOf(columnsOf(q.model, suffix)), q.count, func(row []byte, i int) []byte {
		return appendNumbers(row, q.of(answers, i, i+1)...)
	})
}

func collisionsCommand(a *app) *cobra.Command {
	return robotQueryCommand(a, &cobra.Command{
		Use:   "collisions ROBOT STATES.csv -o OUT.csv",
		Short: "Find the states in which a robot meets itself",
		Long: `Collisions writes collides, which is 1 if two links' collision shapes meet and otherwise 0.
The pairs that --srdf names are left out or, with no SRDF, jointed neighbours.`,
		Example: "  scree query collisions arm.urdf states.csv --srdf arm.srdf -o collisions.csv",
	}, []string{""}, func(q *robotQuery) error {
		checker, err := plan.NewChecker(q.model, nil)
		if err != nil {
			return err
		}
		collides := make([]bool, q.count)
		seconds, err := q.run(q.ctx, q.count, func(from, to int) {
			for i := from; i < to; i++ {
				collides[i], _ = checker.Collides(q.of(q.states[0], i, i+1)) // readStates has refused all that this could
			}
		})
		if err != nil {
			return err
		}
		return q.finish(report{}, seconds, "collides", q.count, func(row []byte, i int) []byte {
			if collides[i] {
				return append(row, '1')
			}
			return append(row, '0')
		})
	})
}
