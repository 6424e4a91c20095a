package gltf

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// A Builder collects a document and its one buffer. The zero value is empty.
//
// Its methods return indices into the document, which the caller may also edit. The first
// fault, such as a number that float32 cannot hold, is kept and returned when the file is written.
// Every node that is no other's child goes at the top of the one scene.
type Builder struct {
	Document
	// Physics goes among the extensions of the document.
	Physics Physics

	data     []byte
	err      error
	wardrobe wardrobe
	times    map[timesKey]int
	loose    []int
}

// timesKey identifies a slice, so that tracks which share their times share an accessor.
type timesKey struct {
	first *float32
	count int
}

// AddNode adds a node and returns its index.
func (b *Builder) AddNode(node Node) int {
	b.Nodes = append(b.Nodes, node)
	return len(b.Nodes) - 1
}

// AddSkin adds a skin. For each joint, inverseBind takes the mesh's space to the joint's; nil means no change.
// The joints must have a common ancestor.
func (b *Builder) AddSkin(name string, joints []int, inverseBind []geom.Affine) int {
	skin := Skin{Name: name, Joints: joints}
	if inverseBind != nil {
		var numbers []float32
		for _, a := range inverseBind {
			for k := range 3 {
				numbers = append(appendVector(numbers, a.Linear.Column(k)), 0)
			}
			numbers = append(appendVector(numbers, a.Offset), 1)
		}
		skin.InverseBindMatrices = new(b.AddFloats("MAT4", numbers))
	}
	b.Skins = append(b.Skins, skin)
	return len(b.Skins) - 1
}

// A Track is the keys of one property of one node.
type Track struct {
	Node int
	// Path is "translation", "rotation", "scale" or "weights".
	Path string
	// Times are rising seconds. Tracks that have the same slice share it in the file.
	Times []float32
	// Values has, for each time, three numbers, a unit quaternion's four, or one for each morph target.
	Values []float32
	// Step holds each value until the next, instead of moving evenly between them.
	Step bool
}

// AddAnimation adds tracks that play together. Those with no keys are left out.
func (b *Builder) AddAnimation(name string, tracks []Track) {
	animation := Animation{Name: name}
	for _, track := range tracks {
		if len(track.Times) == 0 {
			continue
		}
		sampler := AnimationSampler{Input: b.addTimes(track.Times), Output: b.AddFloats(trackTypes[track.Path], track.Values)}
		if track.Step {
			sampler.Interpolation = "STEP"
		}
		animation.Channels = append(animation.Channels, Channel{len(animation.Samplers), ChannelTarget{track.Node, track.Path}})
		animation.Samplers = append(animation.Samplers, sampler)
	}
	if len(animation.Channels) > 0 {
		b.Animations = append(b.Animations, animation)
	}
}

func (b *Builder) addTimes(times []float32) int {
	return remember(&b.times, timesKey{&times[0], len(times)}, func() int {
		return b.bound(b.AddFloats("SCALAR", times), times)
	})
}

// remember returns the value stored under key, and calls add for it the first time.
func remember[K comparable, V any](known *map[K]V, key K, add func() V) V {
	value, ok := (*known)[key]
	if !ok {
		if *known == nil {
			*known = map[K]V{}
		}
		value = add()
		(*known)[key] = value
	}
	return value
}

// AddFloats adds an accessor of a type such as "VEC3", and returns its index.
func (b *Builder) AddFloats(kind string, numbers []float32) int { return b.addFloats(kind, numbers, 0) }

func (b *Builder) addFloats(kind string, numbers []float32, target int) int {
	start := len(b.data)
	for _, x := range numbers {
		if !(x >= -math.MaxFloat32 && x <= math.MaxFloat32) && b.err == nil {
			b.err = fmt.Errorf("a number came out as %v: glTF holds only finite 32-bit numbers", x)
		}
		b.data = binary.LittleEndian.AppendUint32(b.data, math.Float32bits(x))
	}
	return b.addAccessor(start, target, typeFloat32, kind, len(numbers))
}

