package scene_test

import (
	"math"
	"strings"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/scene"
	"github.com/scree3d/scree/vehicle"
)

func TestTheWalkerFinishesItsCourse(t *testing.T) {
	s, world := readExample(t, "walker")
	walker, _ := character.Of(bodyCalled(t, world, "walker"))
	var visited []string
	for range 720 {
		advance(t, s, world, 1)
		name := "air"
		if ground, ok := walker.Ground(); ok {
			name = ground.Body.Name()
		}
		if len(visited) == 0 || visited[len(visited)-1] != name {
			visited = append(visited, name)
		}
	}
	if got := strings.Join(visited, " "); got != "floor stairs deck air slide floor turntable floor" {
		t.Errorf("it stood on: %s", got)
	}
	if at := bodyCalled(t, world, "crate").Pose().Position; at.Z > -2.8 {
		t.Errorf("the crate is at %v", at)
	}
}

func TestTheCarJumpsScattersTheCartonsAndParks(t *testing.T) {
	s, world := readExample(t, "car")
	car, _ := vehicle.Of(bodyCalled(t, world, "car"))
	aloft := 0
	for range 720 {
		if advance(t, s, world, 1); car.Wheel(0).Load == 0 && car.Wheel(3).Load == 0 {
			aloft++
		}
	}
	pose, top := car.Body().Pose(), bodyCalled(t, world, "carton9").Pose().Position
	if aloft < 20 || top.Y > 1.5 || math.Abs(car.Speed()) > 0.01 || pose.Rotation.Rotate(geom.Vec3{Y: 1}).Y < 0.99 || pose.Position.X < 5 {
		t.Errorf("after %d steps aloft it is at %v, going at %v, and the top carton is at %v", aloft, pose, car.Speed(), top)
	}
}

func TestCuesGoOnFromAStoredSnapshot(t *testing.T) {
	for _, name := range []string{"walker", "car"} {
		s, world := readExample(t, name)
		data, err := advance(t, s, world, 130).Save(nil).MarshalBinary()
		check(t, err)
		snapshot, err := physics.UnmarshalSnapshot(data, nil)
		check(t, err)
		resumed := startWorld(t, s)
		check(t, resumed.Restore(snapshot))
		if advance(t, s, resumed, 220).Hash() != advance(t, s, world, 220).Hash() {
			t.Errorf("%s: the resumed run differs", name)
		}
	}
}

func TestBadCharactersAndVehiclesNameThePlaceAndCause(t *testing.T) {
	const wheels = `"body": "cart", "wheels": [{"position": [0, 0, 0]}]`
	for text, want := range map[string][2]string{
		`"characters": [{"name": "cart"}]`:                           {"characters[0].name", "taken by bodies[0]"},
		`"characters": [{}, {"name": "character0"}]`:                 {"characters[1].name", "taken by characters[0]"},
		`"characters": [{"slopeLimit": 45}]`:                         {"characters[0]", "radians"},
		`"characters": [{"layers": [32]}]`:                           {"characters[0].layers[0]", "0 to 31"},
		`"characters": [{"cues": [{"time": 2}, {"time": 1}]}]`:       {"characters[0].cues[1].time", "before the cue above"},
		`"characters": [{"cues": [{"walk": [1e4, 0, 0]}]}]`:          {"characters[0].cues[0].walk", "speed"},
		`"vehicles": [{"body": "car", "wheels": []}]`:                {"vehicles[0].body", `"cart"`},
		`"vehicles": [{"body": "cart", "wheels": []}]`:               {"vehicles[0]", "0 wheels"},
		`"vehicles": [{` + wheels + `}, {` + wheels + `}]`:           {"vehicles[1].body", "already"},
		`"vehicles": [{` + wheels + `, "cues": [{"throttle": 50}]}]`: {"vehicles[0].cues[0].throttle", "-1 to 1"},
	} {
		s, err := scene.Parse(t.Context(), []byte(`{"shapes": {"s": {"type": "sphere", "radius": 1}}, "bodies": [{"name": "cart", "shape": "s"}], `+text+`}`), nil)
		if err == nil {
			_, err = s.NewWorld()
		}
		if err == nil || !strings.Contains(err.Error(), want[0]) || !strings.Contains(err.Error(), want[1]) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestACharacterJumpsAtTheStartAndThroughWhatItIgnores(t *testing.T) {
	s, err := scene.Parse(t.Context(), []byte(`{
		"shapes": {"slab": {"type": "box", "halfExtents": [5, 0.1, 5]}},
		"bodies": [{"shape": "slab", "motion": "static", "position": [0, -0.1, 0]}, {"name": "roof", "shape": "slab", "motion": "static", "position": [0, 2.2, 0]}],
		"characters": [{"name": "ada", "cues": [{"jump": 5}]}], "ignore": [["ada", "roof"]]}`), nil)
	check(t, err)
	for ada := range character.All(advance(t, s, startWorld(t, s), 31)) {
		if height := ada.Position().Y; math.Abs(height-5*5/(2*9.81)) > 0.01 {
			t.Errorf("at the top of its jump it is %g m up", height)
		}
	}
	if _, err := scene.New(t.Context(), nil, nil); err == nil {
		t.Error("a nil description made a scene")
	}
}
