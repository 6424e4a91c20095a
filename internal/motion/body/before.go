package body

// Former lets a public event carry what a body was before a cut, which only this module can reach.
type Former struct{ parent Parent }

// Parent is what a Former holds.
type Parent struct {
	Traits *Traits
	// Lineage digests the body's first shape and its earlier cuts. Left has the same, just after the cut, of
	// the body and then of each fragment, or zero for one that is gone.
	Lineage uint64
	Left    []uint64
}

// FormerOf wraps a parent.
func FormerOf(parent Parent) Former { return Former{parent} }

func (f Former) before() Parent { return f.parent }

// Before returns the parent in an event that embeds a Former.
func Before(event interface{ before() Parent }) Parent { return event.before() }
