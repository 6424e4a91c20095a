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
	// Impulse is what a hit must exceed to break the body, in newton-seconds. If it
	// is zero, only [Shatter], [Carve] and [Replay] cut it.
	Impulse float64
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
	// held: what is connected to one stays. By default the largest island does.
	Anchors []geom.Box
	// Thickness makes the body hollow: its model's faces become walls this thick. Without it only an
	// open mesh or a hollow house does, with walls of 2% of its length and at most 25 cm.
	Thickness float64

	// MinSize is the least length of a fragment. Shorter ones are culled as chips, and
	// one under four times as long does not break again. The default is a hundredth of
	// the body's length, and at most 2 cm.
	MinSize float64
	// MaxFragments is the most fragments of the body that exist at once: by default 256,
	// or twice Pieces if that is more. At the limit fragments stop breaking, and a cut
	// of the body itself removes the oldest.
	MaxFragments int
	// MaxParts is the most convex parts that a cut leaves in the body, 16,384 by default.
	// Past it the smallest crumble away as chips.
	MaxParts int
}

// ErrNotBreakable is the error for a body that was not given to [Add], and is no fragment.
var ErrNotBreakable = errors.New("the body is not breakable: call destruct.Add first")

// Add makes a body breakable, or changes how it breaks. Its shape must have volume.
// A curved shape breaks as a polyhedron within 2% of its size, and a closed mesh as
// the convex parts that package decompose finds for it. A hollow body is given the
// shape of its walls at once; see [Options.Thickness].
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
	if old := p.find(b.ID); old != nil {
		r.Cuts, r.Named, r.Passing, r.Until = old.Cuts, old.Named, old.Passing, old.Until
	}
	p.put(r)
	return nil
}

// Remove makes a body unbreakable again. Fragments that it has lost stay breakable.
func Remove(body physics.Body) error {
	p, r, err := recordOf(body)
	if err == nil {
		p.ignorePassing(r, false)
		p.records[p.slotOf(r)] = nil
	}
	return err
}

// Breakable reports whether a body was given to [Add], or is a fragment of one.
func Breakable(body physics.Body) bool {
	_, _, err := recordOf(body)
	return err == nil
}

// Event is one cut of one body.
type Event struct {
	_ [0]func()
	// Parent is the body that was cut. It is still valid if any of it remains.
	Parent physics.Body
	// By is what hit it, or the zero Body if a call made the cut.
	By physics.Body
	// Point is where, in the world.
	Point geom.Vec3
	// Fragments are the new bodies: what was knocked out, and then what fell off.
	Fragments []physics.Body
	// Removed are the older fragments that made room for them.
	Removed []physics.Body
	// Chips is what of the parent became no body.
	Chips Chips
	// Cut makes the same cut on another machine; see [Replay].
	Cut Cut
}

// Chips adds up the matter that a cut culled or discarded.
type Chips struct {
	_            [0]func()
	Count        int
	Volume, Mass float64
	// AngularMomentum is about the world's origin.
	Momentum, AngularMomentum geom.Vec3
}

// Events returns the cuts that hits made in the last step, in order. It is valid until
// the next step or restore. A call that cuts a body returns its own event.
func Events(w *physics.World) []Event {
	if p, ok := w.FindExtension(kind).(*part); ok {
		return p.events
	}
	return nil
}

// settings are Options with the defaults filled in. The names are stored in snapshots.
type settings struct {
	Impulse, Radius, MinSize       float64
	Pieces, MaxFragments, MaxParts int32
	// Pattern counts only if HasPattern is set.
	Pattern    int64
	HasPattern bool
	Seed       uint64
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
