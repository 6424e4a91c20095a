package model

import (
	"context"
	"fmt"
	"strconv"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/meshio"
)

// The limits that a hull can have, in the order of their choice on the page.
const (
	limitVertices = iota
	limitPlanes
	limitNothing
)

type hullTool struct{ limit, most, enclose *stage.Control }

func newHullTool() *hullTool {
	return &hullTool{
		limit:   stage.Choice("Limit", limitVertices, "Vertices", "Planes", "None"),
		most:    stage.Slider("At most", 32, 4, 200, 1, ""),
		enclose: stage.Switch("Enclose every point", false),
	}
}

func (t *hullTool) controls() []*stage.Control { return []*stage.Control{t.limit, t.most, t.enclose} }

func (t *hullTool) heeds(c *stage.Control, _ workshop.Model) bool {
	return c == t.limit || t.limit.Int() == limitVertices || t.limit.Int() == limitPlanes && c == t.most
}

func (t *hullTool) work(s *subject) work {
	var o hull.Options
	switch t.limit.Int() {
	case limitVertices:
		o.MaxVertices, o.Enclose = t.most.Int(), t.enclose.On()
	case limitPlanes:
		o.MaxPlanes = t.most.Int()
	}
	command := stage.Flags{"hull"}.Number("max-vertices", float64(o.MaxVertices), 0).Number("max-planes", float64(o.MaxPlanes), 0).Toggle("enclose", o.Enclose)
	return func(context.Context, func(float64)) (*result, error) {
		h, err := hull.New(s.mesh.Vertices, &o)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.model.Path, err)
		}
		surface := h.Mesh()
		r := &result{title: "Hull", headline: []string{"Vertices", "Planes", "Error"}, pieces: []piece{{geometry: stage.Faceted(surface), look: stage.Look{Color: stage.Teal, Style: stage.Glass}}}}
		const mostCorners = 256
		if len(h.Vertices) <= mostCorners {
			r.corners = h.Vertices
		}
		r.add("Vertices", strconv.Itoa(len(h.Vertices)))
		r.add("Planes", strconv.Itoa(len(h.Faces)))
		r.add("Volume", stage.Number(h.Volume(), "m³"))
		r.addError(h.Error, s)
		r.outputs = outputsAs(meshExtensions, "-hull", command, func(_ context.Context, path string, _ float64) ([]string, error) {
			return nil, meshio.WriteFile(path, surface)
		})
		return r, nil
	}
}
