package console

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/presets"
)

type (
	eventMsg    struct{ engine.Event }
	finishedMsg struct {
		result *engine.Result
		err    error
	}
)

// run is the engine at work in its own goroutine.
type run struct {
	spec     presets.Spec
	cancel   context.CancelFunc
	stopping bool
	events   chan engine.Event
	ended    finishedMsg // set before events is closed
}

func startRun(ctx context.Context, spec presets.Spec) *run {
	ctx, cancel := context.WithCancel(ctx)
	r := &run{spec: spec, cancel: cancel, events: make(chan engine.Event)}
	go func() {
		defer close(r.events)
		defer cancel()
		r.ended.result, r.ended.err = engine.Run(ctx, spec, func(event engine.Event) { r.events <- event })
	}()
	return r
}

// next waits for the run's next message.
func (r *run) next() tea.Msg {
	if event, open := <-r.events; open {
		return eventMsg{event}
	}
	return r.ended
}

func (r *run) stop() {
	r.stopping = true
	r.cancel()
}

// abandon stops a run that nobody watches any more, and waits for it to save.
func (r *run) abandon() finishedMsg {
	r.stop()
	for {
		if ended, done := r.next().(finishedMsg); done {
			return ended
		}
	}
}
