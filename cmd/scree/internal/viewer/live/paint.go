package live

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/soft"
)

// crowd is the number of bodies past which each is small on the screen, and their triangles add up.
const crowd = 200

// A painter keeps what drawing a world needs from one frame to the next.
type painter struct {
	frame  int
	shapes map[*shape.Shape]*shapeArt
	sheets map[soft.BodyID]*softArt
	skins  []*skinArt
	// covered has the bodies that a skin stands in for.
	covered map[physics.BodyID]bool
	// families numbers the names that have been given a colour.
	families map[string]int
	// before has the poses of the step before, in slow motion.
	before   map[physics.BodyID]geom.Pose
	contacts []physics.Contact
}

type shapeArt struct {
	appearance, collider *stage.Geometry
	colored              bool
	lastFrame            int
}

type softArt struct {
	sheet          *stage.Sheet
	points, before []geom.Vec3
	triangles      [][3]int32
	segments       [][2]int32
	colored        bool
	lastFrame      int
}

// open starts on a new world. It keeps only the shapes, which that may share with the last.
func (p *painter) open(setup *Setup) {
	p.skins, p.covered = nil, map[physics.BodyID]bool{}
	for _, skin := range setup.Skins {
		p.skins = append(p.skins, newSkinArt(skin))
	}
	if p.shapes == nil {
		p.shapes = map[*shape.Shape]*shapeArt{}
	}
	p.sheets, p.families, p.before = map[soft.BodyID]*softArt{}, map[string]int{}, map[physics.BodyID]geom.Pose{}
}

// remember notes where things are before a step, if they will be drawn between there and the next.
func (p *painter) remember(w *physics.World, blending bool) {
	clear(p.before)
	for _, art := range p.sheets {
		art.before = art.before[:0]
	}
	for _, art := range p.skins {
		if art.before = art.before[:0]; blending && art.whole() {
			art.before = art.skin.AppendVertices(art.before)
		}
	}
	if !blending {
		return
	}
	for body := range w.Bodies() {
		if body.Awake() {
			p.before[body.ID()] = body.Pose()
		}
	}
	for body := range soft.All(w) {
		if art := p.sheets[body.ID()]; art != nil {
			art.before = body.AppendVertices(art.before)
		}
	}
}

// lag is the share of a step by which the picture is behind the world.
func (s *Sim) lag() float64 { return max(0, min(-s.owed/s.timestep(), 1)) }

func (s *Sim) blend(points, before []geom.Vec3) {
	for i := range min(len(points), len(before)) {
		points[i] = points[i].Lerp(before[i], s.lag())
	}
}

func (s *Sim) poseOf(body physics.Body) geom.Pose {
	pose := body.Pose()
	if before, ok := s.painter.before[body.ID()]; ok && s.lag() > 0 {
		pose.Position, pose.Rotation = pose.Position.Lerp(before.Position, s.lag()), pose.Rotation.Slerp(before.Rotation, s.lag())
	}
	return pose
}

// Draw implements [stage.Stage].
func (s *Sim) Draw(p *stage.Picture) (err error) {
	s.painter.frame++
	s.drawSkins(p)
	for body := range s.World.Bodies() {
		if s.painter.covered[body.ID()] {
			continue
		}
		if failure := s.drawBody(p, body); failure != nil {
			err = fmt.Errorf("body %q cannot be drawn: %w", body.Name(), failure)
		}
	}
	for body := range soft.All(s.World) {
		s.drawSoftBody(p, body)
	}
	maps.DeleteFunc(s.painter.shapes, func(_ *shape.Shape, art *shapeArt) bool { return art.lastFrame < s.painter.frame })
	maps.DeleteFunc(s.painter.sheets, func(_ soft.BodyID, art *softArt) bool { return art.lastFrame < s.painter.frame })
	if s.Decorate != nil {
		s.Decorate(p, s.poseOf)
	}
	s.painter.contacts = s.World.AppendContacts(s.painter.contacts[:0])
	s.drawOverlays(p)
	s.drawHand(p)

	p.Clock = s.Clock()
	for i, name := range phaseNames {
		p.Phases = append(p.Phases, stage.Phase{Name: name, Time: s.cost[i]})
	}
	p.Extent = s.extent()
	s.reportWorld(p)
	return err
}

