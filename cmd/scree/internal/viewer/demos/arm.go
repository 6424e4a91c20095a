package demos

import (
	"context"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/posing"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/examples/robots"
	"github.com/scree3d/scree/robot"
)

// arm is the page that any dropped URDF gets. What it shows comes from:
//
//	model, err := robot.ReadModel("arm.urdf", nil)
//	err = model.InverseKinematics(goal, hand, target, nil)
//	checker, err := plan.NewChecker(model, &plan.Options{Obstacles: obstacles})
//	path, err := checker.Plan(ctx, start, goal, nil)
func arm(ctx context.Context) (stage.Stage, error) {
	s := posing.NewPose(ctx, must(posing.Read("arm.urdf", robot.ModelOptions{ReadOptions: robot.ReadOptions{FS: robots.Files}})), nil)
	for _, settings := range []stage.Settings{{"waist": "0", "A block in the way": "1", "Plan a path from here": "1"}, {"waist": "-115"}} {
		settings.Apply(s.Controls())
		must(s.Advance(0))
	}
	return s, nil
}
