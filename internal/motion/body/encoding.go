package body

import (
	"cmp"
	"encoding/binary"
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

var (
	durables = stored.Sheet[Saved, durable]{
		Of: func(b *Saved) durable {
			return durable{
				b.ID, b.UserData, true, b.Awake, b.Settings,
				b.Frame.Position, b.Center, b.Rotation, b.Velocity, b.Spin, b.Momentum, b.Force, b.Torque,
			}
		},
		Differs: func(a, b *Saved) bool { return !Alike(&a.Body, &b.Body) },
	}
	caches = stored.Sheet[Saved, cached]{Of: func(b *Saved) cached {
		return cached{b.Forecast, b.History, b.Box, b.reach, b.node.Effort, b.node.Doublings, b.node.Batched, b.stirred, b.reboxed}
	}}
)

func sameForm(a, b *Traits) bool { return a == b || a.Form == b.Form || a.formHash() == b.formHash() }

func (t *Traits) formHash() uint64 {
	hash := t.hashOfForm.Load()
	if hash == 0 {
		digest := t.Form.Digest()
		hash = binary.LittleEndian.Uint64(digest[:])
		t.hashOfForm.Store(hash)
	}
	return hash
}

// Hash digests a body. Deltas store the durable part, so that must stay as it is.
func Hash(slot int32, b *Saved) table.Digest {
	var name wire.Hash
	name.Text(b.Name)
	return table.Digest{Durable: wire.Mix(uint64(slot), durables.Digest(b), b.formHash(), name.Sum()), Cached: wire.Mix(uint64(slot), caches.Digest(b))}
}

// Compare returns the first thing in which two bodies differ, apart from their caches.
func Compare(a, b *Saved) (wire.Mismatch, bool) {
	switch {
	case a.Name != b.Name:
		return wire.Mismatch{Field: "Name", A: a.Name, B: b.Name}, true
	case !sameForm(a.Traits, b.Traits):
		describe := func(f *form.Form) string { return f.Kind.String() + " " + f.Digest().String() }
		return wire.Mismatch{Field: "Shape", A: describe(a.Form), B: describe(b.Form)}, true
	}
	// Whether it sleeps is seldom a cause, so it comes last.
	same := *b
	same.Awake = a.Awake
	if m, differ := durables.Compare(a, &same); differ {
		return m, true
	}
	return durables.Compare(a, b)
}

// CompareCaches is Compare for the rest.
func CompareCaches(a, b *Saved) (wire.Mismatch, bool) { return caches.Compare(a, b) }

// Encode writes the durable state: a table, and then each body's shape and name.
func Encode(e *stored.Encoder, now, base *Pages) {
	for _, slot := range durables.Write(e, now, base, nil) {
		if b, prior := now.At(slot), base.At(slot); b != nil && e.Changed(prior == nil || !Alike(&b.Body, &prior.Body)) {
			e.Form(b.Form)
			e.Text(b.Name)
		}
	}
}

// Decode changes pages that share the base into those that were encoded. A new body has no caches.
func Decode(d *stored.Decoder, into, base *Pages) error {
	var kinds Store
	slots, rows := durables.Read(d, base, nil)
	for i, slot := range slots {
		if !rows[i].Exists {
			into.Delete(slot)
		} else if err := kinds.decodeBody(d, into.Edit(slot), slot, &rows[i]); err != nil {
			return fmt.Errorf("body %d: %w", rows[i].ID, cmp.Or(d.Err(), err))
		}
	}
	var ids table.IDs
	for slot, b := range into.All() {
		if err := ids.PutStored(b.ID, slot); err != nil {
			return fmt.Errorf("body %d: %w", b.ID, err)
		}
	}
	return d.Err()
}

// IsUnit reports whether a stored rotation has length one.
func IsUnit(q geom.Quat) bool {
	return math.Abs(geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}.LenSq()+float64(q.W*q.W)-1) < 1e-6
}

