package mjcf

import "fmt"

// Source is where an element was written.
type Source struct {
	File string
	Line int
}

// Errorf returns an *Error at this place.
func (s Source) Errorf(format string, args ...any) error {
	return &Error{s, fmt.Sprintf(format, args...)}
}

// Error is a fault in a model, or a feature that is not supported.
type Error struct {
	Source
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}
