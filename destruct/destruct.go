package destruct

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/scree3d/scree/fracture"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// maxPieces is the most fragments that one cut can be asked for.
const maxPieces = 10000

// Options say how a body breaks. Nil or zero means the default. Its fragments inherit them.
type Options struct {
	_ [0]func()
	// Impulse is what a hit must exceed to break the body, in newton-seconds. With neither
	// it nor a Strength, only calls cut it.
	Impulse float64
	// Strength, if not nil, makes the body bear its own weight and its loads, and fail where they are too much.
	Strength *Strength
	// Bond, if not nil, weakens its bonds with other bodies and the ground, as mortar is weaker than stone.
	Bond *Strength
	// CellSize is how far apart the planes are at which stress is found and the body can fail. By default
	// a beam has up to 16 cells, a plate about 36, and a brick one.
	CellSize float64
	// Endurance is the share of its Impulse and its Strength that the body bears for ever, 1 by default.
	// Above that it takes damage, which adds up and lowers both: as far as to that share.
	Endurance float64
	// FatigueTime is the seconds in which a stress at the limit would do all that damage, 1 by default.
	FatigueTime float64

	// Pieces is the number of cells that a hit cuts, 10 by default and up to 10,000. A fragment that
	// breaks again is cut into a quarter as many, and at least two.
	Pieces int
	// Radius is how far round a hit the body is knocked out. By default a dynamic body
	// shatters whole, and any other gets a hole three times as wide as what hit it.
	Radius float64
	// Pattern, if nil, is radial for a pane and otherwise Voronoi.
	Pattern *fracture.Pattern
	// Seed picks one of the possible patterns. Each body and each hit has its own anyway.
	Seed uint64
	// Anchors are regions, in the shape's frame, where a body that is not dynamic is
	// held: what is connected to one stays. By default a static body is held where it
	// touches other static ones. If it touches none, it falls if it has a Strength, and otherwise its largest island stays.
	Anchors []geom.Box
	// Thickness makes the body hollow: its model's faces become walls this thick. Without it only an
	// open mesh or a hollow house does, with walls of 2% of its length and at most 25 cm.
	Thickness float64

	// MinSize is the least length of a fragment. Shorter ones are culled as chips, and
	// one under four times as long does not break again. The default is a hundredth of
	// the body's length, and at most 2 cm.
	MinSize float64
	// MaxFragments is the most fragments of the body that exist at once: by default 256,
	// or twice Pieces if that is more. At the limit hits stop breaking fragments, and other cuts
	// drop the smallest: never one over a hundredth of the body, or over 0.1 m³.
	MaxFragments int
	// MaxParts is the most convex parts that a cut leaves in the body, 16,384 by default.
	// Past it the smallest crumble away as chips.
	MaxParts int
	Debris   Debris
}

// ErrNotBreakable is the error for a body that was not given to [Add], and is no fragment.
var ErrNotBreakable = errors.New("the body is not breakable: call destruct.Add first")

// Add makes a body breakable, or changes how it breaks. Its shape must have volume.
// A curved shape breaks as a polyhedron within 2% of its size, and a closed mesh as
// the convex parts that package decompose finds for it. A hollow body is given the
// shape of its walls at once; see [Options.Thickness]. Open terrain that its parts would miss by over 0.5 m is refused.
func Add(body physics.Body, options *Options) error {
	if !body.Valid() {
		return physics.ErrStale
	}
	p := partOf(body.World())
	b, _ := p.world.Bodies.ByID(uint64(body.ID()))
	r, err := p.newHollowRecord(b, options)
	if err != nil {
		return fmt.Errorf("%s cannot be made breakable: %w", b.Label(), err)
	}
	if old := p.stored(b.Slot()); old != nil {
		r.Cuts, r.Named, r.Passing, r.Until = old.Cuts, old.Named, old.Passing, old.Until
	}
	p.put(r)
	if b.IsStatic() {
		p.moveGround(b)
	}
	return nil
}

// Remove makes a body unbreakable again, and so ground for others if it is static. Fragments that it has lost stay breakable.
func Remove(body physics.Body) error {
	p, r, err := recordOf(body)
	if err != nil {
		return err
	}
	b := p.world.Body(p.slotOf(r))
	if b.IsStatic() {
		p.moveGround(b)
	}
	p.edit(r, func(r *record) {
		p.endPassing(r)
		r.Unbreakable = true
	})
	return nil
}

