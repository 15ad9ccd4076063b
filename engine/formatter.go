package engine

import (
	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
)

// AddFormatter offers a further format for the results of the benchmark workflows. Its name goes in
// Spec.Formatters or --benchmark_formatter, and is its files' extension. Call it before any run.
func AddFormatter(name string, format output.Formatter) error {
	err := presets.AddFormatter(name)
	if err == nil {
		output.AddFormatter(name, format)
	}
	return err
}
