package demos

import (
	"context"
	"strconv"
	"sync"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/internal/files/puppets"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
)

var personDoll = sync.OnceValue(func() *rig.Ragdoll { return must(rig.NewRagdoll(context.Background(), puppets.Person(), nil)) })

func ragdoll(context.Context) (stage.Stage, error) {
	strength := stage.Slider("Strength of the joints", 0, 0, 100, 1, "%")
	const steps, rise, tread = 14, 0.22, 0.3
	var stairs []float64
	for i := range steps {
		stairs = append(stairs, along(1, -tread, i), along(0, rise, i), along(1, -tread, i), along(rise, rise, i))
	}
	staircase := profile(1.9, append(stairs, -3.8, steps*rise, -3.8, 0)...)

	return simulation(func(s *set) {
		s.View.Bounds, s.View.From = region(vec(-3.6, -0.4, -1.9), vec(2.6, 4.6, 1.9)), vec(1, 0.45, 0.8)
		s.Repeat, s.Looks["stairs"] = 8, plain(stage.Sand)
		s.add(staircase, &physics.BodyOptions{Name: "stairs", Motion: physics.Static, Friction: new(0.1)})
		for i, color := range []stage.Color{stage.Clay, stage.Teal, stage.Ochre} {
			name := "doll " + strconv.Itoa(i+1)
			figure := must(personDoll().Add(s.World, &rig.AddOptions{
				Prefix: name + "/", Position: vec(along(-3, -0.25, i), steps*rise+0.05, along(1.1, -1.1, i)), Velocity: vec(1.2, 0, 0),
				Rotation: turn(zAxis, -0.3).Mul(turn(yAxis, along(0.7, 0.9, i))),
			}))
			check(figure.Drive(figure.Skin().AppendMatrices(nil), strength.Value/100))
			s.Skins, s.Looks[name] = append(s.Skins, figure.Skin()), plain(color)
		}
	}, strength)
}