// addIntegers adds an accessor of 16-bit numbers, or of 32-bit ones if need be.
func (b *Builder) addIntegers(kind string, numbers []int32, target int) int {
	start, componentType := len(b.data), typeUint16
	if slices.Max(numbers) >= math.MaxUint16 { // The greatest value is reserved.
		componentType = typeUint32
	}
	for _, x := range numbers {
		if componentType == typeUint16 {
			b.data = binary.LittleEndian.AppendUint16(b.data, uint16(x))
		} else {
			b.data = binary.LittleEndian.AppendUint32(b.data, uint32(x))
		}
	}
	return b.addAccessor(start, target, componentType, kind, len(numbers))
}

func (b *Builder) addAccessor(start, target, componentType int, kind string, numbers int) int {
	b.Accessors = append(b.Accessors, Accessor{
		BufferView: new(b.addView(start, target)), ComponentType: componentType, Type: kind, Count: int64(numbers / typeWidths[kind]),
	})
	return len(b.Accessors) - 1
}

// addView makes a view of the bytes from start on, and aligns whatever comes next.
func (b *Builder) addView(start, target int) int {
	b.BufferViews = append(b.BufferViews, BufferView{ByteOffset: int64(start), ByteLength: int64(len(b.data) - start), Target: target})
	b.data = padded(b.data, 0)
	return len(b.BufferViews) - 1
}

// bound records an accessor's least and greatest values, as positions and times must have, and returns its index.
func (b *Builder) bound(index int, numbers []float32) int {
	accessor := &b.Accessors[index]
	width := typeWidths[accessor.Type]
	accessor.Min, accessor.Max = slices.Repeat([]float64{math.Inf(1)}, width), slices.Repeat([]float64{math.Inf(-1)}, width)
	for i, x := range numbers {
		accessor.Min[i%width] = min(accessor.Min[i%width], float64(x))
		accessor.Max[i%width] = max(accessor.Max[i%width], float64(x))
	}
	return index
}

func appendVector(numbers []float32, v geom.Vec3) []float32 {
	return append(numbers, float32(v.X), float32(v.Y), float32(v.Z))
}

func padded(data []byte, filler byte) []byte {
	for len(data)%4 != 0 {
		data = append(data, filler)
	}
	return data
}

// WriteGLB writes the document and its buffer as one binary file.
func (b *Builder) WriteGLB(w io.Writer) error { return writeGLB(w, b.encode, b.data) }

// WriteJSON writes the document as text, with its buffer inside as a data URI.
func (b *Builder) WriteJSON(w io.Writer) error { return writeJSON(w, b.encode, b.data) }

func (b *Builder) encode(bufferURI string) ([]byte, error) {
	if b.err != nil {
		return nil, b.err
	}
	doc := b.Document
	doc.Asset = Asset{Version: "2.0", Generator: "scree"}
	if len(b.data) > 0 {
		doc.Buffers = []Buffer{{URI: bufferURI, ByteLength: int64(len(b.data))}}
	}
	isChild := make([]bool, len(doc.Nodes))
	for _, node := range doc.Nodes {
		for _, child := range node.Children {
			isChild[child] = true
		}
	}
	for _, node := range b.loose {
		isChild[node] = true
	}
	var scene Scene
	for i := range doc.Nodes {
		if !isChild[i] {
			scene.Nodes = append(scene.Nodes, i)
		}
	}
	doc.Scene, doc.Scenes = new(0), []Scene{scene}
	return json.Marshal(struct {
		Document
		Materials  []object `json:"materials,omitempty"`
		Textures   []object `json:"textures,omitempty"`
		Samplers   []object `json:"samplers,omitempty"`
		Extensions object   `json:"extensions,omitempty"`
	}{doc, b.wardrobe.materials.items, b.wardrobe.textures.items, b.wardrobe.samplers.items, b.Physics.addTo(b.wardrobe.extensions())})
}
