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
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// Breaks makes a body shatter when it is hit hard, or has holes cut in it. Its fields
// mean what they do in destruct.Options.
type Breaks struct {
	_       [0]func()
	Impulse float64 `is:"positive"`
	Pieces  int     `is:"positive"`
	Radius  float64 `is:"positive"`
	Pattern string  `oneof:"auto voronoi radial"`
	Seed    uint64
	// Anchors are boxes in the shape's frame, each given by two opposite corners.
	Anchors      [][2]geom.Vec3
	Thickness    float64 `is:"positive"`
	MinSize      float64 `is:"positive" called:"least size"`
	MaxFragments int     `is:"positive"`
	MaxParts     int     `is:"positive"`
	Carves       []Carve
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
	return nil
}

func (b *worldBuilder) makeBreakable(body physics.Body, d *Breaks) error {
	if d.Impulse == 0 && d.Carves == nil {
		return errors.New(`nothing would break it: give it an "impulse" or "carves"`)
	}
	o := destruct.Options{
		Impulse: d.Impulse, Pieces: d.Pieces, Radius: d.Radius, Pattern: patterns[d.Pattern], Seed: d.Seed,
		Thickness: d.Thickness, MinSize: d.MinSize, MaxFragments: d.MaxFragments, MaxParts: d.MaxParts,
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
	t := b.world.Extend(timetableKind).(*timetable)
	step := uint64(math.Round(min(d.Time/b.Timestep(), 1<<62)))
	t.carves[step] = append(t.carves[step], dueCarve{body.ID(), hole, pose, destruct.CarveOptions{Pieces: d.Pieces, Discard: d.Discard, Velocity: d.Velocity}})
	return nil
}

// A timetable makes a scene's carves as their steps begin. It follows from the scene
// and the count of steps alone, so snapshots need not hold it.
type timetable struct {
	world  *physics.World
	carves map[uint64][]dueCarve
}

type dueCarve struct {
	body    physics.BodyID
	hole    *shape.Shape
	pose    geom.Pose
	options destruct.CarveOptions
}

var timetableKind = &physics.ExtensionKind{Name: "carves", Rank: -1, New: func(w *physics.World) physics.Extension {
	return &timetable{w, map[uint64][]dueCarve{}}
}}

func (t *timetable) BeforeStep(float64) error {
	for _, c := range t.carves[t.world.Steps()] {
		if body, ok := t.world.Body(c.body); ok && destruct.Breakable(body) {
			if _, err := destruct.Carve(body, c.hole, c.pose, &c.options); err != nil {
				return err
			}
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
