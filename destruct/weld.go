package destruct

import (
	"cmp"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/statics"
)

// weld is the sound bonds between lumps of two bodies that fall together. It becomes a fixed joint, which breaks about where they would.
type weld struct {
	bodies [2]uint64
	// inside is a point of each lump, in its family's frame.
	inside [2]geom.Vec3
	bonds  []statics.Bond
}

func (c *collapse) findWelds() (welds []weld) {
	places := map[[2]int32]int{}
	for _, b := range c.Bonds {
		if c.Free || b.Cracked() || !c.loose(b.A) || c.memberOf(b.A) == c.memberOf(b.B) {
			continue
		}
		one, other := c.memberOf(b.A), c.memberOf(b.B)
		if !one.family.stressed() && !other.family.stressed() {
			continue
		}
		lumps := [2]int32{c.lumps.Root(b.A), c.lumps.Root(b.B)}
		at, known := places[lumps]
		if !known {
			at, places[lumps] = len(welds), len(welds)
			inside := [2]geom.Vec3{one.frame.ApplyInverse(c.cell(b.A).center), other.frame.ApplyInverse(c.cell(b.B).center)}
			welds = append(welds, weld{bodies: [2]uint64{one.id, other.id}, inside: inside})
		}
		welds[at].bonds = append(welds[at].bonds, b)
	}
	return welds
}

// settings returns the joint, and where it is.
func (w *weld) settings() (joint.Settings, geom.Vec3) {
	var center geom.Vec3
	var area, force, torque float64
	for _, b := range w.bonds {
		area += b.Area
		center = center.Lerp(b.Center, b.Area/area)
	}
	for _, b := range w.bonds {
		pull := float64(b.Area * min(b.Limits.Tension, b.Limits.Compression))
		force += min(pull, b.Area*b.Limits.Shear)
		// Those near the middle are less strained when it bends.
		torque += float64(pull * (math.Sqrt(b.Area)/6 + float64(b.Center.Dist(center)/2)))
	}
	bounded := func(load float64) float64 {
		if load > limits.MaxForce {
			return 0
		}
		return max(load, math.SmallestNonzeroFloat32)
	}
	return joint.Settings{Kind: joint.Fixed, BreakForce: bounded(force), BreakTorque: bounded(torque)}, center
}

// weld joins what has become of the lumps. Heirs has the fragments of each body.
func (p *part) weld(welds []weld, heirs map[uint64][]uint64) (err error) {
	for i := range welds {
		w := &welds[i]
		var slots [2]int32
		for side, id := range w.bodies {
			for _, heir := range append(heirs[id], id) {
				if r := p.find(heir); r != nil && !r.Rubble && p.world.Body(p.slotOf(r)).IsDynamic() && height(r.parts, w.inside[side]) <= 0 {
					slots[side] = p.slotOf(r)
				}
			}
		}
		if slots[0] != 0 && slots[1] != 0 {
			settings, center := w.settings()
			frame := geom.Pose{Position: center, Rotation: geom.Quat{W: 1}}
			_, fault := p.world.Join(p.weldID(w, i), settings, "", slots, [2]geom.Pose{frame, frame})
			err = cmp.Or(err, fault)
		}
	}
	return err
}

// weldID follows from the bodies, so that welds, which a replica lacks, shift no other joint's id.
func (p *part) weldID(w *weld, number int) uint64 {
	return freeID(w.bodies[0], w.bodies[1]^p.world.Steps<<32, uint64(number), p.world.Joints.IDs.Slot)
}
