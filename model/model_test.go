package model_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// arm has a hand 2 along X from its shoulder.
func arm() *model.Tree {
	hand := model.Identity()
	hand.Translation.X, hand.Weights = 2, []float64{0}
	return &model.Tree{Roots: []int{0}, Nodes: []model.Node{{Name: "shoulder", Rest: model.Identity(), Children: []int{1}}, {Name: "hand", Rest: hand}}}
}

// quarterTurn takes the shoulder a right angle about Z from time 1 to 3. Its last key is the far one of the two quaternions for that.
var quarterTurn = model.Clip{Tracks: []model.Track{{Property: model.Rotation, Times: []float64{1, 3}, Values: []float64{0, 0, 0, 1, 0, 0, -math.Sqrt2 / 2, -math.Sqrt2 / 2}}}}

func expectHandAt(t *testing.T, tree *model.Tree, pose model.Pose, angle float64) {
	t.Helper()
	if got := tree.World(pose)[1].Offset; got.Dist(geom.Vec3{X: 2 * math.Cos(angle), Y: 2 * math.Sin(angle)}) > 1e-12 {
		t.Errorf("the hand is at %v, and should have turned by %v", got, angle)
	}
}

func TestAClipTurnsEvenlyAndHoldsAtItsEnds(t *testing.T) {
	tree := arm()
	for seconds, share := range map[float64]float64{0: 0, 1: 0, 1.5: 0.25, 3: 1, 9: 1} {
		pose := tree.Rest()
		quarterTurn.Sample(pose, seconds)
		expectHandAt(t, tree, pose, share*math.Pi/2)
	}
	pose := tree.Rest()
	if allocations := testing.AllocsPerRun(10, func() { quarterTurn.Sample(pose, 2) }); allocations > 0 || quarterTurn.Duration() != 3 {
		t.Errorf("%v allocations, and a duration of %v", allocations, quarterTurn.Duration())
	}
}

func TestEachInterpolation(t *testing.T) {
	// The keys are those of t³, whose slope is 3t², so the spline is that exactly.
	for interpolation, want := range map[model.Interpolation]float64{model.Step: 1, model.Linear: 7.5, model.Cubic: 3.375} {
		track := model.Track{Node: 1, Property: model.Weights, Interpolation: interpolation, Times: []float64{1, 3}, Values: []float64{1, 27}}
		if interpolation == model.Cubic {
			track.Values = []float64{99, 1, 3, 27, 27, 99}
		}
		pose := arm().Rest()
		if (&model.Clip{Tracks: []model.Track{track}}).Sample(pose, 1.5); pose[1].Weights[0] != want {
			t.Errorf("interpolation %d gives %v, want %v", interpolation, pose[1].Weights[0], want)
		}
	}
}

func TestPosesBlend(t *testing.T) {
	tree := arm()
	pose, raised := tree.Rest(), tree.Rest()
	quarterTurn.Sample(raised, 3)
	raised[1].Weights[0] = 3
	pose.Blend(raised, 1.0/3)
	if expectHandAt(t, tree, pose, math.Pi/6); pose[1].Weights[0] != 1 || tree.Nodes[1].Rest.Weights[0] != 0 {
		t.Errorf("the weight is %v, and at rest %v", pose[1].Weights, tree.Nodes[1].Rest.Weights)
	}
}

func TestCopiesAreListedButTooManyAreNotMade(t *testing.T) {
	tree := arm()
	tree.Nodes[1].Mesh = &model.Mesh{Surface: &mesh.Mesh{Vertices: make([]geom.Vec3, 3), Triangles: make([][3]int32, 10_000)}}
	tree.Nodes[1].Copies = slices.Repeat([]geom.Affine{geom.IdentityAffine()}, 10_000)
	instances, err := tree.Instances(nil)
	if err != nil || len(instances) != 10_000 || instances[9].Surface != tree.Nodes[1].Mesh.Surface {
		t.Errorf("%d instances (%v)", len(instances), err)
	}
	if _, err := tree.Flatten(nil); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("the error is %v", err)
	}
}

func ExampleClip_Sample() {
	tree := arm() // or from meshio: file.Tree()
	pose := tree.Rest()
	quarterTurn.Sample(pose, 2)
	hand := tree.World(pose)[tree.Find("hand")[0]].Offset
	fmt.Printf("%.3f %.3f\n", hand.X, hand.Y)
	// Output: 1.414 1.414
}
