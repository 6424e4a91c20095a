// Package boxpair finds the contacts of bodies that are made of boxes, eight pairs of boxes at a time, for a whole step.
//
// A Queue takes encounters, and then works through them all together: the bodies' outer boxes first, then the children of those
// that are near. Slow boxes get the points that their motion could close. Fast ones are swept, and get those of their impact,
// with gaps that close at that moment. It works in float32 about the bodies, and a result does not depend on what else is queued.
package boxpair

import (
	"math"
	"math/bits"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/collision/boxset"
	"github.com/scree3d/scree/internal/collision/form"
)

//go:generate go run ./kernels

// NoGap is the gap of a point that is not in use.
const NoGap = 1e9

// A Queue is memory for one goroutine. The zero value is ready.
type Queue struct {
	boxes  []box
	pieces []piece

	encounters []Encounter
	outcomes   []outcome
	sifted     []siftBatch
	clipped    []pairLanes
	// These count lanes.
	sifting, clipping int
	contacts          []Contact
	// next links the contacts of one encounter. It has one more than a place, or 0.
	next []int32
}

// piece says what a box stands for: a child, or a whole body that has a run of them.
type piece struct {
	child      *form.Child
	first, end int32
}

type outcome struct {
	first, last int32
	// clearance is the bits of a distance, which order as it does, and compare without branching.
	clearance uint32
}

// A Place names a body that has been placed.
type Place int32

// Takes reports whether a form is a box with sharp edges, or a few of them.
func Takes(f *form.Form) bool { return f.IsSharpBox() || f.Parts != nil && f.Parts.OnlyBoxes }

// Forget drops the bodies that were placed.
func (q *Queue) Forget() {
	clear(q.pieces)
	q.boxes, q.pieces = q.boxes[:0], q.pieces[:0]
}

// Place notes how a body is turned. Center is its centre of mass, in its form's frame.
func (q *Queue) Place(f *form.Form, turned *form.Frame, center geom.Vec3) Place {
	whole := len(q.boxes)
	q.addBox(&turned.Rotation, turned.Rotate(f.Box.Center().Sub(center)), f.Box.Size().Scale(0.5), nil)
	if f.Parts != nil {
		var placed form.Frame
		for _, child := range f.Parts.Children {
			placed.SetProduct(turned, &child.Frame)
			q.addBox(&placed.Rotation, turned.Rotate(child.Frame.Position.Sub(center)), child.Form.HalfExtents, child)
		}
		q.pieces[whole].first, q.pieces[whole].end = int32(whole+1), int32(len(q.boxes))
		for count := len(f.Parts.Children); count > kernel.Lanes && count%kernel.Lanes != 0; count++ { // out of any reach, to fill a batch
			q.addBox(&geom.Mat3{}, geom.Vec3{}, geom.Vec3{X: -NoGap}, nil)
		}
	}
	return Place(whole)
}

func (q *Queue) addBox(m *geom.Mat3, center, half geom.Vec3, child *form.Child) {
	q.boxes, q.pieces = kernel.Grow(q.boxes, len(q.boxes)+1), append(q.pieces, piece{child: child})
	b := &q.boxes[len(q.boxes)-1]
	b.sides[0].set(m.X.X, m.Y.X, m.Z.X, half.X)
	b.sides[1].set(m.X.Y, m.Y.Y, m.Z.Y, half.Y)
	b.sides[2].set(m.X.Z, m.Y.Z, m.Z.Z, half.Z)
	b.center, b.radius = kernel.Vec3{X: float32(center.X), Y: float32(center.Y), Z: float32(center.Z)}, float32(half.Len())
}

func (s *side) set(x, y, z, half float64) {
	s.along.X, s.along.Y, s.along.Z, s.half = float32(x), float32(y), float32(z), float32(half)
}

// Clear drops the encounters.
func (q *Queue) Clear() {
	q.encounters, q.outcomes, q.sifted, q.clipped, q.sifting, q.clipping = q.encounters[:0], q.outcomes[:0], q.sifted[:0], q.clipped[:0], 0, 0
}

// Add queues an encounter, which the caller fills in. They are numbered from 0.
func (q *Queue) Add(a, b Place) *Encounter {
	number := len(q.encounters)
	if number == cap(q.encounters) {
		q.encounters = kernel.Grow(q.encounters, number+1)
	}
	q.encounters, q.outcomes = q.encounters[:number+1], append(q.outcomes, outcome{clearance: math.MaxUint32})
	q.addSift(int32(a), int32(b), int32(number))
	return &q.encounters[number]
}

func (q *Queue) addSift(a, b, encounter int32) {
	batch, lane := uint(q.sifting)/kernel.Lanes, uint(q.sifting)%kernel.Lanes
	if q.sifting++; lane == 0 {
		q.sifted = kernel.Grow(q.sifted, int(batch)+1)
	}
	q.sifted[batch].pairs.put(lane, a, b, encounter)
}

func (l *pairLanes) put(lane uint, a, b, encounter int32) {
	l.a[lane], l.b[lane], l.encounter[lane] = a, b, encounter
}

// pad repeats the first lane, from one on.
func (l *pairLanes) pad(from int) {
	for lane := uint(from); lane%kernel.Lanes != 0; lane++ {
		l.put(lane%kernel.Lanes, l.a[0], l.b[0], l.encounter[0])
	}
}

