package stream

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/vehicle"
)

// fill sets every field to something other than zero.
func fill(v reflect.Value, next *int) {
	switch *next = *next%100 + 1; {
	case !v.CanSet():
	case v.CanFloat():
		v.SetFloat(float64(*next) / 128)
	case v.CanInt():
		v.SetInt(int64(*next))
	case v.CanUint():
		v.SetUint(uint64(*next))
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.String:
		v.SetString("text")
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), next)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), next)
		}
	default:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		}
		for i := range v.Len() {
			fill(v.Index(i), next)
		}
	}
}

func crosses[T any](t *testing.T, code func(*fieldCoder, *T), sentElsewhere ...string) {
	t.Helper()
	var sent, got T
	var c fieldCoder
	fill(reflect.ValueOf(&sent).Elem(), new(0))
	code(&c, &sent)
	code(&fieldCoder{reader: &wire.Reader{Data: c.Data}}, &got)
	if diff := cmp.Diff(sent, got, cmpopts.IgnoreFields(sent, sentElsewhere...)); diff != "" {
		t.Errorf("fields.go does not send all of %T:\n%s", sent, diff)
	}
}

func TestEverySettingIsSent(t *testing.T) {
	crosses[body.Settings](t, (*fieldCoder).bodySettings)
	crosses[body.Water](t, (*fieldCoder).water)
	crosses[joint.Settings](t, (*fieldCoder).jointSettings)
	crosses[vehicle.Options](t, (*fieldCoder).vehicle)
	crosses[character.Options](t, (*fieldCoder).character, "Name", "ID", "Local", "Position", "Rotation", "Layers", "Mask", "UserData")
	crosses[destruct.Options](t, (*fieldCoder).breaking)
}

func TestAllOfACharacterAndAVehicleIsSent(t *testing.T) {
	const step = 1.0 / 8192
	var walker, walkerGot character.State
	var car vehicle.State
	fill(reflect.ValueOf(&walker).Elem(), new(0))
	fill(reflect.ValueOf(&car).Elem(), new(0))
	c := extrasCoder{steps: steps{step, step, step, step, step}}
	c.character(&walker)
	c.vehicle(&car, true)
	carGot := vehicle.State{Body: car.Body, Wheels: make([]vehicle.WheelState, 2)}
	c.reading, walkerGot.Body = true, walker.Body
	c.character(&walkerGot)
	c.vehicle(&carGot, false)
	if diff := cmp.Diff(walker, walkerGot) + cmp.Diff(car, carGot); diff != "" {
		t.Errorf("steered.go does not send all of a state:\n%s", diff)
	}
}

func TestAnyStateCrossesExactlyAgainstAnyBaseline(t *testing.T) {
	dice, g := rand.New(rand.NewPCG(1, 2)), grid{precision: 1e-3, timestep: 1.0 / 60}
	number := func() int64 { return int64(dice.Uint64()) >> dice.IntN(65) }
	some := func() *state {
		if dice.IntN(10) == 0 {
			return outOfView
		}
		s := &state{flags: flags{asleep: dice.IntN(2) == 0, own: dice.IntN(8) == 0}, extras: []int64{300, number(), 0, number()}[:3+dice.IntN(2)]}
		for _, v := range []*vector{&s.position, &s.velocity, &s.spin, &s.rotation} {
			*v = vector{number(), number(), number()}
		}
		s.largest = uint8(dice.IntN(4))
		return s
	}
	for range 3000 {
		s, base, age := some(), some(), dice.Uint64N(100)
		var c bitCoder
		g.code(&c, *s, base, age, &widths{usual: 4})
		from := bitCoder{data: c.data, reading: true}
		if got := g.code(&from, state{}, base, age, &widths{usual: 4}); !got.equal(s) || from.at != c.at {
			t.Fatalf("%+v against %+v comes out as %+v", s, base, got)
		}
	}
}

func TestSpansHoldJustTheBytesAdded(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		var set spans
		var want, got [64]bool
		for range 8 {
			from := dice.Uint64N(56)
			next := span{from, from + dice.Uint64N(8)}
			for set.add(next); from < next.to; from++ {
				want[from] = true
			}
		}
		for i, s := range set {
			for at := s.from; at < s.to && (i == 0 || set[i-1].to < s.from); at++ {
				got[at] = true
			}
		}
		if got != want {
			t.Fatalf("%v should hold %v", set, want)
		}
	}
}
