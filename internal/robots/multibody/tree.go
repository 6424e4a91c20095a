// Package multibody computes with a tree of rigid bodies in joint space.
//
// Every body but the root has one freedom: a turn about its own Z axis, or a move along it. A joint with several
// freedoms is a chain of bodies, of which only the last has mass, and links that are welded together share a body.
// So each algorithm has one case, and one loop.
package multibody

import (
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// A Body moves relative to its parent, which comes before it.
type Body struct {
	Parent int
	// Placement is the body's frame in its parent's, while its joint is at zero.
	Placement form.Frame
	Slides    bool
	// The joint's position is Offset plus Ratio times the coordinate.
	Coordinate    int
	Ratio, Offset float64
	// Mass is in the body's frame.
	Mass geom.MassProperties
}

// Position returns that of the body's joint.
func (b *Body) Position(q []float64) float64 { return float64(b.Ratio*q[b.Coordinate]) + b.Offset }

// A Link is a frame that is fixed to a body.
type Link struct {
	Body  int
	Frame form.Frame
}

// A Range is where a coordinate may be.
type Range struct {
	Lower, Upper float64
	// Periodic says that a whole turn of the coordinate changes nothing.
	Periodic bool
}

// A Tree is a robot's bodies. Body 0 is fixed. After [Tree.Finish] nothing may change it, and any number of goroutines may use it.
type Tree struct {
	Bodies  []Body
	Links   []Link
	Ranges  []Range
	Gravity geom.Vec3

	// chains has, for each body, those that lead to it from the root, without the root.
	chains     [][]int
	workspaces sync.Pool
}

// Of returns the tree of a *robot.Model. That package sets it.
var Of func(model any) *Tree

// New returns a tree that has only its root.
func New(gravity geom.Vec3) *Tree {
	return &Tree{Bodies: []Body{{Placement: form.IdentityFrame()}}, Gravity: gravity}
}

// Branch adds a body that turns about, or slides along, an axis through a link's origin. It returns
// the same frame as it is fixed to the new body. The caller says what drives that.
func (t *Tree) Branch(at Link, axis geom.Vec3, slides bool) Link {
	align := form.FrameOf(geom.Pose{Rotation: geom.QuatBetween(geom.Vec3{Z: 1}, axis)})
	t.Bodies = append(t.Bodies, Body{Parent: at.Body, Placement: at.Frame.Mul(&align), Slides: slides, Ratio: 1})
	return Link{len(t.Bodies) - 1, align.Inverse()}
}

// Weigh adds a mass that is given in a link's frame.
func (t *Tree) Weigh(at Link, mass geom.MassProperties) {
	body := &t.Bodies[at.Body]
	body.Mass = body.Mass.Add(mass.Moved(PoseOf(&at.Frame)))
}

// Finish prepares the tree for use.
func (t *Tree) Finish() {
	t.chains = make([][]int, len(t.Bodies))
	for i := 1; i < len(t.Bodies); i++ {
		above := t.chains[t.Bodies[i].Parent]
		t.chains[i] = append(above[:len(above):len(above)], i)
	}
	t.workspaces.New = func() any { return t.newWorkspace() }
}

// Chain returns the bodies that lead from the root to one, with that one and without the root.
func (t *Tree) Chain(body int) []int { return t.chains[body] }

// PoseOf returns a frame as a pose.
func PoseOf(f *form.Frame) geom.Pose {
	q := geom.QuatFromMat3(f.Rotation)
	if q.W < 0 {
		q = geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
	}
	return geom.Pose{Position: f.Position, Rotation: q}
}

// A workspace is the memory of one call.
type workspace struct {
	frames []form.Frame
	reach  reachSpace
}

func (t *Tree) newWorkspace() *workspace {
	w := &workspace{frames: make([]form.Frame, len(t.Bodies)), reach: newReachSpace(len(t.Ranges))}
	w.frames[0] = form.IdentityFrame()
	return w
}

func (t *Tree) borrow() *workspace { return t.workspaces.Get().(*workspace) }
