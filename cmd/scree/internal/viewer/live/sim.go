// Package live is the stage of a running world: its clock and timeline, its tools and its overlays.
package live

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
	"github.com/scree3d/scree/scene"
)

// A Setup is a world as it starts, and how to run and show it.
type Setup struct {
	World *physics.World
	// Name, if not empty, lets the run be downloaded under it. Scene is the file's, if it has one.
	Name  string
	Scene *scene.Scene
	// Outputs are what else can be downloaded.
	Outputs stage.Outputs
	// Timestep is 1/60 s if zero.
	Timestep float64
	// View frames what moves if its Bounds are zero.
	View stage.View
	// Looks are by the name of a body, rigid or soft. A piece such as "pane/3" has that of "pane".
	Looks map[string]stage.Look
	// Skins are drawn in place of their bodies, with the look of the first.
	Skins []*rig.Skin
	// Follow, if valid, is a body that the camera keeps up with.
	Follow physics.Body
	// Speed is the slow motion to start in, if not zero.
	Speed float64
	// Repeat, if not zero, is the time at which it starts again, unless the user has joined in.
	Repeat float64

	// Controls are shown with the settings, but a change to one does not start the world again.
	Controls []*stage.Control

	// BeforeStep, if not nil, acts on the world. So that the timeline can rewind it, it should keep no state
	// outside the world. It is given nil until the user steers.
	BeforeStep func(steering *stage.Steering) error
	// Handle, if not nil, may give the body to take hold of, and how firmly, when something of a name is pressed.
	Handle func(name string) (physics.Body, *physics.GrabOptions)
	// Decorate, if not nil, adds to each picture.
	Decorate func(p *stage.Picture, pose Poser)

	// scenery is what a scene's levels show that belongs to no body.
	scenery []level.Look
	// still, if not zero, is framed in place of the bounds of the static bodies.
	still geom.Box
}

// A Poser says where a body is drawn, which in slow motion is between two steps.
type Poser func(physics.Body) geom.Pose

// Time returns the seconds that have been simulated.
func (s *Setup) Time() float64 { return float64(float64(s.World.Steps()) * s.timestep()) }

func (s *Setup) timestep() float64 { return cmp.Or(s.Timestep, 1.0/60) }

const (
	// stepBudget is how long one tick may go on stepping. A world that needs more runs slow.
	stepBudget = 12 * time.Millisecond
	minSpeed   = 0.01
)

// A Sim runs a [Setup] in real time.
type Sim struct {
	*Setup
	build    func() (*Setup, error)
	settings []*stage.Control
	overlays overlays

	paused bool
	speed  float64
	// owed is how far the world is behind the clock.
	owed     float64
	joined   bool // the user has touched, steered or scrubbed
	steering *stage.Steering
	cost     [len(phaseNames)]time.Duration

	layout   layout
	timeline timeline
	painter  painter
	hand     hand
	carving  stage.Job[carving]
}

// New returns the stage of what build makes. It calls build again to reset, and whenever a setting changes.
func New(build func() (*Setup, error), settings ...*stage.Control) (*Sim, error) {
	s := &Sim{build: build, settings: settings, overlays: newOverlays()}
	if err := s.Reset(); err != nil {
		return nil, err
	}
	s.speed = cmp.Or(s.Speed, 1)
	return s, nil
}

// Reset starts again.
func (s *Sim) Reset() error {
	setup, err := s.build()
	if err != nil {
		return err
	}
	s.carving.Cancel()
	s.Setup, s.owed, s.joined, s.steering = setup, 0, false, nil
	s.layout, s.timeline, s.hand = layOut(setup), timeline{}, hand{}
	s.painter.open(setup)
	s.timeline.record(s.World, s.timestep())
	return nil
}

