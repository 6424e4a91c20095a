package meshio

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/scree3d/scree/mesh"
)

// An Engine is a game engine that knows a model's colliders by their names.
type Engine string

const (
	// Godot turns a node whose name ends in "-convcolonly" into a static body with a convex shape, and hides it.
	// The node is a child of the model's, so that it moves with that.
	Godot Engine = "godot"
	// Unreal takes "UCX_name_00", "UCX_name_01" and so on as the convex collision of the mesh called name.
	Unreal Engine = "unreal"
)

// ColliderParts returns a model and its convex pieces, named so that the engine imports the
// pieces as the model's colliders. Write them to a GLB with [WriteParts]. Characters that
// would change the meaning of a name become underscores. It panics if the engine is unknown.
func ColliderParts(engine Engine, name string, model *mesh.Mesh, pieces []*mesh.Mesh) []Part {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, name)
	if name == "" {
		name = "model"
	}
	var pattern string
	switch engine {
	case Godot:
		pattern = "%s_%02d-convcolonly"
		if hasGodotHint(name) {
			name += "Model"
		}
	case Unreal:
		pattern = "UCX_%s_%02d"
	default:
		panic(fmt.Sprintf("meshio: unknown engine %q", string(engine)))
	}
	parts := []Part{{Name: name, Mesh: model}}
	for i, piece := range pieces {
		parts = append(parts, Part{Name: fmt.Sprintf(pattern, name, i), Mesh: piece, Attached: engine == Godot})
	}
	return parts
}

// hasGodotHint reports whether Godot would read an instruction in a name such as "front_wheel".
func hasGodotHint(name string) bool {
	name = strings.ToLower(strings.TrimRight(name, "_0123456789"))
	for hint := range strings.FieldsSeq("noimp col convcol colonly convcolonly occ occonly navmesh vehicle wheel rigid") {
		if strings.HasSuffix(name, "_"+hint) {
			return true
		}
	}
	return false
}
