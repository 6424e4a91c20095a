package rig_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/internal/files/puppets"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
	"github.com/scree3d/scree/shape"
)

// heldShare returns the share of the skin's vertices that are in some hull.
func heldShare(r *rig.Ragdoll) float64 {
	held, margin := make([]bool, len(r.Model.Mesh.Vertices)), 1e-9*r.Bounds().Size().Len()
	for _, p := range r.Parts {
		h := must(hull.New(p.Points, nil))
		for v, vertex := range r.Model.Mesh.Vertices {
			held[v] = held[v] || h.Contains(vertex.Sub(p.Origin), margin)
		}
	}
	return float64(len(slices.DeleteFunc(held, func(in bool) bool { return !in }))) / float64(len(held))
}

// firstStep returns the greatest speed of any point, in sizes a second, after one weightless step.
func firstStep(r *rig.Ragdoll) (speed float64) {
	w := physics.NewWorld(&physics.WorldOptions{Gravity: &geom.Vec3{}})
	f := must(r.Add(w, &rig.AddOptions{Rotation: tilt}))
	check(w.Step(1.0 / 60))
	for _, body := range f.Bodies() {
		speed = max(speed, body.Velocity().Len()/r.Bounds().Size().Len()+body.AngularVelocity().Len())
	}
	return speed
}

// A tumble is how a fall down the stairs went. Lengths are shares of the model's height.
type tumble struct{ seconds, widest, widestAtRest, drop float64 }

// fall shoves a ragdoll, turned about the vertical, down the stairs, and waits up to 20 s for it to sleep.
func fall(r *rig.Ragdoll, heading float64) (t tumble) {
	w, height := physics.NewWorld(nil), r.Model.Mesh.Bounds().Size().Y
	turn := geom.Pose{Rotation: geom.QuatFromAxisAngle(geom.Vec3{Y: 1}, heading)}
	blocks, shove := puppets.Stairs(r.Bounds().Transformed(turn.Affine()))
	floor := blocks[0].Grown(30 * height)
	floor.Max.Y = blocks[0].Min.Y
	for _, block := range append(blocks, floor) {
		must(w.Add(must(shape.Box(block.Size().Scale(0.5))), &physics.BodyOptions{Motion: physics.Static, Position: block.Center()}))
	}
	f := must(r.Add(w, &rig.AddOptions{Rotation: turn.Rotation, Velocity: shove}))
	top := f.Bodies()[0]
	start := top.CenterOfMass().Y
	for ; top.Awake() && t.seconds < 20; t.seconds += 1.0 / 60 {
		check(w.Step(1.0 / 60))
		t.widest = max(t.widest, widestJoint(f)/height)
	}
	t.widestAtRest, t.drop = widestJoint(f)/height, (start-top.CenterOfMass().Y)/height
	return t
}

func checkRagdoll(t *testing.T, r *rig.Ragdoll) {
	t.Helper()
	held, speed := heldShare(r), firstStep(r)
	if held < 1 || speed > 1e-4 {
		t.Errorf("the hulls hold %v of the skin, and the first weightless step gives a speed of %v", held, speed)
	}
	headings := []float64{0, 1, 2.5}
	if testing.Short() {
		headings = headings[:1]
	}
	for _, heading := range headings {
		got := fall(r, heading)
		t.Logf("%d parts hold %v; first speed %.1g; heading %v: asleep at %.1f s, joints open by %.2f%% at worst and %.2f%% at rest",
			len(r.Parts), held, speed, heading, got.seconds, 100*got.widest, 100*got.widestAtRest)
		if got.seconds > 15 || got.widestAtRest > 0.01 || got.drop < 0.3 {
			t.Errorf("heading %v: it slept after %.1f s and %.2f heights lower, with a joint open by %.2f%% of its height", heading, got.seconds, got.drop, 100*got.widestAtRest)
		}
	}
}

