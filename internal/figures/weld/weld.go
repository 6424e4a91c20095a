package weld

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/scree3d/scree/geom"
)

// A Set numbers distinct positions.
type Set struct {
	Points []geom.Vec3

	// Each slot holds the top half of a hash above one more than a point's number, or zero.
	// The hash rejects most mismatches without touching the point.
	slots []uint64
	shift uint
	// The seed keeps a crafted file from making every point collide. No result depends on it.
	seed uint64
}

// NewSet returns an empty set with room for about this many points.
func NewSet(capacity int) *Set { return newSet(make([]geom.Vec3, 0, capacity), capacity) }

func newSet(storage []geom.Vec3, capacity int) *Set {
	size := max(bits.Len(uint(capacity+capacity/2)), 4)
	return &Set{Points: storage, slots: make([]uint64, 1<<size), shift: uint(64 - size), seed: rand.Uint64()}
}

const hashBits = math.MaxUint32 << 32

// probe returns the slot that holds p or else the free one where it belongs, and p's hash.
func (s *Set) probe(p geom.Vec3) (slot *uint64, hash uint64) {
	hash = Hash(p, s.seed) & hashBits
	mask := uint64(len(s.slots) - 1)
	for i := hash >> (s.shift & 63); ; i = (i + 1) & mask {
		slot = &s.slots[i]
		if *slot == 0 || *slot&hashBits == hash && s.Points[uint32(*slot)-1] == p {
			return slot, hash
		}
	}
}

// Add returns the number of p, which is len(s.Points) before the call if p is new.
func (s *Set) Add(p geom.Vec3) int32 {
	slot, hash := s.probe(p)
	if *slot != 0 {
		return int32(uint32(*slot) - 1)
	}
	s.Points = append(s.Points, p)
	*slot = hash | uint64(len(s.Points))
	if len(s.Points) > len(s.slots)-len(s.slots)/4 {
		s.grow()
	}
	return int32(len(s.Points) - 1)
}

// Find returns the number of p, or -1.
func (s *Set) Find(p geom.Vec3) int32 {
	slot, _ := s.probe(p)
	return int32(uint32(*slot) - 1)
}

func (s *Set) grow() {
	old := s.slots
	s.slots = make([]uint64, 2*len(old))
	s.shift--
	mask := uint64(len(s.slots) - 1)
	for _, entry := range old {
		if entry != 0 {
			i := (entry & hashBits) >> s.shift
			for s.slots[i] != 0 {
				i = (i + 1) & mask
			}
			s.slots[i] = entry
		}
	}
}

// Hash mixes a position and a seed into 64 bits. Equal positions hash alike.
func Hash(p geom.Vec3, seed uint64) uint64 {
	// Adding zero turns -0 into 0.
	return mix(mix(mix(seed^math.Float64bits(p.X+0))^math.Float64bits(p.Y+0)) ^ math.Float64bits(p.Z+0))
}

func mix(x uint64) uint64 {
	high, low := bits.Mul64(x, 0x9E3779B97F4A7C15)
	return high ^ low
}

// Exact joins vertices at the same position and drops those that no triangle uses, unless there are no triangles.
// It overwrites both slices, and returns the vertices that are left.
func Exact(vertices []geom.Vec3, triangles [][3]int32) []geom.Vec3 {
	const unused = 0
	number := make([]int32, len(vertices))
	for _, t := range triangles {
		number[t[0]], number[t[1]], number[t[2]] = 1, 1, 1
	}
	set := newSet(vertices[:0], len(vertices))
	for i, p := range vertices {
		if number[i] != unused || len(triangles) == 0 {
			number[i] = set.Add(p)
		}
	}
	if len(set.Points) < len(vertices) {
		renumber(triangles, number)
	}
	return set.Points
}

// Near joins the vertices of each of their Clusters. It overwrites both slices, and returns the vertices that are left.
func Near(vertices []geom.Vec3, triangles [][3]int32, tolerance float64) []geom.Vec3 {
	number := Clusters(vertices, tolerance)
	kept := vertices[:0]
	for i, p := range vertices {
		if int(number[i]) == len(kept) {
			kept = append(kept, p)
		}
	}
	renumber(triangles, number)
	return kept
}

// Clusters gives each vertex the number of a cluster. It joins the one whose first vertex is nearest, if that
// is within tolerance, and else starts the next. So no chain of near neighbours makes a cluster any wider.
func Clusters(vertices []geom.Vec3, tolerance float64) []int32 {
	number := make([]int32, len(vertices))
	bounds := geom.BoxOf(vertices...)
	size := bounds.Size().MaxComponent()
	if size == 0 {
		return number
	}
	tolerance = min(tolerance, 2*size)
	// Cells are wide enough that the reach of a vertex spans at most two along each axis.
	cellSize := max(4*tolerance, size*1e-12)
	cellOf := func(offset geom.Vec3) geom.Vec3 {
		return geom.Vec3{X: math.Floor(offset.X / cellSize), Y: math.Floor(offset.Y / cellSize), Z: math.Floor(offset.Z / cellSize)}
	}
	reach := geom.Vec3{X: tolerance, Y: tolerance, Z: tolerance}
	cells := NewSet(len(vertices))
	var lastInCell, previous []int32 // linked lists of the kept vertices in each cell
	var kept []geom.Vec3
	for i, p := range vertices {
		offset := p.Sub(bounds.Min)
		low, high := cellOf(offset.Sub(reach)), cellOf(offset.Add(reach))
		nearest, least := int32(-1), tolerance
		for x := low.X; x <= high.X; x++ {
			for y := low.Y; y <= high.Y; y++ {
				for z := low.Z; z <= high.Z; z++ {
					cell := cells.Find(geom.Vec3{X: x, Y: y, Z: z})
					if cell < 0 {
						continue
					}
					for k := lastInCell[cell]; k >= 0; k = previous[k] {
						if d := kept[k].Dist(p); d < least || d == least && (nearest < 0 || k < nearest) {
							nearest, least = k, d
						}
					}
				}
			}
		}
		if nearest < 0 {
			nearest = int32(len(kept))
			kept = append(kept, p)
			cell := cells.Add(cellOf(offset))
			if int(cell) == len(lastInCell) {
				lastInCell = append(lastInCell, -1)
			}
			previous = append(previous, lastInCell[cell])
			lastInCell[cell] = nearest
		}
		number[i] = nearest
	}
	return number
}

func renumber(triangles [][3]int32, number []int32) {
	for i, t := range triangles {
		triangles[i] = [3]int32{number[t[0]], number[t[1]], number[t[2]]}
	}
}
