package surface

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/pages"
	"github.com/scree3d/scree/internal/figures/bvh"
)

// floodTable is a tree, or a district of one, and its triangles laid out for flood, a shortcut that
// finds the very hit that raycastInOrder does.
//
// A ray through a single object meets few boxes, and spends its time on branches
// that it mispredicts and on waiting for memory. So flood does not stop at the first
// hit. It takes the tree a level at a time, four nodes at once, and then tests every
// triangle that it met, four at once. Each node is followed by its own triangles,
// which arrive in the cache with it.
type floodTable struct {
	// words holds nodes, each starting on a cache line: for each slot the place of a node or the
	// complement of that of a triangle, and then the slots' boxes; see setBoxes. A triangle is
	// its number, then the X of its corners, their Y and their Z.
	words []uint32
	root  int
	// laden is the address from which nodes have triangles.
	laden *uint32
	// single says that float32 holds the corners exactly, as it does those of most
	// files. Otherwise they are float64.
	single  bool
	origin  geom.Vec3
	perCell float64
}

const (
	// Sizes in words.
	nodeWords            = 4 * bvh.Width
	lineWords            = 16
	singleRow, doubleRow = 1 + 9, 1 + 18
	// mostFlooded triangles take a table of up to 110 MB.
	mostFlooded = 1 << 20
	// A flood gives up once it has met more nodes or triangles than these.
	floodNodes, floodTriangles = 96, 48 //nolint:unused // the assembly reads them
)

// What flood returns.
const (
	floodMissed = iota
	floodHit
	floodGaveUp
)

// slotLists holds, for each mask of slots, their numbers in rising order.
//
//nolint:unused // the assembly reads it
var slotLists = func() (lists [1 << bvh.Width][bvh.Width]uint8) {
	for mask := range lists {
		count := 0
		for slot := range uint8(bvh.Width) {
			if mask>>slot&1 != 0 {
				lists[mask][count] = slot
				count++
			}
		}
	}
	return lists
}()

// A floodRow is where a triangle is, by the number of its table and its first word. No triangle is at zero.
type floodRow struct{ table, at int32 }

// build lays out a part of the tree, whose nodes are listed with the top one first. It notes in places where
// each node goes, and in rows where each triangle is to.
func (f *floodTable) build(s *Index, nodes []bvh.Ref, steps stepGrid, number int32, places []int32, rows []floodRow) {
	origin, perCell := s.Tree.Grid()
	f.origin = origin.AddScaled(geom.Vec3{X: float64(steps.center[0]), Y: float64(steps.center[1]), Z: float64(steps.center[2])}, 1/perCell)
	f.perCell = float64(perCell*float64(steps.perCell)) * (1 << 16)
	rowWords := doubleRow
	if f.single {
		rowWords = singleRow
	}

	// An empty node comes first. Those with no triangles follow, so that the top of the tree is on few pages.
	counts := make([]uint8, len(nodes))
	for i, node := range nodes {
		for _, child := range s.Tree.Children(node) {
			counts[i] += uint8(uint32(child) >> 31)
		}
	}
	size := func(count uint8) int { return (nodeWords + int(count)*rowWords + lineWords - 1) &^ (lineWords - 1) }
	end, laden := size(0), 0
	for _, bare := range []bool{true, false} {
		laden = end
		for i, count := range counts {
			if count == 0 == bare {
				places[nodes[i]], end = int32(end), end+size(count)
			}
		}
	}
	f.words, f.root = pages.Make[uint32](int(end+lineWords), int(end+lineWords)), int(places[nodes[0]]) // a vector may be read past the last corner
	f.laden = &f.words[laden]
	setBoxes((*[nodeWords]uint32)(f.words), nil, 0, &steps)

	for _, node := range nodes {
		place := places[node]
		words, row, children := (*[nodeWords]uint32)(f.words[place:]), int(place)+nodeWords, s.Tree.Children(node)
		setBoxes(words, s.Tree.Planes(node), len(children), &steps)
		for slot, child := range children {
			if triangle, ok := child.Item(); ok {
				rows[triangle] = floodRow{number, int32(row)}
				words[slot], row = ^uint32(row), row+rowWords
			} else {
				words[slot] = uint32(places[child])
			}
		}
	}
}

// setBoxes gives each slot a word for each axis, with its high plane in the upper half and its low
// plane in the lower. Read from two bytes earlier, the low plane is uppermost. Either way the
// assembly takes the whole word for the plane, which puts it up to one step too high.
func setBoxes(node *[nodeWords]uint32, planes *[6][bvh.Width]float32, used int, steps *stepGrid) {
	const shift, inverted = 1 << 15, 0x8000_7fff // shifted, a conversion rounds down
	for axis := range 3 {
		words := node[(1+axis)*bvh.Width:][:bvh.Width]
		for slot := range used {
			low := int32(float32((planes[axis][slot]-steps.center[axis])*steps.perCell)+shift) - shift - 2
			high := int32(float32((planes[axis+3][slot]-steps.center[axis])*steps.perCell)+shift) - shift + 2
			words[slot] = uint32(high)<<16 | uint32(uint16(low))
		}
		for slot := used; slot < bvh.Width; slot++ {
			words[slot] = inverted
		}
	}
}

func (f *floodTable) setRow(at int32, s *Index, triangle int32) {
	row := f.words[at:]
	row[0] = uint32(triangle)
	for corner, vertex := range s.Triangles[triangle] {
		v := &s.vertices[vertex]
		if f.single {
			row[1+corner], row[4+corner], row[7+corner] = math.Float32bits(float32(v.X)), math.Float32bits(float32(v.Y)), math.Float32bits(float32(v.Z))
			continue
		}
		for axis, value := range [3]float64{v.X, v.Y, v.Z} {
			at, bits := 1+2*(3*axis+corner), math.Float64bits(value)
			row[at], row[at+1] = uint32(bits), uint32(bits>>32)
		}
	}
}
