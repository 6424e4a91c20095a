package narrow

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/collision/form"
)

// feature is what a core presents along a direction: a point, a segment, or a
// convex polygon that runs counter-clockwise about its outward normal.
type feature struct {
	points []geom.Vec3
	normal geom.Vec3
}

const (
	// faceCosine is for the greatest tilt, 20 degrees, at which a face is presented whole.
	faceCosine = 0.94
	// edgeSineSquared is for the greatest tilt, 30 degrees, at which an edge is.
	edgeSineSquared = 0.25
)

// find sets the feature of a core along a unit direction, in the form's own
// frame. What lies more than slack behind the farthest point may be left out.
func (ft *feature) find(f *form.Form, dir geom.Vec3, slack float64) {
	ft.points = ft.points[:0]
	switch f.Kind {
	case form.Capsule:
		ft.ofSegment(f.Corners[0], f.Corners[1], dir, slack)
	case form.Triangle:
		ft.ofTriangle(&f.Corners, dir, slack)
	case form.Box:
		ft.ofBox(f, dir, slack)
	case form.Hull:
		ft.ofHull(f, f.Polytope.Farthest(dir), dir, slack)
	case form.Cylinder, form.Cone:
		ft.ofRevolved(f, dir, slack)
	case form.Transformed:
		ft.ofTransformed(f, dir)
	case form.Sum, form.Custom:
		ft.bySampling(f, dir)
	default:
		ft.points = append(ft.points, f.CoreSupport(dir))
	}
}

// findAt is find for when the farthest vertex of a hull may be known.
func (ft *feature) findAt(f *form.Form, top knownVertex, dir geom.Vec3, slack float64) {
	if f.Kind != form.Hull || top == 0 {
		ft.find(f, dir, slack)
		return
	}
	ft.points = ft.points[:0]
	ft.ofHull(f, int32(top-1), dir, slack)
}

// place takes the feature from a frame to the outer one.
func (ft *feature) place(frame *form.Frame) {
	for i, p := range ft.points {
		ft.points[i] = frame.Rotate(p).Add(frame.Position)
	}
	ft.normal = frame.Rotate(ft.normal)
}

func (ft *feature) ofSegment(a, b, dir geom.Vec3, slack float64) {
	edge := b.Sub(a)
	switch rise := edge.Dot(dir); {
	case math.Abs(rise) <= slack && rise*rise <= edgeSineSquared*edge.LenSq():
		ft.points = append(ft.points, a, b)
	case rise > 0:
		ft.points = append(ft.points, b)
	default:
		ft.points = append(ft.points, a)
	}
}

func (ft *feature) ofTriangle(corners *[3]geom.Vec3, dir geom.Vec3, slack float64) {
	a, b, c := corners[0], corners[1], corners[2]
	normal := b.Sub(a).Cross(c.Sub(a))
	if facing, area := normal.Dot(dir), normal.Len(); math.Abs(facing) > faceCosine*area {
		if facing < 0 {
			b, c, area = c, b, -area
		}
		ft.points, ft.normal = append(ft.points, a, b, c), normal.Scale(1/area)
		return
	}
	if b.Dot(dir) > a.Dot(dir) {
		a, b = b, a
	}
	if c.Dot(dir) > a.Dot(dir) {
		a, c = c, a
	}
	if ab, ac := b.Sub(a), c.Sub(a); ac.Dot(dir)*ab.Len() > ab.Dot(dir)*ac.Len() {
		b = c
	}
	ft.ofSegment(a, b, dir, slack)
}

// wholeFaceCosine returns the greatest tilt at which a face is worth clipping:
// from 6 degrees, as faces on which a body rests are level, up to faceCosine
// where the slack is large for the form.
func wholeFaceCosine(f *form.Form, slack float64) float64 {
	sine := 2 * slack / f.Size
	return clamp(1-float64(0.5*sine*sine), faceCosine, 0.995)
}

func (ft *feature) ofBox(f *form.Form, dir geom.Vec3, slack float64) {
	p, slopes := f.Polytope, dir.Abs()
	if steepest := slopes.MaxAxis(); slopes.At(steepest) > wholeFaceCosine(f, slack) {
		ft.ofFace(p, int32(2*steepest+bit(dir.At(steepest) > 0)))
		return
	}
	top, flattest := farthest(f, dir), slopes.Neg().MaxAxis()
	ft.ofSegment(p.Vertices[top], p.Vertices[top^1<<flattest], dir, slack)
}

// ofHull takes the most level edge at the top vertex, and then the better face
// along that edge. The best face at the vertex might lack the edge that the
// body is lying on.
func (ft *feature) ofHull(f *form.Form, top int32, dir geom.Vec3, slack float64) {
	p := f.Polytope
	spokes, d := p.Spokes(top), single(dir)
	// The bits of magnitudes order as they do, and integers compare without branching.
	flattest, least := uint64(math.MaxUint64), uint32(math.MaxUint32)
	for i := range spokes {
		s := &spokes[i]
		slope := float32(s.X*d.X) + float32(s.Y*d.Y) + float32(s.Z*d.Z)
		flattest = min(flattest, uint64(math.Float32bits(slope)<<1)<<32|uint64(i))
		least = min(least, math.Float32bits(slope*s.Length)<<1)
	}
	slope := math.Float32frombits(uint32(flattest >> 33))
	if float64(math.Float32frombits(least>>1)) > slack || slope*slope > edgeSineSquared {
		ft.points = append(ft.points, p.Vertices[top])
		return
	}
	spoke := &spokes[uint32(flattest)]
	facing := [2]float64{p.Faces[spoke.Faces[0]].Plane.Normal.Dot(dir), p.Faces[spoke.Faces[1]].Plane.Normal.Dot(dir)}
	if better := bit(facing[1] > facing[0]); facing[better] > wholeFaceCosine(f, slack) {
		ft.ofFace(p, spoke.Faces[better])
		return
	}
	ft.points = append(ft.points, p.Vertices[top], p.Vertices[spoke.Far])
}

