package contact

import (
	"iter"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/stored"
	"github.com/scree3d/scree/internal/motion/table"
)

// All of a store is cache: a version with another solver finds the contacts again.
var (
	pairSheet     = stored.Sheet[savedPair, savedPair]{Of: func(row *savedPair) savedPair { return *row }}
	manifoldSheet = stored.Sheet[savedManifold, savedManifold]{Of: func(row *savedManifold) savedManifold { return *row }}
)

func hashPair(slot int32, row *savedPair) table.Digest {
	return table.Digest{Cached: wire.Mix(uint64(slot), pairSheet.DigestPart(row))}
}

func hashManifold(slot int32, row *savedManifold) table.Digest {
	return table.Digest{Cached: wire.Mix(uint64(slot), manifoldSheet.DigestPart(row))}
}

// Digest hashes the contacts.
func (p *Pages) Digest() table.Digest {
	sum := p.pairs.Digest(hashPair)
	sum.Add(p.manifolds.Digest(hashManifold))
	return sum
}

// Compare yields, with its bodies, each pair or manifold in which p differs from other pages.
// If p lacks it, the bodies are slots of the other world.
func (p *Pages) Compare(other *Pages) iter.Seq2[Mismatch, bool] {
	return func(yield func(Mismatch, bool) bool) {
		for slot := range p.pairs.Unshared(&other.pairs) {
			a, b := p.pairs.At(slot), other.pairs.At(slot)
			if m, differ := pairSheet.Compare(a, b); differ {
				if a == nil || b == nil {
					m = wire.Existence(a != nil)
				}
				if row := firstOf(a, b); !yield(Mismatch{m, row.A, row.B}, a == nil) {
					return
				}
			}
		}
		for slot := range p.manifolds.Unshared(&other.manifolds) {
			a, b := p.manifolds.At(slot), other.manifolds.At(slot)
			if m, differ := manifoldSheet.Compare(a, b); differ {
				if a == nil || b == nil {
					m = wire.Existence(a != nil)
				}
				m.Field = "Manifold." + m.Field
				if row := firstOf(a, b); !yield(Mismatch{m, row.A, row.B}, a == nil) {
					return
				}
			}
		}
	}
}

// Mismatch is a difference in the contact of the bodies in two slots.
type Mismatch struct {
	wire.Mismatch
	One, Other int32
}

func firstOf[T any](a, b *T) *T {
	if a != nil {
		return a
	}
	return b
}

// guessPair uses that the bodies have hardly moved since they were looked at.
func guessPair(bodies *body.Pages) stored.Hint[savedPair] {
	return func(_ int32, row, guess *savedPair) {
		if a, b := bodies.At(row.A), bodies.At(row.B); a != nil && b != nil {
			if guess.Due = a.Travel + b.Travel; row.seen {
				guess.offset, guess.rotationA, guess.rotationB = b.Center.Sub(a.Center), body.SingleQuat(a.Rotation), body.SingleQuat(b.Rotation)
			}
		}
	}
}

func (p *Pages) guessManifold(bodies *body.Pages) stored.Hint[savedManifold] {
	return func(_ int32, row, guess *savedManifold) {
		if pair := p.pairs.At(row.Pair); pair != nil {
			normal := geom.Vec3{X: float64(pair.cache.Normal[0]), Y: float64(pair.cache.Normal[1]), Z: float64(pair.cache.Normal[2])}
			guess.Normal = body.Single(body.DoubleQuat(pair.rotationA).Rotate(normal))
			guess.Offset = body.Single(bodies.At(pair.B).Center.Sub(bodies.At(pair.A).Center))
		}
	}
}

// EncodeCache writes the contacts of some bodies.
func EncodeCache(e *stored.Encoder, now, base *Pages, bodies *body.Pages) {
	pairSheet.Write(e, &now.pairs, &base.pairs, guessPair(bodies))
	manifoldSheet.Write(e, &now.manifolds, &base.manifolds, now.guessManifold(bodies))
}

// DecodeCache changes pages that share the base into those that were encoded, and reports whether they fit the bodies.
func DecodeCache(d *stored.Decoder, into, base *Pages, bodies *body.Pages) bool {
	slots, pairs := pairSheet.Read(d, &base.pairs, guessPair(bodies))
	for i, slot := range slots {
		if pairs[i].exists {
			*into.pairs.Edit(slot) = pairs[i]
		} else {
			into.pairs.Delete(slot)
		}
	}
	for _, pair := range into.pairs.All() {
		a, b := bodies.At(pair.A), bodies.At(pair.B)
		if a == b || a == nil || b == nil || b.Sensor || a.Sensor && pair.active || !a.Sensor && !b.IsDynamic() {
			return false
		}
	}
	slots, manifolds := manifoldSheet.Read(d, &base.manifolds, into.guessManifold(bodies))
	for i, slot := range slots {
		if manifolds[i].Pair != 0 {
			*into.manifolds.Edit(slot) = manifolds[i]
		} else {
			into.manifolds.Delete(slot)
		}
	}
	return d.Err() == nil && into.relink(bodies)
}

// relink makes each pair's list of manifolds, and reports whether they fit.
func (p *Pages) relink(bodies *body.Pages) bool {
	var colors solver.Palette
	firsts := make([]int32, p.pairs.End())
	for slot := p.manifolds.End() - 1; slot > 0; slot-- {
		m := p.manifolds.At(slot)
		if m == nil {
			continue
		}
		pair := p.pairs.At(m.Pair)
		if pair == nil {
			return false
		}
		a, b := bodies.At(pair.A), bodies.At(pair.B)
		if a.Sensor || !colors.Fits(pair.A, pair.B, m.Color) || !body.StepTogether(a, b) || b.Awake && !pair.active {
			return false
		}
		if colors.Toggle(pair.B, m.Color); a.IsDynamic() {
			colors.Toggle(pair.A, m.Color)
		}
		link := m.Link
		if link.A, link.B, link.next = pair.A, pair.B, firsts[m.Pair]; link != m.Link {
			p.manifolds.Edit(slot).Link = link
		}
		firsts[link.Pair] = slot
	}
	for slot, first := range firsts {
		if pair := p.pairs.At(int32(slot)); pair != nil && pair.First != first {
			p.pairs.Edit(int32(slot)).First = first
		}
	}
	return true
}
