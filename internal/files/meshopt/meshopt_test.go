package meshopt

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"slices"
	"testing"
)

// The streams are what meshoptimizer 1.3 makes of the values that the tests expect.
const (
	firstVersion  = "a0070002060a0e12161a1e22262a2e32363aff0000003e42464a048000000000000a0666666666666666666600000000000001080000000a0ddddddddddddddddddd000000000000000700a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0ff000000a0a0a0a00a0444644f446446f4191b64440000000000000000000000000000000000000000000000000000000000000000fa00e80300000000"
	secondVersion = "a1ab99ae0002060a0e12161a1e22262a2e32363a3e42464a0206666666666666660f0006060606020ddddddddddddddd0f000d0d0d0d00256f25fb2d67dd2b653fe52b5de72d7b25ef2500000000000000000000000000fa00e80300000000010142"
	triangles     = "e1f010feff6f1efe8ff00cff020202c60400d104007687566778a9866589689801690000"
	indices       = "d10004040002080408020804041a04b1090100050a04041c020e00000000"
	octahedral    = "a1aaaa0000000000000000000000000000ff7f2449ff7fff7f0000"
	quaternion    = "a1aaaa0000000000000000000000000000649300000000fd7f0000"
	exponential   = "a1aaaa0000000000000000000000000000800100f80000fcf80000"
	color         = "a1aa000000000000000000000000000000000000008033b4ff00"
)

type sample struct {
	stream        string
	count, stride int64
	mode, filter  string
}

var samples = []sample{
	{firstVersion, 20, 12, "ATTRIBUTES", ""}, {secondVersion, 20, 12, "ATTRIBUTES", "NONE"}, {triangles, 24, 2, "TRIANGLES", ""}, {indices, 24, 4, "INDICES", ""},
	{octahedral, 1, 8, "ATTRIBUTES", "OCTAHEDRAL"}, {quaternion, 1, 8, "ATTRIBUTES", "QUATERNION"}, {exponential, 1, 8, "ATTRIBUTES", "EXPONENTIAL"}, {color, 1, 4, "ATTRIBUTES", "COLOR"},
}

func (s sample) bytes() []byte {
	data, _ := hex.DecodeString(s.stream)
	return data
}

func decoded[T any](t *testing.T, s sample) []T {
	t.Helper()
	data, err := Decode(s.bytes(), s.count, s.stride, s.mode, s.filter)
	if err != nil {
		t.Fatal(err)
	}
	values := make([]T, len(data)/binary.Size(*new(T)))
	if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestAttributesOfBothVersions(t *testing.T) {
	var want []uint32
	for i := range uint32(20) {
		want = append(want, i*i, 250+3*i|(1000-7*i)<<16, i*37%256<<4)
	}
	for _, s := range samples[:2] {
		if got := decoded[uint32](t, s); !slices.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	}
}

func TestIndices(t *testing.T) {
	want := []uint32{0, 1, 2, 2, 1, 3, 4, 6, 5, 7, 8, 9, 2, 3, 300, 300, 3, 301, 0, 1, 2, 9, 8, 4}
	if got := decoded[uint32](t, samples[3]); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	// A triangle may start from any corner.
	got := decoded[uint16](t, samples[2])
	for i := 0; i < len(want); i += 3 {
		first := max(0, slices.Index(want[i:i+3], uint32(got[i])))
		for k := range 3 {
			if uint32(got[i+k]) != want[i+(first+k)%3] {
				t.Fatalf("got %v", got)
			}
		}
	}
}

func TestFilters(t *testing.T) {
	isNear := func(got int16, want float64) bool { return math.Abs(float64(got)/math.MaxInt16-want) < 1e-4 }
	if got := decoded[int16](t, samples[4]); !slices.EqualFunc(got, []float64{0.6, 0, -0.8, 1}, isNear) {
		t.Errorf("the normal is %v", got)
	}
	if got := decoded[int16](t, samples[5]); !slices.EqualFunc(got, []float64{0, 0.8, -0.6, 0}, isNear) {
		t.Errorf("the rotation is %v", got)
	}
	if got := decoded[float32](t, samples[6]); !slices.Equal(got, []float32{1.5, -1024}) {
		t.Errorf("the numbers are %v", got)
	}
	if got := decoded[uint8](t, samples[7]); !slices.EqualFunc(got, []int{255, 51, 153, 255}, func(a uint8, b int) bool { return max(int(a)-b, b-int(a)) <= 1 }) {
		t.Errorf("the colour is %v", got)
	}
}

func TestAWrongLengthOrCountIsRefused(t *testing.T) {
	for _, s := range samples {
		data := s.bytes()
		for _, wrong := range [][]byte{nil, data[:len(data)/2], append(data, make([]byte, 40)...)} {
			if _, err := Decode(wrong, s.count, s.stride, s.mode, s.filter); err == nil {
				t.Errorf("%d bytes pass for the %d of %+v", len(wrong), len(data), s)
			}
		}
		if _, err := Decode(data, 3<<40, s.stride, s.mode, s.filter); err == nil {
			t.Errorf("a huge count passes for %+v", s)
		}
	}
}

func FuzzMeshopt(f *testing.F) {
	for _, s := range samples {
		f.Add(s.bytes(), s.count, s.stride, s.mode, s.filter)
	}
	f.Fuzz(func(t *testing.T, data []byte, count, stride int64, mode, filter string) {
		if out, err := Decode(data, count, stride, mode, filter); err == nil && (int64(len(out)) != count*stride || len(out) > MaxRatio*len(data)) {
			t.Errorf("%d bytes gave %d, for %d of %d", len(data), len(out), count, stride)
		}
	})
}
