package levelio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/rigid"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// maxPieces is the most colliders, and meshes in them, that a level has.
const maxPieces = 1 << 20

// A converter makes a level of one glTF file. It first plans each body as pieces, from whichever source
// of physics the file has, and then builds the shapes.
type converter struct {
	options Options
	file    *gltf.File
	tree    *model.Tree
	physics []rigid.Node
	// shown lists the nodes of the scene, parents first.
	shown []int
	nodes []node
	// meshes are those that are referred to by index.
	meshes map[int]*mesh.Mesh

	plans    []*plan
	pieces   int
	shapes   shapeMaker
	warnings []warning
	level    level.Level
}

// A node is what is known of one besides the file's own words.
type node struct {
	parent int
	world  geom.Affine
	// signs are those of its scale and its ancestors', multiplied.
	signs     geom.Vec3
	instances []model.Instance
	// hidden is said by the file, of it or an ancestor. Unseen is for a mesh that is only there to collide.
	hidden, unseen bool
	animated       bool
	// mover is the body of the nearest node at or above it that has a motion, and holder of the nearest that has a solid body.
	mover, holder *plan
	// trigger is the sensor that its trigger is a part of.
	trigger *plan
}

// A plan is a body whose shape is yet to be built.
type plan struct {
	node, place int
	pose        geom.Pose
	// stretch takes the node's space to the body's.
	stretch geom.Mat3
	// motion is nil for a collider that no motion is above.
	motion  *rigid.Motion
	omi     bool
	sensor  bool
	carrier *plan
	pieces  []piece
}

// A piece is one figure of a body.
type piece struct {
	figure
	world geom.Affine
	signs geom.Vec3
	// material is nil for none, and so is filter.
	material *rigid.Material
	filter   *rigid.Filter
}

func convert(ctx context.Context, file *gltf.File, o Options) (*level.Level, error) {
	c := converter{options: o, file: file}
	var err error
	if c.physics, err = rigid.Read(&file.Document); err != nil {
		return nil, err
	}
	extended := slices.ContainsFunc(c.physics, func(n rigid.Node) bool { return n.Motion != nil || n.Collider != nil || n.Trigger != nil })
	if err := c.readTree(extended); err != nil {
		return nil, err
	}
	if extended {
		err = c.planExtensions()
	} else {
		err = c.planNames()
	}
	if err != nil {
		return nil, err
	}
	if len(c.plans) == 0 {
		return nil, errors.New("its scene has no triangles and no bodies")
	}
	for _, p := range c.plans {
		if err := cmp.Or(ctx.Err(), c.addBody(ctx, p)); err != nil {
			return nil, c.at(p.node, err)
		}
	}
	if err := c.addJoints(); err != nil {
		return nil, err
	}
	if o.Looks {
		c.addLooks()
	}
	c.listWarnings()
	return new(c.level), nil
}

// at says in which node a fault is.
func (c *converter) at(node int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", rigid.Place(&c.file.Document, node), err)
}

// A warning is given once, with the first of the nodes that it is for.
type warning struct {
	text  string
	nodes []int
}

func (c *converter) warn(node int, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	at := slices.IndexFunc(c.warnings, func(w warning) bool { return w.text == text })
	if at < 0 {
		at, c.warnings = len(c.warnings), append(c.warnings, warning{text: text})
	}
	c.warnings[at].nodes = append(c.warnings[at].nodes, node)
}

func (c *converter) listWarnings() {
	for _, w := range c.warnings {
		place := rigid.Place(&c.file.Document, w.nodes[0])
		if others := len(slices.Compact(w.nodes)) - 1; others > 0 {
			place += fmt.Sprintf(" and %d more", others)
		}
		c.level.Warnings = append(c.level.Warnings, place+": "+w.text)
	}
}

func (c *converter) nameOf(node int) string {
	return cmp.Or(c.tree.Nodes[node].Name, "node"+strconv.Itoa(node))
}

