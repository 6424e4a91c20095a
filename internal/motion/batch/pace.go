package batch

import (
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// NextPace returns the length of recent steps, once one of length dt has begun.
//
// The kernels' constraints are as stiff as a substep is short, and start from the last step's forces. So one
// short step among long ones would turn a pile's sag into a huge force, and the next would throw the pile with it.
// A step that is shorter than the pace keeps the stiffness of that, and changes its forces in proportion.
func NextPace(pace, dt float64) float64 {
	return max(dt, min(pace/(1+float64(tuning.PaceFall*dt)), tuning.LongestPace))
}

// paced is the forces from before a short step.
type paced struct {
	manifolds []solver.Manifold
	joints    []solver.Joint
}

// keepPace readies the constraints for the step.
func (s *Solver) keepPace() {
	const trustedGrowth = 2 // forces from steps that were shorter by more than this are not trusted in full
	if share := trustedGrowth * s.step.LastPace / s.step.Length; share > 0 && share < 1 {
		s.blendAll(nil, share)
	}
	if s.step.Pace > s.step.Length {
		table.Copy(&s.paced.manifolds, s.Contacts.Manifolds)
		table.Copy(&s.paced.joints, s.Joints.Rows)
	}
}

// stiffness returns the share of their stiffness that constraints have in this step.
func (s *Solver) stiffness() float64 {
	share := s.step.Length / s.step.Pace
	return share * share
}

// blendForces ends a short step.
func (s *Solver) blendForces() {
	if s.step.Pace > s.step.Length {
		s.blendAll(&s.paced, s.step.Length/s.step.Pace)
	}
}

// blendAll takes every force only a share of the way from an earlier one, or with nil from zero.
func (s *Solver) blendAll(from *paced, share float64) {
	manifold, rows := &solver.Manifold{}, &solver.JointRows{}
	for i := range s.groups {
		for _, link := range s.groups[i].Contacts.Links {
			if from != nil {
				manifold = &from.manifolds[link.Item]
			}
			blendManifold(&s.Contacts.Manifolds[link.Item], manifold, share)
		}
	}
	for _, slot := range s.joints {
		if from != nil {
			rows = &from.joints[slot].Forces.Rows
		}
		blendJoint(&s.Joints.Rows[slot].Forces.Rows, rows, share)
	}
}

func blend(from, to float32, share float64) float32 {
	return float32(float64(from) + float64(share*(float64(to)-float64(from))))
}

// blendManifold takes a manifold's forces only a share of the way from those of another.
func blendManifold(p, from *solver.Manifold, share float64) {
	for i := range p.Forces {
		p.Forces[i] = blend(from.Forces[i], p.Forces[i], share)
	}
	p.Grip, p.Roll = body.Single(body.Double(from.Grip).Lerp(body.Double(p.Grip), share)), body.Single(body.Double(from.Roll).Lerp(body.Double(p.Roll), share))
	p.Twist = blend(from.Twist, p.Twist, share)
}

func blendJoint(r, from *solver.JointRows, share float64) {
	r.Linear, r.Angular = body.Single(body.Double(from.Linear).Lerp(body.Double(r.Linear), share)), body.Single(body.Double(from.Angular).Lerp(body.Double(r.Angular), share))
	r.Drive, r.Swing = blend(from.Drive, r.Drive, share), blend(from.Swing, r.Swing, share)
	r.Low, r.High = blend(from.Low, r.Low, share), blend(from.High, r.High, share)
}
