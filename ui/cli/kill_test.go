package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"image/gif"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"codeberg.org/sbinet/npyio/npz"

	"github.com/simbench/simbench/cudasim/learn"
	"github.com/simbench/simbench/engine/history"
	"github.com/simbench/simbench/presets"
)

var kills = flag.Int("kills", 16, "how many processes TestKillsLeaveOnlyWholeFiles kills")

// savePresets stands for the console, which alone saves them.
func savePresets() {
	spec := presets.New(presets.Runtime)
	for spec.Seed = range 50 {
		if err := spec.Save("saved"); err != nil {
			panic(err)
		}
	}
}

const victimTask = " --task Isaac-Cartpole-Direct --num_envs 16 --output_path results"

// A victim is a command, and a pattern for the folders where it writes.
var victims = []struct{ line, folders string }{
	{"simbench benchmark runtime --num_steps 50 --benchmark_formatter schema,osmo" + victimTask, "results"},
	{"simbench benchmark runtime --num_steps 50 --video --video_length 2" + victimTask, "results/videos"},
	{"simbench benchmark training --rl_library rsl_rl --max_iterations 8 agent.save_interval=1" + victimTask, "logs/*/*/*"},
	{"simbench testspeed ball.xml --nworld 2 --nstep 50 --record path.npz --output_path results", "."},
	{"simbench benchmark runtime --num_steps 50 --evidence screening" + victimTask, "results/*.partial/unfinished/*"},
	{"save-presets", "config/simbench/presets"},
}

// yard is a folder that holds all that its processes write.
type yard struct {
	*testing.T
	dir string
}

func newYard(t *testing.T) yard {
	y := yard{t, t.TempDir()}
	y.must(os.Mkdir(y.path("tmp"), 0o700))
	y.must(os.WriteFile(y.path("ball.xml"), []byte(`<mujoco><worldbody><body><joint/><geom size="0.1"/></body></worldbody></mujoco>`), 0o600))
	return y
}

func (y yard) must(err error) {
	y.Helper()
	if err != nil {
		y.Fatal(err)
	}
}

func (y yard) path(name string) string { return filepath.Join(y.dir, name) }

// start returns a process, and a function that waits for it to succeed or be killed.
func (y yard) start(line string) (process *os.Process, wait func() (killed bool)) {
	words := strings.Fields(line)
	command := exec.Command(words[0], words[1:]...)
	var complaint bytes.Buffer
	command.Dir, command.Stderr = y.dir, &complaint
	command.Env = append(os.Environ(), "SIMBENCH_CACHE="+y.path("cache"), "XDG_CONFIG_HOME="+y.path("config"), "TMPDIR="+y.path("tmp"))
	y.must(command.Start())
	return command.Process, func() bool {
		if err := command.Wait(); err != nil && !strings.Contains(err.Error(), "killed") {
			y.Fatalf("%s: %v\n%s", line, err, &complaint)
		}
		return !command.ProcessState.Exited()
	}
}

func (y yard) run(line string) time.Duration {
	start := time.Now()
	_, wait := y.start(line)
	wait()
	return time.Since(start)
}

// readWhole reads a file as its users would. A TensorBoard log has a checksum for each record.
func readWhole(path string) error {
	data, err := os.ReadFile(path)
	switch filepath.Ext(path) {
	case ".json":
		err = json.Unmarshal(data, new(any))
	case ".pt":
		_, err = learn.LoadCheckpoint(path)
	case ".gif":
		_, err = gif.DecodeAll(bytes.NewReader(data))
	case ".npz":
		_, err = npz.NewReader(bytes.NewReader(data), int64(len(data)))
	case ".toml":
		_, err = presets.Load(path)
	}
	return err
}

// inspect checks each file that is new since whole was last filled, and that none has gone. It
// returns the scratch folders.
func (y yard) inspect(whole map[string]bool) (leftovers []string) {
	lost := len(whole)
	y.must(filepath.WalkDir(y.dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case strings.HasPrefix(entry.Name(), ".simbench-"):
			leftovers = append(leftovers, path)
			return fs.SkipDir
		case entry.IsDir() || filepath.Base(filepath.Dir(path)) == "cache":
		case whole[path]:
			lost--
		default:
			if err := readWhole(path); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			// A series in progress and a replaced file may still change.
			if strings.Contains(path, "_20") && !strings.Contains(path, ".partial") || strings.HasSuffix(path, ".pt") {
				whole[path] = true
			}
		}
		return nil
	}))
	if lost > 0 {
		y.Fatalf("%d files have gone", lost)
	}
	return leftovers
}

