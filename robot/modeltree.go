package robot

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/spelling"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/robots/multibody"
)

// A freedom is one of the moves or turns that, in order, make up a joint.
type freedom struct {
	suffix string
	axis   geom.Vec3
	slides bool
}

func (j *JointInfo) freedoms() []freedom {
	x, y, z := geom.Vec3{X: 1}, geom.Vec3{Y: 1}, geom.Vec3{Z: 1}
	switch j.Type {
	case Fixed:
		return nil
	case Planar:
		plane := j.plane()
		return []freedom{{".x", plane.Rotate(x), true}, {".y", plane.Rotate(y), true}, {".angle", j.Axis, false}}
	case Floating:
		return []freedom{{".x", x, true}, {".y", y, true}, {".z", z, true}, {".yaw", z, false}, {".pitch", y, false}, {".roll", x, false}}
	}
	return []freedom{{"", j.Axis, j.Type == Prismatic}}
}

// plane returns the axes of a planar joint.
func (j *JointInfo) plane() geom.Quat { return geom.QuatBetween(geom.Vec3{Z: 1}, j.Axis) }

// buildTree numbers the coordinates, and makes the bodies that they move.
func (r *modelReader) buildTree(gravity geom.Vec3) error {
	leaders, err := r.readMimics()
	if err != nil {
		return err
	}
	if err := r.numberCoordinates(); err != nil {
		return err
	}
	t := multibody.New(gravity)
	for _, c := range r.coordinates {
		t.Ranges = append(t.Ranges, multibody.Range{Lower: c.Lower, Upper: c.Upper, Periodic: c.Angular})
	}
	r.tree = t
	for i := range r.joints {
		if r.joints[i].Mimic {
			r.follow(i, &r.joints[leaders[i]])
		}
	}
	for _, l := range r.links {
		at := multibody.Link{Frame: form.IdentityFrame()}
		if l.Joint >= 0 {
			j := &r.joints[l.Joint]
			if j.Parent >= 0 {
				at = t.Links[j.Parent]
			}
			at.Frame = at.Frame.Mul(new(form.FrameOf(j.Origin)))
			for k, f := range j.freedoms() {
				at = t.Branch(at, f.axis, f.slides)
				b := &t.Bodies[at.Body]
				b.Coordinate, b.Ratio, b.Offset = j.Coordinate+k, j.Multiplier, j.Offset
			}
		}
		if len(t.Bodies)-1 > maxMovingJoints {
			return r.errorAt(r.jointElements[l.Joint].Start, "the robot has over %d freedoms, which is the limit", maxMovingJoints)
		}
		t.Links = append(t.Links, at)
		t.Weigh(at, l.Mass)
	}
	t.Finish()
	return nil
}

func (r *modelReader) numberCoordinates() error {
	taken := map[string]bool{}
	for i := range r.joints {
		j := &r.joints[i]
		if j.Coordinate = -1; j.Type == Fixed || j.Mimic {
			continue
		}
		j.Coordinate = len(r.coordinates)
		for _, f := range j.freedoms() {
			c := Coordinate{Name: j.Name + f.suffix, Joint: i, Angular: !f.slides, Limits: j.Limits}
			if taken[c.Name] {
				return r.errorAt(r.jointElements[i].Start, "joint %q and another both have a coordinate called %q", j.Name, c.Name)
			}
			taken[c.Name], r.coordinates = true, append(r.coordinates, c)
		}
	}
	return nil
}

// readMimics states each mimic joint in terms of a leader that is no mimic itself, and returns the places of those.
func (r *modelReader) readMimics() (leaders []int, err error) {
	type tie struct {
		leader             int
		multiplier, offset float64
	}
	names := namesOf(r.joints, func(j JointInfo) string { return j.Name })
	ties := make([]*tie, len(r.joints))
	for i, joint := range r.jointElements {
		e := joint.Child("mimic")
		if e == nil || !r.joints[i].isSimple() {
			continue
		}
		t := &tie{leader: slices.Index(names, e.Value("joint")), multiplier: 1}
		if t.leader < 0 {
			return nil, r.errorAt(e.Start, "the <mimic> of joint %q: %w", names[i], spelling.Unknown("joint", e.Value("joint"), names))
		} else if leader := &r.joints[t.leader]; !leader.isSimple() && leader.Type != Fixed {
			return nil, r.errorAt(e.Start, "joint %q cannot mimic the %s joint %q", names[i], leader.Type, leader.Name)
		}
		if err := cmp.Or(r.number(e, "multiplier", &t.multiplier), r.number(e, "offset", &t.offset)); err != nil {
			return nil, err
		}
		ties[i] = t
	}
	leaders = make([]int, len(r.joints))
	for i, t := range ties {
		j := &r.joints[i]
		for steps := 0; t != nil; t, steps = ties[t.leader], steps+1 {
			j.Mimic, j.Multiplier, j.Offset, leaders[i] = true, j.Multiplier*t.multiplier, j.Offset+float64(j.Multiplier*t.offset), t.leader
			if steps == len(ties) {
				return nil, r.errorAt(r.jointElements[i].Start, "the joints that %q mimics go round in a circle", j.Name)
			} else if max(math.Abs(j.Multiplier), math.Abs(j.Offset)) > maxMimic {
				return nil, r.errorAt(r.jointElements[i].Start, "the multiplier or offset of joint %q is beyond %g", j.Name, maxMimic)
			}
		}
		if j.Mimic && r.joints[leaders[i]].Type == Fixed {
			j.freeze()
		}
	}
	return leaders, nil
}

const maxMimic = 1e6

// freeze makes a mimic of a fixed joint fixed too, at its offset.
func (j *JointInfo) freeze() {
	move := geom.Pose{Rotation: geom.QuatFromAxisAngle(j.Axis, j.Offset)}
	if j.Type == Prismatic {
		move = geom.Pose{Position: j.Axis.Scale(j.Offset)}
	}
	j.Type, j.Origin, j.Mimic, j.Multiplier, j.Offset = Fixed, j.Origin.Mul(move), false, 1, 0
}

// follow gives a mimic joint its leader's coordinate, which must then keep to the speed of both.
func (r *modelReader) follow(place int, leader *JointInfo) {
	j, c := &r.joints[place], &r.coordinates[leader.Coordinate]
	j.Coordinate, c.Velocity = leader.Coordinate, min(c.Velocity, j.Velocity/math.Abs(j.Multiplier))
	if j.Type == Prismatic || j.Multiplier != math.Round(j.Multiplier) {
		r.tree.Ranges[j.Coordinate].Periodic = false
	}
	const rounding = 1e-2
	from, to := float64(j.Multiplier*c.Lower)+j.Offset, float64(j.Multiplier*c.Upper)+j.Offset
	if slack := float64(rounding * (j.Upper - j.Lower)); min(from, to) < j.Lower-slack || max(from, to) > j.Upper+slack {
		r.note(r.jointElements[place], OddLimits, "joint %q follows %q from %.6g to %.6g, past its own limits of %v to %v, which are not kept",
			j.Name, leader.Name, from, to, j.Lower, j.Upper)
	}
}
