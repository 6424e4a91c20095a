package main

import (
	"context"
	"log"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/scree3d/scree/stream"
)

// A client is cut off if it is silent, or takes nothing, for so long. Its packets are read no faster than the pace.
const patience, pace = 30 * time.Second, 4 * time.Millisecond

// A server carries the game's packets over WebSockets.
type server struct {
	mu   sync.Mutex
	game *game
}

func newServer() (*server, error) {
	g, err := newGame()
	return &server{game: g}, err
}

func (s *server) locked(work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return work()
}

func (s *server) run(ctx context.Context) {
	for ticks := time.Tick(time.Second / ticksPerSecond); ctx.Err() == nil; <-ticks {
		if err := s.locked(s.game.tick); err != nil {
			log.Print(err)
		}
	}
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServer(http.Dir("page")))
	mux.Handle("GET /three/", http.StripPrefix("/three", http.FileServer(http.Dir("node_modules/three/build"))))
	mux.Handle("GET /scree/", http.StripPrefix("/scree", http.FileServer(http.Dir("node_modules/@scree3d/scree/dist"))))
	mux.HandleFunc("GET /play", s.play)
	return mux
}

// play is one player's whole visit. Accept refuses the pages of other sites.
func (s *server) play(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	hangUp := func() { _ = socket.CloseNow() } // it may be closed already
	defer hangUp()
	socket.SetReadLimit(stream.MaxReply)

	var p *player
	if err := s.locked(func() (err error) { p, err = s.game.join(); return err }); err != nil {
		_ = socket.Close(websocket.StatusTryAgainLater, err.Error())
		return
	}
	defer s.locked(func() error { return s.game.leave(p) }) //nolint:errcheck // there is nobody left to tell

	go func() {
		defer hangUp()
		for packet := range p.outbox {
			if patiently(r, func(ctx context.Context) error { return socket.Write(ctx, websocket.MessageBinary, packet) }) != nil {
				return
			}
		}
	}()
	for ticks := time.Tick(pace); ; <-ticks {
		var packet []byte
		if patiently(r, func(ctx context.Context) (err error) { _, packet, err = socket.Read(ctx); return err }) != nil {
			return
		}
		if s.locked(func() error { return p.peer.Receive(packet) }) != nil {
			_ = socket.Close(websocket.StatusPolicyViolation, "that was no packet of this game")
			return
		}
	}
}

func patiently(r *http.Request, wait func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	return wait(ctx)
}
