package rig

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// RagdollOptions adjust how a ragdoll is made. Nil or zero means the default.
type RagdollOptions struct {
	_ [0]func()
	// MaxVertices is the most that a part's hull has: 24 if zero, and at least 8.
	MaxVertices int
	// MinShare is the share of the model's volume under which a bone folds into its parent. It is 0.003 if nil.
	MinShare *float64
	// Density is 1000 kg/m³ if zero. Mass, if not zero, is that of the whole ragdoll, and stands in for it.
	Density, Mass float64
	// Friction is each joint's resistance, as a share of the torque that would hold
	// out level all that hangs from it, on Earth. It is 0.05 if nil.
	Friction *float64
	// Joints replaces, by bone name, the joint between a bone and its parent. Such a
	// bone stays a part of its own however small it is, unless the kind is Fixed.
	Joints map[string]Joint
	// Threads is the most that are used, and all cores if zero. It never changes a result.
	Threads int
}

// A Joint says how a part may turn about its bone's origin. Angles are from the pose at rest.
type Joint struct {
	_ [0]func()
	// Kind is Ball, Hinge or SwingTwist. In [RagdollOptions], Fixed folds the bone into its parent.
	Kind physics.JointKind
	// Axis is in the model's space. If zero, it is along the bone for a SwingTwist. For a
	// Hinge it is then across the bone, so that a positive angle is the way a limb would bend.
	Axis geom.Vec3
	// Swing is the half angle of a SwingTwist's cone.
	Swing float64
	// Limits, if not nil, bound the turn about the axis.
	Limits *physics.Range
}

// A Ragdoll is a model as rigid parts and joints. It must not be changed, and can be added to any number of worlds.
type Ragdoll struct {
	_     [0]func()
	Model *Model
	// Parts has parents before their children.
	Parts []Part
	// PartOf gives each of the model's bones the part that carries it, or -1 if it has nothing to do with any.
	PartOf []int
	// Ignore lists the pairs of parts, other than those joined, that overlap at rest and so never collide.
	Ignore [][2]int
}

// A Part is one rigid body of a ragdoll: a bone, with those that were folded into it.
// At rest its frame has the model's axes, and stands at Origin.
type Part struct {
	_ [0]func()
	// Name is that of the bone at the place Bone in the model.
	Name string
	Bone int
	// Parent is the part to which Joint holds it, or -1.
	Parent int
	// Origin is the bone's, in the model's space.
	Origin geom.Vec3
	// Shape is the hull of Points, which holds all of the part's skin.
	Shape  *shape.Shape
	Points []geom.Vec3
	// MassProperties are those of the skin's own hull, which is a little smaller than Shape.
	MassProperties geom.MassProperties
	Joint          Joint
	// Friction is the joint's, in newton-metres.
	Friction float64
	// RollingResistance stands for flesh that gives. Without it a round figure rolls on and on.
	RollingResistance float64
}

func (p *Part) center() geom.Vec3 { return p.Origin.Add(p.MassProperties.Center) }

// A ragdoll's size is the diagonal of its bounds at rest.
const (
	leastSize, mostSize = 1e-4, 1e5
	// touching is the gap, as a share of the size, within which parts count as overlapping.
	touching     = 1e-3
	earthGravity = 9.81

	rollingResistance = 0.1
)

