package rig_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/puppets"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
)

const tick = 1.0 / 60

var full = rig.Power{Strength: 1, Hold: 1}

// dancer is the person with a clip of one second, which takes its neck past the limits, bends an elbow
// sideways, and swings a hand through its trunk.
var dancer = sync.OnceValue(func() *rig.Ragdoll {
	b := puppets.Build(puppets.Person())
	var tracks []gltf.Track
	for bone, turn := range map[string]geom.Vec3{"head": {Y: 0.9}, "upperArm.L": {Z: 1.7}, "forearm.R": {X: 0.3, Y: 0.6, Z: 0.5}, "spine": {X: 0.2}} {
		track := gltf.Track{Node: slices.IndexFunc(b.Nodes, func(n gltf.Node) bool { return n.Name == bone }), Path: "rotation"}
		for key := range 31 {
			q := geom.QuatFromRotationVector(turn.Scale(math.Sin(float64(key) * math.Pi / 15)))
			track.Times, track.Values = append(track.Times, float32(key)/30), append(track.Values, float32(q.X), float32(q.Y), float32(q.Z), float32(q.W))
		}
		tracks = append(tracks, track)
	}
	b.AddAnimation("dance", tracks)
	var file bytes.Buffer
	check(b.WriteGLB(&file))
	return must(rig.NewRagdoll(context.Background(), must(rig.Read(&file)), nil))
})

func play(w *physics.World, f *rig.Figure, p *rig.Playback, steps int, each ...func()) {
	for range steps {
		check(f.Play(p, tick))
		run(w, 1)
		for _, call := range each {
			call()
		}
	}
}

// stray returns how far the farthest part is from where the playback has it.
func stray(r *rig.Ragdoll, f *rig.Figure, p *rig.Playback) (farthest float64) {
	want, got := must(r.Model.Sampler(p.Clip)).AppendPose(nil, p.Time, p.Place), f.Skin().AppendMatrices(nil)
	for _, part := range r.Parts {
		farthest = max(farthest, want[part.Bone].Offset.Dist(got[part.Bone].Offset))
	}
	return farthest
}

func checkFollowing(t *testing.T, r *rig.Ragdoll, clip string, steps int, tolerance float64) {
	t.Helper()
	w := physics.NewWorld(nil)
	f := must(r.Add(w, &rig.AddOptions{Rotation: tilt}))
	p := rig.Playback{Clip: clip, Power: full, Place: geom.Pose{Rotation: about(0, 1, 0, 2)}, Velocity: geom.Vec3{X: 1.5}}
	check(f.Place(must(r.Model.Sampler(clip)).AppendPose(nil, 0, p.Place)))
	play(w, f, &p, 20)
	worst := 0.0
	play(w, f, &p, steps, func() { worst = max(worst, stray(r, f, &p)) })
	if t.Logf("%s: %.1f mm", clip, 1000*worst); !(worst < tolerance) {
		t.Errorf("a part strays %.3f m from the clip %q", worst, clip)
	}
}

func TestAFigureFollowsAClipPastItsLimitsAndThroughItself(t *testing.T) {
	checkFollowing(t, dancer(), "dance", 60, 0.03)
}

func TestRealModelsFollowTheirClips(t *testing.T) {
	man, fox := must(rig.ReadFile(testfiles.Path(t, "gltf/CesiumMan.glb"))), scaled(must(rig.ReadFile(testfiles.Path(t, "gltf/Fox/Fox.gltf"))), 0.01)
	checkFollowing(t, must(rig.NewRagdoll(context.Background(), man, nil)), "clip0", 120, 0.02)
	checkFollowing(t, must(rig.NewRagdoll(context.Background(), fox, nil)), "Walk", 45, 0.04)
}

func TestAFigureBlendsOutToALimpOneAndInAgain(t *testing.T) {
	w, r := physics.NewWorld(nil), dancer()
	testworlds.Floor(w)
	f, p := must(r.Add(w, nil)), rig.Playback{Clip: "dance", Power: full, Place: geom.Pose{Position: geom.Vec3{Y: 0.02}}}
	made := f.State()
	play(w, f, &p, 15)
	p.FadeTo(rig.Power{}, 0.5)
	play(w, f, &p, 150)
	head := f.Bodies()[r.PartOf[must(r.Model.FindBone("head"))]]
	if head.Pose().Position.Y > 0.9 || w.BodyCount() != 1+len(r.Parts) {
		t.Errorf("limp, its head is at %v, among %d bodies", head.Pose().Position, w.BodyCount())
	}
	for i, part := range f.State().Parts {
		if own := made.Parts[i]; part.Driven || part.Swing > own.Swing+0.5 || part.Limits.High > own.Limits.High+0.5 {
			t.Errorf("limp, %s is %+v", r.Parts[i].Name, part)
		}
	}
	p.Speed, p.Time = new(0.0), 0
	p.FadeTo(full, 1)
	fastest := 0.0
	play(w, f, &p, 90, func() { fastest = max(fastest, head.Velocity().Len()) })
	if off := stray(r, f, &p); off > 0.01 || fastest > 5 || !reflect.DeepEqual(limitsOf(f.State()), limitsOf(made)) {
		t.Errorf("it gets up to %.3f m from the pose, its head at up to %.1f m/s, with the limits %v", off, fastest, limitsOf(f.State()))
	}
}

