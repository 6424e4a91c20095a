package destruct

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/statics"
)

// seamGap is the widest across which a body is bonded to another.
func (f *family) seamGap() float64 {
	return max(f.gap(), min(1e-3, f.Bounds.Size().MinComponent()/100))
}

// familyFrame leads from a family's frame to the world.
func familyFrame(r *record, b *body.Body) form.Frame {
	return form.Frame{Rotation: b.Frame.Rotation, Position: b.Frame.Apply(r.Origin.Neg())}
}

// fixedIn returns the static bodies that a body may be bonded to within a box. Frozen rubble holds nothing up.
func (p *part) fixedIn(box geom.Box, own *body.Body) []int32 {
	return slices.DeleteFunc(p.world.Bodies.AppendNear(nil, box), func(slot int32) bool {
		b := p.world.Body(slot)
		if !b.IsStatic() || b.Sensor || b.ID == own.ID || b.Layers&own.Mask == 0 || own.Layers&b.Mask == 0 {
			return true
		}
		r := p.at(slot)
		return r != nil && r.Frozen || !b.Form.Bounds(&b.Frame).Overlaps(box)
	})
}

// footing is the shapes of some bodies near one place, as polygons in the world.
type footing struct {
	solids    []foothold
	triangles []facet
	// friction is that of the body that the last triangle is from.
	friction float64
}

type foothold struct {
	facets
	friction float64
	// line says that it is an anchor with no area.
	line bool
}

// footingOf returns what some bodies have in a box.
func (p *part) footingOf(slots []int32, box geom.Box) (f footing) {
	for _, slot := range slots {
		b := p.world.Body(slot)
		f.add(b.Form, &b.Frame, box, b.Friction)
	}
	return f
}

func (f *footing) add(shape *form.Form, frame *form.Frame, box geom.Box, friction float64) {
	if !shape.QuickBounds(frame).Overlaps(box) {
		return
	}
	local := placedBox(box, new(frame.Inverse()))
	switch {
	case shape.Parts != nil:
		children := shape.Parts.AppendOverlaps(nil, local)
		slices.SortFunc(children, func(a, b *form.Child) int { return int(a.ID - b.ID) })
		for _, child := range children {
			f.add(child.Form, new(frame.Mul(&child.Frame)), box, friction)
		}
	case shape.Surface != nil:
		for _, triangle := range slices.Sorted(slices.Values(shape.Surface.Tree.AppendOverlaps(nil, local))) {
			a, b, c := shape.Surface.Corners(triangle)
			points := []geom.Vec3{frame.Apply(a), frame.Apply(b), frame.Apply(c)}
			if normal := frame.Rotate(b.Sub(a).Cross(c.Sub(a))); normal != (geom.Vec3{}) {
				f.triangles, f.friction = append(f.triangles, facet{geom.PlaneThrough(points[0], normal.Unit()), points}), friction
			}
		}
	case shape.Polytope != nil && shape.Radius == 0:
		f.solids = append(f.solids, foothold{facets: polytopeFacets(shape, frame), friction: friction})
	default:
		if surface, err := shape.Tessellate(curveTolerance * shape.Size / 4); err == nil {
			if hull, err := form.HullOf(surface.Vertices, 0); err == nil && hull.Polytope != nil {
				f.add(hull, frame, box, friction)
			}
		}
	}
}

// eachHold yields the areas in which a footing touches a solid, with normals into that, until told to stop.
func (t *toucher) eachHold(f *footing, solid *facets, gap float64, yield func(s statics.Section, friction float64) bool) {
	near := solid.box.Grown(gap)
	for i := range f.solids {
		if other := &f.solids[i]; !other.line && other.box.Overlaps(near) {
			if s, ok := t.meet(&other.facets, solid, gap, 2*gap); ok && !yield(s, other.friction) {
				return
			}
		}
	}
	// Triangles are taken together, by the way that they face, so that a fine mesh is one bond and not hundreds.
	var normals []geom.Vec3
	var patches []statics.Patch
	for i := range f.triangles {
		face := f.triangles[i]
		if !geom.BoxOf(face.points...).Overlaps(near) {
			continue
		}
		if face.SignedDistance(solid.box.Center()) < 0 {
			face.Plane = geom.Plane{Normal: face.Normal.Neg(), Offset: -face.Offset}
		}
		polygon := t.clip(&face, solid, gap)
		if area := areaOf(polygon); area > 0 {
			at := slices.IndexFunc(normals, func(n geom.Vec3) bool { return n.Unit().Dot(face.Normal) > 0.8 })
			if at < 0 {
				at, normals, patches = len(normals), append(normals, geom.Vec3{}), append(patches, statics.Patch{})
			}
			normals[at] = normals[at].AddScaled(face.Normal, area)
			patches[at].Add(polygon)
		}
	}
	for i := range patches {
		if s, ok := patches[i].Section(normals[i].Unit(), 2*gap); ok && !yield(s, f.friction) {
			return
		}
	}
}

// touches reports whether a part of a static body touches any of some others.
func (p *part) touches(r *record, piece *piece, others []int32) (touches bool) {
	frame, gap := familyFrame(r, p.world.Body(p.slotOf(r))), r.family.seamGap()
	f := p.footingOf(others, placedBox(piece.solid.Bounds().Grown(gap), &frame))
	if len(f.solids)+len(f.triangles) > 0 {
		p.tools.eachHold(&f, new(p.tools.facetsOf(piece.solid, &frame)), gap, func(statics.Section, float64) bool {
			touches = true
			return false
		})
	}
	return touches
}
