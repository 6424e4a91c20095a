package replay

import (
	"fmt"
	"slices"

	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/look"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// A rigidLayer records the world's bodies.
type rigidLayer struct {
	*Recorder
	palette look.Palette
	stints  []*stint
	latest  map[physics.Body]*stint
}

// A stint is a run of frames through which a body exists and keeps one shape. It becomes a node.
type stint struct {
	name string
	costume
	path
}

// A costume is all that decides a node's mesh.
type costume struct {
	shape *shape.Shape
	paint look.Paint
}

func newRigidLayer(r *Recorder) *rigidLayer {
	l := &rigidLayer{Recorder: r, latest: map[physics.Body]*stint{}}
	if r.options.Scene != nil {
		l.palette.Given = r.options.Scene.Color
	}
	return l
}

func (l *rigidLayer) capture(frame int) {
	for body := range l.world.Bodies() {
		if l.undrawn[body] {
			continue
		}
		s := l.latest[body]
		if s == nil || s.shape != body.Shape() || s.last != frame-1 {
			next := &stint{name: body.Name(), costume: costume{shape: body.Shape()}}
			if s == nil {
				next.paint = l.palette.Paint(body)
			} else {
				next.paint = s.paint
			}
			s, l.latest[body], l.stints = next, next, append(l.stints, next)
		}
		l.bytes += s.add(frame, body.Pose())
	}
}

func (l *rigidLayer) write(b *gltf.Builder) ([]gltf.Track, error) {
	var tracks []gltf.Track
	w := wardrobe{b, map[*shape.Shape]drawing{}, map[costume]*int{}}
	for _, s := range l.stints {
		index, err := w.meshFor(s.costume, s.name)
		if err != nil {
			return nil, fmt.Errorf("body %q cannot be drawn: %w", s.name, err)
		}
		node, moves := l.addMoving(b, gltf.Node{Name: s.name, Mesh: index}, &s.path)
		tracks = append(append(tracks, moves...), l.showDuring(b, node, s.first, s.last)...)
	}
	return tracks, nil
}

// A wardrobe stores each shape's vertices once, however many bodies and colours it has.
type wardrobe struct {
	builder  *gltf.Builder
	drawings map[*shape.Shape]drawing
	meshes   map[costume]*int
}

// A drawing is a shape's mesh in the file, with only its own colours.
type drawing struct {
	index *int // nil if it is empty
	// bare is 1 if its first primitive has no colour of its own, and otherwise 0.
	bare        int
	doubleSided bool
}

func (w wardrobe) meshFor(c costume, name string) (*int, error) {
	if index, ok := w.meshes[c]; ok {
		return index, nil
	}
	d, ok := w.drawings[c.shape]
	if !ok {
		m, err := look.Mesh(c.shape)
		if err != nil {
			return nil, err
		}
		d.doubleSided = !m.Closed() || m.Volume() <= 0
		d.index = w.builder.AddMesh(name, m, &gltf.MeshOptions{Color: c.paint.Color, DoubleSided: d.doubleSided})
		if m.Colors == nil && (m.TriangleMaterials == nil || slices.Contains(m.TriangleMaterials, -1)) {
			d.bare = 1
		}
		w.drawings[c.shape] = d
	}
	index, painted := d.index, d.bare
	if index != nil && c.paint.Covers {
		painted = len(w.builder.Meshes[*index].Primitives)
	}
	if index != nil && painted > 0 && (ok || c.paint.Covers) {
		paint := mesh.Material{Color: c.paint.Color, Gloss: 0.25, Blend: c.paint.Color[3] < 1, DoubleSided: d.doubleSided}
		index = new(w.builder.AddRepainted(*index, painted, paint))
	}
	w.meshes[c] = index
	return index, nil
}
