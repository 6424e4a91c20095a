package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/cmd/scree/internal/workshop"
)

const (
	asDeclared    = "as in the file"
	otherMaterial = "other"
	// mostListed bounds the list of nodes. The command line can pick any.
	mostListed = 2000
)

// A form has the controls that say how a file is read and weighed. Each stands for a flag of the commands.
type form struct {
	file                  workshop.Model
	node, unit, up, scale *stage.Control
	material, ownDensity  *stage.Control
}

func newForm(m workshop.Model, density float64) form {
	const group = "File"
	menu := func(label, chosen string, choices []string) *stage.Control {
		return stage.Menu(label, chosen, append([]string{asDeclared}, choices...)...).In(group)
	}
	material := otherMaterial
	for _, row := range slices.Backward(workshop.Materials) {
		if row.Value == density {
			material = row.Name
		}
	}
	f := form{
		file: m, node: nodeList(m).In(group), unit: menu("Unit", m.Unit, workshop.Units.Names()), up: menu("Up axis", m.Up, workshop.Axes.Names()),
		scale:      stage.Field("Scale", cmp.Or(m.Scale, 1), 1e-12, 1e12, "").In(group),
		material:   stage.Menu("Material", material, append(workshop.Materials.Names(), otherMaterial)...).In(group),
		ownDensity: stage.Field("Density", density, 1e-6, 1e9, "kg/m³").In(group),
	}
	f.scale.Hidden = f.scale.Value == 1
	return f
}

func nodeList(m workshop.Model) *stage.Control {
	nodes := m.Nodes()
	nodes = nodes[:min(len(nodes), mostListed)]
	if m.Node != "" && !slices.ContainsFunc(nodes, func(n workshop.Node) bool { return n.Name == m.Node }) {
		nodes = append(nodes, workshop.Node{Name: m.Node, Label: m.Node})
	}
	names, captions := []string{""}, []string{"Everything"}
	for _, n := range nodes {
		caption := n.Label
		if n.Name != n.Label {
			caption = strings.TrimSpace(n.Label + " " + n.Name)
		}
		const mostIndents, indent = 8, "\u2003"
		names, captions = append(names, n.Name), append(captions, strings.Repeat(indent, min(n.Depth, mostIndents))+caption)
	}
	list := stage.List("Nodes and parts", m.Node, names...)
	list.Captions, list.Hidden = captions, len(nodes) == 0
	return list
}

func (f *form) controls() []*stage.Control {
	f.ownDensity.Hidden = f.material.Text() != otherMaterial
	return []*stage.Control{f.unit, f.scale, f.up, f.material, f.ownDensity, f.node}
}

func (f *form) readingChanged() bool { return stage.Changed(f.node, f.unit, f.up, f.scale) }

// model returns the file as the controls would have it read.
func (f *form) model() workshop.Model {
	m := f.file
	m.Reading = workshop.Reading{
		Node: f.node.Text(), Scale: f.scale.Value,
		Unit: strings.TrimPrefix(f.unit.Text(), asDeclared), Up: strings.TrimPrefix(f.up.Text(), asDeclared),
	}
	return m
}

func (f *form) density() float64 {
	density, _ := workshop.Materials.Value(f.material.Text())
	return cmp.Or(density, f.ownDensity.Value)
}

func (f *form) densityFlags() stage.Flags {
	if f.material.Text() == otherMaterial {
		return stage.Flags{}.Number("density", f.density(), workshop.DefaultDensity)
	}
	return stage.Flags{}.Word("material", f.material.Text(), workshop.Materials[0].Name)
}

func readingFlags(r workshop.Reading) stage.Flags {
	return stage.Flags{}.Word("node", r.Node, "").Word("unit", r.Unit, "").Number("scale", r.Scale, 1).Word("up", r.Up, "")
}

// toThreeDigits keeps a length that was worked out short enough to type.
func toThreeDigits(length float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(length, 'g', 3, 64), 64)
	return rounded
}
