package main

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/vehicle"
)

// What a page predicts is written again in page/rules.js. Where the two differ, the server wins.
const (
	walkSpeed, jumpSpeed, rocketSpeed = 6, 5, 30
	muzzleHeight                      = 1.5
	// A page fires every 30 ticks. Its inputs may bunch up on the way, so the server allows a little less.
	reloadTicks, rocketTicks = 20, 3 * ticksPerSecond
)

var rocketShape = shape.Must(shape.Sphere(0.15))

// An input is what a player does in one tick.
type input struct {
	// ahead and left are from -1 to 1, and aim has length one.
	ahead, left       float64
	aim               geom.Vec3
	jump, fire, board bool
}

// readInput trusts nothing: whatever the bytes are, the input is one that a player could have made.
func readInput(data []byte) (in input, ok bool) {
	var sent struct {
		Ahead, Left       int8
		X, Y, Z           int16
		Jump, Fire, Board bool
	}
	if size, err := binary.Decode(data, binary.LittleEndian, &sent); err != nil || size != len(data) || sent.X == 0 && sent.Z == 0 {
		return input{}, false
	}
	return input{
		ahead: float64(min(max(sent.Ahead, -1), 1)), left: float64(min(max(sent.Left, -1), 1)),
		aim:  geom.Vec3{X: float64(sent.X), Y: float64(sent.Y), Z: float64(sent.Z)}.Unit(),
		jump: sent.Jump, fire: sent.Fire, board: sent.Board,
	}, true
}

func (g *game) play(p *player, in input) error {
	err, now := steer(p.avatar, in), g.world.Steps()
	if in.fire && now >= p.reloadAt {
		p.reloadAt, err = now+reloadTicks, errors.Join(err, p.fire(in.aim))
	}
	if in.board && now >= p.boardAt {
		p.boardAt, err = now+reloadTicks, errors.Join(err, p.board())
	}
	return err
}

func steer(avatar physics.Body, in input) error {
	if car, ok := vehicle.Of(avatar); ok {
		controls := vehicle.Controls{Throttle: in.ahead, Steer: in.left}
		if in.jump {
			controls.Brake = 1
		}
		return car.Drive(controls)
	}
	walker, _ := character.Of(avatar)
	ahead := geom.Vec3{X: in.aim.X, Z: in.aim.Z}.Unit()
	err := walker.Walk(ahead.Scale(in.ahead).AddScaled(geom.Vec3{X: ahead.Z, Z: -ahead.X}, in.left).Unit().Scale(walkSpeed))
	if in.jump {
		err = errors.Join(err, walker.Jump(jumpSpeed))
	}
	return err
}

type rocket struct {
	body    physics.Body
	spentAt uint64
}

func (p *player) fire(aim geom.Vec3) error {
	w := p.avatar.World()
	body, err := w.Add(rocketShape, &physics.BodyOptions{
		Name: "rocket", Position: p.avatar.Pose().Position.Add(geom.Vec3{Y: muzzleHeight}), Velocity: aim.Scale(rocketSpeed),
		Mass: 2, GravityScale: new(0.0), UserData: p.place,
	})
	if err != nil {
		return err
	}
	p.rockets = append(p.rockets, rocket{body, w.Steps() + rocketTicks})
	return w.Ignore(body, p.avatar, true)
}

// The rest is not predicted: a page learns of it from the server.

// burstRockets sets off those that have struck something, and removes those that have flown their time.
func (g *game) burstRockets() (err error) {
	for _, p := range g.players {
		p.rockets = slices.DeleteFunc(p.rockets, func(r rocket) bool {
			hits := g.world.Events().Hits
			i := slices.IndexFunc(hits, func(h physics.Hit) bool { return h.A == r.body || h.B == r.body })
			if i < 0 && g.world.Steps() < r.spentAt {
				return false
			}
			if err = errors.Join(err, g.world.Remove(r.body)); i >= 0 {
				err = errors.Join(err, g.explode(p, hits[i]))
			}
			return true
		})
	}
	return err
}

// explode knocks a hole in what was struck, and throws what is loose nearby.
func (g *game) explode(by *player, hit physics.Hit) (err error) {
	for _, struck := range []physics.Body{hit.A, hit.B} {
		if destruct.Breakable(struck) {
			g.lastShot = by.place
			_, err = destruct.Shatter(struck, hit.Point)
		}
	}
	_, fault := destruct.Explode(g.world, hit.Point, &destruct.Blast{Radius: 3, Impulse: 900})
	return errors.Join(err, fault)
}

// board gets out of a car, or into a free one that is near.
func (p *player) board() error {
	w, at := p.avatar.World(), p.avatar.Pose().Position
	if _, driving := vehicle.Of(p.avatar); driving {
		return errors.Join(p.vacate(), p.spawn(w, at.Add(geom.Vec3{Y: 1.2})))
	}
	for car := range vehicle.All(w) {
		body, pose := car.Body(), car.Body().Pose()
		if body.UserData() != 0 || pose.Position.Dist(at) > 4 {
			continue
		}
		err := p.vacate()
		if up := pose.Rotation.Rotate(geom.Vec3{Y: 1}); up.Y < 0.5 { // it has rolled over
			err = errors.Join(err, body.SetPose(geom.Pose{Position: pose.Position.Add(geom.Vec3{Y: 1})}))
		}
		p.avatar = body
		return errors.Join(err, body.SetUserData(p.place))
	}
	return nil
}

// vacate parks the player's car, or removes its character.
func (p *player) vacate() error {
	if car, ok := vehicle.Of(p.avatar); ok {
		return errors.Join(car.Drive(vehicle.Controls{Brake: 1}), p.avatar.SetUserData(0))
	}
	return p.avatar.World().Remove(p.avatar)
}