func limitsOf(s rig.State) (limits [][3]float64) {
	for _, p := range s.Parts {
		limits = append(limits, [3]float64{math.Round(20 * p.Swing), math.Round(20 * p.Limits.Low), math.Round(20 * p.Limits.High)})
	}
	return limits
}

func TestAFigureIsFoundAgainAfterALateJoin(t *testing.T) {
	server, r := physics.NewWorld(nil), dancer()
	must(r.Add(server, &rig.AddOptions{Prefix: "other/", Position: geom.Vec3{X: 9}}))
	f, p := must(r.Add(server, &rig.AddOptions{Prefix: "own/", Rotation: about(0, 1, 0, 0.4)})), rig.Playback{Clip: "dance", Power: full}
	check(server.Remove(f.Bodies()[len(r.Parts)-1]))
	play(server, f, &p, 14)

	client, copied := physics.NewWorld(nil), p
	check(client.Restore(must(physics.UnmarshalSnapshot(must(server.Save(nil).MarshalBinary()), nil))))
	found := must(r.Find(client, "own/"))
	mirror, mirrored := physics.NewWorld(nil), p
	twin := must(r.Add(mirror, &rig.AddOptions{Rotation: tilt, FirstID: 500}))
	check(twin.SetState(f.State()))
	play(server, f, &p, 14)
	play(client, found, &copied, 14)
	play(mirror, twin, &mirrored, 14)
	if client.Hash() != server.Hash() {
		t.Error("the figure that was found goes on otherwise")
	}
	checkSamePose(t, twin.Skin().AppendMatrices(nil), f.Skin().AppendMatrices(nil), 0.005)
	if check(found.Remove()); client.BodyCount() != len(r.Parts) {
		t.Errorf("%d bodies are left", client.BodyCount())
	}
	_, err := r.Find(client, "own/")
	checkRefusal(t, err, "no body is named")
	must(r.Add(client, &rig.AddOptions{Prefix: "other/"}))
	_, err = r.Find(client, "other/")
	checkRefusal(t, err, "a prefix of its own")
}

func TestABadStateOrPlaybackChangesNothing(t *testing.T) {
	w := physics.NewWorld(nil)
	f, p := must(dancer().Add(w, nil)), rig.Playback{Clip: "dance", Power: full}
	before := f.State()
	play(w, f, &p, 10)
	hash, last := w.Hash(), &before.Parts[len(before.Parts)-1]
	last.Body.Velocity.X = math.NaN()
	checkRefusal(t, f.SetState(before), "velocity")
	checkRefusal(t, f.SetState(rig.State{}), "0 parts")
	checkRefusal(t, f.Play(&rig.Playback{Clip: "waltz"}, tick), `["dance"]`)
	checkRefusal(t, f.Play(&rig.Playback{Clip: "dance", Power: rig.Power{Hold: 2}}, tick), "the hold")
	if w.Hash() != hash {
		t.Error("the world has changed")
	}
	whole := f.State()
	check(w.Remove(f.Bodies()[3]))
	if err := f.SetState(whole); !errors.Is(err, physics.ErrStale) {
		t.Errorf("bringing a lost part back gives %v", err)
	}
}

func TestABlendKeepsLimbsTheirLength(t *testing.T) {
	m := column(0, 1, 2, 3)
	bent := func(angle float64) []geom.Affine {
		return must(m.Pose(map[string]geom.Quat{"b0": about(0, 0, 1, angle), "b1": about(1, 0, 0, -angle)}))
	}
	checkSamePose(t, must(m.AppendBlend(nil, bent(0.4), bent(2), 0.25)), bent(0.8), 1e-9)
}

func BenchmarkFollowing(b *testing.B) {
	w := physics.NewWorld(nil)
	f, p := must(dancer().Add(w, nil)), rig.Playback{Clip: "dance", Power: full}
	b.ReportAllocs()
	for b.Loop() {
		play(w, f, &p, 1)
	}
}
