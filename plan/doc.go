// Package plan checks a robot for collisions, and finds it a way among obstacles.
//
// A [Checker] is a [robot.Model] in its surroundings, with whatever it holds. It tests a configuration, or a
// whole motion along a straight line in joint space. That test is a proof and not a sampling, so nothing
// is too thin for it. [Checker.Plan] and [Checker.PlanTo] return paths of such motions, and
// [NewTrajectory] times one within the joints' limits.
//
// Shapes are the robot's own: a mesh is its triangles, and what is inside a closed one meets it.
// Every result is the same on every machine.
package plan
