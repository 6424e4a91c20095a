package solver

import "github.com/scree3d/scree/internal/base/kernel"

type pass uint8

const (
	passNothing pass = iota
	passAccelerate
	passAdvance
	passAdvanceKinematic
	passRenewPushes
	passPrepareContacts
	passWarmContacts
	passSolveContacts
	passRelaxContacts
	passBounce
	passFinishContacts
	passPrepareJoints
	passWarmJoints
	passSolveJoints
	passRelaxJoints
	passFinishJoints
)

// stage is a pass over batches that threads can take side by side.
type stage struct {
	pass pass
	// color counts those that are in use, or is one of the constants below.
	color int8
	// settings is 0 in the first substep, and then 1.
	settings uint8
}

const (
	everyColor = -1 // the pass writes to no body, or there is one strand
	noColor    = -2 // the first strand does it all, while the others wait
)

// plan lists the stages of a step.
func (s *Solver) plan() {
	moving := false
	for row, velocity := range s.Velocities[:s.FirstDynamic] {
		s.SetRow(row, velocity.Linear, velocity.Angular) // every group sees them move from the start
		moving = moving || velocity != Velocity{}
	}
	s.stages = s.stages[:0]
	s.addPass(passPrepareJoints, 0, false)
	s.addPass(passPrepareContacts, 0, false)
	for substep := range s.group.Substeps {
		settings := uint8(min(substep, 1))
		if substep > 0 && s.BeforeSubstep != nil {
			s.addSerial(passRenewPushes, 0)
		}
		s.stages = append(s.stages, stage{pass: passAccelerate})
		if substep == 0 {
			s.addPass(passWarmJoints, 0, true)
			s.addPass(passWarmContacts, 0, true)
		}
		s.addPass(passSolveJoints, settings, true)
		s.addPass(passSolveContacts, settings, true)
		if moving {
			s.addSerial(passAdvanceKinematic, 0)
		}
		s.stages = append(s.stages, stage{pass: passAdvance})
		s.addPass(passRelaxJoints, settings, true)
		s.addPass(passRelaxContacts, settings, true)
	}
	if s.group.Contacts.bouncy {
		s.addPass(passBounce, 1, true)
	}
	s.addPass(passFinishJoints, 1, false)
	s.addPass(passFinishContacts, 1, false)
}

func (s *Solver) scheduleOf(p pass) *Schedule {
	if p >= passPrepareJoints {
		return &s.group.Joints
	}
	return &s.group.Contacts
}

func (s *Solver) addPass(p pass, settings uint8, writesBodies bool) {
	schedule, strands := s.scheduleOf(p), s.group.strands.count()
	switch {
	case len(schedule.lanes) == 0:
		return
	case writesBodies && strands > 1:
		for color := range schedule.colors {
			s.stages = append(s.stages, stage{p, int8(color), settings})
		}
	default:
		s.stages = append(s.stages, stage{p, everyColor, settings})
	}
	if strands > 1 && schedule.alone < len(schedule.lanes) {
		s.addSerial(p, settings)
	}
}

// addSerial puts an empty stage first, since a strand that is through that has finished all before.
func (s *Solver) addSerial(p pass, settings uint8) {
	s.stages = append(s.stages, stage{}, stage{p, noColor, settings})
}

// doAll runs the whole of a stage, in a group of one strand.
func (s *Solver) doAll(st stage) {
	switch st.pass {
	case passAccelerate, passAdvance:
		s.doBodies(st.pass, s.group.FirstRow, s.group.EndRow)
	case passNothing:
	case passAdvanceKinematic:
		s.doBodies(passAdvance, 0, int(s.FirstDynamic))
	case passRenewPushes:
		s.substep++
		s.BeforeSubstep(s.group, s.substep)
	default:
		s.doBatches(st, 0, 0, len(s.scheduleOf(st.pass).lanes))
	}
}

// woven is the solver as several threads run it.
type woven struct{ *Solver }