// reportWorld counts afresh, since the world's profile is of its last step, which a scrub does not bring back.
func (s *Sim) reportWorld(p *stage.Picture) {
	awake := 0
	for body := range s.World.Bodies() {
		if body.Motion() != physics.Static && body.Awake() {
			awake++
		}
	}
	p.Report("World", "Bodies", strconv.Itoa(s.World.BodyCount()))
	if len(s.painter.sheets) > 0 {
		p.Report("World", "Soft bodies", strconv.Itoa(len(s.painter.sheets)))
	}
	p.Report("World", "Awake", strconv.Itoa(awake))
	p.Report("World", "Points of contact", strconv.Itoa(len(s.painter.contacts)))
}

func (s *Sim) drawBody(p *stage.Picture, body physics.Body) (err error) {
	art := s.painter.shapes[body.Shape()]
	if art == nil {
		// A shape that fails is left empty, so that it is reported once.
		art = &shapeArt{appearance: &stage.Geometry{}}
		s.painter.shapes[body.Shape()] = art
		geometryOf := stage.OfShape
		if s.World.BodyCount() > crowd {
			geometryOf = stage.OfShapeInCrowd
		}
		if g, failure := geometryOf(body.Shape()); failure == nil {
			art.appearance, art.colored = g, g.Colored()
		} else {
			err = failure
		}
	}
	art.lastFrame = s.painter.frame
	pose := s.poseOf(body)
	look, given := s.lookOf(body.Name())
	switch {
	case given:
	case art.colored:
		look.Color = stage.Own
	case body.ID() == s.layout.floor:
		p.Add(art.appearance, pose, stage.Look{Style: stage.Ground})
		return err
	case body.Motion() == physics.Static:
		look.Color = stage.Slate.Mix(stage.Chalk, 0.45)
	}
	if s.overlays.sleep.On() && body.Motion() == physics.Dynamic {
		look.Color = sleepColor(body.Awake())
	}
	if s.overlays.colliders.On() {
		if art.collider == nil {
			art.collider = &stage.Geometry{}
			if m, failure := body.Shape().Tessellate(0); failure == nil {
				art.collider = stage.Smooth(m)
			}
		}
		p.Add(art.collider, pose, stage.Look{Color: stage.Ink, Style: stage.Wire})
	}
	p.Add(art.appearance, pose, look)
	return err
}

// lookOf returns the look that the setup gives a name, or else the next colour.
func (s *Sim) lookOf(name string) (look stage.Look, given bool) {
	family, _, _ := strings.Cut(name, "/")
	if look, given = s.Looks[name]; given {
		return look, true
	}
	if look, given = s.Looks[family]; given {
		return look, true
	}
	if name == ballName {
		return stage.Look{Color: stage.Slate}, true
	}
	number, known := s.painter.families[family]
	if !known {
		number = len(s.painter.families)
		s.painter.families[family] = number
	}
	return stage.Look{Color: stage.Nth(number)}, false
}

func (s *Sim) drawSoftBody(p *stage.Picture, body *soft.Body) {
	art := s.painter.sheets[body.ID()]
	if art == nil {
		art = &softArt{}
		s.painter.sheets[body.ID()] = art
	}
	art.lastFrame = s.painter.frame
	art.points = body.AppendVertices(art.points[:0])
	s.blend(art.points, art.before)
	art.triangles = body.AppendTriangles(art.triangles[:0])
	if art.sheet == nil || !art.sheet.Has(art.triangles) { // It has torn.
		var like *mesh.Mesh
		if s.Scene != nil {
			like = s.Scene.SoftAppearance(body.Name())
		}
		art.sheet = stage.NewSheet(art.triangles, like)
		art.colored = art.sheet.Colored()
	}
	art.sheet.Place(art.points)

	look, given := s.lookOf(body.Name())
	if !given && art.colored {
		look.Color = stage.Own
	}
	if s.overlays.sleep.On() {
		look.Color = sleepColor(body.Awake())
	}
	p.Add(&art.sheet.Geometry, geom.Pose{}, look)
	if s.overlays.colliders.On() {
		p.Add(&art.sheet.Geometry, geom.Pose{}, stage.Look{Color: stage.Ink, Style: stage.Wire})
	}
	art.segments = body.AppendSegments(art.segments[:0])
	for _, ends := range art.segments {
		p.Line(body.Position(int(ends[0])), body.Position(int(ends[1])), 5, look.Color)
	}
}
