package levelio

import (
	"cmp"
	"slices"
	"strings"

	"github.com/scree3d/scree/internal/files/rigid"
)

// A hint is what a node's name tells a game engine.
type hint struct {
	fit fit
	// only says that the mesh is not to be shown.
	only, rigid bool
	// ghost is for a mesh that is neither shown nor solid, and removed for a node that is dropped with all below it.
	ghost, removed bool
	// model is the name after Unreal's prefix.
	model string
}

func (h hint) makesCollider() bool { return h.fit != 0 }

var (
	godotSuffixes = map[string]hint{
		"col": {fit: asTriangles}, "convcol": {fit: asHull}, "colonly": {fit: asTriangles, only: true}, "convcolonly": {fit: asHull, only: true},
		"rigid": {fit: asHull, rigid: true}, "noimp": {removed: true}, "navmesh": {ghost: true}, "occonly": {ghost: true},
	}
	unrealPrefixes = map[string]fit{"UCX": asHull, "UBX": asHull, "USP": asBall, "UCP": asCapsule}
)

const digits = "0123456789"

func hintOf(name string) hint {
	if prefix, model, _ := strings.Cut(name, "_"); unrealPrefixes[prefix] != 0 && model != "" {
		return hint{fit: unrealPrefixes[prefix], only: true, model: model}
	}
	name = strings.ToLower(strings.TrimRight(name, digits+"._ ")) // Blender numbers its copies
	if at := strings.LastIndexAny(name, "-_$"); at >= 0 {
		return godotSuffixes[name[at+1:]]
	}
	return hint{}
}

// modelNames returns what the mesh of an Unreal collider may be called: for "Rock_02.001", that, "Rock.001" and "Rock".
func (h hint) modelNames() []string {
	unnumbered := func(name, separator string) (before, number string) {
		if before, ok := strings.CutSuffix(strings.TrimRight(name, digits), separator); ok && len(before)+1 < len(name) {
			return before, name[len(before):]
		}
		return name, ""
	}
	first, copyNumber := unnumbered(h.model, ".")
	first, _ = unnumbered(first, "_")
	return []string{h.model, first + copyNumber, first}
}

// planNames plans the bodies of a file with no physics extension.
func (c *converter) planNames() error {
	hints := make([]hint, len(c.nodes))
	byGodot := false
	for _, i := range c.shown {
		n := &c.nodes[i]
		hints[i] = hintOf(c.tree.Nodes[i].Label())
		if n.parent >= 0 && hints[n.parent].removed {
			hints[i] = hint{removed: true}
		} else if n.instances == nil || n.disabled() {
			hints[i] = hint{removed: hints[i].removed}
		}
		n.unseen = hints[i].only || hints[i].ghost || hints[i].removed
		byGodot = byGodot || hints[i].makesCollider() && hints[i].model == ""
	}
	if c.level.Source = "triangles"; slices.ContainsFunc(hints, hint.makesCollider) {
		c.level.Source = "collider names"
	}
	colliders := c.unrealColliders(hints)
	for _, i := range c.shown {
		n, h := c.inherit(i), hints[i]
		if h.rigid {
			n.mover = c.newPlan(i)
			n.mover.motion, n.holder = &rigid.Motion{Type: "dynamic", Mass: new(1.0)}, n.mover
		}
		// Godot leaves a mesh with no hint as it is, and Unreal gives it a collider.
		sources := colliders[i]
		if sources == nil && h.model == "" && (h.makesCollider() || !byGodot && !n.hidden && !n.unseen && !n.disabled() && c.hasTriangles(i)) {
			sources = []int{i}
		}
		if sources == nil {
			continue
		}
		body := c.solidAt(i)
		for _, source := range sources {
			for _, in := range c.nodes[source].instances {
				p := piece{figure: figure{surface: in.Surface, fit: cmp.Or(hints[source].fit, asTriangles)}, world: in.Transform, signs: c.nodes[source].signs}
				if err := c.addPiece(body, p); err != nil {
					return c.at(source, err)
				}
			}
		}
	}
	return nil
}

func (c *converter) hasTriangles(i int) bool {
	return c.nodes[i].instances != nil && len(c.nodes[i].instances[0].Surface.Triangles) > 0
}

// unrealColliders lists them by the node of their model. Of models with the same name it takes a parent, then
// a sibling, then the first. A collider with no model is its own.
func (c *converter) unrealColliders(hints []hint) map[int][]int {
	type place struct {
		parent int
		name   string
	}
	const anywhere = -2
	models := map[place]int{}
	for _, i := range slices.Backward(c.shown) {
		if name := c.tree.Nodes[i].Label(); c.nodes[i].instances != nil && !c.nodes[i].unseen && !c.nodes[i].disabled() {
			models[place{anywhere, name}], models[place{c.nodes[i].parent, name}] = i, i
		}
	}
	modelOf := func(i int) int {
		parent := c.nodes[i].parent
		for _, name := range hints[i].modelNames() {
			if parent >= 0 && c.tree.Nodes[parent].Label() == name {
				return parent
			}
			for _, under := range [2]int{parent, anywhere} {
				if model, ok := models[place{under, name}]; ok {
					return model
				}
			}
		}
		return i
	}
	colliders := map[int][]int{}
	for _, i := range c.shown {
		if hints[i].model != "" {
			model := modelOf(i)
			colliders[model] = append(colliders[model], i)
		}
	}
	return colliders
}
