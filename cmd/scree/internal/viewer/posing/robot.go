// Package posing has the two stages of a robot: one where it is posed, checked and given a path, and one where it is simulated.
package posing

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/inputs"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/robot"
)

// A Robot is a URDF that has been read, with its meshes. It never changes, so tabs share it.
type Robot struct {
	*robot.Model
	path    string
	options robot.ModelOptions
	links   []link
	// notice says what is not shown as the file asks.
	notice string
}

type link struct {
	// parent is -1 for the root.
	parent int
	// surface is what is drawn, or nil.
	surface *mesh.Mesh
	index   *mesh.Index
	// collider is nil for a link with no collision shapes.
	collider *mesh.Mesh
}

// Read reads a URDF. If the options name no SRDF, it takes that of the same name beside it or in a folder "srdf" next to its own.
func Read(name string, options robot.ModelOptions) (*Robot, error) {
	options.SRDF = cmp.Or(options.SRDF, findSRDF(name, options.FS))
	m, err := robot.ReadModel(name, &options)
	if err != nil {
		return nil, err
	}
	r := &Robot{Model: m, path: name, options: options, links: make([]link, len(m.Links()))}
	for i := range r.links {
		if err := r.readLink(i); err != nil && r.notice == "" {
			r.notice = err.Error()
		}
	}
	return r, nil
}

func findSRDF(urdf string, files fs.FS) string {
	folder, name := path.Split(filepath.ToSlash(urdf))
	name = strings.TrimSuffix(name, path.Ext(name)) + ".srdf"
	for _, candidate := range []string{folder + name, path.Join(folder, "../srdf", name)} {
		var err error
		if files != nil {
			_, err = fs.Stat(files, candidate)
		} else {
			inputs.Protect(candidate) // It is watched for.
			_, err = os.Stat(candidate)
		}
		if err == nil {
			return candidate
		}
	}
	return ""
}

// readLink makes do with what can be read. A link with no visuals is drawn as it collides.
func (r *Robot) readLink(i int) error {
	l := &r.links[i]
	if l.parent = -1; r.Links()[i].Joint >= 0 {
		l.parent = r.Joints()[r.Links()[i].Joint].Parent
	}
	shapes, failure := r.CollisionShapes(i)
	var parts []*mesh.Mesh
	for _, s := range shapes {
		part, err := s.Tessellate(0)
		if failure = cmp.Or(failure, err); err == nil {
			parts = append(parts, part)
		}
	}
	if parts != nil {
		l.collider = mesh.Join(parts...)
	}
	visuals, err := r.Appearance(i)
	if failure, l.surface = cmp.Or(err, failure), cmp.Or(visuals, l.collider); l.surface != nil {
		l.index, err = mesh.NewIndex(l.surface)
	}
	return cmp.Or(failure, err)
}

// base stands the robot up, with its root at the origin.
var base = geom.Pose{Rotation: robot.Upright}

// posesAt returns where the links are on the stage.
func (r *Robot) posesAt(q []float64) []geom.Pose {
	poses := make([]geom.Pose, len(r.links))
	_ = r.Poses(poses, q) // The lengths are right, and controls give only finite numbers.
	for i, pose := range poses {
		poses[i] = base.Mul(pose)
	}
	return poses
}

func (r *Robot) boundsAt(q []float64) geom.Box {
	bounds := geom.EmptyBox()
	for i, pose := range r.posesAt(q) {
		bounds = bounds.Include(pose.Position)
		for _, m := range []*mesh.Mesh{r.links[i].surface, r.links[i].collider} {
			if m == nil {
				continue
			}
			for _, v := range m.Vertices {
				bounds = bounds.Include(pose.Apply(v))
			}
		}
	}
	if bounds.Size() == (geom.Vec3{}) {
		return bounds.Grown(0.5)
	}
	return bounds
}

// viewAt leaves the robot room to swing round.
func (r *Robot) viewAt(q []float64) stage.View {
	bounds := r.boundsAt(q)
	floor, far := bounds.Min.Y, bounds.Min.Abs().Max(bounds.Max.Abs())
	reach := max(float64(0.9*max(far.X, far.Z)), float64(bounds.Size().Y/4))
	bounds = bounds.Include(geom.Vec3{X: -reach, Y: floor, Z: -reach}).Include(geom.Vec3{X: reach, Y: floor + float64(1.2*bounds.Size().Y), Z: reach})
	return stage.View{Bounds: bounds, From: geom.Vec3{X: 0.8, Y: 0.45, Z: 1}, Ground: floor}
}

// carries reports whether a link is another, or beyond it.
func (r *Robot) carries(top, other int) bool {
	for other > top {
		other = r.links[other].parent
	}
	return other == top
}

// isFinger reports whether a link's joint is one of a pair that mimic each other, as those of a gripper do.
func (r *Robot) isFinger(link int) bool {
	own := r.Joints()[r.Links()[link].Joint]
	for _, j := range r.Joints() {
		if j.Mimic && j.Coordinate == own.Coordinate {
			return true
		}
	}
	return false
}

// hand returns the link that most joints move, short of any fingers. Of several that are welded together it is the farthest out.
func (r *Robot) hand() (hand int) {
	type reach struct {
		joints, links int
		finger        bool
	}
	reaches := make([]reach, len(r.links))
	for i, l := range r.links {
		if l.parent < 0 {
			continue
		}
		own := reaches[l.parent]
		if own.links++; r.Joints()[r.Links()[i].Joint].Type != robot.Fixed {
			own.joints, own.finger = own.joints+1, own.finger || r.isFinger(i)
		}
		reaches[i] = own
		if best := reaches[hand]; !own.finger && cmp.Or(cmp.Compare(own.joints, best.joints), cmp.Compare(own.links, best.links)) > 0 {
			hand = i
		}
	}
	return hand
}

// colliderOutput is the URDF again, with colliders made from its visuals. It is to be unpacked beside the original.
func (r *Robot) colliderOutput() stage.Output {
	command := stage.Flags{"collider", r.path}
	return stage.Export{Name: r.stem() + "-colliders.urdf", Write: func(ctx context.Context, path string) ([]string, error) {
		file, err := robot.ReadURDF(r.path, &r.options.ReadOptions)
		if err != nil {
			return nil, err
		}
		if _, err := file.MakeColliders(ctx, nil); err != nil {
			return nil, err
		}
		return nil, file.WriteFile(path, &robot.WriteOptions{Folder: filepath.Dir(r.path)})
	}}.Fixed("URDF, new colliders", command)
}

func (r *Robot) stem() string {
	return stage.FileName(strings.TrimSuffix(filepath.Base(r.path), filepath.Ext(r.path)))
}
