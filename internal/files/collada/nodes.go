package collada

import (
	"cmp"
	"math"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/files/blueprint"
)

// scene returns a node whose children are the top ones. A document with no scene is a library, and shows each geometry.
func (r *reader) scene() *blueprint.Node {
	scene := r.Root.Find("visual_scene")
	if instance := r.Root.Child("scene", "instance_visual_scene"); instance != nil {
		scene = r.follow(instance, "url", "visual_scene")
	}
	top := &blueprint.Node{}
	for _, e := range scene.All("node") {
		top.Add(r.node(e, 0))
	}
	if scene.Child("node") == nil {
		for _, library := range r.Root.All("library_geometries") {
			for _, geometry := range library.All("geometry") {
				top.Add(&blueprint.Node{Mesh: r.mesh(geometry, nil)})
			}
		}
	}
	return top
}

func nameOf(e *element) string { return cmp.Or(e.Value("name"), e.Value("id")) }

func (r *reader) node(e *element, depth int) *blueprint.Node {
	switch known, seen := r.nodes[e]; {
	case known != nil:
		return known
	case seen:
		r.fail(e, "the node %q holds an instance of itself", nameOf(e))
	case depth > blueprint.MaxDepth:
		r.fail(e, "nodes are nested over %d deep, which is the limit", blueprint.MaxDepth)
	}
	if r.err != nil {
		return &blueprint.Node{}
	}
	r.nodes[e] = nil
	n := &blueprint.Node{Name: nameOf(e)}
	for _, child := range e.Children {
		switch child.Name {
		case "matrix", "translate", "rotate", "scale", "lookat", "skew":
			if step := r.transform(child); n.Matrix == nil {
				n.Matrix = &step
			} else {
				*n.Matrix = n.Matrix.Mul(step)
			}
		case "node":
			n.Add(r.node(child, depth+1))
		case "instance_node":
			if used := r.follow(child, "url", "node"); used != nil {
				n.Add(r.node(used, depth+1))
			}
		case "instance_geometry", "instance_controller":
			if shown := r.instance(child); n.Mesh == nil && shown.Matrix == nil {
				n.Mesh = shown.Mesh
			} else {
				n.Add(shown)
			}
		}
	}
	r.nodes[e] = n
	return n
}

// instance returns a node for the geometry that an element shows, through any controllers.
func (r *reader) instance(e *element) *blueprint.Node {
	const mostControllers = 8
	n, target := &blueprint.Node{}, r.follow(e, "url", strings.TrimPrefix(e.Name, "instance_"))
	for range mostControllers {
		control := cmp.Or(target.Child("skin"), target.Child("morph"))
		if control == nil {
			break
		}
		if shape := control.Child("bind_shape_matrix"); shape != nil {
			n.Matrix = new(r.transform(shape))
		}
		target = r.follow(control, "source", "geometry", "controller")
	}
	n.Mesh = r.mesh(target, e.Child("bind_material", "technique_common"))
	return n
}

func (r *reader) transform(e *element) geom.Affine {
	switch e.Name {
	case "translate":
		return geom.Affine{Linear: geom.IdentityMat3(), Offset: vec3(r.exactly(3, e))}
	case "scale":
		return geom.Affine{Linear: geom.DiagonalMat3(vec3(r.exactly(3, e)))}
	case "rotate":
		v := r.exactly(4, e)
		return geom.Affine{Linear: rotation(vec3(v).Unit(), v[3])}
	case "lookat":
		v := r.exactly(9, e)
		back := vec3(v).Sub(vec3(v[3:])).Unit()
		right := vec3(v[6:]).Cross(back).Unit()
		return geom.Affine{Linear: geom.Mat3{X: right, Y: back.Cross(right), Z: back}.Transpose(), Offset: vec3(v)}
	case "skew":
		v := r.exactly(7, e)
		return geom.Affine{Linear: skew(v[0], vec3(v[1:]), vec3(v[4:]).Unit())}
	}
	v := r.exactly(16, e)
	return geom.Affine{Linear: geom.Mat3{X: vec3(v), Y: vec3(v[4:]), Z: vec3(v[8:])}, Offset: geom.Vec3{X: v[3], Y: v[7], Z: v[11]}}
}

// sinCos is exact at right angles, so that parts which are turned by them still meet.
func sinCos(degrees float64) (sin, cos float64) {
	degrees = math.Mod(degrees, 360)
	if sin, cos = fmath.SinCos(degrees / 180 * math.Pi); math.Mod(degrees, 90) == 0 {
		return math.Round(sin), math.Round(cos)
	}
	return sin, cos
}

func rotation(axis geom.Vec3, degrees float64) geom.Mat3 {
	if axis == (geom.Vec3{}) {
		return geom.IdentityMat3()
	}
	sin, cos := sinCos(degrees)
	crossing := geom.Mat3{X: geom.Vec3{Y: -axis.Z, Z: axis.Y}, Y: geom.Vec3{X: axis.Z, Z: -axis.X}, Z: geom.Vec3{X: -axis.Y, Y: axis.X}}
	return geom.IdentityMat3().Scale(cos).Add(crossing.Scale(sin)).Add(axis.Outer(axis).Scale(1 - cos))
}

// skew is RenderMan's: it shifts points along one direction, by as much as turns another through an angle.
func skew(degrees float64, turned, along geom.Vec3) geom.Mat3 {
	across := turned.AddScaled(along, -turned.Dot(along)).Unit()
	sin, cos := sinCos(degrees)
	x, y := turned.Dot(across), turned.Dot(along)
	shift := (float64(x*sin)+float64(y*cos))/(float64(x*cos)-float64(y*sin)) - y/x
	if math.IsNaN(shift) || math.IsInf(shift, 0) {
		return geom.IdentityMat3()
	}
	return geom.IdentityMat3().Add(along.Outer(across).Scale(shift))
}
