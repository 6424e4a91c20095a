package character_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

const (
	dt     = 1.0 / 60
	degree = math.Pi / 180
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.9g, want %.9g within %g", what, got, want, tolerance)
	}
}

func run(w *physics.World, steps int) {
	for range steps {
		check(w.Step(dt))
	}
}

func box(w *physics.World, half geom.Vec3, options physics.BodyOptions) physics.Body {
	return must(w.Add(must(shape.Box(half)), &options))
}

// block adds a static box between two corners.
func block(w *physics.World, low, high geom.Vec3) {
	box(w, high.Sub(low).Scale(0.5), physics.BodyOptions{Motion: physics.Static, Position: low.Lerp(high, 0.5)})
}

// onFloor returns a world with a floor, and a character that stands at the origin.
func onFloor(options *character.Options) (*physics.World, character.Character) {
	w := physics.NewWorld(nil)
	testworlds.Floor(w)
	c := must(character.Add(w, options))
	run(w, 1)
	return w, c
}

func grounded(c character.Character) bool {
	_, ok := c.Ground()
	return ok
}

// A site is a place and a heading, so that no test leans on the world's axes.
type site struct {
	*physics.World
	geom.Pose
}

func (s site) add(sh *shape.Shape) {
	must(s.Add(sh, &physics.BodyOptions{Motion: physics.Static, Position: s.Position, Rotation: s.Rotation}))
}

func (s site) character(at geom.Vec3) character.Character {
	c := must(character.Add(s.World, &character.Options{Position: s.Apply(at)}))
	run(s.World, 1)
	return c
}

// A profile is the height of the ground along X, from -4 to 4, by its corners.
type profile []geom.Vec2

func (p profile) height(x float64) float64 {
	for i := 1; ; i++ {
		if x <= p[i].X && p[i].X > p[i-1].X || i == len(p)-1 {
			return p[i-1].Y + (p[i].Y-p[i-1].Y)*(x-p[i-1].X)/(p[i].X-p[i-1].X)
		}
	}
}

func (p profile) slabs() (slabs []*shape.Shape) {
	for i := 1; i < len(p); i++ {
		var points []geom.Vec3
		for _, c := range p[i-1 : i+1] {
			points = append(points, vec(c.X, c.Y, -4), vec(c.X, c.Y, 4), vec(c.X, -1, -4), vec(c.X, -1, 4))
		}
		if p[i].X > p[i-1].X {
			slabs = append(slabs, must(shape.Hull(points)))
		}
	}
	return slabs
}

// builders make the same ground in each way that a level can be made.
var builders = []struct {
	name  string
	build func(site, profile)
}{
	{"hulls", func(s site, p profile) {
		for _, slab := range p.slabs() {
			s.add(slab)
		}
	}},
	{"compound", func(s site, p profile) {
		var children []shape.Child
		for _, slab := range p.slabs() {
			children = append(children, shape.Child{Shape: slab})
		}
		s.add(must(shape.Compound(children)))
	}},
	{"mesh", func(s site, p profile) {
		const cuts = 8
		cells := cuts * (len(p) - 1)
		m := testworlds.Grid(8, cells, func(_, _ float64) float64 { return 0 })
		for i := range m.Vertices {
			column := i % (cells + 1)
			side := min(column/cuts, len(p)-2)
			c := p[side].Lerp(p[side+1], float64(column-side*cuts)/cuts)
			m.Vertices[i].X, m.Vertices[i].Y = c.X, c.Y
		}
		s.add(must(shape.Mesh(m, nil)))
	}},
	{"heightfield", func(s site, p profile) {
		const columns, rows = 161, 17
		heights := make([]float64, columns*rows)
		for i := range heights {
			heights[i] = p.height(float64(i%columns)/20 - 4)
		}
		s.add(must(shape.HeightField(geom.Vec2{X: 8, Y: 8}, columns, rows, heights, nil)))
	}},
}

// onEveryGround runs a test on a profile built in each way, at the origin and turned 100 km from it.
func onEveryGround(t *testing.T, p profile, test func(*testing.T, site)) {
	far := geom.Pose{Position: vec(1e5, 300, -7e4), Rotation: geom.QuatFromAxisAngle(vec(0, 1, 0), 0.7)}
	for _, builder := range builders {
		for i, pose := range []geom.Pose{{}, far} {
			if testing.Short() && i == 0 {
				continue
			}
			t.Run(builder.name+[]string{"", "-far"}[i], func(t *testing.T) {
				s := site{physics.NewWorld(nil), pose}
				builder.build(s, p)
				test(t, s)
			})
		}
	}
}

func ledge(height float64) profile {
	return profile{{X: -4}, {}, {Y: height}, {X: 4, Y: height}}
}

func ramp(angle float64) profile {
	return profile{{X: -4}, {}, {X: 2, Y: 2 * math.Tan(angle)}, {X: 4, Y: 2 * math.Tan(angle)}}
}
