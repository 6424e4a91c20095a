package form

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/boxset"
)

// Limits on forms made of forms. Sharing could otherwise make a small file
// describe an astronomical number of parts.
const (
	MaxDepth  = 32
	MaxPieces = 1 << 22
)

// A compound of up to this many children is bounded child by child.
const tightChildren = 64

// Parts are the children of a compound, with trees to find them by.
type Parts struct {
	// Children are in order of id. They may be of any kind, compounds included.
	Children []*Child
	// NextID is above every id that this compound or its forebears used.
	NextID int32

	layers []layer
	tally  tally
	// Boxes has the children's own boxes, as they are turned. It is nil unless they are few.
	Boxes *boxset.Set
	// OnlyBoxes says that they are few, and all sharp boxes.
	OnlyBoxes bool
}

// tally is what edits keep up to date without visiting every child.
type tally struct {
	mass         geom.MassProperties
	inner, outer float64
	// peak is the greatest mass since the last full count. Subtraction loses
	// digits once much of it has gone.
	peak float64
}

// Child is a form placed in a compound.
type Child struct {
	// ID lasts through edits of the compound.
	ID   int32
	Form *Form
	// Pose has a unit or zero rotation.
	Pose geom.Pose
	// Material, if not nil, overrides the body's.
	Material *Material
	// Frame and Box, in the compound's frame, are filled in from the rest.
	Frame Frame
	Box   geom.Box
}

// Find returns the child with an id, or nil.
func (p *Parts) Find(id int32) *Child {
	if at, found := p.indexOf(id); found {
		return p.Children[at]
	}
	return nil
}

func (p *Parts) indexOf(id int32) (int, bool) {
	return slices.BinarySearchFunc(p.Children, id, compareID)
}

func (p *Parts) bounds(frame *Frame, tight bool) geom.Box {
	box := geom.EmptyBox()
	var placed Frame // declared in the loop, it would go to the heap
	for _, child := range p.Children {
		if placed.SetProduct(frame, &child.Frame); tight {
			box = box.Union(child.Form.Bounds(&placed))
		} else {
			box = box.Union(child.Form.QuickBounds(&placed))
		}
	}
	return box
}

var errNoChildren = errors.New("a compound needs at least one child")

// NewCompound takes over children, whose ids must rise and be under nextID; with
// a nextID of 0 it numbers them from 0.
func NewCompound(children []Child, nextID int32) (*Form, error) {
	if len(children) == 0 {
		return nil, errNoChildren
	}
	if nextID == 0 {
		for i := range children {
			children[i].ID = int32(i)
		}
		nextID = int32(len(children))
	}
	parts := &Parts{Children: make([]*Child, 0, len(children)), NextID: nextID}
	f := &Form{Kind: Compound, Parts: parts}
	bounds, lastID := geom.EmptyBox(), int32(-1)
	for i := range children {
		child := &children[i]
		if child.ID <= lastID || child.ID >= nextID {
			return nil, fmt.Errorf("child id %d is out of order", child.ID)
		}
		if err := f.place(child); err != nil {
			return nil, err
		}
		bounds, lastID = bounds.Union(child.Box), child.ID
	}
	parts.layers = []layer{newLayer(parts.Children)}
	f.setBox(bounds)
	f.recount()
	return f, nil
}

func (f *Form) place(child *Child) error {
	child.Frame = FrameOf(child.Pose)
	child.Box = child.Form.Bounds(&child.Frame)
	f.Parts.Children = append(f.Parts.Children, child)
	return f.adopt(child.Form)
}

// adopt counts a form that f is built on against the limits.
func (f *Form) adopt(part *Form) error {
	f.depth, f.weight = max(f.depth, part.depth+1), f.weight+part.weight+1
	if f.depth > MaxDepth {
		return fmt.Errorf("shapes are nested over %d deep", MaxDepth)
	}
	if f.weight > MaxPieces {
		return fmt.Errorf("the shape has over %d pieces", MaxPieces)
	}
	return nil
}

