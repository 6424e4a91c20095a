package destruct

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/statics"
	"github.com/scree3d/scree/internal/motion/table"
)

// sag is how a large structure's cells had moved when it was last solved. The next solve starts from there, so it is part of the state.
type sag struct {
	sagHead
	cells []cellMove
	// shared says that a snapshot holds it too.
	shared bool
}

// sagHead is stored in snapshots.
type sagHead struct {
	// Bodies are the ids of some of the members.
	Bodies [4]uint64
	Origin geom.Vec3
}

// cellMove is stored in snapshots.
type cellMove struct {
	Key  uint64
	Move statics.Screw
}

const mostSags = 64

// findSag returns the place of a structure's sag, or -1.
func (p *part) findSag(s *structure) int {
	return slices.IndexFunc(p.sags, func(g *sag) bool {
		return slices.ContainsFunc(g.Bodies[:], func(id uint64) bool {
			m := p.cached(p.world.Bodies.SlotOf(id))
			return m != nil && m.structure == s
		})
	})
}

// recallSag sets a structure's first guess.
func (p *part) recallSag(s *structure) {
	clear(s.Moves)
	at := p.findSag(s)
	if at < 0 {
		return
	}
	g, known := p.sags[at], &p.scratch.known
	shift, next := s.Origin.Sub(g.Origin), 0
	table.Zero(known, len(s.Cells))
	for number := int32(1); int(number) < len(s.Cells); number++ {
		// A cut keeps the order of the cells that stay.
		key := s.keys[number]
		if skipped := slices.IndexFunc(g.cells[next:], func(c cellMove) bool { return c.Key == key }); skipped >= 0 {
			move := g.cells[next+skipped].Move
			move.Linear = move.Linear.Add(move.Angular.Cross(shift))
			s.Moves[number], (*known)[number], next = move, true, next+skipped+1
		}
	}
	for i := range s.Bonds {
		if a, b := s.Bonds[i].A, s.Bonds[i].B; a != 0 && (*known)[a] != (*known)[b] {
			if (*known)[b] {
				a, b = b, a
			}
			s.Moves[b], (*known)[b] = s.Moves[a], true
		}
	}
}

// keepSag stores a structure's moves.
func (p *part) keepSag(s *structure) {
	var g *sag
	if at := p.findSag(s); at >= 0 {
		g, p.sags = p.sags[at], slices.Delete(p.sags, at, at+1)
	}
	p.sags = slices.DeleteFunc(p.sags, func(g *sag) bool {
		return !slices.ContainsFunc(g.Bodies[:], func(id uint64) bool { return p.find(id) != nil })
	})
	if len(p.sags) == mostSags {
		p.sags = slices.Delete(p.sags, 0, 1)
	}
	if g == nil || g.shared {
		g = new(sag)
	}
	g.Origin, p.sags = s.Origin, append(p.sags, g)
	for i := range g.Bodies {
		g.Bodies[i] = s.members[i*len(s.members)/len(g.Bodies)].id
	}
	table.Resize(&g.cells, len(s.Cells)-1)
	for i := range g.cells {
		g.cells[i].Key, g.cells[i].Move = s.keys[i+1], s.Moves[i+1]
	}
}
