package statics

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// Section is the flat area across which two cells are bonded.
type Section struct {
	// Normal leads from the first cell to the second.
	Center, Normal geom.Vec3
	Area           float64
	// u and Normal×u are its principal axes, and half has the half sides of the rectangle that bends as it does.
	u    geom.Vec3
	half [2]float64
	// rim has its farthest points along those axes, in eight directions.
	rim [8][2]float32
}

// Patch is convex polygons that lie about one plane. Each runs from the end of the last to its own.
type Patch struct {
	Points []geom.Vec3
	Ends   []int
}

// Clear empties the patch.
func (p *Patch) Clear() { p.Points, p.Ends = p.Points[:0], p.Ends[:0] }

// Add appends a polygon.
func (p *Patch) Add(polygon []geom.Vec3) {
	p.Points = append(p.Points, polygon...)
	p.Ends = append(p.Ends, len(p.Points))
}

// Section returns the patch as seen along a normal, and false if it is no wider than least.
func (p *Patch) Section(normal geom.Vec3, least float64) (Section, bool) {
	if len(p.Points) < 3 {
		return Section{}, false
	}
	// A square has no principal axes, and is best measured along its sides.
	var side geom.Vec3
	for i := 1; i < p.Ends[0]; i++ {
		if edge := p.Points[i].Sub(p.Points[i-1]); edge.LenSq() > side.LenSq() {
			side = edge
		}
	}
	v := normal.Cross(side).Unit()
	u := v.Cross(normal)
	area, center, uu, uv, vv := p.moments(u, v)
	if !(area > 0) {
		return Section{}, false
	}
	if math.Abs(uv) > 0.01*(uu+vv) {
		mean, skew := float64((uu+vv)/2), float64((uu-vv)/2)
		radius := math.Sqrt(float64(skew*skew) + float64(uv*uv))
		u, uu, vv = u.Scale(skew+radius).AddScaled(v, uv).Unit(), mean+radius, mean-radius
	}
	s := Section{Center: center, Normal: normal, Area: area, u: u, half: [2]float64{math.Sqrt(3 * uu), math.Sqrt(3 * vv)}}
	if !(s.Width() > least) {
		return Section{}, false
	}
	s.findRim(p.Points)
	return s, true
}

// moments returns the area, its centre, and the means of the products of offsets from there along u and v.
func (p *Patch) moments(u, v geom.Vec3) (area float64, center geom.Vec3, uu, uv, vv float64) {
	origin, first := p.Points[0], 0
	for _, end := range p.Ends {
		for i := first + 2; i < end; i++ {
			corners := [3]geom.Vec3{p.Points[first].Sub(origin), p.Points[i-1].Sub(origin), p.Points[i].Sub(origin)}
			sum := corners[0].Add(corners[1]).Add(corners[2])
			size := float64(math.Abs(corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Dot(u.Cross(v))) / 2)
			area, center = area+size, center.AddScaled(sum, size/3)
			for _, c := range [4]geom.Vec3{corners[0], corners[1], corners[2], sum} {
				x, y := c.Dot(u), c.Dot(v)
				uu, uv, vv = uu+size*x*x/12, uv+size*x*y/12, vv+size*y*y/12
			}
		}
		first = end
	}
	center = center.Scale(1 / area)
	x, y := center.Dot(u), center.Dot(v)
	return area, center.Add(origin), uu/area - float64(x*x), uv/area - float64(x*y), vv/area - float64(y*y)
}

func (s *Section) findRim(points []geom.Vec3) {
	// They are a little off the axes, so that each finds a corner of a rectangle.
	directions := [8][2]float64{{5, 2}, {2, 5}, {-2, 5}, {-5, 2}, {-5, -2}, {-2, -5}, {2, -5}, {5, -2}}
	var best [8]float64
	v := s.v()
	for _, point := range points {
		x, y := point.Sub(s.Center).Dot(s.u), point.Sub(s.Center).Dot(v)
		across, along := x/s.half[0], y/s.half[1]
		for i, d := range &directions {
			if reach := float64(d[0]*across) + float64(d[1]*along); reach > best[i] {
				best[i], s.rim[i] = reach, [2]float32{float32(x), float32(y)}
			}
		}
	}
}

func (s *Section) v() geom.Vec3 { return s.Normal.Cross(s.u) }

// Width returns the shorter side of the section.
func (s *Section) Width() float64 { return float64(2 * min(s.half[0], s.half[1])) }

func (s *Section) length() float64 { return float64(2 * max(s.half[0], s.half[1])) }

// corner returns the offset of one of four.
func (s *Section) corner(i int) geom.Vec3 {
	return s.u.Scale(s.half[0]*float64(i&1*2-1)).AddScaled(s.v(), s.half[1]*float64(i&2-1))
}

// addTurning adds the stiffness against turning that goes with one against moving. That against twisting
// is Saint-Venant's: by the polar moment, a thin plate would be far too stiff.
func (s *Section) addTurning(t *tensor, stiffness float64) {
	uu, vv := s.half[0]*s.half[0]/3, s.half[1]*s.half[1]/3
	t.addSquare(s.u, stiffness*vv)
	t.addSquare(s.v(), stiffness*uu)
	t.addSquare(s.Normal, stiffness*2*uu*vv/(uu+vv))
}

// Stress is the greatest of each kind in a section, in pascals. None is negative.
type Stress struct{ Tension, Compression, Shear float64 }

// Stress returns what a force and a moment about its centre, which act on the first cell, do to the section.
func (s *Section) Stress(load *Screw) Stress {
	pull := load.Linear.Dot(s.Normal)
	perU, perV := -3*load.Angular.Dot(s.v())/(s.half[0]*s.half[0]), 3*load.Angular.Dot(s.u)/(s.half[1]*s.half[1])
	var low, high float64
	for _, point := range &s.rim {
		if bending := float64(perU*float64(point[0])) + float64(perV*float64(point[1])); bending > high {
			high = bending
		} else if bending < low {
			low = bending
		}
	}
	// The usual fit to the torsion of a rectangle.
	width := s.Width()
	twist := math.Abs(load.Angular.Dot(s.Normal)) * (3 + 1.8*width/s.length()) / width
	slide := load.Linear.AddScaled(s.Normal, -pull).Len()
	return Stress{max(pull+high, 0) / s.Area, max(-pull-low, 0) / s.Area, (slide + twist) / s.Area}
}
