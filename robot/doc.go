// Package robot reads, poses and simulates robots, and writes colliders for other simulators.
//
// # Models
//
// [ReadModel] reads a URDF, with its SRDF. The [Model] keeps the file's own axes, which have Z up, and gives poses,
// Jacobians, inverse kinematics and dynamics in joint space. A configuration is a number for each of
// [Model.Coordinates]; a mimic joint has none. These methods allocate nothing, and any number of goroutines may call them.
//
// [Add] puts a model in a world, with its Z turned to Y. The [Instance] commands its joints by position, velocity or
// force, and reads them back. Package plan checks a model for collisions, and finds it paths.
//
// # Colliders
//
// A [Body] is one rigid thing: convex parts or primitives, and the mass of the model that they
// stand for. [Body.WriteURDF] and [Body.WriteMJCF] give each part a collision element and a mesh
// file of its own, since simulators would take a file of many parts for one hull. The files go in
// a folder beside the output, named after it: gripper.urdf has gripper.urdf.parts.
//
// [ReadURDF] reads a whole robot, and [Robot.MakeColliders] gives each link collision elements
// made from its visual meshes, and an inertial if it has none. The file is edited as text, so its
// joints, comments, extensions and layout come out byte for byte as they went in.
//
// Nothing is turned or centred unasked. Both formats have Z up: [Body.ZUp] stands a Y-up model up.
package robot
