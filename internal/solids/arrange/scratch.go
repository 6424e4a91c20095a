package arrange

import (
	"sync"
	"unsafe"

	"github.com/scree3d/scree/internal/base/pages"
	"github.com/scree3d/scree/mesh"
)

// scratch is memory that the steps of preparing an operand use in turn, and then the next operand.
// Touching a fresh page costs as much as pairing the edges of a hundred triangles.
type scratch struct {
	words []int32
	used  int
	// expected is the most that a step is likely to need.
	expected int
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func borrowScratch(m *mesh.Mesh) *scratch {
	s := scratches.Get().(*scratch)
	s.expected = 7*len(m.Triangles)/2 + 2*len(m.Vertices) + 16
	return s
}

// any returns words with any content, which last until release. They are aligned as for 64 bits.
func (s *scratch) any(count int) []int32 {
	if s.used+count > len(s.words) {
		size := max(count, s.expected)
		s.words, s.used = pages.Make[int32](size, size), 0
	}
	taken := s.words[s.used:][:count:count]
	s.used = min(s.used+(count+1)&^1, len(s.words))
	return taken
}

func (s *scratch) zeros(count int) []int32 {
	taken := s.any(count)
	clear(taken)
	return taken
}

func (s *scratch) release() { s.used = 0 }

// viewAs returns the same memory as a list of something that holds no pointer.
func viewAs[T any](words []int32) []T {
	if len(words) == 0 { // its pointer may have less than one element behind it
		return nil
	}
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words)/int(unsafe.Sizeof(element)))
}
