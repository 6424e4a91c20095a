package example

import (
	"math"
	"testing"
	"unsafe"

	"github.com/scree3d/scree/internal/base/kernel"
)

func near(a, b kernel.Vec3) bool {
	return math.Abs(float64(a.X-b.X))+math.Abs(float64(a.Y-b.Y))+math.Abs(float64(a.Z-b.Z)) < 1e-5
}

func TestScatterLeavesRowsBelowTheFirstAlone(t *testing.T) {
	particles := []particle{{inverseMass: 1}, {kernel.Vec3{X: 3, Y: 4}, 1}}
	rods := []rodBatch{{b: kernel.Indices{6: 1}, length: kernel.Splat(1)}}
	solveRods(rods, particles, &rodSettings{firstFree: 1})
	if got := particles[0].position; got != (kernel.Vec3{}) {
		t.Errorf("the shared row moved to %v", got)
	}
	if got := particles[1].position; !near(got, kernel.Vec3{X: 1.8, Y: 2.4}) || rods[0].error[6] != 4 {
		t.Errorf("the free row is at %v with error %v, want half of the error of 4 taken up", got, rods[0].error[6])
	}
}

func TestTurnedInertiaMatchesTheClosedForm(t *testing.T) {
	bodies, batches := make([]body, 2*kernel.Lanes), make([]bodyBatch, 2)
	for i := range bodies {
		// Two turns of 60 degrees about (1, 1, 1) take x to y, y to z and z to x.
		turn := kernel.Quat{X: 1, Y: 1, Z: 1, W: 3}
		bodies[i] = body{rotation: turn, momentum: kernel.Vec3{X: 8, Y: 2, Z: float32(4 * i)}}
		batches[i/kernel.Lanes].turn.Set(i%kernel.Lanes, turn)
		batches[i/kernel.Lanes].inertia.Set(i%kernel.Lanes, kernel.Sym3{XX: 2, YY: 4, ZZ: 8})
	}
	var sum totals
	turnBodies(bodies, batches, &sum)
	for i, b := range bodies {
		if want := (kernel.Vec3{X: 1, Y: 1, Z: float32(i)}); !near(b.spin, want) {
			t.Errorf("body %d spins at %v, want %v", i, b.spin, want)
		}
	}
	if got := sum.energy[0]; math.Abs(float64(got)-138) > 1e-4 {
		t.Errorf("bodies 0 and 8 have energy %v, want 5 + 133", got)
	}
}

func TestReturnedBitsFollowTheLanes(t *testing.T) {
	var boxes boxBatch
	for lane := range kernel.Lanes {
		boxes.low.Set(lane, kernel.Vec3{X: float32(lane), Y: 1, Z: 1})
		boxes.high.Set(lane, kernel.Vec3{X: float32(lane + 1), Y: 5.5, Z: 5.5})
	}
	var out entries
	got := hitBoxes(&boxes, &ray{inverseDirection: kernel.Vec3{X: 1, Y: 1, Z: 1}}, &out)
	if got != 0b00111111 || out.distance[4] != 4 {
		t.Errorf("hits %08b, entering box 4 at %v; want the first six, and 4", got, out.distance[4])
	}
}

func TestSlicesTooShortForTheLoopPanic(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	turnBodies(make([]body, 2*kernel.Lanes), make([]bodyBatch, 1), new(totals))
}

func TestGrowKeepsElementsAndAligns(t *testing.T) {
	var rows []particle
	for n := 1; n < 100; n++ {
		rows = kernel.Grow(rows, n)
		rows[n-1].inverseMass = float32(n)
		if uintptr(unsafe.Pointer(&rows[0]))%64 != 0 || rows[n/2].inverseMass != float32(n/2+1) {
			t.Fatalf("at length %d: %p, %v", n, rows, rows)
		}
	}
}
