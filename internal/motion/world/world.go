package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/broad"
	"github.com/scree3d/scree/internal/motion/solver"
)

// Config is the settings of a whole world. It is stored in snapshots.
type Config struct {
	Gravity  geom.Vec3
	NoSleep  bool
	Substeps int32
	Tag      uint64
	Water    Water
}

// MaxSubsteps bounds Config.Substeps.
const MaxSubsteps = 64

// Check says what is wrong with the settings.
func (c *Config) Check() error {
	if c.Substeps < 1 || c.Substeps > MaxSubsteps {
		return fmt.Errorf("substeps is %d, not from 1 to %d", c.Substeps, MaxSubsteps)
	}
	return first(checkVector("gravity", c.Gravity, MaxSpeed), c.Water.check())
}

// state is everything that a snapshot holds, apart from the parts.
type state struct {
	Config
	Steps uint64
	// dt is the length of the step that is running, or else of the last.
	dt float64
	// pace is the length of recent steps; see keepPace.
	pace float64

	// Body 0 is the static, shapeless world, to which joints can hold.
	bodies    []Body
	links     []bodyLinks
	boxes     []broad.Box
	reaches   []float64 // each body's travel, plus what is expected of the next step
	bodySlots slots
	awake     bitset
	stirred   bitset // bodies changed between steps, whose motion must be predicted again
	reboxed   bitset // bodies that may have new neighbours
	trees     [2]broad.Tree
	ignored   []uint64 // sorted keys of pairs of bodies

	pairs       []pair
	pairHeads   []pairHead
	pairRings   [][2]ringEntry
	pairSlots   slots
	activePairs bitset
	sensorPairs bitset

	patches       []solver.Patch
	patchLinks    []patchLink
	patchSlots    slots
	activePatches bitset

	joints       []Joint
	jointRows    []solver.Joint
	jointSlots   slots
	activeJoints bitset

	// pending holds what happened between steps, for the next one to report.
	pending []Event
}

// World is one simulation.
type World struct {
	state
	// Face is the *physics.World that this is the inside of.
	Face    any
	Threads int
	// Team is begun while a step runs.
	Team   jobs.Team
	Events []Event
	// OnEvents lets the face copy the events, before the parts read them.
	OnEvents func()
	Profile  Profile

	// generations counts the handles given out. No restore rewinds it.
	generations uint64
	identity    *identity
	parts       []registeredPart
	stepping    bool
	// lastTraits has entries only for shapes in use; see share.
	lastTraits map[*form.Form]*Traits

	governor jobs.Governor
	solver   solver.Solver
	layout   layout
	islands  islands
	rebounds rebounds
	paced    paced
	due      duePairs
	workers  []*worker
	stages   stages
	scratch  scratch
}

// Anchor lets a public type carry a World that only this module can reach.
type Anchor struct{ core *World }

// Anchored returns the anchor of w.
func Anchored(w *World) Anchor { return Anchor{w} }

func (a *Anchor) inside() *World { return a.core }

// Of returns the inside of a *physics.World.
func Of(face interface{ inside() *World }) *World { return face.inside() }

// New returns an empty world.
func New(config Config, threads int) *World {
	w := &World{Threads: threads, identity: new(identity), lastTraits: map[*form.Form]*Traits{}}
	w.reset(config)
	w.layout.staleRows = true
	w.stages = stages{w.predictStirred, w.findPairs, w.findDuePairs, w.updatePairs, w.listLinks, w.loadRows, w.loadJoints, w.moveBodies, w.joinStrand, w.weighBodies, w.noteIslands}
	return w
}

func (s *state) reset(config Config) {
	ground := Body{Traits: &Traits{Settings: Settings{Motion: Static}, size: math.Inf(1)}}
	ground.place(geom.Pose{Rotation: geom.Quat{W: 1}})
	*s = state{
		Config: config,
		bodies: []Body{ground}, links: make([]bodyLinks, 1), boxes: make([]broad.Box, 1), reaches: make([]float64, 1),
		pairs: make([]pair, 1), pairHeads: make([]pairHead, 1), pairRings: make([][2]ringEntry, 1),
		patches: []solver.Patch{solver.BlankPatch()}, patchLinks: make([]patchLink, 1),
		joints: make([]Joint, 1), jointRows: make([]solver.Joint, 1),
	}
}

// Configure changes the settings, and wakes every body to feel them.
func (w *World) Configure(config Config) error {
	if err := config.Check(); err != nil || config == w.Config {
		return err
	}
	w.Config = config
	for slot := range w.bodySlots.used.all() {
		w.Wake(slot)
	}
	return nil
}

// Ref names one body or joint for as long as it exists.
type Ref struct {
	// ID is the slot in its low half, and how often the slot was used before in its high half.
	ID uint64
	// Generation tells apart those that got one ID before and after a restore.
	Generation uint64 `wire:"-"`
}

// Slot returns the place in the table.
func (r Ref) Slot() int32 { return int32(r.ID & (1<<31 - 1)) }

// renew returns the name of the next occupant of a slot.
func (w *World) renew(last Ref, slot int32) Ref {
	w.generations++
	if last.ID == 0 {
		return Ref{uint64(slot), w.generations}
	}
	return Ref{last.ID + 1<<32, w.generations}
}

func pairKey(a, b int32) uint64 { return uint64(min(a, b))<<32 | uint64(max(a, b)) }

// Ignore sets whether two bodies pass through each other.
func (w *World) Ignore(a, b int32, ignore bool) {
	at, found := slices.BinarySearch(w.ignored, pairKey(a, b))
	switch {
	case found == ignore:
		return
	case ignore:
		w.ignored = slices.Insert(w.ignored, at, pairKey(a, b))
	default:
		w.ignored = slices.Delete(w.ignored, at, at+1)
	}
	w.refilter(a)
}

// Ignores reports whether two bodies were told to pass through each other.
func (w *World) Ignores(a, b int32) bool {
	_, found := slices.BinarySearch(w.ignored, pairKey(a, b))
	return found
}
