// Package xmltree parses XML into elements that know where they stand in the text, so that errors
// can name their lines and a file can be edited in place. It never expands entities or fetches anything.
package xmltree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

// A Document is a parsed file.
type Document struct {
	Text    string
	Newline string
	Root    *Element
	// Elements has all of them, in order.
	Elements []*Element
}

// An Element is Text[Start:End] of its document, and its opening tag is Text[Start:Opened].
type Element struct {
	// Name has its prefix, if there is one.
	Name       string
	Attributes []xml.Attr
	Children   []*Element
	// Content is the character data, which is kept only up to the first child.
	Content            []byte
	Start, Opened, End int
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)

// Transcode returns text that came through package textfile in UTF-8, if it declares another encoding and is not in UTF-8 already.
func Transcode(text []byte) ([]byte, error) {
	match := declaredEncoding.FindSubmatch(text[:min(len(text), 200)])
	if match == nil || utf8.Valid(text) {
		return text, nil
	}
	encoding, err := htmlindex.Get(string(match[1]))
	if err != nil {
		return nil, fmt.Errorf("line 1: the encoding %q is unknown: save the file as UTF-8", match[1])
	}
	return encoding.NewDecoder().Bytes(text)
}

// Parse reads a document of at most so many elements, nested so deep.
func Parse(data []byte, maxElements, maxDepth int) (*Document, error) {
	d := &Document{Text: string(data), Newline: "\n"}
	if strings.Contains(d.Text, "\r\n") {
		d.Newline = "\r\n"
	} else if !strings.Contains(d.Text, "\n") && strings.Contains(d.Text, "\r") {
		d.Newline = "\r"
	}
	decoder := xml.NewDecoder(bytes.NewReader(tolerable(data)))
	var open []*Element
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		end := int(decoder.InputOffset())
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, d.Errorf(end, "this is not well-formed XML: %s", syntax.Msg)
		} else if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, d.Errorf(end, "%w", err)
		}
		switch t := token.(type) {
		case xml.StartElement:
			e := &Element{Name: qualified(t.Name), Attributes: t.Attr, Start: start, Opened: end}
			switch {
			case len(open) == maxDepth:
				return nil, d.Errorf(start, "elements are nested over %d deep, which is the limit", maxDepth)
			case len(d.Elements) == maxElements:
				return nil, d.Errorf(start, "there are over %d elements, which is the limit", maxElements)
			case len(open) > 0:
				open[len(open)-1].Children = append(open[len(open)-1].Children, e)
			case d.Root != nil:
				return nil, d.Errorf(start, "<%s> comes after the end of <%s>", e.Name, d.Root.Name)
			default:
				d.Root = e
			}
			d.Elements, open = append(d.Elements, e), append(open, e)
		case xml.CharData:
			if last := len(open) - 1; last >= 0 && open[last].Children == nil {
				open[last].Content = append(open[last].Content, t...)
			}
		case xml.EndElement:
			if len(open) == 0 {
				return nil, d.Errorf(start, "</%s> closes nothing", qualified(t.Name))
			}
			e := open[len(open)-1]
			if e.Name != qualified(t.Name) {
				return nil, d.Errorf(start, "</%s> comes while the <%s> of line %d is open", qualified(t.Name), e.Name, d.Line(e.Start))
			}
			e.End, open = end, open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		e := open[len(open)-1]
		return nil, d.Errorf(e.Start, "the file ends before this <%s> is closed", e.Name)
	}
	if d.Root == nil {
		return nil, errors.New("the file holds no XML element")
	}
	return d, nil
}

// tolerable returns a copy of data, of the same length, without what other programs accept and
// encoding/xml does not: "--" in a comment, and bytes that are not UTF-8.
func tolerable(data []byte) []byte {
	data = bytes.Clone(data)
	for rest := data; len(rest) > 0; {
		_, rest, _ = bytes.Cut(rest, []byte("<"))
		for _, marks := range [3][2]string{{"!--", "-->"}, {"?", "?>"}, {"![CDATA[", "]]>"}} {
			body, found := bytes.CutPrefix(rest, []byte(marks[0]))
			if !found {
				continue
			}
			_, after, closed := bytes.Cut(body, []byte(marks[1]))
			if closed && marks[1] != "]]>" {
				for i := len(data) - len(rest) - 1; i < len(data)-len(after); i++ {
					data[i] = ' '
				}
			}
			rest = after
			break
		}
	}
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError && size == 1 {
			data[i] = '_'
		}
		i += size
	}
	return data
}

func qualified(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

// Line returns the number of the line that an offset is on.
func (d *Document) Line(offset int) int {
	return 1 + strings.Count(d.Text[:offset], d.Newline[len(d.Newline)-1:])
}

// Errorf returns an error that starts with the line of an offset.
func (d *Document) Errorf(offset int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", d.Line(offset), fmt.Errorf(format, args...))
}

// All returns the children with a name. A nil element has none, here and below.
func (e *Element) All(name string) (children []*Element) {
	if e == nil {
		return nil
	}
	for _, child := range e.Children {
		if child.Name == name {
			children = append(children, child)
		}
	}
	return children
}

// Child follows a path of names, by the first child with each, and returns nil where there is none.
func (e *Element) Child(path ...string) *Element {
	if e == nil || len(path) == 0 {
		return e
	}
	if i := slices.IndexFunc(e.Children, func(child *Element) bool { return child.Name == path[0] }); i >= 0 {
		return e.Children[i].Child(path[1:]...)
	}
	return nil
}

// Find returns the first element with a name at any depth below e, or nil.
func (e *Element) Find(name string) *Element {
	if e == nil {
		return nil
	}
	for _, child := range e.Children {
		if child.Name == name {
			return child
		} else if found := child.Find(name); found != nil {
			return found
		}
	}
	return nil
}

// Attribute returns an attribute's value and its place among the others, or -1.
func (e *Element) Attribute(name string) (value string, index int) {
	if e == nil {
		return "", -1
	}
	if index = slices.IndexFunc(e.Attributes, func(a xml.Attr) bool { return qualified(a.Name) == name }); index >= 0 {
		value = e.Attributes[index].Value
	}
	return value, index
}

// Value returns an attribute's value, which is empty if there is none.
func (e *Element) Value(name string) string {
	value, _ := e.Attribute(name)
	return value
}

// Word returns the content without the space round it.
func (e *Element) Word() string {
	if e == nil {
		return ""
	}
	return string(bytes.TrimSpace(e.Content))
}
