package laws

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing/fstest"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/scene"
)

const gravity = 9.81

// A trial is a scene, with what the laws need to know of it.
type trial struct {
	scene.Description
	files  fstest.MapFS
	seed   uint64
	family string
	ground string
	// size is the length of its largest body, or of a link. ratio bounds that of any two masses.
	size, ratio float64
	// restless says that something in it may roll or swing for ever.
	restless bool
}

func (t *trial) String() string {
	return fmt.Sprintf("seed %d (%s, on %s, %.3g m, masses 1:%g, %.0f Hz)", t.seed, t.family, t.ground, t.size, t.ratio, 1/t.Timestep)
}

// families make the scenes. A seed's is that at its remainder.
var families = []struct {
	name  string
	build func(*builder)
}{
	{"one body", func(b *builder) { b.drop(1, 1) }},
	{"a few", func(b *builder) { b.drop(2+b.IntN(4), 1) }},
	{"pile", func(b *builder) { b.drop(12+b.IntN(14), 3) }},
	{"stack", (*builder).stack},
	{"chain", (*builder).droppedChain},
	{"hung chain", (*builder).hungChain},
	{"hinged tree", (*builder).droppedTree},
	{"net", (*builder).net},
	{"collision", (*builder).collision},
	{"free joints", (*builder).freeAssembly},
}

type builder struct {
	*trial
	dice
	restitution float64
}

func generate(seed uint64) *trial {
	family := families[seed%uint64(len(families))]
	t := &trial{Description: scene.Description{Shapes: map[string]scene.Shape{}}, files: fstest.MapFS{}, seed: seed, family: family.name, ground: "nothing"}
	b := &builder{trial: t, dice: dice{rand.New(rand.NewPCG(seed, 0x6c617773))}}
	t.size, t.ratio, t.Timestep = b.scale(0.02, 30), oneOf(b.dice, 1.0, 10, 100, 1000), 1/oneOf(b.dice, 30.0, 60, 60, 120, 240)
	if b.chance(0.4) {
		b.restitution = b.between(0, 0.8)
	}
	family.build(b)
	return t
}

func (b *builder) lightest() float64 { return 200 * b.size * b.size * b.size }
func (b *builder) anyMass() float64  { return b.lightest() * b.scale(1, b.ratio) }

// fall returns a height to drop from, and briskSpeed a speed that suits the size.
func (b *builder) fall() float64       { return min(float64(b.size*b.scale(0.1, 4))+b.between(0, 1.5), 20) }
func (b *builder) briskSpeed() float64 { return min(2*math.Sqrt(gravity*b.size), 10) }

// add returns a body that lasts until the next is added.
func (b *builder) add(s solid, at geom.Vec3, turn geom.Quat, mass float64) *scene.Body {
	b.Bodies = append(b.Bodies, scene.Body{Name: "b" + strconv.Itoa(len(b.Bodies)), Shape: s.name, Position: at, Rotation: turn, Mass: mass, Restitution: b.restitution})
	return &b.Bodies[len(b.Bodies)-1]
}

// scatter adds loose bodies. Each is moved on from where place puts it until it is clear of the others.
func (b *builder) scatter(count int, thrown bool, place func(solid) (at, onward geom.Vec3)) {
	var taken []placed
	for length := b.size; len(taken) < count; length = max(b.size*b.scale(0.25, 1), 0.02) {
		s := b.anySolid(length)
		at, onward := place(s)
		for slices.ContainsFunc(taken, func(p placed) bool { return p.at.Dist(at) < p.radius+s.radius }) {
			at = at.AddScaled(onward, b.size/8)
		}
		taken = append(taken, placed{solid: s, at: at})
		if body := b.add(s, at, b.rotation(), b.anyMass()); thrown {
			body.Velocity = b.direction().Scale(b.between(0, b.briskSpeed()))
			body.AngularVelocity = b.direction().Scale(b.between(0, min(b.briskSpeed()/length, 15)))
		}
	}
}

