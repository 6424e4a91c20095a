package narrow

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// Point is a place of contact.
type Point struct {
	Position   geom.Vec3 // on A's surface
	Separation float64   // B's point is Position + Separation*Normal
}

// Patch is a set of contact points with one normal.
type Patch struct {
	Normal geom.Vec3 // from A to B
	Points [4]Point
	Count  int32
	// PartA and PartB are the id of a compound's own child, or a triangle of a
	// mesh (the deepest, where several share the patch). They are 0 for a convex form.
	PartA, PartB int32
	// MaterialA and MaterialB are nil where the body's own applies.
	MaterialA, MaterialB *form.Material
}

func (p *Patch) deepest() float64 {
	least := p.Points[0].Separation
	for _, point := range p.Points[1:p.Count] {
		least = lesser(least, point.Separation)
	}
	return least
}

// Cache carries what was learnt about a convex pair to the next call. The zero
// value is cold, and any content at all is safe.
type Cache struct {
	// Normal is the last direction of greatest separation.
	Normal [3]float32
	// A and B name the vertices of the last simplex, which has Count corners.
	// A Count of 0 says that Normal parted the pair by more than the margin.
	A, B  [3]uint16
	Count uint32
}

func (c *Cache) normal() geom.Vec3 {
	return geom.Vec3{X: float64(c.Normal[0]), Y: float64(c.Normal[1]), Z: float64(c.Normal[2])}
}

func (c *Cache) setNormal(n geom.Vec3) {
	c.Normal[0], c.Normal[1], c.Normal[2] = float32(n.X), float32(n.Y), float32(n.Z)
}

// Workspace holds scratch memory for one goroutine. The zero value is ready,
// and it stops allocating once its buffers have grown.
type Workspace struct {
	// Detailed keeps every point that may bear a load against a surface, each with its own normal. Otherwise
	// they are merged into a few manifolds, which is cheaper and leaves a body on rough ground less sure of its feet.
	Detailed bool

	// Clearance is how far apart the last two forms were known to be, if they had no patch. It is at least the margin.
	Clearance float64

	patches []Patch
	margin  float64
	view    view
	history history

	points             []Point // of the patch being made
	featureA, featureB feature
	clipped            [2][]geom.Vec3
	items              []int32       // triangles from trees, as a stack
	children           []*form.Child // likewise
	owners             []*form.Child // of the patches of the compounds in hand
	ranking            []int
	mesh               meshScratch

	// rough counts the pairs of pieces of which neither was gentle ground. With onlyGround, those get no patches.
	rough      int
	onlyGround bool
	metSurface bool
	// ahead is the move that B is then to make, in the caller's A.
	ahead geom.Vec3

	keepOutlines bool
	outlines     [][]Point
	reported     []Patch
}

// view says how the pair in hand relates to the pair that the caller gave.
type view struct {
	frame     form.Frame // from the frame of the A in hand to the caller's
	moved     bool       // frame is in use
	swapped   bool       // the A in hand belongs to the caller's B
	named     [2]bool
	parts     [2]int32 // these and the materials are in the caller's order
	materials [2]*form.Material
}

// AppendPatches appends the patches of a and b, with the points whose
// separation is at most margin. The cache may be nil.
func (w *Workspace) AppendPatches(dst []Patch, a, b *form.Form, bInA *form.Frame, margin float64, cache *Cache) []Patch {
	if cache == nil {
		cache = &Cache{}
	}
	w.patches, w.margin, w.Clearance, w.rough, w.metSurface = dst, margin, margin, 0, false
	if a.Convex() && b.Convex() {
		w.convexPair(a, b, bInA, cache)
		w.rough++
	} else {
		w.pair(a, b, bInA)
		w.Clearance = margin
	}
	w.onlyGround = false
	return w.patches
}

// OnGround reports whether all that the last two forms had within the margin was gentle ground. Its normals
// are those of the ground itself, so they stop nothing that slides along it.
func (w *Workspace) OnGround() bool { return w.rough == 0 }

