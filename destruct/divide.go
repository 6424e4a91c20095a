package destruct

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/solids/convex"
)

// division works out what one cut makes of a body, and changes nothing in the world.
type division struct {
	*tools
	*record
	cut    Cut
	random *rand.Rand
	// held says that the body is not dynamic, so that its anchors count.
	held bool
	// standing says that it is held where it touches other static bodies. Touches, unless it is nil, says where that is, and asked counts the questions.
	standing bool
	touches  func(*piece) bool
	asked    int

	// compound has the body's parts as its children, in order. It is nil if all shatters.
	compound *form.Form
	// gone marks the places of the parts that the body loses, and added are those that it gains.
	gone  map[int]bool
	added []shaped
	// lost is every part that left where others stay, and so may have held them on.
	lost []*piece

	remainder *record
	fragments []fragment
	// chips are at density 1, in the family's frame.
	chips []geom.MassProperties
}

// divide returns false if the cut misses.
func (d *division) divide() (bool, error) {
	d.random = rand.New(rand.NewPCG(d.cut.seed, 0))
	if d.cut.partings != nil {
		return true, d.part()
	}
	if d.cut.hole == nil && d.cut.radius == 0 {
		d.knockOut(d.parts)
		d.sharePush()
		return true, nil
	}
	hole := d.cut.hole
	if hole == nil {
		hole = d.crater()
	}
	if err := d.mirror(); err != nil {
		return false, err
	}
	inside, outside := d.split(hole)
	if len(inside) == 0 {
		return false, nil
	}
	d.lost = slices.Clone(inside)
	for _, p := range append(outside, d.knockOut(inside)...) {
		d.keep(p)
	}
	d.sharePush()
	d.crumble()
	d.dropIslands()
	return true, d.rebuild()
}

// around returns the direction that is a share of a turn from x towards y.
func around(x, y geom.Vec3, turns float64) geom.Vec3 {
	sin, cos := fmath.SinCos(2 * math.Pi * turns)
	return x.Scale(cos).AddScaled(y, sin)
}

// middle returns the plane that the body lies along where it is cut.
func (d *division) middle() geom.Plane {
	middle, _ := d.middleAt(d.cut.point, d.cut.radius)
	return middle
}

// crater returns the uneven hole that a hit makes: a prism through a pane, or else a ball of a dozen faces.
func (d *division) crater() (faces []convex.Plane) {
	var normals []geom.Vec3
	ring := func(axis geom.Vec3, count int, slope float64) {
		x, y := axis.Basis()
		start := float64(d.random.Float64())
		for i := range count {
			turns := (float64(i) + start + float64(0.5*d.random.Float64())) / float64(count)
			normals = append(normals, around(x, y, turns).AddScaled(axis, slope).Unit())
		}
	}
	axis := d.middle().Normal
	if normals = append(normals, axis, axis.Neg()); d.cut.radial {
		ring(axis, 7, 0)
	} else {
		ring(axis, 5, 0.5)
		ring(axis, 5, -0.5)
	}
	grid := d.family.grid()
	for _, normal := range normals {
		distance := d.cut.radius * (0.85 + float64(0.15*d.random.Float64()))
		faces = append(faces, grid.Snap(d.cut.point.AddScaled(normal, distance), normal))
	}
	return faces
}

// mirror finds a compound of the parts, making it for a body that was never holed.
func (d *division) mirror() (err error) {
	if d.gone, d.compound = map[int]bool{}, d.form; d.Mirrored || d.isOwnMirror() {
		return nil
	}
	r, all := *d.record, d.parts
	r.parts, d.record = nil, &r
	var children []form.Child
	for _, p := range all {
		if s := d.shape(p, d.Origin); s.form != nil {
			r.parts, children = append(r.parts, p), append(children, s.child())
		}
	}
	d.compound, err = form.NewCompound(children, 0)
	return err
}

// isOwnMirror reports whether an uncut body is a compound of just its parts already, which saves making thousands of shapes again.
func (r *record) isOwnMirror() bool {
	f := r.form
	return r.Born == 0 && f.Parts != nil && f.Display == nil && len(f.Parts.Children) == len(r.parts) &&
		math.Abs(f.Mass.Mass-r.family.Volume) <= 1e-9*r.family.Volume &&
		!slices.ContainsFunc(f.Parts.Children, func(c *form.Child) bool { return c.Form.Polytope == nil || c.Form.Radius > 0 })
}

// near returns the places of the parts that are not gone, and whose bounds meet a box.
func (d *division) near(places []int, box geom.Box) []int {
	all := d.compound.Parts.Children
	d.children = d.compound.Parts.AppendOverlaps(d.children[:0], shifted(box.Grown(d.family.gap()), d.Origin.Neg()))
	for _, child := range d.children {
		place, _ := slices.BinarySearchFunc(all, child.ID, func(c *form.Child, id int32) int { return cmp.Compare(c.ID, id) })
		if !d.gone[place] {
			places = append(places, place)
		}
	}
	clear(d.children)
	return places
}

