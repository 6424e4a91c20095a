package multibody

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/collision/form"
)

// Place sets every body's frame from that of the root, which is frames[0].
func (t *Tree) Place(frames []form.Frame, q []float64) {
	for i := 1; i < len(t.Bodies); i++ {
		b := &t.Bodies[i]
		b.place(&frames[i], &frames[b.Parent], q)
	}
}

// placeLink sets the frames of just those bodies that lead to a link, and returns the link's.
func (t *Tree) placeLink(frames []form.Frame, link int, q []float64) form.Frame {
	l := &t.Links[link]
	for _, i := range t.chains[l.Body] {
		b := &t.Bodies[i]
		b.place(&frames[i], &frames[b.Parent], q)
	}
	return frames[l.Body].Mul(&l.Frame)
}

func (b *Body) place(frame, parent *form.Frame, q []float64) {
	p, m := &b.Placement, &frame.Rotation
	x, y, z := p.Unrotate(parent.Rotation.X), p.Unrotate(parent.Rotation.Y), p.Unrotate(parent.Rotation.Z)
	origin := parent.Rotate(p.Position).Add(parent.Position)
	if b.Slides {
		m.X, m.Y, m.Z = x, y, z
		frame.Position = origin.AddScaled(geom.Vec3{X: x.Z, Y: y.Z, Z: z.Z}, b.Position(q))
		return
	}
	sin, cos := fmath.SinCos(b.Position(q))
	m.X, m.Y, m.Z, frame.Position = turned(x, sin, cos), turned(y, sin, cos), turned(z, sin, cos), origin
}

// turned returns a row of a matrix after a turn about its own Z.
func turned(row geom.Vec3, sin, cos float64) geom.Vec3 {
	return geom.Vec3{X: float64(row.X*cos) + float64(row.Y*sin), Y: float64(row.Y*cos) - float64(row.X*sin), Z: row.Z}
}

func axisOf(f *form.Frame) geom.Vec3 {
	return geom.Vec3{X: f.Rotation.X.Z, Y: f.Rotation.Y.Z, Z: f.Rotation.Z.Z}
}

// Pose returns that of one link.
func (t *Tree) Pose(link int, q []float64) geom.Pose {
	w := t.borrow()
	defer t.workspaces.Put(w)
	frame := t.placeLink(w.frames, link, q)
	return PoseOf(&frame)
}

// Poses sets the pose of every link.
func (t *Tree) Poses(poses []geom.Pose, q []float64) {
	w := t.borrow()
	defer t.workspaces.Put(w)
	t.Place(w.frames, q)
	for i := range t.Links {
		frame := w.frames[t.Links[i].Body].Mul(&t.Links[i].Frame)
		poses[i] = PoseOf(&frame)
	}
}

// Mass returns that of the whole tree, with its centre and inertia.
func (t *Tree) Mass(q []float64) (total geom.MassProperties) {
	w := t.borrow()
	defer t.workspaces.Put(w)
	t.Place(w.frames, q)
	for i := range t.Bodies {
		total = total.Add(t.Bodies[i].placedMass(&w.frames[i]))
	}
	return total
}

func (b *Body) placedMass(frame *form.Frame) geom.MassProperties {
	mass := b.Mass
	mass.Center, mass.Inertia = frame.Apply(mass.Center), frame.Rotation.Mul(mass.Inertia).Mul(frame.Rotation.Transpose())
	return mass
}

// A Twist is the velocity of a point, and the angular velocity of what it is on.
type Twist struct{ Linear, Angular geom.Vec3 }

// twistAt returns what a unit speed of the body's coordinate gives to a point that moves with it.
func (b *Body) twistAt(frame *form.Frame, point geom.Vec3) Twist {
	axis := axisOf(frame).Scale(b.Ratio)
	if b.Slides {
		return Twist{Linear: axis}
	}
	return Twist{axis.Cross(point.Sub(frame.Position)), axis}
}

// setColumns sets the twist that each coordinate gives to a point on a body.
func (t *Tree) setColumns(columns []Twist, frames []form.Frame, body int, point geom.Vec3) {
	clear(columns)
	for _, i := range t.chains[body] {
		b := &t.Bodies[i]
		column, twist := &columns[b.Coordinate], b.twistAt(&frames[i], point)
		column.Linear, column.Angular = column.Linear.Add(twist.Linear), column.Angular.Add(twist.Angular)
	}
}

// Jacobian sets six rows: the velocity of a link's origin and then its angular velocity, in the root's axes.
func (t *Tree) Jacobian(rows []float64, link int, q []float64) {
	w := t.borrow()
	defer t.workspaces.Put(w)
	t.setColumns(w.reach.columns, w.frames, t.Links[link].Body, t.placeLink(w.frames, link, q).Position)
	for i := range w.reach.columns {
		for row, x := range w.reach.columns[i].flat() {
			rows[row*len(q)+i] = x
		}
	}
}

func (t *Twist) flat() [6]float64 {
	return [6]float64{t.Linear.X, t.Linear.Y, t.Linear.Z, t.Angular.X, t.Angular.Y, t.Angular.Z}
}

// LinkTwist returns the velocity of a link's origin and its angular velocity, in the root's axes.
func (t *Tree) LinkTwist(link int, q, v []float64) (sum Twist) {
	w := t.borrow()
	defer t.workspaces.Put(w)
	t.setColumns(w.reach.columns, w.frames, t.Links[link].Body, t.placeLink(w.frames, link, q).Position)
	for i, column := range w.reach.columns {
		sum = Twist{sum.Linear.AddScaled(column.Linear, v[i]), sum.Angular.AddScaled(column.Angular, v[i])}
	}
	return sum
}
