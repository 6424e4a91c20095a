package listing_test

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/internal/testkit/listing"
)

const module = "github.com/scree3d/scree/"

type compiled struct {
	exportFile string
	imports    []string
}

// libraries returns the public packages, and every package that they need.
func libraries(t *testing.T) (public []string, all map[string]compiled) {
	out, err := exec.Command("go", "list", "-export", "-deps", "-f", `{{.ImportPath}}|{{.Name}}|{{.Export}}|{{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	all = map[string]compiled{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(line, "|")
		all[fields[0]] = compiled{fields[2], strings.Fields(fields[3])}
		if strings.HasPrefix(fields[0], module) && fields[1] != "main" && fields[2] != "" && !strings.Contains(fields[0], "/internal/") {
			public = append(public, fields[0])
		}
	}
	return public, all
}

func TestTheLibraryKeepsItsListedAPI(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles every package")
	}
	public, all := libraries(t)
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(all[path].exportFile) })
	var entries []string
	for _, path := range public {
		pkg, err := reader.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				for _, entry := range describe(object) {
					entries = append(entries, pkg.Name()+"."+name+entry)
				}
			}
		}
	}
	for _, entry := range entries {
		if strings.Contains(entry, "internal/") {
			t.Errorf("users cannot name a type in %s", entry)
		}
	}
	listing.Check(t, "../../../api/library.txt", entries)
}

func TestTheLibraryNeedsOnlyTheStandardOneAndItsExtras(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles every package")
	}
	queue, all := libraries(t)
	for i := 0; i < len(queue); i++ {
		for _, path := range all[queue[i]].imports {
			switch host, _, _ := strings.Cut(path, "/"); {
			case strings.HasPrefix(path, module) && !slices.Contains(queue, path):
				queue = append(queue, path)
			case path == "C" || strings.Contains(host, ".") && !strings.HasPrefix(path, module) && !extra(path):
				t.Errorf("%s imports %s", queue[i], path)
			}
		}
	}
}

func extra(path string) bool {
	return strings.HasPrefix(path, "golang.org/x/sys/") || strings.HasPrefix(path, "golang.org/x/text/") || path == "golang.org/x/crypto/blake2b"
}

func describe(object types.Object) []string {
	spell := func(t types.Type) string {
		return types.TypeString(unnamed(t), func(p *types.Package) string {
			if p == object.Pkg() {
				return ""
			}
			return strings.TrimPrefix(p.Path(), module)
		})
	}
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf(" const %s = %s", spell(object.Type()), object.Val())}
	case *types.Var:
		return []string{" var " + spell(object.Type())}
	case *types.Func:
		var constraints string
		for parameter := range object.Signature().TypeParams().TypeParams() {
			constraints += fmt.Sprintf(", %s is %s", parameter, spell(parameter.Constraint()))
		}
		return []string{" " + spell(object.Type()) + constraints}
	}
	return describeType(object.Type(), spell)
}

func describeType(t types.Type, spell func(types.Type) string) []string {
	entries := []string{" type " + spell(t.Underlying())}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		entries = []string{" type struct"}
		if types.Comparable(t) {
			entries = append(entries, " is comparable")
		}
		var order []string
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				order = append(order, field.Name())
				entries = append(entries, strings.TrimSpace(fmt.Sprintf(".%s %s %s", field.Name(), spell(field.Type()), fields.Tag(i))))
			}
		}
		if len(order) == fields.NumFields() { // users may write it without the fields' names
			entries = append(entries, " has only "+strings.Join(order, ", "))
		}
	}
	onValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if function := method.Obj(); function.Exported() {
			receiver := "pointer method"
			if onValue.Lookup(function.Pkg(), function.Name()) != nil {
				receiver = "method"
			}
			entries = append(entries, fmt.Sprintf(".%s %s %s", function.Name(), receiver, spell(function.Type())))
		}
	}
	return entries
}

// unnamed drops the names of parameters, which may change.
func unnamed(t types.Type) types.Type {
	signature, ok := t.(*types.Signature)
	if !ok {
		return t
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for v := range tuple.Variables() {
			variables = append(variables, types.NewParam(token.NoPos, nil, "", unnamed(v.Type())))
		}
		return types.NewTuple(variables...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(signature.Params()), strip(signature.Results()), signature.Variadic())
}