func (b *builder) drop(count int, spread float64) {
	height, reach := b.addGround()+b.fall(), spread*b.size/2
	b.scatter(count, count < 10 && b.chance(0.5), func(s solid) (at, onward geom.Vec3) {
		return vec(b.between(-reach, reach), height+s.radius, b.between(-reach, reach)), up
	})
}

func (b *builder) collision() {
	b.Gravity = &geom.Vec3{}
	b.scatter(2+b.IntN(4), true, func(solid) (at, onward geom.Vec3) { return at, b.direction() })
	for i := range b.Bodies[1:] {
		body := &b.Bodies[i+1]
		body.Velocity = b.Bodies[0].Velocity.AddScaled(body.Position.Unit(), -b.briskSpeed()*b.between(0.3, 1.2))
	}
}

// stack has its heaviest box on top, and may drop that.
func (b *builder) stack() {
	height := b.addGround()
	for left := 2 + b.IntN(7); left > 0; left-- {
		half, mass := max(b.size/2*b.scale(0.03, 1), thinnest), b.anyMass()
		if left == 1 {
			if mass = b.lightest() * b.ratio; b.chance(0.5) {
				height += b.fall()
			}
		}
		box := b.box(b.size*b.between(0.35, 0.5), half, b.size*b.between(0.35, 0.5))
		b.add(box, b.direction().Scale(b.size/20).With(1, height+half), geom.QuatFromAxisAngle(up, b.between(0, math.Pi)), mass)
		height += float64(2 * half)
	}
}

// chain lays links in a line, with the heaviest last, and returns the first one's name and its joint's pattern.
func (b *builder) chain(from, along geom.Vec3, count int) (first string, joint scene.Joint) {
	girth := max(b.size*b.scale(0.03, 0.15), thinnest)
	link := b.box(girth, 0.44*b.size, girth)
	if b.chance(0.4) {
		link = b.round("capsule", girth, float64(0.47*b.size)-girth)
	}
	across, _ := along.Basis()
	joint = oneOf(b.dice, scene.Joint{Type: "ball"}, scene.Joint{Type: "ball"}, scene.Joint{Type: "hinge", Axis: across},
		scene.Joint{Type: "swingTwist", Axis: along, Swing: b.between(0.3, 1.4), Twist: &[2]float64{-0.4, 0.4}})
	for i := range count {
		mass := b.lightest()
		if i == count-1 && b.ratio > 1 {
			link, mass = b.box(0.35*b.size, 0.35*b.size, 0.35*b.size), mass*b.ratio
		}
		next := joint
		next.Anchor = from.AddScaled(along, float64(i)*b.size)
		next.B = b.add(link, next.Anchor.AddScaled(along, b.size/2), geom.QuatBetween(up, along), mass).Name
		if i == 0 {
			first = next.B
			continue
		}
		next.A = b.Bodies[len(b.Bodies)-2].Name
		b.Joints = append(b.Joints, next)
	}
	return first, joint
}

func (b *builder) droppedChain() {
	height, along, count := b.addGround()+b.fall()+b.size, b.direction(), 2+b.IntN(9)
	along.Y = math.Abs(along.Y)
	b.chain(along.Scale(-b.size*float64(count)/2).With(1, height), along, count)
	// Without friction, a link that is held clear of the ground swings or spins for ever.
	if b.chance(0.5) {
		b.restless = true
		return
	}
	for i := range b.Joints {
		b.Joints[i].Friction = 0.2 * b.lightest() * b.size
	}
}

func (b *builder) hungChain() {
	hook, along := geom.Vec3{}, b.direction()
	along.Y = -math.Abs(along.Y)
	first, joint := b.chain(hook, along, 1+b.IntN(12))
	joint.B, joint.Anchor = first, hook
	b.Joints, b.restless = append(b.Joints, joint), true
}

