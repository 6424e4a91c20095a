package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/csg"
	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/fracture"
)

type piecesTool struct{ count, pattern, seed *stage.Control }

func newPiecesTool() *piecesTool {
	return &piecesTool{
		count:   stage.Slider("Cells", 12, 2, 200, 1, ""),
		pattern: stage.Menu("Pattern", "", workshop.Patterns.Names()...),
		seed:    stage.Slider("Seed", 0, 0, 50, 1, ""),
	}
}

func (t *piecesTool) controls() []*stage.Control { return []*stage.Control{t.count, t.pattern, t.seed} }

func (t *piecesTool) heeds(*stage.Control, workshop.Model) bool { return true }

func (t *piecesTool) work(s *subject) work {
	o := fracture.Options{Pieces: t.count.Int(), Seed: uint64(t.seed.Int()), Pattern: workshop.Patterns[t.pattern.Int()].Value}
	command := stage.Flags{"fracture"}.Number("pieces", t.count.Value, 0).Word("pattern", t.pattern.Text(), workshop.Patterns[0].Name).Number("seed", t.seed.Value, 0)
	return func(ctx context.Context, progress func(float64)) (*result, error) {
		surface, err := s.model.Surface()
		if err != nil {
			return nil, err
		}
		o.Progress = progress
		pieces, err := fracture.Mesh(ctx, surface, &o)
		if _, isOpen := errors.AsType[*csg.OpenError](err); isOpen {
			err = errors.New("only a closed solid can be broken: choose Repair, download the result, and open that")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.model.Path, err)
		}
		r := &result{title: "Pieces", headline: []string{"Pieces"}, replaces: true, pieces: piecesOf(pieces, s.found.Bounds, stage.Solid)}
		if !s.colored { // The material of the cut faces is all that they have.
			for i := range r.pieces {
				r.pieces[i].look.Color = stage.Nth(i)
			}
		}
		r.add("Pieces", strconv.Itoa(len(pieces)))
		writerFor := func(engine string) writer {
			return func(ctx context.Context, path string, _ float64) ([]string, error) {
				nodes, _, err := workshop.PieceNodes(ctx, pieces, engine, decompose.Options{MaxParts: 1})
				if err != nil {
					return nil, err
				}
				return workshop.WriteParts(path, nodes)
			}
		}
		r.outputs = slices.Concat(outputsAs(meshExtensions, "-pieces", command, writerFor("")), engineOutputs("-pieces", command, writerFor))
		return r, nil
	}
}
