package solver

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/scree3d/scree/internal/base/kernel"
)

// Colors is the number of colours. A constraint that finds none free has the
// colour Colors, and is solved alone, in the order of the items.
const Colors = 32

// Group is bodies that take the same number of substeps, with their constraints.
type Group struct {
	Substeps         int
	FirstRow, EndRow int // multiples of eight
	Contacts, Joints Schedule

	threads int
	strands strands
}

// Needs says which optional parts of a kernel a constraint uses.
type Needs uint8

// A manifold needs its number of points less one, and perhaps Rolling or Bouncy. A
// joint needs any of Axial, Angular and Swing.
const (
	Axial Needs = 1 << iota
	Swing
	Angular
	Rolling
	Bouncy

	classes = 4 // constraints are batched by the low bits of their needs
)

// Link places a constraint.
type Link struct {
	Item  int32 // in the table of manifolds or joints
	A, B  int32 // rows of bodies; B is dynamic
	Color uint8
	Needs Needs
}

// Schedule is constraints of one kind, laid out in batches by colour.
type Schedule struct {
	// Links is the input of Arrange, in any order.
	Links []Link

	lanes   []lanes
	reports []report
	// spans has, strand by strand, an entry for each of the colors that are in use.
	spans  []span
	colors int
	// alone is the first batch of the constraints that have no colour.
	alone  int
	bouncy bool

	buckets          []uint16
	cursors, regions []int32
}

// span is a run of batches. Those before inner hold all that touches a shared row.
type span struct{ first, inner, end int }

func (s *Schedule) spansOf(strand int) []span { return s.spans[strand*s.colors:][:s.colors] }

func (s span) part(edge bool) (first, end int) {
	if edge {
		return s.first, s.inner
	}
	return s.inner, s.end
}

// Arrange lays out the links of both schedules for a number of threads.
func (g *Group) Arrange(threads int) {
	g.threads = threads
	g.strands.cut(g, threads)
	g.Contacts.arrange(&g.strands)
	g.Joints.arrange(&g.strands)
}

// arrange sorts by strand, then by colour, then by region, then by needs. The first
// region of a strand is its edge.
func (s *Schedule) arrange(strands *strands) {
	s.spans = s.spans[:0]
	if len(s.Links) == 0 {
		s.lanes, s.reports, s.alone, s.colors, s.bouncy = s.lanes[:0], s.reports[:0], 0, 0, false
		return
	}
	var edges [mostStrands + 1]int
	s.findRegions(strands, &edges)
	perColor := edges[strands.count()]
	s.cursors = slices.Grow(s.cursors[:0], (Colors+1)*perColor)[:(Colors+1)*perColor]
	s.buckets = slices.Grow(s.buckets[:0], len(s.Links))[:len(s.Links)]
	clear(s.cursors)
	var all Needs
	var colors uint64
	for i := range s.Links {
		link := &s.Links[i]
		high := max(link.A, link.B) / kernel.Lanes
		region := int(s.regions[high])
		if strands.shared[link.A] || strands.shared[link.B] {
			region = edges[strands.owners[high]]
		}
		bucket := int(link.Color)*perColor + region + int(link.Needs%classes)
		s.buckets[i] = uint16(bucket)
		s.cursors[bucket]++
		all, colors = all|link.Needs, colors|1<<link.Color
	}
	s.bouncy = all&Bouncy != 0

	next := int32(0)
	fill := func(counts []int32) (batches int) {
		for i, count := range counts {
			counts[i], next = next, next+count
		}
		return int(next+kernel.Lanes-1) / kernel.Lanes
	}
	s.alone, s.colors = 0, bits.OnesCount32(uint32(colors))
	for number, edge := range edges[:strands.count()] {
		for left := uint32(colors); left != 0; left &= left - 1 {
			counts := s.cursors[bits.TrailingZeros32(left)*perColor:]
			inner := fill(counts[edge : edge+classes])
			end := fill(counts[edge+classes : edges[number+1]])
			s.spans = append(s.spans, span{s.alone, inner, end})
			s.alone, next = end, int32(end*kernel.Lanes)
		}
	}
	fill(s.cursors[Colors*perColor:])
	if s.place(s.alone + int(next) - s.alone*kernel.Lanes); kernel.AVX512 {
		for _, span := range s.spans {
			pair(s.lanes[span.first:span.inner])
			pair(s.lanes[span.inner:span.end])
		}
	}
}

// pair has the kernels take batches of one colour two at a time.
func pair(batches []lanes) {
	for ; len(batches) > 1; batches = batches[2:] {
		one, other := &batches[0], &batches[1]
		one.need(other.points, other.framed)
		other.need(one.points, one.framed)
		one.paired = 1
	}
}

