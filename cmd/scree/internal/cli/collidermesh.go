package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/robot"
)

// doMesh makes and writes the collider of one mesh file.
func (c *colliderRun) doMesh(ctx context.Context, file string, bar *progress) (outcome colliderOutcome, err error) {
	model, err := c.input.open(file)
	if err != nil {
		return outcome, err
	}
	surface, err := model.Surface()
	if err != nil {
		return outcome, err
	}
	start := time.Now()
	collider, err := model.Cover(ctx, surface, *c.fit, c.limits(bar))
	if err != nil {
		return outcome, err
	}
	weighs, exact := workshop.CarriesMass(c.output, *c.engine) || c.given("mass") || c.given("density") || c.given("material"), true
	if weighs {
		if exact, err = collider.Weigh(ctx, *c.density, *c.mass); err != nil {
			return outcome, fmt.Errorf("%s: %w", file, err)
		}
	}
	outcome = colliderOutcome{parts: collider.Count(), error: collider.Error, seconds: time.Since(start).Seconds()}
	bar.finish()

	if !collider.Reached {
		if err := c.missTolerance(file, outcome.parts, collider.Error, collider.Tolerance); err != nil {
			return outcome, err
		}
	}
	if !exact {
		c.warnEstimated(file)
	}
	outcome.details = describeCollider(collider.BodyFor(c.output), weighs)
	outcome.details.addJSON("reached", collider.Reached)
	if err := ctx.Err(); err != nil || c.output == "" {
		return outcome, err
	}
	dropped, err := collider.Write(c.outputOf(file), *c.engine, c.writeOptions())
	if err == nil {
		c.warnDropped(c.outputOf(file), dropped)
	}
	return outcome, err
}

func (c *colliderRun) warnEstimated(what string) {
	c.warnf("%s: the mesh is not a closed solid, so its mass properties are an estimate; `scree inspect` says why", what)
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
