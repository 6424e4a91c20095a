package demos

import (
	"math"
	"strconv"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

var xAxis, yAxis, zAxis = vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)

// vec rounds its arguments, so that no processor fuses a product in one with a later sum.
func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: float64(x), Y: float64(y), Z: float64(z)} }

// along returns start + i × spacing.
func along(start, spacing float64, i int) float64 { return start + float64(spacing*float64(i)) }

func turn(axis geom.Vec3, angle float64) geom.Quat {
	return geom.QuatFromAxisAngle(axis, float64(angle))
}

// onCircle returns the point of a level circle at an angle from +X towards +Z.
func onCircle(radius, angle float64) geom.Vec3 { return turn(yAxis, -angle).Rotate(vec(radius, 0, 0)) }

// wave is amplitude × sin(angle), with the same bits on every machine.
func wave(amplitude, angle float64) float64 { return onCircle(amplitude, angle).Z }

func region(low, high geom.Vec3) geom.Box { return geom.Box{Min: low, Max: high} }

func box(x, y, z float64) *shape.Shape { return must(shape.Box(vec(x, y, z))) }

func ball(radius float64) *shape.Shape { return must(shape.Sphere(radius)) }

func roundedBox(x, y, z, radius float64) *shape.Shape {
	return must(shape.Sum(box(x-radius, y-radius, z-radius), ball(radius)))
}

// plain is the look of an opaque thing.
func plain(color stage.Color) stage.Look { return stage.Look{Color: color} }

// dragAndThrow are the tools of a demo that keeps handles to its bodies, which carving could remove.
var dragAndThrow = []stage.Tool{stage.Drag, stage.Throw}

// floorReach is from the middle of the floor to its edge.
const floorReach = 200

// A set is the world of a demo, as it is being put together.
type set struct{ live.Setup }

// simulation returns the stage of what arrange puts on a floor at y = 0.
// It is arranged again at a reset, and whenever one of the settings changes.
func simulation(arrange func(*set), settings ...*stage.Control) (stage.Stage, error) {
	return live.New(func() (*live.Setup, error) {
		s := &set{live.Setup{World: physics.NewWorld(nil), Looks: map[string]stage.Look{}}}
		s.fix("floor", box(floorReach, 0.5, floorReach), vec(0, -0.5, 0))
		arrange(s)
		return &s.Setup, nil
	}, settings...)
}

func (s *set) add(form *shape.Shape, options *physics.BodyOptions) physics.Body {
	return must(s.World.Add(form, options))
}

func (s *set) fix(name string, form *shape.Shape, at geom.Vec3) physics.Body {
	return s.add(form, &physics.BodyOptions{Name: name, Motion: physics.Static, Position: at})
}

// fence puts walls round the edge of the floor, for what can be steered that far.
func (s *set) fence() {
	s.Looks["fence"] = plain(stage.Sand)
	for _, side := range []float64{-1, 1} {
		s.fix("fence", box(1, 1.5, floorReach), vec(side*floorReach, 1.5, 0))
		s.fix("fence", box(floorReach, 1.5, 1), vec(0, 1.5, side*floorReach))
	}
}

// stack builds a triangle of light cubes that stands across X.
func (s *set) stack(base geom.Vec3, rows int, side float64) {
	half := float64(side / 2)
	cube := box(half, half, half)
	for row := range rows {
		for i := range rows - row {
			offset := vec(0, along(half, side, row), 1.06*half*float64(2*i+row+1-rows))
			s.add(cube, &physics.BodyOptions{Name: "crate " + strconv.Itoa(s.World.BodyCount()), Position: base.Add(offset), Density: 60})
		}
	}
}

// reached reports whether this is the step that starts at a time.
func (s *set) reached(seconds float64) bool { return s.World.Steps() == uint64(math.Round(seconds*60)) }

// A trail is where something was at each step, which rewinds with the world.
type trail []geom.Vec3

func (t *trail) note(w *physics.World, point geom.Vec3) {
	*t = append((*t)[:min(len(*t), int(w.Steps()))], point)
}

// last returns the points of the latest steps.
func (t trail) last(w *physics.World, steps int) []geom.Vec3 {
	end := min(len(t), int(w.Steps()))
	return t[max(0, end-steps):end]
}

// lapDirection returns the way to go round a running track, whose straights reach to ±halfLength along X.
func lapDirection(position geom.Vec3, halfLength, radius, lookAhead float64) geom.Vec3 {
	outwards := vec(position.X-max(-halfLength, min(position.X, halfLength)), 0, position.Z)
	return yAxis.Cross(outwards).Unit().AddScaled(outwards.Unit(), (radius-outwards.Len())/lookAhead).Unit()
}
