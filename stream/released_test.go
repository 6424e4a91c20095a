package stream_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/stream"
)

// A recording is all that one client heard and said. Its walker goes along X while a car drives, a crate
// swings from a joint, a wall is carved and a stone comes and goes. The JavaScript package's tests play it too.
type recording struct {
	Welcome []byte         `json:"welcome"`
	Ticks   []recordedTick `json:"ticks"`
	// Bodies is where the server had each at the last packet.
	Bodies map[string][3]float64 `json:"bodies"`
}

type recordedTick struct {
	Packets [][]byte `json:"packets"`
	Input   []byte   `json:"input"`
	Reply   []byte   `json:"reply"`
}

// A change that fails this needs another version of the stream, and a recording of that, which -record writes.
func TestARecordedStreamPlays(t *testing.T) {
	var r recording
	check(json.Unmarshal(must(os.ReadFile("testdata/v2.json")), &r))
	r.play(t)
}

func (r *recording) play(t *testing.T) {
	client := must(stream.Join(physics.NewWorld(nil), r.Welcome, nil))
	cuts, news := 0, ""
	for i, tick := range r.Ticks {
		for _, packet := range tick.Packets {
			check(client.Receive(packet))
			cuts, news = cuts+len(client.Events().Cuts), news+string(bytes.Join(client.Events().Messages, nil))
		}
		for range must(client.Predict(tick.Input)) {
			check(client.Step())
		}
		if !bytes.Equal(client.AppendPacket(nil), tick.Reply) {
			t.Fatalf("the reply at tick %d differs", i)
		}
	}
	if cuts != 1 || news != "hello" || client.World().BodyCount() != len(r.Bodies) {
		t.Errorf("there were %d cuts and the news %q, and there are %d bodies", cuts, news, client.World().BodyCount())
	}
	for name, at := range r.Bodies {
		if b, ok := client.World().FindBody(name); !ok || b.Pose().Position.Dist(geom.Vec3{X: at[0], Y: at[1], Z: at[2]}) > 0.002 {
			t.Errorf("%q is missing, or is not at %v", name, at)
		}
	}
}
