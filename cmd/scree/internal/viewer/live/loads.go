package live

import (
	"fmt"
	"math"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/destruct"
)

// usageColor goes by the root of the share of strength, since most of a sound structure uses little.
func usageColor(usage float64) stage.Color {
	heat := float64(2 * math.Sqrt(max(0, min(usage, 1))))
	if heat < 1 {
		return stage.Green.Mix(stage.Ochre, heat)
	}
	return stage.Ochre.Mix(stage.Red, heat-1)
}

// gatherLoads finds what the world's structures bear, and which bodies are in one.
func (s *Sim) gatherLoads() {
	s.painter.loads = s.painter.loads[:0]
	if clear(s.painter.loaded); !s.overlays.loads.On() {
		return
	}
	for body := range s.World.Bodies() {
		before := len(s.painter.loads)
		if s.painter.loads = destruct.AppendLoads(s.painter.loads, body); len(s.painter.loads) > before {
			s.painter.loaded[body.ID()] = true
		}
	}
}

func (s *Sim) drawLoads(p *stage.Picture) {
	const group, mostDots = "Loads", 20_000
	if len(s.painter.loads) == 0 {
		p.Report(group, "Most strength used", "nothing has a strength")
		return
	}
	worst := &s.painter.loads[0]
	// Of too many, those that bear least are thinned out.
	stride := 1 + len(s.painter.loads)/mostDots
	for i := range s.painter.loads {
		load := &s.painter.loads[i]
		if load.Usage > worst.Usage {
			worst = load
		}
		if i%stride == 0 || load.Usage > 0.25 {
			p.Dot(load.Point, float32(5+float64(9*math.Sqrt(min(load.Usage, 1)))), usageColor(load.Usage))
		}
	}
	share := fmt.Sprintf("%.0f%%", 100*worst.Usage)
	p.Label(worst.Point, share)
	p.Report(group, "Most strength used", share)
	p.Headline(group, "Most strength used")
	p.Report(group, "Tension there", megapascals(worst.Tension))
	p.Report(group, "Compression there", megapascals(worst.Compression))
	p.Report(group, "Shear there", megapascals(worst.Shear))
	for _, usage := range []float64{0, 0.25, 1} {
		p.ReportKeyed("Key", fmt.Sprintf("%.0f%% of strength", 100*usage), "", usageColor(usage))
	}
}

func megapascals(stress float64) string { return fmt.Sprintf("%.3g MPa", stress/1e6) }
