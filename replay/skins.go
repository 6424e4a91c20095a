package replay

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
)

// A skinLayer records skins as glTF skins: the model's own mesh and materials, under its tree of bones.
type skinLayer struct {
	*Recorder
	wearers []*wearer
	motions []geom.Pose
}

// A wearer is one skin's record.
type wearer struct {
	*rig.Skin
	bodies []physics.Body
	// origin is where the skeleton's top node stands, so that 32-bit numbers stay small.
	origin geom.Vec3
	// paths has each bone's pose in its parent's frame. At rest all have the model's axes.
	paths []path
	// lastShown is the last frame in which it had a body.
	lastShown int
}

func newSkinLayer(r *Recorder) *skinLayer {
	l, skins := &skinLayer{Recorder: r}, r.options.Skins
	if r.options.Scene != nil {
		skins = append(r.options.Scene.Skins(r.world), skins...)
	}
	for _, skin := range skins {
		bones := skin.Model().Bones
		w := &wearer{Skin: skin, bodies: skin.Bodies(), paths: make([]path, len(bones))}
		if !w.exists() {
			continue
		}
		w.origin = skin.AppendMotions(nil)[0].Apply(bones[0].Rest.Offset)
		for _, body := range w.bodies {
			r.undrawn[body] = true
		}
		l.wearers = append(l.wearers, w)
	}
	return l
}

func (w *wearer) exists() bool { return slices.ContainsFunc(w.bodies, physics.Body.Valid) }

func (l *skinLayer) capture(frame int) {
	for _, w := range l.wearers {
		if !w.exists() {
			continue
		}
		w.lastShown, l.motions = frame, w.AppendMotions(l.motions[:0])
		bones := w.Model().Bones
		poseOf := func(bone int) geom.Pose { return l.motions[bone].Mul(geom.Pose{Position: bones[bone].Rest.Offset}) }
		for i, bone := range bones {
			var local geom.Pose
			switch {
			case bone.Parent < 0:
				local = poseOf(i).RelativeTo(geom.Pose{Position: w.origin})
			case l.motions[i] == l.motions[bone.Parent]: // Exactly still, so that it needs no keys.
				local.Position = bone.Rest.Offset.Sub(bones[bone.Parent].Rest.Offset)
			default:
				local = poseOf(i).RelativeTo(poseOf(bone.Parent))
			}
			l.bytes += w.paths[i].add(frame, local)
		}
	}
}

func (l *skinLayer) write(b *gltf.Builder) ([]gltf.Track, error) {
	var tracks []gltf.Track
	meshes := map[*rig.Model]*int{}
	for _, w := range l.wearers {
		model := w.Model()
		center := model.Mesh.Bounds().Center()
		if meshes[model] == nil {
			meshes[model] = addSkinnedMesh(b, model, center)
		}
		top := b.AddNode(gltf.Node{Name: "skeleton", Translation: []float64{w.origin.X, w.origin.Y, w.origin.Z}})
		joints, inverses := make([]int, len(model.Bones)), make([]geom.Affine, len(model.Bones))
		for i, bone := range model.Bones {
			node, moves := l.addMoving(b, gltf.Node{Name: bone.Name}, &w.paths[i])
			parent := top
			if bone.Parent >= 0 {
				parent = joints[bone.Parent]
			}
			// The last node is this one, or the one that addMoving has put round it.
			b.Nodes[parent].Children = append(b.Nodes[parent].Children, len(b.Nodes)-1)
			joints[i], inverses[i] = node, geom.Pose{Position: center.Sub(bone.Rest.Offset)}.Affine()
			tracks = append(tracks, moves...)
		}
		if meshes[model] != nil {
			b.AddNode(gltf.Node{Name: "skin", Mesh: meshes[model], Skin: new(b.AddSkin("skeleton", joints, inverses))})
		}
		tracks = append(tracks, l.showDuring(b, top, 0, w.lastShown)...)
	}
	return tracks, nil
}

func addSkinnedMesh(b *gltf.Builder, model *rig.Model, center geom.Vec3) *int {
	options := &gltf.MeshOptions{Influences: make([]gltf.Influence, len(model.Influences))}
	for v, in := range model.Influences {
		// glTF lets a bone have only one weight on a vertex.
		out := &options.Influences[v]
		out.Joints = in.Bones
		for k, weight := range in.Weights {
			out.Weights[slices.Index(in.Bones[:], in.Bones[k])] += weight
		}
	}
	return b.AddMesh("skin", model.Mesh.Transformed(geom.Pose{Position: center.Neg()}.Affine()), options)
}
