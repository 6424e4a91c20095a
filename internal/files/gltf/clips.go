package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/model"
)

var (
	trackTypes     = map[string]string{"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}
	interpolations = map[string]model.Interpolation{"": model.Linear, "LINEAR": model.Linear, "STEP": model.Step, "CUBICSPLINE": model.Cubic}
)

// readClips adds the animations. A damaged channel is named among what is omitted, since the shape is good without it.
func (f *File) readClips(t *model.Tree) {
	r := trackReader{File: f, tree: t, finite: map[int]bool{}, rising: map[int]bool{}}
	for i, animation := range f.Animations {
		clip := model.Clip{Name: animation.Name}
		for k, channel := range animation.Channels {
			if channel.Target.Node == -1 || trackTypes[channel.Target.Path] == "" {
				continue // It is that of an extension, which is named already.
			}
			track, err := r.read(channel, animation.Samplers)
			if err != nil {
				t.Omitted = append(t.Omitted, fmt.Sprintf("animations[%d].channels[%d] (%v)", i, k, err))
				continue
			}
			clip.Tracks = append(clip.Tracks, track)
			// glTF forbids a matrix on a node that moves, but exporters write one.
			if n := &t.Nodes[track.Node]; n.Matrix != nil && track.Property != model.Weights {
				weights := n.Rest.Weights
				n.Rest, _ = factored(*n.Matrix)
				n.Rest.Weights, n.Matrix = weights, nil
			}
		}
		t.Clips = append(t.Clips, clip)
	}
}

// A trackReader checks each accessor once, however many tracks share it.
type trackReader struct {
	*File
	tree           *model.Tree
	finite, rising map[int]bool
}

func (r *trackReader) read(channel Channel, samplers []AnimationSampler) (track model.Track, err error) {
	node, errNode := item(r.tree.Nodes[:len(r.Nodes)], "nodes", channel.Target.Node)
	sampler, errSampler := item(samplers, "samplers", channel.Sampler)
	if err := cmp.Or(errNode, errSampler); err != nil {
		return track, err
	}
	kind := trackTypes[channel.Target.Path]
	interpolation, known := interpolations[sampler.Interpolation]
	if !known {
		return track, fmt.Errorf("the interpolation %q is unknown", sampler.Interpolation)
	}
	track = model.Track{Node: channel.Target.Node, Property: model.Property(channel.Target.Path), Interpolation: interpolation}
	if track.Times, err = r.finiteNumbers(sampler.Input, "SCALAR"); err != nil {
		return track, err
	}
	if track.Values, err = r.finiteNumbers(sampler.Output, kind); err != nil {
		return track, err
	}
	if !remember(&r.rising, sampler.Input, func() bool { return len(track.Times) > 0 && slices.IsSorted(track.Times) }) {
		return track, errors.New("its times do not rise")
	}
	width := typeWidths[kind]
	if track.Property == model.Weights {
		width = len(node.Rest.Weights)
	}
	if interpolation == model.Cubic {
		width *= 3
	}
	if len(track.Values) != width*len(track.Times) {
		return track, fmt.Errorf("it has %d numbers for %d times", len(track.Values), len(track.Times))
	}
	return track, nil
}

func (r *trackReader) finiteNumbers(accessor int, kind string) ([]float64, error) {
	numbers, err := r.Numbers(accessor, kind)
	isFinite := func() bool {
		return !slices.ContainsFunc(numbers, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat32) })
	}
	if err == nil && !remember(&r.finite, accessor, isFinite) {
		err = fmt.Errorf("accessors[%d] is not finite", accessor)
	}
	return numbers, err
}
