package console

import (
	"errors"
	"slices"
	"strings"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/ui/console/widget"
)

// resultRow puts the files beside the result where there is room, and else below it.
func (d *dashboard) resultRow(area widget.Area) row {
	const leastForOthers = 7
	if !roomy(area) {
		all := func(width int) []string { return slices.Concat(d.resultLines(width), d.fileLines(width, true)) }
		most := area.H
		if len(d.marks) > 0 && d.result().Benchmark != nil { // the tree is the result
			most = leastForOthers
		} else if speed := d.result().Testspeed; speed != nil && len(speed.Trace)+len(speed.Diagnostics.Sections()) > 0 {
			most = area.H / 2
		} else if len(d.timings.all) > 0 {
			most = area.H - d.timings.row(area, "").least
		}
		return textRow(len(all(area.Inside().W)), most, textPane("Result", 1, all))
	}
	files := func(width int) []string { return d.fileLines(width, false) }
	columns := area.Columns(1, 1)
	height := max(len(d.resultLines(columns[0].Inside().W)), len(files(columns[1].Inside().W)))
	return textRow(height, area.H-leastForOthers, textPane("Result", 1, d.resultLines), textPane("Files", 1, files))
}

func (d *dashboard) resultLines(width int) (lines []string) {
	if d.ended.failed() {
		lines = widget.Wrap(widget.Red, d.ended.err.Error(), width)
	}
	if bug, is := errors.AsType[engine.PanicError](d.ended.err); is {
		lines = append(lines, widget.Break(widget.Faint, strings.ReplaceAll(bug.Stack, "\t", "    "), width)...)
	}
	switch result := d.ended.result; {
	case result == nil:
	case result.Series != nil:
		lines = append(lines, reportLines(result.Series, width)...)
	case result.Sweep != nil:
		lines = append(lines, sweepLines(result.Sweep, width)...)
	default:
		details, _, _ := strings.Cut(result.Details(), "\n\n") // trees and reports have their own panes
		lines = append(lines, detailLines(details, width)...)
	}
	for _, notice := range d.notices {
		lines = append(lines, widget.Wrap(widget.Yellow, "! "+notice, width)...)
	}
	return lines
}

// detailLines wraps the values of a closing report beside their labels.
func detailLines(details string, width int) (lines []string) {
	const indent = 26
	for line := range strings.SplitSeq(strings.TrimRight(details, "\n"), "\n") {
		if line[0] != ' ' || len(line) <= indent {
			lines = append(lines, widget.Wrap(widget.Bold, line, width)...)
			continue
		}
		label, paint := strings.TrimSpace(line[:indent+1]), widget.Plain
		if label == "warning" {
			paint = widget.Yellow
		}
		lines = append(lines, widget.Labelled(widget.Faint(label), indent, widget.Wrap(paint, line[indent+1:], width-indent))...)
	}
	return lines
}

func (d *dashboard) fileLines(width int, headed bool) (lines []string) {
	for _, file := range d.result().Files {
		if headed && lines == nil {
			lines = []string{widget.Bold("Files")}
		}
		lines = append(lines, widget.Break(widget.Plain, file, width)...)
	}
	return lines
}
