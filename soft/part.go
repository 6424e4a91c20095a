package soft

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/elastic"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

var kind = physics.RegisterExtension(&physics.ExtensionKind{
	Name: "soft", Rank: 40,
	New:    func(w *physics.World) physics.Extension { return &part{core: world.Of(w)} },
	Decode: decodeState,
})

// A part is all the soft bodies of one world.
type part struct {
	core   *world.World
	bodies []*Body // in order of id
	lastID BodyID

	stepper elastic.Stepper
	inners  []*elastic.Body
	near    []int32 // each body's slots in turn
	ends    []int   // of each body's run of near
	slots   []int32 // of the proxies, in order
	proxies []elastic.Proxy
	tieArms []float64 // by slot
	slept   []bool    // whether each proxy's body began the step asleep
	watched []neighbor
	held    []int32 // the slots whose joints are followed, in order
	leaning []int32 // those of them whose contacts are too
	holds   []world.Hold
}

// memory is what a body keeps of the rigid world between steps.
type memory struct {
	loads []load
	// While it sleeps: what was around it when it dozed off.
	neighbors []neighbor
	gravity   geom.Vec3
}

// A load is what a soft body put on a rigid one in the last step. The rigid solver is given it in the next.
type load struct {
	Rigid         uint64
	Force, Torque geom.Vec3
}

// A neighbor is a rigid body beside a sleeping soft one.
type neighbor struct {
	Rigid    uint64
	Center   geom.Vec3
	Rotation geom.Quat
	// Build changes with anything else that matters to a contact.
	Build uint64
}

func compareID(b *Body, id BodyID) int { return cmp.Compare(b.id, id) }

// CheckStep refuses a step that is too long for an explicit body.
func (p *part) CheckStep(dt float64) error {
	for _, b := range p.bodies {
		if err := b.inner.CheckStep(dt); err != nil {
			return fmt.Errorf("%s: %w", label(b.name, b.id), err)
		}
	}
	return nil
}

func (p *part) wakeLoads(b *Body) {
	for _, l := range b.loads {
		if rigid, ok := p.core.Bodies.ByID(l.Rigid); ok {
			p.core.Islands.Rouse(rigid.Slot())
		}
	}
}

func (p *part) wakeNeighbors(b *Body) {
	for _, other := range p.bodies {
		if other.inner.Asleep && other.Bounds().Grown(2*max(b.inner.Thickness, other.inner.Thickness)).Overlaps(b.Bounds()) {
			other.inner.Wake()
		}
	}
}

// BeforeStep loads the rigid bodies, and notes where those nearby start.
func (p *part) BeforeStep(dt float64) error {
	p.near, p.ends, p.held, p.leaning = p.near[:0], p.ends[:0], p.held[:0], p.leaning[:0]
	for _, b := range p.bodies {
		p.forgetRemoved(b)
		if !b.inner.Asleep && b.inner.StillTime == 0 {
			p.wakeLoads(b)
		}
	}
	p.measureTies()
	for _, b := range p.bodies {
		first := len(p.near)
		p.near = p.core.AppendApproaching(p.near, b.inner.Reach(p.core.Gravity, dt))
		p.near = p.near[:first+len(slices.DeleteFunc(p.near[first:], func(slot int32) bool { return !b.collidesWith(p.core.Body(slot)) }))]
		held := len(p.near)
		for _, l := range b.loads {
			slot := p.core.Bodies.SlotOf(l.Rigid)
			p.core.AddForce(slot, l.Force, l.Torque)
			p.near = append(p.near, slot)
		}
		for i := range b.inner.Pins {
			if pin := &b.inner.Pins[i]; pin.Attached {
				p.near = append(p.near, p.core.Bodies.SlotOf(pin.Rigid))
			}
		}
		slices.Sort(p.near[held:])
		p.near = p.near[:held+len(slices.Compact(p.near[held:]))]
		p.addHeld(held, b.inner.Thin())
		slices.Sort(p.near[first:])
		p.near = p.near[:first+len(slices.Compact(p.near[first:]))]
		p.ends = append(p.ends, len(p.near))
	}

	p.slots = append(p.slots[:0], p.near...)
	slices.Sort(p.slots)
	p.slots, p.proxies, p.slept = slices.Compact(p.slots), p.proxies[:0], p.slept[:0]
	for _, slot := range p.slots {
		rigid := p.core.Body(slot)
		p.proxies, p.slept = append(p.proxies, p.startProxy(rigid)), append(p.slept, !p.core.Awake(slot))
	}
	return nil
}

