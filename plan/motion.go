package plan

import (
	"cmp"
	"errors"
	"math"
	"math/bits"

	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/limits"
)

// Tolerance is how many metres outside its margin a motion may pass and yet be said to touch.
const Tolerance = 1e-5

const (
	// spanSag, as a share of the robot's size, is how far a point may bow from its chord in one of the spans that a motion is first cut into.
	spanSag = 0.04
	// mostSpans bounds a motion at some ten thousand turns.
	mostSpans = 1 << 20
	// mostHalvings of a span leave nothing but rounding.
	mostHalvings = 48
)

var errTooFar = errors.New("the motion is too long to check: its joints turn thousands of times")

// CheckMotion follows the straight line between two configurations. Either it proves that every margin is kept all the way
// and reports false, or it returns the first contact: a moment when a pair is within [Tolerance] of its margin, and up to which all is clear.
func (c *Checker) CheckMotion(from, to []float64) (first Contact, collides bool, err error) {
	if err := cmp.Or(c.checkPositions(from), c.checkPositions(to)); err != nil {
		return first, false, err
	}
	s := c.borrow()
	defer c.searches.Put(s)
	if first, collides = s.collision(from, 0); collides {
		return first, true, nil
	}
	if err := s.begin(from, to, findFirst, c.margins); err != nil {
		return first, false, err
	}
	if s.prove(); !s.found {
		return Contact{}, false, nil
	}
	return s.describe(s.placeAt(0, s.time), &s.culprit), true, nil
}

// LeastClearance returns the nearest that any two things come along the straight line between two configurations, whatever the margins.
// It proves that none comes nearer by over a precision, which must be at least [Tolerance]. If some overlap, it returns one of the overlaps.
func (c *Checker) LeastClearance(from, to []float64, precision float64) (Contact, error) {
	if err := cmp.Or(c.checkPositions(from), c.checkPositions(to), limits.CheckNumber("the precision", precision, Tolerance, limits.MaxDistance)); err != nil {
		return Contact{}, err
	}
	s := c.borrow()
	defer c.searches.Put(s)
	if err := s.begin(from, to, findLeast, [2]float64{}); err != nil {
		return Contact{}, err
	}
	least := math.Inf(1)
	for i := 0; i <= s.spans && least > 0; i++ {
		k := s.placeAt(0, float64(i)/float64(s.spans))
		if p, distance := s.findNearest(k, least); distance < least {
			least, s.culprit, s.time = distance, p, k.time
		}
	}
	if math.IsInf(least, 1) {
		return Contact{Distance: least}, nil
	}
	if s.slack, s.floors = precision, [2]float64{least - precision, least - precision}; least > 0 {
		s.prove()
	}
	return s.describe(s.placeAt(0, s.time), &s.culprit), nil
}

// isClear reports whether a motion from a clear configuration keeps its margins, and extraGap.
func (s *search) isClear(from, to []float64) bool {
	if s.begin(from, to, findAny, [2]float64{s.margins[0] + extraGap, s.margins[1] + extraGap}) != nil {
		return false
	}
	// Most motions that fail do so for long, and a few samples, coarse to fine, show it soonest.
	for stride := 1 << bits.Len(uint(s.spans)); stride > 1; stride /= 2 {
		for i := stride / 2; i < s.spans; i += stride {
			if _, collides := s.findNear(s.placeAt(0, float64(i)/float64(s.spans)), 0); collides {
				return false
			}
		}
	}
	s.prove()
	return !s.found
}

type aim uint8

const (
	findAny aim = iota
	findFirst
	findLeast
)

