// Package model is a model as its author built it: a tree of named nodes, the meshes that they share,
// skins, and animation clips. Package meshio reads one from any format that it knows.
//
// A [Pose] says where each node stands in its parent. [Tree.Rest] gives the one in the file, [Clip.Sample]
// overwrites what a clip moves, and [Pose.Blend] mixes two. Wherever a method takes a pose, nil means at rest.
//
// Nodes and meshes are in the file's own unit and axes. [Tree.World], [Tree.Instances] and [Tree.Flatten]
// give metres with Y up, as far as the file says what its own are.
package model
