package arrange

import (
	"context"
	"math/bits"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/pages"
	"github.com/scree3d/scree/internal/figures/bvh"
)

// A cell packs three coordinates of 20 bits, each below a guard bit, so that one
// subtraction compares them all.
type cell uint64

const (
	cellBits      = 20
	cellMask      = 1<<cellBits - 1
	cellOnes cell = 1 | 1<<(cellBits+1) | 1<<(2*cellBits+2)
	guards        = cellOnes << cellBits
)

func (c cell) coordinates() geom.Vec3 {
	return geom.Vec3{X: float64(int32(c & cellMask)), Y: float64(int32(c >> (cellBits + 1) & cellMask)), Z: float64(int32(c >> (2*cellBits + 2)))}
}

// sortCells returns the lesser and the greater of each coordinate.
func sortCells(a, b cell) (low, high cell) {
	greater := ((a | guards) - b) & guards
	swap := (a ^ b) & (greater - greater>>cellBits)
	return a ^ swap, b ^ swap
}

// smallBox is a box of cells. It reaches one cell past what it holds, so that faces
// a rounding error apart are still compared.
type smallBox struct{ low, high cell }

// overlap is one if the boxes share a cell, and else zero.
func (b smallBox) overlap(c smallBox) uint32 {
	missing := ^(((b.high | guards) - c.low) & ((c.high | guards) - b.low)) & guards
	return uint32((missing - 1) >> 63)
}

func (b smallBox) coordinates() geom.Box {
	return geom.Box{Min: b.low.coordinates(), Max: b.high.coordinates()}
}

// grid maps an operand's bounds to cells, with a few to spare all round for
// whatever lies outside.
type grid struct {
	origin      geom.Vec3
	size, scale float64
}

func newGrid(bounds geom.Box, reach float64) grid {
	const spare = 8
	if reach == 0 {
		return grid{size: 1, scale: 1}
	}
	size := max(bounds.Size().MaxComponent()/(cellMask-2*spare), nudgeShare*reach)
	return grid{origin: bounds.Min.AddScaled(geom.Vec3{X: 1, Y: 1, Z: 1}, -spare*size), size: size, scale: 1 / size}
}

func (g *grid) cellOf(p geom.Vec3) cell {
	p = p.Sub(g.origin).Scale(g.scale)
	return clampCell(p.X) | clampCell(p.Y)<<(cellBits+1) | clampCell(p.Z)<<(2*cellBits+2)
}

func clampCell(x float64) cell {
	if x < 0 {
		return 0
	}
	if x > cellMask-1 {
		return cellMask - 1
	}
	return cell(int32(x))
}

func (g *grid) enclose(b geom.Box) smallBox {
	return smallBox{g.cellOf(b.Min), g.cellOf(b.Max) + cellOnes}
}

// extent returns a box in space that holds all that b does.
func (g *grid) extent(b smallBox) geom.Box {
	box := geom.Box{Min: g.origin.AddScaled(b.low.coordinates(), g.size), Max: g.origin.AddScaled(b.high.coordinates(), g.size)}
	return box.Grown(g.size)
}

func (o *Operand) buildTree(spare *scratch) {
	defer spare.release()
	o.grid = newGrid(o.bounds, o.reach)
	cells := viewAs[cell](spare.any(2 * len(o.vertices)))
	for i, v := range o.vertices {
		cells[i] = o.grid.cellOf(v)
	}
	o.boxes = pages.Make[smallBox](len(o.order), len(o.order))
	// The corners of a block are fetched in short loops, so that many misses of the cache wait at once.
	var triangles [2 * blockSize][3]int32
	var corners [2 * blockSize][3]cell
	for i := range o.blocks {
		b := &o.blocks[i]
		members := o.order[b.start:b.end]
		for k, t := range members {
			from, to := &o.triangles[t], &triangles[k]
			to[0], to[1], to[2] = from[0], from[1], from[2]
		}
		for k := range members {
			from, to := &triangles[k], &corners[k]
			to[0], to[1], to[2] = cells[from[0]], cells[from[1]], cells[from[2]]
		}
		all := smallBox{low: guards - cellOnes}
		for k := range members {
			at, c := int(b.start)+k, &corners[k]
			low, high := sortCells(c[0], c[1])
			low, _ = sortCells(low, c[2])
			_, high = sortCells(high, c[2])
			high += cellOnes
			o.boxes[at] = smallBox{low, high}
			all.low, _ = sortCells(all.low, low)
			_, all.high = sortCells(all.high, high)
		}
		b.box = all
	}
	whole := smallBox{high: guards - cellOnes}
	o.tree = bvh.BuildFunc(len(o.blocks), whole.coordinates(), func(i int) geom.Box { return o.blocks[i].box.coordinates() })
}

