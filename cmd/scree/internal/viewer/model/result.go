package model

import (
	"context"
	"fmt"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

// A tool is one of the commands, with controls for its flags.
type tool interface {
	controls() []*stage.Control
	// heeds reports whether one of its controls bears on the result, as the others stand.
	heeds(c *stage.Control, m workshop.Model) bool
	// work takes the controls' values now, and returns what is to run in the background.
	work(s *subject) work
}

type work = func(ctx context.Context, progress func(done float64)) (*result, error)

// A result is what a tool made.
type result struct {
	// title heads its figures.
	title   string
	figures [][2]string
	// headline names those that matter most.
	headline []string
	pieces   []piece
	corners  []geom.Vec3
	// replaces hides the model. Mended, if not nil, is drawn in its place.
	replaces bool
	mended   *subject
	outputs  []output
}

func (r *result) add(name, value string) { r.figures = append(r.figures, [2]string{name, value}) }

func (r *result) addError(distance float64, s *subject) {
	r.add("Error", fmt.Sprintf("%.3g m (%.2f%%)", distance, 100*distance/s.found.Bounds.Size().Len()))
}

func (r *result) draw(p *stage.Picture, apart float64) {
	for _, piece := range r.pieces {
		piece.draw(p, apart)
	}
	for _, corner := range r.corners {
		p.Dot(corner, 6, stage.Teal)
	}
	for _, figure := range r.figures {
		p.Report(r.title, figure[0], figure[1])
	}
}

// A piece is one of several meshes that can be pulled apart.
type piece struct {
	geometry *stage.Geometry
	look     stage.Look
	bounds   geom.Box
	// outwards is from the foot of the model to the middle of the piece, so the lower ones stay above the ground.
	outwards geom.Vec3
}

// piecesOf gives each mesh that has no colours one of its own.
func piecesOf(meshes []*mesh.Mesh, whole geom.Box, style stage.Style) (pieces []piece) {
	for i, m := range meshes {
		p := piece{geometry: stage.OfMesh(m), look: stage.Look{Color: stage.Nth(i), Style: style}, bounds: m.Bounds()}
		if p.outwards = p.bounds.Center().Sub(whole.Center().With(1, whole.Min.Y)); p.geometry.Colored() {
			p.look.Color = stage.Own
		}
		pieces = append(pieces, p)
	}
	return pieces
}

func (p *piece) draw(picture *stage.Picture, apart float64) {
	picture.Add(p.geometry, geom.Pose{Position: p.outwards.Scale(apart)}, p.look)
}

func (p *piece) boundsAt(apart float64) geom.Box {
	return geom.Box{Min: p.bounds.Min.AddScaled(p.outwards, apart), Max: p.bounds.Max.AddScaled(p.outwards, apart)}
}
