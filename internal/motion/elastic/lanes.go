package elastic

import (
	"slices"
	"unsafe"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/base/kernel"
)

const (
	// An unused lane works on spare rows past the vertices.
	spareRows = 4
	// blockBatches is a worker's share: less would take about as long as handing it over.
	blockBatches = 192
)

// lanes is a body's data in the form that the kernels take, for the two solvers that
// substep. Its tables of points are in the order of the stack.
type lanes struct {
	body *Body

	// Each table comes a point at a time, and a row at a time. Only the explicit solver keeps the older ones.
	anchors               []anchor
	points, before, older []point // in this substep and the two before
	anchorRows            []anchorBatch
	rows                  []pointBatch
	rowsBefore, rowsOlder []kernel.Vec3s
	kicks                 []kernel.Vec3s

	watched []int // in order: the groups of batches that pull on a pin
	springs []springBatch
	ends    []springEnds
	rests   []springRest
	details []springDetail
	cells   []cellBatch
	planes  []planeBatch
	planeAt []int32 // for each row, one more than its batch in the round of planes at hand
	substep substep
	// scattered says that something in this step takes a point at a time, so that those tables are kept up.
	scattered bool
	// shared says that the springs' shares suit their stiffness, the masses and the substep.
	shared bool

	stage      stage
	first, end int
	runBlock   func(worker, block int)
}

// A stage is a kernel that runs over a range of batches.
type stage uint8

const (
	coasting stage = iota
	unstacking
	restacking
	preparingSprings
	preparingCells
	solvingSprings
	solvingDampedSprings
	weighingSprings
	solvingCells
)

