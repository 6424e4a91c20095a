// Package levelio reads a level from glTF, and writes one.
//
// A file's physics is that of KHR_physics_rigid_bodies with KHR_implicit_shapes, or of the OMI_physics
// extensions that Godot writes. A file with neither is read by the collider names of Godot and Unreal, and
// one with none of those is static triangles. Baked levels are read too.
//
// A mesh becomes one shape however many nodes show it, and at whatever scales.
package levelio
