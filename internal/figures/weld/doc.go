// Package weld finds points at the same position.
//
// Positions compare as numbers, so -0 equals 0. Points are numbered in the order
// they first appear, and each keeps the bits of its first appearance.
package weld
