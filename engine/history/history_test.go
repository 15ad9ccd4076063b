package history

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, dir string, files map[string]string) {
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
}

func read(t testing.TB, file string) string {
	text, err := os.ReadFile(file)
	must(t, err)
	return string(text)
}

func scan(t testing.TB, s *Scanner, dir string) (all []*Entry) {
	must(t, s.Scan(context.Background(), dir, func(entries []*Entry, _ int) { all = entries }))
	return all
}

func runCartpole(t testing.TB, dir string, formatters string) (presets.Spec, []string) {
	spec, err := presets.ParseCommand("simbench benchmark runtime --task=Isaac-Cartpole-Direct --num_envs=4 --num_steps=3 --benchmark_formatter=" + formatters + " env.decimation=3")
	must(t, err)
	spec.OutputPath = dir
	result, err := engine.Run(context.Background(), spec, nil)
	must(t, err)
	return spec, result.Files
}

func TestDamagedFilesAreListedAndHideNoOthers(t *testing.T) {
	dir, theirs := t.TempDir(), read(t, "testdata/isaac_startup.json")
	const stem = "benchmark_startup_A_2026-01-05_10-00-00"
	write(t, dir, map[string]string{
		stem + "_schema.json": theirs, stem + "_summary.json": `[{"phase_name"`,
		"renamed.JSON": "\ufeff" + strings.ReplaceAll(theirs, "\n", "\r\n"), "package.json": `{"name": "no result"}`,
		"benchmark_empty.json": "", "benchmark_other.json": "{}", "benchmark_old.json": strings.Replace(theirs, `"1.3"`, `"0.1"`, 1),
		"series_a/report.json": "{}", "series_b.partial/baseline/001/benchmark_x.json": theirs, "sweep_cut.json": `{"points": [`,
		"older/benchmark_y.json": theirs, "source/main.go": "",
	})
	var scanner Scanner
	statuses := func() map[string]string {
		found := map[string]string{}
		for _, e := range scan(t, &scanner, dir) {
			found[strings.TrimPrefix(e.Path, dir+"/")] = e.Status
		}
		return found
	}
	want := map[string]string{
		stem + "_schema.json": "completed", stem + "_summary.json": Damaged, "renamed.JSON": "completed",
		"benchmark_empty.json": Damaged, "benchmark_other.json": Damaged, "benchmark_old.json": Damaged,
		"series_a": Folder, "series_a/report.json": Damaged, "series_b.partial": "unfinished", "sweep_cut.json": Damaged, "older": Folder,
	}
	if got := statuses(); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	write(t, dir, map[string]string{"benchmark_empty.json": theirs})
	must(t, os.Remove(filepath.Join(dir, "renamed.JSON")))
	want["benchmark_empty.json"] = "completed"
	delete(want, "renamed.JSON")
	if got := statuses(); !maps.Equal(got, want) {
		t.Errorf("after a change: got %v, want %v", got, want)
	}
}

func TestARunOfEachFormatterGivesItsCommandBack(t *testing.T) {
	for _, formatter := range []string{"schema", "json", "osmo", "omniperf"} {
		dir := t.TempDir()
		want, _ := runCartpole(t, dir, formatter)
		entries := scan(t, &Scanner{}, dir)
		if len(entries) != 1 {
			t.Fatalf("%s: %d entries", formatter, len(entries))
		}
		got, err := entries[0].Spec()
		if got.OutputPath = dir; err != nil || got.Command() != want.Command() {
			t.Errorf("%s: %v: %s", formatter, err, got.Command())
		}
	}
}

func TestIsaacLabsFunctionsBecomeFlatTrees(t *testing.T) {
	var got []string
	for _, phase := range output.Inspect([]string{"testdata/isaac_startup.json"}).Spans {
		for _, n := range append(phase.Functions(), phase) {
			got = append(got, fmt.Sprint(n.Label, " ", n.Own, " ", n.Cumulative, " ", n.Calls))
		}
	}
	want := []string{"utils.assets:find 3s 5s 2", "env_creation 5s 8s 1", "warp.context:launch 1s 1.25s 40", "first_step 500ms 1.5s 1"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// BenchmarkFiveThousandResults reads runs with the console's two formatters.
func BenchmarkFiveThousandResults(b *testing.B) {
	dir := b.TempDir()
	_, files := runCartpole(b, b.TempDir(), "schema,summary")
	for range 5000 {
		stem := filepath.Base(output.NewStem("", "benchmark_runtime", "task", time.Now()))
		write(b, dir, map[string]string{stem + "_schema.json": read(b, files[0]), stem + "_summary.json": read(b, files[1])})
	}
	for b.Loop() {
		start, first := time.Now(), time.Duration(0)
		must(b, new(Scanner).Scan(b.Context(), dir, func([]*Entry, int) {
			if first == 0 {
				first = time.Since(start)
			}
		}))
		b.ReportMetric(first.Seconds(), "s-to-first-rows")
	}
}
