package presets

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	builtinFormatters = []string{"schema", "summary", "json", "osmo", "omniperf"}
	addedFormatters   []string
	formatterName     = regexp.MustCompile(`^[a-z][a-z0-9]*$`)
)

// Formatters lists the formats of a task's results.
func Formatters() []string { return slices.Concat(builtinFormatters, addedFormatters) }

// AddFormatter makes a further name valid.
func AddFormatter(name string) error {
	if !formatterName.MatchString(name) || slices.Contains(Formatters(), name) {
		return fmt.Errorf("a new formatter's name is lower-case letters and digits, and none of %s, unlike %q", strings.Join(Formatters(), ", "), name)
	}
	addedFormatters = append(addedFormatters, name)
	fillOptions()
	return nil
}

// checkFormatters refuses an added one where it cannot serve.
func (s *Spec) checkFormatters() error {
	added := len(slices.DeleteFunc(slices.Clone(s.Formatters), func(name string) bool { return !slices.Contains(addedFormatters, name) }))
	switch {
	case added > 0 && eitherSideOnPeer(s):
		return errors.New("another simulator writes only its own formats")
	case added > 0 && added == len(s.Formatters) && manyRuns(s):
		return errors.New("a series or a sweep reads its runs back, so add the formatter schema")
	}
	return nil
}