// NewRagdoll makes a ragdoll of a model, whose unit is taken as the metre.
func NewRagdoll(ctx context.Context, m *Model, options *RagdollOptions) (*Ragdoll, error) {
	o, err := options.filled()
	if err = cmp.Or(err, m.Validate()); err != nil {
		return nil, err
	}
	size := m.Mesh.Bounds().Size().Len()
	if !(size >= leastSize && size <= mostSize) {
		return nil, fmt.Errorf("the model is %.3g m across, and must be from %v to %v: scale it", size, leastSize, mostSize)
	}
	given, err := byBone(m, o.Joints)
	if err != nil {
		return nil, err
	}
	r := &Ragdoll{Model: m}
	skins, err := r.divide(*o.MinShare, given)
	if err == nil {
		err = r.shapeParts(ctx, skins, &o)
	}
	if err == nil {
		err = r.chooseJoints(given, *o.Friction)
	}
	if err == nil {
		err = r.findOverlaps(touching * size)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (o *RagdollOptions) filled() (RagdollOptions, error) {
	var f RagdollOptions
	if o != nil {
		f = *o
	}
	f.MaxVertices, f.Density = cmp.Or(f.MaxVertices, 24), cmp.Or(f.Density, 1000)
	f.MinShare, f.Friction = cmp.Or(f.MinShare, new(0.003)), cmp.Or(f.Friction, new(0.05))
	if f.MaxVertices < 8 {
		return f, fmt.Errorf("a hull needs a budget of 8 vertices or more to hold its skin closely, not %d", f.MaxVertices)
	}
	return f, cmp.Or(
		limits.CheckNumber("the least share of the volume", *f.MinShare, 0, 1),
		limits.CheckNumber("the joints' friction", *f.Friction, 0, 1e3),
		limits.CheckNumber("the density", f.Density, 1e-6, 1e9),
		limits.CheckNumber("the mass", f.Mass, 0, limits.MaxMass),
	)
}

// shapeParts gives each part its hull and mass, from the hull of its skin in the model's space.
func (r *Ragdoll) shapeParts(ctx context.Context, skins []*hull.Hull, o *RagdollOptions) error {
	density := o.Density
	if o.Mass > 0 {
		volume := 0.0
		for _, skin := range skins {
			volume += skin.Volume()
		}
		density = o.Mass / volume
	}
	failures := make([]error, len(skins))
	jobs.For(o.Threads, len(skins), func(_, i int) {
		if failures[i] = ctx.Err(); failures[i] != nil {
			return
		}
		p, skin := &r.Parts[i], skins[i]
		local := make([]geom.Vec3, len(skin.Vertices))
		for k, vertex := range skin.Vertices {
			local[k] = vertex.Sub(p.Origin)
		}
		enclosing, err := hull.New(local, &hull.Options{MaxVertices: o.MaxVertices, Enclose: true})
		if err == nil {
			p.Points = enclosing.Vertices
			p.Shape, err = shape.Hull(p.Points)
		}
		failures[i] = within(fmt.Sprintf("bone %q", p.Name), err)
		p.RollingResistance = rollingResistance
		p.MassProperties = skin.MassProperties(density).Moved(geom.Pose{Position: p.Origin.Neg()})
	})
	return cmp.Or(failures...)
}

func (r *Ragdoll) findOverlaps(margin float64) error {
	boxes := make([]geom.Box, len(r.Parts))
	for b := range r.Parts {
		atB := geom.Pose{Position: r.Parts[b].Origin}
		boxes[b] = r.Parts[b].Shape.Bounds(atB).Grown(margin)
		for a := range b {
			if a == r.Parts[b].Parent || !boxes[a].Overlaps(boxes[b]) {
				continue
			}
			gap, err := collide.Distance(r.Parts[a].Shape, geom.Pose{Position: r.Parts[a].Origin}, r.Parts[b].Shape, atB)
			if err != nil {
				return fmt.Errorf("bones %q and %q: %w", r.Parts[a].Name, r.Parts[b].Name, err)
			}
			if gap.Distance <= margin {
				r.Ignore = append(r.Ignore, [2]int{a, b})
			}
		}
	}
	return nil
}

// Mass returns the mass of all the parts.
func (r *Ragdoll) Mass() float64 {
	mass := 0.0
	for i := range r.Parts {
		mass += r.Parts[i].MassProperties.Mass
	}
	return mass
}

// Bounds returns the box round the parts at rest.
func (r *Ragdoll) Bounds() geom.Box {
	bounds := geom.EmptyBox()
	for i := range r.Parts {
		bounds = bounds.Union(r.Parts[i].Shape.Bounds(geom.Pose{Position: r.Parts[i].Origin}))
	}
	return bounds
}

// A load is what a joint turns on each of its sides, at rest.
type load struct {
	// below is the part and all that hangs from it, in the model's space.
	below geom.MassProperties
	// light and heavy are the lesser and greater of the two sides' moments of inertia about the joint.
	light, heavy float64
}

func (r *Ragdoll) loads() []load {
	loads := make([]load, len(r.Parts))
	for i := range r.Parts {
		loads[i].below = r.Parts[i].MassProperties.Moved(geom.Pose{Position: r.Parts[i].Origin})
	}
	for i, p := range slices.Backward(r.Parts) {
		if p.Parent >= 0 {
			loads[p.Parent].below = loads[p.Parent].below.Add(loads[i].below)
		}
	}
	tops := make([]int, len(r.Parts))
	for i, p := range r.Parts {
		if tops[i] = i; p.Parent < 0 {
			continue
		}
		tops[i] = tops[p.Parent]
		// Half the trace is the moment of a long limb about an axis across it.
		own := float64(loads[i].below.InertiaAbout(p.Origin).Trace() / 2)
		rest := math.Abs(float64(loads[tops[i]].below.InertiaAbout(p.Origin).Trace()/2) - own)
		loads[i].light, loads[i].heavy = min(own, rest), max(own, rest)
	}
	return loads
}
