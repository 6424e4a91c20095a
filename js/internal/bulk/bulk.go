// Package bulk holds the calls that only JavaScript needs, where a call for each body is slow and a pointer is no key.
// Each becomes a method of the class of its first parameter.
package bulk

import (
	"errors"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

var errForeign = errors.New("the body belongs to another world")

// each returns what describe gives for each body. The list is good until the next call with that scratch.
func each[T any](w *physics.World, bodies []physics.Body, scratch *[]T, describe func(physics.Body) T) ([]T, error) {
	*scratch = (*scratch)[:0]
	for _, b := range bodies {
		switch {
		case !b.Valid():
			return nil, physics.ErrStale
		case b.World() != w:
			return nil, errForeign
		}
		*scratch = append(*scratch, describe(b))
	}
	return *scratch, nil
}

var (
	poses      [][7]float64
	velocities [][6]float64
	matrices   [][16]float32
)

// Poses returns seven numbers for each body: the x, y and z of its position, and the x, y, z and w of its rotation.
func Poses(w *physics.World, bodies []physics.Body) ([][7]float64, error) {
	return each(w, bodies, &poses, func(b physics.Body) [7]float64 {
		pose := b.Pose()
		p, q := pose.Position, pose.Rotation
		return [7]float64{p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W}
	})
}

// Velocities returns six numbers for each body: its velocity, and its angular velocity.
func Velocities(w *physics.World, bodies []physics.Body) ([][6]float64, error) {
	return each(w, bodies, &velocities, func(b physics.Body) [6]float64 {
		v, spin := b.Velocity(), b.AngularVelocity()
		return [6]float64{v.X, v.Y, v.Z, spin.X, spin.Y, spin.Z}
	})
}

// Matrices returns each body's pose as a 4 x 4 matrix, column by column, as WebGL and three.js take it.
func Matrices(w *physics.World, bodies []physics.Body) ([][16]float32, error) {
	return each(w, bodies, &matrices, func(b physics.Body) [16]float32 {
		pose := b.Pose()
		turn, m := pose.Rotation.Mat3(), [16]float32{15: 1}
		for i, column := range [4]geom.Vec3{turn.Column(0), turn.Column(1), turn.Column(2), pose.Position} {
			m[4*i], m[4*i+1], m[4*i+2] = float32(column.X), float32(column.Y), float32(column.Z)
		}
		return m
	})
}

// Corners returns the x, y and z of three corners for each triangle of the shape's surface, ready for a vertex buffer.
// The tolerance is that of Tessellate.
func Corners(s *shape.Shape, tolerance float64) ([][3]float32, error) {
	m, err := s.Tessellate(tolerance)
	if err != nil {
		return nil, err
	}
	corners := make([][3]float32, 0, 3*len(m.Triangles))
	for _, triangle := range m.Triangles {
		for _, v := range triangle {
			corners = append(corners, narrowed(m.Vertices[v]))
		}
	}
	return corners, nil
}
