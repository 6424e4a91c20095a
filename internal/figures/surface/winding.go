package surface

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/figures/bvh"
)

// cluster stands for all the triangles below a node when they are seen from
// afar: the first two terms of the expansion of Barill and others (2018).
type cluster struct {
	center geom.Vec3 // of area
	radius float64
	normal geom.Vec3    // the sum of the triangles' vector areas
	moment [3]geom.Vec3 // the same, weighted by the x, y and z of their offsets from center
	area   float64
}

// Clusters are opened when nearer than this many radii.
const (
	roughOpening = 2
	fineOpening  = 6
)

// WindingNumber returns how many times the surface wraps round p: 1 inside a
// closed surface and 0 outside, and a smooth blend of the two near a hole. The
// error is about 0.01, and about 0.001 where the answer is near a half.
func (s *Index) WindingNumber(p geom.Vec3) float64 {
	if s.Tree.Nodes() == 0 || !p.IsFinite() {
		return 0
	}
	if s.original != nil { // exact for a closed surface, which is all that scaled ones are asked about
		return s.original.WindingNumber(s.Tree.Unscale(p))
	}
	s.clustersOnce.Do(s.buildClusters)
	const sphere = 4 * math.Pi
	w := float64(s.angleBelow(0, p, roughOpening) / sphere)
	if math.Abs(math.Abs(w)-0.5) < 0.2 {
		w = s.angleBelow(0, p, fineOpening) / sphere
	}
	return w
}

// Contains reports whether the surface wraps more than half way round p, facing
// out or in. A point on the surface may count either way.
func (s *Index) Contains(p geom.Vec3) bool {
	// From outside its bounds, a surface covers less than half the sky.
	return s.Tree.Bounds().Contains(p) && math.Abs(s.WindingNumber(p)) > 0.5
}

func (s *Index) angleBelow(node bvh.Ref, p geom.Vec3, opening float64) float64 {
	var angle float64
	// The half angles of triangles add up as the argument of a complex product.
	re, im := 1.0, 0.0
	for _, child := range s.Tree.Children(node) {
		if triangle, ok := child.Item(); ok {
			a, b, c := s.Corners(triangle)
			x, y := halfSolidAngle(a.Sub(p), b.Sub(p), c.Sub(p))
			if x > 3*math.Abs(y) { // eight such angles stay under half a turn
				y /= x
				re, im = re-float64(im*y), im+float64(re*y)
			} else if y != 0 {
				angle += float64(2 * fmath.Atan2(y, x))
			}
			continue
		}
		c := &s.clusters[child]
		r := c.center.Sub(p)
		squared, reach := r.Dot(r), opening*c.radius
		if squared <= reach*reach {
			angle += s.angleBelow(child, p, opening)
			continue
		}
		trace := c.moment[0].X + c.moment[1].Y + c.moment[2].Z
		bend := r.Dot(geom.Vec3{X: c.moment[0].Dot(r), Y: c.moment[1].Dot(r), Z: c.moment[2].Dot(r)})
		angle += (r.Dot(c.normal) + trace - 3*bend/squared) / (squared * math.Sqrt(squared))
	}
	if im != 0 {
		angle += float64(2 * fmath.Atan2(im, re))
	}
	return angle
}

// solidAngle returns the signed solid angle of a triangle seen from the origin.
func solidAngle(a, b, c geom.Vec3) float64 {
	x, y := halfSolidAngle(a, b, c)
	return float64(2 * fmath.Atan2(y, x))
}

// halfSolidAngle returns a point whose argument is half the solid angle of a
// triangle seen from the origin (Van Oosterom and Strackee, 1983).
func halfSolidAngle(a, b, c geom.Vec3) (x, y float64) {
	la, lb, lc := math.Sqrt(a.Dot(a)), math.Sqrt(b.Dot(b)), math.Sqrt(c.Dot(c))
	x = float64(la*lb*lc) + float64(a.Dot(b)*lc) + float64(b.Dot(c)*la) + float64(c.Dot(a)*lb)
	return x, a.Dot(b.Cross(c))
}

func (s *Index) buildClusters() {
	s.clusters = make([]cluster, s.Tree.Nodes())
	for node := len(s.clusters) - 1; node > 0; node-- {
		var parts [bvh.Width]cluster
		children := s.Tree.Children(bvh.Ref(node))
		for i, child := range children {
			if triangle, ok := child.Item(); ok {
				parts[i] = triangleCluster(s.Corners(triangle))
			} else {
				parts[i] = s.clusters[child]
			}
		}
		s.clusters[node] = mergeClusters(parts[:len(children)])
	}
}

func triangleCluster(a, b, c geom.Vec3) cluster {
	center := a.Add(b).Add(c).Scale(1.0 / 3)
	normal := b.Sub(a).Cross(c.Sub(a)).Scale(0.5)
	radius := max(a.Sub(center).Len(), b.Sub(center).Len(), c.Sub(center).Len())
	return cluster{center: center, radius: radius, normal: normal, area: normal.Len()}
}

func mergeClusters(parts []cluster) cluster {
	whole := cluster{center: parts[0].center}
	var shift geom.Vec3
	for i := range parts {
		whole.area += parts[i].area
		shift = shift.Add(parts[i].center.Sub(whole.center).Scale(parts[i].area))
	}
	if whole.area > 0 {
		whole.center = whole.center.Add(shift.Scale(1 / whole.area))
	}
	for i := range parts {
		part := &parts[i]
		offset := part.center.Sub(whole.center)
		whole.radius = max(whole.radius, offset.Len()+part.radius)
		whole.normal = whole.normal.Add(part.normal)
		for axis, lever := range [3]float64{offset.X, offset.Y, offset.Z} {
			whole.moment[axis] = whole.moment[axis].Add(part.moment[axis]).Add(part.normal.Scale(lever))
		}
	}
	return whole
}
