package gltf

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"slices"
)

// An object is JSON that passes through unread. Its values are objects, []any, json.Number, strings, bools and nil.
type object = map[string]any

func decodeUntyped(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// member follows a path of names, and returns nil where there is none.
func member(value any, path ...string) any {
	for _, name := range path {
		o, _ := value.(object)
		value = o[name]
	}
	return value
}

// setMember sets the value at a path, or with nil removes it.
func setMember(o object, value any, path ...string) {
	for _, name := range path[:len(path)-1] {
		inner, ok := o[name].(object)
		if !ok && value == nil {
			return
		} else if !ok {
			inner = object{}
			o[name] = inner
		}
		o = inner
	}
	if o[path[len(path)-1]] = value; value == nil {
		delete(o, path[len(path)-1])
	}
}

// objectAt returns the object at a place in a list, or nil.
func objectAt(list any, index int) object {
	items, _ := list.([]any)
	if index < 0 || index >= len(items) {
		return nil
	}
	o, _ := items[index].(object)
	return o
}

// indexOf returns a value as an index, or -1.
func indexOf(value any) int {
	if index, ok := value.(int); ok {
		return index
	}
	number, _ := value.(json.Number)
	if x, err := number.Float64(); err == nil && isIndex(x, math.MaxInt32) {
		return int(x)
	}
	return -1
}

func cloned[T any](value T) T {
	var clone any = value
	switch v := clone.(type) {
	case object:
		o := make(object, len(v))
		for name, inner := range v {
			o[name] = cloned(inner)
		}
		clone = o
	case []any:
		list := make([]any, len(v))
		for i, inner := range v {
			list[i] = cloned(inner)
		}
		clone = list
	case nil:
		return value
	}
	return clone.(T)
}

// eachMember visits every member of every object in a value, in the order of their names, inner ones last.
// It stays out of extras, which are the author's own. Visit may change or remove the member.
func eachMember(value any, visit func(parent object, name string)) {
	switch v := value.(type) {
	case object:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if name != "extras" {
				visit(v, name)
				eachMember(v[name], visit)
			}
		}
	case []any:
		for _, inner := range v {
			eachMember(inner, visit)
		}
	}
}

// extensionsIn returns the names of the extensions anywhere in a value.
func extensionsIn(value any) (names []string) {
	eachMember(value, func(parent object, name string) {
		if extensions, ok := parent[name].(object); ok && name == "extensions" {
			names = append(names, slices.Sorted(maps.Keys(extensions))...)
		}
	})
	return names
}
