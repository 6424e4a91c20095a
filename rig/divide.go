package rig

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/physics"
)

// A division shares out a model's skin among its bones, and then gathers bones into parts.
type division struct {
	*Model
	// owners has the strongest bone of each vertex.
	owners []int32
	// points has each bone's skin, with that of the bones folded into it so far.
	points [][]geom.Vec3
	// hulls is nil for a bone whose points have no volume.
	hulls []*hull.Hull
	// into is the bone that each was folded into, or itself.
	into []int
}

// divide sets the parts' bones, parents and origins, and returns the hulls of their skins.
func (r *Ragdoll) divide(minShare float64, given []*Joint) ([]*hull.Hull, error) {
	m := r.Model
	d := division{Model: m, points: make([][]geom.Vec3, len(m.Bones)), hulls: make([]*hull.Hull, len(m.Bones))}
	for v, vertex := range m.Mesh.Vertices {
		owner := m.Influences[v].strongest()
		d.owners, d.points[owner] = append(d.owners, owner), append(d.points[owner], vertex)
	}
	d.cutEdges()
	if err := d.fold(minShare, given); err != nil {
		return nil, err
	}
	parents := d.parents()
	r.PartOf = slices.Repeat([]int{-1}, len(m.Bones))
	var skins []*hull.Hull
	var add func(bone int) int
	add = func(bone int) int {
		if r.PartOf[bone] < 0 {
			part := Part{Name: m.Bones[bone].Name, Bone: bone, Parent: -1, Origin: m.Bones[bone].Rest.Offset}
			if parents[bone] >= 0 {
				part.Parent = add(parents[bone])
			}
			r.PartOf[bone], r.Parts, skins = len(r.Parts), append(r.Parts, part), append(skins, d.hulls[bone])
		}
		return r.PartOf[bone]
	}
	for bone := range m.Bones {
		if carrier := d.carrier(bone); d.isPart(carrier) {
			r.PartOf[bone] = add(carrier)
		}
	}
	if len(r.Parts) == 0 {
		return nil, errors.New("the skin is flat, so it has no volume to make bodies of")
	}
	return skins, nil
}

// eachSeam visits the edges whose ends have different bones.
func (d *division) eachSeam(visit func(from, to int32)) {
	for _, t := range d.Mesh.Triangles {
		for k, from := range t {
			if to := t[(k+1)%3]; d.owners[from] != d.owners[to] {
				visit(from, to)
			}
		}
	}
}

// cutEdges gives both bones of a seam the point where it is cut. On a coarse mesh a
// bone's own vertices may be one flat ring, and hulls of those alone would leave gaps.
func (d *division) cutEdges() {
	planes := d.jointPlanes()
	d.eachSeam(func(from, to int32) {
		if d.owners[from] > d.owners[to] {
			from, to = to, from
		}
		upper, lower := int(d.owners[from]), int(d.owners[to])
		a, b := d.Mesh.Vertices[from], d.Mesh.Vertices[to]
		cut := func(one, other int, share float64) {
			point := a.Lerp(b, share)
			d.points[one], d.points[other] = append(d.points[one], point), append(d.points[other], point)
		}
		if !d.isAbove(upper, lower) {
			cut(upper, lower, 0.5)
			return
		}
		// Each bone on the way up that has a say in the edge gets the stretch beside it.
		for most := 1.0; lower != upper; {
			next := d.Bones[lower].Parent
			for next != upper && !d.Influences[from].has(next) && !d.Influences[to].has(next) {
				next = d.Bones[next].Parent
			}
			if start, end := planes[lower].SignedDistance(a), planes[lower].SignedDistance(b); start < end {
				most = min(max(start/(start-end), 0), most)
			} else {
				most = float64(most / 2)
			}
			cut(next, lower, most)
			lower = next
		}
	})
}

func (d *division) isAbove(upper, lower int) bool {
	for lower > upper {
		lower = d.Bones[lower].Parent
	}
	return lower == upper
}

// jointPlanes returns a plane through each bone's origin that faces its only child, or else its skin.
func (d *division) jointPlanes() []geom.Plane {
	children, ends := make([]int, len(d.Bones)), make([]geom.Vec3, len(d.Bones))
	for _, bone := range d.Bones {
		if bone.Parent >= 0 {
			children[bone.Parent]++
			ends[bone.Parent] = bone.Rest.Offset
		}
	}
	planes := make([]geom.Plane, len(d.Bones))
	for i, bone := range d.Bones {
		if children[i] != 1 || ends[i] == bone.Rest.Offset {
			ends[i] = geom.BoxOf(d.points[i]...).Center()
		}
		normal := ends[i].Sub(bone.Rest.Offset).Unit()
		planes[i] = geom.Plane{Normal: normal, Offset: normal.Dot(bone.Rest.Offset)}
	}
	return planes
}

