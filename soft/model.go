package soft

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/elastic"
	"github.com/scree3d/scree/internal/motion/limits"
)

const maxPoints = elastic.MaxPoints

// A Model describes a soft body at rest. The builders return one, which may be
// edited before it is added to a world; or fill one in yourself. [Add] checks it
// and takes a copy.
type Model struct {
	_      [0]func()
	Points []geom.Vec3
	// Masses has one entry for each point, in kilograms.
	Masses     []float64
	Springs    []Spring
	Tetrahedra []Tetrahedron
	// Triangles collide, catch the wind and answer rays. A spring that ends on a
	// point with no triangle or tetrahedron does so by itself, as a rope's do.
	Triangles [][3]int32

	skin *skin
}

// A Spring joins points A and B. It pulls with Stiffness times its stretch, plus
// Damping times the rate at which it lengthens.
type Spring struct {
	_    [0]func()
	A, B int32
	// Length is the length at rest. Zero means the distance between the points.
	Length float64
	// Stiffness is in N/m, and Damping in N s/m.
	Stiffness, Damping float64
	// Brace marks a spring across two others that meet, as shear and bend springs
	// are. It does not collide, and it tears once no such pair is left whole.
	Brace bool
}

// A Tetrahedron keeps the signed volume that its corners enclose at rest, in any order.
type Tetrahedron struct {
	_       [0]func()
	Corners [4]int32
	// BulkModulus is the pressure, in Pa, for each unit of relative change in volume.
	BulkModulus float64
}

// A Material gives a builder its masses and constants. A kind of spring whose
// constant is zero is left out.
type Material struct {
	_ [0]func()
	// Mass is the total, in kilograms, shared equally by the points. It is required.
	Mass float64
	// Stretch, Shear and Bend are the constants of each spring of that kind, in N/m.
	// Each builder says which springs it makes.
	Stretch, Shear, Bend float64
	// SpringDamping is a dashpot along each spring, in N s/m.
	SpringDamping float64
	// BulkModulus is that of each tetrahedron, in Pa.
	BulkModulus float64
	// Prestretch is the strain of every spring at the start: 0.1 makes each a tenth
	// longer than it is at rest. A sheet pinned under tension carries waves.
	Prestretch float64
}

func notNegative(name string, value float64) error {
	if !(value >= 0) || math.IsInf(value, 0) {
		return &limits.Fault{Name: name, Cause: fmt.Sprintf("must be finite and not negative, and is %v", value)}
	}
	return nil
}

func positive(name string, value float64) error {
	if !(value > 0) || math.IsInf(value, 0) {
		return fmt.Errorf("%s must be finite and above zero, and is %v", name, value)
	}
	return nil
}

func (m *Material) check() error {
	if m == nil {
		return errors.New("a material with a mass is required")
	}
	return cmp.Or(positive("mass", m.Mass), notNegative("stretch", m.Stretch), notNegative("shear", m.Shear), notNegative("bend", m.Bend),
		notNegative("spring damping", m.SpringDamping), notNegative("bulk modulus", m.BulkModulus), notNegative("prestretch", m.Prestretch))
}

// A builder collects a model's springs.
type builder struct {
	Model
	material *Material
	joined   map[[2]int32]bool
}

func newBuilder(points []geom.Vec3, material *Material) (*builder, error) {
	if err := material.check(); err != nil {
		return nil, err
	}
	masses := slices.Repeat([]float64{material.Mass / float64(len(points))}, len(points))
	return &builder{Model: Model{Points: points, Masses: masses}, material: material}, nil
}

func (b *builder) join(first, second int32, stiffness float64, brace bool) {
	if stiffness > 0 {
		length := b.Points[first].Dist(b.Points[second]) / (1 + b.material.Prestretch)
		b.Springs = append(b.Springs, Spring{A: first, B: second, Length: length, Stiffness: stiffness, Damping: b.material.SpringDamping, Brace: brace})
	}
}

// joinOnce is join for a pair that may come up again.
func (b *builder) joinOnce(first, second int32, stiffness float64, brace bool) {
	if b.joined == nil {
		b.joined = map[[2]int32]bool{}
	}
	if pair := [2]int32{min(first, second), max(first, second)}; stiffness > 0 && !b.joined[pair] {
		b.joined[pair] = true
		b.join(first, second, stiffness, brace)
	}
}

func (b *builder) inRange(kind string, number int, corners []int32) error {
	for _, v := range corners {
		if v < 0 || int(v) >= len(b.Points) {
			return fmt.Errorf("%s %d uses point %d, but there are %d points, numbered from 0", kind, number, v, len(b.Points))
		}
	}
	return nil
}

func (b *builder) finish() (*Model, error) {
	model := b.Model
	if err := model.structure().Check(); err != nil {
		return nil, err
	}
	return &model, nil
}

// structure returns a copy of the model, not yet checked.
func (m *Model) structure() *elastic.Structure {
	s := &elastic.Structure{
		Rest: slices.Clone(m.Points), Masses: slices.Clone(m.Masses), Triangles: slices.Clone(m.Triangles),
		Springs: make([]elastic.Spring, len(m.Springs)), Cells: make([]elastic.Cell, len(m.Tetrahedra)),
	}
	for i := range m.Springs {
		spring := &m.Springs[i]
		s.Springs[i] = elastic.Spring{A: spring.A, B: spring.B, Length: spring.Length, Stiffness: spring.Stiffness, Damping: spring.Damping, Brace: spring.Brace}
		if spring.Length == 0 && min(spring.A, spring.B) >= 0 && int(max(spring.A, spring.B)) < len(m.Points) {
			s.Springs[i].Length = m.Points[spring.A].Dist(m.Points[spring.B])
		}
	}
	for i := range m.Tetrahedra {
		s.Cells[i] = elastic.Cell{Corners: m.Tetrahedra[i].Corners, BulkModulus: m.Tetrahedra[i].BulkModulus}
	}
	return s
}
