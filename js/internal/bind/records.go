package bind

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// A record is a struct that crosses as a plain object.
type record struct {
	t *types.Named
	// fields holds, for each direction in which the struct crosses, those of its fields that do.
	fields map[direction]map[string]crossing
}

// settings reports whether the struct's own TypeScript name stands for what goes in, where every field may be left out.
func settings(t *types.Named) bool { return strings.HasSuffix(t.Obj().Name(), "Options") }

func (b *binder) record(t *types.Named, s *types.Struct, d direction) (recipe, error) {
	name := typeName(t)
	if b.records[name] == nil {
		b.records[name] = &record{t, map[direction]map[string]crossing{}}
	}
	crossed := map[string]crossing{}
	var statements, members []string
	for _, f := range fieldsOf(s) {
		place := key(t.Obj()) + "." + f.Name()
		if n, ok := named(f.Type()); ok && omitted.MatchString(key(n.Obj())) {
			continue
		}
		c, err := b.cross(f.Type(), use{d, f.Name(), b.comments[place]})
		if err != nil {
			b.omit(place+pick(d, " (in)", " (out)"), err)
			continue
		}
		crossed[f.Name()] = c
		statement := pick(d, "v."+f.Name()+" = "+c.goFunc+"()", c.goFunc+"(v."+f.Name()+")")
		if d == in && !vector(t) {
			statement = "if bridge.ReadFlag() {\n" + statement + "\n}"
		}
		statements = append(statements, statement)
		members = append(members, camel(f.Name())+": "+c.jsFunc+pick(d, "", "()"))
	}
	if len(crossed) == 0 {
		return recipe{}, fmt.Errorf("%v has no field that can cross", t)
	}
	b.records[name].fields[d] = crossed
	r := recipe{goBody: strings.Join(statements, "\n"), script: name}
	switch {
	case d == out:
		r.jsValue = "() => ({ " + strings.Join(members, ", ") + " })"
		if settings(t) {
			r.script = "Filled<" + name + ">"
		}
	case vector(t):
		r.jsValue = "write." + camel(name)
	default:
		r.jsValue = "write.record({ " + strings.Join(members, ", ") + " })"
		r.script = "\x00" + name + "\x00" // until it is known whether the struct also comes out
	}
	return r, nil
}

// inputName is the TypeScript type of the record where it goes in.
func (r *record) inputName() string {
	if settings(r.t) || r.fields[out] == nil {
		return typeName(r.t)
	}
	return typeName(r.t) + "Input"
}

// declareRecord returns the record's interfaces.
func (b *binder) declareRecord(r *record) string {
	var text strings.Builder
	declare := func(name string, d direction) {
		fmt.Fprintf(&text, "%sexport interface %s {\n", b.doc(key(r.t.Obj()), name, ""), name)
		for _, f := range fieldsOf(r.t.Underlying().(*types.Struct)) {
			c, ok := r.fields[d][f.Name()]
			if !ok {
				continue
			}
			mark, script := "", c.script
			if d == in && !vector(r.t) {
				mark = "?"
			}
			if _, pointer := f.Type().(*types.Pointer); pointer && c.optional && !strings.HasSuffix(script, " | null") {
				script += " | null"
			}
			fmt.Fprintf(&text, "%s  %s%s: %s;\n", b.doc(key(r.t.Obj())+"."+f.Name(), camel(f.Name()), "  "), camel(f.Name()), mark, script)
		}
		text.WriteString("}\n\n")
	}
	name := typeName(r.t)
	switch {
	case vector(r.t) && r.fields[out] != nil:
		declare(name, out)
	case r.fields[in] == nil && r.fields[out] == nil:
	case settings(r.t) && r.fields[in] != nil || r.fields[out] == nil:
		declare(name, in)
	default:
		declare(name, out)
		if r.fields[in] != nil {
			declare(r.inputName(), in)
		}
	}
	return text.String()
}

// enumeration returns the TypeScript for a named number, and declares its constants if it has any.
func (b *binder) enumeration(t *types.Named, script string) string {
	// Until a package is imported itself, its scope holds only what the others mention.
	if _, err := b.importer.Import(t.Obj().Pkg().Path()); err != nil {
		return script
	}
	constants, name := constantsOf(t), typeName(t)
	if len(constants) < 2 || script != "number" {
		return script
	}
	if _, declared := b.enumerations[name]; declared {
		return name
	}
	slices.SortFunc(constants, func(x, y *types.Const) int { return cmp.Compare(x.Pos(), y.Pos()) })
	var members []string
	declaration := b.doc(key(t.Obj()), name, "") + "export enum " + name + " {\n"
	for _, c := range constants {
		members = append(members, c.Name()+": "+c.Val().String())
		declaration += b.doc(key(c), c.Name(), "  ") + "  " + c.Name() + " = " + c.Val().String() + ",\n"
	}
	b.enumerations[name] = declaration + "}\n\n"
	fmt.Fprintf(&b.jsCrossings, "export const %s = Object.freeze({ %s });\n", name, strings.Join(members, ", "))
	return name
}