// View implements [stage.Stage].
func (s *Sim) View() stage.View {
	view := s.Setup.View
	view.Bounds, view.From, view.NoGrid = s.layout.framed, s.layout.from, true
	if view.Tools == nil {
		view.Tools = []stage.Tool{stage.Drag, stage.Throw, stage.Carve}
	}
	view.Formats = s.outputs().Formats()
	return view
}

// Controls implements [stage.Stage].
func (s *Sim) Controls() []*stage.Control {
	return slices.Concat(s.settings, s.Setup.Controls, s.overlays.all())
}

// Advance implements [stage.Stage]. An error pauses.
func (s *Sim) Advance(seconds float64) (bool, error) {
	if stage.Changed(s.settings...) || !s.paused && !s.joined && s.Repeat > 0 && s.Time() >= s.Repeat {
		return true, s.Reset()
	}
	if s.carving.Busy() {
		return true, s.takeCarving()
	}
	if s.paused {
		return false, nil
	}
	dt := s.timestep()
	// At full speed, rounding to the nearest step keeps a jittery clock from giving none and then two.
	due := float64(dt / 2)
	if s.speed < 1 {
		due = 0
	}
	s.owed += float64(seconds * s.speed)
	for start := time.Now(); s.owed > due; {
		if err := s.step(); err != nil {
			return true, err
		}
		if s.owed -= dt; s.owed > due && time.Since(start) > stepBudget {
			s.owed = 0
		}
	}
	return true, nil
}

func (s *Sim) step() error {
	s.timeline.dropFuture(s.World)
	s.painter.remember(s.World, s.speed < 1 && !s.paused)
	err := stage.Guard(func() error {
		if err := s.pull(); err != nil {
			return err
		}
		if s.BeforeStep != nil {
			if err := s.BeforeStep(s.steering); err != nil {
				return err
			}
		}
		return s.World.Step(s.timestep())
	})
	if err != nil {
		s.paused = true
		return err
	}
	s.noteCost(s.World.Profile())
	if !s.hand.holding() {
		s.timeline.record(s.World, s.timestep())
	}
	return nil
}

var phaseNames = [...]string{"Find pairs", "Find contacts", "Solve", "Move", "Soft and other"}

// noteCost keeps a running mean, which is steady enough to read.
func (s *Sim) noteCost(p physics.Profile) {
	steps := time.Duration(min(s.World.Steps(), 16))
	for i, cost := range [...]time.Duration{p.Broad, p.Narrow, p.Solve, p.Integrate, p.Parts} {
		s.cost[i] += (cost - s.cost[i]) / steps
	}
}

// SetPaused implements [stage.Timed].
func (s *Sim) SetPaused(paused bool) { s.paused, s.owed = paused, 0 }

// SetSpeed implements [stage.Timed].
func (s *Sim) SetSpeed(speed float64) { s.speed, s.owed = max(minSpeed, min(speed, 1)), 0 }

// StepOnce implements [stage.Timed].
func (s *Sim) StepOnce() error {
	s.SetPaused(true)
	s.carving.Cancel()
	return s.step()
}

// Seek pauses at the last snapshot up to a time. What came after stays until the world steps again.
func (s *Sim) Seek(seconds float64) error {
	s.SetPaused(true)
	s.carving.Cancel()
	s.joined = true
	if err := s.Release(); err != nil {
		return err
	}
	s.timeline.keepPresent(s.World)
	step := math.Round(max(0, min(seconds/s.timestep(), float64(s.timeline.end(s.World)))))
	return s.World.Restore(s.timeline.upTo(uint64(step)))
}

// Steer implements [stage.Steerable].
func (s *Sim) Steer(steering stage.Steering) { s.steering, s.joined = &steering, true }

// Clock implements [stage.Timed].
func (s *Sim) Clock() *stage.Clock {
	end := float64(s.timeline.end(s.World)) * s.timestep()
	return &stage.Clock{Time: s.Time(), End: end, Step: s.World.Steps(), Speed: s.speed, Paused: s.paused}
}
