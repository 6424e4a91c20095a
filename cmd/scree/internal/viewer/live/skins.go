package live

import (
	"slices"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
)

// A skinArt is a skinned model, which is drawn in place of the bodies that carry it.
type skinArt struct {
	skin           *rig.Skin
	bodies         []physics.Body
	sheet          *stage.Sheet
	points, before []geom.Vec3
}

func newSkinArt(skin *rig.Skin) *skinArt {
	rest := skin.Model().Mesh
	return &skinArt{skin: skin, bodies: skin.Bodies(), sheet: stage.NewSheet(rest.Triangles, rest)}
}

// whole reports whether none of its bodies has been carved away.
func (a *skinArt) whole() bool {
	return len(a.bodies) > 0 && !slices.ContainsFunc(a.bodies, func(b physics.Body) bool { return !b.Valid() })
}

// drawSkins notes the bodies that they cover. Under the overlay of colliders they are see-through.
func (s *Sim) drawSkins(p *stage.Picture) {
	clear(s.painter.covered)
	for _, art := range s.painter.skins {
		if !art.whole() {
			continue
		}
		art.points = art.skin.AppendVertices(art.points[:0])
		s.blend(art.points, art.before)
		art.sheet.Place(art.points)
		look, given := s.lookOf(art.bodies[0].Name(), false)
		if !given && art.sheet.Colored() {
			look.Color = stage.Own
		}
		if s.overlays.sleep.On() {
			look.Color = sleepColor(art.bodies[0].Awake())
		}
		if s.overlays.colliders.On() {
			look.Style = stage.Ghost
		}
		p.Add(&art.sheet.Geometry, geom.Pose{}, look)
		for _, body := range art.bodies {
			s.painter.covered[body.ID()] = !s.overlays.colliders.On()
		}
	}
}
