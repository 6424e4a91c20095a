package rig_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/puppets"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
)

func weightless() *physics.World {
	return physics.NewWorld(&physics.WorldOptions{Gravity: &geom.Vec3{}})
}

func about(x, y, z, angle float64) geom.Quat {
	return geom.QuatFromAxisAngle(geom.Vec3{X: x, Y: y, Z: z}, angle)
}

// wave is a pose that is within the person's limits.
func wave() []geom.Affine {
	r := personDoll()
	hinge := func(name string, angle float64) geom.Quat {
		return geom.QuatFromAxisAngle(r.Parts[r.PartOf[must(r.Model.FindBone(name))]].Joint.Axis, angle)
	}
	return must(r.Model.Pose(map[string]geom.Quat{
		"upperArm.L": about(0, 0, 1, 1), "forearm.L": hinge("forearm.L", 1.2), "head": about(0, 1, 0, 0.25), "spine": about(1, 0, 0, 0.2),
		"thigh.R": about(1, 0, 0, -0.8), "shin.R": hinge("shin.R", 1.4),
	}))
}

// farthestTurn returns the greatest angle by which a bone is from a pose, when the first bones are made to agree.
func farthestTurn(f *rig.Figure, pose []geom.Affine) (angle float64) {
	now := f.Skin().AppendMatrices(nil)
	for i := range now {
		off := now[0].Linear.Transpose().Mul(now[i].Linear).Mul(pose[i].Linear.Transpose()).Mul(pose[0].Linear)
		angle = max(angle, geom.QuatFromMat3(off).Angle())
	}
	return angle
}

func TestTheSkinFollowsTheBodies(t *testing.T) {
	at := geom.Pose{Position: geom.Vec3{X: 1e6, Y: 2, Z: -3}, Rotation: tilt}
	f := must(personDoll().Add(weightless(), &rig.AddOptions{Prefix: "a/", Position: at.Position, Rotation: at.Rotation}))
	model, posed := puppets.Person(), f.Skin().Mesh()
	for v, vertex := range model.Mesh.Vertices {
		if posed.Vertices[v].Dist(at.Apply(vertex)) > 1e-8 {
			t.Fatalf("vertex %d is at %v, not %v", v, posed.Vertices[v], at.Apply(vertex))
		}
	}
	if posed.Normals[5].Dist(tilt.Rotate(model.Mesh.Normals[5])) > 1e-9 || len(posed.Materials) != 4 || f.Bodies()[0].Name() != "a/hips" {
		t.Errorf("normal %v, %d materials, name %q", posed.Normals[5], len(posed.Materials), f.Bodies()[0].Name())
	}
	check(f.Place(wave()))
	checkSamePose(t, f.Skin().AppendMatrices(nil), wave(), 1e-12)
	if gap := widestJoint(f); gap > 1e-9 {
		t.Errorf("placing opened a joint by %v", gap)
	}
	matrices, vertices := f.Skin().AppendMatrices(nil), f.Skin().AppendVertices(nil)
	if n := allocs.Warm(func() { f.Skin().AppendMatrices(matrices[:0]); f.Skin().AppendVertices(vertices[:0]) }); n > 0 {
		t.Errorf("reading the skin allocates %v times", n)
	}
}

func TestVerticesBlendTheirBones(t *testing.T) {
	m := column(0, 2, 4)
	m.Influences[8] = rig.Influence{Bones: [4]int32{1, 0}, Weights: [4]float32{0.75, 0.25}}
	f := must(must(rig.NewRagdoll(t.Context(), m, nil)).Add(weightless(), nil))
	check(f.Place(must(m.Pose(map[string]geom.Quat{"b1": about(0, 0, 1, math.Pi/2)}))))
	// The top bone alone would take (0.5, 4, 0.5) to (-2, 2.5, 0.5).
	if got := f.Skin().AppendVertices(nil)[8]; got.Dist(geom.Vec3{X: -1.375, Y: 2.875, Z: 0.5}) > 1e-12 {
		t.Errorf("it is at %v", got)
	}
}

func TestMotorsRunFromLimpToStiff(t *testing.T) {
	var offs []float64
	for _, strength := range []float64{0, 0.1, 0.3, 1} {
		w := physics.NewWorld(nil)
		f := must(personDoll().Add(w, &rig.AddOptions{Rotation: about(0, 1, 0, 2)}))
		must(w.Join(physics.Fixed, physics.Body{}, f.Bodies()[0], &physics.JointOptions{Anchor: geom.Vec3{Y: 1}}))
		check(f.Drive(wave(), strength))
		run(w, 120)
		offs = append(offs, farthestTurn(f, wave()))
	}
	t.Logf("farthest from the pose: %.3f rad", offs)
	if offs[0] < 1 || offs[3] > 0.1 || !slices.IsSorted([]float64{offs[3], offs[2], offs[1], offs[0]}) {
		t.Errorf("under gravity, the bones are off by %.3f rad", offs)
	}
}

