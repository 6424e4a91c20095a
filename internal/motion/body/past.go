package body

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/broad"
	"github.com/scree3d/scree/internal/motion/table"
)

// A Past finds the bodies of some pages. The store's own trees serve for all whose boxes are the same
// now, so it indexes only the rest. Goroutines may search one at once.
type Past struct {
	store *Store
	pages *Pages
	edits uint64
	// moved is the slots for which the store's trees are wrong, and listed the same by item of tree.
	moved  table.Set
	listed []int32
	tree   broad.Tree
}

// Index readies p for some pages, with their awake bodies gone on at their velocities for a time, if that is not
// zero, and about to take a step of dt. It lasts while Fresh.
func (p *Past) Index(s *Store, pages *Pages, gliding, dt float64) {
	for _, slot := range p.listed {
		p.moved.Remove(slot)
	}
	p.store, p.pages, p.edits, p.listed = s, pages, s.treeEdits, p.listed[:0]
	p.tree.Clear()
	s.mirror.Unshared(pages, &s.Slots, func(slot int32) {
		row := pages.At(slot)
		glides := gliding > 0 && row != nil && row.Awake
		if p.moved.Has(slot) || row != nil && !glides && s.Exists(slot) && row.Box == s.Boxes[slot] {
			return
		}
		if item := int32(len(p.listed)); glides {
			p.tree.Append(item, broad.Enclosing(swept(geom.BoxOf(row.Center.AddScaled(row.Velocity, gliding)).Grown(row.OuterRadius), row.Velocity.Scale(dt))))
		} else if row != nil {
			p.tree.Append(item, row.Box)
		}
		p.moved.Add(slot)
		p.listed = append(p.listed, slot)
	})
}

// Tidy makes many searches quicker, at the cost of some dozens.
func (p *Past) Tidy() { p.tree.Tidy() }

// Fresh reports whether p has been indexed, and the store's trees are as they were then.
func (p *Past) Fresh() bool { return p.store != nil && p.edits == p.store.treeEdits }

// Outdate says that the pages have changed.
func (p *Past) Outdate() { p.store = nil }

// Body returns a body that a search has found.
func (p *Past) Body(slot int32) *Body { return &p.pages.At(slot).Body }

// AppendNear is Store.AppendNear.
func (p *Past) AppendNear(dst []int32, box geom.Box) []int32 {
	rounded, first := broad.Enclosing(box), len(dst)
	dst = p.store.AppendOverlaps(dst, &rounded, true)
	dst = dst[:first+len(slices.DeleteFunc(dst[first:], p.moved.Has))]
	items := len(dst)
	dst = p.tree.AppendOverlaps(dst, &rounded)
	for i := items; i < len(dst); i++ {
		dst[i] = p.listed[dst[i]]
	}
	slices.Sort(dst[first:])
	return dst
}

// Search is Store.Search.
func (p *Past) Search(probe *broad.Probe, visit func(slot int32)) {
	p.store.Search(probe, func(slot int32) {
		if !p.moved.Has(slot) {
			visit(slot)
		}
	})
	p.tree.Search(probe, func(item int32) { visit(p.listed[item]) })
}

// FindIn returns the body that has an id in some pages, or nil.
func (s *Store) FindIn(pages *Pages, id uint64) (found *Saved) {
	look := func(slot int32) {
		if row := pages.At(slot); row != nil && row.ID == id {
			found = row
		}
	}
	if look(s.SlotOf(id)); found == nil {
		s.mirror.Unshared(pages, &s.Slots, look)
	}
	return found
}

// MoveAs gives a body the place and motion of another, whose centre of mass is the same, with what it remembers of them.
func (b *Body) MoveAs(other *Body) {
	b.Center, b.Rotation, b.Frame, b.History = other.Center, other.Rotation, other.Frame, other.History
	b.Velocity, b.Spin, b.Momentum, b.Force, b.Torque = other.Velocity, other.Spin, other.Momentum, other.Force, other.Torque
}

// GlidedFor returns where the centre of mass would be, and how turned, after going on as it moves for a time.
func (b *Body) GlidedFor(time float64) (center geom.Vec3, rotation geom.Quat) {
	if time == 0 || !b.Moves() {
		return b.Center, b.Rotation
	}
	var advance Advance
	b.Glide(&advance, time)
	return b.Center.Add(advance.Move), Normalized(advance.Rotation)
}

// Rewrite makes a saved body as another is, but for its names.
func (b *Saved) Rewrite(other *Saved) {
	b.MoveAs(&other.Body)
	b.Traits, b.node, b.Box, b.Awake = other.Traits, other.node, other.Box, other.Awake
}

// Alike reports whether two bodies have one name and one shape.
func Alike(a, b *Body) bool { return a.Name == b.Name && sameForm(a.Traits, b.Traits) }
