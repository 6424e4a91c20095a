package physics

import (
	"errors"
	"fmt"
	"slices"

	"github.com/scree3d/scree/internal/motion/world"
)

// A taker is an extension that can be stepped for some bodies alone.
type taker interface {
	Take(from ExtensionState, of func(BodyID) bool)
}

type reacher interface{ Reach(BodyID) float64 }

func isTaker(e Extension) bool {
	_, ok := e.(taker)
	return ok
}

// A correction is the extensions of some bodies, as a prediction left them at a tick.
type correction struct {
	tick       uint64
	bodies     []BodyID
	extensions []savedExtension
}

// predictor is the memory that a history's predictions share.
type predictor struct {
	part    world.Part
	history *History
	small   *World
	// serial counts the predictions begun and ended.
	serial      uint64
	corrections []correction
	slots       []int32
}

// Prediction is a part of a world that is being stepped again. It lasts until it is committed, or its [History] rewinds again.
type Prediction struct {
	own    *predictor
	serial uint64
}

var errPredictionOver = errors.New("the prediction is over: it was committed, or its history has been rewound again")

// Rewind begins to step some bodies again, from a recorded tick or from the present, which needs no record. The world is
// not changed until [Prediction.Commit].
//
// The chosen bodies are simulated with their joints and what those hold, and with the dynamic bodies that they touch.
// So are those that these touch in turn, until there are eight. Characters and vehicles among them step as ever.
// All others follow their recorded motion, and past the present go on at their velocities. A chosen body
// that is younger than the tick joins in at its own.
func (h *History) Rewind(tick uint64, chosen ...Body) (*Prediction, error) {
	w := h.world
	if h.prediction == nil {
		h.prediction = newPredictor(h)
	}
	p := h.prediction
	p.slots = p.slots[:0]
	for _, b := range chosen {
		slot, err := w.slotOf(b)
		if err != nil {
			return nil, fmt.Errorf("a chosen body: %w", err)
		}
		p.slots = append(p.slots, slot)
	}
	if tick > w.Steps() || w.Steps()-tick >= uint64(len(h.frames)) {
		return nil, fmt.Errorf("the world is at tick %d, and its history keeps %d before that, so not tick %d", w.Steps(), len(h.frames)-1, tick)
	}
	for each := tick; each < w.Steps(); each++ {
		if h.frame(each) == nil {
			return nil, fmt.Errorf("tick %d was not recorded", each)
		}
	}
	if tick == w.Steps() || h.frame(w.Steps()) == nil {
		h.Record()
	}
	p.serial++
	p.corrections = p.corrections[:0]
	p.small.hooks.clear()
	for _, e := range p.small.extensions {
		e.Restore(nil)
	}
	p.part.Begin(&h.frame(tick).motion, p.slots)
	p.small.collectEvents()
	return &Prediction{p, p.serial}, nil
}

func newPredictor(h *History) *predictor {
	p := &predictor{history: h, small: NewWorld(&WorldOptions{Threads: 1})}
	p.part = world.Part{Whole: h.world.core, Small: p.small.core, Enlisted: p.takeExtensions, Reach: p.reach}
	return p
}

// takeExtensions gives some bodies of the small world their recorded characters, vehicles and the like.
func (p *predictor) takeExtensions(ids []uint64) {
	enlisted := func(id BodyID) bool { return slices.Contains(ids, uint64(id)) }
	f := p.history.ring(p.part.Recorded())
	for _, saved := range f.extensions {
		p.small.Extend(saved.kind).(taker).Take(saved.state, enlisted)
	}
	for _, c := range f.corrections {
		p.small.take(c.extensions, func(id BodyID) bool { return enlisted(id) && slices.Contains(c.bodies, id) })
	}
}

// take replaces what the world's extensions have of some bodies.
func (w *World) take(from []savedExtension, of func(BodyID) bool) {
	for _, saved := range from {
		w.Extend(saved.kind)
	}
	for _, e := range w.extensions {
		if t, ok := e.Extension.(taker); ok {
			t.Take(stateOf(from, e.kind), of)
		}
	}
}

func (p *predictor) reach(id uint64) (reach float64) {
	for _, e := range p.small.extensions {
		if r, ok := e.Extension.(reacher); ok {
			reach = max(reach, r.Reach(BodyID(id)))
		}
	}
	return reach
}

func (p *predictor) correction() correction {
	c := correction{tick: p.small.Steps(), extensions: p.small.appendSavedExtensions(nil, isTaker)}
	for b := range p.small.Bodies() {
		if p.part.Simulates(b.ref.ID) {
			c.bodies = append(c.bodies, b.ID())
		}
	}
	return c
}

// World returns the small world in which the part is stepped. It has the simulated bodies and those near them,
// under their own ids, and its [World.Steps] is the tick that has been reached. Find bodies there with [World.Body]
// to set their state and apply inputs. Bodies that you add or remove there are part of the prediction. Step it only by [Prediction.Step].
func (p *Prediction) World() *World { return p.own.small }

// Done reports whether the prediction has come to the world's own tick, or is over.
func (p *Prediction) Done() bool {
	return p.serial != p.own.serial || p.own.small.Steps() >= p.own.history.world.Steps()
}

// Simulates reports whether a body is stepped in the prediction, and does not merely follow its record.
func (p *Prediction) Simulates(id BodyID) bool { return p.own.part.Simulates(uint64(id)) }

// Step is [World.Step] for the part. Give it the timestep with which the tick was recorded.
func (p *Prediction) Step(dt float64) error {
	own, tick := p.own, p.own.small.Steps()
	if p.serial != own.serial {
		return errPredictionOver
	}
	if own.history.frame(own.part.Recorded()) == nil {
		return fmt.Errorf("tick %d, which the prediction follows, has left the history", own.part.Recorded())
	}
	next := own.history.frame(tick + 1)
	if next == nil {
		return own.part.Step(dt, nil)
	}
	err := own.part.Step(dt, &next.motion)
	if own.small.Steps() > tick && len(own.small.extensions) > 0 {
		own.corrections = append(own.corrections, own.correction())
	}
	return err
}

// Commit ends the prediction. It gives the world the simulated bodies as they now are, with their joints, characters and vehicles,
// and writes their steps over the history, so that a later prediction starts from those. On an error nothing has changed.
func (p *Prediction) Commit() error {
	own, h := p.own, p.own.history
	if p.serial != own.serial {
		return errPredictionOver
	}
	if !p.Done() {
		return fmt.Errorf("the prediction is at tick %d, and the world at %d", own.small.Steps(), h.world.Steps())
	}
	if err := own.part.Check(); err != nil {
		return err
	}
	own.serial++
	last := own.correction()
	own.part.Commit(func(slot int32) { _ = h.world.Remove(h.world.bodyAt(slot)) })
	h.world.take(last.extensions, func(id BodyID) bool { return slices.Contains(last.bodies, id) })
	own.part.Rewrite(func(tick uint64) *world.Snapshot {
		f := h.frame(tick)
		if f == nil {
			return nil
		}
		f.past.Outdate()
		return &f.motion
	})
	for _, c := range own.corrections {
		if f := h.frame(c.tick); f != nil {
			f.corrections = append(f.corrections, c)
		}
	}
	return nil
}
