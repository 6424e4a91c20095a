package form_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/internal/collision/narrow"
	"github.com/scree3d/scree/internal/collision/query"
)

var scales = []geom.Vec3{ft.Vec(2, 2, 2), ft.Vec(0.5, 3, 1.3), ft.Vec(-1, 1, 1), ft.Vec(1.5, -0.4, -2), ft.Vec(-0.7, -2, -1), ft.Vec(8, 0.1, -3)}

func scaled(f *form.Form, by geom.Vec3) *form.Form {
	return ft.Must(f.Mapped(geom.Affine{Linear: geom.DiagonalMat3(by)}))
}

// deepest returns the least gap among the contacts of two forms.
func deepest(a, b *form.Form, frame *form.Frame) float64 {
	least := 0.05
	for _, patch := range new(narrow.Workspace).AppendPatches(nil, a, b, frame, least, nil) {
		for _, point := range patch.Points[:patch.Count] {
			least = min(least, point.Separation)
		}
	}
	return least
}

func TestAnInstanceAnswersAsACopyDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	mesh, terrain, polygon, hull := ft.All[0], ft.All[3], ft.Convex[2], ft.Convex[7]
	for _, s := range []ft.Specimen{mesh, terrain, polygon, hull} {
		original := ft.Must(s.Mapped(ft.At(0.1, 0.2, -0.1).Affine()))
		for _, by := range scales {
			shared := scaled(original, by)
			// A move too small to change a coordinate makes a form of its own.
			copied := ft.Must(original.Mapped(geom.Affine{Linear: geom.DiagonalMat3(by), Offset: ft.Vec(1e-300, 0, 0)}))
			near := func(what string, got, want float64) {
				t.Helper()
				if !(math.Abs(got-want) <= 1e-6*(1+math.Abs(want))) {
					t.Fatalf("a %s scaled by %v: %s is %v, want %v", s.Name, by, what, got, want)
				}
			}
			if of, _ := shared.Original(); of != original && (s.Surface != nil || by.X != 8) {
				t.Errorf("a %s scaled by %v shares nothing", s.Name, by)
			}
			near("the box", shared.Box.Min.Dist(copied.Box.Min)+shared.Box.Max.Dist(copied.Box.Max), 0)
			near("the volume", shared.Mass.Volume, copied.Mass.Volume)
			if s.Surface != nil && !slices.Equal(shared.Surface.Ridges, copied.Surface.Ridges) {
				t.Errorf("a %s scaled by %v has other ridges than a copy", s.Name, by)
			}
			for range ft.Trials(120) {
				pose := ft.RandomPose(r, 0.5)
				pose.Position = pose.Position.Mul(by)
				other, frame := ft.All[r.IntN(len(ft.All))].Form, ft.FrameOf(pose)
				if r.IntN(8) == 0 {
					other = shared
				}
				var got, want query.Result
				query.Distance(shared, other, frame, math.Inf(1), &got)
				query.Distance(copied, other, frame, math.Inf(1), &want)
				near("a distance", got.Distance, want.Distance)
				if math.Abs(want.Distance) > 1e-6 && query.Overlap(shared, other, frame) != query.Overlap(copied, other, frame) {
					t.Fatalf("a %s scaled by %v overlaps otherwise than a copy", s.Name, by)
				}
				// Which faces count for a form that is deep in a mesh follows the order of the triangles in its tree.
				if other.Convex() && !other.Curved && (s.Surface == nil || deepest(copied, other, frame) > -0.2) {
					near("a contact's gap", deepest(shared, other, frame), deepest(copied, other, frame))
				}
				from, dir := ft.RandomVec(r).Mul(by), ft.RandomVec(r).Scale(0.2).Mul(by)
				dir = dir.Sub(from)
				hit, found := query.Ray(shared, from, dir, 9)
				wanted, exists := query.Ray(copied, from, dir, 9)
				if found != exists || found && (hit.Triangle != wanted.Triangle || hit.Back != wanted.Back) {
					t.Fatalf("a %s scaled by %v is hit at %+v, want %+v", s.Name, by, hit, wanted)
				} else if found {
					near("a ray's hit", math.Abs(hit.T-wanted.T)+math.Abs(hit.U-wanted.U)+hit.Normal.Dist(wanted.Normal), 0)
				}
				var first, second query.Impact
				ball, path := ft.Convex[3].Form, query.Motion{Pose: geom.Pose{Position: from.Scale(3)}, Displacement: dir.Scale(3)}
				query.Sweep(shared, ball, &query.Motion{}, &path, &query.SweepOptions{Tolerance: 1e-9}, &first)
				query.Sweep(copied, ball, &query.Motion{}, &path, &query.SweepOptions{Tolerance: 1e-9}, &second)
				near("a time of impact", first.Time, second.Time)
			}
		}
	}
}

