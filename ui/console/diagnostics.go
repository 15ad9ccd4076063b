package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/ui/console/widget"
)

// diagnosticRows lays out testspeed's trace and reports: side by side where there is room.
func diagnosticRows(area widget.Area, trace output.EventTrace, instrumented bool, reports output.Diagnostics) (rows []row) {
	var panes []pane
	if len(trace) > 0 {
		panes = append(panes, tracePane(trace, instrumented))
	}
	if sections := reports.Sections(); len(sections) > 0 {
		panes = append(panes, textPane("Reports", 1, func(width int) []string { return sectionLines(sections, width) }))
	}
	if len(panes) > 0 && roomy(area) {
		return []row{{min(max(len(trace)+3, 14), area.H/2), 5, panes}}
	}
	for _, p := range panes {
		rows = append(rows, row{area.H / 2, 5, []pane{p}})
	}
	return rows
}

func tracePane(trace output.EventTrace, instrumented bool) pane {
	return pane{name: "Event trace", weight: 1, draw: func(frame *widget.Box, inside widget.Area) []string {
		const labelWidth, timeWidth, shareWidth = 32, 10, 7
		if frame.Note = widget.Faint("per world step"); instrumented {
			frame.Note = widget.Faint("per world step, instrumented build")
		}
		var lines []string
		for _, stage := range trace.Tree() {
			label := widget.Left(strings.Repeat("  ", stage.Depth)+widget.Safe(stage.Name), labelWidth)
			figures := widget.Right(output.Seconds(stage.Nanoseconds/1e9), timeWidth) + widget.Right(fmt.Sprintf("%.1f%%", 100*stage.Share), shareWidth)
			lines = append(lines, label+figures+" "+widget.Cyan(widget.Bar(stage.Share, inside.W-labelWidth-timeWidth-shareWidth-1)))
		}
		return lines
	}}
}

// sectionLines sets tables side by side, as many as fit.
func sectionLines(sections []output.Section, width int) (lines []string) {
	const gap = 4
	var band [][]string
	var widths []int
	used, height := 0, 0
	flush := func() {
		for i := range band {
			band[i] = widget.Area{W: widths[i], H: height}.Fill(band[i])
		}
		lines, band, widths, used, height = append(lines, widget.Beside(band...)...), nil, nil, 0, 0
	}
	for _, section := range sections {
		block := tableLines(section.Rows)
		block[0] = widget.Bold(section.Title)
		needed := widget.Width(slices.MaxFunc(block, func(a, b string) int { return widget.Width(a) - widget.Width(b) }))
		if used > 0 && used+needed > width {
			flush()
			lines = append(lines, "")
		}
		taken := min(needed+gap, width-used)
		band, widths, used, height = append(band, block), append(widths, taken), used+taken, max(height, len(block))
	}
	flush()
	return lines
}
