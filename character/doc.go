// Package character moves upright capsules through a physics world as a player
// expects: exactly where they are steered, sliding along walls and creases, up
// steps and gentle slopes, down them without leaving the ground, and with the
// platform that they stand on. Dynamic bodies push them by their masses, and their
// landings and collisions are among the world's hits.
//
// A character is a kinematic body that the world steers at each step, so rays,
// sensors and other characters see it, and it is hashed, saved and restored
// with the world. Its id is that of its body: [Of] finds the character of a
// body that a query or an event names, or that was looked up after a restore.
// Remove the body to remove the character, and set the body's pose to turn or
// teleport it. While the body is not kinematic, the character leaves it alone.
//
// A character's position is the lowest point of its capsule, and up is its
// body's Y axis. Errors and stale handles are as in package physics.
package character
