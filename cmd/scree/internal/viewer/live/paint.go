package live

import (
	"fmt"
	"maps"
	"strconv"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/soft"
)

// A painter keeps what drawing a world needs from one frame to the next.
type painter struct {
	frame  int
	shapes map[*shape.Shape]*shapeArt
	cuts   map[physics.BodyID]*cutArt
	sheets map[soft.BodyID]*softArt
	skins  []*skinArt
	// covered has the bodies that a skin stands in for.
	covered map[physics.BodyID]bool
	// families has the colour of each name, and colors counts those that were taken in turn.
	families map[string]stage.Color
	colors   int
	// before has the poses of the step before, in slow motion.
	before   map[physics.BodyID]geom.Pose
	contacts []physics.Contact
	// loaded has the bodies that the loads are in.
	loads  []destruct.Load
	loaded map[physics.BodyID]bool
	// The looks of levels never change, so they are kept for good.
	wardrobe stage.Wardrobe
	looks    map[*level.Look]stage.Placed
}

type softArt struct {
	sheet          *stage.Sheet
	points, before []geom.Vec3
	triangles      [][3]int32
	segments       [][2]int32
	colored        bool
	lastFrame      int
}

// open starts on a new world. It keeps only the shapes and looks, which that may share with the last.
func (p *painter) open(setup *Setup) {
	p.skins, p.covered = nil, map[physics.BodyID]bool{}
	for _, skin := range setup.Skins {
		p.skins = append(p.skins, newSkinArt(skin))
	}
	if p.shapes == nil {
		p.shapes = map[*shape.Shape]*shapeArt{}
		p.loaded, p.wardrobe, p.looks = map[physics.BodyID]bool{}, stage.Wardrobe{}, map[*level.Look]stage.Placed{}
	}
	p.sheets, p.families, p.before = map[soft.BodyID]*softArt{}, map[string]stage.Color{}, map[physics.BodyID]geom.Pose{}
	p.cuts, p.colors = map[physics.BodyID]*cutArt{}, 0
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
	s.gatherLoads()
	s.drawSkins(p)
	s.drawLooks(p, s.scenery, geom.Pose{}, stage.Look{Color: sceneryColor}, true)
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
	maps.DeleteFunc(s.painter.cuts, func(_ physics.BodyID, art *cutArt) bool { return art.lastFrame < s.painter.frame })
	maps.DeleteFunc(s.painter.sheets, func(_ soft.BodyID, art *softArt) bool { return art.lastFrame < s.painter.frame })
	if s.Decorate != nil {
		s.Decorate(p, s.poseOf)
	}
	s.painter.contacts = s.World.AppendContacts(s.painter.contacts[:0])
	s.drawOverlays(p)
	s.drawHand(p)

	if p.Clock = s.Clock(); s.carving.Busy() {
		p.Busy = "Carving"
	}
	for i, name := range phaseNames {
		p.Phases = append(p.Phases, stage.Phase{Name: name, Time: s.cost[i]})
	}
	if p.Extent = s.extent(); s.Follow.Valid() {
		p.Follow = new(s.poseOf(s.Follow).Apply(s.Follow.Shape().Bounds(geom.Pose{}).Center()))
		p.Dot(*p.Follow, 9, stage.Clay) // It shows through whatever hides the body.
	}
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

	look, given := s.lookOf(body.Name(), false)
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
