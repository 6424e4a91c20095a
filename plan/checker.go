package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/base/spelling"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/figures/bvh"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/robots/multibody"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/shape"
)

// Options are a robot's surroundings. Nil or zero means that it is alone.
type Options struct {
	_ [0]func()
	// Base places the model among the obstacles. In a world, it is [robot.Instance.Base].
	Base      geom.Pose
	Obstacles []Obstacle
	Held      []Held
	// Margin is the gap that must stay between the robot and the obstacles, and SelfMargin that between its own links.
	Margin, SelfMargin float64
	// NoSelfCollision checks the robot against the obstacles alone.
	NoSelfCollision bool
	// Ignore lists pairs of links, obstacles or held things that may touch, by name.
	Ignore [][2]string
}

// An Obstacle is a shape that stands still. It is not checked against the links that are fixed to the base.
type Obstacle struct {
	_     [0]func()
	Name  string
	Shape *shape.Shape
	Pose  geom.Pose
}

// Held is a thing that moves with a link. It may touch that link and those beyond it, such as a hand's fingers.
type Held struct {
	_     [0]func()
	Name  string
	Shape *shape.Shape
	// Link is a place in [robot.Model.Links], and Pose is in its frame.
	Link int
	Pose geom.Pose
}

// ObstaclesIn returns the bodies of a world that a robot in it collides with, where they now are, but for some.
func ObstaclesIn(r *robot.Instance, except ...physics.Body) (obstacles []Obstacle) {
	own := r.Bodies()[0].Options()
	for _, body := range r.Bodies() { // A link with no shape meets nothing.
		*own.Mask |= *body.Options().Mask
	}
	for body := range r.Bodies()[0].World().Bodies() {
		o := body.Options()
		if !o.Sensor && o.Layers&*own.Mask != 0 && own.Layers&*o.Mask != 0 && !slices.Contains(r.Bodies(), body) && !slices.Contains(except, body) {
			obstacles = append(obstacles, Obstacle{Name: o.Name, Shape: body.Shape(), Pose: body.Pose()})
		}
	}
	return obstacles
}

// A Checker answers whether a robot collides. It never changes, and any number of goroutines may use it. Its tests allocate nothing.
type Checker struct {
	model *robot.Model
	tree  *multibody.Tree
	base  geom.Pose
	// names are those of the links, then of the held things, and then of the obstacles.
	names []string
	// pieces has the robot's, with what it holds, and from firstObstacle on the obstacles', which are the items of obstacles.
	pieces        []piece
	firstObstacle int32
	obstacles     *bvh.Tree
	ignored       map[[2]int32]bool
	// allPairs are those of the robot's own pieces. Those from firstGrip on are of fingers that one coordinate moves.
	allPairs  []pair
	firstGrip int
	routes    []route
	// margins are for obstacles, and for the robot itself.
	margins [2]float64
	// size is about how far the robot reaches.
	size float64
	// hands are the bodies that hold something.
	hands    []int
	searches sync.Pool
}

// NewChecker reads the robot's collision meshes, if that has not been done, and prepares for queries.
func NewChecker(model *robot.Model, options *Options) (*Checker, error) {
	o := optional.Or(options, Options{})
	if model == nil {
		return nil, errors.New("the model is nil")
	}
	if err := cmp.Or(
		limits.CheckPose(o.Base), limits.CheckNumber("the margin", o.Margin, 0, limits.MaxDistance), limits.CheckNumber("the self margin", o.SelfMargin, 0, limits.MaxDistance),
	); err != nil {
		return nil, err
	}
	c := &Checker{model: model, tree: multibody.Of(model), base: normalized(o.Base), margins: [2]float64{o.Margin, o.SelfMargin}}
	if err := cmp.Or(c.addLinks(), c.addHeld(o.Held), c.addObstacles(o.Obstacles), c.ignore(o.Ignore)); err != nil {
		return nil, err
	}
	c.findRoutes(!o.NoSelfCollision)
	c.searches.New = func() any { return &search{Checker: c, motions: make([]motion, len(c.routes))} }
	return c, nil
}

func normalized(pose geom.Pose) geom.Pose {
	return geom.Pose{Position: pose.Position, Rotation: pose.Rotation.Unit()}
}

