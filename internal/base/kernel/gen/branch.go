package gen

import (
	"maps"
	"slices"
)

// A block is allocated as if it always ran. The path that skips it goes through
// a stub, out of line, that moves every value to where the block would leave it.

func (a *allocator) openBlock(n *node, id int) {
	a.skip(n, a.fetch(n), sprintf("skip%d", id))
	a.branches = append(a.branches, placement{slices.Clone(a.placement.registers), maps.Clone(a.slots)})
	a.release()
}

// A transfer is one of a set of moves that happen as if at once.
type transfer struct{ to, from operand }

func (a *allocator) closeBlock(b *block, id int) {
	skipped := a.branches[len(a.branches)-1]
	a.branches = a.branches[:len(a.branches)-1]

	origin := map[*node]*node{}
	for _, merge := range b.merges {
		if len(a.uses[merge]) == 0 {
			continue
		}
		origin[merge] = merge.args[0]
		if r := slices.Index(a.placement.registers, merge.args[1]); r >= 0 {
			a.placement.registers[r] = merge
		}
		if s, ok := a.slots[merge.args[1]]; ok {
			a.slots[merge] = s
		}
	}
	a.release()
	source := func(n *node) *node {
		if origin[n] != nil {
			return origin[n]
		}
		return n
	}

	var stores, loads []transfer
	for n, s := range a.slots {
		if a.inMemory(skipped, source(n)) != slot(s) {
			stores = append(stores, transfer{slot(s), a.find(skipped, source(n))})
		}
	}
	slices.SortFunc(stores, func(x, y transfer) int { return x.to.index - y.to.index })
	for r, n := range a.placement.registers {
		switch {
		case n == nil || skipped.registers[r] == source(n):
		case n.leaf():
			a.placement.registers[r] = nil
		default:
			loads = append(loads, transfer{register(r), a.find(skipped, source(n))})
		}
	}

	join := sprintf("join%d", id)
	a.label(join)
	a.aside(func() {
		a.label(sprintf("skip%d", id))
		a.fillSlots(stores)
		a.fillRegisters(loads)
		a.jump(join)
	})
}

// fillSlots makes transfers to slots, none of which is read by another transfer.
func (a *allocator) fillSlots(stores []transfer) {
	var indirect []transfer
	for _, t := range stores {
		if t.from.kind == inRegister {
			a.move(t.to, t.from)
		} else {
			indirect = append(indirect, t)
		}
	}
	if indirect == nil {
		return
	}
	a.move(slot(transitSlot), register(0))
	for _, t := range indirect {
		a.move(register(0), t.from)
		a.move(t.to, register(0))
	}
	a.move(register(0), slot(transitSlot))
}

// fillRegisters makes transfers to registers, each once no other needs what it overwrites.
func (a *allocator) fillRegisters(loads []transfer) {
	for len(loads) > 0 {
		ready := slices.IndexFunc(loads, func(t transfer) bool {
			return !slices.ContainsFunc(loads, func(other transfer) bool { return other.from == t.to })
		})
		if ready >= 0 {
			a.move(loads[ready].to, loads[ready].from)
			loads = slices.Delete(loads, ready, ready+1)
			continue
		}
		// Only cycles are left. Open one by setting a value aside.
		a.frame = max(a.frame, firstFreeSlot)
		held := loads[0].from
		a.move(slot(transitSlot), held)
		for i := range loads {
			if loads[i].from == held {
				loads[i].from = slot(transitSlot)
			}
		}
	}
}
