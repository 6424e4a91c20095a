package gjk

import (
	"math/bits"

	"github.com/scree3d/scree/geom"
)

// simplex is up to four points of the difference. The weights give its point
// nearest to the origin.
type simplex struct {
	vertices [4]vertex
	weights  [4]float64
	count    int
}

func (s *simplex) pointOnA() geom.Vec3 {
	point := s.vertices[0].a
	for i := 1; i < s.count && i < 3; i++ {
		point = point.AddScaled(s.vertices[i].a.Sub(s.vertices[0].a), s.weights[i])
	}
	return point
}

// add takes in the vertex after the last, drops those no longer needed, and
// returns the new nearest point. The new vertex is always kept, because it was
// chosen to be nearer than all the old ones along the search direction.
func (s *simplex) add(mayEnclose bool) (nearest geom.Vec3, inside bool) {
	v := &s.vertices
	newest := s.count & 3
	first, second := 0, 1 // the old vertices that have weights u and w
	var u, w float64
	switch newest {
	case 1:
		nearest, u = nearestOnSegment(v[1].w, v[0].w)
	case 2:
		nearest, u, w = nearestOnTriangle(v[2].w, v[0].w, v[1].w)
	default:
		if nearest, first, u, w = s.nearestOnTetrahedron(mayEnclose); first < 0 {
			s.count = 4
			return geom.Vec3{}, true
		}
		second = following[first&3]
	}

	switch {
	case u > 0 && w > 0:
		third := following[second&3]
		v[third&3], s.count = v[newest], 3
		s.weights[first&3], s.weights[second&3], s.weights[third&3] = u, w, 1-u-w
	case u > 0 || w > 0:
		if w > 0 {
			first = second
		}
		v[0] = v[first&3]
		v[1], s.count, s.weights[1] = v[newest], 2, 1-u-w
	default:
		v[0], s.count = v[newest], 1
	}
	return nearest, false
}

// following is the next corner of a triangle.
var following = [4]int{1, 2, 0}

// nearestOnSegment returns the point of pq nearest to the origin, and q's weight.
func nearestOnSegment(p, q geom.Vec3) (geom.Vec3, float64) {
	edge := q.Sub(p)
	along, square := -p.Dot(edge), edge.LenSq()
	if along <= 0 {
		return p, 0
	}
	if q.Dot(edge) <= 0 {
		return q, 1
	}
	// Unlike p + t*edge, this is square to the edge however short it is.
	perSquare := 1 / square
	return edge.Cross(p.Cross(edge)).Scale(perSquare), float64(along * perSquare)
}

// sliverSine is the squared sine under which a corner is too sharp for a plain
// cross product.
const sliverSine = 1e-8

// normalOf returns e × f. For nearly parallel edges it first takes e out of f,
// so that the result is the true normal of a triangle within rounding of this one.
func normalOf(e, f geom.Vec3) geom.Vec3 {
	normal := e.Cross(f)
	if along := e.Dot(f); normal.LenSq() < sliverSine*along*along {
		return e.Cross(f.AddScaled(e, -along/e.LenSq()))
	}
	return normal
}

// project returns the origin's projection on the plane of p, p+e and p+f, and
// how much of e and f lead to it. These are signed areas over the whole area.
func project(p, e, f geom.Vec3) (foot geom.Vec3, u, w float64, ok bool) {
	normal := e.Cross(f)
	square, along := normal.LenSq(), e.Dot(f)
	if square > sliverSine*along*along {
		across, perSquare := normal.Cross(p), 1/square
		return normal.Scale(normal.Dot(p) * perSquare), float64(-across.Dot(f) * perSquare), float64(across.Dot(e) * perSquare), true
	}
	perEdge := 1 / e.LenSq()
	height := f.AddScaled(e, -along*perEdge)
	height = height.AddScaled(e, -height.Dot(e)*perEdge)
	normal = e.Cross(height)
	if square = normal.LenSq(); !(square > 1e-30*along*along) {
		return geom.Vec3{}, 0, 0, false
	}
	w = -p.Dot(height) / height.LenSq()
	return normal.Scale(normal.Dot(p) / square), float64(-p.AddScaled(f, w).Dot(e) * perEdge), w, true
}

