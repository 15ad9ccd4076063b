package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/presets"
)

func newCompareCommand() *cobra.Command {
	var options evidence.Options
	var format string
	var tolerated float64
	const regressionFlag = "fail_on_regression"
	command := &cobra.Command{
		Use:   "compare BASELINE CANDIDATE",
		Short: "Judge saved results, simbench's or Isaac Lab's",
		Long:  "Judge saved results, simbench's or Isaac Lab's. Each side is a file or a folder of runs.\n\nMetrics, the default first:" + metricList(),
		Args:  needs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if !(tolerated >= 0) || math.IsInf(tolerated, 0) {
				return fmt.Errorf("--%s must be a percentage, 0 or more", regressionFlag)
			}
			report, err := engine.Compare(args[0], args[1], options)
			if err != nil {
				return err
			}
			text, err := report.Format(format)
			if err != nil {
				return err
			}
			err = show(command, text)
			if err == nil && command.Flags().Changed(regressionFlag) && report.Regressed(tolerated) {
				err = fmt.Errorf("regression: %s changed by %+.1f%%, and %g%% is tolerated", report.Metric, *report.Delta, tolerated)
			}
			return failed(err)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Metric, "metric", "", "what is judged")
	flags.StringSliceVar(&options.Vary, "vary", nil, "`FIELDS` that may differ, beside backend and revision: "+strings.Join(evidence.Variable(), ", ")+", env.KEY, agent.KEY")
	flags.StringVar(&format, "format", "text", strings.Join(evidence.Formats(), ", "))
	flags.Float64Var(&tolerated, regressionFlag, 0, "exit 1 if the candidate is worse by more than `PCT` percent, unless that is inconclusive")
	completeFlag(command, "format", oneOf(evidence.Formats()...))
	completeFlag(command, "vary", oneOf(evidence.Variable()...))
	var metrics []string
	for _, workflow := range presets.Workflows() {
		metrics = append(metrics, evidence.Metrics(string(workflow))...)
	}
	slices.Sort(metrics)
	completeFlag(command, "metric", oneOf(slices.Compact(metrics)...))
	return command
}

func metricList() (list string) {
	for _, workflow := range []string{"runtime", "startup", "testspeed", "play", "training"} {
		list += fmt.Sprintf("\n  %-10s %s", workflow, strings.Join(evidence.Metrics(workflow), ", "))
	}
	return list + "\n  microbenchmark: latency, or an operation as its table names it, alone or with .p50, .p95 or .submission"
}
