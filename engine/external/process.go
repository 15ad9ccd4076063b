// Package external runs other programs as child processes: Isaac Lab, mjwarp-testspeed, and
// fresh copies of simbench.
package external

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"
)

// grace is how long an interrupted child may take to save its work, before it is killed.
const grace = 10 * time.Second

// Stream is where a line of a child's output came from.
type Stream int

// The streams. Channel is an extra pipe, the child's descriptor 3.
const (
	Stdout Stream = iota
	Stderr
	Channel
)

// Process is a program to run.
type Process struct {
	Path string
	Args []string // with the program's name first
	Env  []string // added to ours
	// WithChannel gives the child the extra pipe.
	WithChannel bool
	// OnStart is given the id of the child's process group. It may be nil.
	OnStart func(group int)
	// OnLine is given each line of output, one call at a time, and reports whether it shows progress.
	OnLine func(Stream, string) bool
}

// ExitError is a child's failure.
type ExitError struct {
	Program string
	Code    int // -1 if a signal ended it
	Status  string
	// Complaint is the last lines that it wrote to Stderr, or else to Stdout.
	Complaint []string
}

func (e *ExitError) Error() string {
	message := fmt.Sprintf("%s failed (%s)", e.Program, e.Status)
	for _, line := range e.Complaint {
		message += "\n  " + line
	}
	return message
}

// Run waits for the process. Cancelling, or the end of Patience, interrupts its whole process
// group, and no member of that group outlives Run.
func (p Process) Run(ctx context.Context) error {
	patience, err := Patience()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var dog watchdog
	go dog.watch(ctx, p.Args[0], patience, cancel)

	// The kernel sends Pdeathsig when the thread that started the child ends, so it must stay.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	command := exec.CommandContext(ctx, p.Path)
	command.Args, command.Env = p.Args, append(os.Environ(), p.Env...)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGINT) }
	command.WaitDelay = min(grace, patience)

	output := output{onLine: func(stream Stream, line string) {
		if p.OnLine(stream, line) {
			dog.feed()
		}
	}}
	defer output.close()
	command.Stdout, command.Stderr = output.pipe(Stdout), output.pipe(Stderr)
	if p.WithChannel {
		command.ExtraFiles = []*os.File{output.pipe(Channel)}
	}
	if output.err != nil {
		return output.err
	}
	if err := command.Start(); err != nil {
		return err
	}
	if p.OnStart != nil {
		p.OnStart(command.Process.Pid)
	}
	err = command.Wait()
	_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // usually none are left
	output.close()
	if cause := context.Cause(ctx); cause != nil {
		if hung, is := errors.AsType[hangError](cause); is {
			return hung
		}
		return ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &ExitError{p.Args[0], exit.ExitCode(), exit.String(), output.complaint()}
	}
	return err
}

// output reads a child's pipes, and keeps the last lines of each.
type output struct {
	onLine           func(Stream, string)
	mutex            sync.Mutex
	readers          sync.WaitGroup
	reading, writing []*os.File
	tails            [Channel + 1][]string
	err              error
}

func (o *output) pipe(stream Stream) *os.File {
	r, w, err := os.Pipe()
	if err != nil {
		o.err = err
		return nil
	}
	o.reading, o.writing = append(o.reading, r), append(o.writing, w)
	o.readers.Go(func() {
		const longestLine, keptLines = 16 << 20, 5
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, longestLine)
		lines.Split(scanLinesOrReturns)
		for lines.Scan() {
			if line := lines.Text(); line != "" {
				o.mutex.Lock()
				tail := &o.tails[stream]
				*tail = append((*tail)[max(0, len(*tail)-keptLines+1):], line)
				o.onLine(stream, line)
				o.mutex.Unlock()
			}
		}
		_, _ = io.Copy(io.Discard, r) // after an overlong line, the child must still not block
	})
	return w
}

// scanLinesOrReturns also ends a line at the carriage return with which progress bars redraw.
func scanLinesOrReturns(data []byte, atEOF bool) (int, []byte, error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// close drains the pipes. A daemon that left the group may hold them open, so it waits only briefly.
func (o *output) close() {
	for i, w := range o.writing {
		_ = w.Close()
		_ = o.reading[i].SetReadDeadline(time.Now().Add(2 * time.Second))
	}
	o.readers.Wait()
	for _, r := range o.reading {
		_ = r.Close()
	}
	o.reading, o.writing = nil, nil
}

func (o *output) complaint() []string {
	if len(o.tails[Stderr]) > 0 {
		return o.tails[Stderr]
	}
	return o.tails[Stdout]
}
