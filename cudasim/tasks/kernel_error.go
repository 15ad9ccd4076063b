package tasks

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// KernelError is a fault in a custom task's kernel, or in what its definition says of it.
type KernelError struct {
	File    string
	Line    int // or 0
	Message string
}

func (e KernelError) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

var (
	// GCC and Clang write "a.cuh:3:7: error: ...", and NVRTC "a.cuh(3): error: ...".
	diagnostic = regexp.MustCompile(`^(?:\./)?([^:(]+)[:(](\d+)(?::\d+|\))?: (.*)`)
	errorText  = regexp.MustCompile(`^(?:fatal |catastrophic )?error[^:]*: (.*)`)
	// instantiation is how NVRTC says where a template was used.
	instantiation = regexp.MustCompile(` at line (\d+) of (.+)$`)
)

// explain cuts a compiler's log down to its first error, since the others mostly follow from it.
// An error inside the engine's files is put at the user's line that led there, if the log names one.
func (f *folder) explain(err error, kernel string) error {
	first := KernelError{File: f.file(kernel)}
	var file string // of the first error
	for text := range strings.Lines(err.Error()) {
		text = strings.TrimSpace(text)
		var name, line, remark string
		if m := diagnostic.FindStringSubmatch(text); m != nil {
			name, line, remark = m[1], m[2], m[3]
		} else if m := instantiation.FindStringSubmatch(text); m != nil {
			name, line = m[2], m[1]
		}
		message := errorText.FindStringSubmatch(remark)
		if message != nil && file != "" {
			break
		}
		// GCC names the user's line before the error, and the other compilers after it.
		leadsThere := message != nil || first.Line == 0 && (file != "" || strings.Contains(remark, "from here"))
		if _, own := f.kernels[name]; own && leadsThere && !strings.HasPrefix(remark, "warning") {
			first.File = f.file(name)
			first.Line, _ = strconv.Atoi(line)
		}
		if message != nil {
			file, first.Message = name, message[1]
		}
	}
	_, own := f.kernels[file]
	switch {
	case file == "":
		return err
	case file == settingsHeader:
		return KernelError{File: f.file(definitionFile), Message: "a setting has a name that is taken; rename it: " + first.Message}
	case !own:
		first.Message += " (in the engine's " + file + ")"
	}
	return first
}
