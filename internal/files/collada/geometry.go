package collada

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/srgb"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

type meshKey struct {
	geometry *element
	bindings string
}

// mesh returns a geometry with the materials that an element binds to it, or nil if it has no faces.
func (r *reader) mesh(geometry, bound *element) *model.Mesh {
	bindings, spelled := map[string]*element{}, strings.Builder{}
	for _, binding := range bound.All("instance_material") {
		bindings[binding.Value("symbol")] = binding
		fmt.Fprintf(&spelled, "%q%q", binding.Value("symbol"), binding.Value("target"))
		for _, input := range binding.All("bind_vertex_input") {
			fmt.Fprintf(&spelled, " %q%q", input.Value("semantic"), input.Value("input_set"))
		}
	}
	key := meshKey{geometry, spelled.String()}
	if known, ok := r.meshes[key]; ok || r.err != nil {
		return known
	}
	r.meshes[key] = nil
	content := cmp.Or(geometry.Child("mesh"), geometry.Child("convex_mesh"))
	if content == nil {
		return nil
	}
	const bytesForOne = 100
	r.spend(content, (content.End-content.Start)/bytesForOne)
	var surfaces []*mesh.Mesh
	for _, e := range content.Children {
		if slices.Contains([]string{"triangles", "polylist", "polygons", "trifans", "tristrips"}, e.Name) {
			if surface := r.surface(e, bindings[e.Value("material")]); surface != nil {
				surfaces = append(surfaces, surface)
			}
		}
	}
	if surfaces != nil {
		r.meshes[key] = &model.Mesh{Name: nameOf(geometry), Surface: mesh.Join(surfaces...)}
	}
	return r.meshes[key]
}

func (r *reader) spend(at *element, triangles int) {
	if r.work += triangles; r.work > maxTriangles {
		r.fail(at, "the meshes come to over %d triangles, which is the limit for COLLADA", maxTriangles)
	}
}

// A source is entries of up to four numbers, at places within each stride of an array.
type source struct {
	numbers       []float64
	count, stride int
	places        []int
}

func (s *source) at(i int32) [4]float64 {
	entry := [4]float64{3: 1}
	for k, place := range s.places {
		entry[k] = s.numbers[int(i)*s.stride+place]
	}
	return entry
}

func (r *reader) source(e *element) source {
	if s, ok := r.sources[e]; ok || e == nil {
		return s
	}
	accessor := e.Child("technique_common", "accessor")
	array := cmp.Or(r.lookUp(accessor.Value("source"), "float_array", "int_array"), e.Child("float_array"))
	if own := e.Child("float_array"); own != nil && "#"+own.Value("id") == accessor.Value("source") {
		array = own // Ids may be repeated.
	}
	if accessor == nil || array == nil {
		r.fail(e, "the source %q has no accessor, or no array of numbers", nameOf(e))
		return source{}
	}
	if _, ok := r.arrays[array]; !ok {
		r.arrays[array] = r.numbers(array)
	}
	params, numbers := accessor.All("param"), r.arrays[array]
	s := source{numbers: numbers[min(r.integer(accessor, "offset", 0), len(numbers)):], stride: max(1, r.integer(accessor, "stride", len(params)))}
	// A parameter with no name is skipped, unless none has one.
	anyNamed := slices.ContainsFunc(params, func(p *element) bool { return p.Value("name") != "" })
	for place := 0; place < s.stride && len(s.places) < 4 && (!anyNamed || place < len(params)); place++ {
		if !anyNamed || params[place].Value("name") != "" {
			s.places = append(s.places, place)
		}
	}
	// Exporters get the count wrong, so it is the array that bounds the indices.
	if len(s.places) > 0 && len(s.numbers) > s.places[len(s.places)-1] {
		s.count = 1 + (len(s.numbers)-1-s.places[len(s.places)-1])/s.stride
	}
	r.sources[e] = s
	return s
}

// An input is one attribute of a primitive's corners, whose index is at an offset among each corner's.
type input struct {
	source
	semantic    string
	offset, set int
}

