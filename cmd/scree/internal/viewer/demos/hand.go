package demos

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"sync"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/puppets"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
)

var handDoll = sync.OnceValue(func() *rig.Ragdoll {
	return must(rig.NewRagdoll(context.Background(), puppets.Hand(), puppets.HandOptions()))
})

func trackedHand(context.Context) (stage.Stage, error) {
	noise, strays := stage.Slider("Noise", 2, 0, 6, 0.5, "mm"), stage.Slider("Stray points", 5, 0, 25, 1, "%")
	doll := handDoll()
	lens := vec(0.05, 0.13, 0.42)
	camera := rig.Camera{Pose: rig.LookAt(lens, vec(0, 0.07, 0)), FocalX: 95, Unit: 1e-4}

	// The true hand stands on its edge, sweeps to and fro, and closes finger by finger. Only the camera sees it.
	truth := func(seconds float64) []geom.Affine {
		wrist := geom.Pose{
			Position: vec(0.1, 0.062, wave(0.06, seconds-1.2)-0.02),
			Rotation: turn(yAxis, wave(0.3, 0.7*seconds)).Mul(turn(zAxis, math.Pi/2)),
		}
		var closed [5]float64
		for i := range closed {
			closed[i] = 0.33 - onCircle(0.33, max(0, along(float64(1.5*seconds), -0.25, i))).X
		}
		return puppets.HandPose(wrist, closed[:]...)
	}
	studio := physics.NewWorld(nil)
	actor := must(doll.Add(studio, nil))
	film := func(pose []geom.Affine, step uint64) []geom.Vec3 {
		check(actor.Place(pose))
		points := must(camera.AppendPoints(nil, must(camera.Render(studio, 64, 48, nil))))
		random := rand.New(rand.NewPCG(step, 0))
		for i := range points {
			reach := noise.Value / 1000 * math.Sqrt(3) // An even spread has that deviation.
			if random.IntN(100) < strays.Int() {
				reach = 0.06
			}
			points[i] = points[i].Add(scatter(random, reach))
		}
		return points
	}

	return simulation(func(s *set) {
		s.View = stage.View{Bounds: region(vec(-0.14, 0, -0.09), vec(0.13, 0.15, 0.15)), From: vec(0.2, 0.6, 1), Tools: dragAndThrow}
		s.Repeat = 13
		for i := range 9 {
			at := vec(along(-0.075, 0.055, i%3), along(0.015, 0.03, i/3), along(0.06, 0.004, i%3))
			s.add(box(0.015, 0.015, 0.015), &physics.BodyOptions{Name: "block " + strconv.Itoa(i), Position: at, Density: 600})
		}
		hand := must(doll.Add(s.World, &rig.AddOptions{Prefix: "hand/"}))
		check(hand.Place(truth(0)))
		s.Skins = []*rig.Skin{hand.Skin()}
		fitter := must(rig.NewFitter(hand.Bodies(), nil))
		for _, body := range hand.Bodies() {
			options := body.Options()
			options.GravityScale, options.Density = new(0.0), 50_000 // It follows the points, and the blocks give way.
			check(body.Update(&options))
		}

		var fit rig.FitResult
		var nextStep uint64
		points := film(truth(0), 0)
		s.BeforeStep = func(*stage.Steering) error {
			if s.World.Steps() != nextStep { // The timeline has moved.
				check(fitter.Reset())
			}
			nextStep = s.World.Steps() + 1
			points = film(truth(s.Time()+1.0/60), nextStep)
			fit = must(fitter.Fit(points, &lens))
			return fitter.Steer(1.0 / 60)
		}
		s.Decorate = func(p *stage.Picture, _ live.Poser) {
			if s.World.Steps() != nextStep {
				points = film(truth(s.Time()), s.World.Steps())
			}
			for _, point := range points {
				p.Dot(point, 3.5, stage.Violet)
			}
			miss, tips := 0.0, puppets.Fingertips(truth(s.Time()))
			for i, tip := range puppets.Fingertips(hand.Skin().AppendMatrices(nil)) {
				miss += tip.Dist(tips[i])
			}
			p.ReportKeyed("Tracking", "Points", strconv.Itoa(len(points)), stage.Violet)
			p.Report("Tracking", "Taken as the hand", strconv.Itoa(fit.Inliers))
			p.Report("Tracking", "Fingertips are off by", fmt.Sprintf("%.1f mm", 1000*miss/float64(len(tips))))
		}
	}, noise, strays)
}