func TestRealModelsFallDownStairsAndSleep(t *testing.T) {
	for _, c := range []struct {
		file          string
		scale         float64
		parts, hinges int
	}{
		{"RiggedFigure.glb", 1, 19, 4}, {"RiggedSimple.glb", 1, 2, 0}, {"RiggedSimple.glb", 0.2, 2, 0},
		{"CesiumMan.glb", 1, 19, 4}, {"Fox/Fox.gltf", 0.005, 18, 4}, {"Fox/Fox.gltf", 0.02, 18, 4},
	} {
		t.Run(fmt.Sprint(c.file, c.scale), func(t *testing.T) {
			r := must(rig.NewRagdoll(t.Context(), scaled(must(rig.ReadFile(testfiles.Path(t, "gltf/"+c.file))), c.scale), nil))
			if len(r.Parts) != c.parts || len(hingesOf(r)) != c.hinges {
				t.Errorf("%d parts, with hinges at %q", len(r.Parts), hingesOf(r))
			}
			checkRagdoll(t, r)
		})
	}
}

func TestGeneratedModelsFallDownStairsAndSleep(t *testing.T) {
	t.Run("person", func(t *testing.T) { checkRagdoll(t, personDoll()) })
	t.Run("hand", func(t *testing.T) { checkRagdoll(t, handDoll()) })
}

func hingesOf(r *rig.Ragdoll) (names []string) {
	for _, p := range r.Parts {
		if p.Joint.Kind == physics.Hinge {
			names = append(names, p.Name)
		}
	}
	return names
}

func TestKneesBendBackAndElbowsForward(t *testing.T) {
	r := personDoll()
	if got := hingesOf(r); !slices.Equal(got, []string{"forearm.L", "shin.L", "forearm.R", "shin.R"}) {
		t.Fatalf("hinges at %q", got)
	}
	for _, p := range r.Parts {
		if p.Joint.Kind != physics.Hinge {
			continue
		}
		forward := p.Joint.Axis.Cross(p.MassProperties.Center.Unit()).Z
		if strings.HasPrefix(p.Name, "shin") {
			forward = -forward
		}
		if limits := p.Joint.Limits; forward < 0.9 || limits.Low < -0.1 || limits.High < 2.2 {
			t.Errorf("%s turns about %v from %v to %v", p.Name, p.Joint.Axis, limits.Low, limits.High)
		}
	}
}

func TestEachBoneWeighsWhatItsStretchOfSkinHolds(t *testing.T) {
	// Only the end rings have vertices, and they have two bones of the three.
	m := column(0, 1, 3, 6)
	m.Mesh, m.Influences = column(0, 6).Mesh, column(0, 6).Influences
	for v := range 4 {
		m.Influences[4+v] = rig.Influence{Bones: [4]int32{2, 1}, Weights: [4]float32{0.75, 0.25}}
	}
	r := must(rig.NewRagdoll(t.Context(), m, &rig.RagdollOptions{Density: 500}))
	if len(r.Parts) != 3 {
		t.Fatalf("%d parts", len(r.Parts))
	}
	for i, p := range r.Parts {
		length := float64(i + 1)
		mass := 500 * length
		want := geom.Vec3{X: mass * (1 + length*length) / 12, Y: mass / 6, Z: mass * (1 + length*length) / 12}
		if !near(p.MassProperties.Mass, mass, 1e-9) || p.MassProperties.Center.Dist(geom.Vec3{Y: length / 2}) > 1e-12 || p.MassProperties.Inertia.Diagonal().Dist(want) > 1e-9 {
			t.Errorf("part %d has %+v", i, p.MassProperties)
		}
		if p.Origin != m.Bones[i].Rest.Offset || p.Parent != i-1 {
			t.Errorf("part %d hangs from %d at %v", i, p.Parent, p.Origin)
		}
	}
	if mass := must(rig.NewRagdoll(t.Context(), m, &rig.RagdollOptions{Mass: 70})).Mass(); !near(mass, 70, 1e-12) {
		t.Errorf("the mass is %v", mass)
	}
}

func TestSmallBonesFoldIntoTheirParents(t *testing.T) {
	m := column(0, 5, 5.01, 10, 10.02, 10.04)
	for _, c := range []struct {
		options rig.RagdollOptions
		want    []int
	}{
		{rig.RagdollOptions{}, []int{0, 0, 1, 2, 2}}, // The last two are worth a body together.
		{rig.RagdollOptions{MinShare: new(0.0)}, []int{0, 1, 2, 3, 4}},
		{rig.RagdollOptions{MinShare: new(1.0)}, []int{0, 0, 0, 0, 0}},
		{rig.RagdollOptions{Joints: map[string]rig.Joint{"b1": {}, "b3": {Kind: physics.Fixed}}}, []int{0, 1, 2, 2, 2}},
	} {
		r := must(rig.NewRagdoll(t.Context(), m, &c.options))
		if !slices.Equal(r.PartOf, c.want) || !near(r.Mass(), 10040, 1e-6) {
			t.Errorf("bones are in parts %v, not %v, with a mass of %v", r.PartOf, c.want, r.Mass())
		}
	}
}

