package mjcf

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/simbench/simbench/profiles/span"
)

// Compile reads the model at path.
func Compile(path string) (*Model, error) { return compileFrom(openOnDisk, path) }

// CompileFS reads a model, and the files that it includes, from a file system.
func CompileFS(files fs.FS, path string) (*Model, error) { return compileFrom(files.Open, path) }

// compiler carries a model through its sections.
type compiler struct {
	*Model
	settings compilerSettings
	classes  map[string]*class
	names    map[[2]string]int // index by tag and name
}

func compileFrom(open func(string) (fs.File, error), path string) (*Model, error) {
	defer span.Begin("cudasim.mjcf", "Compile").End()
	files := loader{open: open, mainDir: filepath.Dir(path), included: map[string]bool{}, budget: MaxFileBytes}
	root, err := files.load(path, 0)
	if err != nil {
		return nil, err
	}
	if root.tag != "mujoco" {
		return nil, root.source.Errorf("the root element is <%s>, not <mujoco>", root.tag)
	}
	var canonical bytes.Buffer
	root.writeCanonical(&canonical)
	a := root.read()
	c := compiler{
		Model:    &Model{Name: a.text("model"), Hash: fmt.Sprintf("%x", sha256.Sum256(canonical.Bytes()))[:16], Option: defaultOption()},
		settings: defaultCompilerSettings(),
		classes:  map[string]*class{mainClass: builtinClass()},
		names:    map[[2]string]int{{"body", "world"}: 0},
	}
	if err := a.finish(); err != nil {
		return nil, err
	}
	if err := c.readSections(root); err != nil {
		return nil, err
	}
	if err := c.weigh(root.source); err != nil {
		return nil, err
	}
	return c.Model, nil
}

// readSections takes the sections in the order in which they depend on each other, wherever they
// stand in the file.
func (c *compiler) readSections(root *element) error {
	defer span.Begin("cudasim.mjcf", "readSections").End()
	accept := func(*element) error { return nil }
	sections := []struct {
		tag  string
		read func(*element) error
	}{
		{"compiler", c.settings.read}, {"option", c.Option.read}, {"statistic", c.readStatistic},
		{"default", c.readTopDefault}, {"worldbody", c.readWorld}, {"contact", c.readContact},
		{"actuator", c.readActuators}, {"keyframe", c.readKeyframes},
		// Assets matter only through the geoms that use them, and sensors only to who reads them.
		{"asset", accept}, {"sensor", accept}, {"visual", accept}, {"size", accept}, {"custom", accept},
		{"tendon", requireEmpty}, {"equality", requireEmpty}, {"deformable", requireEmpty}, {"extension", requireEmpty},
	}
	var known []string
	for _, section := range sections {
		known = append(known, section.tag)
	}
	for _, child := range root.children {
		if !slices.Contains(known, child.tag) {
			return child.source.Errorf("unknown section <%s>%s", child.tag, suggestion(child.tag, known))
		}
	}
	for _, section := range sections {
		elements := root.named(section.tag)
		if section.tag == "worldbody" {
			world, err := mergeWorlds(root.source, elements)
			if err != nil {
				return err
			}
			elements = []*element{world}
		}
		for _, e := range elements {
			if err := section.read(e); err != nil {
				return err
			}
		}
	}
	return nil
}

func requireEmpty(e *element) error { return e.read().finishLeaf() }

// register gives the element's name, if it has one, to an index.
func (c *compiler) register(a *attributes, kind string, index int) string {
	name := a.text("name")
	if _, taken := c.names[[2]string{kind, name}]; taken {
		a.fail("another %s is named %q", kind, name)
	}
	if name != "" {
		c.names[[2]string{kind, name}] = index
	}
	return name
}

// reference returns the index that an attribute names.
func (c *compiler) reference(a *attributes, attribute, kind string) int {
	name, present := a.lookup(attribute)
	index, found := c.names[[2]string{kind, name}]
	switch {
	case !present:
		a.fail("%s is required", attribute)
	case !found:
		a.fail("no %s is named %q", kind, name)
	}
	return index
}

func (a *attributes) within(count, limit int, what string) {
	if count > limit {
		a.fail("the model has more than the limit of %d %s", limit, what)
	}
}

func (c *compiler) readContact(section *element) error {
	for _, e := range section.children {
		if e.tag != "exclude" {
			return unsupported(e, section)
		}
		a := e.read()
		a.ignore("name")
		c.Excludes = append(c.Excludes, [2]int{c.reference(a, "body1", "body"), c.reference(a, "body2", "body")})
		if err := a.finishLeaf(); err != nil {
			return err
		}
	}
	return section.read().finish()
}
