package workshop

import (
	"context"
	"errors"
	"slices"

	"github.com/scree3d/scree/cmd/scree/internal/survey"
	"github.com/scree3d/scree/csg"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// RepairOptions are the flags of scree repair.
type RepairOptions struct {
	Tolerance                       float64
	KeepOpen, KeepOverlaps, Flatten bool
	Threads                         int
}

// A Repair is a model that has been mended as one surface.
type Repair struct {
	Mesh      *mesh.Mesh
	Diagnosis mesh.Diagnosis
	Changes   []mesh.Problem
	// objects are the mesh again, under the names that it had in its file.
	objects []meshio.Part
}

// Parts returns what is to be written in a format.
func (r *Repair) Parts(format meshio.Format) []meshio.Part {
	if r.objects != nil && (format == meshio.OBJ || format == meshio.GLB || format == meshio.GLTF) {
		return r.objects
	}
	return []meshio.Part{{Mesh: r.Mesh}}
}

// KeepsTree reports whether a repair that is written in a format is one for [Model.RepairEach].
func (m Model) KeepsTree(format meshio.Format, o RepairOptions) bool {
	return m.HasTree() && format.HasTree() && !o.Flatten && m.Node == ""
}

// Repair makes one solid of the model.
func (m Model) Repair(ctx context.Context, o RepairOptions) (*Repair, error) {
	whole, names, err := m.labelled(o)
	if err != nil {
		return nil, err
	}
	r, err := mend(ctx, whole, o, true)
	if err == nil && len(r.Mesh.Triangles) == 0 {
		err = errors.New("no triangle is left once the collapsed ones are dropped")
	}
	if err != nil {
		return nil, m.blame(err)
	}
	r.objects = splitByLabel(r.Mesh, names)
	return r, nil
}

func mend(ctx context.Context, m *mesh.Mesh, o RepairOptions, unite bool) (*Repair, error) {
	r := &Repair{}
	r.Mesh, r.Changes = m.Repaired(&mesh.RepairOptions{Tolerance: o.Tolerance, KeepOpen: o.KeepOpen})
	r.Diagnosis = r.Mesh.Diagnose()
	overlaps := slices.DeleteFunc(slices.Clone(r.Diagnosis.Problems), func(p mesh.Problem) bool {
		return p.Kind != mesh.SelfIntersection && p.Kind != mesh.Overlap
	})
	if len(overlaps) > 0 && unite && !o.KeepOverlaps && !o.KeepOpen {
		united, err := csg.SelfUnion(ctx, r.Mesh, &csg.Options{Threads: o.Threads})
		// Only a flat mesh is still open, and it has no inside to unite.
		if _, isOpen := errors.AsType[*csg.OpenError](err); err != nil && !isOpen {
			return nil, err
		} else if err == nil && len(united.Triangles) > 0 {
			r.Mesh, r.Diagnosis, r.Changes = united, united.Diagnose(), append(r.Changes, overlaps...)
		}
	}
	return r, ctx.Err()
}

// objectLabel names the channel that tells which of an OBJ's objects a triangle belongs to.
const objectLabel = "part"

// labelled returns the model as one mesh. An OBJ's objects are mended together, since they are
// often the patches of one surface, so they are labelled, and their names returned.
func (m Model) labelled(o RepairOptions) (*mesh.Mesh, []string, error) {
	var objects []meshio.Part
	if !m.HasTree() && !o.Flatten && m.Node == "" {
		m.lock.Lock()
		objects, _ = m.file.Parts() // Taking the mesh reports any fault.
		m.lock.Unlock()
	}
	var names []string
	for _, object := range objects {
		names = append(names, object.Name)
	}
	if len(objects) < 2 {
		whole, err := m.Surface()
		return whole, names, err
	}
	meshes := make([]*mesh.Mesh, len(objects))
	for i, object := range objects {
		meshes[i] = object.Mesh
		object.Mesh.Channels = []mesh.Channel{{Name: objectLabel, Width: 1, Values: slices.Repeat([]float32{float32(i)}, 3*len(object.Mesh.Triangles))}}
	}
	whole, err := m.place(mesh.Join(meshes...))
	return whole, names, err
}

// splitByLabel splits a mesh by its labels, and takes them off.
func splitByLabel(m *mesh.Mesh, names []string) (parts []meshio.Part) {
	switch len(names) {
	case 0:
		return nil
	case 1:
		return []meshio.Part{{Name: names[0], Mesh: m}}
	}
	labels, triangles := m.Channels[0], make([][]int32, len(names))
	for t := range m.Triangles {
		i := min(max(int(labels.At(3 * t)[0]+0.5), 0), len(names)-1)
		triangles[i] = append(triangles[i], int32(t))
	}
	m.Channels = nil
	for i, name := range names {
		if triangles[i] != nil {
			parts = append(parts, meshio.Part{Name: name, Mesh: m.Subset(triangles[i])})
		}
	}
	return parts
}

// A TreeRepair is a file whose meshes have been mended where they stand.
type TreeRepair struct {
	// Written is the file that was written, read again.
	Written Model
	Changes []mesh.Problem
	// Dropped names what it lacks.
	Dropped []string
}

// RepairEach mends each mesh of a tree where it stands, and writes the file to path.
func (m Model) RepairEach(ctx context.Context, path string, o RepairOptions) (*TreeRepair, error) {
	instances, err := m.instances()
	if err != nil {
		return nil, err
	}
	arePatches := false
	if len(instances) > 1 && !survey.IsWorthSharing(instances) {
		// Meshes that close each other's holes are the patches of one surface.
		whole, err := m.Points()
		if err != nil {
			return nil, err
		}
		arePatches = whole.Closed()
	}
	r := &TreeRepair{}
	r.Dropped, err = m.rewrite(path, func(surface *mesh.Mesh, world geom.Affine, bends bool) (*mesh.Mesh, error) {
		own := o
		own.KeepOpen, own.Tolerance = o.KeepOpen || arePatches && !surface.Welded(0).Closed(), 0
		if stretch := max(world.Linear.Column(0).Len(), world.Linear.Column(1).Len(), world.Linear.Column(2).Len()); stretch > 0 {
			own.Tolerance = o.Tolerance / stretch
		}
		// Pieces that overlap at rest may part in another pose, and what a union removed would be missed.
		mended, err := mend(ctx, surface, own, !bends)
		if err != nil || len(mended.Changes) == 0 || len(mended.Mesh.Triangles) == 0 {
			return nil, err
		}
		r.Changes = survey.Merged(r.Changes, mended.Changes, world)
		return mended.Mesh, nil
	})
	if err != nil {
		return nil, err
	}
	r.Written, err = Open(path, Reading{})
	return r, err
}
