package statics

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/table"
)

// Verdict is what a review did.
type Verdict uint8

const (
	// Stands says that no wound has changed.
	Stands Verdict = iota
	// Shifted says that cracks have opened, closed or slipped.
	Shifted
	// Broke says that bonds have failed.
	Broke
)

// These count the rounds since the cracks last stood still.
const (
	// From hurry on, bonds break although some cracks still shift: a few always do, and matter little.
	hurry = 2
	// From patience on, cracks can only give way, which ends any cycle.
	patience = 30
)

// Review changes the wounds to suit the Readings. It keeps in rounds the count of reviews since the cracks stood still.
func (f *Frame) Review(rounds *uint32) Verdict {
	shifted, leaning, caught := f.shiftCracks(*rounds)
	broke := false
	switch {
	case leaning && !caught:
		f.severMechanisms()
		broke = true
	case !leaning && (!shifted || *rounds >= hurry):
		broke = f.breakPeaks()
	}
	if *rounds++; !shifted {
		*rounds = 0
	}
	switch {
	case broke:
		*rounds = min(*rounds, hurry-1)
		f.Changed()
		return Broke
	case shifted:
		f.ready = false
		return Shifted
	}
	return Stands
}

// opening returns how a bond's second cell has moved at its centre, and turned, as the first sees it.
func (f *Frame) opening(b *Bond) (move, turn geom.Vec3) {
	var relative Screw
	relative.setDifference(&f.Moves[b.B], &f.Moves[b.A])
	return relative.moveAt(b.Center.Sub(f.Origin)), relative.Angular
}

// shiftCracks also reports whether there is a mechanism, and whether a crack has caught it by closing or gripping.
func (f *Frame) shiftCracks(rounds uint32) (shifted, leaning, caught bool) {
	for i := range f.Bonds {
		b := &f.Bonds[i]
		if f.whole(b) || b.State == Severed {
			continue
		}
		before, least := b.Wound, f.leastFor(b)
		move, turn := f.opening(b)
		leans := b.leans(move, turn, least)
		if b.shiftCorners(move, turn, least, rounds < patience); b.Open == before.Open && b.Open != allOpen {
			b.shiftSlip(&f.Readings[i].Load, least, rounds < hurry || leans && rounds < patience, leans)
		}
		shifted, leaning = shifted || b.Wound != before, leaning || leans
		caught = caught || leans && (before.Open&^b.Open != 0 || b.Slip < before.Slip)
	}
	return shifted, leaning, caught
}

func (f *Frame) severMechanisms() {
	for i := range f.Bonds {
		if b := &f.Bonds[i]; !f.whole(b) && b.State != Severed {
			if move, turn := f.opening(b); b.leans(move, turn, f.leastFor(b)) {
				b.Wound = Wound{State: Severed}
			}
		}
	}
}

// breakPeaks breaks the overloaded bonds that are nearly the worst, and the worst of both their cells. The rest wait, since one crack relieves those beside it.
func (f *Frame) breakPeaks() bool {
	worst := 0.0
	for i := range f.Readings {
		if usage := f.Readings[i].Usage; usage > worst {
			worst = usage
		}
	}
	if !(worst > 1) {
		return false
	}
	// A blow is over in one step, so it has only one round.
	least := max(0.6*worst, 1)
	if f.Free {
		least = max(0.25*worst, 1)
	}
	table.Zero(&f.peaks, len(f.Cells))
	for i := range f.Bonds {
		for _, cell := range [2]int32{f.Bonds[i].A, f.Bonds[i].B} {
			if peak := &f.peaks[cell]; f.Readings[i].Usage >= least && (*peak == 0 || f.Readings[i].Usage > f.Readings[*peak-1].Usage) {
				*peak = int32(i + 1)
			}
		}
	}
	for i := range f.Bonds {
		b, own := &f.Bonds[i], int32(i+1)
		if b.State != Severed && (b.A == 0 || f.peaks[b.A] == own) && (b.B == 0 || f.peaks[b.B] == own) {
			f.fail(b, &f.Readings[i])
		}
	}
	return true
}

func (f *Frame) fail(b *Bond, r *Reading) {
	// A crack is dry if pressure had about as much part in holding it as cohesion.
	const cohesionToPressure = 4
	switch {
	case r.pressing || f.Free:
		b.Wound, b.Crushed = Wound{State: Severed}, r.pressing
		if f.Free && !r.pressing {
			f.runCrack(b, r.Usage)
		}
	case b.Limits.Tension*b.Area <= -cohesionToPressure*r.Load.Linear.Dot(b.Normal):
		b.Wound = Wound{State: Dry}
	default:
		b.Wound = Wound{State: Hinged}
	}
}

// runCrack severs the strained bonds that go on from one in its plane, as a crack runs through something brittle.
// If that takes it half way, it goes right through.
func (f *Frame) runCrack(from *Bond, usage float64) {
	var plane []int
	for i := range f.Bonds {
		b := &f.Bonds[i]
		if b.State != Severed && math.Abs(b.Normal.Dot(from.Normal)) > 0.999 && math.Abs(b.Center.Sub(from.Center).Dot(from.Normal)) < from.Width()/100 {
			plane = append(plane, i)
		}
	}
	reach := func(least float64) (reached []*Bond, area float64) {
		reached = []*Bond{from}
		for next := 0; next < len(reached); next++ {
			last := reached[next]
			area += last.Area
			for _, i := range plane {
				if b := &f.Bonds[i]; f.Readings[i].Usage >= least && b.Center.Dist(last.Center) < 0.75*(b.length()+last.length()) && !slices.Contains(reached, b) {
					reached = append(reached, b)
				}
			}
		}
		return reached, area
	}
	cracked, area := reach(usage / 4)
	if all, whole := reach(0); 2*area >= whole*(1-1e-6) {
		cracked = all
	}
	for _, b := range cracked {
		b.Wound = Wound{State: Severed}
	}
}

// Wear adds the damage of a time to the bonds that bear more than they can endure, and reports whether any does.
func (f *Frame) Wear(time float64) (worn bool) {
	for i := range f.Bonds {
		b, l := &f.Bonds[i], f.Bonds[i].Limits
		if l.Endurance == 1 {
			continue
		}
		if excess := float64(f.Readings[i].Usage*l.left(b.Damage)) - l.Endurance; excess > 0 {
			b.Damage, worn = float32(min(float64(b.Damage)+excess/(1-l.Endurance)*time/l.Life, 1)), true
		}
	}
	return worn
}