// findRegions gives each eight rows the first bucket of their region, and each strand that of its edge.
// Small regions keep a batch's bodies together, but it takes a large one to fill batches with
// constraints of one class.
func (s *Schedule) findRegions(strands *strands, edges *[mostStrands + 1]int) {
	const mostRegions, leastRows = 64, 256
	cuts := strands.cuts
	end := cuts[strands.count()]
	size := max(leastRows, (end-cuts[0])/mostRegions) / kernel.Lanes
	s.regions = slices.Grow(s.regions[:0], end/kernel.Lanes)[:end/kernel.Lanes]
	for number := range strands.count() {
		own := s.regions[cuts[number]/kernel.Lanes : cuts[number+1]/kernel.Lanes]
		bucket := edges[number] + classes
		for region := range slices.Chunk(own, size) {
			for i := range region {
				region[i] = int32(bucket)
			}
			bucket += classes
		}
		edges[number+1] = bucket
	}
}

// place puts each link at the cursor of its bucket.
func (s *Schedule) place(batches int) {
	s.lanes, s.reports = kernel.Grow(s.lanes, batches), kernel.Grow(s.reports, batches)
	clear(s.lanes)
	alone := s.lanes[s.alone:s.alone]
	for i := range s.Links {
		link := &s.Links[i]
		if link.Color == Colors {
			alone = alone[:len(alone)+1]
			alone[len(alone)-1].put(0, link)
			continue
		}
		cursor := &s.cursors[s.buckets[i]]
		s.lanes[uint32(*cursor)/kernel.Lanes].put(uint32(*cursor)%kernel.Lanes, link)
		*cursor++
	}
	slices.SortFunc(alone, func(a, b lanes) int { return cmp.Compare(a.item[0], b.item[0]) })
}

func (l *lanes) put(lane uint32, link *Link) {
	l.a[lane], l.b[lane], l.item[lane] = link.A, link.B, link.Item
	l.need(int32(link.Needs%classes+1), int32(link.Needs))
}

func (l *lanes) need(points, needs int32) {
	l.points = max(l.points, points)
	l.rolling |= needs & int32(Rolling)
	l.axial |= needs & int32(Axial)
	l.angular |= needs & int32(Angular)
	l.framed |= needs
	l.swing |= needs & int32(Swing)
}

// Outcome is what happened at a manifold in the last step.
type Outcome struct {
	Item int32
	// Changed says that the manifold began or ceased to touch.
	Changed bool
	// Hit says that it was struck at over tuning.HitSpeed.
	Hit            bool
	Impulse, Speed float32
}

// appendOutcomes appends the manifolds of some batches that were hit or changed.
func (s *Schedule) appendOutcomes(dst []Outcome, first, end int) []Outcome {
	for i := first; i < end; i++ {
		r := &s.reports[i]
		for mask := uint8(r.changed | r.hit); mask != 0; mask &= mask - 1 {
			lane := bits.TrailingZeros8(mask)
			dst = append(dst, Outcome{s.lanes[i].item[lane], r.changed>>lane&1 != 0, r.hit>>lane&1 != 0, r.impulse[lane], r.speed[lane]})
		}
	}
	return dst
}

// Load is how hard a constraint between two rows worked in the last step.
type Load struct {
	A, B int32
	// Acceleration is its force over the mass of the pair.
	Acceleration float32
}

// Strands returns how many threads the group is laid out for.
func (g *Group) Strands() int { return g.strands.count() }

// InnerLoads yields the loads of constraints that touch no dynamic row outside a strand.
func (g *Group) InnerLoads(strand int) iter.Seq[Load] {
	return func(yield func(Load) bool) {
		for _, s := range [2]*Schedule{&g.Contacts, &g.Joints} {
			for _, span := range s.spansOf(strand) {
				if !s.loads(span.inner, span.end, yield) {
					return
				}
			}
		}
	}
}

// EdgeLoads yields the loads that no strand's InnerLoads does.
func (g *Group) EdgeLoads() iter.Seq[Load] {
	return func(yield func(Load) bool) {
		for _, s := range [2]*Schedule{&g.Contacts, &g.Joints} {
			for _, span := range s.spans {
				if !s.loads(span.first, span.inner, yield) {
					return
				}
			}
			if !s.loads(s.alone, len(s.lanes), yield) {
				return
			}
		}
	}
}

func (s *Schedule) loads(first, end int, yield func(Load) bool) bool {
	for i := first; i < end; i++ {
		l := &s.lanes[i]
		for lane, item := range &l.item {
			if item != 0 && !yield(Load{l.a[lane], l.b[lane], s.reports[i].load[lane]}) {
				return false
			}
		}
	}
	return true
}
