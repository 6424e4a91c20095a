package robot

import (
	"fmt"
	"maps"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/spelling"
)

// semantics is what an SRDF adds to a model.
type semantics struct {
	given bool
	// groups lists coordinates, in order.
	groups map[string][]int
	states map[string][]float64
	// collides has the pairs of links that the file speaks of, the lower first. Others collide unless one of the two is excused.
	collides map[[2]int]bool
	excused  map[int]bool
}

// Groups returns the names of the SRDF's groups, sorted.
func (m *Model) Groups() []string { return slices.Sorted(maps.Keys(m.semantics.groups)) }

// Group returns the coordinates of one of the SRDF's groups.
func (m *Model) Group(name string) ([]int, error) {
	if group, ok := m.semantics.groups[name]; ok {
		return slices.Clone(group), nil
	}
	return nil, m.notInSRDF("group", name, m.Groups())
}

// States returns the names of the SRDF's group states, sorted.
func (m *Model) States() []string { return slices.Sorted(maps.Keys(m.semantics.states)) }

// State returns a new configuration: the neutral one, changed by every group state of the SRDF that has a name.
func (m *Model) State(name string) ([]float64, error) {
	if state, ok := m.semantics.states[name]; ok {
		return slices.Clone(state), nil
	}
	return nil, m.notInSRDF("state", name, m.States())
}

func (m *Model) notInSRDF(kind, name string, known []string) error {
	if !m.semantics.given {
		return fmt.Errorf("there is no %s %q, since the robot has no SRDF", kind, name)
	}
	return spelling.Unknown(kind, name, known)
}

// MayCollide reports whether it matters that two links meet. It does not if they are welded together, or the SRDF says
// so. With no SRDF, it does not if a joint is between them, or several with no collision shape on the way.
func (m *Model) MayCollide(a, b int) bool {
	if m.checkLink(a) != nil || m.checkLink(b) != nil || m.tree.Links[a].Body == m.tree.Links[b].Body {
		return false
	}
	s := &m.semantics
	if !s.given {
		first, second := m.tree.Links[a].Body, m.tree.Links[b].Body
		return m.solidAbove[first] != second && m.solidAbove[second] != first
	}
	if collides, stated := s.collides[[2]int{min(a, b), max(a, b)}]; stated {
		return collides
	}
	return !s.excused[a] && !s.excused[b]
}

// findNeighbours notes, for each body, the nearest above it that has a collision shape.
func (m *Model) findNeighbours() {
	solid := make([]bool, len(m.tree.Bodies))
	for i, l := range m.tree.Links {
		solid[l.Body] = solid[l.Body] || len(m.geometry.links[i].collisions) > 0
	}
	m.solidAbove = make([]int, len(solid))
	for i, b := range m.tree.Bodies {
		if m.solidAbove[i] = b.Parent; !solid[b.Parent] {
			m.solidAbove[i] = m.solidAbove[b.Parent]
		}
	}
}

// An srdfReader passes over the names that the robot lacks, as ROS does: one SRDF often serves several URDFs.
type srdfReader struct {
	*document
	*Model
	// virtual has the names of the joints that tie the robot to the world.
	virtual map[string]bool
}

func (m *Model) readSemantics(d *document) error {
	if e := d.Root.Child("link"); e != nil {
		return d.errorAt(e.Start, "this is a URDF, and not an SRDF")
	}
	r := srdfReader{d, m, map[string]bool{"root_joint": true}}
	s := &m.semantics
	*s = semantics{true, map[string][]int{}, map[string][]float64{}, map[[2]int]bool{}, map[int]bool{}}
	for _, e := range d.Root.All("virtual_joint") {
		r.virtual[e.Value("name")] = true
	}
	for _, e := range d.Root.All("group") {
		r.readGroup(e, 0)
	}
	for _, e := range d.Root.Children {
		switch e.Name {
		case "group_state":
			if err := r.readState(e); err != nil {
				return err
			}
		case "disable_default_collisions":
			if link, ok := r.link(e, "link"); ok {
				s.excused[link] = true
			}
		case "disable_collisions", "enable_collisions":
			a, hasA := r.link(e, "link1")
			b, hasB := r.link(e, "link2")
			if collides, stated := s.collides[[2]int{min(a, b), max(a, b)}]; hasA && hasB && (collides || !stated) {
				s.collides[[2]int{min(a, b), max(a, b)}] = e.Name == "enable_collisions"
			}
		}
	}
	return nil
}

func (r *srdfReader) passOver(e *element, kind, name string) {
	r.problems = append(r.problems, r.problemAt(e, UnknownName, "there is no %s %q", kind, name))
}

func (r *srdfReader) link(e *element, attribute string) (int, bool) {
	link, ok := r.linkPlaces[e.Value(attribute)]
	if !ok {
		r.passOver(e, "link", e.Value(attribute))
	}
	return link, ok
}

func (r *srdfReader) joint(e *element) *JointInfo {
	j := r.jointNamed(e.Value("name"))
	if j == nil && !r.virtual[e.Value("name")] {
		r.passOver(e, "joint", e.Value("name"))
	}
	return j
}

func (r *srdfReader) readGroup(group *element, depth int) []int {
	name := group.Value("name")
	if known, ok := r.semantics.groups[name]; ok || depth > maxDepth {
		return known
	}
	r.semantics.groups[name] = nil // for a group that holds itself
	members := []int{}
	add := func(j *JointInfo) {
		for k := 0; j != nil && k < len(j.freedoms()); k++ {
			members = append(members, j.Coordinate+k)
		}
	}
	for _, e := range group.Children {
		switch e.Name {
		case "joint":
			add(r.joint(e))
		case "link":
			if link, ok := r.link(e, "name"); ok && r.links[link].Joint >= 0 {
				add(&r.joints[r.links[link].Joint])
			}
		case "chain":
			base, hasBase := r.link(e, "base_link")
			tip, hasTip := r.link(e, "tip_link")
			for hasBase && hasTip && base != tip { // The later of two links is never above the other.
				base, tip = min(base, tip), max(base, tip)
				j := &r.joints[r.links[tip].Joint]
				add(j)
				tip = j.Parent
			}
		case "group":
			all := r.Root.All("group")
			if i := slices.IndexFunc(all, func(other *element) bool { return other.Value("name") == e.Value("name") }); i >= 0 {
				members = append(members, r.readGroup(all[i], depth+1)...)
			} else {
				r.passOver(e, "group", e.Value("name"))
			}
		}
	}
	slices.Sort(members)
	r.semantics.groups[name] = slices.Compact(members)
	return r.semantics.groups[name]
}

func (r *srdfReader) readState(state *element) error {
	name := state.Value("name")
	if r.semantics.states[name] == nil {
		r.semantics.states[name] = r.Neutral()
	}
	for _, e := range state.All("joint") {
		j := r.joint(e)
		if j == nil || j.Mimic || j.Type == Fixed {
			continue
		}
		count := len(j.freedoms())
		if j.Type == Floating {
			count++ // It is given with a quaternion.
		}
		values, err := r.numbers(e, "value", count)
		if err != nil {
			return err
		}
		if j.Type == Floating {
			angles := rollPitchYaw(geom.Quat{X: values[3], Y: values[4], Z: values[5], W: values[6]}.Unit())
			values = append(values[:3], angles.Z, angles.Y, angles.X)
		}
		copy(r.semantics.states[name][j.Coordinate:], values)
	}
	return nil
}
