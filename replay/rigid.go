package replay

import (
	"cmp"
	"fmt"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/look"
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
	body physics.Body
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
			next := &stint{body: body, name: body.Name(), costume: costume{shape: body.Shape()}}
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
	w, surfaces := newWardrobe(b, l.options.Scene), map[physics.Body]*destruct.Surface{}
	for _, s := range l.stints {
		var index *int
		var err error
		children, dressed := l.levelLooks(s)
		switch {
		case dressed:
		case !look.WasCut(s.shape):
			index, err = w.meshFor(s.costume, s.name)
		default:
			surface := cmp.Or(surfaces[s.body], new(destruct.Surface))
			if surfaces[s.body] = surface; s == l.latest[s.body] {
				delete(surfaces, s.body)
			}
			index, err = w.cutMeshFor(s.costume, s.name, surface)
		}
		if err != nil {
			return nil, fmt.Errorf("body %q cannot be drawn: %w", s.name, err)
		}
		node, moves := l.addMoving(b, gltf.Node{Name: s.name, Mesh: index, Children: children}, &s.path)
		if s.first == 0 {
			l.firstNodes[s.body.ID()] = node
		}
		tracks = append(append(tracks, moves...), l.showDuring(b, node, s.first, s.last)...)
	}
	return tracks, nil
}
