package world

import (
	"github.com/scree3d/scree/internal/motion/stored"
)

// AsOfAnotherSolver returns a world's stored form with caches that this version must drop.
func AsOfAnotherSolver(w *World) ([]byte, error) {
	var s Snapshot
	var caches stored.Encoder
	w.Save(&s)
	s.encodeCaches(&caches, &Snapshot{})
	data, err := s.Encode(nil)
	if err != nil {
		return nil, err
	}
	data = data[:len(data)-8]
	data[len(data)-len(caches.Data)-1]++
	return seal(data, nil)
}

// DurablyDiffer reports whether two worlds differ in more than their caches.
func DurablyDiffer(a, b *World) bool {
	var x, y Snapshot
	a.Save(&x)
	b.Save(&y)
	return x.digest().Durable != y.digest().Durable
}
