package character

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// hit is a collision of a character that the world's solver does not see.
type hit struct {
	character, other *body.Body
	part             int32
	// The normal points out of the other body.
	point, normal  geom.Vec3
	impulse, speed float64
	// lost is the momentum, for each kilogram, that an immovable body took from the character.
	lost geom.Vec3
}

// reportedHit is what is kept of a hit until the step is over.
type reportedHit struct {
	character, other uint64
	impulse          float64
	lost             geom.Vec3
}

// noteHit keeps a hit that is fast enough. A pair has one in a step, placed where it was hardest.
func (m *mover) noteHit(c *contact, speed, impulse float64, lost geom.Vec3) {
	if speed <= tuning.HitSpeed {
		return
	}
	next := hit{m.body, c.body, c.part, c.point, c.normal, impulse, speed, lost}
	hits := m.crowd.hits
	at := slices.IndexFunc(hits, func(h hit) bool {
		return h.character == m.body && h.other == c.body || h.character == c.body && h.other == m.body
	})
	if at < 0 {
		m.crowd.hits = append(m.crowd.hits, next)
		return
	}
	earlier := hits[at]
	if impulse > earlier.impulse {
		hits[at] = next
	}
	hits[at].impulse, hits[at].lost = earlier.impulse+impulse, earlier.lost.Add(lost)
}

// meetWalls reports the walls that stopped a level move, and ends the skid into them.
// One that already held the character back in the last step is not hit again.
func (m *mover) meetWalls(walls []contact) {
	for i := range walls {
		c := &walls[i]
		way := m.level(c.normal).Unit()
		relative := m.level(m.velocity().Sub(c.body.VelocityAt(c.point)))
		speed := -max(relative.Dot(c.normal), relative.Sub(m.Blocked).Dot(c.normal), relative.Sub(m.blocked).Dot(c.normal))
		if m.Ground == 0 { // the flight meets the wall next, and reports its own part
			speed = min(speed, -m.Stride.Dot(c.normal))
		}
		m.blocked = m.blocked.AddScaled(way, min(m.Stride.Sub(m.blocked).Dot(way), 0))
		if c.body.IsDynamic() {
			m.noteHit(c, speed, speed*m.Mass/(1+float64(m.Mass*mobilityAt(c.body, c.point, c.normal))), geom.Vec3{})
			continue
		}
		lost := way.Scale(min(m.Skid.Dot(way), 0))
		m.noteHit(c, speed, float64(speed*m.Mass), lost)
		m.Skid = m.Skid.Sub(lost)
	}
}

// reportHits hands the step's hits to the world. As with the solver's, a dynamic body is B.
func (c *crowd) reportHits() {
	c.reported = c.reported[:0]
	for _, h := range c.hits {
		event := event.Event{Kind: event.Hit, A: h.other.Ref, B: h.character.Ref, PartA: h.part, Point: h.point, Normal: h.normal, Impulse: h.impulse, Speed: h.speed}
		if h.other.IsDynamic() {
			event.A, event.B, event.PartA, event.PartB, event.Normal = event.B, event.A, 0, h.part, h.normal.Neg()
		}
		c.world.Log.Add(event)
		c.reported = append(c.reported, reportedHit{h.character.ID, h.other.ID, h.impulse, h.lost})
	}
	c.hits = c.hits[:0]
}

// SoftenHit gives a character back the momentum that it did not need to break something.
func (c *crowd) SoftenHit(by, target uint64, share float64) {
	for _, h := range c.reported {
		r := c.find(by)
		if r == nil || h.character != by || h.other != target || h.lost == (geom.Vec3{}) {
			continue
		}
		if r.Ground == target {
			r.leaveGround()
		}
		body, _ := c.world.Bodies.ByID(by)
		r.knock(h.lost.Scale(1-share), body.Frame.Rotate(geom.Vec3{Y: 1}), 0)
	}
}
