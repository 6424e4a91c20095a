package rig

import (
	"fmt"
	"slices"

	"github.com/scree3d/scree/physics"
)

// Find returns the figure that was added with a prefix, in any world that has it: one restored from a snapshot's bytes, say,
// or made from a scene. Parts that are gone stay so. It is an error if none is there, or if two figures share the prefix.
func (r *Ragdoll) Find(w *physics.World, prefix string) (*Figure, error) {
	f, parts := r.newFigure(w), make(map[string]int, len(r.Parts))
	for i := range r.Parts {
		parts[prefix+r.Parts[i].Name] = i
	}
	for body := range w.Bodies() {
		if part, ok := parts[body.Name()]; ok && f.bodies[part].Valid() {
			return nil, fmt.Errorf("two bodies are named %q: give each figure a prefix of its own", body.Name())
		} else if ok {
			f.bodies[part] = body
		}
	}
	if !slices.ContainsFunc(f.bodies, physics.Body.Valid) {
		return nil, fmt.Errorf("no body is named %q, or as any other part with the prefix %q", prefix+r.Parts[0].Name, prefix)
	}
	for joint := range w.Joints() {
		if part, ok := parts[joint.Name()]; ok && r.Parts[part].Parent >= 0 {
			if a, b := joint.Bodies(); a == f.bodies[r.Parts[part].Parent] && b == f.bodies[part] {
				f.joints[part] = joint
			}
		}
	}
	f.dress()
	return f, nil
}
