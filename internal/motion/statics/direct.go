package statics

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/sparse"
	"github.com/scree3d/scree/internal/motion/table"
)

// direct solves a small network outright. Each node's unknowns are about a centre of its own, which keeps the digits of a narrow bond.
type direct struct {
	matrix  sparse.Matrix
	pattern []sparse.Edge
	centers []geom.Vec3
	values  []sparse.Vec6
}

func join(linear, angular geom.Vec3) sparse.Vec6 {
	return sparse.Vec6{linear.X, linear.Y, linear.Z, angular.X, angular.Y, angular.Z}
}

// factor takes slips in the order of their edges.
func (d *direct) factor(nodes int, edges []edge, slips []slip) {
	table.Resize(&d.centers, nodes)
	d.pattern = d.pattern[:0]
	for i := range edges {
		e := &edges[i]
		if d.centers[e.a], d.centers[e.b] = e.at, e.at; e.a != 0 {
			d.pattern = append(d.pattern, sparse.Edge{A: e.a - 1, B: e.b - 1})
		}
	}
	d.matrix.Reset(nodes-1, d.pattern)
	for i := range edges {
		axes, share := [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}, 1.0
		if len(slips) > 0 && int(slips[0].edge) == i {
			axes[0], share = slips[0].normal, slips[0].share
			axes[1], axes[2] = axes[0].Basis()
			slips = slips[1:]
		}
		e := &edges[i]
		d.addRow(e, axes[0], e.stiffness)
		d.addRow(e, axes[1], e.stiffness*share)
		d.addRow(e, axes[2], e.stiffness*share)
		d.addTurning(e)
	}
	d.matrix.Factor()
}

func (d *direct) addRow(e *edge, along geom.Vec3, stiffness float64) {
	onB := join(along, e.at.Sub(d.centers[e.b]).Cross(along))
	if d.matrix.AddSquare(e.b-1, &onB, stiffness); e.a != 0 {
		onA := join(along, e.at.Sub(d.centers[e.a]).Cross(along))
		d.matrix.AddSquare(e.a-1, &onA, stiffness)
		d.matrix.AddOuter(e.a-1, e.b-1, &onA, &onB, -stiffness)
	}
}

func (d *direct) addTurning(e *edge) {
	m := e.turning.matrix()
	for i, row := range [3]geom.Vec3{m.X, m.Y, m.Z} {
		var unit sparse.Vec6
		whole := join(geom.Vec3{}, row)
		d.matrix.Diagonal(e.b - 1)[3+i].AddScaled(&whole, 1)
		if unit[3+i] = 1; e.a != 0 {
			d.matrix.Diagonal(e.a - 1)[3+i].AddScaled(&whole, 1)
			d.matrix.AddOuter(e.a-1, e.b-1, &unit, &whole, -1)
		}
	}
}

func (d *direct) solve(moves, loads []Screw) {
	table.Resize(&d.values, len(loads)-1)
	for i := range d.values {
		load := &loads[i+1]
		d.values[i] = join(load.Linear, load.Angular.Sub(d.centers[i+1].Cross(load.Linear)))
	}
	d.matrix.Solve(d.values)
	moves[0] = Screw{}
	for i := range d.values {
		v := &d.values[i]
		turn := geom.Vec3{X: v[3], Y: v[4], Z: v[5]}
		moves[i+1] = Screw{geom.Vec3{X: v[0], Y: v[1], Z: v[2]}.Add(d.centers[i+1].Cross(turn)), turn}
	}
}
