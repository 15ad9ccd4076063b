package mjcf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/simbench/simbench/profiles/span"
)

// element is a node of the document, with includes already spliced in.
type element struct {
	tag      string
	source   Source
	attrs    map[string]string
	children []*element
}

func (e *element) named(tag string) []*element {
	return slices.DeleteFunc(slices.Clone(e.children), func(child *element) bool { return child.tag != tag })
}

// writeCanonical writes the tree in a form that ignores spacing and the order of attributes.
func (e *element) writeCanonical(to *bytes.Buffer) {
	var attrs []string
	for name, value := range e.attrs {
		attrs = append(attrs, fmt.Sprintf("%s=%q", name, strings.Fields(value)))
	}
	slices.Sort(attrs)
	fmt.Fprint(to, "(", e.tag, attrs)
	for _, child := range e.children {
		child.writeCanonical(to)
	}
	to.WriteByte(')')
}

// loader reads a model's files.
type loader struct {
	open     func(path string) (fs.File, error)
	mainDir  string
	included map[string]bool
	budget   int64 // bytes left, over all files
}

func openOnDisk(path string) (fs.File, error) { return os.Open(path) }

func (l *loader) load(path string, depth int) (*element, error) {
	file, err := l.open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	l.included[filepath.Clean(path)] = true
	raw, err := io.ReadAll(io.LimitReader(file, l.budget+1))
	if err != nil {
		return nil, err
	}
	if l.budget -= int64(len(raw)); l.budget < 0 {
		return nil, Source{File: path}.Errorf("the model is larger than the limit of %d MiB", MaxFileBytes>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil {
		return nil, Source{File: path}.Errorf("%v", err)
	}
	return l.parse(path, text, depth)
}

func (l *loader) parse(path string, text []byte, depth int) (*element, error) {
	defer span.Begin("cudasim.mjcf", "parse").End()
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	document := &element{}
	open := []*element{document}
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
			child, err := newElement(token, at)
			if err != nil {
				return nil, err
			}
			open = append(open, child)
		case xml.EndElement:
			closed, parent := open[len(open)-1], open[len(open)-2]
			open = open[:len(open)-1]
			spliced := []*element{closed}
			if closed.tag == "include" {
				if spliced, err = l.include(closed, depth+len(open)); err != nil {
					return nil, err
				}
			}
			parent.children = append(parent.children, spliced...)
		}
	}
	if len(document.children) != 1 {
		return nil, Source{File: path}.Errorf("expected one root element, found %d", len(document.children))
	}
	return document.children[0], nil
}

func newElement(start xml.StartElement, at Source) (*element, error) {
	e := &element{tag: start.Name.Local, source: at, attrs: map[string]string{}}
	for _, attr := range start.Attr {
		if _, repeated := e.attrs[attr.Name.Local]; repeated {
			return nil, at.Errorf("<%s> has the attribute %s twice", e.tag, attr.Name.Local)
		}
		e.attrs[attr.Name.Local] = attr.Value
	}
	return e, nil
}

// include looks beside the main file and then beside the including one, as MuJoCo does.
func (l *loader) include(e *element, depth int) ([]*element, error) {
	name := e.attrs["file"]
	if name == "" || len(e.attrs) > 1 || len(e.children) > 0 {
		return nil, e.source.Errorf("<include> takes a file attribute and nothing else")
	}
	paths := []string{filepath.Join(l.mainDir, name), filepath.Join(filepath.Dir(e.source.File), name)}
	if filepath.IsAbs(name) {
		paths = []string{filepath.Clean(name)}
	}
	for _, path := range paths {
		if l.included[path] {
			return nil, e.source.Errorf("%q is already included", name)
		}
		root, err := l.load(path, depth)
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
