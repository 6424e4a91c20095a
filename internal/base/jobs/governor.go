package jobs

import "time"

// Governor sends a team's helpers away for a while when they cost more than they bring. That happens
// where the system or a virtual machine's host keeps taking a core from a thread that others wait for.
//
// It tries working alone only after the caller has stalled, so a healthy machine pays nothing.
// The zero value is ready.
type Governor struct {
	// The spell that is being measured.
	runs             int
	elapsed, stalled time.Duration

	// alone counts the spells left without helpers, and shared is what a run took in the last with them.
	alone  int
	shared time.Duration
	// trust counts the spells in which stalls are put down to the work being uneven.
	trust int
	// Each try alone that pays makes the next longer, and each that does not makes the next later.
	gains, losses int
}

const (
	// A spell outlasts several of a scheduler's slices, and the cycles of the work.
	spellRuns, spellTime = 8, 30 * time.Millisecond
	mostDoublings        = 5
)

// Threads returns how many threads the next run should ask for.
func (g *Governor) Threads(wanted int) int {
	if g.alone > 0 {
		return 1
	}
	return wanted
}

// Note takes how long a run lasted, and its team's Stalled.
func (g *Governor) Note(elapsed, stalled time.Duration) {
	g.runs, g.elapsed, g.stalled = g.runs+1, g.elapsed+elapsed, g.stalled+stalled
	if g.runs < spellRuns || g.elapsed < spellTime {
		return
	}
	mean, troubled := g.elapsed/time.Duration(g.runs), g.stalled > g.elapsed/4
	g.runs, g.elapsed, g.stalled = 0, 0, 0
	switch {
	case g.alone > 0 && mean >= g.shared:
		g.alone, g.trust = 0, 2<<g.losses
		g.gains, g.losses = g.gains/2, min(g.losses+1, mostDoublings)
	case g.alone > 0:
		if g.alone--; g.alone == 0 {
			g.gains, g.losses = min(g.gains+1, mostDoublings), 0
		}
	case g.trust > 0:
		g.trust--
	case troubled:
		g.alone, g.shared = 1<<g.gains, mean
	default:
		g.gains = max(g.gains-1, 0)
	}
}
