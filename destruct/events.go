package destruct

import (
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// Cause is why a body was cut. Its values are stored in cuts.
type Cause uint8

const (
	// ByCall is [Shatter] or [Carve].
	ByCall Cause = iota
	// ByHit is a hit over the body's threshold.
	ByHit
	// ByBlast is [Explode].
	ByBlast
	// ByLoad is too much stress, or the loss of what held the body up. If all of it came loose in one piece, it is now dynamic and there are no fragments.
	ByLoad
	// Expired is debris that has had its time, and is now chips.
	Expired
	// Frozen is debris that has become static.
	Frozen
	// Thawed is frozen debris that can move again.
	Thawed
)

// String returns the cause in a word.
func (c Cause) String() string {
	if c > Thawed {
		return fmt.Sprintf("Cause(%d)", uint8(c))
	}
	return [...]string{"call", "hit", "blast", "load", "expired", "frozen", "thawed"}[c]
}

// former is how package stream learns what the parent was like before the cut.
type former = body.Former

// Event is one cut of one body.
type Event struct {
	_ [0]func()
	former
	Cause Cause
	// Parent is the body that was cut. It is still valid if any of it remains.
	Parent physics.Body
	// Shape is what the parent had before the cut.
	Shape *shape.Shape
	// By is what hit it, or the zero Body.
	By physics.Body
	// Point is where, in the world.
	Point geom.Vec3
	// Fragments are the new bodies: what was knocked out, and then what fell off.
	Fragments []physics.Body
	// Removed are the smaller fragments that made room for them, and RemovedMass what those weighed.
	Removed     []physics.Body
	RemovedMass float64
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

// Events returns the cuts that the last step made by itself, in order. It is valid until the next
// step or restore. A call that cuts a body returns its own event, and [Listen] hears both kinds.
func Events(w *physics.World) []Event {
	if p, ok := w.FindExtension(kind).(*part); ok {
		return p.events
	}
	return nil
}

// Listen has a function hear every cut in a world, whatever its cause, in the order in which they were made, until stop is called.
// It is called as the step or the call that made them ends, and may change the world. A restore does not stop it.
func Listen(w *physics.World, hear func(Event)) (stop func()) {
	p, own := partOf(w), &hear
	if hear != nil {
		p.listeners = append(slices.Clip(p.listeners), own)
	}
	return func() {
		p.listeners = slices.DeleteFunc(slices.Clone(p.listeners), func(l *func(Event)) bool { return l == own })
	}
}

// SetReplica says whether a world only follows another: nothing in it then breaks, falls or expires but by a call, such as [Replay]. A restore does not change that.
func SetReplica(w *physics.World, replica bool) {
	p := partOf(w)
	if p.replica, p.world.Yielder = replica, &p.yielder; replica {
		p.world.Yielder = nil
	}
}

// news is the events on their way to the user.
type news struct {
	events, unheard []Event
	listeners       []*func(Event)
	// stepping says that cuts are the step's own, and announcing that a listener is running.
	stepping, announcing bool
}

func (n *news) report(e Event) {
	if n.stepping {
		n.events = append(n.events, e)
	}
	if len(n.listeners) > 0 {
		n.unheard = append(n.unheard, e)
	}
}

// announce tells the listeners. The cuts that one of them makes wait their turn.
func (n *news) announce() {
	if n.announcing {
		return
	}
	n.announcing = true
	defer func() { n.unheard, n.announcing = nil, false }()
	for ; len(n.unheard) > 0; n.unheard = n.unheard[1:] {
		for _, hear := range n.listeners {
			(*hear)(n.unheard[0])
		}
	}
}
