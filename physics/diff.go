package physics

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/stored"
	"github.com/scree3d/scree/internal/motion/world"
)

// A Difference is the first field in which one thing differs between two snapshots.
type Difference struct {
	_ [0]func()
	// Kind is "world", "body", "joint", "pair" for two bodies, or the name of an extension, such as "character".
	Kind string
	// Body is the body, or that of a character or a vehicle. A pair has Other too.
	Body, Other BodyID
	Joint       JointID
	// Name is that of the body or the joint.
	Name string
	// Field is "Exists" for a thing that one snapshot lacks. Those in lower case are the solver's own.
	Field string
	// A and B are its value in each snapshot, with every digit.
	A, B string
}

// String returns a line such as: body 7 "crate": Friction is 0.6 and 0.5.
func (d Difference) String() string {
	thing := d.Kind
	if id := cmp.Or(uint64(d.Body), uint64(d.Joint)); id != 0 {
		thing += " " + strconv.FormatUint(id, 10)
	}
	if d.Name != "" {
		thing += " " + strconv.Quote(d.Name)
	}
	if d.Other != 0 {
		thing += " with " + strconv.FormatUint(uint64(d.Other), 10)
	}
	if d.Field == "Name" {
		d.A, d.B = strconv.Quote(d.A), strconv.Quote(d.B)
	}
	return fmt.Sprintf("%s: %s is %s and %s", thing, d.Field, d.A, d.B)
}

// Diff returns the first of two snapshots' [Differences], or false if they have none.
func Diff(a, b *Snapshot) (first Difference, differ bool) {
	for first = range Differences(a, b) {
		return first, true
	}
	return first, false
}

// Differences yields a difference for each thing that has any, with likely causes before their effects: the world's
// settings; bodies, by their shapes and settings before their motion; joints; ignored pairs; extensions; and last
// the solver's caches. Things are matched by id. Worlds whose snapshots have none have the same future.
func Differences(a, b *Snapshot) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		x, y := a.core(), b.core()
		for _, found := range []iter.Seq[world.Difference]{x.Differences(y), a.extensionDifferences(b), x.CacheDifferences(y)} {
			for d := range found {
				if !yield(public(d)) {
					return
				}
			}
		}
	}
}

// bodyFields gives the names under which a user knows some of a body's stored fields.
var bodyFields = [...][2]string{
	{"Origin", "Position"}, {"Center", "CenterOfMass"}, {"Spin", "AngularVelocity"}, {"Momentum", "AngularMomentum"},
	{"Rolling", "RollingResistance"}, {"GivenMass", "Mass"},
}

func public(d world.Difference) Difference {
	out := Difference{Kind: d.Kind, Body: BodyID(d.ID), Other: BodyID(d.Other), Name: d.Name, Field: d.Field, A: d.A, B: d.B}
	switch d.Kind {
	case "joint":
		out.Body, out.Joint = 0, JointID(d.ID)
	case "body":
		for _, names := range bodyFields {
			if field, _, _ := strings.Cut(d.Field, "."); field == names[0] {
				out.Field = names[1] + d.Field[len(field):]
			}
		}
	}
	return out
}

func (s *Snapshot) extensionDifferences(other *Snapshot) iter.Seq[world.Difference] {
	return func(yield func(world.Difference) bool) {
		ours, theirs := s.sections(), other.sections()
		named := func(name string) func(world.Section) bool {
			return func(section world.Section) bool { return section.Name == name }
		}
		for _, section := range ours {
			d, differ := world.Difference{Kind: section.Name, Mismatch: wire.Existence(true)}, true
			if at := slices.IndexFunc(theirs, named(section.Name)); at >= 0 {
				if d.Mismatch, d.ID, differ = stored.Compare(section.Encode, theirs[at].Encode); d.ID != 0 {
					d.Name = s.saved.NameOf(d.ID)
				}
			}
			if differ && !yield(d) {
				return
			}
		}
		for _, section := range theirs {
			if !slices.ContainsFunc(ours, named(section.Name)) && !yield(world.Difference{Kind: section.Name, Mismatch: wire.Existence(false)}) {
				return
			}
		}
	}
}
