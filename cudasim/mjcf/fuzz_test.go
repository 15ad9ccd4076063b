package mjcf_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/simbench/simbench/cudasim/internal/simtest"
	"github.com/simbench/simbench/cudasim/mjcf"
)

// FuzzCompile takes any text, beside the test models' other files. What compiles must be finite.
func FuzzCompile(f *testing.F) {
	files := fstest.MapFS{}
	paths, err := filepath.Glob("testdata/models/*/*")
	simtest.Must(f, err)
	for _, path := range paths {
		raw, err := os.ReadFile(path)
		simtest.Must(f, err)
		files[filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path)] = &fstest.MapFile{Data: raw}
	}
	paths, err = filepath.Glob("testdata/models/*.xml")
	simtest.Must(f, err)
	for _, path := range paths {
		raw, err := os.ReadFile(path)
		simtest.Must(f, err)
		f.Add(raw)
	}
	for _, c := range refusals {
		f.Add([]byte(document(c.inBody, c.sections)))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		files["m.xml"] = &fstest.MapFile{Data: text}
		if model, err := mjcf.CompileFS(files, "m.xml"); err == nil {
			_, err = json.Marshal(model.Arrays())
			simtest.Must(t, err)
		}
	})
}

// FuzzAssets reads any bytes as each kind of mesh and height field, for a geom that collides and has mass.
func FuzzAssets(f *testing.F) {
	names := []string{"notch.obj", "pebble.STL", "wedge.msh", "colour.png", "deep.png", "grid.bin"}
	for i, name := range names {
		f.Add(uint8(i), asset(f, name))
	}
	f.Fuzz(func(t *testing.T, kind uint8, contents string) {
		name := names[int(kind)%len(names)]
		text := document("<geom type='mesh' mesh='a'/>", "<asset><mesh name='a' file='"+name+"'/></asset>")
		if int(kind)%len(names) > 2 {
			text = document("<geom type='hfield' hfield='a'/>", "<asset><hfield name='a' size='1 1 1 1' file='"+name+"'/></asset>")
		}
		if model, err := compileWith(text, map[string]string{name: contents}); err == nil {
			_, err = json.Marshal(model.Arrays())
			simtest.Must(t, err)
		}
	})
}
