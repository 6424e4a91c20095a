//go:build (amd64 || arm64) && !purego

package kernel

// LaneLists holds the lanes of each mask in rising order, so that assembly appends them with no branch.
var LaneLists = func() (lists [1 << Lanes]Indices) {
	for mask := range lists {
		AppendLanes(lists[mask][:0], uint32(mask), 0)
	}
	return lists
}()
