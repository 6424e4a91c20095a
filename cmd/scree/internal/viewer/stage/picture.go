package stage

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/scree3d/scree/geom"
)

// A Style is a way to draw a geometry. The page knows them by these numbers.
type Style uint32

const (
	// Solid is lit and opaque, and casts a shadow.
	Solid Style = iota
	// Outlined is Solid with its edges darkened.
	Outlined
	// Glass shows what is behind it, and its own edges.
	Glass
	// Wire is only the edges.
	Wire
	// Ground has the colour and the grid of the ground.
	Ground
	// Liquid is glossy, and half hides what is behind it.
	Liquid
	// Ghost is Glass with no edges.
	Ghost
)

// A Look is how one thing is drawn.
type Look struct {
	Color Color
	Style Style
}

// A Picture is one frame: things in space, and the figures beside them.
type Picture struct {
	// Clock is set by a [Timed] stage.
	Clock *Clock
	// Phases are what the parts of a step cost.
	Phases []Phase
	// Busy, if not empty, says what is being worked out, and Progress is the share done.
	Busy     string
	Progress float64
	// Follow, if not nil, is a point that the camera keeps up with.
	Follow *geom.Vec3
	// Extent, if not zero, is where things are now, which the camera frames when it is asked to.
	Extent geom.Box
	// Fault and Notice, if not empty, stand over the picture for as long as they are given.
	Fault, Notice string
	// Readouts are the figures beside the picture.
	Readouts []Readout

	instances []instance
	strokes   []stroke
	labels    []label
}

// A Clock is the state of a timeline, in seconds.
type Clock struct {
	Time   float64 `json:"time"`
	End    float64 `json:"end"`
	Step   uint64  `json:"step"`
	Speed  float64 `json:"speed"`
	Paused bool    `json:"paused"`
}

// A Phase is a part of a step. Its time goes to the page in nanoseconds.
type Phase struct {
	Name string        `json:"name"`
	Time time.Duration `json:"time"`
}

type instance struct {
	geometry *Geometry
	pose     geom.Pose
	look     Look
}

// A stroke is a line that is as wide at any distance. A negative width marks an arrow.
type stroke struct {
	from, to geom.Vec3
	width    float32
	color    Color
}

type label struct {
	at   geom.Vec3
	text string
}

// A Readout is one figure.
type Readout struct {
	Group string `json:"group"`
	Name  string `json:"name"`
	Value string `json:"value"`
	// Color, if not Ink, keys the figure to something in the picture.
	Color Color `json:"color,omitempty"`
	// Headline shows it over the picture too, since the list may be folded away or scrolled.
	Headline bool `json:"headline,omitempty"`
}

// Clear empties the picture, and keeps its memory.
func (p *Picture) Clear() {
	clear(p.instances)
	*p = Picture{instances: p.instances[:0], strokes: p.strokes[:0], labels: p.labels[:0], Readouts: p.Readouts[:0]}
}

// Add draws a geometry at a pose.
func (p *Picture) Add(g *Geometry, pose geom.Pose, look Look) {
	if len(g.triangles) > 0 {
		p.instances = append(p.instances, instance{g, pose, look})
	}
}

// Line draws a line, of a width in pixels. Lines, dots and arrows show faintly through what hides them.
func (p *Picture) Line(from, to geom.Vec3, width float32, color Color) {
	p.strokes = append(p.strokes, stroke{from, to, width, color})
}

// Path draws a line through the points.
func (p *Picture) Path(points []geom.Vec3, width float32, color Color) {
	for i := 1; i < len(points); i++ {
		p.Line(points[i-1], points[i], width, color)
	}
}

// Dot marks a point, with a diameter in pixels.
func (p *Picture) Dot(at geom.Vec3, diameter float32, color Color) { p.Line(at, at, diameter, color) }

// Arrow draws a vector that starts at a point.
func (p *Picture) Arrow(from, vector geom.Vec3, color Color) {
	const width = 2.5
	p.Line(from, from.Add(vector), -width, color)
}

// Box draws the edges of a box.
func (p *Picture) Box(box geom.Box, color Color) {
	for _, corner := range box.Corners() {
		for axis := range 3 {
			if corner.At(axis) < box.Max.At(axis) {
				p.Line(corner, corner.With(axis, box.Max.At(axis)), 1, color)
			}
		}
	}
}

// Label writes text just above a point.
func (p *Picture) Label(at geom.Vec3, text string) { p.labels = append(p.labels, label{at, text}) }

// Report adds a figure to the list beside the picture, under the heading of a group.
func (p *Picture) Report(group, name, value string) { p.ReportKeyed(group, name, value, Ink) }

// ReportKeyed is Report with a spot of colour before the name.
func (p *Picture) ReportKeyed(group, name, value string, color Color) {
	if next := (Readout{Group: group, Name: name, Value: value, Color: color}); !slices.Contains(p.Readouts, next) {
		p.Readouts = append(p.Readouts, next)
	}
}

// Headline marks some figures of a group, which have been reported, as those that matter most.
func (p *Picture) Headline(group string, names ...string) {
	for i, r := range p.Readouts {
		p.Readouts[i].Headline = r.Headline || r.Group == group && slices.Contains(names, r.Name)
	}
}

// Figure returns the value of the first readout with a group and a name, or "" if there is none.
func (p *Picture) Figure(group, name string) string {
	for _, r := range p.Readouts {
		if r.Group == group && r.Name == name {
			return r.Value
		}
	}
	return ""
}

// Number returns a value to six digits, with its unit.
func Number(value float64, unit string) string {
	if value == 0 {
		value = 0 // Not -0.
	}
	text := strconv.FormatFloat(value, 'g', 6, 64)
	if unit == "" {
		return text
	}
	return text + " " + unit
}

// Vector returns a vector rounded to the fourth digit of size, or with a size of zero to that of each component.
func Vector(v geom.Vec3, size float64, unit string) string {
	digits := 4
	if size > 0 {
		digits = 10
	}
	var parts []string
	for _, value := range triple(v) {
		if size > 0 {
			quantum := math.Pow10(int(math.Floor(math.Log10(size))) - 3)
			value = math.Round(value/quantum) * quantum
		}
		if value == 0 {
			value = 0 // Not -0.
		}
		parts = append(parts, strconv.FormatFloat(value, 'g', digits, 64))
	}
	return strings.TrimSpace(strings.Join(parts, ", ") + " " + unit)
}

// Duration returns a time in milliseconds.
func Duration(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1e3) }