func (s woven) Edgeless(strand, number int) bool {
	st := s.stages[number]
	if st.color <= 0 {
		return false
	}
	first, end := s.scheduleOf(st.pass).spansOf(strand)[st.color].part(true)
	return first == end
}

func (s woven) DoPart(strand, number int, edge bool) {
	st, strands := s.stages[number], &s.group.strands
	schedule := s.scheduleOf(st.pass)
	switch {
	case st.pass == passNothing, st.color == noColor && (strand != 0 || !edge):
	case st.pass == passAdvanceKinematic, st.pass == passRenewPushes:
		s.doAll(st)
	case st.color == noColor:
		s.doBatches(st, 0, schedule.alone, len(schedule.lanes))
	case st.pass <= passAdvance && edge:
		s.doBodies(st.pass, strands.firstShared[strand]&^(kernel.Lanes-1), strands.cuts[strand+1])
	case st.pass <= passAdvance:
		s.doBodies(st.pass, strands.cuts[strand], strands.firstShared[strand]&^(kernel.Lanes-1))
	case st.color == everyColor:
		for _, span := range schedule.spansOf(strand) {
			first, end := span.part(edge)
			s.doBatches(st, strand, first, end)
		}
	default:
		first, end := schedule.spansOf(strand)[st.color].part(edge)
		s.doBatches(st, strand, first, end)
	}
}

func (s *Solver) doBodies(p pass, first, end int) {
	switch {
	case first == end:
	case p == passAccelerate:
		accelerate(s.Velocities[first:end], s.unconstrained[first:end], s.Pushes[first:end], &s.settings[0])
	default:
		advance(s.Velocities[first:end], s.Shifts[first:end], &s.settings[0])
	}
}

func (s *Solver) doBatches(st stage, strand, first, end int) {
	switch {
	case first == end:
	case st.pass >= passPrepareJoints:
		s.doJoints(st.pass, &s.settings[st.settings], first, end)
	default:
		s.doContacts(st.pass, &s.settings[st.settings], strand, first, end)
	}
}

func (s *Solver) doContacts(p pass, settings *settings, strand, first, end int) {
	schedule := &s.group.Contacts
	lanes, contacts, frictions, extras := schedule.lanes[first:end], s.contacts[first:end], s.frictions[first:end], s.extras[first:end]
	switch p {
	case passPrepareContacts:
		prepareContacts(lanes, contacts, frictions, extras, s.Manifolds, s.Responses, s.Velocities, settings)
	case passWarmContacts:
		warmContacts(lanes, contacts, frictions, extras, s.Velocities, settings)
	case passSolveContacts:
		solveContacts(lanes, contacts, frictions, extras, s.Velocities, settings)
	case passRelaxContacts:
		relaxContacts(lanes, contacts, frictions, extras, s.Velocities, s.Shifts, settings)
	case passBounce:
		bounceContacts(lanes, contacts, frictions, extras, s.Manifolds, s.Pushes, s.Velocities, settings)
	default:
		finishContacts(lanes, schedule.reports[first:end], contacts, frictions, extras, s.Manifolds, settings)
		s.found[strand].list = schedule.appendOutcomes(s.found[strand].list, first, end)
	}
}

func (s *Solver) doJoints(p pass, settings *settings, first, end int) {
	schedule := &s.group.Joints
	lanes, batches := schedule.lanes[first:end], s.joints[first:end]
	switch p {
	case passPrepareJoints:
		prepareJoints(lanes, batches, s.Joints, s.Responses, s.Shifts, settings)
	case passWarmJoints:
		warmJoints(lanes, batches, s.Velocities, settings)
	case passSolveJoints:
		solveJoints(lanes, batches, s.Velocities, settings)
	case passRelaxJoints:
		relaxJoints(lanes, batches, s.Velocities, s.Shifts, settings)
	default:
		finishJoints(lanes, batches, schedule.reports[first:end], s.Joints, settings)
	}
}
