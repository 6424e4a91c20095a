package live

import (
	"strings"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/internal/files/look"
	"github.com/scree3d/scree/physics"
)

// crowd is the number of bodies past which each is small on the screen, and their triangles add up.
const crowd = 200

var sceneryColor = stage.Slate.Mix(stage.Chalk, 0.45)

// A shapeArt is made a part at a time, as each is first drawn.
type shapeArt struct {
	appearance, collider *stage.Geometry
	colored              bool
	lastFrame            int
}

func (s *Sim) drawBody(p *stage.Picture, body physics.Body) error {
	art := s.painter.shapes[body.Shape()]
	if art == nil {
		art = &shapeArt{}
		s.painter.shapes[body.Shape()] = art
	}
	art.lastFrame = s.painter.frame
	pose := s.poseOf(body)
	if s.overlays.colliders.On() {
		if art.collider == nil {
			art.collider = &stage.Geometry{}
			if m, err := body.Shape().Tessellate(0); err == nil {
				art.collider = stage.Smooth(m)
			}
		}
		p.Add(art.collider, pose, stage.Look{Color: stage.Ink, Style: stage.Wire})
	}
	paint, given := s.lookOf(body.Name(), body.Motion() == physics.Static)
	if from := s.fromLevel(body); from != nil && (from.Looks != nil || from.Invisible) {
		overlaid := s.overlaid(body, paint)
		s.drawLooks(p, from.Looks, pose, overlaid, overlaid.Color == paint.Color)
		return nil
	}
	geometries, colored, err := s.surfaceOf(body, art, paint, given)
	if colored {
		paint.Color = stage.Own
	} else if !given && body.ID() == s.layout.floor {
		paint.Style = stage.Ground
	}
	paint = s.overlaid(body, paint)
	for _, g := range geometries {
		p.Add(g, pose, paint)
	}
	return err
}

// surfaceOf returns what a body is drawn as, and whether in its own colours. A colour that was given covers those.
func (s *Sim) surfaceOf(body physics.Body, art *shapeArt, paint stage.Look, given bool) (_ []*stage.Geometry, colored bool, err error) {
	// Other styles draw edges, and would show where patches meet.
	if look.WasCut(body.Shape()) && paint.Style == stage.Solid {
		cut := s.painter.cuts[body.ID()]
		if cut == nil {
			cut = &cutArt{}
			s.painter.cuts[body.ID()] = cut
		}
		cut.lastFrame = s.painter.frame
		geometries, err := cut.geometries(body.Shape(), look.Paint{Color: paint.Color.Linear(), Covers: given})
		return geometries, true, err
	}
	if art.appearance == nil {
		geometryOf := stage.OfShape
		if s.World.BodyCount() > crowd {
			geometryOf = stage.OfShapeInCrowd
		}
		// A shape that fails is left empty, so that it is reported once.
		if art.appearance, err = geometryOf(body.Shape()); err != nil {
			art.appearance = &stage.Geometry{}
		}
		art.colored = art.appearance.Colored()
	}
	return []*stage.Geometry{art.appearance}, art.colored && !given, err
}

// overlaid returns a body's look as the overlays change it.
func (s *Sim) overlaid(body physics.Body, paint stage.Look) stage.Look {
	if s.overlays.sleep.On() && body.Motion() == physics.Dynamic {
		paint.Color = sleepColor(body.Awake())
	}
	if s.painter.loaded[body.ID()] {
		paint.Style = stage.Ghost
	}
	return paint
}

// lookOf returns the look that the setup gives a name. Otherwise a piece has the colour
// of what it came from, what is static is grey, and anything else gets the next colour.
func (s *Sim) lookOf(name string, static bool) (paint stage.Look, given bool) {
	family, _, isPiece := strings.Cut(name, "/")
	if paint, given = s.Looks[name]; given {
		return paint, true
	}
	if paint, given = s.Looks[family]; given {
		return paint, true
	}
	color, known := s.painter.families[family]
	switch {
	case name == ballName:
		color = stage.Slate
	case static && (!known || !isPiece):
		color = sceneryColor
	case !known:
		color = stage.Nth(s.painter.colors)
		s.painter.colors++
	}
	if !known && (family != "" || !static) {
		s.painter.families[family] = color
	}
	return stage.Look{Color: color}, false
}
