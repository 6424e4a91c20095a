package rig

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// Limits are chosen from the skeleton's shape, since bones are named in every
// language, or not at all. A cone is a swing and a twist each way, in radians.
type cone struct{ swing, twist float64 }

var (
	trunkCone    = cone{0.45, 0.3} // spine, neck and head
	tailCone     = cone{0.7, 0.2}
	collarCone   = cone{0.25, 0.1} // between the trunk and a limb's socket
	shoulderCone = cone{1.5, 0.7}
	hipCone      = cone{1.1, 0.4}
	knuckleCone  = cone{1.5, 0.1}
	wristCone    = cone{0.6, 0.3} // and ankles and toes
)

const (
	// limbFold and fingerFold are how far a hinge bends from straight.
	limbFold, fingerFold = 2.4, 1.7
	// plainBend is the least bend at rest that shows which way a hinge goes.
	plainBend = 0.2
)

// glTF has a model stand along +Y and face +Z.
var up, front = geom.Vec3{Y: 1}, geom.Vec3{Z: 1}

// anatomy is a ragdoll's tree, as seen when choosing its joints.
type anatomy struct {
	parts    []Part
	loads    []load
	children [][]int
	// reaches has the length of the longest way from each part's origin to a tip below it.
	reaches []float64
	// hinges has each part's joint as it would be if it were a hinge.
	hinges []Joint
}

func (r *Ragdoll) chooseJoints(given []*Joint, friction float64) error {
	a := anatomy{parts: r.Parts, loads: r.loads(), children: make([][]int, len(r.Parts)), hinges: make([]Joint, len(r.Parts))}
	for i, p := range r.Parts {
		if p.Parent >= 0 {
			a.children[p.Parent] = append(a.children[p.Parent], i)
		}
	}
	a.reaches = make([]float64, len(r.Parts))
	for i, p := range slices.Backward(r.Parts) {
		if a.reaches[i] = max(a.reaches[i], a.span(i).Len()); p.Parent >= 0 {
			a.reaches[p.Parent] = max(a.reaches[p.Parent], a.reaches[i]+p.Origin.Dist(r.Parts[p.Parent].Origin))
		}
	}
	for i, p := range r.Parts {
		if p.Parent >= 0 {
			a.setCone(i, trunkCone)
			a.hinges[i] = a.hinge(i, front, limbFold)
		}
	}
	for _, siblings := range a.children {
		if len(siblings) > 1 {
			a.shapeBranches(siblings)
		}
	}
	for i := range r.Parts {
		p := &r.Parts[i]
		if joint := given[p.Bone]; joint != nil && joint.Kind != physics.Fixed {
			if err := a.override(i, *joint); err != nil {
				return fmt.Errorf("the joint of bone %q: %w", p.Name, err)
			}
		}
		if l := &a.loads[i]; p.Parent >= 0 {
			// The root of mass times inertia is mass times the radius of gyration.
			p.Friction = friction * earthGravity * math.Sqrt(l.below.Mass*l.light)
		}
	}
	return nil
}

func (a *anatomy) override(part int, j Joint) error {
	switch {
	case a.parts[part].Parent < 0:
		return errors.New("the bone is at the top of the ragdoll, so it has none")
	case j.Kind != physics.Ball && j.Kind != physics.Hinge && j.Kind != physics.SwingTwist:
		return fmt.Errorf("it must be a ball, hinge, swingTwist or fixed joint, not a %v", j.Kind)
	case j.Kind == physics.Ball && j.Limits != nil:
		return errors.New("a ball joint has no limits")
	case j.Kind != physics.SwingTwist && j.Swing != 0:
		return errors.New("only a swingTwist joint has a swing")
	case j.Limits != nil && !(j.Limits.Low <= j.Limits.High && j.Limits.Low >= -2*math.Pi && j.Limits.High <= 2*math.Pi):
		return fmt.Errorf("limits [%v, %v] must run from low to high, in radians, within a turn each way", j.Limits.Low, j.Limits.High)
	case !(j.Swing >= 0 && j.Swing <= math.Pi):
		return fmt.Errorf("the swing must be from 0 to pi radians, not %v", j.Swing)
	}
	if j.Limits != nil {
		j.Limits = new(*j.Limits)
	}
	usual := a.along(part)
	if j.Kind == physics.Hinge {
		usual = a.hinges[part].Axis
	}
	err := limits.CheckPoint("its axis", j.Axis)
	j.Axis = cmp.Or(j.Axis, usual).Unit()
	a.parts[part].Joint = j
	return err
}

// span returns the way from a part's origin to its far end.
func (a *anatomy) span(part int) geom.Vec3 {
	p := &a.parts[part]
	if children := a.children[part]; len(children) == 1 && a.parts[children[0]].Origin != p.Origin {
		return a.parts[children[0]].Origin.Sub(p.Origin)
	}
	return p.MassProperties.Center.Scale(2)
}

// along returns the way that a part points. One that branches, as a chest does, carries on from its parent.
func (a *anatomy) along(part int) geom.Vec3 {
	var onward geom.Vec3
	if p := &a.parts[part]; len(a.children[part]) > 1 && p.Parent >= 0 {
		onward = p.Origin.Sub(a.parts[p.Parent].Origin).Unit()
	}
	return cmp.Or(onward, a.span(part).Unit(), up)
}

func (a *anatomy) setCone(part int, c cone) {
	a.parts[part].Joint = Joint{Kind: physics.SwingTwist, Axis: a.along(part), Swing: c.swing, Limits: &physics.Range{Low: -c.twist, High: c.twist}}
}