// within returns a bit for each triangle of b whose box overlaps box.
func (o *Operand) within(b *block, box smallBox) uint32 {
	var found uint32
	boxes := o.boxes[b.start:b.end]
	for i := len(boxes) - 1; i >= 0; i-- {
		found = found<<1 | boxes[i].overlap(box)
	}
	return found
}

func (b *block) lowest(found uint32) int32 { return b.start + int32(bits.TrailingZeros32(found)) }

// searchSelf returns the pairs of the operand's own triangles that may meet other
// than in vertices and edges that they share.
func (o *Operand) searchSelf(ctx context.Context) (pairs [][2]int32) {
	gap := coplanarShare * o.reach
	var near []int32
	for i := 0; i < len(o.blocks) && ctx.Err() == nil; i++ {
		a := &o.blocks[i]
		near = o.tree.AppendOverlaps(near[:0], a.box.coordinates())
		for _, j := range near {
			b := &o.blocks[j]
			if b.chart <= a.chart {
				continue
			}
			inB := o.within(b, a.box)
			if inB == 0 {
				continue
			}
			for inA := o.within(a, b.box); inA != 0; inA &= inA - 1 {
				at := a.lowest(inA)
				box, t := o.boxes[at], o.order[at]
				var found uint32
				for rest := inB; rest != 0; rest &= rest - 1 {
					found |= rest & -rest & -box.overlap(o.boxes[b.lowest(rest)])
				}
				for ; found != 0; found &= found - 1 {
					if u := o.order[b.lowest(found)]; !o.apart(t, u, gap) {
						pairs = append(pairs, [2]int32{min(t, u), max(t, u)})
					}
				}
			}
		}
	}
	return pairs
}

// appendAcross appends the pairs of a triangle of a and one of b that may meet.
// Those of b are numbered on from those of a.
func appendAcross(ctx context.Context, pairs [][2]int32, a, b *Operand, gap float64) [][2]int32 {
	var near []int32
	reach := a.bounds.Grown(gap)
	for j := 0; j < len(b.blocks) && ctx.Err() == nil; j++ {
		blockB := &b.blocks[j]
		extent := b.grid.extent(blockB.box)
		if !extent.Overlaps(reach) {
			continue
		}
		near = a.tree.AppendOverlaps(near[:0], a.grid.enclose(extent).coordinates())
		var inB uint32
		for _, i := range near {
			inB |= b.within(blockB, b.grid.enclose(a.grid.extent(a.blocks[i].box).Grown(gap)))
		}
		for ; inB != 0; inB &= inB - 1 {
			at := blockB.lowest(inB)
			u := b.order[at]
			q := b.corners(u)
			box := a.grid.enclose(b.grid.extent(b.boxes[at]).Grown(gap))
			var plane planeFilter
			for _, i := range near {
				blockA := &a.blocks[i]
				if blockA.box.overlap(box) == 0 {
					continue
				}
				if plane.slack == 0 {
					plane = newPlaneFilter(&q, gap)
				}
				for found := a.within(blockA, box); found != 0; found &= found - 1 {
					t := a.order[blockA.lowest(found)]
					if p := a.corners(t); !plane.clears(&p) && !clearOf(&p, &q, gap) {
						pairs = append(pairs, [2]int32{t, u + int32(len(a.triangles))})
					}
				}
			}
		}
	}
	return pairs
}
