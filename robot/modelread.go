package robot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/base/spelling"
	"github.com/scree3d/scree/internal/motion/limits"
)

// Limits on a model. Its mass matrix and its pairs of links grow as their squares.
const (
	maxLinks        = 4096
	maxMovingJoints = 1024
)

// ReadModel reads a robot from a URDF. It refuses a file whose meaning is in doubt, and lists lesser faults
// in [Model.Problems]. Meshes are read when they are first needed.
func ReadModel(path string, options *ModelOptions) (*Model, error) {
	o := optional.Or(options, ModelOptions{})
	gravity := optional.Or(o.Gravity, geom.Vec3{Z: -9.81})
	if err := limits.CheckVector("gravity", gravity, maxValue); err != nil {
		return nil, err
	}
	f := o.finder(path)
	d, err := f.readRobot("a URDF", path)
	if err != nil {
		return nil, err
	}
	f.mujoco = compilerOf(d, f)
	r := modelReader{document: d, Model: &Model{name: d.Root.Value("name"), linkPlaces: map[string]int{}, builds: map[build][]part{}, geometry: &geometry{document: d, finder: f}}}
	if err := r.read(o.Floating); err != nil {
		return nil, err
	}
	if err := r.buildTree(gravity); err != nil {
		return nil, err
	}
	r.findNeighbours()
	r.findWelds()
	r.reviewMasses()
	if o.SRDF != "" {
		if d, err = f.readRobot("an SRDF", o.SRDF); err == nil {
			err = r.readSemantics(d)
		}
		if err != nil {
			return nil, err
		}
	}
	return r.Model, nil
}

func (f finder) readRobot(format, path string) (*document, error) {
	text, err := f.readText(path)
	if err != nil {
		return nil, err
	}
	return parseRobot(format, path, text)
}

type modelReader struct {
	*document
	*Model
	// linkElements and jointElements are in the model's order. The joint of a floating root has its link's.
	linkElements, jointElements []*element
}

func (r *modelReader) note(e *element, kind ProblemKind, format string, args ...any) {
	r.problems = append(r.problems, r.problemAt(e, kind, format, args...))
}

// named returns the root's children of one kind by name.
func (r *modelReader) named(kind string) (map[string]*element, error) {
	found := map[string]*element{}
	for _, e := range r.Root.All(kind) {
		switch name := e.Value("name"); {
		case name == "":
			return nil, r.errorAt(e.Start, "<%s> has no name", kind)
		case found[name] != nil:
			return nil, r.errorAt(e.Start, "there are two %ss called %q; the other is on line %d", kind, name, r.Line(found[name].Start))
		case len(found) == maxLinks:
			return nil, r.errorAt(e.Start, "the robot has over %d %ss, which is the limit", maxLinks, kind)
		default:
			found[name] = e
		}
	}
	return found, nil
}

// read checks that the joints make one tree of the links, and reads both from its root.
func (r *modelReader) read(floating bool) error {
	links, errLinks := r.named("link")
	joints, errJoints := r.named("joint")
	if err := cmp.Or(errLinks, errJoints); err != nil {
		return err
	}
	r.geometry.readMaterials(r.note)
	if len(links) == 0 {
		return r.errorAt(r.Root.Start, "the robot has no <link>")
	}
	if r.name == "" {
		r.note(r.Root, Nonstandard, "<robot> has no name")
	}
	if version := r.Root.Value("version"); version != "" && !slices.Contains([]string{"1.0", "1.1", "1.2"}, version) {
		r.note(r.Root, Nonstandard, "%q is not a known version of URDF", version)
	}
	below, root, err := r.findRoot(links)
	if err != nil {
		return err
	}
	if floating {
		if e := joints[rootJoint]; e != nil {
			return r.errorAt(e.Start, "a joint is called %q, which is the name of a floating root's", rootJoint)
		}
		r.joints, r.jointElements = []JointInfo{{Name: rootJoint, Type: Floating, Parent: -1, Limits: unlimited, Multiplier: 1}}, []*element{root}
	}
	var descend func(link *element) error
	descend = func(link *element) error {
		place := len(r.links)
		err := r.readLink(link)
		for _, joint := range below[link] {
			if err == nil {
				err = r.readJoint(joint, place)
			}
			if err == nil {
				err = descend(links[joint.Child("child").Value("link")])
			}
		}
		return err
	}
	if err := descend(root); err != nil {
		return err
	}
	for _, e := range r.Root.All("link") {
		if _, reached := r.linkPlaces[e.Value("name")]; !reached {
			return r.errorAt(e.Start, "link %q is on a loop of joints, or hangs from one: a URDF must be a tree", e.Value("name"))
		}
	}
	return nil
}

