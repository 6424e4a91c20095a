package scene_test

import (
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/scene"
)

func TestRocksGoThroughTheWindowAndOnlyTheGlassBreaks(t *testing.T) {
	s, world := readExample(t, "window")
	advance(t, s, world, 95)
	shards := 0
	for body := range world.Bodies() {
		switch name := body.Name(); {
		case strings.HasPrefix(name, "pane/"):
			shards++
		case strings.Contains(name, "/"):
			t.Errorf("there is a fragment %s", name)
		case strings.HasPrefix(name, "rock") && body.CenterOfMass().Z > -0.1:
			t.Errorf("%s is at %v", name, body.CenterOfMass())
		}
	}
	if left := bodyCalled(t, world, "pane").MassProperties().Volume / 0.0432; shards < 90 || left < 0.6 || left > 0.9 {
		t.Errorf("there are %d shards, and %.2f of the pane is left", shards, left)
	}
}

func TestTheTunnelIsDugOnTimeEvenAfterAResume(t *testing.T) {
	s, world := readExample(t, "tunnel")
	advance(t, s, world, 48)
	data, err := world.Save(nil).MarshalBinary()
	check(t, err)
	advance(t, s, world, 60)

	saved, err := physics.UnmarshalSnapshot(data, nil)
	check(t, err)
	resumed := startWorld(t, s)
	check(t, resumed.Restore(saved))
	if advance(t, s, resumed, 60); resumed.Hash() != world.Hash() {
		t.Error("the resumed run differs")
	}
	// The bore is a prism of 12 sides round a radius of 0.8, less the 2 cm of it under the block.
	const tan15 = 0.2679491924311227
	section := 12*0.64*tan15 - 0.02*(1.6*tan15+0.02*1.7320508075688772)
	block := bodyCalled(t, world, "block")
	expectNear(t, "the block's volume", block.MassProperties().Volume, 40-4*section, 2e-3)
	expectNear(t, "its origin's distance from where it was", block.Pose().Position.Dist(geom.Vec3{Y: 1.25}), 0, 0)
}

func TestFaultsInBreaksAreNamed(t *testing.T) {
	for breaks, want := range map[string]string{
		`{"strength": {"material": "concrite"}}`:              `"concrete"`,
		`{"strength": {"tension": -1}}`:                       "must not be negative",
		`{"strength": {}, "endurance": 2}`:                    "endurance",
		`{"strength": {}, "cellSize": 0.001}`:                 "cells of one part",
		`{}`:                                                  "nothing would break it",
		`{"impulse": 1, "pieces": 0}`:                         "pieces",
		`{"impulse": 1, "pieces": 1e5}`:                       "not from 1 to 10000",
		`{"impulse": 1, "pattern": "x"}`:                      "radial",
		`{"impulse": 1, "anchors": [[[5, 5, 5], [6, 6, 6]]]}`: "touches none of its anchors",
		`{"carves": [{"shape": "cub"}]}`:                      "cube",
		`{"carves": [{"shape": "dot"}]}`:                      "has no volume",
	} {
		text := `{"shapes": {"cube": {"type": "box", "halfExtents": [1, 1, 1]}, "dot": {"type": "point"}},
			"bodies": [{"shape": "cube", "breaks": ` + breaks + `}]}`
		s, err := scene.Parse(t.Context(), []byte(text), nil)
		if err == nil {
			_, err = s.NewWorld()
		}
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "bodies[0].breaks") {
			t.Errorf("%s gives the error %v, want one with %q", breaks, err, want)
		}
	}
}

func TestTheBridgeBearsTheCarAndNotTheLorry(t *testing.T) {
	s, world := readExample(t, "lorry")
	advance(t, s, world, 420)
	if car, lorry := bodyCalled(t, world, "car").CenterOfMass(), bodyCalled(t, world, "lorry").CenterOfMass(); car.Z < 10 || car.Y < 0 || lorry.Y > 0 {
		t.Errorf("the car is at %v, and the lorry at %v", car, lorry)
	}
}

func TestAStrengthThatIsLeftOutHasNoLimit(t *testing.T) {
	for strength, falls := range map[string]bool{`{"compression": 1e6}`: false, `{"tension": 0}`: true, `{"material": "steel"}`: false, `{"material": "steel", "shear": 100}`: true} {
		s := parse(t, withCube(`"bodies": [{"shape": "cube", "motion": "static"},
			{"name": "bracket", "shape": "cube", "motion": "static", "position": [1, 0, 0], "breaks": {"strength": `+strength+`}}]`))
		if fell := bodyCalled(t, advance(t, s, startWorld(t, s), 3), "bracket").Mass() > 0; fell != falls {
			t.Errorf("with the strength %s, it fell: %v", strength, fell)
		}
	}
}
