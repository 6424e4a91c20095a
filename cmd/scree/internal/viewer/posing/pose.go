package posing

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/robot"
)

// A Pose is the stage on which a robot is moved by its sliders and by the pointer, with no dynamics.
type Pose struct {
	robot  *Robot
	view   stage.View
	joints *joints
	arts   []linkArt

	hand, steady, colliders, clearance, axes *stage.Control
	surroundings                             *surroundings
	route                                    route
	held                                     *hold
	// moved says that the pointer has changed something since the last advance.
	moved bool
}

type linkArt struct {
	surface, collider *stage.Geometry
	color             stage.Color
}

// NewPose returns a stage whose work in the background ends with ctx.
func NewPose(ctx context.Context, r *Robot, settings stage.Settings) *Pose {
	var names []string
	for _, l := range r.Links() {
		names = append(names, l.Name)
	}
	overlay := func(label string, on bool) *stage.Control { return stage.Switch(label, on).In("Overlays") }
	usual := newJoints(r, nil).q
	s := &Pose{
		robot: r, joints: newJoints(r, settings), view: r.viewAt(usual), route: newRoute(ctx),
		hand: stage.Menu("Hand", names[r.hand()], names...), steady: stage.Switch("Keep the hand's direction", false),
		colliders: overlay("Colliders", false), clearance: overlay("Clearance", false), axes: overlay("Joint axes", false),
	}
	s.view.Tools = []stage.Tool{stage.Drag}
	s.surroundings = newSurroundings(r, s.view, usual)
	for _, l := range r.links {
		art := linkArt{color: stage.Sand}
		if l.surface != nil {
			if art.surface = stage.OfMesh(l.surface); art.surface.Colored() {
				art.color = stage.Own
			}
		}
		if l.collider != nil {
			art.collider = stage.OfMesh(l.collider)
		}
		s.arts = append(s.arts, art)
	}
	return s
}

// View implements [stage.Stage].
func (s *Pose) View() stage.View {
	view := s.view
	view.Formats = s.outputs().Formats()
	return view
}

func (s *Pose) outputs() stage.Outputs {
	return append(s.route.outputs(s.robot, s.surroundings), s.robot.colliderOutput())
}

// Export implements [stage.Exporter].
func (s *Pose) Export(format string) (stage.Export, error) { return s.outputs().Export(format) }

// Controls implements [stage.Stage].
func (s *Pose) Controls() []*stage.Control {
	return slices.Concat(
		[]*stage.Control{s.hand, s.steady, s.surroundings.blocked}, s.route.controls(),
		[]*stage.Control{s.colliders, s.clearance, s.axes}, s.joints.controls())
}

// Advance implements [stage.Stage].
func (s *Pose) Advance(float64) (bool, error) {
	posed, rearranged := s.joints.update(), s.surroundings.update()
	changed := posed || rearranged || s.moved
	s.moved = false
	return s.route.update(s.robot, s.surroundings, s.joints.q, changed), nil
}

// Close stops the work in the background.
func (s *Pose) Close() { s.route.job.Cancel() }

// shown returns the configuration that is drawn, which may be on the way to the one that is set.
func (s *Pose) shown() []float64 {
	if q := s.route.along(); q != nil {
		return q
	}
	return s.joints.q
}

// Draw implements [stage.Stage].
func (s *Pose) Draw(p *stage.Picture) error {
	q := s.shown()
	poses, gaps := s.robot.posesAt(q), s.surroundings.gapsAt(q)
	for i, art := range s.arts {
		look := stage.Look{Color: art.color}
		if gaps.involve(s.robot.Links()[i].Name) {
			look.Color = stage.Rose
		}
		if s.colliders.On() {
			if art.collider != nil {
				p.Add(art.collider, poses[i], stage.Look{Color: stage.Nth(i), Style: stage.Outlined})
			}
			look.Style = stage.Ghost
		}
		if art.surface != nil {
			p.Add(art.surface, poses[i], look)
		}
	}
	if s.axes.On() {
		s.drawAxes(p, poses)
	}
	hand := poses[s.hand.Int()]
	p.Dot(hand.Position, 9, stage.Violet)
	p.Report("Robot", "Hand at", stage.Vector(hand.RelativeTo(base).Position, s.view.Bounds.Size().Len(), "m"))
	if mass, err := s.robot.MassProperties(q); err == nil && mass.Mass > 0 {
		p.Report("Robot", "Mass", stage.Number(mass.Mass, "kg"))
	}
	p.Report("Robot", "Links", strconv.Itoa(len(poses)))
	p.Headline("Robot", "Hand at")
	s.surroundings.draw(p, gaps, s.clearance.On())
	s.route.draw(p, s)
	if s.held != nil && s.held.link >= 0 {
		p.Line(poses[s.held.link].Position, s.held.target, 1.5, stage.Ink)
	}
	p.Notice, p.Extent = s.robot.notice, s.view.Bounds.Union(s.surroundings.bounds())
	for _, pose := range poses {
		p.Extent = p.Extent.Include(pose.Position)
	}
	return nil
}

func (s *Pose) drawAxes(p *stage.Picture, poses []geom.Pose) {
	for _, j := range s.robot.Joints() {
		if at := poses[j.Child]; j.Type != robot.Fixed {
			p.Dot(at.Position, 7, stage.Green)
			p.Arrow(at.Position, at.Rotation.Rotate(j.Axis).Scale(s.view.Bounds.Size().Len()/14), stage.Green)
		}
	}
}

func millimetres(length float64) string { return fmt.Sprintf("%.1f mm", 1000*length) }
