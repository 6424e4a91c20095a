package destruct

import (
	"slices"

	"github.com/scree3d/scree/physics"
)

// Unsettled reports whether any structure of a world has changed, and has yet to get its new loads.
func Unsettled(w *physics.World) bool {
	return slices.ContainsFunc(partOf(w).waiting, func(t ticket) bool { return t.Changed })
}