func (b *Body) collidesWith(rigid *body.Body) bool {
	return !rigid.Sensor && !rigid.LevelOnly && rigid.Layers&b.inner.Mask != 0 && rigid.Mask&b.inner.Layers != 0
}

// Forget drops the loads on, and the ties to, a removed body whose id a new one has taken.
func (p *part) Forget(id physics.BodyID) {
	for _, b := range p.bodies {
		b.loads = slices.DeleteFunc(b.loads, func(l load) bool { return l.Rigid == uint64(id) })
		b.inner.Pins = slices.DeleteFunc(b.inner.Pins, func(pin elastic.Pin) bool { return pin.Attached && pin.Rigid == uint64(id) })
	}
}

// forgetRemoved drops the loads on rigid bodies that are gone, and the ties to them.
func (p *part) forgetRemoved(b *Body) {
	b.loads = slices.DeleteFunc(b.loads, func(l load) bool {
		rigid, ok := p.core.Bodies.ByID(l.Rigid)
		return !ok || !rigid.IsDynamic()
	})
	b.inner.Pins = slices.DeleteFunc(b.inner.Pins, func(pin elastic.Pin) bool {
		_, ok := p.core.Bodies.ByID(pin.Rigid)
		return pin.Attached && !ok
	})
}

func (p *part) startProxy(rigid *body.Body) elastic.Proxy {
	proxy := elastic.Proxy{
		ID: rigid.ID, Form: rigid.Form, Dynamic: rigid.IsDynamic(), NoSleep: rigid.NoSleep,
		Start: rigid.Pose(), Center: rigid.Mass.Center, StartVelocity: rigid.Velocity, StartSpin: rigid.Spin,
		Friction: rigid.Friction, SurfaceVelocity: rigid.Frame.Rotate(rigid.SurfaceVelocity),
	}
	if proxy.Dynamic {
		proxy.InverseMass, proxy.InverseInertia = rigid.InverseMasses(), rigid.InverseInertia()
		proxy.Acceleration = rigid.Force.AddScaled(p.core.Gravity, rigid.GravityScale*rigid.Mass.Mass).Mul(proxy.InverseMass)
		proxy.SpinAcceleration, proxy.OwnInverseInertia = proxy.InverseInertia.MulVec(rigid.Torque), proxy.InverseInertia
		if share, thickened := p.feltShare(rigid, proxy.InverseInertia); thickened {
			proxy.InverseInertia = share.Mul(proxy.InverseInertia)
		}
		proxy.Mass, proxy.Jointed = rigid.Mass.Mass, p.core.Jointed(rigid.Slot())
		proxy.Rolls = rigid.Form.Kind == form.Sphere && p.tieArm(rigid) == 0
	}
	return proxy
}

// AfterStep moves the soft bodies, and with them the rigid bodies that they push.
func (p *part) AfterStep(dt float64) error {
	for i := range p.proxies {
		proxy := &p.proxies[i]
		proxy.End, proxy.Velocity, proxy.Spin = proxy.Start, proxy.StartVelocity, proxy.StartSpin
		if rigid, ok := p.core.Bodies.ByID(proxy.ID); ok {
			proxy.End, proxy.Velocity, proxy.Spin = rigid.Pose(), rigid.Velocity, rigid.Spin
		} else {
			proxy.Dynamic = false
		}
		proxy.Prepare()
	}
	p.inners = p.inners[:0]
	first := 0
	for i, b := range p.bodies {
		p.link(b, p.near[first:p.ends[i]])
		if b.inner.Asleep && p.disturbed(b) {
			b.inner.Wake()
		}
		p.inners, first = append(p.inners, b.inner), p.ends[i]
	}

	p.linkHolds()
	p.stepper.Step(&p.core.Team, p.inners, p.core.Gravity, dt, !p.core.NoSleep)

	for _, b := range p.bodies {
		if b.inner.Stepped {
			p.keepLoads(b)
		}
	}
	for i := range p.proxies {
		if proxy := &p.proxies[i]; proxy.Pushed && p.core.Awake(p.slots[i]) {
			p.core.Correct(p.slots[i], proxy.End.Apply(proxy.Center), proxy.End.Rotation, proxy.Velocity, proxy.Spin)
		}
	}
	for _, b := range p.bodies {
		if !b.inner.Stepped {
			continue
		}
		if p.tameLoads(b); b.inner.Asleep {
			p.tuckIn(b)
		}
	}
	return nil
}