func (y yard) history() (all []*history.Entry) {
	y.must(new(history.Scanner).Scan(y.Context(), y.path("results"), func(entries []*history.Entry, _ int) { all = entries }))
	for _, entry := range all {
		y.must(entry.Damaged)
	}
	return all
}

// strike kills a command at the given time, or sooner if a file is being written in the folders.
func (y yard) strike(line string, at time.Duration, folders string) (killed bool) {
	writing := func() []string {
		files, _ := filepath.Glob(filepath.Join(y.dir, folders, ".simbench-*", "*"))
		return files
	}
	stale, deadline := writing(), time.Now().Add(at)
	process, wait := y.start(line)
	var ended atomic.Bool
	defer ended.Store(true)
	go func() {
		for !ended.Load() && time.Now().Before(deadline) && !slices.ContainsFunc(writing(), func(file string) bool { return !slices.Contains(stale, file) }) {
			time.Sleep(100 * time.Microsecond)
		}
		_ = process.Kill() // it may have ended
	}()
	return wait()
}

// withColdCache keeps what work cached and what it left behind, and then fills in the rest.
func (y yard) withColdCache(work func()) {
	cache, aside := y.path("cache"), y.path("tmp/cache")
	y.must(os.Rename(cache, aside))
	work()
	y.must(os.MkdirAll(cache, 0o700))
	entries, err := os.ReadDir(aside)
	for _, entry := range entries {
		_ = os.Link(filepath.Join(aside, entry.Name()), filepath.Join(cache, entry.Name()))
	}
	y.must(errors.Join(err, os.RemoveAll(aside)))
}

func TestKillsLeaveOnlyWholeFiles(t *testing.T) {
	t.Parallel()
	y, random, whole := newYard(t), rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	compilation := y.run(victims[0].line)
	var lifetimes []time.Duration
	for _, v := range victims {
		y.run(v.line)
		lifetimes = append(lifetimes, y.run(v.line))
	}
	killed, midWrite, leftovers, mostLeftovers := 0, 0, []string{}, 0
	// Few moments fall within a write, so some rounds lie in wait for one.
	for turn := 0; killed < *kills; turn++ {
		v, lifetime, share := victims[turn%len(victims)], lifetimes[turn%len(victims)], 1.5*random.Float64()
		strike := func(at time.Duration, folders string) {
			if y.strike(v.line, at, folders) {
				killed++
			}
		}
		switch round := turn / len(victims); {
		case round%4 == 2:
			y.withColdCache(func() { strike(time.Duration(share*float64(compilation)), "cache") })
		case round%2 == 1:
			strike(time.Minute, v.folders)
		default:
			strike(time.Duration(share*float64(lifetime)), "nowhere")
		}
		before := leftovers
		if leftovers = y.inspect(whole); slices.ContainsFunc(leftovers, func(path string) bool { return !slices.Contains(before, path) }) {
			midWrite++
		}
		mostLeftovers = max(mostLeftovers, len(leftovers))
		y.history()
	}
	for _, v := range victims {
		y.run(v.line)
	}
	y.run("simbench benchmark play --rl_library rsl_rl --checkpoint latest --num_steps 5" + victimTask)
	// Only a compilation sweeps the cache and the temporary files.
	y.run("simbench testspeed ball.xml --nworld 2 --nstep 1 opt.iterations=7")
	if leftovers := y.inspect(whole); len(leftovers) > 0 {
		t.Errorf("later runs did not sweep %q", leftovers)
	}
	if slices.ContainsFunc(y.history(), func(entry *history.Entry) bool { return entry.Status == "unfinished" }) {
		t.Error("a series was not resumed")
	}
	t.Logf("%d kills, of which %d left a scratch folder; %d whole files; at most %d scratch folders at a time", killed, midWrite, len(whole), mostLeftovers)
}

func TestProcessesShareAColdCacheAndTheirFolders(t *testing.T) {
	t.Parallel()
	const processes = 3
	y := newYard(t)
	var waits []func() bool
	for range processes {
		_, wait := y.start("simbench benchmark runtime --num_steps 5 --benchmark_formatter schema" + victimTask)
		waits = append(waits, wait)
	}
	for _, wait := range waits {
		wait()
	}
	entries, _ := os.ReadDir(y.path("cache"))
	if leftovers, results := y.inspect(map[string]bool{}), y.history(); len(leftovers) > 0 || len(results) != processes || len(entries) != 1 {
		t.Errorf("%d results, %d cache entries, and the leftovers %q", len(results), len(entries), leftovers)
	}
}
