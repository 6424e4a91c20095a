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
	top := total.top
	for i, corner := range batch.corners {
		gen.Store(&batch.seen[i], gen.Vec3{X: along.axes[0].Dot(corner), Y: along.axes[1].Dot(corner), Z: along.axes[2].Dot(corner)})
		top = batch.seen[i].Z.Add(batch.rounding).Max(top)
	}
	x, y := along.axes[0].Dot(batch.normal), along.axes[1].Dot(batch.normal)
	tilt := gen.Select(along.axes[2].Dot(batch.normal).GreaterEq(gen.Const(0)), x.Mul(x).Add(y.Mul(y)), gen.Const(2))
	gen.Store(total, slopes{tilt.Max(total.tilt), top})
}

func sieveByFootprint(k *gen.Kernel) {
	batch, f := gen.Batches[triangleBatch](k, "triangles"), gen.Scalars[footprint](k, "under")
	c := batch.seen
	low, high := c[0].Min(c[1]).Min(c[2]), c[0].Max(c[1]).Max(c[2])
	outside := f.low.Sub(high)
	gap := outside.X.Max(outside.Y).Max(outside.Z).Max(low.X.Sub(f.high[0]).Max(low.Y.Sub(f.high[1])))
	k.StoreBits(batch.beyond, gap.Greater(batch.rounding))
}
