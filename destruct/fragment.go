package destruct

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// shaped is a part with its collision shape, which is nil if it is too thin to have one.
type shaped struct {
	*piece
	form *form.Form
}

func (s shaped) child() form.Child { return form.Child{Form: s.form, Material: s.material} }

// shape makes the shape of a part, in a frame whose origin is given in the family's.
func (t *tools) shape(p *piece, origin geom.Vec3) shaped {
	b := &t.boundary
	b.Set(p.solid)
	if len(b.Faces) < 4 {
		return shaped{piece: p}
	}
	vertices := make([]geom.Vec3, len(b.Vertices))
	for i, v := range b.Vertices {
		vertices[i] = v.Sub(origin)
	}
	faces := form.Topology{Faces: make([]form.Face, 0, len(b.Faces)), Loops: make([]int32, 0, 2*(len(vertices)+len(b.Faces)-2))}
	for i := range b.Faces {
		plane := b.Faces[i].Plane.Normalized()
		plane.Offset -= plane.Normal.Dot(origin)
		faces.AddFace(plane, b.Faces[i].Vertices)
	}
	if polytope, err := form.NewFragment(vertices, faces); err == nil {
		return shaped{p, form.NewHull(polytope, 0)}
	}
	// Drawing vanishing edges together has pinched the surface.
	if f, err := form.HullOf(vertices, 0); err == nil && f.Mass.Volume > 0 {
		return shaped{p, f}
	}
	return shaped{piece: p}
}

func (d *division) tooThin(f *form.Form) bool {
	return f == nil || !(f.Mass.Volume > 0 && f.InnerRadius > d.family.Sliver)
}

// fragment is a body to be.
type fragment struct {
	parts []*piece
	form  *form.Form
	// origin is that of the form, in the family's frame: the centre of mass, to rounding.
	origin geom.Vec3
	// pushed is its share of the cut's push.
	pushed float64
	// rubble says that it was ground up by a failure, and is to be in nothing's way.
	rubble bool
}

// loosen makes a fragment of each island among parts.
func (d *division) loosen(parts []*piece) {
	if len(parts) == 1 {
		d.release(parts)
		return
	}
	for rest := slices.Clone(parts); len(rest) > 0; {
		end := 1
		for i := 0; i < end; i++ {
			for k := end; k < len(rest); k++ {
				if d.family.attached(&d.clipper, rest[i], rest[k]) {
					rest[end], rest[k] = rest[k], rest[end]
					end++
				}
			}
		}
		d.release(rest[:end:end])
		rest = rest[end:]
	}
}

// release makes one fragment of parts, which it takes over, or culls them.
func (d *division) release(parts []*piece) {
	if boundsOf(parts).Size().MaxComponent() < d.family.MinSize {
		for _, p := range parts {
			d.chips = append(d.chips, p.solid.MassProperties())
		}
		return
	}
	var origin geom.Vec3
	var total float64
	for _, p := range parts {
		if center, volume := p.solid.Centroid(); volume > 0 {
			total += volume
			origin = origin.Lerp(center, volume/total)
		}
	}
	f := fragment{parts: parts[:0], origin: origin}
	var buffer [4]form.Child
	children := buffer[:0]
	for _, p := range parts {
		if s := d.shape(p, origin); d.tooThin(s.form) {
			d.chips = append(d.chips, p.solid.MassProperties())
		} else {
			f.parts, children = append(f.parts, p), append(children, s.child())
		}
	}
	switch {
	case len(children) == 0:
		return
	case len(children) == 1 && children[0].Material == nil:
		f.form = children[0].Form
	default:
		// It cannot fail: these are hulls, and no more of them than the parent had room for.
		f.form, _ = form.NewCompound(slices.Clone(children), 0)
	}
	d.fragments = append(d.fragments, f)
}
