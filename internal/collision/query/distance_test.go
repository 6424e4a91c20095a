package query

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/internal/collision/gjk"
)

func distanceAt(a, b *form.Form, poseA, poseB geom.Pose) Result {
	var r Result
	Distance(a, b, ft.FrameOf(poseB.RelativeTo(poseA)), math.Inf(1), &r)
	return r
}

type piece struct {
	form *form.Form
	pose geom.Pose
	part int32
}

func piecesOf(f *form.Form, pose geom.Pose) (pieces []piece) {
	switch {
	case f.Convex():
		return []piece{{f, pose, 0}}
	case f.Surface != nil:
		for i := range int32(len(f.Surface.Triangles)) {
			triangle := &form.Form{}
			triangle.SetTriangle(f.Surface.Corners(i))
			pieces = append(pieces, piece{triangle, pose, i})
		}
	default:
		for _, child := range f.Parts.Children {
			for _, p := range piecesOf(child.Form, pose.Mul(child.Pose)) {
				pieces = append(pieces, piece{p.form, p.pose, child.ID})
			}
		}
	}
	return pieces
}

func TestDistanceIsThatOfTryingEveryPairOfPieces(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 9))
	for _, a := range ft.All[:len(ft.All)-len(ft.Convex)] {
		for _, b := range ft.All {
			for range ft.Trials(16) {
				pose := ft.RandomPose(r, 0.9)
				got := distanceAt(a.Form, b.Form, geom.Pose{}, pose)
				least, ofParts := math.Inf(1), math.Inf(1)
				second := piecesOf(b.Form, pose)
				for _, p := range piecesOf(a.Form, geom.Pose{}) {
					for _, q := range second {
						var pair gjk.Result
						gjk.Distance(p.form, q.form, ft.FrameOf(q.pose.RelativeTo(p.pose)), math.Inf(1), geom.Vec3{}, &pair)
						if least = min(least, pair.Distance); p.part == got.PartA && q.part == got.PartB {
							ofParts = min(ofParts, pair.Distance)
						}
					}
				}
				// The inside of a closed mesh can only add depth.
				inside := got.Distance < min(least-1e-6, 0) && (a.Name == "mesh" || a.Name == "nested" || b.Name == "mesh" || b.Name == "nested")
				if !inside && (math.Abs(got.Distance-least) > 1e-6 || math.Abs(ofParts-least) > 1e-6) {
					t.Errorf("%s and %s: %v, at parts that are %v apart, want %v", a.Name, b.Name, got.Distance, ofParts, least)
				}
				if got.PointA.AddScaled(got.Normal, got.Distance).Dist(got.PointB) > 1e-9 || math.Abs(got.Normal.Len()-1) > 1e-9 {
					t.Errorf("%s and %s: the witnesses are not in line: %+v", a.Name, b.Name, got)
				}
				if overlap := Overlap(a.Form, b.Form, ft.FrameOf(pose)); overlap != (got.Distance <= 1e-9) {
					t.Errorf("%s and %s: the distance is %v, but Overlap gives %v", a.Name, b.Name, got.Distance, overlap)
				}
				var cut Result
				cutoff := r.Float64() - 0.2
				if within := Distance(a.Form, b.Form, ft.FrameOf(pose.RelativeTo(geom.Pose{})), cutoff, &cut); within != (got.Distance <= cutoff) || within && cut != got {
					t.Errorf("%s and %s: within %v gives %v and %+v, want %+v", a.Name, b.Name, cutoff, within, cut, got)
				}
			}
		}
	}
}

func TestWhatIsInsideAClosedMeshOverlapsIt(t *testing.T) {
	room, ball := ft.MeshOf(form.NewBox(ft.Vec(2, 3, 4), 0), 0), form.NewSphere(geom.Vec3{}, 0.5)
	for _, x := range []float64{0.5, 1.5, 1.8, 2, 2.3, 3} {
		got := distanceAt(room, ball, geom.Pose{}, ft.At(x, 0.2, 0.1))
		if math.Abs(got.Distance-(x-2.5)) > 1e-12 || x != 2 && got.Normal.Dist(ft.Vec(1, 0, 0)) > 1e-12 {
			t.Errorf("a ball at x = %v: %+v, want %v along x", x, got, x-2.5)
		}
	}
	for _, s := range ft.All {
		pose := ft.At(0.1, 0.2, 0.3)
		if !Overlap(room, s.Form, ft.FrameOf(pose)) || !Overlap(s.Form, room, ft.FrameOf(pose)) ||
			distanceAt(room, s.Form, geom.Pose{}, pose).Distance > -0.5 || distanceAt(s.Form, room, pose, geom.Pose{}).Distance > -0.5 {
			t.Errorf("a %s inside a mesh does not overlap it", s.Name)
		}
	}
	if Overlap(ft.FlatGround(2, 10), ball, ft.FrameOf(ft.At(0, -1, 0))) {
		t.Error("an open surface has an inside")
	}
}

func TestTiesGoToTheLowestPartWhateverTheHistory(t *testing.T) {
	ball := form.NewSphere(geom.Vec3{}, 0.25)
	row := make([]form.Child, 100)
	for i := range row {
		row[i] = form.Child{Form: ball, Pose: ft.At(float64(-i), 0, 0)}
	}
	edited := ft.Must(ft.Must(form.NewCompound(row, 0)).Edited([]int32{40}, []form.Child{{Form: ball, Pose: ft.At(-41, 0, 0)}}))
	hit, _ := Ray(edited, ft.Vec(-41, 5, 0), ft.Vec(0, -1, 0), 10)
	var impact Impact
	Sweep(edited, ball, &Motion{}, &Motion{Pose: ft.At(-41, 5, 0), Displacement: ft.Vec(0, -8, 0)}, nil, &impact)
	if near := distanceAt(edited, ball, geom.Pose{}, ft.At(-41, 5, 0)); near.PartA != 41 || hit.Part != 41 || impact.PartA != 41 {
		t.Errorf("the parts are %d, %d and %d, want 41", near.PartA, hit.Part, impact.PartA)
	}
	if _, found := Ray(edited, ft.Vec(-40, 5, 0), ft.Vec(0, -1, 0), 10); found {
		t.Error("a ray hits a child that was removed")
	}
}
