package decompose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/internal/solids/quickhull"
	"github.com/scree3d/scree/mesh"
)

// Options say how close and how large a decomposition is to be. Nil or zero means the defaults.
type Options struct {
	_ [0]func()

	// Tolerance is the error to stop at, in the mesh's units. The default is 1% of the bounding
	// diagonal; 0 asks for the least error that the limits allow.
	Tolerance *float64
	// MaxParts is the most parts to make. The default is 32, and no more than 4096 are ever made.
	MaxParts int
	// MaxVertices is the most vertices that a part may have: 4 or more. The default is 64.
	MaxVertices int
	// Threads is the most threads to use, by default all. It never changes the result.
	Threads int
	// Progress is called on the caller's goroutine with the share done, which rises to 1.
	Progress func(done float64)
}

// A Result is a set of convex parts that cover a mesh.
type Result struct {
	_ [0]func()

	// Parts are ordered by falling volume. Each has some, even where the mesh is only a sheet.
	Parts []*hull.Hull
	// Error is the farthest that any point of the parts' outer surface is from the mesh, found to
	// within 1%, or 1e-4 of the bounding diagonal.
	Error float64
	// Tolerance is the error that was aimed at, with the default filled in.
	Tolerance float64
	// Reached says whether the tolerance was met, as nearly as Error can tell. If not, a limit
	// came first, or the mesh has a hole that its parts must span.
	Reached bool
}

// Meshes returns the surface of each part, as packages meshio and robot take them.
func (r *Result) Meshes() []*mesh.Mesh {
	meshes := make([]*mesh.Mesh, len(r.Parts))
	for i, part := range r.Parts {
		meshes[i] = part.Mesh()
	}
	return meshes
}

const (
	defaultTolerance   = 0.01
	defaultMaxParts    = 32
	defaultMaxVertices = 64
	mostParts          = 4096
	// sheetThickness, as a share of the diagonal, is given to what has none.
	sheetThickness = 1e-3
)

// A job is one call of Mesh.
type job struct {
	ctx         context.Context
	tolerance   float64
	maxParts    int
	maxVertices int
	threads     int
	report      func(float64)
	reported    float64

	mesh     *mesh.Mesh
	surface  *model
	bounds   geom.Box
	diagonal float64
	hair     float64 // a length that is safely above rounding, and too small to matter
	field    *field
	workers  []worker
}

// Mesh returns convex parts that cover m. Reaching a limit before the tolerance is not an error:
// see [Result.Reached]. If ctx is cancelled, its error is returned.
func Mesh(ctx context.Context, m *mesh.Mesh, options *Options) (*Result, error) {
	j, err := newJob(ctx, m, options)
	if err != nil {
		return nil, err
	}
	result, err := j.decompose()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	volumes := make(map[*hull.Hull]float64, len(result.Parts))
	for _, h := range result.Parts {
		volumes[h] = h.Volume()
	}
	slices.SortStableFunc(result.Parts, func(a, b *hull.Hull) int { return cmp.Compare(volumes[b], volumes[a]) })
	result.Tolerance, result.Reached = j.tolerance, result.Error <= j.goal()
	j.progress(1)
	return result, nil
}

func newJob(ctx context.Context, m *mesh.Mesh, options *Options) (*job, error) {
	var o Options
	if options != nil {
		o = *options
	}
	switch {
	case o.Tolerance != nil && (*o.Tolerance < 0 || math.IsNaN(*o.Tolerance)):
		return nil, fmt.Errorf("the tolerance is %v: it must be 0 or more", *o.Tolerance)
	case o.MaxParts < 0:
		return nil, fmt.Errorf("the limit on parts is %d: it must be 1 or more", o.MaxParts)
	case o.MaxVertices != 0 && o.MaxVertices < 4:
		return nil, fmt.Errorf("a part needs at least 4 vertices, and the limit is %d", o.MaxVertices)
	}
	j, err := jobOn(ctx, m, o.Threads)
	if err != nil {
		return nil, err
	}
	j.maxParts = min(cmp.Or(o.MaxParts, defaultMaxParts), mostParts)
	j.maxVertices = cmp.Or(o.MaxVertices, defaultMaxVertices)
	j.report = o.Progress
	if j.tolerance = defaultTolerance * j.diagonal; o.Tolerance != nil {
		j.tolerance = *o.Tolerance
	}
	return j, nil
}

// jobOn checks a mesh and indexes it.
func jobOn(ctx context.Context, m *mesh.Mesh, threads int) (*job, error) {
	if m == nil || len(m.Triangles) == 0 {
		return nil, errors.New("the mesh has no triangles")
	}
	if err := m.Validate(); err != nil {
		return nil, err
	}
	j := &job{ctx: ctx, threads: threads, mesh: bare(m), bounds: m.Bounds()}
	j.diagonal = j.bounds.Size().Len()
	roundoff := quickhull.Roundoff(j.bounds)
	switch {
	case j.diagonal > 1e30 || j.diagonal > 0 && j.diagonal < 1e-30:
		return nil, fmt.Errorf("the mesh is %g across: it must be between 1e-30 and 1e30", j.diagonal)
	case j.mesh.Area() == 0:
		return nil, errors.New("the mesh has no area: all its triangles are collapsed")
	case roundoff > 1e-7*j.diagonal:
		return nil, fmt.Errorf("the mesh is %g across and %g from the origin, too far for its coordinates to hold its shape",
			j.diagonal, j.bounds.Center().Len())
	}
	j.hair = max(1e-10*j.diagonal, 4*roundoff)
	j.surface = newModel(j.mesh, threads)
	j.workers = make([]worker, jobs.Threads(threads))
	for i := range j.workers {
		j.workers[i].job = j
	}
	return j, nil
}

