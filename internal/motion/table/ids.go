package table

import (
	"errors"
	"fmt"
)

// An id is at most MaxID, so that a float64 holds it. Its two highest bits say where it came from.
const (
	MaxID = 1<<53 - 1
	// Local marks the ids that only one machine has. As a request, it asks for the next of them.
	Local = 1 << 52
	// Derived marks those that are hashed from another, which counting never reaches.
	Derived = 1 << 51
)

// ErrIDTaken is the error for a chosen id that is in use.
var ErrIDTaken = errors.New("the id is in use")

// Ref names one body or joint for as long as it exists.
type Ref struct {
	ID uint64 `wire:"ID"`
	// Generation tells apart those that got one ID at different times, as before and after a restore.
	Generation uint64 `wire:"-"`
}

// Counters is how many automatic ids a table has given out. It is stored in snapshots.
type Counters struct {
	Shared uint64 `wire:"Shared"`
	Local  uint64 `wire:"Local"`
}

// Sound reports whether stored counters leave room to go on counting.
func (c *Counters) Sound() bool { return c.Shared < Derived/2 && c.Local < Derived/2 }

// CatchUp makes the counters no lower than others.
func (c *Counters) CatchUp(other Counters) {
	c.Shared, c.Local = max(c.Shared, other.Shared), max(c.Local, other.Local)
}

// IDs finds the slots of a table by id. The counters aside, it follows from the table.
type IDs struct {
	Counters
	// inPlace has the ids that equal their slots, as a level's do. They take no room in elsewhere.
	inPlace   Set
	elsewhere map[uint64]int32
}

// Slot returns the slot that has an id, or 0.
func (t *IDs) Slot(id uint64) int32 {
	if id < 1<<31 && t.inPlace.Has(int32(id)) {
		return int32(id)
	}
	return t.elsewhere[id]
}

// Check says why a request cannot be granted. Zero and Local ask for automatic ids.
func (t *IDs) Check(request uint64) error {
	switch {
	case request > MaxID:
		return fmt.Errorf("id %d is over the limit of %d", request, uint64(MaxID))
	case t.Slot(request) != 0:
		return fmt.Errorf("id %d: %w", request, ErrIDTaken)
	}
	return nil
}

// Grant gives a slot the id of a request that has been checked, and returns it.
func (t *IDs) Grant(request uint64, slot int32) (id uint64) {
	for id = request; id&^Local == 0 || t.Slot(id) != 0; {
		if request == Local {
			t.Local++
			id = Local | t.Local
		} else {
			t.Shared++
			id = t.Shared
		}
	}
	t.Put(id, slot)
	return id
}

// Put notes the slot of an id.
func (t *IDs) Put(id uint64, slot int32) {
	if id == uint64(slot) {
		t.inPlace.Add(slot)
		return
	}
	if t.elsewhere == nil {
		t.elsewhere = map[uint64]int32{}
	}
	t.elsewhere[id] = slot
}

// Remove undoes Put.
func (t *IDs) Remove(id uint64, slot int32) {
	if id == uint64(slot) {
		t.inPlace.Remove(slot)
	} else {
		delete(t.elsewhere, id)
	}
}

// PutStored is Put for an id from a snapshot, which it checks.
func (t *IDs) PutStored(id uint64, slot int32) error {
	if id&^Local == 0 || t.Slot(id) != 0 {
		return fmt.Errorf("its id %d is reserved, or another has it", id)
	}
	t.Put(id, slot)
	return nil
}
