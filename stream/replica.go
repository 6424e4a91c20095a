package stream

import (
	"fmt"
	"slices"

	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/physics"
)

// A replica is a body of the mirror that can move.
type replica struct {
	body physics.Body
	// number is zero for a fragment that has yet to be given one.
	number uint64
	// baselines are the states that the server may tell the next one against, oldest first.
	baselines []baseline
	own, gone bool
	// nudged says that it is predicted because the client's own bodies have touched it.
	nudged bool
	// A hidden body is not where the mirror has it, so it is made a sensor that senses nothing. These two are its true settings.
	hidden bool
	sensor bool
	mask   uint32

	trail trail
	picture
}

func (r *replica) baseline(sequence uint64) (baseline, bool) {
	if r != nil {
		for _, b := range r.baselines {
			if b.sequence == sequence {
				return b, true
			}
		}
	}
	return baseline{}, false
}

// retrack numbers a body that can now move, as the server did. It returns nil for a static one.
func (c *Client) retrack(b physics.Body) *replica {
	if b.Motion() == physics.Static {
		c.untrack(b.ID())
		return nil
	}
	r := c.track(b)
	if r.number == 0 {
		c.numbered++
		r.number, c.byNumber[c.numbered] = c.numbered, r
	}
	return r
}

func (c *Client) track(b physics.Body) *replica {
	r := c.byID[b.ID()]
	if r == nil {
		r = &replica{body: b}
		c.byID[b.ID()], c.replicas = r, append(c.replicas, r)
	}
	return r
}

func (c *Client) untrack(id physics.BodyID) {
	if r := c.byID[id]; r != nil {
		r.gone = true
		delete(c.byID, id)
		delete(c.byNumber, r.number)
	}
}

// update gives a body the state that a packet has for it.
func (c *Client) update(h *header, u update) error {
	r := c.byNumber[u.number]
	if r == nil || !r.body.Valid() {
		return fmt.Errorf("there is no body with the number %d", u.number)
	}
	// The server keeps to the baseline that it used, until it hears of a later packet that is still in flight.
	r.baselines = slices.DeleteFunc(r.baselines, func(b baseline) bool {
		return b.sequence < u.baseline || b.sequence > u.baseline && b.sequence+mostInFlight <= h.sequence
	})
	r.baselines, r.own = append(r.baselines, baseline{h.sequence, h.step, u.state}), u.state.own
	if err := c.setHidden(r, u.state.hidden); err != nil || r.hidden {
		return err
	}
	if err := c.restore(r.body, c.inside(r.body), u.state); err != nil {
		return err
	}
	r.trail.add(sampleOf(r.body, h.step), c.step)
	return nil
}

// setHidden takes a body out of sight and touch, or brings it back. It passes over nil.
func (c *Client) setHidden(r *replica, hidden bool) error {
	if r == nil || r.hidden == hidden {
		return nil
	}
	own := c.inside(r.body)
	if own == nil {
		return physics.ErrStale
	}
	settings := own.Settings
	if r.hidden = hidden; hidden {
		r.sensor, r.mask, settings.Sensor, settings.Mask = settings.Sensor, settings.Mask, true, 0
		r.trail, r.visible = nil, false
	} else {
		settings.Sensor, settings.Mask = r.sensor, r.mask
	}
	traits, err := body.NewTraits(own.Form, settings)
	if err != nil {
		return err
	}
	return c.core.SetTraits(own.Slot(), traits)
}

// Hidden reports whether a body of the mirror is out of the client's [View], or has yet to be placed. Its state
// is then out of date, and until it is back it is a sensor that collides with nothing.
func (c *Client) Hidden(b physics.Body) bool {
	r := c.byID[b.ID()]
	return r != nil && r.hidden
}

// Own returns the bodies of the mirror that the server has the client predict, oldest first.
func (c *Client) Own() (bodies []physics.Body) {
	for _, r := range c.replicas {
		if r.own && r.body.Valid() {
			bodies = append(bodies, r.body)
		}
	}
	return bodies
}
