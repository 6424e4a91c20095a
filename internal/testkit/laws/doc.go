// Package laws has only tests. They drop, hang and throw seeded random scenes that
// nothing drives, through the public packages and at default settings, and check
// what physics must keep: energy, momentum, joints, the ground, and rest.
//
//	go test ./internal/testkit/laws                              # a few scenes of each family
//	SCREE_LAWS=10000 go test ./internal/testkit/laws -timeout 0 -v   # so many, and a table
//	SCREE_LAWS=1@4217 go test ./internal/testkit/laws            # so many, from that seed
//
// A scene that breaks a law is shrunk to the least that still does, and written as a
// scene file for "scree simulate". SCREE_LAWS_OUT names the folder, which is otherwise
// a new temporary one.
package laws
