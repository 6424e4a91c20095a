package stream_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/stream"
	"github.com/scree3d/scree/vehicle"
)

const dt = 1.0 / 60

var (
	crate = must(shape.Box(vec(0.4, 0.4, 0.4)))
	stone = must(shape.Sphere(0.15))
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func floored() *physics.World {
	w := physics.NewWorld(&physics.WorldOptions{Threads: 1})
	testworlds.Floor(w)
	return w
}

func addCar(w *physics.World, at geom.Vec3) vehicle.Vehicle {
	body := must(w.Add(must(shape.Box(vec(0.9, 0.25, 2))), &physics.BodyOptions{Name: "car", Position: at, Mass: 1000}))
	var o vehicle.Options
	for i := range 4 {
		o.Wheels = append(o.Wheels, vehicle.WheelOptions{
			Position: vec(0.8-1.6*float64(i%2), -0.1, 1.4-2.8*float64(i/2)), MaxSteer: 0.5 * float64(1-i/2), DriveTorque: 250, BrakeTorque: 2000,
		})
	}
	return must(vehicle.Add(body, &o))
}

// A wire delays packets by some ticks, and so may reorder them. It loses and repeats some.
type wire struct {
	dice          *rand.Rand
	delay, jitter int
	loss          float64
	now           int
	underWay      []parcel
}

type parcel struct {
	due  int
	data []byte
}

func (w *wire) send(data []byte) {
	copies := 1
	if w.loss > 0 && w.dice.Float64() < w.loss {
		copies = 0
	} else if w.loss > 0 && w.dice.IntN(20) == 0 {
		copies = 2
	}
	for range copies {
		due := w.now + w.delay
		if w.jitter > 0 {
			due += w.dice.IntN(w.jitter + 1)
		}
		w.underWay = append(w.underWay, parcel{due, data})
	}
}

func (w *wire) tick(receive func([]byte)) {
	w.now++
	w.underWay = slices.DeleteFunc(w.underWay, func(p parcel) bool {
		if p.due <= w.now {
			receive(p.data)
		}
		return p.due <= w.now
	})
}

// An input is a walk or a drive along X and Z, and whether to jump and to throw.
func input(x, z int8, jump, throw bool) []byte {
	in := []byte{byte(x), byte(z), 0, 0}
	if jump {
		in[2] = 1
	}
	if throw {
		in[3] = 1
	}
	return in
}

// play is the game's rules, on the server and in a prediction. It returns what was thrown.
func play(b physics.Body, in []byte, local bool) (thrown []physics.Body) {
	if len(in) != 4 || !b.Valid() {
		return nil
	}
	x, z := float64(int8(in[0])), float64(int8(in[1]))
	if car, ok := vehicle.Of(b); ok {
		check(car.Drive(vehicle.Controls{Steer: x / 4, Throttle: z / 4, Brake: float64(in[2])}))
	}
	if walker, ok := character.Of(b); ok {
		check(walker.Walk(vec(x, 0, z)))
		check(walker.Jump(4 * float64(in[2])))
	}
	if in[3] != 0 {
		thrown = append(thrown, must(b.World().Add(stone, &physics.BodyOptions{
			Name: "stone", Local: local, Position: b.Pose().Position.Add(vec(0, 1.4, -0.6)), Velocity: vec(0, 1, -20), Mass: 20, RollingResistance: 0.3,
		})))
	}
	return thrown
}

// A session is a server and its clients, joined by wires.
type session struct {
	world   *physics.World
	server  *stream.Server
	players []*player
	// period is the ticks from one packet to the next, and network what each wire is like.
	period  int
	network wire
}

type player struct {
	peer     *stream.Peer
	client   *stream.Client
	up, down wire
	view     stream.View
	// body is on the server, and may be the zero Body.
	body  physics.Body
	input []byte

	bytes, longest, cuts int
	messages             []string
}

func serve(w *physics.World, options *stream.ServerOptions, network wire) *session {
	return &session{world: w, server: must(stream.NewServer(w, options)), period: 2, network: network}
}

func (s *session) join(body physics.Body) *player {
	peer, welcome, err := s.server.Join()
	check(err)
	p := &player{peer: peer, client: must(stream.Join(physics.NewWorld(&physics.WorldOptions{Threads: 1}), welcome, nil)), up: s.network, down: s.network, body: body}
	if body.Valid() {
		p.view.Own = []physics.Body{body}
	}
	s.players = append(s.players, p)
	return p
}

func (s *session) run(ticks int) {
	for range ticks {
		for _, p := range s.players {
			p.tick()
			p.up.tick(func(data []byte) { check(p.peer.Receive(data)) })
			for _, in := range p.peer.Inputs() {
				p.view.Own = append(p.view.Own, play(p.body, in, false)...)
			}
		}
		if check(s.world.Step(dt)); int(s.world.Steps())%s.period != 0 {
			continue
		}
		check(s.server.Record())
		for _, p := range s.players {
			if p.body.Valid() {
				p.view.Center = p.body.Pose().Position
			}
			packet := must(p.peer.AppendPacket(nil, &p.view))
			p.bytes, p.longest = p.bytes+len(packet), max(p.longest, len(packet))
			p.down.send(packet)
		}
	}
}

func (p *player) tick() {
	p.down.tick(func(data []byte) {
		check(p.client.Receive(data))
		p.cuts += len(p.client.Events().Cuts)
		for _, message := range p.client.Events().Messages {
			p.messages = append(p.messages, string(message))
		}
	})
	for _, in := range must(p.client.Predict(p.input)) {
		body, _ := p.client.Predicted().Body(p.body.ID())
		play(body, in, true)
		check(p.client.Step())
	}
	p.up.send(p.client.AppendPacket(nil))
}

// mirrored returns the client's body for one of the server's.
func (p *player) mirrored(b physics.Body) physics.Body {
	twin, _ := p.client.World().Body(b.ID())
	return twin
}

func (p *player) drawn(b physics.Body) (stream.Drawn, bool) {
	all := p.client.AppendDrawn(nil, 1)
	if at := slices.IndexFunc(all, func(d stream.Drawn) bool { return d.Body.ID() == b.ID() }); at >= 0 {
		return all[at], true
	}
	return stream.Drawn{}, false
}

// gap returns the most that a corner of a body's bounds differs between two poses.
func gap(b physics.Body, one, other geom.Pose) (most float64) {
	for _, corner := range b.Shape().Bounds(geom.Pose{}).Corners() {
		most = math.Max(most, one.Apply(corner).Dist(other.Apply(corner)))
	}
	return most
}

// agree checks that a client has the server's bodies and joints and no others, and each body that it sees where it is.
func agree(t *testing.T, w *physics.World, p *player) {
	t.Helper()
	if got, want := p.client.World().BodyCount(), w.BodyCount(); got != want {
		t.Errorf("the client has %d bodies, and the server %d", got, want)
	}
	for b := range w.Bodies() {
		twin := p.mirrored(b)
		switch {
		case !twin.Valid():
			t.Errorf("the client lacks body %d, %q", b.ID(), b.Name())
		case twin.Name() != b.Name() || twin.Motion() != b.Motion() || twin.Mass() != b.Mass() || twin.Shape().Digest() != b.Shape().Digest():
			t.Errorf("body %q is %q on the client, or has another motion, mass or shape", b.Name(), twin.Name())
		case p.client.Hidden(twin):
			if p.view.Sees == nil && (p.view.Radius == 0 || b.CenterOfMass().Dist(p.view.Center) < p.view.Radius) {
				t.Errorf("body %q is in view, and hidden", b.Name())
			}
		case gap(b, b.Pose(), twin.Pose()) > 0.003 || twin.UserData() != b.UserData() || twin.Options().Sensor != b.Options().Sensor:
			t.Errorf("body %q is at %v on the client and %v on the server, or has other settings", b.Name(), twin.Pose(), b.Pose())
		}
	}
	joints := func(w *physics.World) (ids []physics.JointID) {
		for j := range w.Joints() {
			ids = append(ids, j.ID())
		}
		slices.Sort(ids)
		return ids
	}
	if got, want := joints(p.client.World()), joints(w); !slices.Equal(got, want) {
		t.Errorf("the client has the joints %v, and the server %v", got, want)
	}
}
