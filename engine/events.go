package engine

import (
	"sync"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/profiles"
	"github.com/simbench/simbench/profiles/span"
)

// Event is a Notice, an Opened, a Stage, a Live, a Span, a Log, a Part or a Timed.
// Nothing in a result comes from events.
type Event interface{ isEvent() }

// Notice is something that the user should know.
type Notice string

// Opened names the device that the run uses.
type Opened struct {
	Device, Hardware string
	Threads          int // on the CPU device
}

// Stage is what the run has begun to do.
type Stage string

// The stages, in order. Compiling is skipped when the kernels are in the cache.
const (
	Opening   Stage = "opening the device"
	Building  Stage = "building the worlds"
	Compiling Stage = "compiling kernels"
	WarmingUp Stage = "warming up"
	Measuring Stage = "measuring"
	Tracing   Stage = "tracing"
	Sampling  Stage = "sampling frame times"
	Filming   Stage = "filming"
	Saving    Stage = "writing results"
	// Delegating stands for all the stages of another simulator.
	Delegating Stage = "running the other simulator"
)

// Live is a look at the run in progress.
type Live struct {
	// CPUPercent and ResidentGB are those of the run's own processes.
	CPUPercent, ResidentGB profiles.Reading
	Steps                  int64   // of the current stage
	Done                   float64 // the share of the current stage, from 0 to 1
	// FPS covers the steps since the previous look, and is not taken if none ended.
	FPS profiles.Reading
	// Operation is what a microbenchmark is timing. Done then covers all of its operations.
	Operation string
	// Glimpse is the latest, and Frames are those since the previous look.
	Glimpse *Glimpse
	Frames  []Frame
	// Learning is set in training, whose steps are iterations.
	Learning *Learning
	// Trace is the event trace so far.
	Trace    output.EventTrace
	Warnings []string
}

// Learning is training so far.
type Learning struct {
	// The curves run from the start, thinned to at most maxCurvePoints.
	Rewards, EpisodeLengths []float64
	PassMark                float64
	CollectionFPS, StepFPS  float64 // of the latest iteration
}

// Span is the start or the end of a span of a start-up profile. The phases are the outermost.
type Span span.Mark

// Log is a line of another simulator's output.
type Log string

// Part is a run of a series, or a size of a sweep. It is sent when it starts, and again with
// its Outcome when it ends.
type Part struct {
	Label, Outcome string
	Number, Of     int              // 0 for a pilot run
	Value          profiles.Reading // of the metric
}

func (p Part) ended(outcome string, value *float64) Part {
	if p.Outcome = outcome; value != nil {
		p.Value = profiles.Reading{Value: *value, Taken: true}
	}
	return p
}

// Timed is an operation that a microbenchmark has finished.
type Timed struct {
	output.Timing
	Number, Of int
}

func (Timed) isEvent()  {}
func (Span) isEvent()   {}
func (Log) isEvent()    {}
func (Part) isEvent()   {}
func (Notice) isEvent() {}
func (Opened) isEvent() {}
func (Stage) isEvent()  {}
func (Live) isEvent()   {}

// mailbox lets a run post events without ever waiting for their reader.
type mailbox struct {
	mutex      sync.Mutex
	queue      []Event
	noticed    map[Notice]bool
	wake, done chan struct{}
}

// newMailbox returns nil, which drops all events, if there is no reader.
func newMailbox(deliver func(Event)) *mailbox {
	if deliver == nil {
		return nil
	}
	m := &mailbox{noticed: map[Notice]bool{}, wake: make(chan struct{}, 1), done: make(chan struct{})}
	go func() {
		defer close(m.done)
		for range m.wake {
			m.mutex.Lock()
			events := m.queue
			m.queue = nil
			m.mutex.Unlock()
			for _, event := range events {
				deliver(event)
			}
		}
	}()
	return m
}

// post queues an event. A Live replaces one that is still waiting at the end of the queue, and
// a Notice that each run of a series repeats is passed on once.
func (m *mailbox) post(event Event) {
	if m == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if notice, is := event.(Notice); is {
		if m.noticed[notice] {
			return
		}
		m.noticed[notice] = true
	}
	if last := len(m.queue) - 1; last >= 0 && isLive(event) && isLive(m.queue[last]) {
		m.queue = m.queue[:last]
	}
	m.queue = append(m.queue, event)
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

func isLive(event Event) bool {
	_, live := event.(Live)
	return live
}

// close waits until all events are delivered.
func (m *mailbox) close() {
	if m != nil {
		close(m.wake)
		<-m.done
	}
}
