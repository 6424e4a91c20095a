package robot

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/scree3d/scree/geom"
)

// A tag is an XML element to be written.
type tag struct {
	name       string
	attributes []string // names and values by turns
	children   []tag
	// verbatim is XML that follows the children, as it stood in a file.
	verbatim []string
}

func newTag(name string, attributes ...string) tag { return tag{name: name, attributes: attributes} }

func (t tag) with(children ...tag) tag {
	t.children = append(t.children, children...)
	return t
}

// lines returns the tags, each after lineStart, with step more before each level within them.
func lines(lineStart, step string, tags ...tag) string {
	var text strings.Builder
	for _, t := range tags {
		text.WriteString(lineStart + "<" + t.name)
		for i := 0; i < len(t.attributes); i += 2 {
			text.WriteString(" " + t.attributes[i] + "=" + quoted(t.attributes[i+1]))
		}
		if len(t.children)+len(t.verbatim) == 0 {
			text.WriteString("/>")
		} else {
			text.WriteString(">" + lines(lineStart+step, step, t.children...))
			for _, piece := range t.verbatim {
				text.WriteString(lineStart + step + piece)
			}
			text.WriteString(lineStart + "</" + t.name + ">")
		}
	}
	return text.String()
}

func fileOf(root tag) string { return `<?xml version="1.0"?>` + lines("\n", "  ", root) + "\n" }

// quoted returns an attribute's value in ASCII, so that it is right in a file of any encoding.
func quoted(value string) string {
	var text strings.Builder
	for _, r := range value {
		switch {
		case r == '&':
			text.WriteString("&amp;")
		case r == '<':
			text.WriteString("&lt;")
		case r == '>':
			text.WriteString("&gt;")
		case r == '"':
			text.WriteString("&quot;")
		case r < ' ' && r != '\t' && r != '\n' && r != '\r', r == 0xfffe, r == 0xffff: // XML cannot hold these at all
			text.WriteByte('_')
		case r < ' ' || r > '~':
			fmt.Fprintf(&text, "&#%d;", r)
		default:
			text.WriteRune(r)
		}
	}
	return `"` + text.String() + `"`
}

// numbers formats values to twelve digits of themselves or of scale, whichever is finer, which is
// enough for any simulator and hides rounding. What is mere rounding beside scale is written as 0.
func numbers(scale float64, values ...float64) string {
	words := make([]string, len(values))
	for i, x := range values {
		digits := 12
		for size := 10 * scale; scale > 0 && size <= math.Abs(x) && digits < 17; size *= 10 {
			digits++
		}
		if words[i] = strconv.FormatFloat(x, 'g', digits, 64); math.Abs(x) <= 1e-14*scale {
			words[i] = "0"
		}
	}
	return strings.Join(words, " ")
}

func number(x float64) string { return numbers(0, x) }

func vector(scale float64, v geom.Vec3) string { return numbers(scale, v.X, v.Y, v.Z) }
