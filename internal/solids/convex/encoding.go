package convex

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
)

// farthest bounds the numbers that are read, so that exact products stay finite.
const farthest = 1e30

func writeVec(w *wire.Writer, v geom.Vec3) {
	w.Float(v.X)
	w.Float(v.Y)
	w.Float(v.Z)
}

func readVec(r *wire.Reader) geom.Vec3 { return geom.Vec3{X: r.Float(), Y: r.Float(), Z: r.Float()} }

// Encode writes the plane, in about a dozen bytes if it was snapped.
func (p *Plane) Encode(w *wire.Writer) {
	w.Int(int64(p.Tag))
	if p.Unit == 0 {
		w.Uint(0)
		writeVec(w, p.Normal)
		w.Float(p.Offset)
		return
	}
	w.Uint(math.Float64bits(p.Unit) >> 52) // a power of two
	for _, n := range p.integers() {
		w.Int(n)
	}
}

// DecodePlane reads what [Plane.Encode] wrote.
func DecodePlane(r *wire.Reader) Plane {
	p := Plane{Tag: int32(r.Int())}
	sound := true
	if exponent := r.Uint(); exponent == 0 {
		p.Normal, p.Offset = readVec(r), r.Float()
	} else {
		p.Unit = math.Float64frombits(exponent << 52)
		p.Normal = geom.Vec3{X: float64(r.Int()), Y: float64(r.Int()), Z: float64(r.Int())}
		units := float64(r.Int())
		p.Offset = units * p.Unit
		sound = p.Unit > negligible && p.Normal.Abs().MaxComponent() <= maxNormal && math.Abs(units) <= maxOffset
	}
	if size := norm1(p.Normal); !(sound && size > negligible && size < farthest && math.Abs(p.Offset) < farthest) {
		r.Fail("a cutting plane is out of range")
	}
	return p
}

// Encode writes the solid whole: its planes alone would not give back the order of its
// corners, on which the last bits of a volume depend.
func (s *Solid) Encode(w *wire.Writer) {
	w.Uint(uint64(len(s.planes)))
	for i := range s.planes {
		s.planes[i].Encode(w)
	}
	w.Uint(uint64(len(s.corners)))
	for i := range s.corners {
		c := &s.corners[i]
		writeVec(w, c.position)
		for k := range 3 {
			w.Uint(uint64(c.planes[k]))
			w.Uint(uint64(c.next[k]))
		}
	}
}

// DecodeSolid reads what [Solid.Encode] wrote. After a failure it returns nil.
func DecodeSolid(r *wire.Reader) *Solid {
	s := &Solid{planes: make([]Plane, r.Count(6)), bounds: geom.EmptyBox()}
	for i := range s.planes {
		s.planes[i] = DecodePlane(r)
	}
	s.corners = make([]corner, r.Count(30))
	index := func(count int) int32 {
		n := r.Uint()
		if n >= uint64(count) {
			r.Fail("a convex part refers to its plane or corner %d of %d", n, count)
		}
		return int32(n)
	}
	for i := range s.corners {
		c := &s.corners[i]
		c.position = readVec(r)
		s.bounds = s.bounds.Include(c.position)
		for k := range 3 {
			c.planes[k], c.next[k] = index(len(s.planes)), index(len(s.corners))
		}
	}
	if r.Err() == nil && !s.sound() {
		r.Fail("a convex part is not closed and convex")
	}
	if r.Err() != nil {
		return nil
	}
	return s
}

// sound reports whether the corners are where their planes meet, and are linked into
// one convex surface.
func (s *Solid) sound() bool {
	reach := reachOf(s.bounds)
	if len(s.planes) < 4 || len(s.corners) != 2*len(s.planes)-4 || !(reach < farthest) {
		return false
	}
	used := make([]bool, len(s.planes))
	for i := range s.corners {
		c := &s.corners[i]
		for k, plane := range c.planes {
			left, right := c.planes[following[k]], c.planes[following[k+1]]
			far := &s.corners[c.next[k]]
			back := following[far.slot(left)]
			if plane == left || far.next[back] != int32(i) || far.planes[following[back]] != right || far.planes[following[back+1]] != left {
				return false
			}
			p, beyond := &s.planes[plane], &s.planes[far.planes[back]]
			const slack = 1e-9
			if math.Abs(p.Normal.Dot(c.position)-p.Offset) > slack*reach*norm1(p.Normal) ||
				beyond.Normal.Dot(c.position)-beyond.Offset > slack*reach*norm1(beyond.Normal) {
				return false
			}
			used[plane] = true
		}
	}
	for _, isUsed := range used {
		if !isUsed {
			return false
		}
	}
	return true
}
