package elastic

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// Method says how a body is stepped. Its values are stored in snapshots.
type Method uint8

// The methods.
const (
	Projected Method = iota // XPBD in substeps
	Implicit                // backward Euler
	Explicit                // symplectic Euler
)

// Settings are a body's options, with the defaults filled in.
type Settings struct {
	Method        Method
	Substeps      int32 // 0: chosen from the stiffness
	MaxIterations int32
	Tolerance     float64
	Damping       float64
	Friction      float64
	Thickness     float64
	GravityScale  float64
	Wind          geom.Vec3
	AirDrag       float64
	TearStrain    float64
	SelfCollision bool
	SoftCollision bool
	NoSleep       bool
	Layers, Mask  uint32
}

// A Pin holds a vertex at a point of the world or of a rigid body.
type Pin struct {
	Vertex   int32
	Attached bool
	Rigid    uint64
	Point    geom.Vec3 // in the rigid body's frame if attached
	Force    geom.Vec3 // on the pin, in the last step
}

// Report says how the last step's solve went.
type Report struct {
	Failed     bool
	Iterations int32
	Residual   float64
}

// Body is a structure in motion. The exported fields are all of its state, apart from what is torn.
type Body struct {
	*Structure
	Settings
	Positions  []geom.Vec3
	Velocities []geom.Vec3
	Pins       []Pin
	Report     Report
	Failures   int64 // steps whose report says that they failed
	Asleep     bool
	StillTime  float64
	// Pace is the length of recent steps, which is at least that of the last.
	Pace float64

	// Links are the rigid bodies nearby, set before each step.
	Links []Link
	// Stepped says that the last step did not pass the body by.
	Stepped bool

	damage  damage
	extents []extent
	stale   bool // of the extents, only the root's box can be trusted

	// The rest lasts for one step.
	inverseMass []float64 // zero where pinned
	pinAt       []int32   // one more than the vertex's place in Pins, or 0
	tethers     []tether
	pinTravel   float64     // the furthest that a pin moves
	air         []geom.Vec3 // accelerations; empty if there is no air
	gravity     geom.Vec3
	moved       []geom.Vec3
	speeds      []geom.Vec3 // the velocities at the end
	finder      finder
	sweeps      sweeps
	lanes       lanes
	solvedWhole bool  // by the direct solver
	firstRow    int32 // in that, or in the implicit system
	firstSpring int
	group       int
}

// A tether is a pin on a rigid body that the vertex can move.
type tether struct {
	pin  *Pin
	link *Link
}

// NewBody returns a body at rest, in the pose that its structure has.
func NewBody(s *Structure, settings Settings) *Body {
	n := len(s.Rest)
	b := &Body{
		Structure: s, Settings: settings,
		Positions: append([]geom.Vec3(nil), s.Rest...), Velocities: make([]geom.Vec3, n),
		extents: make([]extent, len(s.clusters)), inverseMass: make([]float64, n), pinAt: make([]int32, n),
		moved: make([]geom.Vec3, n), speeds: make([]geom.Vec3, n),
	}
	b.finder.init(b)
	b.lanes.init(b)
	b.Refit()
	return b
}

func sqrt(x float64) float64 { return math.Sqrt(x) }

// Wake makes the body take part in the next step.
func (b *Body) Wake() { b.Asleep, b.StillTime = false, 0 }

// A vertex is taken to travel at most this many times as far as the fastest near it now would.
const speedAllowance = 1.5

func (b *Body) travel(speed, dt float64) float64 {
	return float64(speedAllowance*speed*dt) + float64(2*b.gravity.Len()*dt*dt) + float64(2*b.Thickness)
}

// Reach returns a box that holds everything that the body may touch in the next step.
func (b *Body) Reach(gravity geom.Vec3, dt float64) geom.Box {
	if b.stale {
		b.Refit()
	}
	b.gravity = gravity.Scale(b.GravityScale)
	return b.Bounds().Grown(b.travel(b.extents[0].speed, dt))
}

// Holds reports whether a vertex is attached to a rigid body.
func (b *Body) Holds(rigid uint64) bool {
	return slices.ContainsFunc(b.Pins, func(pin Pin) bool { return pin.Attached && pin.Rigid == rigid })
}

