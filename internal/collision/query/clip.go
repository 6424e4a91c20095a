package query

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/gjk"
)

// Span is the stretch of a line that lies in a convex form, with the outward
// normals at its ends.
type Span struct {
	Enter, Exit             float64
	EnterNormal, ExitNormal geom.Vec3
}

func (s *Span) entry() Hit { return Hit{T: s.Enter, Normal: s.EnterNormal, Triangle: -1} }

func (s *Span) exit() Hit {
	return Hit{T: s.Exit, Normal: s.ExitNormal.Neg(), Triangle: -1, Back: true}
}

// Clip returns where the whole line origin + t*dir enters and leaves a convex
// form, and false unless some of that stretch has t from 0 to limit.
func Clip(f *form.Form, origin, dir geom.Vec3, limit float64) (Span, bool) {
	return clip(f, origin, dir, limit, true)
}

// clip may leave the exit vague if it is not wanted and the entry is ahead.
func clip(f *form.Form, origin, dir geom.Vec3, limit float64, wantExit bool) (Span, bool) {
	square := dir.LenSq()
	if !(square > 0 && limit >= 0) {
		return Span{}, false
	}
	l := line{origin: origin, dir: dir, Span: Span{Enter: math.Inf(-1), Exit: math.Inf(1)}}
	// Quadratics lose digits as the square of the distance, so those are solved
	// from where the line passes the form.
	passing := f.Middle.Sub(origin).Dot(dir) / square
	if far := math.Abs(passing)*math.Sqrt(square) > 4*f.Size; far && (f.Radius > 0 || f.Polytope == nil) {
		l.origin = origin.AddScaled(dir, passing)
	} else {
		passing = 0
	}

	half := f.HalfExtents
	switch {
	case f.Kind == form.Sphere && f.Radius > 0:
		l.cutRound(l.origin.Sub(f.Middle), dir, f.Radius)
	case f.Kind == form.Capsule && f.Radius > 0:
		l.cutCapsule(f.Corners[0], f.Corners[1], f.Radius)
	case f.Radius > 0:
		l.cutBySearch(f, -passing, wantExit)
	case f.Kind == form.Box:
		l.cutBox(geom.Box{Min: half.Neg(), Max: half})
	case f.Kind == form.Hull && !f.Polytope.Flat():
		for i, faces := 0, f.Polytope.Exact.Faces; i < len(faces) && l.Enter <= l.Exit; i++ {
			l.cutPlane(faces[i].Plane.Normal, faces[i].Plane.Offset)
		}
	case f.Kind == form.Cylinder:
		l.cutRound(l.origin.With(1, 0), dir.With(1, 0), half.X)
		l.cutPlane(geom.Vec3{Y: 1}, half.Y)
		l.cutPlane(geom.Vec3{Y: -1}, half.Y)
	case f.Kind == form.Cone:
		l.cutCone(half.X, half.Y)
	case f.Kind == form.Ellipsoid:
		shrink := geom.Vec3{X: 1 / half.X, Y: 1 / half.Y, Z: 1 / half.Z}
		l.cutRound(l.origin.Mul(shrink), dir.Mul(shrink), 1)
		l.EnterNormal, l.ExitNormal = l.EnterNormal.Mul(shrink), l.ExitNormal.Mul(shrink)
	case f.Kind == form.Transformed:
		return clipMapped(f, origin, dir, limit, wantExit)
	default:
		l.cutBySearch(f, -passing, wantExit)
	}
	if l.Enter, l.Exit = l.Enter+passing, l.Exit+passing; !(l.Enter <= l.Exit && l.Exit >= 0 && l.Enter <= limit) {
		return Span{}, false
	}
	return Span{l.Enter, l.Exit, l.EnterNormal.Unit(), l.ExitNormal.Unit()}, true
}

func clipMapped(f *form.Form, origin, dir geom.Vec3, limit float64, wantExit bool) (Span, bool) {
	undo, _ := f.Map.Linear.Inverse()
	span, ok := clip(f.Terms[0], undo.MulVec(origin.Sub(f.Map.Offset)), undo.MulVec(dir), limit, wantExit)
	span.EnterNormal, span.ExitNormal = undo.TransposeMulVec(span.EnterNormal).Unit(), undo.TransposeMulVec(span.ExitNormal).Unit()
	return span, ok
}

// line is a line and what is left of it after some cuts. Its normals may have any length.
type line struct {
	origin, dir geom.Vec3
	Span
}

func (l *line) miss() { l.Enter, l.Exit = math.Inf(1), math.Inf(-1) }

func (l *line) enterAt(t float64, normal geom.Vec3) {
	if t > l.Enter {
		l.Enter, l.EnterNormal = t, normal
	}
}

func (l *line) exitAt(t float64, normal geom.Vec3) {
	if t < l.Exit {
		l.Exit, l.ExitNormal = t, normal
	}
}

func (l *line) cutPlane(normal geom.Vec3, offset float64) {
	switch room, rate := offset-normal.Dot(l.origin), normal.Dot(l.dir); {
	case rate < 0:
		l.enterAt(room/rate, normal)
	case rate > 0:
		l.exitAt(room/rate, normal)
	case room < 0:
		l.miss()
	}
}

func (l *line) cutBox(box geom.Box) {
	l.cutPlane(geom.Vec3{X: 1}, box.Max.X)
	l.cutPlane(geom.Vec3{X: -1}, -box.Min.X)
	l.cutPlane(geom.Vec3{Y: 1}, box.Max.Y)
	l.cutPlane(geom.Vec3{Y: -1}, -box.Min.Y)
	l.cutPlane(geom.Vec3{Z: 1}, box.Max.Z)
	l.cutPlane(geom.Vec3{Z: -1}, -box.Min.Z)
}

