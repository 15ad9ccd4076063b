package cli

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestImportsRunOneWay(t *testing.T) {
	below := map[string][]string{
		"main.go":  {"ui"},
		"ui":       {"engine", "output", "cudasim", "presets", "profiles"},
		"engine":   {"output", "cudasim", "presets", "profiles"},
		"output":   {"profiles"},
		"cudasim":  {"profiles"},
		"presets":  {"profiles/disk", "profiles/spelling"},
		"profiles": {},
	}
	for top, allowed := range below {
		err := fs.WalkDir(os.DirFS(repository), top, func(file string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(file) != ".go" {
				return err
			}
			for _, imported := range must(parser.ParseFile(token.NewFileSet(), filepath.Join(repository, file), nil, parser.ImportsOnly)).Imports {
				path, ours := strings.CutPrefix(strings.Trim(imported.Path.Value, `"`), "github.com/simbench/simbench/")
				if folder, _, _ := strings.Cut(path, "/"); ours && folder != top && !slices.Contains(allowed, folder) && !slices.Contains(allowed, path) {
					t.Errorf("%s imports %s, but %s may import only %v", file, path, top, allowed)
				}
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}