// inputs returns those of a primitive that are of use, and the number of indices at each corner.
func (r *reader) inputs(primitive *element) (inputs []input, stride int) {
	const mostInputs = 32
	for _, e := range primitive.All("input") {
		offset, members := r.integer(e, "offset", 0), []*element{e}
		if stride = max(stride, offset+1); e.Value("semantic") == "VERTEX" {
			members = r.follow(e, "source", "vertices").All("input")
		}
		for _, member := range members {
			if semantic := member.Value("semantic"); slices.Contains([]string{"POSITION", "NORMAL", "TEXCOORD", "COLOR"}, semantic) {
				inputs = append(inputs, input{r.source(r.follow(member, "source", "source")), semantic, offset, r.integer(member, "set", 0)})
			}
		}
		if len(inputs) > mostInputs || len(members) > mostInputs {
			r.fail(primitive, "<%s> has over %d inputs, which is the limit", primitive.Name, mostInputs)
			break
		}
	}
	return inputs, stride
}

// surface returns the triangles of a primitive, or nil if it has none.
func (r *reader) surface(primitive, binding *element) *mesh.Mesh {
	if primitive.Child("p").Word() == "" && len(primitive.All("p")) < 2 && primitive.Child("ph") == nil {
		return nil
	}
	inputs, stride := r.inputs(primitive)
	first := slices.IndexFunc(inputs, func(in input) bool { return in.semantic == "POSITION" })
	if first < 0 {
		r.fail(primitive, "<%s> has no input that leads to positions", primitive.Name)
	}
	if r.err != nil {
		return nil
	}
	f := faces{reader: r, positions: &inputs[first], stride: stride}
	f.read(primitive)
	if r.spend(primitive, len(f.corners)/3*max(1, len(inputs)/4)); r.err != nil || len(f.corners) == 0 {
		return nil
	}
	m := f.shape()
	texSet := 0
	if material := r.material(binding, primitive.Value("material")); material != nil {
		m.Materials, m.TriangleMaterials = []mesh.Material{material.Material}, make([]int32, len(m.Triangles))
		for _, e := range binding.All("bind_vertex_input") {
			if e.Value("semantic") == material.texCoords {
				texSet = r.integer(e, "input_set", 0)
			}
		}
	}
	isOther := func(in input) int { return min(1, max(in.set-texSet, texSet-in.set)) }
	inputs = slices.Clone(inputs)
	slices.SortStableFunc(inputs, func(a, b input) int { return isOther(a) - isOther(b) })
	sets := map[string]int{}
	for _, in := range inputs {
		if in.count > 0 && in.semantic != "POSITION" {
			addAttribute(m, in.semantic, sets[in.semantic], f.values(primitive, &in))
			sets[in.semantic]++
		}
	}
	return m
}

// addAttribute gives a mesh one of its sets of normals, texture coordinates or colours.
func addAttribute(m *mesh.Mesh, semantic string, set int, values [][4]float64) {
	channel := mesh.Channel{Name: semantic + "_" + strconv.Itoa(set)}
	for _, v := range values {
		color := [4]float32{float32(srgb.Clamp(v[0])), float32(srgb.Clamp(v[1])), float32(srgb.Clamp(v[2])), float32(srgb.Clamp(v[3]))}
		switch {
		case semantic == "NORMAL" && set == 0:
			m.Normals = append(m.Normals, vec3(v[:]).Unit())
		case semantic == "TEXCOORD" && set == 0:
			m.TexCoords = append(m.TexCoords, geom.Vec2{X: v[0], Y: v[1]})
		case semantic == "TEXCOORD":
			channel.Width, channel.Values = 2, append(channel.Values, float32(v[0]), float32(1-v[1]))
		case semantic == "COLOR" && set == 0:
			m.Colors = append(m.Colors, color)
		case semantic == "COLOR":
			channel.Width, channel.Values = 4, append(channel.Values, color[:]...)
		}
	}
	if channel.Width > 0 {
		m.Channels = append(m.Channels, channel)
	}
}
