package destruct

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/fracture"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/solids/convex"
)

// motion is how a body moved as the step began.
type motion struct {
	slot                   int32
	center, velocity, spin geom.Vec3
}

func (p *part) BeforeStep(float64) error {
	p.events, p.before, p.existed = nil, p.before[:0], p.existed[:0]
	if p.pruneSome(); len(p.records) == 0 {
		return nil
	}
	p.endPassings()
	table.Copy(&p.existed, p.world.Bodies.Slots.Used)
	for slot := range p.world.Bodies.Awake.All() {
		b := p.world.Body(slot)
		p.before = append(p.before, motion{slot, b.Center, b.Velocity, b.Spin})
	}
	return nil
}

// motionBefore is zero for a body that slept.
func (p *part) motionBefore(slot int32) motion {
	if at, ok := slices.BinarySearchFunc(p.before, slot, func(m motion, slot int32) int { return cmp.Compare(m.slot, slot) }); ok {
		return p.before[at]
	}
	return motion{}
}

// blow is a hit that is hard enough to break one of its bodies.
type blow struct {
	target, by    uint64
	point, normal geom.Vec3
	impulse       float64
}

func (p *part) AfterStep(dt float64) (err error) {
	blows := p.blows()
	if len(blows) == 0 {
		return nil
	}
	// Every hit is eased before any body is cut, while the contacts of the step still stand.
	eased, planned := map[int32]bool{}, map[uint64]int{}
	var due []Event
	for _, blow := range blows {
		r, fault := p.current(p.find(blow.target))
		if err = cmp.Or(err, fault); fault != nil {
			continue
		}
		p.put(r)
		if cut, ok := p.plan(r, blow, planned); ok {
			err = cmp.Or(err, p.ease(blow, r.family.Impulse/blow.impulse, dt, eased))
			due = append(due, Event{By: p.handle(blow.by), Cut: cut})
		}
	}
	for _, next := range due {
		cut := next.Cut
		r := p.find(cut.body)
		if r == nil {
			continue // An earlier cut took all that was left of it.
		}
		cut.number, cut.seed = r.Cuts, r.nextCut(cut.point).seed
		by, _ := p.world.Bodies.ByID(uint64(next.By.ID()))
		event, fault := p.apply(r, cut, by)
		if err, event.By = cmp.Or(err, fault), next.By; event.Cut.body != 0 {
			p.events = append(p.events, event)
		}
	}
	return err
}

// blows returns the hits of the step that pass a threshold, hardest first.
func (p *part) blows() (blows []blow) {
	if len(p.existed) == 0 {
		return nil
	}
	for i := range p.world.Events {
		hit := &p.world.Events[i]
		if hit.Kind != event.Hit {
			continue
		}
		for _, ids := range [2][2]uint64{{hit.A.ID, hit.B.ID}, {hit.B.ID, hit.A.ID}} {
			if r := p.find(ids[0]); r != nil && r.family.Impulse > 0 && hit.Impulse > r.family.Impulse {
				if _, ok := p.world.Bodies.ByID(ids[1]); ok {
					blows = append(blows, blow{ids[0], ids[1], hit.Point, hit.Normal, hit.Impulse})
				}
			}
		}
	}
	slices.SortStableFunc(blows, func(a, b blow) int { return cmp.Compare(b.impulse, a.impulse) })
	return blows
}

// cells returns how many cells a hit cuts the body into.
func (r *record) cells() int {
	if r.Born == 0 {
		return int(r.family.Pieces)
	}
	return min(max(int(r.family.Pieces)/4, 2), int(r.family.MaxFragments))
}

