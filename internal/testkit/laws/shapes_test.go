package laws

import (
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/scene"
)

// thinnest is the least half thickness of anything, in metres.
const thinnest = 0.002

// A solid is a shape of the scene, with the radius about its origin that holds it.
type solid struct {
	name   string
	radius float64
}

func (b *builder) define(s scene.Shape, radius float64) solid {
	name := s.Type + strconv.Itoa(len(b.Shapes))
	b.Shapes[name] = s
	switch s.Type {
	case "sphere", "capsule", "cylinder", "cone", "ellipsoid", "sum":
		b.restless = true
	}
	return solid{name, radius}
}

func (b *builder) box(x, y, z float64) solid {
	half := vec(x, y, z).Max(vec(thinnest, thinnest, thinnest))
	return b.define(scene.Shape{Type: "box", HalfExtents: half}, half.Len())
}

// round makes a capsule, a cylinder or a cone.
func (b *builder) round(kind string, radius, halfHeight float64) solid {
	radius, halfHeight = max(radius, thinnest), max(halfHeight, thinnest)
	return b.define(scene.Shape{Type: kind, Radius: radius, HalfHeight: halfHeight}, radius+halfHeight)
}

func (b *builder) pebble(half float64) solid {
	squash := vec(1, b.scale(0.25, 1), b.scale(0.25, 1)).Scale(half)
	// The tips of the axes keep it from being flat.
	points := []geom.Vec3{{X: half}, {X: -half}, {Y: squash.Y}, {Z: squash.Z}}
	for range 4 + b.IntN(24) {
		points = append(points, b.direction().Mul(squash))
	}
	return b.define(scene.Shape{Type: "hull", Points: points}, half)
}

type placed struct {
	solid
	at   geom.Vec3
	turn geom.Quat
}

func (b *builder) compound(parts ...placed) solid {
	var children []scene.Child
	var radius float64
	for _, part := range parts {
		children, radius = append(children, scene.Child{Shape: part.name, Position: part.at, Rotation: part.turn}), max(radius, part.at.Len()+part.radius)
	}
	return b.define(scene.Shape{Type: "compound", Children: children}, radius)
}

func (b *builder) stool(half float64) solid {
	wood, height := max(half*b.scale(0.02, 0.1), thinnest), float64(half*b.between(0.3, 0.8))
	leg, inset := b.box(wood, height, wood), half-wood
	parts := []placed{{solid: b.box(half, wood, half), at: up.Scale(height)}}
	for _, corner := range []geom.Vec3{vec(1, 0, 1), vec(1, 0, -1), vec(-1, 0, 1), vec(-1, 0, -1)}[:3+b.IntN(2)] {
		parts = append(parts, placed{solid: leg, at: corner.Scale(inset)})
	}
	return b.compound(parts...)
}

func (b *builder) dumbbell(half float64) solid {
	end := b.pebble(half / 3)
	return b.compound(placed{solid: b.round("cylinder", half/20, half)}, placed{solid: end, at: up.Scale(half)}, placed{end, up.Scale(-half), b.rotation()})
}

// channel is a concave solid, which is split into convex parts.
func (b *builder) channel(half float64) solid {
	wall, depth := max(half*b.scale(0.1, 0.4), 2*thinnest), max(half*b.scale(0.2, 1), thinnest)
	outline := []geom.Vec2{
		{X: -half, Y: -half}, {X: half, Y: -half}, {X: half, Y: half}, {X: half - wall, Y: half},
		{X: half - wall, Y: wall - half}, {X: wall - half, Y: wall - half}, {X: wall - half, Y: half}, {X: -half, Y: half},
	}
	return b.define(scene.Shape{Type: "extrusion", Outline: outline, HalfHeight: depth}, vec(half, depth, half).Len())
}

// anySolid makes a shape of any kind that is about so long.
func (b *builder) anySolid(length float64) solid {
	half := length / 2
	stout := func() float64 { return max(half*b.scale(0.2, 1), thinnest) }
	thin := func() float64 { return half * b.scale(0.005, 0.05) }
	return oneOf(b.dice,
		func() solid { return b.box(half, stout(), stout()) },
		func() solid { return b.box(half, thin(), stout()) },
		func() solid { return b.box(thin(), half, thin()) },
		func() solid { return b.round(oneOf(b.dice, "capsule", "cylinder"), thin(), half) },
		func() solid { return b.round("cylinder", half, 2*thin()) },
		func() solid { return b.round(oneOf(b.dice, "capsule", "cylinder", "cone"), stout()/2, stout()) },
		func() solid { return b.define(scene.Shape{Type: "sphere", Radius: half}, half) },
		func() solid {
			return b.define(scene.Shape{Type: "ellipsoid", Radii: vec(half, stout(), stout())}, half)
		},
		func() solid {
			core, rim := b.box(0.8*half, stout()/2, stout()/2), b.define(scene.Shape{Type: "sphere", Radius: half / 5}, half/5)
			return b.define(scene.Shape{Type: "sum", Of: []string{core.name, rim.name}}, core.radius+rim.radius)
		},
		func() solid { return b.pebble(half) },
		func() solid { return b.stool(half) },
		func() solid { return b.dumbbell(half) },
		func() solid { return b.channel(half) },
	)()
}
