//go:build !amd64 || purego

package bvh

func overlapMask(n *node, query *[6]float32) uint32 { return overlapMaskGo(n, query) }

func advance(nodes []node, w *walk) Ref { return advanceGo(nodes, w) }
