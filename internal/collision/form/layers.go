package form

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/bvh"
)

// layer is a tree over some of a compound's children. Edits share the older
// layers, marking what they remove, and keep what they add in smaller ones.
type layer struct {
	tree     *bvh.Tree
	children []*Child
	removed  []uint64 // a bit for each child, or nil
}

func newLayer(children []*Child) layer {
	boxes := make([]geom.Box, len(children))
	for i, child := range children {
		boxes[i] = child.Box
	}
	return layer{tree: bvh.Build(boxes), children: slices.Clone(children)}
}

// child returns the child that is an item of the tree, or nil if it is gone.
func (l *layer) child(item int32) *Child {
	if l.removed != nil && l.removed[item/64]>>(item%64)&1 != 0 {
		return nil
	}
	return l.children[item]
}

// updateLayers marks what is removed, and gives the new children a layer. That takes
// in each layer before it that is not much larger, or is half gone, so a child is built into only
// a few trees however many edits there are.
func (p *Parts) updateLayers(old *Parts, removed []int32) {
	const growth = 4
	p.layers = make([]layer, 0, len(old.layers)+1)
	start := 0
	for _, l := range old.layers {
		lastID := l.children[len(l.children)-1].ID
		end, _ := p.indexOf(lastID + 1)
		if live := end - start; 2*live < len(l.children) || live <= growth*(len(p.Children)-end) {
			break
		}
		count, _ := slices.BinarySearch(removed, lastID+1)
		p.layers, removed, start = append(p.layers, l.without(removed[:count])), removed[count:], end
	}
	if start < len(p.Children) {
		p.layers = append(p.layers, newLayer(p.Children[start:]))
	}
}

func (l layer) without(ids []int32) layer {
	if len(ids) == 0 {
		return l
	}
	marks := make([]uint64, (len(l.children)+63)/64)
	copy(marks, l.removed)
	for _, id := range ids {
		item, _ := slices.BinarySearchFunc(l.children, id, compareID)
		marks[item/64] |= 1 << (item % 64)
	}
	l.removed = marks
	return l
}

func compareID(child *Child, id int32) int { return cmp.Compare(child.ID, id) }

// AppendOverlaps appends the children whose boxes overlap box, in order of id.
func (p *Parts) AppendOverlaps(dst []*Child, box geom.Box) []*Child {
	start := len(dst)
	if len(p.Children) <= shortList {
		for _, child := range p.Children {
			if child.Box.Overlaps(box) {
				dst = append(dst, child)
			}
		}
		return dst
	}
	p.Sweep(box.Center(), box.Size().Scale(0.5), geom.Vec3{}, 0, func(child *Child) float64 {
		if child.Box.Overlaps(box) {
			dst = append(dst, child)
		}
		return 0
	})
	slices.SortFunc(dst[start:], func(a, b *Child) int { return compareID(a, b.ID) })
	return dst
}

// Sweep is [bvh.Tree.Sweep] over the children. The order of visits depends on
// the compound's history, so a result must not.
func (p *Parts) Sweep(center, halfExtents, direction geom.Vec3, limit float64, visit func(*Child) float64) {
	for i := range p.layers {
		if l := &p.layers[i]; limit >= 0 {
			l.tree.Sweep(center, halfExtents, direction, limit, func(item int32) float64 {
				if child := l.child(item); child != nil {
					limit = visit(child)
				}
				return limit
			})
		}
	}
}

// Nearest is [bvh.Tree.Nearest] over the children, with the same caveat as Sweep.
func (p *Parts) Nearest(box geom.Box, reach float64, visit func(*Child) float64) {
	for i := range p.layers {
		if l := &p.layers[i]; reach >= 0 {
			l.tree.Nearest(box, reach, func(item int32) float64 {
				if child := l.child(item); child != nil {
					reach = visit(child)
				}
				return reach
			})
		}
	}
}
