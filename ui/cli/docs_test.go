package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/simbench/simbench/presets"
)

const repository = "../.."

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	mention     = regexp.MustCompile("`((?:simbench|make) [^`]+)`")
	unfenced    = regexp.MustCompile(`(?m)^\s{4,}(bin/)?simbench .*`)
	afterWords  = regexp.MustCompile(` +[#|] .*`) // a comment, or the rest of a pipeline
	link        = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func textOf(file string) string  { return string(must(os.ReadFile(file))) }
func proseOf(page string) string { return fencedBlock.ReplaceAllString(textOf(page), "") }

func eachPage(t *testing.T, test func(t *testing.T, page string)) {
	for _, page := range slices.Concat(must(filepath.Glob(repository+"/*.md")), must(filepath.Glob(repository+"/docs/*.md"))) {
		t.Run(filepath.Base(page), func(t *testing.T) { test(t, page) })
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	eachPage(t, func(t *testing.T, page string) {
		for _, m := range link.FindAllStringSubmatch(proseOf(page), -1) {
			target, anchor := page, m[2]
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Error(err)
			} else if anchor != "" && !slices.Contains(anchorsOf(target), anchor) {
				t.Errorf("%s has no heading #%s", target, anchor)
			}
		}
	})
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(page string) (anchors []string) {
	for _, m := range heading.FindAllStringSubmatch(proseOf(page), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return anchors
}

// The commands in a page's sh blocks run in order, shrunk, in a folder of their own. They run on the
// CPU, or with SIMBENCH_GPU_ONLY on the GPU. Those that need something else, and those that the prose
// mentions, are only parsed.
func TestTheManualsCommandsRun(t *testing.T) {
	eachPage(t, func(t *testing.T, page string) {
		t.Parallel()
		r := reader{T: t, page: page, dir: filepath.Join(t.TempDir(), "work"), onGPU: os.Getenv("SIMBENCH_GPU_ONLY") != ""}
		r.check(os.Mkdir(r.dir, 0o700))
		if line := unfenced.FindString(proseOf(page)); line != "" {
			t.Errorf("put this in an sh block: %s", line)
		}
		for _, m := range mention.FindAllStringSubmatch(proseOf(page), -1) {
			r.follow(m[1], false)
		}
		for _, block := range r.blocks("sh") {
			for line := range strings.Lines(strings.ReplaceAll(block, "\\\n", "")) {
				r.follow(line, true)
			}
		}
	})
}

// reader tries what a page says.
type reader struct {
	*testing.T
	page, dir string
	onGPU     bool
}

func (r reader) check(err error) {
	if err != nil {
		r.Fatal(err)
	}
}

func (r reader) blocks(language string) (texts []string) {
	for _, m := range fencedBlock.FindAllStringSubmatch(textOf(r.page), -1) {
		if m[1] == language {
			texts = append(texts, m[2])
		}
	}
	return texts
}

func (r reader) follow(line string, runs bool) {
	words, err := shellquote.Split(afterWords.ReplaceAllString(" "+line, ""))
	if r.check(err); len(words) == 0 {
		return
	}
	switch program, args := words[0], words[1:]; program {
	case "simbench", "bin/simbench":
		if !runs || r.lacksMeans(args) {
			r.simbench(append(args, "--help")...)
			return
		}
		for _, arg := range args {
			r.provide(arg)
		}
		r.simbench(r.shrunk(args)...)
	case "make":
		if !regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(args[0]) + `:`).MatchString(textOf(repository + "/Makefile")) {
			r.Errorf("the Makefile has no target %s", args[0])
		}
	case "cd", "conda", "cp", "git", "go", "tar": // these would change the machine
	default:
		r.Errorf("no rule for the command %s", line)
	}
}

// lacksMeans reports whether the command needs another simulator, or a GPU that the test has not.
func (r reader) lacksMeans(args []string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(strings.Join(args, " "), func(c rune) bool { return c == ' ' || c == '=' }), func(word string) bool {
		return presets.IsPeer(word) || strings.HasPrefix(word, "cuda:") && !r.onGPU
	})
}

func (r reader) simbench(args ...string) {
	command := exec.CommandContext(r.Context(), "simbench", args...)
	command.Dir, command.Env = r.dir, append(os.Environ(), "XDG_CONFIG_HOME="+r.dir)
	if !r.onGPU {
		command.Env = append(command.Env, "CUDA_VISIBLE_DEVICES=")
	}
	if text, err := command.CombinedOutput(); err != nil {
		r.Errorf("simbench %s: %v\n%s", shellquote.Join(args...), err, text)
	} else if !slices.Contains(args, "--help") {
		r.Log("ran", shellquote.Join(args...))
	}
}

// shrunk adds flags that take the place of the command's own, which are still parsed.
func (r reader) shrunk(args []string) []string {
	command, _, err := newRoot().Find(must(withPresetsWorkflow(args)))
	r.check(err)
	line := strings.Join(args, " ")
	size, window := "8", " --num_steps=3"
	if regexp.MustCompile(`--(num_envs|nworld)[ =]\d+,`).MatchString(line) {
		size = "4,8"
	}
	if strings.Contains(line, "--duration") {
		window = " --duration=50ms"
	}
	size = " --num_envs=" + size
	flags, isWorkflow := map[presets.Workflow]string{
		presets.Runtime: size + window, presets.Play: size + window, presets.Startup: size,
		presets.Training:       size + " --max_iterations=1 agent.num_steps_per_env=4",
		presets.Microbenchmark: size + " --num_steps=3",
		presets.Testspeed:      strings.Replace(size, "num_envs", "nworld", 1) + " --nstep=3",
	}[presets.Workflow(command.Name())]
	if strings.Contains(line, string(presets.Claim)) {
		flags += " --evidence=screening"
	}
	if isWorkflow && r.onGPU {
		flags += " --device=cuda:0"
	}
	return slices.Concat(args, strings.Fields(flags))
}

// provide makes the file that a word of a command stands for, if it is one that a reader would have.
func (r reader) provide(word string) {
	const builtin = repository + "/cudasim/tasks/builtin/"
	word = strings.TrimPrefix(word, "robot=")
	path := filepath.Join(r.dir, word)
	if _, err := os.Stat(path); err == nil {
		return
	}
	write := func(text string) { r.check(os.WriteFile(path, []byte(text), 0o600)) }
	switch top, _, _ := strings.Cut(word, "/"); {
	case top == "cudasim" || top == "docs":
		r.check(os.Symlink(must(filepath.Abs(filepath.Join(repository, top))), filepath.Join(r.dir, top)))
	case word == "robot.xml":
		write(textOf(builtin + "cartpole.xml"))
	case word == "unitree_g1_mjlab.xml":
		write(regexp.MustCompile(`<geom name="ground"[^>]*>`).ReplaceAllString(textOf(builtin+"g1.xml"), ""))
	case word == "walk.npz":
		r.simbench(r.shrunk([]string{"testspeed", "robot.xml", "--record", word})...)
	case word == "./mine.toml":
		write(r.blocks("toml")[0])
	case word == "../other/bin/simbench":
		r.check(os.MkdirAll(filepath.Dir(path), 0o700))
		r.check(os.Symlink(must(exec.LookPath("simbench")), path))
	case word == "results/before":
		r.simbench(r.shrunk([]string{"benchmark", "runtime", "--task", "Isaac-Cartpole-Direct", "--output_path", word})...)
	case word == "results/after": // the same run, so that no noise is taken for a regression
		r.check(os.CopyFS(path, os.DirFS(filepath.Join(r.dir, "results/before"))))
	}
}
