package posing

import (
	"math"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/plan"
	"github.com/scree3d/scree/shape"
)

// surroundings are what a robot must keep clear of: itself, the floor, and a block that the user may put in its way.
type surroundings struct {
	robot        *Robot
	blocked      *stage.Control
	floor, block plan.Obstacle
	geometry     *stage.Geometry

	// These are nil after an error. The first has all that a path must miss.
	whole, self, fromBlock *plan.Checker
	failure                error
}

// floorOf is a little under the ground of a view, so that a robot which stands there is clear of it.
func floorOf(view stage.View) plan.Obstacle {
	size := view.Bounds.Size().Len()
	return plan.Obstacle{
		Name: "the floor", Shape: shape.Must(shape.Box(geom.Vec3{X: 10, Y: 0.5, Z: 10}.Scale(size))),
		Pose: geom.Pose{Position: geom.Vec3{Y: view.Ground - float64(0.5002*size)}},
	}
}

// newSurroundings stands the block where the hand would swing to from a configuration, or further out if the robot is there.
func newSurroundings(r *Robot, view stage.View, q []float64) *surroundings {
	size, hand := view.Bounds.Size().Len(), r.posesAt(q)[r.hand()].Position
	half := geom.Vec3{X: size / 40, Y: max(size/16, float64((hand.Y-view.Ground)/2)+float64(size/40)), Z: size / 40}
	place := geom.QuatFromAxisAngle(geom.Vec3{Y: 1}, -1).Rotate(hand).With(1, view.Ground+half.Y)
	if bounds := r.boundsAt(q); bounds.Overlaps(geom.Box{Min: place.Sub(half), Max: place.Add(half)}) {
		place.Z = bounds.Max.Z + float64(3*half.Z)
	}
	s := &surroundings{
		robot: r, floor: floorOf(view), blocked: stage.Switch("A block in the way", false),
		block: plan.Obstacle{Name: "the block", Shape: shape.Must(shape.Box(half)), Pose: geom.Pose{Position: place}},
	}
	if s.geometry, s.failure = stage.OfShape(s.block.Shape); s.failure == nil {
		s.self, s.failure = plan.NewChecker(r.Model, &plan.Options{Base: base})
	}
	s.arrange()
	return s
}

func (s *surroundings) obstacles() []plan.Obstacle {
	if s.blocked.On() {
		return []plan.Obstacle{s.floor, s.block}
	}
	return []plan.Obstacle{s.floor}
}

func (s *surroundings) arrange() {
	if s.failure == nil {
		s.whole, s.failure = plan.NewChecker(s.robot.Model, &plan.Options{Base: base, Obstacles: s.obstacles()})
	}
	if s.fromBlock = nil; s.failure == nil && s.blocked.On() {
		s.fromBlock, s.failure = plan.NewChecker(s.robot.Model, &plan.Options{Base: base, Obstacles: []plan.Obstacle{s.block}, NoSelfCollision: true})
	}
}

func (s *surroundings) update() (changed bool) {
	if changed = stage.Changed(s.blocked); changed {
		s.arrange()
	}
	return changed
}

func (s *surroundings) moveBlock(to geom.Vec3) {
	s.block.Pose.Position = to
	s.arrange()
}

func (s *surroundings) bounds() geom.Box {
	if !s.blocked.On() {
		return geom.EmptyBox()
	}
	return s.block.Shape.Bounds(s.block.Pose)
}

// reach returns how far along a ray the block is, which may be infinitely far.
func (s *surroundings) reach(ray geom.Ray) float64 {
	if hit, found, _ := collide.Raycast(s.block.Shape, s.block.Pose, ray, math.Inf(1)); found && s.blocked.On() {
		return hit.T
	}
	return math.Inf(1)
}

// gaps are how a robot stands in its surroundings.
type gaps struct {
	q []float64
	// collision is nil if nothing collides.
	collision *plan.Contact
}

func (s *surroundings) gapsAt(q []float64) gaps {
	if s.whole != nil {
		if contact, collides, _ := s.whole.Collision(q); collides {
			return gaps{q, &contact}
		}
	}
	return gaps{q: q}
}

func (g gaps) involve(name string) bool {
	return g.collision != nil && (g.collision.A == name || g.collision.B == name)
}

func (s *surroundings) draw(p *stage.Picture, g gaps, withClearance bool) {
	const group = "Clearance"
	if s.blocked.On() {
		look := stage.Look{Color: stage.Teal}
		if g.involve(s.block.Name) {
			look.Color = stage.Rose
		}
		p.Add(s.geometry, s.block.Pose, look)
	}
	switch {
	case s.failure != nil:
		p.Report(group, "Collides", "unknown")
	case g.collision != nil:
		p.Report(group, "Collides", g.collision.A+" with "+g.collision.B)
		p.Headline(group, "Collides")
	default:
		p.Report(group, "Collides", "no")
	}
	if !withClearance {
		return
	}
	for i, checker := range []*plan.Checker{s.self, s.fromBlock} {
		if checker == nil {
			continue
		}
		name := [...]string{"From itself", "From the block"}[i]
		if nearest, err := checker.Clearance(g.q); err == nil && !math.IsInf(nearest.Distance, 0) {
			p.Report(group, name, millimetres(nearest.Distance))
			p.Line(nearest.PointA, nearest.PointB, 2.5, stage.Blue)
			p.Dot(nearest.PointA, 8, stage.Blue)
			p.Dot(nearest.PointB, 8, stage.Blue)
			p.Label(nearest.PointA.Lerp(nearest.PointB, 0.5), millimetres(nearest.Distance))
		}
	}
}
