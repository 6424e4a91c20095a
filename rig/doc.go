// Package rig makes ragdolls of skinned models, moves skins by bodies and bodies
// towards poses, and fits jointed bodies to the points of a depth camera.
//
//	NewModel      the skinned part of a model.Tree as a Model; ReadFile starts from a glTF file
//	NewRagdoll    the Model as a Ragdoll: a hull and a joint for each bone that has enough skin
//	Ragdoll.Add   the Ragdoll in a world, as a Figure
//	Figure.Skin   bone matrices and vertices from the bodies
//	Figure.Drive  motors that turn the bodies towards bone matrices
//	Figure.Play   the same through a clip of the model's file, blending in and out
//	Ragdoll.Find  the Figure again, in a world that came from a snapshot
//	NewFitter     any jointed bodies, posed to match points frame after frame
//	Camera        points from a depth image, and a depth image of a world
//
// A pose is a matrix for each of a model's bones, from the bone's own space to the
// world: what an engine calls its world transform, before any inverse bind matrix.
// They are in the order of Model.Bones, so match them to an engine's by name.
// [Model.Pose] makes one, and [Skin.AppendMatrices] reads one back.
//
// A model's unit is taken as the metre, and it is expected to stand along +Y and
// face +Z, as glTF has it. [Model.Transformed] puts another right.
//
// The fitter has been tested only on points made by [Camera.Render], with noise
// added. No real camera was tried. The methods are set out in docs/ragdolls.md.
package rig
