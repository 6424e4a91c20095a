package replay

import (
	"fmt"

	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/look"
	"github.com/scree3d/scree/vehicle"
)

// A wheelLayer draws the wheels of vehicles, which are not bodies.
type wheelLayer struct {
	*Recorder
	wheels []*wheel
	latest map[axle]*wheel
}

type axle struct {
	vehicle vehicle.Vehicle
	place   int
}

type wheelSize struct{ radius, width float64 }

// A wheel is a run of frames through which an axle has a wheel of one size.
type wheel struct {
	name string
	size wheelSize
	path
}

func newWheelLayer(r *Recorder) *wheelLayer {
	return &wheelLayer{Recorder: r, latest: map[axle]*wheel{}}
}

func (l *wheelLayer) capture(frame int) {
	for v := range vehicle.All(l.world) {
		for place := range v.WheelCount() {
			now, w := v.Wheel(place), l.latest[axle{v, place}]
			if size := (wheelSize{now.Radius, now.Width}); w == nil || w.last != frame-1 || w.size != size {
				w = &wheel{name: fmt.Sprintf("%s wheel %d", v.Body().Name(), place), size: size}
				l.latest[axle{v, place}], l.wheels = w, append(l.wheels, w)
			}
			l.bytes += w.add(frame, now.Pose)
		}
	}
}

func (l *wheelLayer) write(b *gltf.Builder) ([]gltf.Track, error) {
	var tracks []gltf.Track
	meshes := map[wheelSize]*int{}
	for _, w := range l.wheels {
		if meshes[w.size] == nil {
			meshes[w.size] = b.AddMesh("wheel", look.Wheel(w.size.radius, w.size.width), &gltf.MeshOptions{Color: [4]float32{1, 1, 1, 1}})
		}
		node, moves := l.addMoving(b, gltf.Node{Name: w.name, Mesh: meshes[w.size]}, &w.path)
		tracks = append(append(tracks, moves...), l.showDuring(b, node, w.first, w.last)...)
	}
	return tracks, nil
}
