package console

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/viewport"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/simbench/simbench/presets"
)

// resultView shows how a run ended, and where its files are.
type resultView struct {
	spec  presets.Spec
	ended finishedMsg
	pager viewport.Model
}

func newResultView(spec presets.Spec, ended finishedMsg) *resultView {
	return &resultView{spec, ended, viewport.New(0, 0)}
}

// playTime is long enough to watch, and for episodes to end.
const playTime = 5 * time.Second

// trained is the checkpoint that the run saved, if it was training.
func (v *resultView) trained() string {
	if r := v.ended.result; r != nil && r.Benchmark != nil && r.Benchmark.Learning != nil && r.Benchmark.Checkpoint.Value != nil {
		return *r.Benchmark.Checkpoint.Value
	}
	return ""
}

func (v *resultView) title() string { return "Result · " + describe(v.spec) }

func (v *resultView) update(msg tea.Msg) (cmd tea.Cmd) {
	if press, isKey := msg.(tea.KeyMsg); isKey {
		switch {
		case key.Matches(press, keyBack):
			return send(backMsg{})
		case key.Matches(press, keyAgain):
			return send(startMsg{v.spec})
		case key.Matches(press, keyPlay) && v.trained() != "":
			return send(startMsg{v.spec.PlayOf(v.trained(), playTime)})
		case key.Matches(press, keyQuit):
			return send(quitMsg{})
		}
	}
	v.pager, cmd = v.pager.Update(msg)
	return cmd
}

func (v *resultView) headline(width int) string {
	switch err := v.ended.err; {
	case err == nil:
		return goodStyle.Bold(true).Render("Completed")
	case !errors.Is(err, context.Canceled):
		return paragraph(errorStyle, "Failed: "+err.Error(), width)
	case v.ended.result == nil:
		return warningStyle.Render("Stopped before any step was measured; nothing was written")
	default:
		return warningStyle.Render("Stopped early; what was measured is saved")
	}
}

func (v *resultView) view(width, height int) string {
	sections := []string{v.headline(width)}
	if result := v.ended.result; result != nil {
		sections = append(sections, paragraph(lipgloss.NewStyle(), strings.TrimRight(result.Details(), "\n"), width))
		if len(result.Files) > 0 {
			files := []string{boldStyle.Render("Files")}
			for _, file := range result.Files {
				if absolute, err := filepath.Abs(file); err == nil {
					file = absolute
				}
				files = append(files, pathLines(file, width))
			}
			sections = append(sections, strings.Join(files, "\n"))
		}
	}
	v.pager.Width, v.pager.Height = width, height
	v.pager.SetContent(strings.Join(sections, "\n\n"))
	return v.pager.View()
}

func (v *resultView) keys() []key.Binding {
	keys := []key.Binding{keyAgain, keyBack}
	if v.trained() != "" {
		keys = append([]key.Binding{keyPlay}, keys...)
	}
	if v.pager.TotalLineCount() > v.pager.Height {
		keys = append(keys, keyScroll)
	}
	return append(keys, keyQuit)
}
