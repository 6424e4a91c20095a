package demos

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/isosurface"
)

func metaballs(ctx context.Context) (stage.Stage, error) {
	count, cell := stage.Slider("Balls", 7, 2, 12, 1, ""), stage.Slider("Grid spacing", 6, 3, 25, 1, "cm")
	wire := stage.Switch("Show the triangles", false)
	f := &figure{
		view:     stage.View{Bounds: region(vec(-1.7, 0, -1), vec(1.7, 2.5, 1))},
		controls: []*stage.Control{count, cell, wire},
		moving:   stage.Switch("Keep them moving", true),
	}
	f.draw = func(p *stage.Picture, seconds float64) {
		balls := make([]geom.Sphere, count.Int())
		for i := range balls {
			drift := func(amplitude, rate, phase float64) float64 {
				return wave(amplitude, along(float64(seconds*along(rate, 0.04, i)), phase, i))
			}
			balls[i] = geom.Sphere{Center: vec(drift(1.1, 0.5, 2.4), 1.35+drift(0.75, 0.7, 1.1), drift(0.6, 0.4, 4)), Radius: along(0.24, 0.04, i%4)}
		}
		start := time.Now()
		surface, err := isosurface.Metaballs(ctx, balls, cell.Value/100, nil)
		if err != nil {
			return // The tab is closing.
		}
		p.Report("Surface", "Time", stage.Duration(time.Since(start)))
		p.Report("Surface", "Triangles", strconv.Itoa(len(surface.Triangles)))
		p.Report("Surface", "Volume", fmt.Sprintf("%.3f m³", surface.Volume()))

		skin, look := stage.NewSheet(surface.Triangles, nil), plain(stage.Rose)
		skin.Place(surface.Vertices)
		if wire.On() {
			look.Style = stage.Outlined
		}
		p.Add(&skin.Geometry, geom.Pose{}, look)
	}
	return f.open()
}
