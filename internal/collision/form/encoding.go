package form

import (
	"fmt"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/mesh"
)

const encodingVersion = 1

// AppendForms appends forms by value, each distinct form once however often it
// is listed or used by others. A user's shape is stored as its key, and it is
// an error for one to have none.
func AppendForms(dst []byte, forms []*Form) ([]byte, error) {
	return (*Library)(nil).AppendForms(dst, forms)
}

// AppendForms is the function of that name, but stores only the digest of a form or a part that is in the library.
func (l *Library) AppendForms(dst []byte, forms []*Form) ([]byte, error) {
	c := formCodec{codec: codec{data: dst}, numbers: map[*Form]int32{}, library: l}
	c.list(&forms)
	return c.data, c.err
}

// DecodeForms reads what AppendForms wrote, and returns the rest of data. The
// forms answer every query with the same bits as the originals, and share what
// those shared. The function custom, which may be nil, finds users' shapes.
func DecodeForms(data []byte, custom func(key string) (Supporter, bool)) (forms []*Form, rest []byte, err error) {
	return (*Library)(nil).DecodeForms(data, custom)
}

// DecodeForms is the function of that name, and finds in the library what is stored as a digest.
func (l *Library) DecodeForms(data []byte, custom func(key string) (Supporter, bool)) (forms []*Form, rest []byte, err error) {
	return (&formCodec{codec: codec{data: data, reading: true}, custom: custom, library: l}).decode()
}

func (c *formCodec) decode() (forms []*Form, rest []byte, err error) {
	size := len(c.data)
	if c.list(&forms); c.err != nil {
		return nil, nil, fmt.Errorf("shape data at byte %d: %w", size-len(c.data), c.err)
	}
	return forms, c.data, nil
}

// formCodec holds the forms met so far, numbered as they were finished.
type formCodec struct {
	codec
	numbers map[*Form]int32
	forms   []*Form
	custom  func(key string) (Supporter, bool)
	library *Library
	nesting int
	// digesting writes each part as its digest.
	digesting bool
	// baked is for AppendBaked, and firsts has the forms that it has met.
	baked  bool
	firsts map[Digest]*Form
	// copied adds up the cost of instances.
	copied int
}

// A reference is the number of an earlier form, or one of these.
const (
	byValue  = -1
	byDigest = -2
)

func (c *formCodec) list(forms *[]*Form) {
	known := int32(encodingVersion)
	if c.baked {
		known = bakedVersion
	}
	version := known
	if c.int(&version); version != known {
		c.fail(fmt.Errorf("version %d is not known", version))
	}
	each(&c.codec, forms, 4, c.reference)
}

func (c *formCodec) reference(f **Form) {
	if c.firsts != nil {
		f = new(c.first(*f))
	}
	number, known := c.numbers[*f]
	switch {
	case known || c.reading:
	case c.digesting || c.library != nil && c.library.Find((*f).Digest()) != nil:
		number = byDigest
	default:
		number = byValue
	}
	c.int(&number)
	switch {
	case c.err != nil || known:
	case number >= 0 || number < byDigest:
		if c.check(number >= 0 && int(number) < len(c.forms), "a shape refers to one that is not there") {
			*f = c.forms[number]
		}
	case number == byDigest:
		c.named(f)
	case c.check(c.nesting <= MaxDepth, "shapes are nested too deeply"):
		if c.reading {
			*f = &Form{}
		}
		c.nesting++
		c.form(*f)
		if c.nesting--; c.baked {
			if digest := c.digest(*f); c.reading && c.err == nil {
				(*f).rememberDigest(digest)
			}
		}
		c.number(*f)
	}
}

func (c *formCodec) number(f *Form) {
	if c.numbers != nil {
		c.numbers[f] = int32(len(c.forms))
	}
	c.forms = append(c.forms, f)
}

func (c *formCodec) digest(f *Form) (digest Digest) {
	if !c.reading {
		digest = f.Digest()
	}
	c.bytes(digest[:])
	return digest
}

func (c *formCodec) named(f **Form) {
	if digest := c.digest(*f); c.reading && c.err == nil {
		if *f = c.library.Find(digest); *f == nil {
			c.fail(fmt.Errorf("the shape %v is not among those provided", digest))
		}
	}
	c.number(*f)
}

