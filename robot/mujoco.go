package robot

import (
	"path"
	"path/filepath"
	"strconv"
)

// A compiler is the element by which a URDF tells MuJoCo where its meshes are. A nil one tells it nothing.
type compiler struct {
	*element
	// attribute is the one that names the folder of meshes, if any does.
	attribute, folder string
	// strips says that only the last part of a mesh's name counts. Versions of MuJoCo differ in the default, so where
	// the file does not say, it becomes true once a mesh is found in that way alone.
	strips, mayStrip bool
	// found has the names that lead from the folder of meshes, and not from the URDF's.
	found map[string]bool
	home  finder
}

func compilerOf(d *document, home finder) *compiler {
	c := &compiler{element: d.Root.Child("mujoco", "compiler"), found: map[string]bool{}, home: home}
	for _, name := range []string{"assetdir", "meshdir"} {
		if c.Value(name) != "" {
			c.attribute = name
		}
	}
	if c.strips, c.mayStrip = c.Value("strippath") == "true", c.Value("strippath") != "false"; c.attribute == "" && !c.strips {
		return nil
	}
	c.folder = home.local(withSlashes(c.Value(c.attribute)))
	for _, e := range d.Elements {
		if e.Name == "mesh" {
			c.learn(e.Value("filename"))
		}
	}
	return c
}

func (c *compiler) stripped(name string) string {
	return filepath.Join(c.folder, path.Base(withSlashes(name)))
}

func (c *compiler) learn(name string) {
	if c.home.isFile(filepath.Join(c.folder, withSlashes(name))) {
		c.found[name] = true
	} else if c.mayStrip && c.home.isFile(c.stripped(name)) {
		c.strips, c.found[name] = true, !c.home.isFile(c.home.local(withSlashes(name)))
	}
}

// find returns where MuJoCo looks for a mesh, if it is there.
func (c *compiler) find(name string) (string, bool) {
	if c == nil {
		return "", false
	}
	file := filepath.Join(c.folder, withSlashes(name))
	if c.strips && !c.home.isFile(file) {
		file = c.stripped(name)
	}
	return file, c.home.isFile(file)
}

// isRelativeToMeshes reports whether a name must stay as it is when the URDF moves, since the folder of meshes moves for it.
func (c *compiler) isRelativeToMeshes(name string) bool { return c != nil && c.found[name] }

// direct has an output's meshes written where MuJoCo will find them. If it strips their paths, that is among the robot's own.
func (c *compiler) direct(out *output) {
	if c == nil {
		return
	}
	parts := filepath.Join(resolved(filepath.Dir(out.path)), filepath.Base(out.folder))
	if !c.strips {
		lead, _ := rebased(".", parts, resolved(c.folder))
		out.lead, out.prefix = lead+"/", ""
		return
	}
	out.folder, out.mark, out.lead = c.folder, filepath.Base(out.path)+"-", ""
	if lead, moves := rebased(".", resolved(c.folder), resolved(filepath.Dir(out.path))); moves {
		out.lead = lead + "/"
	}
}

// edits keeps the folder of meshes where it was, for a URDF that moves between folders, and settles the question of stripping.
func (c *compiler) edits(d *document, out *output, from, to string) (edits []edit) {
	if c == nil {
		return nil
	}
	add := func(name, value string) {
		at := c.Start + len("<"+c.Name)
		edits = append(edits, edit{at, at, " " + name + "=" + quoted(value)})
	}
	for _, name := range []string{"assetdir", "meshdir", "texturedir"} {
		value, index := c.Attribute(name)
		if moved, ok := rebased(value, from, to); ok {
			edits = append(edits, d.newValue(c.element, index, moved))
		}
	}
	if moved, ok := rebased(".", from, to); ok && c.attribute == "" {
		if _, index := c.Attribute("meshdir"); index >= 0 {
			edits = append(edits, d.newValue(c.element, index, moved))
		} else {
			add("meshdir", moved)
		}
	}
	if _, index := c.Attribute("strippath"); index < 0 && len(out.meshes) > 0 {
		add("strippath", strconv.FormatBool(c.strips))
	}
	return edits
}
