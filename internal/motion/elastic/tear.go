package elastic

import (
	"slices"

	"github.com/scree3d/scree/geom"
)

// damage says what is torn. Its lists are nil while nothing is. A face or a cell
// goes with any spring along one of its edges.
type damage struct {
	springs, faces, cells []bool
}

func (d *damage) spring(i int) bool { return d.springs != nil && d.springs[i] }
func (d *damage) face(i int) bool   { return d.faces != nil && d.faces[i] }
func (d *damage) cell(i int) bool   { return d.cells != nil && d.cells[i] }

// Torn returns for each spring whether it is torn, or nil if none is.
func (b *Body) Torn() []bool { return b.damage.springs }

// TriangleTorn reports whether one of Triangles has gone.
func (b *Body) TriangleTorn(i int) bool { return b.damage.face(i) }

// SetTorn takes a copy of what Torn returned.
func (b *Body) SetTorn(torn []bool) {
	if slices.Equal(torn, b.damage.springs) {
		return
	}
	if len(torn) == 0 {
		b.damage = damage{}
	} else {
		b.allowDamage()
		copy(b.damage.springs, torn)
	}
	b.spreadDamage()
}

func (b *Body) allowDamage() {
	if b.damage.springs == nil {
		b.damage = damage{make([]bool, len(b.Springs)), make([]bool, len(b.faces)), make([]bool, len(b.Cells))}
	}
}

// tear breaks the springs that are strained too far, and the braces that they leave with nothing to span.
func (b *Body) tear() {
	if b.TearStrain == 0 {
		return
	}
	tore := false
	for i := range b.Springs {
		spring := &b.Springs[i]
		most := spring.Length * (1 + b.TearStrain)
		if b.Positions[spring.A].DistSq(b.Positions[spring.B]) > most*most && !b.damage.spring(i) {
			b.allowDamage()
			b.damage.springs[i], tore = true, true
		}
	}
	if !tore {
		return
	}
	for i := range b.Springs {
		if spring := &b.Springs[i]; spring.Brace && !b.damage.springs[i] && b.spansOnlyTears(spring) {
			b.damage.springs[i] = true
		}
	}
	b.spreadDamage()
}

func (b *Body) spansOnlyTears(brace *Spring) bool {
	spans := false
	for _, first := range b.springsAt.at(brace.A) {
		if b.Springs[first].Brace {
			continue
		}
		middle := b.Springs[first].other(brace.A)
		for _, second := range b.springsAt.at(brace.B) {
			if b.Springs[second].Brace || b.Springs[second].other(brace.B) != middle {
				continue
			}
			if !b.damage.springs[first] && !b.damage.springs[second] {
				return false
			}
			spans = true
		}
	}
	return spans
}

// cut reports whether a torn spring joins two of the corners.
func (b *Body) cut(corners []int32) bool {
	for k, v := range corners[:len(corners)-1] {
		for _, i := range b.springsAt.at(v) {
			if b.damage.springs[i] && slices.Contains(corners[k+1:], b.Springs[i].other(v)) {
				return true
			}
		}
	}
	return false
}

func (b *Body) spreadDamage() {
	for i := range b.damage.faces {
		b.damage.faces[i] = b.cut(b.faces[i].corners[:])
	}
	for i := range b.damage.cells {
		b.damage.cells[i] = b.cut(b.Cells[i].Corners[:])
	}
	b.lanes.setConstants()
}

func (b *Body) corners(vertices [3]int32) [3]geom.Vec3 {
	return [3]geom.Vec3{b.Positions[vertices[0]], b.Positions[vertices[1]], b.Positions[vertices[2]]}
}
