package replay

import (
	"cmp"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/look"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// A linkLayer draws each distance joint and pulley as straight cords. Unlike
// other joints, a rope, a rod or a spring spans a gap that would be empty.
type linkLayer struct {
	*Recorder
	links  []*link
	latest map[span]*link
}

// A span is one straight stretch of a joint.
type span struct {
	joint  physics.Joint
	number int
}

// A link is a run of frames through which a span exists. Its cord runs along Y.
type link struct {
	name     string
	radius   float32
	rotation geom.Quat
	path
	// scales has three numbers for every frame.
	scales []float32
}

func newLinkLayer(r *Recorder) *linkLayer {
	return &linkLayer{Recorder: r, latest: map[span]*link{}}
}

func (l *linkLayer) capture(frame int) {
	for joint := range l.world.Joints() {
		switch joint.Kind() {
		case physics.Distance:
			a, b := joint.Anchors()
			l.captureCord(frame, joint, a, b)
		case physics.Pulley:
			o := joint.Options()
			l.captureCord(frame, joint, o.Anchor, o.Wheels[0], o.Wheels[1], o.AnchorB)
		}
	}
}

func (l *linkLayer) captureCord(frame int, joint physics.Joint, points ...geom.Vec3) {
	for number, a := range points[:len(points)-1] {
		key, b := span{joint, number}, points[number+1]
		k := l.latest[key]
		if k == nil || k.last != frame-1 {
			k = &link{name: cmp.Or(joint.Name(), "cord"), radius: cordRadius(joint)}
			l.latest[key], l.links = k, append(l.links, k)
		}
		// Turning on from the last frame keeps the cord from spinning as it passes straight down.
		k.rotation = geom.QuatBetween(k.rotation.Rotate(geom.Vec3{Y: 1}), b.Sub(a)).Mul(k.rotation).Unit()
		k.scales = append(k.scales, k.radius, float32(a.Dist(b)), k.radius)
		l.bytes += 3*4 + k.add(frame, geom.Pose{Position: a.Lerp(b, 0.5), Rotation: k.rotation})
	}
}

// cordRadius suits the smaller of the joint's bodies.
func cordRadius(joint physics.Joint) float32 {
	const share, thickest = 0.015, 0.05
	radius := thickest
	a, b := joint.Bodies()
	for _, body := range []physics.Body{a, b} {
		if body.Valid() && body.Motion() == physics.Dynamic {
			radius = min(radius, share*body.Shape().Bounds(geom.Pose{}).Size().Len())
		}
	}
	return float32(radius)
}

func (l *linkLayer) write(b *gltf.Builder) ([]gltf.Track, error) {
	if len(l.links) == 0 {
		return nil, nil
	}
	cylinder, err := look.Mesh(shape.Must(shape.Cylinder(1, 0.5)))
	if err != nil {
		return nil, err
	}
	cord := b.AddMesh("cord", cylinder, &gltf.MeshOptions{Color: [4]float32{0.6, 0.5, 0.3, 1}})
	var tracks []gltf.Track
	for _, k := range l.links {
		// The length and the hiding are both scales, so each needs a node.
		inner := b.AddNode(gltf.Node{Mesh: cord, Scale: widened(k.scales[:3])})
		outer, moves := l.addMoving(b, gltf.Node{Name: k.name, Children: []int{inner}}, &k.path)
		tracks = append(append(tracks, moves...), l.showDuring(b, outer, k.first, k.last)...)
		if changes(k.scales, 3) {
			tracks = append(tracks, gltf.Track{Node: inner, Path: "scale", Times: l.times[k.first : k.last+1], Values: k.scales})
		}
	}
	return tracks, nil
}
