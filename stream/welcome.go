package stream

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

const welcomeMagic = "scree stream\n"

// A welcome is what a client starts from. It is sent after the magic bytes and the version, and is sealed.
type welcome struct {
	grid
	// serial tells apart the clients that join at one step, and so their keys.
	serial uint64
	step   uint64
	// Each body that can move has a number, which is short where an id may not be. Both ends count them up as such
	// bodies come, and numbered is the last.
	numbered uint64
	bodies   []numberedBody
	snapshot []byte
}

type numberedBody struct {
	number uint64
	id     physics.BodyID
}

func (w *welcome) code(c *fieldCoder) {
	c.numbers(&w.precision, &w.timestep)
	c.vectors(&w.gravity)
	whole(c, &w.serial, &w.step, &w.numbered)
	list(c, &w.bodies, 2, func(b *numberedBody) {
		whole(c, &b.number)
		whole(c, &b.id)
	})
	c.bytes(&w.snapshot)
}

func (w *welcome) marshal() []byte {
	var c fieldCoder
	c.Data = append(c.Data, welcomeMagic...)
	c.Uint(version)
	w.code(&c)
	return seal(c.Data, 0, 0)
}

func unmarshalWelcome(data []byte) (*welcome, error) {
	if !bytes.HasPrefix(data, []byte(welcomeMagic)) {
		return nil, errors.New("it is not a welcome to a scree stream")
	}
	r, w := unseal(data, 0, math.MaxInt32), &welcome{}
	r.Data = bytes.TrimPrefix(r.Data, []byte(welcomeMagic))
	if found := r.Uint(); found != version {
		r.Fail("it has version %d, and this program reads %d", found, version)
	}
	w.code(&fieldCoder{reader: r})
	last := uint64(0)
	for _, b := range w.bodies {
		if b.number <= last || b.number > w.numbered {
			r.Fail("the number of body %d is out of order", b.id)
		}
		last = b.number
	}
	if len(r.Data) > 0 || max(w.step, w.numbered) > 1<<53 {
		r.Fail("its counts make no sense")
	}
	if err := cmp.Or(r.Err(), w.check()); err != nil {
		return nil, fmt.Errorf("the welcome is refused: %w", err)
	}
	return w, nil
}

func (g *grid) check() error {
	return cmp.Or(
		limits.CheckNumber("the precision", g.precision, 1e-6, 1),
		limits.CheckNumber("the timestep", g.timestep, limits.MinStep, limits.MaxStep),
		limits.CheckVector("gravity", g.gravity, limits.MaxSpeed),
	)
}