func withInstances() (forms []*form.Form) {
	for _, s := range ft.All {
		forms = append(forms, s.Form, scaled(s.Form, scales[3]), scaled(scaled(s.Form, scales[1]), scales[2]))
	}
	return forms
}

func TestStoredAndBakedFormsAnswerAlike(t *testing.T) {
	forms, r := withInstances(), rand.New(rand.NewPCG(5, 5))
	plain, baked := ft.Must(form.AppendForms(nil, forms)), ft.Must(form.AppendBaked(nil, forms))
	stored, _, errStored := form.DecodeForms(plain, findCustom)
	unbaked, _, err := form.DecodeBaked(baked, findCustom)
	if err != nil || errStored != nil || !bytes.Equal(ft.Must(form.AppendBaked(nil, unbaked)), baked) || !bytes.Equal(ft.Must(form.AppendBaked(nil, stored)), baked) {
		t.Fatalf("the forms do not read back as written (%v, %v)", errStored, err)
	}
	for range ft.Trials(1000) {
		i, j, frame := r.IntN(len(forms)), r.IntN(len(forms)), ft.FrameOf(ft.RandomPose(r, 0.7))
		var got, want query.Result
		query.Distance(forms[i], forms[j], frame, math.Inf(1), &want)
		wanted, _ := query.Ray(forms[i], frame.Position.Scale(3), frame.Position.Neg(), 9)
		for _, read := range [][]*form.Form{stored, unbaked} {
			query.Distance(read[i], read[j], frame, math.Inf(1), &got)
			if hit, _ := query.Ray(read[i], frame.Position.Scale(3), frame.Position.Neg(), 9); got != want || hit != wanted {
				t.Fatalf("a %s and a %s: %+v, want %+v", forms[i].Kind, forms[j].Kind, got, want)
			}
		}
	}
}

func TestInstancesAndTwinsAreBakedOnce(t *testing.T) {
	ball := form.NewSphere(geom.Vec3{}, 1)
	forms := []*form.Form{ft.MeshOf(ball, 0.002)}
	alone := len(ft.Must(form.AppendBaked(nil, forms)))
	forms = append(forms, ft.MeshOf(ball, 0.002))
	for _, by := range scales {
		forms = append(forms, scaled(forms[1], by))
	}
	if all := len(ft.Must(form.AppendBaked(nil, forms))); all > alone+400*len(scales) {
		t.Errorf("one mesh bakes to %d bytes, and with a twin and %d instances to %d", alone, len(scales), all)
	}
}

// FuzzDecodeBaked requires that whatever is accepted can be queried.
func FuzzDecodeBaked(f *testing.F) {
	for _, specimen := range withInstances() {
		f.Add(ft.Must(form.AppendBaked(nil, []*form.Form{specimen})))
	}
	f.Fuzz(func(_ *testing.T, data []byte) {
		forms, _, _ := form.DecodeBaked(data, findCustom)
		for _, decoded := range forms {
			var r query.Result
			frame := ft.FrameOf(ft.At(0.2, 0.3, 0.1))
			query.Distance(decoded, ft.Convex[5].Form, frame, math.Inf(1), &r)
			query.Ray(decoded, ft.Vec(3, 0.1, 0), ft.Vec(-1, 0, 0), 10)
			deepest(decoded, ft.Convex[5].Form, frame)
		}
	})
}
