package robot

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/internal/files/xmltree"
)

const (
	maxFileSize = 64 << 20
	maxElements = 1_000_000
	maxDepth    = 100
)

// A document is a file that is edited as text, without being written afresh.
type document struct {
	*xmltree.Document
	path string
}

type element = xmltree.Element

func parseDocument(path string, data []byte) (*document, error) {
	parsed, err := xmltree.Parse(data, maxElements, maxDepth)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &document{parsed, path}, nil
}

func (d *document) errorAt(offset int, format string, args ...any) error {
	return fmt.Errorf("%s: %w", d.path, d.Errorf(offset, format, args...))
}

// numbers reads an attribute of count numbers. One that is absent gives fallback, or is an error if there is none.
func (d *document) numbers(e *element, name string, count int, fallback ...float64) ([]float64, error) {
	const largest = 1e30
	text, index := e.Attribute(name)
	if index < 0 {
		if fallback == nil {
			return nil, d.errorAt(e.Start, "<%s> has no %s", e.Name, name)
		}
		return fallback, nil
	}
	var values []float64
	for word := range strings.FieldsSeq(text) {
		x, err := strconv.ParseFloat(word, 64)
		if strings.Contains(word, "$") {
			return nil, d.errorAt(e.Start, "the %s of <%s> is %q: %s", name, e.Name, text, xacroAdvice)
		} else if err != nil || !(math.Abs(x) <= largest) {
			return nil, d.errorAt(e.Start, "the %s of <%s> has %q, which is not a number from -%g to %[4]g", name, e.Name, word, largest)
		}
		values = append(values, x)
	}
	if len(values) != count {
		return nil, d.errorAt(e.Start, "the %s of <%s> has %d numbers, and needs %d", name, e.Name, len(values), count)
	}
	return values, nil
}

// An edit puts text in the place of a document's text[start:end].
type edit struct {
	start, end int
	text       string
}

// edited returns the text with edits made. They must not overlap.
func (d *document) edited(edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var text strings.Builder
	done := 0
	for _, e := range edits {
		text.WriteString(d.Text[done:e.start])
		text.WriteString(e.text)
		done = e.end
	}
	return text.String() + d.Text[done:]
}

// spaceBefore returns the white space that leads up to an element.
func (d *document) spaceBefore(e *element) string {
	return d.Text[len(strings.TrimRight(d.Text[:e.Start], " \t\r\n")):e.Start]
}

func (d *document) indent(e *element) string {
	space := d.spaceBefore(e)
	return space[strings.LastIndexAny(space, "\r\n")+1:]
}

func (d *document) removal(e *element) edit {
	return edit{start: e.Start - len(d.spaceBefore(e)), end: e.End}
}

// insertion puts tags after a child of parent, indented as that child is.
func (d *document) insertion(parent, child *element, tags ...tag) edit {
	indent := d.indent(child)
	step := cmp.Or(strings.TrimPrefix(indent, d.indent(parent)), "  ")
	return edit{child.End, child.End, lines(d.Newline+indent, step, tags...)}
}

// Within a tag, only values are quoted.
var quotedValue = regexp.MustCompile(`"[^"]*"|'[^']*'`)

// newValue changes the attribute at an index.
func (d *document) newValue(e *element, index int, value string) edit {
	span := quotedValue.FindAllStringIndex(d.Text[e.Start:e.Opened], index+1)[index]
	return edit{e.Start + span[0], e.Start + span[1], quoted(value)}
}

var wideEncoding = regexp.MustCompile(`(?i)^\s*<\?xml[^>]*encoding\s*=\s*["'](utf-16[bl]?e?)["']`)

// relabelling corrects the declaration of a file that was UTF-16 before it was read.
func (d *document) relabelling() []edit {
	if span := wideEncoding.FindStringSubmatchIndex(d.Text[:d.Root.Start]); span != nil {
		return []edit{{span[2], span[3], "UTF-8"}}
	}
	return nil
}
