package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/output"
)

func newDoctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the devices, compilers and cache, and what would spoil a measurement",
		Args:  cobra.NoArgs,

		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			var rows [][]string
			var broken error
			for _, finding := range engine.Doctor(command.Context()) {
				rows = append(rows, []string{finding.Subject, string(finding.Health), finding.Text})
				if finding.Health == engine.Broken {
					broken = errors.New("something that runs need is broken")
				}
			}
			if err := command.Context().Err(); err != nil {
				return err
			}
			return failed(errors.Join(broken, show(command, output.Columns(rows))))
		},
	}
}
