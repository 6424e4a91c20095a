package laws

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/scene"
)

// shrink returns the least of a trial that still fails: with fewer bodies, and then with plainer ones.
func shrink(t *trial, fails func(*trial) bool) *trial {
	const mostRuns = 150
	runs := 0
	try := func(simplify func(*trial)) bool {
		next := *t
		next.Bodies, next.Joints = slices.Clone(t.Bodies), slices.Clone(t.Joints)
		if simplify(&next); runs == mostRuns || reflect.DeepEqual(&next, t) {
			return false
		}
		if runs++; !fails(&next) {
			return false
		}
		t = &next
		return true
	}
	for shrunk := true; shrunk; {
		shrunk = false
		for i := len(t.Bodies) - 1; i >= 0; i-- {
			shrunk = try(func(t *trial) { t.removeBody(i) }) || shrunk
		}
	}
	try(func(t *trial) { t.Timestep = 1.0 / 60 })
	for i := range t.Bodies {
		try(func(t *trial) { t.Bodies[i].Restitution = 0 })
		if len(t.Joints) == 0 && t.Gravity == nil { // a joint would start unsatisfied, and in free space nothing would happen
			try(func(t *trial) { t.Bodies[i].Velocity = geom.Vec3{} })
			try(func(t *trial) { t.Bodies[i].AngularVelocity = geom.Vec3{} })
		}
	}
	least := *t
	least.Shapes = map[string]scene.Shape{}
	for _, body := range t.Bodies {
		copyShape(least.Shapes, t.Shapes, body.Shape)
	}
	return &least
}

// removeBody keeps the ground, a last body, and whatever holds up others that have no ground to fall on.
func (t *trial) removeBody(i int) {
	name, grounded := t.Bodies[i].Name, t.Bodies[0].Name == groundName
	holds := func(j scene.Joint) bool { return j.A == name || j.A == "" && j.B == name }
	if name == groundName || len(t.Bodies) == 1 || grounded && len(t.Bodies) == 2 || !grounded && t.Gravity == nil && slices.ContainsFunc(t.Joints, holds) {
		return
	}
	t.Bodies = slices.Delete(t.Bodies, i, i+1)
	t.Joints = slices.DeleteFunc(t.Joints, func(j scene.Joint) bool { return j.A == name || j.B == name })
}

func copyShape(to, from map[string]scene.Shape, name string) {
	to[name] = from[name]
	for _, child := range from[name].Children {
		copyShape(to, from, child.Shape)
	}
	for _, term := range from[name].Of {
		copyShape(to, from, term)
	}
}

// write makes a folder with the scene and the files that it names, and returns the scene's path.
func (t *trial) write(folder string) (string, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	for name, file := range t.files {
		if err := os.WriteFile(filepath.Join(folder, name), file.Data, 0o666); err != nil {
			return "", err
		}
	}
	path := filepath.Join(folder, "scene.json")
	return path, t.WriteFile(path)
}