// A rig for inverse kinematics hangs a hand from a root that has no skin.
func TestLooseBonesAreJoinedAsTheirSkinIs(t *testing.T) {
	m := column(-1, 0, 3, 5, 6)
	m.Mesh, m.Influences = column(0, 3, 5, 6).Mesh, column(0, 3, 5, 6).Influences
	for v := range m.Influences {
		m.Influences[v].Bones[0]++
	}
	m.Bones[3].Parent = 0
	r := must(rig.NewRagdoll(t.Context(), m, nil))
	var parents []int
	for _, p := range r.Parts {
		parents = append(parents, p.Parent)
	}
	if !slices.Equal(r.PartOf, []int{0, 0, 1, 2}) || !slices.Equal(parents, []int{-1, 0, 1}) {
		t.Errorf("bones are in parts %v, whose parents are %v", r.PartOf, parents)
	}
}

func TestBonesThatOverlapAtRestDoNotCollide(t *testing.T) {
	m := column(0, 2, 2.5, 4)
	m.Mesh.Vertices[12].Y = 1 // A corner of the top bone reaches down into the first.
	r := must(rig.NewRagdoll(t.Context(), m, nil))
	if !slices.Equal(r.Ignore, [][2]int{{0, 2}}) || firstStep(r) > 1e-4 {
		t.Errorf("with %v ignored, the first step gives a speed of %v", r.Ignore, firstStep(r))
	}
	if r := must(rig.NewRagdoll(t.Context(), column(0, 2, 2.5, 4), nil)); len(r.Ignore) > 0 {
		t.Errorf("%v are apart, and should collide", r.Ignore)
	}
}

func TestUnitsAndScaledNodesChangeOnlyTheSize(t *testing.T) {
	m := column(0, 1, 3, 6)
	want := must(rig.NewRagdoll(t.Context(), m, nil))
	for _, scale := range []geom.Vec3{{X: 1e-3, Y: 1e-3, Z: 1e-3}, {X: 100, Y: 100, Z: 100}, {X: -2, Y: 1, Z: 3}} {
		b := puppets.Build(m)
		b.AddNode(gltfNode(scale, 0))
		var file bytes.Buffer
		check(b.WriteGLB(&file))
		r := must(rig.NewRagdoll(t.Context(), must(rig.Read(&file)), nil))
		if len(r.Parts) != 3 || heldShare(r) < 1 || firstStep(r) > 1e-4 {
			t.Fatalf("scale %v: %d parts hold %v of the skin", scale, len(r.Parts), heldShare(r))
		}
		for i, p := range r.Parts {
			if !near(p.MassProperties.Mass/math.Abs(scale.X*scale.Y*scale.Z), want.Parts[i].MassProperties.Mass, 1e-3) || p.Origin.Dist(want.Parts[i].Origin.Mul(scale)) > 1e-9 {
				t.Errorf("scale %v: part %d has mass %v at %v", scale, i, p.MassProperties.Mass, p.Origin)
			}
		}
		// Matrices keep the nodes' scale, and pose the bodies all the same.
		f := must(r.Add(physics.NewWorld(nil), nil))
		pose := must(r.Model.Pose(map[string]geom.Quat{"b1": tilt}))
		check(f.Place(pose))
		checkSamePose(t, f.Skin().AppendMatrices(nil), pose, 1e-9*scale.Len())
	}
}

func TestHullsKeepToTheirBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes another ragdoll")
	}
	r := must(rig.NewRagdoll(t.Context(), puppets.Person(), &rig.RagdollOptions{MaxVertices: 10}))
	for _, p := range r.Parts {
		if len(p.Points) > 10 {
			t.Errorf("%s has %d vertices", p.Name, len(p.Points))
		}
	}
	if held := heldShare(r); held < 1 {
		t.Errorf("they hold %v of the skin", held)
	}
}

