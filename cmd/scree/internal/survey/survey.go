// Package survey measures and diagnoses a model. A mesh that stands in many places is looked at once.
package survey

import (
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/bvh"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// Unchecked counts the copies of meshes whose bounds meet, and which were too many to check against each other.
const Unchecked mesh.ProblemKind = "uncheckedCopies"

const (
	// spareTriangles is how many are made by copying, beyond those that the file stores. They take about a second.
	spareTriangles = 250_000
	maxTriangles   = 500_000_000
)

// A Result describes a whole model.
type Result struct {
	mesh.Diagnosis
	Triangles int
	Bounds    geom.Box
	Area      float64
	Mass      geom.MassProperties
	// Points have the model's convex hull.
	Points []geom.Vec3
	// SolidParts, if not zero, says that the problems lie between this many parts, each a clean solid, as in a collider.
	SolidParts int
}

// Mesh surveys one mesh, which has been diagnosed.
func Mesh(m *mesh.Mesh, diagnosis mesh.Diagnosis, density float64) Result {
	mass := m.MassProperties(density)
	if mass.Volume == 0 && slices.ContainsFunc(diagnosis.Problems, func(p mesh.Problem) bool { return p.Kind == mesh.TwoSidedTriangle }) {
		// The two sides cancel, so the outer one alone is the better estimate.
		outside, _ := m.Repaired(nil)
		mass = outside.MassProperties(density)
	}
	return Result{diagnosis, len(m.Triangles), m.Bounds(), m.Area(), mass, m.Vertices, 0}
}

func sizeOf(m *mesh.Mesh) int64 { return int64(max(len(m.Triangles), len(m.Vertices)/3, 1)) }

// IsWorthSharing reports whether making one mesh of the instances would take many more triangles than their meshes have.
func IsWorthSharing(instances []model.Instance) bool {
	seen, copied := map[*mesh.Mesh]bool{}, int64(0)
	for i := range instances {
		if surface := instances[i].Surface; seen[surface] {
			copied += sizeOf(surface)
		} else {
			seen[surface] = true
		}
	}
	return copied > spareTriangles
}

// A prototype is a mesh, surveyed in its own space.
type prototype struct {
	Result
	surface *mesh.Mesh
}

// Instances surveys each mesh once, and adds up its copies. Those whose bounds meet are
// made one mesh and surveyed together if they are few, and otherwise reported as [Unchecked].
func Instances(instances []model.Instance, density float64) (Result, error) {
	total := int64(0)
	for i := range instances {
		if total += sizeOf(instances[i].Surface); total > maxTriangles {
			return Result{}, fmt.Errorf("the scene comes to over %d triangles with every copy of a mesh counted, which is the limit", maxTriangles)
		}
	}
	prototypes, boxes := map[*mesh.Mesh]*prototype{}, make([]geom.Box, len(instances))
	sum := Result{Diagnosis: mesh.Diagnosis{Closed: true, Exact: true}, Bounds: geom.EmptyBox()}
	var outline outliner
	for i, in := range instances {
		if prototypes[in.Surface] == nil {
			m := (&mesh.Mesh{Vertices: in.Surface.Vertices, Triangles: in.Surface.Triangles}).Welded(0)
			p := &prototype{Mesh(m, m.Diagnose(), density), m}
			p.Points, prototypes[in.Surface] = extremes(p.Points), p
		}
		boxes[i] = outline.add(prototypes[in.Surface].Points, in.Transform)
		if !(boxes[i].Min.Abs().Max(boxes[i].Max.Abs()).MaxComponent() <= math.MaxFloat32) || !in.Transform.Linear.IsFinite() || !in.Transform.Offset.IsFinite() {
			return Result{}, fmt.Errorf("nodes[%d] stands beyond the limit of %.2g", in.Node, math.MaxFloat32)
		}
		sum.Bounds = sum.Bounds.Include(boxes[i].Min).Include(boxes[i].Max)
		outline.prune()
	}
	sum.Points = extremes(outline.points)

	var crowd []model.Instance
	isCrowded := crowded(boxes)
	for i, in := range instances {
		if isCrowded[i] {
			crowd = append(crowd, in)
		}
	}
	isTooMany := IsWorthSharing(crowd)
	for i, in := range instances {
		if isTooMany || !isCrowded[i] {
			sum.add(prototypes[in.Surface].placed(in.Transform))
		}
	}
	if isTooMany {
		at := boxes[slices.Index(isCrowded, true)].Center()
		sum.Exact, sum.Problems = false, append(sum.Problems, mesh.Problem{Kind: Unchecked, Count: len(crowd), At: at})
	} else if crowd != nil {
		meshes, err := model.Expand(crowd)
		if err != nil {
			return Result{}, err
		}
		m := mesh.Join(meshes...).Welded(0)
		sum.add(Mesh(m, m.Diagnose(), density))
	}
	return sum, nil
}

// crowded returns whether each box meets another. If finding out would take long, it says that all do.
func crowded(boxes []geom.Box) []bool {
	meets, tree, work := make([]bool, len(boxes)), bvh.Build(boxes), 0
	var near []int32
	for i, box := range boxes {
		if meets[i] {
			continue
		}
		near = tree.AppendOverlaps(near[:0], box)
		if work += len(near); work > 100*len(boxes)+spareTriangles {
			return slices.Repeat([]bool{true}, len(boxes))
		}
		for _, other := range near {
			if int(other) != i && box.Overlaps(boxes[other]) {
				meets[i], meets[other] = true, true
			}
		}
	}
	return meets
}

// add takes in the counts, the area, the mass and the problems of a separate piece.
func (r *Result) add(piece Result) {
	r.Vertices, r.Components, r.Triangles = r.Vertices+piece.Vertices, r.Components+piece.Components, r.Triangles+piece.Triangles
	r.Closed, r.Exact, r.Area, r.Mass = r.Closed && piece.Closed, r.Exact && piece.Exact, r.Area+piece.Area, r.Mass.Add(piece.Mass)
	r.Problems = Merged(r.Problems, piece.Problems, geom.IdentityAffine())
}

// Merged adds problems that are found in a mesh that stands somewhere to a list that has each kind once.
func Merged(list, more []mesh.Problem, place geom.Affine) []mesh.Problem {
	for _, p := range more {
		if i := slices.IndexFunc(list, func(other mesh.Problem) bool { return other.Kind == p.Kind }); i >= 0 {
			list[i].Count += p.Count
		} else {
			p.At = place.Apply(p.At)
			list = append(list, p)
		}
	}
	return list
}

// placed returns the survey of the prototype's image, but for its bounds and points.
func (p *prototype) placed(a geom.Affine) Result {
	r, swell := p.Result, math.Abs(a.Linear.Det())
	r.Problems, r.Exact, r.Area = Merged(nil, r.Problems, a), r.Exact && swell > 0, p.areaUnder(a.Linear)

	// It is the covariance of the mass that a linear map carries along, and not the inertia.
	identity := geom.IdentityMat3()
	covariance := identity.Scale(r.Mass.Inertia.Trace() / 2).Sub(r.Mass.Inertia)
	covariance = a.Linear.Mul(covariance).Mul(a.Linear.Transpose()).Scale(swell)
	r.Mass = geom.MassProperties{
		Volume: float64(swell * r.Mass.Volume), Mass: float64(swell * r.Mass.Mass),
		Center: a.Apply(r.Mass.Center), Inertia: identity.Scale(covariance.Trace()).Sub(covariance),
	}
	return r
}

func (p *prototype) areaUnder(linear geom.Mat3) float64 {
	products := linear.Transpose().Mul(linear)
	square := products.Trace() / 3
	if uneven := products.Sub(geom.IdentityMat3().Scale(square)); uneven.X.Len()+uneven.Y.Len()+uneven.Z.Len() <= 1e-13*square {
		return float64(square * p.Area)
	}
	image := mesh.Mesh{Vertices: make([]geom.Vec3, len(p.surface.Vertices)), Triangles: p.surface.Triangles}
	for i, v := range p.surface.Vertices {
		image.Vertices[i] = linear.MulVec(v)
	}
	return image.Area()
}
