package model

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/scree3d/scree/cmd/scree/internal/survey"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

// A subject is a mesh that has been measured, and made ready to draw.
type subject struct {
	model workshop.Model
	mesh  *mesh.Mesh
	// found is at the default density.
	found survey.Result
	// core is what the camera frames.
	core     geom.Box
	arrows   [3]geom.Vec3
	badEdges []geom.Segment

	own *stage.Geometry
	// plain leaves out the file's normals and colours, which could hide what is wrong with it.
	plain               func() *stage.Geometry
	colored, hasOwnLook bool
	color               stage.Color
	// parts is nil for a file that is one thing.
	parts []piece
}

// measure surveys a model as scree inspect does.
func measure(m workshop.Model) (*subject, error) {
	whole, err := m.Points()
	if err != nil {
		return nil, err
	}
	found, err := m.Survey(workshop.DefaultDensity, false)
	if err != nil {
		return nil, err
	}
	s := newSubject(whole, found)
	if parts := m.Parts(); len(parts) <= mostListed {
		s.parts = piecesOf(parts, found.Bounds, stage.Solid)
	}
	s.model = m
	return s, nil
}

func newSubject(m *mesh.Mesh, found survey.Result) *subject {
	s := &subject{mesh: m, found: found, core: stage.Core(m.Vertices), own: stage.OfMesh(m), color: stage.Sand}
	s.plain = sync.OnceValue(func() *stage.Geometry { return stage.OfMesh(&mesh.Mesh{Vertices: m.Vertices, Triangles: m.Triangles}) })
	s.colored = s.own.Colored()
	s.hasOwnLook = s.colored || m.Normals != nil
	if len(m.Triangles) > 0 {
		s.arrows, s.badEdges = principalArrows(m, found.Mass), badEdges(m)
	}
	return s
}

// faults leaves out what is only the meeting of sound parts.
func (s *subject) faults() []mesh.Problem {
	if s.found.SolidParts > 0 || len(s.mesh.Triangles) == 0 {
		return nil
	}
	return s.found.Problems
}

type subjectLook struct {
	own, wire, faults bool
	apart             float64
}

func (s *subject) draw(p *stage.Picture, how subjectLook) {
	style := stage.Solid
	if how.wire {
		style = stage.Outlined
	}
	switch {
	case s.parts != nil && (how.apart > 0 || s.found.SolidParts > 0 && how.own):
		for _, part := range s.parts {
			part.look.Style = style
			part.draw(p, how.apart)
		}
		return
	case !how.own:
		p.Add(s.plain(), geom.Pose{}, stage.Look{Color: s.color, Style: style})
	case s.colored:
		p.Add(s.own, geom.Pose{}, stage.Look{Color: stage.Own, Style: style})
	default:
		p.Add(s.own, geom.Pose{}, stage.Look{Color: s.color, Style: style})
	}
	if len(s.mesh.Triangles) == 0 {
		const mostDots = 100_000
		for i := 0; i < len(s.mesh.Vertices); i += 1 + len(s.mesh.Vertices)/mostDots {
			p.Dot(s.mesh.Vertices[i], 3, stage.Clay)
		}
	}
	if how.faults && len(s.faults()) > 0 {
		for _, edge := range s.badEdges {
			p.Line(edge.A, edge.B, 2.5, stage.Red)
		}
		for _, problem := range s.faults() {
			p.Dot(problem.At, 10, stage.Red)
			p.Label(problem.At, spell(problem.Kind))
		}
	}
}

var axisColors = [3]stage.Color{stage.Clay, stage.Green, stage.Blue}

// principalArrows returns the axes of inertia, each long enough to come out of the mesh.
func principalArrows(m *mesh.Mesh, mass geom.MassProperties) (arrows [3]geom.Vec3) {
	_, axes := mass.Principal()
	for axis := range arrows {
		direction, reach := axes.Mat3().Column(axis), 0.0
		if direction.At(direction.Abs().MaxAxis()) < 0 {
			direction = direction.Neg()
		}
		for _, v := range m.Vertices {
			reach = max(reach, v.Sub(mass.Center).Dot(direction))
		}
		arrows[axis] = direction.Scale(reach + float64(m.Bounds().Size().Len()/12))
	}
	return arrows
}

func (s *subject) drawAxes(p *stage.Picture) {
	if mass := s.found.Mass; mass.Mass > 0 {
		for axis, color := range axisColors {
			p.Arrow(mass.Center, s.arrows[axis], color)
		}
		p.Dot(mass.Center, 11, stage.Ink)
	}
}

// estimate says "about" before a figure that the mesh's faults make inexact.
func (s *subject) estimate(value float64, unit string) string {
	if s.found.Exact {
		return stage.Number(value, unit)
	}
	return "about " + stage.Number(value, unit)
}

func yesOrNo(holds bool) string {
	if holds {
		return "yes"
	}
	return "no"
}

func (s *subject) report(p *stage.Picture, density float64) {
	size, mass := s.found.Bounds.Size(), s.found.Mass
	p.Report("Model", "Size", stage.Vector(size, 0, "m"))
	if len(s.mesh.Triangles) == 0 {
		p.Report("Model", "Points", strconv.Itoa(len(s.mesh.Vertices)))
		return
	}
	if mass.Mass > 0 {
		mass = mass.WithMass(mass.Volume * density)
	}
	p.Report("Model", "Volume", s.estimate(mass.Volume, "m³"))
	p.Report("Model", "Mass", s.estimate(mass.Mass, "kg"))
	p.Report("Model", "Area", stage.Number(s.found.Area, "m²"))
	p.Report("Model", "Triangles", strconv.Itoa(s.found.Triangles))
	if count := cmp.Or(s.found.SolidParts, len(s.parts)); count > 0 {
		p.Report("Model", "Parts", strconv.Itoa(count))
	}
	if s.found.SolidParts > 0 {
		p.Report("Model", "Faults", "none in any part")
	} else if p.Report("Model", "Closed", yesOrNo(s.found.Closed)); len(s.faults()) == 0 {
		p.Report("Model", "Faults", "none")
	}
	for _, problem := range s.faults() {
		p.ReportKeyed("Faults", spell(problem.Kind), strconv.Itoa(problem.Count), stage.Red)
	}
	group := fmt.Sprintf("At %g kg/m³", density)
	p.Report(group, "Centre", stage.Vector(mass.Center, size.Len(), "m"))
	moments, _ := mass.Principal()
	for axis, color := range axisColors {
		p.ReportKeyed(group, "Inertia", stage.Number(moments.At(axis), "kg m²"), color)
	}
}

// spell turns "selfIntersection" into "Self intersection".
func spell(kind mesh.ProblemKind) string {
	var words strings.Builder
	for i, letter := range kind {
		switch {
		case i == 0:
			letter = unicode.ToUpper(letter)
		case unicode.IsUpper(letter):
			words.WriteByte(' ')
			letter = unicode.ToLower(letter)
		}
		words.WriteRune(letter)
	}
	return words.String()
}
