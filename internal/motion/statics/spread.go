package statics

import "github.com/scree3d/scree/geom"

// Site is a cell, or some place on one, that takes a share of a load.
type Site struct {
	Cell int32
	// At is from the frame's origin.
	At geom.Vec3
	// Weight is a cell's volume, and Gyration the square of its radius of gyration.
	Weight, Gyration float64
}

// Spread shares a load out among sites as their inertia would take it up, which is a pressure that varies linearly.
func (f *Frame) Spread(total Screw, sites []Site) {
	var whole spring
	for i := range sites {
		s := &sites[i]
		own := s.Weight * s.Gyration
		whole.add(&spring{s.Weight, s.At, tensor{xx: own, yy: own, zz: own}})
	}
	var rate Screw
	whole.invert()
	whole.give(&rate, &total)
	for i := range sites {
		s := &sites[i]
		share := ForceAt(rate.moveAt(s.At).Scale(s.Weight), s.At)
		share.Angular = share.Angular.AddScaled(rate.Angular, s.Weight*s.Gyration)
		f.Loads[s.Cell].Add(&share)
	}
}

// Balance adds the inertia with which a free frame answers its loads.
func (f *Frame) Balance() {
	var total Screw
	for i := 1; i < len(f.Loads); i++ {
		total.addScaled(&f.Loads[i], -1)
	}
	f.Spread(total, f.Cells[1:])
}
