package scene

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
)

// A wornModel is a file as it is placed. With no scale, it is the file as read.
type wornModel struct {
	file  string
	scale float64
	pose  geom.Pose
}

// loadSkins reads each skin's model and puts it where the scene starts. A file is read once, however many wear it.
func (s *Scene) loadSkins() error {
	files := map[wornModel]*rig.Model{}
	for i := range s.description.Skins {
		model, err := s.loadSkin(&s.description.Skins[i], files)
		if err != nil {
			return at(err, "skins", i)
		}
		s.skinModels = append(s.skinModels, model)
	}
	return nil
}

func (s *Scene) loadSkin(d *Skin, files map[wornModel]*rig.Model) (model *rig.Model, err error) {
	switch model = files[wornModel{file: d.File}]; {
	case model != nil:
	case d.File == "":
		err = errors.New("the name is empty")
	case s.options.FS != nil:
		model, err = rig.ReadFS(s.options.FS, s.locate(d.File))
	default:
		model, err = rig.ReadFile(s.locate(d.File))
	}
	if err != nil {
		return nil, at(err, "file")
	}
	files[wornModel{file: d.File}] = model
	if len(d.Bones) == 0 {
		return nil, at(errors.New("no bone is tied to a body"), "bones")
	}
	names := make([]string, len(model.Bones))
	for i, bone := range model.Bones {
		names[i] = bone.Name
	}
	for _, bone := range slices.Sorted(maps.Keys(d.Bones)) {
		if !slices.Contains(names, bone) {
			return nil, at(unknown("bone", bone, names), "bones", bone)
		}
		if err := s.checkListedBody(d.Bones[bone]); err != nil {
			return nil, at(err, "bones", bone)
		}
	}
	worn := wornModel{d.File, cmp.Or(d.Scale, 1), geom.Pose{Position: d.Position, Rotation: d.Rotation.Unit()}}
	if d.Aligned && worn.pose != (geom.Pose{Rotation: geom.Quat{W: 1}}) {
		return nil, at(errors.New("an aligned skin goes where its bodies are, so it has no position or rotation"), "aligned")
	}
	if files[worn] == nil {
		files[worn] = model.Transformed(worn.pose.Affine().Mul(geom.ScalingAffine(worn.scale)))
		err = files[worn].Validate()
	}
	return files[worn], err
}

// Skins ties the scene's skins to the bodies of a world that was made from it, at any
// time after. A body that is gone is passed over, and so is a skin that has none left.
func (s *Scene) Skins(w *physics.World) []*rig.Skin {
	if len(s.skinModels) == 0 {
		return nil
	}
	bodies := map[string]physics.Body{}
	for body := range w.Bodies() {
		bodies[body.Name()] = cmp.Or(bodies[body.Name()], body)
	}
	var skins []*rig.Skin
	for i, model := range s.skinModels {
		d, rests, bindings := &s.description.Skins[i], map[string]geom.Pose{}, map[string]rig.Binding{}
		for _, bone := range model.Bones {
			if name, tied := d.Bones[bone.Name]; tied && d.Aligned {
				rests[name] = geom.Pose{Position: bone.Rest.Offset}
			} else if tied {
				start := &s.description.Bodies[s.bodyPlaces[name]]
				rests[name] = geom.Pose{Position: start.Position, Rotation: start.Rotation}
			}
		}
		for bone, name := range d.Bones {
			if body, ok := bodies[name]; ok {
				bindings[bone] = rig.Binding{Body: body, Rest: rests[name]}
			}
		}
		if skin, err := rig.NewSkin(model, bindings); err == nil { // All but their number was checked on loading.
			skins = append(skins, skin)
		}
	}
	return skins
}

// AddRagdollOptions say how a ragdoll goes into a description. Nil or zero means the default.
type AddRagdollOptions struct {
	_ [0]func()
	// Prefix goes before the bone's name in that of each shape, body and joint.
	Prefix string
	// Position and Rotation place the model's origin.
	Position geom.Vec3
	Rotation geom.Quat
	Velocity geom.Vec3
	// File, if not empty, is the model's file as the scene will name it, which then draws it as a skin.
	// Scale is what that file was multiplied by to make the ragdoll, and 1 if zero.
	File  string
	Scale float64
}

// AddRagdoll adds the shapes, bodies, joints and skin of a ragdoll. If a name is taken, it adds nothing.
func (d *Description) AddRagdoll(r *rig.Ragdoll, options *AddRagdollOptions) error {
	o := optional.Or(options, AddRagdollOptions{})
	name := func(part int) string { return o.Prefix + r.Parts[part].Name }
	for i := range r.Parts {
		if _, taken := d.Shapes[name(i)]; taken || slices.ContainsFunc(d.Bodies, func(b Body) bool { return b.Name == name(i) }) {
			return fmt.Errorf("the name %q is taken: give the ragdoll a prefix", name(i))
		}
	}
	if d.Shapes == nil {
		d.Shapes = map[string]Shape{}
	}
	place := geom.Pose{Position: o.Position, Rotation: o.Rotation.Unit()}
	for i, p := range r.Parts {
		d.Shapes[name(i)] = Shape{Type: "hull", Points: slices.Clone(p.Points)}
		d.Bodies = append(d.Bodies, Body{
			Name: name(i), Shape: name(i), Position: place.Apply(p.Origin), Rotation: o.Rotation, Velocity: o.Velocity,
			Mass: p.MassProperties.Mass, CenterOfMass: new(p.MassProperties.Center), Inertia: new(p.MassProperties.Inertia),
			RollingResistance: p.RollingResistance,
		})
		if p.Parent < 0 {
			continue
		}
		joint := Joint{
			Type: p.Joint.Kind.String(), Name: name(i), A: name(p.Parent), B: name(i),
			Anchor: place.Apply(p.Origin), Axis: place.Rotation.Rotate(p.Joint.Axis), Swing: p.Joint.Swing, Friction: p.Friction,
		}
		if limits := p.Joint.Limits; limits != nil && p.Joint.Kind == physics.Hinge {
			joint.Limits = &[2]float64{limits.Low, limits.High}
		} else if limits != nil {
			joint.Twist = &[2]float64{limits.Low, limits.High}
		}
		d.Joints = append(d.Joints, joint)
	}
	for _, pair := range r.Ignore {
		d.Ignore = append(d.Ignore, [2]string{name(pair[0]), name(pair[1])})
	}
	if o.File == "" {
		return nil
	}
	skin := Skin{File: o.File, Scale: o.Scale, Aligned: true, Bones: map[string]string{}}
	for i, bone := range r.Model.Bones {
		if part := r.PartOf[i]; part >= 0 && (bone.Parent < 0 || r.Parts[part].Bone == i) {
			skin.Bones[bone.Name] = name(part)
		}
	}
	d.Skins = append(d.Skins, skin)
	return nil
}
