package robot

import (
	"fmt"
	"slices"
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/base/spelling"
	"github.com/scree3d/scree/internal/robots/multibody"
)

// ModelOptions adjust [ReadModel]. Nil or zero means the defaults.
type ModelOptions struct {
	_ [0]func()
	ReadOptions
	// SRDF is the path of the file that gives the robot's groups and states, and the links that never collide.
	SRDF string
	// Floating puts a floating joint, named "root", before the root link.
	Floating bool
	// Gravity is in the URDF's axes, and (0, 0, -9.81) if nil.
	Gravity *geom.Vec3
}

// A Model is a robot's links and joints. It never changes, and any number of goroutines may use it.
//
// A configuration, q, has a number for each of [Model.Coordinates]. So do its velocities, accelerations and forces.
type Model struct {
	name        string
	links       []LinkInfo
	joints      []JointInfo
	coordinates []Coordinate
	linkPlaces  map[string]int
	tree        *multibody.Tree
	geometry    *geometry
	semantics   semantics
	problems    []Problem
	// solidAbove has, for each body of the tree, the nearest above it that has a collision shape, or else the root.
	solidAbove []int
	welds      []weld

	building sync.Mutex
	builds   map[build][]part
}

func init() { multibody.Of = func(model any) *multibody.Tree { return model.(*Model).tree } }

// LinkInfo describes a link.
type LinkInfo struct {
	_    [0]func()
	Name string
	// Joint is the place in [Model.Joints] of the one that carries it, or -1 for a root that is fixed.
	Joint int
	// Mass is in the link's frame.
	Mass geom.MassProperties
}

// JointType is a joint's type, as a URDF spells it.
type JointType string

// The types of joint.
const (
	Fixed      JointType = "fixed"
	Revolute   JointType = "revolute"
	Continuous JointType = "continuous"
	Prismatic  JointType = "prismatic"
	// Planar has the coordinates NAME.x and NAME.y, across its axis, and NAME.angle about it.
	Planar JointType = "planar"
	// Floating has the coordinates NAME.x, NAME.y and NAME.z, and then NAME.yaw, NAME.pitch and NAME.roll.
	Floating JointType = "floating"
)

// Limits bound a coordinate. Where there is none, it is infinite.
type Limits struct {
	_            [0]func()
	Lower, Upper float64
	// Velocity and Effort are the greatest speed, and force or torque.
	Velocity, Effort float64
}

// JointInfo describes a joint.
type JointInfo struct {
	_    [0]func()
	Name string
	Type JointType
	// Parent and Child are places in [Model.Links]. The joint of a floating root has the parent -1.
	Parent, Child int
	// Origin is the child's frame in the parent's while the joint is at zero. Axis is in that frame, and has length one.
	Origin geom.Pose
	Axis   geom.Vec3
	Limits
	Damping, Friction float64
	// Coordinate is the first of its own, its leader's if it is a mimic, or -1 if it is fixed.
	Coordinate int
	// A Mimic's position is Offset plus Multiplier times its coordinate. For other joints those are 0 and 1.
	Mimic              bool
	Multiplier, Offset float64
}

// A Coordinate is one number of a configuration. It has the name of its joint, unless that has several.
type Coordinate struct {
	_    [0]func()
	Name string
	// Joint is a place in [Model.Joints].
	Joint int
	// Angular says that it is in radians, and not in metres.
	Angular bool
	Limits
}

// Name returns the robot's.
func (m *Model) Name() string { return m.name }

// Links returns the links, the root first and each before its children. The caller must not change them.
func (m *Model) Links() []LinkInfo { return m.links }

// Joints returns the joints in the order of their children. The caller must not change them.
func (m *Model) Joints() []JointInfo { return m.joints }

// Coordinates returns what each number of a configuration is. The caller must not change them.
func (m *Model) Coordinates() []Coordinate { return m.coordinates }

// Link returns the place of the link with a name, or an error that suggests the nearest.
func (m *Model) Link(name string) (int, error) {
	if i, ok := m.linkPlaces[name]; ok {
		return i, nil
	}
	return 0, spelling.Unknown("link", name, namesOf(m.links, func(l LinkInfo) string { return l.Name }))
}

// Coordinate returns the place of the coordinate with a name, or an error that says why there is none.
func (m *Model) Coordinate(name string) (int, error) {
	if i := slices.IndexFunc(m.coordinates, func(c Coordinate) bool { return c.Name == name }); i >= 0 {
		return i, nil
	}
	switch j := m.jointNamed(name); {
	case j == nil:
		return 0, spelling.Unknown("joint", name, namesOf(m.coordinates, func(c Coordinate) string { return c.Name }))
	case j.Type == Fixed:
		return 0, fmt.Errorf("joint %q is fixed", name)
	case j.Mimic:
		return 0, fmt.Errorf("joint %q mimics %q: name that one", name, m.coordinates[j.Coordinate].Name)
	default:
		return 0, fmt.Errorf("joint %q has several coordinates, such as %q: name one", name, m.coordinates[j.Coordinate].Name)
	}
}

func (m *Model) jointNamed(name string) *JointInfo {
	if i := slices.IndexFunc(m.joints, func(j JointInfo) bool { return j.Name == name }); i >= 0 {
		return &m.joints[i]
	}
	return nil
}

func namesOf[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}

// Neutral returns a new configuration with each coordinate as near to zero as its limits allow.
func (m *Model) Neutral() []float64 {
	q := make([]float64, len(m.coordinates))
	for i, c := range m.coordinates {
		q[i] = fmath.Clamp(0, c.Lower, c.Upper)
	}
	return q
}

// CheckLimits returns an error that names the first coordinate that is outside its limits.
func (m *Model) CheckLimits(q []float64) error {
	if err := m.checkState("positions", q); err != nil {
		return err
	}
	for i, c := range m.coordinates {
		if q[i] < c.Lower || q[i] > c.Upper {
			return fmt.Errorf("joint %q is at %v, outside its limits of %v to %v", c.Name, q[i], c.Lower, c.Upper)
		}
	}
	return nil
}
