package bind

import (
	"fmt"
	"go/types"
	"strings"
)

// A direction is into Go, or out of it.
type direction bool

const (
	in  direction = true
	out direction = false
)

// A use is the place where a type occurs, as far as that changes how it crosses.
type use struct {
	direction direction
	// name and comment are those of the field, parameter or function.
	name, comment string
}

// A crossing is how one type goes in one direction.
type crossing struct {
	// goFunc reads and returns a value, or writes the one that it is given. jsFunc does the opposite.
	goFunc, jsFunc string
	// script is the type in TypeScript.
	script string
	// optional is true if a field or a last parameter of this type may be left out.
	optional bool
	// typedArray is true of a result that can be written into the caller's own array.
	typedArray bool
}

// A recipe is a crossing's code. Go's has the value in v, whichever way it goes.
type recipe struct {
	goBody, jsValue, script string
	optional, typedArray    bool
}

func pick(d direction, inward, outward string) string {
	if d == in {
		return inward
	}
	return outward
}

// cross returns how t crosses, and generates the code for that the first time.
func (b *binder) cross(t types.Type, u use) (crossing, error) {
	t = types.Unalias(t)
	if n, ok := t.(*types.Named); ok {
		if n.Obj().Pkg() == nil || !n.Obj().Exported() || !nameable(n.Obj().Pkg().Path()) || omitted.MatchString(key(n.Obj())) {
			return crossing{}, fmt.Errorf("%v is not bound", t)
		}
		if b.entered[n] {
			return crossing{}, fmt.Errorf("%v holds itself", t)
		}
		b.entered[n] = true
		defer delete(b.entered, n)
	}
	r, err := b.recipe(t, u)
	if err != nil {
		return crossing{}, err
	}
	goType := b.spell(t)
	code := pick(u.direction, "() (v "+goType+") {\n"+r.goBody+"\nreturn\n}", "(v "+goType+") {\n"+r.goBody+"\n}")
	name, known := b.crossings[code+r.jsValue]
	if !known {
		name = fmt.Sprint(pick(u.direction, "in", "out"), len(b.crossings))
		b.crossings[code+r.jsValue] = name
		fmt.Fprintf(&b.goCode, "//go:noinline\nfunc %s%s\n\n", name, code)
		fmt.Fprintf(&b.jsCrossings, "const %s = %s;\n", name, r.jsValue)
	}
	return crossing{name, name, r.script, r.optional, r.typedArray}, nil
}

// spell returns a type as the generated program writes it.
func (b *binder) spell(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		b.imports[p.Path()] = p.Name()
		return p.Name()
	})
}

func (b *binder) recipe(t types.Type, u use) (recipe, error) {
	if n, ok := named(t); ok {
		switch k := b.kindOf(n); {
		case k == object || k == handle && t == n:
			return b.class(t, n, k, u)
		case k == encoded && t == n:
			return recipe{
				goBody:  pick(u.direction, "bridge.Check(v.UnmarshalBinary(bridge.ReadPacked[byte]()))", "data, err := v.MarshalBinary()\nbridge.Check(err)\nbridge.WritePacked(data)"),
				jsValue: pick(u.direction, "write", "read") + ".packed(Uint8Array, 1)", script: "Uint8Array",
			}, nil
		case is(t, "time.Duration"):
			return recipe{
				goBody:  pick(u.direction, "v = "+b.spell(t)+"(bridge.ReadNumber() * 1e6)", "bridge.WriteNumber(float64(v) / 1e6)"),
				jsValue: pick(u.direction, "write", "read") + ".number", script: "Milliseconds",
			}, nil
		case is(t, "io.Reader") && u.direction == in:
			b.imports["bytes"] = "bytes"
			return recipe{goBody: "v = bytes.NewReader(bridge.ReadPacked[byte]())", jsValue: "write.packed(Uint8Array, 1)", script: "Uint8Array"}, nil
		case n.Obj().Pkg().Path() == "iter" && u.direction == out:
			return b.sequence(n, u)
		}
	}
	switch shape := t.Underlying().(type) {
	case *types.Basic:
		return b.basic(t, shape, u)
	case *types.Pointer:
		return b.pointer(shape, u)
	case *types.Slice:
		return b.slice(t, shape.Elem(), u)
	case *types.Array:
		return b.array(shape, u)
	case *types.Map:
		return b.dictionary(t, shape, u)
	case *types.Struct:
		if n, ok := t.(*types.Named); ok && n.TypeArgs().Len() == 0 {
			return b.record(n, shape, u.direction)
		}
	case *types.Signature:
		if u.direction == in {
			return b.callback(shape, func(function string) string { return function })
		}
		if shape.Params().Len()+shape.Results().Len() == 0 {
			return b.action(), nil
		}
	case *types.Interface:
		if u.direction == in && shape.NumMethods() == 1 {
			return b.adapter(t, shape.Method(0))
		}
	}
	return recipe{}, fmt.Errorf("%v cannot cross", t)
}

