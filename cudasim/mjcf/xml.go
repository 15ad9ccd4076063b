package mjcf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/simbench/simbench/profiles/disk"
	"github.com/simbench/simbench/profiles/span"
)

// element is a node of the document, with includes already spliced in.
type element struct {
	tag      string
	source   Source
	attrs    map[string]string
	children []*element
	doc      *document // whose settings, classes and assets apply

	placement *placement // of a frame that <replicate> or <attach> made
	layout    *layout    // of a keyframe that was written for another arrangement of the model
}

// walk visits the element and all below it, in the order of the text.
func (e *element) walk(visit func(*element)) {
	visit(e)
	for _, child := range e.children {
		child.walk(visit)
	}
}

func (e *element) named(tag string) []*element {
	return slices.DeleteFunc(slices.Clone(e.children), func(child *element) bool { return child.tag != tag })
}

// writeCanonical writes the tree in a form that ignores spacing and the order of attributes.
func (e *element) writeCanonical(to io.Writer) {
	var attrs []string
	for name, value := range e.attrs {
		attrs = append(attrs, fmt.Sprintf("%s=%q", name, strings.Fields(value)))
	}
	slices.Sort(attrs)
	_, _ = fmt.Fprint(to, "(", e.tag, attrs)
	for _, child := range e.children {
		child.writeCanonical(to)
	}
	_, _ = io.WriteString(to, ")")
}

// load reads one file of the document.
func (d *document) load(path string, depth int) (*element, error) {
	raw, err := d.readFile(path, &d.textBudget)
	if errors.Is(err, disk.ErrTooLarge) {
		return nil, Source{File: path}.Errorf("the model is larger than the limit of %d MiB", MaxFileBytes>>20)
	}
	if err != nil {
		return nil, err
	}
	d.included[filepath.Clean(path)] = true
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil {
		return nil, Source{File: path}.Errorf("%v", err)
	}
	return d.parse(path, text, depth)
}

var looseText = regexp.MustCompile(`(?s)<!--.*?(-->|$)|<\?.*?(\?>|$)|&((amp|lt|gt|quot|apos|#\d+|#x[[:xdigit:]]+);)?`)

// tighten removes what MuJoCo's parser allows and XML does not: "--" in comments, declarations of
// any version and encoding, and bare ampersands. Lines keep their numbers.
func tighten(text []byte) []byte {
	return looseText.ReplaceAllFunc(text, func(found []byte) []byte {
		switch {
		case string(found) == "&":
			return []byte("&amp;")
		case bytes.HasSuffix(found, []byte("-->")), bytes.HasSuffix(found, []byte("?>")):
			return bytes.Repeat([]byte("\n"), bytes.Count(found, []byte("\n")))
		}
		return found
	})
}

func (d *document) parse(path string, text []byte, depth int) (*element, error) {
	defer span.Begin("cudasim.mjcf", "parse").End()
	decoder := xml.NewDecoder(bytes.NewReader(tighten(text)))
	top := &element{}
	open := []*element{top}
	for {
		line, _ := decoder.InputPos()
		at := Source{path, line}
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, Source{path, syntax.Line}.Errorf("malformed XML: %s", syntax.Msg)
		}
		if err != nil {
			return nil, at.Errorf("%v", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth+len(open) > maxNesting {
				return nil, at.Errorf("elements are nested deeper than the limit of %d", maxNesting)
			}
			child, err := d.newElement(token, at)
			if err != nil {
				return nil, err
			}
			open = append(open, child)
		case xml.EndElement:
			closed, parent := open[len(open)-1], open[len(open)-2]
			open = open[:len(open)-1]
			spliced := []*element{closed}
			if closed.tag == "include" {
				if spliced, err = d.include(closed, depth+len(open)); err != nil {
					return nil, err
				}
			}
			parent.children = append(parent.children, spliced...)
		}
	}
	if len(top.children) != 1 {
		return nil, Source{File: path}.Errorf("expected one root element, found %d", len(top.children))
	}
	return top.children[0], nil
}

func (d *document) newElement(start xml.StartElement, at Source) (*element, error) {
	e := &element{tag: start.Name.Local, source: at, attrs: map[string]string{}, doc: d}
	for _, attr := range start.Attr {
		if _, repeated := e.attrs[attr.Name.Local]; repeated {
			return nil, at.Errorf("<%s> has the attribute %s twice", e.tag, attr.Name.Local)
		}
		e.attrs[attr.Name.Local] = attr.Value
	}
	return e, nil
}

// include looks beside the main file and then beside the including one, as MuJoCo does.
func (d *document) include(e *element, depth int) ([]*element, error) {
	name := e.attrs["file"]
	if name == "" || len(e.attrs) > 1 || len(e.children) > 0 {
		return nil, e.source.Errorf("<include> takes a file attribute and nothing else")
	}
	paths := []string{filepath.Join(d.dir, name), filepath.Join(filepath.Dir(e.source.File), name)}
	if filepath.IsAbs(name) {
		paths = []string{filepath.Clean(name)}
	}
	for _, path := range paths {
		if d.included[path] {
			return nil, e.source.Errorf("%q is already included", name)
		}
		root, err := d.load(path, depth)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		return root.children, nil
	}
	return nil, e.source.Errorf("the included file %q does not exist", name)
}
