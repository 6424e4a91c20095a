// Package model is the stage of one model: how it looks, its measures and faults, and what the commands make of it.
package model

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// A Show is what is drawn with the model.
type Show int

// The things to show, in the order of their choice on the page.
const (
	ShowAlone Show = iota
	ShowHull
	ShowParts
	ShowRepaired
	ShowPieces
)

// Options say how a model is first shown.
type Options struct {
	Show Show
	// Density is that of water if zero.
	Density float64
	// Settings are those that the user has changed since.
	Settings stage.Settings
	// Generated says that no file holds the model, so no command could read it.
	Generated bool
}

// Stage shows a model, which may be only points.
type Stage struct {
	ctx       context.Context
	generated bool

	form                             form
	show, spread                     *stage.Control
	axes, faults, wire, ownMaterials *stage.Control
	// tools has one for each [Show] but the first.
	tools []tool

	subject   *subject
	measuring stage.Job[*subject]
	result    *result
	working   stage.Job[*result]
	failure   error
}

// Open measures a model. Work in the background ends with ctx.
func Open(ctx context.Context, m workshop.Model, o Options) (*Stage, error) {
	overlay := func(label string, on bool) *stage.Control { return stage.Switch(label, on).In("Overlays") }
	s := &Stage{
		ctx: ctx, generated: o.Generated, form: newForm(m, cmp.Or(o.Density, workshop.DefaultDensity)),
		show:   stage.Choice("Show", int(o.Show), "Model", "Hull", "Parts", "Repair", "Pieces"),
		spread: stage.Slider("Pull apart", 0, 0, 100, 1, "%"),
		axes:   overlay("Centre and axes of inertia", o.Show == ShowAlone), faults: overlay("Faults", true),
		wire: overlay("Wireframe", false), ownMaterials: overlay("Own materials and normals", true),
		tools: []tool{newHullTool(), newPartsTool(), newRepairTool(), newPiecesTool()},
	}
	o.Settings.Apply(s.controls())
	stage.Changed(s.controls()...)
	var err error
	if s.subject, err = measure(s.form.model()); err != nil {
		return nil, err
	}
	s.start()
	return s, nil
}

// OfMesh is [Open] for a mesh that has been generated.
func OfMesh(ctx context.Context, name string, m *mesh.Mesh, show Show) (*Stage, error) {
	var text bytes.Buffer
	if err := meshio.Write(&text, meshio.OBJ, m); err != nil {
		return nil, err
	}
	file, err := meshio.Decode(&text)
	if err != nil {
		return nil, err
	}
	return Open(ctx, workshop.Of(file, name, workshop.Reading{}), Options{Show: show, Generated: true})
}

// tool returns the one that is chosen, or nil.
func (s *Stage) tool() tool {
	if s.show.Int() == int(ShowAlone) {
		return nil
	}
	return s.tools[s.show.Int()-1]
}

// pieces are what can be pulled apart.
func (s *Stage) pieces() []piece {
	if s.result != nil {
		return s.result.pieces
	}
	return s.subject.parts
}

func (s *Stage) apart() float64 {
	if len(s.pieces()) < 2 {
		return 0
	}
	return s.spread.Value / 100
}

// View implements [stage.Stage].
func (s *Stage) View() stage.View {
	bounds, size := s.subject.core, s.subject.core.Size().Len()
	if apart := s.apart(); apart > 0 {
		for _, piece := range s.pieces() {
			bounds = bounds.Union(piece.boundsAt(apart))
		}
	}
	return stage.View{Bounds: bounds.Grown(float64(size / 16)), Ground: s.subject.found.Bounds.Min.Y - float64(size/500), Formats: s.outputs().Formats()}
}

func (s *Stage) controls() []*stage.Control {
	controls := []*stage.Control{s.show}
	for _, t := range s.tools {
		controls = append(controls, t.controls()...)
	}
	return slices.Concat(controls, []*stage.Control{s.spread}, s.form.controls(), []*stage.Control{s.axes, s.faults, s.wire, s.ownMaterials})
}

// Controls implements [stage.Stage].
func (s *Stage) Controls() []*stage.Control {
	for _, t := range s.tools {
		for _, c := range t.controls() {
			c.Hidden = t != s.tool() || !t.heeds(c, s.subject.model)
		}
	}
	s.spread.Hidden, s.ownMaterials.Hidden = len(s.pieces()) < 2, !s.subject.hasOwnLook
	return s.controls()
}

// Advance implements [stage.Stage].
func (s *Stage) Advance(float64) (bool, error) {
	if stage.Changed(s.show) {
		s.result = nil
		s.start()
	}
	if t := s.tool(); t != nil && stage.Changed(t.controls()...) {
		s.start()
	}
	if s.form.readingChanged() {
		m := s.form.model()
		s.working.Cancel()
		s.measuring.Start(s.ctx, func(context.Context, func(float64)) (*subject, error) { return measure(m) })
	}
	busy := s.busy()
	if measured, ready, err := s.measuring.Poll(); err != nil {
		s.failure = err
	} else if ready {
		s.subject, s.result = measured, nil
		s.start()
	}
	if made, ready, err := s.working.Poll(); ready {
		s.result, s.failure = made, err
	}
	return busy, nil
}

func (s *Stage) busy() bool { return s.measuring.Busy() || s.working.Busy() }

// start begins to work out what the controls ask for.
func (s *Stage) start() {
	s.failure = nil
	if t := s.tool(); t != nil {
		s.working.Start(s.ctx, t.work(s.subject))
	} else {
		s.working.Cancel()
	}
}

// Close stops the work in the background.
func (s *Stage) Close() { s.working.Cancel() }

// Draw implements [stage.Stage].
func (s *Stage) Draw(p *stage.Picture) error {
	if s.busy() {
		p.Busy, p.Progress = "Working", s.working.Progress()
	}
	if s.failure != nil {
		p.Fault = s.failure.Error()
	}
	look := subjectLook{own: s.ownMaterials.On(), wire: s.wire.On(), faults: s.faults.On(), apart: s.apart()}
	drawn := s.subject
	if r := s.result; r != nil {
		if r.draw(p, look.apart); r.replaces {
			drawn = r.mended
		}
	}
	if drawn != nil {
		drawn.draw(p, look)
	}
	if s.axes.On() && look.apart == 0 {
		s.subject.drawAxes(p)
	}
	s.subject.report(p, s.form.density())
	if s.result != nil {
		p.Headline(s.result.title, s.result.headline...)
	} else {
		p.Headline("Model", "Size", "Mass")
	}
	return nil
}
