package meshio

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/table"
	"github.com/scree3d/scree/mesh"
)

func parsePoints(text []byte) (content, error) {
	m := &mesh.Mesh{}
	err := table.ParsePoints(text, func(p geom.Vec3) error {
		if !inRange(p) {
			return outOfRange(p)
		}
		push(&m.Vertices, p)
		return nil
	})
	return &flatModel{mesh: m}, err
}
