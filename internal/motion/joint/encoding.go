package joint

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/stored"
	"github.com/scree3d/scree/internal/motion/table"
)

type (
	durableRow struct {
		Durable
		Exists bool `wire:"Exists"`
	}
	cachedRow struct {
		Load
		forces solver.JointForces
		color  uint8
	}
)

var (
	durables = stored.Sheet[Saved, durableRow]{
		Of:      func(j *Saved) durableRow { return durableRow{j.Durable, true} },
		Differs: func(a, b *Saved) bool { return !alike(a, b) },
	}
	caches = stored.Sheet[Saved, cachedRow]{Of: func(j *Saved) cachedRow { return cachedRow{j.Load, j.forces, j.color} }}
)

// alike reports whether two joints have one name and one mechanism.
func alike(a, b *Saved) bool {
	x, y := a.Mechanism, b.Mechanism
	return a.Name == b.Name && (x == y || x != nil && y != nil && wire.ColumnsOf[Mechanism]().Equal(x, y))
}

// Hash digests a joint. Deltas store the durable part, so that must stay as it is.
func Hash(slot int32, j *Saved) table.Digest {
	var rest wire.Hash
	if rest.Text(j.Name); j.Mechanism != nil {
		wire.HashRow(&rest, j.Mechanism)
	}
	return table.Digest{Durable: wire.Mix(uint64(slot), durables.Digest(j), rest.Sum()), Cached: wire.Mix(uint64(slot), caches.Digest(j))}
}

// Compare returns the first thing in which two joints differ, apart from their caches. Each has the ids of its bodies.
func Compare(a, b *Saved, bodiesA, bodiesB [2]uint64) (wire.Mismatch, bool) {
	if a.Name != b.Name {
		return wire.Mismatch{Field: "Name", A: a.Name, B: b.Name}, true
	}
	for side := range bodiesA {
		if x, y := bodiesA[side], bodiesB[side]; x != y {
			return wire.Mismatch{Field: "Bodies." + strconv.Itoa(side), A: strconv.FormatUint(x, 10), B: strconv.FormatUint(y, 10)}, true
		}
	}
	if a.Mechanism != nil && b.Mechanism != nil {
		if m, differ := wire.ColumnsOf[Mechanism]().Compare(a.Mechanism, b.Mechanism); differ {
			return m, true
		}
	}
	same := *b
	same.Bodies = a.Bodies
	return durables.Compare(a, &same)
}

// CompareCaches is Compare for the rest.
func CompareCaches(a, b *Saved) (wire.Mismatch, bool) { return caches.Compare(a, b) }

// Encode writes the durable state: a table, and then each joint's name and any mechanism.
func Encode(e *stored.Encoder, now, base *Pages) {
	var mechanisms []Mechanism
	for _, slot := range durables.Write(e, now, base, nil) {
		if j, prior := now.At(slot), base.At(slot); j != nil && e.Changed(prior == nil || !alike(j, prior)) {
			if e.Text(j.Name); j.Mechanism != nil {
				mechanisms = append(mechanisms, *j.Mechanism)
			}
		}
	}
	if len(mechanisms) > 0 {
		stored.WriteList(e, mechanisms)
	}
}

// Decode changes pages that share the base into those that were encoded. A new joint has no caches.
func Decode(d *stored.Decoder, into, base *Pages, bodies *body.Pages) error {
	var special []int32
	slots, rows := durables.Read(d, base, nil)
	for i, slot := range slots {
		if !rows[i].Exists {
			into.Delete(slot)
			continue
		}
		j := into.Edit(slot)
		if j.Durable, j.slot = rows[i].Durable, slot; d.Changed() {
			if j.Name, j.Mechanism = d.Text(), nil; j.Kind >= SixAxis {
				special = append(special, slot)
			}
		}
	}
	if len(special) > 0 {
		mechanisms := stored.ReadList[Mechanism](d)
		for i := range min(len(special), len(mechanisms)) {
			into.Edit(special[i]).Mechanism = &mechanisms[i]
		}
	}
	return cmp.Or(d.Err(), check(into, bodies))
}

func check(joints *Pages, bodies *body.Pages) error {
	var ids table.IDs
	for slot, j := range joints.All() {
		if err := cmp.Or(ids.PutStored(j.ID, slot), j.checkStored(bodies)); err != nil {
			return fmt.Errorf("joint %d: %w", j.ID, err)
		}
	}
	for _, j := range joints.All() {
		if j.Kind != Coupling {
			continue
		}
		var tied [2]*Joint
		for side, id := range j.Mechanism.Joints {
			if found := joints.At(ids.Slot(id)); found != nil {
				tied[side] = &found.Joint
			}
		}
		if ends, err := endsToCouple(tied, func(at int32) bool { return bodies.At(at).Movable() }); err != nil || ends != j.Bodies {
			return fmt.Errorf("joint %d: it does not fit the joints that it couples", j.ID)
		}
	}
	return nil
}

func (j *Joint) checkStored(bodies *body.Pages) error {
	for side, at := range j.Bodies {
		if at != 0 && bodies.At(at) == nil || !body.IsUnit(j.Frames[side]) || !body.IsUnit(j.Basis) || !j.Anchors[side].IsFinite() {
			return errors.New("a body or a frame of it is missing")
		}
	}
	a, b := bodies.At(j.Bodies[0]), bodies.At(j.Bodies[1])
	if !body.StepTogether(a, b) {
		return errors.New("its bodies are not in one island")
	}
	return cmp.Or(j.Check(), checkEnds(j.Bodies, a.Movable() || b.Movable()),
		limits.CheckNumber("its angle", j.Angle, -1e15, 1e15), limits.CheckNumber("its length", j.Rest, -1e22, 1e22))
}

// EncodeCache writes the rest.
func EncodeCache(e *stored.Encoder, now, base *Pages) { caches.Write(e, now, base, nil) }

// DecodeCache follows Decode, and reports whether the cache fits.
func DecodeCache(d *stored.Decoder, into, base *Pages, bodies *body.Pages) bool {
	slots, rows := caches.Read(d, base, nil)
	for i, slot := range slots {
		if into.At(slot) != nil {
			j := into.Edit(slot)
			j.Load, j.forces, j.color = rows[i].Load, rows[i].forces, rows[i].color
		}
	}
	var colors solver.Palette
	for _, j := range into.All() {
		if !colors.Fits(j.Bodies[0], j.Bodies[1], j.color) {
			return false
		}
		for _, at := range j.Bodies {
			if bodies.At(at).Movable() {
				colors.Toggle(at, j.color)
			}
		}
	}
	return d.Err() == nil && (d.Delta || len(slots) >= int(into.End()-1))
}

// Renew drops the caches of every joint, as if each had just been added.
func (s *Store) Renew() {
	for slot := range s.Slots.All() {
		s.All[slot].Load = Load{}
	}
	s.Relink(s.Slots.Used.AppendTo(nil), func() {})
}
