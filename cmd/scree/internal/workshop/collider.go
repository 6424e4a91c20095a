package workshop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/model"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/scene"
)

// The limits of a collider, unless others are asked for.
const (
	DefaultMaxParts    = 32
	DefaultMaxVertices = 64
)

// Fits are the primitives that can stand in for convex parts.
var Fits = []string{"box", "sphere", "capsule", "cylinder"}

// Engines are the programs that a GLB's colliders can be written for, and what each is called.
var Engines = Table[string]{{"godot", "Godot"}, {"unreal", "Unreal"}}

// A Collider covers a model.
type Collider struct {
	robot.Body
	// Error, Tolerance and Reached are as in [decompose.Result].
	Error, Tolerance float64
	Reached          bool
	// standsUp says that the model's up is known, and was made Y. Otherwise it is in its file's axes.
	standsUp bool
}

// Cover covers the model's [Model.Surface] with convex parts, or with one primitive if fit is one of [Fits].
func (m Model) Cover(ctx context.Context, surface *mesh.Mesh, fit string, limits decompose.Options) (*Collider, error) {
	c := &Collider{Body: robot.Body{Name: m.Name(), Visual: surface}, standsUp: m.Up != "" || m.up() != model.YUp}
	if fit != "" {
		p, err := decompose.Fit(ctx, surface, decompose.Kind(fit))
		if err != nil {
			return nil, m.blame(err)
		}
		c.Primitives, c.Error, c.Reached = []decompose.Primitive{*p}, p.Error, true
		if limits.Tolerance != nil {
			c.Tolerance, c.Reached = *limits.Tolerance, p.Error <= *limits.Tolerance
		}
		return c, nil
	}
	found, err := decompose.Mesh(ctx, surface, &limits)
	if err != nil {
		return nil, m.blame(err)
	}
	c.Parts, c.Error, c.Tolerance, c.Reached = found.Meshes(), found.Error, found.Tolerance, found.Reached
	return c, nil
}

// Count returns the number of parts and primitives.
func (c *Collider) Count() int { return len(c.Parts) + len(c.Primitives) }

// Weigh gives the collider its model's mass properties, at a density or else for a mass that is not zero.
func (c *Collider) Weigh(ctx context.Context, density, mass float64) (exact bool, err error) {
	if c.MassProperties, exact, err = decompose.MassProperties(ctx, c.Visual, density); err != nil {
		return false, err
	}
	if mass > 0 {
		c.MassProperties = c.MassProperties.WithMass(mass)
	}
	if !c.MassProperties.Inertia.IsFinite() {
		return false, errors.New("its inertia is out of range at that mass or density")
	}
	return exact, nil
}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// CarriesMass reports whether a collider that is written to a path, for an engine or for none, must have been weighed.
func CarriesMass(path, engine string) bool {
	return engine == Khronos || slices.Contains([]string{".json", ".urdf", ".xml"}, extensionOf(path))
}

// BodyFor returns the collider as it stands in the file at a path: URDF and MJCF have Z up.
func (c *Collider) BodyFor(path string) *robot.Body {
	if c.standsUp && (extensionOf(path) == ".urdf" || extensionOf(path) == ".xml") {
		return c.ZUp()
	}
	return &c.Body
}

// Pieces returns the parts, and the primitives as polyhedra.
func (c *Collider) Pieces() ([]*mesh.Mesh, error) {
	pieces := slices.Clone(c.Parts)
	for _, p := range c.Primitives {
		h, err := p.Hull()
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, h.Mesh())
	}
	return pieces, nil
}

// Write writes the collider in the format of the path's extension, and names what the file lacks of the model.
// An engine, if not empty, is for glTF. The options are for URDF and MJCF, and may be nil.
func (c *Collider) Write(path, engine string, options *robot.WriteOptions) (dropped []string, err error) {
	switch body := c.BodyFor(path); extensionOf(path) {
	case ".urdf":
		return meshio.Dropped(meshio.STL, body.Visual), body.WriteURDF(path, options) // Its visual is just the shape.
	case ".xml":
		return nil, body.WriteMJCF(path, options)
	case ".json":
		return nil, colliderScene(body).WriteFile(path)
	}
	if engine == Khronos {
		return c.writeKhronos(path)
	}
	pieces, err := c.Pieces()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if engine != "" {
		return WriteParts(path, meshio.ColliderParts(meshio.Engine(engine), c.Name, c.Visual, pieces))
	}
	parts := make([]meshio.Part, len(pieces))
	for i, piece := range pieces {
		parts[i] = meshio.Part{Name: fmt.Sprintf("part%d", i), Mesh: piece}
	}
	return nil, meshio.WriteParts(path, parts)
}

// colliderScene returns a scene of one body, whose shape has the same name.
func colliderScene(body *robot.Body) *scene.Description {
	name := cmp.Or(body.Name, "model")
	shapes, compound := map[string]scene.Shape{}, scene.Shape{Type: "compound"}
	add := func(s scene.Shape, pose geom.Pose) {
		part := fmt.Sprintf("%s_part%d", name, len(shapes))
		shapes[part] = s
		compound.Children = append(compound.Children, scene.Child{Shape: part, Position: pose.Position, Rotation: pose.Rotation})
	}
	for _, part := range body.Parts {
		add(scene.Shape{Type: "hull", Points: part.Vertices}, geom.Pose{})
	}
	for _, p := range body.Primitives {
		add(scene.Shape{Type: string(p.Kind), HalfExtents: p.HalfExtents, Radius: p.Radius, HalfHeight: p.HalfHeight}, p.Pose)
	}
	shapes[name] = compound
	return &scene.Description{Version: 1, Shapes: shapes, Bodies: []scene.Body{
		{Name: name, Shape: name, Mass: body.MassProperties.Mass, CenterOfMass: &body.MassProperties.Center, Inertia: &body.MassProperties.Inertia},
	}}
}
