package bind

import (
	"go/types"
	"slices"
	"strings"
)

// A kind is what a named Go type is in JavaScript.
type kind int

const (
	// data is copied whole: an object, an array or a number.
	data kind = iota
	// object stays in Go behind a pointer, as a World does. It is a class.
	object
	// handle is a small value that names a part of a world, as a Body does. It is a class too.
	handle
	// encoded has no fields to show, and crosses as its own bytes.
	encoded
)

func method(t types.Type, name string) *types.Func {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	f, _ := found.(*types.Func)
	return f
}

func (b *binder) binds(t *types.Named) bool { return slices.Contains(b.packages, t.Obj().Pkg()) }

func (b *binder) kindOf(t *types.Named) kind {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || t.Obj().Pkg().Name() == "geom" || !b.binds(t) {
		return data
	}
	hidden := slices.ContainsFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return !f.Exported() && f.Name() != "_" })
	stateful := slices.ContainsFunc(slices.Collect(t.Methods()), func(m *types.Func) bool {
		return m.Exported() && byPointer(m) && !strings.Contains(strings.ToLower(m.Name()), "marshal") && m.Name() != "AppendBinary"
	})
	switch {
	case stateful || views.MatchString(key(t.Obj())):
		return object
	case !hidden:
		return data
	case (method(t, "Valid") != nil || t.Obj().Pkg().Name() == bulk) && types.Comparable(t):
		return handle
	case method(t, "MarshalBinary") != nil && method(t, "UnmarshalBinary") != nil:
		return encoded
	}
	return object
}

func byPointer(m *types.Func) bool {
	_, pointer := m.Signature().Recv().Type().(*types.Pointer)
	return pointer
}

// named returns the named type that t is or points to.
func named(t types.Type) (*types.Named, bool) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	n, ok := types.Unalias(t).(*types.Named)
	return n, ok && n.Obj().Pkg() != nil
}

func is(t types.Type, name string) bool { return t != nil && types.Unalias(t).String() == name }

// vector reports whether t is a struct of float64 components, all of which must be given.
func vector(t types.Type) bool {
	return is(t, module+"geom.Vec2") || is(t, module+"geom.Vec3") || is(t, module+"geom.Quat")
}

var typedArrays = map[types.BasicKind]string{
	types.Float64: "Float64Array", types.Float32: "Float32Array", types.Int32: "Int32Array", types.Uint32: "Uint32Array",
	types.Int16: "Int16Array", types.Uint16: "Uint16Array", types.Int8: "Int8Array", types.Uint8: "Uint8Array",
}

// packed returns the typed array that holds a slice of t, and how many of its numbers make one t.
func packed(t types.Type) (array string, width int64) {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return typedArrays[u.Kind()], 1
	case *types.Array:
		array, width = packed(u.Elem())
		return array, width * u.Len()
	case *types.Struct:
		if vector(t) {
			return "Float64Array", int64(u.NumFields())
		}
	}
	return "", 0
}

// fieldsOf returns the fields of a struct that can be named, with those of embedded structs among them.
func fieldsOf(s *types.Struct) (fields []*types.Var) {
	for f := range s.Fields() {
		if inner, ok := f.Type().Underlying().(*types.Struct); ok && f.Embedded() && !f.Exported() {
			fields = append(fields, fieldsOf(inner)...)
		} else if f.Exported() {
			fields = append(fields, f)
		}
	}
	return fields
}

// constantsOf returns the exported constants of a named type.
func constantsOf(t *types.Named) (constants []*types.Const) {
	scope := t.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && c.Exported() && types.Identical(c.Type(), t) {
			constants = append(constants, c)
		}
	}
	return constants
}
