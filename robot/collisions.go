package robot

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

// A collision is one of a link's own collision elements, with what the parts that replace it are to inherit.
type collision struct {
	*element
	isPlacedByHand bool
	// name is empty unless it is the author's.
	name string
	// attributes are the others, by turns with their values. extras is the XML that it holds besides
	// its origin and geometry, such as friction, and meshExtras that within its mesh.
	attributes, extras, meshExtras []string
	// points are on its surface. They are known only where there is a choice of whom to inherit from.
	points []geom.Vec3
}

// madeName matches the names that this package gives to parts.
var madeName = regexp.MustCompile(`_part\d+$`)

func (r *urdfReader) collisionsOf(l *link) (collisions []collision) {
	elements, isSpecial := l.All("collision"), false
	for _, e := range elements {
		c, figure := collision{element: e}, e.Child("geometry", "mesh")
		isMade := madeName.MatchString(e.Value("name"))
		if c.isPlacedByHand = figure == nil && !isMade; !isMade {
			c.name = e.Value("name")
		}
		for _, a := range e.Attributes {
			if name := strings.TrimPrefix(a.Name.Space+":"+a.Name.Local, ":"); name != "name" {
				c.attributes = append(c.attributes, name, a.Value)
			}
		}
		c.extras, c.meshExtras = r.contentOf(e, "origin", "geometry"), r.contentOf(figure)
		collisions, isSpecial = append(collisions, c), isSpecial || c.name != "" || c.legacy() != ""
	}
	for i := 0; isSpecial && len(elements) > 1 && i < len(elements); i++ {
		// One that cannot be read inherits nothing, and so stays if it has anything to pass on.
		if f, err := r.figures(elements[i : i+1]); err == nil && !f.empty() {
			if m, err := f.joined(); err == nil {
				collisions[i].points = sampleOf(m)
			}
		}
	}
	return collisions
}

// contentOf returns the text of an element's children and comments, but for children with some names.
func (d *document) contentOf(e *element, skipped ...string) (pieces []string) {
	if e == nil || e.End == e.Opened {
		return nil
	}
	add := func(text string) {
		if text = strings.TrimSpace(text); text != "" {
			pieces = append(pieces, text)
		}
	}
	done := e.Opened
	for _, child := range e.Children {
		if add(d.Text[done:child.Start]); !slices.Contains(skipped, child.Name) {
			add(d.Text[child.Start:child.End])
		}
		done = child.End
	}
	add(d.Text[done:strings.LastIndexByte(d.Text[:e.End], '<')])
	return pieces
}

// legacy returns all that a collision passes on besides its name, in a form that can be compared.
func (c *collision) legacy() string {
	return strings.Join(slices.Concat(c.attributes, c.extras, c.meshExtras), "\n")
}

// sampleOf returns the middles of some of a mesh's triangles.
func sampleOf(m *mesh.Mesh) (points []geom.Vec3) {
	const enough = 200
	for t := 0; t < len(m.Triangles); t += 1 + len(m.Triangles)/enough {
		corners := m.Triangles[t]
		points = append(points, geom.Triangle{A: m.Vertices[corners[0]], B: m.Vertices[corners[1]], C: m.Vertices[corners[2]]}.Centroid())
	}
	return points
}

// bequeath picks, for each part and primitive of a collider, the nearest of the old collisions to take after.
// It returns those too that can go: all but any whose name or children no part would carry on.
func bequeath(old []collision, collider *Body) (heirs, replaced []collision) {
	if len(old) == 0 {
		return nil, nil
	}
	var places []geom.Vec3
	for _, part := range collider.Parts {
		places = append(places, part.Bounds().Center())
	}
	for _, p := range collider.Primitives {
		places = append(places, p.Pose.Position)
	}
	distance := func(part, to int) float64 {
		least := math.Inf(1)
		for _, p := range old[to].points {
			least = min(least, p.Dist(places[part]))
		}
		return least
	}
	owners, shares := make([]int, len(places)), make([]int, len(old))
	for part := range owners {
		owners[part] = max(0, indexOfLeast(len(old), func(i int) float64 { return distance(part, i) }))
		shares[owners[part]]++
	}
	// One that is nearest to no part takes the nearest that can be spared.
	for i := range old {
		if shares[i] > 0 || old[i].name == "" && old[i].legacy() == "" {
			continue
		}
		part := indexOfLeast(len(places), func(part int) float64 {
			if shares[owners[part]] < 2 {
				return math.Inf(1)
			}
			return distance(part, i)
		})
		if part >= 0 {
			shares[owners[part]]--
			owners[part], shares[i] = i, 1
		}
	}
	carried := map[string]bool{"": true}
	for _, i := range owners {
		heirs, carried[old[i].legacy()] = append(heirs, old[i]), true
	}
	for i, c := range old {
		if shares[i] > 0 || c.name == "" && carried[c.legacy()] {
			replaced = append(replaced, c)
		}
	}
	return heirs, replaced
}

// indexOfLeast returns -1 if no value is finite.
func indexOfLeast(count int, value func(int) float64) int {
	best, least := -1, math.Inf(1)
	for i := range count {
		if x := value(i); x < least {
			best, least = i, x
		}
	}
	return best
}

// newCollisions returns the elements of a link's collider. The first to take after an old one has its very name, which sensors may refer to.
func (l *link) newCollisions(out *output) (tags []tag) {
	uses := map[string]int{}
	for i, group := range l.collider.urdfCollisions(out, out.stem(l.label)) {
		for _, t := range group {
			if l.heirs != nil {
				old := &l.heirs[i]
				if n := uses[old.name]; old.name != "" && n == 0 {
					t.attributes[1] = old.name
				} else if old.name != "" {
					t.attributes[1] = partName(old.name, n)
				}
				uses[old.name]++
				t.attributes, t.verbatim = append(t.attributes, old.attributes...), old.extras
				if figure := &t.children[len(t.children)-1].children[0]; figure.name == "mesh" {
					figure.verbatim = old.meshExtras
				}
			}
			tags = append(tags, t)
		}
	}
	return tags
}
