package csg

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/solids/arrange"
	"github.com/scree3d/scree/mesh"
)

// Cut returns the parts of m behind the plane and in front of it, both capped. Either
// may have no triangles, or several pieces.
func Cut(ctx context.Context, m *mesh.Mesh, plane geom.Plane, options *Options) (behind, front *mesh.Mesh, err error) {
	solid, knife, err := prepareCut(ctx, m, plane)
	if err != nil {
		return nil, nil, err
	}
	var halves [2]*mesh.Mesh
	var errs [2]error
	jobs.For(options.threads(), 2, func(_, i int) {
		halves[i], errs[i] = arrange.Combine(ctx, solid, knife, [2]arrange.Operation{arrange.Intersection, arrange.Difference}[i], arrange.CutAndMapped)
	})
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, nil, err
	}
	return halves[0], halves[1], nil
}

// Section returns the outlines of the caps that [Cut] makes: where the plane has solid
// on both sides. Seen from the front, they run counter-clockwise, and holes clockwise.
func Section(ctx context.Context, m *mesh.Mesh, plane geom.Plane, _ *Options) ([][]geom.Vec3, error) {
	solid, knife, err := prepareCut(ctx, &mesh.Mesh{Vertices: m.Vertices, Triangles: m.Triangles}, plane)
	if err != nil {
		return nil, err
	}
	behind, err := arrange.Combine(ctx, solid, knife, arrange.Intersection, arrange.Cut)
	if err != nil {
		return nil, err
	}
	return capOutlines(behind), nil
}

func prepareCut(ctx context.Context, m *mesh.Mesh, plane geom.Plane) (solid, knife *arrange.Operand, err error) {
	length := plane.Normal.Len()
	if sum := length + plane.Offset; length == 0 || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return nil, nil, fmt.Errorf("the cutting plane needs a finite offset and a normal that is not zero, not %v", plane)
	}
	if solid, err = prepare(ctx, m, 0, "the mesh"); err != nil {
		return nil, nil, err
	}
	if solid.Bounds().Size() == (geom.Vec3{}) {
		return solid, arrange.Empty(), nil
	}
	plane = geom.Plane{Normal: plane.Normal.Unit(), Offset: plane.Offset / length}
	knife, err = prepare(ctx, halfSpace(plane, solid.Bounds()), 1, "the cutting plane")
	return solid, knife, err
}

// halfSpace returns a tetrahedron that holds just what of bounds is behind the plane.
// The cut is one triangle, and so exactly flat.
func halfSpace(plane geom.Plane, bounds geom.Box) *mesh.Mesh {
	radius := bounds.Size().Len()
	center := plane.Project(bounds.Center())
	if plane.Normal.Abs().MaxComponent() == 1 {
		axis := plane.Normal.Abs().MaxAxis()
		center = center.With(axis, plane.Offset*plane.Normal.At(axis))
	}
	if distance := plane.SignedDistance(bounds.Center()); math.Abs(distance) > float64(0.6*radius) {
		center = bounds.Center().AddScaled(plane.Normal, -math.Copysign(0.6*radius, distance))
	}
	x, y := plane.Normal.Basis()
	corner := func(u, v float64) geom.Vec3 { return center.AddScaled(x, u*radius).AddScaled(y, v*radius) }
	return &mesh.Mesh{
		Vertices:  []geom.Vec3{corner(2.6, -1.5), corner(0, 3), corner(-2.6, -1.5), center.AddScaled(plane.Normal, -3*radius)},
		Triangles: [][3]int32{{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}},
	}
}

// capOutlines returns the rim of the triangles that have a material, as simple loops.
func capOutlines(m *mesh.Mesh) (loops [][]geom.Vec3) {
	var edges [][2]int32
	inCap := map[[2]int32]bool{}
	for i, material := range m.TriangleMaterials {
		if t := m.Triangles[i]; material >= 0 {
			for k, from := range t {
				edge := [2]int32{from, t[(k+1)%3]}
				edges, inCap[edge] = append(edges, edge), true
			}
		}
	}
	leaving := map[int32][]int32{}
	for _, edge := range edges {
		if !inCap[[2]int32{edge[1], edge[0]}] {
			leaving[edge[0]] = append(leaving[edge[0]], edge[1])
		}
	}
	depth := map[int32]int{} // one more than a vertex's place on the path
	for _, edge := range edges {
		var path []int32
		for at := edge[0]; len(leaving[at]) > 0; {
			path = append(path, at)
			depth[at] = len(path)
			at, leaving[at] = leaving[at][0], leaving[at][1:]
			if start := depth[at] - 1; start >= 0 {
				var loop []geom.Vec3
				for _, v := range path[start:] {
					loop, depth[v] = append(loop, m.Vertices[v]), 0
				}
				loops, path = append(loops, loop), path[:start]
			}
		}
	}
	return loops
}
