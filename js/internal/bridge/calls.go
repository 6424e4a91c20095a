//go:build wasip1

package bridge

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"weak"
)

// Calls are the functions that JavaScript calls by number. Each reads its arguments and writes its results.
var Calls []func()

// A Sentinel is an error that JavaScript can tell by its code.
type Sentinel struct {
	Code string
	Err  error
}

// Sentinels are the exported errors of the bound packages.
var Sentinels []Sentinel

// Check ends the current call with err, unless that is nil.
//
//go:noinline
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Yield lets the collector and the cleanups have their turn, as nothing preempts here. A collection that
// began would otherwise last, with its write barriers, for as long as steps allocate nothing.
func Yield() { runtime.Gosched() }

// run makes a call whose arguments are the words from start to end. The results follow
// them or, if the call failed, a code and a message do.
func run(index, start, end int) (ok bool) {
	outer := at
	defer func() {
		if !ok {
			at = end
			writeFault(recover())
		}
		at = outer
	}()
	at = start
	Calls[index]()
	return true
}

func writeFault(fault any) {
	err, _ := fault.(error)
	code, message := "", fmt.Sprint(fault)
	for _, s := range Sentinels {
		// A getter has no error to return, so it panics with the text of one.
		if errors.Is(err, s.Err) || err == nil && strings.HasSuffix(message, s.Err.Error()) {
			code = s.Code
			break
		}
	}
	WriteText(code)
	WriteText(message)
}

// A Callback is a JavaScript function.
type Callback struct {
	id int32
	_  *byte // keeps it from sharing an allocation, and so a lifetime, with its neighbours
}

type watched struct {
	id       int32
	callback weak.Pointer[Callback]
}

var (
	callbacks []watched
	weedAt    int
)

// ReadCallback reads a function, which JavaScript keeps for as long as Go does.
func ReadCallback() *Callback {
	if len(callbacks) >= weedAt {
		callbacks = slices.DeleteFunc(callbacks, func(w watched) bool {
			dead := w.callback.Value() == nil
			if dead {
				forget(w.id)
			}
			return dead
		})
		weedAt = 2*len(callbacks) + 64
	}
	c := &Callback{id: int32(ReadCount())}
	callbacks = append(callbacks, watched{c.id, weak.Make(c)})
	return c
}

// Call writes the arguments, calls the function and reads its results. If the function throws, the
// results are not read: Go's own work goes on to its end, and JavaScript then throws the exception again.
func (c *Callback) Call(write, read func()) {
	start := at
	write()
	if invoke(c.id, int32(start)) {
		read()
	}
	at = start
}
