package destruct

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/statics"
	"github.com/scree3d/scree/physics"
)

// Load is what one place in a structure bears: an area within a body, or where it is bonded to something else. All is in the world's axes.
type Load struct {
	_ [0]func()
	// Other is on the far side. It is Body again within a body, or the zero Body for the ground or an anchor.
	Body, Other physics.Body
	// Normal leads from Body's side to Other's.
	Point, Normal geom.Vec3
	Area          float64
	// Force and Moment, which is about Point, are what the far side does to Body's.
	Force, Moment geom.Vec3
	// These are the greatest stresses in the area, in pascals.
	Tension, Compression, Shear float64
	// Usage is the greatest share of a strength that they take up. The place fails over 1.
	Usage float64
	// Damage rises from 0 to 1 while Usage is over [Options.Endurance].
	Damage float64
	// Cracked says that the place bears only compression and friction.
	Cracked bool
}

// AppendLoads appends the places of a body with what they bore when that was last worked out, which is within
// a few steps of any change. It appends none unless the body, or one that it is bonded to, has a [Strength].
// Reading them changes nothing, but like a cut it must not be done from two goroutines at once.
func AppendLoads(dst []Load, body physics.Body) []Load {
	p, r, err := recordOf(body)
	if err != nil || !r.bears() || !p.analysable(r) {
		return dst
	}
	slot := p.slotOf(r)
	s := p.structureOf(slot)
	if s.readAt != p.restores+1 {
		const plenty = 200
		p.gatherBurdens()
		p.load(s)
		p.solve(s, plenty)
		p.read(s)
	}
	m := p.members[slot]
	l := p.loaderOf(m)
	add := func(first, end int32) {
		for i := first; i < end; i++ {
			if b := &s.Bonds[i]; b.State != statics.Severed && (m.has(b.A) || m.has(b.B)) {
				dst = append(dst, l.loadAt(i))
			}
		}
	}
	add(m.firstBond, m.endBond)
	for _, other := range m.earlierNeighbours() {
		add(other.firstBond, other.endBond)
	}
	return dst
}

func (m *member) has(cell int32) bool { return cell >= m.firstCell && cell < m.endCell }

func (l *loader) loadAt(bond int32) Load {
	b, r := &l.structure.Bonds[bond], &l.structure.Readings[bond]
	far, sign := b.B, 1.0
	if !l.member.has(b.A) {
		far, sign = b.A, -1
	}
	turned := func(v geom.Vec3) geom.Vec3 { return l.view.Unrotate(v).Scale(sign) }
	load := Load{
		Body: l.handle(l.member.id), Point: l.view.ApplyInverse(b.Center), Normal: turned(b.Normal), Area: b.Area,
		Force: turned(r.Load.Linear), Moment: turned(r.Load.Angular),
		Tension: r.Tension, Compression: r.Compression, Shear: r.Shear, Usage: r.Usage, Damage: float64(b.Damage), Cracked: b.Cracked(),
	}
	if far != 0 {
		load.Other = l.handle(l.structure.blockOf[far].member.id)
	}
	return load
}

// earlierNeighbours returns the members that keep its bonds with them.
func (m *member) earlierNeighbours() (others []*member) {
	for _, b := range m.blocks {
		for _, l := range b.links {
			if other := l.blocks[0].member; other != m {
				others = append(others, other)
			}
		}
	}
	slices.SortFunc(others, func(a, b *member) int { return cmp.Compare(a.slot, b.slot) })
	return slices.Compact(others)
}