func narrow(v geom.Vec3) kernel.Vec3 {
	return kernel.Vec3{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}
func wide(v kernel.Vec3) geom.Vec3 {
	return geom.Vec3{X: float64(v.X), Y: float64(v.Y), Z: float64(v.Z)}
}

// inGroups views a list as arrays of its elements.
func inGroups[Group, T any](list []T) []Group {
	var group Group
	return unsafe.Slice((*Group)(unsafe.Pointer(&list[0])), uintptr(len(list))/(unsafe.Sizeof(group)/unsafe.Sizeof(list[0])))
}

func (l *lanes) spare(corner int) (rows kernel.Offsets) {
	for lane := range rows {
		rows[lane] = (l.body.stack.rows*kernel.Lanes + int32(corner*kernel.Lanes+lane)) * kernel.OffsetScale
	}
	return rows
}

func (l *lanes) init(b *Body) {
	l.body = b
	l.runBlock = func(_, block int) {
		first := l.first + block*blockBatches
		l.runStage(first, min(first+blockBatches, l.end))
	}
	rows := int(b.stack.rows) + spareRows
	l.anchors, l.kicks = kernel.Grow(l.anchors, rows*kernel.Lanes), kernel.Grow(l.kicks, rows)
	for _, table := range []*[]point{&l.points, &l.before, &l.older} {
		*table = kernel.Grow(*table, rows*kernel.Lanes)
	}
	l.planeAt = make([]int32, rows)
	rows += int(b.stack.ghosts)
	l.anchorRows, l.rows = kernel.Grow(l.anchorRows, rows), kernel.Grow(l.rows, rows)
	l.rowsBefore, l.rowsOlder = kernel.Grow(l.rowsBefore, rows), kernel.Grow(l.rowsOlder, rows)

	batches := b.springColors.batches()
	l.springs, l.ends, l.details = kernel.Grow(l.springs, batches), kernel.Grow(l.ends, batches), kernel.Grow(l.details, batches)
	l.rests = kernel.Grow(l.rests, batches)
	for i := range l.ends {
		l.ends[i] = springEnds{l.spare(0), l.spare(1)}
	}
	for i, spring := range b.Springs {
		at, lane := b.springColors.place(i)
		l.ends[at].a[lane], l.ends[at].b[lane] = b.stack.at[spring.A]*kernel.OffsetScale, b.stack.at[spring.B]*kernel.OffsetScale
		l.rests[at].length[lane] = float32(spring.Length)
	}
	l.cells = kernel.Grow(l.cells, b.cellColors.batches())
	for i := range l.cells {
		l.cells[i].corners = [4]kernel.Offsets{l.spare(0), l.spare(1), l.spare(2), l.spare(3)}
	}
	for i, cell := range b.Cells {
		at, lane := b.cellColors.place(i)
		for k, v := range cell.Corners {
			l.cells[at].corners[k][lane] = b.stack.at[v] * kernel.OffsetScale
		}
		l.cells[at].determinant[lane] = float32(b.determinants[i])
	}
	l.setConstants()
}

// setConstants gives each element its stiffness, which is zero once it is torn.
func (l *lanes) setConstants() {
	b := l.body
	l.shared = false
	for i, spring := range b.Springs {
		if b.damage.spring(i) {
			spring = Spring{}
		}
		at, lane := b.springColors.place(i)
		l.details[at].stiffness[lane], l.details[at].damping[lane] = float32(spring.Stiffness), float32(spring.Damping)
	}
	for i := range b.Cells {
		at, lane := b.cellColors.place(i)
		if l.cells[at].stiffness[lane] = 0; !b.damage.cell(i) {
			l.cells[at].stiffness[lane] = float32(b.cellStiffness(i))
		}
	}
}

func (l *lanes) runStage(first, end int) {
	explicit := l.body.Method == Explicit
	switch {
	case l.stage == coasting:
		coast(l.rows[first:end], l.rowsBefore[first:], l.kicks[first:], &l.substep)
	case l.stage == restacking:
		restack(l.rows[first:end], l.points[first*kernel.Lanes:])
	case l.stage == unstacking:
		unstack(l.rows[first:end], l.points[first*kernel.Lanes:])
	case l.stage == preparingCells:
		prepareCells(l.cells[first:end], l.anchors)
	case l.stage == solvingCells && explicit:
		pullCells(l.cells[first:end], l.points, l.before, &l.substep)
	case l.stage == solvingCells:
		projectCells(l.cells[first:end], l.points, &l.substep)
	case l.stage == preparingSprings && first < len(l.body.stack.pairs):
		prepareStackedSprings(l.springs[first:end], l.rests[first:], l.body.stack.pairs[first:], l.anchorRows)
	case l.stage == preparingSprings:
		prepareSprings(l.springs[first:end], l.rests[first:], l.ends[first:], l.anchors)
	case l.stage == weighingSprings && !explicit:
		l.weighSprings(first, end)
	default:
		l.solveSprings(first, end, explicit, l.stage == solvingDampedSprings)
	}
}

// weighSprings solves springs that have no dashpots, and records the pull of those at a pin.
func (l *lanes) weighSprings(first, end int) {
	at, _ := slices.BinarySearch(l.watched, first/abreast)
	for ; at < len(l.watched) && l.watched[at]*abreast < end; at++ {
		from, to := max(first, l.watched[at]*abreast), min(end, (l.watched[at]+1)*abreast)
		l.solveSprings(first, from, false, false)
		l.solveSprings(from, to, false, true)
		first = to
	}
	l.solveSprings(first, end, false, false)
}

func (l *lanes) watchPins() {
	b := l.body
	l.watched = l.watched[:0]
	for i := range b.Pins {
		for _, spring := range b.springsAt.at(b.Pins[i].Vertex) {
			at, _ := b.springColors.place(int(spring))
			l.watched = append(l.watched, at/abreast)
		}
	}
	slices.Sort(l.watched)
	l.watched = slices.Compact(l.watched)
}

func (l *lanes) solveSprings(first, end int, explicit, damped bool) {
	springs, details, ends, pairs := l.springs[first:end], l.details[first:], l.ends[first:], l.body.stack.pairs
	switch stacked := first < len(pairs); {
	case first == end:
	case stacked && explicit:
		pullStackedSprings(springs, details, pairs[first:], l.rows, l.rowsBefore, l.rowsOlder)
	case stacked && damped:
		projectStackedDampedSprings(springs, details, pairs[first:], l.rows, l.rowsBefore)
	case stacked:
		projectStackedSprings(inGroups[[abreast]springBatch](springs), inGroups[[abreast]rowPair](pairs[first:]), l.rows)
	case explicit:
		pullSprings(springs, details, ends, l.points, l.before, l.older)
	case damped:
		projectDampedSprings(springs, details, ends, l.points, l.before)
	default:
		projectSprings(inGroups[[looseAbreast]springBatch](springs), inGroups[[looseAbreast]springEnds](ends), l.points)
	}
}

func (l *lanes) run(team *jobs.Team, s stage, first, end int) {
	l.stage, l.first, l.end = s, first, end
	if first == end {
		return
	}
	if end-first < 4*blockBatches || team.Size() == 1 {
		l.runStage(first, end)
		return
	}
	team.Do((end-first+blockBatches-1)/blockBatches, l.runBlock)
}

// runColors runs a range of batches that starts and ends between colors.
func (l *lanes) runColors(team *jobs.Team, s stage, colors *coloring, first, last int) {
	if team.Size() == 1 {
		l.run(team, s, first, last)
		return
	}
	for _, end := range colors.ends {
		if end > first && end <= last {
			l.run(team, s, first, end)
			first = end
		}
	}
}

// load starts a step of the given number of substeps. Touched says that a contact other than a plane may push the body.
func (l *lanes) load(team *jobs.Team, dt float64, substeps int, touched bool) {
	b, h := l.body, dt/float64(substeps)
	keep := fmath.Exp(-b.Damping * h)
	next := substep{duration: float32(h), keep: float32(keep), yielding: 1}
	if b.Method == Explicit {
		next.yielding = 0
	}
	shared := l.shared && next.duration == l.substep.duration && next.yielding == l.substep.yielding
	l.substep = next
	l.scattered = touched || b.solvedWhole || b.Method == Explicit || len(b.tethers)+len(l.cells) > 0 || len(l.springs) > len(b.stack.pairs)
	l.wipe()
	origin := b.Positions[0]
	for i, position := range b.Positions {
		w, at := float32(b.inverseMass[i]), uint32(b.stack.at[i])
		from := position.Sub(origin)
		high := narrow(from)
		start := &l.anchors[at]
		shared = shared && start.inverseMass == w
		start.high, start.inverseMass, start.low = high, w, narrow(from.Sub(wide(high)))
		stride, kick := b.Velocities[i].Scale(h), b.acceleration(i).Scale(h*h)
		if w == 0 {
			// A pin moves steadily, so its kick makes up for the drag.
			stride = b.moved[i].Scale(h / dt)
			kick = stride.Scale(1 - keep)
		}
		back, row, lane := narrow(stride.Neg()), at/kernel.Lanes, int(at%kernel.Lanes)
		if l.rows[row].inverseMass[lane] = w; b.Method == Explicit {
			l.before[at].offset = back
		}
		l.rowsBefore[row].Set(lane, back)
		l.kicks[row].Set(lane, narrow(kick))
	}
	l.scatter(team)
	if l.shared = true; !shared {
		shareSprings(l.springs, l.details, l.ends, l.anchors, &l.substep)
	}
	stackAnchors(l.anchorRows[:b.stack.rows], l.anchors)
	makeGhosts(&b.stack, l.anchorRows)
	l.run(team, preparingSprings, 0, len(b.stack.pairs))
	l.run(team, preparingSprings, len(b.stack.pairs), len(l.springs))
	l.watchPins()
	l.run(team, preparingCells, 0, len(l.cells))
	l.loadPlanes(dt, substeps)
}

// loadPlanes batches the contacts of vertices with what they cannot move. Each
// round takes one contact from every vertex that has another, in a batch for each row.
func (l *lanes) loadPlanes(dt float64, substeps int) {
	l.planes = l.planes[:0]
	clear(l.planeAt)
	f, share := &l.body.finder, 1/float64(substeps)
	for round, more := int32(0), !l.body.solvedWhole; more; round++ {
		more = false
		first := int32(len(l.planes))
		for _, leaf := range f.near {
			for i := range f.leaves[leaf].touches {
				t := &f.leaves[leaf].touches[i]
				proxy := t.link.Proxy
				if more = more || t.rank > round; t.rank != round || proxy.Dynamic {
					continue
				}
				at := l.body.stack.at[t.vertex]
				row, lane := at/kernel.Lanes, int(at%kernel.Lanes)
				if l.planeAt[row] <= first {
					l.planes = kernel.Grow(l.planes, len(l.planes)+1)
					l.planes[len(l.planes)-1], l.planeAt[row] = planeBatch{row: row}, int32(len(l.planes))
				}
				batch := &l.planes[l.planeAt[row]-1]
				path := proxy.path(t.point.Sub(proxy.center))
				gap, recovery := allowance(t.gap, dt)
				batch.gap[lane], batch.friction[lane] = float32(gap), float32(t.friction)
				batch.rise[lane] = float32((recovery + path.Dot(t.normal)) * share)
				batch.normal.Set(lane, narrow(t.normal))
				batch.slide.Set(lane, narrow(path.AddScaled(proxy.SurfaceVelocity, dt).Scale(share)))
			}
		}
	}
}

// wipe zeroes the rows, and the lanes that hold no vertex, where an overflow may have left its mark.
func (l *lanes) wipe() {
	rows := int(l.body.stack.rows)
	clear(l.rows[:rows+spareRows])
	for _, at := range l.body.stack.unused {
		l.points[at], l.before[at], l.older[at] = point{}, point{}, point{}
		l.rowsBefore[at/kernel.Lanes].Set(int(at%kernel.Lanes), kernel.Vec3{})
	}
}

// advance takes a substep, up to its contacts.
func (l *lanes) advance(team *jobs.Team, last bool) {
	b := l.body
	l.substep.number++
	stack, explicit := &b.stack, b.Method == Explicit
	if explicit {
		l.before, l.older = l.older, l.before
		copy(l.rowsOlder, l.rowsBefore)
		makeGhosts(stack, l.rowsOlder)
	}
	l.points, l.before = l.before, l.points
	l.run(team, coasting, 0, int(stack.rows))
	if b.solvedWhole {
		l.scatter(team)
		return
	}
	springs := solvingSprings
	if b.damped {
		springs = solvingDampedSprings
	} else if last && len(b.Pins) > 0 {
		springs = weighingSprings
	}
	if explicit || springs != solvingSprings {
		makeGhosts(stack, l.rowsBefore)
	}
	l.runColors(team, springs, &b.springColors, 0, stack.within)
	ghosts, early := ghostViews(stack, l.rows)
	copy(ghosts, early)
	l.runColors(team, springs, &b.springColors, stack.within, len(stack.pairs))
	copy(early, ghosts)
	l.scatter(team)
	l.runColors(team, springs, &b.springColors, len(b.stack.pairs), len(l.springs))
	l.runColors(team, solvingCells, &b.cellColors, 0, len(l.cells))
}

// scatter brings the points up to date with the rows, if they are in use.
func (l *lanes) scatter(team *jobs.Team) {
	if l.scattered {
		l.run(team, unstacking, 0, int(l.body.stack.rows))
	}
}

// finish ends a substep, after its other contacts.
func (l *lanes) finish(team *jobs.Team) {
	if l.scattered {
		l.run(team, restacking, 0, int(l.body.stack.rows))
	}
	if len(l.planes) > 0 {
		projectPlanes(l.planes, l.rows, l.rowsBefore, &l.substep)
		l.scatter(team)
	}
}

// unload reads the result of the last substep.
func (l *lanes) unload(dt float64, substeps int) {
	b, rate := l.body, float64(substeps)/dt
	for i := range b.moved {
		if b.inverseMass[i] == 0 {
			b.speeds[i] = b.moved[i].Scale(1 / dt)
			continue
		}
		row, lane := uint32(b.stack.at[i])/kernel.Lanes, int(uint32(b.stack.at[i])%kernel.Lanes)
		moved := wide(l.rows[row].offset.Lane(lane))
		b.moved[i], b.speeds[i] = moved, moved.Sub(wide(l.rowsBefore[row].Lane(lane))).Scale(rate)
	}
	l.readPinForces(rate * rate)
	b.Report = Report{Iterations: int32(substeps)}
}

// readPinForces turns the last substep's pulls into forces on the pins that cannot be moved.
func (l *lanes) readPinForces(perPull float64) {
	b := l.body
	between := func(from, to int32) geom.Vec3 {
		return b.Positions[to].Sub(b.Positions[from]).Add(b.moved[to].Sub(b.moved[from]))
	}
	for i := range b.Pins {
		pin := &b.Pins[i]
		if b.inverseMass[pin.Vertex] != 0 {
			continue
		}
		pin.Force = b.acceleration(int(pin.Vertex)).Scale(b.Masses[pin.Vertex])
		for _, spring := range b.springsAt.at(pin.Vertex) {
			at, lane := b.springColors.place(int(spring))
			toward := between(pin.Vertex, b.Springs[spring].other(pin.Vertex)).Unit()
			pin.Force = pin.Force.AddScaled(toward, float64(l.details[at].pull[lane])*perPull)
		}
	}
	for i := 0; i < len(b.Cells) && len(b.Pins) > 0; i++ {
		c := &b.Cells[i].Corners
		for k, v := range c {
			if b.inverseMass[v] == 0 {
				at, lane := b.cellColors.place(i)
				_, gradients := cellGradients(&[3]geom.Vec3{between(c[0], c[1]), between(c[0], c[2]), between(c[0], c[3])})
				pin := &b.Pins[b.pinAt[v]-1]
				pin.Force = pin.Force.AddScaled(gradients[k], -float64(l.cells[at].pull[lane])*perPull)
			}
		}
	}
}
