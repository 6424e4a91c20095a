package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/scree3d/scree/internal/base/inputs"
	"github.com/scree3d/scree/physics"
)

// stateMark begins both a whole state and a lean one, which is a delta from the start of its scene.
const stateMark = "scree snapshot"

// readState reads what --save wrote. Start is the world of the scene at scenePath before its first step, or nil if there is no scene.
func readState(path string, start *physics.Snapshot, scenePath string) (*physics.Snapshot, error) {
	data, err := readStateBytes(path)
	if err != nil {
		return nil, err
	}
	// A file may unpack to more than a packet may, in proportion to its size.
	const leastLimit, mostGrowth = 1 << 30, 1000
	limit := min(leastLimit+mostGrowth*int64(len(data)), math.MaxInt)
	state, err := physics.UnmarshalDelta(start, data, &physics.SnapshotOptions{MaxBytes: limit})
	switch {
	case errors.Is(err, physics.ErrOtherBase) && start == nil:
		return nil, usagef("%s is a lean state, which leaves out what its scene gives: name that with --scene", path)
	case errors.Is(err, physics.ErrOtherBase):
		return nil, fmt.Errorf("%s was not saved from %s as it is now, or not by this version: %w", path, scenePath, err)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return state, nil
}

// readStateBytes looks at the first bytes before it reads on, since the wrong file may be huge or endless.
func readStateBytes(path string) ([]byte, error) {
	file, err := inputs.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := bufio.NewReader(file)
	if head, err := reader.Peek(len(stateMark)); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	} else if string(head) != stateMark {
		return nil, fmt.Errorf("%s: this is not a snapshot, such as simulate --save writes", path)
	}
	return io.ReadAll(reader)
}

// restore takes a world at the start of its scene.
func restore(world *physics.World, path, scenePath string) error {
	state, err := readState(path, world.Save(nil), scenePath)
	if err != nil {
		return err
	}
	if err := world.Restore(state); err != nil {
		return fmt.Errorf("%s was not saved from %s as it is now: %w", path, scenePath, err)
	}
	return nil
}

// marshalState returns the whole world, or what differs from a start that is not nil.
func marshalState(world *physics.World, start *physics.Snapshot) ([]byte, error) {
	if start == nil {
		return world.Save(nil).MarshalBinary()
	}
	return world.Save(nil).MarshalDelta(start, nil)
}
