// Package rigid is the physics of a glTF file: the JSON of KHR_physics_rigid_bodies and KHR_implicit_shapes, into
// which that of the OMI_physics extensions is read too, and a writer of the first two.
package rigid

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
)

// The names of the Khronos extensions.
const (
	BodiesExtension = "KHR_physics_rigid_bodies"
	ShapesExtension = "KHR_implicit_shapes"
)

// An Index is a place in a list. glTF allows it to be spelt as 3.0.
type Index int

// UnmarshalJSON takes any whole number that an int32 holds.
func (i *Index) UnmarshalJSON(text []byte) error {
	var x float64
	if json.Unmarshal(text, &x) != nil || x != math.Trunc(x) || math.Abs(x) > math.MaxInt32 {
		return fmt.Errorf("%.40s is not an index", text)
	}
	*i = Index(x)
	return nil
}

// Item returns list[index], or an error in the terms of the file.
func Item[T any](list []T, name string, index Index) (*T, error) {
	if index < 0 || int(index) >= len(list) {
		return nil, fmt.Errorf("there is no %s[%d]: the file has %d", name, index, len(list))
	}
	return &list[index], nil
}

// Numbers are a vector or a quaternion, or nil.
type Numbers []float64

// Vec3 returns the first three, or zero.
func (n Numbers) Vec3() geom.Vec3 {
	if len(n) < 3 {
		return geom.Vec3{}
	}
	return geom.Vec3{X: n[0], Y: n[1], Z: n[2]}
}

// Quat returns the rotation, or none.
func (n Numbers) Quat() geom.Quat {
	if len(n) < 4 {
		return geom.Quat{W: 1}
	}
	return geom.Quat{X: n[0], Y: n[1], Z: n[2], W: n[3]}.Unit()
}

func (n Numbers) check(name string, want int) error {
	if n != nil && len(n) != want {
		return fmt.Errorf("%s has %d numbers, not %d", name, len(n), want)
	}
	return nil
}

// Tables are the lists that nodes refer to.
type Tables struct {
	Shapes    []Shape    `json:"shapes,omitempty"`
	Materials []Material `json:"physicsMaterials,omitempty"`
	Filters   []Filter   `json:"collisionFilters,omitempty"`
	Joints    []Joint    `json:"physicsJoints,omitempty"`
	// OMI says that the defaults are those of the OMI extensions.
	OMI bool `json:"-"`
}

// Shape is an implicit shape, or in OMI's extensions also a mesh.
type Shape struct {
	Type string
	Measures
}

// Measures are the parameters of a shape of any type.
type Measures struct {
	Size         Numbers  `json:"size,omitempty"`
	Radius       *float64 `json:"radius,omitempty"`
	RadiusBottom *float64 `json:"radiusBottom,omitempty"`
	RadiusTop    *float64 `json:"radiusTop,omitempty"`
	Height       *float64 `json:"height,omitempty"`
	SizeX        *float64 `json:"sizeX,omitempty"`
	SizeZ        *float64 `json:"sizeZ,omitempty"`
	DoubleSided  bool     `json:"doubleSided,omitempty"`
	Mesh         *Index   `json:"mesh,omitempty"`
	IsTrigger    bool     `json:"isTrigger,omitempty"`
}

// MarshalJSON puts the measures under the name of the type.
func (s Shape) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]any{"type": s.Type, s.Type: s.Measures})
}

// UnmarshalJSON also takes measures that stand beside the type, as in OMI_collider.
func (s *Shape) UnmarshalJSON(text []byte) error {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(text, &members); err != nil {
		return err
	}
	if json.Unmarshal(members["type"], &s.Type) != nil {
		return fmt.Errorf("the shape %.60s has no type", text)
	}
	if err := json.Unmarshal(text, &s.Measures); err != nil || members[s.Type] == nil {
		return err
	}
	return json.Unmarshal(members[s.Type], &s.Measures)
}

