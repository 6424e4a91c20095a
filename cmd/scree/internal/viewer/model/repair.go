package model

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/scree3d/scree/cmd/scree/internal/survey"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

type repairTool struct{ flatten, keepOpen, keepOverlaps *stage.Control }

func newRepairTool() *repairTool {
	return &repairTool{stage.Switch("One solid of all the nodes", false), stage.Switch("Leave holes open", false), stage.Switch("Leave overlaps", false)}
}

func (t *repairTool) controls() []*stage.Control {
	return []*stage.Control{t.flatten, t.keepOpen, t.keepOverlaps}
}

func (t *repairTool) heeds(c *stage.Control, m workshop.Model) bool {
	return c != t.flatten || m.KeepsTree(meshio.GLB, workshop.RepairOptions{})
}

func (t *repairTool) work(s *subject) work {
	o := workshop.RepairOptions{Flatten: t.flatten.On() && t.heeds(t.flatten, s.model), KeepOpen: t.keepOpen.On(), KeepOverlaps: t.keepOverlaps.On()}
	command := stage.Flags{"repair"}.Toggle("flatten", o.Flatten).Toggle("keep-open", o.KeepOpen).Toggle("keep-overlaps", o.KeepOverlaps)
	repair, extensions := repairWhole, meshExtensions
	if s.model.KeepsTree(meshio.GLB, o) {
		repair, extensions = repairEach, treeExtensions
	}
	return func(ctx context.Context, _ func(float64)) (*result, error) {
		mended, write, err := repair(ctx, s.model, o)
		if err != nil {
			return nil, err
		}
		mended.color = stage.Sage
		r := &result{title: "Repair", headline: []string{"Closed", "Volume"}, replaces: true, mended: mended, outputs: outputsAs(extensions, "-repair", command, write)}
		r.compare(s, mended)
		return r, nil
	}
}

func repairWhole(ctx context.Context, m workshop.Model, o workshop.RepairOptions) (*subject, writer, error) {
	repair, err := m.Repair(ctx, o)
	if err != nil {
		return nil, nil, err
	}
	write := func(_ context.Context, path string, _ float64) ([]string, error) {
		format, _ := meshio.FormatOf(path)
		return workshop.WriteParts(path, repair.Parts(format))
	}
	return newSubject(repair.Mesh, survey.Mesh(repair.Mesh, repair.Diagnosis, workshop.DefaultDensity)), write, nil
}

// repairEach shows a file that it has written, as the command reports on one.
func repairEach(ctx context.Context, m workshop.Model, o workshop.RepairOptions) (mended *subject, write writer, err error) {
	err = stage.InScratch(func(folder string) error {
		repair, err := m.RepairEach(ctx, filepath.Join(folder, "repair.glb"), o)
		if err == nil {
			mended, err = measure(repair.Written)
		}
		return err
	})
	return mended, func(ctx context.Context, path string, _ float64) ([]string, error) {
		repair, err := m.RepairEach(ctx, path, o)
		if err != nil {
			return nil, err
		}
		return repair.Dropped, nil
	}, err
}

// compare gives each kind of fault by its count before and after. The count of what was mended would be
// a third number, since joining cracks closes some holes and dropping sheets opens others.
func (r *result) compare(before, after *subject) {
	r.add("Closed", yesOrNo(after.found.Closed))
	r.add("Volume", after.estimate(after.found.Mass.Volume, "m³"))
	count := func(s *subject, kind mesh.ProblemKind) int {
		if i := slices.IndexFunc(s.found.Problems, func(p mesh.Problem) bool { return p.Kind == kind }); i >= 0 {
			return s.found.Problems[i].Count
		}
		return 0
	}
	// The picture lists a figure once, however often it is given.
	for _, problem := range slices.Concat(before.found.Problems, after.found.Problems) {
		r.add(spell(problem.Kind), fmt.Sprintf("%d, now %d", count(before, problem.Kind), count(after, problem.Kind)))
	}
}
