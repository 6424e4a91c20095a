package levelio

import (
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/files/rigid"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/shape"
)

const (
	// sides is how many a tapered shape has round its axis, which leaves it 0.12% of the radius too thin.
	sides = 64
	// An endless plane reaches planeReach from its origin, and one with a single side is planeDepth thick.
	planeReach, planeDepth = 1e4, 100
)

func implicitShape(s *rigid.Shape, omi bool) (made *shape.Shape, err error) {
	switch s.Type {
	case "sphere":
		made, err = shape.Sphere(optional.Or(s.Radius, 0.5))
	case "box":
		made, err = box(s.Size)
	case "capsule", "cylinder":
		made, err = column(s, omi)
	case "plane":
		made, err = plane(s)
	default:
		return nil, fmt.Errorf("its shape is of the type %q, which is not known", s.Type)
	}
	if err != nil {
		return nil, fmt.Errorf("its %s: %w", s.Type, err)
	}
	return made, nil
}

func box(size rigid.Numbers) (*shape.Shape, error) {
	if size == nil {
		size = rigid.Numbers{1, 1, 1}
	} else if len(size) != 3 {
		return nil, fmt.Errorf("the size has %d numbers, not 3", len(size))
	}
	return shape.Box(size.Vec3().Scale(0.5))
}

func column(s *rigid.Shape, omi bool) (*shape.Shape, error) {
	radius, height, capsule := 0.25, 0.5, s.Type == "capsule"
	if omi {
		if radius, height = 0.5, 2; capsule && s.Radius == nil {
			height = 1
		}
	}
	radius, height = optional.Or(s.Radius, radius), optional.Or(s.Height, height)
	if omi && capsule && s.Radius != nil { // Godot's own form, whose height takes in the caps
		height = max(height-2*radius, 0)
	}
	bottom, top, half := optional.Or(s.RadiusBottom, radius), optional.Or(s.RadiusTop, radius), float64(height/2)
	switch {
	case !(min(bottom, top, height) >= 0):
		return nil, fmt.Errorf("the height is %v and the radii %v and %v: none may be negative", height, bottom, top)
	case bottom == top && capsule:
		return shape.Capsule(top, half)
	case bottom == top:
		return shape.Cylinder(top, half)
	case capsule:
		return taperedCapsule(bottom, top, half)
	case top == 0:
		return shape.Cone(bottom, half)
	case bottom == 0:
		cone, err := shape.Cone(top, half)
		if err != nil {
			return nil, err
		}
		return cone.Moved(geom.Pose{Rotation: geom.Quat{X: 1}})
	}
	return shape.Hull(appendRing(appendRing(nil, bottom, -half, sides), top, half, sides))
}

func appendRing(points []geom.Vec3, radius, y float64, count int) []geom.Vec3 {
	for i := range count {
		sin, cos := fmath.SinCos(float64(i) * 2 * math.Pi / float64(count))
		points = append(points, geom.Vec3{X: float64(radius * cos), Y: y, Z: float64(radius * sin)})
	}
	return points
}

// taperedCapsule grows by the lesser radius the hull of one centre and a ball about the other, so only that ball has facets.
func taperedCapsule(bottom, top, half float64) (*shape.Shape, error) {
	const rings = sides / 4
	wide, rest := math.Copysign(half, top-bottom), math.Abs(top-bottom)
	points := []geom.Vec3{{Y: -wide}, {Y: wide - rest}, {Y: wide + rest}}
	for ring := 1; ring < rings; ring++ {
		sin, cos := fmath.SinCos(float64(ring) * math.Pi / rings)
		points = appendRing(points, float64(rest*sin), wide+float64(rest*cos), 2*rings)
	}
	core, err := shape.Hull(points)
	if err != nil || min(bottom, top) == 0 {
		return core, err
	}
	ball, err := shape.Sphere(min(bottom, top))
	if err != nil {
		return nil, err
	}
	return shape.Sum(core, ball)
}

func plane(s *rigid.Shape) (*shape.Shape, error) {
	x, z := float64(optional.Or(s.SizeX, 2*planeReach)/2), float64(optional.Or(s.SizeZ, 2*planeReach)/2)
	if !(x > 0 && z > 0) {
		return nil, fmt.Errorf("the size is %v by %v: both must be above 0", 2*x, 2*z)
	}
	corners := []geom.Vec3{{X: -x, Z: -z}, {X: -x, Z: z}, {X: x, Z: z}, {X: x, Z: -z}}
	if s.DoubleSided || s.SizeX != nil || s.SizeZ != nil {
		return shape.Mesh(&mesh.Mesh{Vertices: corners, Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}}}, nil)
	}
	for _, corner := range corners[:4] {
		corners = append(corners, corner.With(1, -planeDepth))
	}
	return shape.Hull(corners)
}
