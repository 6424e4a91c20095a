package gltf

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"strconv"

	"github.com/scree3d/scree/internal/base/optional"
)

// conform mends two faults that exporters leave, that readers forgive and that the specification does not.
func (e *Edited) conform() {
	isOfVertices, done := map[int]bool{}, map[int]bool{}
	for _, m := range e.file.Meshes {
		for _, p := range m.Primitives {
			e.normalizeWeights(&p, done)
			p.Indices = nil
			p.eachAccessor(func(accessor int) { isOfVertices[accessor] = true })
		}
	}
	// Only vertices may have a stride, even one that is just the size of an entry.
	needsStride, hasOthers := map[int]bool{}, map[int]bool{}
	for i, a := range e.file.Accessors {
		index := optional.Or(a.BufferView, -1)
		if view, err := item(e.file.BufferViews, "bufferViews", index); err == nil {
			hasOthers[index] = true
			needsStride[index] = needsStride[index] || isOfVertices[i] || view.ByteStride != componentSizes[a.ComponentType]*int64(typeWidths[a.Type])
		}
	}
	for index := range hasOthers {
		if !needsStride[index] {
			delete(objectAt(e.doc["bufferViews"], index), "byteStride")
		}
	}
}

// normalizeWeights makes each vertex's weights sum to one, where they are stored as plain floats. It moves no vertex, as skinning divides by the sum.
func (e *Edited) normalizeWeights(p *Primitive, done map[int]bool) {
	var accessors []int
	var sets []array
	for set := range maxJointSets {
		index, ok := p.Attributes["WEIGHTS_"+strconv.Itoa(set)]
		if !ok {
			break
		}
		weights, err := e.file.array(index, "VEC4")
		if err != nil || done[index] || set > 0 && weights.count() != sets[0].count() {
			return
		}
		a := &e.file.Accessors[index]
		if done[index] = true; a.ComponentType != typeFloat32 || a.Sparse != nil || a.BufferView == nil || e.file.BufferViews[*a.BufferView].compression() != nil {
			return
		}
		accessors, sets = append(accessors, index), append(sets, weights)
	}
	for v := int32(0); sets != nil && int(v) < sets[0].count(); v++ {
		sum := 0.0
		for _, weights := range sets {
			w := weights.at(v)
			sum += w[0] + w[1] + w[2] + w[3]
		}
		const rounding = 2e-7
		if !(sum > 0 && sum < math.MaxFloat32) || math.Abs(sum-1) < rounding {
			continue
		}
		for i, weights := range sets {
			a := &e.file.Accessors[accessors[i]]
			data, stride, _ := e.file.view(*a.BufferView) // It has been decoded.
			data = remember(&e.views, *a.BufferView, func() []byte { return bytes.Clone(data) })
			for k, weight := range weights.at(v) {
				weights.at(v)[k] = float64(float32(weight / sum))
				binary.LittleEndian.PutUint32(data[a.ByteOffset+int64(v)*cmp.Or(stride, 16)+int64(4*k):], math.Float32bits(float32(weight/sum)))
			}
			delete(objectAt(e.doc["accessors"], accessors[i]), "min")
			delete(objectAt(e.doc["accessors"], accessors[i]), "max")
		}
	}
}
