package character

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
)

// AppendBurdens lets a structure feel the characters that stand on it.
func (c *crowd) AppendBurdens(dst []world.Burden) []world.Burden {
	for i := range c.records {
		r := &c.records[i]
		if own, ok := c.world.Bodies.ByID(r.Body); ok && r.Ground != 0 {
			weight := c.world.Gravity.Scale(r.GravityScale * r.Mass)
			dst = append(dst, world.Burden{On: r.Ground, Point: own.Frame.Position.Add(r.GroundOffset), Force: weight})
		}
	}
	return dst
}

// Knock gives an impulse to the character that has a body, if there is one, as a blast does.
func (c *crowd) Knock(id uint64, impulse geom.Vec3) {
	r := c.find(id)
	if own, ok := c.world.Bodies.ByID(id); ok && r != nil && r.Mass > 0 {
		r.Fresh = false
		r.knock(body.Shortened(impulse.Scale(1/r.Mass), limits.MaxSpeed/2), own.Frame.Rotate(geom.Vec3{Y: 1}), 0)
	}
}
