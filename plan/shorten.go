package plan

import (
	"context"
	"slices"

	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/robots/multibody"
)

// cornerCost is the length that a path would rather go than turn one more corner, at which a robot stops.
const cornerCost = 0.15

// shorten drops the waypoints that can be passed by, and then cuts corners at random.
func (p *planner) shorten(ctx context.Context, path Path) (Path, error) {
	path = p.prune(path)
	for range optional.Or(p.Shortcuts, 16) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(path) > 2 {
			path = p.cutCorners(path)
		}
	}
	return path, nil
}

// prune goes from each waypoint to the last that it can see.
func (p *planner) prune(path Path) Path {
	for from := 0; from+2 < len(path); from++ {
		for to := len(path) - 1; to > from+1; to-- {
			if p.isClear(path[from], path[to]) {
				path = slices.Delete(path, from+1, to)
				break
			}
		}
	}
	return path
}

// cutCorners tries a line from a random place before a corner to one after it, or after the next.
func (p *planner) cutCorners(path Path) Path {
	first := 1 + int(float64(len(path)-2)*multibody.Uniform(&p.random))
	last := min(first+int(p.random.Uint64()&1), len(path)-2)
	// A place is often the far end of its line, which adds no corner.
	placeFrom := func(corner, end []float64) []float64 {
		return appendBetween(nil, corner, end, min(1.5*multibody.Uniform(&p.random), 1))
	}
	from, to := placeFrom(path[first], path[first-1]), placeFrom(path[last], path[last+1])
	cut := slices.CompactFunc(Path{path[first-1], from, to, path[last+1]}, slices.Equal)
	if len(cut) < 2 || p.cost(cut) >= p.cost(path[first-1:last+2]) || !p.isClear(from, to) {
		return path
	}
	return slices.Replace(path, first-1, last+2, cut...)
}

func (p *planner) cost(path Path) (sum float64) {
	for i := 1; i < len(path); i++ {
		sum += p.distance(path[i-1], path[i]) + cornerCost
	}
	return sum
}
