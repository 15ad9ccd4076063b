package console

import (
	"context"
	"errors"
	"time"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/presets"
)

// runEngine is a variable so that tests can make the engine fail from within.
var runEngine = engine.Run

// outcome is how a run ended.
type outcome struct {
	result *engine.Result
	err    error
}

func (o outcome) failed() bool { return o.err != nil && !errors.Is(o.err, context.Canceled) }

// run is the engine at work in its own goroutine.
type run struct {
	cancel context.CancelFunc
	events chan engine.Event
	ended  outcome // set before events is closed
}

func (a *app) start(spec presets.Spec) {
	if a.run != nil || a.doctor.checking {
		a.warn("One thing runs at a time; wait for it, or stop it on the Run tab.")
		return
	}
	a.unlessUnsaved(a.stacks[runTab], func() { a.launch(spec) })
}

func (a *app) launch(spec presets.Spec) {
	const burst = 1024
	ctx, cancel := context.WithCancel(a.ctx)
	r := &run{cancel: cancel, events: make(chan engine.Event, burst)}
	go func() {
		defer close(r.events)
		defer cancel()
		r.ended.result, r.ended.err = runEngine(ctx, spec, func(event engine.Event) { r.events <- event })
	}()
	board := newDashboard(a, spec)
	a.run, a.form.failure, a.flash = r, nil, nil
	a.show(runTab)
	a.stacks[runTab] = []screen{board}
	a.follow(r, board)
}

// follow takes events in batches, since each message costs a frame.
func (a *app) follow(r *run, board *dashboard) {
	a.background(func() func() {
		first, open := <-r.events
		if !open {
			return func() { a.finish(r, board) }
		}
		time.Sleep(20 * time.Millisecond)
		batch := []engine.Event{first}
		for range len(r.events) {
			if event, open := <-r.events; open {
				batch = append(batch, event)
			}
		}
		return func() {
			for _, event := range batch {
				board.take(event)
			}
			a.follow(r, board)
		}
	})
}

func (a *app) finish(r *run, board *dashboard) {
	a.run = nil
	a.keepFiles(r.ended)
	board.finish(r.ended)
	watched := a.tab == runTab
	switch failed := r.ended.failed(); {
	case failed && watched && (r.ended.result == nil || r.ended.result.Sweep == nil):
		if board.spec.Command() != a.form.spec.Command() {
			a.form.load(board.spec)
		}
		a.form.failure, a.stacks[setupTab] = r.ended.err, []screen{a.form}
		a.show(setupTab)
	case failed && !watched:
		a.warn("The run failed: " + r.ended.err.Error())
	case !watched:
		a.say("The run has ended; its result is on the Run tab")
	}
	if h, is := a.top().(*historyView); is {
		h.refresh()
	}
	a.form.check() // there may be a checkpoint now
}

func (a *app) keepFiles(ended outcome) {
	if ended.result != nil {
		a.files = append(a.files, ended.result.Files...)
	}
}

// abandon waits for a cancelled run, which nobody watches any more, to save.
func (r *run) abandon() outcome {
	for range r.events { //nolint:revive // only draining
	}
	return r.ended
}

// rerun starts a spec that was read from a file, or shows it first if it could do harm.
func (a *app) rerun(spec presets.Spec) {
	if spec.NeedsReview() {
		a.edit(spec)
		a.warn("This set-up comes from a file, and names a program or a file to write. Read it, then press enter.")
		return
	}
	if spec.IsaacLab = presets.ExpandHome(a.form.text("isaaclab")); spec.Workflow == presets.Testspeed {
		spec.IsaacLab = ""
	}
	a.start(spec)
}

func (a *app) edit(spec presets.Spec) {
	a.form.load(spec)
	a.form.preset, a.stacks[setupTab] = "", []screen{a.form}
	a.show(setupTab)
}
