// For each line that it reads, prints the type errors of the module in the current folder and then a dot.
// Unlike `go vet`, it goes on to the packages that import a broken one.
package main

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

type module struct {
	name     string
	files    *token.FileSet
	standard types.Importer
	checked  map[string]*types.Package
}

func (m *module) Import(importPath string) (*types.Package, error) {
	if !strings.HasPrefix(importPath, m.name) {
		return m.standard.Import(importPath)
	}
	if known := m.checked[importPath]; known != nil {
		return known, nil
	}
	folder := "." + strings.TrimPrefix(importPath, m.name)
	listed, _ := build.ImportDir(folder, 0)
	m.checked[importPath] = m.check(importPath, folder, append(listed.GoFiles, listed.TestGoFiles...))
	return m.checked[importPath], nil
}

func (m *module) check(importPath, folder string, names []string) *types.Package {
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(m.files, path.Join(folder, name), nil, parser.SkipObjectResolution)
		if err != nil {
			fmt.Println(err)
		}
		files = append(files, file)
	}
	report := func(err error) { fmt.Println(strings.ReplaceAll(err.Error(), "\n", " ")) }
	config := types.Config{Importer: m, Error: report}
	checked, _ := config.Check(importPath, m.files, files, nil)
	return checked
}

func main() {
	manifest, _ := os.ReadFile("go.mod")
	files := token.NewFileSet()
	m := module{name: strings.Fields(string(manifest))[1], files: files, standard: importer.ForCompiler(files, "source", nil)}
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		m.checked = map[string]*types.Package{}
		filepath.WalkDir(".", func(folder string, entry fs.DirEntry, _ error) error {
			if entry.IsDir() {
				m.Import(path.Join(m.name, folder))
				listed, _ := build.ImportDir(folder, 0)
				m.check("tests", folder, listed.XTestGoFiles)
			}
			return nil
		})
		fmt.Println(".")
	}
}
