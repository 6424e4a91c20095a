package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/robots/multibody"
	"github.com/scree3d/scree/robot"
)

// A Path is configurations, with a straight line in joint space from each to the next.
type Path [][]float64

// ErrNoPath says that a search ran out of samples. There may be a path that more would find.
var ErrNoPath = errors.New("no path was found")

// A CollisionError says that a path cannot start or end where it was asked to.
type CollisionError struct {
	_ [0]func()
	// AtGoal is false for the start.
	AtGoal  bool
	Contact Contact
}

func (e *CollisionError) Error() string {
	if e.AtGoal {
		return "the goal collides: " + e.Contact.String()
	}
	return "the start collides: " + e.Contact.String()
}

// SearchOptions adjust the search for a path. Nil or zero means the defaults.
type SearchOptions struct {
	_    [0]func()
	Seed uint64
	// Moving lists the coordinates that may leave the start, besides any that a goal in joint space changes.
	// The default is all but a gripper's: those that have mimics, or move links beyond one that holds something.
	Moving []int
	// MaxSamples bounds the work. The default is 50,000.
	MaxSamples int
	// Shortcuts is how many random ones are tried on the path. The default is 16.
	Shortcuts *int
	// PositionOnly lets the link of [Checker.PlanTo] turn any way.
	PositionOnly bool
}

// extraGap is what a path keeps beyond the margins, so that [Checker.CheckMotion] passes any part of it.
const extraGap = 1.5 * Tolerance

// A planner is one search for a path.
type planner struct {
	*search
	SearchOptions
	random rand.PCG
	start  []float64
	// weights make a distance of each coordinate's change.
	weights []float64
	// roam is how far from the ends a slide with no limits is sampled.
	roam float64
	// findGoal, if not nil, looks for one more configuration to end in, and returns it or nil.
	findGoal func() []float64
}

// Plan returns a short path between two configurations, within the joints' limits and proved to keep the margins.
// A gripper's fingers, which follow one coordinate, may touch each other.
// The error is a [*CollisionError] if either end does not keep them, and wraps [ErrNoPath] if the search fails.
func (c *Checker) Plan(ctx context.Context, start, goal []float64, options *SearchOptions) (Path, error) {
	s := c.borrow()
	defer c.searches.Put(s)
	p, err := newPlanner(s, start, options)
	if err == nil {
		err = p.checkEnd(goal, true)
	}
	if err != nil {
		return nil, err
	}
	for i := range goal {
		if goal[i] != start[i] && !slices.Contains(p.Moving, i) {
			p.Moving = append(p.Moving, i)
		}
	}
	return p.plan(ctx, slices.Clone(goal))
}

// PlanTo is [Checker.Plan] for a goal that is a pose of a link, in the frame of the obstacles. It tries many
// of the configurations that give that pose. If it finds none, the error wraps [robot.ErrUnreachable].
func (c *Checker) PlanTo(ctx context.Context, start []float64, link int, target geom.Pose, options *SearchOptions) (Path, error) {
	s := c.borrow()
	defer c.searches.Put(s)
	p, err := newPlanner(s, start, options)
	if err = cmp.Or(err, limits.CheckPose(target)); err != nil {
		return nil, err
	}
	target = normalized(target).RelativeTo(c.base)
	var blocked []float64
	ik := robot.IKOptions{PositionOnly: p.PositionOnly, Moving: p.Moving, Seed: p.Seed, Attempts: 1000, Accept: func(q []float64) bool {
		_, collides := s.findNear(s.at(q), extraGap+Tolerance)
		if collides && blocked == nil {
			blocked = slices.Clone(q)
		}
		return !collides
	}}
	goal := slices.Clone(start)
	if err := c.model.InverseKinematics(goal, link, target, &ik); errors.Is(err, robot.ErrUnreachable) {
		return nil, p.explainMiss(link, target, goal, blocked)
	} else if err != nil {
		return nil, err
	}
	p.findGoal = func() []float64 {
		q := p.sample(slices.Clone(start))
		if ik.Seed, ik.Attempts = p.random.Uint64(), 4; c.model.InverseKinematics(q, link, target, &ik) != nil {
			return nil
		}
		for _, i := range p.Moving {
			q[i] = c.tree.Ranges[i].Nearest(q[i], start[i])
		}
		return q
	}
	return p.plan(ctx, goal)
}

