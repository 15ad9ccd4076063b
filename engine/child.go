package engine

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/engine/external"
	"github.com/simbench/simbench/presets"
)

// A child is given an ordinary command line, so that any simbench binary can be one. This
// variable adds a link, and asks for its events as lines of JSON on descriptor 3.
const linkVariable = "SIMBENCH_PARENT"

// link is what a child knows of the simbench that started it.
type link struct {
	// Level is that of the series that the run is part of.
	Level presets.Level
	// HeldGPUs has a UUID for each context that an ancestor holds, which is no other user's.
	HeldGPUs []string
	// DriverWatched is set if an ancestor's monitors hold the driver open.
	DriverWatched bool
	// StartedAt, by span.Now, asks the child to profile its own start-up.
	StartedAt time.Duration
	// Cache is the kernel cache for that profile, if not the user's.
	Cache string
	// WantsResult asks the child to conclude with its result.
	WantsResult bool

	channel *json.Encoder
}

// parent returns this process's link, which is empty unless simbench started it.
var parent = sync.OnceValue(func() (l link) {
	if json.Unmarshal([]byte(os.Getenv(linkVariable)), &l) != nil {
		return link{}
	}
	// Neither the variable nor the descriptor is for our own children.
	const descriptor = 3
	_ = os.Unsetenv(linkVariable)
	syscall.CloseOnExec(descriptor)
	l.channel = json.NewEncoder(os.NewFile(descriptor, "events"))
	return l
})

// concluded is the last event of a child whose parent wants more than its files.
type concluded struct{ Result *Result }

func (concluded) isEvent() {}

// envelope carries one event between processes.
type envelope struct {
	Notice    *Notice    `json:",omitempty"`
	Opened    *Opened    `json:",omitempty"`
	Stage     *Stage     `json:",omitempty"`
	Live      *Live      `json:",omitempty"`
	Span      *Span      `json:",omitempty"`
	Timed     *Timed     `json:",omitempty"`
	Concluded *concluded `json:",omitempty"`
}

func as[T Event](event Event) *T {
	if typed, ok := event.(T); ok {
		return &typed
	}
	return nil
}

func (l link) send(event Event) {
	// A parent that has gone takes this process with it.
	_ = l.channel.Encode(envelope{as[Notice](event), as[Opened](event), as[Stage](event), as[Live](event), as[Span](event), as[Timed](event), as[concluded](event)})
}

func unpack[T Event](event *T, deliver func(Event)) {
	if event != nil {
		deliver(*event)
	}
}

func receive(line string, deliver func(Event)) {
	var e envelope
	if json.Unmarshal([]byte(line), &e) != nil {
		return // from another version
	}
	unpack(e.Notice, deliver)
	unpack(e.Opened, deliver)
	unpack(e.Stage, deliver)
	unpack(e.Live, deliver)
	unpack(e.Span, deliver)
	unpack(e.Timed, deliver)
	unpack(e.Concluded, deliver)
}

// ownBinary stays this very program even if its file is rebuilt during a series.
const ownBinary = "/proc/self/exe"

var (
	restartable       atomic.Bool
	errNotRestartable = InputError{errors.New("this run starts the program again, so its main must call cli.ServeChild")}
)

// Restartable declares that this program obeys simbench's command line when it is started as its own
// child, and reports whether it has been. Package cli calls it.
func Restartable() (isChild bool) {
	restartable.Store(true)
	return parent().channel != nil
}

// runChild runs a spec in a fresh process of a simbench binary.
func runChild(ctx context.Context, binary string, spec presets.Spec, l link, deliver func(Event)) error {
	if binary == ownBinary && !restartable.Load() {
		return errNotRestartable
	}
	l.HeldGPUs, l.DriverWatched = slices.Concat(parent().HeldGPUs, device.HeldGPUs()), driverIsWatched()
	linkText, err := json.Marshal(l)
	if err != nil {
		return err
	}
	name := binary
	if binary == ownBinary {
		name = "simbench"
	}
	var steps int64
	err = external.Process{
		Path: binary, Args: append([]string{name}, spec.Args()...), Env: []string{linkVariable + "=" + string(linkText)}, WithChannel: true,
		OnLine: func(stream external.Stream, line string) (progressed bool) {
			if stream == external.Channel {
				receive(line, func(event Event) {
					// Looks keep coming while a kernel hangs.
					live, isLive := event.(Live)
					progressed, steps = !isLive || live.Steps != steps, live.Steps
					deliver(event)
				})
			}
			return progressed
		},
	}.Run(ctx)
	return childsError(err)
}

// childsError passes on a child's own message, and whether it was about the input.
func childsError(err error) error {
	exit, ok := errors.AsType[*external.ExitError](err)
	if !ok {
		return err
	}
	// Its last message may have several lines.
	messages := strings.Split("\n"+strings.Join(exit.Complaint, "\n"), "\nsimbench: ")
	message, isOurs := messages[len(messages)-1], len(messages) > 1
	const badInput = 2
	switch {
	case isOurs && exit.Code == badInput:
		return InputError{errors.New(message)}
	case isOurs && exit.Code > 0:
		return errors.New(message)
	default:
		return err
	}
}