const rootJoint = "root"

// findRoot returns the joints below each link, and the one link that is no joint's child.
func (r *modelReader) findRoot(links map[string]*element) (below map[*element][]*element, root *element, err error) {
	below, above := map[*element][]*element{}, map[*element]*element{}
	for _, joint := range r.Root.All("joint") {
		var ends [2]*element
		for i, side := range [2]string{"parent", "child"} {
			name := joint.Child(side).Value("link")
			if ends[i] = links[name]; name == "" {
				return nil, nil, r.errorAt(joint.Start, "joint %q has no <%s link=...>", joint.Value("name"), side)
			} else if ends[i] == nil {
				known := namesOf(r.Root.All("link"), func(e *element) string { return e.Value("name") })
				return nil, nil, r.errorAt(joint.Child(side).Start, "joint %q: %w", joint.Value("name"), spelling.Unknown("link", name, known))
			}
		}
		if other := above[ends[1]]; other != nil {
			return nil, nil, r.errorAt(joint.Start, "link %q is the child of both %q and %q: a URDF must be a tree", ends[1].Value("name"), other.Value("name"), joint.Value("name"))
		}
		below[ends[0]], above[ends[1]] = append(below[ends[0]], joint), joint
	}
	for _, e := range r.Root.All("link") {
		if above[e] == nil && root != nil {
			return nil, nil, r.errorAt(e.Start, "links %q and %q are both roots: one of them needs a joint to a parent", root.Value("name"), e.Value("name"))
		} else if above[e] == nil {
			root = e
		}
	}
	if root == nil {
		return nil, nil, r.errorAt(r.Root.Start, "every link is the child of a joint, so there is a loop: a URDF must be a tree")
	}
	return below, root, nil
}

func (r *modelReader) readLink(e *element) error {
	l := LinkInfo{Name: e.Value("name"), Joint: len(r.joints) - 1}
	if inertial := e.Child("inertial"); inertial != nil {
		var err error
		if l.Mass, err = r.readInertial(l.Name, inertial); err != nil {
			return err
		}
	}
	r.linkPlaces[l.Name], r.links, r.linkElements = len(r.links), append(r.links, l), append(r.linkElements, e)
	return r.geometry.readLink(e, r.note)
}

func (r *modelReader) readInertial(link string, e *element) (mass geom.MassProperties, err error) {
	if e.Child("mass") == nil || e.Child("inertia") == nil {
		r.note(e, Nonstandard, "the <inertial> of link %q needs both <mass> and <inertia>; what it lacks counts as 0", link)
	}
	if stated := e.Child("mass"); stated != nil {
		value, err := r.sizes(stated, "value", 1)
		if err != nil {
			return mass, err
		}
		mass.Mass = value[0]
	}
	if stated := e.Child("inertia"); stated != nil {
		i := &mass.Inertia
		if err := cmp.Or(
			r.number(stated, "ixx", &i.X.X), r.number(stated, "iyy", &i.Y.Y), r.number(stated, "izz", &i.Z.Z),
			r.number(stated, "ixy", &i.X.Y), r.number(stated, "ixz", &i.X.Z), r.number(stated, "iyz", &i.Y.Z),
		); err != nil {
			return mass, err
		}
		i.Y.X, i.Z.X, i.Z.Y = i.X.Y, i.X.Z, i.Y.Z
		r.require(stated, fmt.Sprintf("link %q", link), "it counts as 0", "ixx", "ixy", "ixz", "iyy", "iyz", "izz")
	}
	frame, err := r.origin(e)
	return mass.Moved(frame), err
}

// number reads an attribute, if there is one.
func (d *document) number(e *element, name string, to *float64) error {
	values, err := d.numbers(e, name, 1, *to)
	if err == nil {
		*to = values[0]
	}
	return err
}

// require notes the attributes that urdfdom insists on, and an element lacks.
func (r *modelReader) require(e *element, owner, instead string, names ...string) {
	for _, name := range names {
		if _, index := e.Attribute(name); index < 0 && e != nil {
			r.note(e, Nonstandard, "the <%s> of %s has no %s; %s", e.Name, owner, name, instead)
		}
	}
}

var (
	jointTypes = []string{string(Revolute), string(Continuous), string(Prismatic), string(Fixed), string(Floating), string(Planar)}
	unlimited  = Limits{Lower: math.Inf(-1), Upper: math.Inf(1), Velocity: math.Inf(1), Effort: math.Inf(1)}
)

