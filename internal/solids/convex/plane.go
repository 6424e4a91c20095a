package convex

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// Plane bounds the half-space Normal·p <= Offset. The normal may have any length.
type Plane struct {
	Normal geom.Vec3
	Offset float64
	// Unit is zero, or says that the plane was snapped: Normal holds integers of
	// at most maxNormal, and Offset is at most maxOffset whole Units.
	Unit float64
	// Tag is the caller's, and stays with the face that the plane makes.
	Tag int32
}

// The limits of a snapped plane. With |n| <= 2^13 and |d| <= 2^33, Cramer's rule
// gives the corner of three of them as (x, y, z)/w in integers, each a sum of six
// products: |w| <= 6·2^39 and |x|, |y|, |z| <= 6·2^59, which fit an int64. Its
// side of a fourth is the sign of n·(x, y, z) - d·w, at most 24·2^72, which fits
// 128 bits. That sum is an integer, so a corner that is not on the plane is at
// least 1/(w·|n|) units from it, and two distinct corners differ by at least
// 1/(w1·w2) > 2^-84 units: far less than a float64 resolves, which is why ties
// are settled in integers and not by a tolerance.
const (
	normalBits = 13
	offsetBits = 33
	maxNormal  = 1 << normalBits
	maxOffset  = 1 << offsetBits
)

// negligible is the least magnitude whose products exact arithmetic can hold.
const negligible = 0x1p-200

// NewPlane returns the half-space on the inner side of p, unmoved.
func NewPlane(p geom.Plane) Plane {
	return Plane{
		Normal: geom.Vec3{X: flush(p.Normal.X), Y: flush(p.Normal.Y), Z: flush(p.Normal.Z)},
		Offset: flush(p.Offset),
	}
}

func flush(x float64) float64 {
	if math.Abs(x) < negligible {
		return 0
	}
	return x
}

// Flipped returns the other half-space of the same plane.
func (p Plane) Flipped() Plane {
	p.Normal, p.Offset = geom.Vec3{}.Sub(p.Normal), 0-p.Offset
	return p
}

// Normalized returns the plane with a normal of length one.
func (p Plane) Normalized() geom.Plane {
	length := p.Normal.Len()
	return geom.Plane{
		Normal: geom.Vec3{X: p.Normal.X / length, Y: p.Normal.Y / length, Z: p.Normal.Z / length},
		Offset: p.Offset / length,
	}
}

// Grid snaps cutting planes for solids that lie within some reach of the origin.
type Grid struct{ unit float64 }

// NewGrid returns the grid for solids inside bounds.
func NewGrid(bounds geom.Box) Grid {
	// A plane that meets the bounds has |offset| <= 3·maxNormal·reach.
	return Grid{unit: math.Ldexp(powerOfTwoAbove(reachOf(bounds)), normalBits+2-offsetBits)}
}

func reachOf(bounds geom.Box) float64 {
	return bounds.Min.Abs().Max(bounds.Max.Abs()).MaxComponent()
}

func powerOfTwoAbove(x float64) float64 {
	_, exponent := math.Frexp(x)
	return math.Ldexp(1, exponent)
}

// Snap returns the snapped plane nearest to the one through point with the given
// normal, which must not be zero. It turns by under 1e-4 radians about point, and
// moves by under 1e-9 of the grid's reach.
func (g Grid) Snap(point, normal geom.Vec3) Plane {
	largest := normal.Abs().MaxComponent()
	whole := func(x float64) float64 { return math.Round(x / largest * maxNormal) }
	normal = geom.Vec3{X: whole(normal.X), Y: whole(normal.Y), Z: whole(normal.Z)}
	return g.plane(normal, math.Round(normal.Dot(point)/g.unit))
}

// plane clamps the offset, which moves only planes that miss the grid's bounds,
// and leaves them missing. Adding zero leaves no negative zero, which integers lack.
func (g Grid) plane(normal geom.Vec3, units float64) Plane {
	if math.Abs(units) > maxOffset {
		units = math.Copysign(maxOffset, units)
	}
	return Plane{Normal: normal.Add(geom.Vec3{}), Offset: (units + 0) * g.unit, Unit: g.unit}
}

// Lattice holds Voronoi sites at integer multiples of one spacing. Rounding each
// bisector by itself would open gaps between cells; the bisectors of lattice
// points are snapped planes already, so their cells fill space exactly.
type Lattice struct {
	grid    Grid
	spacing float64
	// Sites are the distinct sites, in units of the spacing and in their first order.
	Sites []geom.Vec3
}

// Lattice moves each site by at most 1/4000 of their spread, or 1e-5 of the grid's
// reach if that is more. The sites must be finite, and at least one.
func (g Grid) Lattice(sites []geom.Vec3) Lattice {
	bounds := geom.BoxOf(sites...)
	spacing := 2 * g.unit
	// The second limit keeps the squares in Bisector exact.
	if least := max(bounds.Size().MaxComponent()/(maxNormal-2), reachOf(bounds)/(1<<24)); least > spacing {
		spacing = powerOfTwoAbove(least)
	}
	l := Lattice{grid: g, spacing: spacing, Sites: make([]geom.Vec3, 0, len(sites))}
	seen := make(map[geom.Vec3]bool, len(sites))
	for _, site := range sites {
		site = geom.Vec3{X: math.Round(site.X / spacing), Y: math.Round(site.Y / spacing), Z: math.Round(site.Z / spacing)}
		if !seen[site] {
			seen[site] = true
			l.Sites = append(l.Sites, site)
		}
	}
	return l
}

// Position returns where a site is.
func (l *Lattice) Position(site int) geom.Vec3 { return l.Sites[site].Scale(l.spacing) }

// Bisector returns the half-space nearer to site a than to site b.
func (l *Lattice) Bisector(a, b int) Plane {
	p, q := l.Sites[a], l.Sites[b]
	normal := q.Sub(p)
	return l.grid.plane(normal, normal.Dot(q.Add(p))*(l.spacing/(2*l.grid.unit)))
}
