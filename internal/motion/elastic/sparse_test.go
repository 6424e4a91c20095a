package elastic

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
)

func TestSparseSolvesAnyPattern(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vec := func() geom.Vec3 { return geom.Vec3{X: random.Float64(), Y: random.Float64(), Z: random.Float64()} }
	var s sparse
	for range 100 {
		nodes := 2 + random.IntN(20)
		var pairs [][2]int32
		for range random.IntN(3 * nodes) {
			a := random.IntN(nodes)
			pairs = append(pairs, [2]int32{int32(a), int32((a + 1 + random.IntN(nodes-1)) % nodes)})
		}
		s.plan(nodes, pairs, math.MaxInt)
		clear(s.blocks)
		want, x := make([]geom.Vec3, nodes), make([]geom.Vec3, nodes)
		for node := range want {
			want[node], s.diagonal[node] = vec(), scalarMat3(float64(3*len(pairs)+1))
			addOuter(&s.diagonal[node], vec(), 1e4, 0)
			x[node] = s.diagonal[node].MulVec(want[node])
		}
		for i, pair := range pairs {
			block := geom.Mat3{X: vec(), Y: vec(), Z: vec()}
			s.add(i, block)
			x[pair[0]], x[pair[1]] = x[pair[0]].Add(block.MulVec(want[pair[1]])), x[pair[1]].Add(block.TransposeMulVec(want[pair[0]]))
		}
		s.solve(x)
		for node := range x {
			if !(x[node].Dist(want[node]) < 1e-10) {
				t.Fatalf("with the pairs %v, node %d is %v, want %v", pairs, node, x[node], want[node])
			}
		}
	}
}

func TestATreeFillsInNothing(t *testing.T) {
	const nodes = 5000
	random := rand.New(rand.NewPCG(3, 4))
	var pairs [][2]int32
	for node := int32(1); node < nodes; node++ {
		pairs = append(pairs, [2]int32{random.Int32N(node), node})
	}
	if s := new(sparse); !s.plan(nodes, pairs, nodes) || len(s.blocks) != len(pairs) {
		t.Errorf("%d pairs took %d blocks", len(pairs), len(s.blocks))
	}
}
