package laws

import (
	"fmt"
	"strings"
	"testing/fstest"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/scene"
)

const (
	groundName = "ground"
	groundFile = "ground.obj"
)

// addGround lays ground of any kind round the origin, nowhere under zero. It returns how high its middle may be.
func (b *builder) addGround() (top float64) {
	b.ground = oneOf(b.dice, "box", "two triangles", "fine mesh", "rough mesh", "flat field", "rough field")
	body := scene.Body{Name: groundName, Shape: groundName, Motion: "static"}
	const cells = 64
	half, roughness := float64(b.size*b.scale(12, 40)), 0.0
	if strings.HasPrefix(b.ground, "rough") {
		roughness = b.size * b.scale(0.02, 0.25)
	}
	heights := make([]float64, (cells+1)*(cells+1))
	for i := 0; i < len(heights) && roughness > 0; i++ {
		// A bowl keeps what rolls from leaving.
		fromMiddle := geom.Vec2{X: float64(i%(cells+1)) - cells/2, Y: float64(i/(cells+1)) - cells/2}.Scale(2.0 / cells)
		heights[i] = b.between(0, roughness) + float64(half*fromMiddle.LenSq()/12)
	}
	var s scene.Shape
	switch wide := float64(80*b.size) + 20; b.ground {
	case "box":
		s, body.Position = scene.Shape{Type: "box", HalfExtents: vec(wide, b.size, wide)}, up.Scale(-b.size)
	case "two triangles":
		s = b.groundMesh(wide, 1, make([]float64, 4))
	case "fine mesh", "rough mesh":
		s = b.groundMesh(half, cells, heights)
	default:
		s = scene.Shape{Type: "heightfield", Size: geom.Vec2{X: 2 * half, Y: 2 * half}, Resolution: [2]int{cells + 1, cells + 1}, Heights: heights}
	}
	b.Shapes[groundName], b.Bodies = s, append(b.Bodies, body)
	if roughness == 0 {
		return 0
	}
	return roughness + float64(b.size/2)
}

func (b *builder) groundMesh(half float64, cells int, heights []float64) scene.Shape {
	var text []byte
	side := cells + 1
	place := func(i int) float64 { return half * float64(2*i-cells) / float64(cells) }
	for i, height := range heights {
		text = fmt.Appendf(text, "v %.7g %.7g %.7g\n", place(i%side), height, place(i/side))
	}
	for i := range cells * cells {
		corner := 1 + i%cells + i/cells*side
		text = fmt.Appendf(text, "f %d %d %d %d\n", corner, corner+side, corner+side+1, corner+1)
	}
	b.files[groundFile] = &fstest.MapFile{Data: text}
	return scene.Shape{Type: "mesh", File: groundFile}
}
