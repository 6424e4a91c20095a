package bind

import (
	"fmt"
	"go/types"
	"strings"
)

// A class holds members. It is that of a Go type with handles, or else only a home for static functions.
type class struct {
	name string
	// key is that of the Go type, if the class has instances.
	key           string
	constructible bool
	members       map[string]bool
	js, script    strings.Builder
}

func (b *binder) classNamed(name string) *class {
	if b.classes[name] == nil {
		b.classes[name] = &class{name: name, members: map[string]bool{}}
	}
	return b.classes[name]
}

// A role is the form that a call takes in its class.
type role int

const (
	instance role = iota
	static
	constructor
	getter
	setter
)

// add makes a call a member of a class, or notes why it cannot be one.
func (b *binder) add(to *class, name string, r role, c call) {
	if omitted.MatchString(c.key) || strings.HasPrefix(c.key, "geom.") && !chosenGeometry.MatchString(c.key) {
		return
	}
	slot := fmt.Sprint(name, r == static, r == setter)
	if to.members[slot] || name == "free" {
		b.omit(c.key, fmt.Errorf("%s.%s is taken", to.name, name))
		return
	}
	label := to.name + "." + name
	if r == constructor {
		label = "new " + to.name
	}
	bound, err := b.bind(c, label)
	if err != nil {
		b.omit(c.key, err)
		return
	}
	to.members[slot] = true
	arguments := append([]string{fmt.Sprint(bound.index)}, bound.names...)
	if r != static && r != constructor {
		arguments[1], bound.names, bound.declared = "this", bound.names[1:], bound.declared[1:]
	}
	if r == getter {
		arguments, bound.names, bound.declared = arguments[:2], nil, nil
	}
	if r == setter {
		bound.declared[0] = strings.Replace(bound.declared[0], "?:", ":", 1)
	}
	prefix, result := map[role]string{static: "static ", getter: "get ", setter: "set "}[r], ": "+bound.result
	if r == constructor || r == setter {
		result = ""
	}
	to.constructible = to.constructible || r == constructor
	fmt.Fprintf(&to.js, "  %s%s(%s) { return call(%s); }\n", prefix, name, strings.Join(bound.names, ", "), strings.Join(arguments, ", "))
	fmt.Fprintf(&to.script, "%s  %s%s(%s)%s;\n", b.doc(c.key, name, "  "), prefix, name, strings.Join(bound.declared, ", "), result)
}

// memberName is a function's name in JavaScript, where what Go appends to a slice is returned instead.
func memberName(name string, s *types.Signature) string {
	if appends(name, s) && name != "AppendBinary" {
		name = strings.TrimPrefix(name, "Append")
	}
	return camel(name)
}

// addFunction puts a function in the class of what it makes if its name ends with that, and else in its package's.
func (b *binder) addFunction(f *types.Func) {
	s, home, name := f.Signature(), title(f.Pkg().Name()), f.Name()
	c := call{key: key(f), signature: s, expression: func(arguments []string) string {
		b.imports[f.Pkg().Path()] = f.Pkg().Name()
		return key(f) + "(" + strings.Join(arguments, ", ") + ")"
	}}
	if f.Pkg().Name() == bulk {
		n, _ := named(s.Params().At(0).Type())
		b.add(b.classNamed(typeName(n)), camel(name), instance, c)
		return
	}
	if s.Results().Len() > 0 {
		if made, ok := named(s.Results().At(0).Type()); ok && made.Obj().Pkg() == f.Pkg() {
			verb, ends := strings.CutSuffix(name, made.Obj().Name())
			if verb == "New" && b.kindOf(made) == object {
				b.add(b.classNamed(typeName(made)), "constructor", constructor, c)
				return
			}
			if ends && verb != "" {
				home, name = typeName(made), verb
			} else if rest, starts := strings.CutPrefix(name, made.Obj().Name()); starts && rest != "" {
				home, name = typeName(made), rest
			}
		}
	}
	b.add(b.classNamed(home), memberName(name, s), static, c)
}

// addType adds a type's methods. Those of plain data are static, and take it first.
func (b *binder) addType(t *types.Named) {
	k := b.kindOf(t)
	_, isStruct := t.Underlying().(*types.Struct)
	if !isStruct && len(constantsOf(t)) > 1 || t.TypeParams().Len() > 0 || types.IsInterface(t) || omitted.MatchString(key(t.Obj())) {
		return
	}
	home, r, receiver := b.classNamed(typeName(t)), static, types.Type(t)
	if k == object || k == handle {
		home.key, r = key(t.Obj()), instance
	}
	if k == object {
		receiver = types.NewPointer(t)
		b.addFields(home, t)
	}
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		m := selection.Obj().(*types.Func)
		if !m.Exported() || k == encoded && strings.HasSuffix(m.Name(), "Binary") {
			continue
		}
		name := memberName(m.Name(), m.Signature())
		if name == "string" && r == instance {
			name = "toString"
		}
		b.add(home, name, r, call{
			key: key(t.Obj()) + "." + m.Name(), signature: m.Signature(), receiver: receiver, answers: r == static && strings.HasPrefix(m.Name(), "Unmarshal"),
			expression: func(arguments []string) string {
				return arguments[0] + "." + m.Name() + "(" + strings.Join(arguments[1:], ", ") + ")"
			},
		})
	}
}

func signature(parameters, results *types.Tuple) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, parameters, results, false)
}

func (b *binder) addFields(home *class, t *types.Named) {
	for _, f := range fieldsOf(t.Underlying().(*types.Struct)) {
		place, value := key(t.Obj())+"."+f.Name(), types.NewTuple(types.NewParam(0, nil, "value", f.Type()))
		b.add(home, camel(f.Name()), getter, call{
			key: place, signature: signature(nil, value), receiver: types.NewPointer(t),
			expression: func(arguments []string) string { return arguments[0] + "." + f.Name() },
		})
		if !views.MatchString(key(t.Obj())) {
			b.add(home, camel(f.Name()), setter, call{
				key: place, signature: signature(value, nil), receiver: types.NewPointer(t),
				expression: func(arguments []string) string { return arguments[0] + "." + f.Name() + " = " + arguments[1] },
			})
		}
	}
}

// addZeroConstructor lets JavaScript make an object that no Go function returns, as its zero value is ready to use.
func (b *binder) addZeroConstructor(t *types.Named) {
	if b.kindOf(t) != object || omitted.MatchString(key(t.Obj())) || strings.Contains(b.jsCrossings.String(), "read.handle("+typeName(t)+")") {
		return
	}
	b.add(b.classNamed(typeName(t)), "constructor", constructor, call{
		key: key(t.Obj()) + ".new", signature: signature(nil, types.NewTuple(types.NewParam(0, nil, "", types.NewPointer(t)))),
		expression: func([]string) string { return "new(" + b.spell(t) + ")" },
	})
}

// addConstant adds a plain number, such as a limit, to its package's class.
func (b *binder) addConstant(c *types.Const) {
	basic, ok := c.Type().Underlying().(*types.Basic)
	if n, isNamed := c.Type().(*types.Named); !ok || basic.Info()&types.IsNumeric == 0 || isNamed && len(constantsOf(n)) > 1 || c.Pkg().Name() == "geom" {
		return
	}
	home, name := b.classNamed(title(c.Pkg().Name())), camel(c.Name())
	home.members[name] = true
	fmt.Fprintf(&home.js, "  static %s = %s;\n", name, c.Val().ExactString())
	fmt.Fprintf(&home.script, "%s  static readonly %s: number;\n", b.doc(key(c), name, "  "), name)
}