func (ft *feature) ofFace(p *form.Polytope, face int32) {
	ft.normal = p.Faces[face].Plane.Normal
	for _, vertex := range p.Loop(face) {
		ft.points = append(ft.points, p.Vertices[vertex])
	}
}

// circle holds the corners of the polygon that stands for a disc.
var circle = func() (corners [16]geom.Vec2) {
	for i := range corners {
		corners[i].Y, corners[i].X = fmath.SinCos(float64(i) * (2 * math.Pi / float64(len(corners))))
	}
	return corners
}()

// levelSine is the tilt under which the polygon of a disc is fixed to the body,
// so that its points hold still. Beyond it, one corner is the lowest of the rim.
const levelSine = 0.01

func (ft *feature) ofRevolved(f *form.Form, dir geom.Vec3, slack float64) {
	radius, half := f.HalfExtents.X, f.HalfExtents.Y
	outward := geom.Vec2{X: dir.X, Y: dir.Z}
	sine := outward.Len()
	onEnd := dir.Y < -faceCosine || dir.Y > faceCosine && f.Kind == form.Cylinder
	if sine < 1e-12 || onEnd && sine < levelSine {
		outward = geom.Vec2{X: radius}
	} else {
		outward = outward.Scale(radius / sine)
	}
	if !onEnd {
		top := geom.Vec3{Y: half}
		if f.Kind == form.Cylinder {
			top.X, top.Z = outward.X, outward.Y
		}
		ft.ofSegment(geom.Vec3{X: outward.X, Y: -half, Z: outward.Y}, top, dir, slack)
		return
	}
	up := math.Copysign(1, dir.Y)
	ft.normal = geom.Vec3{Y: up}
	sideways := outward.Perp().Scale(-up)
	for _, c := range &circle {
		p := outward.Scale(c.X).AddScaled(sideways, c.Y)
		ft.points = append(ft.points, geom.Vec3{X: p.X, Y: up * half, Z: p.Y})
	}
}

func (ft *feature) ofTransformed(f *form.Form, dir geom.Vec3) {
	inner, innerDir := f.Terms[0], f.Map.Linear.TransposeMulVec(dir).Unit()
	ft.find(inner, innerDir, math.Inf(1))
	for i, p := range ft.points {
		ft.points[i] = f.Map.Apply(p.AddScaled(innerDir, inner.Radius))
	}
	ft.orient(f.CoreSupport(dir), dir)
}

// bySampling finds the flat part of a core from its support function. Tilting
// the direction makes the support point jump to the border of a flat part and
// then stay, whereas on a curved part it keeps moving.
func (ft *feature) bySampling(f *form.Form, dir geom.Vec3) {
	const tilt = 0.02
	peak := f.CoreSupport(dir)
	// The ring is fixed to the body, where dir.Basis could turn with rounding.
	u := skew.Cross(dir)
	if u.LenSq() < 0.01 {
		u, _ = dir.Basis()
	}
	u = u.Unit()
	v, near := dir.Cross(u), mergeTolerance*f.Size
	for i := 0; i < len(circle); i += 2 {
		aside := u.Scale(circle[i].X).AddScaled(v, circle[i].Y)
		p := f.CoreSupport(dir.AddScaled(aside, tilt))
		if f.CoreSupport(dir.AddScaled(aside, 2*tilt)).DistSq(p) > 0.25*p.DistSq(peak) {
			p = peak
		}
		if !slices.ContainsFunc(ft.points, func(q geom.Vec3) bool { return q.DistSq(p) <= near*near }) {
			ft.points = append(ft.points, p)
		}
	}
	ft.orient(peak, dir)
}

// orient finds the normal of a ring of points, and makes a segment of one that
// is narrow or steep.
func (ft *feature) orient(peak, dir geom.Vec3) {
	ring := ft.points
	if len(ring) < 2 {
		ft.points = append(ft.points[:0], peak)
		return
	}
	var area geom.Vec3
	for i := 2; i < len(ring); i++ {
		area = area.Add(ring[i-1].Sub(ring[0]).Cross(ring[i].Sub(ring[0])))
	}
	farthestFrom := func(p geom.Vec3) (far geom.Vec3) {
		far = p
		for _, q := range ring {
			if q.DistSq(p) > far.DistSq(p) {
				far = q
			}
		}
		return far
	}
	end := farthestFrom(peak)
	start := farthestFrom(end)
	ft.normal = area.Unit()
	const narrowest = 0.05 // of its length, for a ring that may be a curved strip
	if math.Abs(area.Dot(dir)) < narrowest*start.DistSq(end) || math.Abs(ft.normal.Dot(dir)) < 0.5 {
		ft.points = ring[:0]
		ft.ofSegment(start, end, dir, math.Inf(1))
	} else if ft.normal.Dot(dir) < 0 {
		slices.Reverse(ring)
		ft.normal = ft.normal.Neg()
	}
}
