// Command bench prints simbench's headline figures beside their floors and their peers.
// It runs the real binary, a fresh process for each figure, and takes the median of several.
// Given models, it prints their rates under each solver at three sizes instead.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

var (
	simbench = flag.String("simbench", "bin/simbench", "the binary to measure")
	shared   = flag.String("shared", "../shared", "the folder that holds models/")
	python   = flag.String("python", "python3", "a Python with MuJoCo 3.12")
	only     = flag.String("only", "", "measure just the rows whose names match this regular expression")
	repeats  = flag.Int("repeats", 3, "runs for each figure")
)

func main() {
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil || *repeats < 1 {
		fmt.Fprintln(os.Stderr, "-only takes a regular expression, and -repeats 1 or more")
		os.Exit(2)
	}
	if flag.NArg() > 0 {
		if err := survey(flag.Args()); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	// Each row is printed as it lands, so that a run which is cut short loses nothing.
	show("Work\tsimbench\tFloor\tTarget\tPeer\tRatio\t")
	for _, r := range rows() {
		if wanted.MatchString(r.name) {
			show(r.line())
		}
	}
}

func show(line string) {
	c := strings.SplitN(line, "\t", 7)
	fmt.Printf("%-46s %-9s %-9s %-9s %-8s %-6s %s\n", c[0], c[1], c[2], c[3], c[4], c[5], strings.TrimRight(c[6], " "))
}

func (r row) line() string {
	stated := func(x float64) string {
		if x == 0 {
			return "-"
		}
		return r.format(x)
	}
	figures := strings.Join([]string{stated(r.floor), stated(r.target), stated(r.peer.figure)}, "\t")
	var values []float64
	for range *repeats {
		value, err := r.measure()
		if err != nil {
			return fmt.Sprintf("%s\tn/a\t%s\t-\t%.90s", r.name, figures, err)
		}
		values = append(values, value)
	}
	slices.Sort(values)
	median := values[len(values)/2]
	over := func(other float64) float64 {
		if r.target < r.floor {
			return other / max(0, median)
		}
		return median / other
	}
	ratio, verdict := "-", ""
	if r.peer.figure > 0 {
		ratio = fmt.Sprintf("%.1fx", over(r.peer.figure))
	}
	switch {
	case r.target > 0 && over(r.target) >= 1:
		verdict = "target met"
	case r.floor > 0 && over(r.floor) >= 1:
		verdict = "floor met"
	case r.target > 0:
		verdict = "MISSED"
	}
	return strings.Join([]string{r.name, r.format(median), figures, ratio, fmt.Sprintf("%-11s%s", verdict, r.peer.name)}, "\t")
}
