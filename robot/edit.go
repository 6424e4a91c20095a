package robot

import (
	"slices"

	"github.com/scree3d/scree/geom"
)

// WriteFile writes the robot, and its colliders' meshes in a folder beside it. In another folder
// than it came from, relative names of meshes and textures are changed to lead where they did.
func (r *Robot) WriteFile(path string, options *WriteOptions) error {
	out := newOutput(path, options)
	r.mujoco.direct(out)
	return out.write(r.text(out))
}

func (r *Robot) text(out *output) string {
	d := r.document
	edits, removed := d.relabelling(), map[*element]bool{}
	for _, l := range r.links {
		if l.mass != nil {
			edits = append(edits, l.inertialEdit(d))
		}
		if l.collider == nil {
			continue
		}
		for _, c := range l.replaced {
			edits, removed[c.element] = append(edits, d.removal(c.element)), true
		}
		shapes := slices.Concat(l.All("visual"), l.All("collision"))
		edits = append(edits, d.insertion(l.element, shapes[len(shapes)-1], l.newCollisions(out)...))
	}
	from, to, skipTo := resolved(r.folder), resolved(out.home), 0
	for _, e := range d.Elements {
		if removed[e] {
			skipTo = e.End
		}
		if e.Start >= skipTo && (e.Name == "mesh" || e.Name == "texture") {
			name, index := e.Attribute("filename")
			if moved, ok := rebased(name, from, to); ok && !r.mujoco.isRelativeToMeshes(name) {
				edits = append(edits, d.newValue(e, index, moved))
			}
		}
	}
	return d.edited(append(edits, r.mujoco.edits(d, out, from, to)...))
}

// inertialEdit adds what the link's inertial lacks, and changes nothing that it has.
func (l *link) inertialEdit(d *document) edit {
	inertial, mass := l.Child("inertial"), *l.mass
	if inertial == nil {
		return d.insertion(l.element, l.Children[len(l.Children)-1], urdfInertial(mass))
	}
	if len(inertial.Children) == 0 {
		whole := d.insertion(l.element, inertial, urdfInertial(mass))
		whole.start = d.removal(inertial).start
		return whole
	}
	var missing []tag
	if inertial.Child("origin") == nil {
		missing = append(missing, urdfCenter(mass))
	}
	if l.statedMass < 0 {
		missing = append(missing, newTag("mass", "value", number(mass.Mass)))
	}
	missing = append(missing, urdfInertia(mass.Moved(geom.Pose{Rotation: l.frame.Rotation.Inverse()})))
	return d.insertion(inertial, inertial.Children[len(inertial.Children)-1], missing...)
}
