package surface

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// Side names an edge of a triangle: 3*triangle + k runs from its corner k to the next.
type Side int32

// Triangle returns the triangle that s belongs to.
func (s Side) Triangle() int32 { return int32(s) / 3 }

// Corner returns the corner at which s starts.
func (s Side) Corner() int { return int(s % 3) }

// EachEdge calls visit once for every edge, with the sides that run along it
// either way. Vertices at one position count as one, and triangles with two
// corners at one position are passed over.
func EachEdge(vertices []geom.Vec3, triangles [][3]int32, visit func(sides []Side)) {
	joined := make([]int32, len(vertices))
	firstAt := make(map[geom.Vec3]int32, len(vertices))
	for i, v := range vertices {
		first, seen := firstAt[v]
		if !seen {
			first = int32(i)
			firstAt[v] = first
		}
		joined[i] = first
	}
	eachSide := func(visit func(side Side, low, high int32)) {
		for i, t := range triangles {
			a, b, c := joined[t[0]], joined[t[1]], joined[t[2]]
			if a != b && b != c && c != a {
				visit(Side(3*i), min(a, b), max(a, b))
				visit(Side(3*i+1), min(b, c), max(b, c))
				visit(Side(3*i+2), min(c, a), max(c, a))
			}
		}
	}

	// A counting sort by the lower end leaves a few sides at each vertex.
	ends := make([]int32, len(vertices)+1)
	eachSide(func(_ Side, low, _ int32) { ends[low+1]++ })
	for i := range vertices {
		ends[i+1] += ends[i]
	}
	sides := make([]Side, ends[len(vertices)])
	upper := make([]int32, 3*len(triangles))
	eachSide(func(side Side, low, high int32) {
		sides[ends[low]], upper[side] = side, high
		ends[low]++
	})
	start := int32(0)
	for _, end := range ends[:len(vertices)] {
		star := sides[start:end]
		slices.SortFunc(star, func(a, b Side) int { return cmp.Or(cmp.Compare(upper[a], upper[b]), cmp.Compare(a, b)) })
		for len(star) > 0 {
			count := 1
			for count < len(star) && upper[star[count]] == upper[star[0]] {
				count++
			}
			visit(star[:count])
			star = star[count:]
		}
		start = end
	}
}

// Convex reports whether the triangles bound one convex solid, with no edge
// folded inwards by more than tolerance. They may all face out or all face in.
//
// A closed surface with convex edges can still wind round twice or be in
// several pieces, so it must also cover the sky just once as seen from its
// middle, every triangle facing away (Mehlhorn and others, 1999).
func Convex(vertices []geom.Vec3, triangles [][3]int32, tolerance float64) bool {
	if len(triangles) == 0 {
		return false
	}
	origin := vertices[triangles[0][0]]
	var sum geom.Vec3
	for _, t := range triangles {
		for _, corner := range t {
			sum = sum.Add(vertices[corner].Sub(origin))
		}
	}
	middle := origin.AddScaled(sum, 1/float64(3*len(triangles)))
	var net, total float64
	for _, t := range triangles {
		angle := solidAngle(vertices[t[0]].Sub(middle), vertices[t[1]].Sub(middle), vertices[t[2]].Sub(middle))
		net, total = net+angle, total+math.Abs(angle)
	}
	const sphere, slack = 4 * math.Pi, 1e-3
	if !(math.Abs(math.Abs(net)-sphere) < slack && total < sphere+slack) {
		return false
	}

	convex := true
	corner := func(s Side, step int) geom.Vec3 { return vertices[triangles[s.Triangle()][(s.Corner()+step)%3]] }
	EachEdge(vertices, triangles, func(sides []Side) {
		if len(sides) != 2 || corner(sides[0], 0) != corner(sides[1], 1) {
			convex = false
			return
		}
		start := corner(sides[0], 0)
		edge, left, right := corner(sides[0], 1).Sub(start), corner(sides[0], 2).Sub(start), corner(sides[1], 2).Sub(start)
		// The fold is measured from the plane of the larger triangle, which is the surer.
		normal := edge.Cross(left)
		if math.Copysign(1, net)*normal.Dot(right) > tolerance*max(normal.Len(), edge.Cross(right).Len()) {
			convex = false
		}
	})
	return convex
}