func (p *part) link(b *Body, slots []int32) {
	b.inner.Links = b.inner.Links[:0]
	loads := b.loads
	for _, slot := range slots {
		at, _ := slices.BinarySearch(p.slots, slot)
		link := elastic.Link{Proxy: &p.proxies[at]}
		if rigid, ok := p.core.Bodies.ByID(link.Proxy.ID); ok {
			link.Collides = b.collidesWith(rigid)
		}
		if len(loads) > 0 && loads[0].Rigid == link.Proxy.ID {
			// A body that slept through the step is as if it had borne its load. One that woke in it never had it.
			if !p.slept[at] || !p.core.Awake(slot) {
				link.Force, link.Torque = loads[0].Force, loads[0].Torque
			}
			loads = loads[1:]
		}
		b.inner.Links = append(b.inner.Links, link)
	}
}

func (p *part) keepLoads(b *Body) {
	b.loads, b.neighbors = b.loads[:0], b.neighbors[:0]
	for i := range b.inner.Links {
		link := &b.inner.Links[i]
		if link.Loaded() {
			b.loads = append(b.loads, load{link.Proxy.ID, link.Force, link.Torque})
		}
		if link.Proxy.Pushed && b.inner.StillTime == 0 {
			p.core.Islands.Rouse(p.core.Bodies.SlotOf(link.Proxy.ID))
		}
	}
}

// tuckIn puts to sleep what a body that has just dozed off holds up, and notes what is around it.
func (p *part) tuckIn(b *Body) {
	for _, l := range b.loads {
		p.core.Settle(p.core.Bodies.SlotOf(l.Rigid))
	}
	b.neighbors, b.gravity = p.appendNeighbors(b.neighbors, b), p.core.Gravity
}

func (p *part) appendNeighbors(dst []neighbor, b *Body) []neighbor {
	around := b.Bounds().Grown(float64(1.5 * b.inner.Thickness))
	for i := range b.inner.Links {
		link := &b.inner.Links[i]
		rigid, ok := p.core.Bodies.ByID(link.Proxy.ID)
		if !ok {
			continue
		}
		bounds := rigid.Form.Bounds(&rigid.Frame)
		back := link.Proxy.Start.Position.Sub(rigid.Frame.Position)
		bounds = bounds.Include(bounds.Min.Add(back)).Include(bounds.Max.Add(back))
		if link.Collides && bounds.Overlaps(around) || b.inner.Holds(rigid.ID) {
			dst = append(dst, neighbor{rigid.ID, rigid.Center, rigid.Rotation, buildOf(rigid)})
		}
	}
	return dst
}

// disturbed reports whether anything about a sleeping body has changed.
func (p *part) disturbed(b *Body) bool {
	p.watched = p.appendNeighbors(p.watched[:0], b)
	return p.core.NoSleep || b.gravity != p.core.Gravity || !slices.EqualFunc(p.watched, b.neighbors, func(now, then neighbor) bool {
		rigid, _ := p.core.Bodies.ByID(now.Rigid)
		turn := now.Rotation.Mul(then.Rotation.Inverse())
		moved := now.Center.Dist(then.Center) + float64(2*geom.Vec3{X: turn.X, Y: turn.Y, Z: turn.Z}.Len()*rigid.Form.OuterRadius)
		return now.Rigid == then.Rigid && now.Build == then.Build && moved < b.inner.Thickness/8
	})
}