// tree grows plates from one another's edges, on a grid that stands at a pose.
func (b *builder) tree(pose geom.Pose, count int) {
	plate := b.box(0.45*b.size, b.size*b.scale(0.01, 0.15), 0.45*b.size)
	cells, names := []geom.Vec3{{}}, []string{b.add(plate, pose.Position, pose.Rotation, b.anyMass()).Name}
	for len(cells) < count {
		parent, way := b.IntN(len(cells)), oneOf(b.dice, vec(1, 0, 0), vec(-1, 0, 0), vec(0, 0, 1), vec(0, 0, -1))
		cell := cells[parent].Add(way)
		if slices.Contains(cells, cell) {
			continue
		}
		name := b.add(plate, pose.Apply(cell.Scale(b.size)), pose.Rotation, b.anyMass()).Name
		joint := scene.Joint{Type: "hinge", A: names[parent], B: name, Anchor: pose.Apply(cell.AddScaled(way, -0.5).Scale(b.size)), Axis: pose.Rotation.Rotate(way.Cross(up))}
		if b.chance(0.2) {
			joint.Type = "fixed"
		} else if b.chance(0.7) {
			joint.Limits = &[2]float64{-b.between(0.1, 1.5), b.between(0.1, 1.5)}
		}
		cells, names, b.Joints = append(cells, cell), append(names, name), append(b.Joints, joint)
	}
}

func (b *builder) droppedTree() {
	height := b.addGround() + b.fall() + b.size
	b.tree(geom.Pose{Rotation: b.rotation()}, 2+b.IntN(6))
	var lowest float64
	for _, body := range b.Bodies[1:] {
		lowest = min(lowest, body.Position.Y)
	}
	for i := range b.Joints {
		b.Joints[i].Anchor.Y += height - lowest
	}
	for i := range b.Bodies[1:] {
		b.Bodies[i+1].Position.Y += height - lowest
	}
}

// freeAssembly spins as one piece, so that its joints start satisfied.
func (b *builder) freeAssembly() {
	if b.Gravity = (&geom.Vec3{}); b.chance(0.5) {
		b.tree(geom.Pose{Rotation: b.rotation()}, 2+b.IntN(6))
	} else {
		b.chain(geom.Vec3{}, b.direction(), 2+b.IntN(6))
	}
	spin, drift := b.direction().Scale(min(b.briskSpeed()/b.size, 6)*b.between(0.1, 0.8)), b.direction().Scale(b.between(0, b.size))
	for i := range b.Bodies {
		b.Bodies[i].AngularVelocity, b.Bodies[i].Velocity = spin, drift.Add(spin.Cross(b.Bodies[i].Position))
	}
}

// net hangs taut by its corners, and catches a load.
func (b *builder) net() {
	side := 3 + b.IntN(4)
	ground, height := b.addGround(), float64(float64(side)*b.size)
	tile, first := b.box(0.4*b.size, b.size/20, 0.4*b.size), len(b.Bodies)
	for i := range side * side {
		column, row := i%side, i/side
		at := vec(float64(2*column+1-side), 0, float64(2*row+1-side)).Scale(b.size/2).With(1, ground+height)
		name := b.add(tile, at, geom.Quat{}, b.lightest()).Name
		tie := func(to string, offset geom.Vec3) {
			b.Joints = append(b.Joints, scene.Joint{Type: "ball", A: to, B: name, Anchor: at.AddScaled(offset, b.size/2)})
		}
		if column > 0 {
			tie(b.Bodies[first+i-1].Name, vec(-1, 0, 0))
		}
		if row > 0 {
			tie(b.Bodies[first+i-side].Name, vec(0, 0, -1))
		}
		if column%(side-1) == 0 && row%(side-1) == 0 {
			tie("", geom.Vec3{})
		}
	}
	load := b.anySolid(b.size)
	b.add(load, b.direction().Scale(b.size/4).With(1, ground+height+load.radius+float64(b.size/10)+b.fall()), b.rotation(), b.lightest()*b.ratio)
	b.restless = true
}
