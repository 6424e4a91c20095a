package posing

import (
	"errors"
	"math"
	"slices"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/robot"
)

// A hold is what the pointer has: a link, or the block.
type hold struct {
	// link is -1 for the block.
	link int
	// moving lists the coordinates that may follow.
	moving   []int
	grip     stage.Grip
	rotation geom.Quat
	// offset is from the point that was pressed to the origin of what is held, and target is where that is wanted.
	offset, target geom.Vec3
}

// Press implements [stage.Touchable].
func (s *Pose) Press(_ stage.Tool, ray geom.Ray) (bool, error) {
	s.held = nil
	poses := s.robot.posesAt(s.shown())
	pressed, reach := -1, s.surroundings.reach(ray)
	for i, l := range s.robot.links {
		if l.index == nil {
			continue
		}
		inverse := poses[i].Inverse()
		if hit, found := l.index.Raycast(geom.Ray{Origin: inverse.Apply(ray.Origin), Direction: inverse.Rotation.Rotate(ray.Direction)}, reach); found {
			pressed, reach = i, hit.T
		}
	}
	if math.IsInf(reach, 0) {
		return false, nil
	}
	point := ray.At(reach)
	h := &hold{link: -1, grip: stage.GripAt(ray, point), target: s.surroundings.block.Pose.Position}
	if pressed >= 0 {
		if h.link, h.moving = s.leaderOf(pressed, point, poses); h.moving == nil {
			return false, nil
		}
		h.target, h.rotation = poses[h.link].Position, poses[h.link].Rotation
	}
	h.offset, s.held = h.target.Sub(point), h
	return true, nil
}

// leaderOf returns the link whose origin is to follow a point on another, and the coordinates that carry it there.
// A link's own origin is at the joint that turns it, so it is the far end that must lead.
func (s *Pose) leaderOf(pressed int, point geom.Vec3, poses []geom.Pose) (leader int, moving []int) {
	r, hand := s.robot, s.hand.Int()
	isWelded := func(link int) bool {
		return r.links[link].parent >= 0 && r.Joints()[r.Links()[link].Joint].Type == robot.Fixed
	}
	topOf := func(link int) int {
		for isWelded(link) {
			link = r.links[link].parent
		}
		return link
	}
	carrier, leader := topOf(pressed), pressed
	if r.carries(topOf(hand), pressed) {
		carrier, leader = hand, hand
	} else {
		nearest := math.Inf(1)
		for i, l := range r.links {
			if distance := poses[i].Position.Dist(point); l.parent >= 0 && topOf(l.parent) == carrier && distance < nearest &&
				poses[i].Position != poses[carrier].Position {
				leader, nearest = i, distance
			}
		}
	}
	for i, c := range r.Coordinates() {
		if r.carries(r.Joints()[c.Joint].Child, carrier) {
			moving = append(moving, i)
		}
	}
	return leader, moving
}

// Move implements [stage.Touchable]. A link that cannot reach the pointer comes as near as it can.
func (s *Pose) Move(ray geom.Ray) error {
	h := s.held
	if h == nil {
		return nil
	}
	point, ok := h.grip.Follow(ray)
	if !ok {
		return nil
	}
	if h.target, s.moved = point.Add(h.offset), true; h.link < 0 {
		s.surroundings.moveBlock(h.target)
		return nil
	}
	q := slices.Clone(s.shown())
	err := s.robot.InverseKinematics(q, h.link, geom.Pose{Position: h.target, Rotation: h.rotation}.RelativeTo(base), &robot.IKOptions{
		PositionOnly: !s.steady.On() || h.link != s.hand.Int(), Moving: h.moving, Attempts: 1,
	})
	if err != nil && !errors.Is(err, robot.ErrUnreachable) {
		return err
	}
	s.joints.set(q)
	s.route.forget()
	return nil
}

// Release implements [stage.Touchable].
func (s *Pose) Release() error {
	s.held = nil
	return nil
}