func TestAGivenJointIsTheOneThatHolds(t *testing.T) {
	hinge := rig.Joint{Kind: physics.Hinge, Axis: geom.Vec3{Z: 2}, Limits: &physics.Range{Low: -0.3, High: 0.8}}
	r := must(rig.NewRagdoll(t.Context(), column(0, 2, 4), &rig.RagdollOptions{Joints: map[string]rig.Joint{"b1": hinge}}))
	w := physics.NewWorld(&physics.WorldOptions{Gravity: &geom.Vec3{X: -10}})
	f := must(r.Add(w, nil))
	must(w.Join(physics.Fixed, physics.Body{}, f.Bodies()[0], nil))
	run(w, 180)
	if angle := f.Joints()[1].Position(); !near(angle, 0.8, 0.01) {
		t.Errorf("it stopped at %v", angle)
	}
}

func TestBadModelsAndOptionsAreRefused(t *testing.T) {
	joint := func(name string, j rig.Joint) rig.RagdollOptions {
		return rig.RagdollOptions{Joints: map[string]rig.Joint{name: j}}
	}
	for _, c := range []struct {
		want    string
		edit    func(*rig.Model)
		options rig.RagdollOptions
	}{
		{"no volume", func(m *rig.Model) {
			m.Mesh = m.Mesh.Transformed(geom.Affine{Linear: geom.DiagonalMat3(geom.Vec3{X: 1, Y: 1})})
		}, rig.RagdollOptions{}},
		{"scale it", func(m *rig.Model) { *m = *scaled(m, 1e6) }, rig.RagdollOptions{}},
		{"not finite", func(m *rig.Model) { m.Mesh.Vertices[0].X = math.NaN() }, rig.RagdollOptions{}},
		{"earlier bone", func(m *rig.Model) { m.Bones[0].Parent = 1 }, rig.RagdollOptions{}},
		{"empty or taken", func(m *rig.Model) { m.Bones[1].Name = "b0" }, rig.RagdollOptions{}},
		{"flat or not finite", func(m *rig.Model) { m.Bones[1].Rest = geom.Affine{} }, rig.RagdollOptions{}},
		{"influences for", func(m *rig.Model) { m.Influences = nil }, rig.RagdollOptions{}},
		{"to bone 7", func(m *rig.Model) { m.Influences[3].Bones[0] = 7 }, rig.RagdollOptions{}},
		{"sum to NaN", func(m *rig.Model) { m.Influences[3].Weights[0] = float32(math.NaN()) }, rig.RagdollOptions{}},
		{"8 vertices or more", nil, rig.RagdollOptions{MaxVertices: 4}},
		{"density", nil, rig.RagdollOptions{Density: -1}},
		{"share", nil, rig.RagdollOptions{MinShare: new(math.NaN())}},
		{`no bone is named "B1": those like it are "b1"`, nil, joint("B1", rig.Joint{})},
		{"at the top", nil, joint("b0", rig.Joint{})},
		{"not a slider", nil, joint("b1", rig.Joint{Kind: physics.Slider})},
		{"in radians", nil, joint("b1", rig.Joint{Kind: physics.Hinge, Limits: &physics.Range{High: 90}})},
		{"radians", nil, joint("b1", rig.Joint{Kind: physics.SwingTwist, Swing: 45})},
		{"axis", nil, joint("b1", rig.Joint{Kind: physics.Hinge, Axis: geom.Vec3{X: math.Inf(1)}})},
	} {
		m := column(0, 2, 4)
		if c.edit != nil {
			c.edit(m)
		}
		_, err := rig.NewRagdoll(t.Context(), m, &c.options)
		checkRefusal(t, err, c.want)
	}
	_, err := rig.NewRagdoll(t.Context(), nil, nil)
	checkRefusal(t, err, "nil")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = rig.NewRagdoll(ctx, column(0, 1), nil)
	checkRefusal(t, err, "canceled")
}

func TestARootWithANeedleOfSkinLeavesThePartsBelowItWhole(t *testing.T) {
	r := must(rig.NewRagdoll(t.Context(), column(-500, 1, 3, 6), nil))
	if len(r.Parts) != 2 || r.Parts[1].Parent != 0 || math.Abs(r.Mass()-5000) > 1e-6 {
		t.Errorf("%d parts of %v kg, want the two solid bones, joined, of 5000", len(r.Parts), r.Mass())
	}
}
