package world

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc64"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/solver"
)

// Decoder reads a section of a snapshot.
type Decoder struct {
	wire.Reader
	forms []*form.Form
}

// Form reads what Encoder.Form wrote. After a failure it returns nil.
func (d *Decoder) Form() *form.Form {
	number := d.Uint()
	if number > uint64(len(d.forms)) {
		d.Fail("it refers to shape %d of %d", number, len(d.forms))
		return nil
	}
	if number == 0 {
		return nil
	}
	return d.forms[number-1]
}

func (d *Decoder) section() *Decoder { return &Decoder{wire.Reader{Data: d.Bytes()}, d.forms} }

// Decode reads a stored snapshot. Custom finds a user's own shape by its key.
func Decode(data []byte, custom func(key string) (form.Supporter, bool)) (*Snapshot, error) {
	const checksumSize = 8
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("it is not a scree snapshot")
	}
	end := len(data) - checksumSize
	if end < len(magic) || binary.LittleEndian.Uint64(data[end:]) != crc64.Checksum(data[:end], checksumTable) {
		return nil, errors.New("the snapshot is damaged or cut short: its checksum does not match")
	}
	d := &Decoder{Reader: wire.Reader{Data: data[len(magic):end]}}
	if version := d.Uint(); version != formatVersion {
		return nil, fmt.Errorf("the snapshot has format version %d, and this program reads up to %d", version, formatVersion)
	}
	var err error
	if d.forms, d.Data, err = form.DecodeForms(d.Data, custom); err != nil {
		return nil, fmt.Errorf("the snapshot's shapes: %w", err)
	}

	durable, snapshot := d.section(), &Snapshot{}
	for range d.Count(2) {
		name, section := d.Text(), d.section()
		kind := partKinds[name]
		if kind == nil {
			d.Fail("it holds things of package %q, which this program does not import", name)
			break
		}
		snapshot.parts = append(snapshot.parts, savedPart{kind, kind.Decode(section)})
		if section.Err() != nil {
			d.Fail("%s: %w", name, section.Err())
		}
	}
	caches, w := d.section(), New(Config{}, 1)
	err = first(d.Err(), w.decodeDurable(durable))
	if err == nil && caches.Uint() == cacheVersion {
		err = w.decodeCaches(caches)
	}
	if err != nil {
		return nil, fmt.Errorf("the snapshot cannot be used: %w", err)
	}
	snapshot.state = w.state
	return snapshot, nil
}

func isUnit(q geom.Quat) bool {
	return math.Abs(geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}.LenSq()+float64(q.W*q.W)-1) < 1e-6
}

// decodeDurable fills an empty world, as if its bodies and joints were new.
func (w *World) decodeDurable(d *Decoder) error {
	header := wire.ReadTable[storedWorld](&d.Reader)
	if len(header) != 1 {
		return first(d.Err(), errors.New("it has no settings"))
	}
	w.Config, w.Steps, w.dt = header[0].Config, header[0].Steps, header[0].Timestep
	if err := first(w.Check(), CheckNumber("the timestep", w.dt, 0, MaxStep)); err != nil {
		return err
	}
	for i, row := range wire.ReadTable[storedBody](&d.Reader) {
		if err := w.decodeBody(d, int32(i+1), &row); err != nil {
			return fmt.Errorf("body %d: %w", i+1, first(d.Err(), err))
		}
	}
	for i, row := range wire.ReadTable[storedJoint](&d.Reader) {
		if err := w.decodeJoint(d, int32(i+1), &row); err != nil {
			return fmt.Errorf("joint %d: %w", i+1, first(d.Err(), err))
		}
	}
	if w.ignored = wire.ReadTable[uint64](&d.Reader); !slices.IsSorted(w.ignored) {
		return errors.New("its ignored pairs are out of order")
	}
	return d.Err()
}

var errMisplaced = errors.New("its id does not match its place")

func (w *World) decodeBody(d *Decoder, slot int32, row *storedBody) error {
	w.growBodies(slot)
	b := &w.bodies[slot]
	if b.ID = row.ID; b.Slot() != slot {
		return errMisplaced
	}
	if !row.Exists {
		return nil
	}
	shape, name := d.Form(), d.Text()
	traits, err := NewTraits(shape, row.Settings)
	const farthest = 1e15 // a body may have flown past MaxDistance
	err = first(err, checkVector("position", row.Origin, farthest), checkVector("centre of mass", row.Center, farthest),
		checkVector("velocity", row.Velocity, 2*MaxSpeed), checkVector("angular velocity", row.Spin, 2*MaxSpin),
		checkVector("angular momentum", row.Momentum, 1e36), checkVector("force", row.Force, 1e30), checkVector("torque", row.Torque, 1e30))
	if err != nil {
		return err
	}
	if !isUnit(row.Rotation) || row.Motion == Static && (row.Awake || row.Velocity != geom.Vec3{} || row.Spin != geom.Vec3{}) {
		return errors.New("its rotation or motion is impossible")
	}
	*b = Body{
		Traits: w.share(traits), Name: name, Ref: b.Ref, UserData: row.UserData,
		Center: row.Center, Rotation: row.Rotation, Frame: form.Frame{Rotation: row.Rotation.Mat3(), Position: row.Origin},
		Velocity: row.Velocity, Spin: row.Spin, Momentum: row.Momentum, Force: row.Force, Torque: row.Torque,
	}
	w.bodySlots.claim(slot)
	w.links[slot].dynamic = row.Motion == Dynamic
	w.awake.put(slot, row.Awake)
	w.boxAfresh(slot)
	return nil
}

