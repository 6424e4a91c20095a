package bind

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// A GoCommand runs the go command for the target, and returns its output.
type GoCommand func(verb string, args ...string) ([]byte, error)

// load reads the types of the bound packages from the compiler's output, and their comments from source.
func (b *binder) load(run GoCommand) error {
	args := []string{"-e", "-export", "-deps", "-json=ImportPath,Export,Dir,GoFiles,Error"}
	for _, path := range packages {
		args = append(args, module+path)
	}
	out, err := run("list", args...)
	if err != nil {
		return err
	}
	exports := map[string]string{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p struct {
			ImportPath, Export, Dir string
			GoFiles                 []string
			Error                   *struct{ Err string }
		}
		if err := decoder.Decode(&p); err != nil {
			return err
		}
		if p.Error != nil {
			return fmt.Errorf("%s: %s", p.ImportPath, p.Error.Err)
		}
		exports[p.ImportPath] = p.Export
		if !strings.HasPrefix(p.ImportPath, module) || !nameable(p.ImportPath) {
			continue
		}
		for _, name := range p.GoFiles {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			b.noteComments(file)
		}
	}
	b.importer = importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, path := range packages {
		pkg, err := b.importer.Import(module + path)
		if err != nil {
			return err
		}
		b.packages = append(b.packages, pkg)
	}
	return nil
}

// nameable reports whether the generated program may import a package.
func nameable(path string) bool {
	return !strings.Contains("/"+strings.TrimPrefix(path, module+"js/internal"), "/internal/")
}

// noteComments keeps each comment under a key such as "physics.World.Step".
func (b *binder) noteComments(file *ast.File) {
	prefix := file.Name.Name + "."
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			owner := ""
			if d.Recv != nil {
				owner = strings.TrimPrefix(types.ExprString(d.Recv.List[0].Type), "*") + "."
			}
			b.comments[prefix+owner+d.Name.Name] = d.Doc.Text()
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				switch s := spec.(type) {
				case *ast.ValueSpec:
					for _, name := range s.Names {
						b.comments[prefix+name.Name] = s.Doc.Text() + s.Comment.Text()
					}
				case *ast.TypeSpec:
					b.comments[prefix+s.Name.Name] = d.Doc.Text() + s.Doc.Text()
					if fields, ok := s.Type.(*ast.StructType); ok {
						for _, field := range fields.Fields.List {
							for _, name := range field.Names {
								b.comments[prefix+s.Name.Name+"."+name.Name] = field.Doc.Text() + field.Comment.Text()
							}
						}
					}
				}
			}
		}
	}
}
