package multibody

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
)

// A Goal is a problem of inverse kinematics.
type Goal struct {
	Link         int
	Target       geom.Pose
	PositionOnly bool
	// Tolerance is in metres, and in radians.
	Tolerance float64
	// Moving lists the coordinates that may change, and is nil for all.
	Moving   []int
	Attempts int
	Seed     uint64
	// Accept, if not nil, may turn a solution down.
	Accept func(q []float64) bool
}

const (
	// An attempt is given up after mostSteps, or when its squared error has not fallen by leastGain in mostStalls steps.
	mostSteps, mostStalls, leastGain = 100, 4, 0.1
	// lastGain stands in for leastGain when the nearest attempt is polished.
	lastGain = 1e-6
	// The damping of a step is errorDamping times its squared error (Sugihara, 2011), plus leastDamping.
	errorDamping, leastDamping = 0.05, 1e-10
	// turnsInReach makes an error of the chain's whole length count as this many radians.
	turnsInReach = 3
)

type reachSpace struct {
	columns                 []Twist
	trial, last, best, step []float64
	moving, free            []int
}

func newReachSpace(n int) reachSpace {
	return reachSpace{make([]Twist, n), make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n), make([]int, 0, n), make([]int, 0, n)}
}

// Reach moves q to a solution within the ranges, first from where it is and then from seeded random
// starts. If there is none it reports false, and leaves q as near as it came.
func (t *Tree) Reach(q []float64, goal *Goal) bool {
	w := t.borrow()
	defer t.workspaces.Put(w)
	s, link := &w.reach, &t.Links[goal.Link]
	s.moving = s.moving[:0]
	length := link.Frame.Position.Len()
	for _, i := range t.chains[link.Body] {
		b := &t.Bodies[i]
		if length += b.Placement.Position.Len(); !slices.Contains(s.moving, b.Coordinate) && (goal.Moving == nil || slices.Contains(goal.Moving, b.Coordinate)) {
			s.moving = append(s.moving, b.Coordinate)
		}
	}
	if length == 0 {
		length = 1
	}
	var random rand.PCG
	random.Seed(goal.Seed, 0)
	copy(s.trial, q)
	copy(s.best, q)
	least := math.Inf(1)
	for attempt := range goal.Attempts {
		for _, c := range s.moving {
			if r := &t.Ranges[c]; attempt == 0 {
				s.trial[c] = r.bring(q[c])
			} else {
				s.trial[c] = r.Draw(&random, q[c], length)
			}
		}
		square, arrived := t.descend(w, goal, turnsInReach/length, leastGain)
		for _, c := range s.moving {
			s.trial[c] = t.Ranges[c].Nearest(s.trial[c], q[c])
		}
		if arrived && (goal.Accept == nil || goal.Accept(s.trial)) {
			copy(q, s.trial)
			return true
		}
		if square < least {
			least = square
			copy(s.best, s.trial)
		}
	}
	copy(s.trial, s.best)
	_, arrived := t.descend(w, goal, turnsInReach/length, lastGain)
	copy(q, s.trial)
	return arrived && (goal.Accept == nil || goal.Accept(s.trial))
}

// descend takes damped least-squares steps from the trial. Lengths count as weight radians a metre.
func (t *Tree) descend(w *workspace, goal *Goal, weight, gain float64) (square float64, arrived bool) {
	s, mark, stalls := &w.reach, math.Inf(1), 0
	last, caution := math.Inf(1), 1.0
	for step := 0; ; step++ {
		frame := t.placeLink(w.frames, goal.Link, s.trial)
		miss := Twist{Linear: goal.Target.Position.Sub(frame.Position)}
		if !goal.PositionOnly {
			miss.Angular = goal.Target.Rotation.Mul(geom.QuatFromMat3(frame.Rotation).Inverse()).RotationVector()
		}
		arrived = max(miss.Linear.LenSq(), miss.Angular.LenSq()) <= goal.Tolerance*goal.Tolerance
		miss.Linear = miss.Linear.Scale(weight)
		if square = miss.Linear.LenSq() + miss.Angular.LenSq(); square > last && !arrived { // The step went too far.
			copy(s.trial, s.last)
			caution *= 8
			continue
		}
		copy(s.last, s.trial)
		if last, caution, stalls = square, max(caution/2, 1), stalls+1; square < (1-gain)*mark {
			mark, stalls = square, 0
		}
		if arrived || stalls > mostStalls || step >= mostSteps {
			return square, arrived
		}
		t.setColumns(s.columns, w.frames, t.Links[goal.Link].Body, frame.Position)
		for _, c := range s.moving {
			if s.columns[c].Linear = s.columns[c].Linear.Scale(weight); goal.PositionOnly {
				s.columns[c].Angular = geom.Vec3{}
			}
		}
		if !t.stepWithinRanges(s, miss.flat(), caution*(float64(errorDamping*min(square, 1))+leastDamping)) {
			return square, false
		}
	}
}

// stepWithinRanges moves the trial to undo a miss. A coordinate that is at a limit and would pass it is held, and the others make up for it.
func (t *Tree) stepWithinRanges(s *reachSpace, miss [6]float64, damping float64) bool {
	s.free = append(s.free[:0], s.moving...)
	for count := 0; count != len(s.free); {
		var normal [36]float64
		for _, c := range s.free {
			column := s.columns[c].flat()
			for i, x := range column {
				for j, y := range column[:i+1] {
					normal[6*i+j] += float64(x * y)
				}
			}
		}
		for i := range 6 {
			normal[7*i] += damping
		}
		pull := miss
		if !solveSymmetric(normal[:], pull[:]) {
			return false
		}
		count, s.free = len(s.free), slices.DeleteFunc(s.free, func(c int) bool {
			column := s.columns[c].flat()
			s.step[c] = dot(column[:], pull[:])
			return s.step[c] != 0 && t.Ranges[c].bring(s.trial[c]+s.step[c]) == s.trial[c]
		})
	}
	for _, c := range s.free {
		s.trial[c] = t.Ranges[c].bring(s.trial[c] + s.step[c])
	}
	return len(s.free) > 0
}

// bring returns x within the range: by whole turns if it can, and otherwise at the limit.
func (r *Range) bring(x float64) float64 {
	within := fmath.Clamp(x, r.Lower, r.Upper)
	if within != x {
		if same := r.Nearest(x, within); same >= r.Lower && same <= r.Upper {
			return same
		}
	}
	return within
}

// Nearest returns the value in the range, if there is one, that differs from x by whole turns and is nearest to another.
func (r *Range) Nearest(x, to float64) float64 {
	const turn = 2 * math.Pi
	if r.Periodic {
		least, most := math.Ceil((r.Lower-x)/turn), math.Floor((r.Upper-x)/turn)
		if turns := fmath.Clamp(math.Round((to-x)/turn), least, most); least <= most {
			return fmath.Clamp(x+float64(turns*turn), r.Lower, r.Upper)
		}
	}
	return x
}

// Draw returns a random value in the range. A side that has no limit ends half a turn, or else a length, from near.
func (r *Range) Draw(random *rand.PCG, near, length float64) float64 {
	if near = fmath.Clamp(near, r.Lower, r.Upper); r.Periodic {
		length = math.Pi
	}
	low, high := r.Lower, r.Upper
	if math.IsInf(low, 0) {
		low = near - length
	}
	if math.IsInf(high, 0) {
		high = near + length
	}
	return min(low+float64((high-low)*Uniform(random)), high)
}

// Uniform returns a random number from 0 up to 1.
func Uniform(random *rand.PCG) float64 { return float64(float64(random.Uint64()>>11) * 0x1p-53) }
