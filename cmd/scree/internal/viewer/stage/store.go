package stage

import (
	"slices"

	"github.com/scree3d/scree/mesh"
)

// keptFrames is how long the page keeps a geometry or a texture that is no longer drawn.
const keptFrames = 30

// A store knows which geometries and textures a page has.
type store struct {
	geometries map[*Geometry]*sent
	textures   map[*mesh.Texture]*sent
	lastID     uint32
	frames     int
}

type sent struct {
	id                 uint32
	version, lastFrame int
}

// A geometryHeader has counts of words for its indices. With none, only the vertices have changed.
type geometryHeader struct {
	ID        uint32        `json:"id"`
	Vertices  int           `json:"vertices"`
	Triangles int           `json:"triangles"`
	Edges     int           `json:"edges"`
	Patches   []patchHeader `json:"patches,omitempty"`
}

type patchHeader struct {
	patch
	// Maps has the id of each texture, or zero.
	Maps [5]uint32 `json:"maps"`
}

type textureHeader struct {
	ID     uint32 `json:"id"`
	Name   string `json:"name"`
	Size   int    `json:"size"`
	ClampU bool   `json:"clampU"`
	ClampV bool   `json:"clampV"`
}

func (s *store) next() *sent {
	s.lastID++
	return &sent{id: s.lastID}
}

// write sends what the page lacks or has stale, and drops what it is done with.
func (s *store) write(body *words, h *header, instances []instance) {
	if s.geometries == nil {
		s.geometries, s.textures = map[*Geometry]*sent{}, map[*mesh.Texture]*sent{}
	}
	s.frames++
	var images words
	for i := range instances {
		g := instances[i].geometry
		known := s.geometries[g]
		if known != nil && known.lastFrame == s.frames {
			continue
		}
		s.writeTextures(&images, h, g)
		switch {
		case known == nil:
			known = s.next()
			s.geometries[g] = known
			h.Geometries = append(h.Geometries, geometryHeader{known.id, len(g.vertices), len(g.triangles), len(g.edges), s.patchesOf(g)})
			body.vertices(g.vertices)
			body.integers(g.triangles...)
			body.integers(g.edges...)
		case known.version != g.version:
			h.Geometries = append(h.Geometries, geometryHeader{ID: known.id, Vertices: len(g.vertices)})
			body.vertices(g.vertices)
		}
		known.version, known.lastFrame = g.version, s.frames
	}
	*body = append(*body, images...)
	dropUnused(s.geometries, s.frames, h)
	dropUnused(s.textures, s.frames, h)
	slices.Sort(h.Dropped)
}

func (s *store) writeTextures(images *words, h *header, g *Geometry) {
	for i := range g.patches {
		for _, texture := range g.patches[i].maps {
			if texture == nil || len(texture.Data) == 0 {
				continue
			}
			if s.textures[texture] == nil {
				s.textures[texture] = s.next()
				h.Textures = append(h.Textures, textureHeader{s.lastID, texture.Name, len(texture.Data), texture.ClampU, texture.ClampV})
				*images = append(append(*images, texture.Data...), make([]byte, -len(texture.Data)&3)...)
			}
			s.textures[texture].lastFrame = s.frames
		}
	}
}

func (s *store) patchesOf(g *Geometry) []patchHeader {
	headers := make([]patchHeader, len(g.patches))
	for i, p := range g.patches {
		headers[i].patch = p
		for k, texture := range p.maps {
			if known := s.textures[texture]; known != nil {
				headers[i].Maps[k] = known.id
			}
		}
	}
	return headers
}

// dropUnused does not wait when the view changes, since a still picture has no later frames.
func dropUnused[Key comparable](known map[Key]*sent, frame int, h *header) {
	for key, item := range known {
		if age := frame - item.lastFrame; age > keptFrames || age > 0 && h.View != nil {
			h.Dropped = append(h.Dropped, item.id)
			delete(known, key)
		}
	}
}