// AppendSegments appends the ends of the springs that collide by themselves and are whole.
func (b *Body) AppendSegments(dst [][2]int32) [][2]int32 {
	for i := len(b.Triangles); i < len(b.faces); i++ {
		if !b.damage.face(i) {
			dst = append(dst, [2]int32(b.faces[i].corners[:2]))
		}
	}
	return dst
}

func (b *Body) linkTo(rigid uint64) *Link {
	for i := range b.Links {
		if b.Links[i].Proxy.ID == rigid {
			return &b.Links[i]
		}
	}
	return nil
}

// begin readies the body for a step. It leaves in moved where the pins take their vertices.
func (b *Body) begin(dt float64) {
	for i, mass := range b.Masses {
		b.inverseMass[i] = 1 / mass
	}
	clear(b.pinAt)
	b.tethers, b.pinTravel = b.tethers[:0], 0
	for i := range b.Pins {
		pin := &b.Pins[i]
		b.pinAt[pin.Vertex] = int32(i + 1)
		target := pin.Point
		if pin.Attached {
			link := b.linkTo(pin.Rigid)
			if link.Proxy.Dynamic {
				b.tethers = append(b.tethers, tether{pin, link})
				continue
			}
			target = link.Proxy.End.Apply(pin.Point)
		}
		b.inverseMass[pin.Vertex] = 0
		b.moved[pin.Vertex] = target.Sub(b.Positions[pin.Vertex])
		b.pinTravel = max(b.pinTravel, b.moved[pin.Vertex].Len())
	}
	b.blow(dt)
}

func (b *Body) acceleration(vertex int) geom.Vec3 {
	if len(b.air) == 0 {
		return b.gravity
	}
	return b.gravity.Add(b.air[vertex])
}

// expected returns how far a vertex will move if nothing acts on it.
func (b *Body) expected(vertex int32, dt float64) geom.Vec3 {
	if b.inverseMass[vertex] == 0 {
		return b.moved[vertex]
	}
	return b.Velocities[vertex].Scale(dt)
}

// Below stillSpeed, and a hundredth of its size a second, a body counts as still.
const (
	stillSpeed = 0.005
	sleepDelay = 0.5
)

func (b *Body) stillSpeed() float64 {
	if b.size == 0 {
		return stillSpeed
	}
	return min(stillSpeed, b.size/100)
}

// commit ends the step. A solve that overflowed leaves the body where it was, at rest.
func (b *Body) commit(dt float64) {
	var total float64
	for i := range b.moved {
		total += b.moved[i].LenSq() + b.speeds[i].LenSq()
	}
	if !(total < MaxCoordinate*MaxCoordinate) {
		b.Report.Failed = true
		clear(b.moved)
		clear(b.speeds)
		for i := range b.Pins {
			b.Pins[i].Force = geom.Vec3{}
		}
	}
	for i, move := range b.moved {
		b.Positions[i] = b.Positions[i].Add(move)
	}
	copy(b.Velocities, b.speeds)
	for i := range b.Pins {
		if pin := &b.Pins[i]; !pin.Attached {
			b.Positions[pin.Vertex] = pin.Point
		}
	}
	if b.Report.Failed {
		b.Failures++
	}
	b.tear()
	b.Refit()
	if b.StillTime += dt; b.extents[0].speed > b.stillSpeed() || b.NoSleep {
		b.StillTime = 0
	}
}

// ElasticEnergy returns the energy stored in the springs and cells.
func (b *Body) ElasticEnergy() float64 {
	var twice float64
	for i, spring := range b.Springs {
		if !b.damage.spring(i) {
			stretch := b.Positions[spring.A].Dist(b.Positions[spring.B]) - spring.Length
			twice += float64(spring.Stiffness * stretch * stretch)
		}
	}
	for i := range b.Cells {
		if !b.damage.cell(i) {
			edges := b.Cells[i].edges(b.Positions)
			determinant, _ := cellGradients(&edges)
			excess := determinant - b.determinants[i]
			twice += float64(b.cellStiffness(i) * excess * excess)
		}
	}
	return twice / 2
}
