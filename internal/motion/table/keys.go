package table

import "slices"

// Key orders unordered pairs of bodies.
func Key(a, b int32) uint64 { return uint64(min(a, b))<<32 | uint64(max(a, b)) }

// Bodies undoes Key.
func Bodies(key uint64) (low, high int32) { return int32(key >> 32), int32(key) }

// A KeySorter sorts keys in about linear time. The zero value is ready.
type KeySorter struct {
	ends  []int32
	spare []uint64
}

// Sort returns the keys in rising order, and may keep the memory that they came in.
func (s *KeySorter) Sort(keys []uint64) []uint64 {
	const few = 64
	if len(keys) < few {
		slices.Sort(keys)
		return keys
	}
	highest, shift := slices.Max(keys), 32
	for highest>>shift > uint64(len(keys)) {
		shift++
	}
	Zero(&s.ends, int(highest>>shift)+1)
	for _, key := range keys {
		s.ends[key>>shift]++
	}
	next := int32(0)
	for i, count := range s.ends {
		s.ends[i], next = next, next+count
	}
	Resize(&s.spare, len(keys))
	sorted := s.spare
	for _, key := range keys {
		sorted[s.ends[key>>shift]] = key
		s.ends[key>>shift]++
	}
	first := int32(0)
	for _, end := range s.ends {
		if end-first > 1 {
			slices.Sort(sorted[first:end])
		}
		first = end
	}
	s.spare = keys
	return sorted
}
