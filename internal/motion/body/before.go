package body

// Former lets a public event carry the traits that a body had before it, which only this module can reach.
type Former struct{ traits *Traits }

// FormerOf wraps traits.
func FormerOf(traits *Traits) Former { return Former{traits} }

func (f Former) before() *Traits { return f.traits }

// Before returns the traits in an event that embeds a Former.
func Before(event interface{ before() *Traits }) *Traits { return event.before() }
