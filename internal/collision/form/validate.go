package form

import (
	"fmt"

	"github.com/scree3d/scree/geom"
)

// Validate reports a friction or a restitution that is out of range.
func (m Material) Validate() error {
	if !(m.Friction >= 0 && m.Friction <= MaxCoordinate) {
		return fmt.Errorf("the friction is %v: it must be 0 or more", m.Friction)
	}
	if !(m.Restitution >= 0 && m.Restitution <= 1) {
		return fmt.Errorf("the restitution is %v: it must be from 0 to 1", m.Restitution)
	}
	return nil
}

// Validate reports a grid that does not describe a height field.
func (g *Grid) Validate() error {
	switch {
	case !(g.Width > 0 && g.Depth > 0 && g.Width <= MaxCoordinate && g.Depth <= MaxCoordinate):
		return fmt.Errorf("the size is %v by %v: both must be above 0 and within %g", g.Width, g.Depth, MaxCoordinate)
	case g.Columns < 2 || g.Rows < 2:
		return fmt.Errorf("the resolution is %d by %d: it must be at least 2 by 2", g.Columns, g.Rows)
	case g.Columns > maxGridPoints/g.Rows:
		return fmt.Errorf("the resolution is %d by %d, and the limit is %d points", g.Columns, g.Rows, maxGridPoints)
	case len(g.Heights) != g.Columns*g.Rows:
		return fmt.Errorf("there are %d heights, and a resolution of %d by %d needs %d", len(g.Heights), g.Columns, g.Rows, g.Columns*g.Rows)
	}
	for i, height := range g.Heights {
		if !InRange(geom.Vec3{Y: height}) {
			return fmt.Errorf("height %d is %v: it must be finite and within %g", i, height, MaxCoordinate)
		}
	}
	return nil
}

const maxGridPoints = 4097 * 4097

// ValidateMaterials reports materials that do not fit a number of triangles.
func (s *Surface) ValidateMaterials(triangles int) error {
	for i, material := range s.Materials {
		if err := material.Validate(); err != nil {
			return fmt.Errorf("material %d: %w", i, err)
		}
	}
	if s.TriangleMaterials != nil && len(s.TriangleMaterials) != triangles {
		return fmt.Errorf("%d triangles are given a material, but there are %d", len(s.TriangleMaterials), triangles)
	}
	for i, material := range s.TriangleMaterials {
		if material < -1 || int(material) >= len(s.Materials) {
			return fmt.Errorf("triangle %d has material %d, but there are %d", i, material, len(s.Materials))
		}
	}
	return nil
}
