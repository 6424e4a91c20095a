package replay_test

import (
	"bytes"
	"sort"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/replay"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A player works out what a viewer shows, by the rules of the glTF specification.
type player struct {
	*gltf.File
	t    *testing.T
	data []byte
}

func play(t *testing.T, r *replay.Recorder) player {
	t.Helper()
	var data bytes.Buffer
	check(t, r.Write(&data))
	file, err := gltf.Parse(data.Bytes(), nil)
	check(t, err)
	return player{file, t, data.Bytes()}
}

// sample returns the keys of a node's property on either side of a time, and the share of the way between them.
func (p player) sample(node int, path string, time float64, atRest []float64) (before, after []float64, share float64) {
	for _, animation := range p.Animations {
		for _, channel := range animation.Channels {
			if channel.Target != (gltf.ChannelTarget{Node: node, Path: path}) {
				continue
			}
			sampler := animation.Samplers[channel.Sampler]
			times, err := p.Numbers(sampler.Input, "SCALAR")
			check(p.t, err)
			values, err := p.Numbers(sampler.Output, "VEC3", "VEC4", "SCALAR")
			check(p.t, err)
			width, next := len(values)/len(times), sort.Search(len(times), func(i int) bool { return times[i] > float64(float32(time)) })
			i, j := max(next-1, 0), min(next, len(times)-1)
			if i < j && sampler.Interpolation != "STEP" {
				share = (time - times[i]) / (times[j] - times[i])
			}
			return values[width*i:], values[width*j:], share
		}
	}
	return atRest, atRest, 0
}

func (p player) vector(node int, path string, time float64, atRest []float64, fallback float64) geom.Vec3 {
	if atRest == nil {
		atRest = []float64{fallback, fallback, fallback}
	}
	a, b, share := p.sample(node, path, time, atRest)
	return geom.Vec3{X: a[0], Y: a[1], Z: a[2]}.Lerp(geom.Vec3{X: b[0], Y: b[1], Z: b[2]}, share)
}

// place returns where a point of a node is in the world at a time.
func (p player) place(node int, point geom.Vec3, time float64) geom.Vec3 {
	for ; node >= 0; node = p.Parents[node] {
		n := p.Nodes[node]
		point = point.Mul(p.vector(node, "scale", time, n.Scale, 1))
		if a, b, share := p.sample(node, "rotation", time, n.Rotation); a != nil {
			point = geom.Quat{X: a[0], Y: a[1], Z: a[2], W: a[3]}.Slerp(geom.Quat{X: b[0], Y: b[1], Z: b[2], W: b[3]}, share).Rotate(point)
		}
		point = point.Add(p.vector(node, "translation", time, n.Translation, 0))
	}
	return point
}

// shown returns the nodes with a name that have any size at a time.
func (p player) shown(name string, time float64) (nodes []int) {
	for i, node := range p.Nodes {
		if node.Name == name && p.place(i, geom.Vec3{}, time) != p.place(i, geom.Vec3{X: 1}, time) {
			nodes = append(nodes, i)
		}
	}
	return nodes
}

// only returns the one node with a name that is shown at a time.
func (p player) only(name string, time float64) int {
	p.t.Helper()
	nodes := p.shown(name, time)
	if len(nodes) != 1 {
		p.t.Fatalf("at %v s, %q is shown by the nodes %v", time, name, nodes)
	}
	return nodes[0]
}

func (p player) primitives(node int) []gltf.Primitive {
	return p.Meshes[*p.Nodes[node].Mesh].Primitives
}

func (p player) colorOf(primitive gltf.Primitive) [4]float32 {
	return *p.Materials[*primitive.Material].PBR.BaseColorFactor
}

func (p player) duration() (seconds float64) {
	for _, sampler := range p.Animations[0].Samplers {
		seconds = max(seconds, p.Accessors[sampler.Input].Max[0])
	}
	return seconds
}
