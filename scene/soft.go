package scene

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/soft"
)

// A Soft describes a soft body. Its fields mean what they do in soft.Material and soft.Options.
type Soft struct {
	_    [0]func()
	Type string `need:"*" oneof:"cloth lattice network rope solid"`
	// Name is by default "soft" and the entry's place in the list.
	Name string

	// A cloth has a Size and a Resolution, or a File. A lattice fills a Shape or a File.
	Size       *geom.Vec2 `may:"cloth" is:"positive"`
	Resolution *[2]int    `may:"cloth" is:"positive"`
	File       string     `may:"cloth lattice"`
	Node       string     `may:"cloth lattice"`
	Scale      float64    `may:"cloth lattice" is:"positive"`
	Shape      string     `may:"lattice"`
	Spacing    float64    `need:"lattice" is:"positive"`

	From  geom.Vec3 `need:"rope"`
	To    geom.Vec3 `need:"rope"`
	Count int       `need:"rope" is:"positive"`

	Points     []geom.Vec3 `need:"network solid"`
	Springs    [][2]int32  `may:"network" is:"nonnegative"`
	Triangles  [][3]int32  `may:"network" is:"nonnegative"`
	Tetrahedra [][4]int32  `need:"solid" is:"nonnegative"`

	// Mass is the total, shared equally. Masses gives each point its own instead.
	Mass          float64   `is:"positive"`
	Masses        []float64 `is:"positive"`
	Stretch       float64
	Shear         float64
	Bend          float64
	SpringDamping float64
	// Volume is a bulk modulus, in Pa.
	Volume     float64 `may:"lattice solid" called:"bulk modulus"`
	Prestretch float64

	Position        geom.Vec3
	Rotation        geom.Quat
	Velocity        geom.Vec3
	AngularVelocity geom.Vec3
	Start           []PointStart
	Pins            []int `is:"nonnegative"`
	Holds           []Hold

	Solver        string  `oneof:"xpbd implicit explicit"`
	Substeps      int     `is:"positive"`
	Tolerance     float64 `is:"positive"`
	MaxIterations int     `is:"positive" called:"most iterations"`

	Damping      float64
	GravityScale *float64
	Wind         geom.Vec3
	AirDrag      *float64
	TearStrain   float64 `is:"positive"`

	Friction      *float64
	Thickness     float64 `is:"positive"`
	SelfCollision bool
	SoftCollision bool
	Layers        []int `is:"nonnegative"`
	Mask          []int `is:"nonnegative"`

	Sleep    *bool
	UserData uint64
	// Color is linear red, green and blue, from 0 to 1. It is only for show.
	Color *[3]float64 `is:"nonnegative"`
}

// A PointStart starts one point of a soft body away from its place of rest, or moving. It is in world coordinates.
type PointStart struct {
	_        [0]func()
	Point    int `need:"*" is:"nonnegative"`
	Position *geom.Vec3
	Velocity *geom.Vec3
}

// A Hold ties points of a soft body to a rigid Body, or with none pins them.
type Hold struct {
	_      [0]func()
	Body   string
	Points []int `is:"nonnegative"`
	// Within is two opposite corners of a box in the world. Every point that starts in it is held too.
	Within *[2]geom.Vec3
}

// SoftColor is [Scene.Color] for a soft body.
func (s *Scene) SoftColor(name string) ([3]float64, bool) {
	for i := range s.description.Soft {
		if color := s.description.Soft[i].Color; color != nil && s.softName(i) == name {
			return *color, true
		}
	}
	return [3]float64{}, false
}

func (s *Scene) softName(i int) string {
	return cmp.Or(s.description.Soft[i].Name, "soft"+strconv.Itoa(i))
}

func (b *worldBuilder) addSoft() error {
	for i := range b.description.Soft {
		if err := b.addSoftBody(&b.description.Soft[i], b.softModels[i], b.softName(i)); err != nil {
			return at(err, "soft", i)
		}
	}
	return nil
}

