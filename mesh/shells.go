package mesh

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/bvh"
	"github.com/scree3d/scree/internal/figures/surface"
)

// probeDirections line up with nothing that a person would model.
var probeDirections = [3]geom.Vec3{{X: 0.5377, Y: 0.7219, Z: 0.4357}, {X: -0.8133, Y: 0.3391, Z: 0.4729}, {X: 0.2713, Y: -0.4447, Z: -0.8537}}

// depth returns how many times a surface with no rim encloses p, which is negative if it is inside out.
// It counts the crossings of a ray. One through an edge miscounts, so any answer but 0 or 1 takes a vote of three.
func depth(index *surface.Index, p geom.Vec3) int {
	var counts [3]int
	for i, direction := range probeDirections {
		index.EachHit(p, direction, math.MaxFloat64, func(hit surface.Hit) {
			if hit.Back {
				counts[i]++
			} else {
				counts[i]--
			}
		})
		if counts[0] == 0 || counts[0] == 1 {
			return counts[0]
		}
	}
	slices.Sort(counts[:])
	return counts[1]
}

// probePoint returns a point of a triangle that is off its lines of symmetry, and its normal.
func (m *Mesh) probePoint(triangle int32) (point, normal geom.Vec3) {
	a, b, c := m.positions(m.Triangles[triangle])
	return a.AddScaled(b.Sub(a), 0.2957).AddScaled(c.Sub(a), 0.3821), m.areaVector(m.Triangles[triangle]).Unit()
}

// spread returns about count of the items, evenly spaced, or all if there are no more than that.
func spread(items []int32, count int) []int32 {
	var picked []int32
	for i := 0; i < len(items); i += max(len(items)/count, 1) {
		picked = append(picked, items[i])
	}
	return picked
}

// findBadShells looks to either side of the closed pieces for space that is enclosed twice or inside out. That finds
// the overlaps in which no triangles cross: nested pieces, and pieces that meet only along edges and in shared planes.
// It reports whether all of the solid is enclosed once, and the same way out.
func (m *Mesh) findBadShells(rim [][2]int32, negative bool, found *problemList) bool {
	const probesPerShell = 4096
	onRim := make([]bool, len(m.Vertices))
	for _, edge := range rim {
		onRim[edge[0]] = true
	}
	var shells [][]int32
	for _, piece := range m.componentTriangles() {
		isOpen := slices.ContainsFunc(piece, func(t int32) bool {
			return onRim[m.Triangles[t][0]] || onRim[m.Triangles[t][1]] || onRim[m.Triangles[t][2]]
		})
		if !isOpen {
			shells = append(shells, piece)
		} else if negative && m.shapeOf(piece).isNearlyClosedInsideOut() {
			found.add(InsideOut, 1, m.centroid(piece[0]))
		}
	}
	index := surface.New(m.Vertices, gatherRuns(m.Triangles, slices.Concat(shells...), 1))
	gap := 16 * roundingWidth(m.Bounds())
	enclosedOnce := true
	for _, shell := range shells {
		probes := spread(shell, probesPerShell)
		insideOut, overlaps := 0, false
		for _, t := range probes {
			point, normal := m.probePoint(t)
			front, back := depth(index, point.AddScaled(normal, gap)), depth(index, point.AddScaled(normal, -gap))
			low, high := min(front, back), max(front, back)
			if low < 0 {
				insideOut++
			}
			if (low < -1 || high > 1) && !overlaps {
				overlaps = true
				found.add(Overlap, 1, point)
			}
			enclosedOnce = enclosedOnce && !overlaps && (negative && high <= 0 || !negative && low >= 0)
		}
		if 2*insideOut > len(probes) {
			found.add(InsideOut, 1, m.centroid(shell[0]))
		}
	}
	return enclosedOnce
}

// isNearlyClosedInsideOut is false for a sheet such as a terrain, which has no inside to speak of.
func (m *Mesh) isNearlyClosedInsideOut() bool {
	solid := m.sealed()
	volume, certain := solid.volumeAbout(m.Bounds().Center())
	return certain && volume < 0 && solid.Area() < 1.25*m.Area()
}

// A shell is one connected piece of a mesh.
type shell struct {
	triangles []int32
	shape     *Mesh
	bounds    geom.Box
	volume    float64 // 0 if it encloses nothing
	index     *surface.Index
}

func (m *Mesh) shells() []shell {
	var shells []shell
	for _, triangles := range m.componentTriangles() {
		s := shell{triangles: triangles, shape: m.shapeOf(triangles)}
		s.bounds = s.shape.Bounds()
		if volume, certain := s.shape.sealed().volumeAbout(s.bounds.Center()); certain {
			s.volume = volume
		}
		shells = append(shells, s)
	}
	return shells
}

func (s *shell) contains(other *shell) bool {
	const probes = 32
	if math.Abs(other.volume) >= math.Abs(s.volume) || !s.bounds.ContainsBox(other.bounds) {
		return false
	}
	if s.index == nil {
		s.index = surface.New(s.shape.Vertices, s.shape.Triangles)
	}
	for i := 0; i < len(other.shape.Vertices); i += max(len(other.shape.Vertices)/probes, 1) {
		if !s.index.Contains(other.shape.Vertices[i]) {
			return false
		}
	}
	return true
}

// turnOutwards reverses each outermost shell that is inside out, along with all within it, so that cavities stay cavities.
func (m *Mesh) turnOutwards(fixed *problemList) {
	shells := m.shells()
	if !slices.ContainsFunc(shells, func(s shell) bool { return s.volume < 0 }) {
		return
	}
	boxes := make([]geom.Box, len(shells))
	for i, s := range shells {
		boxes[i] = s.bounds
	}
	tree := bvh.Build(boxes)
	var near []int32
	for i := range shells {
		outermost := &shells[i]
		near = tree.AppendOverlaps(near[:0], boxes[i])
		slices.Sort(near)
		for _, j := range near {
			if math.Abs(shells[j].volume) > math.Abs(outermost.volume) && shells[j].contains(&shells[i]) {
				outermost = &shells[j]
			}
		}
		if outermost.volume < 0 && (!outermost.shape.hasRim() || outermost.shape.isNearlyClosedInsideOut()) {
			fixed.add(InsideOut, 1, m.centroid(shells[i].triangles[0]))
			m.turnOver(shells[i].triangles)
		}
	}
}

// turnOver rewinds triangles in place, and reverses those of their normals that would then point inwards.
func (m *Mesh) turnOver(triangles []int32) {
	for _, t := range triangles {
		m.rewind(int(t))
		for corner := 3 * t; m.Normals != nil && corner < 3*t+3; corner++ {
			if m.Normals[corner].Dot(m.areaVector(m.Triangles[t])) < 0 {
				m.Normals[corner] = m.Normals[corner].Neg()
			}
		}
	}
}
