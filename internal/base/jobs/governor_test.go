package jobs

import (
	"testing"
	"time"
)

// A machine says what a run costs alone, and with helpers.
type machine struct{ alone, shared, stalled time.Duration }

// run returns the share of the runs that were made alone.
func (m machine) run(g *Governor, runs int) float64 {
	alone := 0
	for range runs {
		if g.Threads(4) == 1 {
			alone++
			g.Note(m.alone, 0)
		} else {
			g.Note(m.shared, m.stalled)
		}
	}
	return float64(alone) / float64(runs)
}

func TestGovernorKeepsToWhatIsFaster(t *testing.T) {
	const unit = 100 * time.Microsecond
	healthy, crowded, uneven := machine{10 * unit, 6 * unit, unit}, machine{10 * unit, 30 * unit, 20 * unit}, machine{10 * unit, 8 * unit, 5 * unit}
	var g Governor
	for _, phase := range []struct {
		name        string
		machine     machine
		runs        int
		least, most float64
	}{
		{"healthy", healthy, 20000, 0, 0},
		{"crowded", crowded, 20000, 0.97, 1},
		{"recovering", healthy, 1100, 0, 1},
		{"healthy again", healthy, 20000, 0, 0},
		{"uneven work", uneven, 20000, 0.001, 0.03},
		{"crowded again", crowded, 20000, 0.93, 1},
	} {
		if share := phase.machine.run(&g, phase.runs); share < phase.least || share > phase.most {
			t.Errorf("%s: %.3f of the runs were alone, want %g to %g", phase.name, share, phase.least, phase.most)
		}
	}
}