// Run finds the contacts of all the encounters.
func (q *Queue) Run() {
	for first := 0; first < len(q.sifted); {
		end, lanes := len(q.sifted), q.sifting
		q.sifted[end-1].pairs.pad(lanes)
		q.sifting = end * kernel.Lanes
		sift(q.sifted[first:end], q.boxes, q.encounters)
		for ; first < end; first++ {
			q.follow(first, 1<<min(lanes-first*kernel.Lanes, kernel.Lanes)-1)
		}
	}
	if q.clipping == 0 {
		return
	}
	q.clipped[len(q.clipped)-1].pad(q.clipping)
	q.contacts = kernel.Grow(q.contacts, len(q.clipped)*kernel.Lanes)
	clip(q.clipped, q.contacts, q.boxes, q.encounters)
}

// follow opens the larger body of each pair in a batch that is near, or if both are single boxes, has them clipped.
func (q *Queue) follow(number int, used uint32) {
	batch := &q.sifted[number] // if the list grows, this copy stays good
	l := &batch.pairs
	for apart := used &^ uint32(batch.near); apart != 0; apart &= apart - 1 {
		lane := bits.TrailingZeros32(apart) % kernel.Lanes
		q.outcomes[l.encounter[lane]].lower(batch.gap[lane])
	}
	for near := used & uint32(batch.near); near != 0; near &= near - 1 {
		lane := bits.TrailingZeros32(near) % kernel.Lanes
		a, b, encounter := l.a[lane], l.b[lane], l.encounter[lane]
		switch one, other := &q.pieces[a], &q.pieces[b]; {
		case one.end > 0 && (other.end == 0 || q.boxes[a].radius >= q.boxes[b].radius):
			for left := q.open(one, b, encounter, true); left != 0; left &= left - 1 {
				q.addSift(one.first+int32(bits.TrailingZeros32(left)), b, encounter)
			}
		case other.end > 0:
			for left := q.open(other, a, encounter, false); left != 0; left &= left - 1 {
				q.addSift(a, other.first+int32(bits.TrailingZeros32(left)), encounter)
			}
		default:
			q.outcomes[encounter].lower(batch.gap[lane])
			q.addClip(a, b, encounter, l.time[lane])
		}
	}
}

// open returns a bit for each child of a body, which is A or B, that may come near a box of the other.
func (q *Queue) open(whole *piece, other, encounter int32, isA bool) (near uint32) {
	count := int(whole.end - whole.first)
	if count <= kernel.Lanes {
		return 1<<count - 1
	}
	e, b := &q.encounters[encounter], &q.boxes[other]
	way, ownTurn, otherTurn := float32(1), e.TurnA, e.TurnB
	if !isA {
		way, ownTurn, otherTurn = -1, e.TurnB, e.TurnA
	}
	var at probe
	at.center.X, at.center.Y, at.center.Z = b.center.X+float32(way*e.Offset.X), b.center.Y+float32(way*e.Offset.Y), b.center.Z+float32(way*e.Offset.Z)
	at.reach = e.Margin + length(e.Move) + float32(length(ownTurn)*(length(at.center)+b.radius)) + float32(length(otherTurn)*(length(b.center)+b.radius))
	var verdicts [boxset.Most / kernel.Lanes]screenBatch
	batches, total := (count+kernel.Lanes-1)/kernel.Lanes, clearances{kernel.Splat(NoGap)}
	screen(verdicts[:batches], q.boxes[whole.first:][:batches*kernel.Lanes], b, &at, &total)
	for _, gap := range &total.least {
		q.outcomes[encounter].lower(gap)
	}
	for i := range batches {
		near |= uint32(verdicts[i].near) << (i * kernel.Lanes)
	}
	return near & uint32(uint64(1)<<count-1)
}

func length(v kernel.Vec3) float32 {
	return float32(math.Sqrt(float64(float32(v.X*v.X) + float32(v.Y*v.Y) + float32(v.Z*v.Z))))
}

func (o *outcome) lower(gap float32) { o.clearance = min(o.clearance, math.Float32bits(gap)) }

func (q *Queue) addClip(a, b, encounter int32, time float32) {
	batch, lane := uint(q.clipping)/kernel.Lanes, uint(q.clipping)%kernel.Lanes
	if lane == 0 {
		q.clipped = kernel.Grow(q.clipped, int(batch)+1)
	}
	q.clipped[batch].put(lane, a, b, encounter)
	q.clipped[batch].time[lane] = time
	q.next = append(q.next[:q.clipping], 0)
	q.clipping++
	o := &q.outcomes[encounter]
	if o.last == 0 {
		o.first = int32(q.clipping)
	} else {
		q.next[o.last-1] = int32(q.clipping)
	}
	o.last = int32(q.clipping)
}

// A Meeting is the contact of two boxes, with the children that they are, or nil for a body that is one box.
type Meeting struct {
	*Contact
	A, B *form.Child
}

// MayMeet is false for most encounters that have no meetings.
func (q *Queue) MayMeet(encounter int) bool { return q.outcomes[encounter].first != 0 }

// AppendMeetings appends those of an encounter. They last until Clear.
func (q *Queue) AppendMeetings(dst []Meeting, encounter int) []Meeting {
	for at := q.outcomes[encounter].first; at != 0; at = q.next[at-1] {
		if c := &q.contacts[at-1]; c.Gaps[0] < NoGap {
			l, lane := &q.clipped[uint(at-1)/kernel.Lanes], uint(at-1)%kernel.Lanes
			dst = append(dst, Meeting{c, q.pieces[l.a[lane]].child, q.pieces[l.b[lane]].child})
		}
	}
	return dst
}

// Clearance returns a distance that the bodies of an encounter are apart by, at least.
func (q *Queue) Clearance(encounter int) float64 {
	return float64(math.Float32frombits(q.outcomes[encounter].clearance))
}
