package body

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/broad"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/stored"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// durable is what every later version reads of a body.
type durable struct {
	ID       uint64 `wire:"ID"`
	UserData uint64 `wire:"UserData"`
	Exists   bool   `wire:"Exists"`
	Awake    bool   `wire:"Awake"`
	Settings
	Origin   geom.Vec3 `wire:"Origin"`
	Center   geom.Vec3 `wire:"Center"`
	Rotation geom.Quat `wire:"Rotation"`
	Velocity geom.Vec3 `wire:"Velocity"`
	Spin     geom.Vec3 `wire:"Spin"`
	Momentum geom.Vec3 `wire:"Momentum"`
	Force    geom.Vec3 `wire:"Force"`
	Torque   geom.Vec3 `wire:"Torque"`
}

// cached is what else an exact continuation needs.
type cached struct {
	Forecast
	History
	box                       broad.Box
	reach                     float64
	effort                    float32
	doublings                 uint8
	batched, stirred, reboxed bool
}

// Encode writes the durable state.
func (s *Store) Encode(e *stored.Encoder) {
	table.Write(&e.Writer, len(s.All), func(slot int32) durable {
		b := &s.All[slot]
		if b.Traits == nil {
			return durable{}
		}
		return durable{
			b.ID, b.UserData, true, s.Awake.Has(slot), b.Settings,
			b.Frame.Position, b.Center, b.Rotation, b.Velocity, b.Spin, b.Momentum, b.Force, b.Torque,
		}
	})
	for slot := range s.Slots.All() {
		e.Form(s.All[slot].Form)
		e.Text(s.All[slot].Name)
	}
}

// Decode fills an empty store, as if its bodies were new.
func (s *Store) Decode(d *stored.Decoder, gravity geom.Vec3, dt float64) error {
	for i, row := range wire.ReadTable[durable](&d.Reader) {
		slot := int32(i + 1)
		if err := s.decodeBody(d, slot, &row); err != nil {
			return fmt.Errorf("body %d: %w", slot, cmp.Or(d.Err(), err))
		}
		if row.Exists {
			s.BoxAfresh(slot, gravity, dt)
		}
	}
	return d.Err()
}

// IsUnit reports whether a stored rotation has length one.
func IsUnit(q geom.Quat) bool {
	return math.Abs(geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}.LenSq()+float64(q.W*q.W)-1) < 1e-6
}

func (s *Store) decodeBody(d *stored.Decoder, slot int32, row *durable) error {
	s.grow(slot)
	b := &s.All[slot]
	if !row.Exists {
		return nil
	}
	shape, name := d.Form(), d.Text()
	traits, err := NewTraits(shape, row.Settings)
	const farthest = 1e15 // a body may have flown past MaxDistance
	check := limits.CheckVector
	err = cmp.Or(err, s.IDs.PutStored(row.ID, slot), check("position", row.Origin, farthest), check("centre of mass", row.Center, farthest),
		check("velocity", row.Velocity, 2*limits.MaxSpeed), check("angular velocity", row.Spin, 2*limits.MaxSpin),
		check("angular momentum", row.Momentum, 1e36), check("force", row.Force, 1e30), check("torque", row.Torque, 1e30))
	if err != nil {
		return err
	}
	if !IsUnit(row.Rotation) || row.Motion == Static && (row.Awake || row.Velocity != geom.Vec3{} || row.Spin != geom.Vec3{}) {
		return errors.New("its rotation or motion is impossible")
	}
	*b = Body{
		Traits: s.share(traits), Name: name, slot: slot, Ref: table.Ref{ID: row.ID}, UserData: row.UserData,
		Center: row.Center, Rotation: row.Rotation, Frame: form.Frame{Rotation: row.Rotation.Mat3(), Position: row.Origin},
		Velocity: row.Velocity, Spin: row.Spin, Momentum: row.Momentum, Force: row.Force, Torque: row.Torque,
	}
	s.Slots.Claim(slot)
	s.Nodes[slot] = nodeOf(traits)
	s.Awake.Put(slot, row.Awake)
	return nil
}

// EncodeCache writes the rest.
func (s *Store) EncodeCache(w *wire.Writer) {
	table.Write(w, len(s.All), func(slot int32) cached {
		b, node := &s.All[slot], s.Nodes[slot]
		return cached{b.Forecast, b.History, s.Boxes[slot], s.Reaches[slot], node.Effort, node.Doublings, node.Batched, s.Stirred.Has(slot), s.Reboxed.Has(slot)}
	})
}

// DecodeCache follows Decode, and reports whether the cache fits.
func (s *Store) DecodeCache(r *wire.Reader) bool {
	rows := wire.ReadTable[cached](r)
	if len(rows) != len(s.All)-1 {
		return false
	}
	for slot := range s.Slots.All() {
		row, b, node := &rows[slot-1], &s.All[slot], &s.Nodes[slot]
		box := row.box.Exact()
		if row.doublings > tuning.MostDoublings || !box.Min.IsFinite() || !box.Max.IsFinite() ||
			!row.Move.IsFinite() || !Double(row.LastMove).IsFinite() || limits.CheckNumber("", row.Swing, 0, 1e30) != nil {
			return false
		}
		b.Forecast, b.History, s.Boxes[slot], s.Reaches[slot] = row.Forecast, row.History, row.box, row.reach
		node.Effort, node.Doublings, node.Batched = row.effort, row.doublings, row.batched
		s.treeOf(slot).Set(slot, &row.box)
		s.Stirred.Put(slot, row.stirred)
		s.Reboxed.Put(slot, row.reboxed)
	}
	return true
}
