package fracture

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/scree3d/scree/csg"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/solids/arrange"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/mesh"
)

// Pattern says how cells are laid out.
type Pattern int

const (
	// Voronoi gives chunks, like broken stone. They are smaller near an impact.
	Voronoi Pattern = iota
	// Radial gives shards round the impact, like broken glass. Its cuts go straight
	// through the solid's thinnest direction.
	Radial
)

// maxPieces is the most cells that can be asked for.
const maxPieces = 10000

// Options say how to shatter. Nil or zero means the default.
type Options struct {
	_ [0]func()
	// Pieces is the number of cells, up to 10,000; the default is 10.
	Pieces int
	// Seed picks one of the possible patterns.
	Seed    uint64
	Pattern Pattern
	// Impact is where the solid was hit. Without it Voronoi cells are spread evenly,
	// and a radial pattern starts at the centre of mass.
	Impact *geom.Vec3
	// Threads is the most that [Mesh] uses; the default is every core.
	Threads int
	// Progress is called by [Mesh] with the share done, from one goroutine at a time.
	Progress func(done float64)
}

func (o *Options) checked() (Options, error) {
	var s Options
	if o != nil {
		s = *o
	}
	switch {
	case s.Pieces < 0 || s.Pieces > maxPieces:
		return s, fmt.Errorf("the number of pieces must be from 1 to %d, not %d", maxPieces, s.Pieces)
	case s.Pattern != Voronoi && s.Pattern != Radial:
		return s, fmt.Errorf("there is no pattern %d", s.Pattern)
	case s.Impact != nil && !s.Impact.IsFinite():
		return s, fmt.Errorf("the impact %v is not finite", *s.Impact)
	case s.Pieces == 0:
		s.Pieces = 10
	}
	return s, nil
}

func (o *Options) sites(region *convex.Region, mass func() geom.MassProperties) []geom.Vec3 {
	r := rand.New(rand.NewPCG(o.Seed, 0))
	if o.Pattern == Voronoi {
		return region.Scatter(r, o.Pieces, o.Impact)
	}
	properties := mass()
	middle, _ := convex.MiddlePlane(properties)
	if o.Impact == nil {
		return region.Web(r, o.Pieces, properties.Center, middle)
	}
	return region.Web(r, o.Pieces, *o.Impact, middle)
}

// Shatter cuts a concave solid along cells, and returns what is in each that has any.
func Shatter(solids []*Solid, options *Options) ([][]*Solid, error) {
	settings, err := options.checked()
	if err != nil || len(solids) == 0 {
		return nil, err
	}
	parts := make([]*convex.Solid, len(solids))
	for i, s := range solids {
		parts[i] = s.solid
	}
	region := convex.RegionOf(parts)
	sites := settings.sites(&region, func() (sum geom.MassProperties) {
		for _, s := range solids {
			sum = sum.Add(s.MassProperties(1))
		}
		return sum
	})
	voronoi := convex.Voronoi{Lattice: convex.NewGrid(region.Bounds).Lattice(sites), Tag: cutTag}
	c := clippers.Get().(*convex.Clipper)
	defer clippers.Put(c)
	var cells [][]*Solid
	for site := range voronoi.Sites {
		var cell []*Solid
		for _, s := range solids {
			if c.Load(s.solid); !voronoi.Crop(c, site) {
				continue
			}
			if part := c.Solid(); !part.Sliver() {
				cell = append(cell, &Solid{part, s.grid})
			}
		}
		if cell != nil {
			cells = append(cells, cell)
		}
	}
	return cells, nil
}

// Mesh cuts a closed mesh along cells into closed, connected pieces that fill it. A
// cell that holds several islands gives several pieces. The mesh may be anything that
// package csg takes, and its attributes are carried over in the same way.
func Mesh(ctx context.Context, m *mesh.Mesh, options *Options) ([]*mesh.Mesh, error) {
	settings, err := options.checked()
	if err != nil {
		return nil, err
	}
	if m, err = csg.SelfUnion(ctx, m, nil); err != nil {
		return nil, err
	}
	if len(m.Triangles) == 0 {
		return nil, errors.New("the mesh encloses no volume")
	}
	solid, err := arrange.Prepare(ctx, m)
	if err != nil {
		return nil, err
	}
	cells, err := settings.cellsOver(m)
	if err != nil {
		return nil, err
	}
	pieces, errs := make([][]*mesh.Mesh, len(cells)), make([]error, len(cells))
	var mutex sync.Mutex
	done := 0
	jobs.For(settings.Threads, len(cells), func(_, i int) {
		if errs[i] = ctx.Err(); errs[i] != nil {
			return
		}
		var cell *arrange.Operand
		if cell, errs[i] = arrange.Prepare(ctx, cells[i]); errs[i] != nil {
			return
		}
		var inside *mesh.Mesh
		if inside, errs[i] = arrange.Combine(ctx, solid, cell, arrange.Intersection, arrange.CutAndMapped); errs[i] != nil {
			return
		}
		pieces[i] = arrange.Pieces(inside)
		if settings.Progress != nil {
			mutex.Lock()
			defer mutex.Unlock()
			done++
			settings.Progress(float64(done) / float64(len(cells)))
		}
	})
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return slices.Concat(pieces...), nil
}

// cellsOver returns convex cells that fill a box round m.
func (o *Options) cellsOver(m *mesh.Mesh) ([]*mesh.Mesh, error) {
	index, err := mesh.NewIndex(m)
	if err != nil {
		return nil, err
	}
	region := convex.Region{Bounds: m.Bounds(), Contains: index.Contains, Anywhere: func(r *rand.Rand) geom.Vec3 {
		t := m.Triangles[r.IntN(len(m.Triangles))]
		return m.Vertices[t[0]].Lerp(m.Vertices[t[1]], r.Float64()).Lerp(m.Vertices[t[2]], r.Float64())
	}}
	sites := o.sites(&region, func() geom.MassProperties { return m.MassProperties(1) })
	// Snapping is finest near the origin.
	center, half := region.Bounds.Center(), region.Bounds.Size().Scale(0.5)
	for i := range sites {
		sites[i] = sites[i].Sub(center)
	}
	bounds := geom.Box{Min: half.Neg(), Max: half}.Grown(float64(half.MaxComponent() / 8))
	box, voronoi := convex.NewBox(bounds, 0), convex.Voronoi{Lattice: convex.NewGrid(bounds).Lattice(sites)}
	var cells []*mesh.Mesh
	var c convex.Clipper
	var b convex.Boundary
	for site := range voronoi.Sites {
		if c.Load(box); voronoi.Crop(&c, site) {
			b.Set(c.Solid())
			cells = append(cells, b.Mesh().Transformed(geom.Pose{Position: center}.Affine()))
		}
	}
	return cells, nil
}
