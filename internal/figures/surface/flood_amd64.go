//go:build !purego

package surface

import (
	"golang.org/x/sys/cpu"

	"github.com/scree3d/scree/geom"
)

var canFlood = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT

// flood gives up on a ray that starts far away, has an extreme length or meets too
// much. The limit must not be negative.
//
//go:noescape
func flood(hit *Hit, table *floodTable, origin, direction geom.Vec3, limit float64) int
