package level

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

var keeperKind = physics.RegisterExtension(&physics.ExtensionKind{
	Name: "github.com/scree3d/scree/level", Rank: 900, // after all that moves a carrier, and before breaking
	New:    func(w *physics.World) physics.Extension { return &keeper{world: w, fittings: &fittings{}} },
	Decode: decodeFittings,
})

// A partFilter says what one child of a body's compound collides with. It is stored in snapshots.
type partFilter struct {
	Body   physics.BodyID `wire:"Body"`
	Part   int32          `wire:"Part"`
	Layers uint32         `wire:"Layers"`
	Mask   uint32         `wire:"Mask"`
}

func compareFilters(a, b partFilter) int {
	return cmp.Or(cmp.Compare(a.Body, b.Body), cmp.Compare(a.Part, b.Part))
}

// A rider is a sensor that keeps a pose in the frame of another body. It is stored in snapshots.
type rider struct {
	Body    physics.BodyID `wire:"Body"`
	Carrier physics.BodyID `wire:"Carrier"`
	Pose    geom.Pose      `wire:"Pose"`
}

// fittings never change once they are shared, so saving them costs nothing. Both lists are in order of body.
type fittings struct {
	filters []partFilter
	riders  []rider
}

func (f *fittings) empty() bool { return len(f.filters)+len(f.riders) == 0 }

// only returns those of some bodies.
func (f *fittings) only(keep func(physics.BodyID) bool) fittings {
	return fittings{
		slices.DeleteFunc(slices.Clone(f.filters), func(p partFilter) bool { return !keep(p.Body) }),
		slices.DeleteFunc(slices.Clone(f.riders), func(r rider) bool { return !keep(r.Body) }),
	}
}

func (f *fittings) Encode(e *physics.Encoder) {
	physics.EncodeRows(e, f.filters)
	physics.EncodeRows(e, f.riders)
}

func decodeFittings(d *physics.Decoder) physics.ExtensionState {
	f := &fittings{physics.DecodeRows[partFilter](d), physics.DecodeRows[rider](d)}
	if !slices.IsSortedFunc(f.filters, compareFilters) {
		d.Fail("the filters of a level's bodies are out of order")
	}
	for _, r := range f.riders {
		if err := limits.CheckPose(r.Pose); err != nil {
			d.Fail("a carried sensor: %v", err)
		}
	}
	return f
}

// A keeper makes the bodies of a world's levels obey their fittings.
type keeper struct {
	world *physics.World
	*fittings
	// astray lists the riders that a prediction has taken without their carriers, which are elsewhere and not gone.
	astray []physics.BodyID
}

func (k *keeper) merge(more fittings) {
	k.fittings = &fittings{slices.Concat(k.filters, more.filters), slices.Concat(k.riders, more.riders)}
	slices.SortFunc(k.filters, compareFilters)
	slices.SortFunc(k.riders, func(a, b rider) int { return cmp.Compare(a.Body, b.Body) })
}

func (k *keeper) BeforeStep(float64) error {
	for i, filter := range k.filters {
		if i > 0 && filter.Body == k.filters[i-1].Body {
			continue
		}
		if body, ok := k.world.Body(filter.Body); ok {
			_ = body.Watch(k) // The body is there.
		}
	}
	return k.carry()
}

func (k *keeper) AfterStep(float64) error { return k.carry() }

func (k *keeper) carry() (err error) {
	for _, r := range k.riders {
		sensor, ok := k.world.Body(r.Body)
		if !ok {
			continue
		}
		carrier, ok := k.world.Body(r.Carrier)
		if !ok && !slices.Contains(k.astray, r.Body) {
			err = cmp.Or(err, k.world.Remove(sensor))
		}
		if !ok {
			continue
		}
		// A pose does not read back to the bit, and setting it again for ever would keep the sensor's pairs busy.
		const rounding = 1e-14
		pose, now := carrier.Pose().Mul(r.Pose), sensor.Pose()
		if pose.Position.Dist(now.Position) > rounding*(1+pose.Position.Len()) || pose.Rotation.Mul(now.Rotation.Inverse()).Angle() > rounding {
			err = cmp.Or(err, sensor.SetPose(pose))
		}
	}
	return err
}

func (k *keeper) EditContact(c physics.ContactEdit) physics.ContactEdit {
	a, b := k.filterOf(c.A.ID(), c.PartA), k.filterOf(c.B.ID(), c.PartB)
	c.Disabled = c.Disabled || a.Layers&b.Mask == 0 || b.Layers&a.Mask == 0
	return c
}

func (k *keeper) filterOf(body physics.BodyID, part int) partFilter {
	if at, found := slices.BinarySearchFunc(k.filters, partFilter{Body: body, Part: int32(part)}, compareFilters); found {
		return k.filters[at]
	}
	whole, _ := world.Of(k.world).Bodies.ByID(uint64(body))
	return partFilter{Layers: whole.Layers, Mask: whole.Mask}
}

func (k *keeper) Save() physics.ExtensionState {
	if k.empty() {
		return nil
	}
	return k.fittings
}

func (k *keeper) Restore(saved physics.ExtensionState) {
	k.astray = nil
	if k.fittings, _ = saved.(*fittings); k.fittings == nil {
		k.fittings = &fittings{}
	}
}

// Forget drops the fittings of a body whose id has been given to another.
func (k *keeper) Forget(id physics.BodyID) {
	if slices.ContainsFunc(k.filters, func(p partFilter) bool { return p.Body == id }) || slices.ContainsFunc(k.riders, func(r rider) bool { return r.Body == id }) {
		k.Take(nil, func(other physics.BodyID) bool { return other == id })
	}
}

// Take replaces the fittings of some bodies with those in a saved state.
func (k *keeper) Take(from physics.ExtensionState, of func(physics.BodyID) bool) {
	k.fittings = new(k.only(func(id physics.BodyID) bool { return !of(id) }))
	k.astray = slices.DeleteFunc(k.astray, of)
	saved, ok := from.(*fittings)
	if !ok {
		return
	}
	taken := saved.only(of)
	k.merge(taken)
	for _, r := range taken.riders {
		if _, there := k.world.Body(r.Carrier); !there {
			k.astray = append(k.astray, r.Body)
		}
	}
}

func (k *keeper) Hash(h *physics.Hash) {
	for _, f := range k.filters {
		h.Uint(uint64(f.Body))
		h.Uint(uint64(f.Part))
		h.Uint(uint64(f.Layers)<<32 | uint64(f.Mask))
	}
	for _, r := range k.riders {
		h.Uint(uint64(r.Body))
		h.Uint(uint64(r.Carrier))
		h.Vec3(r.Pose.Position)
		h.Vec3(r.Pose.Rotation.RotationVector())
	}
}
