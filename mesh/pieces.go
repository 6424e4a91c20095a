package mesh

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
)

// Join returns the meshes as one, in order. It joins no vertices, and lists equal materials once.
// If only some have a corner attribute, the others get flat normals, texture coordinates of zero, or white.
func Join(meshes ...*Mesh) *Mesh {
	var vertices, triangles int
	var normals, texCoords, colors, materials bool
	for _, m := range meshes {
		vertices += len(m.Vertices)
		triangles += len(m.Triangles)
		normals = normals || m.Normals != nil
		texCoords = texCoords || m.TexCoords != nil
		colors = colors || m.Colors != nil
		materials = materials || m.TriangleMaterials != nil
	}
	joined := &Mesh{
		Vertices:          make([]geom.Vec3, 0, vertices),
		Triangles:         make([][3]int32, 0, triangles),
		Normals:           listIf[geom.Vec3](normals, 3*triangles),
		TexCoords:         listIf[geom.Vec2](texCoords, 3*triangles),
		Colors:            listIf[[4]float32](colors, 3*triangles),
		TriangleMaterials: listIf[int32](materials, triangles),
	}
	known := map[materialKey]int32{}
	for _, m := range meshes {
		base, first := int32(len(joined.Vertices)), len(joined.Triangles)
		joined.Vertices = append(joined.Vertices, m.Vertices...)
		for _, t := range m.Triangles {
			joined.Triangles = append(joined.Triangles, [3]int32{base + t[0], base + t[1], base + t[2]})
		}
		joined.Normals = append(joined.Normals, m.Normals...)
		joined.TexCoords = append(joined.TexCoords, m.TexCoords...)
		joined.Colors = append(joined.Colors, m.Colors...)
		joined.appendChannels(m.Channels, 3*first)
		joined.TriangleMaterials = append(joined.TriangleMaterials, m.TriangleMaterials...)
		place := joined.adoptMaterials(m.Materials, known)
		for t := first; t < len(joined.TriangleMaterials); t++ {
			if i := joined.TriangleMaterials[t]; i >= 0 {
				joined.TriangleMaterials[t] = place[i]
			}
		}
		joined.padAttributes()
	}
	return joined
}

func listIf[T any](wanted bool, capacity int) []T {
	if !wanted {
		return nil
	}
	return make([]T, 0, capacity)
}

// adoptMaterials adds the materials that m lacks, and returns the place of each.
func (m *Mesh) adoptMaterials(materials []Material, known map[materialKey]int32) []int32 {
	places := make([]int32, len(materials))
	for i, material := range materials {
		place, ok := known[material.key()]
		if !ok {
			place = int32(len(m.Materials))
			known[material.key()] = place
			m.Materials = append(m.Materials, material)
		}
		places[i] = place
	}
	return places
}

// padAttributes extends the attribute lists that m has over triangles that were added without them.
func (m *Mesh) padAttributes() {
	corners := 3 * len(m.Triangles)
	for m.Normals != nil && len(m.Normals) < corners {
		n := m.areaVector(m.Triangles[len(m.Normals)/3]).Unit()
		m.Normals = append(m.Normals, n, n, n)
	}
	m.TexCoords = padList(m.TexCoords, corners, geom.Vec2{})
	m.Colors = padList(m.Colors, corners, [4]float32{1, 1, 1, 1})
	for i := range m.Channels {
		c := &m.Channels[i]
		c.Values = append(c.Values, make([]float32, corners*c.Width-len(c.Values))...)
	}
	m.TriangleMaterials = padList(m.TriangleMaterials, len(m.Triangles), -1)
}

func padList[T any](list []T, length int, value T) []T {
	for list != nil && len(list) < length {
		list = append(list, value)
	}
	return list
}

// Subset returns the listed triangles of m, in the order given, with only the vertices
// and materials that they use. Those keep their order.
func (m *Mesh) Subset(triangles []int32) *Mesh {
	subset := &Mesh{
		Triangles:         gatherRuns(m.Triangles, triangles, 1),
		Normals:           gatherRuns(m.Normals, triangles, 3),
		TexCoords:         gatherRuns(m.TexCoords, triangles, 3),
		Colors:            gatherRuns(m.Colors, triangles, 3),
		Channels:          mapChannels(m.Channels, func(c *Channel) []float32 { return gatherRuns(c.Values, triangles, 3*c.Width) }),
		TriangleMaterials: gatherRuns(m.TriangleMaterials, triangles, 1),
	}
	corners := make([]int32, 0, 3*len(triangles))
	for _, t := range subset.Triangles {
		corners = append(corners, t[:]...)
	}
	subset.Vertices = keepUsed(m.Vertices, corners)
	for t := range subset.Triangles {
		subset.Triangles[t] = [3]int32(corners[3*t:])
	}
	subset.Materials = keepUsed(m.Materials, subset.TriangleMaterials)
	return subset
}

// gatherRuns returns the listed runs of a list that is nil or made of runs of one length.
func gatherRuns[T any](list []T, runs []int32, length int) []T {
	picked := listIf[T](list != nil, len(runs)*length)
	if list != nil {
		for _, run := range runs {
			picked = append(picked, list[int(run)*length:][:length]...)
		}
	}
	return picked
}

// keepUsed returns the items that indices refer to, and renumbers indices to match. A negative index is left alone.
// Its cost follows the number of indices, so splitting a mesh into many pieces is not quadratic.
func keepUsed[T any](items []T, indices []int32) []T {
	if len(items) == 0 {
		return nil
	}
	if len(indices) < len(items)/8 {
		used := slices.DeleteFunc(slices.Clone(indices), func(i int32) bool { return i < 0 })
		slices.Sort(used)
		used = slices.Compact(used)
		for k, i := range indices {
			if place, ok := slices.BinarySearch(used, i); ok {
				indices[k] = int32(place)
			}
		}
		return gatherRuns(items, used, 1)
	}
	place := make([]int32, len(items))
	for _, i := range indices {
		if i >= 0 {
			place[i] = 1
		}
	}
	var kept []T
	for i, used := range place {
		if used != 0 {
			place[i] = int32(len(kept))
			kept = append(kept, items[i])
		}
	}
	for k, i := range indices {
		if i >= 0 {
			indices[k] = place[i]
		}
	}
	return kept
}

// Components returns the pieces of m that share no vertex, in the order of their first triangles.
// The wall of a cavity is a piece of its own, with a negative volume.
func (m *Mesh) Components() []*Mesh {
	groups := m.componentTriangles()
	pieces := make([]*Mesh, len(groups))
	for i, triangles := range groups {
		pieces[i] = m.Subset(triangles)
	}
	return pieces
}

func (m *Mesh) componentTriangles() [][]int32 {
	sets := disjoint.New(len(m.Vertices))
	for _, t := range m.Triangles {
		sets.Unite(t[0], t[1])
		sets.Unite(t[0], t[2])
	}
	return groupBySet(sets, len(m.Triangles), func(t int32) int32 { return m.Triangles[t][0] })
}

// groupBySet sorts the items 0 to count-1 by the set that each one's element is in, in order of first appearance.
func groupBySet(s disjoint.Sets, count int, element func(item int32) int32) [][]int32 {
	var groups [][]int32
	place := make([]int32, len(s)) // one more than a root's place in groups
	for item := range int32(count) {
		root := s.Root(element(item))
		if place[root] == 0 {
			groups = append(groups, nil)
			place[root] = int32(len(groups))
		}
		groups[place[root]-1] = append(groups[place[root]-1], item)
	}
	return groups
}
