// Package stage is what a tab of the sandbox shows: a [Stage] that moves, takes input and
// draws itself into a [Picture], and the [Encoder] that packs pictures for the page.
//
// Drawing is immediate: a stage describes everything anew for each frame, and the
// encoder sends a [Geometry] only the first time that it appears.
package stage

import "github.com/scree3d/scree/geom"

// A Stage is one model, scene or demo. One goroutine makes all its calls.
type Stage interface {
	// View and Controls are asked for every frame, so they may change.
	View() View
	Controls() []*Control
	// Advance lets real time pass, and reports whether there is anything new to draw.
	// After an error the stage is still drawn, and advanced again.
	Advance(seconds float64) (changed bool, err error)
	Draw(p *Picture) error
}

// A Tool is what a press of the pointer does.
type Tool string

// The tools.
const (
	Drag  Tool = "drag"
	Throw Tool = "throw"
	Carve Tool = "carve"
)

// Touchable is a stage that answers the pointer. Rays have unit directions.
type Touchable interface {
	// Press reports whether it took hold of something. If not, the pointer turns the camera.
	Press(tool Tool, ray geom.Ray) (held bool, err error)
	Move(ray geom.Ray) error
	Release() error
}

// Timed is a stage with a clock, which it shows in [Picture.Clock].
type Timed interface {
	Clock() *Clock
	SetPaused(paused bool)
	SetSpeed(speed float64)
	StepOnce() error
	Seek(seconds float64) error
	Reset() error
}

// Steerable is a stage with something to walk or drive.
type Steerable interface {
	Steer(Steering)
}

// Steering is the state of the keys that walk and drive.
type Steering struct {
	// Right and Forward are -1, 0 or 1.
	Right, Forward float64
	// Action is jumping, or braking.
	Action bool
	// Heading is the level unit direction in which the camera looks.
	Heading geom.Vec3
}

// Direction returns the level unit direction that the keys ask for, or zero.
func (s *Steering) Direction() geom.Vec3 {
	return s.Heading.Scale(s.Forward).AddScaled(s.Heading.Cross(geom.Vec3{Y: 1}), s.Right).Unit()
}

// A File is one that was dropped on the page, or is handed to it.
type File struct {
	Name string
	Data []byte
}

// View is how a stage is seen, and what can be done to it.
type View struct {
	// Bounds is what the camera frames.
	Bounds geom.Box
	// From points towards the camera. The default is from the front right, and above.
	From geom.Vec3
	// Ground is the height of the grid.
	Ground float64
	// NoGrid is for a world, where a grid would be taken for something to stand on.
	NoGrid bool
	// Tools has the one that starts in hand first.
	Tools []Tool
	// Action, if not empty, says that the stage is steered, and names what [Steering.Action] does.
	Action string
	// Formats are what an [Exporter] writes.
	Formats []Format
}
