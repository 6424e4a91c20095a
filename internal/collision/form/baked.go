package form

import (
	"encoding/binary"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/bvh"
	"github.com/scree3d/scree/internal/figures/surface"
)

// bakedVersion is far from encodingVersion, so that neither is taken for the other.
const bakedVersion = 1001

// AppendBaked is AppendForms with each form's digest, and with what is slow to work out: a mesh's tree and
// ridges, and a hull's table. Forms that have the same content become one.
func AppendBaked(dst []byte, forms []*Form) ([]byte, error) {
	c := formCodec{codec: codec{data: dst}, numbers: map[*Form]int32{}, baked: true, firsts: map[Digest]*Form{}}
	c.list(&forms)
	return c.data, c.err
}

// DecodeBaked is DecodeForms for what AppendBaked wrote.
func DecodeBaked(data []byte, custom func(key string) (Supporter, bool)) (forms []*Form, rest []byte, err error) {
	return (&formCodec{codec: codec{data: data, reading: true}, custom: custom, baked: true}).decode()
}

// first returns the form that was met first among those with the content of f.
func (c *formCodec) first(f *Form) *Form {
	digest := f.Digest()
	if c.firsts[digest] == nil {
		c.firsts[digest] = f
	}
	return c.firsts[digest]
}

// block transfers a count, and returns room for that many items of a size: to fill, or to read.
func (c *codec) block(count, size int) []byte {
	stored := int32(count)
	if c.int(&stored); !c.reading {
		c.data = append(c.data, make([]byte, count*size)...)
		return c.data[len(c.data)-count*size:]
	}
	if !c.check(stored >= 0 && int(stored) <= len(c.data)/size, "it ends too soon") {
		return nil
	}
	block := c.data[:int(stored)*size]
	c.data = c.data[len(block):]
	return block
}

func (c *codec) byteList(list *[]uint8) {
	if block := c.block(len(*list), 1); c.reading {
		*list = append([]uint8(nil), block...)
	} else {
		copy(block, *list)
	}
}

// words transfers a list of 32-bit numbers.
func words[T ~int32](c *codec, list *[]T) {
	block := c.block(len(*list), 4)
	if !c.reading {
		for i, word := range *list {
			binary.LittleEndian.PutUint32(block[4*i:], uint32(word))
		}
		return
	}
	read := make([]T, len(block)/4)
	for i := range read {
		read[i] = T(binary.LittleEndian.Uint32(block[4*i:]))
	}
	if len(read) > 0 {
		*list = read
	}
}

// packedVertices takes float32 where that holds every coordinate, as it does those of most files.
func (c *codec) packedVertices(vertices *[]geom.Vec3) {
	single := true
	for _, v := range *vertices {
		single = single && v == geom.Vec3{X: float64(float32(v.X)), Y: float64(float32(v.Y)), Z: float64(float32(v.Z))}
	}
	if c.bool(&single); !single {
		each(c, vertices, 24, c.point)
		return
	}
	block := c.block(len(*vertices), 12)
	if !c.reading {
		for i, v := range *vertices {
			for axis := range 3 {
				binary.LittleEndian.PutUint32(block[12*i+4*axis:], math.Float32bits(float32(v.At(axis))))
			}
		}
		return
	}
	number := func(data []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(data))) }
	read, inRange := make([]geom.Vec3, len(block)/12), true
	for i := range read {
		data := block[12*i:][:12]
		read[i] = geom.Vec3{X: number(data), Y: number(data[4:]), Z: number(data[8:])}
		inRange = inRange && InRange(read[i])
	}
	*vertices = read
	c.check(inRange, "a coordinate is out of range")
}

// packedTriangles takes 16 bits for a corner where that is enough.
func (c *codec) packedTriangles(triangles *[][3]int32, vertices int) {
	size := 4
	if vertices <= 1<<16 {
		size = 2
	}
	block := c.block(len(*triangles), 3*size)
	if !c.reading {
		var word [4]byte
		for i, t := range *triangles {
			for k, corner := range t {
				binary.LittleEndian.PutUint32(word[:], uint32(corner))
				copy(block[(3*i+k)*size:], word[:size])
			}
		}
		return
	}
	read, most := make([][3]int32, len(block)/(3*size)), uint32(0)
	for i := range read {
		var p, q, r uint32
		if size == 2 {
			data := block[6*i:][:6]
			p, q, r = uint32(binary.LittleEndian.Uint16(data)), uint32(binary.LittleEndian.Uint16(data[2:])), uint32(binary.LittleEndian.Uint16(data[4:]))
		} else {
			data := block[12*i:][:12]
			p, q, r = binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:]), binary.LittleEndian.Uint32(data[8:])
		}
		read[i][0], read[i][1], read[i][2], most = int32(p), int32(q), int32(r), max(most, p, q, r)
	}
	*triangles = read
	c.check(int64(most) < int64(vertices), "a triangle's corner is not a vertex")
}

// index transfers what NewMesh would work out for a surface with these triangles.
func (c *formCodec) index(s *Surface, vertices []geom.Vec3, triangles [][3]int32) {
	var layout bvh.Layout
	if !c.reading {
		layout = s.Tree.Layout()
	}
	c.byteList(&layout.Used)
	words(&c.codec, &layout.Slots)
	c.bool(&layout.Shallow)
	c.byteList(&s.Ridges)
	c.bool(&s.Closed)
	words(&c.codec, &s.Seeds)
	for _, seed := range s.Seeds {
		c.check(seed >= 0 && int(seed) < len(triangles), "a piece of a mesh is not there")
	}
	if c.check(len(s.Ridges) == len(triangles), "a mesh lacks its edges") && c.reading {
		var err error
		s.Index, err = surface.Restore(vertices, triangles, layout)
		c.fail(err)
	}
}

// table transfers a polytope's table of directions.
func (c *formCodec) table(p *Polytope) {
	t, count := &p.table, len(p.Vertices)
	if c.reading {
		*t, _ = emptyTable(count)
	}
	isVertex := func(vertex int64) bool { return vertex < int64(count) }
	words(&c.codec, &t.smallCells)
	each(&c.codec, &t.cells, 8, func(cell *directionCell) {
		if word := uint64(*cell); c.word(&word, 8) {
			*cell = directionCell(word)
		}
	})
	sound := len(t.smallCells)*len(t.cells) == 0 && len(t.smallCells)+len(t.cells) == 8*t.perFace
	for _, cell := range t.smallCells {
		sound = sound && (cell < 0 && isVertex(int64(^cell)) || cell >= 0 && isVertex(int64(max(cell&0xff, cell>>8&0xff, cell>>16&0xff, cell>>24))))
	}
	for _, cell := range t.cells {
		sound = sound && (cell < 0 && isVertex(int64(^cell)) || cell >= 0 && isVertex(int64(max(cell&0xffff, cell>>16&0xffff, cell>>32&0xffff, cell>>48))))
	}
	c.check(sound, "a hull's table does not fit it")
}
