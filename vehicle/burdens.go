package vehicle

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/world"
)

// AppendBurdens lets a structure feel the wheels that stand on it.
func (f *fleet) AppendBurdens(dst []world.Burden) []world.Burden {
	for i := range f.records {
		r := &f.records[i]
		body, ok := f.world.Bodies.ByID(r.Body)
		if !ok || !body.IsDynamic() {
			continue
		}
		for k := range r.wheels {
			w := &r.wheels[k]
			if w.Ground == 0 {
				continue
			}
			sin, cos := fmath.SinCos(w.Steer)
			ahead := body.Frame.Rotate(geom.Vec3{X: cos, Z: -sin}).Cross(w.Normal).Unit()
			force := w.Normal.Scale(w.Load).AddScaled(ahead, w.Traction).AddScaled(w.Normal.Cross(ahead), w.Side)
			dst = append(dst, world.Burden{On: w.Ground, Point: w.Point, Force: force.Neg(), Resting: !f.world.Awake(body.Slot())})
		}
	}
	return dst
}
