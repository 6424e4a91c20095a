package world

import (
	"iter"
	"strconv"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/table"
)

// A Difference is the first field in which one thing differs between two snapshots.
type Difference struct {
	Kind string
	// ID is that of a body or a joint. A pair has that of its second body in Other.
	ID, Other uint64
	Name      string
	wire.Mismatch
}

// A match is the slots of one id in two snapshots. It has a zero for one that lacks it.
type match struct{ a, b int32 }

// matches pairs the rows that may differ by their ids.
func matches[R any](a, b *table.Pages[R], idOf func(*R) uint64) (found []match) {
	unmatched := map[uint64]int32{}
	for slot := range a.Unshared(b) {
		if row := b.At(slot); row != nil {
			unmatched[idOf(row)] = slot
		}
	}
	for slot := range a.Unshared(b) {
		if row := a.At(slot); row != nil {
			found = append(found, match{slot, unmatched[idOf(row)]})
			delete(unmatched, idOf(row))
		}
	}
	for slot := range a.Unshared(b) {
		if row := b.At(slot); row != nil && unmatched[idOf(row)] != 0 {
			found = append(found, match{0, slot})
		}
	}
	return found
}

// A comparer finds the differences of two snapshots' rows of one kind.
type comparer[R any] struct {
	a, b  *table.Pages[R]
	label func(*R) Difference
}

// each yields the rows that one snapshot lacks, or else with cached those in other slots, and those that compare tells apart.
func (c comparer[R]) each(cached bool, compare func(a, b *R) (wire.Mismatch, bool), yield func(Difference) bool) bool {
	for _, slots := range matches(c.a, c.b, func(row *R) uint64 { return c.label(row).ID }) {
		var m wire.Mismatch
		a, b, differ := c.a.At(slots.a), c.b.At(slots.b), true
		switch {
		case a == nil || b == nil:
			m, differ = wire.Existence(a != nil), !cached
		case cached && slots.a != slots.b:
			m = wire.Mismatch{Field: "Slot", A: strconv.Itoa(int(slots.a)), B: strconv.Itoa(int(slots.b))}
		default:
			m, differ = compare(a, b)
		}
		if a == nil {
			a = b
		}
		found := c.label(a)
		if found.Mismatch = m; differ && !yield(found) {
			return false
		}
	}
	return true
}

func (s *Snapshot) comparers(other *Snapshot) (comparer[body.Saved], comparer[joint.Saved]) {
	return comparer[body.Saved]{&s.bodies, &other.bodies, func(b *body.Saved) Difference { return Difference{Kind: "body", ID: b.ID, Name: b.Name} }},
		comparer[joint.Saved]{&s.joints, &other.joints, func(j *joint.Saved) Difference { return Difference{Kind: "joint", ID: j.ID, Name: j.Name} }}
}

func (s *Snapshot) idAt(slot int32) uint64 {
	if b := s.bodies.At(slot); b != nil {
		return b.ID
	}
	return 0
}

func (s *Snapshot) ends(j *joint.Saved) [2]uint64 {
	return [2]uint64{s.idAt(j.Bodies[0]), s.idAt(j.Bodies[1])}
}

// NameOf returns the name of the body that has an id. It looks at every body.
func (s *Snapshot) NameOf(id uint64) string {
	for _, b := range s.bodies.All() {
		if b.ID == id {
			return b.Name
		}
	}
	return ""
}

// yieldMismatch yields how two rows of the world's own differ, if they do, and reports whether to go on.
func yieldMismatch[T any](a, b T, yield func(Difference) bool) bool {
	m, differ := wire.ColumnsOf[T]().Compare(&a, &b)
	return !differ || yield(Difference{Kind: "world", Mismatch: m})
}

// Differences yields those of the durable state: the settings, the bodies, the joints and the ignored pairs.
func (s *Snapshot) Differences(other *Snapshot) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		bodies, joints := s.comparers(other)
		settings := other.header // a body that only one has says more than the count of ids does
		settings.BodyIDs, settings.JointIDs = s.header.BodyIDs, s.header.JointIDs
		compareJoints := func(a, b *joint.Saved) (wire.Mismatch, bool) { return joint.Compare(a, b, s.ends(a), other.ends(b)) }
		_ = yieldMismatch(s.header, settings, yield) && bodies.each(false, body.Compare, yield) && joints.each(false, compareJoints, yield) &&
			s.eachIgnoredAlone(other, true, yield) && other.eachIgnoredAlone(s, false, yield) && yieldMismatch(settings, other.header, yield)
	}
}

// eachIgnoredAlone yields the pairs that s ignores and the other does not.
func (s *Snapshot) eachIgnoredAlone(other *Snapshot, first bool, yield func(Difference) bool) bool {
	idsOf := func(in *Snapshot, key uint64) [2]uint64 {
		a, b := table.Bodies(key)
		return [2]uint64{min(in.idAt(a), in.idAt(b)), max(in.idAt(a), in.idAt(b))}
	}
	theirs := map[[2]uint64]bool{}
	for _, key := range other.ignored.All() {
		theirs[idsOf(other, *key)] = true
	}
	for _, key := range contact.IgnoredKeys(&s.ignored) {
		m := wire.Existence(first)
		m.Field = "Ignored"
		if ids := idsOf(s, key); !theirs[ids] && !yield(Difference{Kind: "pair", ID: ids[0], Other: ids[1], Mismatch: m}) {
			return false
		}
	}
	return true
}

// CacheDifferences yields those of all else that an exact continuation needs.
func (s *Snapshot) CacheDifferences(other *Snapshot) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		bodies, joints := s.comparers(other)
		if !bodies.each(true, body.CompareCaches, yield) || !joints.each(true, joint.CompareCaches, yield) {
			return
		}
		for m, inOther := range s.contacts.Compare(&other.contacts) {
			in := s
			if inOther {
				in = other
			}
			if !yield(Difference{Kind: "pair", ID: in.idAt(m.One), Other: in.idAt(m.Other), Mismatch: m.Mismatch}) {
				return
			}
		}
		type events struct{ PendingEvents, DigestOfPendingEvents uint64 }
		_ = yieldMismatch(s.cached, other.cached, yield) &&
			yieldMismatch(events{uint64(len(s.pending)), hashEvents(s.pending)}, events{uint64(len(other.pending)), hashEvents(other.pending)}, yield)
	}
}
