package replay

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
)

// farAway is the distance from the origin past which a float32 is coarser than 0.1 mm.
const farAway = 1024

// A path is the poses of one node through a run of frames, with no keys while it is still.
type path struct {
	// origin is what the positions are measured from. It is zero unless they start far away.
	origin      geom.Vec3
	first, last int // frames
	keyed       []int32
	positions   []float32
	rotations   []float32
}

// add notes the pose in the frame after the last, and returns how many bytes that took.
func (p *path) add(frame int, pose geom.Pose) int64 {
	before := len(p.keyed)
	if before == 0 {
		if p.first = frame; pose.Position.Len() > farAway {
			p.origin = pose.Position
		}
	}
	at, q := pose.Position.Sub(p.origin), pose.Rotation.Unit()
	position := [3]float32{float32(at.X), float32(at.Y), float32(at.Z)}
	rotation := [4]float32{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)}
	p.last = frame
	if before > 0 {
		lastPosition, lastRotation := [3]float32(p.positions[3*before-3:]), [4]float32(p.rotations[4*before-4:])
		rotation = nearerSign(rotation, lastRotation)
		if position == lastPosition && rotation == lastRotation {
			return 0
		}
		if int(p.keyed[before-1]) < frame-1 {
			p.key(frame-1, lastPosition, lastRotation) // It stayed put until now.
		}
	}
	p.key(frame, position, rotation)
	const bytesPerKey = 4 * (3 + 4)
	return bytesPerKey * int64(len(p.keyed)-before)
}

func (p *path) key(frame int, position [3]float32, rotation [4]float32) {
	p.keyed = append(p.keyed, int32(frame))
	p.positions, p.rotations = append(p.positions, position[:]...), append(p.rotations, rotation[:]...)
}

// nearerSign returns q or -q, which are one rotation. Some viewers would go the long way round to the farther.
func nearerSign(q, previous [4]float32) [4]float32 {
	var dot float32
	for k := range q {
		dot += float32(q[k] * previous[k])
	}
	if dot < 0 {
		return [4]float32{-q[0], -q[1], -q[2], -q[3]}
	}
	return q
}

// addMoving adds a node that starts at the path's first pose, and returns its index and the tracks that move it.
func (r *Recorder) addMoving(b *gltf.Builder, node gltf.Node, p *path) (int, []gltf.Track) {
	node.Translation, node.Rotation = widened(p.positions[:3]), widened(p.rotations[:4])
	index := b.AddNode(node)
	if p.origin != (geom.Vec3{}) {
		b.AddNode(gltf.Node{Name: node.Name + " origin", Children: []int{index}, Translation: []float64{p.origin.X, p.origin.Y, p.origin.Z}})
	}
	var tracks []gltf.Track
	times := r.timesOf(p.keyed)
	if changes(p.positions, 3) {
		tracks = append(tracks, gltf.Track{Node: index, Path: "translation", Times: times, Values: p.positions})
	}
	if changes(p.rotations, 4) {
		tracks = append(tracks, gltf.Track{Node: index, Path: "rotation", Times: times, Values: p.rotations})
	}
	return index, tracks
}

// changes reports whether any key of width numbers differs from the one before.
func changes(keys []float32, width int) bool {
	return !slices.Equal(keys[width:], keys[:len(keys)-width])
}

func widened(numbers []float32) []float64 {
	wide := make([]float64, len(numbers))
	for i, x := range numbers {
		wide[i] = float64(x)
	}
	return wide
}
