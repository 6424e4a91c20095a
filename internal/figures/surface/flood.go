package surface

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/pages"
	"github.com/scree3d/scree/internal/figures/bvh"
)

// floodTable is the tree and its triangles laid out for flood, a shortcut that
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

func (f *floodTable) build(s *Index) {
	perStep, ok := f.fitGrid(s)
	if !ok {
		return
	}
	f.single = true
	for _, v := range s.vertices {
		f.single = f.single && float64(float32(v.X)) == v.X && float64(float32(v.Y)) == v.Y && float64(float32(v.Z)) == v.Z
	}
	rowWords := doubleRow
	if f.single {
		rowWords = singleRow
	}

	// An empty node comes first. Those with no triangles follow, so that the top of the tree is on few pages.
	places, counts := make([]int32, s.Tree.Nodes()), make([]uint8, s.Tree.Nodes())
	for node := range counts {
		for _, child := range s.Tree.Children(bvh.Ref(node)) {
			counts[node] += uint8(uint32(child) >> 31)
		}
	}
	size := func(count uint8) int { return (nodeWords + int(count)*rowWords + lineWords - 1) &^ (lineWords - 1) }
	end, laden := size(0), 0
	for _, bare := range []bool{true, false} {
		laden = end
		for node, count := range counts {
			if count == 0 == bare {
				places[node], end = int32(end), end+size(count)
			}
		}
	}
	f.words, f.root = pages.Make[uint32](int(end+lineWords), int(end+lineWords)), int(places[0]) // a vector may be read past the last corner
	f.laden = &f.words[laden]
	setBoxes((*[nodeWords]uint32)(f.words), nil, 0, 0)

	rows := make([]int32, len(s.Triangles))
	for node, place := range places {
		words, row, children := (*[nodeWords]uint32)(f.words[place:]), int(place)+nodeWords, s.Tree.Children(bvh.Ref(node))
		setBoxes(words, s.Tree.Planes(bvh.Ref(node)), len(children), perStep)
		for slot, child := range children {
			if triangle, ok := child.Item(); ok {
				rows[triangle] = int32(row)
				words[slot], row = ^uint32(row), row+rowWords
			} else {
				words[slot] = uint32(places[child])
			}
		}
	}
	for triangle, row := range rows { // in this order only the stores are scattered, and nothing waits for those
		f.setRow(f.words[row:int(row)+rowWords], s, int32(triangle))
	}
}

// mostSteps keeps a plane within 16 bits, with room to round it outwards.
const mostSteps = 1<<15 - 8

// fitGrid spreads the steps of 16-bit planes over the tree, and returns how many make one of its
// cells. It reports false if they are too coarse to tell most of the triangles apart.
func (f *floodTable) fitGrid(s *Index) (perStep float32, ok bool) {
	reach := float32(1)
	for _, plane := range s.Tree.Planes(0) {
		for _, cell := range plane[:len(s.Tree.Children(0))] {
			reach = max(reach, cell, -cell)
		}
	}
	perStep = mostSteps / reach
	origin, perCell := s.Tree.Grid()
	stepsPerUnit := float64(perCell * float64(perStep))
	f.origin, f.perCell = origin, stepsPerUnit*(1<<16)

	const samples, leastSteps = 64, 4
	fine := 0
	for i := range samples {
		a, b, c := s.Corners(int32(i * len(s.Triangles) / samples))
		if size := geom.BoxOf(a, b, c).Size().MaxComponent(); size > 0 && size*stepsPerUnit < leastSteps {
			fine++
		}
	}
	return perStep, fine < samples/2
}

// setBoxes gives each slot a word for each axis, with its high plane in the upper half and its low
// plane in the lower. Read from two bytes earlier, the low plane is uppermost. Either way the
// assembly takes the whole word for the plane, which puts it up to one step too high.
func setBoxes(node *[nodeWords]uint32, planes *[6][bvh.Width]float32, used int, perStep float32) {
	const shift, inverted = 1 << 15, 0x8000_7fff // shifted, a conversion rounds down
	for axis := range 3 {
		words := node[(1+axis)*bvh.Width:][:bvh.Width]
		for slot := range used {
			low, high := int32(float32(planes[axis][slot]*perStep)+shift)-shift-2, int32(float32(planes[axis+3][slot]*perStep)+shift)-shift+2
			words[slot] = uint32(high)<<16 | uint32(uint16(low))
		}
		for slot := used; slot < bvh.Width; slot++ {
			words[slot] = inverted
		}
	}
}

func (f *floodTable) setRow(row []uint32, s *Index, triangle int32) {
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
