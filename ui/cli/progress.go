package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/bubbles/progress"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/output"
)

// progressLine shows notices, and on a terminal one line that follows the run.
type progressLine struct {
	stderr   io.Writer
	animated bool
	bar      progress.Model
	stage    engine.Stage
	part     string
}

func newProgressLine(stderr io.Writer) *progressLine {
	return &progressLine{stderr: stderr, animated: isTerminal(stderr), bar: progress.New(progress.WithWidth(30), progress.WithSolidFill("6"))}
}

func (p *progressLine) show(event engine.Event) {
	switch event := event.(type) {
	case engine.Notice:
		p.clear()
		say(p.stderr, string(event))
	case engine.Log:
		p.clear()
		_, _ = fmt.Fprintln(p.stderr, output.LogLine(string(event)))
	case engine.Part:
		if p.part = event.Label + ": "; event.Outcome != "" {
			p.clear()
			say(p.stderr, p.part+event.Outcome)
		}
	case engine.Stage:
		p.stage = event
		p.draw(p.part + string(event))
	case engine.Timed:
		if p.part == "" { // a series or a sweep has a line for each run
			p.clear()
			_, _ = fmt.Fprintf(p.stderr, "[%d/%d] [%s] %s... %.2f +/- %.2f us\n", event.Number, event.Of,
				strings.ToUpper(event.Phase), cmp.Or(event.Name, "completion"), 1e6*event.Completion.Mean, 1e6*event.Completion.Std)
		}
	case engine.Live:
		if event.Operation != "" {
			p.draw(fmt.Sprintf("%s%s %s  %s", p.part, p.stage, p.bar.ViewAs(event.Done), event.Operation))
		} else if event.FPS.Taken {
			p.draw(fmt.Sprintf("%s%s %s  %s steps/s", p.part, p.stage, p.bar.ViewAs(event.Done), output.Scaled(event.FPS.Value)))
		}
	}
}

func (p *progressLine) clear() { p.draw("") }

func (p *progressLine) draw(text string) {
	if !p.animated {
		return
	}
	if width, _, err := term.GetSize(int(p.stderr.(*os.File).Fd())); err == nil && width > 0 {
		text = ansi.Truncate(text, width-1, "")
	}
	_, _ = io.WriteString(p.stderr, "\r"+ansi.EraseLineRight+text) // progress is not worth failing for
}