// MetSurface reports whether the last two forms had any triangle near enough to be tried.
func (w *Workspace) MetSurface() bool { return w.metSurface }

// ExpectGround serves the next call alone, in which B is to make a move. Beside the points within the margin, it then finds those that
// the move could close. That is far less work than a margin so wide, but the patches are good only if the forms prove to be OnGround.
func (w *Workspace) ExpectGround(move geom.Vec3) { w.onlyGround, w.ahead = true, move }

// Outlines returns the patches of a and b, and for each the whole region of
// contact: a point, a segment, or a convex polygon that runs counter-clockwise
// about the normal. Both are valid until the workspace is next used.
func (w *Workspace) Outlines(a, b *form.Form, bInA *form.Frame, margin float64) ([]Patch, [][]Point) {
	w.keepOutlines, w.outlines = true, w.outlines[:0]
	w.reported = w.AppendPatches(w.reported[:0], a, b, bInA, margin, nil)
	w.keepOutlines = false
	return w.reported, w.outlines
}

// pair handles any two forms, from cold.
func (w *Workspace) pair(a, b *form.Form, bInA *form.Frame) {
	switch {
	case b.Kind == form.Compound:
		w.againstCompound(a, b, bInA)
	case a.Kind == form.Compound, !a.Convex() && b.Convex():
		outer := w.view
		w.view.swap(bInA)
		var aInB form.Frame
		aInB.SetInverse(bInA)
		w.pair(b, a, &aInB)
		w.view = outer
	case b.Convex():
		w.convexPair(a, b, bInA, &Cache{})
		w.rough++
	case a.Convex():
		w.againstSurface(a, b.Surface, bInA)
	default:
		w.betweenSurfaces(a.Surface, b, bInA)
	}
}

// swap makes B the A in hand.
func (v *view) swap(bInA *form.Frame) {
	if v.moved {
		outer := v.frame
		v.frame.SetProduct(&outer, bInA)
	} else {
		v.frame, v.moved = *bInA, true
	}
	v.swapped = !v.swapped
}

// The sides of a pair.
const (
	sideA = iota
	sideB
)

// enter notes that a side in hand is now one of its parts. The outermost part
// gives the name, and the innermost that has one the material.
func (v *view) enter(side int, part int32, material *form.Material) {
	side ^= bit(v.swapped)
	if !v.named[side] {
		v.named[side], v.parts[side] = true, part
	}
	if material != nil {
		v.materials[side] = material
	}
}

// emit reports the points as one patch. Size is that of the smaller form.
func (w *Workspace) emit(normal geom.Vec3, points []Point, size float64) {
	if len(points) == 0 {
		return
	}
	v := &w.view
	w.patches = append(w.patches, Patch{})
	patch := &w.patches[len(w.patches)-1]
	patch.PartA, patch.PartB, patch.MaterialA, patch.MaterialB = v.parts[0], v.parts[1], v.materials[0], v.materials[1]
	if len(points) == 1 {
		patch.Points[0], patch.Count = points[0], 1
	} else {
		patch.Count = int32(reduce(&patch.Points, points, normal, size))
	}
	patch.Normal = normal
	if v.moved {
		patch.Normal = v.restore(normal, patch.Points[:patch.Count])
	}
	if w.keepOutlines {
		w.keepOutline(normal, points, size)
	}
}

// restore rewrites points in the caller's terms, and returns their normal in those.
func (v *view) restore(normal geom.Vec3, points []Point) geom.Vec3 {
	for i := range points {
		p := &points[i]
		if v.swapped {
			p.Position = p.Position.AddScaled(normal, p.Separation)
		}
		p.Position = v.frame.Apply(p.Position)
	}
	if v.swapped {
		normal = normal.Neg()
	}
	return v.frame.Rotate(normal)
}

// bit turns a comparison into a number without a branch.
func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

func lesser(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

func greater(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

func clamp(x, low, high float64) float64 { return lesser(greater(x, low), high) }
