package plan

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/internal/robots/multibody"
)

const (
	// A node's stride is how far it reaches towards a sample. It starts at longestStride, and shrinks when it is blocked and
	// grows when it is not, so that a tree creeps out of a tight place and bounds across open space.
	longestStride, shortestStride = 1.0, 0.02
	// Another goal is sought after every goalInterval samples.
	goalInterval = 64
)

// A tree is configurations that clear motions join to a start, or to some goals.
type tree struct {
	// positions has those of each node in turn.
	positions []float64
	nodes     []node
}

type node struct {
	parent int
	stride float64
}

const noNode = -1

func (t *tree) add(q []float64, parent int, stride float64) int {
	t.positions, t.nodes = append(t.positions, q...), append(t.nodes, node{parent, stride})
	return len(t.nodes) - 1
}

func (t *tree) at(i int) []float64 {
	n := len(t.positions) / len(t.nodes)
	return t.positions[i*n:][:n:n]
}

// appendBranch appends the way from a node to its root.
func (t *tree) appendBranch(path Path, i int) Path {
	for ; i != noNode; i = t.nodes[i].parent {
		path = append(path, slices.Clone(t.at(i)))
	}
	return path
}

func (p *planner) nearest(t *tree, q []float64) (nearest int) {
	least := math.Inf(1)
	for i := range t.nodes {
		if square := p.distanceSquared(q, t.positions[i*len(q):]); square < least {
			nearest, least = i, square
		}
	}
	return nearest
}

// sample gives the moving coordinates random values.
func (p *planner) sample(q []float64) []float64 {
	for _, i := range p.Moving {
		q[i] = p.tree.Ranges[i].Draw(&p.random, q[i], p.roam)
	}
	return q
}

// connect grows a tree from each end, the smaller first, until one sees the other: RRT-Connect (Kuffner and LaValle, 2000).
func (p *planner) connect(ctx context.Context, goal []float64) (Path, error) {
	var trees [2]tree
	trees[0].add(p.start, noNode, longestStride)
	trees[1].add(goal, noNode, longestStride)
	p.roam = 2 * p.size
	for _, i := range p.Moving {
		p.roam = max(p.roam, math.Abs(goal[i]-p.start[i]))
	}
	var target, step []float64
	most := cmp.Or(p.MaxSamples, 50_000)
	for sample := range most {
		if sample%goalInterval == 0 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if p.findGoal != nil {
				if another := p.findGoal(); another != nil {
					trees[1].add(another, noNode, longestStride)
				}
			}
		}
		side := 0
		if len(trees[1].nodes) < len(trees[0].nodes) || len(trees[1].nodes) == len(trees[0].nodes) && sample%2 == 1 {
			side = 1
		}
		own, other := &trees[side], &trees[1-side]
		// Coordinates with no limits are drawn round the ends, by turns.
		target = p.sample(append(target[:0], trees[sample/2%2].at(0)...))
		from := p.nearest(own, target)
		if sample%2 == 0 {
			from = int(float64(len(own.nodes)) * multibody.Uniform(&p.random))
		}
		stride := own.nodes[from].stride
		step = appendBetween(step[:0], own.at(from), target, min(stride/p.distance(own.at(from), target), 1))
		if !p.canStep(own.at(from), step) {
			own.nodes[from].stride = max(stride*0.8, shortestStride)
			continue
		}
		reached := own.add(step, from, min(2*stride, longestStride))
		for near := p.nearest(other, step); ; {
			share := min(longestStride/p.distance(other.at(near), step), 1)
			if target = appendBetween(target[:0], other.at(near), step, share); !p.canStep(other.at(near), target) {
				break
			}
			if share == 1 {
				path := own.appendBranch(nil, reached)
				slices.Reverse(path)
				if path = other.appendBranch(path, near); side == 1 {
					slices.Reverse(path)
				}
				return path, nil
			}
			near = other.add(target, near, longestStride)
		}
	}
	return nil, fmt.Errorf("%w in %d samples", ErrNoPath, most)
}

func (p *planner) canStep(from, to []float64) bool {
	_, collides := p.findNear(p.at(to), 0)
	return !collides && p.isClear(from, to, extraGap)
}