func (r *modelReader) readJoint(e *element, parent int) (err error) {
	j := JointInfo{Name: e.Value("name"), Type: JointType(e.Value("type")), Parent: parent, Child: len(r.links), Limits: unlimited, Multiplier: 1}
	if j.Type == "" {
		return r.errorAt(e.Start, "joint %q has no type", j.Name)
	} else if !slices.Contains(jointTypes, string(j.Type)) {
		return r.errorAt(e.Start, "joint %q: %w", j.Name, spelling.Unknown("type", string(j.Type), jointTypes))
	}
	if j.Origin, err = r.origin(e); err != nil {
		return err
	}
	if j.Type != Fixed && j.Type != Floating {
		err = cmp.Or(r.readAxis(&j, e.Child("axis")), r.readDynamics(&j, e.Child("dynamics")))
	}
	if j.isSimple() {
		err = cmp.Or(err, r.readLimits(&j, e))
	}
	if dynamics := e.Child("dynamics"); dynamics != nil && dynamics.Value("damping")+dynamics.Value("friction") == "" {
		r.note(dynamics, Nonstandard, "the <dynamics> of joint %q has neither damping nor friction", j.Name)
	}
	r.require(e.Child("limit"), fmt.Sprintf("joint %q", j.Name), "it counts as having no such limit", "effort", "velocity")
	r.require(e.Child("safety_controller"), fmt.Sprintf("joint %q", j.Name), "it is not used here", "k_velocity")
	r.joints, r.jointElements = append(r.joints, j), append(r.jointElements, e)
	return err
}

// isSimple reports whether the joint has just one freedom.
func (j *JointInfo) isSimple() bool {
	return j.Type == Revolute || j.Type == Continuous || j.Type == Prismatic
}

func (r *modelReader) readAxis(j *JointInfo, e *element) error {
	axis, err := r.numbers(e, "xyz", 3, 1, 0, 0)
	if err != nil {
		return err
	}
	if j.Axis = vec3(axis).Unit(); j.Axis == (geom.Vec3{}) {
		return r.errorAt(e.Start, "the axis of joint %q is zero", j.Name)
	}
	return nil
}

func (r *modelReader) readDynamics(j *JointInfo, e *element) error {
	err := cmp.Or(r.number(e, "damping", &j.Damping), r.number(e, "friction", &j.Friction))
	if err == nil && min(j.Damping, j.Friction) < 0 {
		return r.errorAt(e.Start, "the damping or friction of joint %q is negative", j.Name)
	}
	return err
}

// asGoodAsNone is how large a number is that exporters write for no limit.
const asGoodAsNone = 1e9

// limit is [document.number] for one that may be as large as any.
func (d *document) limit(e *element, name string, to *float64) error {
	if x, _ := strconv.ParseFloat(strings.TrimSpace(e.Value(name)), 64); math.Abs(x) > asGoodAsNone { // One that overflows is infinite.
		*to = x
		return nil
	}
	return d.number(e, name, to)
}

func (r *modelReader) readLimits(j *JointInfo, joint *element) error {
	e := joint.Child("limit")
	if e == nil && j.Type != Continuous {
		return r.errorAt(joint.Start, "the %s joint %q has no <limit>; one that turns without end has the type %q", j.Type, j.Name, Continuous)
	} else if e == nil {
		return nil
	}
	var l Limits
	if err := cmp.Or(r.limit(e, "lower", &l.Lower), r.limit(e, "upper", &l.Upper), r.limit(e, "velocity", &l.Velocity), r.limit(e, "effort", &l.Effort)); err != nil {
		return err
	}
	for _, bound := range [2]struct {
		name      string
		value, to *float64
	}{{"effort", &l.Effort, &j.Effort}, {"velocity", &l.Velocity, &j.Velocity}} {
		if *bound.value > 0 && *bound.value < asGoodAsNone {
			*bound.to = *bound.value
		} else if *bound.value <= 0 && e.Value(bound.name) != "" && joint.Child("mimic") == nil {
			r.note(e, OddLimits, "the %s limit of joint %q is %v, which is taken for no limit", bound.name, j.Name, *bound.value)
		}
	}
	switch {
	case j.Type == Continuous:
	case l.Lower > l.Upper:
		r.note(e, OddLimits, "the limits of joint %q run from %v down to %v, which is taken for no limits", j.Name, l.Lower, l.Upper)
	default:
		if l.Lower == l.Upper && joint.Child("mimic") == nil {
			r.note(e, OddLimits, "joint %q cannot move, as both its limits are %v", j.Name, l.Lower)
		}
		if l.Lower > -asGoodAsNone {
			j.Lower = l.Lower
		}
		if l.Upper < asGoodAsNone {
			j.Upper = l.Upper
		}
		if l.Lower > asGoodAsNone || l.Upper < -asGoodAsNone {
			return r.errorAt(e.Start, "the limits of joint %q are beyond %g", j.Name, asGoodAsNone)
		}
	}
	return nil
}
