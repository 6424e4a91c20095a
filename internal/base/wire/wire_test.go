package wire

import (
	"math"
	"slices"
	"strings"
	"testing"
)

type oldRow struct {
	Count int16
	At    [2]struct{ X float32 }
	Mass  float64
	Alive bool
}

type newRow struct {
	Alive  bool
	Weight float64 `wire:"Mass"`
	Added  uint32
	Count  int16
	At     [2]struct{ X float32 }
	Cache  *int `wire:"-"`
}

func TestTableOutlivesItsType(t *testing.T) {
	var w Writer
	at := [2]struct{ X float32 }{{1}, {-2.5}}
	WriteTable(&w, []oldRow{{-3, at, 0.1, true}, {}})
	w.Int(-77)
	r := Reader{Data: w.Data}
	rows := ReadTable[newRow](&r)
	if want := []newRow{{Alive: true, Weight: 0.1, Count: -3, At: at}, {}}; !slices.Equal(rows, want) || r.Int() != -77 || r.Err() != nil {
		t.Errorf("read %v, %v", rows, r.Err())
	}
}

func TestBadTablesAreRefused(t *testing.T) {
	var newer, notANumber, whole Writer
	WriteTable(&newer, []newRow{{}})
	WriteTable(&notANumber, []oldRow{{Mass: math.NaN()}})
	for want, data := range map[string][]byte{"Added": newer.Data, "impossible .Mass": notANumber.Data} {
		r := Reader{Data: data}
		if ReadTable[oldRow](&r); r.Err() == nil || !strings.Contains(r.Err().Error(), want) {
			t.Errorf("error %v does not name %s", r.Err(), want)
		}
	}
	WriteTable(&whole, make([]oldRow, 3))
	for size := range whole.Data {
		r := Reader{Data: whole.Data[:size]}
		if ReadTable[oldRow](&r); r.Err() == nil {
			t.Errorf("the first %d bytes were accepted", size)
		}
	}
}

func TestHashDependsOnOrderButNotOnTheSignOfZero(t *testing.T) {
	sum := func(values ...float64) uint64 {
		var h Hash
		for _, v := range values {
			h.Float(v)
		}
		return h.Sum()
	}
	if sum(1, 2) == sum(2, 1) || sum(0) == sum(0, 0) || sum(-1, -2) == sum(1, 2) || sum(0) != sum(math.Copysign(0, -1)) {
		t.Error("wrong collision")
	}
}
