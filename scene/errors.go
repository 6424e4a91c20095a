package scene

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/scree3d/scree/internal/base/spelling"
)

// An Error says what is wrong with a scene, and where.
type Error struct {
	_ [0]func()

	File         string // empty if the scene came from no file
	Line, Column int    // counted from 1; 0 if the scene came from no text
	Field        string // such as bodies[2].density; empty if the text is not JSON
	Err          error  // the cause
}

func (e *Error) Error() string {
	place := e.File
	switch {
	case e.Line > 0 && e.File == "":
		place = fmt.Sprintf("line %d, column %d", e.Line, e.Column)
	case e.Line > 0:
		place = fmt.Sprintf("%s:%d:%d", e.File, e.Line, e.Column)
	}
	parts := slices.DeleteFunc([]string{place, e.Field, e.Err.Error()}, func(part string) bool { return part == "" })
	return strings.Join(parts, ": ")
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// A fieldPath leads from the top of a scene to one value. Each step is a
// string, for an object's member, or an int, for a list's element.
type fieldPath []any

func (p fieldPath) String() string {
	var text strings.Builder
	for _, step := range p {
		name, isName := step.(string)
		switch {
		case !isName:
			fmt.Fprintf(&text, "[%d]", step)
		case name == "" || strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }):
			fmt.Fprintf(&text, "[%q]", name)
		case text.Len() > 0:
			text.WriteString("." + name)
		default:
			text.WriteString(name)
		}
	}
	return text.String()
}

// A fieldError is a cause on its way up to the top of the scene, gathering its path.
type fieldError struct {
	path fieldPath
	err  error
}

func (e *fieldError) Error() string { return e.path.String() + ": " + e.err.Error() }
func (e *fieldError) Unwrap() error { return e.err }

// at blames err on the value that steps lead to, and returns nil for nil.
// Each caller on the way up adds its own steps in front:
//
//	return at(err, "pins", 3)   // and its caller: return at(err, "soft", i)
func at(err error, steps ...any) error {
	switch inner := err.(type) { //nolint:errorlint // only a direct wrapper carries the path on
	case nil, *Error:
		return err
	case *fieldError:
		return &fieldError{slices.Concat(steps, inner.path), inner.err}
	}
	return &fieldError{steps, err}
}

// A source is the text that a scene came from, kept to give errors their line.
type source struct {
	file string
	text []byte
}

// blame turns an error made by at into an *Error with its place in the text.
func (s source) blame(err error) error {
	var placed *Error
	if err == nil || errors.As(err, &placed) {
		return err
	}
	var field *fieldError
	if !errors.As(err, &field) {
		return &Error{File: s.file, Err: err}
	}
	placed = &Error{File: s.file, Field: field.path.String(), Err: field.err}
	if len(s.text) > 0 {
		placed.Line, placed.Column = s.position(s.offsetOf(field.path))
	}
	return placed
}

func (s source) position(offset int) (line, column int) {
	before := s.text[:min(offset, len(s.text))]
	breaks := bytes.Count(before, []byte("\n")) + bytes.Count(before, []byte("\r")) - bytes.Count(before, []byte("\r\n"))
	return breaks + 1, utf8.RuneCount(before[bytes.LastIndexAny(before, "\r\n")+1:]) + 1
}

// offsetOf returns where the value at path starts, or its nearest ancestor if
// the text leaves it out. Reading the text again costs time only on failure.
func (s source) offsetOf(path fieldPath) int {
	tokens := json.NewDecoder(bytes.NewReader(s.text))
	next := func() int {
		return len(s.text) - len(bytes.TrimLeft(s.text[tokens.InputOffset():], " \t\r\n,:"))
	}
	offset := next()
	for _, step := range path {
		open, _ := tokens.Token()
		if open != json.Delim('{') && open != json.Delim('[') {
			return offset
		}
		for index := 0; ; index++ {
			if !tokens.More() {
				return offset
			}
			start, key := next(), any(index)
			if open == json.Delim('{') {
				key, _ = tokens.Token()
			}
			if key == step {
				offset = start
				break
			}
			if tokens.Decode(new(json.RawMessage)) != nil {
				return offset
			}
		}
	}
	return offset
}

// syntaxError explains why the text is not JSON, naming the usual slips.
func (s source) syntaxError(err *json.SyntaxError) error {
	offset := max(int(err.Offset)-1, 0)
	rest := string(s.text[offset:min(offset+8, len(s.text))])
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(rest, prefix) })
	}
	cause := err.Error()
	switch {
	case strings.Contains(cause, "unexpected end"):
		offset, cause = len(s.text), "the text ends before the scene does"
	case strings.Contains(cause, "string escape"):
		cause = `a backslash in a string must be doubled; in a path, write /`
	case startsWith("//", "/*", "#"):
		cause = "JSON has no comments"
	case startsWith("}", "]") && bytes.HasSuffix(bytes.TrimSpace(s.text[:offset]), []byte(",")):
		cause = fmt.Sprintf("JSON allows no comma before %c", rest[0])
	case startsWith("'", "“", "”", "‘", "’"):
		cause = `JSON strings take plain double quotes (")`
	case startsWith("NaN", "Infinity"):
		cause = "numbers must be finite"
	case len(rest) > 0 && rest[0] >= utf8.RuneSelf:
		r, _ := utf8.DecodeRuneInString(rest)
		cause = fmt.Sprintf("invalid character %#U outside a string", r)
	}
	placed := &Error{File: s.file, Err: errors.New(cause)}
	placed.Line, placed.Column = s.position(offset)
	return placed
}

var unknown = spelling.Unknown
