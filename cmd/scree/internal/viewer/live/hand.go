package live

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/soft"
)

const (
	ballName = "thrown ball"
	// maxBalls is how many stay in the world. Past it the oldest goes.
	maxBalls      = 40
	flightSeconds = 0.35
)

// A hand is what the pointer holds: a rigid body by a grab, or one point of a soft body by a pin.
// Neither is made until the world steps, so a press on a paused world changes nothing.
type hand struct {
	body    physics.Body
	options *physics.GrabOptions
	grab    physics.Joint
	soft    *soft.Body
	point   int
	pinned  bool
	grip    stage.Grip
	// anchor is where the body was taken, and target where the pointer has gone since.
	anchor, target geom.Vec3
	// picked is the body that was last pressed.
	picked physics.Body
}

func (h *hand) holding() bool { return h.body.Valid() || h.soft != nil }

// Press implements [stage.Touchable].
func (s *Sim) Press(tool stage.Tool, ray geom.Ray) (bool, error) {
	if err := s.Release(); err != nil || s.carving.Busy() || !slices.Contains(s.View().Tools, tool) || !(ray.Direction.Len() > 0.5) {
		return false, err
	}
	hit, onRigid := s.World.Raycast(ray, math.Inf(1), nil)
	reach := math.Inf(1)
	if onRigid {
		reach = hit.T
	}
	softHit, onSoft := soft.Raycast(s.World, ray, reach)
	if onSoft {
		reach = softHit.T
	}
	s.hand.picked = physics.Body{}
	switch {
	case tool == stage.Throw:
		return false, s.throw(ray, reach)
	case tool == stage.Drag && onSoft:
		if !s.takeHandle(softHit.Body.Name()) {
			if _, pinned := softHit.Body.PinForce(softHit.Nearest); !pinned {
				s.hand.soft, s.hand.point = softHit.Body, softHit.Nearest
			}
		}
	case onSoft || !onRigid || hit.Body.ID() == s.layout.floor:
	case tool == stage.Carve:
		return false, s.carve(hit.Body, ray, reach)
	default:
		if s.hand.picked = hit.Body; !s.takeHandle(hit.Body.Name()) && hit.Body.Motion() == physics.Dynamic {
			s.hand.body = hit.Body
		}
	}
	if s.hand.holding() {
		point := ray.At(reach)
		s.hand.grip, s.hand.anchor, s.hand.target = stage.GripAt(ray, point), point, point
	}
	return s.hand.holding(), nil
}

func (s *Sim) takeHandle(name string) bool {
	if s.Handle != nil {
		s.hand.body, s.hand.options = s.Handle(name)
	}
	return s.hand.body.Valid()
}

// Move implements [stage.Touchable]. Dragging plays a world that was paused.
func (s *Sim) Move(ray geom.Ray) error {
	if target, ok := s.hand.grip.Follow(ray); ok && s.hand.holding() {
		s.paused, s.hand.target = false, target
	}
	return nil
}

// pull draws what is held towards the pointer, before a step.
func (s *Sim) pull() (err error) {
	if !s.hand.holding() {
		return nil
	}
	if s.joined = true; s.hand.soft != nil {
		return s.pullSoftBody()
	}
	if !s.hand.grab.Valid() {
		if s.hand.grab, err = s.World.Grab(s.hand.body, s.hand.anchor, s.hand.options); err != nil {
			return err
		}
	}
	return s.hand.grab.SetTarget(s.hand.target)
}

// pullSoftBody moves the pin at a bounded speed, since a pin gives way to nothing.
func (s *Sim) pullSoftBody() error {
	s.hand.pinned = true
	from, to := s.hand.soft.Position(s.hand.point), s.hand.target
	if floor, ok := s.World.Body(s.layout.floor); ok {
		to.Y = max(to.Y, min(from.Y, floor.Bounds().Max.Y+float64(s.layout.size()/200)))
	}
	stride := min(from.Dist(to), 1.5*s.layout.size()*s.timestep())
	return s.hand.soft.Pin(s.hand.point, from.AddScaled(to.Sub(from).Unit(), stride))
}

// Release implements [stage.Touchable].
func (s *Sim) Release() error {
	held := s.hand
	s.hand = hand{picked: held.picked}
	switch {
	case held.grab.Valid():
		return s.World.RemoveJoint(held.grab)
	case held.pinned:
		return held.soft.Release(held.point)
	}
	return nil
}

// toolSize is the length that a tool is in proportion to: that of the whole world, or less from close by.
func (s *Sim) toolSize(reach float64) float64 {
	return max(min(s.layout.size(), 0.7*reach), s.layout.size()/1000)
}

// throw sends a ball along a ray, aimed high enough to land at reach.
func (s *Sim) throw(ray geom.Ray, reach float64) error {
	size := s.toolSize(reach)
	ball, err := shape.Sphere(size / 60)
	if err != nil {
		return err
	}
	reach = min(reach, ray.Origin.Dist(s.layout.framed.Center())+size)
	from, to := ray.At(max(0, reach-size)), ray.At(reach)
	velocity := to.Sub(from).Scale(1/flightSeconds).AddScaled(s.World.Gravity(), -flightSeconds/2)
	s.paused, s.joined = false, true
	defer s.timeline.rewrite(s.World)
	_, err = s.World.Add(ball, &physics.BodyOptions{
		Name: ballName, Position: from, Velocity: velocity, Density: 2500, Restitution: 0.2, RollingResistance: 0.05,
	})
	if err != nil {
		return err
	}
	var oldest physics.Body
	count := 0
	for body := range s.World.Bodies() {
		if body.Name() == ballName {
			if count++; count == 1 || body.ID() < oldest.ID() {
				oldest = body
			}
		}
	}
	if count > maxBalls {
		return s.World.Remove(oldest)
	}
	return nil
}

func (s *Sim) drawHand(p *stage.Picture) {
	if s.hand.holding() {
		p.Dot(s.hand.target, 9, stage.Ink)
	}
	if s.hand.grab.Valid() {
		_, onBody := s.hand.grab.Anchors()
		p.Line(s.hand.target, onBody, 1.5, stage.Ink)
	}
	if body := s.hand.picked; body.Valid() {
		const group = "Picked body"
		p.Report(group, "Name", cmp.Or(body.Name(), "none"))
		p.Report(group, "Shape", body.Shape().String())
		switch body.Motion() {
		case physics.Dynamic:
			p.Report(group, "Mass", stage.Number(body.Mass(), "kg"))
		case physics.Static:
			p.Report(group, "Motion", "static")
		default:
			p.Report(group, "Motion", "kinematic")
		}
		p.Report(group, "Position", stage.Vector(body.Pose().Position, s.layout.size(), "m"))
		p.Report(group, "Speed", stage.Number(math.Round(body.Velocity().Len()*1e3)/1e3, "m/s"))
	}
}
