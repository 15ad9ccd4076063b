package output

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"text/tabwriter"
)

var (
	trailingSpace     = regexp.MustCompile(`(?m) +$`)
	specialInMarkdown = regexp.MustCompile("[\\\\`*_\\[\\]<>|&#~]")
)

// OneLine is Printable without line breaks.
func OneLine(text string) string { return strings.ReplaceAll(Printable(text), "\n", " ") }

func eachCell(row []string, convert func(string) string) []string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = convert(cell)
	}
	return cells
}

// Columns aligns rows of text.
func Columns(rows [][]string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(table, strings.Join(eachCell(row, OneLine), "\t")) // a Builder takes everything
	}
	_ = table.Flush()
	return trailingSpace.ReplaceAllString(text.String(), "")
}

// MarkdownText keeps text from being read as markup.
func MarkdownText(text string) string {
	return specialInMarkdown.ReplaceAllString(OneLine(text), `\$0`)
}

// MarkdownTable takes its first row as the heading.
func MarkdownTable(rows [][]string) string {
	var text strings.Builder
	for i, row := range rows {
		if text.WriteString("| " + strings.Join(eachCell(row, MarkdownText), " | ") + " |\n"); i == 0 {
			text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return text.String()
}

// CSV quotes the texts that a spreadsheet would run as formulas.
func CSV(rows [][]string) (string, error) {
	inert := func(cell string) string {
		cell = OneLine(cell)
		if _, err := strconv.ParseFloat(cell, 64); err != nil && strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
			return "'" + cell
		}
		return cell
	}
	safe := make([][]string, len(rows))
	for i, row := range rows {
		safe[i] = eachCell(row, inert)
	}
	var text strings.Builder
	err := csv.NewWriter(&text).WriteAll(safe)
	return text.String(), err
}
