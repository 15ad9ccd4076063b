package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/simbench/simbench/engine/override"
	"github.com/simbench/simbench/output"
)

// diagnose makes the reports that were asked for.
func (j testspeedJob) diagnose(r *rollout, c *census) (d output.Diagnostics) {
	if j.spec.MeasureAlloc {
		d.Contacts, d.Rows = c.buckets(c.contacts), c.buckets(c.rows)
	}
	if j.spec.MeasureSolver {
		d.Iterations = c.buckets(c.iterations)
	}
	if j.spec.Memory {
		if d.Memory = r.BytesByArray(); r.renderer != nil {
			d.Memory["data.renderer"] = r.rendererBytes()
		}
	}
	if m := j.model; j.spec.Info {
		d.Sizes = map[string]int{}
		for name, value := range m.Arrays() {
			if size, isNumber := value.(float64); isNumber && strings.HasPrefix(name, "n") {
				d.Sizes[name] = int(size)
			}
		}
		d.Options, d.Pairs = override.Values(m.Option), map[string]int{"total": 0}
		for types, count := range r.Plan.PairsByType() {
			d.Pairs[fmt.Sprint(types[0], "-", types[1])], d.Pairs["total"] = count, d.Pairs["total"]+count
		}
	}
	return d
}

// trace runs the scene again in the instrumented build, so that the marks cost the rate nothing.
func (j testspeedJob) trace(ctx context.Context, s *session, speed *output.Testspeed) (err error) {
	s.events.post(Building)
	r, err := j.openRollout(ctx, s.device, true)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.close()) }()
	tracer, err := r.NewTracer()
	if err != nil {
		return err
	}
	var taken time.Time
	take := func() error {
		shares, err := tracer.Shares()
		nanoseconds := float64(r.times.total) / float64(r.Count) / float64(r.times.count())
		for path := range shares {
			shares[path] *= nanoseconds
		}
		speed.Trace, taken = shares, time.Now()
		s.progress.traced(shares)
		return err
	}
	stopped := r.unroll(ctx, s, Tracing, j.steps, func() error {
		if time.Since(taken) < livePause {
			return nil
		}
		return take()
	})
	if speed.Extra.Set("event_trace", output.TraceMethod); stopped != nil {
		j.warn(speed.Extra, s.events, fmt.Sprintf("the event trace covers only %d steps", r.times.count()))
	}
	return errors.Join(stopped, take())
}