// decodeBody uses the store only to share traits.
func (s *Store) decodeBody(d *stored.Decoder, b *Saved, slot int32, row *durable) (err error) {
	var shape *form.Form
	if d.Changed() {
		shape, b.Name = d.Form(), d.Text()
	} else if b.Traits != nil {
		shape = b.Form
	}
	if b.Traits == nil || b.Form != shape || !b.same(&row.Settings) {
		if b.Traits, err = NewTraits(shape, row.Settings); err != nil {
			return err
		}
		b.Traits = s.share(b.Traits)
	}
	const farthest = 1e15 // a body may have flown past MaxDistance
	check := limits.CheckVector
	err = cmp.Or(check("position", row.Origin, farthest), check("centre of mass", row.Center, farthest),
		check("velocity", row.Velocity, 2*limits.MaxSpeed), check("angular velocity", row.Spin, 2*limits.MaxSpin),
		check("angular momentum", row.Momentum, 1e36), check("force", row.Force, 1e30), check("torque", row.Torque, 1e30))
	if err != nil {
		return err
	}
	if !IsUnit(row.Rotation) || row.Motion == Static && (row.Awake || row.Velocity != geom.Vec3{} || row.Spin != geom.Vec3{}) {
		return errors.New("its rotation or motion is impossible")
	}
	b.Body = Body{
		Traits: b.Traits, Name: b.Name, slot: slot, Ref: table.Ref{ID: row.ID}, UserData: row.UserData, Forecast: b.Forecast, History: b.History,
		Center: row.Center, Rotation: row.Rotation, Frame: form.Frame{Rotation: row.Rotation.Mat3(), Position: row.Origin},
		Velocity: row.Velocity, Spin: row.Spin, Momentum: row.Momentum, Force: row.Force, Torque: row.Torque,
	}
	b.node, b.Awake = b.node.recast(b.Traits), row.Awake
	return nil
}

// guessCache uses that most of a forecast follows from the body's motion.
func guessCache(bodies *Pages, dt float64) stored.Hint[cached] {
	return func(slot int32, _, guess *cached) {
		if b := bodies.At(slot); b != nil && b.Awake {
			guess.Move, guess.Swing = b.Velocity.Scale(dt), b.SwingIn(dt)
			guess.LastMove = Single(guess.Move)
		}
	}
}

// EncodeCache writes the rest.
func EncodeCache(e *stored.Encoder, now, base *Pages, dt float64) {
	caches.Write(e, now, base, guessCache(now, dt))
}

// DecodeCache follows Decode, and reports whether the cache fits.
func DecodeCache(d *stored.Decoder, into, base *Pages, dt float64) bool {
	slots, rows := caches.Read(d, base, guessCache(into, dt))
	for i, slot := range slots {
		if into.At(slot) == nil {
			continue
		}
		row, b := &rows[i], into.Edit(slot)
		box := row.box.Exact()
		if row.doublings > tuning.MostDoublings || !box.Min.IsFinite() || !box.Max.IsFinite() ||
			!row.Move.IsFinite() || !Double(row.LastMove).IsFinite() || limits.CheckNumber("", row.Swing, 0, 1e30) != nil {
			return false
		}
		b.Forecast, b.History, b.Box, b.reach, b.stirred, b.reboxed = row.Forecast, row.History, row.box, row.reach, row.stirred, row.reboxed
		b.node.Effort, b.node.Doublings, b.node.Batched = row.effort, row.doublings, row.batched
	}
	for _, b := range into.All() {
		if b.node.Batched && !b.node.Dynamic {
			return false
		}
	}
	return d.Err() == nil && (d.Delta || len(slots) >= int(into.End()-1))
}

// Renew drops a body's caches, as if it had just been added.
func (s *Store) Renew(slot int32, gravity geom.Vec3, dt float64) {
	b := &s.All[slot]
	b.Forecast, b.History, s.Nodes[slot] = Forecast{}, History{}, nodeOf(b.Traits)
	s.Stirred.Remove(slot)
	s.BoxAfresh(slot, gravity, dt)
}
