package statics

import (
	"math"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
)

var unlimited = Limits{Stress: Stress{math.Inf(1), math.Inf(1), math.Inf(1)}, Endurance: 1}

func rectangle(center, normal, u, v geom.Vec3) *Section {
	var p Patch
	p.Add([]geom.Vec3{center.Sub(u).Sub(v), center.Add(u).Sub(v), center.Add(u).Add(v), center.Sub(u).Add(v)})
	s, _ := p.Section(normal, 0)
	return &s
}

// grid is boxes of a size, held where the first along an axis begin, each with a unit weight.
func grid(counts [3]int, size geom.Vec3, held int, without func(x, y, z int) bool) *Frame {
	f := &Frame{Cells: make([]Site, 1), Loads: make([]Screw, 1)}
	numbers := map[[3]int]int32{}
	for i := range counts[0] * counts[1] * counts[2] {
		at := [3]int{i % counts[0], i / counts[0] % counts[1], i / counts[0] / counts[1]}
		if without != nil && without(at[0], at[1], at[2]) {
			continue
		}
		center := geom.Vec3{X: float64(at[0]) + 0.5, Y: float64(at[1]) + 0.5, Z: float64(at[2]) + 0.5}.Mul(size)
		cell := int32(len(f.Cells))
		numbers[at], f.Cells, f.Loads = cell, append(f.Cells, Site{cell, center, 1, 0.1}), append(f.Loads, ForceAt(geom.Vec3{Y: -1}, center))
		for axis := range 3 {
			before := at
			before[axis]--
			if other := numbers[before]; other != 0 || axis == held && at[axis] == 0 {
				half := func(k int) geom.Vec3 { return geom.Vec3{}.With(k%3, size.At(k%3)/2) }
				s := rectangle(center.Sub(half(axis)), half(axis).Unit(), half(axis+1), half(axis+2))
				f.Bonds = append(f.Bonds, Bond{A: other, B: cell, Section: s, Limits: &unlimited, Stiffness: s.Area / size.At(axis)})
			}
		}
	}
	f.Moves = make([]Screw, len(f.Cells))
	return f
}

func TestASectionHasTheStressOfBeamTheory(t *testing.T) {
	u, v := geom.Vec3{X: 0.3}, geom.Vec3{Y: 0.1}
	var disc Patch
	for i := range 24 {
		disc.Points = append(disc.Points, geom.QuatFromAxisAngle(geom.Vec3{Z: 1}, float64(i)*math.Pi/12).Rotate(u))
	}
	disc.Ends = []int{24}
	round, _ := disc.Section(geom.Vec3{Z: 1}, 0)
	square := rectangle(geom.Vec3{Z: 5}, geom.Vec3{Z: 1}, u, v)
	for _, test := range []struct {
		section *Section
		load    Screw
		want    Stress
	}{
		{square, Screw{Linear: geom.Vec3{Z: -12}}, Stress{0, 100, 0}},
		{square, Screw{Linear: geom.Vec3{X: 12}}, Stress{0, 0, 100}},
		{square, Screw{geom.Vec3{Z: 6}, geom.Vec3{X: 0.4}}, Stress{150, 50, 0}},
		{&round, Screw{Angular: geom.Vec3{X: 0.6, Y: 0.8}.Scale(100 * math.Pi * 0.027 / 4)}, Stress{100, 100, 0}},
	} {
		got := test.section.Stress(&test.load)
		if math.Abs(got.Tension-test.want.Tension)+math.Abs(got.Compression-test.want.Compression)+math.Abs(got.Shear-test.want.Shear) > 10 {
			t.Errorf("%v gives %v, want %v", test.load, got, test.want)
		}
	}
}

var grids = map[string]func(func(x, y, z int) bool) *Frame{
	"wall": func(w func(x, y, z int) bool) *Frame {
		return grid([3]int{40, 40, 1}, geom.Vec3{X: 0.4, Y: 0.2, Z: 0.2}, 1, w)
	},
	"plate": func(w func(x, y, z int) bool) *Frame {
		return grid([3]int{30, 1, 30}, geom.Vec3{X: 0.8, Y: 0.2, Z: 0.8}, 0, w)
	},
	"block": func(w func(x, y, z int) bool) *Frame {
		return grid([3]int{9, 12, 9}, geom.Vec3{X: 1, Y: 1, Z: 1}, 0, w)
	},
}

// stressError returns how far a solved frame's stresses are from the direct solver's, as a share of the greatest.
func stressError(f *Frame) float64 {
	f.Read()
	got := slices.Clone(f.Readings)
	f.solver.direct.factor(len(f.Cells), f.solver.edges, nil)
	f.solver.direct.solve(f.Moves, f.Loads)
	f.Read()
	var worst, most float64
	for i, want := range f.Readings {
		worst, most = max(worst, math.Abs(got[i].Compression-want.Compression), math.Abs(got[i].Tension-want.Tension)), max(most, want.Compression)
	}
	return worst / most
}

func TestMultigridAgreesWithTheDirectSolver(t *testing.T) {
	for name, build := range grids {
		f := build(func(x, y, z int) bool { return x%9 == 4 && (y+z)%7 == 3 })
		steps, done := f.Solve(100)
		if off := stressError(f); !done || steps > 40 || off > 0.02 {
			t.Errorf("%s: after %d steps the stress is off by %g of the greatest", name, steps, off)
		}
	}
}

func TestACutIsSolvedFromTheAnswerBeforeIt(t *testing.T) {
	for name, build := range grids {
		whole, before := build(nil), map[geom.Vec3]Screw{}
		whole.Solve(100)
		for i, cell := range whole.Cells[1:] {
			before[cell.At] = whole.Moves[i+1]
		}
		for _, hole := range [][4]int{{1, 3, 1, 12}, {4, 5, 2, 2}, {6, 0, 1, 1}, {15, 15, 2, 2}, {5, 20, 8, 1}} { // a corner and a size
			f := build(func(x, y, z int) bool {
				return x >= hole[0] && x < hole[0]+hole[2] && y+z >= hole[1] && y+z < hole[1]+hole[3]
			})
			for i, cell := range f.Cells {
				f.Moves[i] = before[cell.At]
			}
			steps, done := f.Solve(100)
			if off := stressError(f); !done || off > 0.03 {
				t.Errorf("%s without %v: after %d steps the stress is off by %g of the greatest", name, hole, steps, off)
			}
		}
	}
}