// split cuts the parts that a hole reaches, and marks them gone.
func (d *division) split(hole []convex.Plane) (inside, outside []*piece) {
	within, ok := d.clipper.Intersect(convex.NewBox(d.family.Bounds.Grown(d.family.gap()), 0), hole)
	if !ok {
		return nil, nil
	}
	size := within.Bounds().Size()
	width := max(size.X+size.Y+size.Z-size.MaxComponent()-size.MinComponent(), d.family.MinSize)
	var solids []*convex.Solid
	for _, place := range d.near(nil, within.Bounds()) {
		p := d.parts[place]
		var in *convex.Solid
		if solids, in = d.clipper.AppendOutsideCompactly(solids[:0], p.solid, hole, d.family.grid(), width); in == nil {
			continue
		}
		d.gone[place], inside = true, append(inside, p.cutTo(in))
		for _, solid := range solids {
			outside = append(outside, p.cutTo(solid))
		}
	}
	return inside, outside
}

// teeth is the number of cells at the rim of a crater that stay, and make it jagged.
const teeth = 5

// knockOut makes fragments of parts, cell by cell, and returns the teeth.
func (d *division) knockOut(parts []*piece) (kept []*piece) {
	switch d.cut.cells {
	case 0:
		for _, p := range parts {
			d.chips = append(d.chips, p.solid.MassProperties())
		}
		return nil
	case 1:
		d.loosen(parts)
		return nil
	}
	sites := d.sites(parts)
	loose := len(d.family.grid().Lattice(sites).Sites)
	if d.cut.radius > 0 {
		middle := d.middle()
		x, y := middle.Normal.Basis()
		for i := range teeth {
			tooth := d.cut.point.AddScaled(around(x, y, (float64(i)+float64(0.8*d.random.Float64()))/teeth), 0.9*d.cut.radius)
			if d.cut.radial {
				tooth = middle.Project(tooth)
			}
			sites = append(sites, tooth)
		}
	}
	voronoi := convex.Voronoi{Lattice: d.family.grid().Lattice(sites)}
	for site := range voronoi.Sites {
		var cell []*piece
		for _, p := range parts {
			if d.clipper.Load(p.solid); voronoi.Crop(&d.clipper, site) {
				cell = append(cell, p.cutTo(d.clipper.Solid()))
			}
		}
		if site < loose {
			d.loosen(cell)
		} else {
			kept = append(kept, cell...)
		}
	}
	return kept
}

// sites returns those of the cells that come loose.
func (d *division) sites(parts []*piece) []geom.Vec3 {
	region := convex.RegionOf(solidsOf(parts))
	if inner := region.Bounds.Intersection(geom.BoxOf(d.cut.point).Grown(float64(0.6 * d.cut.radius))); d.cut.radius > 0 && !inner.IsEmpty() {
		region.Bounds = inner
	}
	switch {
	case d.cut.radial:
		return region.Web(d.random, d.cut.cells, d.cut.point, d.middle())
	case d.cut.hole != nil:
		return region.Scatter(d.random, d.cut.cells, nil)
	}
	return region.Scatter(d.random, d.cut.cells, &d.cut.point)
}

// keep adds a part to what remains, unless it is a sliver or a crumb.
func (d *division) keep(p *piece) {
	s := d.shape(p, d.Origin)
	if d.tooThin(s.form) || p.solid.Bounds().Size().MaxComponent() < d.family.MinSize/4 {
		d.cull(p)
		return
	}
	d.added = append(d.added, s)
}

func (d *division) cull(p *piece) {
	d.chips, d.lost = append(d.chips, p.solid.MassProperties()), append(d.lost, p)
}

// crumble culls the smallest parts if there are too many. It goes an eighth under the
// limit, so that the sort is paid for by many cuts.
func (d *division) crumble() {
	limit := int(d.family.MaxParts)
	excess := len(d.parts) - len(d.gone) + len(d.added) - limit
	if excess <= 0 {
		return
	}
	type sized struct {
		volume float64
		node   int
	}
	var nodes []sized
	for node := range len(d.parts) + len(d.added) {
		if !d.gone[node] {
			nodes = append(nodes, sized{d.volumeOf(node), node})
		}
	}
	slices.SortFunc(nodes, func(a, b sized) int { return cmp.Or(cmp.Compare(a.volume, b.volume), cmp.Compare(a.node, b.node)) })
	for _, n := range nodes[:excess+limit/8] {
		d.gone[n.node] = true
		d.cull(d.pieceOf(n.node))
	}
}

// A node is the place of a part, or past those, of one that was added.
func (d *division) pieceOf(node int) *piece {
	if node < len(d.parts) {
		return d.parts[node]
	}
	return d.added[node-len(d.parts)].piece
}

func (d *division) volumeOf(node int) float64 {
	if node < len(d.parts) {
		return d.compound.Parts.Children[node].Form.Mass.Volume
	}
	return d.added[node-len(d.parts)].form.Mass.Volume
}

// rebuild makes the remainder, if there is any.
func (d *division) rebuild() error {
	count := len(d.parts) + len(d.added) - len(d.gone)
	if count == 0 {
		return nil
	}
	r := *d.record
	r.parts, r.Mirrored = make([]*piece, 0, count), true
	var removed []int32
	next := 0
	for _, place := range slices.Sorted(maps.Keys(d.gone)) {
		if place < len(d.parts) {
			r.parts, next = append(r.parts, d.parts[next:place]...), place+1
			removed = append(removed, d.compound.Parts.Children[place].ID)
		}
	}
	r.parts = append(r.parts, d.parts[next:]...)
	children := make([]form.Child, 0, len(d.added))
	for i, s := range d.added {
		if !d.gone[len(d.parts)+i] {
			r.parts, children = append(r.parts, s.piece), append(children, s.child())
		}
	}
	var err error
	r.form, err = d.compound.Edited(removed, children)
	d.remainder = &r
	return err
}
