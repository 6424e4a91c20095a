// Package threemf reads and writes 3MF: the core, with the colours and textures of the
// materials extension, and on reading the further model parts of the production extension.
package threemf

import (
	"archive/zip"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/files/blueprint"
	"github.com/scree3d/scree/internal/files/xmltree"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

const (
	maxTriangles = 20_000_000
	// maxResources is for the objects and property groups of one part, and for the components and items.
	maxResources = 1_000_000

	coreSpace       = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
	materialSpace   = "http://schemas.microsoft.com/3dmanufacturing/material/2015/02"
	productionSpace = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06"
	modelRelation   = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"
	textureRelation = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dtexture"
	usualModelPart  = "3D/3dmodel.model"
)

var metresIn = map[string]float64{"micron": 1e-6, "millimeter": 1e-3, "centimeter": 1e-2, "inch": 0.0254, "foot": 0.3048, "meter": 1}

// A reader holds a package, whose names are in lower case with no leading slash.
type reader struct {
	files   map[string]*zip.File
	used    map[string]bool
	parts   map[string]*part
	images  map[string][]byte
	omitted map[string]bool
	// stored counts the triangles, and a third of the vertices and properties.
	stored int
}

func partKey(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(strings.TrimPrefix(path.Clean("/"+strings.ReplaceAll(name, `\`, "/")), "/"))
}

// Holds reports whether an archive has a 3MF model in it.
func Holds(archive *zip.Reader) bool {
	return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.HasSuffix(partKey(f.Name), ".model") })
}

// Read returns the items that a package builds, in its own unit and axes.
func Read(archive *zip.Reader) (*model.Tree, error) {
	r := &reader{files: map[string]*zip.File{}, used: map[string]bool{}, parts: map[string]*part{}, images: map[string][]byte{}, omitted: map[string]bool{}}
	for _, f := range archive.File {
		r.files[partKey(f.Name)] = f
	}
	root, err := r.part(r.rootName())
	if err != nil {
		return nil, err
	}
	items := root.items
	if items == nil {
		items = root.unusedObjects()
	}
	top := &blueprint.Node{}
	if err := r.addUses(top, root, items, 0); err != nil {
		return nil, err
	}
	for name, f := range r.files {
		if !r.used[name] && !f.FileInfo().IsDir() && path.Ext(name) != ".rels" && name != "[content_types].xml" {
			r.omitted["thumbnails and settings"] = true
		}
	}
	tree := &model.Tree{Unit: root.unit, Omitted: slices.Sorted(maps.Keys(r.omitted))}
	return tree, top.Build(tree)
}

func (r *reader) load(name string) ([]byte, error) {
	f := r.files[partKey(name)]
	if f == nil {
		return nil, errors.New("the package has no such part")
	}
	r.used[partKey(name)] = true
	content, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return textfile.ReadAll(content)
}

func (r *reader) loadText(name string) (text []byte, err error) {
	if text, err = r.load(name); err != nil {
		return nil, err
	}
	if text, err = textfile.Decode(text); err != nil {
		return nil, err
	}
	return xmltree.Transcode(text)
}

func (r *reader) rootName() string {
	const mostRelations, deepest = 100_000, 10
	text, _ := r.loadText("_rels/.rels") // Without it, the usual name is tried.
	if d, err := xmltree.Parse(text, mostRelations, deepest); err == nil {
		for _, e := range d.Root.Children {
			if e.Value("Type") == modelRelation {
				return e.Value("Target")
			}
		}
	}
	return usualModelPart
}

func (r *reader) part(name string) (*part, error) {
	if known := r.parts[partKey(name)]; known != nil {
		return known, nil
	}
	p := &part{reader: r, name: name, objects: map[string]*object{}, groups: map[string]*group{}, textures: map[string]*mesh.Material{}}
	text, err := r.loadText(name)
	if err == nil {
		err = p.parse(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r.parts[partKey(name)] = p
	return p, nil
}

// unusedObjects stands in for the items of a part that builds nothing.
func (p *part) unusedObjects() (uses []use) {
	isUsed := map[string]bool{}
	for _, o := range p.objects {
		for _, component := range o.components {
			isUsed[component.object] = true
		}
	}
	for _, id := range p.order {
		if !isUsed[id] {
			uses = append(uses, use{object: id})
		}
	}
	return uses
}

// addUses gives a node a child for each of some components or items of a part.
func (r *reader) addUses(parent *blueprint.Node, from *part, uses []use, depth int) error {
	for _, u := range uses {
		home := from
		if u.path != "" {
			var err error
			if home, err = r.part(u.path); err != nil {
				return err
			}
		}
		o := home.objects[u.object]
		switch {
		case o == nil:
			return fmt.Errorf("%s: line %d: there is no object %q in %s", from.name, u.line, u.object, home.name)
		case o.isOpen:
			return fmt.Errorf("%s: line %d: object %q is among its own components", from.name, u.line, u.object)
		case depth > blueprint.MaxDepth:
			return fmt.Errorf("%s: line %d: components are nested over %d deep, which is the limit", from.name, u.line, blueprint.MaxDepth)
		case o.isAid && depth > 0 || o.isAid && len(uses) > 1:
			r.omitted["supports and modifiers"] = true
			continue
		}
		o.isOpen = true
		if err := r.addUses(&o.Node, home, o.components, depth+1); err != nil {
			return err
		}
		o.isOpen, o.components = false, nil
		placed := o.Node
		if placed.Matrix = u.transform; home.unit != from.unit {
			placed.Matrix = new(optional.Or(u.transform, geom.IdentityAffine()).Mul(geom.ScalingAffine(home.unit / from.unit)))
		}
		parent.Add(&placed)
	}
	return nil
}
