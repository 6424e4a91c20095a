package statics

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/table"
)

// Verdict is what a review did.
type Verdict uint8

const (
	// Stands says that no wound has changed.
	Stands Verdict = iota
	// Shifted says that cracks have opened, closed or slipped, so that the readings were not yet true.
	Shifted
	// Broke says that bonds have failed.
	Broke
)

// patience is the number of rounds in which cracks may close as well as open.
const patience = 30

// Review changes the wounds to suit the Readings. Rounds counts the reviews in a row that have found them Shifted.
func (f *Frame) Review(rounds int) (verdict Verdict) {
	switch {
	case f.shiftCracks(rounds >= patience):
		verdict = Shifted
		f.ready = false
	case f.severMechanisms() || f.breakPeaks():
		verdict = Broke
		f.Changed()
	}
	return verdict
}

// opening returns how a bond's second cell has moved at its centre, and turned, as the first sees it.
func (f *Frame) opening(b *Bond) (move, turn geom.Vec3) {
	relative := difference(&f.Moves[b.B], &f.Moves[b.A])
	return relative.moveAt(b.Center.Sub(f.Origin)), relative.Angular
}

func (f *Frame) shiftCracks(settling bool) (shifted bool) {
	for i := range f.Bonds {
		if b := &f.Bonds[i]; !f.whole(b) && b.State != Severed {
			before := b.Wound
			move, turn := f.opening(b)
			b.shift(move, turn, &f.Readings[i].Load, f.leastFor(b), settling)
			shifted = shifted || b.Wound != before
		}
	}
	return shifted
}

func (f *Frame) severMechanisms() (severed bool) {
	for i := range f.Bonds {
		if b := &f.Bonds[i]; !f.whole(b) && b.State != Severed {
			if move, turn := f.opening(b); b.leans(move, turn, f.leastFor(b)) {
				b.Wound, severed = Wound{State: Severed}, true
			}
		}
	}
	return severed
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
		if (b.A == 0 || f.peaks[b.A] == own) && (b.B == 0 || f.peaks[b.B] == own) {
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
			f.runCrack(b)
		}
	case b.Limits.Tension*b.Area <= -cohesionToPressure*r.Load.Linear.Dot(b.Normal):
		b.Wound = Wound{State: Dry}
	default:
		b.Wound = Wound{State: Hinged}
	}
}

// runCrack severs the bonds that go on from one in its plane, as a crack runs through something brittle.
func (f *Frame) runCrack(from *Bond) {
	var plane []*Bond
	for i := range f.Bonds {
		b := &f.Bonds[i]
		if b.State != Severed && math.Abs(b.Normal.Dot(from.Normal)) > 0.999 && math.Abs(b.Center.Sub(from.Center).Dot(from.Normal)) < from.Width()/100 {
			plane = append(plane, b)
		}
	}
	for front := []*Bond{from}; len(front) > 0; front = front[1:] {
		for _, b := range plane {
			if b.State != Severed && b.Center.Dist(front[0].Center) < 0.75*(b.length()+front[0].length()) {
				b.Wound, front = Wound{State: Severed}, append(front, b)
			}
		}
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
