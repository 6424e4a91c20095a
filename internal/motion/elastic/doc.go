// Package elastic steps networks of masses, springs and tetrahedra. It is the
// machinery under package soft, and knows rigid bodies only as a [Proxy] each.
//
// A step never moves the positions until it is over. Solvers work on offsets
// from them, which are small, so float32 keeps their digits even when gravity
// adds a few micrometres in a substep, and a step can be run again with more
// contacts.
//
// Contacts are found once a step, before anything touches. Each is a plane: a
// weighted sum of vertices, along a normal, may close by no more than the gap.
// One with a rigid body is found again if it is about to push from an outdated place.
// Bodies that may touch each other or one rigid body form a group, which takes
// its substeps together. In each, a group first solves its thin bodies and the joints of
// its proxies directly, and then projects all else once.
package elastic

//go:generate go run ./kernels