func (b *worldBuilder) addSoftBody(d *Soft, model *soft.Model, name string) error {
	options, err := d.options(name)
	if err != nil {
		return err
	}
	body, err := soft.Add(b.world, model, &options)
	if err != nil {
		return atOption[Soft](err)
	}
	for i := range d.Start {
		if err := d.Start[i].apply(body); err != nil {
			return at(err, "start", i)
		}
	}
	if err := b.hold(body, &Hold{}, d.Pins); err != nil {
		return at(err, "pins")
	}
	for i := range d.Holds {
		if err := b.addHold(body, &d.Holds[i]); err != nil {
			return at(err, "holds", i)
		}
	}
	return nil
}

var solvers = map[string]soft.Solver{"implicit": soft.Implicit, "explicit": soft.Explicit}

func (d *Soft) options(name string) (soft.Options, error) {
	o := soft.Options{
		Name: name, Position: d.Position, Rotation: d.Rotation, Velocity: d.Velocity, AngularVelocity: d.AngularVelocity,
		Solver: solvers[d.Solver], Substeps: d.Substeps, Tolerance: d.Tolerance, MaxIterations: d.MaxIterations,
		Damping: d.Damping, GravityScale: d.GravityScale, Wind: d.Wind, AirDrag: d.AirDrag, TearStrain: d.TearStrain,
		Friction: d.Friction, Thickness: d.Thickness, SelfCollision: d.SelfCollision, SoftCollision: d.SoftCollision,
		NoSleep: isFalse(d.Sleep), UserData: d.UserData,
	}
	var err error
	o.Layers, o.Mask, err = layersAndMask(d.Layers, d.Mask)
	return o, err
}

func checkPoint(body *soft.Body, point int) error {
	if point >= body.PointCount() {
		return fmt.Errorf("point %d is out of range: the points run from 0 to %d", point, body.PointCount()-1)
	}
	return nil
}

func (d *PointStart) apply(body *soft.Body) error {
	if err := checkPoint(body, d.Point); err != nil {
		return at(err, "point")
	}
	return cmp.Or(
		at(body.SetPosition(d.Point, optional.Or(d.Position, body.Position(d.Point))), "position"),
		at(body.SetVelocity(d.Point, optional.Or(d.Velocity, body.Velocity(d.Point))), "velocity"))
}

func (b *worldBuilder) addHold(body *soft.Body, d *Hold) error {
	if _, err := b.bodyNamed(d.Body); err != nil && d.Body != "" {
		return at(err, "body")
	}
	if d.Within == nil {
		if len(d.Points) == 0 {
			return errors.New("a hold needs points, or a box that they are within")
		}
		return at(b.hold(body, d, d.Points), "points")
	}
	// The margin takes in points that rounding has left just outside.
	const margin = 1e-9
	box := geom.BoxOf(d.Within[:]...).Grown(margin)
	var inside []int
	for point := range body.PointCount() {
		if box.Contains(body.Position(point)) {
			inside = append(inside, point)
		}
	}
	if bounds := body.Bounds(); len(inside) == 0 {
		return at(fmt.Errorf("no point is in this box; they lie from %v to %v", bounds.Min, bounds.Max), "within")
	}
	return cmp.Or(b.hold(body, d, inside), at(b.hold(body, d, d.Points), "points"))
}

func (b *worldBuilder) hold(body *soft.Body, d *Hold, points []int) error {
	rigid, _ := b.bodyNamed(d.Body)
	for i, point := range points {
		err := checkPoint(body, point)
		switch {
		case err != nil:
		case d.Body != "":
			err = body.Attach(point, rigid)
		default:
			err = cmp.Or(body.Pin(point, body.Position(point)), body.SetVelocity(point, geom.Vec3{}))
		}
		if err != nil {
			return at(err, i)
		}
	}
	return nil
}
