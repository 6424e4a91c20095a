package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/robot"
)

// doRobot makes the colliders of every link in a URDF, and writes it again.
func (c *colliderRun) doRobot(ctx context.Context, file string, bar *progress) (outcome colliderOutcome, err error) {
	r, err := robot.ReadURDF(file, &robot.ReadOptions{PackagePath: slices.Concat(c.packagePath, rosPackagePath()), GLTFZUp: *c.gltfUp == "z"})
	if err != nil {
		return outcome, err
	}
	start := time.Now()
	links, err := r.MakeColliders(ctx, &robot.Options{
		Decompose: c.limits(bar), Fit: decompose.Kind(*c.fit), KeepCollisions: c.keepCollisions, Density: *c.density, Mass: *c.mass,
		ReplacePrimitives: c.replacePrimitives,
	})
	if err != nil {
		return outcome, err
	}
	outcome.seconds = time.Since(start).Seconds()
	bar.finish()

	entries := make([]report, len(links))
	for i, link := range links {
		if err := c.judgeLink(fmt.Sprintf("%s: link %q", file, link.Name), link); err != nil {
			return outcome, err
		}
		outcome.parts, outcome.error = outcome.parts+link.Parts, max(outcome.error, link.Error)
		entries[i].add("name", link.Name)
		entries[i].add("parts", link.Parts)
		entries[i].add("error", link.Error)
		entries[i].add("kept", link.Kept)
		if link.Unread != nil {
			entries[i].add("unread", link.Unread.Error())
		}
		text := "collisions kept"
		if link.Kept == 0 {
			text = "no geometry"
		}
		if link.Parts > 0 {
			text = describeParts(link.Parts, link.Error)
		}
		if link.Parts > 0 && link.Kept > 0 {
			text += fmt.Sprintf(", and %d of its own kept", link.Kept)
		}
		if link.Mass > 0 {
			entries[i].add("mass", link.Mass)
			text += fmt.Sprintf(", inertial for %s kg", readable(link.Mass))
		}
		outcome.details.addText("link "+link.Name, "%s", text)
	}
	outcome.details.addJSON("links", entries)
	if c.output == "" {
		return outcome, nil
	}
	return outcome, r.WriteFile(c.outputOf(file), c.writeOptions())
}

// judgeLink warns of whatever fell short in a link, or with --strict returns it.
func (c *colliderRun) judgeLink(what string, link robot.Link) error {
	if link.Unread != nil && !c.skipUnread {
		return fmt.Errorf("%s: %w; or go on without it by --skip-unread", what, link.Unread)
	} else if link.Unread != nil {
		instead := "its collision elements are kept"
		if link.Parts > 0 {
			instead = "the parts are made from its collision meshes"
		}
		if err := c.fallShort("%s: %v; for now, %s", what, link.Unread, instead); err != nil {
			return err
		}
	}
	if link.Estimated {
		c.warnEstimated(what)
	}
	if !link.Reached {
		return c.missTolerance(what, link.Parts, link.Error, link.Tolerance)
	}
	return nil
}

// rosPackagePath returns the folders in which ROS 1 and ROS 2 keep their packages.
func rosPackagePath() []string {
	folders := filepath.SplitList(os.Getenv("ROS_PACKAGE_PATH"))
	for _, prefix := range filepath.SplitList(os.Getenv("AMENT_PREFIX_PATH")) {
		folders = append(folders, filepath.Join(prefix, "share"))
	}
	return folders
}
