package scene

import (
	"errors"
	"reflect"
	"strings"

	"github.com/scree3d/scree/internal/motion/limits"
)

// atOption blames what the library refused on the field of an Entry that gave the option, if the error names one.
func atOption[Entry any](err error) error {
	var path fieldPath
	entry := reflect.TypeFor[Entry]()
	enter := func(words string) bool {
		f, ok := fieldCalled(entry, words)
		if ok {
			path, entry = append(path, f.name), entry.Field(f.index).Type
			for entry.Kind() == reflect.Pointer || entry.Kind() == reflect.Slice {
				entry = entry.Elem()
			}
		}
		return ok
	}
	if part, ok := errors.AsType[*limits.PartFault](err); ok {
		if !enter(part.Name) {
			return err
		}
		if part.Number >= 0 {
			path = append(path, part.Number)
		}
	}
	if fault, ok := errors.AsType[*limits.Fault](err); ok {
		// "the motor's stiffness" is two steps. An owner that is no field is the entry itself.
		for words := range strings.SplitSeq(strings.TrimPrefix(fault.Name, "the "), "'s ") {
			enter(words)
		}
	}
	if len(path) == 0 {
		return err
	}
	return at(err, path...)
}

// fieldCalled finds a field by the words that the library's errors have for it.
func fieldCalled(entry reflect.Type, words string) (field, bool) {
	if entry.Kind() == reflect.Struct {
		for _, f := range fieldsOf(entry) {
			if f.called == words || strings.EqualFold(f.name, strings.ReplaceAll(words, " ", "")) {
				return f, true
			}
		}
	}
	return field{}, false
}
