package robot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/textfile"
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
}

// A Robot is a URDF file, with the meshes that it names.
type Robot struct {
	document *document
	folder   string
	links    []*link
}

type link struct {
	*element
	label string
	// source is what the link looks like or, failing that, what it collides as.
	source     figures
	fromVisual bool
	// unread says why the visuals were of no use, if there are any.
	unread error
	// statedMass is negative if the file has none.
	statedMass float64
	frame      geom.Pose // of its inertial

	collider *Body
	mass     *geom.MassProperties // if it is to be filled in
}

// An unsupportedError is geometry that is fair in a URDF, but cannot be read here.
type unsupportedError struct{ what string }

func (e unsupportedError) Error() string { return e.what + " cannot be read" }

// ReadURDF reads a robot and its visual meshes. Those may lie anywhere that the program can read.
// The file may have 64 MB and a million elements, nested 100 deep.
func ReadURDF(path string, options *ReadOptions) (*Robot, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s: the file has over %d MB, which is the limit", path, maxFileSize>>20)
	}
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	f := finder{folder: filepath.Dir(path)}
	if options != nil {
		f.packages = options.PackagePath
	}
	return parseURDF(path, data, f.folder, f.read)
}

type urdfReader struct {
	*document
	readMesh  func(name string) (*mesh.Mesh, error)
	meshes    map[string]*mesh.Mesh
	triangles int
}

func parseURDF(path string, data []byte, folder string, readMesh func(string) (*mesh.Mesh, error)) (*Robot, error) {
	d, err := parseDocument(path, data)
	if err != nil {
		return nil, err
	}
	if d.root.name != "robot" {
		return nil, d.errorAt(d.root.start, "a URDF starts with <robot>, not <%s>", d.root.name)
	}
	for _, e := range d.elements {
		if strings.HasPrefix(e.name, "xacro:") {
			return nil, d.errorAt(e.start, "<%s>: %s", e.name, xacroAdvice)
		}
	}
	reader := urdfReader{document: d, readMesh: readMesh, meshes: map[string]*mesh.Mesh{}}
	r := &Robot{document: d, folder: folder}
	for _, e := range d.root.all("link") {
		l, err := reader.link(e)
		if err != nil {
			return nil, err
		}
		r.links = append(r.links, l)
	}
	if len(r.links) == 0 {
		return nil, d.errorAt(d.root.start, "the robot has no <link>")
	}
	return r, nil
}

func (r *urdfReader) link(e *element) (l *link, err error) {
	l = &link{element: e, statedMass: -1}
	if l.label, _ = e.attribute("name"); l.label == "" {
		return nil, r.errorAt(e.start, "<link> has no name")
	}
	if err := r.inertial(l); err != nil {
		return nil, err
	}
	l.source, err = r.figures(e.all("visual"))
	if errors.As(err, &unsupportedError{}) {
		l.unread, err = err, nil
	}
	if l.fromVisual = !l.source.empty(); err == nil && !l.fromVisual && (l.unread != nil || l.lacksInertia()) {
		if l.source, err = r.figures(e.all("collision")); errors.As(err, &unsupportedError{}) {
			if l.unread == nil {
				l.unread = err
			}
			err = nil
		}
	}
	return l, err
}

func (r *urdfReader) inertial(l *link) (err error) {
	inertial := l.child("inertial")
	if inertial == nil {
		return nil
	}
	if mass := inertial.child("mass"); mass != nil {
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
	inertial := l.child("inertial")
	return l.label != worldName && l.statedMass != 0 && (inertial == nil || inertial.child("inertia") == nil)
}

func (r *urdfReader) figures(elements []*element) (f figures, err error) {
	for _, e := range elements {
		geometry := e.child("geometry")
		if geometry == nil || len(geometry.children) == 0 {
			return figures{}, r.errorAt(e.start, "<%s> has no geometry", e.name)
		}
		pose, err := r.origin(e)
		if err != nil {
			return figures{}, err
		}
		if figure := geometry.children[0]; figure.name == "mesh" {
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

func (r *urdfReader) origin(parent *element) (geom.Pose, error) {
	e := parent.child("origin")
	if e == nil {
		return geom.Pose{}, nil
	}
	xyz, err := r.numbers(e, "xyz", 3, 0, 0, 0)
	if err != nil {
		return geom.Pose{}, err
	}
	rpy, err := r.numbers(e, "rpy", 3, 0, 0, 0)
	if err != nil {
		return geom.Pose{}, err
	}
	return geom.Pose{Position: vec3(xyz), Rotation: fromRollPitchYaw(vec3(rpy))}, nil
}

// sizes reads numbers that must be there, and cannot be negative.
func (r *urdfReader) sizes(e *element, name string, count int) ([]float64, error) {
	values, err := r.numbers(e, name, count)
	if err == nil && slices.Min(values) < 0 {
		return nil, r.errorAt(e.start, "the %s of <%s> is negative", name, e.name)
	}
	return values, err
}

func (r *urdfReader) primitive(e *element, pose geom.Pose) (decompose.Primitive, error) {
	p := decompose.Primitive{Kind: decompose.Kind(e.name), Pose: pose}
	switch p.Kind {
	case decompose.Box:
		size, err := r.sizes(e, "size", 3)
		if err == nil {
			p.HalfExtents = vec3(size).Scale(0.5)
		}
		return p, err
	case decompose.Cylinder, decompose.Capsule:
		length, err := r.sizes(e, "length", 1)
		if err != nil {
			return p, err
		}
		p.HalfHeight, p.Pose.Rotation = length[0]/2, pose.Rotation.Mul(yToZ)
	case decompose.Sphere:
	default:
		return p, unsupportedError{"<" + e.name + ">"}
	}
	radius, err := r.sizes(e, "radius", 1)
	if err == nil {
		p.Radius = radius[0]
	}
	return p, err
}

func (r *urdfReader) mesh(e *element, pose geom.Pose) (*mesh.Mesh, error) {
	count := 3
	if text, _ := e.attribute("scale"); len(strings.Fields(text)) == 1 {
		count = 1
	}
	scale, err := r.numbers(e, "scale", count, 1, 1, 1)
	if err != nil {
		return nil, err
	}
	name, _ := e.attribute("filename")
	if slices.Contains([]string{".dae", ".fbx", ".3ds", ".wrl", ".vtk", ".usd", ".usda", ".mesh"}, strings.ToLower(filepath.Ext(name))) {
		return nil, unsupportedError{"the format of " + name}
	}
	m := r.meshes[name]
	if m == nil {
		if m, err = r.readMesh(name); err != nil {
			return nil, r.errorAt(e.start, "%w", err)
		}
		r.meshes[name] = m
	}
	if r.triangles += len(m.Triangles); r.triangles > maxTriangles {
		return nil, r.errorAt(e.start, "the robot has over %d triangles, which is the limit", maxTriangles)
	}
	return m.Transformed(pose.Affine().Mul(geom.Affine{Linear: geom.DiagonalMat3(vec3(slices.Repeat(scale, 3)))})), nil
}
