package puppets

import (
	"strconv"
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
)

// A digit is a straight run of three bones at rest.
type digit struct {
	name string
	// It starts at knuckle and points along way. Its tip curls towards curl.
	knuckle, way, curl geom.Vec3
	lengths            [3]float64
	radius             float64
	// closed has the angle of each joint in a fist.
	closed [3]float64
}

var (
	palmwards = geom.Vec3{Z: 1}
	fist      = [3]float64{1.1, 1.3, 0.8}
	digits    = []digit{
		{"thumb", geom.Vec3{X: 0.026, Y: 0.026, Z: 0.006}, geom.Vec3{X: 1, Y: 0.75, Z: 0.15}, geom.Vec3{X: -0.5, Y: 0.3, Z: 1}, [3]float64{0.042, 0.031, 0.022}, 0.012, [3]float64{0.45, 0.55, 0.6}},
		{"index", geom.Vec3{X: 0.032, Y: 0.09}, geom.Vec3{X: 0.14, Y: 1}, palmwards, [3]float64{0.042, 0.025, 0.017}, 0.009, fist},
		{"middle", geom.Vec3{X: 0.0095, Y: 0.094}, geom.Vec3{X: 0.02, Y: 1}, palmwards, [3]float64{0.046, 0.028, 0.018}, 0.009, fist},
		{"ring", geom.Vec3{X: -0.0125, Y: 0.09}, geom.Vec3{X: -0.1, Y: 1}, palmwards, [3]float64{0.043, 0.026, 0.018}, 0.0087, fist},
		{"little", geom.Vec3{X: -0.033, Y: 0.082}, geom.Vec3{X: -0.26, Y: 1}, palmwards, [3]float64{0.034, 0.02, 0.016}, 0.008, fist},
	}
)

func (d *digit) bone(k int) string { return d.name + strconv.Itoa(k+1) }

func (d *digit) axis() geom.Vec3 { return d.way.Cross(d.curl).Unit() }

// joint returns where bone k starts, or for 3 where the last ends.
func (d *digit) joint(k int) geom.Vec3 {
	length := 0.0
	for _, l := range d.lengths[:k] {
		length += l
	}
	return d.knuckle.AddScaled(d.way.Unit(), length)
}

func (d *digit) radiusAt(k int) float64 { return float64(d.radius * (1 - float64(0.07*float64(k)))) }

// Hand returns an open right hand 19 cm long with 16 bones. Its wrist is at the origin, its
// fingers point along +Y and its palm faces +Z. The model is shared, so it must not be changed.
func Hand() *rig.Model { return hand() }

var hand = sync.OnceValue(func() *rig.Model {
	var s sculpture
	palm := s.bone("palm", -1, geom.Vec3{}, 0)
	for i := range digits {
		d, parent := &digits[i], palm
		for k := range 3 {
			parent = s.limb(d.bone(k), parent, d.joint(k), d.joint(k+1), d.radiusAt(k), d.radiusAt(k+1), 0)
		}
	}
	const rays = 7
	for i := range rays {
		t := float64(i) / (rays - 1)
		knuckle := digits[1].knuckle.Lerp(digits[4].knuckle, t).Sub(geom.Vec3{Y: 0.006})
		s.lumps = append(s.lumps, lump{palm, geom.Vec3{X: 0.018, Y: 0.008}.Lerp(geom.Vec3{X: -0.02, Y: 0.008}, t), knuckle, 0.015, 0.011})
	}
	return s.cast(0.003, []mesh.Material{flesh})
})

// HandOptions returns the joints of [Hand]: a cone at each knuckle, and hinges beyond.
func HandOptions() *rig.RagdollOptions {
	joints := map[string]rig.Joint{}
	for i := range digits {
		d := &digits[i]
		joints[d.bone(0)] = rig.Joint{Kind: physics.SwingTwist, Axis: d.way, Swing: 1.5, Limits: &physics.Range{Low: -0.05, High: 0.05}}
		for k := 1; k < 3; k++ {
			joints[d.bone(k)] = rig.Joint{Kind: physics.Hinge, Axis: d.axis(), Limits: &physics.Range{High: 1.7}}
		}
	}
	return &rig.RagdollOptions{Joints: joints}
}

// HandPose returns a pose of [Hand] with its wrist at a place, from open at 0 to a loose fist at 1.
// Given five numbers, it closes the thumb and each finger by its own.
func HandPose(wrist geom.Pose, closed ...float64) []geom.Affine {
	turns := map[string]geom.Quat{}
	for i := range digits {
		for k, angle := range digits[i].closed {
			turns[digits[i].bone(k)] = geom.QuatFromAxisAngle(digits[i].axis(), angle*closed[i%len(closed)])
		}
	}
	pose := must(Hand().Pose(turns))
	for i := range pose {
		pose[i] = wrist.Affine().Mul(pose[i])
	}
	return pose
}

// Fingertips returns the tips of the thumb and the fingers of [Hand] in a pose.
func Fingertips(pose []geom.Affine) []geom.Vec3 {
	tips := make([]geom.Vec3, len(digits))
	for i := range digits {
		d := &digits[i]
		tips[i] = pose[must(Hand().FindBone(d.bone(2)))].Apply(d.way.Unit().Scale(d.lengths[2] + d.radiusAt(3)))
	}
	return tips
}
