package plan

import (
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/query"
)

// A Contact is where two things are nearest to each other.
type Contact struct {
	_ [0]func()
	// A names a link or a held thing, and B an obstacle or another of those.
	A, B string
	// Distance is negative in overlap. It is infinite if there is nothing to measure.
	Distance float64
	// PointA, PointB and Normal, which leads from A to B, are in the frame of the obstacles.
	PointA, PointB, Normal geom.Vec3
	// Time is the share of a motion that has passed.
	Time float64
}

// String says what is near what, for people to read.
func (c Contact) String() string {
	if c.Distance > Tolerance {
		return fmt.Sprintf("%q is only %.3g m from %q", c.A, c.Distance, c.B)
	}
	return fmt.Sprintf("%q touches %q at (%.4g, %.4g, %.4g)", c.A, c.B, c.PointA.X, c.PointA.Y, c.PointA.Z)
}

// A search is the memory of one query.
type search struct {
	*Checker
	selfPairs []pair
	// knots has the two ends of a span of a motion, and then its middles at each depth.
	knots   []*knot
	q       []float64
	items   []int32
	pairs   []pair
	motions []motion
	proof
}

func (c *Checker) borrow() *search {
	s := c.searches.Get().(*search)
	s.selfPairs = c.allPairs
	return s
}

func (s *search) knot(i int) *knot {
	for len(s.knots) <= i {
		s.knots = append(s.knots, s.newKnot())
	}
	return s.knots[i]
}

func (s *search) at(q []float64) *knot {
	k := s.knot(0)
	s.place(k, q)
	k.time = 0
	return k
}

// Collides reports whether anything is within its margin of something else.
func (c *Checker) Collides(q []float64) (bool, error) {
	if err := c.checkPositions(q); err != nil {
		return false, err
	}
	s := c.borrow()
	defer c.searches.Put(s)
	_, collides := s.findNear(s.at(q), 0)
	return collides, nil
}

// Collision is [Checker.Collides], with one of the contacts if there are any.
func (c *Checker) Collision(q []float64) (contact Contact, collides bool, err error) {
	if err := c.checkPositions(q); err != nil {
		return contact, false, err
	}
	s := c.borrow()
	defer c.searches.Put(s)
	contact, collides = s.collision(q, 0)
	return contact, collides, nil
}

func (s *search) collision(q []float64, extra float64) (Contact, bool) {
	k := s.at(q)
	p, collides := s.findNear(k, extra)
	if !collides {
		return Contact{}, false
	}
	return s.describe(k, &p), true
}

// Clearance returns the least distance between any two things that may collide, whatever the margins.
func (c *Checker) Clearance(q []float64) (Contact, error) {
	if err := c.checkPositions(q); err != nil {
		return Contact{}, err
	}
	s := c.borrow()
	defer c.searches.Put(s)
	k := s.at(q)
	p, least := s.findNearest(k, math.Inf(1))
	if math.IsInf(least, 1) {
		return Contact{Distance: least}, nil
	}
	return s.describe(k, &p), nil
}

func ballBox(center geom.Vec3, radius float64) geom.Box {
	reach := geom.Vec3{X: radius, Y: radius, Z: radius}
	return geom.Box{Min: center.Sub(reach), Max: center.Add(reach)}
}

// findNear returns a pair that is within its margin and some extra.
func (s *search) findNear(k *knot, extra float64) (pair, bool) {
	var bInA form.Frame
	isNear := func(p *pair, gap float64) bool {
		if s.ballIsBeyond(k, p, gap) {
			return false
		}
		s.setRelative(&bInA, k, p)
		return within(&s.pieces[p.a], &s.pieces[p.b], &bInA, gap)
	}
	// The far end of a robot is the likeliest to hit something.
	for b := s.firstObstacle - 1; b >= 0 && s.obstacles.Nodes() > 0; b-- {
		own, gap := &s.pieces[b], s.margins[0]+extra
		if own.body == 0 {
			continue
		}
		s.items = s.obstacles.AppendOverlaps(s.items[:0], ballBox(k.centers[b], own.radius+gap))
		for _, item := range s.items {
			if p := (pair{a: s.firstObstacle + item, b: b}); !s.ignores(&s.pieces[p.a], own) && isNear(&p, gap) {
				return p, true
			}
		}
	}
	for i := range s.selfPairs {
		p, gap := &s.selfPairs[i], s.margins[1]+extra
		if reach := s.pieces[p.a].radius + s.pieces[p.b].radius + gap; k.centers[p.a].DistSq(k.centers[p.b]) <= reach*reach && isNear(p, gap) {
			return *p, true
		}
	}
	return pair{}, false
}

// findNearest returns the nearest pair and its distance, if that is under a limit, and otherwise the limit.
func (s *search) findNearest(k *knot, limit float64) (nearest pair, least float64) {
	least = limit
	var bInA form.Frame
	var r query.Result
	try := func(p pair) {
		a, b := &s.pieces[p.a], &s.pieces[p.b]
		if s.ignores(a, b) || s.ballIsBeyond(k, &p, max(least, 0)) {
			return
		}
		if s.setRelative(&bInA, k, &p); distance(a, b, &bInA, least, &r) && r.Distance < least {
			nearest, least = p, r.Distance
		}
	}
	for b := s.firstObstacle - 1; b >= 0; b-- {
		if own := &s.pieces[b]; own.body != 0 {
			s.obstacles.Nearest(ballBox(k.centers[b], own.radius), max(least, 0), func(item int32) float64 {
				try(pair{a: s.firstObstacle + item, b: b})
				return max(least, 0)
			})
		}
	}
	for _, p := range s.selfPairs {
		try(p)
	}
	return nearest, least
}

func (s *search) describe(k *knot, p *pair) Contact {
	var bInA form.Frame
	var r query.Result
	a, b, frame := &s.pieces[p.a], &s.pieces[p.b], s.frameOf(k, p.a)
	s.setRelative(&bInA, k, p)
	distance(a, b, &bInA, math.Inf(1), &r)
	return Contact{
		A: s.names[b.owner], B: s.names[a.owner], Distance: r.Distance, Time: k.time,
		PointA: s.base.Apply(frame.Apply(r.PointB)), PointB: s.base.Apply(frame.Apply(r.PointA)), Normal: s.base.Rotation.Rotate(frame.Rotate(r.Normal.Neg())),
	}
}
