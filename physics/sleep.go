package physics

import "github.com/scree3d/scree/internal/motion/world"

// Sleep stops a dynamic body where it is and puts it to sleep, with all that it touches or is joined to. It does
// nothing if one of those may not sleep, or is kept moving by a motor, a conveyor or a kinematic body.
func (b Body) Sleep() error {
	return b.change(func(core *world.World, slot int32) error {
		if !core.NoSleep {
			core.Islands.Halt(slot)
		}
		return nil
	})
}