// cutRound keeps the stretch where from + t*along is within radius of zero.
func (l *line) cutRound(from, along geom.Vec3, radius float64) {
	square, middle := along.LenSq(), 0.0
	if square > 0 {
		middle = -from.Dot(along) / square
	}
	nearest := from.AddScaled(along, middle)
	switch room := float64(radius*radius) - nearest.LenSq(); {
	case room < 0:
		l.miss()
	case square > 0:
		half := math.Sqrt(room / square)
		l.enterAt(middle-half, nearest.AddScaled(along, -half))
		l.exitAt(middle+half, nearest.AddScaled(along, half))
	}
}

// cutCapsule unites the stretches in a tube and in the balls at its ends.
func (l *line) cutCapsule(a, b geom.Vec3, radius float64) {
	axis, from := b.Sub(a).Unit(), l.origin.Sub(a)
	pieces := [3]line{*l, *l, *l}
	pieces[0].cutRound(from, l.dir, radius)
	pieces[1].cutRound(l.origin.Sub(b), l.dir, radius)
	pieces[2].cutRound(from.AddScaled(axis, -from.Dot(axis)), l.dir.AddScaled(axis, -l.dir.Dot(axis)), radius)
	pieces[2].cutPlane(axis, axis.Dot(b))
	pieces[2].cutPlane(axis.Neg(), -axis.Dot(a))
	l.miss()
	for i := range pieces {
		piece := &pieces[i]
		if piece.Enter <= piece.Exit && piece.Enter < l.Enter {
			l.Enter, l.EnterNormal = piece.Enter, piece.EnterNormal
		}
		if piece.Enter <= piece.Exit && piece.Exit > l.Exit {
			l.Exit, l.ExitNormal = piece.Exit, piece.ExitNormal
		}
	}
}

// cutCone solves x² + z² = y² about the apex, with y scaled by the slope.
func (l *line) cutCone(radius, halfHeight float64) {
	slope := radius / (halfHeight + halfHeight)
	from, along := l.origin.With(1, float64((l.origin.Y-halfHeight)*slope)), l.dir.With(1, float64(l.dir.Y*slope))
	mirror := func(v geom.Vec3) geom.Vec3 { return v.With(1, -v.Y) }
	normalAt := func(t float64) geom.Vec3 {
		return from.AddScaled(along, t).With(1, 0).Unit().With(1, slope)
	}
	a, b, c := mirror(along).Dot(along), mirror(along).Dot(from), mirror(from).Dot(from)
	// This is b² - ac, without the cancellation that it suffers near the apex.
	moment := from.Cross(along)
	discriminant := mirror(moment).Dot(moment)
	if discriminant < 0 && a > 0 {
		l.miss()
		return
	}
	q := -b - math.Copysign(math.Sqrt(max(discriminant, 0)), b)
	first, second := 0.0, 0.0
	if q != 0 {
		first, second = min(q/a, c/q), max(q/a, c/q)
	}
	switch {
	case a == 0 && b == 0: // along the side
		if c > 0 {
			l.miss()
		}
		l.cutPlane(geom.Vec3{Y: 1}, halfHeight)
	case a >= 0: // through one of the two nappes
		if inside := min(max(0, first), second); from.Y+float64(along.Y*inside) > 0 {
			l.miss()
			return
		}
		l.enterAt(first, normalAt(first))
		l.exitAt(second, normalAt(second))
	case along.Y < 0:
		l.enterAt(second, normalAt(second))
	default:
		l.exitAt(first, normalAt(first))
	}
	l.cutPlane(geom.Vec3{Y: -1}, halfHeight)
}

// cutBySearch clips by the form's box, then closes in from each end. The ray
// that was asked about starts at the parameter start.
func (l *line) cutBySearch(f *form.Form, start float64, wantExit bool) {
	l.cutBox(f.Box.Grown(float64(1e-3*f.Size) + float64(1e-13*l.origin.Len())))
	if !(l.Enter <= l.Exit && l.Exit >= start) {
		l.miss()
		return
	}
	var ok bool
	if l.Enter, l.EnterNormal, ok = approach(f, l.origin, l.dir, l.Enter, l.Exit); !ok {
		l.miss()
		return
	}
	if wantExit || l.Enter < start {
		back, normal, ok := approach(f, l.origin, l.dir.Neg(), -l.Exit, -l.Enter)
		if l.Exit, l.ExitNormal = max(-back, l.Enter), normal; !ok { // it only grazes
			l.Exit, l.ExitNormal = l.Enter, l.EnterNormal
		}
	}
}

var pointForm = form.NewSphere(geom.Vec3{}, 0)

// approach steps a point along a line to the plane that parts it from the form,
// again and again. That is Newton's method on a convex function, so it never overshoots.
func approach(f *form.Form, origin, dir geom.Vec3, t, end float64) (at float64, normal geom.Vec3, ok bool) {
	frame := form.Frame{Rotation: geom.IdentityMat3(), Position: origin.AddScaled(dir, t)}
	tolerance := 2*gjk.Tolerance(f, pointForm, &frame) + float64(1e-12*f.Size)
	normal = dir.Neg()
	var r gjk.Result
	for range maxAdvances {
		gjk.Distance(f, pointForm, &frame, math.Inf(1), r.Normal, &r)
		closing := -r.Normal.Dot(dir)
		if r.Distance <= tolerance {
			// At the surface only a rounded form has a direction that is not noise.
			if f.Radius > tolerance && closing > 0 {
				normal = r.Normal
			}
			return t, normal, true
		}
		if !(closing > 0) {
			break
		}
		if t, normal = t+r.Distance/closing, r.Normal; t > end+tolerance/closing {
			break
		}
		frame.Position = origin.AddScaled(dir, t)
	}
	return 0, normal, false
}
