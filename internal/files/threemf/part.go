package threemf

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/blueprint"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// A part is one model file of a package. It is read as a stream, since each vertex is an element. Its first error sticks.
type part struct {
	*reader
	name    string
	unit    float64
	space   string // the namespace of its core elements
	objects map[string]*object
	order   []string // of the objects' ids
	items   []use
	// groups are lists of properties, and textures the materials that show each image, by their ids.
	groups   map[string]*group
	textures map[string]*mesh.Material

	decoder *xml.Decoder
	tag     xml.StartElement
	err     error
	// The object and the group are those that are open.
	object   *object
	surface  *surface
	group    *group
	declared int
}

type object struct {
	blueprint.Node
	components []use
	// isAid marks a support, or a volume that only changes a slicer's settings. isOpen marks one whose components are being followed.
	isAid, isOpen bool
}

// A use is a component or an item.
type use struct {
	path, object string
	transform    *geom.Affine
	line         int
}

func (p *part) parse(text []byte) error {
	const deepest = 100
	p.decoder = xml.NewDecoder(bytes.NewReader(text))
	p.decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // It is UTF-8 by now.
	for depth := 0; p.err == nil; {
		token, err := p.decoder.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			p.fail("this is not well-formed XML: %s", syntax.Msg)
		} else if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			p.fail("%v", err)
		}
		switch t := token.(type) {
		case xml.StartElement:
			if depth++; depth > deepest {
				p.fail("elements are nested over %d deep, which is the limit", deepest)
			}
			p.tag = t
			p.start(depth)
		case xml.EndElement:
			if depth--; t.Name.Local == "object" && p.object != nil {
				p.endObject()
			}
		}
	}
	if p.unit == 0 {
		p.fail("there is no <model>")
	}
	return p.err
}

func (p *part) fail(format string, args ...any) {
	if line, _ := p.decoder.InputPos(); p.err == nil {
		p.err = fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
	}
}

func (p *part) start(depth int) {
	name := p.tag.Name
	if depth == 1 {
		p.startModel()
		return
	}
	if name.Space != p.space && name.Space != materialSpace {
		p.omitted["elements of extensions"] = true
		return
	}
	switch name.Local {
	case "vertex", "triangle":
		switch {
		case p.object == nil:
			p.fail("<%s> is outside any object", name.Local)
		case name.Local == "vertex":
			p.addVertex()
		default:
			p.addTriangle()
		}
	case "object":
		p.declare()
		p.startObject()
	case "component", "item":
		p.declare()
		line, _ := p.decoder.InputPos()
		u := use{path: p.text("path"), object: p.text("objectid"), transform: p.transform(), line: line}
		if name.Local == "item" {
			p.items = append(p.items, u)
		} else if p.object != nil {
			p.object.components = append(p.object.components, u)
		}
	case "metadata":
		p.omitted["metadata"] = true
	default:
		p.startProperty(name.Local)
	}
}

func (p *part) declare() {
	if p.declared++; p.declared > maxResources {
		p.fail("there are over %d objects, components and groups, which is the limit", maxResources)
	}
}

// store counts what has been read, in thirds of a triangle.
func (p *part) store(thirds int) {
	if p.stored += thirds; p.stored > 4*maxTriangles {
		p.fail("the meshes come to over %d triangles, which is the limit for 3MF", maxTriangles)
	}
}

func (p *part) startModel() {
	if p.space = p.tag.Name.Space; p.tag.Name.Local != "model" {
		p.fail("it starts with <%s>, and not <model>", p.tag.Name.Local)
	}
	if p.unit = metresIn[strings.ToLower(cmp.Or(p.text("unit"), "millimeter"))]; p.unit == 0 {
		p.fail("the unit %.40q is not micron, millimeter, centimeter, inch, foot or meter", p.text("unit"))
	}
	for prefix := range strings.FieldsSeq(p.text("requiredextensions")) {
		if space := p.text(prefix); space != materialSpace && space != productionSpace && space != coreSpace {
			p.fail("it needs the extension %q, which is not supported: export it as plain meshes", cmp.Or(space, prefix))
		}
	}
}

func (p *part) startObject() {
	id := p.text("id")
	if p.object != nil || p.objects[id] != nil {
		p.fail("object %q is inside another, or its id is taken", id)
	}
	p.object = &object{isAid: slices.Contains([]string{"support", "solidsupport", "other"}, p.text("type"))}
	p.object.Name, p.objects[id], p.order = p.text("name"), p.object, append(p.order, id)
	p.surface = &surface{group: p.text("pid"), index: cmp.Or(p.text("pindex"), "0"), places: map[*mesh.Material]int32{}}
}

func (p *part) endObject() {
	if m := p.surface.finish(); m != nil {
		p.object.Mesh = &model.Mesh{Name: p.object.Name, Surface: m}
	}
	p.object, p.surface = nil, nil
}

// text returns an attribute of the current tag, whatever its prefix.
func (p *part) text(name string) string {
	for _, a := range p.tag.Attr {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

func (p *part) number(name, text string) float64 {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || !(math.Abs(x) <= math.MaxFloat32) {
		p.fail("the %s of <%s> is %.40q, which is not a number from -%.2g to %.2[4]g", name, p.tag.Name.Local, text, math.MaxFloat32)
		return 0
	}
	return x
}

// index reads a place in a list of count things.
func (p *part) index(name, text string, count int) (int, bool) {
	i, err := strconv.Atoi(text)
	if err != nil || i < 0 || i >= count {
		p.fail("the %s of <%s> is %.40q, and there are %d to choose from, counted from 0", name, p.tag.Name.Local, text, count)
		return 0, false
	}
	return i, true
}

func (p *part) transform() *geom.Affine {
	words := strings.Fields(p.text("transform"))
	if len(words) == 0 {
		return nil
	} else if len(words) != 12 {
		p.fail("the transform of <%s> has %d numbers, and needs 12", p.tag.Name.Local, len(words))
		return nil
	}
	var columns [4]geom.Vec3
	for i, word := range words {
		columns[i/3] = columns[i/3].With(i%3, p.number("transform", word))
	}
	return &geom.Affine{Linear: geom.Mat3{X: columns[0], Y: columns[1], Z: columns[2]}.Transpose(), Offset: columns[3]}
}
