package scene

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/scree3d/scree/geom"
)

// The structs of a Description are the file format's only definition: reading,
// writing and checking all walk them. A field's name in the file is its Go name
// with a small first letter, and its tags say the rest:
//
//	need:"box"        an entry of these types must have it; "*" is every entry
//	may:"hull mesh"   an entry of these types may have it; with neither tag, any may
//	not:"coupling"    an entry of these types never has it
//	is:"positive"     "nonzero", "nonnegative" or "fraction" (0 to 1): the range of each number in it
//	oneof:"a b"       the words that it may be
//	called:"a wheel"  its name in the library's errors, if that is not its own in plain words
//
// The library checks the ranges of its own options. Such a field has an "is" only to refuse
// a zero, which the library would take for the default.
//
// An entry's type is its field named Type. Vectors, quaternions and matrices are lists.

// A field is one member of an object in the file.
type field struct {
	name                  string
	index                 int
	need, may, not, oneOf []string
	is, called            string
}

func (f *field) neededBy(entryType string) bool {
	return slices.Contains(f.need, "*") && !slices.Contains(f.not, entryType) || slices.Contains(f.need, entryType)
}

func (f *field) allowedIn(entryType string) bool {
	return len(f.need)+len(f.may) == 0 && !slices.Contains(f.not, entryType) || f.neededBy(entryType) || slices.Contains(f.may, entryType)
}

var fieldCache sync.Map // reflect.Type to []field

func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for i := range t.NumField() {
		if f := t.Field(i); f.IsExported() {
			words := func(key string) []string { return strings.Fields(f.Tag.Get(key)) }
			name := strings.ToLower(f.Name[:1]) + f.Name[1:]
			if f.Name == "ID" {
				name = "id"
			}
			fields = append(fields, field{name, i, words("need"), words("may"), words("not"), words("oneof"), f.Tag.Get("is"), f.Tag.Get("called")})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// namesIn lists the fields that an entry of the type may have, or all for no type.
func namesIn(fields []field, entryType string) []string {
	var names []string
	for i := range fields {
		if entryType == "" || fields[i].allowedIn(entryType) {
			names = append(names, fields[i].name)
		}
	}
	return names
}

func typeOf(entry reflect.Value) string {
	for _, f := range fieldsOf(entry.Type()) {
		if f.name == "type" {
			return entry.Field(f.index).String()
		}
	}
	return ""
}

// isTuple reports whether a value of the type is written as a list of fixed length.
func isTuple(t reflect.Type) bool {
	return t.Kind() == reflect.Array || t.Kind() == reflect.Struct && t.PkgPath() == quatType.PkgPath()
}

var quatType = reflect.TypeFor[geom.Quat]()

// elements returns the length of a slice or tuple, and the way to its elements.
func elements(v reflect.Value) (int, func(int) reflect.Value) {
	if v.Kind() == reflect.Struct {
		return v.NumField(), v.Field
	}
	return v.Len(), v.Index
}

// walkEntries visits each entry of a description's lists and tables, in no set order.
func walkEntries(description reflect.Value, visit func(entry reflect.Value)) {
	for _, f := range fieldsOf(description.Type()) {
		list := description.Field(f.index)
		if kind := list.Kind(); (kind == reflect.Slice || kind == reflect.Map) && list.Type().Elem().Kind() == reflect.Struct {
			for _, entry := range list.Seq2() {
				visit(entry)
			}
		}
	}
}

// checkNumber holds a number to the range that its field's tag gives.
func (f *field) checkNumber(x float64) error {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return fmt.Errorf("must be finite, not %v", x)
	case f.is == "positive" && x <= 0:
		return fmt.Errorf("must be positive, not %v", x)
	case f.is == "nonzero" && x == 0:
		return errors.New("must not be zero")
	case f.is == "nonnegative" && x < 0:
		return fmt.Errorf("must not be negative, but is %v", x)
	case f.is == "fraction" && (x < 0 || x > 1):
		return fmt.Errorf("must be from 0 to 1, not %v", x)
	}
	return nil
}

func (f *field) checkWord(word string) error {
	if len(f.oneOf) > 0 && !slices.Contains(f.oneOf, word) {
		return unknown(f.name, word, f.oneOf)
	}
	return nil
}

// checkPresence checks that an entry has the fields its type needs, and none that belong to other types.
func checkPresence(entry reflect.Value, present func(i int) bool) error {
	fields, entryType := fieldsOf(entry.Type()), typeOf(entry)
	for i := range fields {
		if f := &fields[i]; entryType != "" && present(i) && !f.allowedIn(entryType) {
			return at(fmt.Errorf("the type %q has no such field; it takes %s", entryType, strings.Join(namesIn(fields, entryType), ", ")), f.name)
		}
	}
	for i := range fields {
		if f := &fields[i]; !present(i) && f.neededBy(entryType) {
			return at(errMissing, f.name)
		}
	}
	return nil
}

var errMissing = errors.New("this field is missing")
