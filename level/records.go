package level

import (
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/shape"
)

// A level's lists are stored by reflection, so that they hold every option that physics has or gains. A struct is
// its exported fields that are not zero, each after the number of its name, and then 0. A slice is its length and
// items, a pointer 0, or 1 and its value, and a shape its place among the baked ones, from 1.

// maxItems is the most bodies, joints or anything else in one list.
const maxItems = 1 << 20

var shapeType = reflect.TypeFor[*shape.Shape]()

func isBaked(field *reflect.StructField) bool {
	return field.IsExported() && field.Tag.Get("bake") != "-"
}

type recordWriter struct {
	wire.Writer
	names    map[string]int
	nameList []string
	shapes   map[*form.Form]int
	forms    []*form.Form
}

// number returns an item's place in a list, from 1, and adds it if it is new.
func number[T comparable](places map[T]int, list *[]T, item T) uint64 {
	if places[item] == 0 {
		*list = append(*list, item)
		places[item] = len(*list)
	}
	return uint64(places[item])
}

// value writes v, and reports whether it differs in any bit from the zero value.
func (w *recordWriter) value(v reflect.Value) (set bool) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		return w.fields(v)
	case kind == reflect.Pointer && v.IsNil():
		w.Uint(0)
	case v.Type() == shapeType:
		w.Uint(number(w.shapes, &w.forms, form.Open((*form.Sealed)(v.Interface().(*shape.Shape)))))
	case kind == reflect.Pointer:
		w.Uint(1)
		w.value(v.Elem())
	case kind == reflect.Slice || kind == reflect.Array:
		if set = kind == reflect.Slice && v.Len() > 0; kind == reflect.Slice {
			w.Uint(uint64(v.Len()))
		}
		if v.Len() > maxItems {
			w.Fail(fmt.Errorf("a list has %d items, and the limit is %d", v.Len(), maxItems))
		}
		for i := range v.Len() {
			set = w.value(v.Index(i)) || set
		}
		return set
	case kind == reflect.Float64:
		if w.Float(v.Float()); math.IsNaN(v.Float()) {
			w.Fail(errors.New("a number of the level is NaN"))
		}
		return math.Float64bits(v.Float()) != 0
	case kind == reflect.String:
		w.Text(v.String())
	case kind == reflect.Bool && v.Bool():
		w.Uint(1)
	case kind == reflect.Bool:
		w.Uint(0)
	case v.CanInt():
		w.Int(v.Int())
	case v.CanUint():
		w.Uint(v.Uint())
	case !v.IsZero():
		w.Fail(fmt.Errorf("a %v cannot be baked", v.Type()))
	}
	return !v.IsZero()
}

func (w *recordWriter) fields(v reflect.Value) (set bool) {
	for field, inner := range v.Fields() {
		if !isBaked(&field) {
			continue
		}
		// A field of no value must leave no name either, or a new option would change the bytes of old levels.
		start, names := len(w.Data), len(w.nameList)
		if w.Uint(number(w.names, &w.nameList, field.Name)); w.value(inner) {
			set = true
			continue
		}
		for _, name := range w.nameList[names:] {
			delete(w.names, name)
		}
		w.Data, w.nameList = w.Data[:start], w.nameList[:names]
	}
	w.Uint(0)
	return set
}

type recordReader struct {
	wire.Reader
	names  []string
	forms  []*form.Form
	places map[namedField]int
}

type namedField struct {
	of   reflect.Type
	name uint64
}

func (r *recordReader) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for name := r.Uint(); name != 0; name = r.Uint() {
			if place, ok := r.place(namedField{v.Type(), name}); ok {
				r.value(v.Field(place))
			}
		}
	case v.Type() == shapeType:
		if place := r.Uint(); place-1 < uint64(len(r.forms)) {
			v.Set(reflect.ValueOf((*shape.Shape)(form.Seal(r.forms[place-1]))))
		} else {
			r.Fail("there is no shape %d among its %d", place, len(r.forms))
		}
	case kind == reflect.Pointer:
		if r.Uint() != 0 {
			v.Set(reflect.New(v.Type().Elem()))
			r.value(v.Elem())
		}
	case kind == reflect.Slice || kind == reflect.Array:
		r.items(v)
	case kind == reflect.Float64:
		v.SetFloat(r.Float())
	case kind == reflect.String:
		v.SetString(r.Text())
	case kind == reflect.Bool:
		v.SetBool(r.Uint() != 0)
	case v.CanInt():
		v.SetInt(r.Int())
	case v.CanUint():
		v.SetUint(r.Uint())
	default:
		r.Fail("a %v cannot be baked", v.Type())
	}
}

func (r *recordReader) items(v reflect.Value) {
	if v.Kind() == reflect.Slice {
		count := r.Count(1)
		if count > maxItems || v.Len() > 0 {
			r.Fail("a list is given twice, or has over %d items, which is the limit", maxItems)
			return
		}
		v.Grow(count)
		v.SetLen(count)
	}
	for i := 0; i < v.Len() && r.Err() == nil; i++ {
		r.value(v.Index(i))
	}
}

func (r *recordReader) place(key namedField) (int, bool) {
	if place, ok := r.places[key]; ok {
		return place, true
	}
	if key.name > uint64(len(r.names)) {
		r.Fail("a field has no name")
		return 0, false
	}
	field, ok := key.of.FieldByName(r.names[key.name-1])
	if !ok || len(field.Index) != 1 || !isBaked(&field) {
		r.Fail("it has a field %q that this version does not know", r.names[key.name-1])
		return 0, false
	}
	if r.places == nil {
		r.places = map[namedField]int{}
	}
	r.places[key] = field.Index[0]
	return field.Index[0], true
}
