package robot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// ProblemKind sorts what can be wrong with a robot that is still of use.
type ProblemKind string

// The kinds of problem.
const (
	// Nonstandard is what ROS's parser, urdfdom, refuses or warns of.
	Nonstandard ProblemKind = "nonstandard"
	// ImpossibleInertia is one that no solid has.
	ImpossibleInertia ProblemKind = "impossibleInertia"
	// UnlikelyInertia is a mass that lies outside its link's shapes, as when the units are wrong.
	UnlikelyInertia ProblemKind = "unlikelyInertia"
	// Massless is a joint that moves no mass, so that forward dynamics has no answer.
	Massless ProblemKind = "massless"
	// OddLimits are limits that are not taken at their word, or that lock their joint.
	OddLimits ProblemKind = "oddLimits"
	// UnreadGeometry is a mesh that cannot be found or read.
	UnreadGeometry ProblemKind = "unreadGeometry"
	// UnknownName is something that the SRDF names and the robot lacks.
	UnknownName ProblemKind = "unknownName"
)

// A Problem is something wrong in a robot's files.
type Problem struct {
	_       [0]func()
	Kind    ProblemKind
	File    string
	Line    int
	Message string
}

// String returns the message after its place.
func (p Problem) String() string { return fmt.Sprintf("%s: line %d: %s", p.File, p.Line, p.Message) }

// A noter keeps a problem with an element.
type noter func(e *element, kind ProblemKind, format string, args ...any)

func (d *document) problemAt(e *element, kind ProblemKind, format string, args ...any) Problem {
	return Problem{Kind: kind, File: d.path, Line: d.Line(e.Start), Message: fmt.Sprintf(format, args...)}
}

// Problems returns what is wrong with the robot, in the order of its files. It reads every mesh.
func (m *Model) Problems() []Problem {
	problems, g := slices.Clone(m.problems), m.geometry
	for i, l := range m.links {
		bounds := geom.EmptyBox()
		for _, figure := range slices.Concat(g.links[i].collisions, g.links[i].visuals) {
			if box, err := figure.bounds(); err != nil {
				problems = append(problems, g.problemAt(figure.element, UnreadGeometry, "link %q: %v", l.Name, err))
			} else {
				bounds = bounds.Union(box)
			}
		}
		if fault := misfit(l.Mass, bounds); fault != "" {
			problems = append(problems, g.problemAt(g.links[i].Child("inertial"), UnlikelyInertia, "link %q %s", l.Name, fault))
		}
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Or(-cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return problems
}

// misfit says how a mass is far too large for a box to hold, if it is.
func misfit(mass geom.MassProperties, bounds geom.Box) string {
	if mass.Mass == 0 || bounds.IsEmpty() {
		return ""
	}
	size := bounds.Size().Len()
	if away := bounds.ClosestPoint(mass.Center).Dist(mass.Center); away > size/2 {
		return fmt.Sprintf("has its centre of mass %.3g m outside its shapes, which are %.3g m across", away, size)
	}
	if radius := math.Sqrt(mass.Inertia.Trace() / (2 * mass.Mass)); radius > size {
		return fmt.Sprintf("has the inertia of a mass %.3g m from its centre, but its shapes are only %.3g m across", radius, size)
	}
	return ""
}

func (r *modelReader) reviewMasses() {
	// Files give few digits, so a plate's moments may miss the bound by this share.
	const rounding = 1e-4
	carried := make([]float64, len(r.links))
	for i, l := range slices.Backward(r.links) {
		switch moments, _ := l.Mass.Principal(); {
		case moments.X < -rounding*moments.Z:
			r.note(r.linkElements[i].Child("inertial"), ImpossibleInertia, "link %q has a negative principal moment of inertia, %.6g", l.Name, moments.X)
		case moments.X+moments.Y < (1-rounding)*moments.Z:
			r.note(r.linkElements[i].Child("inertial"), ImpossibleInertia,
				"link %q has the principal moments %.6g, %.6g and %.6g, but no solid has one that is over the sum of the others", l.Name, moments.X, moments.Y, moments.Z)
		}
		if carried[i] += l.Mass.Mass; l.Joint < 0 {
			continue
		}
		j := &r.joints[l.Joint]
		if j.Parent >= 0 {
			carried[j.Parent] += carried[i]
		}
		if carried[i] == 0 && j.Type != Fixed && !j.Mimic {
			r.note(r.jointElements[l.Joint], Massless, "joint %q moves no mass", j.Name)
		}
	}
}
