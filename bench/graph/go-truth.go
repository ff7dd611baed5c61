// Prints every call in a Go module as go/types resolves it, as a `Truth` of score.ts.
// Dependencies are not installed, so a call on one of their values is not known.
//
//	go run go-truth.go REPOSITORY
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type declaration struct {
	Path string `json:"path"`
	Name string `json:"name"`
	Line int    `json:"line"`
}

type call struct {
	Path         string        `json:"path"`
	Lines        [2]int        `json:"lines"`
	Name         string        `json:"name"`
	Caller       string        `json:"caller"`
	Targets      []declaration `json:"targets"`
	Alternatives []declaration `json:"alternatives"`
	Known        bool          `json:"known"`
}

type module struct {
	root, name string
	files      *token.FileSet
	standard   types.Importer
	packages   map[string]*types.Package
	info       *types.Info
	syntax     []*ast.File
}

// Import checks a package of the module together with its own tests, so that each declaration exists once.
func (m *module) Import(path string) (*types.Package, error) {
	if path != m.name && !strings.HasPrefix(path, m.name+"/") {
		if strings.Contains(strings.Split(path, "/")[0], ".") {
			return nil, fmt.Errorf("%s is not installed", path)
		}
		return m.standard.Import(path)
	}
	if known, seen := m.packages[path]; seen {
		if known == nil {
			return nil, fmt.Errorf("the tests of %s import it in a circle", path)
		}
		return known, nil
	}
	m.packages[path] = nil
	found, _ := build.ImportDir(filepath.Join(m.root, strings.TrimPrefix(path, m.name)), 0)
	m.packages[path] = m.check(path, found.Dir, append(found.GoFiles, found.TestGoFiles...))
	return m.packages[path], nil
}

func (m *module) check(path, folder string, names []string) *types.Package {
	var files []*ast.File
	for _, name := range names {
		if file, err := parser.ParseFile(m.files, filepath.Join(folder, name), nil, 0); err == nil {
			files = append(files, file)
		}
	}
	m.syntax = append(m.syntax, files...)
	config := types.Config{Importer: m, Error: func(error) {}}
	checked, _ := config.Check(path, m.files, files, m.info)
	return checked
}

func (m *module) place(position token.Pos) (string, int) {
	at := m.files.Position(position)
	path, _ := filepath.Rel(m.root, at.Filename)
	return path, at.Line
}

func (m *module) declared(object types.Object) []declaration {
	path, line := m.place(object.Pos())
	if !object.Pos().IsValid() || strings.HasPrefix(path, "..") {
		return []declaration{}
	}
	return []declaration{{path, object.Name(), line}}
}

func nameOf(callee ast.Expr) *ast.Ident {
	switch callee := callee.(type) {
	case *ast.Ident:
		return callee
	case *ast.SelectorExpr:
		return callee.Sel
	case *ast.ParenExpr:
		return nameOf(callee.X)
	case *ast.IndexExpr:
		return nameOf(callee.X)
	case *ast.IndexListExpr:
		return nameOf(callee.X)
	}
	return nil
}

// A conversion or a composite literal may be reported as a call of its type, but need not be.
func (m *module) describe(callee ast.Expr, caller token.Pos) []call {
	name := nameOf(callee)
	if name == nil {
		return nil
	}
	path, first := m.place(callee.Pos())
	_, last := m.place(name.Pos())
	object := m.info.Uses[name]
	found := call{path, [2]int{first, last}, name.Name, fmt.Sprint(caller), []declaration{}, []declaration{}, object != nil}
	switch object := object.(type) {
	case *types.Func:
		found.Targets = m.declared(object)
	case *types.Var:
		if object.Pkg() != nil && object.Parent() == object.Pkg().Scope() {
			found.Targets = m.declared(object)
		}
	case *types.TypeName:
		found.Alternatives = m.declared(object)
	}
	return []call{found}
}

// Each pair is a method, and one of an interface that its type implements.
func (m *module) overrides() [][2]declaration {
	var named []types.Type
	for _, object := range m.info.Defs {
		if name, ok := object.(*types.TypeName); ok {
			named = append(named, name.Type())
		}
	}
	pairs := [][2]declaration{}
	for _, each := range named {
		contract, ok := each.Underlying().(*types.Interface)
		for _, concrete := range named {
			if !ok || types.IsInterface(concrete) || !types.Implements(types.NewPointer(concrete), contract) {
				continue
			}
			for index := range contract.NumMethods() {
				required := contract.Method(index)
				own, _, _ := types.LookupFieldOrMethod(concrete, true, required.Pkg(), required.Name())
				if own != nil && len(m.declared(own)) > 0 && len(m.declared(required)) > 0 {
					pairs = append(pairs, [2]declaration{m.declared(own)[0], m.declared(required)[0]})
				}
			}
		}
	}
	return pairs
}

func main() {
	root, _ := filepath.Abs(os.Args[1])
	manifest, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	name := string(regexp.MustCompile(`(?m)^module\s+(\S+)`).FindSubmatch(manifest)[1])
	files := token.NewFileSet()
	build.Default.CgoEnabled = false
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{}}
	m := &module{root, name, files, importer.ForCompiler(files, "source", nil), map[string]*types.Package{}, info, nil}

	filepath.WalkDir(root, func(folder string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			return nil
		}
		if folder != root && regexp.MustCompile(`^([._]|testdata$|vendor$)`).MatchString(entry.Name()) {
			return filepath.SkipDir
		}
		path := name + strings.TrimPrefix(folder, root)
		m.Import(path)
		found, _ := build.ImportDir(folder, 0)
		m.check(path+"_test", folder, found.XTestGoFiles)
		return nil
	})

	paths, calls := []string{}, []call{}
	for _, file := range m.syntax {
		path, _ := m.place(file.Pos())
		paths = append(paths, path)
		for _, top := range file.Decls {
			ast.Inspect(top, func(node ast.Node) bool {
				switch node := node.(type) {
				case *ast.CallExpr:
					calls = append(calls, m.describe(node.Fun, top.Pos())...)
				case *ast.CompositeLit:
					calls = append(calls, m.describe(node.Type, top.Pos())...)
				}
				return true
			})
		}
	}
	json.NewEncoder(os.Stdout).Encode(map[string]any{"paths": paths, "calls": calls, "overrides": m.overrides()})
}