// bare returns the geometry of m alone, with repeated vertices joined and unused ones dropped.
func bare(m *mesh.Mesh) *mesh.Mesh {
	return (&mesh.Mesh{Vertices: m.Vertices, Triangles: m.Triangles}).Welded(0)
}

// goal is the tolerance, or the least error that can be told from none.
func (j *job) goal() float64 { return max(j.tolerance, 0.1*crack*j.diagonal) }

// each does count tasks on all threads, or none of those left once the job is cancelled.
func (j *job) each(count int, do func(w *worker, i int)) {
	jobs.For(j.threads, count, func(thread, i int) {
		if j.ctx.Err() == nil {
			do(&j.workers[thread], i)
		}
	})
}

func together(threads int, tasks ...func()) {
	jobs.For(threads, len(tasks), func(_, i int) { tasks[i]() })
}

func (j *job) progress(fraction float64) {
	if j.report != nil && fraction > j.reported {
		j.reported = fraction
		j.report(fraction)
	}
}

func (j *job) decompose() (*Result, error) {
	// Many models are convex enough as they are, and need no field.
	if j.maxParts == 1 || j.mayBeConvex() {
		whole, err := j.enclose(j.mesh.Vertices)
		if err != nil {
			return nil, err
		}
		single := &Result{Parts: []*hull.Hull{whole}}
		if single.Error = j.measure(single.Parts, nil, math.Inf(1))[0].distance; single.Error <= j.goal() || j.maxParts == 1 {
			return single, nil
		}
	}
	solid, expected, err := j.attempt(false, math.Inf(1))
	if err != nil || !j.field.hasLids || solid.Error <= max(j.goal(), 1.5*expected) {
		return solid, err
	}
	// The error is on a lid over some hole. The mesh may be a vessel with walls of no thickness.
	hollow, _, err := j.attempt(true, 0.8*solid.Error)
	if err != nil || hollow != nil && hollow.Error < 0.8*solid.Error {
		return hollow, err
	}
	return solid, nil
}

// mayBeConvex reports whether the middles of some edges of the mesh's hull are all close to it.
func (j *job) mayBeConvex() bool {
	const probes = 64
	w, slack := &j.workers[0], float64(0.004*j.diagonal)
	if w.builder.BuildRough(j.mesh.Vertices, slack) < 3 {
		return true
	}
	w.triangles = w.builder.AppendTriangles(w.triangles[:0])
	for i := 0; i < len(w.triangles); i += len(w.triangles)/probes + 1 {
		v := w.triangles[i].Vertices
		a, b, _, _ := longestFirst(j.mesh.Vertices[v[0]], j.mesh.Vertices[v[1]], j.mesh.Vertices[v[2]])
		if _, near := j.surface.Nearest(a.Lerp(b, 0.5), j.goal()+float64(2*slack)); !near {
			return false
		}
	}
	return true
}

// attempt decomposes the mesh as a solid or as a hollow skin. It also returns the error that the
// search expected, and no result if that is over limit.
func (j *job) attempt(hollow bool, limit float64) (result *Result, expected float64, err error) {
	var roots []root
	var field *fieldBuilder
	together(j.threads, func() { field = startField(j.surface, j.bounds, j.maxParts, hollow) }, func() { roots = j.roots() })
	j.field = field.finish(j.threads)
	j.progress(0.1)
	s := &search{
		job: j, target: 0.92 * j.goal(), gauge: gauge{level: max(j.goal(), 0.02*j.diagonal)},
		stuck: map[*part]bool{}, pairings: map[[2]*part]*pairing{}, recuts: map[[2]*part]bool{},
	}
	s.start(roots)
	if j.ctx.Err() != nil {
		return nil, 0, j.ctx.Err()
	}
	s.run()
	j.progress(0.85)
	if expected = worstOf(s.parts); expected > limit {
		return nil, expected, nil
	}
	result, err = s.finish()
	return result, expected, err
}

// A root is a piece of the mesh that starts as one part.
type root struct {
	*mesh.Mesh
	contains func(geom.Vec3) bool // nil if the field is to say
}

// roots returns each closed piece of the mesh, since pieces that overlap could not be told apart by
// planes, and one more of whatever is open.
func (j *job) roots() (roots []root) {
	whole := []root{{Mesh: j.mesh}}
	pieces := j.mesh.Components()
	if len(pieces) == 1 {
		return whole
	}
	var open []*mesh.Mesh
	for _, piece := range pieces {
		switch {
		case !piece.Closed():
			open = append(open, piece)
		case piece.Volume() <= 0, len(roots) == 4*j.maxParts+64: // an inward piece is the wall of a cavity
			return whole
		default:
			roots = append(roots, root{piece, surface.New(piece.Vertices, piece.Triangles).Contains})
		}
	}
	if len(open) > 0 {
		roots = append(roots, root{Mesh: mesh.Join(open...)})
	}
	return roots
}

func (s *search) start(roots []root) {
	s.parts = make([]*part, len(roots))
	s.each(len(roots), func(w *worker, i int) {
		root := roots[i]
		if root.contains == nil {
			root.contains = s.field.contains
		}
		f := w.newFragment(convex.NewBox(root.Bounds().Grown(float64(0.01*s.diagonal)), 0), root.contains)
		f.vertices, f.triangles, f.corners = root.Vertices, root.Triangles, nil
		s.parts[i] = w.newPart([]*fragment{f}, f.vertices, s.gauge)
	})
}
