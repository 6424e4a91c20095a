package gltf

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

// maxSets is how many sets of texture coordinates, and of colours, a primitive may have.
const maxSets = 100

var numberedAttribute = regexp.MustCompile(`^(TEXCOORD|COLOR)_(\d|[1-9]\d)$`)

// channelWidth returns the width of the channel for an attribute: 0 if it may have any up to four, and -1 if it is no channel.
// A tangent's has the bitangent too, which unlike a sign can be interpolated and mirrored.
func channelWidth(attribute string) int {
	switch {
	case attribute == "TANGENT":
		return 6
	case strings.HasPrefix(attribute, "_"):
		return 0
	case !numberedAttribute.MatchString(attribute):
		return -1
	case strings.HasPrefix(attribute, "COLOR"):
		return 4
	}
	return 2
}

// HoldsChannel reports whether glTF has an attribute for a channel.
func HoldsChannel(c *mesh.Channel) bool {
	width := channelWidth(c.Name)
	return c.Width == width || width == 0 && c.Width <= 4
}

var vectorTypes = []string{"SCALAR", "VEC2", "VEC3", "VEC4"}

// readChannels gives p a channel for each attribute that can be one, but for those that are taken.
func (f *File) readChannels(p *primitive, taken ...string) error {
	for _, name := range slices.Sorted(maps.Keys(p.Attributes)) {
		width := channelWidth(name)
		if width < 0 || slices.Contains(taken, name) {
			continue
		}
		a, err := f.attribute(p.Attributes, name, p.count, slices.Concat(vectorTypes, []string{"MAT4"})...)
		if err != nil {
			return err
		}
		c := mesh.Channel{Name: name, Width: cmp.Or(width, a.width), Directions: name == "TANGENT"}
		if c.Directions && p.mesh.Normals == nil {
			continue // glTF says to ignore them.
		}
		for corner := range 3 * len(p.mesh.Triangles) {
			values := [16]float64{3: 1}
			copy(values[:], a.at(p.entries[p.mesh.Triangles[corner/3][corner%3]]))
			if c.Directions {
				bitangent := p.mesh.Normals[corner].Cross(vec3(values[:])).Scale(values[3])
				values[3], values[4], values[5] = bitangent.X, bitangent.Y, bitangent.Z
			}
			for _, x := range values[:c.Width] {
				c.Values = append(c.Values, finite32(x))
			}
		}
		p.mesh.Channels = append(p.mesh.Channels, c)
	}
	return nil
}

func finite32(x float64) float32 {
	if math.Abs(x) <= math.MaxFloat32 {
		return float32(x)
	}
	return 0
}

// addChannels gives p an attribute for each channel that it lacks.
func (b *Builder) addChannels(p *Primitive, channels []mesh.Channel, corners []corner) {
	for i := range channels {
		c := &channels[i]
		if _, taken := p.Attributes[c.Name]; taken || !HoldsChannel(c) {
			continue
		}
		var numbers []float32
		for _, corner := range corners {
			numbers = append(numbers, c.At(corner.place)...)
		}
		width := c.Width
		switch _, hasNormals := p.Attributes["NORMAL"]; {
		case c.Name == "TANGENT" && (!hasNormals || !slices.ContainsFunc(numbers, func(x float32) bool { return x != 0 })):
			continue
		case c.Name == "TANGENT":
			numbers, width = signedTangents(numbers, corners), 4
		case strings.HasPrefix(c.Name, "COLOR"):
			for k, x := range numbers {
				numbers[k] = saturate(x)
			}
		}
		p.Attributes[c.Name] = b.addFloats(vectorTypes[width-1], numbers, targetVertices)
	}
	// Sets must be numbered from 0 with no gap, so the next one up stands in for any that nothing uses.
	for _, family := range []string{"TEXCOORD_", "COLOR_"} {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(p.Attributes)), func(name string) bool { return strings.HasPrefix(name, family) && name != family+"0" }) {
			continue
		}
		above := -1
		for set := maxSets - 1; set >= 0; set-- {
			if accessor, ok := p.Attributes[family+strconv.Itoa(set)]; ok {
				above = accessor
			} else if above >= 0 {
				p.Attributes[family+strconv.Itoa(set)] = above
			}
		}
	}
}

// signedTangents turns tangents and bitangents into unit tangents with a sign.
func signedTangents(frames []float32, corners []corner) (tangents []float32) {
	widened := func(v []float32) geom.Vec3 { return geom.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])} }
	for i, corner := range corners {
		normal, tangent, sign := widened(corner.normal[:]), widened(frames[6*i:]).Unit(), float32(1)
		if tangent == (geom.Vec3{}) {
			tangent, _ = normal.Basis()
		}
		if normal.Cross(tangent).Dot(widened(frames[6*i+3:])) < 0 {
			sign = -1
		}
		tangents = append(appendVector(tangents, tangent), sign)
	}
	return tangents
}
