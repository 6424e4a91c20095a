// Package robots holds the arm that the examples use, and a scene of it.
package robots

import "embed"

// Files has arm.urdf, arm.srdf and cell.json.
//
//go:embed arm.urdf arm.srdf cell.json
var Files embed.FS
