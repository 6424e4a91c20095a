package plan

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// A route is the joints between two bodies, from the one that is watched to the one that it is seen from.
type route []leg

// A leg is one joint of a route.
type leg struct {
	body int
	// lever bounds the distance from its axis to the watched body's pieces, however the joints on the way
	// are turned, while those that slide are at zero.
	lever float64
}

// findRoutes gives a route to each of the robot's pieces, and makes its pairs.
func (c *Checker) findRoutes(withSelf bool) {
	own := c.pieces[:c.firstObstacle]
	places := map[[2]int]int32{}
	between := func(from, watched int) int32 {
		place, known := places[[2]int{from, watched}]
		if !known {
			place = int32(len(c.routes))
			places[[2]int{from, watched}], c.routes = place, append(c.routes, c.newRoute(from, watched))
		}
		return place
	}
	var grips []pair
	arm := c.allButGrippers()
	for i := range own {
		own[i].route = between(0, own[i].body)
		c.size = max(c.size, own[i].radius)
		for _, leg := range c.routes[own[i].route] {
			c.size = max(c.size, leg.lever)
		}
		for k := 0; k < i && withSelf; k++ {
			if p := (pair{a: int32(k), b: int32(i)}); c.mayCollide(&own[k], &own[i]) {
				p.route = between(own[k].body, own[i].body)
				if c.isGrip(c.routes[p.route], arm) {
					grips = append(grips, p)
				} else {
					c.allPairs = append(c.allPairs, p)
				}
			}
		}
	}
	c.firstGrip, c.allPairs = len(c.allPairs), append(c.allPairs, grips...)
	if c.size == 0 {
		c.size = 1
	}
}

// isGrip reports whether a route leads from one finger to another: up one branch and down a second, by joints that
// all follow one coordinate, which is not the arm's.
func (c *Checker) isGrip(r route, arm []int) bool {
	if len(r) < 2 {
		return false
	}
	first, last := r[0].body, r[len(r)-1].body
	coordinate := c.tree.Bodies[first].Coordinate
	forks := !slices.Contains(c.tree.Chain(first), last) && !slices.Contains(c.tree.Chain(last), first)
	return forks && !slices.Contains(arm, coordinate) && !slices.ContainsFunc(r, func(l leg) bool { return c.tree.Bodies[l.body].Coordinate != coordinate })
}

func (c *Checker) newRoute(from, watched int) route {
	up, down := c.tree.Chain(watched), c.tree.Chain(from)
	for len(up) > 0 && len(down) > 0 && up[0] == down[0] {
		up, down = up[1:], down[1:]
	}
	r := make(route, len(up)+len(down))
	for i := range c.pieces[:c.firstObstacle] {
		p := &c.pieces[i]
		if p.body != watched {
			continue
		}
		// A ball that is swept round an axis stays within a larger one that is centred on it.
		center, radius, next := p.center, p.radius, 0
		sweep := func(body int) {
			if !c.tree.Bodies[body].Slides {
				center, radius = geom.Vec3{Z: center.Z}, radius+center.With(2, 0).Len()
			}
			r[next] = leg{body, max(r[next].lever, radius)}
			next++
		}
		for _, body := range slices.Backward(up) {
			sweep(body)
			center = c.tree.Bodies[body].Placement.Apply(center)
		}
		for _, body := range down {
			center = c.tree.Bodies[body].Placement.ApplyInverse(center)
			sweep(body)
		}
	}
	return r
}

// motion bounds the speed and the acceleration of every point of a route's watched body, through a motion that takes one unit of time.
type motion struct{ speed, acceleration float64 }

// bound is for a motion in which every joint has a steady speed. Each turning joint then
// gives a point its own centripetal acceleration, and Coriolis's from the speed that the joints beyond it give.
func (c *Checker) bound(r route, from, to []float64) (m motion) {
	slid := 0.0
	for _, leg := range r {
		b := &c.tree.Bodies[leg.body]
		first, last := b.Position(from), b.Position(to)
		rate := math.Abs(last - first)
		if b.Slides {
			m.speed, slid = m.speed+rate, slid+max(math.Abs(first), math.Abs(last))
			continue
		}
		own := float64(rate * (leg.lever + slid))
		m.speed, m.acceleration = m.speed+own, m.acceleration+float64(rate*(own+m.speed+m.speed))
	}
	return m
}
