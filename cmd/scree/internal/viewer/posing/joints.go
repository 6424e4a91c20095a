package posing

import (
	"math"
	"slices"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
)

const neutralPose = "neutral"

// joints are the controls of a configuration. Both stages have them, so a pose passes from one to the other.
type joints struct {
	robot *Robot
	// named chooses one of the SRDF's states.
	named   *stage.Control
	sliders []*stage.Control
	// q has more digits than the sliders show.
	q []float64
}

// sliderStep is in degrees or millimetres.
const sliderStep = 0.1

// shown is what a coordinate is multiplied by on its slider.
func (j *joints) shown(i int) float64 {
	if j.robot.Coordinates()[i].Angular {
		return 180 / math.Pi
	}
	return 1000
}

// newJoints starts in the SRDF's first state, if it has one, and then as the settings say.
func newJoints(r *Robot, settings stage.Settings) *joints {
	names := append(r.States(), neutralPose)
	j := &joints{robot: r, named: stage.Menu("Named pose", "", names...).In("Joints")}
	j.named.Hidden = len(names) == 1
	j.q = j.namedPose()
	for i, c := range r.Coordinates() {
		unit, unlimited := "mm", 1000.0
		if c.Angular {
			unit, unlimited = "°", 180
		}
		limit := func(value, instead float64, inwards func(float64) float64) float64 {
			if math.IsInf(value, 0) {
				return instead
			}
			return inwards(value*j.shown(i)/sliderStep) / (1 / sliderStep)
		}
		low, high := limit(c.Lower, -unlimited, math.Ceil), limit(c.Upper, unlimited, math.Floor)
		high = max(low, high)
		j.sliders = append(j.sliders, stage.Slider(c.Name, max(low, min(j.rounded(i), high)), low, high, sliderStep, unit).In("Joints"))
	}
	// The sliders have the whole pose, so the name only labels it.
	settings.Apply(j.controls())
	stage.Changed(j.named)
	j.update()
	return j
}

func (j *joints) rounded(i int) float64 {
	value := j.q[i]
	if c := j.robot.Coordinates()[i]; c.Angular && math.IsInf(c.Upper-c.Lower, 0) {
		value = math.Remainder(value, 2*math.Pi)
	}
	return math.Round(value*j.shown(i)/sliderStep) / (1 / sliderStep)
}

func (j *joints) namedPose() []float64 {
	if q, err := j.robot.State(j.named.Text()); err == nil {
		// An SRDF is not always within the limits of its URDF.
		for i, c := range j.robot.Coordinates() {
			q[i] = max(c.Lower, min(q[i], c.Upper))
		}
		return q
	}
	return j.robot.Neutral()
}

func (j *joints) controls() []*stage.Control { return append([]*stage.Control{j.named}, j.sliders...) }

// update takes in what the user has set, and reports whether there was anything.
func (j *joints) update() (changed bool) {
	if changed = stage.Changed(j.named); changed {
		j.set(j.namedPose())
	}
	for i, slider := range j.sliders {
		if c := j.robot.Coordinates()[i]; stage.Changed(slider) {
			j.q[i], changed = max(c.Lower, min(slider.Value/j.shown(i), c.Upper)), true
		}
	}
	return changed
}

func (j *joints) set(q []float64) {
	j.q = slices.Clone(q)
	for i, slider := range j.sliders {
		slider.Show(j.rounded(i))
	}
}
