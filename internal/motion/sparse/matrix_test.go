package sparse

import (
	"math"
	"math/rand/v2"
	"testing"
)

func anyVec6(r *rand.Rand) (v Vec6) {
	for i := range v {
		v[i] = r.NormFloat64()
	}
	return v
}

// fill makes m the identity plus the square of a random row for each edge. It reports each number that it adds.
func fill(m *Matrix, r *rand.Rand, bodies int, edges []Edge, add func(row, column int, value float64)) {
	m.Reset(bodies, edges)
	for i := range 6 * bodies {
		m.Diagonal(int32(i / 6))[i%6][i%6] = 1
		add(i, i, 1)
	}
	for _, e := range edges {
		ends, terms, weight := [2]int32{e.A, e.B}, [2]Vec6{anyVec6(r), anyVec6(r)}, 100*r.Float64()
		m.AddSquare(e.A, &terms[0], weight)
		m.AddSquare(e.B, &terms[1], weight)
		m.AddOuter(e.A, e.B, &terms[0], &terms[1], weight)
		for i := range 12 {
			for j := range 12 {
				add(6*int(ends[i/6])+i%6, 6*int(ends[j/6])+j%6, weight*terms[i/6][i%6]*terms[j/6][j%6])
			}
		}
	}
}

// eliminate solves dense rows whose last column is the right-hand side, and leaves the solution there.
func eliminate(rows [][]float64) {
	for k, pivot := range rows {
		for j := len(rows); j >= k; j-- {
			pivot[j] /= pivot[k]
		}
		for i, row := range rows {
			for j := len(rows); j >= k && i != k; j-- {
				row[j] -= row[k] * pivot[j]
			}
		}
	}
}

func TestSolveAgreesWithDenseElimination(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var m Matrix
	for _, size := range [][2]int{{1, 0}, {2, 3}, {8, 5}, {8, 40}, {20, 30}, {70, 140}} {
		bodies, edges := size[0], make([]Edge, size[1])
		for i := range edges {
			a := r.IntN(bodies)
			edges[i] = Edge{int32(a), int32((a + 1 + r.IntN(bodies-1)) % bodies)}
		}
		for range 2 { // the second keeps the order of the first
			dense, x := make([][]float64, 6*bodies), make([]Vec6, bodies)
			for i := range dense {
				x[i/6][i%6] = r.NormFloat64()
				dense[i] = append(make([]float64, 6*bodies), x[i/6][i%6])
			}
			fill(&m, r, bodies, edges, func(row, column int, value float64) { dense[row][column] += value })
			m.Factor()
			m.Solve(x)
			eliminate(dense)
			for i, row := range dense {
				if got, want := x[i/6][i%6], row[len(dense)]; !(math.Abs(got-want) < 1e-9) {
					t.Fatalf("%v: unknown %d is %v, want %v", size, i, got, want)
				}
			}
		}
	}
}

func TestTreesFillLinearly(t *testing.T) {
	const bodies = 1001
	r := rand.New(rand.NewPCG(2, 2))
	for name, c := range map[string]struct {
		parent func(body int32) int32
		most   int
	}{
		"star":  {func(int32) int32 { return 0 }, bodies - 1},
		"chain": {func(body int32) int32 { return body - 1 }, bodies - 1},
		"tree":  {r.Int32N, 2 * bodies},
	} {
		var edges []Edge
		for body := int32(1); body < bodies; body++ {
			edges = append(edges, Edge{c.parent(body), body})
		}
		var m Matrix
		x, want := make([]Vec6, bodies), func(i int) float64 { return float64(i % 7) }
		fill(&m, rand.New(rand.NewPCG(3, 3)), bodies, edges, func(row, column int, value float64) { x[row/6][row%6] += value * want(column) })
		if len(m.lower) > c.most {
			t.Errorf("the %s has %d blocks, want at most %d", name, len(m.lower), c.most)
		}
		m.Factor()
		m.Solve(x)
		for i := range 6 * bodies {
			if !(math.Abs(x[i/6][i%6]-want(i)) < 1e-7) {
				t.Fatalf("unknown %d of the %s is %v, want %v", i, name, x[i/6][i%6], want(i))
			}
		}
	}
}
