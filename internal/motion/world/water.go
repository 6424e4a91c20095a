package world

import (
	"errors"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/mesh"
)

// Water fills the inner side of a plane. It is stored in snapshots.
type Water struct {
	Surface geom.Plane
	// Density is zero where there is no water.
	Density           float64
	Drag, AngularDrag float64
	Flow              geom.Vec3
}

func (water *Water) check() error {
	if *water == (Water{}) {
		return nil
	}
	if !(math.Abs(water.Surface.Normal.Len()-1) < 1e-6) {
		return errors.New("the water's surface needs a normal that is finite and not zero")
	}
	return first(
		CheckNumber("the water's level", water.Surface.Offset, -MaxDistance, MaxDistance),
		CheckNumber("the water's density", water.Density, 0, 1e6),
		CheckNumber("the water's drag", water.Drag, 0, 1e6),
		CheckNumber("the water's angular drag", water.AngularDrag, 0, 1e6),
		checkVector("the water's flow", water.Flow, MaxSpeed),
	)
}

// float adds buoyancy and drag, both in proportion to the water displaced.
func (w *World) float(b *Body, in *influence) {
	water := &w.Water
	height := water.Surface.SignedDistance(b.Center)
	if height >= b.outerRadius {
		return
	}
	share, centre := 1.0, b.Form.Mass.Center
	if height > -b.outerRadius {
		normal := b.Frame.Unrotate(water.Surface.Normal)
		share, centre = b.submerged(geom.Plane{Normal: normal, Offset: normal.Dot(b.Mass.Center) - height})
	}
	displaced := float64(water.Density * b.Mass.Volume * share)
	lift, ratio := w.Gravity.Scale(-displaced*b.GravityScale), float64(displaced*b.InverseMass)
	drag := float64(water.Drag * ratio)
	in.acceleration = in.acceleration.AddScaled(lift, b.InverseMass).AddScaled(water.Flow, drag)
	in.torque = in.torque.Add(b.Frame.Rotate(centre.Sub(b.Mass.Center)).Cross(lift))
	in.linearDrag += drag
	in.carried = share > 0 && water.Drag > 0 && water.Flow != geom.Vec3{}
	in.angularDrag += float64(water.AngularDrag * ratio)

	// A force that is held through a step feeds the bobbing of a light body, by about the square of its
	// phase in a step. This much drag takes that back, also from a body that is about to come up.
	up := water.Surface.Normal
	rise := float64(b.Velocity.Dot(up)*w.dt) + float64(in.acceleration.Dot(up)*w.dt*w.dt)
	if share > 0 && (share < 1 || height+b.size+rise > 0) {
		b.steady(in, up, float64(w.Gravity.Len()*w.dt*(ratio/share)/(2*b.size)), w.dt)
	}
}

// steady adds a drag on heaving and tilting alone, as the steady push that has the same effect in a step.
func (b *Body) steady(in *influence, up geom.Vec3, drag, dt float64) {
	if drag*dt < 1e-6 {
		return
	}
	lost := 1 - decay(drag, dt)
	perSpeed, perPush := lost/dt, 1-lost/(drag*dt)
	if b.held { // its lift bears a load, and must stay whole
		perPush = 0
	}
	in.acceleration = in.acceleration.AddScaled(up, -b.Velocity.Scale(perSpeed).AddScaled(in.acceleration, perPush).Dot(up))
	braking := b.Spin.Scale(perSpeed).AddScaled(b.InverseInertia().MulVec(in.torque), perPush)
	braking = b.Frame.Unrotate(braking.AddScaled(up, -braking.Dot(up)))
	in.torque = in.torque.Sub(b.Frame.Rotate(mulVec(&b.Mass.Inertia, braking)))
}

// submerged returns the share of the volume on the inner side of a plane, and its
// centroid, all in the form's frame.
func (t *Traits) submerged(surface geom.Plane) (share float64, centre geom.Vec3) {
	if f := t.Form; f.Kind == form.Sphere {
		depth := clamp(1-surface.SignedDistance(f.Corners[0])/f.Radius, 0, 2) // in radii
		below := f.Radius * 0.75 * (2 - depth) * (2 - depth) / (3 - depth)
		return float64(depth * depth * (3 - depth) / 4), f.Corners[0].AddScaled(surface.Normal, -below)
	}
	skin := t.closedSkin()
	// With their apex on the surface, the tetrahedra need no lid.
	apex := surface.Project(t.Mass.Center)
	var whole, volume float64
	var moment geom.Vec3
	for _, triangle := range skin.Triangles {
		var corners [3]geom.Vec3
		for k, vertex := range triangle {
			corners[k] = skin.Vertices[vertex].Sub(apex)
		}
		whole += corners[0].Dot(corners[1].Cross(corners[2]))
		var wet [4]geom.Vec3
		count := 0
		for k, from := range corners {
			to := corners[(k+1)%3]
			fromHeight, toHeight := from.Dot(surface.Normal), to.Dot(surface.Normal)
			if fromHeight < 0 {
				wet[count], count = from, count+1
			}
			if fromHeight < 0 != (toHeight < 0) {
				wet[count], count = from.Lerp(to, fromHeight/(fromHeight-toHeight)), count+1
			}
		}
		for k := 2; k < count; k++ {
			size := wet[0].Dot(wet[k-1].Cross(wet[k]))
			volume, moment = volume+size, moment.AddScaled(wet[0].Add(wet[k-1]).Add(wet[k]), size)
		}
	}
	if !(volume > 0 && whole > 0) {
		return 0, apex
	}
	return clamp(volume/whole, 0, 1), apex.AddScaled(moment, 0.25/volume)
}

// closedSkin returns a coarse mesh of the form, which is made when first needed.
func (t *Traits) closedSkin() *mesh.Mesh {
	t.skinOnce.Do(func() {
		var err error
		if t.skin, err = t.Form.Tessellate(t.Form.Size / 50); err != nil {
			t.skin = &mesh.Mesh{} // a user's shape that cannot be meshed does not float
		}
	})
	return t.skin
}
