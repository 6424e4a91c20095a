// Package tuning holds the numbers that trade a step's accuracy against its cost, each with
// its unit and its reason. Changing one changes the bits of results.
package tuning

import "github.com/scree3d/scree/internal/base/fmath"

// Contacts.
const (
	// HitSpeed, in m/s, is the least speed of approach that is reported as a hit.
	HitSpeed = 1
	// BounceSpeed, in m/s, is the least that bounces. Without one, a ball would bounce infinitely often.
	BounceSpeed = 0.5
	// PushSpeed, in m/s, is how fast overlap is undone unless a world says otherwise.
	PushSpeed = 3
)

// ContactMargin is how far apart two surfaces at rest may be and still have contact points,
// for a pair whose smaller body has the given size.
func ContactMargin(size float64) float64 { return fmath.Clamp(size/4, 0.002, 0.02) }

// Slop is the overlap, or the gap, that counts as just touching, for a pair whose thinner body
// has the given half thickness. It is too little to see, and keeps rounding from being corrected.
func Slop(thickness float64) float64 { return fmath.Clamp(thickness/100, 1e-6, 2e-4) }

// Reuse is how far the direct solver lets such a pair move before it finds their points again. Their gaps
// follow the motion meanwhile, and their levers are off by a hundredth of the thickness.
func Reuse(thickness float64) float64 { return fmath.Clamp(thickness/100, 1e-6, 2e-3) }

// GapNoise is how many times less than Slop a gap is that the direct solver takes to be closed.
const GapNoise = 256

// Sleep.
const (
	// SleepTime, in seconds, is how long every body of an island must keep to one place.
	SleepTime = 0.5
	// SleepSpeed, in m/s, is too fast for that at any moment. A body under 6 cm gets less.
	SleepSpeed = 0.03
	// RestRadius, in metres, is how near to one pose such a body keeps. What speeds up by more
	// than 8 mm/s² leaves it in time, as a ball does on a slope of 0.07 degrees.
	RestRadius = 2.5e-4
	// ServoRestRadius is that for an island with a servo, which nears its target ever more slowly.
	ServoRestRadius = RestRadius / 4
	// RockingRadius, in metres, is the least that a Rocking allows.
	RockingRadius = 0.06
	// BatchRestRadius is that for the batch solver, whose large piles never stop creeping.
	BatchRestRadius = SleepSpeed * SleepTime
	// ReviewPeriod is the number of steps between looks at whole islands.
	ReviewPeriod = 4
)

// Rocking is a second way to sleep, for what lies on something and could rock for ever, as nothing damps it. Each body
// must stay for Time, in seconds, under Speed, in m/s, with its centre within Reach times its own radius of one place.
type Rocking struct{ Time, Speed, Reach float64 }

var (
	// AnyRocking is so long that what speeds up by 8 mm/s² still leaves.
	AnyRocking = Rocking{Time: 12, Speed: 0.08}
	// FigureRocking is for a limp figure, which is going nowhere, though a limb may swing.
	FigureRocking = Rocking{Time: 3, Speed: 1, Reach: 1}
)

// Which solver takes an island. Factoring costs about one unit for each body, and LoopCost
// for each loop in its graph.
const (
	// SmallIsland is a number of bodies that is always solved directly.
	SmallIsland = 32
	LoopCost    = 4
	// DirectBudget is what an ordinary island may cost, and HardBudget one that iteration would
	// get wrong: a mechanism, or one whose masses differ by HardRatio.
	DirectBudget = 128
	HardBudget   = 1600
	HardRatio    = 40
	// MostLoops bounds both, as the fill of a heap grows faster than that of a net.
	// Only pairs that touch count towards loops, unless MostContacts are about to.
	MostLoops    = 128
	MostContacts = 1024
	// In a Crowd of more awake bodies and joints than this, islands of over CrowdIsland bodies pass to the batch solver
	// if they are of a kind that it does well: limp figures, and bodies of like masses that do not bounce and are
	// thicker than twice DelicateSize, in metres. It is twenty times as fast on them.
	Crowd        = 1024
	CrowdIsland  = 3
	DelicateSize = 0.015
	// An island that is mostly debris passes to the batch solver from over DebrisIsland bodies. Fragments fit each
	// other exactly, and so wedge with forces that nothing determines, which takes Newton's method hundreds of steps.
	DebrisIsland = 2
	// MostEffort is how many rows, times Newton's steps, a pile may keep costing in a step: some 7 ms. One
	// that churns needs a hundred times the work of one that stands. EffortShare is each step's share in the mean.
	MostEffort  = 20000
	EffortShare = 0.25
	// MostAttempts bounds how often an island is stepped again, with what it turned out to meet.
	MostAttempts = 6
)

