package presets

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Value ties an option to a Spec.
type Value struct {
	// Set checks the text and stores it.
	Set func(spec *Spec, text string) error
	// texts returns what Set must be given to store the present value. It is nil for the options
	// that a Spec keeps as they were typed.
	texts func(spec *Spec) []string
	// words returns the values of a repeatable option, and shown the value of a single override.
	words func(spec *Spec) []string
	shown func(spec *Spec) string
}

// parsed makes a value from a parser, and from what the text must be if that fails.
func parsed[T any](field func(*Spec) *T, wanted string, parse func(string) (T, bool)) Value {
	return Value{
		Set: func(s *Spec, text string) error {
			value, valid := parse(text)
			if !valid {
				return errors.New("must be " + wanted)
			}
			*field(s) = value
			return nil
		},
		texts: func(s *Spec) []string { return []string{fmt.Sprint(*field(s))} },
	}
}

// list reads items that are separated by commas.
func list[T any](field func(*Spec) *[]T, wanted string, parse func(string) (T, bool), ifEmpty ...T) Value {
	value := parsed(field, wanted, func(text string) ([]T, bool) {
		var items []T
		for _, part := range splitList(text) {
			item, valid := parse(part)
			if items = append(items, item); !valid {
				return nil, false
			}
		}
		if len(items) == 0 {
			items = ifEmpty
		}
		return items, len(items) > 0
	})
	value.texts = func(s *Spec) []string {
		return []string{strings.ReplaceAll(strings.Trim(fmt.Sprint(*field(s)), "[]"), " ", ",")}
	}
	return value
}

func discard[T any](*Spec) *T { return new(T) }

func text(field func(*Spec) *string) Value {
	return parsed(field, "", func(text string) (string, bool) { return text, true })
}

func path(field func(*Spec) *string) Value {
	return parsed(field, "a path", func(text string) (string, bool) { return ExpandHome(text), text != "" })
}

// ExpandHome does for a path what a shell would, but does not in --flag=~/x, a preset or the form.
func ExpandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path+"/", "~/") {
		return home + path[1:]
	}
	return path
}

func among[T ~string](choices []string) func(string) (T, bool) {
	return func(text string) (T, bool) { return T(text), slices.Contains(choices, text) }
}

func oneOf[T ~string](choices []string, field func(*Spec) *T) Value {
	return parsed(field, strings.Join(choices, " or "), among[T](choices))
}

func between(low, high int) (wanted string, parse func(string) (int, bool)) {
	return fmt.Sprintf("a whole number from %d to %d", low, high), func(text string) (int, bool) {
		value, err := strconv.Atoi(text)
		return value, err == nil && value >= low && value <= high
	}
}

func whole(low, high int, field func(*Spec) *int) Value {
	wanted, parse := between(low, high)
	return parsed(field, wanted, parse)
}

// Count is a whole number that may be zero, or not given at all.
type Count struct {
	Value int
	Given bool
}

// Or returns the count, or else the fallback.
func (c Count) Or(fallback int) int {
	if c.Given {
		return c.Value
	}
	return fallback
}

func (c Count) String() string {
	if !c.Given {
		return ""
	}
	return strconv.Itoa(c.Value)
}

func count(low, high int, field func(*Spec) *Count) Value {
	wanted, parse := between(low, high)
	return parsed(field, wanted, func(text string) (Count, bool) {
		value, valid := parse(text)
		return Count{value, true}, valid
	})
}

func sizes() Value {
	wanted, parse := between(1, MaxWorlds)
	return list(func(s *Spec) *[]int { return &s.Sizes }, wanted+", or several with commas between", parse)
}

func number(low, high float64, wanted string, field func(*Spec) *float64) Value {
	return parsed(field, wanted, func(text string) (float64, bool) {
		value, err := strconv.ParseFloat(text, 64)
		return value, err == nil && value >= low && value <= high
	})
}

func nonNegative(field func(*Spec) *float64) Value {
	return number(0, math.MaxFloat32, "a number, 0 or more", field)
}

func positive(field func(*Spec) *float64) Value {
	return number(math.SmallestNonzeroFloat32, math.MaxFloat32, "a number above 0", field)
}

func share(field func(*Spec) *float64) Value { return number(0, 1, "a number from 0 to 1", field) }

func boolean(field func(*Spec) *bool) Value {
	return parsed(field, "true or false", func(text string) (bool, bool) {
		value, err := strconv.ParseBool(text)
		return value, err == nil
	})
}

// duration takes a bare number as seconds.
func duration(field func(*Spec) *time.Duration) Value {
	return parsed(field, "a positive time, such as 10s, 500ms or 2m", func(text string) (time.Duration, bool) {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		value, err := time.ParseDuration(text)
		return value, err == nil && value > 0
	})
}

func repeated(field func(*Spec) *[]string) Value {
	return Value{
		Set: func(s *Spec, text string) error {
			if strings.TrimSpace(text) == "" {
				return errors.New("must not be empty")
			}
			*field(s) = append(slices.Clip(*field(s)), text)
			return nil
		},
		texts: func(s *Spec) []string { return *field(s) },
		words: func(s *Spec) []string { return *field(s) },
	}
}
