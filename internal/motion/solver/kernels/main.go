// Command kernels generates the vector kernels of package solver.
package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

func main() {
	p := gen.NewPackage("solver")
	p.Kernel("accelerate", "starts a substep: it applies forces, and repeats the impulses of the substep before.", accelerate)
	p.Kernel("advance", "moves bodies through a substep.", advance)

	p.Kernel("prepareContacts", "works out what stays fixed for a manifold during a step.", prepareContacts)
	p.Kernel("warmContacts", "applies the impulses that the last step ended with.", warmContacts)
	p.Kernel("solveContacts", "stops approach and pushes overlaps apart.", func(k *gen.Kernel) { solveContacts(k, false) })
	p.Kernel("relaxContacts", "measures the gaps again, takes back the speed that pushing apart gave, and applies friction.", func(k *gen.Kernel) { solveContacts(k, true) })
	p.Kernel("bounceContacts", "sends bodies away at a share of the speed at which they met.", bounceContacts)
	p.Kernel("finishContacts", "writes the results back to the manifolds, and reports on them.", finishContacts)

	p.Kernel("prepareJoints", "loads joints and finds their Jacobians.", prepareJoints)
	p.Kernel("warmJoints", "applies the impulses that the last step ended with.", warmJoints)
	p.Kernel("solveJoints", "drives joints and closes their errors.", solveJoints)
	p.Kernel("relaxJoints", "finds the Jacobians again and takes back the speed that closing errors gave.", relaxJoints)
	p.Kernel("finishJoints", "writes the results back to the joints, and reports on them.", finishJoints)
	p.Write("kernels")
}

var (
	zero       = gen.Const(0)
	half       = gen.Const(0.5)
	one        = gen.Const(1)
	zeroVector = gen.ConstVec3(0, 0, 0)
)

// negligible is where decaying values are cut to zero, well before their
// squares become subnormal.
const negligible = 1e-17

// softness turns a rigid row into a damped spring whose frequency does not
// depend on the masses.
type softness struct {
	rate  gen.Value `doc:"speed asked for each unit of error"`
	scale gen.Value `doc:"share of the rigid impulse that is applied"`
	leak  gen.Value `doc:"share of the accumulated impulse that is given back"`
}

type settings struct {
	h, perH        gen.Value
	substepShare   gen.Value `doc:"of the step"`
	contact, joint softness
	maxPush        gen.Value `doc:"fastest that an overlap is pushed apart"`
	bounceSpeed    gen.Value `doc:"slower impacts do not bounce"`
	hitSpeed       gen.Value `doc:"slower impacts are not reported"`
	firstDynamic   gen.Int
	firstItem      gen.Int
	firstSubstep   gen.Int `doc:"1 or 0"`
}

// lanes says which constraints a batch holds.
type lanes struct {
	a, b, item gen.Index
	points     gen.Int `doc:"most points of any manifold"`
	rolling    gen.Int `doc:"whether any manifold resists rolling"`
	axial      gen.Int `doc:"whether any joint has a limit or a drive on its axis"`
	angular    gen.Int `doc:"whether any joint holds or drives a rotation"`
	swing      gen.Int `doc:"whether any joint has a cone"`
	framed     gen.Int `doc:"whether any joint is more than a ball joint"`
	paired     gen.Int `doc:"whether the next batch shares no body with it, and has the same needs"`
	_          gen.Int
}

func declareLanes(k *gen.Kernel) *lanes {
	l := gen.Batches[lanes](k, "lanes")
	k.PairIf(l.paired)
	return l
}

// report is what a batch leaves for the world to read.
type report struct {
	load    gen.Value `doc:"force over the mass of the pair"`
	impulse gen.Value
	speed   gen.Value `doc:"of approach, at the start of the step"`
	changed gen.Int   `doc:"lanes that began or ceased to touch"`
	hit     gen.Int
	_       [6]gen.Int
}

// reciprocal returns 1/x where x exceeds least, and zero elsewhere.
func reciprocal(x, least gen.Value) gen.Value { return one.Div(x).Where(x.Greater(least)) }

// shrinkTo returns the factor that brings a length down to limit.
func shrinkTo(length, limit gen.Value) gen.Value {
	return gen.Select(length.Greater(limit), limit.Div(length), one)
}

// shrinkWithin is shrinkTo for a vector that is seldom too long.
func shrinkWithin(k *gen.Kernel, v gen.Vec3, limit gen.Value) gen.Value {
	factor, squared := one, v.Dot(v)
	over := squared.Greater(limit.Mul(limit))
	k.If(over, func() { factor = gen.Select(over, limit.Div(squared.Sqrt()), one) }, &factor)
	return factor
}

// slack is added to the diagonal of a matrix, relative to its trace, so that
// locked axes and needle-thin bodies leave it invertible in float32.
const slack = 2e-6

// invert returns the inverse of a positive semi-definite matrix with extra added
// to its diagonal. It factors as L D L', since a determinant would lose every
// digit on a thin body and overflow on a small one.
func invert(m gen.Sym3, extra gen.Value) gen.Sym3 {
	extra = extra.Add(m.XX.Add(m.YY).Add(m.ZZ).Mul(gen.Const(slack)))
	first := reciprocal(m.XX.Add(extra), zero)
	yx, zx := m.XY.Mul(first), m.XZ.Mul(first)
	second := reciprocal(m.YY.Add(extra).Sub(yx.Mul(m.XY)), zero)
	yz := m.YZ.Sub(zx.Mul(m.XY))
	zy := yz.Mul(second)
	third := reciprocal(m.ZZ.Add(extra).Sub(zx.Mul(m.XZ)).Sub(zy.Mul(yz)), zero)
	corner := yx.Mul(zy).Sub(zx)
	return gen.Sym3{
		XX: first.Add(yx.Mul(yx).Mul(second)).Add(corner.Mul(corner).Mul(third)),
		XY: yx.Mul(second).Add(corner.Mul(zy).Mul(third)).Neg(),
		XZ: corner.Mul(third),
		YY: second.Add(zy.Mul(zy).Mul(third)),
		YZ: zy.Mul(third).Neg(),
		ZZ: third,
	}
}
