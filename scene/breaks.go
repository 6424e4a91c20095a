package scene

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/fracture"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

// Breaks makes a body shatter when it is hit hard, or fail under its loads, or has holes cut in it. Its fields
// mean what they do in destruct.Options.
type Breaks struct {
	_       [0]func()
	Impulse float64 `is:"positive"`
	// Strength and Bond have no limit where they say nothing.
	Strength, Bond *Strength
	CellSize       float64 `is:"positive"`
	Endurance      float64 `is:"positive"`
	FatigueTime    float64 `is:"positive"`
	Pieces         int     `is:"positive"`
	Radius         float64 `is:"positive"`
	Pattern        string  `oneof:"auto voronoi radial"`
	Seed           uint64
	// Anchors are boxes in the shape's frame, each given by two opposite corners.
	Anchors      [][2]geom.Vec3
	Thickness    float64 `is:"positive"`
	MinSize      float64 `is:"positive" called:"least size"`
	MaxFragments int     `is:"positive"`
	MaxParts     int     `is:"positive"`
	Debris       *Debris
	Carves       []Carve
}

// Strength is the stresses at which a body fails, in pascals. Those that are given replace the material's.
type Strength struct {
	_           [0]func()
	Material    string   `oneof:"concrete brick wood glass steel"`
	Tension     *float64 `is:"nonnegative"`
	Compression *float64 `is:"nonnegative"`
	Shear       *float64 `is:"nonnegative"`
	Stiffness   float64  `is:"positive"`
}

var strengths = map[string]func() *destruct.Strength{
	"concrete": destruct.Concrete, "brick": destruct.Brick, "wood": destruct.Wood, "glass": destruct.Glass, "steel": destruct.Steel,
	"": func() *destruct.Strength { return &destruct.Strength{} },
}

func (d *Strength) options() *destruct.Strength {
	if d == nil {
		return nil
	}
	s := strengths[d.Material]()
	s.Tension, s.Compression, s.Shear = cmp.Or(d.Tension, s.Tension), cmp.Or(d.Compression, s.Compression), cmp.Or(d.Shear, s.Shear)
	s.Stiffness = cmp.Or(d.Stiffness, s.Stiffness)
	return s
}

// Debris says what becomes of a body's fragments. Its fields mean what they do in destruct.Debris.
type Debris struct {
	_         [0]func()
	Size      float64 `is:"positive"`
	Lifetime  float64 `is:"positive"`
	LevelOnly bool
	Freeze    bool
}

// An Explosion cuts and pushes what it reaches, at a set time. Radius and Impulse mean what they do in destruct.Blast.
type Explosion struct {
	_ [0]func()
	// Time is in seconds, and is rounded to the start of a step.
	Time     float64 `is:"nonnegative"`
	Position geom.Vec3
	Radius   float64 `need:"*" is:"positive"`
	Impulse  float64 `need:"*" is:"positive"`
}

// A Carve cuts a hole in a body at a set time.
type Carve struct {
	_ [0]func()
	// Time is in seconds, and is rounded to the start of a step.
	Time float64 `is:"nonnegative"`
	// Shape names the hole, which must be convex. Position and Rotation place it in the world.
	Shape    string `need:"*"`
	Position geom.Vec3
	Rotation geom.Quat
	// Pieces is how many the matter in the hole is broken into, unless Discard is set.
	Pieces  int `is:"positive"`
	Discard bool
	// Velocity is added to that of the pieces.
	Velocity geom.Vec3
}

// maxCarvePieces is the limit of package destruct, checked before the scene runs.
const maxCarvePieces = 10000

var patterns = map[string]*fracture.Pattern{"voronoi": new(fracture.Voronoi), "radial": new(fracture.Radial)}

func (b *worldBuilder) addBreaks() error {
	for i := range b.description.Bodies {
		if d := b.description.Bodies[i].Breaks; d != nil {
			if err := b.makeBreakable(b.bodies[i], d); err != nil {
				return at(err, "bodies", i, "breaks")
			}
		}
	}
	for i, d := range b.description.Explosions {
		if err := cmp.Or(
			limits.CheckPoint("the position", d.Position),
			limits.CheckNumber("the radius", d.Radius, 1e-9, limits.MaxDistance),
			limits.CheckNumber("the impulse", d.Impulse, 0, limits.MaxForce),
		); err != nil {
			return at(atOption[Explosion](err), "explosions", i)
		}
		b.planCut(d.Time, func(w *physics.World) error {
			_, err := destruct.Explode(w, d.Position, &destruct.Blast{Radius: d.Radius, Impulse: d.Impulse})
			return err
		})
	}
	return nil
}

