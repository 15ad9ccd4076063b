package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// console is simbench in a tmux of 200x60 cells, with a set-up in its form.
type console struct {
	dir     string
	process *process.Process
	runs    int
}

func withConsole(flags string, measure func(*console) (float64, error)) (value float64, err error) {
	c := &console{}
	if c.dir, err = os.MkdirTemp("", "simbench-bench-"); err != nil {
		return 0, err
	}
	defer func() {
		_, _ = c.tmux("kill-server")
		err = errors.Join(err, os.RemoveAll(c.dir))
	}()
	spec, specErr := presets.ParseCommand("simbench benchmark runtime --device=cuda:0 " + flags)
	binary, err := filepath.Abs(*simbench)
	if err = errors.Join(specErr, err, spec.Save(filepath.Join(c.dir, "simbench/presets/last.toml"))); err != nil {
		return 0, err
	}
	text, err := c.tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", "-x", "200", "-y", "60", "-c", c.dir, "env", "XDG_CONFIG_HOME="+c.dir, binary)
	pid, _ := strconv.Atoi(strings.TrimSpace(text))
	if c.process = (&process.Process{Pid: int32(pid)}); err != nil {
		return 0, err
	}
	if err := c.await("Ready"); err != nil {
		return 0, err
	}
	return measure(c)
}

func (c *console) tmux(args ...string) (string, error) {
	text, err := run(nil, "tmux", append([]string{"-u", "-f", os.DevNull, "-S", filepath.Join(c.dir, "tmux")}, args...)...)
	return string(text), err
}

func (c *console) await(text string) error {
	for range 100 {
		time.Sleep(200 * time.Millisecond)
		screen, err := c.tmux("capture-pane", "-p")
		if err != nil || strings.Contains(screen, text) {
			return err
		}
		if _, refusal, refused := strings.Cut(screen, "✗ "); refused {
			return errors.New(strings.Join(strings.Fields(refusal), " "))
		}
	}
	return fmt.Errorf("the console never showed %q", text)
}

// runOnce leaves the console alone for as long as the run should take.
func (c *console) runOnce(lasts time.Duration) error {
	key := map[bool]string{true: "Enter", false: "r"}[c.runs == 0]
	c.runs++
	if _, err := c.tmux("send-keys", key); err != nil {
		return err
	}
	time.Sleep(lasts)
	return c.await("Completed")
}

// lostToConsole is the percentage by which the console's rate is below the headless one, over runs
// in fresh processes in the order console, headless, headless, console.
func lostToConsole(task string, more ...string) func() (float64, error) {
	const window = 2 * time.Second
	flags := fmt.Sprint("--task=", task, " --duration=", window, " ", strings.Join(more, " "))
	watched := func() (float64, error) {
		return withConsole(flags, func(c *console) (float64, error) {
			if err := c.runOnce(window + time.Second/2); err != nil {
				return 0, err
			}
			records, _, err := output.Load(c.dir)
			if err != nil {
				return 0, err
			}
			return records[0].Metrics[output.TotalFPS], nil
		})
	}
	headless := benchmark(output.TotalFPS, "runtime", strings.Fields(flags)...)
	return func() (float64, error) {
		var rates [4]float64
		for i, measure := range []func() (float64, error){watched, headless, headless, watched} {
			var err error
			if rates[i], err = measure(); err != nil {
				return 0, err
			}
		}
		return 100 * (1 - (rates[0]+rates[3])/(rates[1]+rates[2])), nil
	}
}

// idleLoad is the percentage of a core that the form takes, with its monitors.
func idleLoad() (float64, error) {
	return withConsole("--task=Isaac-Cartpole-Direct", func(c *console) (float64, error) {
		time.Sleep(time.Second)
		return c.process.Percent(8 * time.Second)
	})
}

// growthOverRuns is the resident memory, in bytes, that 50 runs add after the first 10.
func growthOverRuns() (float64, error) {
	return withConsole("--task=Isaac-Humanoid-Direct --num_steps=10 --warmup_steps=0", func(c *console) (float64, error) {
		var resident []float64
		for range 60 {
			err := c.runOnce(0)
			memory, memoryErr := c.process.MemoryInfo()
			if err = errors.Join(err, memoryErr); err != nil {
				return 0, err
			}
			resident = append(resident, float64(memory.RSS))
		}
		return resident[59] - resident[9], nil
	})
}
