package broad

import "github.com/scree3d/scree/internal/base/kernel"

type builder struct {
	entries []entry
	keys    []key
}

// key is what the build sorts: an entry's centre, doubled.
type key struct {
	centre [3]float32
	entry  int32
}

func (t *Tree) rebuild() {
	b := &t.builder
	b.entries, b.keys = append(b.entries[:0], t.waiting...), b.keys[:0]
	for i := range t.nodes {
		for lane, child := range &t.nodes[i].children {
			if child < 0 {
				b.entries = append(b.entries, entry{t.nodes[i].slots.at(lane), ^child})
			}
		}
	}
	for i := range b.entries {
		box := &b.entries[i].box
		b.keys = append(b.keys, key{[3]float32{box.Min.X + box.Max.X, box.Min.Y + box.Max.Y, box.Min.Z + box.Max.Z}, int32(i)})
	}
	t.nodes, t.waiting, t.wear = t.nodes[:0], t.waiting[:0], 0
	t.fillNode(t.newNode(0, 0), b.keys)
}

// fillNode shares keys among a node's slots, in groups that fill whole subtrees,
// and returns their bounds.
func (t *Tree) fillNode(node int, keys []key) Box {
	group := 1
	for group*kernel.Lanes < len(keys) {
		group *= kernel.Lanes
	}
	if group > 1 {
		sortIntoGroups(keys, group)
	}
	bounds := nothing
	for lane := 0; len(keys) > 0; lane++ {
		own := keys[:min(group, len(keys))]
		keys = keys[len(own):]
		if len(own) == 1 {
			e := &t.builder.entries[own[0].entry]
			t.put(node, lane, e)
			bounds.grow(&e.box)
			continue
		}
		box := t.fillNode(t.newNode(node, lane), own)
		t.nodes[node].slots.set(lane, &box)
		bounds.grow(&box)
	}
	return bounds
}

// sortIntoGroups halves keys along their longest axis until each run of group is compact.
func sortIntoGroups(keys []key, group int) {
	if len(keys) <= group {
		return
	}
	low, high := keys[0].centre, keys[0].centre
	for i, stride := 1, len(keys)/32+1; i < len(keys); i += stride {
		for axis, x := range &keys[i].centre {
			low[axis], high[axis] = min(low[axis], x), max(high[axis], x)
		}
	}
	longest := 0
	for axis := range low {
		if high[axis]-low[axis] > high[longest]-low[longest] {
			longest = axis
		}
	}
	half := (len(keys) + group - 1) / group / 2 * group
	partition(keys, half, longest)
	sortIntoGroups(keys[:half], group)
	sortIntoGroups(keys[half:], group)
}

// partition puts the count lowest keys first. Its passes have no branch that
// depends on the data, which is mispredicted half the time.
func partition(keys []key, count, axis int) {
	for count > 0 && count < len(keys) {
		a, b, c := keys[0].centre[axis], keys[len(keys)/2].centre[axis], keys[len(keys)-1].centre[axis]
		pivot := max(min(a, b), min(max(a, b), c))
		below := 0
		for i := range keys {
			k := keys[i]
			keys[i], keys[below] = keys[below], k
			below += count1(k.centre[axis] < pivot)
		}
		if below == 0 { // the pivot is the least: split off its equals
			for i := range keys {
				k := keys[i]
				keys[i], keys[below] = keys[below], k
				below += count1(!(k.centre[axis] > pivot))
			}
			if below >= count {
				return
			}
		}
		if count <= below {
			keys = keys[:below]
		} else {
			keys, count = keys[below:], count-below
		}
	}
}

func count1(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