// plan returns the cut that a blow makes, unless the body is too small or its family
// too large. planned counts the fragments that each family is about to have.
func (p *part) plan(r *record, blow blow, planned map[uint64]int) (Cut, bool) {
	f, cells := r.family, r.cells()
	if _, counted := planned[f.Founder]; !counted {
		planned[f.Founder] = len(p.fragmentsOf(f))
	}
	if r.Born != 0 && (r.form.Box.Size().MaxComponent() < 4*f.MinSize || planned[f.Founder]+cells > int(f.MaxFragments)) {
		return Cut{}, false
	}
	planned[f.Founder] += cells
	if p.world.Body(p.slotOf(r)).IsDynamic() {
		return p.hitCut(r, blow.point, f.Radius, cells), true
	}
	by, _ := p.world.Bodies.ByID(blow.by)
	// Even a bullet's hole is wide enough for the cells to be more than chips.
	cut := p.hitCut(r, blow.point, cmp.Or(f.Radius, max(3*by.Form.OuterRadius, 1.5*f.MinSize*math.Sqrt(float64(cells)))), cells)
	if cut.radial {
		cut.path = 1.25 * by.Form.OuterRadius
	}
	return cut, true
}

// paneThinness is the ratio of thickness to width under which a body counts as a pane.
const paneThinness = 0.15

// hitCut returns the cut for a hit at a point of the world.
func (p *part) hitCut(r *record, point geom.Vec3, radius float64, cells int) Cut {
	local := r.form.Box.ClosestPoint(p.world.Body(p.slotOf(r)).Frame.ApplyInverse(point))
	cut := r.nextCut(local.Add(r.Origin))
	if cut.cells = cells; radius < r.form.ReachFrom(local) {
		cut.radius = radius
	}
	if cut.radial = r.family.Pattern == int64(fracture.Radial); !r.family.HasPattern {
		middle, thinness := convex.MiddlePlane(r.form.Mass)
		cut.radial = thinness < paneThinness && (cut.radius == 0 || 2*math.Abs(middle.SignedDistance(local)) < cut.radius)
	}
	return cut
}

// ease keeps only a share of what the step did to the bodies in a blow: the solver has
// stopped them as if neither could break. It does the same to all that they pushed on,
// which keeps momentum and adds no energy.
func (p *part) ease(blow blow, share, dt float64, eased map[int32]bool) (err error) {
	w := p.world
	target, by := p.world.Bodies.SlotOf(blow.target), p.world.Bodies.SlotOf(blow.by)
	for extension := range p.face.Extensions() {
		if softener, ok := extension.(hitSoftener); ok {
			softener.SoftenHit(blow.by, blow.target, share)
		}
	}
	slots := w.AppendIsland(w.AppendIsland(nil, target, eased), by, eased)
	slices.Sort(slots)
	for _, slot := range slots {
		if !p.existed.Has(slot) {
			continue // Another part added it in this step.
		}
		b, free := w.Body(slot), p.motionBefore(slot)
		if slot == target || slot == by {
			free.velocity = free.velocity.AddScaled(w.Gravity, b.GravityScale*dt)
		}
		if slot == by && len(slots) == 1 && w.Body(target).IsStatic() {
			p.undoSkid(blow, share, dt)
		}
		err = cmp.Or(err, w.SetVelocities(slot, free.velocity.Lerp(b.Velocity, share), free.spin.Lerp(b.Spin, share)))
	}
	return err
}

// undoSkid takes a missile back to where it struck. It spent the rest of the step sliding along a
// surface that was about to break, and would miss its own hole.
func (p *part) undoSkid(blow blow, share, dt float64) {
	slot := p.world.Bodies.SlotOf(blow.by)
	b, free := p.world.Body(slot), p.motionBefore(slot)
	if time := b.Center.Sub(free.center).Dot(blow.normal) / free.velocity.Dot(blow.normal); time > -dt && time < dt {
		struck := free.center.AddScaled(free.velocity, max(time, 0))
		p.world.Correct(slot, struck.Lerp(b.Center, share), b.Rotation, b.Velocity, b.Spin)
	}
}

// fragmentsOf returns the fragments of a family that exist.
func (p *part) fragmentsOf(f *family) (fragments []*record) {
	for _, r := range p.records {
		if r != nil && r.Born != 0 && r.family.Founder == f.Founder && p.exists(r) {
			fragments = append(fragments, r)
		}
	}
	return fragments
}

// A hitSoftener is an extension that stops bodies of its own, and can take some of that back.
type hitSoftener interface {
	// SoftenHit keeps only a share of what a hit on target did, in this step, to the body by.
	SoftenHit(by, target uint64, share float64)
}