// hinge returns a hinge that runs from straight to folded: the way that the
// part is plainly bent at rest, or else so that its far end moves towards a side.
func (a *anatomy) hinge(part int, towards geom.Vec3, fold float64) Joint {
	p := &a.parts[part]
	upper, lower := p.Origin.Sub(a.parts[p.Parent].Origin).Unit(), a.along(part)
	axis := upper.Cross(lower)
	if axis.Len() < plainBend {
		if axis = lower.Cross(towards); axis.Len() < plainBend {
			axis = lower.Cross(up.Neg())
		}
	}
	if axis = axis.Unit(); axis == (geom.Vec3{}) {
		axis, _ = lower.Basis()
	}
	bend := fmath.Atan2(upper.Cross(lower).Dot(axis), upper.Dot(lower))
	return Joint{Kind: physics.Hinge, Axis: axis, Limits: &physics.Range{Low: min(-bend, 0), High: max(fold-max(bend, 0), 0)}}
}

// chain returns a part and those below it, as far as the first that has no child or several.
func (a *anatomy) chain(part int) []int {
	chain := []int{part}
	for len(a.children[part]) == 1 {
		part = a.children[part][0]
		chain = append(chain, part)
	}
	return chain
}

// shapeBranches knows limbs by their coming in pairs, and fingers by their coming in rows.
func (a *anatomy) shapeBranches(siblings []int) {
	for _, part := range siblings {
		twins, alike := 0, 0
		for _, other := range siblings {
			if other != part && !a.isNamed(other, axialWords) {
				twins, alike = twins+a.matches(part, other, 1.15), alike+a.matches(part, other, 1.6)
			}
		}
		switch chain := a.chain(part); {
		case a.isNamed(part, []string{"tail"}):
			for _, link := range chain {
				a.setCone(link, tailCone)
			}
		case a.isNamed(part, axialWords):
		case alike >= 2 && a.isInRow(part, siblings):
			a.shapeFinger(chain)
		case twins > 0:
			a.shapeLimb(chain)
		}
	}
}

var axialWords = []string{"tail", "spine", "neck", "head", "torso", "chest"}

func (a *anatomy) isNamed(part int, words []string) bool {
	name := strings.ToLower(a.parts[part].Name)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// matches returns 1 if two branches' lengths are within a ratio. Their masses need only be
// roughly alike, since weights are seldom painted the same on both sides.
func (a *anatomy) matches(p, q int, ratio float64) int {
	const massRatio = 5
	near := func(x, y, ratio float64) bool { return x <= y*ratio && y <= x*ratio }
	if near(a.reaches[p], a.reaches[q], ratio) && near(a.loads[p].below.Mass, a.loads[q].below.Mass, massRatio) {
		return 1
	}
	return 0
}

// isInRow reports whether two or more of a part's siblings point about the way it does, and not at the ground as legs do.
func (a *anatomy) isInRow(part int, siblings []int) bool {
	const sameWay, downwards = 0.5, 0.7
	count := 0
	for _, other := range siblings {
		if other != part && a.along(other).Dot(a.along(part)) > sameWay {
			count++
		}
	}
	parent := &a.parts[a.parts[part].Parent]
	return count >= 2 && (parent.Parent >= 0 || a.along(part).Dot(up) > -downwards)
}

// shapeFinger hinges the joints that are bent at rest. A straight one does not show its way, and keeps a cone.
func (a *anatomy) shapeFinger(chain []int) {
	a.setCone(chain[0], knuckleCone)
	for k, part := range chain[1:] {
		a.setCone(part, knuckleCone)
		if a.along(chain[k]).Cross(a.along(part)).Len() >= plainBend {
			a.hinges[part] = a.hinge(part, front, fingerFold)
			a.parts[part].Joint = a.hinges[part]
		}
	}
}

// shapeLimb puts the elbow or knee between the two longest parts in a row.
func (a *anatomy) shapeLimb(chain []int) {
	// An animal's hock is nearly as long as its shin, so the upper pair is favoured.
	const upperFavour = 1.25
	middle, longest := 0, 0.0
	for k := 1; k < len(chain); k++ {
		if length := min(a.span(chain[k-1]).Len(), a.span(chain[k]).Len()); length > longest*upperFavour {
			middle, longest = k, length
		}
	}
	socket, bends := shoulderCone, front
	if a.standsOn(chain[len(chain)-1]) {
		socket, bends = hipCone, front.Neg()
		if a.isInFront(chain[0]) {
			bends = front // The forelegs of an animal have elbows.
		}
	}
	for k, part := range chain {
		switch {
		case k == max(middle-1, 0):
			a.setCone(part, socket)
		case k < middle:
			a.setCone(part, collarCone)
		case k == middle:
			a.hinges[part] = a.hinge(part, bends, limbFold)
			a.parts[part].Joint = a.hinges[part]
		default:
			a.setCone(part, wristCone)
		}
	}
}

// standsOn reports whether a part is within the lowest fifth of the ragdoll.
func (a *anatomy) standsOn(part int) bool {
	low, high := math.Inf(1), math.Inf(-1)
	for i := range a.parts {
		low, high = min(low, a.parts[i].center().Y), max(high, a.parts[i].center().Y)
	}
	return 5*(a.parts[part].center().Y-low) < high-low
}

// isInFront reports whether a limb starts well ahead of the ragdoll's centre of mass.
func (a *anatomy) isInFront(part int) bool {
	return 2*a.parts[part].Origin.Sub(a.loads[0].below.Center).Dot(front) > a.span(part).Len()
}
