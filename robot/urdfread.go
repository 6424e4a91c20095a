package robot

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
	"github.com/scree3d/scree/internal/files/foreign"
	"github.com/scree3d/scree/mesh"
)

// maxTriangles is for a whole robot, counting a mesh each time that it is used.
const maxTriangles = 50_000_000

const xacroAdvice = "this is a xacro file, so expand it first with `xacro FILE > robot.urdf`"

// ReadOptions adjust [ReadURDF]. Nil or zero means the defaults.
type ReadOptions struct {
	_ [0]func()

	// PackagePath lists folders that are ROS packages or hold them, for "package://" names. The
	// folders above the URDF are searched after these.
	PackagePath []string
	// GLTFZUp takes glTF meshes in their own axes, as some viewers do. Otherwise they are turned from Y up, as by Drake and RViz.
	GLTFZUp bool
	// FS holds all the files. The default is the operating system's.
	FS fs.FS
}

// A Robot is a URDF file, with the meshes that it names.
type Robot struct {
	document *document
	folder   string
	links    []*link
	mujoco   *compiler
}

type link struct {
	*element
	label string
	// source is what the link looks like or, failing that, what it collides as.
	source     figures
	fromVisual bool
	// unread says why the visuals were of no use, if there are any.
	unread error
	// collisions are the link's own.
	collisions []collision
	// statedMass is negative if the file has none.
	statedMass float64
	frame      geom.Pose // of its inertial
	// isWeighed says that it is welded to a link with a stated mass, which stands for both.
	isWeighed bool

	collider *Body
	// replaced lists the collisions that the collider stands in for, and heirs has the one that each of its parts takes after.
	replaced, heirs []collision
	mass            *geom.MassProperties // if it is to be filled in
}

// An unsupportedError is geometry that is fair in a URDF, but cannot be read here.
type unsupportedError struct{ error }

// ReadURDF reads a robot and its visual meshes. Without [ReadOptions.FS], those may lie anywhere that the program can read.
// The file may have 64 MB and a million elements, nested 100 deep.
func ReadURDF(path string, options *ReadOptions) (*Robot, error) {
	f := options.finder(path)
	data, err := f.readText(path)
	if err != nil {
		return nil, err
	}
	return parseURDF(path, data, f, finder.read)
}

func (o *ReadOptions) finder(path string) finder {
	f := finder{folder: filepath.Dir(path)}
	if o != nil {
		f.packages, f.gltfZUp, f.fsys = o.PackagePath, o.GLTFZUp, o.FS
	}
	return f
}

type urdfReader struct {
	*document
	finder    finder
	readMesh  func(finder, string) (*mesh.Mesh, error)
	meshes    map[string]*mesh.Mesh
	triangles int
}

// parseRobot parses a URDF or an SRDF, as format says, as far as its XML.
func parseRobot(format, path string, data []byte) (*document, error) {
	d, err := parseDocument(path, data)
	if err != nil {
		return nil, err
	}
	if d.Root.Name != "robot" {
		if kind := foreign.ByContent(data); kind != nil {
			return nil, fmt.Errorf("%s: %w", path, kind)
		}
		return nil, d.errorAt(d.Root.Start, "%s starts with <robot>, not <%s>", format, d.Root.Name)
	}
	for _, e := range d.Elements {
		if strings.HasPrefix(e.Name, "xacro:") {
			return nil, d.errorAt(e.Start, "<%s>: %s", e.Name, xacroAdvice)
		}
	}
	return d, nil
}