// form transfers a description and then the measurements, which are stored
// because they may have been given, sampled, or reached by a history of edits.
// Like all of the codec, it does not write to a form that it is saving.
func (c *formCodec) form(f *Form) {
	kind := int32(f.Kind)
	if f.instance().of != nil {
		kind = int32(instanceKind)
	}
	if c.int(&kind); !c.check(kind >= 0 && kind <= int32(HeightField) && kind != int32(Triangle) || kind == int32(instanceKind), "a shape is of no known kind") {
		return
	}
	if c.reading {
		f.Kind = Kind(kind)
	}
	switch Kind(kind) {
	case instanceKind:
		c.instance(f)
	case Sphere, Capsule:
		c.point(&f.Corners[0])
		c.point(&f.Corners[1])
	case Box, Cylinder, Cone, Ellipsoid:
		c.point(&f.HalfExtents)
		if c.check(f.HalfExtents.MinComponent() > 0, "a shape's size is not positive") && c.reading && f.Kind == Box {
			f.Polytope = boxPolytope(f.HalfExtents)
		}
	case Hull:
		c.polytope(f)
	case Sum, Transformed:
		c.derived(f)
	case Custom:
		c.user(f)
	case Compound:
		c.compound(f)
	default:
		c.surface(f)
	}
	c.bool(&f.Curved)
	c.float(&f.Radius)
	c.point(&f.Middle)
	c.vector(&f.Box.Min)
	c.vector(&f.Box.Max)
	c.mass(&f.Mass)
	c.float(&f.InnerRadius)
	c.float(&f.OuterRadius)
	c.check(f.Radius >= 0 && f.Radius <= MaxCoordinate && f.InnerRadius >= 0 && f.OuterRadius >= 0 && !f.Box.IsEmpty(), "a shape's size is negative")
	if c.reading {
		f.setBox(f.Box)
	}
	c.appearance(f)
}

// appearance is a byte that says whether a Display follows, or a Look, or neither.
func (c *formCodec) appearance(f *Form) {
	const display, look = 1, 2
	var follows uint64
	if f.Display != nil {
		follows = display
	} else if f.Look != 0 {
		follows = look
	}
	switch c.word(&follows, 1); follows {
	case 0:
	case display:
		if c.reading {
			f.Display = new(mesh.Mesh)
		}
		c.mesh(f.Display)
	default:
		c.word(&f.Look, 8)
		c.check(follows == look && f.Look != 0, "a shape's appearance is of no known kind")
	}
}

// instanceKind is stored in place of Hull or Mesh for one that shares another.
const instanceKind Kind = 64

// maxCopied bounds the cost of all instances, since each takes few bytes however much it copies.
const maxCopied = 1 << 22

func (c *formCodec) instance(f *Form) {
	in := f.instance()
	c.reference(&in.of)
	if c.vector(&in.scale); c.err != nil || !c.check(in.possible(), "a shape cannot be scaled so") {
		return
	}
	if c.copied += in.cost(); c.check(c.copied <= maxCopied, "the scaled hulls have over 4,194,304 vertices in all, which is the limit") && c.reading {
		built, err := in.form(0)
		c.fail(err)
		c.check(InRange(built.Box.Min) && InRange(built.Box.Max), "a coordinate is out of range")
		*f = *built
	}
}

func (c *formCodec) polytope(f *Form) {
	p := f.Polytope
	if c.reading {
		p = &Polytope{}
	}
	withTable := p.table.exists()
	c.bool(&withTable)
	each(&c.codec, &p.Vertices, 24, c.point)
	each(&c.codec, &p.Exact.Loops, 4, c.int)
	total := 0
	each(&c.codec, &p.Exact.Faces, 36, func(face *Face) {
		c.vector(&face.Plane.Normal)
		c.float(&face.Plane.Offset)
		if c.int(&face.Count); c.reading {
			face.First = int32(total)
		}
		if c.check(face.Count >= 3 && int(face.Count) <= len(p.Exact.Loops)-total && isUnit(face.Plane.Normal.LenSq()), "a hull has a bad face") {
			total += int(face.Count)
		}
	})
	if c.check(total == len(p.Exact.Loops), "a hull's faces do not use its corners") && c.reading {
		var err error
		f.Polytope, err = newPolytope(p.Vertices, p.Exact, withTable && !c.baked)
		c.fail(err)
	}
	if withTable && c.baked && c.err == nil {
		c.table(f.Polytope)
	}
}

func isUnit(square float64) bool { return square > 1-1e-6 && square < 1+1e-6 }

func (c *formCodec) derived(f *Form) {
	each(&c.codec, &f.Terms, 4, c.reference)
	if optional(&c.codec, &f.Map) {
		c.matrix(&f.Map.Linear)
		c.point(&f.Map.Offset)
		c.bool(&f.Rigid)
	}
	if !c.check(len(f.Terms) > 0 && (f.Map != nil) == (f.Kind == Transformed), "a shape lacks its parts") || !c.reading {
		return
	}
	for _, term := range f.Terms {
		c.check(term.Convex(), "a part of a convex shape is not convex")
		c.fail(f.adopt(term))
	}
}

