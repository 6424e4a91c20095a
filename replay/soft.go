package replay

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/look"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/soft"
)

// shapesPerReel bounds a mesh's morph targets. Viewers blend all of them for every
// vertex, and each key of the animation has a weight for each.
const shapesPerReel = 32

// A softLayer records soft bodies as morph targets, one for each frame in which the body has moved.
type softLayer struct {
	*Recorder
	reels  []*reel
	latest map[*soft.Body]*reel
}

// A reel is a run of frames through which a soft body keeps its triangles. It becomes a node.
type reel struct {
	name  string
	color [4]float32
	// dress, if not nil, has the materials and the corners' attributes.
	dress       *mesh.Mesh
	triangles   [][3]int32
	origin      geom.Vec3
	first, last int // the frames in which it is shown
	shapes      []form
	// At each keyed frame it has the shape with the number in shown.
	keyed, shown []int32
}

// A form has three numbers for each vertex's position, from the reel's origin, and three for its normal.
type form struct{ positions, normals []float32 }

func newSoftLayer(r *Recorder) *softLayer {
	return &softLayer{Recorder: r, latest: map[*soft.Body]*reel{}}
}

func (l *softLayer) capture(frame int) {
	for body := range soft.All(l.world) {
		m, r := body.Mesh(), l.latest[body]
		if len(m.Vertices) == 0 {
			continue
		}
		continues := r != nil && r.last == frame-1 && len(r.shapes[0].positions) == 3*len(m.Vertices) && slices.Equal(r.triangles, m.Triangles)
		if continues {
			if l.bytes += r.add(frame, m); len(r.shapes) <= shapesPerReel {
				continue
			}
			r.last-- // It blends into this frame, and the next reel takes over there.
		}
		next := &reel{name: cmp.Or(body.Name(), "soft"), triangles: m.Triangles, origin: m.Vertices[0], first: frame}
		if r != nil {
			next.color, next.dress = r.color, r.dress
		} else {
			next.color, next.dress = l.lookOf(body)
		}
		l.bytes += int64(12*len(m.Triangles)) + next.add(frame, m)
		l.latest[body], l.reels = next, append(l.reels, next)
	}
}

func (l *softLayer) lookOf(body *soft.Body) (color [4]float32, dress *mesh.Mesh) {
	if s := l.options.Scene; s != nil {
		if c, ok := s.SoftColor(body.Name()); ok {
			return [4]float32{float32(c[0]), float32(c[1]), float32(c[2]), 1}, nil
		}
		if dress = s.SoftAppearance(body.Name()); dress != nil {
			dress = look.Telling(dress)
		}
	}
	// Counting down keeps clear of the colours that rigid bodies take.
	return gltf.PartColor(-1 - len(l.latest)), dress
}

// add notes the mesh in the frame after the last, and returns how many bytes that took.
func (r *reel) add(frame int, m *mesh.Mesh) int64 {
	r.last = frame
	now := form{positions: make([]float32, 0, 3*len(m.Vertices))}
	for _, p := range m.Vertices {
		now.positions = appendVector(now.positions, p.Sub(r.origin))
	}
	if count := len(r.shapes); count > 0 {
		if slices.Equal(now.positions, r.shapes[count-1].positions) {
			return 0
		}
		if int(r.keyed[len(r.keyed)-1]) < frame-1 {
			r.keyed, r.shown = append(r.keyed, int32(frame-1)), append(r.shown, int32(count-1)) // It stayed put until now.
		}
	}
	now.normals = make([]float32, 0, len(now.positions))
	for _, normal := range surface.AppendNormals(nil, m.Vertices, m.Triangles) {
		now.normals = appendVector(now.normals, cmp.Or(normal, geom.Vec3{Y: 1}))
	}
	r.keyed, r.shown, r.shapes = append(r.keyed, int32(frame)), append(r.shown, int32(len(r.shapes))), append(r.shapes, now)
	return int64(8*len(now.positions) + 8*shapesPerReel)
}

func appendVector(dst []float32, v geom.Vec3) []float32 {
	return append(dst, float32(v.X), float32(v.Y), float32(v.Z))
}

// vectorsFrom returns numbers as vectors, less those of base if it is not nil.
func vectorsFrom(base []geom.Vec3, numbers []float32) []geom.Vec3 {
	vectors := make([]geom.Vec3, len(numbers)/3)
	for i := range vectors {
		vectors[i] = geom.Vec3{X: float64(numbers[3*i]), Y: float64(numbers[3*i+1]), Z: float64(numbers[3*i+2])}
		if base != nil {
			vectors[i] = vectors[i].Sub(base[i])
		}
	}
	return vectors
}

func (l *softLayer) write(b *gltf.Builder) ([]gltf.Track, error) {
	var tracks []gltf.Track
	for _, r := range l.reels {
		node := b.AddNode(gltf.Node{Name: r.name, Mesh: r.addMesh(b), Translation: []float64{r.origin.X, r.origin.Y, r.origin.Z}})
		tracks = append(tracks, l.showDuring(b, node, r.first, r.last)...)
		targets := len(r.shapes) - 1
		if targets == 0 {
			continue
		}
		weights := make([]float32, targets*len(r.keyed))
		for key, shape := range r.shown {
			if shape > 0 {
				weights[key*targets+int(shape)-1] = 1
			}
		}
		tracks = append(tracks, gltf.Track{Node: node, Path: "weights", Times: l.timesOf(r.keyed), Values: weights})
	}
	return tracks, nil
}

func (r *reel) addMesh(b *gltf.Builder) *int {
	m := &mesh.Mesh{}
	if r.dress != nil && len(r.dress.Triangles) == len(r.triangles) {
		*m = *r.dress
	}
	m.Vertices, m.Triangles, m.Normals = vectorsFrom(nil, r.shapes[0].positions), r.triangles, nil
	normals := vectorsFrom(nil, r.shapes[0].normals)
	for _, t := range r.triangles {
		m.Normals = append(m.Normals, normals[t[0]], normals[t[1]], normals[t[2]])
	}
	options := &gltf.MeshOptions{Color: r.color, DoubleSided: true}
	for _, shape := range r.shapes[1:] {
		options.Targets = append(options.Targets, vectorsFrom(m.Vertices, shape.positions))
		options.NormalTargets = append(options.NormalTargets, vectorsFrom(normals, shape.normals))
	}
	return b.AddMesh(r.name, m, options)
}
