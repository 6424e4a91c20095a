package convex

import (
	"math"
	"math/rand/v2"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
)

// Region is a solid, of any shape, in which to place Voronoi sites.
type Region struct {
	Bounds   geom.Box
	Contains func(geom.Vec3) bool
	// Anywhere returns some point of the region, for when guessing finds none.
	Anywhere func(*rand.Rand) geom.Vec3
}

// RegionOf returns the region that the solids fill. There must be at least one.
func RegionOf(solids []*Solid) Region {
	region := Region{Bounds: geom.EmptyBox()}
	for _, s := range solids {
		region.Bounds = region.Bounds.Union(s.bounds)
	}
	region.Contains = func(p geom.Vec3) bool {
		for _, s := range solids {
			if s.bounds.Contains(p) && s.Contains(p) {
				return true
			}
		}
		return false
	}
	region.Anywhere = func(r *rand.Rand) geom.Vec3 {
		corners := solids[r.IntN(len(solids))].corners
		p := corners[r.IntN(len(corners))].position
		for range 3 {
			p = p.Lerp(corners[r.IntN(len(corners))].position, 0.2+float64(0.5*r.Float64()))
		}
		return p
	}
	return region
}

const mostGuesses = 100

func (region *Region) draw(r *rand.Rand) geom.Vec3 {
	size := region.Bounds.Size()
	for range mostGuesses {
		if p := region.Bounds.Min.Add(size.Mul(geom.Vec3{X: r.Float64(), Y: r.Float64(), Z: r.Float64()})); region.Contains(p) {
			return p
		}
	}
	return region.Anywhere(r)
}

// Scatter returns sites spread evenly through the region, or crowded towards impact if there is one.
func (region *Region) Scatter(r *rand.Rand, count int, impact *geom.Vec3) []geom.Vec3 {
	sites := make([]geom.Vec3, count)
	for i := range sites {
		sites[i] = region.draw(r)
		for try := 0; impact != nil && try < 8; try++ {
			if p := region.nearest(*impact).Lerp(sites[i], 0.05+float64(0.95*r.Float64())); region.Contains(p) {
				sites[i] = p
				break
			}
		}
	}
	return sites
}

func (region *Region) nearest(p geom.Vec3) geom.Vec3 {
	return p.Max(region.Bounds.Min).Min(region.Bounds.Max)
}

// Web returns sites in the middle plane of a pane, whose cells meet in cracks that run
// out from the impact, and in rings round it.
func (region *Region) Web(r *rand.Rand, count int, impact geom.Vec3, middle geom.Plane) []geom.Vec3 {
	center := middle.Project(region.nearest(impact))
	var farthest float64
	for _, corner := range region.Bounds.Corners() {
		farthest = max(farthest, middle.Project(corner).Dist(center))
	}
	x, y := middle.Normal.Basis()
	sites := make([]geom.Vec3, 0, count)
	// A web is woven finer until enough of it falls on the pane. One that is bent away
	// from its middle plane in the end takes sites wherever they fall.
	for total := count; ; total += total/8 + 1 {
		spokes := max(min(total, 3), int(math.Sqrt(2.5*float64(total))))
		rings := (total + spokes - 1) / spokes
		directions := make([]geom.Vec3, spokes)
		start := r.Float64()
		for i := range directions {
			sin, cos := fmath.SinCos(2 * math.Pi * (float64(i) + float64(start) + float64(0.6*r.Float64())) / float64(spokes))
			directions[i] = x.Scale(cos).AddScaled(y, sin)
		}
		sites = sites[:0]
		for ring := range rings {
			share := (float64(ring) + 0.7) / (float64(rings) + 0.2)
			radius := 0.7 * farthest * share * math.Sqrt(share)
			for _, direction := range directions {
				p := center.AddScaled(direction, radius*(1+0.2*(float64(r.Float64())-0.5)/float64(ring+1)))
				if total > 8*count+16 || region.Contains(p) {
					if sites = append(sites, p); len(sites) == count {
						return sites
					}
				}
			}
		}
	}
}

// MiddlePlane returns the plane that a flat solid lies along, and its thickness as a
// share of its width.
func MiddlePlane(mass geom.MassProperties) (middle geom.Plane, thinness float64) {
	moments, axes := mass.Principal()
	across, along := moments.X+moments.Y-moments.Z, moments.X+moments.Z-moments.Y
	return geom.PlaneThrough(mass.Center, axes.Rotate(geom.Vec3{Z: 1})), math.Sqrt(max(across, 0) / along)
}
