package stream

import (
	"errors"
	"fmt"
	"slices"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

// sentInputs is a client's inputs that the server has yet to play.
type sentInputs struct {
	waiting [][]byte
	// dropped is the number of the input before the first that waits, and received that of the last that the server has.
	dropped, received uint64
}

func (s *sentInputs) last() uint64 { return s.dropped + uint64(len(s.waiting)) }

func (s *sentInputs) add(input []byte) {
	if s.waiting = append(s.waiting, slices.Clone(input)); len(s.waiting) > mostInputs {
		s.waiting, s.dropped = s.waiting[1:], s.dropped+1
	}
}

// answer takes numbers that are at most the last.
func (s *sentInputs) answer(received, played uint64) {
	if s.received = received; played > s.dropped {
		s.waiting, s.dropped = s.waiting[played-s.dropped:], played
	}
}

func (s *sentInputs) unreceived() (first uint64, inputs [][]byte) {
	from := max(s.received, s.dropped)
	return from + 1, s.waiting[from-s.dropped:]
}

// predictor is the part of a client that runs ahead of the server.
type predictor struct {
	inputs     sentInputs
	history    *physics.History
	prediction *physics.Prediction
	// corrected says that the mirror has changed since the prediction was begun from it.
	corrected bool
	// owed counts the steps that this tick has yet to take.
	owed int

	// moves is what the tick's last step did to the bodies that are drawn in the present, and locals those that the mirror lacks.
	moves  map[physics.BodyID][2]geom.Pose
	locals []localPicture
}

type localPicture struct {
	body physics.Body
	picture
}

// Predict starts a tick, with the player's input for it: up to [MaxInput] bytes that mean what you like. Call it once for each
// [Client.Timestep] that passes, with nil if the player only watches.
//
// It returns the inputs to play. For each, do to [Client.Predicted] what the server does with an input, and call [Client.Step].
// That is only the new one, unless a packet has come. Then the prediction starts again from the server's word, and they
// are all that the server had yet to play.
func (c *Client) Predict(input []byte) (inputs [][]byte, err error) {
	switch {
	case c.fault != nil:
		return nil, c.fault
	case len(input) > MaxInput:
		return nil, fmt.Errorf("stream: the input has %d bytes, and the limit is %d", len(input), MaxInput)
	}
	afresh := c.corrected || c.owed > 0
	if afresh {
		if err := c.rewind(); err != nil {
			return nil, err
		}
	}
	c.inputs.add(input)
	if inputs = slices.Clip(c.inputs.waiting); !afresh {
		inputs = inputs[len(inputs)-1:]
	}
	c.owed = len(inputs)
	return inputs, nil
}

// A body that the player has touched stays predicted while it moves within nudgedReach metres. Its present and its past
// are the same once it has stopped, and before that it would be seen to slide back from one to the other.
const nudgedReach, mostNudged = 3, 8

func (c *Client) rewind() error {
	own := c.Own()
	chosen := own
	for _, r := range c.replicas {
		near := func(b physics.Body) bool { return b.Bounds().Grown(nudgedReach).Overlaps(r.body.Bounds()) }
		r.nudged = r.nudged && !r.own && r.body.Valid() && len(chosen) < len(own)+mostNudged &&
			len(r.trail) > 0 && !r.trail[len(r.trail)-1].still() && slices.ContainsFunc(own, near)
		if r.nudged {
			chosen = append(chosen, r.body)
		}
	}
	prediction, err := c.history.Rewind(c.world.Steps(), chosen...)
	if err != nil {
		return fmt.Errorf("stream: %w", err)
	}
	c.prediction, c.corrected = prediction, false
	return nil
}

// Predicted returns the world in which inputs are played. It has the client's own bodies and what is near them, under the ids
// that they have in the mirror. Look them up again after each [Client.Predict].
//
// A local body that you add to it, such as a grenade just thrown, is drawn, and is gone when the prediction starts
// again. The same input then adds it again, until the server has played that and sent the real one.
func (c *Client) Predicted() *physics.World { return c.prediction.World() }

// Step advances [Client.Predicted] by one of the inputs from [Client.Predict]. The last ends the tick.
func (c *Client) Step() error {
	if c.owed == 0 || c.corrected {
		return errors.New("stream: Step must follow Predict, once for each input, with no Receive between")
	}
	if c.owed--; c.owed > 0 {
		return c.prediction.Step(c.timestep)
	}
	clear(c.moves)
	for b := range c.Predicted().Bodies() {
		if b.Motion() != physics.Static {
			c.moves[b.ID()] = [2]geom.Pose{b.Pose()}
		}
	}
	err := c.prediction.Step(c.timestep)
	c.noteMoves()
	c.paint()
	return err
}

// noteMoves completes the moves of the bodies that are drawn in the present, and drops the others.
func (c *Client) noteMoves() {
	c.locals = c.locals[:0]
	for id, move := range c.moves {
		if b, exists := c.Predicted().Body(id); !exists || !c.inPresent(b) {
			delete(c.moves, id)
		} else {
			c.moves[id] = [2]geom.Pose{move[0], b.Pose()}
		}
	}
	for b := range c.Predicted().Bodies() {
		_, mirrored := c.world.Body(b.ID())
		if move, moved := c.moves[b.ID()]; moved && !mirrored {
			c.locals = append(c.locals, localPicture{b, picture{move[0], move[1], true}})
		}
	}
}

// inPresent reports whether a body of the prediction is drawn as it is there. What the player pushes or rides must be,
// or the two would overlap. Another's character is not, since it may turn at any moment.
func (c *Client) inPresent(b physics.Body) bool {
	r := c.byID[b.ID()]
	if r == nil || r.own {
		return true
	}
	_, walks := character.Of(r.body)
	r.nudged = c.prediction.Simulates(b.ID())
	return r.nudged || !walks && r.body.Motion() == physics.Kinematic
}

func (c *Client) predictedMove(r *replica) (before, after geom.Pose, predicted bool) {
	move, predicted := c.moves[r.body.ID()]
	return move[0], move[1], predicted
}
