// Package demos is the gallery: one short demo for each idea, each in a file that the page links to.
// They use only scree's public packages, and models that they generate.
//
// Their sizes are constants, so they take errors for mistakes and panic. The tab shows that as an error.
package demos

import (
	"context"
	"embed"
	"io/fs"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
)

// A Demo is one entry of the gallery.
type Demo struct {
	// ID names it in the page's address. Its source is in the file of that name.
	ID, Group, Title string
	// Note says what to look at.
	Note string
	// Open returns a stage whose work in the background ends with ctx.
	Open func(ctx context.Context) (stage.Stage, error)
}

// Source returns the name of the demo's file in [Sources].
func (d Demo) Source() string { return d.ID + ".go" }

//go:embed *.go
var sources embed.FS

// Sources returns the files of this package.
func Sources() fs.FS { return sources }

// All returns the demos in the order of the gallery.
func All() []Demo {
	const rigid, pliant, breaking, geometry = "Rigid bodies", "Soft bodies", "Destruction", "Geometry"
	return []Demo{
		{"rockslide", rigid, "Rockslide", "Hundreds of convex rocks pour down a height field. Drag one, or scrub back in time and change what happens.", rockslide},
		{"tunnelling", rigid, "Tunnelling", "Each shot crosses many times the wall's thickness in a step. Only the one with continuous collision finds the wall.", tunnelling},
		{"catapult", rigid, "Catapult", "One arm swings because its true centre of mass is in the counterweight. The other was given the centre of its box, and lies still.", catapult},
		{"phone", rigid, "Flipping phone", "Spun about its middle axis, a phone keeps turning over. Scree's keeps its energy; the one stepped by forward Euler gains.", phone},
		{"momentum", rigid, "One momentum", "Equal boxes with the same angular momentum, started at different angles. The momentum stands still while the spin wanders round it.", momentum},
		{"ragdoll", rigid, "Ragdoll on stairs", "The bodies and joints come from a skinned model, and carry its skin. Turn on Colliders to see them, or pick one up by a foot.", ragdoll},
		{"character", rigid, "Walking character", "It climbs steps, keeps to the ground going down, and pushes crates. Take over with W, A, S and D.", walker},
		{"car", rigid, "Car", "Four wheels on ray casts: watch the springs as it lands. Take over with W, A, S and D.", car},
		{"hand", rigid, "Tracked hand", "The dots are all that a simulated depth camera sees. A jointed hand is fitted to them in each frame, and pushes the blocks.", trackedHand},
		{"arm", rigid, "Robot arm", "Drag the hand or the block. The path from where the arm began is planned again, and proved clear of both the block and the arm.", arm},

		{"glass", breaking, "Breaking glass", "Only the glass near a hit breaks, and the rock goes on through. Click to throw another.", glass},
		{"carving", breaking, "Carving", "Click to bore holes in the arch. Whatever is no longer attached falls.", carving},
		{"house", breaking, "House on columns", "It stands without one column, and comes down without three. The Loads overlay shows where the weight goes.", house},
		{"tower", breaking, "Felled tower", "Two charges undercut one body of masonry. Nothing was cut beforehand: it breaks wherever the stress is too great.", tower},
		{"lorry", breaking, "Bridge and lorry", "The middle span bears a light lorry, and breaks under a heavy one. The Loads overlay shows the stress follow its wheels.", lorry},

		{"cloth", pliant, "Cloth, two solvers", "The same springs hang the same way under the fast solver and the implicit one. Drag either sheet.", cloth},
		{"slingshot", pliant, "Slingshot", "The energy stored in the bands goes into the ball. Drag the pouch back, and let go.", slingshot},
		{"jelly", pliant, "Jelly", "Lattices of tetrahedra keep their volume as they wobble. Pull on one, or throw a ball at it.", jelly},
		{"pond", pliant, "Pond", "Weak springs under tension carry ripples, and a plane of water floats the toys. Pluck the surface, or throw a ball in.", pond},

		{"support", geometry, "Minkowski sum", "A convex shape is its farthest point in each direction. Add those of two shapes, and you have that of their sum.", support},
		{"distance", geometry, "Distance and depth", "Drag either shape. The witness points are the nearest pair, or in overlap the ends of the shortest way out.", distance},
		{"hull", geometry, "Hull budgets", "Move the budget and watch the error: few vertices fall inside the model, and few planes enclose it.", hullBudgets},
		{"parts", geometry, "Convex parts", "A collider that keeps the mug hollow and its handle open. Trade parts for error, and pull them apart to see inside.", convexParts},
		{"faults", geometry, "Mass and faults", "Holes and flipped faces are marked where they are, and make the volume an estimate. Choose Repair to mend them.", faults},
		{"triangulation", geometry, "Triangulation", "A polygon with holes, cut into triangles or into few convex pieces. Drag its corners.", triangulation},
		{"metaballs", geometry, "Metaballs", "Marching cubes finds a closed surface anew in every frame, however the balls join and part.", metaballs},
		{"booleans", geometry, "Booleans", "Each frame is an exact boolean of two meshes, and always closed. Drag either solid.", booleans},
	}
}
