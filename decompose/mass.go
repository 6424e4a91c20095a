package decompose

import (
	"context"
	"fmt"
	"github.com/scree3d/scree/csg"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"math"
)

// MassProperties returns those of the solid that m encloses, with overlapping pieces counted once,
// and whether they are exact. A mesh that is open or badly wound gets those of its repair. One that
// encloses nothing even then is taken for a sheet 0.1% of its size thick, so any mesh with area has
// mass.
func MassProperties(ctx context.Context, m *mesh.Mesh, density float64) (properties geom.MassProperties, exact bool, err error) {
	if !(density > 0) || math.IsInf(density, 1) {
		return properties, false, fmt.Errorf("the density is %v, not a positive number", density)
	}
	if err := m.Validate(); err != nil {
		return properties, false, err
	}
	properties, exact = weigh(ctx, bare(m), density)
	if err := ctx.Err(); err != nil {
		return geom.MassProperties{}, false, err
	}
	return properties, exact, nil
}

func weigh(ctx context.Context, m *mesh.Mesh, density float64) (properties geom.MassProperties, exact bool) {
	diagonal := m.Bounds().Size().Len()
	// Moving every vertex by a share of the diagonal changes the volume by up to that share of this.
	swept := m.Area() * diagonal
	if solid, err := csg.SelfUnion(ctx, m, nil); err == nil {
		if properties = solid.MassProperties(density); properties.Volume > 1e-9*swept {
			return properties, true
		}
	} else if ctx.Err() != nil {
		return properties, false
	}
	solid, _ := m.Repaired(nil)
	if united, err := csg.SelfUnion(ctx, solid, nil); err == nil {
		properties = united.MassProperties(density)
	} else {
		properties = m.MassProperties(density)
	}
	if properties.Volume > 1e-6*swept {
		return properties, false
	}
	if solid.Area() == 0 {
		solid = m
	}
	return sheetMass(solid, sheetThickness*diagonal, density), false
}

// sheetMass returns the sum of a thin prism about each triangle.
func sheetMass(m *mesh.Mesh, thickness, density float64) (sum geom.MassProperties) {
	for _, t := range m.Triangles {
		a, b, c := m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]]
		center, normal := centroid(a, b, c), b.Sub(a).Cross(c.Sub(a))
		volume := float64(normal.Len() / 2 * thickness)
		var spread geom.Mat3
		for _, arm := range [4]geom.Vec3{a.Sub(center), b.Sub(center), c.Sub(center), normal.Unit().Scale(thickness)} {
			spread = spread.Add(arm.Outer(arm))
		}
		mass := float64(volume * density)
		inertia := geom.IdentityMat3().Scale(spread.Trace()).Sub(spread).Scale(mass / 12)
		sum = sum.Add(geom.MassProperties{Volume: volume, Mass: mass, Center: center, Inertia: inertia})
	}
	return sum
}
