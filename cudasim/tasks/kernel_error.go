package tasks

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/simbench/simbench/cudasim/mjcf"
)

// KernelError is a fault in a custom task's kernel, or in what its definition says of it.
type KernelError struct{ error }

func (e KernelError) Unwrap() error { return e.error }

func (f *folder) fault(file string, line int, format string, args ...any) error {
	return KernelError{mjcf.Source{File: f.file(file), Line: line}.Errorf(format, args...)}
}

var (
	// GCC and Clang write "a.cuh:3:7: error: ...", and NVRTC "a.cuh(3): error: ...".
	diagnostic = regexp.MustCompile(`^(?:\./)?([^:(]+)[:(](\d+)(?::\d+|\))?: (.*)`)
	errorText  = regexp.MustCompile(`^(?:fatal |catastrophic )?error[^:]*: (.*)`)
	// instantiation is how NVRTC says where a template was used.
	instantiation = regexp.MustCompile(` at line (\d+) of (.+)$`)
)

// logLine is a line of a compiler's log. Its file is empty if it names no place.
type logLine struct {
	file    string
	line    int
	text    string
	isError bool
}

func parseLogLine(text string) (l logLine) {
	var number string
	if m := diagnostic.FindStringSubmatch(text); m != nil {
		l.file, number, l.text = m[1], m[2], m[3]
	} else if m := instantiation.FindStringSubmatch(text); m != nil {
		l.file, number = m[2], m[1]
	}
	l.line, _ = strconv.Atoi(number)
	if m := errorText.FindStringSubmatch(l.text); m != nil {
		l.text, l.isError = m[1], true
	}
	return l
}

// explain cuts a compiler's log down to its first error, since the others mostly follow from it.
// An error inside the engine's files is put at the user's line that led there, if the log names one.
func (f *folder) explain(err error, kernel string) error {
	var first, blamed logLine
	for text := range strings.Lines(err.Error()) {
		l := parseLogLine(strings.TrimSpace(text))
		if l.isError && first.isError {
			break
		}
		if l.isError {
			first = l
		}
		// GCC names the user's line before the error, and the other compilers after it.
		leadsThere := first.isError || strings.Contains(l.text, "from here")
		if _, own := f.kernels[l.file]; own && leadsThere && (l.isError || blamed.file == "") && !strings.HasPrefix(l.text, "warning") {
			blamed = l
		}
	}
	switch {
	case !first.isError:
		return err
	case first == blamed:
		return f.fault(first.file, first.line, "%s", first.text)
	case first.file == settingsHeader:
		return f.fault(definitionFile, 0, "a setting has a name that is taken; rename it: %s", first.text)
	default:
		return f.fault(cmp.Or(blamed.file, kernel), blamed.line, "%s (in the engine's %s)", first.text, first.file)
	}
}
