// Package gjk finds the signed distance between two convex forms.
//
// Everything is in the frame of the first form, A. The search runs on the cores
// and the radii are subtracted at the end, which is exact whether or not the
// cores overlap. Nothing allocates, and every loop has a cap, so even a support
// function that is not convex gets a finite answer.
//
// The signed distance is the greatest gap, over all directions, between the two
// forms' supporting planes. Any direction therefore gives a lower bound and any
// pair of points an upper one, and a search ends when they meet:
//
//   - Points against primitives and most pairs of boxes have closed forms.
//   - Capsules, cylinders, cones and ellipsoids first try Newton's method.
//   - Cores that are apart go through GJK, whose nearest-point step uses signed
//     areas and volumes.
//   - Cores that touch or overlap go on to EPA, which grows a polytope inside
//     their difference.
//   - Where the way out is nearly the same in many directions, as for two
//     cylinders on one axis, no polytope is fine enough, and a descent from the
//     best directions finishes the job.
package gjk
