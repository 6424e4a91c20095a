// Package jsonobject gives encoding/json an object whose members keep their order, as those of a map do not.
package jsonobject

import (
	"reflect"
	"strconv"
	"strings"
	"sync"
)

var types sync.Map // the names, joined, to a reflect.Type

// New returns a struct that encodes as the named values. Each name must be a plain word.
func New(names []string, values []any) any {
	key := strings.Join(names, " ")
	known, ok := types.Load(key)
	if !ok {
		fields := make([]reflect.StructField, len(names))
		for i, name := range names {
			fields[i] = reflect.StructField{Name: "F" + strconv.Itoa(i), Type: reflect.TypeFor[any](), Tag: reflect.StructTag("json:" + strconv.Quote(name))}
		}
		known, _ = types.LoadOrStore(key, reflect.StructOf(fields))
	}
	object := reflect.New(known.(reflect.Type)).Elem()
	for i := range values {
		object.Field(i).Set(reflect.ValueOf(&values[i]).Elem())
	}
	return object.Interface()
}
