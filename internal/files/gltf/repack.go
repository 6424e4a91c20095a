package gltf

import (
	"fmt"
	"maps"
	"slices"
)

// adoptAccessors moves the accessors of the changed primitives into the document. An unknown extension may hold any index,
// so nothing is renumbered: they and their views take the places of those that they made useless, and then go at the end.
func (e *Edited) adoptAccessors() {
	if len(e.changed) == 0 {
		return
	}
	e.eachAccessorInUse(func(accessor int) { delete(e.replaced, accessor) })
	accessors, _ := e.doc["accessors"].([]any)
	views, _ := e.doc["bufferViews"].([]any)
	free := slices.DeleteFunc(slices.Sorted(maps.Keys(e.replaced)), func(i int) bool { return objectAt(accessors, i) == nil })
	free = free[:min(len(free), len(e.added.Accessors))]

	idle := map[int]bool{}
	for _, i := range free {
		eachView(accessors[i], func(view int) { idle[view] = true })
		accessors[i] = nil
	}
	eachView(e.doc, func(view int) { delete(idle, view) })
	freeViews := slices.DeleteFunc(slices.Sorted(maps.Keys(idle)), func(i int) bool { return objectAt(views, i) == nil })

	places := make([]int, len(e.added.Accessors))
	for i, accessor := range e.added.Accessors {
		view := e.added.BufferViews[*accessor.BufferView]
		accessor.BufferView = new(settle(&views, &freeViews, object{"target": view.Target}))
		e.views[*accessor.BufferView] = e.added.data[view.ByteOffset:][:view.ByteLength]
		places[i] = settle(&accessors, &free, accessor)
	}
	for _, i := range freeViews {
		views[i], e.views[i] = object{}, make([]byte, 4) // A view cannot be empty.
	}
	e.doc["accessors"], e.doc["bufferViews"] = accessors, views

	placed := func(attributes map[string]int) object {
		o := object{}
		for name, accessor := range attributes {
			o[name] = places[accessor]
		}
		return o
	}
	for _, p := range e.changed {
		p.content["attributes"], p.content["indices"] = placed(p.geometry.Attributes), places[*p.geometry.Indices]
		var targets []any
		for _, target := range p.geometry.Targets {
			targets = append(targets, placed(target))
			p.content["targets"] = targets
		}
	}
}

// settle puts a value in the first free place of a list, or else at its end, and returns its index.
func settle(list *[]any, free *[]int, value any) int {
	if len(*free) == 0 {
		*list = append(*list, value)
		return len(*list) - 1
	}
	index := (*free)[0]
	(*list)[index], *free = value, (*free)[1:]
	return index
}

// eachAccessorInUse visits what the document refers to by the names that glTF uses for accessors.
func (e *Edited) eachAccessorInUse(visit func(int)) {
	eachMember(e.doc, func(parent object, name string) {
		switch name {
		case "indices", "input", "output", "inverseBindMatrices", "accessor":
			visit(indexOf(parent[name]))
		case "attributes", "targets":
			eachMember(parent[name], func(attributes object, name string) { visit(indexOf(attributes[name])) })
		}
	})
}

func eachView(value any, visit func(int)) {
	eachMember(value, func(parent object, name string) {
		if name == "bufferView" {
			visit(indexOf(parent[name]))
		}
	})
}

// pack gathers the bytes of every view in one buffer. Those that are compressed stay so, and stand for a second that has no data.
func (e *Edited) pack() error {
	views, _ := e.doc["bufferViews"].([]any)
	var unpacked int64
	compressions := object{}
	for i := range views {
		view := objectAt(views, i)
		data, isNew := e.views[i]
		if view == nil || !isNew && i >= len(e.file.BufferViews) {
			return fmt.Errorf("bufferViews[%d] is not an object", i)
		}
		holder := view
		if !isNew {
			var err error
			if data, err = e.file.stored(i); err != nil {
				return err
			}
			for _, name := range meshoptExtensions {
				if compression, ok := member(view, "extensions", name).(object); ok {
					holder, compressions[name] = compression, object{"fallback": true}
				}
			}
			if source := &e.file.BufferViews[i]; source.compression() != nil {
				view["buffer"], view["byteOffset"] = 1, unpacked
				unpacked += (source.ByteLength + 3) &^ 3
			}
		}
		// Views may overlap.
		if int64(len(e.data)) > numbersPerByte*e.file.loaded()+int64(len(e.added.data))+numbersAllowance {
			return fmt.Errorf("bufferViews[%d]: the views come to over %d times the file's size, which is the limit", i, numbersPerByte)
		}
		const alignment = 8 // of the widest numbers that an extension stores
		e.data = append(e.data, make([]byte, -len(e.data)&(alignment-1))...)
		holder["buffer"], holder["byteOffset"], holder["byteLength"] = 0, len(e.data), len(data)
		e.data = append(e.data, data...)
	}
	var buffers []any
	if e.data = padded(e.data, 0); len(e.data) > 0 {
		buffers = append(buffers, object{"byteLength": len(e.data)})
	}
	if len(compressions) > 0 {
		buffers = append(buffers, object{"byteLength": unpacked, "extensions": compressions})
	}
	e.setList("buffers", buffers)
	for _, key := range []string{"extensionsUsed", "extensionsRequired"} {
		names, _ := e.doc[key].([]any)
		for _, name := range meshoptExtensions {
			if names = slices.DeleteFunc(names, func(other any) bool { return other == any(name) }); compressions[name] != nil {
				names = append(names, name)
			}
		}
		e.setList(key, names)
	}
	return nil
}

var meshoptExtensions = []string{"EXT_meshopt_compression", "KHR_meshopt_compression"}

// setList sets a list of the document, which glTF does not allow to be empty.
func (e *Edited) setList(key string, list []any) {
	if e.doc[key] = list; len(list) == 0 {
		delete(e.doc, key)
	}
}
