package robot

import (
	"context"
	"fmt"
	"slices"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/files/look"
	"github.com/scree3d/scree/internal/robots/multibody"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/shape"
)

// A part is links that are welded together, and so are one body in a world. It has the frame and the name of the first.
type part struct {
	links []int
	shape *shape.Shape
	// isGhost says that it has no collision shape, and that its own is a stand-in.
	isGhost bool
	mass    geom.MassProperties
}

// A weld is where a link is in its part.
type weld struct {
	part int
	pose geom.Pose
}

// A build is what decides a robot's parts.
type build struct {
	// maxParts is how many convex pieces a mesh may become.
	maxParts int
	free     bool
}

const (
	// hullVertices is the most that the hull of a mesh keeps. It is then within about 0.3% of a ball's width.
	hullVertices = 512
	// ghostRadius is that of the ball that stands in for a part with no volume.
	ghostRadius = 1e-3
	// tokenShare is the share of the robot's mass that a moving part is given if it has neither mass nor shape.
	tokenShare = 1e-6
	// leastMoment, as a share of the greatest, is what a principal moment of inertia is raised to.
	leastMoment = 1e-6
)

// findWelds sorts the links into parts.
func (m *Model) findWelds() {
	heads := map[int]int{}
	for i, l := range m.tree.Links {
		head, isWelded := heads[l.Body]
		w := weld{part: len(heads)}
		if isWelded {
			w = weld{m.welds[head].part, multibody.PoseOf(new(l.Frame.RelativeTo(&m.tree.Links[head].Frame)))}
		} else {
			heads[l.Body] = i
		}
		m.welds = append(m.welds, w)
	}
}

// partsFor returns the robot's parts, which all its instances of one build share.
func (m *Model) partsFor(b build) ([]part, error) {
	m.building.Lock()
	defer m.building.Unlock()
	if parts := m.builds[b]; parts != nil {
		return parts, nil
	}
	var parts []part
	var total float64
	for i, w := range m.welds {
		if w.part == len(parts) {
			parts = append(parts, part{})
		}
		p := &parts[w.part]
		p.links, p.mass, total = append(p.links, i), p.mass.Add(m.links[i].Mass.Moved(w.pose)), total+m.links[i].Mass.Mass
	}
	for i := range parts {
		p := &parts[i]
		if err := m.shapePart(p, b.maxParts, i == 0 && !b.free && m.links[0].Joint < 0); err != nil {
			return nil, err
		}
		p.makeMovable(max(total, 1))
	}
	m.builds[b] = parts
	return parts, nil
}

func (m *Model) shapePart(p *part, maxParts int, isStatic bool) (err error) {
	var children []shape.Child
	var volume float64
	for _, link := range p.links {
		shapes, err := eachFigure(m.geometry, m.geometry.links[link].collisions, func(f *figure) (*shape.Shape, error) {
			if isStatic || f.mesh == nil {
				return f.shape()
			}
			return f.convexShape(maxParts)
		})
		if err != nil {
			return err
		}
		for _, s := range shapes {
			children, volume = append(children, shape.Child{Shape: s, Pose: m.welds[link].pose}), volume+s.MassProperties(1).Volume
		}
	}
	if p.isGhost = children == nil; p.isGhost || volume == 0 && !isStatic {
		children = append(children, shape.Child{Shape: shape.Must(shape.Sphere(ghostRadius)), Pose: geom.Pose{Position: p.mass.Center}})
	}
	if p.shape = children[0].Shape; len(children) > 1 || children[0].Pose != (geom.Pose{}) {
		p.shape, err = shape.Compound(children)
	}
	if drawn := m.drawPart(p); err == nil && drawn != nil {
		p.shape, err = p.shape.WithAppearance(drawn)
	}
	if err != nil {
		head := &m.geometry.links[p.links[0]]
		return m.geometry.errorAt(head.Start, "link %q: %w", head.Value("name"), err)
	}
	return nil
}

// convexShape returns a mesh's hull, or some convex pieces that cover it.
func (f *figure) convexShape(maxParts int) (*shape.Shape, error) {
	m, err := f.mesh()
	if err != nil {
		return nil, err
	}
	if maxParts > 1 {
		s, err := shape.Solid(context.Background(), m, &decompose.Options{MaxParts: maxParts})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Value("filename"), err)
		}
		return s, nil
	}
	points := m.Vertices
	if fewer, err := hull.New(points, &hull.Options{MaxVertices: hullVertices}); err == nil { // A flat mesh keeps them all.
		points = fewer.Vertices
	}
	return shape.Hull(points)
}

// drawPart returns the visuals of a part's links, or nil. A link whose visuals cannot be read shows what it collides as.
func (m *Model) drawPart(p *part) *mesh.Mesh {
	var meshes []*mesh.Mesh
	for _, link := range p.links {
		l := &m.geometry.links[link]
		drawn, err := l.appearance()
		own := []*mesh.Mesh{drawn}
		if err != nil {
			own, _ = eachFigure(m.geometry, l.collisions, (*figure).drawn) // They have been read once.
		}
		for _, one := range slices.DeleteFunc(own, func(m *mesh.Mesh) bool { return m == nil }) {
			meshes = append(meshes, one.Transformed(m.welds[link].pose.Affine()))
		}
	}
	if meshes == nil {
		return nil
	}
	return look.Telling(mesh.Join(meshes...))
}

// makeMovable gives a part the mass and inertia that its file leaves out, or that a body cannot be without.
func (p *part) makeMovable(robotMass float64) {
	switch {
	case p.mass.Mass > 0:
	case p.isGhost:
		p.mass = geom.MassProperties{Mass: tokenShare * robotMass, Center: p.mass.Center}
	default:
		p.mass = p.shape.MassProperties(1000)
	}
	moments, axes := p.mass.Inertia.SymmetricEigen()
	least := leastMoment * moments.Z
	if moments.X >= least && least > 0 {
		return
	}
	least = max(least, p.mass.Mass*ghostRadius*ghostRadius)
	p.mass.Inertia = axes.Mul(geom.DiagonalMat3(moments.Max(geom.Vec3{X: least, Y: least, Z: least}))).Mul(axes.Transpose())
}
