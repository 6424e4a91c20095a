package posing

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/robot"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func readArm() *Robot {
	return must(Read("../../../../../examples/robots/arm.urdf", robot.ModelOptions{}))
}

// settle applies settings, and returns the picture once the work in the background has ended.
func settle(s stage.Stage, settings stage.Settings) *stage.Picture {
	settings.Apply(s.Controls())
	for ; ; time.Sleep(time.Millisecond) {
		var p stage.Picture
		must(s.Advance(0))
		if check(s.Draw(&p)); p.Busy == "" {
			return &p
		}
	}
}

func towards(point geom.Vec3) geom.Ray {
	return geom.Ray{Origin: point.Add(geom.Vec3{Z: 5}), Direction: geom.Vec3{Z: -1}}
}

func (s *Pose) poseOf(name string) geom.Pose {
	return s.robot.posesAt(s.shown())[must(s.robot.Link(name))]
}

func TestTheHandFollowsThePointer(t *testing.T) {
	s := NewPose(t.Context(), readArm(), nil)
	if settle(s, stage.Settings{"Keep the hand's direction": "1"}); s.hand.Text() != "tool" || s.joints.named.Text() != "ready" {
		t.Fatalf("the hand is %s, in the pose %s", s.hand.Text(), s.joints.named.Text())
	}
	before, at, by := s.poseOf("tool"), s.poseOf("hand").Position.Add(geom.Vec3{Y: -0.01}), geom.Vec3{X: 0.05, Y: 0.1}
	if !must(s.Press(stage.Drag, towards(at))) {
		t.Fatal("nothing is held")
	}
	check(s.Move(towards(at.Add(by))))
	if after := s.poseOf("tool"); after.Position.Dist(before.Position.Add(by)) > 1e-5 || after.RelativeTo(before).Rotation.Angle() > 1e-5 {
		t.Errorf("it went from %v to %v", before, after)
	}
	if shoulder := s.joints.sliders[1]; math.Abs(shoulder.Value-s.joints.q[1]*180/math.Pi) > sliderStep {
		t.Errorf("the slider says %v of %v", shoulder.Value, s.joints.q[1])
	}
	check(s.Move(towards(geom.Vec3{X: 9, Y: 9})))
	check(s.robot.CheckLimits(s.joints.q))
	if must(s.Press(stage.Drag, towards(geom.Vec3{Y: 0.02}))) {
		t.Error("the base is held")
	}
}

func TestAPathGoesRoundTheBlock(t *testing.T) {
	s := NewPose(t.Context(), readArm(), stage.Settings{"waist": "-60"})
	settle(s, stage.Settings{"A block in the way": "1", "Plan a path from here": "1"})
	s.surroundings.moveBlock(s.robot.posesAt(must(s.robot.State("ready")))[s.hand.Int()].Position)
	if p := settle(s, stage.Settings{"waist": "0"}); !strings.HasSuffix(p.Figure("Clearance", "Collides"), "the block") || !strings.HasPrefix(p.Figure("Path", "Path"), "none") {
		t.Errorf("in the block: %v", p.Readouts)
	}
	if p := settle(s, stage.Settings{"waist": "60", "Clearance": "1"}); must(strconv.Atoi(p.Figure("Path", "Waypoints"))) < 3 {
		t.Errorf("beyond the block: %v", p.Readouts)
	}
	for format, start := range map[string]string{"Path (CSV)": "time,waist,", "Path (GLB)": "glTF"} {
		path := filepath.Join(t.TempDir(), "path.glb")
		if must(must(s.Export(format)).Write(t.Context(), path)); !strings.HasPrefix(string(must(os.ReadFile(path))), start) {
			t.Errorf("%s does not start with %s", format, start)
		}
	}
	for share := range 101 {
		p := settle(s, stage.Settings{"Along the path": strconv.Itoa(share)})
		if gap := p.Figure("Clearance", "From the block"); p.Figure("Clearance", "Collides") != "no" || gap == "" || gap[0] == '-' {
			t.Fatalf("at %d%%: %v", share, p.Readouts)
		}
	}
}

func TestItFallsFromItsPoseUnlessServosHoldIt(t *testing.T) {
	for servos, holds := range map[string]bool{"0": false, "1": true} {
		settings := stage.Settings{"shoulder": "40", "Servos follow the sliders": servos}
		s := must(Simulate(readArm(), settings))
		if at := settle(s, settings).Figure("Where the joints are", "shoulder"); at != "40 °" {
			t.Errorf("it starts at %s", at)
		}
		for range 30 {
			check(s.StepOnce())
		}
		at := must(strconv.ParseFloat(strings.TrimSuffix(settle(s, nil).Figure("Where the joints are", "shoulder"), " °"), 64))
		if math.Abs(at-40) < 1 != holds {
			t.Errorf("with servos %s the shoulder goes to %v", servos, at)
		}
	}
}

func TestNewCollidersLeaveTheNamesOfMeshesAlone(t *testing.T) {
	home, elsewhere := t.TempDir(), t.TempDir()
	check(os.WriteFile(filepath.Join(home, "tip.obj"), []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"), 0o600))
	check(os.WriteFile(filepath.Join(home, "tip.urdf"), []byte(`<robot name="r"><link name="a"><visual><geometry><mesh filename="tip.obj"/></geometry></visual></link></robot>`), 0o600))
	named := must(Read(filepath.Join(home, "tip.urdf"), robot.ModelOptions{}))
	dropped := must(Read("tip.urdf", robot.ModelOptions{ReadOptions: robot.ReadOptions{FS: os.DirFS(home)}}))
	for _, r := range []*Robot{named, dropped} {
		export := must(NewPose(t.Context(), r, nil).Export("URDF, new colliders"))
		must(export.Write(t.Context(), filepath.Join(elsewhere, export.Name)))
		if text := string(must(os.ReadFile(filepath.Join(elsewhere, export.Name)))); !strings.Contains(text, `"tip.obj"`) || !strings.Contains(text, "<collision") {
			t.Error(text)
		}
	}
}
