// Package level holds a game's level as bodies and joints that are ready to be added to a world, and bakes it
// to bytes that load with no rebuilding. Package levelio reads one from glTF.
//
// A [Level] is plain data, which may be edited, built by hand, and added to many worlds or many times to one.
// All those share its shapes.
//
// Import this package in any program that reads a snapshot of a world with a level in it.
package level