// A proof shows that pairs keep above a floor all through a motion.
//
// Along a direction that is fixed to one piece, each point of the other has a smooth height, whose second
// derivative its route bounds. So between two knots, the gap along that direction is no less than it is at either,
// but for a sag that shrinks as the square of the time between them. Where that does not suffice, the span is halved.
type proof struct {
	from, to []float64
	aim      aim
	spans    int
	// floors are for obstacles, and for the robot itself. A pair that is seen within slack of its floor is a contact.
	floors [2]float64
	slack  float64

	// found says that nothing after the culprit's time matters.
	found   bool
	culprit pair
	time    float64
}

func (s *search) begin(from, to []float64, aim aim, floors [2]float64) error {
	most := 0.0
	for i, r := range s.routes {
		s.motions[i] = s.bound(r, from, to)
		most = max(most, s.motions[i].acceleration)
	}
	spans := math.Ceil(math.Sqrt(most / (8 * spanSag * s.size)))
	if spans > mostSpans {
		return errTooFar
	}
	s.proof = proof{from: from, to: to, aim: aim, spans: max(int(spans), 1), floors: floors, slack: Tolerance}
	return nil
}

// placeAt puts one of the knots at a time of the motion.
func (s *search) placeAt(i int, time float64) *knot {
	s.q = appendBetween(s.q[:0], s.from, s.to, time)
	k := s.knot(i)
	s.place(k, s.q)
	k.time = time
	return k
}

func appendBetween(dst, from, to []float64, share float64) []float64 {
	if share == 1 {
		return append(dst, to...)
	}
	for i, x := range from {
		dst = append(dst, x+float64(share*(to[i]-x)))
	}
	return dst
}

func (s *search) floorOf(p *pair) float64 {
	if p.a < s.firstObstacle {
		return s.floors[1]
	}
	return s.floors[0]
}

func (s *search) prove() {
	first := s.placeAt(0, 0)
	for span := 1; span <= s.spans && !s.found; span++ {
		last := s.placeAt(span%2, float64(span)/float64(s.spans))
		s.collectPairs(first, last)
		s.halve(first, last, 0, len(s.pairs), 0)
		first = last
	}
}

// collectPairs lists those that balls and boxes cannot keep apart between two knots.
func (s *search) collectPairs(first, last *knot) {
	s.pairs = s.pairs[:0]
	bow := (last.time - first.time) * (last.time - first.time) / 8
	reachOf := func(p *pair) float64 {
		return max(s.floorOf(p), 0) + s.pieces[p.b].radius + float64(bow*s.motions[p.route].acceleration)
	}
	offer := func(p *pair, reach float64) {
		box, from, to := &s.pieces[p.a].box, s.centerSeen(first, p), s.centerSeen(last, p)
		away := outside(box, from.Add(to).Scale(0.5))
		square := away.LenSq()
		if gap := square - float64(0.5*math.Abs(away.Dot(to.Sub(from)))); !(gap > reach*math.Sqrt(square)) { // Both are times the length of away.
			s.pairs = append(s.pairs, *p)
		}
	}
	for b := s.firstObstacle - 1; b >= 0 && s.obstacles.Nodes() > 0; b-- {
		own := &s.pieces[b]
		if own.body == 0 {
			continue
		}
		p := pair{a: s.firstObstacle, b: b, route: own.route}
		reach := reachOf(&p)
		s.items = s.obstacles.AppendOverlaps(s.items[:0], ballBox(first.centers[b], reach).Union(ballBox(last.centers[b], reach)))
		for _, item := range s.items {
			if p.a = s.firstObstacle + item; !s.ignores(&s.pieces[p.a], own) {
				offer(&p, reach)
			}
		}
	}
	for i := range s.selfPairs {
		p := &s.selfPairs[i]
		reach := reachOf(p)
		// Seen from a, the other centre keeps near a chord, whose middle cannot come much nearer than its ends.
		apart, chord := reach+s.pieces[p.a].radius, s.motions[p.route].speed*(last.time-first.time)
		least := float64(apart*apart) + float64(chord*chord/4)
		if first.centers[p.a].DistSq(first.centers[p.b]) <= least || last.centers[p.a].DistSq(last.centers[p.b]) <= least {
			offer(p, reach)
		}
	}
}

