package main

import (
	"errors"
	"slices"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/stream"
)

const (
	ticksPerSecond = 60
	ticksPerPacket = 2
	// A fallen tower is rebuilt after so many ticks.
	interval = 12 * ticksPerSecond
)

// There is a place for one player of each colour. A body's user data is its player's place, from 1.
var colors = [...]string{"Red", "Blue", "Green", "Yellow", "Purple", "Orange"}

type game struct {
	world   *physics.World
	stream  *stream.Server
	players []*player
	// lastShot is the place of the player whose rocket last struck the tower, and fellAt the step at which that fell, or zero.
	lastShot, fellAt uint64
}

type player struct {
	place uint64
	peer  *stream.Peer
	// outbox has the welcome, and then the packets.
	outbox chan []byte
	// avatar is its character, or the car that it drives.
	avatar   physics.Body
	rockets  []rocket
	reloadAt uint64
	boardAt  uint64
}

func newGame() (*game, error) {
	g := &game{world: physics.NewWorld(nil)}
	var err error
	// A WebSocket is not held to the size of a datagram.
	g.stream, err = stream.NewServer(g.world, &stream.ServerOptions{Timestep: 1.0 / ticksPerSecond, PacketSize: 4000})
	return g, errors.Join(err, buildGrounds(g.world), buildTower(g.world))
}

func (g *game) join() (*player, error) {
	p := &player{place: 1, outbox: make(chan []byte, 16)}
	for slices.ContainsFunc(g.players, func(other *player) bool { return other.place == p.place }) {
		p.place++
	}
	if p.place > uint64(len(colors)) {
		return nil, errors.New("the arena is full")
	}
	peer, welcome, err := g.stream.Join()
	if err != nil {
		return nil, err
	}
	p.peer, g.players = peer, append(g.players, p)
	p.outbox <- welcome
	g.tell(colors[p.place-1] + " has joined.")
	return p, p.spawn(g.world, entrance(p.place))
}

func (g *game) leave(p *player) (err error) {
	g.players = slices.DeleteFunc(g.players, func(other *player) bool { return other == p })
	p.peer.Leave()
	close(p.outbox)
	g.tell(colors[p.place-1] + " has left.")
	for _, r := range p.rockets {
		err = errors.Join(err, g.world.Remove(r.body))
	}
	return errors.Join(err, p.vacate())
}

func (p *player) spawn(w *physics.World, at geom.Vec3) error {
	walker, err := character.Add(w, &character.Options{Name: "player", Position: at, Radius: 0.35, Height: 1.8, Acceleration: 40, UserData: p.place})
	p.avatar = walker.Body()
	return err
}

// tell leaves a client that is too far behind to be dropped by send.
func (g *game) tell(news string) {
	for _, p := range g.players {
		_ = p.peer.Send([]byte(news))
	}
}

func (g *game) tick() (err error) {
	if len(g.players) == 0 {
		return nil
	}
	for _, p := range g.players {
		for _, data := range p.peer.Inputs() {
			if in, ok := readInput(data); ok {
				err = errors.Join(err, g.play(p, in))
			}
		}
	}
	err = errors.Join(err, g.world.Step(1.0/ticksPerSecond), g.burstRockets(), g.referee())
	if g.world.Steps()%ticksPerPacket == 0 {
		err = errors.Join(err, g.send())
	}
	return err
}

func (g *game) send() error {
	err := g.stream.Record()
	for _, p := range g.players {
		// A client that cannot keep up misses packets, as it might on any network. One that is lost for good hears no more.
		if len(p.outbox) == cap(p.outbox) {
			continue
		}
		view := stream.View{Center: p.avatar.Pose().Position, Own: []physics.Body{p.avatar}}
		for _, r := range p.rockets {
			view.Own = append(view.Own, r.body)
		}
		if packet, fault := p.peer.AppendPacket(nil, &view); fault == nil {
			p.outbox <- packet
		}
	}
	return err
}

// referee calls the fall of the tower, and later rebuilds it.
func (g *game) referee() error {
	switch now := g.world.Steps(); {
	case g.fellAt == 0 && !towerStands(g.world):
		g.fellAt = now
		if g.lastShot == 0 {
			g.tell("The tower has fallen!")
		} else {
			g.tell(colors[g.lastShot-1] + " brought the tower down!")
		}
	case g.fellAt != 0 && now >= g.fellAt+interval:
		g.fellAt, g.lastShot = 0, 0
		g.tell("There is a new tower.")
		return buildTower(g.world)
	}
	return nil
}