func (b *worldBuilder) makeBreakable(body physics.Body, d *Breaks) error {
	if d.Impulse == 0 && d.Strength == nil && d.Bond == nil && d.Carves == nil && b.description.Explosions == nil {
		return errors.New(`nothing would break it: give it an "impulse", a "strength" or "carves"`)
	}
	o := destruct.Options{
		Impulse: d.Impulse, Pieces: d.Pieces, Radius: d.Radius, Pattern: patterns[d.Pattern], Seed: d.Seed,
		Thickness: d.Thickness, MinSize: d.MinSize, MaxFragments: d.MaxFragments, MaxParts: d.MaxParts,
		Strength: d.Strength.options(), Bond: d.Bond.options(), CellSize: d.CellSize, Endurance: d.Endurance, FatigueTime: d.FatigueTime,
	}
	if debris := d.Debris; debris != nil {
		o.Debris = destruct.Debris{Size: debris.Size, Lifetime: debris.Lifetime, LevelOnly: debris.LevelOnly, Freeze: debris.Freeze}
	}
	for _, corners := range d.Anchors {
		o.Anchors = append(o.Anchors, geom.BoxOf(corners[:]...))
	}
	if err := destruct.Add(body, &o); err != nil {
		return atOption[Breaks](err)
	}
	for i := range d.Carves {
		if err := b.schedule(body, &d.Carves[i]); err != nil {
			return at(err, "carves", i)
		}
	}
	return nil
}

func (b *worldBuilder) schedule(body physics.Body, d *Carve) error {
	hole, err := b.shapeNamed(d.Shape)
	if err != nil {
		return at(err, "shape")
	}
	if f := form.Open((*form.Sealed)(hole)); !f.Convex() || f.Mass.Volume == 0 {
		return at(fmt.Errorf("%q is not convex, or has no volume", d.Shape), "shape")
	}
	if d.Pieces > maxCarvePieces {
		return at(fmt.Errorf("%d is over the limit of %d", d.Pieces, maxCarvePieces), "pieces")
	}
	pose := geom.Pose{Position: d.Position, Rotation: d.Rotation}
	if err := (&world.Placement{Pose: pose, Velocity: d.Velocity}).Check(); err != nil {
		return atOption[Carve](err)
	}
	id := body.ID()
	b.planCut(d.Time, func(w *physics.World) (err error) {
		if body, ok := w.Body(id); ok && destruct.Breakable(body) {
			_, err = destruct.Carve(body, hole, pose, &destruct.CarveOptions{Pieces: d.Pieces, Discard: d.Discard, Velocity: d.Velocity})
		}
		return err
	})
	return nil
}

func (b *worldBuilder) planCut(time float64, cut func(*physics.World) error) {
	t := b.world.Extend(timetableKind).(*timetable)
	step := uint64(math.Round(min(time/b.Timestep(), 1<<62)))
	t.cuts[step] = append(t.cuts[step], cut)
}

// A timetable makes a scene's carves and explosions as their steps begin. It follows from the scene
// and the count of steps alone, so snapshots need not hold it.
type timetable struct {
	world *physics.World
	cuts  map[uint64][]func(*physics.World) error
}

var timetableKind = &physics.ExtensionKind{Name: "carves", Rank: -1, New: func(w *physics.World) physics.Extension {
	return &timetable{w, map[uint64][]func(*physics.World) error{}}
}}

func (t *timetable) BeforeStep(float64) error {
	for _, cut := range t.cuts[t.world.Steps()] {
		if err := cut(t.world); err != nil {
			return err
		}
	}
	return nil
}

func (*timetable) AfterStep(float64) error        { return nil }
func (*timetable) Save() physics.ExtensionState   { return nil }
func (*timetable) Restore(physics.ExtensionState) {}
func (*timetable) Hash(*physics.Hash)             {}

// checkPieceNames refuses a name that a piece of a breakable body may be given.
func (s *Scene) checkPieceNames() error {
	check := func(name, list string, i int) error {
		for whole := name; ; {
			slash := strings.LastIndexByte(whole, '/')
			if number := whole[slash+1:]; slash < 0 || number == "" || strings.Trim(number, "0123456789") != "" {
				return nil
			}
			whole = whole[:slash]
			if place, ok := s.bodyPlaces[whole]; ok && s.description.Bodies[place].Breaks != nil {
				return at(fmt.Errorf("the name %q is kept for a piece of %q, which breaks", name, whole), list, i, "name")
			}
		}
	}
	var err error
	for i := range s.description.Bodies {
		err = cmp.Or(err, check(s.bodyName(i), "bodies", i))
	}
	for i := range s.description.Characters {
		err = cmp.Or(err, check(s.characterName(i), "characters", i))
	}
	return err
}
