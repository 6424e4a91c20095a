package robot

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/decompose"
)

// Options say how a robot's colliders and inertials are made. Nil or zero means the defaults.
type Options struct {
	_ [0]func()

	// Decompose applies to each link, but its Progress is told of the whole robot.
	Decompose decompose.Options
	// Fit, if set, gives each link one primitive of this kind in place of convex parts.
	Fit decompose.Kind
	// KeepCollisions leaves alone the links that have collision elements.
	KeepCollisions bool
	// ReplacePrimitives replaces even the boxes, spheres and cylinders that the author gave a link to collide as.
	ReplacePrimitives bool
	// Density is for links with no mass of their own. The default is 1000.
	Density float64
	// Mass, if set, chooses that density so that the whole robot weighs this much.
	Mass float64
}

// A Link says what was done to one link.
type Link struct {
	_ [0]func()

	Name string
	// Parts is how many the new collider has, or 0 if the link's collision elements were kept.
	Parts int
	// Kept is how many of its own collision elements stay.
	Kept int
	// Error, Tolerance and Reached are as in [decompose.Result]. A primitive is held only to a
	// tolerance that was asked for.
	Error, Tolerance float64
	Reached          bool
	// Mass is that of an inertial that was filled in, or else 0.
	Mass float64
	// Estimated says that this came from a mesh that is not a sound solid.
	Estimated bool
	// Unread, if not nil, names geometry of a kind that cannot be read, such as FBX. The link's
	// collision elements were then used in place of its visuals, or if Parts is 0, left as they are.
	Unread error
}

// MakeColliders gives each link new collision elements, made from its visuals, in place of the meshes
// that it had, whose names and children pass to them. Primitives that the author placed stay, and a link that
// collides as those alone gets nothing more. Visual boxes, spheres and cylinders are copied, and a link that
// shows only those keeps any collision elements of its own.
//
// A link with no inertial gets that of its visuals, or if it has none, of its collision elements, unless it is welded to one that states a mass.
// An inertial with no inertia gets one to suit its mass. After an error, the robot is as it was.
func (r *Robot) MakeColliders(ctx context.Context, options *Options) ([]Link, error) {
	var o Options
	if options != nil {
		o = *options
	}
	if !(o.Density >= 0 && o.Mass >= 0) || math.IsInf(o.Density+o.Mass, 0) {
		return nil, fmt.Errorf("the density is %v and the mass %v: each must be finite and not negative", o.Density, o.Mass)
	}
	links, reports, progress := slices.Clone(r.links), make([]Link, len(r.links)), o.Decompose.Progress
	for i := range links {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if progress != nil {
			o.Decompose.Progress = func(done float64) { progress((float64(i) + done) / float64(len(links))) }
		}
		l := *links[i]
		links[i], reports[i] = &l, Link{Name: l.label, Reached: true, Unread: l.unread}
		if err := l.make(ctx, &o, &reports[i]); err != nil {
			return nil, r.errorIn(&l, err)
		}
	}
	if err := r.weigh(links, reports, &o); err != nil {
		return nil, err
	}
	if progress != nil {
		progress(1)
	}
	r.links = links
	return reports, nil
}

func (r *Robot) errorIn(l *link, err error) error {
	return r.document.errorAt(l.Start, "link %q: %w", l.label, err)
}

// make sets the link's collider, and its mass at a density of 1.
func (l *link) make(ctx context.Context, o *Options, report *Link) (err error) {
	l.collider, l.replaced, l.mass, report.Kept = nil, nil, nil, len(l.collisions)
	if o.KeepCollisions && l.collisions != nil && !l.lacksInertia() {
		report.Unread = nil // Nothing was wanted of it.
	}
	if l.source.empty() {
		return nil
	}
	replaced := slices.DeleteFunc(slices.Clone(l.collisions), func(c collision) bool { return c.isPlacedByHand && !o.ReplacePrimitives })
	improves := len(l.source.meshes) > 0 && !o.KeepCollisions && (l.fromVisual || l.unread != nil) && len(replaced) > 0
	if improves || l.collisions == nil {
		source := l.source
		if len(replaced) < len(l.collisions) {
			source.primitives = nil // The author has said how those collide.
		}
		if l.collider, err = source.collider(ctx, o, report); err != nil {
			return err
		}
		l.heirs, l.replaced = bequeath(replaced, l.collider)
		report.Parts, report.Kept = len(l.collider.Parts)+len(l.collider.Primitives), len(l.collisions)-len(l.replaced)
	}
	if l.lacksInertia() {
		mass, exact, err := l.source.massProperties(ctx)
		l.mass, report.Estimated = &mass, !exact
		return err
	}
	return nil
}

func (f figures) collider(ctx context.Context, o *Options, report *Link) (*Body, error) {
	body, limits := &Body{}, o.Decompose
	// Primitives are copied if that leaves room for the meshes.
	if room := limits.MaxParts - len(f.primitives); o.Fit == "" && (limits.MaxParts == 0 || room >= min(1, len(f.meshes))) {
		body.Primitives, f.primitives, limits.MaxParts = f.primitives, nil, max(room, 0)
		if f.empty() {
			return body, nil
		}
	}
	m, err := f.joined()
	if err != nil {
		return nil, err
	}
	if o.Fit != "" {
		p, err := decompose.Fit(ctx, m, o.Fit)
		if err != nil {
			return nil, err
		}
		if report.Error = p.Error; limits.Tolerance != nil {
			report.Tolerance, report.Reached = *limits.Tolerance, p.Error <= *limits.Tolerance
		}
		return &Body{Primitives: []decompose.Primitive{*p}}, nil
	}
	result, err := decompose.Mesh(ctx, m, &limits)
	if err != nil {
		return nil, err
	}
	body.Parts = result.Meshes()
	report.Error, report.Tolerance, report.Reached = result.Error, result.Tolerance, result.Reached
	return body, nil
}

// weigh scales the masses that are to be filled in.
func (r *Robot) weigh(links []*link, reports []Link, o *Options) error {
	density := cmp.Or(o.Density, 1000)
	if o.Mass > 0 {
		stated, volume := 0.0, 0.0
		for _, l := range links {
			if l.statedMass >= 0 {
				stated += l.statedMass
			} else if l.mass != nil {
				volume += l.mass.Volume
			}
		}
		if volume == 0 || stated >= o.Mass {
			return fmt.Errorf("%s: the robot cannot be made to weigh %g kg: its links state %g kg, and those that state none fill %.6g m³",
				r.document.path, o.Mass, stated, volume)
		}
		density = (o.Mass - stated) / volume
	}
	for i, l := range links {
		if l.mass == nil {
			continue
		}
		if reports[i].Mass = l.statedMass; l.statedMass < 0 {
			reports[i].Mass = density * l.mass.Volume
		}
		*l.mass = l.mass.WithMass(reports[i].Mass)
		if err := checkMass(*l.mass); err != nil {
			return r.errorIn(l, err)
		}
	}
	return nil
}