func (w *World) isBody(slot int32) bool { return slot > 0 && w.bodySlots.used.has(slot) }

func (w *World) decodeJoint(d *Decoder, slot int32, row *storedJoint) error {
	extend(&w.joints, slot)
	extend(&w.jointRows, slot)
	if w.joints[slot].ID = row.ID; row.Slot() != slot {
		return errMisplaced
	}
	if !row.Exists {
		return nil
	}
	for side, body := range row.Bodies {
		if body != 0 && !w.isBody(body) || !isUnit(row.Frames[side]) || !isUnit(row.Basis) || !row.Anchors[side].IsFinite() {
			return errors.New("a body or a frame of it is missing")
		}
	}
	err := first(row.check(), w.checkJoined(row.Bodies), CheckNumber("its angle", row.Angle, -1e15, 1e15), CheckNumber("its length", row.Rest, 0, 4*MaxDistance))
	if err != nil {
		return err
	}
	w.jointSlots.claim(slot)
	w.linkJoint(Joint{JointState: row.JointState, Name: d.Text(), color: w.freeJointColor(row.Bodies)})
	w.activateJoint(slot)
	return w.checkIsland(row.Bodies[0], row.Bodies[1])
}

// checkIsland checks that two bodies with a constraint between them step together.
func (w *World) checkIsland(a, b int32) error {
	one, other := &w.links[a], &w.links[b]
	if one.dynamic && other.dynamic && (one.level != other.level || w.awake.has(a) != w.awake.has(b)) {
		return errors.New("its bodies are not in one island")
	}
	return nil
}

var errCaches = errors.New("its contacts and caches do not fit its bodies")

func (w *World) decodeCaches(d *Decoder) error {
	header := wire.ReadTable[cachedWorld](&d.Reader)
	bodies, joints := wire.ReadTable[cachedBody](&d.Reader), wire.ReadTable[cachedJoint](&d.Reader)
	pairs, patches := wire.ReadTable[cachedPair](&d.Reader), wire.ReadTable[cachedPatch](&d.Reader)
	w.pending = wire.ReadTable[Event](&d.Reader)
	if d.Err() != nil || len(header) != 1 || len(bodies) != len(w.bodies)-1 || len(joints) != len(w.joints)-1 {
		return first(d.Err(), errCaches)
	}
	w.pace = header[0].pace
	if CheckNumber("", w.pace, 0, MaxStep) != nil || !w.cacheBodies(bodies) || !w.cacheJoints(joints) || !w.cachePairs(pairs) || !w.cachePatches(patches) {
		return errCaches
	}
	return nil
}

func (w *World) cacheBodies(rows []cachedBody) bool {
	for slot := range w.bodySlots.used.all() {
		row, b, link := &rows[slot-1], &w.bodies[slot], &w.links[slot]
		box := row.box.Exact()
		if row.level >= levels || row.level > 0 && !link.dynamic || !box.Min.IsFinite() || !box.Max.IsFinite() ||
			!row.move.IsFinite() || !row.lastMove.IsFinite() || CheckNumber("", row.swing, 0, 1e30) != nil {
			return false
		}
		b.forecast, b.lastMove, w.boxes[slot], w.reaches[slot] = row.forecast, row.lastMove, row.box, row.reach
		link.level, link.jointColors, link.constraints = row.level, 0, 0
		w.treeOf(slot).Set(slot, &row.box)
		w.stirred.put(slot, row.stirred)
		w.reboxed.put(slot, row.reboxed)
	}
	return true
}

func colorFits(color uint8, used uint32) bool { return color <= solver.Colors && used&(1<<color) == 0 }

func (w *World) cacheJoints(rows []cachedJoint) bool {
	for slot := range w.jointSlots.used.all() {
		j := &w.joints[slot]
		j.color, w.jointRows[slot].Forces = rows[slot-1].color, rows[slot-1].forces
		a, b := j.Bodies[0], j.Bodies[1]
		if !colorFits(j.color, w.links[a].jointColors|w.links[b].jointColors) || w.checkIsland(a, b) != nil {
			return false
		}
		w.countJoint(j, 1)
	}
	return true
}

func (w *World) cachePairs(rows []cachedPair) bool {
	for i := range rows {
		slot, row := int32(i+1), &rows[i]
		if !row.exists {
			continue
		}
		if row.a == row.b || !w.isBody(row.a) || !w.isBody(row.b) || w.bodies[row.b].Sensor || !w.bodies[row.a].Sensor && !w.links[row.b].dynamic {
			return false
		}
		w.pairSlots.claim(slot)
		w.linkPair(slot, row.a, row.b)
		w.pairs[slot], w.pairHeads[slot] = row.pair, row.pairHead
		w.activePairs.put(slot, row.active && !w.sensorPairs.has(slot))
	}
	return true
}

func (w *World) cachePatches(rows []cachedPatch) bool {
	for i, row := range slices.Backward(rows) {
		slot, pair := int32(i+1), row.pair
		if pair == 0 {
			continue
		}
		if pair < 0 || !w.pairSlots.used.has(pair) || w.sensorPairs.has(pair) {
			return false
		}
		head := w.pairHeads[pair]
		if !colorFits(row.color, w.links[head.a].patchColors|w.links[head.b].patchColors) || w.checkIsland(head.a, head.b) != nil {
			return false
		}
		row.next, w.pairs[pair].firstPatch = w.pairs[pair].firstPatch, slot
		w.patchSlots.claim(slot)
		w.linkPatch(slot, row.patchLink)
		w.patches[slot] = row.Patch
	}
	return true
}
