package replay

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/rigid"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
	"github.com/scree3d/scree/scene"
)

// maxBytes is the most motion that a replay holds. It leaves room for meshes in a GLB's 4 GiB.
const maxBytes = 2 << 30

// ErrTooLong is the error for a frame that would take a replay past 2 GiB of motion,
// which is about 75 million poses. What was recorded before it can still be written.
var ErrTooLong = errors.New("the replay is over the limit of 2 GiB of motion")

// Options adjust a recording. Nil or zero means the default.
type Options struct {
	_ [0]func()
	// Scene, if the world came from one, gives bodies their colours and skins.
	Scene *scene.Scene
	// Skins are drawn in place of their bodies, as those of the scene are.
	Skins []*rig.Skin
	// Physics also writes the bodies and joints of the first frame as KHR_physics_rigid_bodies, so that the file is a level.
	Physics bool
}

// A Recorder gathers the frames of one world. Use it from one goroutine, between steps.
type Recorder struct {
	world   *physics.World
	options Options
	layers  []layer
	// times has the time of each frame. While layers capture, the last is the frame in hand.
	times []float32
	// bytes is how much motion the layers hold. Each adds to it as it captures.
	bytes int64
	// undrawn holds the bodies that another layer shows, as a skin does.
	undrawn map[physics.Body]bool

	// While a file is written, looks adds those of levels, and firstNodes has the node of each body that the first frame shows.
	looks      rigid.Looks
	firstNodes map[physics.BodyID]int
	dropped    []string
}

// A layer records one kind of thing in the world.
type layer interface {
	// capture notes how its things are in the frame with that number.
	capture(frame int)
	// write adds their nodes, and returns the tracks that move them. It may be called again later.
	write(b *gltf.Builder) ([]gltf.Track, error)
}

// NewRecorder returns a recorder whose first frame, at time 0, is the world as it is now.
func NewRecorder(world *physics.World, options *Options) *Recorder {
	r := &Recorder{world: world, undrawn: map[physics.Body]bool{}}
	if options != nil {
		r.options = *options
	}
	r.layers = []layer{
		newRigidLayer(r),
		newLinkLayer(r),
		newWheelLayer(r),
		newSoftLayer(r),
		newSkinLayer(r),
		newLevelLayer(r),
	}
	r.capture(0)
	return r
}

// Capture adds a frame that shows the world as it is now, at a time in seconds after
// the first. Times must rise. Viewers move evenly between frames, so steps may be skipped.
func (r *Recorder) Capture(seconds float64) error {
	switch last := r.times[len(r.times)-1]; {
	case !(seconds < math.MaxFloat32 && float32(seconds) > last):
		return fmt.Errorf("a frame's time must be finite, and as a 32-bit number later than the last, %v s, but is %v s", last, seconds)
	case r.bytes > maxBytes:
		return ErrTooLong
	}
	r.capture(float32(seconds))
	return nil
}

func (r *Recorder) capture(seconds float32) {
	r.times = append(r.times, seconds)
	r.bytes += 4
	for _, l := range r.layers {
		l.capture(len(r.times) - 1)
	}
}

// Write writes the frames so far as a binary glTF file. Recording may go on afterwards.
func (r *Recorder) Write(w io.Writer) error {
	var b gltf.Builder
	var tracks []gltf.Track
	r.looks, r.firstNodes = rigid.Looks{Builder: &b}, map[physics.BodyID]int{}
	for _, l := range r.layers {
		more, err := l.write(&b)
		if err != nil {
			return err
		}
		tracks = append(tracks, more...)
	}
	if len(r.times) > 1 {
		b.AddAnimation("replay", append(tracks, r.clock(&b)))
	}
	if len(b.Nodes) == 0 {
		b.AddNode(gltf.Node{Name: "empty"}) // Some viewers refuse a scene with no node.
	}
	return b.WriteGLB(w)
}

// clock returns a track that moves nothing, but makes the animation last to the final frame.
func (r *Recorder) clock(b *gltf.Builder) gltf.Track {
	return gltf.Track{
		Node: b.AddNode(gltf.Node{Name: "clock"}), Path: "translation",
		Times: []float32{0, r.times[len(r.times)-1]}, Values: make([]float32, 6),
	}
}

// WriteFile writes the frames so far to a .glb file, which appears whole or not at all.
func (r *Recorder) WriteFile(path string) error { return atomicfile.Write(path, r.Write) }

// timesOf returns the times of rising frames. Where they skip none it is
// a part of r.times, so that tracks of the same frames share it in the file.
func (r *Recorder) timesOf(frames []int32) []float32 {
	if first, last := frames[0], frames[len(frames)-1]; int(last-first) == len(frames)-1 {
		return r.times[first : last+1]
	}
	times := make([]float32, len(frames))
	for i, frame := range frames {
		times[i] = r.times[frame]
	}
	return times
}

// showDuring hides a node outside the frames from first to last, and returns the track that does it, if any.
func (r *Recorder) showDuring(b *gltf.Builder, node, first, last int) []gltf.Track {
	track := gltf.Track{Node: node, Path: "scale", Step: true}
	key := func(frame int, scale float32) {
		track.Times, track.Values = append(track.Times, r.times[frame]), append(track.Values, scale, scale, scale)
	}
	if first > 0 {
		b.Nodes[node].Scale = []float64{0, 0, 0}
		key(0, 0)
	}
	key(first, 1)
	if last+1 < len(r.times) {
		key(last+1, 0)
	}
	if len(track.Times) == 1 {
		return nil
	}
	return []gltf.Track{track}
}
