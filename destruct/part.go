package destruct

import (
	"cmp"
	"fmt"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/statics"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/physics"
)

// Breaking comes after every other part, so that it sees the velocities that they leave.
var kind = physics.RegisterExtension(&physics.ExtensionKind{Name: "destruct", Rank: 1000, Decode: decode, New: newPart})

// part is all the breakable bodies of one world.
type part struct {
	world *world.World
	face  *physics.World
	state
	indices
	meshes
	news
	yielder contact.Yielder

	// replica says that nothing breaks but by a call, and cutting that a cut is changing the world.
	replica, cutting bool
	// surveyDue says that some body may be unsurveyed.
	surveyDue bool
	// restores counts them, since each may bring other loads.
	restores uint64

	// meetings has the step's hits and new touches by the ids of their bodies, and work counts what its structures have cost.
	meetings map[[2]uint64]*event.Event
	burdens  []world.Burden
	work     int

	tools   tools
	scratch scratch
}

// tools is memory that cuts reuse.
type tools struct {
	clipper  convex.Clipper
	boundary convex.Boundary
	children []*form.Child
	// limits are the last that were shared.
	limits [8]*statics.Limits
	toucher
}

// scratch is memory that steps reuse.
type scratch struct {
	slots, manifolds, struck []int32
	points                   []geom.Vec3
	sites                    []statics.Site
	wounds                   []wound
	known                    []bool
	found                    table.Set
	listing                  listing
}

func newPart(w *physics.World) physics.Extension {
	p := &part{world: world.Of(w), face: w, meetings: map[[2]uint64]*event.Event{}}
	p.ground, p.fragmentCounts, p.yielder.Cap = new(byte), map[uint64]int{}, p.capContact
	p.world.Observer, p.world.Yielder = p.observe, &p.yielder
	return p
}

func partOf(w *physics.World) *part { return w.Extend(kind).(*part) }

// recordOf returns the record of a breakable body.
func recordOf(body physics.Body) (*part, *record, error) {
	if !body.Valid() {
		return nil, nil, physics.ErrStale
	}
	if p, ok := body.World().FindExtension(kind).(*part); ok {
		if r := p.find(uint64(body.ID())); r != nil {
			return p, r, nil
		}
	}
	return nil, nil, ErrNotBreakable
}

// current returns r, or a fresh start if the user has given the body another shape.
func (p *part) current(r *record) (*record, error) {
	b := p.world.Body(p.slotOf(r))
	if b.Form == r.form {
		return r, nil
	}
	var anchors []geom.Box
	if r.Born == 0 {
		anchors = r.family.anchors
	}
	fresh, err := found(b, r.family.settings, anchors)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be cut with its new shape: %w", b.Label(), err)
	}
	chain := fresh.Chain
	fresh.family.Founder, fresh.history = r.family.Founder, r.history
	fresh.Origin, fresh.Mirrored, fresh.Surveyed, fresh.Chain = geom.Vec3{}, false, false, chain
	fresh.family.seal()
	return fresh, nil
}

func (p *part) handle(id uint64) physics.Body {
	body, _ := p.face.Body(physics.BodyID(id))
	return body
}

func (p *part) BeforeStep(float64) error {
	p.events = nil
	clear(p.meetings)
	p.endPassings()
	p.survey()
	return nil
}

func (p *part) AfterStep(dt float64) error {
	if p.count == 0 || p.replica {
		return nil
	}
	p.survey()
	p.stepping = true
	err := cmp.Or(p.answerHits(), p.bearLoads(dt), p.tendDebris())
	p.stepping = false
	p.announce()
	return err
}