// halve proves a run of the pairs between two knots.
func (s *search) halve(first, last *knot, from, to, depth int) {
	if from == to {
		return
	}
	middle, top := s.placeAt(2+depth, float64((first.time+last.time)/2)), len(s.pairs)
	// Those that are in doubt before the middle go on top of the list, and those in doubt after it to the front of the run.
	later := from
	for i := from; i < to && !s.isOver(); i++ {
		p := s.pairs[i]
		before, after := s.examine(&p, [3]*knot{first, middle, last})
		if depth == mostHalvings && (!before || !after) {
			s.report(&p, middle.time, 0)
			continue
		}
		if !before {
			s.pairs = append(s.pairs, p)
		}
		if !after {
			s.pairs[later] = p
			later++
		}
	}
	if !s.isOver() {
		s.halve(first, middle, top, len(s.pairs), depth+1)
	}
	if s.pairs = s.pairs[:top]; !s.isOver() && (!s.found || s.time > middle.time) {
		s.halve(middle, last, from, later, depth+1)
	}
}

// isOver reports that nothing before the culprit's time matters either.
func (s *search) isOver() bool { return s.found && s.aim != findFirst }

func (s *search) report(p *pair, time, distance float64) {
	if s.aim == findLeast && distance > 0 {
		s.culprit, s.time, s.floors = *p, time, [2]float64{distance - s.slack, distance - s.slack}
	} else if !s.found || time < s.time {
		s.culprit, s.time, s.found = *p, time, true
	}
}

// examine measures a pair at the middle of three knots, and reports whether it is proved clear before and after that.
func (s *search) examine(p *pair, knots [3]*knot) (before, after bool) {
	a, b, half := &s.pieces[p.a], &s.pieces[p.b], knots[1].time-knots[0].time
	sag := float64(s.motions[p.route].acceleration * half * half / 8)
	var frames [3]form.Frame
	for i, k := range knots {
		s.setRelative(&frames[i], k, p)
	}
	if a.hull != nil && b.hull != nil {
		alarm := s.floorOf(p) + s.slack
		gap := hullGap(a.hull, b.hull, &frames[1], alarm+sag+float64(s.motions[p.route].speed*half/4), p)
		if gap <= alarm && a.isConvex() && b.isConvex() {
			s.report(p, knots[1].time, gap)
		}
		if floor := s.floorOf(p) + sag; gap > floor {
			height := a.hull.CoreSupport(p.normal).Dot(p.normal) + a.hull.Radius
			before, after = gapAlong(b.hull, &frames[0], p.normal, height) > floor, gapAlong(b.hull, &frames[2], p.normal, height) > floor
		}
		if gap > alarm || a.isConvex() && b.isConvex() {
			return before, after
		}
	}
	// No plane parts a mesh from what is in its hollows, but a distance that is greater than the way travelled does.
	moves := [2]float64{displacement(b, &frames[0], &frames[1]) + sag, displacement(b, &frames[1], &frames[2]) + sag}
	gap := s.meshGap(p, &frames[1], max(moves[0], moves[1], s.slack), knots[1].time)
	return before || gap-moves[0] > s.floorOf(p), after || gap-moves[1] > s.floorOf(p)
}

// meshGap returns the distance of a pair, or infinity if that is over some room above its floor.
func (s *search) meshGap(p *pair, bInA *form.Frame, room, time float64) float64 {
	a, b := &s.pieces[p.a], &s.pieces[p.b]
	var r query.Result
	if !within(a, b, bInA, 0) && !distance(a, b, bInA, s.floorOf(p)+room, &r) { // The depth of an overlap is slow to find, and of no use.
		return math.Inf(1)
	}
	if r.Distance <= s.floorOf(p)+s.slack {
		s.report(p, time, r.Distance)
	}
	return r.Distance
}
