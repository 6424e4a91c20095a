package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func init() { register(bakeCommand) }

func bakeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bake LEVEL [-o OUT]",
		Short: "Bake a glTF level or a scene to a file that loads at once",
		Long: `Bake reads the bodies, shapes and joints of a glTF file, or of a scene if the
name ends in .json, and writes them so that they load with nothing to rebuild.
Meshes that are only for show are left out. With no output it reports what the
level holds.

An output that ends in .glb or .gltf is glTF with KHR_physics_rigid_bodies
instead, which converts a Godot level, collider names or a scene.`,
		Example: "  scree bake town.gltf -o town.level\n  scree simulate town.level --steps 60\n  scree bake catapult.json -o catapult.glb",
		Args:    operands("LEVEL"),
	}
	output := cmd.Flags().StringP("output", "o", "", "write the level to `OUT`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkOutput(*output, args...); err != nil {
			return err
		}
		start := time.Now()
		l, err := a.readLevel(cmd, args[0], extensionOf(*output) == ".glb" || extensionOf(*output) == ".gltf")
		if err != nil {
			return err
		}
		r := describeLevel(l)
		r.add("seconds", time.Since(start).Seconds())
		for _, warning := range l.Warnings {
			a.warnf("%s: %s", args[0], warning)
		}
		if *output == "" {
			return a.print(r)
		}
		if err := checkOutput(*output); err != nil {
			return err
		}
		dropped, err := levelio.WriteFile(*output, l)
		if err != nil {
			return err
		}
		a.warnDropped(*output, dropped)
		if info, err := os.Stat(*output); err == nil {
			r.add("bytes", int(info.Size()))
		}
		return a.print(r)
	}
	return cmd
}

// readLevel reads a level that a world accepts.
func (a *app) readLevel(cmd *cobra.Command, path string, looks bool) (*level.Level, error) {
	if extensionOf(path) != ".json" {
		l, err := levelio.ReadFile(cmd.Context(), path, &levelio.Options{Looks: looks, Threads: a.threads})
		if err != nil {
			return nil, err
		}
		if _, err := l.AddTo(physics.NewWorld(nil), nil); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return l, nil
	}
	s, err := a.readScene(cmd.Context(), path)
	if err != nil {
		return nil, err
	}
	return workshop.LevelOf(s)
}

func describeLevel(l *level.Level) (r report) {
	dynamic, sensors, shapes := 0, 0, map[shape.Digest]bool{}
	for i := range l.Bodies {
		body := &l.Bodies[i]
		if shapes[body.Shape.Digest()] = true; body.Options.Sensor {
			sensors++
		} else if body.Options.Motion == physics.Dynamic {
			dynamic++
		}
	}
	r.add("source", l.Source)
	r.add("bodies", len(l.Bodies))
	r.add("dynamic", dynamic)
	r.add("sensors", sensors)
	r.add("joints", len(l.Joints))
	r.add("shapes", len(shapes))
	return r
}
