package narrow

import (
	"slices"

	"github.com/scree3d/scree/geom"
)

// acrossCosine is for the angle, 45 degrees, beyond which a contact pushes across a face.
const acrossCosine = 0.7

// dropBuried removes the touches that lie under a face on which the form rests,
// and push across it. A resting form sinks in a little, and would otherwise strike
// the back of a table's side, or the walls between two tiles, as it slides.
func (m *meshScratch) dropBuried(size float64) {
	var tried [fewPatches]geom.Vec3
	near, count := SeamTolerance(size), 0
	for at := 0; at < len(m.order) && len(m.order) > 1 && count < len(tried); at++ {
		index := m.order[at]
		floor := &m.touches[index]
		onFace := floor.normal.Dot(floor.up) < -snapCosine && floor.height >= float64(2*lesser(floor.separation, 0))-near
		if !onFace || slices.ContainsFunc(tried[:count], func(up geom.Vec3) bool { return up.Dot(floor.up) > snapCosine }) {
			continue
		}
		tried[count] = floor.up
		count++
		kept := m.order[:0]
		for _, i := range m.order {
			if i == index {
				at = len(kept)
			}
			t, cosine := &m.touches[i], acrossCosine
			if t.onRim && t.sure { // as on the far side of a crack
				cosine = groupCosines[0]
			}
			if t.normal.Dot(floor.normal) > cosine || !m.buries(floor, t, near) {
				kept = append(kept, i)
			}
		}
		m.order = kept
	}
}

// buries reports whether t lies under floor's plane, and is the one to go. On the
// edge of a block each face is under the other: then one that goes on past the
// other stays, or else the one that is the shorter way out.
func (m *meshScratch) buries(floor, t *touch, near float64) bool {
	if t.risesOver(floor, near) {
		return false
	}
	return t.up.Dot(floor.up) > snapCosine || !m.goesPast(t, floor, near) && (floor.height >= t.height || m.goesPast(floor, t, near))
}

// goesPast reports whether some triangle in the plane of one touch rises over that of another.
func (m *meshScratch) goesPast(t, other *touch, near float64) bool {
	for i := range m.touches {
		sibling := &m.touches[i]
		if sibling.up.Dot(t.up) > snapCosine && sibling.height-t.height < near && t.height-sibling.height < near && sibling.risesOver(other, near) {
			return true
		}
	}
	return false
}

func (t *touch) risesOver(other *touch, near float64) bool {
	top := greater(greater(t.corners[0].Dot(other.up), t.corners[1].Dot(other.up)), t.corners[2].Dot(other.up))
	return top > other.corners[0].Dot(other.up)+near
}
