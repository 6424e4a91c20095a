package stage

import (
	"math"
	"slices"
)

// A Control is a slider, a field, a switch or a choice that the page shows beside the picture.
type Control struct {
	Kind string `json:"kind"`
	// Label tells it from the stage's other controls.
	Label string `json:"label"`
	// Group is the heading that it stands under.
	Group   string   `json:"group"`
	Unit    string   `json:"unit,omitempty"`
	Min     float64  `json:"min"`
	Max     float64  `json:"max"`
	Step    float64  `json:"step"`
	Choices []string `json:"choices,omitempty"`
	// Captions, if not nil, are shown in place of the choices.
	Captions []string `json:"captions,omitempty"`
	Value    float64  `json:"value"`
	// Hidden keeps it off the page while it bears on nothing.
	Hidden bool `json:"-"`

	initial float64
	changed bool
}

const defaultGroup = "Settings"

// Slider returns a control for a number.
func Slider(label string, value, low, high, step float64, unit string) *Control {
	return &Control{Kind: "slider", Label: label, Group: defaultGroup, Value: value, initial: value, Min: low, Max: high, Step: step, Unit: unit}
}

// Switch returns a control that is on or off.
func Switch(label string, on bool) *Control {
	c := &Control{Kind: "switch", Label: label, Group: defaultGroup, Max: 1, Step: 1}
	if on {
		c.Value, c.initial = 1, 1
	}
	return c
}

// Choice returns a control whose value is the place of one of its choices.
func Choice(label string, chosen int, choices ...string) *Control {
	c := Slider(label, float64(chosen), 0, float64(len(choices)-1), 1, "")
	c.Kind, c.Choices = "choice", choices
	return c
}

// Menu is a [Choice] that shows only the one that is chosen, which at first is the one with some text, or else the first.
func Menu(label, chosen string, choices ...string) *Control {
	c := Choice(label, max(slices.Index(choices, chosen), 0), choices...)
	c.Kind = "menu"
	return c
}

// List is a [Menu] that is open, and scrolls.
func List(label, chosen string, choices ...string) *Control {
	c := Menu(label, chosen, choices...)
	c.Kind = "list"
	return c
}

// Field returns a control for a number that is typed.
func Field(label string, value, low, high float64, unit string) *Control {
	c := Slider(label, value, low, high, 0, unit)
	c.Kind = "field"
	return c
}

// In moves the control under another heading, and returns it.
func (c *Control) In(group string) *Control {
	c.Group = group
	return c
}

// On reports whether a switch is on.
func (c *Control) On() bool { return c.Value != 0 }

// Int returns a choice's place, or a slider's value as a whole number.
func (c *Control) Int() int { return int(math.Round(c.Value)) }

// Set takes the nearest value in the control's range.
func (c *Control) Set(value float64) {
	if math.IsNaN(value) {
		return
	}
	value = max(c.Min, min(value, c.Max))
	c.changed = c.changed || value != c.Value
	c.Value = value
}

// Show takes a value that the stage has worked out itself, which is no change to answer.
func (c *Control) Show(value float64) {
	changed := c.changed
	c.Set(value)
	c.changed = changed
}

// Changed reports whether any of the controls was given a new value since it was last asked.
func Changed(controls ...*Control) (changed bool) {
	for _, c := range controls {
		changed, c.changed = changed || c.changed, false
	}
	return changed
}
