package hull_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/shape"
)

func anyWay(r *rand.Rand) geom.Vec3 {
	return geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}
}

func anyPose(r *rand.Rand) geom.Pose {
	return geom.Pose{Position: anyWay(r), Rotation: geom.QuatFromRotationVector(anyWay(r).Scale(3))}
}

func TestTurnedStripsAreFlat(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 6000 {
		pose, width := anyPose(r), []float64{0.1, 0.01, 0.003}[trial%3]
		points := []geom.Vec3{pose.Apply(geom.Vec3{}), pose.Apply(geom.Vec3{X: 1}), pose.Apply(geom.Vec3{X: 1, Y: width}), pose.Apply(geom.Vec3{Y: width})}
		_, err := hull.New(points[:3+trial%2], nil)
		if flat, ok := errors.AsType[*hull.FlatError](err); !ok || flat.Dimension != 2 {
			t.Fatalf("%v: %v", points, err)
		}
	}
}

// shortfall returns the most by which a support function falls short of the points.
func shortfall(r *rand.Rand, points []geom.Vec3, support func(geom.Vec3) geom.Vec3) (most float64) {
	for range 40 {
		way := anyWay(r).Unit()
		for _, p := range points {
			most = max(most, p.Sub(support(way)).Dot(way))
		}
	}
	return most
}

func TestNeedlesAndFoilsKeepTheirTips(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for trial := range 6000 {
		thin := []float64{3e-15, 3e-14, 1e-12, 1e-10}
		pose, size := anyPose(r), geom.Vec3{X: 2, Y: append(thin, 1)[trial%5], Z: thin[trial/5%4]}
		points := make([]geom.Vec3, 4+trial%7)
		for i := range points {
			points[i] = pose.Apply(anyWay(r).Mul(size))
		}
		h, err := hull.New(points, nil)
		if _, flat := errors.AsType[*hull.FlatError](err); flat {
			continue
		}
		if err != nil || h == nil || shortfall(r, points, h.Support) > 1e-9 {
			t.Fatalf("%v: the hull is %v, and the error %v", points, h, err)
		}
	}
}

// Cuts leave corners as clusters of points that differ in their last digits.
func TestClustersHideNoVertex(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for trial := range 140 {
		var points []geom.Vec3
		for range 12 {
			corner, stride := anyWay(r), anyWay(r).Scale([]float64{1e-6, 1e-8, 1e-10, 1e-12, 1e-13, 1e-14, 1e-15}[trial%7])
			for k := range 5 {
				points = append(points, corner.AddScaled(stride, float64(k)).AddScaled(anyWay(r), float64(trial%2)*stride.Len()))
			}
		}
		outer, err := hull.New(points, &hull.Options{MaxPlanes: 6 + trial%4})
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range points {
			if !outer.Contains(p, 1e-9) {
				t.Fatalf("trial %d: %v is outside", trial, p)
			}
		}
		if missed := shortfall(r, points, shape.Must(shape.Hull(points)).Support); missed > 1e-6 {
			t.Fatalf("trial %d: the shape's support falls %g short", trial, missed)
		}
	}
}

func TestTwinsHideNoCornerOfAPolygon(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for trial := range 200 {
		var points []geom.Vec3
		pose := anyPose(r)
		for range 12 {
			corner := anyWay(r).With(2, 0)
			for range 4 {
				points = append(points, pose.Apply(corner.AddScaled(anyWay(r), 3e-16)))
			}
		}
		if missed := shortfall(r, points, shape.Must(shape.Hull(points)).Support); missed > 1e-9 {
			t.Fatalf("trial %d: the support falls %g short", trial, missed)
		}
	}
}