// The direct solver.
const (
	// JointedTurn, in radians, is the most that a jointed body turns in a substep. The midpoint
	// rule keeps energy at any angle, but lags by a twelfth of the square of this.
	// A mechanism of fewer bodies than SmallMechanism, with no contacts, gets less in proportion.
	JointedTurn    = 0.15
	SmallMechanism = 5
	// SweptTurn, in radians, is the most for which a turn about one axis stands for a tumble.
	SweptTurn = 0.35
	// SpringPhase, in radians, is the most of a cycle of a spring or a floater in a substep.
	SpringPhase = 0.5
	// MostSubsteps bounds what a step spends on the above. An impact may cut one shorter.
	MostSubsteps = 256
	// An island of n bodies takes no more than JointWork/n for its joints, and ContactWork/n² for its contacts.
	JointWork   = 2048
	ContactWork = 2048
	// Rigidity is the stiffness of a rigid row, as a multiple of its island's mass. A row gives
	// way by the speed of the impulse on that mass, over this; float64 has digits for little more.
	Rigidity = 1e4
	// SpeedTolerance, in m/s, is how far a row may be from its target. It is 0.06 mm in a minute.
	SpeedTolerance = 1e-6
	// SpeedShare is what is added to that for each unit of the speeds within an island.
	SpeedShare = 1e-4
	// AlikeRatio is the most by which the masses of loose bodies differ if they are first tried one row at a time.
	AlikeRatio = 16
	// Over LooseIsland of them must also turn against each other at TumblingSpeed, in m/s.
	LooseIsland   = 3
	TumblingSpeed = 0.05
	// LoadedSpeed, in m/s, is the least that a contact or a joint must change in a step to count in an impact.
	LoadedSpeed = 1e-3
	// ImpactWaves, with two more for each body, is how many bounces are followed at one instant. The rest are inelastic.
	ImpactWaves = 8
	// SeparatingTurn, in radians, is the most that a substep turns a body to undo an error.
	SeparatingTurn = 0.1
	// Sweeps is the number of passes over the rows of an island that is too tangled to factor.
	Sweeps = 8
	// A kinematic body crushes when it suddenly needs CrushRatio times the impulse that would carry the whole
	// island along. Under that, a wedge can fire a body at the root of this times its own speed.
	CrushRatio = 16
	// CrushAcceleration, in m/s², is how hard it then goes on pushing.
	CrushAcceleration = 10
	// A motor with no limit can give its whole island MotorAcceleration, in m/s², and at once MotorRatio times its own speed.
	MotorAcceleration = 1e4
	MotorRatio        = 100
)

// Robots, in their joints' own coordinates.
const (
	// LeastTree is the fewest joints for which that is worth it, and MostTree the most coordinates, as rows get longer with them.
	LeastTree = 3
	MostTree  = 96
	// TreeTurn, in radians, is the most that a link turns in a substep, and MostTreeSubsteps how many there may be.
	// The rule is of the second order, like that for bodies, but does not keep energy by its nature.
	TreeTurn         = 0.05
	MostTreeSubsteps = 32
	// TreeGap is how far a joint may be open, as a share of the island's size, or past its limit.
	TreeGap = 2e-5
)

// Allowance is how far two bodies may move past each other in a substep, given the lesser of their half
// thicknesses and of their radii. A point across a gap stands for a whole plane, and this bounds the error of that.
func Allowance(thickness, radius float64) float64 { return max(thickness/2, radius/8) }

// Skimming is how many times that a polytope, or a body in flight, may go along gentle ground. A round body
// that rolls gets no more, as it would run smoothly round a curve, and loses energy at each change of plane.
const Skimming = 2

// BatchAllowance is Allowance for a whole step of the batch solver, which sweeps a pair that is faster.
func BatchAllowance(thickness, radius float64) float64 {
	return max(fmath.Clamp(thickness/2, 0, 0.03), float64(thickness/4), min(float64(radius/8), 4*thickness))
}

// GroundReach is how many times that it may go unswept on gentle ground, whose planes are near the truth for longer.
const GroundReach = 4

// The batch solver.
const (
	// MostDoublings is how often a loaded island's substeps may be doubled.
	MostDoublings = 3
	// BatchYield, in metres, is the load times the square of a substep at which they are. A constraint gives way by about that.
	BatchYield = 1.6e-3
	// LoadKept, at each review, lets an island halve its substeps about half a second after its load has gone.
	LoadKept = 0.85
	// Stiffening is how much of its new stiffness an island takes on at each step.
	Stiffening = 1.2
	// PaceFall, in 1/s, is the rate at which the stiffness follows steps that stay short. What sags rises with it.
	PaceFall = 6
	// LongestPace, in seconds, keeps one very long step from leaving everything soft for seconds.
	LongestPace = 1.0 / 30
	// BatchTurn, in radians, is the most of a turn in a step for which a sweep may go straight and allow for the swing.
	BatchTurn = 0.5
	// BatchReuse is the share of their size, and BatchReuseDistance the metres, by which bodies may
	// move before their manifolds are found again. Gaps follow the motion to first order meanwhile.
	BatchReuse         = 0.02
	BatchReuseDistance = 0.01
)
