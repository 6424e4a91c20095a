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
	// stride is how far a tree reaches towards a sample. One step in shortInterval is of a random lesser length, for tight places.
	stride, shortInterval = 0.4, 5
	// Another goal is sought after every goalInterval samples.
	goalInterval = 64
)

// A tree is configurations that clear motions join to a start, or to some goals.
type tree struct {
	// positions has those of each node in turn.
	positions []float64
	parents   []int
}

const noNode = -1

func (t *tree) add(q []float64, parent int) int {
	t.positions, t.parents = append(t.positions, q...), append(t.parents, parent)
	return len(t.parents) - 1
}

func (t *tree) at(i int) []float64 {
	n := len(t.positions) / len(t.parents)
	return t.positions[i*n:][:n:n]
}

// appendBranch appends the way from a node to its root.
func (t *tree) appendBranch(path Path, i int) Path {
	for ; i != noNode; i = t.parents[i] {
		path = append(path, slices.Clone(t.at(i)))
	}
	return path
}

func (p *planner) nearest(t *tree, q []float64) (nearest int) {
	least, weights := math.Inf(1), p.weights[:len(q)]
nodes:
	for i := range t.parents {
		square := 0.0
		for k, x := range t.positions[i*len(q):][:len(q)] {
			d := weights[k] * (x - q[k])
			if square += float64(d * d); k%4 == 3 && square >= least {
				continue nodes
			}
		}
		if square < least {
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
	trees[0].add(p.start, noNode)
	trees[1].add(goal, noNode)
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
					trees[1].add(another, noNode)
				}
			}
		}
		side := sample % 2
		if len(trees[1-side].parents) < len(trees[side].parents) {
			side = 1 - side
		}
		own, other := &trees[side], &trees[1-side]
		// Coordinates with no limits are drawn round the ends, by turns.
		target = p.sample(append(target[:0], trees[sample/2%2].at(0)...))
		from, length := p.nearest(own, target), stride
		if sample%shortInterval == shortInterval-1 {
			length *= multibody.Uniform(&p.random) * multibody.Uniform(&p.random)
		}
		step = appendBetween(step[:0], own.at(from), target, min(length/p.distance(own.at(from), target), 1))
		if !p.canStep(own.at(from), step) {
			continue
		}
		reached := own.add(step, from)
		for near := p.nearest(other, step); ; {
			share := min(stride/p.distance(other.at(near), step), 1)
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
			near = other.add(target, near)
		}
	}
	return nil, fmt.Errorf("%w in %d samples", ErrNoPath, most)
}

func (p *planner) canStep(from, to []float64) bool {
	_, collides := p.findNear(p.at(to), 0)
	return !collides && p.isClear(from, to)
}
