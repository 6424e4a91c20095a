package destruct

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
)

// Few records have wounds or dents, so those of all are in one table each, after the place of their record.
type (
	storedWound struct {
		Record uint32
		wound
	}
	storedDent struct {
		Record uint32
		dent
	}
)

// encodeStructures writes what loads have done to the bodies, and what they are about to.
func (s *state) encodeStructures(w *wire.Writer, families []*family, records []*record) {
	var lattices []latticeFrame
	var lines wire.Writer
	for _, f := range families {
		w.Uint(uint64(len(f.lattices)))
		for _, l := range f.lattices {
			if w.Uint(flag(l != nil, 1)); l == nil {
				continue
			}
			lattices = append(lattices, l.latticeFrame)
			for _, own := range l.lines {
				lines.Uint(uint64(len(own)))
				writeFloats(&lines, own...)
			}
		}
	}
	wire.WriteTable(w, lattices)
	w.Data = append(w.Data, lines.Data...)

	var wounds []storedWound
	var dents []storedDent
	for number, r := range records {
		for _, own := range r.wounds {
			wounds = append(wounds, storedWound{uint32(number), own})
		}
		for _, own := range r.dents {
			dents = append(dents, storedDent{uint32(number), own})
		}
	}
	wire.WriteTable(w, wounds)
	wire.WriteTable(w, dents)
	wire.WriteTable(w, s.waiting)
	writeFloats(w, s.gravity.X, s.gravity.Y, s.gravity.Z)
	w.Uint(uint64(len(s.sags)))
	for _, g := range s.sags {
		wire.WriteTable(w, []sagHead{g.sagHead})
		wire.WriteTable(w, g.cells)
	}
}

func (s *state) decodeStructures(r *wire.Reader, families []*family) {
	var lattices []*lattice
	for _, f := range families {
		f.lattices = make([]*lattice, r.Count(1))
		for i := range f.lattices {
			if r.Uint() != 0 {
				f.lattices[i] = new(lattice)
				lattices = append(lattices, f.lattices[i])
			}
		}
	}
	frames := wire.ReadTable[latticeFrame](r)
	if len(frames) != len(lattices) {
		r.Fail("there are %d lattices for %d parts", len(frames), len(lattices))
		return
	}
	for i, l := range lattices {
		l.latticeFrame = frames[i]
		l.decodeLines(r)
	}
	s.decodeDamage(r)
	s.waiting = wire.ReadTable[ticket](r)
	seen := map[uint64]bool{}
	for _, t := range s.waiting {
		if seen[t.ID] {
			r.Fail("body %d is waiting twice", t.ID)
		}
		seen[t.ID] = true
	}
	s.gravity = geom.Vec3{X: r.Float(), Y: r.Float(), Z: r.Float()}
	for range r.Count(2) {
		heads, cells := wire.ReadTable[sagHead](r), wire.ReadTable[cellMove](r)
		if len(heads) != 1 || len(s.sags) == mostSags || !form.InRange(heads[0].Origin) ||
			slices.ContainsFunc(cells, func(c cellMove) bool { return !(c.Move.Linear.Len()+c.Move.Angular.Len() < 1e100) }) {
			r.Fail("the sag of a structure is out of range")
			return
		}
		s.sags = append(s.sags, &sag{heads[0], cells, true})
	}
}

func (l *lattice) decodeLines(r *wire.Reader) {
	cells, sound := 1, form.InRange(l.Middle)
	for i := range l.lines {
		for range r.Count(8) {
			l.lines[i] = append(l.lines[i], r.Float())
		}
		count := len(l.lines[i])
		cells *= min(count, mostLines) + 1
		sound = sound && count <= mostLines && math.Abs(l.Axes[i].Len()-1) < 1e-6 && l.Spacing[i] > 0 && l.Spacing[i] <= 4*form.MaxCoordinate && slices.IsSorted(l.lines[i]) &&
			(count == 0 || max(-l.lines[i][0], l.lines[i][count-1]) <= 4*form.MaxCoordinate)
	}
	if !sound || cells > mostCells {
		r.Fail("the cells of a breakable body are out of range")
	}
}

func (s *state) decodeDamage(r *wire.Reader) {
	for _, w := range wire.ReadTable[storedWound](r) {
		if uint64(w.Record) >= uint64(len(s.decoded)) || !w.Valid() {
			r.Fail("a crack is out of range")
			return
		}
		own := s.decoded[w.Record]
		own.wounds = append(own.wounds, w.wound)
	}
	for _, d := range wire.ReadTable[storedDent](r) {
		if uint64(d.Record) >= uint64(len(s.decoded)) || !form.InRange(d.At) || !(d.Damage >= 0 && d.Damage <= 1) {
			r.Fail("the damage of a hit is out of range")
			return
		}
		own := s.decoded[d.Record]
		own.dents = append(own.dents, d.dent)
	}
}
