package output

import (
	"strings"

	"github.com/simbench/simbench/profiles"
)

// Extra is a flat map of numbers, strings and booleans. Its methods add simbench's prefix.
type Extra map[string]any

const extraPrefix = "simbench."

// Set stores a value. An empty string, and a reading that was not taken, become "n/a".
func (e Extra) Set(key string, value any) {
	if reading, ok := value.(profiles.Reading); ok {
		if value = ""; reading.Taken {
			value = reading.Value
		}
	}
	if value == "" {
		value = "n/a"
	}
	e[extraPrefix+key] = value
}

// SetAll stores several values.
func (e Extra) SetAll(values map[string]any) {
	for key, value := range values {
		e.Set(key, value)
	}
}

// Text returns a string, or "" if the key holds none.
func (e Extra) Text(key string) string {
	text, _ := e[extraPrefix+key].(string)
	return text
}

// Number returns a number, or 0 if the key holds none.
func (e Extra) Number(key string) float64 {
	if whole, ok := e[extraPrefix+key].(int); ok {
		return float64(whole)
	}
	number, _ := e[extraPrefix+key].(float64)
	return number
}

// Warn adds to the warnings, which are kept as lines of one string.
func (e Extra) Warn(warnings ...string) {
	if len(warnings) > 0 {
		e.Set("warnings", strings.Join(append(e.Warnings(), warnings...), "\n"))
	}
}

// Warnings lists what Warn added.
func (e Extra) Warnings() []string {
	return strings.FieldsFunc(e.Text("warnings"), func(r rune) bool { return r == '\n' })
}
