package world

import "github.com/scree3d/scree/internal/motion/solver"

// Constraints are as stiff as a substep is short, and start from the last step's forces. So one short step
// among long ones would turn a pile's sag into a huge force, and the next would throw the pile with it.
// The pace is the length of recent steps. A shorter one keeps its stiffness, and changes its forces in proportion.
const (
	// paceFall is the rate, for each second, at which the pace follows steps that stay short. What sags rises with it.
	paceFall = 6
	// longestPace keeps one very long step from leaving everything soft for seconds.
	longestPace = 1.0 / 30
	// Forces from steps that were shorter by more than this are not trusted in full.
	trustedGrowth = 2
)

// paced is the forces from before a short step.
type paced struct {
	patches []solver.Patch
	joints  []solver.Joint
}

// keepPace readies the constraints for a step of w.dt.
func (w *World) keepPace() {
	if w.pace > 0 && w.dt > trustedGrowth*w.pace {
		for slot := range w.patchSlots.used.all() {
			blendPatch(&w.patches[slot], &solver.Patch{}, trustedGrowth*w.pace/w.dt)
		}
		for slot := range w.jointSlots.used.all() {
			blendJoint(&w.jointRows[slot].Forces.Rows, &solver.JointRows{}, trustedGrowth*w.pace/w.dt)
		}
	}
	if w.pace = max(w.dt, min(w.pace/(1+float64(paceFall*w.dt)), longestPace)); w.pace > w.dt {
		copyInto(&w.paced.patches, w.patches)
		copyInto(&w.paced.joints, w.jointRows)
	}
}

// Pace returns the length of recent steps, which is at least that of the last.
func (w *World) Pace() float64 { return w.pace }

// stiffness returns the share of their stiffness that constraints have in this step.
func (w *World) stiffness() float64 { return (w.dt / w.pace) * (w.dt / w.pace) }

// blendForces ends a short step.
func (w *World) blendForces() {
	if w.pace == w.dt {
		return
	}
	for slot := range w.activePatches.all() {
		blendPatch(&w.patches[slot], &w.paced.patches[slot], w.dt/w.pace)
	}
	for slot := range w.activeJoints.all() {
		blendJoint(&w.jointRows[slot].Forces.Rows, &w.paced.joints[slot].Forces.Rows, w.dt/w.pace)
	}
}

func blend(from, to float32, share float64) float32 {
	return float32(float64(from) + float64(share*(float64(to)-float64(from))))
}

// blendPatch takes a patch's forces only a share of the way from those of another.
func blendPatch(p, from *solver.Patch, share float64) {
	for i := range p.Forces {
		p.Forces[i] = blend(from.Forces[i], p.Forces[i], share)
	}
	p.Grip, p.Roll = vec32(vec64(from.Grip).Lerp(vec64(p.Grip), share)), vec32(vec64(from.Roll).Lerp(vec64(p.Roll), share))
	p.Twist = blend(from.Twist, p.Twist, share)
}

func blendJoint(r, from *solver.JointRows, share float64) {
	r.Linear, r.Angular = vec32(vec64(from.Linear).Lerp(vec64(r.Linear), share)), vec32(vec64(from.Angular).Lerp(vec64(r.Angular), share))
	r.Drive, r.Swing = blend(from.Drive, r.Drive, share), blend(from.Swing, r.Swing, share)
	r.Low, r.High = blend(from.Low, r.Low, share), blend(from.High, r.High, share)
}
