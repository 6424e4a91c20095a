package level

import (
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

// Of returns a world's bodies, joints and ignored pairs as they are now, to be baked or written as glTF. A character or a vehicle
// is its body alone, and grabs and couplings are left out with a warning. A snapshot keeps more.
func Of(w *physics.World) *Level {
	l, places := &Level{}, map[physics.BodyID]int{0: -1}
	for body := range w.Bodies() {
		o := body.Options()
		o.ID, o.Local = 0, false
		places[body.ID()], l.Bodies = len(l.Bodies), append(l.Bodies, Body{Shape: body.Shape(), Options: o, Node: len(l.Bodies)})
	}
	for joint := range w.Joints() {
		if kind := joint.Kind(); kind == physics.Grab || kind == physics.Coupling {
			l.Warnings = append(l.Warnings, fmt.Sprintf("joint %q is a %v, which a level cannot hold", joint.Name(), kind))
			continue
		}
		a, b := joint.Bodies()
		l.Joints = append(l.Joints, Joint{Kind: joint.Kind(), A: places[a.ID()], B: places[b.ID()], Options: optionsNow(w, joint)})
	}
	if k, ok := w.FindExtension(keeperKind).(*keeper); ok {
		k.describe(l, places)
	}
	l.listIgnored(world.Of(w), places)
	return l
}

// listIgnored leaves out a sensor and its carrier, which always are.
func (l *Level) listIgnored(w *world.World, places map[physics.BodyID]int) {
	carries := func(a, b int) bool { return optional.Or(l.Bodies[b].Carrier, -1) == a }
	for id, a := range places {
		if a < 0 {
			continue
		}
		for _, slot := range w.Ignored.By(w.Bodies.SlotOf(uint64(id))) {
			if b, ok := places[physics.BodyID(w.Bodies.All[slot].ID)]; ok && a < b && !carries(a, b) && !carries(b, a) {
				l.Ignore = append(l.Ignore, [2]int{a, b})
			}
		}
	}
	slices.SortFunc(l.Ignore, func(one, other [2]int) int { return slices.Compare(one[:], other[:]) })
}

// optionsNow returns the options that make the same joint between its bodies as they stand.
func optionsNow(w *physics.World, joint physics.Joint) physics.JointOptions {
	o := joint.Options()
	o.ID, o.Local = 0, false
	joints := &world.Of(w).Joints
	own, _ := joints.ByID(uint64(joint.ID()))
	switch joint.Kind() {
	case physics.Hinge, physics.Slider:
		position := joint.Position()
		if o.Limits != nil {
			o.Limits = &physics.Range{Low: o.Limits.Low - position, High: o.Limits.High - position}
		}
		if o.Motor != nil {
			o.Motor.Target -= position
		}
	case physics.Distance:
		if (o.Stiffness > 0 || o.Damping > 0) && own.Rest != joint.Position() { // a spring would be at rest where it is now
			o.Motor, o.Stiffness, o.Damping = &physics.Motor{Stiffness: o.Stiffness, Damping: o.Damping, Target: own.Rest}, 0, 0
		}
	case physics.Pulley:
		if o.Limits == nil && o.Motor == nil && o.Friction == 0 { // its rope may be slack
			o.Limits = &physics.Range{High: own.Rest}
		}
	case physics.SwingTwist:
		o.Axis, o.Frame, o.FrameB = geom.Vec3{}, joints.Frame(own, 0).Rotation, new(joints.Frame(own, 1))
	}
	return o
}

func (f *fittings) describe(l *Level, places map[physics.BodyID]int) {
	for _, filter := range f.filters {
		if place, ok := places[filter.Body]; ok && place >= 0 {
			l.Bodies[place].Filters = append(l.Bodies[place].Filters, Filter{Layers: filter.Layers, Mask: filter.Mask})
		}
	}
	for _, r := range f.riders {
		place, there := places[r.Body]
		if carrier, ok := places[r.Carrier]; ok && there && place >= 0 {
			l.Bodies[place].Carrier = &carrier
		}
	}
}
