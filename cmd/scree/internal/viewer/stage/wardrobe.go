package stage

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

// A Wardrobe makes geometries of meshes that stand in many places. Those that are stretched alike share one.
type Wardrobe map[outfit]Placed

type outfit struct {
	mesh *mesh.Mesh
	// stretch is rounded, since that of two copies differs in the last bits as they are turned.
	stretch [6]float32
}

// Placed is a geometry at a pose.
type Placed struct {
	Geometry *Geometry
	Pose     geom.Pose
	Colored  bool
}

// Place returns what draws the image of a mesh, which must never change.
func (w Wardrobe) Place(m *mesh.Mesh, at geom.Affine) Placed {
	// A map is a turn after a stretch that is upper triangular.
	x := at.Linear.Column(0).Unit()
	z := x.Cross(at.Linear.Column(1)).Unit()
	back := geom.Mat3{X: x, Y: z.Cross(x), Z: z}
	if !(back.Det() > 0.5) { // It is flat.
		g := OfMesh(m.Transformed(at))
		return Placed{Geometry: g, Colored: g.Colored()}
	}
	stretch := back.Mul(at.Linear)
	size := stretch.X.Len() + stretch.Y.Len() + stretch.Z.Len()
	key := outfit{mesh: m}
	for i, entry := range [...]float64{stretch.X.X, stretch.X.Y, stretch.X.Z, stretch.Y.Y, stretch.Y.Z, stretch.Z.Z} {
		key.stretch[i] = float32(entry + float64(16*size))
	}
	placed, known := w[key]
	if !known {
		placed.Geometry = OfMesh(m.Transformed(geom.Affine{Linear: stretch}))
		placed.Colored = placed.Geometry.Colored()
		w[key] = placed
	}
	placed.Pose = geom.Pose{Position: at.Offset, Rotation: geom.QuatFromMat3(back.Transpose())}
	return placed
}