// OptionsOf returns how a body breaks, with the defaults filled in, and whether it is as it was given to [Add]. If
// so, adding its shape with them makes a twin on which its cuts replay. They are zero for a body that is not breakable.
func OptionsOf(body physics.Body) (options Options, uncut bool) {
	p, r, err := recordOf(body)
	if err != nil {
		return options, false
	}
	f := r.family
	options = Options{
		Impulse: f.Impulse, Strength: f.Strength.public(), Bond: f.Bond.public(), CellSize: f.CellSize, Endurance: f.Endurance, FatigueTime: f.FatigueTime,
		Pieces: int(f.Pieces), Radius: f.Radius, Seed: f.Seed, Anchors: slices.Clone(f.anchors),
		MinSize: f.MinSize, MaxFragments: int(f.MaxFragments), MaxParts: int(f.MaxParts),
		Debris: Debris{Size: f.Debris.Size, Lifetime: f.Debris.Lifetime, LevelOnly: f.Debris.LevelOnly, Freeze: f.Debris.Freeze},
	}
	if f.HasPattern {
		options.Pattern = new(fracture.Pattern(f.Pattern))
	}
	b := p.world.Body(p.slotOf(r))
	return options, r.Cuts == 0 && r.Born == 0 && r.form == b.Form && !b.Sensor
}

// Breakable reports whether a body was given to [Add], or is a fragment of one.
func Breakable(body physics.Body) bool {
	_, _, err := recordOf(body)
	return err == nil
}

// settings are Options with the defaults filled in. The names are stored in snapshots.
type settings struct {
	Impulse, Radius, MinSize       float64
	Pieces, MaxFragments, MaxParts int32
	// Pattern counts only if HasPattern is set.
	Pattern    int64
	HasPattern bool
	Seed       uint64
	// The numbers here are zero for their defaults.
	Strength, Bond                   strength
	CellSize, Endurance, FatigueTime float64
	Debris                           debris
}

const (
	maxBudget = 1 << 20
	// leastParts leaves room for what one hole makes of one part.
	leastParts = 64
)

func checkCount(name string, count, least, most int) error {
	if count < least || count > most {
		return fmt.Errorf("%s is %d, not from %d to %d", name, count, least, most)
	}
	return nil
}

// settings takes the length of the body.
func (o *Options) settings(length float64) (settings, error) {
	pieces, parts := cmp.Or(o.Pieces, 10), cmp.Or(o.MaxParts, 1<<14)
	fragments := cmp.Or(o.MaxFragments, max(256, 2*pieces))
	s := settings{
		Impulse: o.Impulse, Radius: o.Radius, MinSize: cmp.Or(o.MinSize, min(length/100, 0.02)), Seed: o.Seed,
		Pieces: int32(pieces), MaxFragments: int32(fragments), MaxParts: int32(parts),
		Strength: o.Strength.stored(), Bond: o.Bond.stored(), CellSize: o.CellSize, Endurance: o.Endurance, FatigueTime: o.FatigueTime,
		Debris: debris{o.Debris.Size, o.Debris.Lifetime, o.Debris.LevelOnly, o.Debris.Freeze},
	}
	if o.Pattern != nil {
		s.Pattern, s.HasPattern = int64(*o.Pattern), true
	}
	return s, cmp.Or(checkBudgets(pieces, fragments, parts), s.check())
}

func checkBudgets(pieces, fragments, parts int) error {
	return cmp.Or(
		checkCount("the number of pieces", pieces, 1, maxPieces),
		checkCount("the most fragments", fragments, pieces, maxBudget),
		checkCount("the most parts", parts, leastParts, maxBudget),
	)
}

func (s *settings) check() error {
	if s.Pattern != int64(fracture.Voronoi) && s.Pattern != int64(fracture.Radial) {
		return fmt.Errorf("there is no pattern %d", s.Pattern)
	}
	return cmp.Or(
		limits.CheckNumber("the impulse", s.Impulse, 0, limits.MaxForce),
		limits.CheckNumber("the radius", s.Radius, 0, limits.MaxDistance),
		limits.CheckNumber("the least size", s.MinSize, 0, limits.MaxDistance),
		s.Strength.check("the strength"),
		s.Bond.check("the bond"),
		limits.CheckNumber("the cell size", s.CellSize, 0, limits.MaxDistance),
		limits.CheckNumber("the endurance", s.Endurance, 0, 1),
		limits.CheckNumber("the fatigue time", s.FatigueTime, 0, 1e6),
		s.Debris.check(),
		checkBudgets(int(s.Pieces), int(s.MaxFragments), int(s.MaxParts)),
	)
}

func checkAnchors(anchors []geom.Box) error {
	if i := slices.IndexFunc(anchors, func(box geom.Box) bool {
		return box.IsEmpty() || cmp.Or(limits.CheckPoint("", box.Min), limits.CheckPoint("", box.Max)) != nil
	}); i >= 0 {
		return fmt.Errorf("anchor %d, from %v to %v, is not a finite box", i, anchors[i].Min, anchors[i].Max)
	}
	return nil
}
