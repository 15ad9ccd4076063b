package mjcf

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/simbench/simbench/profiles/span"
)

// Compile reads the model at path.
func Compile(path string) (*Model, error) { return Survey(path).strict() }

// CompileFS reads a model, and the files that it names, from a file system.
func CompileFS(files fs.FS, path string) (*Model, error) { return survey(files.Open, path).strict() }

// Findings is all that can be learnt of a model, supported or not.
type Findings struct {
	Model       *Model  // with stand-ins for what is unsupported, so not to be simulated; nil after a fault
	Unsupported []Error // by file and line
	Fault       error
}

// Survey reads the model at path, and goes on past what is not supported.
func Survey(path string) Findings {
	return survey(func(path string) (fs.File, error) { return os.Open(path) }, path)
}

// strict prefers a refusal to a fault, which is often its consequence.
func (f Findings) strict() (*Model, error) {
	if len(f.Unsupported) > 0 {
		return nil, &f.Unsupported[0]
	}
	return f.Model, f.Fault
}

func survey(open func(string) (fs.File, error), path string) (found Findings) {
	defer span.Begin("cudasim.mjcf", "Compile").End()
	files := &loader{
		open: open, textBudget: MaxFileBytes, assetBudget: MaxAssetBytes, hash: sha256.New(),
		refused: map[Error]bool{}, documents: map[string]*document{}, textures: map[*element]*Texture{}, texelsLeft: MaxTexels,
	}
	found.Model, found.Fault = files.compile(path)
	found.Unsupported = slices.SortedFunc(maps.Keys(files.refused), func(a, b Error) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return found
}

// compiler turns a document into a model.
type compiler struct {
	*Model
	doc         *document
	names       map[label]int    // indices
	indices     map[*element]int // of joints, actuators, mocap bodies and assets
	used        usage
	cameras     []Camera
	lights      []Light
	meshes      []*meshAsset  // beside Meshes
	fieldErrors map[int]error // of those that have been read
	heightsLeft int
	leastKeys   int
}

func (l *loader) compile(path string) (*Model, error) {
	doc, err := l.readDocument(path)
	if err != nil {
		return nil, err
	}
	c := compiler{
		Model: &Model{Name: doc.root.attrs["model"], Option: defaultOption()}, doc: doc,
		names: map[label]int{{"body", "world"}: 0}, indices: map[*element]int{}, used: doc.usage(),
		fieldErrors: map[int]error{}, heightsLeft: MaxHeights,
	}
	c.listAssets(doc)
	if err := c.read(); err != nil {
		return nil, err
	}
	if total := doc.settings.totalMass; total > 0 {
		c.scaleMassTo(total)
	}
	if err := c.checkMasses(); err != nil {
		return nil, err
	}
	if err := c.weigh(doc.root.source); err != nil {
		return nil, err
	}
	c.compiler = &c
	c.Hash = fmt.Sprintf("%x", l.hash.Sum(nil))[:16]
	return c.Model, nil
}

func (c *compiler) read() error {
	defer span.Begin("cudasim.mjcf", "readSections").End()
	fault := c.doc.readSections(section{"option", c.Option.read}, section{"statistic", c.readStatistic}, section{"size", c.readSize})
	fault = cmp.Or(fault, c.readWorld())
	readers := map[string]func(*attributes) (known bool){
		"contact": c.readContact, "tendon": c.readTendon, "equality": c.readEquality,
		"actuator": c.readActuator, "sensor": c.readSensor, "keyframe": c.readKeyframe,
	}
	for _, tag := range listSections {
		for count, e := range c.doc.lists[tag] {
			a := e.read()
			if a.within(count+1, MaxElements, "elements in <"+tag+">"); a.err != nil {
				return cmp.Or(fault, a.err)
			}
			if readers[tag](a) {
				fault = cmp.Or(fault, a.finish())
			} else {
				e.refuseIn(&element{tag: tag})
			}
			// After a fault, reading on serves only to complete a list of refusals.
			if fault != nil && len(c.doc.refused) == 0 {
				return fault
			}
		}
	}
	c.sortContacts()
	c.padKeyframes()
	return fault
}

// register gives the element's name, if it has one, to an index.
func (c *compiler) register(a *attributes, kind string, index int) string {
	name := a.text("name")
	if _, taken := c.names[label{kind, name}]; taken {
		a.fail("another %s is named %q", kind, name)
	}
	if name != "" {
		c.names[label{kind, name}] = index
	}
	return name
}

// reference returns the index that an attribute names.
func (c *compiler) reference(a *attributes, attribute, kind string) int {
	a.require(attribute)
	return c.optional(a, attribute, kind, 0)
}

// optional is reference for an attribute that may be absent.
func (c *compiler) optional(a *attributes, attribute, kind string, absent int) int {
	name := a.text(attribute)
	index, found := c.names[label{kind, name}]
	if name == "" {
		return absent
	}
	if !found {
		a.fail("no %s is named %q", kind, name)
	}
	return index
}

func (a *attributes) within(count, limit int, what string) {
	if count > limit {
		a.fail("the model has more than the limit of %d %s", limit, what)
	}
}
