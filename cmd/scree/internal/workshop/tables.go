package workshop

import "github.com/scree3d/scree/model"

// A Table has the words that a flag or a menu offers, in order, and what each stands for.
type Table[T any] []struct {
	Name  string
	Value T
}

// Names returns the words.
func (t Table[T]) Names() (names []string) {
	for _, row := range t {
		names = append(names, row.Name)
	}
	return names
}

// Value returns what a word stands for, and whether the table has it.
func (t Table[T]) Value(name string) (value T, ok bool) {
	for _, row := range t {
		if row.Name == name {
			return row.Value, true
		}
	}
	return value, false
}

// Units are those of length, in metres.
var Units = Table[float64]{{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}}

// Axes are those that a file may have up.
var Axes = Table[model.Axis]{{"x", model.XUp}, {"y", model.YUp}, {"z", model.ZUp}}

// DefaultDensity is that of water, in kg/m³.
const DefaultDensity = 1000

// Materials are typical densities, in kg/m³.
var Materials = Table[float64]{
	{"water", DefaultDensity}, {"aluminium", 2700}, {"steel", 7850}, {"titanium", 4500}, {"brass", 8500}, {"copper", 8960},
	{"abs", 1050}, {"pla", 1240}, {"nylon", 1140}, {"rubber", 1100},
	{"pine", 500}, {"oak", 750}, {"glass", 2500}, {"brick", 1900}, {"concrete", 2400}, {"granite", 2700},
}