func parseURDF(path string, data []byte, f finder, readMesh func(finder, string) (*mesh.Mesh, error)) (*Robot, error) {
	d, err := parseRobot("a URDF", path, data)
	if err != nil {
		return nil, err
	}
	f.mujoco = compilerOf(d, f)
	reader := urdfReader{document: d, finder: f, readMesh: readMesh, meshes: map[string]*mesh.Mesh{}}
	r := &Robot{document: d, folder: f.folder, mujoco: f.mujoco}
	for _, e := range d.Root.All("link") {
		l := &link{element: e, label: e.Value("name"), statedMass: -1}
		if l.label == "" {
			return nil, d.errorAt(e.Start, "<link> has no name")
		}
		if err := reader.inertial(l); err != nil {
			return nil, err
		}
		r.links = append(r.links, l)
	}
	if len(r.links) == 0 {
		return nil, d.errorAt(d.Root.Start, "the robot has no <link>")
	}
	r.markWeighed()
	for _, l := range r.links {
		if err := reader.geometry(l); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// markWeighed finds the links that fixed joints make one body with a link of stated mass. The world joins nothing.
func (r *Robot) markWeighed() {
	places, bodies := map[string]int32{}, disjoint.New(len(r.links))
	for i, l := range r.links {
		places[l.label] = int32(i)
	}
	delete(places, worldName)
	for _, joint := range r.document.Root.All("joint") {
		parent, hasParent := places[joint.Child("parent").Value("link")]
		child, hasChild := places[joint.Child("child").Value("link")]
		if joint.Value("type") == "fixed" && hasParent && hasChild {
			bodies.Unite(parent, child)
		}
	}
	hasMass := make([]bool, len(r.links))
	for i, l := range r.links {
		if l.statedMass > 0 {
			hasMass[bodies.Root(int32(i))] = true
		}
	}
	for i, l := range r.links {
		l.isWeighed = l.statedMass < 0 && hasMass[bodies.Root(int32(i))]
	}
}

// geometry reads what a link is to be made from.
func (r *urdfReader) geometry(l *link) (err error) {
	l.collisions = r.collisionsOf(l)
	l.source, err = r.figures(l.All("visual"))
	if errors.As(err, &unsupportedError{}) {
		l.unread, err = err, nil
	}
	if l.fromVisual = !l.source.empty(); err == nil && !l.fromVisual && (l.unread != nil || l.lacksInertia()) {
		if l.source, err = r.figures(l.All("collision")); errors.As(err, &unsupportedError{}) {
			if l.unread == nil {
				l.unread = err
			}
			err = nil
		}
	}
	return err
}

func (r *urdfReader) inertial(l *link) (err error) {
	inertial := l.Child("inertial")
	if inertial == nil {
		return nil
	}
	if mass := inertial.Child("mass"); mass != nil {
		value, err := r.sizes(mass, "value", 1)
		if err != nil {
			return err
		}
		l.statedMass = value[0]
	}
	l.frame, err = r.origin(inertial)
	return err
}

// lacksInertia reports whether there is something to fill in. A mass of 0 is a way to fix a link.
func (l *link) lacksInertia() bool {
	inertial := l.Child("inertial")
	return l.label != worldName && l.statedMass != 0 && !l.isWeighed && (inertial == nil || inertial.Child("inertia") == nil)
}

func (r *urdfReader) figures(elements []*element) (f figures, err error) {
	for _, e := range elements {
		geometry := e.Child("geometry")
		if geometry == nil || len(geometry.Children) == 0 {
			return figures{}, r.errorAt(e.Start, "<%s> has no geometry", e.Name)
		}
		pose, err := r.origin(e)
		if err != nil {
			return figures{}, err
		}
		if figure := geometry.Children[0]; figure.Name == "mesh" {
			m, err := r.mesh(figure, pose)
			if err != nil {
				return figures{}, err
			}
			f.meshes = append(f.meshes, m)
		} else if p, err := r.primitive(figure, pose); err != nil {
			return figures{}, err
		} else if p.Volume() > 0 { // one of no size is a common way to show nothing
			f.primitives = append(f.primitives, p)
		}
	}
	return f, nil
}

func vec3(values []float64) geom.Vec3 { return geom.Vec3{X: values[0], Y: values[1], Z: values[2]} }

func (d *document) origin(parent *element) (geom.Pose, error) {
	e := parent.Child("origin")
	if e == nil {
		return geom.Pose{}, nil
	}
	xyz, err := d.numbers(e, "xyz", 3, 0, 0, 0)
	if err != nil {
		return geom.Pose{}, err
	}
	if _, index := e.Attribute("quat_xyzw"); index >= 0 {
		rotation, err := d.quaternion(e)
		return geom.Pose{Position: vec3(xyz), Rotation: rotation}, err
	}
	rpy, err := d.numbers(e, "rpy", 3, 0, 0, 0)
	if err != nil {
		return geom.Pose{}, err
	}
	return geom.Pose{Position: vec3(xyz), Rotation: fromRollPitchYaw(vec3(rpy))}, nil
}

func (d *document) quaternion(origin *element) (geom.Quat, error) {
	q, err := d.numbers(origin, "quat_xyzw", 4)
	if _, index := origin.Attribute("rpy"); err == nil && index >= 0 {
		err = d.errorAt(origin.Start, "<origin> has both rpy and quat_xyzw: give one")
	} else if err == nil && slices.Equal(q, []float64{0, 0, 0, 0}) {
		err = d.errorAt(origin.Start, "a quat_xyzw of length 0 is no rotation; the identity is 0 0 0 1")
	}
	if err != nil {
		return geom.Quat{}, err
	}
	return geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}.Unit(), nil
}

// sizes reads numbers that must be there, and cannot be negative.
func (d *document) sizes(e *element, name string, count int) ([]float64, error) {
	values, err := d.numbers(e, name, count)
	if err == nil && slices.Min(values) < 0 {
		return nil, d.errorAt(e.Start, "the %s of <%s> is negative", name, e.Name)
	}
	return values, err
}

func (d *document) primitive(e *element, pose geom.Pose) (decompose.Primitive, error) {
	p := decompose.Primitive{Kind: decompose.Kind(e.Name), Pose: pose}
	switch p.Kind {
	case decompose.Box:
		size, err := d.sizes(e, "size", 3)
		if err == nil {
			p.HalfExtents = vec3(size).Scale(0.5)
		}
		return p, err
	case decompose.Cylinder, decompose.Capsule:
		length, err := d.sizes(e, "length", 1)
		if err != nil {
			return p, err
		}
		p.HalfHeight, p.Pose.Rotation = length[0]/2, pose.Rotation.Mul(yToZ)
	case decompose.Sphere:
	default:
		return p, unsupportedError{fmt.Errorf("<%s> is no geometry that can be read", e.Name)}
	}
	radius, err := d.sizes(e, "radius", 1)
	if err == nil {
		p.Radius = radius[0]
	}
	return p, err
}

// meshPlacement returns what takes a mesh's file to its link.
func (d *document) meshPlacement(e *element, pose geom.Pose) (geom.Affine, error) {
	count := 3
	if text, _ := e.Attribute("scale"); len(strings.Fields(text)) == 1 {
		count = 1
	}
	scale, err := d.numbers(e, "scale", count, 1, 1, 1)
	if err != nil {
		return geom.Affine{}, err
	}
	return pose.Affine().Mul(geom.Affine{Linear: geom.DiagonalMat3(vec3(slices.Repeat(scale, 3)))}), nil
}

func (r *urdfReader) mesh(e *element, pose geom.Pose) (*mesh.Mesh, error) {
	placement, err := r.meshPlacement(e, pose)
	if err != nil {
		return nil, err
	}
	name, _ := e.Attribute("filename")
	m := r.meshes[name]
	if m == nil {
		m, err = r.readMesh(r.finder, name)
		if kind := foreign.ByName(name); err != nil && kind != nil {
			err = fmt.Errorf("%s: %w", name, kind) // Finding it would not help.
		}
		if _, isForeign := errors.AsType[*foreign.Error](err); isForeign {
			return nil, unsupportedError{err}
		} else if err != nil {
			return nil, r.errorAt(e.Start, "%w", err)
		}
		r.meshes[name] = m
	}
	if r.triangles += len(m.Triangles); r.triangles > maxTriangles {
		return nil, r.errorAt(e.Start, "the robot has over %d triangles, which is the limit", maxTriangles)
	}
	return m.Transformed(placement), nil
}
