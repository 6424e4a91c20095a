// Command kernels generates the vector kernel of package quickhull.
package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

// pointBlock holds 32 points, so that the running best is waited for only once in four vectors.
type pointBlock struct {
	positions [4]gen.Vec3
	first     gen.Value `doc:"the number of each lane's point in the first vector"`
}

// summit holds the highest point so far in each lane.
type summit struct{ height, number gen.Value }

// slope is a plane to measure heights from.
type slope struct {
	normal gen.Vec3
	offset gen.Value
}

func higher(a, b summit) summit {
	return summit{b.height.Max(a.height), gen.Select(b.height.Greater(a.height), b.number, a.number)}
}

func main() {
	p := gen.NewPackage("quickhull")
	p.Kernel("climb", "raises best to the points that are higher above the plane.", func(k *gen.Kernel) {
		block, plane, best := gen.Batches[pointBlock](k, "blocks"), gen.Scalars[slope](k, "from"), gen.One[summit](k, "best")
		var each [4]summit
		for i, position := range block.positions {
			each[i] = summit{position.Dot(plane.normal), gen.Const(float32(8 * i))}
		}
		top := higher(higher(each[0], each[1]), higher(each[2], each[3]))
		gen.Store(best, higher(*best, summit{top.height.Sub(plane.offset), top.number.Add(block.first)}))
	})
	p.Write("kernels")
}
