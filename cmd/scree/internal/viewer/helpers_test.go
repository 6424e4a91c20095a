package viewer

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
)

// patience is how long a test waits for what should come at once. It is long for the sake of busy machines.
const patience = 60 * time.Second

// boxOBJ is a closed box of 2 by 3 by 4.
const boxOBJ = `v 0 0 0
v 2 0 0
v 2 3 0
v 0 3 0
v 0 0 4
v 2 0 4
v 2 3 4
v 0 3 4
f 1 4 3 2
f 5 6 7 8
f 1 2 6 5
f 2 3 7 6
f 3 4 8 7
f 4 1 5 8
`

// cubeScene has weightless cubes in a row, the first of them at the origin.
func cubeScene(names ...string) string {
	var bodies []string
	for i, name := range names {
		bodies = append(bodies, fmt.Sprintf(`{"name": %q, "shape": "cube", "position": [%d, 0, 0], "locked": ["turnX", "turnY", "turnZ"]}`, name, 2*i))
	}
	return `{"gravity": [0, 0, 0], "shapes": {"cube": {"type": "box", "halfExtents": [0.5, 0.5, 0.5]}}, "bodies": [` + strings.Join(bodies, ",") + `]}`
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// serve starts a server, of the file at path if that is not empty. It returns its host, and a way to stop it early.
func serve(t *testing.T, path string) (host string, stop func()) {
	t.Helper()
	return serveOn(t, 0, path)
}

func serveOn(t *testing.T, port int, path string) (host string, stop func()) {
	t.Helper()
	var file *Source
	var err error
	if path != "" {
		file, err = Open(t.Context(), path, Options{})
		check(t, err)
	}
	listener, err := Listen(port)
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := Serve(ctx, listener, file); err != nil {
			t.Errorf("Serve: %v", err)
		}
	}()
	stop = func() {
		cancel()
		select {
		case <-ended:
		case <-time.After(patience):
			t.Error("Serve did not return")
		}
	}
	t.Cleanup(stop)
	return listener.Addr().String(), stop
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw %s", what)
		}
	}
}

// A client plays the page's part on a socket.
type client struct {
	t    *testing.T
	ctx  context.Context
	conn *websocket.Conn
	sent int
}

// seenFrame is what tests read of a frame.
type seenFrame struct {
	Status   status
	Busy     string
	Clock    stage.Clock
	Controls []stage.Control
	Readouts []struct{ Name, Value string }
}

func (f *seenFrame) figure(name string) string {
	for _, readout := range f.Readouts {
		if readout.Name == name {
			return readout.Value
		}
	}
	return ""
}

func connect(t *testing.T, host string) *client {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	conn, _, err := websocket.Dial(ctx, "ws://"+host+"/socket", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"http://" + host}}})
	check(t, err)
	conn.SetReadLimit(-1)
	c := &client{t: t, ctx: ctx, conn: conn}
	t.Cleanup(c.hangUp)
	return c
}

func (c *client) hangUp() { _ = c.conn.CloseNow() }

func (c *client) send(format string, values ...any) {
	c.t.Helper()
	if !strings.Contains(format, "drawn") {
		c.sent++
	}
	check(c.t, c.conn.Write(c.ctx, websocket.MessageText, fmt.Appendf(nil, format, values...)))
}

func uploadMessage(list, content string) []byte {
	return append(binary.LittleEndian.AppendUint32(nil, uint32(len(list))), list+content...)
}

// drop takes names and contents in turn, opens the first, and returns what came of it.
func (c *client) drop(files ...string) *seenFrame {
	c.t.Helper()
	var list []string
	var content string
	for i := 0; i < len(files); i += 2 {
		list, content = append(list, fmt.Sprintf(`{"name":%q,"size":%d}`, files[i], len(files[i+1]))), content+files[i+1]
	}
	check(c.t, c.conn.Write(c.ctx, websocket.MessageBinary, uploadMessage("["+strings.Join(list, ",")+"]", content)))
	c.sent++
	frame := c.outcome()
	if frame.Status.Uploaded == "" {
		return frame
	}
	c.send(`{"do":"open","name":%q}`, frame.Status.Uploaded)
	return c.outcome()
}

// read returns the next frame, and does not say that it was drawn.
func (c *client) read() *seenFrame {
	c.t.Helper()
	_, message, err := c.conn.Read(c.ctx)
	check(c.t, err)
	frame := &seenFrame{}
	check(c.t, json.Unmarshal(message[4:4+binary.LittleEndian.Uint32(message)], frame))
	return frame
}

func (c *client) until(holds func(*seenFrame) bool) *seenFrame {
	c.t.Helper()
	for {
		frame := c.read()
		c.send(`{"do":"drawn"}`)
		if holds(frame) {
			return frame
		}
	}
}

// outcome waits for the answer to all that was sent.
func (c *client) outcome() *seenFrame {
	c.t.Helper()
	return c.until(func(f *seenFrame) bool { return f.Status.Obeyed == c.sent && f.Busy == "" })
}

func (c *client) open(id string) {
	c.t.Helper()
	c.send(`{"do":"open","name":%q}`, id)
	if frame := c.outcome(); frame.Status.Error != "" {
		c.t.Fatalf("opening %s: %s", id, frame.Status.Error)
	}
}

// closing reads until the server closes the socket, and returns why it did.
func (c *client) closing() error {
	for {
		if _, _, err := c.conn.Read(c.ctx); err != nil {
			return err
		}
	}
}
