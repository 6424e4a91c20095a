package decompose

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/solids/quickhull"
)

// How hard a cut is searched for.
const (
	faceTrials     = 2   // planes along faces that are tried with hulls
	sweptTrials    = 3   // and planes from sweeps,
	alike          = 0.9 // whose normals have a cosine below this
	climbSteps     = 4   // tips of each of those, judged by chords
	sampleVertices = 400

	// A chord counts as severed if it ends within this share of the part's error from the plane.
	grazing = 0.2
)

// halfSphere holds directions spread evenly over half the sphere, along a golden spiral.
var halfSphere = func() (directions [48]geom.Vec3) {
	const goldenAngle = 2.399963229728653
	for i := range directions {
		z := (float64(i) + 0.5) / float64(len(directions))
		sin, cos := fmath.SinCos(goldenAngle * float64(i))
		radius := math.Sqrt(1 - float64(z*z))
		directions[i] = geom.Vec3{X: radius * cos, Y: radius * sin, Z: z}
	}
	return directions
}()

func randomDirection(random *rand.PCG) geom.Vec3 {
	return geom.Vec3{X: uniform(random) - 0.5, Y: uniform(random) - 0.5, Z: uniform(random) - 0.5}.Unit()
}

func byMerit(a, b cut) int { return cmp.Compare(b.merit, a.merit) }

// costOfCut returns the cost of the two hulls that a plane would leave, or some number over limit.
func (w *worker) costOfCut(p *part, plane geom.Plane, g gauge, limit float64) float64 {
	// A dense part is judged by a sample of its vertices, and by its outline for the sharp ones.
	count := 0
	for _, f := range p.fragments {
		count += len(f.vertices)
	}
	stride := count/sampleVertices + 1
	w.sides[0], w.sides[1] = w.sides[0][:0], w.sides[1][:0]
	for _, f := range p.fragments {
		w.appendCutPoints(f, plane, stride)
	}
	if stride > 1 {
		for _, v := range p.outline {
			side := sideOf(plane.SignedDistance(v))
			w.sides[side] = append(w.sides[side], v)
		}
	}
	if len(w.sides[0]) == 0 || len(w.sides[1]) == 0 {
		return math.Inf(1)
	}
	cost := 0.0
	for _, points := range w.sides {
		w.wrap(points, g.level)
		if cost += w.scoreHull(g, limit-cost).cost; cost > limit {
			break
		}
	}
	return cost
}

// sweptCuts returns a few different planes that sever much weight of chords.
func (cs chords) sweptCuts(p *part, random *rand.PCG, hair float64) []cut {
	if len(cs) == 0 {
		return []cut{{plane: bisector(p)}}
	}
	turn := geom.QuatFromAxisAngle(randomDirection(random), 6*uniform(random)).Mat3()
	cuts := make([]cut, 0, len(halfSphere)+3)
	for axis := range 3 {
		cuts = append(cuts, cs.sweep(geom.Vec3{}.With(axis, 1), p.bounds, hair))
		cuts[axis].merit *= 1.05 // models tend to be built square to their axes
	}
	for _, direction := range halfSphere {
		cuts = append(cuts, cs.sweep(turn.MulVec(direction), p.bounds, hair))
	}

	var chosen []cut
	for len(cuts) > 0 && len(chosen) < sweptTrials {
		c := slices.MinFunc(cuts, byMerit)
		first := c.plane.Normal
		for step := range climbSteps {
			tipped := c.plane.Normal.AddScaled(randomDirection(random), 0.3/float64(1+step/3)).Unit()
			if other := cs.sweep(tipped, p.bounds, hair); other.merit > c.merit {
				c = other
			}
		}
		chosen = append(chosen, c)
		cuts = slices.DeleteFunc(cuts, func(other cut) bool {
			return other.plane.Normal == first || math.Abs(other.plane.Normal.Dot(c.plane.Normal)) > alike
		})
	}
	return chosen
}

// faceCuts returns a few planes that run just clear of faces which deep chords end on.
func (w *worker) faceCuts(p *part, cs chords, random *rand.PCG) []geom.Plane {
	const probes = 16
	if len(cs) == 0 {
		return nil
	}
	index := w.field.surface
	var cuts []cut
	for probe := range probes {
		c := &cs[random.Uint64()%uint64(len(cs))]
		if other := &cs[random.Uint64()%uint64(len(cs))]; other.weight > c.weight {
			c = other
		}
		end := c.a
		if probe%2 == 1 {
			end = c.b
		}
		hit, found := index.Raycast(c.deepest, end.Sub(c.deepest), 1.5)
		if !found {
			nearest, _ := index.Nearest(end, math.Inf(1))
			hit.Triangle = nearest.Triangle
		}
		a, b, corner := index.Corners(hit.Triangle)
		plane := geom.PlaneThrough(a, quickhull.Normal(a, b, corner))
		if plane.SignedDistance(c.deepest) < 0 {
			plane = plane.Flipped()
		}
		known := slices.ContainsFunc(cuts, func(other cut) bool {
			return other.plane.Normal.Dot(plane.Normal) > 0.999 && math.Abs(other.plane.SignedDistance(a)) < 0.1*p.worst
		})
		if !known && plane.Normal != (geom.Vec3{}) {
			cuts = append(cuts, cut{plane, cs.severed(plane, grazing*p.worst)})
		}
	}
	slices.SortStableFunc(cuts, byMerit)
	var planes []geom.Plane
	for _, c := range cuts[:min(len(cuts), faceTrials)] {
		planes = append(planes, w.clearOfFace(p, c.plane))
	}
	return planes
}

// clearOfFace raises a plane until the vertices that were meant to lie in it are all under it.
// A cut through them would give both sides a film of the face, and so a hull that spans it.
func (w *worker) clearOfFace(p *part, plane geom.Plane) geom.Plane {
	noise, highest := 1e-5*w.diagonal, 0.0
	for _, f := range p.fragments {
		for _, v := range f.vertices {
			if height := plane.SignedDistance(v); height > highest && height < noise {
				highest = height
			}
		}
	}
	plane.Offset += highest + w.hair
	return plane
}