// wrap finds the hull of a bone's points, keeps only its corners, and returns its volume.
func (d *division) wrap(bone int) float64 {
	h, err := hull.New(d.points[bone], nil)
	// Rounding to 32 bits gives a flat skin a hull this thin for its size.
	const thinnest = 1e-4
	if d.hulls[bone] = nil; err != nil {
		return 0
	}
	d.points[bone] = slices.Clone(h.Vertices)
	if size := h.Bounds().Size().Len(); h.Volume() < thinnest*size*size*size {
		return 0
	}
	d.hulls[bone] = h
	return h.Volume()
}

func (d *division) merge(bone, into int) {
	d.points[into], d.points[bone] = append(d.points[into], d.points[bone]...), nil
	d.into[bone], d.hulls[bone] = into, nil
}

// carrier follows a bone's folds to their end.
func (d *division) carrier(bone int) int {
	for d.into[bone] != bone {
		bone = d.into[bone]
	}
	return bone
}

func (d *division) isPart(bone int) bool { return d.hulls[bone] != nil }

// fold works up from the tips, so that the small bones of a tail gather until they are worth a body.
func (d *division) fold(minShare float64, given []*Joint) error {
	total := 0.0
	for bone := range d.Bones {
		d.into = append(d.into, bone)
		total += d.wrap(bone)
	}
	volumes := make([]float64, len(d.Bones))
	for bone := len(d.Bones) - 1; bone >= 0; bone-- {
		volumes[bone] = d.wrap(bone)
		keep, parent := volumes[bone] > 0 && volumes[bone] >= minShare*total, d.Bones[bone].Parent
		if joint := given[bone]; joint != nil {
			if keep = joint.Kind != physics.Fixed; keep && volumes[bone] == 0 {
				return fmt.Errorf("bone %q has no skin with volume, so it can have no joint", d.Bones[bone].Name)
			}
		}
		switch {
		case keep:
		case parent >= 0:
			d.merge(bone, parent)
		default:
			d.foldRoot(bone, volumes)
		}
	}
	return nil
}

// foldRoot puts a root with too little skin into the part below it that carries the most.
// With no such part, the root stays one if it has any volume.
func (d *division) foldRoot(root int, volumes []float64) {
	best, carried := -1, make([]float64, len(d.Bones))
	for bone := len(d.Bones) - 1; bone > root; bone-- {
		if !d.isPart(bone) || !d.isAbove(root, bone) {
			continue
		}
		carried[bone] += volumes[bone]
		above := d.carrier(d.Bones[bone].Parent)
		carried[above] += carried[bone]
		if above == root && (best < 0 || carried[bone] >= carried[best]) {
			best = bone
		}
	}
	if best >= 0 {
		own := d.hulls[best]
		if d.merge(root, best); d.wrap(best) == 0 {
			d.hulls[best] = own // the root's stray skin would make a needle of a part that others hang from
		}
	}
}

// parents returns, for the bone of each part, that of the part which it hangs from, or -1.
//
// The skeleton says so, except in a rig made for inverse kinematics, where a foot or a
// hand hangs from a root with no skin. There the part that its skin runs into is taken.
func (d *division) parents() []int {
	parents, loose := slices.Repeat([]int{-1}, len(d.Bones)), []int{}
	for bone := range d.Bones {
		if !d.isPart(bone) {
			continue
		}
		if parent := d.Bones[bone].Parent; parent >= 0 && d.carrier(parent) != bone && d.isAbove(d.carrier(parent), bone) {
			parents[bone] = d.carrier(parent)
		} else if parent < 0 || d.carrier(parent) != bone {
			loose = append(loose, bone)
		}
	}
	top := func(bone int) int {
		for parents[bone] >= 0 {
			bone = parents[bone]
		}
		return bone
	}
	// The largest goes last, by when all that it touches hangs from it.
	slices.SortStableFunc(loose, func(a, b int) int { return cmp.Compare(d.hulls[a].Volume(), d.hulls[b].Volume()) })
	for _, bone := range loose {
		seams := make([]int, len(d.Bones))
		d.eachSeam(func(from, to int32) {
			a, b := d.carrier(int(d.owners[from])), d.carrier(int(d.owners[to]))
			if b == bone {
				a, b = b, a
			}
			if a == bone && d.isPart(b) && top(b) != bone {
				seams[b]++
			}
		})
		if most := slices.Max(seams); most > 0 {
			parents[bone] = slices.Index(seams, most)
		} else {
			parents[bone] = d.nearestKin(bone, func(other int) bool { return top(other) != bone })
		}
	}
	return parents
}

// nearestKin returns the allowed part under the same root whose skin is nearest to a bone's origin, or -1.
func (d *division) nearestKin(bone int, allowed func(int) bool) int {
	root := bone
	for d.Bones[root].Parent >= 0 {
		root = d.Bones[root].Parent
	}
	nearest, least := -1, math.Inf(1)
	for other := range d.Bones {
		if !d.isPart(other) || !d.isAbove(root, other) || !allowed(other) {
			continue
		}
		for _, point := range d.points[other] {
			if distance := point.DistSq(d.Bones[bone].Rest.Offset); distance < least {
				nearest, least = other, distance
			}
		}
	}
	return nearest
}
