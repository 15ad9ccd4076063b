package cli

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/simbench/simbench/cudasim/device"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"simbench": func() { os.Exit(Main(os.Args[1:], os.Stdout, os.Stderr)) }, "save-presets": savePresets})
}

func TestCommands(t *testing.T) {
	cache, err := device.DefaultCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	shared, err := filepath.Abs(cmp.Or(os.Getenv("SIMBENCH_SHARED"), "../../../shared"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: os.Getenv("SIMBENCH_UPDATE_GOLDEN") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SIMBENCH_CACHE", cache)
			env.Setenv("CUDA_VISIBLE_DEVICES", "") // the same results with and without a GPU
			env.Setenv("SIMBENCH_SHARED", shared)
			env.Setenv("SIMBENCH_PYTHON", os.Getenv("SIMBENCH_PYTHON"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"copy": copyFolder, "exits": exits, "find": find, "shape": shape},
		// A condition is python, cuda, mounts, or the name of something in the shared folder.
		Condition: func(condition string) (bool, error) {
			if condition == "python" {
				return os.Getenv("SIMBENCH_PYTHON") != "", nil
			}
			if condition == "mounts" {
				return exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "none", os.TempDir()).Run() == nil, nil
			}
			if condition == "cuda" {
				return hasSystemCUDA(), nil
			}
			_, err := os.Stat(filepath.Join(shared, condition))
			return err == nil, nil
		},
	})
}

// exits CODE PROGRAM ARGS... runs a program and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// copy FOLDER TO copies a folder of the repository.
func copyFolder(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(filepath.Join("..", "..", args[0]))))
}

// find VARIABLE PATTERN names the one file that matches. With ! there must be none.
func find(ts *testscript.TestScript, negated bool, args []string) {
	files, err := filepath.Glob(ts.MkAbs(args[1]))
	ts.Check(err)
	if negated && len(files) > 0 || !negated && len(files) != 1 {
		ts.Fatalf("%s matches %q", args[1], files)
	}
	ts.Setenv(args[0], slices.Concat(files, []string{""})[0])
}

// hasSystemCUDA reports whether a driver or a toolkit is installed where no variable can hide it.
func hasSystemCUDA() bool {
	known, _ := exec.Command("/sbin/ldconfig", "-p").Output()
	_, err := os.Stat("/usr/local/cuda")
	return err == nil || regexp.MustCompile(`lib(cuda|nvrtc|cublas)\.so`).Match(known)
}
