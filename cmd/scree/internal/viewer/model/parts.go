package model

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/decompose"
)

const (
	convexParts = "convex parts"
	// usualTolerance is that of package decompose, in hundredths of the model's size.
	usualTolerance = 1
)

type partsTool struct{ fit, parts, vertices, tolerance *stage.Control }

func newPartsTool() *partsTool {
	return &partsTool{
		fit:       stage.Menu("Made of", convexParts, append([]string{convexParts}, workshop.Fits...)...),
		parts:     stage.Slider("Most parts", workshop.DefaultMaxParts, 1, 128, 1, ""),
		vertices:  stage.Slider("Most vertices in a part", workshop.DefaultMaxVertices, 4, 256, 1, ""),
		tolerance: stage.Slider("Tolerance", usualTolerance, 0.1, 10, 0.1, "% of size"),
	}
}

func (t *partsTool) controls() []*stage.Control {
	return []*stage.Control{t.fit, t.parts, t.vertices, t.tolerance}
}

func (t *partsTool) heeds(c *stage.Control, _ workshop.Model) bool {
	return c == t.fit || t.fit.Text() == convexParts
}

func (t *partsTool) work(s *subject) work {
	var limits decompose.Options
	fit := strings.TrimPrefix(t.fit.Text(), convexParts)
	command := stage.Flags{"collider"}.Word("fit", fit, "")
	if fit == "" {
		limits.MaxParts, limits.MaxVertices = t.parts.Int(), t.vertices.Int()
		command = command.Number("max-parts", t.parts.Value, workshop.DefaultMaxParts).Number("max-vertices", t.vertices.Value, workshop.DefaultMaxVertices)
		if t.tolerance.Value != usualTolerance {
			limits.Tolerance = new(toThreeDigits(t.tolerance.Value / 100 * s.found.Bounds.Size().Len()))
			command = command.Number("tolerance", *limits.Tolerance, -1)
		}
	}
	return func(ctx context.Context, progress func(float64)) (*result, error) {
		surface, err := s.model.Surface()
		if err != nil {
			return nil, err
		}
		limits.Progress = progress
		collider, err := s.model.Cover(ctx, surface, fit, limits)
		if err != nil {
			return nil, err
		}
		return colliderResult(collider, s, command)
	}
}

func colliderResult(collider *workshop.Collider, s *subject, command stage.Flags) (*result, error) {
	parts, err := collider.Pieces()
	if err != nil {
		return nil, err
	}
	r, vertices := &result{title: "Collider", headline: []string{"Parts", "Error"}, replaces: collider.Parts != nil, pieces: piecesOf(parts, s.found.Bounds, stage.Outlined)}, 0
	for i, part := range collider.Parts {
		r.pieces[i].geometry, vertices = stage.Faceted(part), vertices+len(part.Vertices)
	}
	if r.add("Parts", strconv.Itoa(collider.Count())); r.replaces {
		r.add("Vertices", strconv.Itoa(vertices))
	} else {
		r.pieces[0].look = stage.Look{Color: stage.Teal, Style: stage.Glass}
	}
	if r.addError(collider.Error, s); !collider.Reached {
		r.add("Tolerance", "not reached")
	}
	writerFor := func(engine string) writer {
		return func(ctx context.Context, path string, density float64) ([]string, error) {
			weighed := *collider
			if workshop.CarriesMass(path, engine) {
				if _, err := weighed.Weigh(ctx, density, 0); err != nil {
					return nil, err
				}
			}
			return weighed.Write(path, engine, nil)
		}
	}
	r.outputs = slices.Concat(
		outputsAs([]string{"obj", "glb", "gltf", "urdf", "xml", "json"}, "-parts", command, writerFor("")),
		engineOutputs("", command, writerFor),
		[]output{{"GLB with physics", "-physics.glb", command.Word("engine", workshop.Khronos, ""), writerFor(workshop.Khronos)}})
	return r, nil
}
