package world

import (
	"cmp"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/motion/batch"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/direct"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/island"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/table"
)

// Config is the settings of a whole world. It is stored in snapshots.
type Config struct {
	Gravity  geom.Vec3  `wire:"Gravity"`
	NoSleep  bool       `wire:"NoSleep"`
	Substeps int32      `wire:"Substeps"`
	Tag      uint64     `wire:"Tag"`
	Water    body.Water `wire:"Water"`
	// PushSpeed is zero for the default.
	PushSpeed float64 `wire:"PushSpeed"`
}

// MaxSubsteps bounds Config.Substeps.
const MaxSubsteps = 64

// Check says what is wrong with the settings.
func (c *Config) Check() error {
	if err := limits.CheckNumber("substeps", float64(c.Substeps), 1, MaxSubsteps); err != nil {
		return err
	}
	return cmp.Or(limits.CheckVector("gravity", c.Gravity, limits.MaxSpeed), c.Water.Check(), limits.CheckNumber("the push speed", c.PushSpeed, 0, limits.MaxSpeed))
}

// clock is how far a world has come.
type clock struct {
	Steps uint64
	// dt is the length of the step that is running, or else of the last, and pace that of recent ones.
	dt, pace float64
}

// World is one simulation.
type World struct {
	Config
	clock
	// Other packages read the stores, and change them through the World.
	Bodies   body.Store
	Contacts contact.Store
	Joints   joint.Store
	Ignored  contact.Ignored
	Islands  island.Store
	// Log holds what has happened since the last step's Events.
	Log    event.Log
	Events []event.Event
	// Moved lists the bodies that the last step moved.
	Moved   []table.Ref
	Profile Profile
	// Observer, if not nil, is told of edits to bodies.
	Observer func(*body.Body, Edit)
	// Yielder, if not nil, caps the impulses on what can break.
	Yielder *contact.Yielder

	Threads int
	// Team is begun while a step runs.
	Team jobs.Team

	// generations counts the handles given out. No restore rewinds it.
	generations uint64
	identity    *identity
	host        Host
	hooks       Hooks
	stepping    bool

	surroundings body.Surroundings
	direct       direct.Step
	batch        batch.Solver
	governor     jobs.Governor
	workers      []*worker
	stages       stages
	scratch      scratch
}

// Anchor lets a public type carry a World that only this module can reach.
type Anchor struct{ core *World }

// Anchored returns the anchor of w.
func Anchored(w *World) Anchor { return Anchor{w} }

func (a *Anchor) inside() *World { return a.core }

// Of returns the inside of a *physics.World.
func Of(face interface{ inside() *World }) *World { return face.inside() }

// New returns an empty world.
func New(config Config, threads int, host Host) *World {
	w := &World{Config: config, Threads: threads, host: host, identity: new(identity)}
	w.Bodies.Reset()
	w.Contacts.Reset()
	w.Joints.Reset()
	w.Contacts.Bodies, w.Contacts.Log, w.Joints.Bodies = &w.Bodies, &w.Log, &w.Bodies
	w.Islands = island.Store{Bodies: &w.Bodies, Contacts: &w.Contacts, Joints: &w.Joints, Log: &w.Log}
	w.direct = direct.Step{Bodies: &w.Bodies, Contacts: &w.Contacts, Joints: &w.Joints, Surroundings: &w.surroundings}
	w.batch = batch.Solver{Bodies: &w.Bodies, Contacts: &w.Contacts, Joints: &w.Joints, Islands: &w.Islands, Team: &w.Team}
	w.batch.Init()
	w.stages = stages{
		w.predictStirred, w.findPairs, w.findDuePairs, w.placeDuePairs, w.updatePairs, w.applyChanges,
		w.stepIslands, w.moveBatched, w.moveOthers, w.conclude,
	}
	return w
}

// Configure changes the settings, and wakes every body to feel them.
func (w *World) Configure(config Config) error {
	if err := config.Check(); err != nil || config == w.Config {
		return err
	}
	w.Config = config
	for slot := range w.Bodies.Slots.All() {
		w.Islands.Rouse(slot)
	}
	return nil
}

// LastTimestep returns the length of the step that is running, or else of the last, or zero.
func (w *World) LastTimestep() float64 { return w.dt }

func (w *World) nextGeneration() uint64 {
	w.generations++
	return w.generations
}