var integerRanges = map[types.BasicKind]string{
	types.Int8: "-128, 127", types.Uint8: "0, 255", types.Int16: "-32768, 32767", types.Uint16: "0, 65535",
	types.Int32: "-(2 ** 31), 2 ** 31 - 1", types.Uint32: "0, 2 ** 32 - 1",
	types.Int: "1 - 2 ** 53, 2 ** 53 - 1", types.Int64: "1 - 2 ** 53, 2 ** 53 - 1", types.Uint: "0, 2 ** 53 - 1",
}

func (b *binder) basic(t types.Type, basic *types.Basic, u use) (recipe, error) {
	via := func(channel, goType, write, read, script string) (recipe, error) {
		if n, ok := t.(*types.Named); ok {
			script = b.enumeration(n, script)
		}
		return recipe{
			goBody:  pick(u.direction, "v = "+b.spell(t)+"(bridge.Read"+channel+"())", "bridge.Write"+channel+"("+goType+"(v))"),
			jsValue: pick(u.direction, "write."+write, "read."+read), script: script,
		}, nil
	}
	switch {
	case basic.Kind() == types.Bool:
		return via("Flag", "bool", "flag", "flag", "boolean")
	case basic.Kind() == types.String:
		return via("Text", "string", "text", "text", "string")
	case basic.Info()&types.IsFloat != 0:
		return via("Number", "float64", "number", "number", "number")
	case basic.Kind() == types.Uint64 && wholeRange.MatchString(u.name):
		return via("Bits", "uint64", "bits", "bits", pick(u.direction, "bigint | number", "bigint"))
	case basic.Kind() == types.Uint64:
		return via("Bits", "uint64", "bits", "count", "number")
	case integerRanges[basic.Kind()] != "":
		return via("Number", "float64", "integer("+integerRanges[basic.Kind()]+")", "number", "number")
	}
	return recipe{}, fmt.Errorf("%v cannot cross", t)
}

func (b *binder) class(t types.Type, n *types.Named, k kind, u use) (recipe, error) {
	if omitted.MatchString(key(n.Obj())) || !n.Obj().Exported() || n.TypeParams().Len() > 0 {
		return recipe{}, fmt.Errorf("%v is not bound", t)
	}
	name, goType := typeName(n), b.spell(t)
	r := recipe{script: name, jsValue: "read.handle(" + name + ")"}
	nullable := k == handle && mentionsZero.MatchString(u.comment) || k == object && t != n && (mentionsNil.MatchString(u.comment) || mayBeNil.MatchString(u.name))
	if nullable {
		r.script += " | null"
		r.optional = k == object
	}
	if u.direction == in {
		r.jsValue = fmt.Sprintf("write.handle(%s, %t)", name, nullable || k == handle)
	}
	switch {
	case k == handle:
		r.goBody = pick(u.direction, "v, _ = bridge.ReadHandle().("+goType+")", "bridge.WriteHandle(v, v == "+goType+"{})")
	case t == n:
		r.goBody = pick(u.direction, "v = *bridge.ReadHandle().(*"+goType+")", "bridge.WriteHandle(&v, false)")
	default:
		r.goBody = pick(u.direction, "v, _ = bridge.ReadHandle().("+goType+")", "bridge.WriteHandle(v, v == nil)")
	}
	return r, nil
}

func (b *binder) pointer(t *types.Pointer, u use) (recipe, error) {
	inner, err := b.cross(t.Elem(), u)
	r := recipe{
		goBody:  pick(u.direction, "if bridge.ReadFlag() {\nv = new("+inner.goFunc+"())\n}", "if bridge.WriteFlag(v != nil) {\n"+inner.goFunc+"(*v)\n}"),
		jsValue: pick(u.direction, "write", "read") + ".optional(" + inner.jsFunc + ")", script: inner.script, optional: true,
	}
	if mentionsNil.MatchString(u.comment) {
		r.script += " | null"
	}
	return r, err
}

// listOf returns the TypeScript for an array.
func listOf(element string, d direction) string {
	if strings.Contains(element, " ") {
		element = "(" + element + ")"
	}
	return pick(d, "readonly ", "") + element + "[]"
}