// readTree reads the meshes that are needed, and places the nodes.
func (c *converter) readTree(extended bool) (err error) {
	wanted, meshes, err := c.referredTo()
	if err != nil {
		return err
	}
	if c.meshes, err = c.file.Surfaces(meshes); err != nil {
		return err
	}
	c.file.Bare = !c.options.Looks
	c.tree, err = c.file.StillTree(func(t *model.Tree) []int {
		if extended { // The tree gives a node to each mesh of a file in which no node has one.
			t.Roots = slices.DeleteFunc(t.Roots, func(root int) bool { return root >= len(c.file.Nodes) })
		}
		if !extended || c.options.Looks {
			wanted = append(wanted, t.Roots...)
		}
		return wanted
	})
	if err != nil {
		return err
	}
	c.placeNodes()
	if len(c.tree.Roots) > 0 {
		c.shown = c.tree.Descendants(c.tree.Roots...)
	}
	if len(wanted) == 0 {
		return nil
	}
	instances, err := c.tree.Instances(nil, c.tree.Descendants(wanted...)...)
	for _, in := range instances {
		c.nodes[in.Node].instances = append(c.nodes[in.Node].instances, in)
	}
	return err
}

func (c *converter) placeNodes() {
	c.nodes = make([]node, len(c.tree.Nodes))
	for _, animation := range c.file.Animations {
		for _, channel := range animation.Channels {
			if target := channel.Target; target.Node >= 0 && target.Node < len(c.nodes) && (target.Path == "translation" || target.Path == "rotation") {
				c.nodes[target.Node].animated = true
			}
		}
	}
	world, parents := c.tree.World(nil), c.tree.Parents()
	for _, i := range c.tree.Descendants() {
		n, source := &c.nodes[i], &c.tree.Nodes[i]
		n.parent, n.world, n.signs, n.hidden = parents[i], world[i], signsOf(source.Rest.Scale), source.Hidden
		if n.parent >= 0 {
			above := &c.nodes[n.parent]
			n.signs, n.hidden, n.animated = n.signs.Mul(above.signs), n.hidden || above.hidden, n.animated || above.animated
		}
		source.Hidden, source.Collider = false, false // or the tree would keep their meshes back
	}
}

// inherit gives a node its parent's bodies.
func (c *converter) inherit(i int) *node {
	n := &c.nodes[i]
	if n.parent >= 0 {
		n.mover, n.holder = c.nodes[n.parent].mover, c.nodes[n.parent].holder
	}
	return n
}

// disabled reports whether the node's scale is zero on all three axes.
func (n *node) disabled() bool { return n.world.Linear == geom.Mat3{} }

func (c *converter) newPlan(node int) *plan {
	p := &plan{node: node, place: len(c.plans)}
	p.pose, p.stretch = split(c.nodes[node].world, c.nodes[node].signs)
	c.plans = append(c.plans, p)
	return p
}

// solidAt returns the body that a collider at a node belongs to, which may be a new one.
func (c *converter) solidAt(i int) *plan {
	n := &c.nodes[i]
	if n.mover != nil {
		return n.mover
	}
	n.holder = c.newPlan(i)
	return n.holder
}

func (c *converter) addPiece(to *plan, p piece) error {
	if c.pieces++; c.pieces > maxPieces {
		return fmt.Errorf("the level has over %d colliders, which is the limit", maxPieces)
	}
	if p.world.Linear != (geom.Mat3{}) {
		to.pieces = append(to.pieces, p)
	}
	return nil
}

// addLooks gives each mesh that is shown to the body that it moves with.
func (c *converter) addLooks() {
	for _, i := range c.shown {
		n := &c.nodes[i]
		if n.hidden || n.unseen || n.disabled() {
			continue
		}
		for _, in := range n.instances {
			if p := cmp.Or(n.trigger, n.holder); p == nil {
				c.level.Scenery = append(c.level.Scenery, level.Look{Mesh: in.Surface, Transform: in.Transform})
			} else {
				looks := &c.level.Bodies[p.place].Looks
				*looks = append(*looks, level.Look{Mesh: in.Surface, Transform: within(p.pose, in.Transform)})
			}
		}
	}
	for _, p := range c.plans {
		// A static collider with no mesh of its own stands in for one beside it, if there are any.
		body := &c.level.Bodies[p.place]
		standsIn := c.level.Scenery != nil && !p.sensor && (p.motion == nil || p.motion.Type == "static")
		body.Invisible = body.Looks == nil && (body.Invisible || standsIn || c.nodes[p.node].hidden)
	}
}
