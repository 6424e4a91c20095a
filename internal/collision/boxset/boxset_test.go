package boxset

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
)

type placed struct {
	box      geom.Box
	rotation geom.Mat3
	position geom.Vec3
}

func randomBox(r *rand.Rand) placed {
	v := func() geom.Vec3 { return geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()} }
	corner := v()
	return placed{geom.Box{Min: corner, Max: corner.Add(v().Abs())}, geom.QuatFromRotationVector(v()).Mat3(), v()}
}

func (p *placed) corners() (corners []geom.Vec3) {
	for i := range 8 {
		pick := geom.Vec3{X: float64(i & 1), Y: float64(i >> 1 & 1), Z: float64(i >> 2)}
		corners = append(corners, p.rotation.MulVec(p.box.Min.Add(p.box.Size().Mul(pick))).Add(p.position))
	}
	return corners
}

// widestGap projects all the corners on the fifteen axes.
func widestGap(a, b *placed, cornersB []geom.Vec3) float64 {
	var axes []geom.Vec3
	for i := range 3 {
		axes = append(axes, a.rotation.Column(i), b.rotation.Column(i))
		for j := range 3 {
			axes = append(axes, a.rotation.Column(i).Cross(b.rotation.Column(j)))
		}
	}
	widest := math.Inf(-1)
	for _, axis := range axes {
		for _, way := range []geom.Vec3{axis, axis.Neg()} {
			gap := math.Inf(1)
			for _, p := range a.corners() {
				for _, q := range cornersB {
					gap = min(gap, q.Sub(p).Dot(way))
				}
			}
			widest = max(widest, gap)
		}
	}
	return widest
}

func TestASetAgreesWithProjectedCorners(t *testing.T) {
	const reach = 0.1
	r := rand.New(rand.NewPCG(1, 2))
	for count := 1; count <= Most; count++ {
		set, boxes := New(count, geom.Vec3{X: 1}), make([]placed, count)
		for i := range boxes {
			boxes[i] = randomBox(r)
			set.Add(&boxes[i].box, &boxes[i].rotation, boxes[i].position)
		}
		start, end := randomBox(r), randomBox(r)
		end.box = start.box
		still := set.Near(&start.box, &start.rotation, start.position, reach)
		moving := set.NearPath(&start.box, [2]*geom.Mat3{&start.rotation, &end.rotation}, start.position, end.position, reach)
		if uint64(still|moving)>>count != 0 {
			t.Fatalf("of %d boxes, %b are near", count, still|moving)
		}
		for i := range boxes {
			for bits, corners := range map[*uint32][]geom.Vec3{&still: start.corners(), &moving: append(start.corners(), end.corners()...)} {
				if gap := widestGap(&boxes[i], &start, corners); math.Abs(gap-reach) > 1e-3 && (*bits>>i&1 == 1) != (gap < reach) {
					t.Errorf("box %d of %d is %g from %d corners, and the bits are %b", i, count, gap, len(corners), *bits)
				}
			}
		}
	}
}