// Material is how a collider rubs and bounces.
type Material struct {
	StaticFriction     *float64 `json:"staticFriction,omitempty"`
	DynamicFriction    *float64 `json:"dynamicFriction,omitempty"`
	Restitution        float64  `json:"restitution"`
	FrictionCombine    string   `json:"frictionCombine,omitempty"`
	RestitutionCombine string   `json:"restitutionCombine,omitempty"`
}

// Filter says what a collider is, and what it meets.
type Filter struct {
	Systems        []string `json:"collisionSystems,omitempty"`
	CollideWith    []string `json:"collideWithSystems,omitempty"`
	NotCollideWith []string `json:"notCollideWithSystems,omitempty"`
}

// Joint is the limits and drives between two frames.
type Joint struct {
	Limits []Limit `json:"limits,omitempty"`
	Drives []Drive `json:"drives,omitempty"`
}

// Limit bounds an offset or an angle on one axis, or its size over two or three.
type Limit struct {
	LinearAxes  []Index  `json:"linearAxes,omitempty"`
	AngularAxes []Index  `json:"angularAxes,omitempty"`
	Min         *float64 `json:"min,omitempty"`
	Max         *float64 `json:"max,omitempty"`
	Stiffness   *float64 `json:"stiffness,omitempty"`
	Damping     float64  `json:"damping,omitempty"`
}

// Drive is a spring and a damper on one axis.
type Drive struct {
	Type           string   `json:"type"`
	Mode           string   `json:"mode"`
	Axis           Index    `json:"axis"`
	MaxForce       *float64 `json:"maxForce,omitempty"`
	PositionTarget float64  `json:"positionTarget"`
	VelocityTarget float64  `json:"velocityTarget"`
	Stiffness      float64  `json:"stiffness"`
	Damping        float64  `json:"damping"`
}

// Node is the physics of one node.
type Node struct {
	Motion   *Motion   `json:"motion,omitempty"`
	Collider *Collider `json:"collider,omitempty"`
	Trigger  *Collider `json:"trigger,omitempty"`
	Joint    *JointUse `json:"joint,omitempty"`
	// Tables are what its indices refer to.
	Tables *Tables `json:"-"`
}

// Motion makes a node a body.
type Motion struct {
	// Type is OMI's: "static", "kinematic" or "dynamic". Reading fills it in for Khronos too.
	Type               string   `json:"type,omitempty"`
	IsKinematic        bool     `json:"isKinematic,omitempty"`
	Mass               *float64 `json:"mass,omitempty"`
	CenterOfMass       Numbers  `json:"centerOfMass,omitempty"`
	InertiaDiagonal    Numbers  `json:"inertiaDiagonal,omitempty"`
	InertiaOrientation Numbers  `json:"inertiaOrientation,omitempty"`
	LinearVelocity     Numbers  `json:"linearVelocity,omitempty"`
	AngularVelocity    Numbers  `json:"angularVelocity,omitempty"`
	GravityFactor      *float64 `json:"gravityFactor,omitempty"`
}

// Collider is a node's collider or its trigger.
type Collider struct {
	Geometry *Geometry `json:"geometry,omitempty"`
	// Shape is OMI's way to give a Geometry. Reading moves it there.
	Shape    *Index  `json:"shape,omitempty"`
	Nodes    []Index `json:"nodes,omitempty"`
	Material *Index  `json:"physicsMaterial,omitempty"`
	Filter   *Index  `json:"collisionFilter,omitempty"`
}

// Geometry is one of an implicit shape, the meshes at and below a node, and a mesh.
type Geometry struct {
	Shape      *Index `json:"shape,omitempty"`
	Node       *Index `json:"node,omitempty"`
	Mesh       *Index `json:"mesh,omitempty"`
	ConvexHull bool   `json:"convexHull,omitempty"`
}

// JointUse joins its node's frame to that of another.
type JointUse struct {
	ConnectedNode   *Index `json:"connectedNode,omitempty"`
	Joint           *Index `json:"joint,omitempty"`
	EnableCollision bool   `json:"enableCollision,omitempty"`
	// Between, if not nil, is the nodes of two bodies that both hold the frame of the joint's own node.
	Between *[2]Index `json:"-"`
}
