package bind

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// A call is a Go function, a method or the reading or setting of a field.
type call struct {
	key       string
	signature *types.Signature
	// receiver is nil, or comes before the parameters.
	receiver types.Type
	// expression returns the Go that makes the call, given the receiver and the arguments.
	expression func(arguments []string) string
	// answers is true of a method that fills in its receiver, which is then made for it and returned.
	answers bool
}

// A boundCall is the JavaScript end of a call.
type boundCall struct {
	index int
	// names and declared are the parameters in JavaScript and in TypeScript, with the receiver first.
	names, declared []string
	result          string
}

func parameterName(s *types.Signature, i int) string {
	p := s.Params().At(i)
	if p.Name() != "" && p.Name() != "_" {
		return variable(p.Name())
	}
	if n, ok := named(p.Type()); ok && s.Params().Len() == 1 {
		return variable(camel(n.Obj().Name()))
	}
	return fmt.Sprint("argument", i)
}

// appends reports whether the function's first parameter is only a place for its first result.
func appends(name string, s *types.Signature) bool {
	return strings.HasPrefix(name, "Append") && s.Params().Len() > 0 && s.Results().Len() > 0 && types.Identical(s.Params().At(0).Type(), s.Results().At(0).Type())
}

// bind generates both ends of a call. label names it in errors.
func (b *binder) bind(c call, label string) (boundCall, error) {
	s, comment, name := c.signature, b.comments[c.key], c.key[strings.LastIndex(c.key, ".")+1:]
	if s.TypeParams().Len() > 0 {
		return boundCall{}, fmt.Errorf("it is generic")
	}
	var bound boundCall
	var body, arguments, writers []string
	var inputs []crossing
	take := func(t types.Type, parameter, comment string) error {
		input, err := b.cross(t, use{in, name + " " + parameter, comment})
		// Options and filters are nil for their defaults, and so is what the comment says may be.
		input.optional = input.optional && (mentionsNil.MatchString(comment) || defaulted.MatchString(t.String()))
		if slices.Contains(bound.names, parameter) {
			parameter += "2"
		}
		argument := fmt.Sprint("a", len(arguments))
		body, arguments = append(body, argument+" := "+input.goFunc+"()"), append(arguments, argument)
		inputs, bound.names, writers = append(inputs, input), append(bound.names, parameter), append(writers, parameter+": "+input.jsFunc)
		return err
	}
	switch n, _ := named(c.receiver); {
	case c.answers:
		body, arguments = append(body, "var a0 "+b.spell(c.receiver)), append(arguments, "a0")
	case c.receiver != nil:
		if err := take(c.receiver, variable(camel(n.Obj().Name())), ""); err != nil {
			return bound, err
		}
	}
	for i := range s.Params().Len() {
		switch t := s.Params().At(i).Type(); {
		case i == 0 && appends(name, s):
			arguments = append(arguments, "nil")
		case is(t, "context.Context"):
			b.imports["context"] = "context"
			arguments = append(arguments, "context.Background()")
		default:
			if err := take(t, parameterName(s, i), comment); err != nil {
				return bound, err
			}
		}
	}
	if s.Variadic() {
		arguments[len(arguments)-1] += "..."
	}
	statements, result, err := b.results(c, c.expression(arguments))
	if err != nil {
		return bound, err
	}

	if name == "Step" {
		statements = append(statements, "bridge.Yield()")
	}

	required := len(inputs)
	for required > 0 && inputs[required-1].optional {
		required--
	}
	for i, input := range inputs {
		switch {
		case i >= required:
			bound.declared = append(bound.declared, bound.names[i]+"?: "+input.script)
		case input.optional && !strings.HasSuffix(input.script, " | null"):
			bound.declared = append(bound.declared, bound.names[i]+": "+input.script+" | null")
		default:
			bound.declared = append(bound.declared, bound.names[i]+": "+input.script)
		}
	}
	if result.typedArray && strings.HasPrefix(result.script, "Float") {
		bound.names, bound.declared = append(bound.names, "into"), append(bound.declared, "into?: "+strings.Join(slices.Compact([]string{"Float32Array", result.script}), " | "))
	}
	bound.index, bound.result = len(b.goCalls), result.script
	b.goCalls = append(b.goCalls, "// "+c.key+"\nfunc() {\n"+strings.Join(append(body, statements...), "\n")+"\n},\n")
	b.jsCalls = append(b.jsCalls, fmt.Sprintf("  [%q, { %s }, %s],\n", label, strings.Join(writers, ", "), result.jsFunc))
	return bound, nil
}

// results returns the Go that makes a call and writes what it gives. An error is thrown, and
// a last bool that follows other results says whether there are any.
func (b *binder) results(c call, expression string) (statements []string, result crossing, err error) {
	var values []string
	var given []types.Type
	for v := range c.signature.Results().Variables() {
		values, given = append(values, fmt.Sprint("r", len(values))), append(given, v.Type())
	}
	if values != nil {
		expression = strings.Join(values, ", ") + " := " + expression
	}
	statements = append(statements, expression)
	if last := len(given) - 1; last >= 0 && is(given[last], "error") {
		statements, given = append(statements, "bridge.Check("+values[last]+")"), given[:last]
	}
	if c.answers {
		values, given = []string{"a0"}, []types.Type{c.receiver}
	}
	u, last := use{out, c.key[strings.LastIndex(c.key, ".")+1:], b.comments[c.key]}, len(given)-1
	found := last > 0 && is(given[last], "bool")
	if found {
		statements, given = append(statements, "if !bridge.WriteFlag("+values[last]+") {\nreturn\n}"), given[:last]
	}
	// Such a comment speaks of a parameter.
	if found || c.signature.Params().Len() > 0 {
		u.comment = ""
	}
	var parts []crossing
	for i, t := range given {
		part, err := b.cross(t, u)
		if err != nil {
			return nil, crossing{}, err
		}
		if n, ok := named(t); ok && views.MatchString(key(n.Obj())) && is(c.receiver, "*"+module+"physics.World") {
			statements = append(statements, "bridge.Adopt(a0, "+values[i]+")")
		}
		parts, statements = append(parts, part), append(statements, part.goFunc+"("+values[i]+")")
	}
	result = joined(parts, out)
	if found {
		result = crossing{jsFunc: "read.optional(" + result.jsFunc + ")", script: result.script + " | null"}
	}
	return statements, result, nil
}
