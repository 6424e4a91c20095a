package convex

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// Voronoi cuts solids into the cells of a lattice's sites.
type Voronoi struct {
	Lattice
	// Tag is given to the cut faces.
	Tag int32

	nearest []uint64
}

// siteBits is room for a site's number below its squared distance from another,
// which is an integer under 2^28.
const siteBits = 32

// Crop keeps the part of the clipper's solid that is nearer to site than to any
// other, and returns false if that has no volume.
func (v *Voronoi) Crop(c *Clipper, site int) bool {
	center := v.Position(site)
	v.nearest = v.nearest[:0]
	for i, other := range v.Sites {
		if i != site {
			v.nearest = append(v.nearest, uint64(other.DistSq(v.Sites[site]))<<siteBits|uint64(i))
		}
	}
	// Sites are sorted a batch at a time, as the near ones soon rule out the rest.
	limit := v.limit(c, center)
	for pending := v.nearest; len(pending) > 0; {
		batch := partitionNearest(pending)
		slices.Sort(pending[:batch])
		for _, key := range pending[:batch] {
			if key > limit {
				return true
			}
			p := v.Bisector(site, int(key&(1<<siteBits-1)))
			p.Tag = v.Tag
			if !c.Crop(p) {
				return false
			}
		}
		limit = v.limit(c, center)
		rest := pending[batch:]
		pending = rest[:0]
		for _, key := range rest {
			if key <= limit {
				pending = append(pending, key)
			}
		}
	}
	return true
}

// limit returns the key past which a site cannot cut: its bisector would be
// farther from center than any corner.
func (v *Voronoi) limit(c *Clipper, center geom.Vec3) uint64 {
	var farthest float64
	for i := range c.corners {
		if d := c.corners[i].position.DistSq(center); d > farthest {
			farthest = d
		}
	}
	squared := 4.001 * farthest / (v.spacing * v.spacing)
	if squared >= 1<<28 {
		return math.MaxUint64
	}
	return (uint64(squared) + 2) << siteBits
}

// partitionNearest moves a handful of the least keys to the front, and returns how many.
func partitionNearest(keys []uint64) int {
	const handful = 20
	for len(keys) > handful {
		a, b, c := keys[0], keys[len(keys)/2], keys[len(keys)-1]
		pivot := max(min(a, b), min(max(a, b), c))
		below := 0
		for i, key := range keys {
			keys[i] = keys[below]
			keys[below] = key
			if key <= pivot {
				below++
			}
		}
		keys = keys[:below]
	}
	return len(keys)
}
