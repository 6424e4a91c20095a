package scene

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// A prompter gives a world's characters and vehicles their cues. It goes by the
// number of the step alone, so it has no state to save, and follows any restore.
type prompter struct {
	world *physics.World
	cues  []cue // in order of step
}

// A cue acts on whatever has a body at the start of a step, unless that is gone.
type cue struct {
	step uint64
	body physics.BodyID
	act  func(physics.Body) error
}

// The prompter is never in a snapshot, so its kind is not registered.
var prompterKind = &physics.ExtensionKind{
	Name: "cues",
	New:  func(w *physics.World) physics.Extension { return &prompter{world: w} },
}

// addCue adds a cue for the step that starts nearest to a time, which must not be
// before the time of the cue that precedes it in its list.
func (b *worldBuilder) addCue(body physics.Body, time, previous float64, act func(physics.Body) error) error {
	const latest = 1e9
	if time < previous {
		return at(fmt.Errorf("%v is before the cue above it, at %v", time, previous), "time")
	}
	if err := limits.CheckNumber("the time", time, 0, latest); err != nil {
		return at(err, "time")
	}
	b.cues = append(b.cues, cue{uint64(math.Round(time / b.Timestep())), body.ID(), act})
	return nil
}

func (b *worldBuilder) addPrompter() error {
	if len(b.cues) > 0 {
		slices.SortStableFunc(b.cues, func(one, other cue) int { return cmp.Compare(one.step, other.step) })
		b.world.Extend(prompterKind).(*prompter).cues = b.cues
	}
	return nil
}

func (p *prompter) BeforeStep(float64) error {
	var failure error
	step := p.world.Steps()
	next, _ := slices.BinarySearchFunc(p.cues, step, func(c cue, step uint64) int { return cmp.Compare(c.step, step) })
	for ; next < len(p.cues) && p.cues[next].step == step; next++ {
		if body, ok := p.world.Body(p.cues[next].body); ok {
			failure = cmp.Or(failure, p.cues[next].act(body))
		}
	}
	return failure
}

func (*prompter) AfterStep(float64) error        { return nil }
func (*prompter) Save() physics.ExtensionState   { return nil }
func (*prompter) Restore(physics.ExtensionState) {}
func (*prompter) Hash(*physics.Hash)             {}
