package rig

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

// A twin is a private copy of some bodies and their joints, with no gravity, friction or
// motors, and with masses that suit fitting. Stepping it leaves the user's world alone.
type twin struct {
	world *physics.World
	core  *world.World
	// limbs are the copies of the dynamic bodies, and fixtures of those that stay where the originals are.
	limbs, fixtures []copied
	// scenery is how many of the fixtures were listed. The others are there only to hold a joint.
	scenery int
	// size is the diagonal of the limbs' bounds.
	size float64
}

type copied struct {
	original, body physics.Body
	slot           int32
}

const twinSubsteps = 2

func slotOf(b physics.Body) int32 {
	if !b.Valid() {
		return 0
	}
	return world.Of(b.World()).Bodies.SlotOf(uint64(b.ID()))
}

func newTwin(bodies []physics.Body) (*twin, error) {
	t := &twin{world: physics.NewWorld(&physics.WorldOptions{Gravity: &geom.Vec3{}, NoSleep: true, Substeps: twinSubsteps, Threads: 1})}
	t.core = world.Of(t.world)
	bounds, largest := geom.EmptyBox(), 0.0
	for i, body := range bodies {
		switch {
		case !body.Valid():
			return nil, fmt.Errorf("body %d of the list: %w", i, physics.ErrStale)
		case body.World() != bodies[0].World():
			return nil, fmt.Errorf("body %d of the list is in another world than the first", i)
		case body.Motion() == physics.Dynamic:
			bounds, largest = bounds.Union(body.Bounds()), max(largest, areaOf(body))
		}
	}
	if bounds.IsEmpty() {
		return nil, errors.New("there is nothing to fit: no body is dynamic")
	}
	t.size = bounds.Size().Len()
	copies := map[physics.Body]physics.Body{{}: {}}
	for _, body := range bodies {
		if _, repeated := copies[body]; repeated {
			continue
		}
		var err error
		if body.Motion() == physics.Dynamic {
			copies[body], err = t.addLimb(body, areaOf(body)/largest)
		} else if !body.Options().Sensor {
			copies[body], err = t.addFixture(body, body.Options().Mask)
		}
		if err != nil {
			return nil, err
		}
	}
	t.scenery = len(t.fixtures)
	if err := t.copyJoints(bodies[0].World(), copies); err != nil {
		return nil, err
	}
	source := world.Of(bodies[0].World())
	for i, a := range t.limbs {
		for _, others := range [][]copied{t.limbs[:i], t.fixtures} {
			for _, b := range others {
				t.core.Ignore(a.slot, b.slot, source.Ignored.Has(slotOf(a.original), slotOf(b.original)))
			}
		}
	}
	return t, nil
}

// areaOf is in proportion to how many points a body can expect.
func areaOf(b physics.Body) float64 {
	side := fmath.Cbrt(b.MassProperties().Volume)
	return side * side
}

// addLimb makes a body as heavy as its points are stiff, so that one coupling suits them
// all. The lightest and the thinnest are padded, as the solver converges slowly on those.
func (t *twin) addLimb(b physics.Body, share float64) (physics.Body, error) {
	const lightest, roundness = 0.13, 0.1
	o, mass := b.Options(), b.Shape().MassProperties(1).WithMass(max(share, lightest))
	inertia := mass.Inertia.Add(geom.IdentityMat3().Scale(roundness * mass.Inertia.Trace()))
	body, err := t.world.Add(b.Shape(), &physics.BodyOptions{
		Name: o.Name, Position: o.Position, Rotation: o.Rotation, Mass: mass.Mass, Inertia: &inertia,
		Friction: new(0.0), Locked: o.Locked, Layers: o.Layers, Mask: o.Mask, Sensor: o.Sensor,
	})
	t.limbs = append(t.limbs, copied{b, body, slotOf(body)})
	return body, err
}

func (t *twin) addFixture(b physics.Body, mask *uint32) (physics.Body, error) {
	o := b.Options()
	body, err := t.world.Add(b.Shape(), &physics.BodyOptions{
		Name: o.Name, Motion: physics.Static, Position: o.Position, Rotation: o.Rotation, Friction: new(0.0), Layers: o.Layers, Mask: mask,
	})
	t.fixtures = append(t.fixtures, copied{b, body, slotOf(body)})
	return body, err
}

// copyJoints keeps what a joint forbids, and drops what it only encourages.
func (t *twin) copyJoints(from *physics.World, copies map[physics.Body]physics.Body) error {
	isLimb := func(b physics.Body) bool { return copies[b].Valid() && copies[b].Motion() == physics.Dynamic }
	ids := map[uint64]uint64{}
	joints := slices.Collect(from.Joints())
	isCoupling := func(j physics.Joint) int { return int(j.Kind() / physics.Coupling) }
	slices.SortStableFunc(joints, func(a, b physics.Joint) int { return isCoupling(a) - isCoupling(b) }) // after the joints that they tie
	for _, original := range joints {
		source, _ := world.Of(from).Joints.ByID(uint64(original.ID()))
		stretches := source.Kind == joint.Distance && !source.Limited && (source.Stiffness > 0 || source.Damping > 0 || source.Motor.On || source.Friction > 0)
		a, b := original.Bodies()
		if !isLimb(a) && !isLimb(b) || source.Kind == joint.Grab || stretches {
			continue
		}
		var slots [2]int32
		for side, body := range []physics.Body{a, b} {
			if _, ok := copies[body]; !ok {
				var err error
				if copies[body], err = t.addFixture(body, new(uint32(0))); err != nil {
					return err
				}
			}
			slots[side] = slotOf(copies[body])
		}
		settings, ok := source.Forbidding(ids)
		if !ok {
			continue
		}
		unturned := geom.Pose{Rotation: geom.Quat{W: 1}}
		j, err := t.core.Join(0, settings, source.Name, slots, [2]geom.Pose{unturned, unturned})
		if err != nil {
			return fmt.Errorf("joint %q: %w", source.Name, err)
		}
		// Its angles count from when the original was made, not from now.
		j.Anchors, j.Frames, j.Basis, j.Rest, j.Angle = source.Anchors, source.Frames, source.Basis, source.Rest, source.Angle
		ids[source.ID] = j.ID
	}
	return nil
}

// follow moves the copies to where their originals are, unless those are gone.
func follow(copies []copied) error {
	for _, c := range copies {
		if c.original.Valid() {
			if err := c.body.SetPose(c.original.Pose()); err != nil {
				return err
			}
		}
	}
	return nil
}

// timestep keeps the solver's speeds, which it has limits on, ordinary for a model of any size.
func (t *twin) timestep() float64 { return min(max(math.Sqrt(t.size)/30, 1e-3), 1) }
