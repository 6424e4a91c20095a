// Colliders converts a folder of models for an engine and a robot simulator.
// Each gets a GLB with colliders that Godot imports, and a URDF with its mass.
// A model that fails is reported, and the rest go on.
//
//	go run ./examples/colliders models/ out/
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/robot"
)

const density = 1000 // kg/m³

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: colliders MODELS OUT")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := convertAll(ctx, os.Stdout, os.Args[1], os.Args[2])
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func convertAll(ctx context.Context, out io.Writer, from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	var failures error
	for _, entry := range entries {
		if _, err := meshio.FormatOf(entry.Name()); err != nil || entry.IsDir() {
			continue // not a model: perhaps a texture of one
		}
		failures = errors.Join(failures, convert(ctx, out, filepath.Join(from, entry.Name()), to))
		if ctx.Err() != nil {
			break
		}
	}
	return failures
}

func convert(ctx context.Context, out io.Writer, file, to string) error {
	model, err := meshio.ReadFile(file)
	if err != nil {
		return err // it names the file already
	}
	collider, err := decompose.Mesh(ctx, model, &decompose.Options{MaxParts: 16, MaxVertices: 32})
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	parts := collider.Meshes()
	mass, exact, err := decompose.MassProperties(ctx, model, density)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}

	// The extension stays in the name, so that rock.obj and rock.stl do not collide.
	name := strings.ReplaceAll(filepath.Base(file), ".", "_")
	if err := meshio.WriteParts(filepath.Join(to, name+".glb"), meshio.ColliderParts(meshio.Godot, name, model, parts)); err != nil {
		return err
	}
	body := &robot.Body{Name: name, Parts: parts, MassProperties: mass, Visual: model}
	if err := body.ZUp().WriteURDF(filepath.Join(to, name+".urdf"), nil); err != nil {
		return err
	}

	report := fmt.Sprintf("%s: %d parts, within %.3g m, %.4g kg", filepath.Base(file), len(parts), collider.Error, mass.Mass)
	if !collider.Reached {
		report += "; coarser than asked"
	}
	if !exact {
		report += "; the mass is an estimate"
	}
	_, err = fmt.Fprintln(out, report)
	return err
}
