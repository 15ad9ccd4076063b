package output

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/simbench/simbench/profiles/disk"
)

func readDocument(path string) (node, error) {
	text, err := readText(path)
	if err != nil {
		return node{}, err
	}
	return parseJSON(path, text)
}

// ReadJSON reads a file of simbench's own into a document.
func ReadJSON(path string, document any) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	return placeInJSON(path, text, json.Unmarshal(text, document))
}

func readText(path string) ([]byte, error) {
	text, err := disk.Read(path, "a result file", maxResultBytes)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	return text, err
}

// parseJSON also takes the bare NaN and Infinity that Python writes, as strings.
func parseJSON(name string, text []byte) (doc node, err error) {
	if json.Unmarshal(text, &doc.value) == nil { // far quicker than looking for them
		return doc, nil
	}
	text = stringOrNonFinite.ReplaceAllFunc(text, func(token []byte) []byte {
		if token[0] == '"' {
			return token
		}
		return []byte(`"NaN"`)
	})
	err = json.Unmarshal(text, &doc.value)
	return doc, placeInJSON(name, text, err)
}

func placeInJSON(name string, text []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		problem := "not JSON"
		if strings.Contains(syntax.Error(), "unexpected end") {
			problem = "the file is truncated"
		}
		return fmt.Errorf("%s:%d: %s: %w", name, 1+bytes.Count(text[:syntax.Offset], []byte("\n")), problem, err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
