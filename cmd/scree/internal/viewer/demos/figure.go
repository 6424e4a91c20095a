package demos

import (
	"math"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/shape"
)

// A figure is the stage of a demo with no world: a drawing that depends on its controls, its handles and the time.
type figure struct {
	view     stage.View
	controls []*stage.Control
	handles  []*handle
	// moving, if not nil, is a switch that lets time pass. Holding a handle stops time too.
	moving *stage.Control
	// reshape, if not nil, runs at the start and after a control has changed.
	reshape func()
	draw    func(p *stage.Picture, seconds float64)

	seconds float64
	held    *handle
	grip    stage.Grip
	// offset is from the gripped point to the held handle's position.
	offset geom.Vec3
}

// A handle is a shape that the pointer can move.
type handle struct {
	shape *shape.Shape
	pose  geom.Pose
	// level keeps it at its height.
	level bool
	// placed means that the user has moved it, so the demo should not.
	placed bool
}

func (f *figure) open() (stage.Stage, error) {
	if f.reshape != nil {
		f.reshape()
	}
	if f.moving != nil {
		f.controls = append(f.controls, f.moving)
	}
	if f.handles != nil {
		f.view.Tools = []stage.Tool{stage.Drag}
	}
	return f, nil
}

func (f *figure) View() stage.View           { return f.view }
func (f *figure) Controls() []*stage.Control { return f.controls }

func (f *figure) SetPaused(paused bool) {
	if f.moving != nil && paused {
		f.moving.Set(0)
	}
}

func (f *figure) Advance(seconds float64) (bool, error) {
	changed := stage.Changed(f.controls...)
	if changed && f.reshape != nil {
		f.reshape()
	}
	if f.moving != nil && f.moving.On() && f.held == nil {
		f.seconds, changed = f.seconds+seconds, true
	}
	return changed, nil
}

func (f *figure) Draw(p *stage.Picture) error {
	f.draw(p, f.seconds)
	p.Extent = f.view.Bounds
	for _, h := range f.handles {
		p.Extent = p.Extent.Union(h.shape.Bounds(h.pose))
	}
	return nil
}

func (f *figure) Press(_ stage.Tool, ray geom.Ray) (bool, error) {
	f.held = nil
	nearest := math.Inf(1)
	for _, h := range f.handles {
		hit, found, err := collide.Raycast(h.shape, h.pose, ray, nearest)
		if err != nil {
			return false, err
		}
		if found {
			f.held, nearest = h, hit.T
			f.grip, f.offset = stage.GripAt(ray, hit.Point), h.pose.Position.Sub(hit.Point)
			if h.level {
				f.grip = stage.LevelGripAt(ray, hit.Point)
			}
		}
	}
	return f.held != nil, nil
}

func (f *figure) Move(ray geom.Ray) error {
	if point, ok := f.grip.Follow(ray); ok && f.held != nil {
		f.held.pose.Position, f.held.placed = point.Add(f.offset), true
	}
	return nil
}

func (f *figure) Release() error {
	f.held = nil
	return nil
}
