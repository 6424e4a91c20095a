package robot

import (
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/mesh"
)

// WriteURDF writes a robot of one link, with a collision element for each part and an explicit
// inertial. URDF has no capsule, so one is written as a cylinder and two spheres.
func (b *Body) WriteURDF(path string, options *WriteOptions) error {
	if err := b.check(); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	out := newOutput(path, options)
	stem := out.stem(b.label())
	link := newTag("link", "name", b.label()).with(urdfInertial(b.MassProperties))
	if v := b.Visual; v != nil {
		file := out.addMesh(stem+"_visual", &mesh.Mesh{Vertices: v.Vertices, Triangles: v.Triangles, Normals: v.Normals})
		link = link.with(newTag("visual").with(urdfGeometry(newTag("mesh", "filename", file))))
	}
	return out.write(fileOf(newTag("robot", "name", b.label()).with(link.with(slices.Concat(b.urdfCollisions(out, stem)...)...))))
}

// urdfCollisions returns the elements of each part, and then of each primitive.
func (b *Body) urdfCollisions(out *output, stem string) (collisions [][]tag) {
	count := 0
	add := func(children ...tag) {
		last := &collisions[len(collisions)-1]
		*last = append(*last, newTag("collision", "name", partName(stem, count)).with(children...))
		count++
	}
	for i, part := range b.Parts {
		collisions = append(collisions, nil)
		add(urdfGeometry(newTag("mesh", "filename", out.addMesh(partName(stem, i), part))))
	}
	for _, p := range b.Primitives {
		collisions = append(collisions, nil)
		origin, sphere := urdfOrigin(reach(p), alongZ(p)), urdfGeometry(newTag("sphere", "radius", number(p.Radius)))
		switch {
		case p.Kind == decompose.Box:
			add(origin, urdfGeometry(newTag("box", "size", vector(0, p.HalfExtents.Scale(2)))))
		case isRound(p):
			add(origin, sphere)
		default:
			add(origin, urdfGeometry(newTag("cylinder", "radius", number(p.Radius), "length", number(2*p.HalfHeight))))
			if p.Kind == decompose.Capsule {
				for _, end := range [2]float64{-p.HalfHeight, p.HalfHeight} {
					add(urdfOrigin(reach(p), geom.Pose{Position: p.Pose.Apply(geom.Vec3{Y: end})}), sphere)
				}
			}
		}
	}
	return collisions
}

func urdfGeometry(figure tag) tag { return newTag("geometry").with(figure) }

func urdfInertial(m geom.MassProperties) tag {
	return newTag("inertial").with(urdfCenter(m), newTag("mass", "value", number(m.Mass)), urdfInertia(m))
}

func urdfCenter(m geom.MassProperties) tag {
	return urdfOrigin(gyration(m), geom.Pose{Position: m.Center})
}

func urdfInertia(m geom.MassProperties) tag {
	i := withMargin(m).Inertia
	product := func(x float64) string { return numbers(i.Trace(), x) }
	return newTag("inertia", "ixx", number(i.X.X), "ixy", product(i.X.Y), "ixz", product(i.X.Z),
		"iyy", number(i.Y.Y), "iyz", product(i.Y.Z), "izz", number(i.Z.Z))
}

func urdfOrigin(scale float64, pose geom.Pose) tag {
	return newTag("origin", "xyz", vector(scale, pose.Position), "rpy", vector(1, rollPitchYaw(pose.Rotation)))
}

// rollPitchYaw returns the turns about the fixed X, Y and Z, in that order, that make up q. The yaw
// is undone before the others are found, so that they make up for any error in it near the poles.
func rollPitchYaw(q geom.Quat) geom.Vec3 {
	m, yaw := q.Unit().Mat3(), 0.0
	if math.Abs(m.X.X)+math.Abs(m.Y.X) > 1e-14 {
		yaw = fmath.Atan2(m.Y.X, m.X.X)
	}
	m = geom.QuatFromAxisAngle(geom.Vec3{Z: 1}, -yaw).Mat3().Mul(m)
	return geom.Vec3{X: fmath.Atan2(-m.Y.Z, m.Y.Y), Y: fmath.Atan2(-m.Z.X, m.X.X), Z: yaw}
}

func fromRollPitchYaw(angles geom.Vec3) (q geom.Quat) {
	for axis := range 3 {
		q = geom.QuatFromAxisAngle(geom.Vec3{}.With(axis, 1), angles.At(axis)).Mul(q)
	}
	return q
}
