package main

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/coder/websocket"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/stream"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A bot is a client with no network and no prediction.
type bot struct {
	*player
	client *stream.Client
	news   []string
}

func start(t *testing.T) (*game, *bot) {
	g, err := newGame()
	check(t, err)
	p, err := g.join()
	check(t, err)
	client, err := stream.Join(physics.NewWorld(nil), <-p.outbox, nil)
	check(t, err)
	return g, &bot{player: p, client: client}
}

func (b *bot) tick(t *testing.T, g *game, input []byte) {
	_, err := b.client.Predict(input)
	check(t, err)
	check(t, b.peer.Receive(b.client.AppendPacket(nil)))
	for check(t, g.tick()); len(b.outbox) > 0; {
		check(t, b.client.Receive(<-b.outbox))
		for _, message := range b.client.Events().Messages {
			b.news = append(b.news, string(message))
		}
	}
}

func (b *bot) shotAt(target geom.Vec3) []byte {
	aim := target.Sub(b.avatar.Pose().Position).Sub(geom.Vec3{Y: muzzleHeight}).Unit().Scale(math.MaxInt16)
	data, _ := binary.Append([]byte{0, 0}, binary.LittleEndian, []int16{int16(aim.X), int16(aim.Y), int16(aim.Z)})
	return append(data, 0, 1, 0)
}

func TestShootingThePillarsBringsTheTowerDownAndItIsRebuilt(t *testing.T) {
	g, b := start(t)
	whole := g.world.BodyCount()
	for tick := 0; g.fellAt == 0; tick++ {
		if b.tick(t, g, b.shotAt(geom.Vec3{X: 2.5 - float64(tick/60%2*5), Y: 1.5, Z: 2.5})); tick > 600 {
			t.Fatal("the tower still stands")
		}
	}
	for g.fellAt != 0 {
		b.tick(t, g, nil)
	}
	for range 30 {
		b.tick(t, g, nil)
	}
	if !slices.Equal(b.news, []string{"Red has joined.", "Red brought the tower down!", "There is a new tower."}) {
		t.Errorf("the news was %q", b.news)
	}
	if !towerStands(b.client.World()) || b.client.World().BodyCount() != whole {
		t.Errorf("the client has %d bodies, and there were %d at first", b.client.World().BodyCount(), whole)
	}
}

func TestNoInputGivesAnAdvantage(t *testing.T) {
	g, b := start(t)
	dice := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		input := make([]byte, 10+dice.IntN(3))
		for i := range input {
			input[i] = byte(dice.Uint32()) & [2]byte{0, 255}[dice.IntN(2)]
		}
		if in, ok := readInput(input); ok && (math.Abs(in.ahead) > 1 || math.Abs(in.left) > 1 || math.Abs(in.aim.Len()-1) > 1e-9) {
			t.Fatalf("%v reads as %+v", input, in)
		}
	}
	for range rocketTicks {
		b.tick(t, g, append([]byte{127, 127}, b.shotAt(geom.Vec3{Y: 99})[2:]...))
		if speed := b.avatar.Velocity().Len(); speed > walkSpeed*1.001 || len(b.rockets) > rocketTicks/reloadTicks {
			t.Fatalf("it goes at %v m/s, with %d rockets", speed, len(b.rockets))
		}
	}
}

func TestTheServerTurnsAwayWhatIsNoPlayer(t *testing.T) {
	s, err := newServer()
	check(t, err)
	host := httptest.NewServer(s.routes())
	defer host.Close()
	visit := func(send []byte) error {
		socket, _, err := websocket.Dial(t.Context(), host.URL+"/play", nil)
		check(t, err)
		t.Cleanup(func() { _ = socket.CloseNow() })
		socket.SetReadLimit(-1)
		if _, _, err := socket.Read(t.Context()); err != nil || send == nil {
			return err
		}
		check(t, socket.Write(t.Context(), websocket.MessageBinary, send))
		_, _, err = socket.Read(t.Context())
		return err
	}
	if _, _, err := websocket.Dial(t.Context(), host.URL+"/play", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"http://other.example"}}}); err == nil {
		t.Error("another site's page may play")
	}
	for range len(colors) - 2 {
		check(t, visit(nil))
	}
	if err := visit([]byte("nonsense")); websocket.CloseStatus(err) != websocket.StatusPolicyViolation {
		t.Errorf("nonsense gives %v", err)
	}
	if err := visit(bytes.Repeat([]byte{1}, stream.MaxReply+1)); websocket.CloseStatus(err) != websocket.StatusMessageTooBig {
		t.Errorf("a long packet gives %v", err)
	}
	// The places of those two come free at their own pace.
	for visits := 0; websocket.CloseStatus(visit(nil)) != websocket.StatusTryAgainLater; visits++ {
		if visits == 2 {
			t.Fatal("the arena is never full")
		}
	}
}
