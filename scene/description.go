package scene

import (
	"io"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/physics"
)

const formatVersion = 1

// Limits on a scene file, far above any real one.
const (
	maxFileSize = 256 << 20
	maxEntries  = 1 << 20 // in one list of shapes, bodies, joints or the like
	maxValues   = 1 << 25 // in one list of numbers or vectors
	maxNesting  = 32      // shapes within shapes
)

// A snapshot is tied to its scene by a hash of the scene's text as encode writes
// it. So a new field may go anywhere in these structs, but old ones keep their order.

// A Description is the content of a scene file. Each field has the name that it
// has in the file, and a nil or zero one takes its default.
type Description struct {
	_        [0]func()
	Version  int `is:"positive"`
	Gravity  *geom.Vec3
	Timestep float64 `is:"positive"`
	Sleep    *bool
	// Substeps is the least number of solver substeps in a step.
	Substeps int `is:"positive"`
	// PushSpeed is the fastest that overlapping bodies are moved apart.
	PushSpeed float64 `is:"positive"`
	Water     *Water
	Shapes    map[string]Shape
	Bodies    []Body
	Joints    []Joint
	// Ignore lists pairs of bodies that never collide.
	Ignore [][2]string
	Skins  []Skin
	Soft   []Soft

	Characters []Character
	Vehicles   []Vehicle
	Explosions []Explosion
	Robots     []Robot
	Levels     []Level
}

// Write writes the description as a scene file. Its numbers read back bit for bit.
func (d *Description) Write(w io.Writer) error {
	text, err := encode(d)
	if err != nil {
		return source{}.blame(err)
	}
	_, err = w.Write(text)
	return err
}

// WriteFile writes the description to a scene file, which appears whole or not at all.
func (d *Description) WriteFile(path string) error { return atomicfile.Write(path, d.Write) }

// Water fills all space under a plane.
type Water struct {
	_ [0]func()
	// Level is the surface's distance from the origin along Normal, which is +Y by default.
	Level       float64
	Normal      *geom.Vec3
	Density     float64 `is:"positive"`
	Drag        *float64
	AngularDrag *float64
	Flow        geom.Vec3
}

// A Body describes a rigid body. Its fields mean what they do in physics.BodyOptions.
type Body struct {
	_ [0]func()
	// Name is by default "body" and the body's place in the list.
	Name            string
	Shape           string `need:"*"`
	Motion          string `oneof:"dynamic static kinematic"`
	Position        geom.Vec3
	Rotation        geom.Quat
	Velocity        geom.Vec3
	AngularVelocity geom.Vec3

	Density      float64    `is:"positive"`
	Mass         float64    `is:"positive"`
	CenterOfMass *geom.Vec3 `called:"centre of mass"`
	Inertia      *geom.Mat3

	Friction           *float64
	Restitution        float64
	FrictionCombine    string `oneof:"yielding default multiply maximum minimum average"`
	RestitutionCombine string `oneof:"yielding default multiply maximum minimum average"`
	RollingResistance  float64
	SurfaceVelocity    geom.Vec3
	LinearDamping      float64
	AngularDamping     float64
	GravityScale       *float64
	Locked             []string `oneof:"moveX moveY moveZ turnX turnY turnZ"`

	// Layers are those that the body is in, from 0 to 31. The default is layer 0.
	Layers []int `is:"nonnegative"`
	// Mask lists the layers that it collides with. The default is all.
	Mask       []int `is:"nonnegative"`
	Sensor     bool
	Debris     bool
	LevelOnly  bool
	OneWay     geom.Vec3
	Sleep      *bool
	Asleep     bool
	Continuous *bool
	UserData   uint64
	ID         physics.BodyID
	Local      bool

	// Color is linear red, green and blue, from 0 to 1. It is only for show.
	Color  *[3]float64 `is:"fraction"`
	Breaks *Breaks
}

// A Skin ties the bones of a skinned glTF file to bodies, which are then drawn as that skin.
type Skin struct {
	_    [0]func()
	File string `need:"*"`
	// Scale, Rotation and Position, in that order, put the skin where its bodies are as the scene starts.
	Scale    float64 `is:"positive"`
	Position geom.Vec3
	Rotation geom.Quat
	// Bones gives bodies' names by bone name. A bone that is left out follows its parent.
	Bones map[string]string `need:"*"`
	// Aligned says that each body's own frame has the model's axes, and stands at the origin of the last
	// bone tied to it. The skin then goes wherever the bodies start, and has no Position or Rotation.
	Aligned bool
}
