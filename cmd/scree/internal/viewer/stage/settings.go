package stage

import (
	"math"
	"slices"
	"strconv"
)

// Settings are the values of the controls that have been changed, by label. A choice goes by its
// text, so they still mean the same to a file that has been edited, or to another run of the program.
type Settings map[string]string

// Apply sets the controls that it has a fitting value for.
func (s Settings) Apply(controls []*Control) {
	for _, c := range controls {
		text, given := s[c.Label]
		if !given {
			continue
		}
		if c.Choices != nil {
			c.Choose(text)
		} else if value, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(value, 0) {
			c.Set(value)
		}
	}
}

// Note takes in the controls' values, and reports whether any is news. It keeps what it has of other controls.
func (s Settings) Note(controls []*Control) (changed bool) {
	for _, c := range controls {
		old, had := s[c.Label]
		if c.Value == c.initial {
			delete(s, c.Label)
			changed = changed || had
		} else if text := c.Text(); !had || text != old {
			s[c.Label], changed = text, true
		}
	}
	return changed
}

// Text returns a control's choice, or else its number.
func (c *Control) Text() string {
	if c.Choices != nil {
		return c.Choices[c.Int()]
	}
	return strconv.FormatFloat(c.Value, 'g', -1, 64)
}

// Choose takes one of the control's choices, if it is one.
func (c *Control) Choose(text string) {
	if i := slices.Index(c.Choices, text); i >= 0 {
		c.Set(float64(i))
	}
}
