package stream

import "slices"

// An inputQueue holds a client's inputs until the server plays them, one to a step. Each time that it runs dry it is
// one longer from then on, so it grows to cover the network's jitter. What proves to be spare is played off.
type inputQueue struct {
	waiting [][]byte
	// received is the number of the last input that came, which is the last one waiting if any is.
	received uint64
	// spare is the fewest that were left waiting in the steps since the last review.
	spare, steps int
	// surplus is how many more to play, one to a step.
	surplus int
}

const (
	// reviewSteps is how long a queue must have had inputs to spare before it is shortened.
	reviewSteps = 120
	// A queue over longestQueue comes from a stall, not from jitter, and is played at once.
	longestQueue = 30
)

func (q *inputQueue) played() uint64 { return q.received - uint64(len(q.waiting)) }

// add takes inputs that are numbered from first. There is a gap before them only if the client has given up on some.
func (q *inputQueue) add(first uint64, inputs [][]byte) {
	for i, input := range inputs {
		if number := first + uint64(i); number > q.received && len(q.waiting) < mostInputs {
			q.waiting, q.received = append(q.waiting, slices.Clone(input)), number
		}
	}
}

func (q *inputQueue) next() [][]byte {
	count := 1
	if len(q.waiting) > longestQueue {
		count, q.surplus = len(q.waiting)-1, 0
	} else if q.surplus > 0 {
		count, q.surplus = 2, q.surplus-1
	}
	count = min(count, len(q.waiting))
	due := q.waiting[:count:count]
	q.waiting = q.waiting[count:]
	if q.steps++; q.steps == 1 || len(q.waiting) < q.spare {
		q.spare = len(q.waiting)
	}
	if q.steps == reviewSteps {
		q.steps, q.surplus = 0, q.spare-1
	}
	return due
}