func (p *planner) explainMiss(link int, target geom.Pose, nearest, blocked []float64) error {
	if blocked != nil {
		return p.checkEnd(blocked, true)
	}
	miss := p.tree.Pose(link, nearest).RelativeTo(target)
	if p.PositionOnly {
		return fmt.Errorf("%w: %q comes no nearer than %.3g m", robot.ErrUnreachable, p.names[link], miss.Position.Len())
	}
	return fmt.Errorf("%w: %q comes no nearer than %.3g m and %.3g rad", robot.ErrUnreachable, p.names[link], miss.Position.Len(), miss.Rotation.Angle())
}

func newPlanner(s *search, start []float64, options *SearchOptions) (*planner, error) {
	s.selfPairs = s.allPairs[:s.firstGrip]
	p := &planner{search: s, SearchOptions: optional.Or(options, SearchOptions{}), start: slices.Clone(start)}
	if err := cmp.Or(
		limits.CheckNumber("the most samples", float64(p.MaxSamples), 0, 1e9), limits.CheckNumber("the number of shortcuts", float64(optional.Or(p.Shortcuts, 0)), 0, 1e9),
		p.checkEnd(start, false),
	); err != nil {
		return nil, err
	}
	if p.Moving = slices.Clone(p.Moving); p.Moving == nil {
		p.Moving = s.allButGrippers()
	}
	for _, i := range p.Moving {
		if i < 0 || i >= len(start) {
			return nil, fmt.Errorf("there is no coordinate %d: the robot has %d", i, len(start))
		}
	}
	p.random.Seed(p.Seed, 1)
	p.weigh()
	return p, nil
}

func (p *planner) checkEnd(q []float64, atGoal bool) error {
	if err := cmp.Or(p.checkPositions(q), p.model.CheckLimits(q)); err != nil && atGoal {
		return fmt.Errorf("the goal: %w", err)
	} else if err != nil {
		return fmt.Errorf("the start: %w", err)
	}
	if contact, collides := p.collision(q, extraGap+Tolerance); collides {
		return &CollisionError{AtGoal: atGoal, Contact: contact}
	}
	return nil
}

func (c *Checker) allButGrippers() []int {
	moved, grips := make([]int, len(c.tree.Ranges)), make([]bool, len(c.tree.Ranges))
	for i, b := range c.tree.Bodies[1:] {
		isFinger := slices.ContainsFunc(c.tree.Chain(b.Parent), func(above int) bool { return slices.Contains(c.hands, above) })
		// A mimic within an arm, as in a parallelogram, has other joints beyond it.
		carries := slices.ContainsFunc(c.tree.Bodies[i+2:], func(other multibody.Body) bool {
			return other.Coordinate != b.Coordinate && slices.Contains(c.tree.Chain(other.Parent), i+1)
		})
		if moved[b.Coordinate]++; carries && !isFinger {
			moved[b.Coordinate] = math.MinInt / 2
		}
		grips[b.Coordinate] = grips[b.Coordinate] || isFinger
	}
	moving := []int{}
	for i := range moved {
		if moved[i] < 2 && !grips[i] {
			moving = append(moving, i)
		}
	}
	return moving
}

// weigh makes a coordinate count for more the farther it moves the robot. A turn of the whole of it counts as 1 a radian.
func (p *planner) weigh() {
	const leastShare = 0.1
	p.weights = slices.Repeat([]float64{math.Sqrt(leastShare)}, len(p.start))
	for _, r := range p.routes {
		for _, leg := range r {
			b, weight := &p.tree.Bodies[leg.body], math.Sqrt(leg.lever/p.size)
			if b.Slides {
				weight = 2 / p.size
			}
			p.weights[b.Coordinate] = max(p.weights[b.Coordinate], weight*math.Abs(b.Ratio))
		}
	}
}

func (p *planner) distanceSquared(a, b []float64) (sum float64) {
	a, b = a[:len(p.weights)], b[:len(p.weights)]
	for i, weight := range p.weights {
		d := weight * (a[i] - b[i])
		sum += float64(d * d)
	}
	return sum
}

func (p *planner) distance(a, b []float64) float64 { return math.Sqrt(p.distanceSquared(a, b)) }

func (p *planner) plan(ctx context.Context, goal []float64) (Path, error) {
	if p.isClear(p.start, goal) {
		return Path{p.start, goal}, nil
	}
	path, err := p.connect(ctx, goal)
	if err != nil {
		return nil, err
	}
	return p.shorten(ctx, path)
}
