package console

import (
	"context"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"pgregory.net/rapid"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/engine/history"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles"
	"github.com/simbench/simbench/ui/console/widget"
)

const hostile = "a\x1b[2J\a\u202e\r界\tb"

// hostileEntries are real results with control codes in their texts.
func hostileEntries(t *testing.T) (entries []*history.Entry) {
	bundle, err := os.ReadFile("../../engine/history/testdata/isaac_startup.json")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	t.Chdir(dir)
	const inJSON = `a\u001b[2J\u0007\u202e\r界\tb`
	text := strings.NewReplacer("Ant", inJSON, "assets", inJSON, "made-up", inJSON).Replace(string(bundle))
	for name, text := range map[string]string{
		"benchmark_1" + hostile + ".json": text, "benchmark_2.json": strings.Replace(text, "completed", inJSON, 1), "benchmark_3" + hostile + ".json": "{",
		"physx_imu_sensor_1.json": `{"benchmark_info": {"workflow_name": "physx_imu_sensor"}, "` + inJSON + `": {"` + inJSON + `_mean": -1, "b_mean": NaN, "c_mean": 1e300}}`,
		"sweep_1.json":            `{"subject": "` + inJSON + `", "points": [{"size": 1, "value": 0, "warnings": ["` + inJSON + `"]}, {"series": {}}]}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := new(history.Scanner).Scan(t.Context(), dir, func(found []*history.Entry, _ int) { entries = found }); err != nil {
		t.Fatal(err)
	}
	return entries
}

func anyEvent(t *rapid.T) engine.Event {
	number := rapid.SampledFrom([]float64{0, 1, -3, 1e-300, 1e30, math.NaN(), math.Inf(1)}).Draw(t, "number")
	reading, curve := profiles.Reading{Value: number, Taken: true}, []float64{1, number}
	limb := engine.Limb{From: [2]float64{number, 1}, To: [2]float64{0, number}, Radius: 0.1}
	return rapid.SampledFrom([]engine.Event{
		engine.Measuring, engine.Compiling, engine.Notice(hostile), engine.Log(hostile), engine.Opened{Hardware: hostile},
		engine.Span{Label: hostile}, engine.Span{At: 5}, engine.Part{Label: "size 1", Number: 1, Of: 2}, engine.Part{Label: "size 1", Outcome: hostile, Value: reading},
		engine.Timed{Timing: output.Timing{Phase: hostile, Completion: output.Series{Mean: number}}},
		engine.Live{
			Operation: hostile,
			FPS:       reading, Done: 0.5, Warnings: []string{hostile}, Glimpse: &engine.Glimpse{P50: 1, Contacts: number},
			Frames: []engine.Frame{{Ground: true, Limbs: []engine.Limb{limb}}}, Learning: &engine.Learning{Rewards: curve, EpisodeLengths: curve},
		},
	}).Draw(t, "event")
}

// Background work is dropped here, so the test plays the engine and the scanner itself.
func TestAnyKeysAndEventsLeaveAScreenThatFitsAndIsSafe(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	entries := hostileEntries(t)
	runEngine = func(context.Context, presets.Spec, func(engine.Event)) (*engine.Result, error) { return nil, nil }
	defer func() { runEngine = engine.Run }()
	keys := []tea.KeyMsg{{Type: tea.KeyRunes, Runes: []rune(hostile), Paste: true}}
	for _, r := range "1234?/abcdefgGmorsSuvwxzA+" {
		keys = append(keys, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
	for _, kind := range []tea.KeyType{
		tea.KeyEnter, tea.KeyEsc, tea.KeyTab, tea.KeySpace, tea.KeyUp, tea.KeyDown, tea.KeyLeft, tea.KeyRight, tea.KeyCtrlN, tea.KeyCtrlO, tea.KeyCtrlF, tea.KeyF1,
	} {
		keys = append(keys, tea.KeyMsg{Type: kind})
	}
	unsafe := regexp.MustCompile(`[\x00-\x09\x0b-\x1f\x{202e}]`)
	rapid.Check(t, func(t *rapid.T) {
		a := newApp(context.Background(), io.Discard, Options{ASCII: rapid.Bool().Draw(t, "ascii")})
		a.Init()
		a.monitor.machine = &engine.Machine{GPUs: []engine.MachineGPU{{Device: "cuda:0", Name: hostile}}}
		a.monitor.gpuLoads = make([]trace, 1)
		a.monitor.take(engine.MachineState{GPUs: []engine.GPUState{{Others: 1, GPUState: profiles.GPUState{Processes: []profiles.GPUProcess{{Name: hostile}}}}}})
		a.history.refresh()
		a.history.all = entries
		a.history.arrange()
		a.width, a.height, a.tab = 80, 24, rapid.IntRange(0, 3).Draw(t, "tab")
		if rapid.Bool().Draw(t, "running") {
			a.launch(presets.New(rapid.SampledFrom(presets.Workflows()).Draw(t, "workflow")))
		}
		for range 60 {
			board, _ := a.stacks[runTab][0].(*dashboard)
			switch choice := rapid.IntRange(0, 9).Draw(t, "choice"); {
			case choice == 9:
				a.Update(tea.WindowSizeMsg{Width: rapid.IntRange(minWidth, 220).Draw(t, "width"), Height: rapid.IntRange(minHeight, 70).Draw(t, "height")})
			case choice == 8:
				a.Update(tea.MouseMsg{X: rapid.IntRange(0, a.width).Draw(t, "x"), Y: rapid.IntRange(0, a.height).Draw(t, "y"), Button: tea.MouseButtonLeft})
			case choice > 5 && a.run != nil:
				board.take(anyEvent(t))
				board.robot.advance()
			default:
				a.Update(rapid.SampledFrom(keys).Draw(t, "key"))
			}
			if a.prompt != nil && regexp.MustCompile("^(Save|Export)").MatchString(a.prompt.question) {
				a.dismissPrompt() // lest a file be written somewhere
			}
			screen := regexp.MustCompile("\x1b\\[[\\d;]*m").ReplaceAllString(a.View(), "")
			lines := strings.Split(screen, "\n")
			tooWide := slices.ContainsFunc(lines, func(line string) bool { return widget.Width(line) > a.width })
			notASCII := a.options.ASCII && strings.ContainsFunc(screen, func(r rune) bool { return r > 127 })
			if len(lines) != a.height || tooWide || notASCII || unsafe.MatchString(screen) {
				t.Fatalf("in %dx%d:\n%s", a.width, a.height, unsafe.ReplaceAllString(screen, "<CONTROL>"))
			}
		}
	})
}
