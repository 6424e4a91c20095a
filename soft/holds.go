package soft

import (
	"slices"

	"github.com/scree3d/scree/internal/motion/elastic"
	"github.com/scree3d/scree/internal/motion/world"
)

// mostHeld bounds how many rigid bodies follow a soft one's substeps only because others lead to them.
const mostHeld = 64

// addHeld adds to the rigid bodies that a soft one is tied to or loads, from first on in near, those that
// they are joined to, nearest first. Were the joints left to answer a step late, they would rock.
// A thin body, which is solved whole, is stiff enough to do that to contacts as well.
func (p *part) addHeld(first int, contacts bool) {
	limit := len(p.near) + mostHeld
	for next := first; next < len(p.near); next++ {
		slot := p.near[next]
		if !p.core.Body(slot).IsDynamic() {
			continue
		}
		if p.held = append(p.held, slot); contacts {
			p.leaning = append(p.leaning, slot)
		}
		for _, hold := range p.holdsOn(slot, contacts) {
			other := hold.Bodies[0] + hold.Bodies[1] - slot
			if len(p.near) < limit && p.core.Body(other).IsDynamic() && !slices.Contains(p.near[first:], other) {
				p.near = append(p.near, other)
			}
		}
	}
}

func (p *part) holdsOn(slot int32, contacts bool) []world.Hold {
	if p.holds = p.core.AppendJointHolds(p.holds[:0], slot); contacts {
		p.holds = p.core.AppendContactHolds(p.holds, slot)
	}
	return p.holds
}

// linkHolds hands the stepper the joints and contacts of the held bodies, as the rigid solver left them.
func (p *part) linkHolds() {
	slices.Sort(p.held)
	slices.Sort(p.leaning)
	p.held, p.stepper.Holds = slices.Compact(p.held), p.stepper.Holds[:0]
	for _, slot := range p.held {
		if p.heldProxy(slot) == nil {
			continue
		}
		_, contacts := slices.BinarySearch(p.leaning, slot)
		for _, hold := range p.holdsOn(slot, contacts) {
			// A hold between two dynamic bodies is met from both.
			other := hold.Bodies[0] + hold.Bodies[1] - slot
			if !p.core.Body(other).IsDynamic() || other > slot && p.heldProxy(other) != nil {
				p.stepper.Holds = append(p.stepper.Holds, p.proxyHold(&hold))
			}
		}
	}
}

// heldProxy returns the proxy of a held body, or nil. A part that stepped first may have removed one.
func (p *part) heldProxy(slot int32) *elastic.Proxy {
	if _, held := slices.BinarySearch(p.held, slot); held {
		if at, _ := slices.BinarySearch(p.slots, slot); p.proxies[at].Dynamic {
			return &p.proxies[at]
		}
	}
	return nil
}

func (p *part) proxyHold(hold *world.Hold) elastic.Hold {
	out := elastic.Hold{Axes: hold.Axes, Points: hold.Points}
	for i := range out.Moves {
		out.Moves[i], out.Turns[i] = elastic.Grip(hold.Moves[i]), elastic.Grip(hold.Turns[i])
	}
	for side, slot := range hold.Bodies {
		out.Proxies[side] = p.heldProxy(slot)
	}
	return out
}
