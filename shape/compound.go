package shape

import (
	"fmt"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// Material is the friction and restitution of one part of a shape, which
// override those of its body.
type Material struct {
	_           [0]func()
	Friction    float64
	Restitution float64
}

func (m *Material) open() form.Material {
	return form.Material{Friction: m.Friction, Restitution: m.Restitution}
}

// Child is a shape placed in a compound.
type Child struct {
	_     [0]func()
	Shape *Shape
	Pose  geom.Pose
	// Material, if not nil, overrides the body's.
	Material *Material
	// ID is set by [Shape.Children], and ignored on the way in. Queries and
	// contacts name a child by it.
	ID int
}

// Compound returns the union of children, which may be of any kind and may
// overlap. Their ids count from 0.
func Compound(children []Child) (*Shape, error) {
	opened, err := openChildren(children)
	if err != nil {
		return nil, err
	}
	return finish(form.NewCompound(opened, 0))
}

func openChildren(children []Child) ([]form.Child, error) {
	opened := make([]form.Child, len(children))
	for i, child := range children {
		if child.Shape == nil {
			return nil, fmt.Errorf("child %d has no shape", i)
		}
		pose, err := checkPose(child.Pose)
		opened[i] = form.Child{Form: child.Shape.open(), Pose: pose}
		if err == nil && child.Material != nil {
			opened[i].Material = new(child.Material.open())
			err = opened[i].Material.Validate()
		}
		if err != nil {
			return nil, fmt.Errorf("child %d: %w", i, err)
		}
	}
	return opened, nil
}

// Children returns a compound's children in order of id, or nil for any other shape.
func (s *Shape) Children() []Child {
	parts := s.open().Parts
	if parts == nil {
		return nil
	}
	children := make([]Child, len(parts.Children))
	for i, child := range parts.Children {
		children[i] = Child{Shape: seal(child.Form), Pose: child.Pose, ID: int(child.ID)}
		if m := child.Material; m != nil {
			children[i].Material = &Material{Friction: m.Friction, Restitution: m.Restitution}
		}
	}
	return children
}

// Edited returns a compound without the children whose ids are in remove, and
// with those of add, which get ids that it has never used. The rest keep their
// ids and are shared, so a small edit of a large compound is cheap. The result
// has its children's mass and appearance.
func (s *Shape) Edited(remove []int, add []Child) (*Shape, error) {
	f := s.open()
	if f.Kind != form.Compound {
		return nil, fmt.Errorf("a %s has no children to edit", s)
	}
	ids := make([]int32, len(remove))
	for i, id := range remove {
		if ids[i] = int32(id); int(ids[i]) != id {
			return nil, fmt.Errorf("the compound has no child with id %d", id)
		}
	}
	opened, err := openChildren(add)
	if err != nil {
		return nil, err
	}
	return finish(f.Edited(ids, opened))
}
