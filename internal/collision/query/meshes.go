package query

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/gjk"
	"github.com/scree3d/scree/internal/figures/obb"
)

// A trianglePair is a triangle of each of two meshes, each in its own frame.
type trianglePair struct{ first, second form.Form }

func (p *trianglePair) set(a, b *form.Surface, item, other int32) {
	p.first.SetTriangle(a.Corners(item))
	p.second.SetTriangle(b.Corners(other))
}

func eachNearPair(a, b *form.Surface, bInA *form.Frame, reach float64, hint geom.Vec3, visit obb.Visitor) {
	a.Boxes().Pairs(b.Boxes(), &bInA.Rotation, bInA.Position, reach, hint, visit)
}

// gapAlong returns how far the second triangle is beyond the first along a direction.
func (p *trianglePair) gapAlong(normal geom.Vec3, bInA *form.Frame) float64 {
	a, b, own := &p.first.Corners, &p.second.Corners, bInA.Unrotate(normal)
	return min(b[0].Dot(own), b[1].Dot(own), b[2].Dot(own)) + bInA.Position.Dot(normal) - max(a[0].Dot(normal), a[1].Dot(normal), a[2].Dot(normal))
}

func meshesOverlap(a, b *form.Surface, bInA *form.Frame) (overlap bool) {
	var pair trianglePair
	eachNearPair(a, b, bInA, 0, geom.Vec3{}, func(item, other int32) (float64, geom.Vec3) {
		pair.set(a, b, item, other)
		overlap = gjk.Overlap(&pair.first, &pair.second, bInA)
		return stopIf(overlap), geom.Vec3{}
	})
	aInB := bInA.Inverse()
	return overlap || holdsAPiece(a, b, bInA) || holdsAPiece(b, a, &aInB)
}

func holdsAPiece(a, b *form.Surface, bInA *form.Frame) bool {
	for _, seed := range b.Seeds {
		if encloses(a, bInA.Apply(b.Vertex(b.Triangles[seed][0]))) {
			return true
		}
	}
	return false
}

func (s *nearestSearch) betweenMeshes(a, b *form.Surface, bInA *form.Frame) {
	var pair trianglePair
	var r Result
	eachNearPair(a, b, bInA, s.reach(), s.best.Normal, func(item, other int32) (float64, geom.Vec3) {
		pair.set(a, b, item, other)
		if r.PartA, r.PartB = item, other; pair.gapAlong(s.best.Normal, bInA) <= s.reach() && gjk.Distance(&pair.first, &pair.second, bInA, s.cutoff(), geom.Vec3{}, &r.Result) {
			s.offer(&r)
		}
		return s.reach(), s.best.Normal
	})
	if s.found && s.best.Distance <= 0 {
		return
	}
	// The surfaces do not meet, so each connected piece is wholly in or out.
	for _, seed := range b.Seeds {
		if r, inside := wayOut(a, bInA.Apply(b.Vertex(b.Triangles[seed][0]))); inside {
			r.PartB = seed
			s.offer(&r)
		}
	}
	for _, seed := range a.Seeds {
		if r, inside := wayOut(b, bInA.ApplyInverse(a.Vertex(a.Triangles[seed][0]))); inside {
			r.PartB = seed
			r.swap()
			r.move(bInA)
			s.offer(&r)
		}
	}
}
