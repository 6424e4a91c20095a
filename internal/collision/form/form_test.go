package form_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/internal/collision/query"
)

func TestTheTableFindsTheFarthestVertex(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	cloud := func(count int, radii geom.Vec3) (points []geom.Vec3) {
		for range count {
			points = append(points, ft.RandomVec(r).Unit().Mul(radii))
		}
		return points
	}
	prism := cloud(60, ft.Vec(1, 0, 1))
	for i := range 60 {
		prism[i] = prism[i].Unit()
		prism = append(prism, prism[i].With(1, 2))
	}
	clouds := [][]geom.Vec3{cloud(9, ft.Vec(1, 1, 1)), cloud(300, ft.Vec(1, 2, 3)), cloud(200, ft.Vec(1, 1e-6, 100)), prism, prism[:60], append(prism[:60:60], ft.Vec(0, 1, 0))}
	if !testing.Short() {
		clouds = append(clouds, cloud(34000, ft.Vec(1, 1, 1))) // more than a cell can name
	}
	for which, points := range clouds {
		p := ft.Must(form.HullOf(points, 0)).Polytope
		for trial := range ft.Trials(4000) / (1 + len(points)/2000) {
			dir := ft.RandomVec(r)
			switch trial % 4 {
			case 0: // on the borders of the table
				dir = ft.Vec(math.Round(dir.X), math.Round(dir.Y), math.Round(dir.Z))
			case 1: // where vertices tie
				dir = p.Exact.Faces[r.IntN(len(p.Exact.Faces))].Plane.Normal.AddScaled(dir, 1e-9)
			}
			got := p.Vertices[p.Farthest(dir)].Dot(dir)
			for _, vertex := range p.Vertices {
				if vertex.Dot(dir) > got+1e-12 {
					t.Fatalf("cloud %d along %v: a vertex reaches %v, beyond %v", which, dir, vertex.Dot(dir), got)
				}
			}
		}
		p.Farthest(ft.Vec(math.NaN(), 0, math.Inf(1))) // must not panic
	}
}

func TestContactFacesMergeTheSliversOfRounding(t *testing.T) {
	tilt := geom.QuatFromAxisAngle(ft.Vec(1, 2, 3), 0.7)
	var points []geom.Vec3
	for i := range 125 {
		p := tilt.Rotate(ft.Vec(float64(i%5), float64(i/5%5), float64(i/25)))
		points = append(points, ft.Vec(float64(float32(p.X)), float64(float32(p.Y)), float64(float32(p.Z))))
	}
	p := ft.Must(form.HullOf(points, 0)).Polytope
	if len(p.Exact.Faces) <= 6 || len(p.Faces) != 6 || len(p.Edges) != 12 || len(p.Loops) != 24 {
		t.Errorf("%d exact faces became %d, with %d edges, want a cube", len(p.Exact.Faces), len(p.Faces), len(p.Edges))
	}
}

func TestBallsAndQuickBoundsHoldWhatTheyClaim(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, s := range ft.All {
		image := ft.Must(s.Mapped(ft.RandomPose(r, 1).Affine().Mul(geom.Affine{Linear: geom.DiagonalMat3(ft.Vec(2, 1, 0.5))})))
		for _, f := range []*form.Form{s.Form, image} {
			for range 100 {
				dir, frame := ft.RandomVec(r).Unit(), ft.FrameOf(ft.RandomPose(r, 1))
				point := f.Outermost(dir)
				if arm := point.Sub(f.Mass.Center); arm.Len() > f.OuterRadius+1e-9 || f.Convex() && arm.Dot(dir) < f.InnerRadius-1e-9 {
					t.Fatalf("a %s reaches %v, with radii of %v and %v", s.Name, arm.Len(), f.InnerRadius, f.OuterRadius)
				}
				if !f.QuickBounds(frame).Grown(1e-9).Contains(frame.Apply(point)) {
					t.Fatalf("a %s pokes out of its quick bounds", s.Name)
				}
			}
		}
	}
}

func findCustom(key string) (form.Supporter, bool) {
	custom := ft.Convex[len(ft.Convex)-1]
	return custom.User, key == custom.UserKey
}

func TestDecodedFormsAnswerAlike(t *testing.T) {
	var forms []*form.Form
	for _, s := range ft.All {
		forms = append(forms, s.Form)
	}
	dressed := *ft.Must(ft.All[1].Edited([]int32{1}, []form.Child{{Form: forms[0], Material: &form.Material{Friction: 0.3}}}))
	dressed.Display = ft.Must(forms[0].Tessellate(0))
	forms = append(forms, &dressed, forms[0])
	data := ft.Must(form.AppendForms(nil, forms))
	decoded, rest, err := form.DecodeForms(append(data, 7), findCustom)
	if err != nil || !bytes.Equal(rest, []byte{7}) || !bytes.Equal(ft.Must(form.AppendForms(nil, decoded)), data) || decoded[0] != decoded[len(decoded)-1] {
		t.Fatalf("the forms do not read back as written (%v)", err)
	}
	r := rand.New(rand.NewPCG(3, 3))
	for range ft.Trials(1000) {
		i, j, frame := r.IntN(len(forms)), r.IntN(len(forms)), ft.FrameOf(ft.RandomPose(r, 0.7))
		var got, want query.Result
		query.Distance(forms[i], forms[j], frame, math.Inf(1), &want)
		if query.Distance(decoded[i], decoded[j], frame, math.Inf(1), &got); got != want {
			t.Fatalf("a %s and a %s: %+v, want %+v", forms[i].Kind, forms[j].Kind, got, want)
		}
	}
	if _, _, err := form.DecodeForms(data, nil); err == nil || !strings.Contains(err.Error(), `"lens" was not provided`) {
		t.Errorf("with no custom shapes the error is %v", err)
	}
	for size := 0; size < len(data); size += len(data)/ft.Trials(200) + 1 {
		if _, _, err := form.DecodeForms(data[:size], findCustom); err == nil {
			t.Fatalf("the first %d of %d bytes are accepted", size, len(data))
		}
	}
}

// FuzzDecodeForms requires that whatever is accepted can be queried.
func FuzzDecodeForms(f *testing.F) {
	for _, s := range ft.All {
		f.Add(ft.Must(form.AppendForms(nil, []*form.Form{s.Form})))
	}
	f.Fuzz(func(_ *testing.T, data []byte) {
		forms, _, _ := form.DecodeForms(data, findCustom)
		for _, decoded := range forms {
			var r query.Result
			query.Distance(decoded, ft.Convex[5].Form, ft.FrameOf(ft.At(0.2, 0.3, 0.1)), math.Inf(1), &r)
			query.Ray(decoded, ft.Vec(3, 0.1, 0), ft.Vec(-1, 0, 0), 10)
		}
	})
}
