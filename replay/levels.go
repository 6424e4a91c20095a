package replay

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/rigid"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/physics"
)

// A levelLayer shows the scenery of levels, and writes the physics of the first frame.
type levelLayer struct {
	*Recorder
	// first is nil unless the physics is asked for, and ids has its bodies'.
	first *level.Level
	ids   []physics.BodyID
}

func newLevelLayer(r *Recorder) *levelLayer {
	l := &levelLayer{Recorder: r}
	if r.options.Physics {
		l.first = level.Of(r.world)
		for body := range r.world.Bodies() {
			l.ids = append(l.ids, body.ID())
		}
	}
	return l
}

func (*levelLayer) capture(int) {}

func (l *levelLayer) write(b *gltf.Builder) ([]gltf.Track, error) {
	if l.options.Scene != nil {
		l.looks.Add("scenery", l.options.Scene.Scenery())
	}
	if l.first == nil {
		return nil, nil
	}
	nodes := make([]int, len(l.ids))
	for i, id := range l.ids {
		var drawn bool
		if nodes[i], drawn = l.firstNodes[id]; !drawn {
			o := &l.first.Bodies[i].Options
			node := gltf.Node{Name: o.Name}
			node.SetPose(geom.Pose{Position: o.Position, Rotation: o.Rotation})
			nodes[i] = b.AddNode(node)
		}
	}
	var err error
	l.dropped, err = rigid.Write(b, l.first, nodes)
	l.dropped = append(l.dropped, l.first.Warnings...)
	return nil, err
}

// Dropped names what the physics in the last file that was written lacks, such as "pulleys".
func (r *Recorder) Dropped() []string { return r.dropped }

// levelLooks returns the nodes that show a body of a level, and false if its shape is to be drawn.
func (r *Recorder) levelLooks(s *stint) ([]int, bool) {
	if r.options.Scene == nil {
		return nil, false
	}
	body := r.options.Scene.LevelBody(s.body.ID())
	if body == nil || body.Looks == nil && !body.Invisible || body.Shape != s.shape && body.Shape.Digest() != s.shape.Digest() {
		return nil, false
	}
	return r.looks.Add(s.name+" mesh", body.Looks), true
}
