//go:build !amd64 || purego

package surface

import "github.com/scree3d/scree/geom"

const canFlood = false

func flood(*Hit, *floodTable, geom.Vec3, geom.Vec3, float64) int { return floodGaveUp }
