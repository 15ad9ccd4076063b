package presets

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// setter checks an option's text and stores it.
type setter = func(*Spec, string) error

// parsed makes a setter from a parser, and from what the text must be if it fails.
func parsed[T any](field func(*Spec) *T, wanted string, parse func(string) (T, bool)) setter {
	return func(s *Spec, text string) error {
		value, valid := parse(text)
		if !valid {
			return errors.New("must be " + wanted)
		}
		*field(s) = value
		return nil
	}
}

func discard[T any](*Spec) *T { return new(T) }

func text(field func(*Spec) *string) setter {
	return parsed(field, "", func(text string) (string, bool) { return text, true })
}

func nonEmpty(field func(*Spec) *string) setter {
	return parsed(field, "a path", func(text string) (string, bool) { return text, text != "" })
}

func oneOf(choices []string, field func(*Spec) *string) setter {
	return parsed(field, strings.Join(choices, " or "), func(text string) (string, bool) { return text, slices.Contains(choices, text) })
}

func whole(low, high int, field func(*Spec) *int) setter {
	return parsed(field, fmt.Sprintf("a whole number from %d to %d", low, high), func(text string) (int, bool) {
		value, err := strconv.Atoi(text)
		return value, err == nil && value >= low && value <= high
	})
}

func nonNegative(field func(*Spec) *float64) setter {
	return parsed(field, "a number, 0 or more", func(text string) (float64, bool) {
		value, err := strconv.ParseFloat(text, 64)
		return value, err == nil && value >= 0 && value <= math.MaxFloat32
	})
}

func boolean(field func(*Spec) *bool) setter {
	return parsed(field, "true or false", func(text string) (bool, bool) {
		value, err := strconv.ParseBool(text)
		return value, err == nil
	})
}

// setDuration takes a bare number as seconds.
var setDuration = parsed(func(s *Spec) *time.Duration { return &s.Duration }, "a positive time, such as 10s, 500ms or 2m",
	func(text string) (time.Duration, bool) {
		value, err := time.ParseDuration(text)
		if _, notBare := strconv.ParseFloat(text, 64); notBare == nil {
			value, err = time.ParseDuration(text + "s")
		}
		return value, err == nil && value > 0
	})

var formatters = []string{"schema", "summary"}

var setFormatters = parsed(func(s *Spec) *[]string { return &s.Formatters }, "one or more of "+strings.Join(formatters, ", "),
	func(text string) ([]string, bool) {
		names := splitList(text)
		return names, len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(formatters, name) })
	})

func override(key string) setter {
	return func(s *Spec, text string) error { return s.Override(key + "=" + text) }
}

func settings(s *Spec, text string) error {
	for argument := range strings.FieldsSeq(text) {
		if err := s.Override(argument); err != nil {
			return err
		}
	}
	return nil
}
