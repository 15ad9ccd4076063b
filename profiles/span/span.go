// Package span times named stretches of start-up.
//
// It records only in a process that called Listen, and follows one line of work at a time. In
// any other process a span is one atomic load.
package span

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// Now reads the monotonic clock, which all processes share.
func Now() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // cannot fail for this clock
	return time.Duration(now.Nano())
}

// Loaded is when the process was loaded and Go began to initialise its packages.
var Loaded = Now()

// Mark is the start of a span, or the end of the innermost one if Label is empty.
type Mark struct {
	Label string
	At    time.Duration // by Now
}

var listener atomic.Pointer[func(Mark)]

// Listen sends all later marks to use, until stop is called.
func Listen(use func(Mark)) (stop func()) {
	listener.Store(&use)
	return func() { listener.Store(nil) }
}

// Span is a stretch that has begun.
type Span struct{ use *func(Mark) }

// Begin starts a span, labelled owner:function. The owner is one of our packages, such as
// cudasim.mjcf, or an outside library, such as libcuda.
func Begin(owner, function string) Span {
	use := listener.Load()
	if use != nil {
		(*use)(Mark{owner + ":" + function, Now()})
	}
	return Span{use}
}

// End ends the span.
func (s Span) End() {
	if s.use != nil {
		(*s.use)(Mark{At: Now()})
	}
}
