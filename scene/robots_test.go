package scene_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/scree3d/scree/internal/testkit/testrobots"
	"github.com/scree3d/scree/scene"
)

func armScene(t *testing.T, fields, rest string) (*scene.Scene, error) {
	text := `{"robots": [{"name": "arm", "file": "arm.urdf", "srdf": "arm.srdf", "stiffness": 5000, "damping": 200` + fields + `}]` + rest + `}`
	return scene.Parse(t.Context(), []byte(text), &scene.Options{FS: os.DirFS("../examples/robots")})
}

func TestRobotFollowsItsCuesAndCarriesWhatIsJoined(t *testing.T) {
	s := testrobots.Must(armScene(t, `, "state": "ready", "pose": {"waist": -1}, "servos": {"grip": {"stiffness": 100, "damping": 1}},
		"cues": [{"time": 0.1, "pose": {"waist": 1}, "over": 1}, {"time": 1.1, "velocities": {"hand_roll": 1}, "forces": {"grip": -5}}]`,
		`, "shapes": {"s": {"type": "sphere", "radius": 0.01}}, "bodies": [{"name": "lamp", "shape": "s", "position": [0, 1, 0]}],
		"joints": [{"type": "fixed", "a": "arm/tool", "b": "lamp", "anchor": [0, 1, 0]}], "ignore": [["lamp", "arm/base"]]`))
	w := testrobots.Must(s.NewWorld())
	arm := s.Robots(w)[0]
	for _, want := range []struct {
		step              uint64
		waist, roll, grip float64
	}{{6, -1, 0, 0.045}, {36, 0, 0, 0.045}, {126, 1, 1, 0}} {
		for w.Steps() < want.step {
			if err := w.Step(s.Timestep()); err != nil {
				t.Fatal(err)
			}
		}
		if q := arm.AppendPositions(nil); math.Abs(q[0]-want.waist) > 0.01 || math.Abs(q[5]-want.roll) > 0.01 || math.Abs(q[6]-want.grip) > 1e-3 {
			t.Errorf("at step %d the joints are at %v, want %+v", want.step, q, want)
		}
	}
	if lamp, _ := w.FindBody("lamp"); lamp.Pose().Position.Y < 0.5 {
		t.Errorf("the lamp fell to %v", lamp.Pose().Position)
	}
}

func TestRobotFaultsNameTheirField(t *testing.T) {
	for fields, want := range map[string]string{
		`, "pose": {"elbo": 1}`:                     `robots[0].pose.elbo: unknown joint "elbo"; did you mean "elbow"?`,
		`, "pose": {"elbow": 3}`:                    `robots[0].pose: joint "elbow" is at 3, outside its limits`,
		`, "state": "redy"`:                         `robots[0].state: unknown state "redy"`,
		`, "servos": {"grip_mirror": {}}`:           `mimics "grip"`,
		`, "friction": -1`:                          "robots[0].friction: ",
		`, "cues": [{"forces": {"tool_mount": 1}}]`: `robots[0].cues[0].forces.tool_mount: joint "tool_mount" is fixed`,
		`, "cues": [{"over": 2}, {"time": 1}]`:      "robots[0].cues[1].time: 1 is before the cue above it ends, at 2",
		`, "cues": [{"over": 1e9}]`:                 "which is the limit",
	} {
		s, err := armScene(t, fields, "")
		if err == nil {
			_, err = s.NewWorld()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
}
