package joint

import (
	"cmp"
	"errors"
	"fmt"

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

// Encode writes the durable state: a table, and then each joint's name and any mechanism.
func (s *State) Encode(e *stored.Encoder) {
	table.Write(&e.Writer, len(s.All), func(slot int32) durableRow { return durableRow{s.All[slot].Durable, s.Slots.Used.Has(slot)} })
	var mechanisms []Mechanism
	for slot := range s.Slots.All() {
		if e.Text(s.All[slot].Name); s.All[slot].Mechanism != nil {
			mechanisms = append(mechanisms, *s.All[slot].Mechanism)
		}
	}
	if len(mechanisms) > 0 {
		wire.WriteTable(&e.Writer, mechanisms)
	}
}

// Decode fills an empty store, whose bodies are there.
func (s *Store) Decode(d *stored.Decoder) error {
	var special []int32
	for i, row := range wire.ReadTable[durableRow](&d.Reader) {
		slot := int32(i + 1)
		table.Extend(&s.All, slot)
		table.Extend(&s.Rows, slot)
		if row.Exists {
			if err := s.IDs.PutStored(row.ID, slot); err != nil {
				return fmt.Errorf("joint %d: %w", slot, err)
			}
			s.All[slot] = Joint{Durable: row.Durable, Name: d.Text(), slot: slot}
			if s.Slots.Claim(slot); row.Kind >= SixAxis {
				special = append(special, slot)
			}
		}
	}
	if len(special) > 0 {
		mechanisms := wire.ReadTable[Mechanism](&d.Reader)
		for i := range min(len(special), len(mechanisms)) {
			s.All[special[i]].Mechanism = &mechanisms[i]
		}
	}
	for slot := range s.Slots.All() {
		if err := cmp.Or(d.Err(), s.checkStored(&s.All[slot])); err != nil {
			return fmt.Errorf("joint %d: %w", slot, err)
		}
	}
	for slot := range s.Slots.All() {
		j := &s.All[slot]
		if j.Kind == Coupling {
			if bodies, err := s.bodiesToCouple(j.Mechanism); err != nil || bodies != j.Bodies {
				return fmt.Errorf("joint %d: it does not fit the joints that it couples", slot)
			}
		}
		s.link(j)
		s.tie(j)
	}
	return d.Err()
}

func (s *Store) checkStored(j *Joint) error {
	for side, at := range j.Bodies {
		if at != 0 && !s.Bodies.Exists(at) || !body.IsUnit(j.Frames[side]) || !body.IsUnit(j.Basis) || !j.Anchors[side].IsFinite() {
			return errors.New("a body or a frame of it is missing")
		}
	}
	if !s.Bodies.StepTogether(j.Bodies[0], j.Bodies[1]) {
		return errors.New("its bodies are not in one island")
	}
	return cmp.Or(j.Check(), s.checkBodies(j.Bodies), limits.CheckNumber("its angle", j.Angle, -1e15, 1e15), limits.CheckNumber("its length", j.Rest, -1e22, 1e22))
}

// EncodeCache writes the rest.
func (s *State) EncodeCache(w *wire.Writer) {
	table.Write(w, len(s.All), func(slot int32) cachedRow { return cachedRow{s.All[slot].Load, s.Rows[slot].Forces, s.All[slot].color} })
}

// DecodeCache follows Decode, and reports whether the cache fits.
func (s *Store) DecodeCache(r *wire.Reader) bool {
	rows := wire.ReadTable[cachedRow](r)
	if len(rows) != len(s.All)-1 {
		return false
	}
	clear(s.colors)
	for slot := range s.Slots.All() {
		j, row := &s.All[slot], &rows[slot-1]
		if !s.colors.Fits(j.Bodies[0], j.Bodies[1], row.color) {
			return false
		}
		j.Load, j.color, s.Rows[slot].Forces = row.Load, row.color, row.forces
		s.toggleColor(j)
	}
	return true
}
