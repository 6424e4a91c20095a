package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/scene"
)

// doMesh makes and writes the collider of one mesh file.
func (c *colliderRun) doMesh(ctx context.Context, file string, bar *progress) (outcome colliderOutcome, err error) {
	m, err := c.readModel(file)
	if err != nil {
		return outcome, err
	}
	body := &robot.Body{Name: modelName(file), Visual: m}
	if *c.input.node != "" {
		body.Name = *c.input.node
	}
	start := time.Now()
	result, err := c.cover(ctx, body, bar)
	if err != nil {
		return outcome, fmt.Errorf("%s: %w", file, err)
	}
	weighs, exact := c.carriesMass() || c.given("mass") || c.given("density"), true
	if weighs {
		if body.MassProperties, exact, err = decompose.MassProperties(ctx, m, *c.density); err != nil {
			return outcome, fmt.Errorf("%s: %w", file, err)
		}
		if *c.mass > 0 {
			body.MassProperties = body.MassProperties.WithMass(*c.mass)
		}
	}
	outcome = colliderOutcome{parts: len(body.Parts) + len(body.Primitives), error: result.Error, seconds: time.Since(start).Seconds()}
	bar.finish()

	if !result.Reached {
		if err := c.missTolerance(file, outcome.parts, result.Error, result.Tolerance); err != nil {
			return outcome, err
		}
	}
	if !exact {
		c.warnEstimated(file)
	}
	if *c.up == "y" && c.hasZUp() {
		body = body.ZUp()
	}
	outcome.details = describeCollider(body, weighs)
	outcome.details.addJSON("reached", result.Reached)
	if weighs && !body.MassProperties.Inertia.IsFinite() {
		return outcome, fmt.Errorf("%s: its inertia is out of range at that mass or density", file)
	}
	if err := ctx.Err(); err != nil || c.output == "" {
		return outcome, err
	}
	return outcome, c.write(c.outputOf(file), body)
}

// readModel leaves a file in its own axes for URDF and MJCF, whatever it declares to be up, as a robot's meshes are.
func (c *colliderRun) readModel(path string) (*mesh.Mesh, error) {
	file, err := meshio.Open(path)
	if err != nil {
		return nil, err
	}
	if c.hasZUp() {
		file.KeepAxes()
	}
	return c.input.surfaceOf(file, path)
}

func (c *colliderRun) hasZUp() bool {
	return extensionOf(c.output) == ".urdf" || extensionOf(c.output) == ".xml"
}

func (c *colliderRun) warnEstimated(what string) {
	c.warnf("%s: the mesh is not a closed solid, so its mass properties are an estimate; `scree inspect` says why", what)
}

// cover gives a body its parts or its primitive, and says how close they come.
func (c *colliderRun) cover(ctx context.Context, body *robot.Body, bar *progress) (*decompose.Result, error) {
	if *c.fit != "" {
		p, err := decompose.Fit(ctx, body.Visual, decompose.Kind(*c.fit))
		if err != nil {
			return nil, err
		}
		body.Primitives = []decompose.Primitive{*p}
		return &decompose.Result{Error: p.Error, Tolerance: *c.tolerance, Reached: !c.given("tolerance") || p.Error <= *c.tolerance}, nil
	}
	result, err := decompose.Mesh(ctx, body.Visual, new(c.limits(bar)))
	if err != nil {
		return nil, err
	}
	body.Parts = result.Meshes()
	return result, nil
}

func describeCollider(body *robot.Body, weighed bool) (r report) {
	vertices, volume := 0, 0.0
	for _, part := range body.Parts {
		vertices, volume = vertices+len(part.Vertices), volume+part.Volume()
	}
	if vertices > 0 {
		r.add("vertices", vertices)
	}
	for _, p := range body.Primitives {
		volume += p.Volume()
		r.add("type", string(p.Kind))
		if p.Kind == decompose.Box {
			r.addUnit("halfExtents", p.HalfExtents, "m")
		} else if r.addUnit("radius", p.Radius, "m"); p.Kind != decompose.Sphere {
			r.addUnit("halfHeight", p.HalfHeight, "m")
		}
		r.addUnit("position", p.Pose.Position, "m")
		r.add("rotation", p.Pose.Rotation)
	}
	r.addUnit("volume", volume, "m³")
	if weighed {
		r.addUnit("mass", body.MassProperties.Mass, "kg")
		r.addUnit("centerOfMass", body.MassProperties.Center, "m")
		r.addUnit("inertia", body.MassProperties.Inertia, "kg m²")
	}
	return r
}

func (c *colliderRun) write(path string, body *robot.Body) error {
	switch extensionOf(path) {
	case ".urdf":
		err := body.WriteURDF(path, c.writeOptions())
		if err == nil {
			c.warnDropped(path, meshio.Dropped(meshio.STL, body.Visual)) // Its visual is just the shape.
		}
		return err
	case ".xml":
		return body.WriteMJCF(path, c.writeOptions())
	case ".json":
		return colliderScene(body).WriteFile(path)
	}
	pieces := append([]*mesh.Mesh{}, body.Parts...)
	for _, p := range body.Primitives {
		h, err := p.Hull()
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		pieces = append(pieces, h.Mesh())
	}
	if *c.engine != "" {
		out := meshOutput{app: c.app, path: path}
		out.carry(body.Visual)
		return out.writeParts(meshio.ColliderParts(meshio.Engine(*c.engine), body.Name, body.Visual, pieces))
	}
	parts := make([]meshio.Part, len(pieces))
	for i, piece := range pieces {
		parts[i] = meshio.Part{Name: fmt.Sprintf("part%d", i), Mesh: piece}
	}
	return meshio.WriteParts(path, parts)
}

// colliderScene returns a scene of one body, whose shape has the same name.
func colliderScene(body *robot.Body) *scene.Description {
	name := body.Name
	if name == "" {
		name = "model"
	}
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
