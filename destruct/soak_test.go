package destruct_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

var soakCuts = flag.Int("cuts", 1000, "the number of cuts in the soak; the long form is 100000")

// checkPart fails unless a part is closed and convex, and returns the volume inside its faces.
func checkPart(t *testing.T, f *form.Form) (volume float64) {
	const tolerance = 1e-9
	p, runs := f.Polytope, map[[2]int32]int{}
	for face := range int32(len(p.Exact.Faces)) {
		plane, loop := p.Exact.Faces[face].Plane, p.Exact.Loop(face)
		for i, v := range loop {
			next := loop[(i+1)%len(loop)]
			runs[[2]int32{v, next}]++
			volume += p.Vertices[loop[0]].Sub(f.Middle).Dot(p.Vertices[v].Sub(f.Middle).Cross(p.Vertices[next].Sub(f.Middle)))
			if math.Abs(plane.SignedDistance(p.Vertices[v])) > tolerance {
				t.Fatalf("a vertex is %g off its face", plane.SignedDistance(p.Vertices[v]))
			}
		}
		for _, v := range p.Vertices {
			if plane.SignedDistance(v) > tolerance {
				t.Fatalf("a vertex is %g outside a face", plane.SignedDistance(v))
			}
		}
	}
	for edge, count := range runs {
		if count != 1 || runs[[2]int32{edge[1], edge[0]}] != 1 {
			t.Fatal("a part is open")
		}
	}
	return float64(volume / 6)
}

// checkParts checks the parts of a body whose ids are from some number up, and returns
// their volume and the next id.
func checkParts(t *testing.T, body physics.Body, from int32) (volume float64, next int32) {
	f := form.Open((*form.Sealed)(body.Shape()))
	if f.Parts == nil {
		return checkPart(t, f), 0
	}
	for i := len(f.Parts.Children) - 1; i >= 0 && f.Parts.Children[i].ID >= from; i-- {
		volume += checkPart(t, f.Parts.Children[i].Form)
	}
	return volume, f.Parts.NextID
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// TestSoak digs at four walls with holes and hits, mostly where they are damaged already.
// The walls and their budget grow with the number of cuts, so that they last, and reach the budget.
func TestSoak(t *testing.T) {
	cuts := rounds(*soakCuts)
	side, mostParts := math.Sqrt(float64(cuts))/4, max(64, min(cuts/3, 1<<14))
	const mostFragments, bytesPerPart = 64, 8 << 10
	r, w, start := rand.New(rand.NewPCG(7, 7)), weightless(), liveBytes()
	type wall struct {
		body         physics.Body
		volume, gone float64
		checked      int32
	}
	walls := make([]wall, 4)
	for i := range walls {
		half := vec(side, side, []float64{0.02, 0.2, 0.1, 0.5}[i])
		o := destruct.Options{Pieces: 5, Radius: 0.25, MaxFragments: mostFragments, MaxParts: mostParts}
		if i == 1 {
			o.Anchors = []geom.Box{{Min: half.Neg(), Max: half.With(1, -side)}}
		}
		place := physics.BodyOptions{Motion: physics.Static, Position: vec(0, 0, float64(10*i))}
		if i == 2 {
			place.Rotation = anyTurn(r)
		}
		walls[i] = wall{body: breakable(t, w, box(half.X, half.Y, half.Z), place, o), volume: 8 * half.X * half.Y * half.Z}
	}
	holes := []*shape.Shape{box(0.125, 0.125, 1), ball(0.15), shape.Must(shape.Cylinder(0.05, 0.6))}
	var peak, worst float64
	for made := 0; made < cuts; {
		wall := &walls[made%len(walls)]
		local := within(r, vec(side, side, 0))
		if f := form.Open((*form.Sealed)(wall.body.Shape())); f.Parts != nil && r.IntN(4) > 0 {
			local = f.Parts.Children[r.IntN(len(f.Parts.Children))].Form.Middle
		}
		pose := wall.body.Pose().Mul(geom.Pose{Position: local, Rotation: anyTurn(r)})
		var e destruct.Event
		switch kind := r.IntN(5); kind {
		case 3:
			e = must(destruct.Shatter(wall.body, pose.Position))
		case 4: // on a grid, where faces coincide
			pose = wall.body.Pose().Mul(at(math.Round(local.X*8)/8, math.Round(local.Y*8)/8, 0))
			e = must(destruct.Carve(wall.body, holes[0], pose, discard))
		default:
			e = must(destruct.Carve(wall.body, holes[kind], pose, &destruct.CarveOptions{Pieces: r.IntN(4)}))
		}
		if e.Cut.Body() == 0 {
			continue
		}
		if made++; !wall.body.Valid() {
			t.Fatalf("a wall is gone after %d cuts", made)
		}
		_, wall.checked = checkParts(t, wall.body, wall.checked)
		wall.gone += e.Chips.Volume
		for _, fragment := range e.Fragments {
			volume, _ := checkParts(t, fragment, 0)
			wall.gone += volume
		}
		if made%(cuts/10) != 0 {
			continue
		}
		var states []string
		for i := range walls {
			wall := &walls[i]
			left, _ := checkParts(t, wall.body, 0)
			parts := len(wall.body.Shape().Children())
			states = append(states, fmt.Sprintf("%.0f%% left in %d parts;", 100*left/wall.volume, parts))
			worst = max(worst, math.Abs((left+wall.gone)/wall.volume-1))
			wantNear(t, "the volume left and gone", left+wall.gone, wall.volume, 1e-9*wall.volume)
			wantNear(t, "the wall's own volume", volumeOf(wall.body), left, 1e-9*wall.volume)
			if parts > mostParts {
				t.Fatalf("a wall has %d parts", parts)
			}
		}
		live := liveBytes() - start
		t.Logf("%d cuts: %.1f MB; %s", made, live/1e6, states)
		if peak = max(peak, live); w.BodyCount() > len(walls)*(mostFragments+1) || live > float64(len(walls)*(mostParts+4*mostFragments)*bytesPerPart) {
			t.Fatalf("after %d cuts there are %d bodies in %.0f bytes", made, w.BodyCount(), live)
		}
	}
	t.Logf("at most %.1f MB, and the volume was within %.1e", peak/1e6, worst)
}
