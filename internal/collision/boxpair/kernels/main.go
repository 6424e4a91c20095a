// Command kernels generates the vector kernels of package boxpair.
package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

func main() {
	p := gen.NewPackage("boxpair")
	p.Kernel("sift", "finds how far apart boxes are, and whether and when they may meet.", sift)
	p.Kernel("screen", "passes over the children of a body that one of their own faces parts from a box.", screen)
	p.Kernel("clip", "finds the points at which boxes meet.", clip)
	p.Write("kernels")
}

var (
	zero = gen.Const(0)
	one  = gen.Const(1)
	far  = gen.Const(1e9)
)

// box is in world axes, about its body's centre of mass.
type box struct {
	sides  [3]side
	center gen.Vec3
	radius gen.Value
}

type side struct {
	along gen.Vec3
	half  gen.Value
}

// Encounter is how two bodies stand and move in a step, in world axes.
type Encounter struct {
	Offset   gen.Vec3  `doc:"from A's centre of mass to B's"`
	Margin   gen.Value `doc:"for bodies at rest"`
	Move     gen.Vec3  `doc:"of B's centre of mass, less A's"`
	Reach    gen.Value `doc:"boxes that move past each other by more than this are swept"`
	TurnA    gen.Vec3
	TowardsB gen.Value `doc:"share of the way across its gap at which a point is put"`
	TurnB    gen.Vec3
	_        gen.Value
}

// pairLanes says which boxes a batch holds.
type pairLanes struct {
	a, b, encounter gen.Index
	time            gen.Value `doc:"in the step, at which their points are to be found"`
}

// pair is two boxes, with B in A's axes.
type pair struct {
	Encounter
	a, b box
	// between leads from A's middle to B's, and move is how that changes as the larger box sees it. Both are in world axes.
	between, move gen.Vec3
	// swing bounds what turning adds to that, and motion both together.
	swing, motion gen.Value
	turn          [3][3]gen.Value // [i][j] is B's axis j along A's axis i
}

type tables struct {
	boxes      *gen.Rows[box]
	encounters *gen.Rows[Encounter]
}

func declareTables(k *gen.Kernel) tables {
	return tables{gen.Table[box](k, "boxes"), gen.Table[Encounter](k, "encounters")}
}

func (t tables) gather(l *pairLanes) *pair {
	p := &pair{Encounter: t.encounters.Gather(l.encounter), a: t.boxes.Gather(l.a), b: t.boxes.Gather(l.b)}
	p.between = p.Offset.Add(p.b.center).Sub(p.a.center)
	smallB := p.b.radius.LessEq(p.a.radius)
	arm := gen.Select(smallB, p.b.center, p.a.center.Sub(p.Offset))
	p.move = p.Move.Add(p.TurnB.Cross(arm)).Sub(p.TurnA.Cross(arm.Add(p.Offset)))
	distance := p.move.Length()
	bend := gen.Select(smallB, p.TurnA, p.TurnB).Length().Mul(distance)
	p.swing = p.TurnB.Sub(p.TurnA).Length().Mul(p.a.radius.Min(p.b.radius)).Add(bend)
	p.motion = distance.Add(p.swing)
	for i, own := range p.a.sides {
		for j, other := range p.b.sides {
			p.turn[i][j] = own.along.Dot(other.along)
		}
	}
	return p
}

func (p *pair) isFast() gen.Mask { return p.motion.Greater(p.Reach) }

// A local is a vector in A's axes.
type local [3]gen.Value

func (p *pair) seen(v gen.Vec3) local {
	return local{p.a.sides[0].along.Dot(v), p.a.sides[1].along.Dot(v), p.a.sides[2].along.Dot(v)}
}

// An axis is one of the fifteen unit directions that may part two boxes.
type axis struct {
	along local
	dot   func(local) gen.Value
	// radius is how far apart the middles are along it when the boxes touch.
	radius gen.Value
}

func (p *pair) facesOfA(visit func(axis)) {
	for i, own := range p.a.sides {
		along, radius := local{zero, zero, zero}, own.half
		along[i] = one
		for j, other := range p.b.sides {
			radius = radius.Add(p.turn[i][j].Abs().Mul(other.half))
		}
		visit(axis{along, func(v local) gen.Value { return v[i] }, radius})
	}
}

func (p *pair) facesOfB(visit func(axis)) {
	for j, other := range p.b.sides {
		along, radius := local{p.turn[0][j], p.turn[1][j], p.turn[2][j]}, other.half
		for i, own := range p.a.sides {
			radius = radius.Add(along[i].Abs().Mul(own.half))
		}
		visit(axis{along, func(v local) gen.Value { return v[0].Mul(along[0]).Add(v[1].Mul(along[1])).Add(v[2].Mul(along[2])) }, radius})
	}
}

// edges visits the axes across an edge of each box. Where the two are all but parallel, the faces' axes do as well.
func (p *pair) edges(visit func(axis)) {
	const leastSine = 0.01
	for i := range 3 {
		for j := range 3 {
			i1, i2, j1, j2 := (i+1)%3, (i+2)%3, (j+1)%3, (j+2)%3
			x, y := p.turn[i2][j].Neg(), p.turn[i1][j]
			sine := x.Mul(x).Add(y.Mul(y)).Sqrt()
			scale := one.Div(sine.Max(gen.Const(leastSine)))
			radius := p.turn[i2][j].Abs().Mul(p.a.sides[i1].half).Add(y.Abs().Mul(p.a.sides[i2].half)).
				Add(p.turn[i][j2].Abs().Mul(p.b.sides[j1].half)).Add(p.turn[i][j1].Abs().Mul(p.b.sides[j2].half))
			var along local
			along[i], along[i1], along[i2] = zero, x.Mul(scale), y.Mul(scale)
			dot := func(v local) gen.Value { return v[i1].Mul(along[i1]).Add(v[i2].Mul(along[i2])) }
			visit(axis{along, dot, gen.Select(sine.Greater(gen.Const(leastSine)), radius.Mul(scale), far)})
		}
	}
}
