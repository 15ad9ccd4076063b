package mjcf

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/simbench/simbench/profiles/disk"
)

// readAssets only learns the names of meshes and height fields: they are read when a geom uses them.
func (d *document) readAssets(section *element) error {
	for _, e := range section.children {
		name := e.attrs["name"]
		switch e.tag {
		case "skin":
			continue
		case "texture", "material":
			d.assets[label{e.tag, e.assetName()}] = e
			continue
		case "mesh", "hfield":
			name = e.assetName()
			if err := checkAsset(e); err != nil {
				return err
			}
			d.shapes = append(d.shapes, label{e.tag, name})
		case "model":
			model, err := d.readModelAsset(e)
			if err != nil {
				return err
			}
			name, e = cmp.Or(name, model.root.attrs["model"], "MuJoCo Model"), &element{tag: e.tag, source: e.source, doc: model}
		default:
			e.refuseIn(section)
			continue
		}
		if name == "" || d.assets[label{e.tag, name}] != nil {
			return e.source.Errorf("<%s> needs a name of its own, not %q", e.tag, name)
		}
		d.assets[label{e.tag, name}] = e
	}
	return section.read().finish()
}

// assetName is by default that of the file.
func (e *element) assetName() string {
	_, file := filepath.Split(slashed(e.attrs["file"]))
	return cmp.Or(e.attrs["name"], strings.TrimSuffix(file, filepath.Ext(file)))
}

func checkAsset(e *element) error {
	a := e.read()
	if e.tag == "mesh" {
		readMeshSpec(a)
	} else {
		readFieldSpec(a)
	}
	return a.finishLeaf()
}

func slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }

// candidates lists where a file that an element names may be: in a folder of the main file, or
// beside the included file that holds the element.
func (e *element) candidates(folder, name string) []string {
	folder, name = slashed(folder), slashed(name)
	if filepath.IsAbs(name) {
		return []string{filepath.Clean(name)}
	}
	beside := filepath.Dir(e.source.File)
	if filepath.IsAbs(folder) {
		return []string{filepath.Join(folder, name), filepath.Join(beside, name)}
	}
	return []string{filepath.Join(e.doc.dir, folder, name), filepath.Join(beside, name), filepath.Join(beside, folder, name)}
}

func (d *document) readModelAsset(e *element) (*document, error) {
	a := e.read()
	a.require("file")
	a.ignore("name")
	a.only("content_type", "text/xml")
	a.within(len(d.documents), maxNesting, "model files")
	if err := a.finishLeaf(); err != nil {
		return nil, err
	}
	for _, path := range e.candidates("", a.text("file")) {
		model, seen := d.documents[path]
		if seen && model == nil {
			return nil, e.source.Errorf("the model %q contains itself", a.text("file"))
		}
		if seen {
			return model, nil
		}
		if model, err := d.readDocument(path); !errors.Is(err, fs.ErrNotExist) {
			return model, err
		}
		delete(d.documents, path)
	}
	return nil, e.source.Errorf("the model file %q does not exist", a.text("file"))
}

// readAssetFile returns the contents of a mesh's or height field's file.
func (e *element) readAssetFile() ([]byte, error) {
	return e.readFileIn(e.doc.settings.meshDir, e.attrs["file"])
}

func (e *element) readFileIn(folder, name string) ([]byte, error) {
	if e.doc.settings.stripPath {
		name = filepath.Base(slashed(name))
	}
	paths := e.candidates(folder, name)
	for _, path := range paths {
		raw, err := e.doc.readFile(path, &e.doc.assetBudget)
		if errors.Is(err, disk.ErrTooLarge) {
			return nil, fmt.Errorf("the model's assets are larger than the limit of %d MiB", MaxAssetBytes>>20)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return raw, err
		}
	}
	return nil, fmt.Errorf("the file %s does not exist", paths[0])
}

// applyAssets gives a geom what its mesh or height field decides, and returns its matter. An asset that
// cannot be read is a fault only where the geom collides, has mass or stops a rangefinder.
func (c *compiler) applyAssets(a *attributes, g *geomSpec, weighs, collides bool) (matter lump, err error) {
	switch {
	case g.mesh != "" && g.Type > HField:
		matter, err = c.useMesh(a, g, weighs, collides)
	case g.Type == HField:
		err = c.useField(a, g)
		matter = g.primitive(a)
	default:
		matter = g.primitive(a)
	}
	if seen := c.used.rays && !g.Invisible; !weighs && !collides && !seen {
		g.assetFault, err = err, nil
	}
	return matter, cmp.Or(a.err, err)
}

// asset finds a mesh or height field of the element's document, and its index in the model.
func (c *compiler) asset(a *attributes, kind, name string) (*element, int) {
	doc := a.element.doc
	e := doc.assets[label{kind, name}]
	if e == nil {
		a.fail("no %s is named %q", kind, name)
		return nil, 0
	}
	if _, listed := c.indices[e]; !listed {
		c.listAssets(doc)
	}
	return e, c.indices[e]
}

// listAssets gives each of a document's meshes and height fields its place, still empty or flat.
func (c *compiler) listAssets(doc *document) {
	for _, name := range doc.shapes {
		e := doc.assets[name]
		if name.kind == "mesh" {
			c.indices[e] = len(c.Meshes)
			c.Meshes, c.meshes = append(c.Meshes, Mesh{Name: name.name, Source: e.source}), append(c.meshes, nil)
		} else {
			c.indices[e] = len(c.Fields)
			c.Fields = append(c.Fields, HeightField{name.name, e.source, 2, 2, readFieldSpec(e.read()).Size, make([]float32, 4)})
		}
	}
}

func (e *element) assetError(err error) error {
	if err == nil {
		return nil
	}
	return e.source.Errorf("<%s> %q: %v", e.tag, cmp.Or(e.attrs["file"], e.attrs["name"]), err)
}
