// Package direct takes one island through a step in float64, solving all of its contacts and
// joints together. They are rigid whatever the masses, and nothing is damped unasked.
//
// A substep has two solves, as in the RATTLE scheme. The first finds mean velocities that leave
// every joint closed and no gap negative when the substep ends, and the bodies move by them. The
// second finds velocities that suit where the bodies then are, which is also what stops an impact.
//
// Contacts push at the start and the end of a substep, and between those a loose body flies freely.
// Joints pull along the mean of their directions at its start and its end. That is the implicit
// midpoint rule, which keeps energy exactly even where a light link shivers under a heavy load.
//
// A substep is as long as its straight-line models allow: until bodies have moved past each
// other by a share of their size, a jointed one has turned by a small angle, or a bounce is due.
// Contacts are found again for each, so that is all the continuous collision there is.
//
// Overlap is undone by moving the bodies, which gives them no velocity.
//
// A robot takes the same substeps in its joints' own coordinates, while nothing unusual happens to it; see tree.
//
// A Stepper changes no store, so that islands can go on any thread, and be stepped again if it turns
// out that they met. Commit applies what it found.
package direct