func (b *binder) slice(t, element types.Type, u use) (recipe, error) {
	if array, width := packed(element); array != "" {
		r := recipe{
			goBody:  pick(u.direction, "v = bridge.ReadPacked["+b.spell(element)+"]()", "bridge.WritePacked(v)"),
			jsValue: fmt.Sprintf("%s.packed(%s, %d)", pick(u.direction, "write", "read"), array, width),
			script:  pick(u.direction, "ArrayLike<number>", array), typedArray: true,
		}
		if array == "Uint8Array" {
			r.script = pick(u.direction, "Uint8Array | ArrayBuffer", "Uint8Array<ArrayBuffer>")
		}
		if vector(element) && u.direction == in {
			one, err := b.cross(element, u)
			r.jsValue = fmt.Sprintf("write.vectors(%s, %d)", one.jsFunc, width)
			r.script += " | " + listOf(one.script, in)
			return r, err
		}
		return r, nil
	}
	inner, err := b.cross(element, use{direction: u.direction, name: u.name})
	return recipe{
		goBody: pick(u.direction,
			"if n := bridge.ReadCount(); n > 0 {\nv = make("+b.spell(t)+", n)\n}\nfor i := range v {\nv[i] = "+inner.goFunc+"()\n}",
			"bridge.WriteNumber(float64(len(v)))\nfor i := range v {\n"+inner.goFunc+"(v[i])\n}"),
		jsValue: pick(u.direction, "write", "read") + ".list(" + inner.jsFunc + ")", script: listOf(inner.script, u.direction),
	}, err
}

func (b *binder) array(t *types.Array, u use) (recipe, error) {
	inner, err := b.cross(t.Elem(), u)
	return recipe{
		goBody:  "for i := range v {\n" + pick(u.direction, "v[i] = "+inner.goFunc+"()", inner.goFunc+"(v[i])") + "\n}",
		jsValue: fmt.Sprintf("%s.repeated(%s, %d)", pick(u.direction, "write", "read"), inner.jsFunc, t.Len()),
		script:  listOf(inner.script, u.direction),
	}, err
}

// sequence gathers what an iterator yields into an array.
func (b *binder) sequence(t *types.Named, u use) (recipe, error) {
	var parts []crossing
	var values, writes []string
	for argument := range t.TypeArgs().Types() {
		part, err := b.cross(argument, use{direction: out, name: u.name})
		if err != nil {
			return recipe{}, err
		}
		value := fmt.Sprint("x", len(parts))
		parts, values, writes = append(parts, part), append(values, value), append(writes, part.goFunc+"("+value+")")
	}
	item := joined(parts, out)
	return recipe{
		goBody:  "for " + strings.Join(values, ", ") + " := range v {\nbridge.WriteFlag(true)\n" + strings.Join(writes, "\n") + "\n}\nbridge.WriteFlag(false)",
		jsValue: "read.sequence(" + item.jsFunc + ")", script: listOf(item.script, out),
	}, nil
}

// joined returns the JavaScript end of several values in a row: nothing, the one, or a tuple.
func joined(parts []crossing, d direction) crossing {
	var functions, scripts []string
	for _, part := range parts {
		functions, scripts = append(functions, part.jsFunc), append(scripts, part.script)
	}
	switch len(parts) {
	case 0:
		return crossing{jsFunc: "nothing", script: "void"}
	case 1:
		return parts[0]
	}
	return crossing{jsFunc: pick(d, "write", "read") + ".tuple(" + strings.Join(functions, ", ") + ")", script: "[" + strings.Join(scripts, ", ") + "]"}
}

// dictionary crosses a map as a Map, whose order is that of its keys and not Go's.
func (b *binder) dictionary(t types.Type, m *types.Map, u use) (recipe, error) {
	if basic, ok := m.Key().Underlying().(*types.Basic); !ok || basic.Info()&types.IsOrdered == 0 {
		return recipe{}, fmt.Errorf("the keys of %v have no order", t)
	}
	name, err := b.cross(m.Key(), use{direction: u.direction})
	if err != nil {
		return recipe{}, err
	}
	value, err := b.cross(m.Elem(), use{direction: u.direction, name: u.name})
	b.imports["maps"], b.imports["slices"] = "maps", "slices"
	return recipe{
		goBody: pick(u.direction,
			"v = "+b.spell(t)+"{}\nfor range bridge.ReadCount() {\nkey := "+name.goFunc+"()\nv[key] = "+value.goFunc+"()\n}",
			"bridge.WriteNumber(float64(len(v)))\nfor _, key := range slices.Sorted(maps.Keys(v)) {\n"+name.goFunc+"(key)\n"+value.goFunc+"(v[key])\n}"),
		jsValue: pick(u.direction, "write", "read") + ".map(" + name.jsFunc + ", " + value.jsFunc + ")",
		script:  pick(u.direction, "ReadonlyMap<", "Map<") + name.script + ", " + value.script + ">",
	}, err
}
