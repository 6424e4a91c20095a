package destruct

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/internal/motion/limits"
)

// large reports whether a fragment is one that no budget drops: over a hundredth of the first shape, or over a tenth of a cubic metre.
func (f *family) large(volume float64) bool {
	return volume > min(cmp.Or(f.Volume, f.Bounds.Volume())/100, 0.1)
}

// cullLight makes chips of the fragments that are too light for the world.
func (d *division) cullLight(density float64) {
	d.cullWhere(func(_ int, f *fragment) bool { return f.form.Mass.Volume <= 2*limits.MinMass/density })
}

func (d *division) cullWhere(culled func(place int, f *fragment) bool) {
	kept := d.fragments[:0]
	for i, f := range d.fragments {
		if culled(i, &f) {
			d.chips = append(d.chips, massAt(f.form, f.origin))
		} else {
			kept = append(kept, f)
		}
	}
	d.fragments = kept
}

// budget decides which fragments of the family, old or new, are to go so that it keeps within its limit: the smallest.
func (p *part) budget(d *division) {
	excess := p.fragmentCounts[d.family.Founder] + len(d.fragments) - int(d.family.MaxFragments)
	if d.remainder == nil && d.Born != 0 {
		excess--
	}
	if excess <= 0 || len(d.fragments) == 0 {
		return
	}
	type candidate struct {
		volume float64
		// id is zero for a new one.
		id uint64
	}
	var all []candidate
	for slot := range p.fragments.All() {
		if r := p.at(slot); r.family.Founder == d.family.Founder && r.ID != d.ID {
			all = append(all, candidate{r.form.Mass.Volume, r.ID})
		}
	}
	for _, f := range d.fragments {
		all = append(all, candidate{volume: f.form.Mass.Volume})
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.volume, b.volume) })
	for _, c := range all[:min(excess, len(all))] {
		switch {
		case d.family.large(c.volume):
		case c.id == 0:
			d.cut.culled++
		default:
			d.cut.removed = append(d.cut.removed, c.id)
		}
	}
}

// cullSmallest makes chips of as many new fragments as the cut says.
func (d *division) cullSmallest() {
	if d.cut.culled == 0 {
		return
	}
	order := make([]int, len(d.fragments))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(d.fragments[a].form.Mass.Volume, d.fragments[b].form.Mass.Volume)
	})
	culled := make([]bool, len(order))
	for _, place := range order[:min(d.cut.culled, len(order))] {
		culled[place] = true
	}
	d.cullWhere(func(place int, _ *fragment) bool { return culled[place] })
}

// makeRoom removes the older fragments that the cut names. A replica may lack some.
func (p *part) makeRoom(d *division, event *Event) {
	for _, id := range d.cut.removed {
		r := p.find(id)
		if r == nil || r.Born == 0 || r.ID == d.ID || r.family.Founder != d.family.Founder {
			continue
		}
		b := p.world.Body(p.slotOf(r))
		if r.Frozen {
			p.disturb(b.Form.Bounds(&b.Frame).Grown(margin), b.Slot(), true)
		}
		event.Removed, event.RemovedMass = append(event.Removed, p.handle(id)), event.RemovedMass+massOf(b)
		p.world.Remove(b.Slot())
	}
}
