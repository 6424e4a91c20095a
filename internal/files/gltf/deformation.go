package gltf

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/model"
)

// maxJointSets is how many sets of four joints a vertex may have.
const maxJointSets = 16

// readDeformation gives p the influences and the morph targets that are needed of it.
func (f *File) readDeformation(p *primitive, use *meshUse) error {
	p.targets = make([]model.Target, len(p.Targets))
	for i, attributes := range p.Targets {
		if !use.morphed(i) {
			continue
		}
		positions, errPositions := f.attribute(attributes, "POSITION", p.count, "VEC3")
		normals, errNormals := f.attribute(attributes, "NORMAL", p.count, "VEC3")
		if err := cmp.Or(errPositions, errNormals); err != nil {
			return fmt.Errorf("targets[%d]: %w", i, err)
		}
		p.targets[i] = model.Target{Positions: p.vectors(positions), Normals: p.vectors(normals)}
		for v, offset := range p.targets[i].Normals {
			if !offset.IsFinite() {
				p.targets[i].Normals[v] = geom.Vec3{}
			}
		}
	}
	if !use.skinned {
		return nil
	}
	return f.readInfluences(p)
}

func (f *File) readInfluences(p *primitive) error {
	var sets [][2]array
	for i := range maxJointSets {
		joints, errJoints := f.attribute(p.Attributes, "JOINTS_"+strconv.Itoa(i), p.count, "VEC4")
		weights, errWeights := f.attribute(p.Attributes, "WEIGHTS_"+strconv.Itoa(i), p.count, "VEC4")
		if err := cmp.Or(errJoints, errWeights); err != nil {
			return err
		}
		if joints.width == 0 || weights.width == 0 {
			break
		}
		sets = append(sets, [2]array{joints, weights})
	}
	for _, entry := range p.entries {
		for _, set := range sets {
			for k, weight := range set[1].at(entry) {
				joint := set[0].at(entry)[k]
				if weight == 0 {
					joint = 0
				} else if !isIndex(joint, math.MaxInt32) || !(weight > 0 && weight <= math.MaxFloat32) {
					return fmt.Errorf("vertex %d gives weight %v to joint %v", entry, weight, joint)
				}
				p.influences = append(p.influences, model.Influence{Joint: int32(joint), Weight: float32(weight)})
			}
		}
	}
	return nil
}

// joinDeformations lays out the primitives' influences and targets for the vertices of the whole mesh.
func joinDeformations(m *model.Mesh, primitives []*primitive) error {
	vertices, width, first, offsets := len(m.Surface.Vertices), 0, 0, 0
	place := func(whole *[]geom.Vec3, part []geom.Vec3) {
		if part != nil && *whole == nil && offsets <= 8*maxTriangles {
			*whole, offsets = make([]geom.Vec3, vertices), offsets+vertices
		}
		if *whole != nil {
			copy((*whole)[first:], part)
		}
	}
	for _, p := range primitives {
		width = max(width, len(p.influences)/max(len(p.entries), 1))
	}
	if width > 0 {
		m.Influences = make([]model.Influence, width*vertices)
	}
	for _, p := range primitives {
		m.Targets = append(m.Targets, make([]model.Target, max(0, len(p.targets)-len(m.Targets)))...)
		for i, target := range p.targets {
			place(&m.Targets[i].Positions, target.Positions)
			place(&m.Targets[i].Normals, target.Normals)
		}
		for v := 0; p.influences != nil && v < len(p.entries); v++ {
			own := len(p.influences) / len(p.entries)
			copy(m.InfluencesOf(first+v), p.influences[v*own:][:own])
		}
		first += len(p.entries)
	}
	if offsets > 8*maxTriangles {
		return fmt.Errorf("its morph targets have over %d offsets, which is the limit", 8*maxTriangles)
	}
	return nil
}

// jointCount returns the least number of joints that a skin needs for the influences.
func jointCount(influences []model.Influence) (count int) {
	for _, in := range influences {
		if in.Weight > 0 {
			count = max(count, int(in.Joint)+1)
		}
	}
	return count
}

// skinFor returns a skin for a mesh that uses some number of joints.
func (f *File) skinFor(index, jointsUsed int, known map[int]*model.Skin) (_ *model.Skin, err error) {
	if known[index] == nil {
		if known[index], err = f.readSkin(index); err != nil {
			return nil, err
		}
	}
	if count := len(known[index].Joints); jointsUsed > count {
		return nil, fmt.Errorf("its mesh gives weight to joint %d, and skins[%d] has %d joints", jointsUsed-1, index, count)
	}
	return known[index], nil
}

func (f *File) readSkin(index int) (*model.Skin, error) {
	source, err := item(f.Skins, "skins", index)
	if err != nil {
		return nil, err
	}
	for _, joint := range source.Joints {
		if _, err := item(f.Nodes, "nodes", joint); err != nil {
			return nil, fmt.Errorf("skins[%d].joints: %w", index, err)
		}
	}
	skin := &model.Skin{Name: source.Name, Joints: source.Joints}
	if source.InverseBindMatrices != nil {
		const name = "inverseBindMatrices"
		inverses, err := f.attribute(map[string]int{name: *source.InverseBindMatrices}, name, len(skin.Joints), "MAT4")
		if err != nil {
			return nil, fmt.Errorf("skins[%d]: %w", index, err)
		}
		for i := range int32(len(skin.Joints)) {
			skin.InverseBinds = append(skin.InverseBinds, affineOfColumns(inverses.at(i)))
		}
	}
	return skin, nil
}