// recount measures a compound from all its children.
func (f *Form) recount() {
	t := tally{inner: math.Inf(1)}
	for _, child := range f.Parts.Children {
		t.mass = t.mass.Add(child.Form.Mass.Moved(child.Pose))
	}
	if t.peak = t.mass.Mass; t.peak == 0 {
		t.mass.Center = f.Box.Center()
	}
	t.widen(f.Parts.Children)
	f.setTally(t)
	if children := f.Parts.Children; len(children) <= boxset.Most {
		f.Parts.Boxes, f.Parts.OnlyBoxes = boxset.New(len(children), f.Middle), true
		for _, child := range children {
			f.Parts.OnlyBoxes = f.Parts.OnlyBoxes && child.Form.IsSharpBox()
			f.Parts.Boxes.Add(&child.Form.Box, &child.Frame.Rotation, child.Frame.Position)
		}
	}
}

func (t *tally) widen(children []*Child) {
	for _, child := range children {
		t.inner = min(t.inner, child.Form.InnerRadius)
		t.outer = max(t.outer, child.Form.ReachFrom(child.Frame.ApplyInverse(t.mass.Center)))
	}
}

func (f *Form) setTally(t tally) {
	corner := f.Box.Max.Sub(t.mass.Center).Max(t.mass.Center.Sub(f.Box.Min))
	t.outer = min(t.outer, corner.Len())
	f.Parts.tally = t
	f.Middle, f.Mass, f.InnerRadius, f.OuterRadius = f.Box.Center(), t.mass, t.inner, t.outer
}

// ReachFrom returns a distance from point that no point of the form exceeds.
func (f *Form) ReachFrom(point geom.Vec3) float64 {
	if f.Polytope != nil && len(f.Polytope.Vertices) <= 256 {
		return farthestFrom(point, f.Polytope.Vertices) + f.Radius
	}
	return point.Dist(f.Mass.Center) + f.OuterRadius
}

// Edited returns a compound without the children whose ids are in remove and
// with those of add, which get the ids from NextID on. It shares the rest, and
// costs little more than the change itself. The mass is that of the children,
// and Display is dropped.
func (f *Form) Edited(remove []int32, add []Child) (*Form, error) {
	old := f.Parts
	remove = slices.Compact(slices.Sorted(slices.Values(remove)))
	if int64(old.NextID)+int64(len(add)) > math.MaxInt32 {
		return nil, errors.New("the compound has used up its ids")
	}
	parts := &Parts{Children: make([]*Child, 0, len(old.Children)+len(add)), NextID: old.NextID}
	edited := &Form{Kind: Compound, Parts: parts, depth: f.depth, weight: f.weight}
	t, next := old.tally, 0
	for _, id := range remove {
		at, found := old.indexOf(id)
		if !found {
			return nil, fmt.Errorf("the compound has no child with id %d", id)
		}
		gone := old.Children[at]
		parts.Children, next = append(parts.Children, old.Children[next:at]...), at+1
		edited.weight -= gone.Form.weight + 1
		mass := gone.Form.Mass.Moved(gone.Pose)
		mass.Volume, mass.Mass, mass.Inertia = -mass.Volume, -mass.Mass, mass.Inertia.Scale(-1)
		t.mass = t.mass.Add(mass)
	}
	parts.Children = append(parts.Children, old.Children[next:]...)
	kept, least, limit := len(parts.Children), t.mass.Mass, f.Box
	if kept+len(add) == 0 {
		return nil, errNoChildren
	}
	for _, child := range add {
		child.ID, parts.NextID = parts.NextID, parts.NextID+1
		if err := edited.place(&child); err != nil {
			return nil, err
		}
		limit, t.mass = limit.Union(child.Box), t.mass.Add(child.Form.Mass.Moved(child.Pose))
	}
	parts.updateLayers(old, remove)
	edited.setBox(parts.boxWithin(limit, kept))

	if len(parts.Children) <= tightChildren || !(least > 0.5*t.peak) {
		edited.recount()
		return edited, nil
	}
	t.peak, t.outer = max(t.peak, t.mass.Mass), t.outer+t.mass.Center.Dist(old.tally.mass.Center)
	t.widen(parts.Children[kept:])
	edited.setTally(t)
	return edited, nil
}

// boxWithin unites the children's boxes, the new ones first, and stops as soon
// as they fill a box that is known to hold them all.
func (p *Parts) boxWithin(limit geom.Box, firstNew int) geom.Box {
	box := geom.EmptyBox()
	for _, children := range [2][]*Child{p.Children[firstNew:], p.Children[:firstNew]} {
		for _, child := range children {
			if box.ContainsBox(child.Box) {
				continue
			}
			if box = box.Union(child.Box); box == limit {
				return box
			}
		}
	}
	return box
}