// nearestOnTriangle returns the point of pqr nearest to the origin, with the
// weights of q and r. It passes over the edge qr, which is the old simplex.
func nearestOnTriangle(p, q, r geom.Vec3) (nearest geom.Vec3, u, w float64) {
	nearest, u, w, ok := project(p, q.Sub(p), r.Sub(p))
	switch {
	case !ok:
	case u > 0 && w > 0:
		if u+w <= 1 {
			return nearest, u, w
		}
	case u > 0:
		if nearest, u = nearestOnSegment(p, q); u > 0 {
			return nearest, u, 0
		}
	case w > 0:
		if nearest, w = nearestOnSegment(p, r); w > 0 {
			return nearest, 0, w
		}
	}
	nearest, u = nearestOnSegment(p, q)
	other, w := nearestOnSegment(p, r)
	if other.LenSq() < nearest.LenSq() {
		return other, 0, w
	}
	return nearest, u, 0
}

// nearestOnTetrahedron tries each new face that sees the origin and keeps the
// nearest: that of the newest vertex, vertex first and the one that follows it.
// It returns a negative first if the origin is inside.
func (s *simplex) nearestOnTetrahedron(mayEnclose bool) (nearest geom.Vec3, first int, u, w float64) {
	p := s.vertices[3].w
	edges := [4]geom.Vec3{s.vertices[0].w.Sub(p), s.vertices[1].w.Sub(p), s.vertices[2].w.Sub(p)}
	normal := edges[0].Cross(edges[1])
	whole := normal.Dot(edges[2])
	// The signed volumes with the origin in place of each old vertex, negated.
	volumes := [3]float64{normal.Dot(p), edges[1].Cross(edges[2]).Dot(p), edges[2].Cross(edges[0]).Dot(p)}
	flat := whole*whole <= 1e-16*edges[0].LenSq()*edges[1].LenSq()*edges[2].LenSq()
	if flat {
		return s.nearestOnFlatTetrahedron(mayEnclose)
	}
	seeing := bit(volumes[0]*whole > 0) | bit(volumes[1]*whole > 0)<<1 | bit(volumes[2]*whole > 0)<<2
	if seeing == 0 {
		if mayEnclose {
			return geom.Vec3{}, -1, 0, 0
		}
		seeing = 0b111
	}
	return s.nearestOnFaces(seeing)
}

// nearestOnFlatTetrahedron cannot trust the sign of the volume, so it asks the
// faces' own normals where the origin is, and tries all of them.
func (s *simplex) nearestOnFlatTetrahedron(mayEnclose bool) (nearest geom.Vec3, first int, u, w float64) {
	p := s.vertices[3].w
	for face := 0; face < 3 && mayEnclose; face++ {
		normal := normalOf(s.vertices[face].w.Sub(p), s.vertices[following[face]].w.Sub(p))
		mayEnclose = normal.Dot(p)*normal.Dot(s.vertices[following[following[face]]].w.Sub(p)) < 0
	}
	nearest, first, u, w = s.nearestOnFaces(0b111)
	if mayEnclose {
		first = -1
	}
	return nearest, first, u, w
}

func (s *simplex) nearestOnFaces(faces int) (nearest geom.Vec3, first int, u, w float64) {
	least := -1.0
	for ; faces != 0; faces &= faces - 1 {
		face := bits.TrailingZeros(uint(faces)) & 3
		point, faceU, faceW := nearestOnTriangle(s.vertices[3].w, s.vertices[face].w, s.vertices[following[face]&3].w)
		if square := point.LenSq(); least < 0 || square < least {
			least, nearest, first, u, w = square, point, face, faceU, faceW
		}
	}
	return nearest, first, u, w
}

// bit turns a comparison into a number without a branch.
func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
