package geom

import "math"

// Straight is the figures whose points are numbered by one parameter, as by their At methods.
type Straight interface{ Line | Ray | Segment }

// Obstacle is the figures that [Clip] can pass a line through.
type Obstacle interface {
	Plane | Triangle | Tetrahedron | Sphere | Box | OrientedBox
}

// Clip returns the parameters between which a line, ray or segment is in an
// obstacle, and false if it never is. Touching counts, and rounding decides a
// graze. A ray that starts inside enters at 0.
//
// Enter equals exit for a plane or triangle, unless the line lies in it; an end
// is infinite if the line never leaves. A flat triangle is missed, and a flat
// tetrahedron acts as its faces.
func Clip[S Straight, O Obstacle](straight S, obstacle O) (enter, exit float64, ok bool) {
	path, solid := newFigure(any(straight)), newFigure(any(obstacle))
	part := path.span
	if !solid.clip(&part) {
		return 0, 0, false
	}
	return part.low, part.high, true
}

// The keep methods shorten s to its part within something, and return false if there is none.

// keepNegative keeps the part where height + t*rate is not above zero.
func (s *span) keepNegative(height, rate float64) bool {
	if rate == 0 {
		return height <= 0
	}
	t := 0 - height/rate
	if rate < 0 && t > s.low {
		s.low = t
	} else if rate > 0 && t < s.high {
		s.high = t
	}
	return s.low <= s.high && s.low <= math.MaxFloat64 && s.high >= -math.MaxFloat64
}

func (s *span) keepZero(height, rate float64) bool {
	return s.keepNegative(height, rate) && s.keepNegative(-height, -rate)
}

func (s *span) keepBehind(point, normal Vec3) bool {
	return s.keepNegative(s.origin.Sub(point).Dot(normal), s.direction.Dot(normal))
}

// keepInPrism keeps the part that is over or under t, given its normal.
func (s *span) keepInPrism(t Triangle, normal Vec3) bool {
	return s.keepBehind(t.A, t.B.Sub(t.A).Cross(normal)) &&
		s.keepBehind(t.B, t.C.Sub(t.B).Cross(normal)) &&
		s.keepBehind(t.C, t.A.Sub(t.C).Cross(normal))
}

func (s *span) keepInTriangle(t Triangle) bool {
	normal := t.doubleArea()
	return normal != Vec3{} && s.keepZero(s.origin.Sub(t.A).Dot(normal), s.direction.Dot(normal)) && s.keepInPrism(t, normal)
}

func (s *span) keepInTetrahedron(t Tetrahedron) bool {
	outwards := float64(t.orientation())
	// The planes of one that is flat but for rounding do not tell its outline.
	ab, ac, ad := t.B.Sub(t.A), t.C.Sub(t.A), t.D.Sub(t.A)
	if outwards == 0 || math.Abs(ab.Cross(ac).Dot(ad)) <= 1e-12*ab.Len()*ac.Len()*ad.Len() {
		return s.keepInFaces(t.Faces())
	}
	for _, face := range t.Faces() {
		if !s.keepBehind(face.A, face.doubleArea().Scale(outwards)) {
			return false
		}
	}
	return true
}

// keepInFaces keeps the part in the faces of a flat tetrahedron, which together are convex.
func (s *span) keepInFaces(faces [4]Triangle) bool {
	low, high := math.Inf(1), math.Inf(-1)
	for _, face := range faces {
		if part := *s; part.keepInTriangle(face) {
			low, high = min(low, part.low), max(high, part.high)
		}
	}
	s.low, s.high = low, high
	return low <= high
}

// keepInBox keeps the part in a box that is placed by pose.
func (s *span) keepInBox(box Box, pose Pose) bool {
	origin, direction := pose.ApplyInverse(s.origin), pose.Rotation.Inverse().Rotate(s.direction)
	for axis := range 3 {
		start, rate := origin.At(axis), direction.At(axis)
		if !s.keepNegative(start-box.Max.At(axis), rate) || !s.keepNegative(box.Min.At(axis)-start, -rate) {
			return false
		}
	}
	return true
}

// keepInSphere measures from the line's closest approach, which unlike the quadratic formula stays accurate from afar.
func (s *span) keepInSphere(sphere Sphere) bool {
	line := Line{s.origin.Sub(sphere.Center), s.direction}.span()
	middle := line.nearest(Vec3{})
	half, ok := halfChord(sphere.Radius, line.at(middle).Len())
	speed := s.direction.Len()
	if !ok || speed == 0 {
		return ok
	}
	return s.keepNegative(middle-half/speed, -1) && s.keepNegative(-middle-half/speed, 1)
}
