package gltf

import (
	"fmt"
	"math"
	"strconv"

	"github.com/scree3d/scree/geom"
)

// maxJointSets is how many sets of four joints a vertex may have.
const maxJointSets = 16

// An Influence ties a vertex to up to four joints. The weights sum to one; a joint of no weight means nothing.
type Influence struct {
	Joints  [4]int32
	Weights [4]float32
}

// add keeps the four strongest joints, strongest first.
func (in *Influence) add(joint int32, weight float32) {
	for k := range in.Weights {
		if weight > in.Weights[k] {
			in.Joints[k], joint = joint, in.Joints[k]
			in.Weights[k], weight = weight, in.Weights[k]
		}
	}
}

func (in *Influence) normalize() {
	sum := in.Weights[0] + in.Weights[1] + in.Weights[2] + in.Weights[3]
	if !(sum > 0) {
		in.Weights, sum = [4]float32{1}, 1
	}
	for k := range in.Weights {
		in.Weights[k] /= sum
	}
}

// jointMatrices returns, for each joint of a skin, the transform from the mesh's space to the world.
func (f *File) jointMatrices(index int) ([]geom.Affine, error) {
	if matrices, ok := f.skins[index]; ok {
		return matrices, nil
	}
	skin, err := item(f.Skins, "skins", index)
	if err != nil {
		return nil, err
	}
	var inverses array
	if skin.InverseBindMatrices != nil {
		const name = "inverseBindMatrices"
		if inverses, err = f.attribute(map[string]int{name: *skin.InverseBindMatrices}, name, len(skin.Joints), "MAT4"); err != nil {
			return nil, fmt.Errorf("skins[%d]: %w", index, err)
		}
	}
	matrices := make([]geom.Affine, len(skin.Joints))
	for i, joint := range skin.Joints {
		if _, err := item(f.Nodes, "nodes", joint); err != nil {
			return nil, fmt.Errorf("skins[%d].joints: %w", index, err)
		}
		matrices[i] = f.World[joint]
		if inverses.width > 0 {
			matrices[i] = matrices[i].Mul(affineOfColumns(inverses.at(int32(i))))
		}
	}
	f.skins[index] = matrices
	return matrices, nil
}

type jointSet struct{ joints, weights array }

func (f *File) jointSets(p *primitive) ([]jointSet, error) {
	var sets []jointSet
	for i := range maxJointSets {
		joints, err := f.attribute(p.attributes, "JOINTS_"+strconv.Itoa(i), p.count, "VEC4")
		if err != nil {
			return nil, err
		}
		weights, err := f.attribute(p.attributes, "WEIGHTS_"+strconv.Itoa(i), p.count, "VEC4")
		if err != nil || joints.width == 0 || weights.width == 0 {
			return sets, err
		}
		sets = append(sets, jointSet{joints, weights})
	}
	return sets, nil
}

// applySkin moves p into world space by its joints. A vertex that has none follows the node that holds the mesh.
func (f *File) applySkin(p *primitive, skin, node int) ([]Influence, error) {
	matrices, err := f.jointMatrices(skin)
	if err != nil {
		return nil, err
	}
	sets, err := f.jointSets(p)
	if err != nil {
		return nil, err
	}
	influences := make([]Influence, len(p.entries))
	blends := make([]geom.Affine, len(p.entries))
	mirrored := 0
	for v, entry := range p.entries {
		blend, total := &blends[v], 0.0
		for _, set := range sets {
			for k, weight := range set.weights.at(entry) {
				joint := set.joints.at(entry)[k]
				if weight == 0 {
					continue
				}
				if !isIndex(joint, len(matrices)) || !(weight > 0 && weight <= math.MaxFloat32) {
					return nil, fmt.Errorf("vertex %d gives weight %v to joint %v, and skins[%d] has %d joints", entry, weight, joint, skin, len(matrices))
				}
				blend.Linear = blend.Linear.Add(matrices[int(joint)].Linear.Scale(weight))
				blend.Offset = blend.Offset.AddScaled(matrices[int(joint)].Offset, weight)
				total += weight
				influences[v].add(int32(f.Skins[skin].Joints[int(joint)]), float32(weight))
			}
		}
		if total > 0 {
			blend.Linear, blend.Offset = blend.Linear.Scale(1/total), blend.Offset.Scale(1/total)
		} else {
			*blend = f.World[node]
			influences[v].add(int32(node), 1)
		}
		influences[v].normalize()
		p.mesh.Vertices[v] = blend.Apply(p.mesh.Vertices[v])
		if blend.Linear.Det() < 0 {
			mirrored++
		}
	}
	flip := 2*mirrored > len(p.entries)
	for corner, normal := range p.mesh.Normals {
		if flip {
			normal = normal.Neg() // Flipped will turn it back.
		}
		p.mesh.Normals[corner] = blends[p.mesh.Triangles[corner/3][corner%3]].ApplyNormal(normal)
	}
	if flip {
		p.mesh = p.mesh.Flipped()
	}
	return influences, nil
}
