package physics

import (
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/stored"
)

// SetGameState gives the world a copy of some bytes of your own, such as scores and timers. They are saved,
// restored, hashed and compared with it. For state that steps by itself, write an [Extension].
func (w *World) SetGameState(data []byte) { w.Extend(gameKind).(*game).state = gameState(data) }

// AppendGameState appends what [World.SetGameState] was given, or what a snapshot held.
func (w *World) AppendGameState(dst []byte) []byte {
	if g, ok := w.FindExtension(gameKind).(*game); ok {
		return append(dst, g.state...)
	}
	return dst
}

var gameKind = RegisterExtension(&ExtensionKind{
	Name:   "game",
	New:    func(*World) Extension { return &game{} },
	Decode: func(d *Decoder) ExtensionState { return gameState(stored.Reading(d).Data) },
})

type (
	game      struct{ state gameState }
	gameState string
)

func (*game) BeforeStep(float64) error { return nil }
func (*game) AfterStep(float64) error  { return nil }

func (g *game) Save() ExtensionState {
	if g.state == "" {
		return nil
	}
	return g.state
}

func (g *game) Restore(saved ExtensionState) { g.state, _ = saved.(gameState) }

func (g *game) Hash(h *Hash) {
	if g.state != "" {
		(*wire.Hash)(h).Text(string(g.state))
	}
}

// Encode writes no length, so that a [Difference] counts the bytes as the game does.
func (s gameState) Encode(e *Encoder) {
	to := stored.Writing(e)
	to.Data = append(to.Data, s...)
}
