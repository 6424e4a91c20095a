package viewer

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/coder/websocket"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
)

const (
	maxCommandSize = 64 << 10
	// maxUploadSize is for the files of one drop together, and maxUploadList for their names.
	maxUploadSize   = 128 << 20
	maxUploadList   = 1 << 20
	maxDroppedFiles = 2000
	// waitingCommands is how many are read ahead of the stage. Past it the page is made to wait.
	waitingCommands = 32
	// framesInFlight is how many the page may have been sent and not yet drawn.
	framesInFlight = 2
)

// A command is a text message from the page. Do says which other fields it has.
type command struct {
	Do    string  `json:"do"`
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	// Origin and Direction are the pointer's ray, or for steering the keys and the camera's heading.
	Origin    [3]float64 `json:"origin"`
	Direction [3]float64 `json:"direction"`
	Keys      [2]float64 `json:"keys"`
	Memory    memory     `json:"memory"`

	files []stage.File
}

func vector(v [3]float64) geom.Vec3 { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }

func (c *command) ray() geom.Ray {
	return geom.Ray{Origin: vector(c.Origin), Direction: vector(c.Direction).Unit()}
}

// runTab serves one socket until either end closes it. Reading and writing have goroutines of their own,
// so that the stage never waits for the page.
func runTab(ctx context.Context, conn *websocket.Conn, file *Source) {
	ctx, cancel := context.WithCancel(ctx)
	commands, frames := make(chan command, waitingCommands), make(chan []byte, framesInFlight)
	var helpers sync.WaitGroup
	helpers.Go(func() {
		defer cancel()
		readCommands(ctx, conn, commands)
	})
	helpers.Go(func() {
		defer cancel()
		for frame := range frames {
			if conn.Write(ctx, websocket.MessageBinary, frame) != nil {
				return
			}
		}
	})
	newTab(ctx, file, frames).run(commands)
	cancel()
	close(frames)
	helpers.Wait()
}

func readCommands(ctx context.Context, conn *websocket.Conn, commands chan<- command) {
	conn.SetReadLimit(-1) // readCommand has a limit for each kind of message.
	for {
		kind, message, err := conn.Reader(ctx)
		if err != nil {
			return
		}
		c, err := readCommand(kind, message)
		if err != nil {
			status := websocket.StatusInvalidFramePayloadData
			if errors.Is(err, errTooLarge) {
				status = websocket.StatusMessageTooBig
			}
			conn.Close(status, err.Error())
			return
		}
		select {
		case commands <- c:
		case <-ctx.Done():
			return
		}
	}
}

// These are short enough to be the reason for closing a socket.
var (
	errTooLarge  = errors.New("the message is over the limit")
	errMalformed = errors.New("the message is malformed")
)

func readCommand(kind websocket.MessageType, message io.Reader) (c command, err error) {
	if kind == websocket.MessageBinary {
		c.Do = "upload"
		c.files, err = readUpload(message)
		return c, err
	}
	text, err := io.ReadAll(io.LimitReader(message, maxCommandSize+1))
	if len(text) > maxCommandSize {
		return c, fmt.Errorf("%w of %d bytes for a command", errTooLarge, maxCommandSize)
	}
	if err != nil || json.Unmarshal(text, &c) != nil {
		return c, errMalformed
	}
	return c, nil
}

// readUpload reads the length of a JSON list of names and sizes, the list, and the files.
func readUpload(message io.Reader) ([]stage.File, error) {
	var length uint32
	if binary.Read(message, binary.LittleEndian, &length) != nil {
		return nil, errMalformed
	}
	if length > maxUploadList {
		return nil, fmt.Errorf("%w of %d bytes for the names of files", errTooLarge, maxUploadList)
	}
	var list []struct {
		Name string `json:"name"`
		Size uint64 `json:"size"`
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(message, text); err != nil || json.Unmarshal(text, &list) != nil || len(list) == 0 {
		return nil, errMalformed
	}
	var total uint64
	for _, entry := range list {
		if total += min(entry.Size, maxUploadSize+1); total > maxUploadSize {
			return nil, fmt.Errorf("%w of %d MiB for dropped files", errTooLarge, maxUploadSize>>20)
		}
	}
	files := make([]stage.File, len(list))
	for i, entry := range list {
		files[i] = stage.File{Name: entry.Name, Data: make([]byte, entry.Size)}
		if _, err := io.ReadFull(message, files[i].Data); err != nil {
			return nil, errMalformed
		}
	}
	if rest, err := io.ReadAll(io.LimitReader(message, 1)); err != nil || len(rest) > 0 {
		return nil, errMalformed
	}
	return files, nil
}
