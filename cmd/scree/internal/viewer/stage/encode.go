package stage

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// An Encoder packs pictures for one page, and remembers what that page has.
//
// A frame is the length of a JSON header, the header, and then in little-endian 32-bit words:
//
//	each geometry in the header: its vertices (position, normal, texture coordinates, colour), triangles and edges
//	each texture in the header:  its image file, padded to a whole word
//	batches:                     geometry id, style, number of instances
//	instances, batch by batch:   position, rotation, colour
//	strokes:                     from, to, width, colour
//
// and last the bytes of a download. The page reads it in protocol.js.
type Encoder struct {
	// origin is taken from every position before it is rounded to 32 bits.
	origin geom.Vec3
	store  store
}

type header struct {
	Status     any              `json:"status"`
	View       *viewHeader      `json:"view,omitempty"`
	Clock      *Clock           `json:"clock,omitempty"`
	Phases     []Phase          `json:"phases,omitempty"`
	Busy       string           `json:"busy,omitempty"`
	Progress   float64          `json:"progress"`
	Follow     *[3]float64      `json:"follow,omitempty"`
	Extent     *[2][3]float64   `json:"extent,omitempty"`
	Controls   []*Control       `json:"controls,omitempty"`
	Readouts   []Readout        `json:"readouts,omitempty"`
	Labels     []labelHeader    `json:"labels,omitempty"`
	Geometries []geometryHeader `json:"geometries,omitempty"`
	Textures   []textureHeader  `json:"textures,omitempty"`
	Dropped    []uint32         `json:"dropped,omitempty"`
	Batches    int              `json:"batches"`
	Instances  int              `json:"instances"`
	Strokes    int              `json:"strokes"`
	Download   string           `json:"download,omitempty"`
}

type viewHeader struct {
	Origin  [3]float64 `json:"origin"`
	Min     [3]float64 `json:"min"`
	Max     [3]float64 `json:"max"`
	From    [3]float64 `json:"from"`
	Ground  *float64   `json:"ground,omitempty"`
	Tools   []Tool     `json:"tools,omitempty"`
	Action  string     `json:"action,omitempty"`
	Formats []Format   `json:"formats,omitempty"`
}

type labelHeader struct {
	At   [3]float64 `json:"at"`
	Text string     `json:"text"`
}

// A Frame is all that one message tells the page.
type Frame struct {
	// Status is passed on as JSON.
	Status any
	// View is set in the first frame of a stage, and when it has changed.
	View     *View
	Picture  *Picture
	Controls []*Control
	Download File
}

func triple(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

// Encode returns the message for a frame. The page must be given every message, in order.
func (e *Encoder) Encode(f Frame) ([]byte, error) {
	p := f.Picture
	h := header{
		Status: f.Status, Clock: p.Clock, Phases: p.Phases, Busy: p.Busy, Progress: p.Progress,
		Readouts: p.Readouts, Instances: len(p.instances), Strokes: len(p.strokes), Download: f.Download.Name,
	}
	for _, c := range f.Controls {
		if !c.Hidden {
			h.Controls = append(h.Controls, c)
		}
	}
	if f.View != nil {
		h.View = e.open(f.View)
	}
	if p.Follow != nil && p.Follow.IsFinite() {
		h.Follow = new(triple(p.Follow.Sub(e.origin)))
	}
	if box := p.Extent; box != (geom.Box{}) && !box.IsEmpty() && box.Size().IsFinite() {
		h.Extent = &[2][3]float64{triple(box.Min.Sub(e.origin)), triple(box.Max.Sub(e.origin))}
	}
	for _, l := range p.labels {
		if l.at.IsFinite() {
			h.Labels = append(h.Labels, labelHeader{triple(l.at.Sub(e.origin)), l.text})
		}
	}
	var body words
	e.store.write(&body, &h, p.instances)
	e.writeInstances(&body, &h, p.instances)
	for _, s := range p.strokes {
		body.vector(s.from.Sub(e.origin))
		body.vector(s.to.Sub(e.origin))
		body.floats(s.width)
		body.integers(s.color.packed())
	}
	text, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	for len(text)%4 != 0 {
		text = append(text, ' ')
	}
	return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(text))), text, body, f.Download.Data), nil
}

// open moves the origin to a view that is too far from zero for 32 bits.
func (e *Encoder) open(v *View) *viewHeader {
	bounds := v.Bounds
	if bounds.IsEmpty() {
		bounds = geom.BoxOf(geom.Vec3{})
	}
	if bounds.Size() == (geom.Vec3{}) {
		bounds = bounds.Grown(1)
	}
	const farInSizes = 50
	if e.origin = bounds.Center(); e.origin.Len() < farInSizes*bounds.Size().Len() {
		e.origin = geom.Vec3{}
	}
	h := &viewHeader{
		Origin: triple(e.origin), Min: triple(bounds.Min.Sub(e.origin)), Max: triple(bounds.Max.Sub(e.origin)),
		From:  triple(cmp.Or(v.From, geom.Vec3{X: 0.55, Y: 0.5, Z: 1})),
		Tools: v.Tools, Action: v.Action, Formats: v.Formats,
	}
	if !v.NoGrid {
		h.Ground = new(v.Ground - e.origin.Y)
	}
	return h
}

// writeInstances groups instances by geometry and style, so that the page draws each group in one call.
func (e *Encoder) writeInstances(body *words, h *header, instances []instance) {
	type entry struct {
		id, style uint32
		place     int
	}
	entries := make([]entry, len(instances))
	for i := range instances {
		entries[i] = entry{e.store.geometries[instances[i].geometry].id, uint32(instances[i].look.Style), i}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.style, b.style), cmp.Compare(a.place, b.place))
	})
	for start, end := 0, 0; start < len(entries); start = end {
		first := entries[start]
		for end < len(entries) && entries[end].id == first.id && entries[end].style == first.style {
			end++
		}
		body.integers(first.id, first.style, uint32(end-start))
		h.Batches++
	}
	for _, entry := range entries {
		in := &instances[entry.place]
		q := in.pose.Rotation.Unit()
		body.vector(in.pose.Apply(in.geometry.center).Sub(e.origin))
		body.floats(float32(q.X), float32(q.Y), float32(q.Z), float32(q.W))
		body.integers(in.look.Color.packed())
	}
}

type words []byte

func (w *words) integers(values ...uint32) {
	for _, value := range values {
		*w = binary.LittleEndian.AppendUint32(*w, value)
	}
}

func (w *words) floats(values ...float32) {
	for _, value := range values {
		*w = binary.LittleEndian.AppendUint32(*w, math.Float32bits(value))
	}
}

func (w *words) vector(v geom.Vec3) { w.floats(float32(v.X), float32(v.Y), float32(v.Z)) }

func (w *words) vertices(vertices []vertex) {
	for i := range vertices {
		w.floats(vertices[i].position[:]...)
		w.floats(vertices[i].normal[:]...)
		w.floats(vertices[i].texCoord[:]...)
		w.integers(vertices[i].color)
	}
}
