package gltf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// An Editor returns a mesh changed, or nil to leave it. World is where the mesh first stands. If it bends, by a skin
// or morph targets, then every corner of the result must be a copy of one that it had, and none interpolated.
type Editor func(m *mesh.Mesh, world geom.Affine, bends bool) (*mesh.Mesh, error)

// An Edited is a file whose meshes have been edited, ready to be written.
type Edited struct {
	// Dropped names what no longer fitted a changed mesh, and Missing the files that were to be taken in and were not found.
	Dropped, Missing []string

	file *File
	doc  object
	// added holds the accessors of the changed primitives.
	added    Builder
	replaced map[int]bool // the accessors that those had
	changed  []changedPrimitive
	// views has the bytes of each view that is not the file's own.
	views map[int][]byte
	data  []byte
}

// A changedPrimitive is the JSON of a primitive, and the geometry that it is to have, by accessors in Edited.added.
type changedPrimitive struct {
	content  object
	geometry Primitive
}

// Edit passes the triangles of each mesh to an editor, and scales and turns the scenes. All else stays as it is, known or not,
// and so does every index. Buffers are taken into the file, and if it is to stand alone, so are the other files that it names.
func (f *File) Edit(edit Editor, place model.Transform, alone bool) (*Edited, error) {
	e := &Edited{file: f, replaced: map[int]bool{}, views: map[int][]byte{}}
	if err := decodeUntyped(f.text, &e.doc); err != nil {
		return nil, err
	}
	t, err := f.bareTree()
	if err != nil {
		return nil, err
	}
	uses, worlds := map[int]*meshUse{}, slices.Repeat([]geom.Affine{geom.IdentityAffine()}, len(f.Meshes))
	for i := range f.Meshes {
		uses[i] = &meshUse{morphed: func(int) bool { return true }}
	}
	if err := f.checkSize(uses); err != nil {
		return nil, err
	}
	e.conform()
	nodeWorlds, skins := t.World(nil), map[int]*model.Skin{}
	for i, world := range slices.Backward(nodeWorlds) {
		if t.meshOf[i] < 0 {
			continue
		}
		// At rest every joint of a skin places the mesh alike, or nearly so.
		if i < len(f.Nodes) && f.Nodes[i].Skin != nil {
			if skin, err := f.skinFor(*f.Nodes[i].Skin, 1, skins); err == nil {
				if world = nodeWorlds[skin.Joints[0]]; skin.InverseBinds != nil {
					world = world.Mul(skin.InverseBinds[0])
				}
			}
		}
		worlds[t.meshOf[i]] = world
	}
	for i := range f.Meshes {
		if err := e.editMesh(i, place.Affine().Mul(worlds[i]), edit); err != nil {
			return nil, fmt.Errorf("meshes[%d]: %w", i, err)
		}
	}
	if place.Affine() != geom.IdentityAffine() {
		e.place(place, t)
	}
	e.adoptAccessors()
	if alone {
		e.embedFiles()
	}
	return e, cmp.Or(e.added.err, e.pack())
}

// place puts the top nodes under one that scales and turns them. Scenes may share nodes, so each gets its own.
func (e *Edited) place(place model.Transform, t bareTree) {
	nodes, _ := e.doc["nodes"].([]any)
	for i := len(e.file.Nodes); i < len(t.Nodes); i++ {
		nodes = append(nodes, object{"mesh": t.meshOf[i]})
	}
	wrappers := map[int]any{}
	for i, parent := range t.Parents() {
		if parent < 0 {
			wrapper := object{"children": []any{i}, "scale": []any{place.Scale.X, place.Scale.Y, place.Scale.Z}}
			if q := place.Rotation; q != (geom.Quat{W: 1}) {
				wrapper["rotation"] = []any{q.X, q.Y, q.Z, q.W}
			}
			wrappers[i], nodes = len(nodes), append(nodes, wrapper)
		}
	}
	scenes, _ := e.doc["scenes"].([]any)
	for i := range scenes {
		roots, _ := objectAt(scenes, i)["nodes"].([]any)
		for k, root := range roots {
			roots[k] = cmp.Or(wrappers[indexOf(root)], root)
		}
	}
	e.doc["nodes"] = nodes
}

// WriteGLB writes the file in binary.
func (e *Edited) WriteGLB(w io.Writer) error { return writeGLB(w, e.encode, e.data) }

// WriteJSON writes the file as text, with its buffer inside as a data URI.
func (e *Edited) WriteJSON(w io.Writer) error { return writeJSON(w, e.encode, e.data) }

func (e *Edited) encode(bufferURI string) ([]byte, error) {
	if buffer := objectAt(e.doc["buffers"], 0); buffer != nil {
		if delete(buffer, "uri"); bufferURI != "" {
			buffer["uri"] = bufferURI
		}
	}
	return json.Marshal(e.doc)
}