func (c *formCodec) user(f *Form) {
	c.string(&f.UserKey)
	if !c.check(f.UserKey != "" || c.digesting, "a custom shape has no key to be saved by") || !c.reading {
		return
	}
	found := false
	if c.custom != nil {
		f.User, found = c.custom(f.UserKey)
	}
	if !found || f.User == nil {
		c.fail(fmt.Errorf("the custom shape %q was not provided", f.UserKey))
	}
}

func (c *formCodec) compound(f *Form) {
	parts := f.Parts
	if c.reading {
		parts = &Parts{}
	}
	var read []Child
	each(&c.codec, &parts.Children, 65, func(slot **Child) {
		child := *slot
		if c.reading {
			child = &Child{}
		}
		c.int(&child.ID)
		c.reference(&child.Form)
		c.point(&child.Pose.Position)
		q := &child.Pose.Rotation
		c.floats(&q.X, &q.Y, &q.Z, &q.W)
		square := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}.LenSq() + float64(q.W*q.W)
		c.check(square == 0 || isUnit(square), "a child's rotation is not of length one")
		if optional(&c.codec, &child.Material) {
			c.material(child.Material)
		}
		if c.reading {
			read = append(read, *child)
		}
	})
	c.int(&parts.NextID)
	c.mass(&parts.tally.mass)
	c.floats(&parts.tally.inner, &parts.tally.outer, &parts.tally.peak)
	if c.err != nil || !c.reading {
		return
	}
	built, err := NewCompound(read, parts.NextID)
	if c.fail(err); err == nil {
		*f = *built
		f.Parts.tally = parts.tally
	}
}

func (c *formCodec) material(m *Material) {
	c.floats(&m.Friction, &m.Restitution)
	c.fail(m.Validate())
}

func (c *formCodec) surface(f *Form) {
	s := f.Surface
	var vertices []geom.Vec3
	var triangles [][3]int32
	if c.reading {
		s = &Surface{}
	} else {
		vertices, triangles = s.Vertices(), s.Triangles
	}
	switch {
	case optional(&c.codec, &s.Grid):
		if c.grid(s.Grid); c.reading && c.err == nil {
			vertices, triangles = s.Grid.triangulate()
		}
	case c.baked:
		c.packedVertices(&vertices)
		c.packedTriangles(&triangles, len(vertices))
	default:
		c.triangles(&vertices, &triangles)
	}
	each(&c.codec, &s.Materials, 16, c.material)
	words(&c.codec, &s.TriangleMaterials)
	c.fail(s.ValidateMaterials(len(triangles)))
	switch kind := f.Kind; {
	case !c.check(len(triangles) > 0 && (s.Grid != nil) == (kind == HeightField), "a mesh has no triangles"):
	case c.baked:
		if c.index(s, vertices, triangles); c.reading {
			f.Surface = s
		}
	case c.reading:
		s.Index = surface.New(vertices, triangles)
		*f = *NewMesh(s)
		f.Kind = kind
	}
}

func (c *formCodec) grid(grid *Grid) {
	columns := int32(grid.Columns)
	c.int(&columns)
	c.floats(&grid.Width, &grid.Depth)
	each(&c.codec, &grid.Heights, 8, c.float)
	if c.check(columns > 0, "a height field has no columns") && c.reading {
		grid.Columns, grid.Rows = int(columns), len(grid.Heights)/int(columns)
	}
	c.fail(grid.Validate())
}

func (c *formCodec) triangles(vertices *[]geom.Vec3, triangles *[][3]int32) {
	each(&c.codec, vertices, 24, c.point)
	each(&c.codec, triangles, 12, func(t *[3]int32) {
		for i := range t {
			c.int(&t[i])
			c.check(t[i] >= 0 && int(t[i]) < len(*vertices), "a triangle's corner is not a vertex")
		}
	})
}

func (c *formCodec) mesh(m *mesh.Mesh) {
	c.triangles(&m.Vertices, &m.Triangles)
	each(&c.codec, &m.Normals, 24, c.vector)
	each(&c.codec, &m.TexCoords, 16, func(v *geom.Vec2) { c.floats(&v.X, &v.Y) })
	each(&c.codec, &m.Colors, 16, c.color)
	each(&c.codec, &m.TriangleMaterials, 4, c.int)
	each(&c.codec, &m.Materials, 20, func(material *mesh.Material) {
		c.string(&material.Name)
		c.color(&material.Color)
	})
	if c.reading && c.err == nil {
		c.fail(m.Validate())
	}
}
