package bind

import (
	"fmt"
	"go/types"
	"strings"
)

// callback crosses a function. wrap makes the Go value of the function's expression.
func (b *binder) callback(s *types.Signature, wrap func(function string) string) (recipe, error) {
	var parameters, writes, readers, scripts, results, reads []string
	for i := range s.Params().Len() {
		p := s.Params().At(i)
		c, err := b.cross(p.Type(), use{direction: out, name: p.Name()})
		if err != nil {
			return recipe{}, err
		}
		parameters, writes = append(parameters, fmt.Sprint("p", i, " ", b.spell(p.Type()))), append(writes, fmt.Sprintf("%s(p%d)", c.goFunc, i))
		readers, scripts = append(readers, c.jsFunc), append(scripts, parameterName(s, i)+": "+c.script)
	}
	var returned []crossing
	for i := range s.Results().Len() {
		r := s.Results().At(i)
		c, err := b.cross(r.Type(), use{direction: in, name: r.Name()})
		if err != nil {
			return recipe{}, err
		}
		results, reads = append(results, fmt.Sprint("r", i, " ", b.spell(r.Type()))), append(reads, fmt.Sprintf("r%d = %s()", i, c.goFunc))
		returned = append(returned, c)
	}
	// An editor whose function throws has changed nothing.
	unchanged := ""
	if len(parameters) == 1 && len(results) == 1 && types.Identical(s.Params().At(0).Type(), s.Results().At(0).Type()) {
		unchanged = "r0 = p0\n"
	}
	result := joined(returned, in)
	function := fmt.Sprintf("func(%s) (%s) {\n%scallback.Call(func() {\n%s\n}, func() {\n%s\n})\nreturn\n}",
		strings.Join(parameters, ", "), strings.Join(results, ", "), unchanged, strings.Join(writes, "\n"), strings.Join(reads, "\n"))
	return recipe{
		goBody:  "if bridge.ReadFlag() {\ncallback := bridge.ReadCallback()\nv = " + wrap(function) + "\n}",
		jsValue: "write.optional(write.callback([" + strings.Join(readers, ", ") + "], " + result.jsFunc + "))",
		script:  "(" + strings.Join(scripts, ", ") + ") => " + result.script,
	}, nil
}

// action crosses a Go function that takes and returns nothing, such as one that stops a listener.
func (b *binder) action() recipe {
	index := len(b.goCalls)
	b.goCalls = append(b.goCalls, "func() { (*bridge.ReadHandle().(*func()))() },\n")
	b.jsCalls = append(b.jsCalls, "  [\"a function\", { action: write.handle(Handle, false) }, nothing],\n")
	return recipe{goBody: "bridge.WriteHandle(new((func())(v)), v == nil)", jsValue: fmt.Sprintf("read.action(%d)", index), script: "() => void"}
}

// adapter lets a function stand for an interface of one method.
func (b *binder) adapter(t types.Type, m *types.Func) (recipe, error) {
	s, name := m.Signature(), "adapter"+m.Name()+strings.ReplaceAll(b.spell(t), ".", "")
	r, err := b.callback(s, func(function string) string { return "&" + name + "{" + function + "}" })
	if err != nil || b.crossings[name] != "" {
		return r, err
	}
	b.crossings[name] = name
	var parameters, arguments, results []string
	for i := range s.Params().Len() {
		parameters, arguments = append(parameters, fmt.Sprint("p", i, " ", b.spell(s.Params().At(i).Type()))), append(arguments, fmt.Sprint("p", i))
	}
	for result := range s.Results().Variables() {
		results = append(results, b.spell(result.Type()))
	}
	signature, body := "("+strings.Join(parameters, ", ")+") ("+strings.Join(results, ", ")+")", "a.function("+strings.Join(arguments, ", ")+")"
	if results != nil {
		body = "return " + body
	}
	fmt.Fprintf(&b.goCode, "type %s struct{ function func%s }\n\nfunc (a *%[1]s) %[3]s%[2]s { %[4]s }\n\n", name, signature, m.Name(), body)
	return r, nil
}
