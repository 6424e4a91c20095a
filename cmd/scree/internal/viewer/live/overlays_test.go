package live

import (
	"reflect"
	"testing"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/scene"
)

func TestPulleysAndCouplingsAreDrawnWhereTheyAct(t *testing.T) {
	world := must(must(scene.Parse(t.Context(), []byte(`{
		"shapes": {"ball": {"type": "sphere", "radius": 0.1}},
		"bodies": [{"name": "a", "shape": "ball", "position": [1, 0, 0]}, {"name": "b", "shape": "ball", "position": [2, 0, 0]}],
		"joints": [
			{"type": "slider", "name": "left", "b": "a", "anchor": [1, 0, 0], "axis": [0, 1, 0]},
			{"type": "slider", "name": "right", "b": "b", "anchor": [2, 0, 0], "axis": [0, 1, 0]},
			{"type": "coupling", "name": "gears", "joints": ["left", "right"], "ratio": -1},
			{"type": "pulley", "name": "rope", "a": "a", "b": "b", "anchor": [1, 0, 0], "anchorB": [2, 0, 0], "wheels": [[1, 3, 0], [2, 3, 0]]}
		]}`), nil)).NewWorld())
	expect := func(name string, marked bool, color stage.Color, points ...geom.Vec3) {
		var got, want stage.Picture
		joint, _ := world.FindJoint(name)
		drawJoint(&got, joint, marked, 1)
		if want.Path(points, 1.5, color); !reflect.DeepEqual(got, want) {
			t.Errorf("%s is drawn as %+v, want a line through %v", name, got, points)
		}
	}
	expect("rope", false, stage.Slate, geom.Vec3{X: 1}, geom.Vec3{X: 1, Y: 3}, geom.Vec3{X: 2, Y: 3}, geom.Vec3{X: 2})
	expect("gears", true, stage.Violet, geom.Vec3{X: 1}, geom.Vec3{X: 2})
	expect("gears", false, stage.Violet)
}
