// Package destruct breaks the bodies of a running world.
//
// [Add] makes a body breakable. A hit above its threshold, a call to [Shatter], or a
// hole made by [Carve] then cuts it. What is knocked out becomes dynamic bodies, each
// with its own mass and inertia and the parent's velocity at that place. What remains
// is still the same body with another shape, and whatever is no longer attached to it
// falls. Whatever broke it goes on, less the impulse that this took.
//
// A body with a [Strength] also bears its own weight and its loads, and fails where the
// stress is too great. Static ones are bonded where they touch, so a building can be one
// body or many. [AppendLoads] reads the stress, and [Explode] cuts and pushes in one call.
//
// The fragments of "pane" are named "pane/0", "pane/1" and so on, and those of "pane/1"
// are "pane/1/0" and so on. Each has its origin at its centre of mass. They inherit the
// parent's settings and user data, and a joint passes to the one nearest its anchor.
// They can break again, down to a least size and within a budget; see [Options].
//
// A body is cut as a list of convex parts, each kept as its planes in the body's own
// frame, so no error builds up however often it is cut. Mass, momentum and angular
// momentum are kept, with [Event.Chips] counted.
//
// What is left keeps the model's own surface, as the Appearance of its shape. A
// [Surface] gives a renderer only the patches that a cut changed.
//
// Breaking is part of the world's state: snapshots hold it, and the same input gives the
// same fragments on every machine. A server that does not run its clients in step sends
// them the [Event.Cut] of all that [Listen] hears, for [Replay]; see [SetReplica].
//
// Like a world's methods, these functions must not be called from two goroutines at once.
package destruct
