package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

type placing struct {
	rotation [3]gen.Vec3 `doc:"the rows that turn the mesh's axes to the form's, and scale them"`
	side     gen.Vec3    `doc:"a point that the triangles are to face"`
}

// normalSum and slopes each add up the batches, lane by lane.
type (
	normalSum struct{ sum gen.Vec3 }
	slopes    struct {
		tilt gen.Value `doc:"the greatest square of a sine, and over 1 for a triangle that faces down"`
		top  gen.Value `doc:"with room for rounding"`
	}
)

type basis struct {
	axes [3]gen.Vec3 `doc:"the last is up"`
}

type footprint struct {
	low  gen.Vec3
	high [2]gen.Value
}

func placeTriangles(k *gen.Kernel) {
	batch, to, total := gen.Batches[triangleBatch](k, "triangles"), gen.Scalars[placing](k, "to"), gen.One[normalSum](k, "total")
	far, corners := gen.ConstVec3(1, 1, 1), batch.corners
	for i, p := range corners {
		corners[i] = gen.Vec3{X: to.rotation[0].Dot(p), Y: to.rotation[1].Dot(p), Z: to.rotation[2].Dot(p)}
		far = far.Max(corners[i].Abs())
	}
	gen.Store(&batch.corners, corners)
	gen.Store(&batch.rounding, far.X.Add(far.Y).Add(far.Z).Mul(gen.Const(4e-6)))

	normal := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0]))
	area := normal.Length()
	way := gen.Select(normal.Dot(to.side.Sub(corners[0])).Less(gen.Const(0)), gen.Const(-1), gen.Const(1))
	gen.Store(&batch.normal, normal.Scale(way.Div(area)).Where(area.Greater(gen.Const(0))))
	gen.Store(&total.sum, total.sum.Add(batch.normal))
}

func surveyTriangles(k *gen.Kernel) {
	batch, along, total := gen.Batches[triangleBatch](k, "triangles"), gen.Scalars[basis](k, "along"), gen.One[slopes](k, "total")
	var low, high [3]gen.Value
	for i, axis := range along.axes {
		a, b, c := axis.Dot(batch.corners[0]), axis.Dot(batch.corners[1]), axis.Dot(batch.corners[2])
		low[i], high[i] = a.Min(b).Min(c).Sub(batch.rounding), a.Max(b).Max(c).Add(batch.rounding)
	}
	gen.Store(&batch.low, [2]gen.Value{low[0], low[1]})
	gen.Store(&batch.high, gen.Vec3{X: high[0], Y: high[1], Z: high[2]})
	x, y := along.axes[0].Dot(batch.normal), along.axes[1].Dot(batch.normal)
	tilt := gen.Select(along.axes[2].Dot(batch.normal).GreaterEq(gen.Const(0)), x.Mul(x).Add(y.Mul(y)), gen.Const(2))
	gen.Store(total, slopes{tilt.Max(total.tilt), high[2].Max(total.top)})
}

func sieveByFootprint(k *gen.Kernel) {
	batch, f := gen.Batches[triangleBatch](k, "triangles"), gen.Scalars[footprint](k, "under")
	beyond := batch.high.X.Less(f.low.X).Or(batch.high.Y.Less(f.low.Y)).Or(batch.high.Z.Less(f.low.Z))
	k.StoreBits(batch.beyond, beyond.Or(batch.low[0].Greater(f.high[0])).Or(batch.low[1].Greater(f.high[1])))
}
