package mjcf

import (
	"errors"
	"hash"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/simbench/simbench/profiles/disk"
	"github.com/simbench/simbench/profiles/spelling"
)

// loader is what all the documents of one model share.
type loader struct {
	open                    func(path string) (fs.File, error)
	textBudget, assetBudget int64 // bytes left, over all files
	copies                  int   // elements made by <replicate> and <attach>
	hash                    hash.Hash
	refused                 map[Error]bool
	documents               map[string]*document  // by path; nil while one is being read
	visualFault             error                 // the first, which counts only for drawing
	textures                map[*element]*Texture // those that have been read
	texelsLeft              int
}

func (l *loader) readFile(path string, budget *int64) ([]byte, error) {
	file, err := l.open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && budget == &l.assetBudget && !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	raw, err := disk.ReadOpen(file, *budget)
	*budget -= int64(len(raw))
	return raw, err
}

// document is one <mujoco> with its includes. An attached model is a document of its own, and its
// elements keep its settings, classes and assets wherever they are copied to.
type document struct {
	*loader
	dir      string
	included map[string]bool
	root     *element
	settings compilerSettings
	classes  map[string]*class
	assets   map[label]*element
	shapes   []label               // its meshes and height fields, in order
	world    *element              // every <worldbody> in one
	lists    map[string][]*element // the children of each kind of listSections
}

// label is a name among the things of one kind.
type label struct{ kind, name string }

// listSections hold elements that refer to the tree of bodies, or to the sections before them.
var listSections = []string{"contact", "tendon", "equality", "actuator", "sensor", "keyframe"}

var otherSections = []string{
	"compiler", "option", "size", "statistic", "visual", "default", "extension", "custom", "asset", "worldbody", "deformable",
}

// readDocument reads a model up to the point where it is a plain tree, without <replicate> or <attach>.
func (l *loader) readDocument(path string) (*document, error) {
	d := &document{
		loader: l, dir: filepath.Dir(path), included: map[string]bool{}, settings: defaultCompilerSettings(),
		classes: map[string]*class{mainClass: builtinClass()}, assets: map[label]*element{}, lists: map[string][]*element{},
	}
	l.documents[filepath.Clean(path)] = nil
	var err error
	if d.root, err = d.load(path, 0); err != nil {
		return nil, err
	}
	if d.root.tag != "mujoco" {
		return nil, d.root.source.Errorf("the root element is <%s>, not <mujoco>", d.root.tag)
	}
	d.root.writeCanonical(l.hash)
	if err := d.sortSections(); err != nil {
		return nil, err
	}
	if err := d.readSections(section{"compiler", d.settings.read}, section{"default", d.readTopDefault}, section{"asset", d.readAssets}); err != nil {
		return nil, err
	}
	if err := d.expand(d.world, 0); err != nil {
		return nil, err
	}
	l.documents[filepath.Clean(path)] = d
	return d, nil
}

func (d *document) sortSections() error {
	a := d.root.read()
	a.ignore("model")
	d.world = &element{tag: "worldbody", source: d.root.source, doc: d}
	known := slices.Concat(listSections, otherSections)
	for _, e := range d.root.children {
		switch {
		case !slices.Contains(known, e.tag):
			return e.source.Errorf("unknown section <%s>%s", e.tag, spelling.Suggest(e.tag, known))
		case e.tag == "worldbody":
			d.world.children = append(d.world.children, e.children...)
		case slices.Contains(listSections, e.tag):
			d.lists[e.tag] = append(d.lists[e.tag], e.children...)
		case e.tag == "deformable" || e.tag == "extension":
			for _, child := range e.children {
				if child.tag != "skin" {
					child.refuseIn(e)
				}
			}
		default:
			continue
		}
		if err := e.read().finish(); err != nil {
			return err
		}
	}
	return a.finish()
}

type section struct {
	tag  string
	read func(*element) error
}

// readSections takes the sections in the given order, wherever they stand in the file.
func (d *document) readSections(sections ...section) error {
	for _, s := range sections {
		for _, e := range d.root.named(s.tag) {
			if err := s.read(e); err != nil {
				return err
			}
		}
	}
	return nil
}
