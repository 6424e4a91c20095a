package live

import (
	"math"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/soft"
)

// A layout is where things are as a world starts.
type layout struct {
	// floor is the body that is drawn as the ground, or zero.
	floor  physics.BodyID
	framed geom.Box
	// from points towards the camera, or is zero for the usual way.
	from geom.Vec3
}

// size is the length that tools and marks are in proportion to.
func (l *layout) size() float64 { return l.framed.Size().Len() }

func layOut(setup *Setup) layout {
	floor := findSlab(setup.World)
	moving, fixed := geom.EmptyBox(), geom.EmptyBox()
	for body := range setup.World.Bodies() {
		switch {
		case body == floor:
		case body.Motion() == physics.Static && !destruct.Breakable(body):
			fixed = fixed.Union(body.Bounds())
		default:
			moving = moving.Union(body.Bounds())
		}
	}
	for body := range soft.All(setup.World) {
		moving = moving.Union(body.Bounds())
	}
	if setup.still != (geom.Box{}) {
		fixed = setup.still
	}
	const sceneryRatio = 2.5
	all := moving.Union(fixed)
	// A slab with a look of its own is drawn so, and framed too unless it is far larger than all the rest.
	hasLook := floor.Valid() && setup.hasLook(floor)
	if hasLook && (all.IsEmpty() || floor.Bounds().Size().Len() < sceneryRatio*all.Size().Len()) {
		all = all.Union(floor.Bounds())
	}
	if all.IsEmpty() {
		all = geom.Box{Min: geom.Vec3{X: -1, Z: -1}, Max: geom.Vec3{X: 1, Y: 1, Z: 1}}
	}
	l := layout{framed: all}
	if !hasLook {
		l.floor = floor.ID()
	}
	if reach := moving.Size().Len(); !moving.IsEmpty() && all.Size().Len() > sceneryRatio*reach {
		l.framed = moving.Grown(float64(reach / 3)).Intersection(all)
	}
	if floor.Valid() {
		l.framed.Min.Y = min(l.framed.Min.Y, floor.Bounds().Max.Y)
	}
	l.framed = l.framed.Grown(float64(l.size() / 10))
	if setup.View.Bounds != (geom.Box{}) {
		l.framed, l.from = setup.View.Bounds, setup.View.From
	} else if !moving.IsEmpty() {
		l.from = clearView(setup.World, moving)
	}
	if l.size() == 0 {
		l.framed = l.framed.Grown(1)
	}
	return l
}

// extent returns what was framed at the start, and all that has moved out of it since, but for chips and what is lost from the scene.
func (s *Sim) extent() geom.Box {
	const lostInSizes = 10
	extent, near := s.layout.framed, s.layout.framed.Grown(float64(lostInSizes*s.layout.size()))
	near.Min.Y = extent.Min.Y - s.layout.size()
	include := func(bounds geom.Box) {
		if near.Contains(bounds.Center()) {
			extent = extent.Union(bounds)
		}
	}
	for body := range s.World.Bodies() {
		isChip := destruct.Breakable(body) && body.Bounds().Size().Len() < s.layout.size()/20
		if body.Motion() != physics.Static && body.Name() != ballName && !isChip {
			include(body.Bounds())
		}
	}
	for body := range soft.All(s.World) {
		include(body.Bounds())
	}
	return extent
}

// clearView returns the lowest direction from which nothing static hides the near side of some bounds.
func clearView(w *physics.World, bounds geom.Box) geom.Vec3 {
	scenery := &physics.Filter{Accept: func(body physics.Body) bool { return body.Motion() == physics.Static && !destruct.Breakable(body) }}
	near := bounds.Center().Lerp(bounds.Max.With(1, bounds.Center().Y), 0.5)
	for _, height := range []float64{0.5, 0.9, 1.5, 2.5} {
		direction := geom.Vec3{X: 0.55, Y: height, Z: 1}
		if _, hidden := w.Raycast(geom.Ray{Origin: near, Direction: direction}, math.Inf(1), scenery); !hidden {
			return direction
		}
	}
	return geom.Vec3{}
}

func (s *Setup) hasLook(body physics.Body) bool {
	_, given := s.Looks[body.Name()]
	return given || s.fromLevel(body) != nil
}

// findSlab returns the widest static slab that is level and does not break, if there is one.
func findSlab(w *physics.World) (floor physics.Body) {
	widest := 0.0
	for body := range w.Bodies() {
		if body.Motion() != physics.Static || body.Options().Sensor || destruct.Breakable(body) {
			continue
		}
		size := body.Bounds().Size()
		width := min(size.X, size.Z)
		isBox := body.Shape().MassProperties(1).Volume >= 0.999*body.Bounds().Volume()
		if isBox && width > 4*size.Y && width > widest {
			floor, widest = body, width
		}
	}
	return floor
}