func TestAStiffFigureStandsAndALimpOneFalls(t *testing.T) {
	w := physics.NewWorld(nil)
	testworlds.Floor(w)
	f := must(personDoll().Add(w, &rig.AddOptions{Position: geom.Vec3{Y: 0.01}}))
	rest, head := must(puppets.Person().Pose(nil)), f.Bodies()[4]
	for range 300 {
		check(f.Drive(rest, 1))
		run(w, 1)
	}
	if y := head.CenterOfMass().Y; y < 1.6 || head.Awake() {
		t.Errorf("stiff, its head is at %v m; awake: %v", y, head.Awake())
	}
	check(f.Drive(nil, 0))
	check(head.ApplyImpulse(geom.Vec3{Z: 5}))
	run(w, 300)
	if y := head.CenterOfMass().Y; y > 0.6 {
		t.Errorf("limp, its head is at %v m", y)
	}
}

func TestMotorsStopAtTheLimits(t *testing.T) {
	w := weightless()
	f := must(personDoll().Add(w, nil))
	check(f.Drive(must(puppets.Person().Pose(map[string]geom.Quat{"shin.L": about(1, 0, 0, -1), "head": about(0, 1, 0.05, 2)})), 1))
	run(w, 60)
	knee, neck := f.Joints()[9], f.Joints()[4]
	if low := personDoll().Parts[9].Joint.Limits.Low; !near(knee.Position(), low, 0.005) || !near(neck.Position(), 0.3, 0.005) || neck.Torque().Len() > 1 {
		t.Errorf("the knee is at %v, and the neck at %v bearing %v", knee.Position(), neck.Position(), neck.Torque())
	}
}

func TestSteeringHandsOverAnAnimationsSpeed(t *testing.T) {
	f := must(must(rig.NewRagdoll(t.Context(), column(0, 2, 4), nil)).Add(weightless(), nil))
	check(f.Steer(must(f.Skin().Model().Pose(map[string]geom.Quat{"b1": about(1, 0, 0, 0.02)})), 0.01))
	if spin := f.Bodies()[1].AngularVelocity(); spin.Dist(geom.Vec3{X: 2}) > 1e-9 || f.Bodies()[0].KineticEnergy() != 0 {
		t.Errorf("the top spins at %v", spin)
	}
}

func TestAFigureOutlivesALostLimb(t *testing.T) {
	w, m := weightless(), column(0, 2, 4, 6)
	f := must(must(rig.NewRagdoll(t.Context(), m, nil)).Add(w, nil))
	pose := must(m.Pose(map[string]geom.Quat{"b0": tilt}))
	check(w.Remove(f.Bodies()[2]))
	check(w.Remove(f.Bodies()[0]))
	check(errors.Join(f.Place(pose), f.Drive(pose, 1)))
	checkSamePose(t, f.Skin().AppendMatrices(nil), pose, 1e-12)
	check(f.Remove())
	if err := f.Place(pose); w.BodyCount() > 0 || !errors.Is(err, physics.ErrStale) {
		t.Errorf("%d bodies are left, and placing gives %v", w.BodyCount(), err)
	}
}

func TestBadPosesChangeNothing(t *testing.T) {
	w, m := weightless(), column(0, 2, 4)
	r := must(rig.NewRagdoll(t.Context(), m, nil))
	f := must(r.Add(w, nil))
	before, pose := w.Hash(), must(m.Pose(map[string]geom.Quat{"b0": tilt}))
	checkRefusal(t, f.Drive(pose, 1.5), "strength")
	checkRefusal(t, f.Drive(pose[:1], 1), "1 matrices for 2 bones")
	checkRefusal(t, f.Steer(pose, 0), "time")
	for _, bad := range []geom.Mat3{{}, geom.DiagonalMat3(geom.Vec3{X: -1, Y: 1, Z: 1}), geom.IdentityMat3().Scale(math.NaN())} {
		pose[1].Linear = bad
		checkRefusal(t, f.Place(pose), `bone "b1"`)
		checkRefusal(t, f.Drive(pose, 1), `bone "b1"`)
	}
	_, err := m.Pose(map[string]geom.Quat{"b1": {X: math.NaN()}})
	checkRefusal(t, err, "not finite")
	_, err = rig.NewSkin(m, map[string]rig.Binding{"b1": {}})
	checkRefusal(t, err, "stale")
	if w.Hash() != before {
		t.Error("the world changed")
	}
	// The second part would be past the edge of the world.
	_, err = r.Add(w, &rig.AddOptions{Position: geom.Vec3{Y: 1e9 - 1}})
	if checkRefusal(t, err, "b1"); w.BodyCount() != 2 {
		t.Errorf("%d bodies are left", w.BodyCount())
	}
}
