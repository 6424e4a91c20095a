// Package multibody computes with a tree of rigid bodies in joint space.
//
// Every body but the root has one freedom: a turn about its own Z axis, or a move along it. A joint with several
// freedoms is a chain of bodies, of which only the last has mass, and links that are welded together share a body.
// So each algorithm has one case, and one loop.
package multibody

//go:generate go run ./kernels

import (
	"math"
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
	steps      steps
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
	t.steps = t.newSteps()
	t.workspaces.New = func() any { return t.newWorkspace() }
}

// Chain returns the bodies that lead from the root to one, with that one and without the root.
func (t *Tree) Chain(body int) []int { return t.chains[body] }

// PoseOf returns a frame as a pose.
func PoseOf(f *form.Frame) geom.Pose {
	pose := geom.Pose{Position: f.Position}
	setRotation(&pose.Rotation, &f.Rotation, &geom.Quat{W: 1})
	return pose
}

// setRotation makes q the rotation that applies r and then m, with its real part not negative. Unlike
// [geom.QuatFromMat3] it takes no branch, which in a batch would be mispredicted.
func setRotation(q *geom.Quat, m *geom.Mat3, r *geom.Quat) {
	xy, xz, yz, wx, wy, wz := m.X.Y+m.Y.X, m.X.Z+m.Z.X, m.Y.Z+m.Z.Y, m.Z.Y-m.Y.Z, m.X.Z-m.Z.X, m.Y.X-m.X.Y
	// Each row is the quaternion times one of its components. The signs pick one that is at least a half.
	var rows [4][4]float64
	rows[0][0], rows[0][1], rows[0][2], rows[0][3] = wx, wy, wz, 1+m.X.X+m.Y.Y+m.Z.Z
	rows[1][0], rows[1][1], rows[1][2], rows[1][3] = xz, yz, 1-m.X.X-m.Y.Y+m.Z.Z, wz
	rows[2][0], rows[2][1], rows[2][2], rows[2][3] = 1+m.X.X-m.Y.Y-m.Z.Z, xy, xz, wx
	rows[3][0], rows[3][1], rows[3][2], rows[3][3] = xy, 1-m.X.X+m.Y.Y-m.Z.Z, yz, wy
	flipped := math.Float64bits(m.Z.Z) >> 63
	row := &rows[(2*flipped+math.Float64bits(m.X.X+math.Float64frombits(math.Float64bits(m.Y.Y)^flipped<<63))>>63)&3]
	a, b := geom.Vec3{X: row[0], Y: row[1], Z: row[2]}, geom.Vec3{X: r.X, Y: r.Y, Z: r.Z}
	v, w := a.Cross(b).AddScaled(b, row[3]).AddScaled(a, r.W), float64(row[3]*r.W)-a.Dot(b)
	scale := math.Copysign(1/math.Sqrt(a.LenSq()+float64(row[3]*row[3])), w)
	q.X, q.Y, q.Z, q.W = v.X*scale, v.Y*scale, v.Z*scale, w*scale
}

// A workspace is the memory of one call.
type workspace struct {
	frames []form.Frame
	reach  reachSpace
	lanes
	// composites and matrix are for the mass matrix.
	composites []geom.MassProperties
	matrix     []float64
}

func (t *Tree) newWorkspace() *workspace {
	w := &workspace{frames: make([]form.Frame, len(t.Bodies)), reach: newReachSpace(len(t.Ranges)), lanes: t.newLanes()}
	w.frames[0] = form.IdentityFrame()
	return w
}

func (t *Tree) borrow() *workspace { return t.workspaces.Get().(*workspace) }
