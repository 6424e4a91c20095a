//go:build !purego

package bvh

import "golang.org/x/sys/cpu"

var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

func overlapMask(n *node, query *[6]float32) uint32 {
	if useAVX2 {
		return overlapMaskAVX2(n, query)
	}
	return overlapMaskGo(n, query)
}

func advance(nodes []node, w *walk) Ref {
	if useAVX2 {
		return advanceAVX2(&nodes[0], w)
	}
	return advanceGo(nodes, w)
}

//go:noescape
func overlapMaskAVX2(n *node, query *[6]float32) uint32

//go:noescape
func advanceAVX2(nodes *node, w *walk) Ref
