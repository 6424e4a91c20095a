package rig_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/puppets"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

var (
	handDoll = sync.OnceValue(func() *rig.Ragdoll {
		return must(rig.NewRagdoll(context.Background(), puppets.Hand(), puppets.HandOptions()))
	})
	personDoll = sync.OnceValue(func() *rig.Ragdoll { return must(rig.NewRagdoll(context.Background(), puppets.Person(), nil)) })
)

// widestJoint returns the greatest distance between the two anchors of a joint.
func widestJoint(f *rig.Figure) (gap float64) {
	for _, joint := range f.Joints() {
		if joint.Valid() {
			a, b := joint.Anchors()
			gap = max(gap, a.Dist(b))
		}
	}
	return gap
}

var tilt = geom.QuatFromAxisAngle(geom.Vec3{X: 1, Y: 2, Z: 3}, 0.7)

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

func run(w *physics.World, steps int) {
	for range steps {
		check(w.Step(1.0 / 60))
	}
}

func scaled(m *rig.Model, factor float64) *rig.Model {
	return m.Transformed(geom.Affine{Linear: geom.IdentityMat3().Scale(factor)})
}

func gltfNode(scale geom.Vec3, children ...int) gltf.Node {
	return gltf.Node{Scale: []float64{scale.X, scale.Y, scale.Z}, Children: children}
}

// column returns a tube along Y, 1 m square, with a ring of vertices at each height. A bone starts at each but the last.
func column(heights ...float64) *rig.Model {
	m := &rig.Model{Mesh: &mesh.Mesh{}}
	for ring, y := range heights {
		if ring+1 < len(heights) {
			m.Bones = append(m.Bones, rig.Bone{Name: fmt.Sprint("b", ring), Parent: ring - 1, Rest: geom.Pose{Position: geom.Vec3{Y: y}}.Affine()})
		}
		for k, corner := range [4][2]float64{{0.5, 0.5}, {0.5, -0.5}, {-0.5, -0.5}, {-0.5, 0.5}} {
			m.Mesh.Vertices = append(m.Mesh.Vertices, geom.Vec3{X: corner[0], Y: y, Z: corner[1]})
			m.Influences = append(m.Influences, rig.Influence{Bones: [4]int32{int32(len(m.Bones) - 1)}, Weights: [4]float32{1}})
			if v, next := int32(4*ring+k), int32(4*ring+(k+1)%4); ring > 0 {
				m.Mesh.Triangles = append(m.Mesh.Triangles, [3]int32{v - 4, next - 4, next}, [3]int32{v - 4, next, v})
			}
		}
	}
	return m
}

func checkSamePose(t *testing.T, got, want []geom.Affine, tolerance float64) {
	t.Helper()
	for i := range want {
		off := got[i].Linear.Sub(want[i].Linear)
		if !(off.X.Len()+off.Y.Len()+off.Z.Len()+got[i].Offset.Dist(want[i].Offset) <= tolerance) {
			t.Errorf("bone %d is at %v, not %v", i, got[i], want[i])
		}
	}
}

func checkRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, and should say %q", err, want)
	}
}