func formOf(s *shape.Shape) *form.Form { return form.Open((*form.Sealed)(s)) }

func (c *Checker) addLinks() error {
	for link, info := range c.model.Links() {
		shapes, errShapes := c.model.CollisionShapes(link)
		hulls, err := c.model.CollisionHulls(link)
		if err = cmp.Or(errShapes, err); err != nil {
			return err
		}
		c.names = append(c.names, info.Name)
		for i, s := range shapes {
			c.addPiece(formOf(s), formOf(hulls[i]), c.tree.Links[link].Body, c.tree.Links[link].Frame)
		}
	}
	return nil
}

func checkThing(kind, name string, s *shape.Shape, pose geom.Pose) error {
	err := limits.CheckPose(pose)
	if s == nil {
		err = errors.New("it has no shape")
	}
	if err != nil {
		return fmt.Errorf("%s %q: %w", kind, name, err)
	}
	return nil
}

func (c *Checker) addHeld(things []Held) error {
	for i := range things {
		h := &things[i]
		if err := checkThing("held thing", h.Name, h.Shape, h.Pose); err != nil {
			return err
		} else if h.Link < 0 || h.Link >= len(c.tree.Links) {
			return fmt.Errorf("held thing %q: there is no link %d", h.Name, h.Link)
		}
		link := &c.tree.Links[h.Link]
		c.names, c.hands = append(c.names, h.Name), append(c.hands, link.Body)
		c.addPieces(formOf(h.Shape), link.Body, link.Frame.Mul(new(form.FrameOf(normalized(h.Pose)))))
	}
	return nil
}

func (c *Checker) addObstacles(obstacles []Obstacle) error {
	c.firstObstacle = int32(len(c.pieces))
	for i := range obstacles {
		o := &obstacles[i]
		if err := checkThing("obstacle", o.Name, o.Shape, o.Pose); err != nil {
			return err
		}
		c.names = append(c.names, o.Name)
		c.addPieces(formOf(o.Shape), noBody, form.FrameOf(normalized(o.Pose).RelativeTo(c.base)))
	}
	var boxes []geom.Box
	for i := range c.pieces[c.firstObstacle:] {
		p := &c.pieces[int(c.firstObstacle)+i]
		boxes = append(boxes, p.exact.Bounds(&p.frame))
	}
	c.obstacles = bvh.Build(boxes)
	return nil
}

func (c *Checker) ignore(pairs [][2]string) error {
	for _, names := range pairs {
		var owners [2][]int32
		for side, name := range names {
			for owner, other := range c.names {
				if other == name {
					owners[side] = append(owners[side], int32(owner))
				}
			}
			if owners[side] == nil {
				return spelling.Unknown("link, obstacle or held thing", name, c.names)
			}
		}
		if c.ignored == nil {
			c.ignored = map[[2]int32]bool{}
		}
		for _, a := range owners[0] {
			for _, b := range owners[1] {
				c.ignored[[2]int32{a, b}], c.ignored[[2]int32{b, a}] = true, true
			}
		}
	}
	return nil
}

func (c *Checker) ignores(a, b *piece) bool {
	return c.ignored != nil && c.ignored[[2]int32{a.owner, b.owner}]
}

// mayCollide is for two of the robot's pieces, of which a comes first.
func (c *Checker) mayCollide(a, b *piece) bool {
	links := int32(len(c.tree.Links))
	switch {
	case a.body == b.body || c.ignores(a, b):
		return false
	case b.owner < links:
		return c.model.MayCollide(int(a.owner), int(b.owner))
	}
	return a.owner >= links || !slices.Contains(c.tree.Chain(a.body), b.body)
}

func (c *Checker) checkPositions(q []float64) error {
	coordinates := c.model.Coordinates()
	if len(q) != len(coordinates) {
		return fmt.Errorf("there are %d positions, and there must be %d", len(q), len(coordinates))
	}
	for i, x := range q {
		if !(x >= -limits.MaxDistance && x <= limits.MaxDistance) {
			return fmt.Errorf("joint %q is at %v, which is not a number from -%g to %[3]g", coordinates[i].Name, x, limits.MaxDistance)
		}
	}
	return nil
}
