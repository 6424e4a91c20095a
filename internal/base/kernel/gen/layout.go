package gen

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

const (
	lanes       = 8
	floatBytes  = 4
	vectorBytes = lanes * floatBytes
)

var (
	valueType  = reflect.TypeFor[Value]()
	maskType   = reflect.TypeFor[Mask]()
	indexType  = reflect.TypeFor[Index]()
	offsetType = reflect.TypeFor[Offset]()
	intType    = reflect.TypeFor[Int]()
	choiceType = reflect.TypeFor[Choice]()
)

// A field is a Value, Index or Int in the element of a parameter.
type field struct {
	param  *parameter
	path   string // from the element, as Go writes it: ".points[2].impulse"
	offset int
}

func (f *field) blank() bool { return strings.Contains(f.path+".", "._.") }

func (f *field) isOffset() bool {
	return slices.ContainsFunc(f.param.element.members, func(m member) bool { return m.offset == f.offset && m.kind == offsetType })
}

// A member is where a field lies, in the generator's struct and in the generated one.
type member struct {
	kind   reflect.Type
	source uintptr
	path   string
	offset int
}

// A layout describes a generated type.
type layout struct {
	name        string
	size, align int
	members     []member
}

// symbolic reports whether t is or holds one of this package's types.
func symbolic(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return symbolic(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if symbolic(t.Field(i).Type) {
				return true
			}
		}
	}
	return t.PkgPath() == valueType.PkgPath()
}

// layOut finds the type generated for t, with eight lanes to a Value if wide,
// and declares it if it is new.
func (p *Package) layOut(t reflect.Type, wide bool) layout {
	switch {
	case t == valueType && p.double:
		return layout{"kernel.Doubles", vectorBytes, 2 * floatBytes, []member{{kind: t}}}
	case t == valueType && wide:
		return layout{"kernel.Floats", vectorBytes, floatBytes, []member{{kind: t}}}
	case t == valueType:
		return layout{"float32", floatBytes, floatBytes, []member{{kind: t}}}
	case t == indexType && wide:
		return layout{"kernel.Indices", vectorBytes, floatBytes, []member{{kind: t}}}
	case t == offsetType && wide:
		return layout{"kernel.Offsets", vectorBytes, floatBytes, []member{{kind: t}}}
	case t == intType:
		return layout{"int32", floatBytes, floatBytes, []member{{kind: t}}}
	case t == choiceType && !wide:
		return layout{"uint8", 1, 1, []member{{kind: t}}}
	case t == indexType || t == offsetType || t == maskType || t == choiceType:
		panic(fmt.Sprintf("gen: a %v cannot be a field here", t))
	case t.Kind() == reflect.Array:
		element := p.layOut(t.Elem(), wide)
		l := layout{name: fmt.Sprintf("[%d]%s", t.Len(), element.name), align: element.align}
		for i := range t.Len() {
			l.place(element, uintptr(i)*t.Elem().Size(), fmt.Sprintf("[%d]", i))
		}
		return l
	case t.Kind() == reflect.Struct && (symbolic(t) || t.PkgPath() == "main"):
		return p.layOutStruct(t, wide)
	case t.Kind() > reflect.Float64 && t.Kind() != reflect.Struct, t.PkgPath() == "main":
		panic(fmt.Sprintf("gen: a field of type %v is not plain data", t))
	}
	if t.PkgPath() != "" {
		p.imports[t.PkgPath()] = true
	}
	return layout{name: t.String(), size: int(t.Size()), align: t.Align()}
}

func (p *Package) layOutStruct(t reflect.Type, wide bool) layout {
	l := layout{name: t.Name(), align: 1}
	var text strings.Builder
	fmt.Fprintf(&text, "type %s struct {\n", t.Name())
	for i := range t.NumField() {
		f := t.Field(i)
		inner := p.layOut(f.Type, wide)
		l.place(inner, f.Offset, "."+f.Name)
		fmt.Fprintf(&text, "%s %s", f.Name, inner.name)
		if doc := f.Tag.Get("doc"); doc != "" {
			text.WriteString(" // " + doc)
		}
		text.WriteString("\n")
	}
	text.WriteString("}\n\n")
	l.size = roundUp(l.size, l.align)

	if t.PkgPath() == valueType.PkgPath() {
		if p.double {
			l.name = "Double" + l.name
		}
		if l.name = "kernel." + l.name; wide {
			l.name += "s"
		}
		return l
	}
	switch earlier, ok := p.declared[t]; {
	case !ok:
		p.declared[t] = text.String()
		p.types.WriteString(text.String())
	case earlier != text.String():
		panic(fmt.Sprintf("gen: %v is used both in a batch and in a row or among scalars", t))
	}
	return l
}

// place appends a field or an element.
func (l *layout) place(inner layout, source uintptr, path string) {
	offset := roundUp(l.size, inner.align)
	for _, m := range inner.members {
		l.members = append(l.members, member{m.kind, source + m.source, path + m.path, offset + m.offset})
	}
	l.size, l.align = offset+inner.size, max(l.align, inner.align)
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// value returns the member in the generator's struct at base.
func (m member) value(base unsafe.Pointer) *Value { return (*Value)(unsafe.Add(base, m.source)) }

// valuesIn returns the node of every Value and Mask in what pointer points to.
func valuesIn(pointer any) []**node {
	var found []**node
	var walk func(v reflect.Value)
	walk = func(v reflect.Value) {
		switch {
		case v.Type() == valueType || v.Type() == maskType:
			found = append(found, (**node)(v.Addr().UnsafePointer()))
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				walk(v.Field(i))
			}
		case v.Kind() == reflect.Array || v.Kind() == reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i))
			}
		}
	}
	v := reflect.ValueOf(pointer)
	if v.Kind() != reflect.Pointer || v.Elem().Kind() == reflect.Pointer {
		panic(fmt.Sprintf("gen: need a pointer to values, not a %T", pointer))
	}
	walk(v.Elem())
	return found
}

func (l *layout) hasInts() bool {
	return slices.ContainsFunc(l.members, func(m member) bool { return m.kind != valueType })
}
