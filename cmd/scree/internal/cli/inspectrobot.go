package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/scree3d/scree/robot"
)

func (a *app) inspectRobot(path string, input robotFlags) error {
	model, err := input.read(path)
	if err != nil {
		return err
	}
	mass, err := model.MassProperties(model.Neutral())
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	var r report
	r.add("name", model.Name())
	r.add("root", model.Links()[0].Name)
	r.addUnit("mass", mass.Mass, "kg")
	r.addUnit("centerOfMass", mass.Center, "m")
	r.addText("links", "%d", len(model.Links()))
	var links []report
	for _, l := range model.Links() {
		var link report
		link.add("name", l.Name)
		link.add("mass", l.Mass.Mass)
		link.add("centerOfMass", l.Mass.Center)
		link.add("inertia", l.Mass.Inertia)
		links = append(links, link)
	}
	r.addJSON("links", links)
	addJoints(&r, model)
	for _, list := range []struct {
		key   string
		names []string
	}{{"groups", model.Groups()}, {"states", model.States()}} {
		if r.addJSON(list.key, list.names); len(list.names) > 0 {
			r.addText(list.key, "%s", strings.Join(list.names, ", "))
		}
	}
	addRobotProblems(&r, path, model.Problems())
	return a.print(r)
}

// addJoints lists every joint in the JSON, and those that move in the table.
func addJoints(r *report, model *robot.Model) {
	links, coordinates := model.Links(), model.Coordinates()
	var joints []report
	var names []string
	for _, c := range coordinates {
		names = append(names, c.Name)
	}
	r.addJSON("coordinates", names)
	r.addText("joints", "%d, with %d coordinates", len(model.Joints()), len(coordinates))
	for _, j := range model.Joints() {
		var joint, details report
		joint.add("name", j.Name)
		joint.add("type", string(j.Type))
		joint.add("parent", links[j.Parent].Name)
		joint.add("child", links[j.Child].Name)
		if j.Type != robot.Fixed {
			details = jointDetails(j, coordinates[j.Coordinate].Name)
			r.addText("", "%s", strings.TrimSuffix(fmt.Sprintf("%s: %s, %s", j.Name, j.Type, readable(details)), ", "))
		}
		joints = append(joints, report{append(joint.fields, details.fields...)})
	}
	r.addJSON("joints", joints)
}

// jointDetails leaves out the limits that a joint lacks.
func jointDetails(j robot.JointInfo, leader string) (r report) {
	for _, f := range []struct {
		key   string
		value float64
	}{{"lower", j.Lower}, {"upper", j.Upper}, {"velocity", j.Velocity}, {"effort", j.Effort}} {
		if !math.IsInf(f.value, 0) {
			r.add(f.key, f.value)
		}
	}
	r.addJSON("axis", j.Axis)
	r.addJSON("damping", j.Damping)
	r.addJSON("friction", j.Friction)
	if j.Mimic {
		r.add("mimics", leader)
		r.add("multiplier", j.Multiplier)
		r.add("offset", j.Offset)
	}
	return r
}

func addRobotProblems(r *report, path string, problems []robot.Problem) {
	items, label := make([]report, len(problems)), "problems"
	for i, p := range problems {
		items[i].add("kind", string(p.Kind))
		items[i].add("file", p.File)
		items[i].add("line", p.Line)
		items[i].add("message", p.Message)
		r.addText(label, "%s", strings.TrimPrefix(p.String(), path+": "))
		label = ""
	}
	if len(problems) == 0 {
		r.addText(label, "none")
	}
	r.addJSON("problems", items)
}
