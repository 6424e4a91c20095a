package destruct

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// passingTime is how long the shards of a fixed pane ignore it, and what punched them out.
const passingTime = 0.25

// punchThrough settles the collision of a body with the shards that it has just cut from a
// fixed pane. Left to the solver, they would tilt, wedge each other in the hole and stop
// it. So those in its path leave straight ahead at its speed, and the others more slowly.
// They are paid from the impulse that broke the pane, and slow it only if they need more.
func (p *part) punchThrough(d *division, e *estate, blow *blow) error {
	by, ok := p.world.Bodies.ByID(blow.by)
	if !ok {
		return nil
	}
	across := e.parent.Frame.Unrotate(blow.inward)
	if d.cut.radial {
		across = d.middle().Normal
	}
	normal := e.parent.Frame.Rotate(across)
	speed := by.Velocity.Sub(e.parent.VelocityAt(e.inWorld(d.cut.point))).Dot(normal)
	if e.by = by.ID; !by.IsDynamic() || speed*blow.inward.Dot(normal) <= 0 {
		return nil // It has bounced.
	}
	mass := by.Mass.Mass
	for _, f := range d.fragments {
		mass += float64(f.pushed * f.form.Mass.Mass * e.density)
	}
	shared := math.Copysign(min(math.Abs(speed), (math.Abs(float64(speed*by.Mass.Mass))+blow.threshold)/mass), speed)
	d.cut.push = across.Scale(shared)
	return p.world.SetVelocities(by.Slot(), by.Velocity.AddScaled(normal, shared-speed), by.Spin)
}

// sharePush gives each fragment so far, which was knocked out, its share of the push.
func (d *division) sharePush() {
	for i := range d.fragments {
		f := &d.fragments[i]
		if f.pushed = 1; d.cut.path > 0 {
			f.pushed = d.cut.path / max(d.cut.path, height(f.parts, d.cut.point))
			f.pushed *= f.pushed
		}
	}
}

// leavingSpeed is that at which a shard is well clear of its hole when its passing ends.
func (d *division) leavingSpeed(f *fragment) float64 {
	low, high := f.parts[0].solid.Extent(d.cut.push.Unit())
	return 3 * (high - low) / passingTime
}

// pushOn returns what the cut adds to the velocity of a fragment. Even a shard far from
// the hit gets its leaving speed, if those in the path have that.
func (d *division) pushOn(f *fragment) geom.Vec3 {
	share, speed := f.pushed, d.cut.push.Len()
	if share > 0 && share < 1 && speed > 0 {
		share = max(share, min(d.leavingSpeed(f)/speed, 1))
	}
	return d.cut.push.Scale(share)
}

// beginPassing lets a new shard out of its hole, and lets by, unless it is zero, through the shard.
func (p *part) beginPassing(shard *record, d *division, f *fragment, by uint64) {
	speed := d.cut.push.Len()
	if d.cut.path == 0 || speed == 0 || f.pushed == 0 {
		return
	}
	shard.Until = p.stepAfter(passingTime)
	// A slower one would sink into the pane.
	if shard.Passing[0] = by; speed >= d.leavingSpeed(f) {
		shard.Passing[1] = d.ID
	}
	p.ignorePassing(shard, true)
}

func (p *part) ignorePassing(r *record, ignore bool) {
	for _, id := range r.Passing {
		if other, ok := p.world.Bodies.ByID(id); ok && id != 0 {
			p.world.Ignore(p.slotOf(r), other.Slot(), ignore)
		}
	}
}

func (p *part) endPassings() {
	for slot := range p.passing.All() {
		if r := p.at(slot); r.Until <= p.world.Steps {
			p.edit(r, p.endPassing)
		}
	}
}

func (p *part) endPassing(r *record) {
	p.ignorePassing(r, false)
	r.Passing, r.Until = [2]uint64{}, 0
}

func (r *record) passes(id uint64) bool {
	return r != nil && (r.Passing[0] == id || r.Passing[1] == id)
}
